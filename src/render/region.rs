//! The part of a scene that a page is narrowed to.

use glam::{DMat3, DVec2, DVec3};

use super::RegionError;
use super::options::Region;
use crate::space::{Frame, Piece, Shape, bounds};

/// A level rectangle, and all that is above and below it.
#[derive(Clone, Copy)]
pub(super) struct Plot {
    centre: DVec3,
    axes: DMat3,
    half: DVec2,
}

impl Region {
    /// The first two coordinates of its corners.
    pub fn level(self) -> [DVec2; 2] {
        match self {
            Region::Flat(corners) => corners.map(DVec2::from),
            Region::Solid(corners) => corners.map(|corner| DVec3::from(corner).truncate()),
        }
    }

    /// In the scene. `level` is a point of it that gives the third coordinate, if there is none.
    pub fn corners(self, frame: &Frame, level: DVec3) -> Result<[DVec3; 2], RegionError> {
        let level = frame.coordinate(level).map_or(0.0, |[.., third]| third);
        let corners = match self {
            Region::Flat(corners) => corners.map(|[first, second]| [first, second, level]),
            Region::Solid(corners) => corners,
        };
        let [a, b] = corners.map(|corner| frame.point_3d(corner).map_err(RegionError::Unplaced));
        Ok([a?, b?])
    }
}

impl Plot {
    pub fn new(region: Region, frame: &Frame, level: DVec3) -> Result<Self, RegionError> {
        let [a, b] = region.corners(frame, level)?;
        let (centre, axes) = (a.midpoint(b), frame.compass(a.midpoint(b)).axes);
        let half = (axes.transpose() * (b - centre)).truncate().abs();
        if half.min_element() > 0.0 {
            Ok(Self { centre, axes, half })
        } else {
            Err(RegionError::NoArea)
        }
    }

    /// A square about the same centre, so many times as wide as its longer side.
    pub fn squared(self, times: f64) -> Self {
        Self { half: DVec2::splat(times * self.half.max_element()), ..self }
    }

    /// Whether the box around one of a shape's simplices meets it.
    pub fn meets(&self, shape: &Shape) -> bool {
        let mut is_met = false;
        shape.search(self.centre, |piece| match piece {
            Piece::Bounds(bounds) => !is_met && self.meets_box(bounds),
            Piece::Simplex(simplex) => {
                is_met |= self.meets_around(simplex.corners());
                true
            }
        });
        is_met
    }

    pub fn meets_box(&self, bounds: [DVec3; 2]) -> bool {
        self.meets_around(&bounds::corners(bounds))
    }

    pub fn holds_box(&self, bounds: [DVec3; 2]) -> bool {
        self.around(&bounds::corners(bounds)).iter().all(|it| it.abs().cmplt(self.half).all())
    }

    fn meets_around(&self, points: &[DVec3]) -> bool {
        let [low, high] = self.around(points);
        low.cmple(self.half).all() && high.cmpge(-self.half).all()
    }

    /// The rectangle around some points, from its centre and along its axes.
    fn around(&self, points: &[DVec3]) -> [DVec2; 2] {
        let points = points.iter().map(|&it| self.axes.transpose() * (it - self.centre));
        bounds::around(points).map(DVec3::truncate)
    }

    /// In the scene.
    pub fn corners(&self) -> [DVec3; 4] {
        let signs = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        signs.map(|sign| self.centre + self.axes * (self.half * DVec2::from(sign)).extend(0.0))
    }
}
