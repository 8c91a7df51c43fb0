//! Properties given twice. `validate::fields` judges the type of each value.

use super::require_distinct;
use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "property-constraints",
    severity: Severity::Error,
    summary: "A property's value is of the wrong type, or an object has the same property twice",
    required: "an object has each property once, with a value of the type that its meaning calls for",
    mend: "correct the value or the meaning, or remove the repeat",
    checks: &[
        Check::Each(WITH_VALUES, check_values),
        Check::Each(WITH_DESCRIPTIONS, check_descriptions),
    ],
};

const WITH_VALUES: &[Class] = &[
    Class::CameraPoint,
    Class::ClassificationData,
    Class::ConformalBehaviour,
    Class::EnvironmentalDomainSummary,
    Class::FeatureRepresentation,
    Class::FeatureTopology,
    Class::GeometryRepresentation,
    Class::Model,
    Class::PropertyDescription,
    Class::PropertySet,
    Class::ReferenceSurface,
    Class::TablePropertyDescription,
];

const WITH_DESCRIPTIONS: &[Class] =
    &[Class::AggregateFeature, Class::AggregateGeometry, Class::EdcsUseSummaryItem];

fn check_values(owner: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    require_distinct(&RULE, owner, Class::PropertyValue, "meaning", sink);
}

fn check_descriptions(owner: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    require_distinct(&RULE, owner, Class::PropertyDescription, "meaning", sink);
}
