//! Vectors whose aggregate has no single Location that they could use.

use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "required-reference-vector-location",
    severity: Severity::Error,
    summary: "A Reference Vector lacks the Location that its aggregate cannot supply",
    required: "a vector under a Polygon, Line, Infinite Light, Moving Light Behaviour or Union Of \
               Geometry has its own Location",
    mend: "give the vector a Location at which its direction holds",
    checks: &[Check::Each(&[Class::ReferenceVector], check)],
};

const WITHOUT_LOCATION: [Class; 5] = [
    Class::Polygon,
    Class::Line,
    Class::InfiniteLight,
    Class::MovingLightBehaviour,
    Class::UnionOfGeometry,
];

fn check(vector: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    let lends_none = |it: &Object<'_>| WITHOUT_LOCATION.iter().any(|&class| it.is_a(class));
    if vector.component(Class::Location).is_none()
        && vector.has_all_components()
        && let Some(aggregate) = vector.aggregates().find(lends_none)
    {
        sink.add(&RULE, vector, format!("it has no Location, under {aggregate}"));
    }
}
