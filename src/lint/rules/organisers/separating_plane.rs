//! Branches that are sorted to either side of planes.

use glam::DVec3;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::branches::{LinkedBranch, branches};
use super::footprint::{Footprint, Interior};
use super::region::{MisplacedPrimitives, Misplacement, chart};
use crate::lint::rules::prelude::*;
use crate::lint::srf_scopes::SrfScope;

pub(super) static RULE: Rule = Rule {
    id: "separating-plane-related-organizing-principle",
    severity: Severity::Error,
    summary: "A separating plane is degenerate or repeated, or a primitive is on its wrong side",
    required: "the three Locations of a Separating Plane span a plane",
    mend: "move one of them off the line through the others",
    checks: &[
        Check::Each(&[Class::SeparatingPlane], check_plane),
        Check::Each(&[Class::SeparatingPlaneRelatedGeometry], check_organiser),
    ],
};

/// A Location in the space where planes are flat: map coordinates in a projected frame, and
/// Euclidean space in a frame of longitude and latitude.
fn place(scope: &SrfScope<'_>, location: Object<'_>) -> Option<DVec3> {
    let frame = scope.frame.as_ref()?;
    let charted = chart(frame, location).filter(|_| frame.chart_turn().is_none());
    charted.or_else(|| scope.point(location)).filter(|point| point.abs_diff_eq(DVec3::ZERO, 1e30))
}

fn corners(plane: Object<'_>, scope: &SrfScope<'_>) -> Option<[DVec3; 3]> {
    let corners = plane.components_of(Class::Location).map(|it| place(scope, it));
    corners.collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// A unit vector across the plane. `None` if the corners are in a line.
fn normal([a, b, c]: [DVec3; 3], context: &Context<'_>) -> Option<DVec3> {
    let (across, longest) =
        ((b - a).cross(c - a), a.distance(b).max(b.distance(c)).max(c.distance(a)));
    across.try_normalize().filter(|_| across.length() > context.options().coincidence * longest)
}

fn check_plane(plane: Object<'_>, context: &Context<'_>, sink: &mut Sink) {
    let corners = context.srf_scope(plane).and_then(|scope| corners(plane, scope));
    if corners.is_some_and(|corners| normal(corners, context).is_none()) {
        sink.add(&RULE, plane, "its three Locations are in a line");
    }
}

struct SeparatingPlane<'a> {
    relations: Object<'a>,
    corners: [DVec3; 3],
    normal: DVec3,
}

impl<'a> SeparatingPlane<'a> {
    fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.corners[0])
    }

    /// What is misplaced in each branch, and the side that the branch names, if the positive side
    /// is that of `facing` times the normal.
    fn misplaced(
        &self,
        facing: f64,
        is_strict: bool,
        tolerance: f64,
        scope: &SrfScope<'_>,
    ) -> Vec<(MisplacedPrimitives<'a>, &'static str)> {
        let of_branch = |LinkedBranch { top, link }| {
            let (sign, side) = match link.integer("positive")? {
                0 => (-facing, "negative"),
                _ => (facing, "positive"),
            };
            let is_beyond = |point| sign * self.height(point) < -tolerance;
            let judge = |footprint: &Footprint| {
                if footprint.interior != Interior::Unknown && footprint.points().all(is_beyond) {
                    return Some(Misplacement::Outside);
                }
                (is_strict && footprint.points().any(is_beyond)).then_some(Misplacement::Protruding)
            };
            Some((
                MisplacedPrimitives::below(top, &|location| place(scope, location), judge)?,
                side,
            ))
        };
        branches(self.relations, Class::SeparatingPlaneData)
            .into_iter()
            .filter_map(of_branch)
            .collect()
    }
}

fn check_organiser<'a>(organiser: Object<'a>, context: &Context<'a>, sink: &mut Sink) {
    let Some(scope) = context.srf_scope(organiser) else { return };
    let plane = |relations: Object<'a>| {
        let corners = corners(relations.component(Class::SeparatingPlane)?, scope)?;
        Some(SeparatingPlane { relations, corners, normal: normal(corners, context)? })
    };
    let planes: Vec<_> =
        organiser.components_of(Class::SeparatingPlaneRelations).filter_map(plane).collect();
    let tolerance = context.options().tolerance;
    check_repeats(organiser, &planes, tolerance, sink);

    let is_strict = organiser.is_set("strict_organizing_principle");
    for plane in &planes {
        // The DRM names no positive side, so it is the one that fits the branches better.
        let with = |facing| plane.misplaced(facing, is_strict, tolerance, scope);
        let count = |all: &[(MisplacedPrimitives<'_>, _)]| -> usize {
            all.iter().map(|(misplaced, _)| misplaced.count()).sum()
        };
        let mut best = with(1.0);
        if !best.is_empty() {
            best = std::cmp::min_by_key(best, with(-1.0), |all| count(all));
        }
        for (misplaced, side) in best {
            let region = format_args!("the {side} half-space of {}", plane.relations);
            misplaced.report(&RULE, organiser, region, sink);
        }
    }
}

/// Each plane is compared with the earlier one whose equation is most like its own, facing either
/// way.
fn check_repeats(
    organiser: Object<'_>,
    planes: &[SeparatingPlane<'_>],
    tolerance: f64,
    sink: &mut Sink,
) {
    let mut earlier: RTree<GeomWithData<[f64; 4], &SeparatingPlane>> = RTree::new();
    for plane in planes {
        let equation = plane.normal.extend(plane.height(planes[0].corners[0]));
        let alike =
            [equation, -equation].map(|it| Some(earlier.nearest_neighbor(it.to_array())?.data));
        let is_same = |other: &&SeparatingPlane| {
            plane.corners.iter().all(|&it| other.height(it).abs() <= tolerance)
        };
        if let Some(other) = alike.into_iter().flatten().find(is_same) {
            sink.add(
                &RULE,
                organiser,
                format!("{} and {} use the same plane", other.relations, plane.relations),
            )
            .required("each Separating Plane Relations of an organiser has a plane of its own")
            .mend("merge the two, or move one plane");
        } else {
            earlier.insert(GeomWithData::new(equation.to_array(), plane));
        }
    }
}
