//! Geometry in a plane. A ring is a closed path whose last corner is joined to its first.

use std::ops::ControlFlow::{Break, Continue};

use glam::{DVec2, DVec3};

use super::strips::Strips;

pub(crate) type Segment = [DVec2; 2];

/// Up to this many sides, trying each pair is cheaper than building a tree.
const FEW: usize = 24;

/// A plane, with axes in it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane {
    origin: DVec3,
    pub normal: DVec3,
}

impl Plane {
    /// The mean plane of a ring. `None` if its corners are exactly in line.
    pub fn of(ring: &[DVec3]) -> Option<Self> {
        let first = *ring.first()?;
        let fan = || ring.array_windows().map(|&[a, b]| (a - first).cross(b - first));
        let widest = fan().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
        // Flipping every triangle's normal to the same side keeps the two halves of a self-crossing
        // ring from cancelling.
        let normal: DVec3 = fan().map(|normal| normal * normal.dot(widest).signum()).sum();
        let mean = ring.iter().map(|&corner| corner - first).sum::<DVec3>() / ring.len() as f64;
        Some(Self { origin: first + mean, normal: normal.try_normalize()? })
    }

    /// The signed distance of a point from it.
    pub fn height(self, point: DVec3) -> f64 {
        (point - self.origin).dot(self.normal)
    }

    /// The points as seen along its normal.
    pub fn flatten(self, points: &[DVec3]) -> impl Iterator<Item = DVec2> {
        let (x, y) = self.normal.any_orthonormal_pair();
        let offsets = points.iter().map(move |&point| point - self.origin);
        offsets.map(move |offset| DVec2::new(offset.dot(x), offset.dot(y)))
    }
}

/// The side of a ring that starts at a corner.
pub(crate) fn side(ring: &[DVec2], corner: usize) -> Segment {
    [ring[corner], ring[(corner + 1) % ring.len()]]
}

pub(crate) fn sides(ring: &[DVec2]) -> impl Iterator<Item = Segment> {
    (0..ring.len()).map(|corner| side(ring, corner))
}

/// It is positive if the ring runs anticlockwise.
pub(crate) fn signed_area(ring: &[DVec2]) -> f64 {
    sides(ring).map(|[a, b]| (a - ring[0]).perp_dot(b - ring[0])).sum::<f64>() / 2.0
}

/// How far along a segment, from 0 to 1, it comes nearest to a point.
#[inline]
pub(crate) fn nearest_share(point: DVec2, [a, b]: Segment) -> f64 {
    let share = (point - a).dot(b - a) / (b - a).length_squared();
    // It is NaN for a segment of no length.
    if share > 0.0 { share.min(1.0) } else { 0.0 }
}

#[inline]
pub(crate) fn distance_to_segment(point: DVec2, segment @ [a, b]: Segment) -> f64 {
    (point - a).distance((b - a) * nearest_share(point, segment))
}

/// Whether each has an end more than `margin` to either side of the other.
pub(crate) fn segments_cross(one: Segment, other: Segment, margin: f64) -> bool {
    let parts = |[a, b]: Segment, ends: Segment| {
        let [p, q] = ends.map(|end| (b - a).normalize_or_zero().perp_dot(end - a));
        p.min(q) < -margin && p.max(q) > margin
    };
    parts(one, other) && parts(other, one)
}

/// Whether they cross, or come within `margin` of each other.
pub(crate) fn segments_meet(one: Segment, other: Segment, margin: f64) -> bool {
    let touches = |ends: Segment, segment| {
        ends.into_iter().any(|end| distance_to_segment(end, segment) <= margin)
    };
    touches(one, other) || touches(other, one) || segments_cross(one, other, margin / 2.0)
}

/// Whether a point is inside an outline, given at least its sides to the right of the point. One
/// on the outline may go either way.
pub(crate) fn encloses(sides: impl Iterator<Item = Segment>, point: DVec2) -> bool {
    let passes_right = |&[a, b]: &Segment| {
        (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
    };
    sides.filter(passes_right).count() % 2 == 1
}

/// The first two sides of a ring that cross, touch or overlap, other than at a corner they share.
pub(crate) fn self_contact(ring: &[DVec2], margin: f64) -> Option<[usize; 2]> {
    if ring.len() <= FEW {
        return contact_among_all_pairs(ring, margin);
    }
    first_contact(ring, &Strips::new(ring), margin)
}

/// [`self_contact`], given the ring's strips.
pub(super) fn first_contact(ring: &[DVec2], strips: &Strips, margin: f64) -> Option<[usize; 2]> {
    sides(ring).enumerate().find_map(|(first, segment)| {
        let visit = |second| match second > first && sides_meet(ring, [first, second], margin) {
            true => Break([first, second]),
            false => Continue(()),
        };
        // Twice the margin leaves room for rounding.
        strips.near(segment, 2.0 * margin, visit).break_value()
    })
}

fn contact_among_all_pairs(ring: &[DVec2], margin: f64) -> Option<[usize; 2]> {
    let mut pairs = (0..ring.len()).flat_map(|a| (a + 1..ring.len()).map(move |b| [a, b]));
    pairs.find(|&pair| sides_meet(ring, pair, margin))
}

fn sides_meet(ring: &[DVec2], [first, second]: [usize; 2], margin: f64) -> bool {
    let folds = |[a, b]: Segment, [_, c]: Segment| {
        distance_to_segment(c, [a, b]) <= margin || distance_to_segment(a, [b, c]) <= margin
    };
    match (side(ring, first), side(ring, second)) {
        (one, other) if second == first + 1 => folds(one, other),
        (one, other) if second + 1 == first + ring.len() => folds(other, one),
        (one, other) => segments_meet(one, other, margin),
    }
}

/// How far the corner that turns most inwards lies inside the line between its neighbours, and
/// which it is. A ring that does not cross itself is convex unless that is positive.
pub(crate) fn deepest_dent(ring: &[DVec2]) -> (f64, usize) {
    let (count, winding) = (ring.len(), signed_area(ring).signum());
    let dent = |corner: usize| {
        let (before, [at, after]) = (ring[(corner + count - 1) % count], side(ring, corner));
        ((after - before).normalize_or_zero().perp_dot(at - before) * winding, corner)
    };
    (0..count).map(dent).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn ring(corners: &[[i32; 2]]) -> Vec<DVec2> {
        corners.iter().map(|corner| corner.map(f64::from).into()).collect()
    }

    #[test]
    fn the_notch_of_an_l_is_a_dent_and_outside_in_either_winding() {
        let mut l = ring(&[[0, 0], [4, 0], [4, 2], [2, 2], [2, 4], [0, 4]]);
        for corner in [3, 2] {
            let (depth, found) = deepest_dent(&l);
            assert!((depth - 2f64.sqrt()).abs() < 1e-12 && found == corner);
            assert!(
                encloses(sides(&l), DVec2::new(1.0, 2.0))
                    && !encloses(sides(&l), DVec2::splat(3.0))
            );
            assert_eq!(self_contact(&l, 1e-6), None);
            l.reverse();
        }
    }

    #[test]
    fn crossing_touching_and_retracing_are_contacts() {
        let contact = |corners| self_contact(&ring(corners), 1e-6);
        assert_eq!(contact(&[[0, 0], [2, 2], [2, 0], [0, 2]]), Some([0, 2]));
        assert_eq!(contact(&[[0, 0], [4, 0], [4, 4], [2, 0], [0, 4]]), Some([0, 2]));
        assert_eq!(contact(&[[0, 0], [4, 0], [2, 0], [0, 4]]), Some([0, 1]));
        assert_eq!(contact(&[[0, 0], [2, 0], [4, 0], [0, 4]]), None);
    }

    #[test]
    fn a_long_ring_is_searched_through_a_tree() {
        let mut circle: Vec<_> = (0..600).map(|it| DVec2::from_angle(it as f64 / 100.0)).collect();
        assert_eq!(self_contact(&circle, 1e-6), None);
        circle.swap(300, 301);
        assert_eq!(self_contact(&circle, 1e-6), Some([299, 301]));
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn the_tree_finds_the_contact_that_all_pairs_do(
            radii in prop::collection::vec(1.0..100.0, FEW + 1..120),
            moved: prop::sample::Index,
            to in prop::option::of([-100..100, -100..100]),
            margin in prop::sample::select(&[1e-6, 0.05, 0.5][..]),
        ) {
            let turn = std::f64::consts::TAU / radii.len() as f64;
            let corner = |(n, radius): (usize, f64)| DVec2::from_angle(n as f64 * turn) * radius;
            let mut star: Vec<_> = radii.into_iter().enumerate().map(corner).collect();
            if let Some(to) = to {
                *moved.get_mut(&mut star) = ring(&[to])[0];
            }
            prop_assert_eq!(self_contact(&star, margin), contact_among_all_pairs(&star, margin));
        }
    }
}
