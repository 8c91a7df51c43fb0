//! A hierarchy of rectangles around runs of a ring's sides, each turned to lie along its run.
//!
//! Boxes along the axes would all overlap around the long, slanting sides of a star or a comb.

use std::ops::{ControlFlow, Range};

use glam::DVec2;

/// The most sides in a strip that is not divided.
const LEAF: usize = 8;

/// Each strip is followed by those within it.
pub(super) struct Strips(Vec<Strip>);

struct Strip {
    sides: Range<usize>,
    /// The next strip that is not within it.
    next: usize,
    centre: DVec2,
    /// A unit vector along it.
    axis: DVec2,
    /// Its half length and half width.
    half: DVec2,
}

impl Strips {
    pub fn new(ring: &[DVec2]) -> Self {
        let (closed, mut strips) = ([ring, &ring[..1]].concat(), Self(Vec::new()));
        strips.add(&closed, 0..ring.len());
        strips
    }

    fn add(&mut self, closed: &[DVec2], sides: Range<usize>) {
        let (at, Range { start, end }) = (self.0.len(), sides);
        self.0.push(Strip::around(&closed[start..=end], start..end));
        if end - start > LEAF {
            self.add(closed, start..start.midpoint(end));
            self.add(closed, start.midpoint(end)..end);
        }
        self.0[at].next = self.0.len();
    }

    /// Visits in rising order, until `visit` breaks, at least each side that comes within a margin
    /// of a segment or triangle. A side has the number of the corner that it starts at.
    pub fn near<const N: usize, B>(
        &self,
        figure: [DVec2; N],
        margin: f64,
        mut visit: impl FnMut(usize) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let normal = |at: usize| (figure[(at + 1) % N] - figure[at]).perp().normalize_or_zero();
        let (normals, mut at): ([_; N], _) = (std::array::from_fn(normal), 0);
        while let Some(strip) = self.0.get(at) {
            let is_apart = |way: DVec2| {
                let [low, high] = span(figure.iter().map(|&it| (it - strip.centre).dot(way)));
                let turned = DVec2::new(strip.axis.dot(way), strip.axis.perp_dot(way));
                low.max(-high) > strip.half.dot(turned.abs()) + margin
            };
            if is_apart(strip.axis.perp())
                || is_apart(strip.axis)
                || normals.into_iter().any(is_apart)
            {
                at = strip.next;
                continue;
            }
            at += 1;
            if strip.next == at {
                strip.sides.clone().try_for_each(&mut visit)?;
            }
        }
        ControlFlow::Continue(())
    }
}

impl Strip {
    /// It lies along the way in which the corners spread most.
    fn around(corners: &[DVec2], sides: Range<usize>) -> Self {
        let mean = corners.iter().sum::<DVec2>() / corners.len() as f64;
        let offsets = || corners.iter().map(|&corner| corner - mean);
        // Squared as complex numbers, opposite offsets agree.
        let doubled: DVec2 = offsets().map(|offset| offset.rotate(offset)).sum();
        let axis = DVec2::from_angle(doubled.to_angle() / 2.0);
        let [along, across] = [axis, axis.perp()].map(|way| span(offsets().map(|it| it.dot(way))));
        let [low, high] = [0, 1].map(|end| DVec2::new(along[end], across[end]));
        let rounding = 1e-12 * (mean.length() + low.distance(high));
        let centre = mean + axis.rotate(low.midpoint(high));
        Self { sides, next: 0, centre, axis, half: (high - low) / 2.0 + rounding }
    }
}

#[inline]
fn span(values: impl Iterator<Item = f64>) -> [f64; 2] {
    values.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], it| [low.min(it), high.max(it)])
}
