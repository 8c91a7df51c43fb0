//! Link objects tell apart the relationships that they qualify.

use rustc_hash::FxHashMap;

use crate::graph::{End, Relation, digest};
use crate::lint::rules::common::repeats;
use crate::lint::rules::prelude::*;
use crate::schema::Role;

pub(super) static RULE: Rule = Rule {
    id: "distinct-link-objects",
    severity: Severity::Error,
    summary: "Two branches, arguments or associations have link objects that say the same",
    required: "the link objects of one aggregate's components all differ",
    mend: "correct one link object, or merge the two branches",
    checks: &[
        Check::Each(
            &[
                Class::AggregateFeature,
                Class::AggregateGeometry,
                Class::FeatureModelInstance,
                Class::FeatureTopologyHierarchy,
                Class::GeometryModelInstance,
                Class::GeometryTopologyHierarchy,
                Class::SeparatingPlaneRelations,
            ],
            check_components,
        ),
        Check::Each(&[Class::FeatureRepresentation, Class::GeometryHierarchy], check_associations),
    ],
};

/// The entries of a list that have a link object, in order.
fn linked(object: Object<'_>, role: Role) -> Option<impl Iterator<Item = (End<'_>, Object<'_>)>> {
    object.list(role).filter(|(_, edge)| edge.link().is_some()).nth(1)?;
    Some(object.relations(role).filter_map(|it: Relation| Some((it.to, it.link_object()?))))
}

fn check_components(aggregate: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    let Some(entries) = linked(aggregate, Role::Component) else { return };
    let keyed = entries.filter_map(|(to, link)| Some((content(link)?, (to, link))));
    for ((first, _), (second, link)) in repeats(keyed) {
        if let (Class::ModelInstanceTemplateIndex, Some(index)) =
            (link.class(), link.integer("index"))
        {
            sink.add(&RULE, aggregate, format!("{first} and {second} both have the index {index}"))
                .required("an instance gives each Variable one Expression")
                .mend("correct one index, or remove its Expression");
        } else {
            let found = format!("its branches {first} and {second} have equal {}", link.class());
            sink.add(&RULE, aggregate, found);
        }
    }
}

fn check_associations(source: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    let Some(entries) = linked(source, Role::Associate) else { return };
    let keyed = entries.filter(|(_, link)| link.is_a(Class::BaseAssociationData)).filter_map(
        |(to, link)| Some(((to.to_string(), link.class(), link.label("meaning")?), (to, link))),
    );
    for (_, (target, link)) in repeats(keyed) {
        let (class, meaning) = (link.class(), link.label("meaning").unwrap_or_default());
        sink.add(
            &RULE,
            source,
            format!("it is associated with {target} twice by {class} that mean {meaning}"),
        )
        .required("associations with one target differ in their links' class or meaning")
        .mend("correct the meaning of one association, or remove it");
    }
}

/// A digest of an object's class and fields, and of its components' in turn. `None` if some of
/// that is damaged or not loaded.
pub(super) fn content(top: Object<'_>) -> Option<u64> {
    let (mut stack, mut opened, mut so_far) = (vec![top], FxHashMap::default(), 0);
    while let Some(object) = stack.pop() {
        object.fields().filter(|_| object.has_all_components())?;
        // A repeated part is digested as its number in the walk, so sharing and cycles cost one
        // step.
        if let Some(&rank) = opened.get(&object) {
            so_far = digest([so_far, rank]);
            continue;
        }
        let start = stack.len();
        stack.extend(object.components());
        // Order matters only among components of one class.
        stack[start..].sort_by_key(|component| component.class());
        if stack.len() > start {
            opened.insert(object, opened.len() as u64);
        }
        so_far = digest([so_far, object.own_digest(), (stack.len() - start) as u64]);
    }
    Some(so_far)
}
