//! A frame as the keys of a GeoTIFF.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::graph::{Srf, SrfDefinition, SrfParameters};
use crate::schema::srm::Orm;

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const CITATION: u16 = 1026;
const GEODETIC_CRS: u16 = 2048;
const GEODETIC_CITATION: u16 = 2049;
const DATUM: u16 = 2050;
const PRIME_MERIDIAN: u16 = 2051;
const ANGULAR_UNITS: u16 = 2054;
const ELLIPSOID: u16 = 2056;
const SEMI_MAJOR_AXIS: u16 = 2057;
const SEMI_MINOR_AXIS: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const PROJECTED_CRS: u16 = 3072;
const PROJECTION: u16 = 3074;
const METHOD: u16 = 3075;
const LINEAR_UNITS: u16 = 3076;
const PARALLEL_1: u16 = 3078;
const PARALLEL_2: u16 = 3079;
const ORIGIN_LONGITUDE: u16 = 3080;
const ORIGIN_LATITUDE: u16 = 3081;
const FALSE_EASTING: u16 = 3082;
const FALSE_NORTHING: u16 = 3083;
const FALSE_ORIGIN_LONGITUDE: u16 = 3084;
const FALSE_ORIGIN_LATITUDE: u16 = 3085;
const FALSE_ORIGIN_EASTING: u16 = 3086;
const FALSE_ORIGIN_NORTHING: u16 = 3087;
const CENTRE_LONGITUDE: u16 = 3088;
const CENTRE_LATITUDE: u16 = 3089;
const ORIGIN_SCALE: u16 = 3092;
const POLE_LONGITUDE: u16 = 3095;

const PROJECTED: u16 = 1;
const GEOGRAPHIC: u16 = 2;
const PIXEL_IS_AREA: u16 = 1;
const METRE: u16 = 9001;
const DEGREE: u16 = 9102;
const USER_DEFINED: u16 = 32767;

/// The tags that hold the keys' reals and their text.
pub(super) const REALS_TAG: u16 = 34736;
pub(super) const TEXT_TAG: u16 = 34737;

/// An ORM, and EPSG's code for its longitudes and latitudes.
const DATUMS: [(&str, u16); 19] = [
    ("AUSTRALIAN_GEOD_1966", 4202),
    ("AUSTRALIAN_GEOD_1984", 4203),
    ("ETRS_1989", 4258),
    ("EUROPE_1950", 4230),
    ("EUROPE_1979", 4668),
    ("GDA_1994", 4283),
    ("GEODETIC_DATUM_1949", 4272),
    ("IRELAND_1965", 4299),
    ("JGD_2000", 4612),
    ("N_AM_1927", 4267),
    ("N_AM_1983", 4269),
    ("OSGB_1936", 4277),
    ("PULKOVO_1942", 4284),
    ("RGF_1993", 4171),
    ("S_AM_1969", 4618),
    ("SIRGAS_2000", 4674),
    ("TOKYO_1991", 4301),
    ("WGS_1972", 4322),
    ("WGS_1984", 4326),
];

/// An ORM, whether the zones are southern, the zones, and what a zone's number is added to.
const UTM_ZONES: [(&str, bool, RangeInclusive<u16>, u16); 15] = [
    ("AUSTRALIAN_GEOD_1966", true, 49..=58, 20200),
    ("AUSTRALIAN_GEOD_1984", true, 49..=56, 20300),
    ("ETRS_1989", false, 28..=37, 25800),
    ("EUROPE_1950", false, 28..=38, 23000),
    ("GDA_1994", true, 48..=58, 28300),
    ("JGD_2000", false, 51..=55, 3046),
    ("N_AM_1927", false, 1..=22, 26700),
    ("N_AM_1983", false, 1..=23, 26900),
    ("SIRGAS_2000", false, 11..=22, 31954),
    ("SIRGAS_2000", true, 17..=25, 31960),
    ("TOKYO_1991", false, 51..=55, 3041),
    ("WGS_1972", false, 1..=60, 32200),
    ("WGS_1972", true, 1..=60, 32300),
    ("WGS_1984", false, 1..=60, 32600),
    ("WGS_1984", true, 1..=60, 32700),
];

/// How the labels of some ORMs end, and EPSG's code for their prime meridian.
const MERIDIANS: [(&str, u16); 4] =
    [("_PM_PARIS", 8903), ("_PM_BOGOTA", 8904), ("_PM_ROME", 8906), ("_PM_DJAKARTA", 8908)];

/// Its coordinates are degrees east and north, or metres.
pub(super) struct Crs {
    keys: BTreeMap<u16, Key>,
}

enum Key {
    Code(u16),
    Real(f64),
    Text(String),
}

impl Crs {
    /// `None` for a frame that GeoTIFF cannot describe.
    pub fn new(srf: Srf<'_>) -> Option<Self> {
        let (template, orm, parameters) = (srf.template()?, srf.orm()?, srf.parameters()?);
        let mut crs = Self { keys: BTreeMap::new() };
        crs.codes([(RASTER_TYPE, PIXEL_IS_AREA)]);
        if template.ends_with("DETIC") {
            crs.codes([(MODEL_TYPE, GEOGRAPHIC)]);
            crs.datum(orm)?;
        } else if let Some(code) = named(srf, orm).or_else(|| utm(template, orm, &parameters)) {
            crs.codes([(MODEL_TYPE, PROJECTED), (PROJECTED_CRS, code)]);
        } else {
            crs.codes([(MODEL_TYPE, PROJECTED), (LINEAR_UNITS, METRE)]);
            crs.codes([(PROJECTED_CRS, USER_DEFINED), (PROJECTION, USER_DEFINED)]);
            crs.keys.insert(CITATION, Key::Text(srf.to_string()));
            crs.projection(template, orm, &parameters)?;
            crs.datum(orm)?;
        }
        Some(crs)
    }

    /// Whether it gives only an ellipsoid, so that a reader cannot shift it to another datum.
    pub fn lacks_datum(&self) -> bool {
        self.keys.contains_key(&DATUM)
    }

    /// The key directory, and the reals and text that it refers to.
    pub fn encoded(&self) -> (Vec<u16>, Vec<f64>, String) {
        let mut directory = vec![1, 1, 0, self.keys.len() as u16];
        let (mut reals, mut text) = (Vec::new(), String::new());
        for (&id, key) in &self.keys {
            match key {
                Key::Code(code) => directory.extend([id, 0, 1, *code]),
                Key::Real(real) => {
                    directory.extend([id, REALS_TAG, 1, reals.len() as u16]);
                    reals.push(*real);
                }
                Key::Text(words) => {
                    directory.extend([id, TEXT_TAG, words.len() as u16 + 1, text.len() as u16]);
                    text.extend([words, "|"]);
                }
            }
        }
        (directory, reals, text)
    }

    fn datum(&mut self, orm: &Orm) -> Option<()> {
        self.codes([(ANGULAR_UNITS, DEGREE)]);
        if let Some(&(_, code)) = DATUMS.iter().find(|(label, _)| *label == orm.label) {
            self.codes([(GEODETIC_CRS, code)]);
            return Some(());
        }
        self.codes([GEODETIC_CRS, DATUM, ELLIPSOID].map(|id| (id, USER_DEFINED)));
        self.keys.insert(GEODETIC_CITATION, Key::Text(orm.label.into()));
        let meridian = MERIDIANS.iter().find(|(end, _)| orm.label.ends_with(end));
        self.codes(meridian.map(|&(_, code)| (PRIME_MERIDIAN, code)));
        let radius = orm.a_m?;
        let shape = orm.inverse_flattening.map(|inverse| (INVERSE_FLATTENING, inverse));
        self.reals([(SEMI_MAJOR_AXIS, radius), shape.unwrap_or((SEMI_MINOR_AXIS, radius))]);
        Some(())
    }

    fn projection(&mut self, template: &str, orm: &Orm, given: &SrfParameters<'_>) -> Option<()> {
        let degrees = |name| given.real(name).map(f64::to_degrees);
        let (longitude, scale) = (degrees("origin_longitude")?, given.real("central_scale"));
        let (easting, northing) = (given.real("false_easting")?, given.real("false_northing")?);
        let natural = |latitude, longitude_key| {
            Some(vec![
                (longitude_key, longitude),
                (ORIGIN_LATITUDE, latitude),
                (ORIGIN_SCALE, scale?),
            ])
        };
        let (method, reals) = match template {
            "TRANSVERSE_MERCATOR" => (1, natural(degrees("origin_latitude")?, ORIGIN_LONGITUDE)?),
            "MERCATOR" => (7, natural(0.0, ORIGIN_LONGITUDE)?),
            "LAMBERT_CONFORMAL_CONIC" => {
                let reals = vec![
                    (PARALLEL_1, degrees("latitude1")?),
                    (PARALLEL_2, degrees("latitude2")?),
                    (FALSE_ORIGIN_LONGITUDE, longitude),
                    (FALSE_ORIGIN_LATITUDE, degrees("origin_latitude")?),
                    (FALSE_ORIGIN_EASTING, easting),
                    (FALSE_ORIGIN_NORTHING, northing),
                ];
                (8, reals)
            }
            "POLAR_STEREOGRAPHIC" => {
                let pole = if given.label("polar_aspect")? == "NORTH" { 90.0 } else { -90.0 };
                (15, natural(pole, POLE_LONGITUDE)?)
            }
            // Readers take this method to be spherical, and its scale from a parallel.
            "EQUIDISTANT_CYLINDRICAL" if orm.shape == "SPHERE" && scale? <= 1.0 => {
                let parallel = scale?.acos().to_degrees();
                (
                    17,
                    vec![
                        (CENTRE_LONGITUDE, longitude),
                        (CENTRE_LATITUDE, 0.0),
                        (PARALLEL_1, parallel),
                    ],
                )
            }
            _ => return None,
        };
        self.codes([(METHOD, method)]);
        self.reals(reals.into_iter().chain([(FALSE_EASTING, easting), (FALSE_NORTHING, northing)]));
        Some(())
    }

    fn codes(&mut self, codes: impl IntoIterator<Item = (u16, u16)>) {
        self.keys.extend(codes.into_iter().map(|(id, code)| (id, Key::Code(code))));
    }

    fn reals(&mut self, reals: impl IntoIterator<Item = (u16, f64)>) {
        self.keys.extend(reals.into_iter().map(|(id, real)| (id, Key::Real(real))));
    }
}

/// EPSG's code for a standard SRF or a set's member.
fn named(srf: Srf<'_>, orm: &Orm) -> Option<u16> {
    Some(match srf.definition() {
        SrfDefinition::Standard(code) => match code.label()? {
            "BRITISH_NATIONAL_GRID_AIRY" => 27700,
            "DELAWARE_SPCS_1983" => 26957,
            "IRISH_GRID_1965" => 29902,
            "IRISH_TRANSVERSE_MERCATOR_1989" => 2157,
            "LAMBERT_93" => 2154,
            "LAMBERT_II_WIDE" => 27572,
            "MARYLAND_SPCS_1983" => 26985,
            _ => return None,
        },
        SrfDefinition::SetMember(set, member) => {
            match (set, orm.label, u16::try_from(member.as_i64()?).ok()?) {
                ("ALABAMA_SPCS", "N_AM_1983", zone @ 1..=2) => 26931 - zone,
                ("JAPAN_RECTANGULAR_PLANE_CS", "JGD_2000", zone @ 1..=19) => 2442 + zone,
                ("LAMBERT_NTF", "NTF_1896_PM_PARIS", zone @ 1..=4) => 27560 + zone,
                ("UNIVERSAL_POLAR_STEREOGRAPHIC", "WGS_1984", pole @ 1..=2) => 32561 + 100 * pole,
                ("WISCONSIN_SPCS", "N_AM_1983", zone @ 1..=3) => 32155 - zone,
                _ => return None,
            }
        }
        SrfDefinition::Template(..) => return None,
    })
}

/// A zone is known by its parameters, since many files spell them out.
fn utm(template: &str, orm: &Orm, given: &SrfParameters<'_>) -> Option<u16> {
    let is = |name, value: f64| given.real(name).is_some_and(|it| (it - value).abs() < 1e-10);
    let zone = ((given.real("origin_longitude")?.to_degrees() + 183.0) / 6.0).round();
    let is_southern = is("false_northing", 1e7);
    let is_zone = template == "TRANSVERSE_MERCATOR"
        && is("origin_longitude", (zone * 6.0 - 183.0).to_radians())
        && is("origin_latitude", 0.0)
        && is("central_scale", 0.9996)
        && is("false_easting", 5e5)
        && (is_southern || is("false_northing", 0.0));
    let zone = is_zone.then_some(zone as u16)?;
    let (.., base) = UTM_ZONES.iter().find(|(label, southern, zones, _)| {
        *label == orm.label && *southern == is_southern && zones.contains(&zone)
    })?;
    Some(base + zone)
}
