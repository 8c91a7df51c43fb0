//! Compares fields, down to the member or element that differs.

use super::change::Edits;
use crate::graph::{Object, Plain};

/// A list of this many simple values, such as a coordinate, is reported whole.
const SHORT: usize = 4;

pub(super) fn compare([old, new]: [Object<'_>; 2], tolerance: Option<f64>, edits: &mut Edits<'_>) {
    if old.fields() != new.fields() {
        let mut comparison = Comparison { tolerance, edits };
        for ((field, old), (_, new)) in old.plain_fields().zip(new.plain_fields()) {
            comparison.value(field.name.into(), &old, &new);
        }
    }
}

pub(super) fn same_real(old: f64, new: f64, tolerance: Option<f64>) -> bool {
    old.to_bits() == new.to_bits() || tolerance.is_some_and(|most| (old - new).abs() <= most)
}

struct Comparison<'e, 'a> {
    tolerance: Option<f64>,
    edits: &'e mut Edits<'a>,
}

/// These recurse only as deep as the schema's types nest.
impl Comparison<'_, '_> {
    fn value(&mut self, field: String, old: &Plain, new: &Plain) {
        match (old, new) {
            _ if self.same(old, new) => {}
            (Plain::Record(old), Plain::Record(new)) => {
                for ((name, old), (_, new)) in old.iter().zip(new) {
                    self.value(format!("{field}.{name}"), old, new);
                }
            }
            (Plain::Tagged(arm, old), Plain::Tagged(same, new)) if arm == same => {
                self.value(format!("{field}.{arm}"), old, new);
            }
            (Plain::List(old), Plain::List(new)) if !is_short(old) || !is_short(new) => {
                self.list(&field, old, new);
            }
            _ => self.edits.push_values(|| (field, [Some(old.clone()), Some(new.clone())])),
        }
    }

    /// An element that is put in or taken out does not make all that follow differ.
    fn list(&mut self, field: &str, old: &[Plain], new: &[Plain]) {
        let same = |(old, new): &(&Plain, &Plain)| self.same(old, new);
        let start = old.iter().zip(new).take_while(same).count();
        let (old, new) = (&old[start..], &new[start..]);
        let end = old.iter().rev().zip(new.iter().rev()).take_while(same).count();
        let (old, new) = (&old[..old.len() - end], &new[..new.len() - end]);
        for index in 0..old.len().max(new.len()) {
            let field = format!("{field}[{}]", start + index);
            match (old.get(index), new.get(index)) {
                (Some(old), Some(new)) => self.value(field, old, new),
                (old, new) => self.edits.push_values(|| (field, [old.cloned(), new.cloned()])),
            }
        }
    }

    fn same(&self, old: &Plain, new: &Plain) -> bool {
        same(old, new, self.tolerance)
    }
}

pub(super) fn same(old: &Plain, new: &Plain, tolerance: Option<f64>) -> bool {
    match (old, new) {
        (Plain::Real(old), Plain::Real(new)) => same_real(*old, *new, tolerance),
        (Plain::List(old), Plain::List(new)) => {
            old.len() == new.len()
                && old.iter().zip(new).all(|(old, new)| same(old, new, tolerance))
        }
        (Plain::Record(old), Plain::Record(new)) => {
            old.iter().zip(new).all(|((_, old), (_, new))| same(old, new, tolerance))
        }
        (Plain::Tagged(arm, old), Plain::Tagged(other, new)) => {
            arm == other && same(old, new, tolerance)
        }
        _ => old == new,
    }
}

fn is_short(list: &[Plain]) -> bool {
    let is_simple = |value| !matches!(value, &Plain::List(_) | &Plain::Record(_));
    list.len() <= SHORT && list.iter().all(is_simple)
}
