//! A Polygon is flat and simple, and says whether it is concave.

use glam::DVec3;

use super::points::{Points, are_collinear, coincident, flattened, metres};
use crate::lint::rules::prelude::*;
use crate::space::planar::{Plane, deepest_dent, self_contact};

pub(super) static RULE: Rule = Rule {
    id: "polygon-as-bounded-plane",
    severity: Severity::Error,
    summary: "A Polygon is degenerate, warped, self-crossing or wrongly flagged as concave",
    required: "a Polygon's vertices are distinct and bound one flat area",
    mend: "move the vertices at fault, or split the Polygon",
    checks: &[Check::Each(&[Class::Polygon], check)],
};

pub(super) enum PolygonFlaw {
    Coincident([usize; 2]),
    Collinear,
    Warped(f64),
    Contact([usize; 2]),
}

fn check(polygon: Object<'_>, context: &Context<'_>, sink: &mut Sink) {
    let Some(points) = corners(polygon, context) else { return };
    let (found, mend) = match flaw(&points, context) {
        None => return check_flag(polygon, &points, context, sink),
        Some(PolygonFlaw::Coincident([a, b])) => (
            format!("its vertices {a} and {b} coincide"),
            "move one of them, or merge the two; a Polygon closes without repeating its first Vertex",
        ),
        Some(PolygonFlaw::Collinear) => (
            "its vertices lie on one line, so it has no area".into(),
            "move a Vertex off the line, or make the Polygon a Line",
        ),
        Some(PolygonFlaw::Warped(height)) => (
            format!("its vertices lie up to {} off their mean plane", metres(height)),
            "flatten it, or split it into triangles",
        ),
        Some(PolygonFlaw::Contact([a, b])) => (
            format!("its sides from vertices {} and {} cross or touch", a + 1, b + 1),
            "list the vertices in order round the outline, or split the Polygon",
        ),
    };
    sink.add(&RULE, polygon, found).mend(mend);
}

fn check_flag(polygon: Object<'_>, points: &Points<'_>, context: &Context<'_>, sink: &mut Sink) {
    let Some(flags) = polygon.field("polygon_flags") else { return };
    let (found, mend) = match (is_concave(points, context), flags.contains("CONCAVE")) {
        (Some(true), false) => ("it is concave, but lacks the CONCAVE flag", "set the flag"),
        (Some(false), true) => ("it is convex, but has the CONCAVE flag", "clear the flag"),
        _ => return,
    };
    sink.add(&RULE, polygon, found)
        .field("polygon_flags")
        .required("the CONCAVE flag is set on concave Polygons, and on no others")
        .mend(mend);
}

/// Whether a Polygon is concave. `None` if it bounds no plane area, or is too nearly straight at
/// some corner to tell.
pub(in crate::lint) fn concavity(polygon: Object<'_>, context: &Context<'_>) -> Option<bool> {
    let points = corners(polygon, context).filter(|points| flaw(points, context).is_none())?;
    is_concave(&points, context)
}

/// `None` for fewer than three, which `component-count` reports.
#[inline]
pub(super) fn corners<'c>(polygon: Object<'_>, context: &'c Context<'_>) -> Option<Points<'c>> {
    Points::of_vertices(polygon, context).filter(|points| points.placed.len() >= 3)
}

/// The first thing that keeps the points from bounding a plane area.
pub(super) fn flaw(points: &Points<'_>, context: &Context<'_>) -> Option<PolygonFlaw> {
    let margin = context.options().coincidence;
    let degenerate = points.fault(|view| match coincident(view, margin) {
        Some(pair) => Some(PolygonFlaw::Coincident(pair)),
        None => are_collinear(view, margin).then_some(PolygonFlaw::Collinear),
    });
    if degenerate.is_some() || points.placed.len() == 3 {
        return degenerate;
    }
    let contact = || points.fault(|view| self_contact(&flattened(view)?, margin));
    warp(points, context).map(PolygonFlaw::Warped).or_else(|| contact().map(PolygonFlaw::Contact))
}

/// How far the points stray from a plane, if that is more than tolerance and rounding explain.
fn warp(points: &Points<'_>, context: &Context<'_>) -> Option<f64> {
    let tolerance = context.options().tolerance;
    let height = |view: &[DVec3]| {
        let plane = Plane::of(view)?;
        Some(view.iter().map(|&point| plane.height(point).abs()).fold(0.0, f64::max))
    };
    let in_space = height(&points.placed).filter(|&height| height > tolerance)?;
    let charts = points.charts();
    let least = charts.iter().filter_map(|chart| height(chart)).fold(in_space, f64::min);
    // Rounding is along the frame's axes, and only its part across the plane matters.
    let normal = Plane::of(charts.first().unwrap_or(&points.placed))?.normal;
    (least > tolerance + points.rounding().dot(normal.abs())).then_some(least)
}

fn is_concave(points: &Points<'_>, context: &Context<'_>) -> Option<bool> {
    if points.placed.len() == 3 {
        return Some(false);
    }
    let judge = |view: &[DVec3]| match deepest_dent(&flattened(view)?).0 {
        depth if depth <= context.options().coincidence => Some(false),
        depth => {
            (depth > context.options().tolerance + 2.0 * points.rounding().length()).then_some(true)
        }
    };
    let verdict = judge(&points.placed)?;
    points.charts().iter().all(|chart| judge(chart) == Some(verdict)).then_some(verdict)
}
