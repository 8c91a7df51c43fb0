//! Cuts a long ring into triangles, an ear at a time.
//!
//! `earcut` looks for corners in the box around each ear, and goes round again and again for the
//! next one. Both take quadratic time on a jagged ring.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use glam::DVec2;

use super::planar::first_contact;
use super::strips::Strips;

/// The corners of triangles that fill an anticlockwise ring, three by three. `None` if the ring
/// touches itself, or rounding leaves it with no ear.
pub(super) fn clip(ring: &[DVec2]) -> Option<Vec<usize>> {
    let (count, strips) = (ring.len(), Strips::new(ring));
    if first_contact(ring, &strips, 0.0).is_some() {
        return None;
    }
    let is_ear = |corners: [usize; 3]| {
        let figure @ [a, b, c] = corners.map(|corner| ring[corner]);
        let holds = |point: DVec2| {
            [[a, b], [b, c], [c, a]]
                .iter()
                .all(|&[from, to]| (to - from).perp_dot(point - from) >= 0.0)
        };
        let blocks = |other: usize| match !corners.contains(&other) && holds(ring[other]) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        (b - a).perp_dot(c - b) > 0.0 && strips.near(figure, 0.0, blocks).is_continue()
    };
    let mut neighbours: Vec<_> =
        (0..count).map(|at| Some([(at + count - 1) % count, (at + 1) % count])).collect();
    // Only a change of its neighbours can make a corner an ear. It then goes to the back, so
    // triangles grow evenly and not as a fan of slivers.
    let mut waiting: VecDeque<_> = neighbours.iter().copied().enumerate().collect();
    let mut corners = Vec::with_capacity(3 * count);
    while corners.len() < 3 * (count - 2) {
        let (tip, then) = waiting.pop_front()?;
        let Some([before, after]) = then.filter(|_| then == neighbours[tip]) else { continue };
        if is_ear([before, tip, after]) {
            corners.extend([before, tip, after]);
            neighbours[tip] = None;
            neighbours[before].as_mut()?[1] = after;
            neighbours[after].as_mut()?[0] = before;
            waiting.extend([before, after].map(|corner| (corner, neighbours[corner])));
        }
    }
    Some(corners)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::space::planar::signed_area;
    use crate::testing::seeded;

    /// Triangles that all wind as the ring does, and add up to its area, cover it exactly once.
    fn assert_filled(ring: &[DVec2]) {
        let corners = clip(ring).unwrap();
        let areas = corners.as_chunks::<3>().0.iter().map(|it| signed_area(&it.map(|at| ring[at])));
        assert!(areas.clone().all(|area| area > 0.0));
        assert!((areas.sum::<f64>() / signed_area(ring) - 1.0).abs() < 1e-9);
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn a_star_is_filled(radii in prop::collection::vec(1.0..100.0, 3..200)) {
            let turn = std::f64::consts::TAU / radii.len() as f64;
            let corner = |(n, radius): (usize, f64)| DVec2::from_angle(n as f64 * turn) * radius;
            assert_filled(&radii.into_iter().enumerate().map(corner).collect::<Vec<_>>());
        }

        #[test]
        fn a_comb_with_corners_in_line_is_filled(heights in prop::collection::vec(1..4_u8, 2..80)) {
            let base = (0..heights.len()).map(|x| DVec2::new(x as f64, 0.0));
            let top = heights.iter().enumerate().map(|(x, &y)| DVec2::new(x as f64, y.into()));
            assert_filled(&base.chain(top.rev()).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_ring_that_crosses_itself_is_declined() {
        assert_eq!(clip(&[[0., 0.], [4., 0.], [0., 2.], [1., 2.]].map(DVec2::from)), None);
    }
}
