//! Lobes that no eye can be in.

use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "lobe-without-width",
    severity: Severity::Warning,
    summary: "A light point's lobe has a width of 0",
    required: "an eye can be in a lobe only if both its widths are above 0",
    mend: "set the width to the lobe's full angle in radians; 6.283185 is all round",
    checks: &[Check::Each(&[Class::LobeData], check)],
};

fn check(lobe: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    // A Spot Light without width can still override.
    if !lobe.aggregates().any(|owner| owner.is_a(Class::DirectionalLightBehaviour)) {
        return;
    }
    let (field, found) = match ["horizontal_width", "vertical_width"].map(|it| lobe.real(it)) {
        [Some(0.0), Some(0.0)] => ("horizontal_width", "both its widths are 0"),
        [Some(0.0), _] => ("horizontal_width", "its horizontal_width is 0"),
        [_, Some(0.0)] => ("vertical_width", "its vertical_width is 0"),
        _ => return,
    };
    sink.add(&RULE, lobe, found).field(field);
}
