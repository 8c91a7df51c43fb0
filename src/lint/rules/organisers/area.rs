//! A region of the plane within a ring of corners, which may be many.

use glam::{DVec2, DVec3};
use rstar::primitives::Line;
use rstar::{AABB, Envelope, RTree};

use super::footprint::{Footprint, Interior};
use super::region::Misplacement;
use crate::space::planar::{
    Segment, distance_to_segment, encloses, nearest_share, sides, signed_area,
};

#[derive(Clone, Copy, PartialEq)]
enum Containment {
    Inside,
    /// Within the tolerance of an edge.
    Boundary,
    Outside,
}

pub(super) struct Area {
    edges: RTree<Line<[f64; 2]>>,
    corner: DVec2,
    pub bounds: AABB<[f64; 2]>,
    tolerance: f64,
}

impl Area {
    /// `None` if the corners enclose nothing.
    pub fn new(corners: &[DVec2], tolerance: f64) -> Option<Self> {
        let corner = *corners.first()?;
        (signed_area(corners).abs() > tolerance * tolerance).then(|| Self {
            edges: RTree::bulk_load(
                sides(corners).map(|[a, b]| Line::new(a.into(), b.into())).collect(),
            ),
            corner,
            bounds: envelope(corners.iter().copied(), 0.0),
            tolerance,
        })
    }

    /// How a primitive is misplaced in it, as seen from above.
    pub fn judge(&self, footprint: &Footprint, is_strict: bool) -> Option<Misplacement> {
        let segments = || footprint.segments.iter().map(|ends| ends.map(DVec3::truncate));
        let sides = || segments().flat_map(|segment| self.sides_along(segment));
        let meets = sides().any(|side| side != Containment::Outside)
            || match footprint.interior {
                Interior::Nothing => false,
                Interior::Surface => encloses(segments(), self.corner),
                Interior::Boxed => {
                    let around = envelope(segments().flatten(), self.tolerance);
                    self.edges.locate_in_envelope_intersecting(around).next().is_some()
                }
                Interior::Unknown => true,
            };
        if !meets {
            return Some(Misplacement::Outside);
        }
        (is_strict && sides().any(|side| side == Containment::Outside))
            .then_some(Misplacement::Protruding)
    }

    /// Whether they share more than a boundary.
    pub fn overlaps(&self, other: &Self) -> bool {
        let mut is_same = true;
        let mut enters = |area: &Self, into: &Self| {
            // A long coast may have many small neighbours, each of which meets few of its edges.
            let corners = [into.bounds.lower(), into.bounds.upper()].map(DVec2::from);
            let around = envelope(corners, into.tolerance);
            is_same &= around.contains_envelope(&area.bounds);
            let near = area.edges.locate_in_envelope_intersecting(around);
            let mut sides = near.flat_map(|edge| into.sides_along(ends(edge)));
            sides.any(|side| {
                is_same &= side == Containment::Boundary;
                side == Containment::Inside
            })
        };
        enters(self, other) || enters(other, self) || is_same
    }

    fn edges_near(&self, segment: Segment) -> impl Iterator<Item = Segment> {
        self.edges.locate_in_envelope_intersecting(envelope(segment, self.tolerance)).map(ends)
    }

    fn side(&self, point: DVec2) -> Containment {
        let gap = |edge: Segment| distance_to_segment(point, edge);
        let beyond = point.with_x(self.bounds.upper()[0]);
        if self.edges_near([point; 2]).any(|edge| gap(edge) <= self.tolerance) {
            Containment::Boundary
        } else if encloses(self.edges_near([point, beyond]), point) {
            Containment::Inside
        } else {
            Containment::Outside
        }
    }

    /// Every side that a segment visits. It is cut wherever it may meet the boundary, and each cut
    /// and the middle of each piece is tried.
    fn sides_along(&self, segment @ [from, to]: Segment) -> impl Iterator<Item = Containment> {
        let crossing = |[a, b]: Segment| (a - from).perp_dot(b - a) / (to - from).perp_dot(b - a);
        let cuts = self
            .edges_near(segment)
            .flat_map(|edge| [crossing(edge), nearest_share(edge[0], segment)]);
        let mut cuts: Vec<_> =
            cuts.filter(|cut| (0.0..1.0).contains(cut)).chain([0.0, 1.0]).collect();
        cuts.sort_by(f64::total_cmp);
        cuts.dedup();
        let stops = (0..2 * cuts.len() - 1).map(move |i| cuts[i / 2].midpoint(cuts[i.div_ceil(2)]));
        stops.map(move |stop| self.side(from.lerp(to, stop)))
    }
}

fn ends(edge: &Line<[f64; 2]>) -> Segment {
    [edge.from.into(), edge.to.into()]
}

fn envelope(points: impl IntoIterator<Item = DVec2>, margin: f64) -> AABB<[f64; 2]> {
    let widen = |[low, high]: Segment, point| [low.min(point), high.max(point)];
    let [low, high] = points.into_iter().fold([DVec2::INFINITY, DVec2::NEG_INFINITY], widen);
    AABB::from_corners((low - margin).into(), (high + margin).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn area(corners: &[[f64; 2]]) -> Area {
        Area::new(&corners.iter().map(|&it| it.into()).collect::<Vec<_>>(), 1e-3).unwrap()
    }

    #[test]
    fn boxes_overlap_exactly_when_their_interiors_meet() {
        let spans =
            || (0..4).flat_map(|low| (low + 1..4).map(move |high| [low, high].map(f64::from)));
        let boxes = || spans().flat_map(|x| spans().map(move |y| [x, y]));
        let of = |[[l, r], [b, t]]: [[f64; 2]; 2]| area(&[[l, b], [r, b], [r, t], [l, t]]);
        for (a, b) in boxes().flat_map(|a| boxes().map(move |b| (a, b))) {
            let meet = (0..2).all(|axis| a[axis][0] < b[axis][1] && b[axis][0] < a[axis][1]);
            assert_eq!(of(a).overlaps(&of(b)), meet, "{a:?} {b:?}");
        }
    }

    #[test]
    fn a_line_across_a_notch_protrudes_though_its_ends_are_inside() {
        let notched = area(&[[0., 0.], [4., 0.], [4., 4.], [2., 1.], [0., 4.]]);
        let judge = |y| {
            let segments =
                [[DVec3::new(0.1, y, 0.0), DVec3::new(3.9, y, 0.0)]].into_iter().collect();
            notched.judge(&Footprint { segments, interior: Interior::Nothing }, true)
        };
        assert!(
            [1.0, 3.0, 5.0].map(judge)
                == [None, Some(Misplacement::Protruding), Some(Misplacement::Outside)]
        );
    }
}
