//! The schema's limits on one value, and its checks across the members of a record.

use smallvec::SmallVec;

use super::checker::{Checker, Requirement, either, need, quote};
use super::named;
use crate::graph::{Plain, Value};
use crate::schema::{Bound, Check, Kind, Limits};

/// Longer lists of labels are not spelt out.
pub(super) const LISTED: usize = 12;

#[inline]
pub(super) fn check(checker: &mut Checker, value: Value, limits: &Limits) {
    if value.as_f64().is_some_and(|number| !admits(limits, number)) {
        checker.fault(value, range(value, limits));
    }
    if limits.non_empty && is_blank(value) {
        let is_set = matches!(value.ty().kind, Kind::Set(_));
        checker.fault(value, need(if is_set { "at least one flag" } else { "some text" }));
    }
}

/// NaN is in no range.
#[inline]
pub(super) fn admits(limits: &Limits, number: f64) -> bool {
    let in_order = |low, high, exclusive| if exclusive { low < high } else { low <= high };
    let slack = limits.tolerance;
    limits.min.is_none_or(|min| in_order(min.value - slack, number, min.exclusive))
        && limits.max.is_none_or(|max| in_order(number, max.value + slack, max.exclusive))
}

/// From 0 up to, but not including, `end`.
pub(super) const fn below(end: f64) -> Limits {
    let (min, max) =
        (Bound { value: 0.0, exclusive: false }, Bound { value: end, exclusive: true });
    Limits { min: Some(min), max: Some(max), ..Limits::NONE }
}

pub(super) fn range(value: Value, limits: &Limits) -> Requirement {
    let noun = if value.as_i64().is_some() { "an integer" } else { "a number" };
    let number = |bound: Bound| match bound.value / std::f64::consts::PI {
        -1.0 => "-π".into(),
        1.0 => "π (radians)".into(),
        2.0 => "2π (radians)".into(),
        _ => Plain::from(bound.value).to_string(),
    };
    let ends = [(limits.min, "of at least", "above"), (limits.max, "of at most", "below")];
    let ends = ends.into_iter().filter_map(|(bound, inclusive, exclusive)| {
        Some(format!("{} {}", if bound?.exclusive { exclusive } else { inclusive }, number(bound?)))
    });
    match (limits.min, limits.max) {
        (Some(min), Some(max)) if !min.exclusive && !max.exclusive => {
            need(format!("{noun} from {} to {}", number(min), number(max)))
        }
        _ => need(format!("{noun} {}", ends.collect::<Vec<_>>().join(" and "))),
    }
}

/// Reports the first element that repeats an earlier one.
pub(super) fn distinct(checker: &mut Checker, array: Value) {
    let mut sorted: SmallVec<[_; 16]> = array.elements().map(Value::packed).zip(0..).collect();
    sorted.sort_unstable();
    let repeats = sorted.windows(2).filter(|pair| pair[0].0 == pair[1].0);
    let Some((index, earlier)) = repeats.map(|pair| (pair[1].1, pair[0].1)).min() else { return };
    if let Some(element) = array.elements().nth(index) {
        let need = need("a value that differs from the other elements")
            .found(format!("{}, as element {earlier} is", quote(element)))
            .mend("change the repeated element, or give it once");
        checker.fault(element, need.under(named::of_repeat(checker.class)));
    }
}

pub(super) fn across(checker: &mut Checker, record: Value, check: &Check) -> Option<()> {
    match *check {
        Check::AtMost(lesser, greater) => {
            let (low, high) = (record.get(lesser)?, record.get(greater)?);
            let in_order = low.as_f64()? <= high.as_f64()?;
            if !in_order && !checker.is_settled(high) {
                checker.fault(low, need(format!("a value of at most {greater}, which is {high}")));
            }
        }
        Check::AnySet(names) => {
            if names.iter().filter_map(|name| record.get(name)).all(is_blank) {
                let first = record.get(names.first()?)?;
                let what = if first.as_f64().is_some() { "a value other than 0" } else { "text" };
                let required = format!("{what} in {}", either(names));
                checker.fault(first, need(&required).mend(format!("put {required}")));
            }
        }
        Check::OneOf(names, labels) | Check::NoneOf(names, labels) => {
            let wanted = matches!(check, Check::OneOf(..));
            for value in names.iter().filter_map(|name| record.get(name)) {
                if value.label().is_some_and(|label| labels.contains(&label) != wanted) {
                    checker.fault(value, need(choices(labels, wanted, checker.class.name())));
                }
            }
        }
    }
    Some(())
}

fn choices(labels: &[&str], wanted: bool, class: &str) -> String {
    match (labels.len() <= LISTED, wanted) {
        (_, false) if labels == ["FALSE"] => "TRUE".into(),
        (true, true) => either(labels),
        (true, false) => format!("a value other than {}", either(labels)),
        (false, _) => format!("one of the values that a {class} may have"),
    }
}

/// Zero, or without flags or characters.
pub(super) fn is_blank(value: Value) -> bool {
    value.as_f64().map_or_else(|| value.as_bytes().is_some_and(<[u8]>::is_empty), |n| n == 0.0)
}
