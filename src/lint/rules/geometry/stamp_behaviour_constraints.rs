//! A billboard turns about the axes of a local space.

use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "stamp-behaviour-constraints",
    severity: Severity::Error,
    summary: "A Stamp Behaviour is outside an LSR 3D frame",
    required: "a Stamp Behaviour is in a LOCAL_SPACE_RECTANGULAR_3D frame",
    mend: "move the geometry into a Model with such a frame, and instance that",
    checks: &[Check::Each(&[Class::StampBehaviour], check)],
};

fn check(stamp: Object<'_>, context: &Context<'_>, sink: &mut Sink) {
    for scope in stamp.aggregates().filter_map(|owner| context.srf_scope(owner)) {
        if let Some(template) = scope.srf.template()
            && template != "LOCAL_SPACE_RECTANGULAR_3D"
        {
            sink.add(&RULE, stamp, format!("it is in the {template} frame of {}", scope.owner));
        }
    }
}
