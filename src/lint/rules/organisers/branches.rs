//! An organiser's branches, and what lies below them.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use crate::limits::ORGANISER_REACH;
use crate::lint::rules::common::is_shared;
use crate::lint::rules::common::repeats;
use crate::lint::rules::prelude::*;

/// A component, and the link object that says why it is there.
#[derive(Clone, Copy)]
pub(super) struct LinkedBranch<'a> {
    pub top: Object<'a>,
    pub link: Object<'a>,
}

/// The loaded branches whose link objects are of this class, in order.
pub(super) fn branches(organiser: Object<'_>, link_class: Class) -> Vec<LinkedBranch<'_>> {
    (organiser.component_relations())
        .filter_map(|it| Some(LinkedBranch { top: it.to.object()?, link: it.link_object()? }))
        .filter(|branch| branch.link.is_a(link_class))
        .collect()
}

/// Its components of these classes, last first.
pub(super) fn members<'a>(
    aggregate: Object<'a>,
    classes: &'static [Class],
) -> impl Iterator<Item = Object<'a>> {
    let components = aggregate.components_backward();
    components.filter(|component| classes.iter().any(|&class| component.is_a(class)))
}

/// The members that an aggregate lists again.
pub(super) fn listed_twice<'a>(
    aggregate: Object<'a>,
    classes: &'static [Class],
) -> impl Iterator<Item = Object<'a>> {
    let shared = members(aggregate, classes).filter(|&member| is_shared(member));
    repeats(shared.map(|member| (member, member))).map(|(member, _)| member)
}

/// Calls `visit` on the top of a branch and each representation or piece of topology below it,
/// once. What is below an object is left out if `visit` answers false.
pub(super) fn descend<'a>(top: Object<'a>, mut visit: impl FnMut(Object<'a>) -> bool) {
    const REPRESENTATIONS: &[Class] = &[
        Class::GeometryRepresentation,
        Class::FeatureRepresentation,
        Class::SeparatingPlaneRelations,
    ];
    const TOPOLOGY: &[Class] = &[Class::FeatureTopology, Class::GeometryTopology];
    let is_topology =
        matches!(top.class(), Class::UnionOfFeatureTopology | Class::UnionOfGeometryTopology);
    let classes = if is_topology { TOPOLOGY } else { REPRESENTATIONS };

    let (mut queue, mut seen) = (VecDeque::from([(top, 0)]), FxHashSet::default());
    seen.insert(top);
    while let Some((object, depth)) = queue.pop_front() {
        if visit(object) && depth < ORGANISER_REACH.size() {
            let is_new = |&member: &Object<'a>| !is_shared(member) || seen.insert(member);
            queue.extend(members(object, classes).filter(is_new).map(|member| (member, depth + 1)));
        }
    }
}

/// Reports an organiser whose flags deny that two of its branches share a representation.
pub(super) fn check_sharing(
    rule: &'static Rule,
    organiser: Object<'_>,
    branches: &[LinkedBranch<'_>],
    sink: &mut Sink,
) {
    let mut flags = ["unique_descendants", "strict_organizing_principle"].into_iter();
    let Some(flag) = flags.find(|flag| organiser.is_set(flag)).filter(|_| branches.len() > 1)
    else {
        return;
    };
    let (mut seen, mut shared) = (FxHashSet::default(), None);
    for branch in branches {
        descend(branch.top, |object| {
            if is_shared(object) && !seen.insert(object) {
                shared.get_or_insert(object);
            }
            shared.is_none()
        });
    }
    if let Some(shared) = shared {
        sink.add(rule, organiser, format!("{shared} is in two branches, but {flag} is true"))
            .field(flag)
            .required("if branches share a representation, both of the organiser's flags are false")
            .mend("set unique_descendants and strict_organizing_principle to false");
    }
}
