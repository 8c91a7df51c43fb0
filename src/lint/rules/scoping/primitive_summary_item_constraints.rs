//! Primitive Summary Items against the DRM, and against the primitives that they describe.

use rustc_hash::FxHashMap;

use super::non_empty::is_empty_model;
use super::summary_items::{impossibility, sound_subject, subject, totals};
use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "primitive-summary-item-constraints",
    severity: Severity::Error,
    summary: "A Primitive Summary Item describes a primitive that is not there, or cannot be",
    required: "a primitive summary is a legal pattern that something in its Model or Environment Root fits",
    mend: "correct the item, or remove it",
    checks: &[
        Check::Each(&[Class::PrimitiveSummaryItem], check_legality),
        Check::Document(check_presence),
    ],
};

/// The levels of a pattern that are compared. What lies deeper is taken to fit.
const LEVELS: u8 = 8;

/// `None` for a multiplicity of 0, which stands for any number.
fn count(item: Object<'_>) -> Option<i64> {
    item.integer("multiplicity").filter(|&count| count != 0)
}

fn children(item: Object<'_>) -> impl Iterator<Item = Object<'_>> {
    item.components_of(Class::PrimitiveSummaryItem)
}

fn illegal_children(item: Object<'_>) -> impl Iterator<Item = (Object<'_>, String)> {
    let class = sound_subject(item);
    children(item)
        .filter_map(move |it| Some((it, impossibility(class?, sound_subject(it)?, count(it))?)))
}

fn check_legality(item: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    for (child, found) in illegal_children(item) {
        sink.add(&RULE, child, found);
    }
}

fn check_presence(context: &Context<'_>, sink: &mut Sink) {
    let trees = context.trees();
    let mut unmatched = FxHashMap::default();
    for tree in trees.all().iter().filter(|tree| !tree.is_partial) {
        let owner = tree.owner;
        let is_legal = |&(item, _): &_| illegal_children(item).next().is_none();
        let items = children(owner).filter_map(|item| Some((item, sound_subject(item)?)));
        let items: Vec<_> = items.filter(is_legal).collect();
        if is_empty_model(owner) {
            for (item, _) in items {
                sink.add(&RULE, item, format!("it summarises {owner}, which is empty"));
            }
        } else if !items.is_empty() {
            unmatched.insert(owner, items);
        }
    }
    let mut matcher = PatternMatcher::default();
    for object in context.transmittal().objects() {
        if unmatched.is_empty() {
            break;
        }
        let Some(owner) = trees.of(object).map(|tree| tree.owner) else { continue };
        let Some(items) = unmatched.get_mut(&owner) else { continue };
        items.retain(|&(item, class)| !(object.is_a(class) && matcher.fits(item, object, LEVELS)));
        if items.is_empty() {
            unmatched.remove(&owner);
        }
    }
    for (owner, items) in unmatched {
        for (item, class) in items {
            sink.add(&RULE, item, format!("no {class} in {owner} fits its pattern"));
        }
    }
}

/// Remembers what it decided below the top, so that shared components are compared once.
#[derive(Default)]
struct PatternMatcher<'a>(FxHashMap<(Object<'a>, Object<'a>, u8), bool>);

impl<'a> PatternMatcher<'a> {
    /// Whether an object of the item's class has the components that the item's children ask for.
    fn fits(&mut self, item: Object<'a>, object: Object<'a>, levels: u8) -> bool {
        if levels == 0 || children(item).next().is_none() {
            return true;
        }
        if let Some(&fits) = self.0.get(&(item, object, levels)) {
            return fits;
        }
        let has_total = |(class, total)| object.components_of(class).count() as i64 == total;
        let fits = totals(item, count).into_iter().all(has_total)
            && children(item).all(|child| {
                let Some(class) = subject(child) else { return true };
                let fitting =
                    object.components_of(class).filter(|&it| self.fits(child, it, levels - 1));
                fitting.count() as i64 >= count(child).unwrap_or(1)
            });
        if levels < LEVELS {
            self.0.insert((item, object, levels), fits);
        }
        fits
    }
}
