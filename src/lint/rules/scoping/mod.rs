//! Environment Roots and Models: their frames, boundaries and summaries.

mod conformal_behaviour_constraints;
mod constraints_on_associates;
mod constraints_on_components;
mod definitions;
mod frames;
mod hierarchy_summary_constraints;
mod model_reference_type_constraints;
mod non_empty;
mod primitive_summary_item_constraints;
mod publishable_object;
mod reference_surface_constraints;
mod summary_items;
mod transmittal_summary;
mod trees;

use std::hash::Hash;

pub(in crate::lint) use self::transmittal_summary::summary_corrections;
pub(in crate::lint) use self::trees::Trees;
use super::common::repeats;
use super::prelude::*;

pub(super) static RULES: &[&Rule] = &[
    &conformal_behaviour_constraints::RULE,
    &constraints_on_associates::RULE,
    &constraints_on_components::RULE,
    &frames::ROOT_RULE,
    &hierarchy_summary_constraints::RULE,
    &definitions::LOCATION_RULE,
    &model_reference_type_constraints::RULE,
    &frames::MODEL_RULE,
    &non_empty::ROOT_RULE,
    &non_empty::MODEL_RULE,
    &summary_items::RULE,
    &definitions::PROPERTY_SET_RULE,
    &primitive_summary_item_constraints::RULE,
    &publishable_object::RULE,
    &reference_surface_constraints::RULE,
    &transmittal_summary::RULE,
    &definitions::VARIABLE_RULE,
];

const INSTANCES: &[Class] = &[Class::GeometryModelInstance, Class::FeatureModelInstance];

/// The Geometry Model or Feature Model that an instance refers to, and the Model that holds it.
fn instanced(instance: Object<'_>) -> Option<(Object<'_>, Object<'_>)> {
    let half = instance.associates().find(|&it| is_geometry_or_feature_model(it))?;
    Some((half, half.model()?))
}

fn is_geometry_or_feature_model(object: Object<'_>) -> bool {
    matches!(object.class(), Class::GeometryModel | Class::FeatureModel)
}

/// Each object that repeats the key of an earlier one, as the pair (repeat, first).
fn repeated_keys<'a, K: Hash + Eq>(
    objects: impl Iterator<Item = Object<'a>>,
    key: impl Fn(Object<'a>) -> Option<K>,
) -> impl Iterator<Item = (Object<'a>, Object<'a>)> {
    let keyed = objects.filter_map(move |object| Some((key(object)?, object)));
    repeats(keyed).filter(|(first, repeat)| first != repeat).map(|(first, repeat)| (repeat, first))
}
