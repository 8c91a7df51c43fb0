//! Where the light points of a primitive are.

use glam::DVec3;
use smallvec::{SmallVec, smallvec};

use crate::graph::Object;
use crate::scene::Space;
use crate::schema::Class;
use crate::space::{Cause, Shape, Simplex};

pub(super) type Places = SmallVec<[DVec3; 1]>;

/// How many points a primitive has, whether or not they can be placed.
pub(super) fn count(primitive: Object<'_>) -> usize {
    match (primitive.class(), stated_count(primitive)) {
        (Class::Line, 0) => primitive.components_of(Class::Vertex).count().max(1),
        (_, 0) => 1,
        (_, stated) => stated - usize::from(primitive.is_set("suppress_last")),
    }
}

fn stated_count(primitive: Object<'_>) -> usize {
    let count = primitive.is_a(Class::LinearGeometry).then(|| primitive.integer("count"));
    count.flatten().unwrap_or(0) as usize
}

pub(super) fn of(primitive: Object<'_>, space: Space<'_>) -> Result<Places, Cause> {
    let (shape, stated) = (space.shape(primitive)?, stated_count(primitive));
    let shares = (0..count(primitive))
        .map(|step| if stated == 1 { 0.5 } else { step as f64 / (stated - 1) as f64 });
    Ok(match (primitive.class(), stated) {
        (Class::Point | Class::Ellipse | Class::VolumeObject, _) => {
            smallvec![space.position(primitive)?]
        }
        (Class::Line, 0) => space.vertices(primitive)?.into_iter().collect(),
        (Class::Line, _) => along(&space.vertices(primitive)?, shares),
        (Class::Arc, 1..) => shares.map(space.along_arc(primitive)?).collect(),
        (class, _) => smallvec![centroid(&shape, class == Class::Polyhedron)],
    })
}

/// The points at ascending shares of a chain's length.
fn along(chain: &[DVec3], shares: impl Iterator<Item = f64>) -> Places {
    let length: f64 = chain.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
    let (mut rest, mut passed) = (chain, 0.0);
    let point = |share: f64| {
        while let [from, to, ..] = *rest {
            let (step, ahead) = (from.distance(to), share * length - passed);
            if ahead < step {
                return from.lerp(to, ahead / step);
            }
            (rest, passed) = (&rest[1..], passed + step);
        }
        rest[0]
    };
    shares.map(point).collect()
}

/// A solid is taken apart into tetrahedra around the mean of its corners, which is inside it since
/// the DRM's polyhedra are convex.
fn centroid(shape: &Shape, is_solid: bool) -> DVec3 {
    let middle = |it: &Simplex| it.corners().iter().sum::<DVec3>() / it.corners().len() as f64;
    let mean =
        shape.simplices().map(|it| middle(&it)).sum::<DVec3>() / shape.simplices().count() as f64;
    let (mut moment, mut mass) = (DVec3::ZERO, 0.0);
    for simplex in shape.simplices().map(|it| it.map(|corner| corner - mean)) {
        let (weight, reach) = match simplex {
            Simplex::Point(_) => (0.0, 1.0),
            Simplex::Segment([a, b]) => (a.distance(b), 1.0),
            Simplex::Triangle([a, b, c]) if is_solid => (a.cross(b).dot(c).abs(), 0.75),
            Simplex::Triangle([a, b, c]) => ((b - a).cross(c - a).length(), 1.0),
        };
        moment += middle(&simplex) * reach * weight;
        mass += weight;
    }
    if mass > 0.0 { mean + moment / mass } else { mean }
}
