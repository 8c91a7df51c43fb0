//! Boxes along the axes, each given by its lowest and highest corners.

use glam::{DAffine3, DVec3};

use super::Simplex;

/// The box around nothing. Joining it to another leaves that as it is.
pub(crate) const EMPTY: [DVec3; 2] = [DVec3::INFINITY, DVec3::NEG_INFINITY];

#[inline]
pub(crate) fn around(points: impl IntoIterator<Item = DVec3>) -> [DVec3; 2] {
    points.into_iter().fold(EMPTY, |bounds, point| join(bounds, [point; 2]))
}

#[inline]
pub(crate) fn of_simplices(simplices: &[Simplex]) -> [DVec3; 2] {
    around(simplices.iter().flat_map(Simplex::corners).copied())
}

#[inline]
pub(crate) fn join(one: [DVec3; 2], other: [DVec3; 2]) -> [DVec3; 2] {
    [one[0].min(other[0]), one[1].max(other[1])]
}

#[inline]
pub(crate) fn corners(bounds: [DVec3; 2]) -> [DVec3; 8] {
    std::array::from_fn(|at| DVec3::new(bounds[at & 1].x, bounds[at >> 1 & 1].y, bounds[at >> 2].z))
}

/// The corners of a box that is transformed.
#[inline]
pub(crate) fn moved_corners(bounds: [DVec3; 2], placed: &DAffine3) -> [DVec3; 8] {
    corners(bounds).map(|corner| placed.transform_point3(corner))
}

/// A box around one that is transformed.
#[inline]
pub(crate) fn moved([low, high]: [DVec3; 2], placed: &DAffine3) -> [DVec3; 2] {
    let columns = [placed.matrix3.x_axis, placed.matrix3.y_axis, placed.matrix3.z_axis];
    (0..3).fold([placed.translation; 2], |[least, most], axis| {
        let (a, b) = (columns[axis] * low[axis], columns[axis] * high[axis]);
        [least + a.min(b), most + a.max(b)]
    })
}

/// The distance from a box to a point.
#[inline]
pub(crate) fn gap([low, high]: [DVec3; 2], point: DVec3) -> f64 {
    (low - point).max(point - high).max(DVec3::ZERO).length()
}

/// Whether a box meets the points `start + t × along`, for t from 0 to `end`.
pub(crate) fn is_crossed([low, high]: [DVec3; 2], start: DVec3, along: DVec3, end: f64) -> bool {
    let (mut enters, mut leaves) = (0.0, end);
    for axis in 0..3 {
        let [a, b] = [low, high].map(|side| side[axis] - start[axis]);
        if along[axis] != 0.0 {
            let [a, b] = [a / along[axis], b / along[axis]];
            (enters, leaves) = (a.min(b).max(enters), a.max(b).min(leaves));
        } else if a > 0.0 || b < 0.0 {
            return false;
        }
    }
    enters <= leaves
}
