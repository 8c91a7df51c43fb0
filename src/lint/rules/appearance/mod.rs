//! Classification, colours, textures and presentation, which are inherited.

mod all_paths;
mod classification_data;
mod colour_mapping;
mod colour_model;
mod homogeneous_light_rendering_properties;
mod possibilities;
mod presentation_domain;
mod tables;
mod texture_coordinates;

pub(in crate::lint) use self::all_paths::AllPaths;
use super::prelude::*;

pub(super) static RULES: &[&Rule] = &[
    &classification_data::RULE,
    &colour_mapping::RULE,
    &colour_model::RULE,
    &homogeneous_light_rendering_properties::RULE,
    &presentation_domain::RULE,
    &tables::COLOUR_TABLE_SIZE,
    &tables::PROPERTY_SET_TABLE_SIZE,
    &tables::TABLE_INDEX,
    &texture_coordinates::RULE,
];

pub(super) static SHARED_CHECKS: &[Check] = &[
    Check::Each(
        &[Class::GeometryRepresentation, Class::FeatureRepresentation, Class::DataTable],
        check_owner,
    ),
    Check::Each(&[Class::Image], presentation_domain::check_image),
    Check::Each(&[Class::PropertySet], presentation_domain::check_set),
    Check::Each(&[Class::ImageMappingFunction], texture_coordinates::check_projection),
];

/// Finds once what is in effect at an object, for all the rules that depend on it.
fn check_owner<'a>(owner: Object<'a>, context: &Context<'a>, sink: &mut Sink) {
    let inheritance = context.inheritance();
    let looks_at_vertices = inheritance.concerns_vertices && owner.is_a(Class::PrimitiveGeometry);
    let is_relevant = |it: Object<'_>| is_presented(it) || it.class() == Class::PropertySetIndex;
    if !looks_at_vertices && !owner.components_backward().any(is_relevant) {
        return;
    }
    let attributes = inheritance.at(owner);
    let mut check = |attribute: Object<'a>, holder: Object<'a>| {
        presentation_domain::check_present(attribute, &attributes, inheritance, sink);
        colour_mapping::check(attribute, holder, &attributes, sink);
        texture_coordinates::check_on_feature(attribute, holder, sink);
    };
    let vertices = || owner.components_backward().filter(|it| it.class() == Class::Vertex);
    let vertices = || looks_at_vertices.then(vertices).into_iter().flatten();
    for holder in [owner].into_iter().chain(vertices()) {
        holder
            .components_backward()
            .filter(|&it| is_presented(it))
            .for_each(|it| check(it, holder));
    }
    inheritance.borrowed_by(owner).into_iter().for_each(|it| check(it, owner));
    for holder in [owner].into_iter().chain(vertices()) {
        presentation_domain::check_disjoint(holder, attributes.common_domains, sink);
    }
    if looks_at_vertices {
        texture_coordinates::check_primitive(owner, &attributes, sink);
    }
}

/// Whether it is of a class that needs a Presentation Domain.
fn is_presented(object: Object<'_>) -> bool {
    use Class::{ColourIndex, ImageMappingFunction, InlineColour, RenderingProperties};
    matches!(
        object.class(),
        InlineColour | ColourIndex | ImageMappingFunction | RenderingProperties
    )
}
