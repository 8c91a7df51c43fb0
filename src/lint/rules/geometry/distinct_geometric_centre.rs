//! An aggregate has one centre of each kind.

use super::repeated;
use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "distinct-geometric-centre",
    severity: Severity::Error,
    summary: "An aggregate has two Geometric Centres of one meaning",
    required: "each Geometric Centre of an aggregate has a different meaning",
    mend: "correct the meaning of one of them, or remove it",
    checks: &[Check::Each(&[Class::AggregateGeometry], check)],
};

fn check(owner: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    for (meaning, count) in repeated(owner, Class::GeometricCentre, |it| it.label("meaning")) {
        sink.add(&RULE, owner, format!("{count} of its Geometric Centres are a {meaning}"));
    }
}
