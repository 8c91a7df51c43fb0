//! Questions about objects that the rules of several groups ask.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::graph::Object;
use crate::lint::Context;
use crate::schema::{Class, Role};
use crate::space::Frame;

/// A node's Location: its own or, since a Geometry Node has none, its Vertex's or primitive's.
pub(super) fn node_location(node: Object<'_>) -> Option<Object<'_>> {
    // A face lists each node that it contains, so searching faces would be quadratic.
    let owners = || node.associates().filter(|it| !it.is_a(Class::GeometryTopology));
    match node.is_a(Class::FeatureTopology) {
        true => node.component(Class::Location),
        false => owners().find_map(|owner| owner.component(Class::Location)),
    }
}

/// Whether no associate is lost to damage or lies in another transmittal.
pub(super) fn has_all_associates(object: Object<'_>) -> bool {
    let mut relations = object.relations_backward(Role::Associate);
    !object.lost_some(Role::Associate) && relations.all(|it| it.to.object().is_some())
}

/// The frame in effect at an object, if it can be placed.
#[inline]
pub(super) fn frame_at<'c>(object: Object<'_>, context: &'c Context<'_>) -> Option<&'c Frame> {
    context.srf_scope(object)?.frame.as_ref()
}

/// Whether it is listed as a component more than once. Most objects are not, so a walk need not
/// record that it has seen them.
pub(super) fn is_shared(object: Object<'_>) -> bool {
    object.list(Role::Aggregate).nth(1).is_some()
}

/// The Geometry Model or Feature Model of a model instance.
pub(super) fn model_of(instance: Object<'_>) -> Option<Object<'_>> {
    match instance.class() {
        Class::GeometryModelInstance => instance.associate(Class::GeometryModel),
        Class::FeatureModelInstance => instance.associate(Class::FeatureModel),
        _ => None,
    }
}

/// Whether an Image Mapping Function wraps its image round a cylinder or a sphere.
pub(super) fn is_non_planar(function: Object<'_>) -> bool {
    matches!(function.label("image_projection_type"), Some("CYLINDRICAL" | "SPHERICAL"))
}

/// Each item that repeats the key of an earlier one, as the pair (first, repeat).
pub(super) fn repeats<K: Hash + Eq, T: Copy>(
    items: impl Iterator<Item = (K, T)>,
) -> impl Iterator<Item = (T, T)> {
    let mut firsts = FxHashMap::default();
    items.filter_map(move |(key, item)| {
        let first = firsts.get(&key).copied();
        firsts.entry(key).or_insert(item);
        Some((first?, item))
    })
}
