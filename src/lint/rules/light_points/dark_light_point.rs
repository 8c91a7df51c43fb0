//! Light points that can never be on, or that show nothing when they are.

use rustc_hash::FxHashSet;

use crate::light::points::Fitting;
use crate::lint::rules::prelude::*;
use crate::scene::expression::Variables;

pub(super) static RULE: Rule = Rule {
    id: "dark-light-point",
    severity: Severity::Warning,
    summary: "A light point is off in every state, or has no colour to show",
    required: "a light point is of use only if it can be on",
    mend: "set active_light_value, or add a control link that switches it",
    checks: &[Check::Each(&[Class::LightRenderingProperties], check_switch)],
};

/// A switch with more Variables or Expressions than these is taken to be able to turn on.
const VARIABLES: usize = 6;
const EXPRESSIONS: usize = 64;

fn check_switch(properties: Object<'_>, context: &Context<'_>, sink: &mut Sink) {
    let link = properties.component(Class::ControlLink);
    match link.filter(|link| link.integer("active_expression_index") != Some(0)) {
        Some(link) => {
            let switch = link.selected_expression("active_expression_index");
            if switch.is_some_and(|switch| is_always_false(switch, context)) {
                sink.add(&RULE, properties, "its control link is false in every state")
                    .mend("correct the Expression that active_expression_index selects");
            }
        }
        None => {
            let is_off = properties.fields().is_some() && !properties.is_set("active_light_value");
            if is_off && properties.has_all_components() {
                sink.add(&RULE, properties, "it is inactive, and no control link switches it")
                    .field("active_light_value");
            }
        }
    }
}

/// Tries each setting of its Boolean Variables. The others stay unknown, so they may turn it on.
fn is_always_false(switch: Object<'_>, context: &Context<'_>) -> bool {
    if let Some(constant) = context.unset_variables().evaluate(switch) {
        return constant == 0.0;
    }
    let (mut open, mut parts) = (vec![switch], FxHashSet::default());
    while let Some(part) = open.pop() {
        if parts.len() == EXPRESSIONS {
            return false;
        } else if parts.insert(part) {
            open.extend(part.components_of(Class::Expression));
        }
    }
    parts.retain(|it| it.is_a(Class::Variable) && it.label("value_type") == Some("BOOLEAN"));
    parts.len() <= VARIABLES
        && (0..1 << parts.len()).all(|setting| {
            let value = |(bit, it): (_, &Object<'_>)| (it.handle(), f64::from(setting >> bit & 1));
            Variables::from_iter(parts.iter().enumerate().map(value)).evaluate(switch) == Some(0.0)
        })
}

pub(super) fn check_colours(fitting: &Fitting<'_>, sink: &mut Sink) {
    let colours = || [fitting.primary].into_iter().chain(fitting.secondary);
    if colours().all(|colour| colour.rgb == [0.0; 3] || colour.intensity == 0.0) {
        let found = match colours().all(|colour| colour.rgb == [0.0; 3]) {
            true => "its light is black",
            false => "its light has an intensity_level of 0",
        };
        sink.add(&RULE, fitting.path.primitive, found)
            .required("a light point is seen only if it has some colour and intensity")
            .mend("give it a bright Colour that is mapped PRIMARY_LIGHT_RENDERING_BEHAVIOUR");
    }
}
