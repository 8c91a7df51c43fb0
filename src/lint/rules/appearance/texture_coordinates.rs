//! Every Image Mapping Function has what it needs to place its image.

use super::possibilities::{Possibilities, may_be_anchored};
use crate::lint::rules::common::is_non_planar;
use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "image-mapping-functions-and-texture-coordinates",
    severity: Severity::Error,
    summary: "Texture Coordinates or anchors do not match the Image Mapping Functions",
    required: "each Vertex and Tack Point has one Texture Coordinate for each Image Mapping Function in effect",
    mend: "add the missing Texture Coordinates or Image Mapping Functions, or remove the spare ones",
    checks: &[],
};

pub(super) fn check_projection(function: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    if is_non_planar(function) && !may_be_anchored(function) {
        sink.add(&RULE, function, "its projection is not planar, but it has no Image Anchor")
            .required("a cylindrical or spherical projection has an Image Anchor")
            .mend("add an Image Anchor");
    }
}

pub(super) fn check_on_feature(function: Object<'_>, owner: Object<'_>, sink: &mut Sink) {
    if function.class() == Class::ImageMappingFunction
        && owner.is_a(Class::FeatureRepresentation)
        && !is_non_planar(function)
        && !may_be_anchored(function)
    {
        sink.add(
            &RULE,
            function,
            "it textures a feature, but neither it nor its Image has an Image Anchor",
        )
        .required("an image on a feature is placed by an Image Anchor")
        .mend("add an Image Anchor to the function or its Image");
    }
}

pub(super) fn check_primitive(primitive: Object<'_>, attributes: &Possibilities, sink: &mut Sink) {
    let texturing = attributes.texturing;
    let count = |it: Object<'_>| {
        it.components_backward().filter(|it| it.class() == Class::TextureCoordinate).count()
    };
    let points = || {
        primitive
            .components_backward()
            .filter(|it| matches!(it.class(), Class::Vertex | Class::TackPoint))
    };
    let is_tacked = primitive.component(Class::TackPoint).is_some();
    if !texturing.may_be_planar {
        if is_tacked || points().chain([primitive]).any(|it| count(it) > 0) {
            sink.add(&RULE, primitive, "it has Texture Coordinates, but its projection is not planar")
                .required("geometry under a cylindrical or spherical projection has no Texture Coordinate or Tack Point")
                .mend("make the projection PLANAR, or remove them");
        }
        return;
    }
    // Tack Points stand in for the coordinates of the Vertices. A Tack Point that has none breaks
    // a structural rule.
    let is_excused = |it: Object<'_>, count| {
        !it.has_all_components() || (count == 0 && (is_tacked || !primitive.has_all_components()))
    };
    let counted = points().map(|it| (it, count(it)));
    let wrong = counted.filter(|&(it, count)| !texturing.admits(count) && !is_excused(it, count));
    if let Some((others, (point, count))) = wrong.enumerate().last() {
        let functions = texturing.counts.ilog2();
        let others =
            if others == 0 { String::new() } else { format!(", and {others} more are wrong") };
        let found = format!(
            "its {point} has {count} Texture Coordinates for {functions} Image Mapping Functions{others}"
        );
        sink.add(&RULE, primitive, found);
    }
}
