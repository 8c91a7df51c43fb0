//! Rules for what lights do to a scene: lighting that is legal but almost surely a mistake.

mod black_light;
mod mistakes;

use super::prelude::*;

pub(super) static RULES: &[&Rule] = &[
    &mistakes::USELESS_LIGHT,
    &black_light::RULE,
    &mistakes::IDLE_OVERRIDE,
    &mistakes::OVERRIDE_LEAVES_DARK,
    &mistakes::LIGHT_MISSES_SCOPE,
    &mistakes::DUPLICATE_LIGHT,
    &mistakes::LIGHT_BUDGET,
];

pub(super) static SHARED_CHECKS: &[Check] = &[Check::Document(mistakes::check)];
