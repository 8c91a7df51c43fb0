//! Lights whose fields the DRM allows, but from which no sensible brightness follows.

use crate::graph::{BasePositionalLight, SpotLight};
use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "degenerate-light",
    severity: Severity::Warning,
    summary: "A light's radius, attenuation or drop-off gives it no sensible brightness",
    required: "a light is of use only if its attenuation factors are finite, not negative and not all 0",
    mend: "correct the factors; (1, 0, 0) means no attenuation",
    checks: &[Check::Each(&[Class::BasePositionalLight], check)],
};

fn check(object: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    let Some(light) = BasePositionalLight::new(object) else { return };
    let is_usable = |value: &f64| (0.0..f64::INFINITY).contains(value);

    // A radius below 0 is an error, which `field-value` reports.
    if [0.0, f64::INFINITY].contains(&light.radius()) {
        sink.add(&RULE, object, format!("its radius is {}", light.radius()))
            .required("a light is of use only if its radius is finite and above 0")
            .mend("set the radius to the light's reach in metres");
    }
    let factors @ [a, b, c] = light.attenuation_factors();
    if !factors.iter().all(is_usable) || factors == [0.0; 3] {
        sink.add(&RULE, object, format!("its attenuation factors are ({a}, {b}, {c})"));
    }
    let Some(spot) = SpotLight::new(object) else { return };
    for (field, rate) in [
        ("horizontal_drop_off_rate", spot.horizontal_drop_off_rate()),
        ("vertical_drop_off_rate", spot.vertical_drop_off_rate()),
    ] {
        if !is_usable(&rate) {
            sink.add(&RULE, object, format!("its {field} is {rate}"))
                .required(
                    "a light is of use only if its drop-off rates are finite and not negative",
                )
                .mend("correct the rate; 0 means an even cone");
        }
    }
}
