//! What summary items have in common, and the rule against summarising a class twice.

use super::repeated_keys;
use crate::lint::rules::prelude::*;
use crate::schema::Role;
use crate::validate::fields;

pub(super) static RULE: Rule = Rule {
    id: "non-overlapping-drm-class-summary-item-instances",
    severity: Severity::Error,
    summary: "A summary lists a class twice",
    required: "each class has at most one DRM Class Summary Item in a summary",
    mend: "merge the two items",
    checks: &[Check::Each(&[Class::TransmittalSummary, Class::HierarchySummaryItem], check)],
};

fn check(summary: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    for (item, first) in repeated_keys(summary.components_of(Class::DrmClassSummaryItem), subject) {
        let Some(class) = subject(item) else { continue };
        sink.add(&RULE, item, format!("it summarises {class}, as {first} does"));
    }
}

/// The class that an item summarises.
pub(super) fn subject(item: Object<'_>) -> Option<Class> {
    Class::from_code(item.integer("drm_class")?.try_into().ok()?)
}

/// [`subject`], unless the field checks already report the item.
pub(super) fn sound_subject(item: Object<'_>) -> Option<Class> {
    let mut is_sound = true;
    fields::check(item, &mut |_| is_sound = false);
    subject(item).filter(|_| is_sound)
}

pub(super) fn overlap(a: Class, b: Class) -> bool {
    a.is_a(b) || b.is_a(a)
}

/// Why no `parent` can have `count` components of class `child`. Either class may be abstract.
pub(super) fn impossibility(parent: Class, child: Class, count: Option<i64>) -> Option<String> {
    let parents = Class::all().filter(|class| class.is_a(parent) && !class.is_abstract());
    let mut limits = None::<(i64, i64)>;
    for parent in parents {
        let relationships = parent.relationships(Role::Component).iter();
        let Some((min, max)) = relationships
            .filter(|it| overlap(it.class, child))
            // A minimum can be met by other subclasses than the child's.
            .map(|it| (if it.class.is_a(child) { it.min } else { 0 }, it.max.unwrap_or(u32::MAX)))
            .map(|(min, max)| (i64::from(min), i64::from(max)))
            .reduce(|a, b| (a.0 + b.0, a.1 + b.1))
        else {
            continue;
        };
        limits = Some(limits.map_or((min, max), |it| (it.0.min(min), it.1.max(max))));
    }
    let Some((min, max)) = limits else {
        return Some(format!("it puts {child} in {parent}, which has no such component"));
    };
    let count = count.filter(|count| !(min..=max).contains(count))?;
    let limit = if count < min { format!("at least {min}") } else { format!("at most {max}") };
    Some(format!("it puts {count} of {child} in {parent}, which has {limit}"))
}

/// For each class that an item's children summarise, how many of it they come to. A class is left
/// out if one count is unspecified, or if another child's class overlaps it.
pub(super) fn totals(item: Object<'_>, count: fn(Object<'_>) -> Option<i64>) -> Vec<(Class, i64)> {
    let mut totals: Vec<(Class, Option<i64>)> = Vec::new();
    for child in item.components_of(item.class()) {
        let Some(class) = subject(child) else { return Vec::new() };
        match totals.iter_mut().find(|(other, _)| *other == class) {
            Some((_, total)) => *total = total.zip(count(child)).map(|(a, b)| a + b),
            None => totals.push((class, count(child))),
        }
    }
    let is_alone = |class| totals.iter().filter(|&&(other, _)| overlap(class, other)).count() == 1;
    totals
        .iter()
        .filter_map(|&(class, total)| Some((class, total.filter(|_| is_alone(class))?)))
        .collect()
}
