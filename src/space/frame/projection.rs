//! Map projections, between easting, northing and height and geocentric points.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DMat3, DVec2, DVec3, Vec3Swizzles};
use proj4rs::Proj;
use proj4rs::adaptors::transform_xy;

use super::ellipsoid::{Ellipsoid, Geodetic, is_latitude};
use crate::graph::SrfParameters;
use crate::space::Cause;

/// A coordinate far from the origin is accepted only if projecting it back lands within this many
/// metres.
const ROUND_TRIP: f64 = 1e-3;

#[derive(Debug)]
pub(super) struct Projection {
    ellipsoid: Ellipsoid,
    origin_longitude: f64,
    false_origin: DVec2,
    mapping: Mapping,
}

/// Between (longitude from the origin's, latitude) and (easting, northing) from the true origin.
#[derive(Debug)]
enum Mapping {
    Proj4(Proj4),
    /// Its northing is the meridian arc, which is what a transverse Mercator gives along its
    /// central meridian. The library's own `eqc` is spherical.
    EquidistantCylindrical {
        meridian: Proj4,
        radius: f64,
    },
    /// A Mercator of a sphere that is turned so that the central line is its equator.
    ObliqueMercator {
        axes: DMat3,
        radius: f64,
    },
}

#[derive(Debug)]
struct Proj4 {
    geographic: Box<Proj>,
    projected: Box<Proj>,
}

impl Projection {
    pub fn new(
        template: &str,
        ellipsoid: Ellipsoid,
        parameters: &SrfParameters<'_>,
    ) -> Result<Self, Cause> {
        let read = ParameterReader(parameters);
        let degrees = |name| read.latitude(name).map(f64::to_degrees);
        let library = |definition: String| Proj4::new(&definition, ellipsoid);
        let mapping = match template {
            "MERCATOR" => Mapping::Proj4(library(format!("merc +k_0={}", read.scale()?))?),
            "TRANSVERSE_MERCATOR" => Mapping::Proj4(library(format!(
                "tmerc +lat_0={} +k_0={}",
                degrees("origin_latitude")?,
                read.scale()?
            ))?),
            "LAMBERT_CONFORMAL_CONIC" if degrees("latitude1")? == -degrees("latitude2")? => {
                return Err("has standard parallels that make no cone".into());
            }
            "LAMBERT_CONFORMAL_CONIC" => Mapping::Proj4(library(format!(
                "lcc +lat_0={} +lat_1={} +lat_2={}",
                degrees("origin_latitude")?,
                degrees("latitude1")?,
                degrees("latitude2")?
            ))?),
            "POLAR_STEREOGRAPHIC" => {
                let pole = match parameters.label("polar_aspect") {
                    Some("NORTH") => 90,
                    Some("SOUTH") => -90,
                    _ => return Err("has no valid polar_aspect".into()),
                };
                Mapping::Proj4(library(format!("stere +lat_0={pole} +k_0={}", read.scale()?))?)
            }
            "EQUIDISTANT_CYLINDRICAL" => Mapping::EquidistantCylindrical {
                meridian: library("tmerc".into())?,
                radius: ellipsoid.a * read.scale()?,
            },
            "OBLIQUE_MERCATOR_SPHERICAL" if ellipsoid.a != ellipsoid.b => {
                return Err("needs a sphere, but its ORM is oblate".into());
            }
            "OBLIQUE_MERCATOR_SPHERICAL" => Mapping::ObliqueMercator {
                axes: read.central_line()?,
                radius: ellipsoid.a * read.scale()?,
            },
            _ => return Err("is not handled".into()),
        };
        let origin_longitude = match mapping {
            Mapping::ObliqueMercator { .. } => 0.0,
            _ => read.longitude("origin_longitude")?,
        };
        let false_origin =
            DVec2::new(read.length("false_easting")?, read.length("false_northing")?);
        mapping.inverse(DVec2::ZERO).ok_or("cannot project its own origin")?;
        Ok(Self { ellipsoid, origin_longitude, false_origin, mapping })
    }

    pub fn origin(&self) -> DVec3 {
        self.point(self.false_origin.extend(0.0)).unwrap_or_default()
    }

    pub fn point(&self, coordinate: DVec3) -> Option<DVec3> {
        let map = coordinate.xy() - self.false_origin;
        let angles = self.mapping.inverse(map)?;
        // Far from the origin, series diverge and angles wrap round without any complaint.
        let is_near = map.abs().cmplt(DVec2::new(0.5, 1.5) * self.ellipsoid.a).all();
        if !is_near && !self.mapping.forward(angles)?.abs_diff_eq(map, ROUND_TRIP) {
            return None;
        }
        let longitude = angles.x + self.origin_longitude;
        Some(self.ellipsoid.geocentric(Geodetic {
            longitude,
            latitude: angles.y,
            height: coordinate.z,
        }))
    }

    pub fn coordinate(&self, point: DVec3) -> Option<DVec3> {
        let place = self.ellipsoid.geodetic(point);
        let longitude = (place.longitude - self.origin_longitude + PI).rem_euclid(TAU) - PI;
        let map = self.mapping.forward(DVec2::new(longitude, place.latitude))?;
        let coordinate = (map + self.false_origin).extend(place.height);
        self.point(coordinate).map(|_| coordinate)
    }

    /// Grid east, grid north and the ellipsoid's normal. A central difference finds grid north in
    /// the same way for every projection, and at the poles too.
    pub fn grid_axes(&self, at: DVec3) -> DMat3 {
        let geographic = self.ellipsoid.geodetic(at).east_north_up();
        let up = geographic.z_axis;
        let north = self.coordinate(at).and_then(|coordinate| {
            // Angles on the map are those on the ellipsoid, not at a height above it.
            let foot = coordinate.with_z(0.0);
            let step = DVec3::Y * self.ellipsoid.a * 1e-5;
            let [from, to] = [-step, step].map(|step| self.point(foot + step).unwrap_or(at));
            (to - from).reject_from_normalized(up).try_normalize()
        });
        north.map_or(geographic, |north| DMat3::from_cols(north.cross(up), north, up))
    }
}

impl Mapping {
    fn inverse(&self, map: DVec2) -> Option<DVec2> {
        let angles = match self {
            Self::Proj4(library) => library.inverse(map)?,
            Self::EquidistantCylindrical { meridian, radius } => {
                let along = meridian.inverse(map.with_x(0.0))?;
                // Past a pole, the arc goes on down the opposite meridian.
                let is_past_pole = along.x.abs() > FRAC_PI_2 && along.y.cos() > 1e-9;
                (!is_past_pole).then(|| along.with_x(map.x / radius))?
            }
            Self::ObliqueMercator { axes, radius } => {
                let turned = Geodetic::surface(map.x / radius, (map.y / radius).sinh().atan());
                let place = Geodetic::toward(*axes * turned.normal());
                DVec2::new(place.longitude, place.latitude)
            }
        };
        (angles.x.abs() <= PI + 1e-9 && is_latitude(angles.y)).then_some(angles)
    }

    fn forward(&self, angles: DVec2) -> Option<DVec2> {
        match self {
            Self::Proj4(library) => library.forward(angles),
            Self::EquidistantCylindrical { meridian, radius } => {
                Some(meridian.forward(angles.with_x(0.0))?.with_x(angles.x * radius))
            }
            Self::ObliqueMercator { axes, radius } => {
                let turned = axes.transpose() * Geodetic::surface(angles.x, angles.y).normal();
                Some(DVec2::new(turned.y.atan2(turned.x), turned.z.atanh()) * *radius)
            }
        }
    }
}

impl Proj4 {
    fn new(definition: &str, Ellipsoid { a, b }: Ellipsoid) -> Result<Self, Cause> {
        // The library's formulas for a sphere lose centimetres near the equator, so a sphere is
        // flattened by less than a micrometre.
        let inverse_flattening = (a / (a - b)).min(1e13);
        // `+over` stops longitudes from wrapping round, so that a point off the map's edge can be
        // detected.
        let parse = |definition| {
            let proj = Proj::from_proj_string(&format!(
                "+proj={definition} +a={a} +rf={inverse_flattening} +over"
            ));
            proj.map(Box::new)
                .map_err(|why| Cause::new(format_args!("has unusable parameters: {why}")))
        };
        Ok(Self { geographic: parse("longlat")?, projected: parse(definition)? })
    }

    fn inverse(&self, map: DVec2) -> Option<DVec2> {
        transform_xy(&self.projected, &self.geographic, map.x, map.y).ok().map(DVec2::from)
    }

    fn forward(&self, angles: DVec2) -> Option<DVec2> {
        transform_xy(&self.geographic, &self.projected, angles.x, angles.y).ok().map(DVec2::from)
    }
}

/// Reads parameters, and names the one that is out of range.
#[derive(Clone, Copy)]
struct ParameterReader<'p>(&'p SrfParameters<'p>);

impl ParameterReader<'_> {
    fn real(self, name: &str, wanted: &str, is_valid: fn(f64) -> bool) -> Result<f64, Cause> {
        match self.0.real(name).unwrap_or(f64::NAN) {
            value if value.is_finite() && is_valid(value) => Ok(value),
            value => Err(Cause::new(format_args!("has {name} {value}, which is not {wanted}"))),
        }
    }

    fn length(self, name: &str) -> Result<f64, Cause> {
        self.real(name, "a length", |_| true)
    }

    fn longitude(self, name: &str) -> Result<f64, Cause> {
        self.real(name, "a longitude in radians", |angle| angle.abs() <= TAU)
    }

    fn latitude(self, name: &str) -> Result<f64, Cause> {
        Ok(self.real(name, "a latitude in radians", is_latitude)?.clamp(-FRAC_PI_2, FRAC_PI_2))
    }

    fn scale(self) -> Result<f64, Cause> {
        self.real("central_scale", "a positive scale", |scale| scale > 0.0)
    }

    /// The axes of the great circle from the first point to the second: x where it crosses the
    /// equator northwards, and z at its northern pole, so that easting runs eastwards.
    fn central_line(self) -> Result<DMat3, Cause> {
        let point = |longitude, latitude| -> Result<DVec3, Cause> {
            Ok(Geodetic::surface(self.longitude(longitude)?, self.latitude(latitude)?).normal())
        };
        let pole = point("longitude1", "latitude1")?.cross(point("longitude2", "latitude2")?);
        let crossing = DVec3::Z.cross(pole);
        if crossing.length() < 1e-12 {
            return Err("has two points that fix no line across the equator".into());
        }
        let (crossing, pole) = (crossing.normalize(), pole.normalize());
        // A meridian has no northern pole, and rounding must not choose one for it.
        let pole = if pole.z < -1e-12 { -pole } else { pole };
        Ok(DMat3::from_cols(crossing, pole.cross(crossing), pole))
    }
}
