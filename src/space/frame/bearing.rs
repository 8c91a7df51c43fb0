//! How a frame's Euclidean space lies in the world: which way is up, and where the body is.

use glam::{DAffine3, DMat3, DVec3};

use super::ellipsoid::{Ellipsoid, Geodetic, is_latitude};
use crate::graph::{SrfParameters, Value};
use crate::schema::srm::Orm;

/// The directions at a point, for a person.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Compass {
    /// Its columns are right or east, forward or north, and up.
    pub axes: DMat3,
    /// Whether forward is true north.
    pub is_geographic: bool,
}

#[derive(Debug)]
pub(super) enum Bearing {
    /// Tied to no ellipsoid. It holds right, forward and up.
    Free(DMat3),
    /// A tangent plane, whose up and north are everywhere those of its origin.
    Tangent { azimuth: f64, to_geocentric: Option<DAffine3> },
    /// Up and north follow the ellipsoid.
    Body { ellipsoid: Ellipsoid, to_geocentric: DAffine3 },
}

impl Bearing {
    /// Positions do not depend on these parameters, so bad ones give default axes instead of an
    /// error.
    pub fn new(template: &str, orm: Option<&Orm>, parameters: &SrfParameters<'_>) -> Self {
        let ellipsoid = Ellipsoid::of(orm).ok();
        let body = |to_geocentric| Some(Self::Body { ellipsoid: ellipsoid?, to_geocentric });
        let bearing = match template {
            _ if template.starts_with("LOCAL_SPACE") => Some(Self::Free(local_axes(parameters))),
            _ if template.starts_with("LOCAL_TANGENT") => {
                let azimuth = parameters.real("azimuth").filter(|azimuth| azimuth.is_finite());
                azimuth.map(|azimuth| Self::Tangent {
                    azimuth,
                    to_geocentric: ellipsoid.and_then(|on| tangent_plane(on, azimuth, parameters)),
                })
            }
            "LOCOCENTRIC_EUCLIDEAN_3D" => lococentre(parameters).and_then(body),
            // The magnetic, solar and inertial frames have ORMs without a shape.
            _ => body(DAffine3::IDENTITY),
        };
        bearing.unwrap_or(Self::Free(DMat3::IDENTITY))
    }

    pub fn compass(&self, at: DVec3) -> Compass {
        let axes = match *self {
            Self::Free(axes) => axes,
            Self::Tangent { azimuth, .. } => DMat3::from_rotation_z(azimuth),
            Self::Body { ellipsoid, to_geocentric } => {
                let place = ellipsoid.geodetic(to_geocentric.transform_point3(at));
                to_geocentric.matrix3.transpose() * place.east_north_up()
            }
        };
        Compass { axes, is_geographic: !matches!(self, Self::Free(_)) }
    }

    pub fn to_geocentric(&self) -> Option<DAffine3> {
        match *self {
            Self::Free(_) => None,
            Self::Tangent { to_geocentric, .. } => to_geocentric,
            Self::Body { to_geocentric, .. } => Some(to_geocentric),
        }
    }
}

fn local_axes(parameters: &SrfParameters<'_>) -> DMat3 {
    let direction = |name| {
        let code = usize::try_from(parameters.stored(name)?.as_i64()?).ok()?;
        [DVec3::AXES, DVec3::AXES.map(|axis| -axis)].as_flattened().get(code).copied()
    };
    let up = direction("up_direction").unwrap_or(DVec3::Z);
    let forward = direction("forward_direction").filter(|forward| forward.dot(up) == 0.0);
    let forward = forward.unwrap_or(if up.y == 0.0 { DVec3::Y } else { DVec3::Z });
    DMat3::from_cols(forward.cross(up), forward, up)
}

fn tangent_plane(on: Ellipsoid, azimuth: f64, parameters: &SrfParameters<'_>) -> Option<DAffine3> {
    let origin = Geodetic {
        longitude: parameters.real("geodetic_longitude")?,
        latitude: parameters.real("geodetic_latitude").filter(|&angle| is_latitude(angle))?,
        height: parameters.real("height_offset")?,
    };
    let [x, y] =
        ["x_false_origin", "y_false_origin"].map(|name| parameters.real(name).unwrap_or(0.0));
    let axes = origin.east_north_up() * DMat3::from_rotation_z(-azimuth);
    let zero = on.geocentric(origin) - axes * DVec3::new(x, y, 0.0);
    Some(DAffine3::from_mat3_translation(axes, zero)).filter(DAffine3::is_finite)
}

fn lococentre(parameters: &SrfParameters<'_>) -> Option<DAffine3> {
    let vector = |name| parameters.stored(name).map(Value::reals).map(DVec3::from_array);
    let x = vector("primary_axis")?.try_normalize()?;
    let z = x.cross(vector("secondary_axis")?).try_normalize()?;
    Some(DAffine3::from_cols(x, z.cross(x), z, vector("lococentre")?)).filter(DAffine3::is_finite)
}
