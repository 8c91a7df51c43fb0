//! A frame's own coordinates: as they are stored, and in metres as a flat chart, on which its grids
//! and extents are rectangles.

use std::f64::consts::TAU;

use glam::DVec3;

use super::{Frame, System};
use crate::graph::Location;
use crate::schema::Class;

/// Metres to the radian. It only sets the size of a tolerance, so the Earth's serves every body.
const RADIUS: f64 = 6_378_137.0;

impl Frame {
    /// A Location's coordinates on the frame's three axes, with NaN for one that it lacks. `None`
    /// if it is of the wrong class or not finite.
    #[inline(always)]
    pub fn stored(&self, location: Location<'_>) -> Option<DVec3> {
        let coordinate = location.coordinate();
        if !self.location_classes.contains(location.class()) || !DVec3::from(coordinate).is_finite()
        {
            return None;
        }
        Some(self.on_three_axes(location.class(), coordinate, f64::NAN).into())
    }

    /// The inverse of [`Self::stored`], for a Location of this class.
    pub fn to_store(&self, class: Class, coordinate: DVec3) -> [f64; 3] {
        let mut coordinate = coordinate.to_array();
        if !class.is_a(Class::Location3d) {
            coordinate[self.missing_axis..].rotate_left(1);
            coordinate[2] = 0.0;
        }
        coordinate
    }

    /// How many coordinates it has.
    pub fn dimensions(&self) -> usize {
        if self.is_2d { 2 } else { 3 }
    }

    /// The two coordinates that a surface location has.
    pub fn horizontal(&self) -> [usize; 2] {
        [[1, 2], [0, 2], [0, 1]][self.missing_axis]
    }

    /// How many of its coordinates are angles. They come first.
    pub fn angles(&self) -> usize {
        self.system.angles()
    }

    /// The size of each coordinate's unit, in metres or radians.
    pub fn units(&self) -> DVec3 {
        self.units
    }

    /// A full turn of the first coordinate, if that is an angle.
    #[inline]
    pub fn period(&self) -> Option<f64> {
        (self.system.angles() > 0).then(|| TAU / self.units.x)
    }

    /// About how many metres a unit of each coordinate covers at a place.
    pub fn metres_per_step(&self, coordinate: DVec3) -> DVec3 {
        let at = coordinate * self.units;
        let on_sphere = |radius: f64| DVec3::new(radius * at.y.cos().abs(), radius, 1.0);
        self.units
            * match self.system {
                System::Cartesian | System::Projected(_) => DVec3::ONE,
                System::Cylindrical(_) => DVec3::new(at.y, 1.0, 1.0),
                System::Spherical(_) => on_sphere(at.z),
                System::Geodetic { .. } => on_sphere(self.system.origin().length()),
            }
    }

    /// A Location's coordinates in metres, an angle counting as that arc of the equator. The third
    /// is NaN if the Location has only two. `None` if it does not belong here, or in a polar frame.
    #[inline]
    pub fn chart(&self, location: Location<'_>) -> Option<DVec3> {
        let scale = match self.system {
            System::Geodetic { .. } => DVec3::new(RADIUS, RADIUS, 1.0),
            _ if self.system.angles() == 0 => DVec3::ONE,
            _ => return None,
        };
        let point = self.stored(location)? * self.units * scale;
        // Products of a few coordinates must not overflow.
        (point.truncate().is_finite() && !point.abs().cmpgt(DVec3::splat(1e30)).any())
            .then_some(point)
    }

    /// The length of a full turn on its chart, if the first two coordinates are angles.
    pub fn chart_turn(&self) -> Option<f64> {
        matches!(self.system, System::Geodetic { .. }).then_some(TAU * RADIUS)
    }

    /// The same point of the chart, moved by a turn if that brings it nearer to this `x`.
    #[inline]
    pub fn near(&self, x: f64, point: DVec3) -> DVec3 {
        match self.chart_turn() {
            Some(turn) if (point.x - x).abs() > turn / 2.0 => {
                point.with_x(point.x - turn.copysign(point.x - x))
            }
            _ => point,
        }
    }
}
