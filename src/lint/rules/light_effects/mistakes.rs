//! The rules that need to know what lights reach. One survey of the scenes serves them all.

use crate::lint::light_survey::{Mistake, survey};
use crate::lint::rules::prelude::*;
use crate::wording::Flag;

pub(super) static USELESS_LIGHT: Rule = Rule {
    id: "useless-light",
    severity: Severity::Warning,
    summary: "A light affects nothing in any state that it can be in",
    required: "a light is of use only if it can affect some primitive",
    mend: "correct its location, radius or aim, or remove it",
    checks: &[],
};

pub(super) static LIGHT_MISSES_SCOPE: Rule = Rule {
    id: "light-misses-scope",
    severity: Severity::Warning,
    summary: "A scoped light's zone meets none of the primitives in its scope",
    required: "a light with apply_to_children is of use only if it reaches a primitive below its aggregates",
    mend: "correct its location, radius or aim; or clear apply_to_children, if it is meant for the whole scene",
    checks: &[],
};

pub(super) static IDLE_OVERRIDE: Rule = Rule {
    id: "idle-override",
    severity: Severity::Note,
    summary: "A light overrides a kind of light that its aggregates never inherit",
    required: "an override is of use only if a light of that kind is global or on an aggregate above",
    mend: "clear the flag, or set the other one if that was meant",
    checks: &[],
};

pub(super) static OVERRIDE_LEAVES_DARK: Rule = Rule {
    id: "override-leaves-dark",
    severity: Severity::Warning,
    summary: "An override leaves primitives unlit that would have been lit",
    required: "an override holds for the whole aggregate, so other light must reach all of it",
    mend: "extend the light's reach, add a light, or move the dark primitives out of the aggregate",
    checks: &[],
};

pub(super) static DUPLICATE_LIGHT: Rule = Rule {
    id: "duplicate-light",
    severity: Severity::Warning,
    summary: "Two lights are alike, in the same place and scope, and on together",
    required: "a light is given once, or what it reaches is twice as bright",
    mend: "move one of the two, or merge them into one light",
    checks: &[],
};

pub(super) static LIGHT_BUDGET: Rule = Rule {
    id: "light-budget",
    severity: Severity::Note,
    summary: "More lights can affect a primitive at once than the budget allows",
    required: "an image generator drops the lights on a primitive beyond its budget",
    mend: "shorten radii, scope lights with apply_to_children, or split large polygons",
    checks: &[],
};

pub(super) fn check(context: &Context<'_>, sink: &mut Sink) {
    let budget = context.options().light_budget;
    for mistake in survey(context.document(), budget) {
        match mistake {
            Mistake::ReachesNothing { light } => {
                sink.add(&USELESS_LIGHT, light, "its zone meets no primitive of the scene")
            }
            Mistake::EmptyScope { light } => sink
                .add(&USELESS_LIGHT, light, "there is no primitive in its scope")
                .mend("move it to an aggregate of what it should light, or remove it"),
            Mistake::AlwaysOverridden { light, by } => sink
                .add(
                    &USELESS_LIGHT,
                    light,
                    format!("it is overridden wherever it reaches, as by {by}"),
                )
                .mend(
                    "move it to the overriding light's aggregate, clear the override, or remove it",
                ),
            Mistake::MissesScope { light, aggregate } => {
                let found = format!("its zone meets no primitive below {aggregate}");
                sink.add(&LIGHT_MISSES_SCOPE, light, found)
            }
            Mistake::IdleOverride { light } => {
                let flags = [
                    light.override_positional_lights().then_some("override_positional_lights"),
                    light.override_infinite_lights().then_some("override_infinite_lights"),
                ];
                let set: Vec<_> = flags.into_iter().flatten().collect();
                let found = format!("it has {}, but inherits no such light", set.join(" and "));
                sink.add(&IDLE_OVERRIDE, *light, found)
            }
            Mistake::LeavesDark { light, rows, first, lost } => {
                let found = match rows {
                    1 => format!("it leaves {first} unlit, which {lost} would light"),
                    _ => format!(
                        "it leaves {rows} primitives unlit, such as {first}, which {lost} would light"
                    ),
                };
                sink.add(&OVERRIDE_LEAVES_DARK, light, found)
            }
            Mistake::Duplicate { light, copy, original } => {
                let found = if copy == original {
                    "it is placed twice in the same spot".into()
                } else if copy == light {
                    format!("it repeats {original}")
                } else {
                    format!("it puts {light} just where {original} does")
                };
                sink.add(&DUPLICATE_LIGHT, copy, found)
            }
            Mistake::TooLarge { root, refusal } => sink
                .add(&LIGHT_BUDGET, root, format!("its lighting is not judged, since {refusal}"))
                .required("the rules on what lights reach need a scene within the limits")
                .mend("raise the limit, if the scene is meant to be so large"),
            Mistake::OverBudget { scene, primitive, lights } => {
                let found = format!("{lights} lights can affect it at once, the most in {scene}");
                let required =
                    format!("a primitive has no more lights than the budget of {budget}");
                let mend = format!(
                    "{}; {} sets the budget",
                    LIGHT_BUDGET.mend,
                    Flag::Option("light_budget")
                );
                sink.add(&LIGHT_BUDGET, primitive, found).required(required).mend(mend)
            }
        };
    }
}
