//! Where a stretch of a straight line crosses a triangle.

use glam::{DAffine3, DVec3};

/// Every triangle reaches this many metres past its edges, so that nothing slips between two that
/// meet. It is many times the rounding of a coordinate 6,400 km from the origin.
pub(crate) const SEAM: f64 = 1e-7;

/// A line that passes further outside than this share of a triangle's size has missed it.
const NEAR_MISS: f64 = 1e-3;

/// The points `start + t × along` with t between `from` and `to`. In a scene, t is in metres.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ray {
    pub start: DVec3,
    pub along: DVec3,
    pub from: f64,
    pub to: f64,
    /// The whole length, of which the ends are passed over.
    pub length: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Crossing {
    pub t: f64,
    /// The share of each corner in the point.
    pub weights: DVec3,
    /// For each corner, whether the point is on the edge opposite it.
    pub on_edges: [bool; 3],
}

impl Ray {
    /// The same points in another frame, each with the same t.
    #[inline]
    pub fn moved(self, matrix: &DAffine3) -> Self {
        Self {
            start: matrix.transform_point3(self.start),
            along: matrix.transform_vector3(self.along),
            ..self
        }
    }

    /// From either side. A line that starts or ends in a triangle's plane does not cross it, however
    /// shallow its angle.
    #[inline(always)]
    pub fn crossing(&self, &[a, b, c]: &[DVec3; 3]) -> Option<Crossing> {
        let (ab, ac, offset) = (b - a, c - a, self.start - a);
        let (across, turned) = (self.along.cross(ac), offset.cross(ab));
        let volume = ab.dot(across);
        let [t, second, third] =
            (DVec3::new(ac.dot(turned), offset.dot(across), self.along.dot(turned))
                * volume.recip())
            .to_array();
        let weights = DVec3::new(1.0 - second - third, second, third);
        if !((self.from < t) & (t < self.to) & weights.cmpge(DVec3::splat(-NEAR_MISS)).all()) {
            return None;
        }
        // Lengths are compared as squares. `along` has the scale of the triangle's frame.
        let seam = SEAM * SEAM * self.along.length_squared();
        let least_height = t.min(self.length - t) * volume;
        if least_height * least_height <= seam * ab.cross(ac).length_squared() {
            return None;
        }
        let mut on_edges = [false; 3];
        for (corner, edge) in [c - b, ac, ab]
            .into_iter()
            .enumerate()
            .filter(|&(corner, _)| weights[corner] < NEAR_MISS)
        {
            on_edges[corner] = (weights[corner] * volume).powi(2)
                <= seam * self.along.cross(edge).length_squared();
            if weights[corner] < 0.0 && !on_edges[corner] {
                return None;
            }
        }
        Some(Crossing { t, weights, on_edges })
    }
}
