//! The three Locations that pin an image to the world.

use super::points::{Points, are_collinear, coincident};
use crate::graph::Location;
use crate::lint::rules::common::is_non_planar;
use crate::lint::rules::prelude::*;
use crate::lint::srf_scopes::SrfScope;

pub(super) static RULE: Rule = Rule {
    id: "image-anchor-srf",
    severity: Severity::Error,
    summary: "An Image Anchor is degenerate, or at odds with its frame or its use",
    required: "an Image Anchor's Locations are valid in its frame, and span a plane",
    mend: "correct the Locations",
    checks: &[Check::Each(&[Class::ImageAnchor], check)],
};

fn check(anchor: Object<'_>, context: &Context<'_>, sink: &mut Sink) {
    let owner = |class| anchor.aggregates().find(|owner| owner.is_a(class));
    if let (Some(image), Some(function)) = (owner(Class::Image), owner(Class::ImageMappingFunction))
    {
        sink.add(&RULE, anchor, format!("it belongs to both {image} and {function}"))
            .required("an Image Anchor serves only Images, or only Image Mapping Functions")
            .mend("give each its own Image Anchor");
    }
    let Some(own) = context.srf_scope(anchor).filter(|it| it.owner.handle() == anchor.handle())
    else {
        return;
    };
    if let Some(found) = anchor.components().find_map(|location| why_not_of_frame(location, own)) {
        sink.add(&RULE, anchor, found);
    }
    let functions = || anchor.aggregates().filter(|it| it.is_a(Class::ImageMappingFunction));
    let mut outer = functions().filter_map(|function| context.srf_scope(function));
    if let Some(outer) = outer.find(|outer| frames_differ(own, outer)) {
        let found =
            format!("its frame, {}, is not that of {}, {}", own.srf, outer.owner, outer.srf);
        sink.add(&RULE, anchor, found)
            .field("srf_context_info")
            .required(
                "under an Image Mapping Function, an Image Anchor has the frame in effect there",
            )
            .mend("give it that frame, and convert its Locations");
    }

    let Some(points) = Points::of_locations(anchor, context).filter(|it| it.placed.len() == 3)
    else {
        return;
    };
    let margin = context.options().coincidence;
    let degenerate = points.fault(|view| match coincident(view, margin) {
        Some([a, b]) => Some(format!("its Locations {a} and {b} coincide")),
        None => are_collinear(view, margin).then(|| "its Locations lie on one line".into()),
    });

    if let Some(found) = degenerate {
        sink.add(&RULE, anchor, found);
    } else if let Some(function) = functions().find(|&it| is_non_planar(it))
        && let Some(degrees) = oblique_angle(&points, context)
    {
        sink.add(&RULE, anchor, format!("its axes for {function} are {degrees:.1} degrees apart"))
            .required("a cylindrical or spherical projection has perpendicular axes")
            .mend("put the second and third Locations at right angles, as seen from the first");
    }
}

/// Why a Location is not of the frame. Angles, radii and numbers that are not finite are left to
/// the check of fields.
fn why_not_of_frame(location: Object<'_>, scope: &SrfScope<'_>) -> Option<String> {
    let (coordinate, frame) = (Location::new(location)?.coordinate(), scope.frame.as_ref()?);
    let cause = frame.point(location.class(), coordinate).err()?;
    let is_of_frame = scope.srf.location_classes().any(|class| class == location.class());
    let is_off_map = frame.period().is_none() && coordinate.iter().all(|real| real.is_finite());
    (!is_of_frame || is_off_map).then(|| format!("its {location} cannot be placed: {cause}"))
}

/// Two SRFs may name one frame in different ways, so they are compared by where they put Locations.
fn frames_differ(own: &SrfScope<'_>, outer: &SrfScope<'_>) -> bool {
    let kind = |scope: &SrfScope| (scope.srf.template(), scope.srf.orm().map(|orm| orm.code));
    let (Some(frame), Some(other)) = (&own.frame, &outer.frame) else { return false };
    let moves = |location| match (own.point(location), outer.point(location)) {
        (Some(here), Some(there)) => !here.abs_diff_eq(there, 1e-3),
        (here, there) => here.is_some() != there.is_some(),
    };
    kind(own) != kind(outer)
        || frame.matrix_to(other).is_none_or(|it| !it.abs_diff_eq(glam::DAffine3::IDENTITY, 1e-3))
        || own.owner.components_of(Class::Location).any(moves)
}

/// The angle at the first point, if it is not a right one.
fn oblique_angle(points: &Points<'_>, context: &Context<'_>) -> Option<f64> {
    let slack = points.slack(context);
    points.fault(|view| {
        let (u, v) = (view[1] - view[0], view[2] - view[0]);
        (u.dot(v).abs() > slack * (u.length() + v.length()))
            .then(|| u.angle_between(v).to_degrees())
    })
}
