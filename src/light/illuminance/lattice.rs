//! Cuts a flat, convex polygon along the lines of a square lattice.
//!
//! Points are given on the lattice, in cells.

use glam::{DVec2, I64Vec2};
use smallvec::SmallVec;

/// A triangle that four lines have cut has at most seven corners.
pub(super) type Polygon = SmallVec<[DVec2; 7]>;

/// Visits the part of a polygon in each square of `size` cells, from the square `first` to `last`.
pub(super) fn cut(
    polygon: &[DVec2],
    size: f64,
    [first, last]: [I64Vec2; 2],
    mut visit: impl FnMut(I64Vec2, Polygon),
) {
    for (y, strip) in strips(polygon, 1, size, [first.y, last.y]) {
        for (x, part) in strips(&strip, 0, size, [first.x, last.x]) {
            visit(I64Vec2::new(x, y), part);
        }
    }
}

fn strips(
    polygon: &[DVec2],
    axis: usize,
    size: f64,
    [first, last]: [i64; 2],
) -> impl Iterator<Item = (i64, Polygon)> {
    let numbers = || polygon.iter().map(|corner| (corner[axis] / size).floor() as i64);
    let (low, high) =
        (numbers().min().unwrap_or(1).max(first), numbers().max().unwrap_or(0).min(last));
    (low..=high).filter_map(move |number| {
        let start = number as f64 * size;
        let strip = keep(&keep(polygon, |it| it[axis] - start), |it| start + size - it[axis]);
        (strip.len() > 2).then_some((number, strip))
    })
}

/// The part where `height` is not negative.
fn keep(polygon: &[DVec2], height: impl Fn(DVec2) -> f64) -> Polygon {
    let mut kept = Polygon::new();
    for (from, to) in sides(polygon) {
        let (here, there) = (height(from), height(to));
        if here >= 0.0 {
            kept.push(from);
        }
        if here * there < 0.0 {
            kept.push(from.lerp(to, here / (here - there)));
        }
    }
    kept
}

/// Its area on the lattice, in cells, and its centroid there.
pub(super) fn measure(polygon: &[DVec2]) -> (f64, DVec2) {
    let origin = polygon[0];
    let (mut area, mut moment) = (0.0, DVec2::ZERO);
    for (from, to) in sides(polygon).map(|(from, to)| (from - origin, to - origin)) {
        area += from.perp_dot(to) / 2.0;
        moment += (from + to) * from.perp_dot(to) / 6.0;
    }
    (area.abs(), origin + moment / area)
}

/// Whether a point of the lattice is in the polygon or on its outline.
pub(super) fn holds(polygon: &[DVec2], point: DVec2) -> bool {
    let turns = || sides(polygon).map(|(from, to)| (to - from).perp_dot(point - from));
    turns().all(|turn| turn >= -1e-9) || turns().all(|turn| turn <= 1e-9)
}

fn sides(polygon: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}
