//! Each state chooses at most one branch.

use std::ops::Bound::{self, Excluded, Included, Unbounded};

use super::branches::{LinkedBranch, branches};
use crate::lint::rules::control_links::expression_type::{TypeFamily, value_type};
use crate::lint::rules::prelude::*;
use crate::scene::state_interval;

pub(super) static RULE: Rule = Rule {
    id: "state-related-organizing-principle",
    severity: Severity::Error,
    summary: "An organiser's states are of the wrong type, or overlap",
    required: "each state has the type of active_state_value",
    mend: "give it that type",
    checks: &[Check::Each(&[Class::StateRelatedGeometry, Class::StateRelatedFeatures], check)],
};

fn type_of(object: Object<'_>, field: &str) -> Option<&'static str> {
    Some(object.field(field)?.choice()?.0.label)
}

fn check(organiser: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    let Some(active) = type_of(organiser, "active_state_value") else { return };
    let mut states = Vec::new();
    for LinkedBranch { link, .. } in branches(organiser, Class::StateData) {
        match type_of(link, "state_value") {
            Some(own) if own != active => {
                let found = format!(
                    "its state_value is of type {own}, and the active state of {organiser} is of type {active}"
                );
                sink.add(&RULE, link, found).field("state_value");
            }
            _ => states.extend(span(link, active).map(|span| (span, link))),
        }
    }

    states.sort_by(|(a, _), (b, _)| a[0].total_cmp(&b[0]));
    states.into_iter().reduce(|highest, next| {
        if next.0[0] <= highest.0[1] {
            sink.add(
                &RULE,
                organiser,
                format!("the states of {} and {} overlap", highest.1, next.1),
            )
            .required("no value belongs to two branches")
            .mend("narrow one state; if they only meet, leave the shared end out of one");
        }
        if next.0[1] > highest.0[1] { next } else { highest }
    });

    let Some(family) = TypeFamily::of(active) else { return };
    for link in organiser.components_of(Class::StateControlLink) {
        for expression in link.components_of(Class::Expression) {
            if let Some(own) =
                value_type(expression).filter(|own| !family.accepts(TypeFamily::of(own)))
            {
                let found = format!(
                    "{expression} yields {own}, and the active state of {organiser} is of type {active}"
                );
                sink.add(&RULE, link, found)
                    .required("each Expression of a State Control Link yields the state's type");
            }
        }
    }
}

/// The least and the greatest value of a state, if it has any.
fn span(data: Object<'_>, value_type: &str) -> Option<[f64; 2]> {
    let (low, high) = state_interval(data.field("state_value")?)?;
    let end = |bound: Bound<f64>, inward: f64| match bound {
        Included(value) => value,
        Excluded(value) if value_type != "REAL" => value + inward,
        Excluded(value) if inward > 0.0 => value.next_up(),
        Excluded(value) => value.next_down(),
        Unbounded => -inward * f64::INFINITY,
    };
    Some([end(low, 1.0), end(high, -1.0)]).filter(|[low, high]| low <= high)
}
