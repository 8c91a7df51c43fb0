//! Table cells as people write them: a number, or an interval such as `CLOSED_INTERVAL(1, 5)`.

use std::ops::Bound::{Excluded, Included, Unbounded};

use super::pack::long_float;
use super::{Cell, Interval, Plain};

/// The labels of `EDCS_Numeric_Value_Type`, which counts from 1.
pub(crate) const INTERVAL_LABELS: [&str; 9] = [
    "SINGLE_VALUE",
    "OPEN_INTERVAL",
    "GE_LT_INTERVAL",
    "GT_LE_INTERVAL",
    "CLOSED_INTERVAL",
    "GT_SEMI_INTERVAL",
    "GE_SEMI_INTERVAL",
    "LT_SEMI_INTERVAL",
    "LE_SEMI_INTERVAL",
];

impl Cell {
    /// Whether an `EDCS_Numeric_Value_Type` uses both bounds.
    fn has_two_bounds(numeric_type: i32) -> bool {
        (2..=5).contains(&numeric_type)
    }

    /// The numbers that a [`Cell::Interval`] covers.
    pub(crate) fn interval(numeric_type: i32, bounds: [i64; 2]) -> Interval {
        let [first, second] = bounds.map(|bound| bound as f64);
        match numeric_type {
            2 => (Excluded(first), Excluded(second)),
            3 => (Included(first), Excluded(second)),
            4 => (Excluded(first), Included(second)),
            5 => (Included(first), Included(second)),
            6 => (Excluded(first), Unbounded),
            7 => (Included(first), Unbounded),
            8 => (Unbounded, Excluded(first)),
            9 => (Unbounded, Included(first)),
            _ => (Included(first), Included(first)),
        }
    }

    pub(crate) fn to_plain(self) -> Plain {
        match self {
            Cell::Real(real) => real.into(),
            Cell::Integer(integer) => Plain::Integer(integer),
            Cell::Interval(numeric_type, bounds) => {
                // A column holds no other types than these.
                let label = INTERVAL_LABELS[numeric_type as usize - 1];
                let value = if Self::has_two_bounds(numeric_type) {
                    Plain::List(bounds.map(Plain::Integer).into())
                } else {
                    Plain::Integer(bounds[0])
                };
                Plain::Tagged(label.into(), Box::new(value))
            }
        }
    }

    /// The inverse of [`Self::to_plain`]. A whole number stays one, whatever its column holds.
    pub(crate) fn from_plain(given: &Plain) -> Option<Cell> {
        let (label, value) = match given {
            Plain::Integer(integer) => return Some(Cell::Integer(*integer)),
            Plain::Tagged(label, value) => (label, &**value),
            Plain::Record(members) if members.len() == 1 => (&members[0].0, &members[0].1),
            _ => return long_float(given).ok().map(Cell::Real),
        };
        let (numeric_type, _) =
            (1..).zip(INTERVAL_LABELS).find(|(_, known)| known.eq_ignore_ascii_case(label))?;
        let bounds = match value {
            Plain::List(bounds) => &bounds[..],
            bound => std::slice::from_ref(bound),
        };
        let bounds = match (bounds, Self::has_two_bounds(numeric_type)) {
            (&[Plain::Integer(only)], false) => [only, 0],
            (&[Plain::Integer(lower), Plain::Integer(upper)], true) => [lower, upper],
            _ => return None,
        };
        Some(Cell::Interval(numeric_type, bounds))
    }
}
