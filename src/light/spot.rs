//! A spot's beam, and the search for the brightest point that it puts on a shape.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use glam::{DMat3, DVec3};

use super::attenuation::{DropOff, Falloff};
use super::emitter::Ranged;
use crate::space::{Cone, Piece, Shape, Simplex, bounds, gap};

/// The search stops when no point can be brighter by this share, or by this much.
const RELATIVE_TOLERANCE: f64 = 0.03;
const ABSOLUTE_TOLERANCE: f64 = 0.0005;

/// The drop-off jumps where a wide spot's vertical axis meets a shape, so the bound may
/// never converge there. Elsewhere a search takes tens of splits.
const MAX_SPLITS: usize = 5000;

#[derive(Clone, Debug)]
pub(crate) struct Beam {
    /// The spot's x, y and z in the scene. z is the way that it shines.
    pub axes: DMat3,
    pub cone: Cone,
    pub drop_off: DropOff,
}

impl Beam {
    /// The frame with z along `direction` and y towards `vertical`, unless those are parallel.
    pub fn axes(direction: DVec3, vertical: DVec3) -> Option<DMat3> {
        let x = Some(vertical.cross(direction)).filter(|x| x.length() > 1e-9)?.normalize();
        Some(DMat3::from_cols(x, direction.cross(x), direction))
    }

    /// An offset from the light, in the spot's own frame.
    #[inline]
    pub fn in_own_frame(&self, offset: DVec3) -> DVec3 {
        DVec3::new(
            self.axes.x_axis.dot(offset),
            self.axes.y_axis.dot(offset),
            self.axes.z_axis.dot(offset),
        )
    }

    /// Whether any point of a shape lies in the zone of `light`, whose beam this is.
    pub fn reaches(&self, light: &Ranged, shape: &Shape) -> bool {
        let mut found = self.starts_within(light, shape);
        shape.search(light.position, |piece| match piece {
            _ if found => false,
            Piece::Bounds(bounds) => self.may_reach(light, bounds),
            Piece::Simplex(simplex) => {
                let simplex = simplex.map(|corner| self.in_own_frame(corner - light.position));
                found = self.cone.nearest(&simplex, light.radius).is_some();
                true
            }
        });
        found
    }

    /// Whether the light is inside a solid. If not, each ray is brightest where it enters, so only
    /// the surface needs to be searched.
    fn starts_within(&self, light: &Ranged, shape: &Shape) -> bool {
        shape.encloses(light.position) && self.cone.contains(DVec3::ZERO)
    }

    fn may_reach(&self, light: &Ranged, bounds: [DVec3; 2]) -> bool {
        gap(bounds, light.position) <= light.radius && self.may_shine_on(light, bounds)
    }

    /// False only if the cone misses a box, however far it reaches.
    #[inline]
    pub fn may_shine_on(&self, light: &Ranged, [low, high]: [DVec3; 2]) -> bool {
        let centre = self.in_own_frame(low.midpoint(high) - light.position);
        // The margin is for rounding.
        self.cone.may_meet(centre, low.distance(high) / 2.0 + 1e-6)
    }

    /// The most that the factor can be within a box.
    fn at_most(&self, light: &Ranged, [low, high]: [DVec3; 2]) -> f64 {
        let corners =
            bounds::corners([low, high]).map(|corner| self.in_own_frame(corner - light.position));
        light.falloff.at(gap([low, high], light.position)) * self.drop_off.at_most(&corners)
    }

    /// The brightest point of a shape, in the spot's own frame, and its factor.
    ///
    /// Branch and bound: the simplex that might be brightest is halved until none can beat the best
    /// point found. Whether a simplex meets the zone at all is exact.
    pub fn brightest(&self, light: &Ranged, shape: &Shape) -> Option<(DVec3, f64)> {
        let &Ranged { position, radius, falloff, .. } = light;
        if self.starts_within(light, shape) {
            return Some((DVec3::ZERO, falloff.at(0.0)));
        }
        let mut search =
            PeakSearch { beam: self, radius, falloff, best: None, open: BinaryHeap::new() };
        shape.search(position, |piece| match piece {
            Piece::Bounds(bounds) => {
                self.may_reach(light, bounds) && search.could_gain(self.at_most(light, bounds))
            }
            Piece::Simplex(simplex) => {
                let simplex = simplex.map(|corner| self.in_own_frame(corner - position));
                if let Some(on_axis) = simplex.pierce(DVec3::Z) {
                    search.consider(Simplex::Point([on_axis]));
                }
                search.consider(simplex);
                true
            }
        });
        for _ in 0..MAX_SPLITS {
            let Some(next) = search.open.pop().filter(|next| search.could_gain(next.bound)) else {
                break;
            };
            next.simplex.halves().into_iter().flatten().for_each(|half| search.consider(half));
        }
        search.best
    }
}

struct PeakSearch<'b> {
    beam: &'b Beam,
    radius: f64,
    falloff: Falloff,
    best: Option<(DVec3, f64)>,
    open: BinaryHeap<BoundedSimplex>,
}

/// A simplex that meets the zone, ordered by the most that its factor can be.
struct BoundedSimplex {
    bound: f64,
    simplex: Simplex,
}

impl PeakSearch<'_> {
    fn consider(&mut self, simplex: Simplex) {
        let Some(nearest) = self.beam.cone.nearest(&simplex, self.radius) else { return };
        let attenuation = self.falloff.at(nearest.length());
        let factor = attenuation * self.beam.drop_off.at(nearest);
        if self.best.is_none_or(|(_, best)| factor > best) {
            self.best = Some((nearest, factor));
        }
        if self.could_gain(attenuation) {
            let bound = attenuation * self.beam.drop_off.at_most(simplex.corners());
            self.open.extend(self.could_gain(bound).then_some(BoundedSimplex { bound, simplex }));
        }
    }

    fn could_gain(&self, bound: f64) -> bool {
        self.best.is_none_or(|(_, best)| {
            bound - best > ABSOLUTE_TOLERANCE.max(RELATIVE_TOLERANCE * bound)
        })
    }
}

impl Ord for BoundedSimplex {
    fn cmp(&self, other: &Self) -> Ordering {
        self.bound.total_cmp(&other.bound)
    }
}

impl PartialOrd for BoundedSimplex {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for BoundedSimplex {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for BoundedSimplex {}
