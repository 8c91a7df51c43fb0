//! An elliptical cone with its tip at the origin and its axis along z.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};
use smallvec::SmallVec;

use super::{Simplex, shortest};

/// A simplex that passes this near to the tip, in metres, touches it. Nearer than this, rounding
/// decides the direction.
const AT_THE_TIP: f64 = 1e-8;

/// How many directions sample a wide cone's rim. A plane cuts the rim at most six times or so.
const RIM_SAMPLES: usize = 64;

type Points = SmallVec<[DVec3; 4]>;

#[derive(Clone, Debug)]
pub(crate) enum Cone {
    /// A width is 0.
    Empty,
    /// Both widths are below π: a convex quadric, with the tangents of its half widths.
    Narrow(DVec2),
    /// An ellipse in the angle off the axis, with these half widths. It need not be convex.
    Wide(DVec2),
}

/// A point straight behind the tip has no bearing around the axis, so the widest is used.
#[inline]
fn bearing(across: DVec2, halves: DVec2) -> DVec2 {
    across.normalize_or(if halves.x < halves.y { DVec2::Y } else { DVec2::X })
}

impl Cone {
    /// From the full horizontal and vertical widths, each from 0 to 2π.
    pub fn new(widths: DVec2) -> Self {
        if widths.min_element() <= 0.0 {
            Cone::Empty
        } else if widths.max_element() < PI {
            Cone::Narrow((widths / 2.0).map(f64::tan))
        } else {
            Cone::Wide(widths / 2.0)
        }
    }

    /// The greatest angle between its axis and its edge.
    pub fn widest_half(&self) -> f64 {
        match *self {
            Cone::Empty => 0.0,
            Cone::Narrow(tangents) => tangents.max_element().atan(),
            Cone::Wide(halves) => halves.max_element(),
        }
    }

    /// The tip and the surface count as inside.
    #[inline]
    pub fn contains(&self, point: DVec3) -> bool {
        let across = point.truncate();
        match *self {
            Cone::Empty => false,
            Cone::Narrow(tangents) => {
                point.z >= 0.0 && (across / tangents).length_squared() <= point.z * point.z
            }
            Cone::Wide(halves) => {
                let angles = bearing(across, halves) * across.length().atan2(point.z + 0.0);
                (angles / halves).length_squared() <= 1.0 + 1e-14
            }
        }
    }

    /// A point's angle off the axis, over that of the cone's edge at the same bearing.
    pub fn gauge(&self, point: DVec3) -> f64 {
        let (across, angle) = (point.truncate(), point.truncate().length().atan2(point.z + 0.0));
        match *self {
            Cone::Empty => f64::INFINITY,
            Cone::Narrow(tangents) => {
                angle / (across.normalize_or(DVec2::X) / tangents).length().recip().atan()
            }
            Cone::Wide(halves) => angle * (bearing(across, halves) / halves).length(),
        }
    }

    /// False only if the cone misses this ball.
    pub fn may_meet(&self, centre: DVec3, radius: f64) -> bool {
        let (across, distance) = (centre.truncate().abs(), centre.length());
        match *self {
            Cone::Empty => false,
            // A narrow cone lies inside a pyramid of four planes.
            Cone::Narrow(tangents) => {
                let secants = (1.0 + tangents * tangents).map(f64::sqrt);
                (across - tangents * centre.z).cmple(secants * radius).all()
            }
            Cone::Wide(halves) => {
                let off_axis = || across.length().atan2(centre.z) - (radius / distance).asin();
                distance <= radius
                    || (across - radius).cmple(halves * (distance + radius)).all()
                        && off_axis() <= halves.max_element()
            }
        }
    }

    /// The point of `simplex` inside the cone that is nearest to the tip, if within `reach`.
    ///
    /// Either the simplex's nearest point is inside, or the answer lies on the cone's surface:
    /// where an edge crosses it, or where the surface leans closest to a triangle's normal.
    pub fn nearest(&self, simplex: &Simplex, reach: f64) -> Option<DVec3> {
        let within_reach = |point: &DVec3| point.length() <= reach;
        let nearest = Some(simplex.nearest()).filter(within_reach)?;
        let nearest = if nearest.length() < AT_THE_TIP { DVec3::ZERO } else { nearest };
        if self.contains(nearest) {
            return Some(nearest);
        }
        let on_edges = simplex.edges().flat_map(|edge| self.crossings(edge));
        let closest_directions = simplex
            .away()
            .into_iter()
            .flat_map(|normal| self.closest_directions(normal.normalize()));
        let on_face = closest_directions.filter_map(|direction| simplex.pierce(direction));
        shortest(on_edges.chain(on_face)).filter(within_reach)
    }

    /// Where a segment crosses the surface.
    fn crossings(&self, [a, b]: [DVec3; 2]) -> Points {
        let on_segment = |along: f64| (0.0..=1.0).contains(&along).then(|| a + (b - a) * along);
        match *self {
            Cone::Empty => Points::new(),
            Cone::Narrow(tangents) => {
                // Scaled, the surface is x² + y² − z² = 0, a quadratic along the segment.
                let (start, step) = (a / tangents.extend(1.0), (b - a) / tangents.extend(1.0));
                let form = |p: DVec3, q: DVec3| p.x * q.x + p.y * q.y - p.z * q.z;
                let (half_linear, moment) = (form(start, step), start.cross(step));
                let q = -(half_linear + form(moment, moment).sqrt().copysign(half_linear));
                let roots = [q / form(step, step), form(start, start) / q];
                roots.into_iter().filter_map(on_segment).filter(|point| point.z >= 0.0).collect()
            }
            Cone::Wide(halves) => {
                let Some(normal) = a.cross(b).try_normalize() else { return Points::new() };
                let meet = |direction: DVec3| {
                    let side = normal.cross(direction);
                    on_segment(a.dot(side) / (a - b).dot(side))
                        .filter(|point| point.dot(direction) > 0.0)
                };
                Rim { halves, normal }.roots().filter_map(meet).collect()
            }
        }
    }

    /// The directions in the surface that are closer to a unit `normal` than their neighbours.
    fn closest_directions(&self, normal: DVec3) -> Points {
        match *self {
            Cone::Empty => Points::new(),
            Cone::Narrow(tangents) => [project(normal, tangents)].into_iter().collect(),
            Cone::Wide(halves) => {
                let rim = Rim { halves, normal };
                rim.turns().into_iter().map(|turn| rim.direction(turn)).collect()
            }
        }
    }
}

/// The direction of the projection of `normal` onto a narrow cone.
///
/// If the projection's height is s, its scaled offset is `pull / (s·spread − normal.z)`, which has
/// length 1. The reciprocal of that length is concave in s, so Newton's method from below rises
/// to the root without passing it.
fn project(normal: DVec3, tangents: DVec2) -> DVec3 {
    let (pull, spread) = (normal.truncate() * tangents, 1.0 + tangents * tangents);
    let mut height = ((pull.abs() + normal.z) / spread).max_element().max(normal.z).max(0.0);
    let mut offset = DVec2::ZERO;
    for _ in 0..32 {
        let slack = height * spread - normal.z;
        offset = pull / slack;
        let length = offset.length();
        if length.is_nan() || length <= 1.0 + 1e-14 {
            break;
        }
        height +=
            (length - 1.0) * length * length / (offset * offset * spread / slack).element_sum();
    }
    (offset.clamp_length_max(1.0) * tangents).extend(1.0)
}

/// The rim of a wide cone on the unit sphere, and its height above a plane through the tip.
#[derive(Clone, Copy)]
struct Rim {
    halves: DVec2,
    normal: DVec3,
}

impl Rim {
    fn direction(self, around: f64) -> DVec3 {
        let angles = DVec2::from_angle(around) * self.halves;
        let (sine, cosine) = angles.length().sin_cos();
        (angles.normalize() * sine).extend(cosine)
    }

    fn height(self, around: f64) -> f64 {
        self.direction(around).dot(self.normal)
    }

    /// Where the height has a peak or a trough, in order.
    fn turns(self) -> SmallVec<[f64; 8]> {
        let step = TAU / RIM_SAMPLES as f64;
        let heights: [f64; RIM_SAMPLES] =
            std::array::from_fn(|index| self.height(index as f64 * step));
        let rises =
            |index: usize| heights[(index + 1) % RIM_SAMPLES] > heights[index % RIM_SAMPLES];
        let turning = (0..RIM_SAMPLES).filter(|&index| rises(index) != rises(index + 1));
        let turns = turning.map(|index| {
            let as_before =
                |at: f64| (self.height(at + 1e-6) > self.height(at - 1e-6)) == rises(index);
            bisect(index as f64 * step, (index + 2) as f64 * step, 24, as_before)
        });
        // A rim of constant height has no peak or trough, so any of its directions will do.
        let turns: SmallVec<_> = turns.collect();
        if turns.is_empty() { SmallVec::from_slice(&[0.0]) } else { turns }
    }

    /// The directions that lie in the plane. There is at most one between two turns.
    fn roots(self) -> impl Iterator<Item = DVec3> {
        let mut turns = self.turns();
        turns.push(turns[0] + TAU);
        let above = move |at: f64| self.height(at) > 0.0;
        (1..turns.len()).filter_map(move |index| {
            let (from, to, was_above) = (turns[index - 1], turns[index], above(turns[index - 1]));
            (was_above != above(to))
                .then(|| self.direction(bisect(from, to, 44, |at| above(at) == was_above)))
        })
    }
}

/// Where `holds` stops holding between `from` and `to`.
fn bisect(mut from: f64, mut to: f64, steps: u32, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..steps {
        let middle = from.midpoint(to);
        if holds(middle) { from = middle } else { to = middle }
    }
    from.midpoint(to)
}
