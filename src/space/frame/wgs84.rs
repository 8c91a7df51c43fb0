//! From a frame that is fixed to the Earth, to longitude, latitude and height on WGS 84.

use glam::{DAffine3, DMat3, DVec3};

use super::ellipsoid::Ellipsoid;
use super::{Frame, System};
use crate::graph::Srf;
use crate::schema::srm::ORMS;

const LABEL: &str = "WGS_1984";

/// The conversion for one frame.
#[derive(Debug)]
pub(crate) struct Wgs84 {
    /// The label of the reference transformation, if the frame is on another ORM.
    pub shift: Option<&'static str>,
    to_geocentric: DAffine3,
    ellipsoid: Ellipsoid,
    /// What makes degrees and metres of the frame's coordinates, if that is all that they need.
    units: Option<DVec3>,
}

impl Wgs84 {
    /// `frame` is that of `srf`.
    pub fn new(frame: &Frame, srf: Srf<'_>) -> Option<Self> {
        let (orm, rt) = (srf.orm().filter(|orm| orm.reference_orm == LABEL)?, srf.rt()?);
        let [shift, [x, y, z]] =
            [[rt.dx_m, rt.dy_m, rt.dz_m], [rt.omega1_rad, rt.omega2_rad, rt.omega3_rad]]
                .map(|three| three.map(Option::unwrap_or_default));
        let turn =
            DMat3::from_rotation_z(z) * DMat3::from_rotation_y(y) * DMat3::from_rotation_x(x);
        let scale = 1.0 + rt.scale_ppm.unwrap_or_default() * 1e-6;
        let datum = DAffine3::from_mat3_translation(turn * scale, shift.into());
        let is_ready =
            orm.label == LABEL && matches!(frame.system, System::Geodetic { eastward: 1.0, .. });
        Some(Self {
            shift: (orm.label != LABEL).then_some(rt.label),
            to_geocentric: datum * frame.bearing.to_geocentric()?,
            ellipsoid: Ellipsoid::of(ORMS.iter().find(|orm| orm.label == LABEL)).ok()?,
            units: is_ready.then(|| in_degrees(frame.units)),
        })
    }

    /// In degrees and metres. The point's `coordinate` in the frame, if it is known, keeps the
    /// longitude of a pole and the sign of 180°.
    pub fn locate(&self, point: DVec3, coordinate: Option<[f64; 3]>) -> DVec3 {
        if let Some((units, coordinate)) = self.units.zip(coordinate) {
            return DVec3::from(coordinate) * units;
        }
        let place = self.ellipsoid.geodetic(self.to_geocentric.transform_point3(point));
        in_degrees(DVec3::new(place.longitude, place.latitude, place.height))
    }
}

fn in_degrees(DVec3 { x, y, z }: DVec3) -> DVec3 {
    DVec3::new(x.to_degrees(), y.to_degrees(), z)
}
