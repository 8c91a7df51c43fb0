//! Constraints that need no check here: the field checks report one of them, and no transmittal
//! can break the other two.

use crate::lint::rules::prelude::*;

pub(super) static VARIABLE_RULE: Rule = Rule {
    id: "variable-meaning-constraints",
    severity: Severity::Error,
    summary: "A Variable's type or unit does not suit its meaning",
    required: "a Variable has the type that its meaning is bound to, and a unit of that meaning",
    mend: "change the type, the unit or the meaning",
    checks: &[],
};

pub(super) static LOCATION_RULE: Rule = Rule {
    id: "inheritance-rule-for-location",
    severity: Severity::Note,
    summary: "Never reported: it defines the Location that components inherit",
    required: "an object's first Location is the default for everything below it",
    mend: "nothing",
    checks: &[],
};

pub(super) static PROPERTY_SET_RULE: Rule = Rule {
    id: "precedence-of-property-set-index",
    severity: Severity::Note,
    summary: "Never reported: it defines what overrides a Property Set",
    required: "an object's own components override their like in a Property Set",
    mend: "nothing",
    checks: &[],
};
