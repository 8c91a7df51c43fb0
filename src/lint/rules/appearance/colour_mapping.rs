//! Colours meant for light rendering. The flags themselves are checked with the fields.

use super::possibilities::Possibilities;
use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "colour-mapping-constraints",
    severity: Severity::Error,
    summary: "A colour's mapping is empty, or misuses a light rendering flag",
    required: "a colour_mapping has a flag, and a light rendering flag stands alone, on an object with Light Rendering Properties",
    mend: "choose the flags for what the colour paints, such as FRONT_PRIMARY",
    checks: &[],
};

const LIGHT_FLAGS: [&str; 2] =
    ["PRIMARY_LIGHT_RENDERING_BEHAVIOUR", "SECONDARY_LIGHT_RENDERING_BEHAVIOUR"];

/// `attributes` are those in effect at `owner`, which has or borrows the colour.
pub(super) fn check(
    colour: Object<'_>,
    owner: Object<'_>,
    attributes: &Possibilities,
    sink: &mut Sink,
) {
    if attributes.may_have_light_rendering || !colour.is_a(Class::Colour) {
        return;
    }
    let Some(mapping) = colour.field("colour_mapping") else { return };
    if let Some(flag) = LIGHT_FLAGS.into_iter().find(|flag| mapping.contains(flag)) {
        let class = owner.class();
        sink.add(
            &RULE,
            colour,
            format!("it is mapped to {flag}, but its {class} has no Light Rendering Properties"),
        )
        .field("colour_mapping")
        .required("only an object with Light Rendering Properties has colours for them")
        .mend("add Light Rendering Properties, or map the colour to FRONT_PRIMARY");
    }
}
