//! The shapes of primitives, volumes and transformations.

mod distinct_geometric_centre;
mod finite_element_mesh_structure;
mod hull;
mod image_anchor_srf;
mod linear_geometry_structure;
mod lsr_transformation_components;
mod nested_primitive_geometry;
mod perimeter;
mod points;
mod polygon_as_bounded_plane;
mod polyhedron_structure;
mod spatial_extent;
mod stamp_behaviour_constraints;
mod volume_extents;

use std::collections::BTreeMap;

pub(in crate::lint) use self::hull::{Hulls, Purpose};
pub(super) use self::points::coincident;
pub(in crate::lint) use self::polygon_as_bounded_plane::concavity;
pub(in crate::lint) use self::spatial_extent::needed_extent;
use super::prelude::*;

pub(super) static RULES: &[&Rule] = &[
    &distinct_geometric_centre::RULE,
    &finite_element_mesh_structure::RULE,
    &image_anchor_srf::RULE,
    &linear_geometry_structure::RULE,
    &lsr_transformation_components::RULE,
    &nested_primitive_geometry::RULE,
    &perimeter::RULE,
    &polygon_as_bounded_plane::RULE,
    &polyhedron_structure::RULE,
    &spatial_extent::RULE,
    &stamp_behaviour_constraints::RULE,
    &volume_extents::CYLINDER,
    &volume_extents::PARALLELEPIPED,
];

/// The labels that more than one component of a class has, with their counts.
fn repeated<'a>(
    owner: Object<'a>,
    class: Class,
    label: impl Fn(Object<'a>) -> Option<&'static str>,
) -> impl Iterator<Item = (&'static str, usize)> {
    let mut counts = BTreeMap::new();
    for label in owner.components_backward().filter(|it| it.is_a(class)).filter_map(label) {
        *counts.entry(label).or_default() += 1;
    }
    counts.into_iter().filter(|&(_, count)| count > 1)
}
