//! Turns the coordinates of a spatial reference frame into a Euclidean space, in metres.
//!
//! That space is geocentric for a curved frame (celestiodetic, planetodetic or projected), and the
//! frame's own Cartesian axes for any other.

mod bearing;
mod chart;
mod ellipsoid;
mod projection;
mod system;
#[cfg(test)]
mod tests;
mod wgs84;

use glam::{DAffine3, DMat3, DVec3};

use self::bearing::Bearing;
pub(crate) use self::bearing::Compass;
use self::system::System;
pub(crate) use self::wgs84::Wgs84;
use super::Cause;
use crate::graph::Srf;
use crate::schema::{Class, ClassSet};

#[derive(Debug)]
pub(crate) struct Frame {
    /// The label of its template.
    pub template: &'static str,
    /// Where a Reference Vector stands when no Location says so.
    pub anchor: DVec3,
    name: String,
    location_classes: ClassSet,
    is_2d: bool,
    system: System,
    /// The size of each coordinate's unit, in metres or radians.
    units: DVec3,
    /// The coordinate that a 2D or surface location lacks.
    missing_axis: usize,
    bearing: Bearing,
    orm_code: Option<i32>,
    designated_surface: Option<String>,
}

impl Frame {
    pub fn new(srf: Srf<'_>) -> Result<Self, Cause> {
        Self::read(srf).map_err(|why| Cause::new(format_args!("the frame {srf} {why}")))
    }

    /// The error continues a sentence that begins with the frame's name.
    fn read(srf: Srf<'_>) -> Result<Self, Cause> {
        let template = srf.template().ok_or("is unspecified")?;
        let parameters = srf.parameters().ok_or("is not a member of its set")?;
        let system = System::new(template, srf.orm(), &parameters)?;
        let bearing = Bearing::new(template, srf.orm(), &parameters);

        let mut units = DVec3::splat(srf.metres_per_unit().ok_or("has no unit of length")?);
        for axis in 0..system.angles() {
            units[axis] = srf.radians_per_unit().ok_or("has no unit of angle")?;
        }
        let mut location_classes: ClassSet = srf.location_classes().collect();
        let mut missing_axis = 2;
        if template == "LOCAL_SPACE_RECTANGULAR_3D" {
            location_classes.insert(Class::Lsr2dLocation);
            missing_axis = bearing.compass(DVec3::ZERO).axes.z_axis.abs().max_position();
        }
        Ok(Self {
            template,
            anchor: system.origin(),
            name: srf.to_string(),
            location_classes,
            is_2d: template.ends_with("_2D"),
            system,
            units,
            missing_axis,
            bearing,
            orm_code: srf.orm().map(|orm| orm.code),
            designated_surface: srf.designated_surface(),
        })
    }

    /// Whether it is a local space, which only a transformation ties to the world.
    pub fn is_local(&self) -> bool {
        self.template.starts_with("LOCAL_SPACE")
    }

    /// Whether its coordinates follow an ellipsoid, so that its points are geocentric.
    pub fn is_curved(&self) -> bool {
        matches!(self.system, System::Geodetic { .. } | System::Projected(_))
    }

    /// Whether Locations of this class belong in it, and no projection confines them to a region.
    #[inline]
    pub fn takes_any(&self, class: Class) -> bool {
        self.location_classes.contains(class) && !matches!(self.system, System::Projected(_))
    }

    /// A note on anything that the frame declares but that is ignored when points are placed.
    pub fn caveat(&self) -> Option<String> {
        let surface = self.designated_surface.as_ref()?;
        let used = if self.is_curved() { "the ellipsoid" } else { "the zero plane" };
        Some(format!(
            "the frame {} names the surface {surface}, but heights are taken from {used}",
            self.name
        ))
    }

    /// Where a Location of this class and coordinate is.
    #[inline(always)]
    pub fn point(&self, class: Class, coordinate: [f64; 3]) -> Result<DVec3, Cause> {
        if !self.location_classes.contains(class) || class == Class::LtsasSurfaceLocation {
            return Err(self.misfit(class));
        }
        self.point_3d(self.on_three_axes(class, coordinate, 0.0))
    }

    /// A Location's coordinate, with `absent` on the axis that a 2D or surface one lacks.
    #[inline(always)]
    pub fn on_three_axes(&self, class: Class, [a, b, c]: [f64; 3], absent: f64) -> [f64; 3] {
        match self.missing_axis {
            _ if class.is_a(Class::Location3d) => [a, b, c],
            0 => [absent, a, b],
            1 => [a, absent, b],
            _ => [a, b, absent],
        }
    }

    #[cold]
    fn misfit(&self, class: Class) -> Cause {
        if self.location_classes.contains(class) {
            Cause::new(format_args!("a {class} has two angles but no radius"))
        } else {
            Cause::new(format_args!("a {class} does not belong in a {} frame", self.template))
        }
    }

    /// Where a coordinate in the frame's own order and units is. A 2D frame ignores the third.
    #[inline(always)]
    pub fn point_3d(&self, mut coordinate: [f64; 3]) -> Result<DVec3, Cause> {
        if self.is_2d {
            coordinate[2] = 0.0;
        }
        let scaled = DVec3::from(coordinate) * self.units;
        if matches!(self.system, System::Cartesian) && scaled.is_finite() {
            Ok(scaled)
        } else {
            self.converted(coordinate[0], coordinate[1], coordinate[2])
        }
    }

    /// The slow path of [`Self::point_3d`]. It is not inlined and takes plain numbers, so that the
    /// Cartesian case stays in registers.
    #[inline(never)]
    fn converted(&self, a: f64, b: f64, c: f64) -> Result<DVec3, Cause> {
        let (coordinate, scaled) = ([a, b, c], DVec3::new(a, b, c) * self.units);
        if !scaled.is_finite() {
            return Err("a coordinate is not finite".into());
        }
        self.system.point(scaled).ok_or_else(|| {
            Cause::new(format_args!("{coordinate:?} is outside the frame {}", self.name))
        })
    }

    /// The inverse of [`Self::point_3d`], if the frame covers the point. In a 2D frame, the third
    /// is the height above its plane.
    pub fn coordinate(&self, point: DVec3) -> Option<[f64; 3]> {
        let coordinate = self.system.coordinate(point)? / self.units;
        coordinate.is_finite().then(|| coordinate.to_array())
    }

    /// The coordinate that is up or down.
    pub fn vertical(&self) -> usize {
        self.missing_axis
    }

    /// The point at a [height](Self::height) over a coordinate whose [vertical](Self::vertical) is 0.
    pub fn point_above(&self, [a, b, c]: [f64; 3], height: f64) -> Result<DVec3, Cause> {
        if self.is_curved() {
            return self.point_3d([a, b, height / self.units.z]);
        }
        let foot = self.point_3d([a, b, c])?;
        Ok(foot + self.compass(foot).axes.z_axis * height)
    }

    /// In metres above the ellipsoid if it is curved, and otherwise above its origin.
    pub fn height(&self, point: DVec3) -> f64 {
        match self.is_curved() {
            true => self.system.coordinate(point).map_or(0.0, |it| it.z),
            false => point.dot(self.compass(point).axes.z_axis),
        }
    }

    /// The axes that Reference Vectors and World Transformations use at a point.
    pub fn tangent(&self, at: DVec3) -> DMat3 {
        match &self.system {
            System::Geodetic { ellipsoid, .. } => ellipsoid.geodetic(at).east_north_up(),
            System::Projected(projection) => projection.grid_axes(at),
            _ => DMat3::IDENTITY,
        }
    }

    /// Which ways a person at this point would call right, forward and up.
    pub fn compass(&self, at: DVec3) -> Compass {
        self.bearing.compass(at)
    }

    /// The matrix from its points to those of `outer`, if both are fixed to the same ORM.
    pub fn matrix_to(&self, outer: &Self) -> Option<DAffine3> {
        if self.orm_code != outer.orm_code {
            return None;
        }
        match (self.bearing.to_geocentric(), outer.bearing.to_geocentric()) {
            (own, other) if own == other && self.template == outer.template => {
                Some(DAffine3::IDENTITY)
            }
            (own, other) => Some(other?.inverse() * own?),
        }
    }
}

/// Its name in the SRM's words.
impl std::fmt::Display for Frame {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)
    }
}
