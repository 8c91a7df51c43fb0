//! What a primitive may carry on itself.

use glam::DVec3;

use super::points::{Points, metres};
use super::polygon_as_bounded_plane::{corners, flaw};
use crate::lint::rules::common::frame_at;
use crate::lint::rules::prelude::*;
use crate::scene::Space;
use crate::space::{Shape, Simplex};

pub(super) static RULE: Rule = Rule {
    id: "nested-primitive-geometry",
    severity: Severity::Error,
    summary: "Nested geometry is of a class that its parent cannot hold, or lies off it",
    required: "nested geometry lies on its parent",
    mend: "move it to a union beside its parent",
    checks: &[Check::Each(&[Class::UnionOfPrimitiveGeometry], check)],
};

/// How far a round shape's tessellation may lie from it, as a share of its size.
const TESSELLATION_ERROR: f64 = 0.005;

fn check(union: Object<'_>, context: &Context<'_>, sink: &mut Sink) {
    for parent in union.aggregates().filter(|it| it.is_a(Class::PrimitiveGeometry)) {
        let Some((classes, required)) = admitted(parent.class()) else { continue };
        let parent_shape = TolerantShape::of(parent, context)
            .filter(|_| union.component(Class::Transformation).is_none());
        for nested in union.components_of(Class::PrimitiveGeometry) {
            if classes.contains(&nested.class()) {
                if let Some(distance) =
                    parent_shape.as_ref().and_then(|it| it.distance_off(nested, context))
                {
                    let found =
                        format!("it strays {} from {parent}, which nests it", metres(distance));
                    sink.add(&RULE, nested, found);
                }
            } else if !nested.is_a(Class::Polyhedron) || classes.is_empty() {
                sink.add(&RULE, nested, format!("it is nested in {parent}")).required(required);
            }
        }
    }
}

/// The classes that a primitive may nest, and that rule in words. The DRM has none for a
/// Polyhedron.
fn admitted(parent: Class) -> Option<(&'static [Class], &'static str)> {
    use Class::{Arc, Ellipse, FiniteElementMesh, Line, Point, Polygon, VolumeObject};
    Some(match parent {
        Polygon | Ellipse => (
            &[Polygon, Ellipse, Line, Arc, Point, FiniteElementMesh],
            "a surface nests only surfaces, Lines, Arcs, Points and meshes",
        ),
        Line | Arc => (&[Line, Arc, Point], "a Line or Arc nests only Lines, Arcs and Points"),
        Point => (&[Point], "a Point nests only Points"),
        VolumeObject => (&[FiniteElementMesh], "a Volume Object nests only meshes"),
        FiniteElementMesh => (&[], "a Finite Element Mesh nests nothing"),
        _ => return None,
    })
}

/// A shape, and how far from it a point may be and still count as on it.
struct TolerantShape {
    shape: Shape,
    slack: f64,
}

impl TolerantShape {
    fn of(primitive: Object<'_>, context: &Context<'_>) -> Option<Self> {
        let (points, is_round) = match primitive.class() {
            Class::Polygon => {
                (corners(primitive, context).filter(|it| flaw(it, context).is_none())?, false)
            }
            Class::Line | Class::FiniteElementMesh => {
                (Points::of_vertices(primitive, context)?, false)
            }
            class => (Points::of_locations(primitive, context)?, class != Class::Point),
        };
        let frame = frame_at(primitive, context)?;
        let space = Space::unplaced(frame, context.unset_variables());
        let shape = space.shape(primitive).ok()?;
        let [low, high] = shape.bounds();
        let facets = if is_round { TESSELLATION_ERROR * low.distance(high) } else { 0.0 };
        Some(Self { shape, slack: points.slack(context) + facets })
    }

    /// How far off it the farthest corner or middle of a piece of `nested` is, if that is too far.
    fn distance_off(&self, nested: Object<'_>, context: &Context<'_>) -> Option<f64> {
        let nested = Self::of(nested, context)?;
        let samples = nested.shape.simplices().flat_map(|simplex| {
            let [a, b, c] = match simplex {
                Simplex::Point([a]) => [a; 3],
                Simplex::Segment([a, b]) => [a, b, b],
                Simplex::Triangle(corners) => corners,
            };
            [a, b, c, a.midpoint(b), b.midpoint(c), c.midpoint(a)]
        });
        let distance = |point: DVec3| self.shape.offset_from(point).length();
        let farthest = samples.map(distance).fold(0.0, f64::max);
        (farthest > self.slack.max(nested.slack)).then_some(farthest)
    }
}
