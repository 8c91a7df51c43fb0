//! The registry. To add a rule, write its file in a group's folder, list it in that group's
//! `RULES`, and write its page in `pages/`.

mod appearance;
mod common;
mod control_links;
mod foreign;
pub(super) mod geometry;
mod light_effects;
mod light_fields;
mod light_points;
mod organisers;
mod records;
pub(super) mod scoping;
mod structure;
mod topology;

pub(super) use self::appearance::AllPaths;
pub(super) use self::geometry::{concavity, needed_extent};
pub(super) use self::scoping::summary_corrections;
pub(super) use self::structure::FIELD_CHECK;
use super::{Check, Rule};

pub(super) static GROUPS: &[&[&Rule]] = &[
    structure::RULES,
    light_fields::RULES,
    light_effects::RULES,
    light_points::RULES,
    control_links::RULES,
    geometry::RULES,
    organisers::RULES,
    topology::RULES,
    scoping::RULES,
    appearance::RULES,
    records::RULES,
    foreign::RULES,
];

/// Checks that serve several rules in one walk, by group.
pub(super) static SHARED_CHECKS: &[(&[&Rule], &[Check])] = &[
    (structure::RULES, structure::SHARED_CHECKS),
    (light_effects::RULES, light_effects::SHARED_CHECKS),
    (light_points::RULES, light_points::SHARED_CHECKS),
    (appearance::RULES, appearance::SHARED_CHECKS),
    (topology::RULES, topology::SHARED_CHECKS),
    (foreign::RULES, foreign::SHARED_CHECKS),
];

/// What nearly every rule's file needs.
mod prelude {
    pub(super) use crate::graph::Object;
    #[cfg(test)]
    pub(super) use crate::graph::sketch::Sketch;
    #[cfg(test)]
    pub(super) use crate::lint::testing::found;
    pub(super) use crate::lint::{Check, Context, Rule, Severity, Sink};
    pub(super) use crate::schema::Class;
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use crate::lint::rules;

    #[test]
    fn ids_are_distinct_and_in_kebab_case() {
        let is_word = |word: &str| {
            !word.is_empty() && word.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9'))
        };
        let mut seen = BTreeSet::new();
        for rule in rules() {
            assert!(rule.id.split('-').all(is_word), "{} is misnamed", rule.id);
            assert!(seen.insert(rule.id), "{} is registered twice", rule.id);
            assert!(![rule.summary, rule.required, rule.mend].contains(&""), "{}", rule.id);
        }
    }
}
