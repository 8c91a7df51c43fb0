//! States. A Boolean, an enumerant and a number are all reals here, as they are in an Expression.

use std::ops::Bound::{Excluded, Included, Unbounded};
use std::ops::RangeBounds;

use rustc_hash::FxHashSet;

use super::organiser::{Branch, Organiser, listed};
use super::selector::Mismatch;
use crate::graph::{Handle, Interval, Object, Value};
use crate::scene::expression::Variables;
use crate::schema::Class;
use crate::schema::edcs::{self, Dictionary};
use crate::schema::spelling::{self, DidYouMean};

/// An organiser whose State Control Link takes one branch for each set of Variables.
#[derive(Debug)]
pub(in crate::scene) struct Switch<'a> {
    pub(super) organiser: Object<'a>,
    link: Object<'a>,
    /// In order of position.
    cases: Vec<(usize, Option<Interval>)>,
    /// The position that `active_state_value` chooses.
    stored: Option<usize>,
}

impl<'a> Switch<'a> {
    pub(super) fn new(organiser: &Organiser<'a>) -> Option<Self> {
        let link = organiser.object.component(Class::StateControlLink)?;
        let branches = organiser.branches.iter();
        let stored = branches.clone().zip(stored(organiser)).find(|(_, picked)| *picked);
        Some(Self {
            organiser: organiser.object,
            link,
            cases: branches.map(|branch| (branch.position, interval_of(branch))).collect(),
            stored: stored.map(|(branch, _)| branch.position),
        })
    }

    /// Whether the component at this position is one of its branches.
    pub fn governs(&self, position: usize) -> bool {
        self.cases.binary_search_by_key(&position, |case| case.0).is_ok()
    }

    pub(super) fn value(&self, variables: &Variables) -> Option<f64> {
        variables.selected(self.link, "expression_index")
    }

    pub(super) fn position(&self, value: Option<f64>) -> Option<usize> {
        let Some(mut value) = value else { return self.stored };
        if is_boolean(self.organiser.field("active_state_value")) {
            value = (value != 0.0).into();
        }
        let case = self.cases.iter().find(|case| case.1.is_some_and(|case| case.contains(&value)));
        // A scene has no history, so its last state is the stored one.
        let falls_back = || self.link.label("mismatch_behaviour") != Some("NONE");
        case.map(|case| case.0).or_else(|| self.stored.filter(|_| falls_back()))
    }
}

/// The branches for a value.
pub(super) fn matching(value: f64, organiser: &Organiser<'_>) -> Vec<bool> {
    let holds = |branch| interval_of(branch).is_some_and(|interval| interval.contains(&value));
    organiser.branches.iter().map(holds).collect()
}

/// The branches for `active_state_value`, which may itself be an interval.
pub(super) fn stored(organiser: &Organiser<'_>) -> Vec<bool> {
    match organiser.object.field("active_state_value").and_then(interval) {
        Some((Included(low), Included(high))) if low == high => matching(low, organiser),
        active => (organiser.branches.iter())
            .map(|branch| active.is_some() && interval_of(branch) == active)
            .collect(),
    }
}

/// States that are merely numbered are variants made from one set of parts, so with all of them in a
/// scene, each part stands once. For each variant, these are the positions of the parts that an earlier has.
pub(super) fn repeats(organiser: &Organiser<'_>) -> Vec<(Handle, FxHashSet<usize>)> {
    let has_variants = organiser.object.is_a(Class::StateRelatedGeometry)
        && organiser.object.label("state_tag") == Some("COUNT");
    let variants =
        has_variants.then(|| organiser.object.components_of(Class::UnionOfGeometryHierarchy));
    // One that is moved or shared stands for more than its parts.
    let is_plain = |it: &Object| {
        it.component(Class::Transformation).is_none() && it.aggregates().nth(1).is_none()
    };
    let mut seen = FxHashSet::default();
    let repeated = |variant: Object<'_>| {
        let parts = variant
            .component_relations()
            .enumerate()
            .filter_map(|(at, it)| Some((at, it.to.object()?)));
        let repeated =
            parts.filter(|(_, it)| it.is_a(Class::GeometryHierarchy) && !seen.insert(it.handle()));
        (variant.handle(), repeated.map(|(at, _)| at).collect())
    };
    variants.into_iter().flatten().filter(is_plain).map(repeated).collect()
}

fn interval_of(branch: &Branch<'_>) -> Option<Interval> {
    interval(branch.data.first()?.field("state_value")?)
}

pub(crate) fn interval(value: Value<'_>) -> Option<Interval> {
    value.interval()
}

fn is_boolean(value: Option<Value<'_>>) -> bool {
    value.and_then(Value::choice).is_some_and(|(arm, _)| arm.name == "boolean_value")
}

/// The code of the attribute that was typed, which must be one of those `in_use`.
pub(super) fn attribute(typed: &str, in_use: &[i32]) -> Result<i32, Mismatch> {
    let name = |code: i32| super::Kind::State(code).to_string();
    let names = || in_use.iter().copied().map(name);
    in_use.iter().copied().find(|&code| spelling::same(&name(code), typed)).ok_or_else(|| {
        let hint = match DidYouMean::among(names(), typed) {
            _ if in_use.is_empty() => ", or by any other state".into(),
            DidYouMean(None) => format!("; the file has {}", listed(names())),
            suggestion => suggestion.to_string(),
        };
        Mismatch::Attribute(typed.into(), hint)
    })
}

/// The value of an attribute that was typed.
pub(super) fn value(attribute: i32, typed: &str) -> Result<f64, Mismatch> {
    let enumerants = edcs::enumerants(attribute);
    let number = typed.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let (value, expected) = match edcs::attribute(attribute).map(|known| known.value_type) {
        Some("BOOLEAN") => {
            let truth = typed.trim().to_ascii_lowercase().parse::<bool>().ok();
            (truth.map(f64::from).or(number), "true or false".into())
        }
        Some("ENUMERATION") => {
            let known = enumerants.iter().find(|known| spelling::same(known.label, typed));
            let labels = || enumerants.iter().map(|known| known.label);
            let expected = match DidYouMean::among(labels(), typed) {
                DidYouMean(None) => format!("one of {}", listed(labels().map(Into::into))),
                suggestion => format!("one of its labels{suggestion}"),
            };
            (known.map(|known| known.code.into()).or(number), expected)
        }
        _ => (number, "a number".into()),
    };
    value.ok_or_else(|| {
        Mismatch::Value(super::Kind::State(attribute).to_string(), typed.into(), expected)
    })
}

pub(super) fn describe(attribute: i32, data: Object<'_>) -> String {
    let value = data.field("state_value");
    let end = |bound, [closed, open]: [&str; 2]| match bound {
        Included(number) => Some(format!("{closed} {number}")),
        Excluded(number) => Some(format!("{open} {number}")),
        Unbounded => None,
    };
    match value.and_then(interval) {
        Some((Included(number), _)) if is_boolean(value) => (number != 0.0).to_string(),
        Some((Included(low), Included(high))) if low == high => {
            let label = Dictionary::Enumerant.label(low as i32, Some(attribute));
            label.map_or_else(|| low.to_string(), Into::into)
        }
        Some((low, high)) => {
            let ends = [end(low, ["from", "above"]), end(high, ["up to", "below"])];
            Vec::from_iter(ends.into_iter().flatten()).join(" and ")
        }
        None => "a value that is no state".into(),
    }
}
