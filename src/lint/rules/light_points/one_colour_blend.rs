//! Blends that look the same from above and from below.

use crate::light::points::Fitting;
use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "one-colour-blend",
    severity: Severity::Warning,
    summary: "A Blend Directional Light has only one colour to blend",
    required: "a blend needs a secondary colour that differs from the primary",
    mend: "give it another Colour, mapped SECONDARY_LIGHT_RENDERING_BEHAVIOUR, or make it a Pyramid Directional Light",
    checks: &[],
};

pub(super) fn check(fitting: &Fitting<'_>, sink: &mut Sink) {
    if fitting.properties.component(Class::BlendDirectionalLight).is_none() {
        return;
    }
    let found = match fitting.secondary {
        None if fitting.path.primitive.has_all_components() => {
            "it blends, but has no secondary colour"
        }
        Some(secondary) if secondary == fitting.primary => "it blends two equal colours",
        _ => return,
    };
    sink.add(&RULE, fitting.path.primitive, found);
}
