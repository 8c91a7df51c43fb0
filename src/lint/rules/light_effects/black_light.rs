//! Lights that add nothing to what they reach.

use crate::graph::{ColourData, LightSource};
use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "black-light",
    severity: Severity::Warning,
    summary: "A light's three colours are black, and it overrides nothing",
    required: "a light is of use only if it has some colour, or overrides others",
    mend: "give it a Diffuse Colour, or remove it",
    checks: &[Check::Each(&[Class::LightSource], check)],
};

fn check(object: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    let Some(light) = LightSource::new(object) else { return };
    let is_black = |colour: Option<ColourData<'_>>| {
        colour.is_some_and(|colour| {
            colour.component(Class::ControlLink).is_none() && colour.rgb() == [0.0; 3]
        })
    };
    let colours = [light.ambient_colour(), light.diffuse_colour(), light.specular_colour()];
    let overrides = light.override_positional_lights() || light.override_infinite_lights();
    if !overrides && colours.into_iter().all(is_black) {
        sink.add(&RULE, object, "its ambient, diffuse and specular colours are all black");
    }
}
