//! The standard figures, of which each Ellipse and Volume Object is a transformed copy.

use std::f64::consts::{PI, TAU};
use std::sync::LazyLock;

use glam::{DVec2, DVec3, dvec2};

use super::Simplex;
use super::tree::Tree;

/// The sides that stand for a circle. They keep a ball's facets within 0.08% of its diameter.
const SIDES: usize = 80;

/// Each is centred on the origin and reaches from −1 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Figure {
    /// In the x-y plane, facing along z.
    Disc,
    Ball,
    /// Along z.
    Cylinder,
    Cube,
}

impl Figure {
    /// Whether a point is inside it. A disc has no inside.
    pub(super) fn encloses(self, point: DVec3) -> bool {
        self.gauge(point) <= 1.0
    }

    /// A point's distance from the centre, over that of the boundary along the same line.
    pub fn gauge(self, point: DVec3) -> f64 {
        match self {
            _ if point.is_nan() => f64::INFINITY,
            Figure::Disc => f64::INFINITY,
            Figure::Ball => point.length(),
            Figure::Cylinder => point.truncate().length().max(point.z.abs()),
            Figure::Cube => point.abs().max_element(),
        }
    }

    /// Triangles that run counter-clockwise as seen from outside.
    pub(super) fn surface(self) -> &'static Tree {
        static SURFACES: [LazyLock<Tree>; 4] = [
            LazyLock::new(|| revolve(&[DVec2::ZERO, DVec2::X])),
            LazyLock::new(|| revolve(&meridian())),
            LazyLock::new(|| revolve(&[DVec2::Y, DVec2::ONE, dvec2(1.0, -1.0), DVec2::NEG_Y])),
            LazyLock::new(cube),
        ];
        &SURFACES[self as usize]
    }
}

fn meridian() -> Vec<DVec2> {
    let steps = SIDES / 2;
    let between = (1..steps).map(|step| (PI * step as f64 / steps as f64).sin_cos().into());
    [DVec2::Y].into_iter().chain(between).chain([DVec2::NEG_Y]).collect()
}

/// Turns a profile of radii and heights, given from the top down, about z.
fn revolve(profile: &[DVec2]) -> Tree {
    let at = |point: DVec2, side: usize| {
        (DVec2::from_angle(TAU * (side % SIDES) as f64 / SIDES as f64) * point.x).extend(point.y)
    };
    let facets = profile.array_windows().flat_map(|&[upper, lower]| {
        (0..SIDES).map(move |side| {
            [at(upper, side), at(lower, side), at(lower, side + 1), at(upper, side + 1)]
        })
    });
    surface_of(facets)
}

fn cube() -> Tree {
    let faces = (0..3).flat_map(|axis| {
        [1.0, -1.0].map(|side| {
            let [out, x, y] = [0, 1, 2].map(|next| DVec3::AXES[(axis + next) % 3]);
            let (out, y) = (out * side, y * side);
            [out - x - y, out + x - y, out + x + y, out - x + y]
        })
    });
    surface_of(faces)
}

/// At a pole, half of a quadrilateral has no area and is left out.
fn surface_of(quadrilaterals: impl Iterator<Item = [DVec3; 4]>) -> Tree {
    let triangles = quadrilaterals.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    Tree::new(triangles.map(Simplex::Triangle).filter(|half| half.normal().is_some()).collect())
}

#[cfg(test)]
mod tests {
    use glam::DAffine3;

    use super::*;
    use crate::space::Shape;

    #[test]
    fn surfaces_are_closed_and_face_outwards_even_in_a_mirror() {
        let volumes =
            [(Figure::Ball, PI * 4.0 / 3.0), (Figure::Cylinder, TAU), (Figure::Cube, 8.0)];
        for ((figure, volume), mirror) in volumes.into_iter().flat_map(|v| [(v, 1.0), (v, -1.0)]) {
            let scale = DAffine3::from_scale(DVec3::new(2.0, 3.0 * mirror, 1.0));
            let shape =
                Shape::figure(figure, DAffine3::from_translation(DVec3::splat(9.0)) * scale);
            let cone = |facet: Simplex| match facet.corners() {
                &[a, b, c] => a.dot(b.cross(c)) / 6.0,
                _ => f64::NAN,
            };
            let share = shape.simplices().map(cone).sum::<f64>() / (6.0 * volume);
            assert!((0.997..1.0 + 1e-9).contains(&share), "{figure:?}: {share}");
        }
    }

    #[test]
    fn a_balls_facets_are_within_a_thousandth_of_its_diameter() {
        let facets = Figure::Ball.surface().simplices.iter();
        assert!(facets.map(|facet| facet.nearest().length()).all(|depth| depth > 0.998));
    }
}
