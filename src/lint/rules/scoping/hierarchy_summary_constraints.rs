//! Hierarchy Summary Items against the DRM, and against the hierarchies that they describe.

use super::is_geometry_or_feature_model;
use super::summary_items::{impossibility, sound_subject, totals};
use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "hierarchy-summary-constraints",
    severity: Severity::Error,
    summary: "A Hierarchy Summary Item describes a hierarchy that is not there, or cannot be",
    required: "a hierarchy summary gives the classes and counts of the hierarchy that it stands for",
    mend: "correct the item, or remove it",
    checks: &[
        Check::Each(&[Class::EnvironmentRoot, Class::Model], check_top_items),
        Check::Each(&[Class::HierarchySummaryItem], check_item),
    ],
};

fn exact_count(item: Object<'_>) -> Option<i64> {
    item.integer("multiplicity").filter(|_| item.label("multiplicity_meaning") == Some("EXACT"))
}

fn check_top_items(owner: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    let holders =
        || owner.components().filter(|&it| is_geometry_or_feature_model(it)).chain([owner]);
    for kind in [Class::GeometryHierarchy, Class::FeatureHierarchy] {
        let mut items = owner
            .components_of(Class::HierarchySummaryItem)
            .filter(|&item| sound_subject(item).is_some_and(|class| class.is_a(kind)));
        let Some(item) = items.next() else { continue };
        for extra in items {
            sink.add(&RULE, extra, format!("{item} already summarises the {kind} of {owner}"));
        }
        match holders().find_map(|holder| holder.component(kind)) {
            Some(top) if exact_count(item) == Some(1) => compare(item, top, sink),
            Some(_) => {
                sink.add(
                    &RULE,
                    item,
                    "it stands for the top hierarchy, but is not EXACT with multiplicity 1",
                );
            }
            None if holders().all(Object::has_all_components) => {
                sink.add(&RULE, item, format!("it summarises a {kind}, but {owner} has none"));
            }
            None => {}
        }
    }
}

fn check_item(item: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    let Some(class) = sound_subject(item) else { return };
    // Its branches hang from its Separating Plane Relations, and are not limited in number.
    let (parent, is_direct) = match class {
        Class::SeparatingPlaneRelatedGeometry => (Class::SeparatingPlaneRelations, false),
        class => (class, true),
    };
    for child in item.components_of(Class::HierarchySummaryItem) {
        let count = exact_count(child).filter(|_| is_direct);
        if let Some(found) = sound_subject(child).and_then(|it| impossibility(parent, it, count)) {
            sink.add(&RULE, child, found).required("a summary describes what the DRM allows");
        }
    }
    item.associates().for_each(|hierarchy| compare(item, hierarchy, sink));
}

fn compare(item: Object<'_>, hierarchy: Object<'_>, sink: &mut Sink) {
    let Some(class) = sound_subject(item) else { return };
    if !hierarchy.is_a(class) {
        sink.add(&RULE, item, format!("it says {class}, but stands for {hierarchy}"))
            .field("drm_class");
    } else if hierarchy.has_all_components()
        && !hierarchy.is_a(Class::SeparatingPlaneRelatedGeometry)
    {
        for (child, stated) in totals(item, exact_count) {
            let count = hierarchy.components_of(child).count();
            if count as i64 != stated && impossibility(class, child, Some(stated)).is_none() {
                sink.add(
                    &RULE,
                    item,
                    format!("it lists exactly {stated} of {child}, but {hierarchy} has {count}"),
                );
            }
        }
    }
}
