//! The spatial reference frame that a header describes.

use std::ops::Range;

use glam::DVec3;

use super::database::Database;
use super::record::Record;
use crate::graph::Plain;
use crate::interchange::import::fields;
use crate::schema::Class;

/// The eastings within a UTM zone, in metres.
const EASTINGS: Range<f64> = 100e3..900e3;

/// A frame on the Earth.
pub(super) struct Frame {
    /// Its `srf_context_info`.
    pub info: Plain,
    pub location: Class,
    /// Where the database's own origin is in it.
    pub offset: DVec3,
}

impl Frame {
    /// `None` for a local space. The error says why a frame that is meant is uncertain.
    pub fn of(database: &Database) -> Result<Option<Self>, String> {
        let header = database.root().record();
        let [latitude, longitude] = header.at::<[f64; 2]>(220);
        let has_origin = [latitude, longitude] != [0.0; 2];
        let angles = |latitudes: &[f64]| {
            let are_sound = longitude.abs() <= 180.0 && latitudes.iter().all(|it| it.abs() < 90.0);
            let angles = [longitude].into_iter().chain(latitudes.iter().copied());
            are_sound
                .then(|| Vec::from_iter(angles.map(f64::to_radians)))
                .ok_or("its angles are out of range")
        };
        let [x, y] = header.at(148);
        let offset = DVec3::new(x, y, header.at(284)) * database.metres;
        let (location, value) = match header.at::<i32>(92) {
            ..=0 if !has_origin => return Ok(None),
            _ if !offset.is_finite() => return Err("its offset is no number".into()),
            ..=0 => {
                let parameters = [angles(&[latitude])?, vec![0.0; 4]].concat();
                (Class::Ltse3dLocation, template("LOCAL_TANGENT_SPACE_EUCLIDEAN", parameters))
            }
            3 => {
                let [upper, lower] = header.at(236);
                if !has_origin || upper + lower == 0.0 {
                    return Err("its Lambert projection has no origin, or no cone".into());
                }
                let parameters = [angles(&[latitude, upper, lower])?, vec![0.0; 2]].concat();
                (Class::LccAugmented3dLocation, template("LAMBERT_CONFORMAL_CONIC", parameters))
            }
            4 => (Class::TmAugmented3dLocation, utm(database, offset)?),
            1 => return Err("the SRM has no trapezoidal projection".into()),
            2 => return Err("the SRM has no frame that is known to match a round earth".into()),
            5 | 6 => return Err("its projection may mean geodetic or geocentric".into()),
            code => return Err(format!("its projection, {code}, is unknown")),
        };
        let ((orm, transformation), (form, parameters)) = (datum(header)?, value);
        let parameters = [transformation.into(), Plain::tagged(form, [orm.into(), parameters])];
        let info = Plain::Record(fields![srf_parameters_info: parameters].into());
        Ok(Some(Self { info, location, offset }))
    }
}

fn template(name: &'static str, parameters: Vec<f64>) -> (&'static str, Plain) {
    ("TEMPLATE", Plain::tagged(name, parameters))
}

fn utm(database: &Database, offset: DVec3) -> Result<(&'static str, Plain), String> {
    let header = database.root().record();
    let zone = header.at::<i16>(276);
    if !(1..=60).contains(&zone.unsigned_abs()) {
        return Err(format!("its UTM zone is {zone}"));
    }
    // Some databases count from an origin of their own, and then the header does not say which.
    let mut xs = database.vertices().map(|it| it.at(8)).chain([header.at::<f64>(132)]);
    if !xs.any(|x| EASTINGS.contains(&(x * database.metres + offset.x))) {
        return Err("its coordinates are no UTM eastings".into());
    }
    let half = if zone < 0 { "SOUTHERN" } else { "NORTHERN" };
    let member = format!("ZONE_{}_{half}_HEMISPHERE", zone.abs());
    Ok(("SET", Plain::tagged("UNIVERSAL_TRANSVERSE_MERCATOR", member)))
}

/// The labels of its ORM, and of the transformation from that to WGS 84.
fn datum(header: Record<'_>) -> Result<(&'static str, &'static str), String> {
    match header.at::<i32>(268) {
        0 => Ok(("WGS_1984", "WGS_1984_IDENTITY")),
        1 => Ok(("WGS_1972", "WGS_1972_GLOBAL")),
        4 => Ok(("N_AM_1927", "N_AM_1927_CONTINENTAL_US")),
        code => Err(format!("its ellipsoid, {code}, names no datum")),
    }
}
