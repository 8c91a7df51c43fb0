//! A feature's geometry in the coordinates that are written.

use std::fmt;

use geojson::{GeometryValue, Position};
use glam::DVec3;

use super::antimeridian;
use crate::graph::{Object, Srf};
use crate::scene::{BranchId, FeatureShape, Place, Placed, Scene};
use crate::space::{Cause, Wgs84, planar};

/// Converted coordinates keep this many steps to a degree and to a metre: 0.1 mm or finer.
const STEPS: DVec3 = DVec3::new(1e10, 1e10, 1e4);

/// The coordinates in which one scene's features are written.
#[derive(Debug)]
pub(super) enum Chart {
    Wgs84(Wgs84),
    /// The scene's own, with the name of its frame.
    Native(String),
}

pub(super) struct Geometry {
    shape: FeatureShape<DVec3>,
    has_third: bool,
}

impl Chart {
    pub fn new(scene: &Scene<'_>, root: BranchId) -> Self {
        let srf = Srf::of(scene.root(root));
        let wgs84 = srf.and_then(|srf| Wgs84::new(scene.frame(root).ok()?, srf));
        let name = || srf.map(|srf| srf.to_string()).unwrap_or_default();
        wgs84.map_or_else(|| Self::Native(name()), Self::Wgs84)
    }

    pub fn warning(&self, root: Object<'_>) -> Option<String> {
        Some(match self {
            Self::Wgs84(wgs84) => format!(
                "the features of {root} are brought to WGS 84 by the reference transformation {}",
                wgs84.shift?
            ),
            Self::Native(frame) => format!(
                "the frame of {root}, {frame}, cannot be brought to WGS 84, so its features keep \
                 their own coordinates"
            ),
        })
    }
}

impl Geometry {
    pub fn of(feature: &Placed<'_>, chart: &Chart) -> Result<Self, Cause> {
        let shape = feature.feature_shape()?;
        let frame = feature.scene.frame(feature.branch().unwrap_or_default())?;
        let Chart::Wgs84(wgs84) = chart else {
            let mut shape = shape.try_map(|place| place.coordinate(frame))?;
            if let FeatureShape::Faces(faces) = &mut shape {
                faces.iter_mut().for_each(|rings| wind(rings));
            }
            return Ok(Self { shape, has_third: !frame.template.ends_with("_2D") });
        };
        let located = shape.try_map(|Place { point, stored }| {
            // Adding 0 makes -0 positive.
            Ok::<_, Cause>((wgs84.locate(point, stored) * STEPS).round() / STEPS + 0.0)
        })?;
        // A flat map stores its heights as 0, whatever its datum.
        let is_flat = frame.is_curved()
            && shape.points().all(|it| it.stored.is_some_and(|[.., height]| height == 0.0));
        let has_third = !is_flat && located.points().any(|it| it.z != 0.0);
        Ok(Self { shape: antimeridian::cut(located), has_third })
    }

    pub fn to_geojson(&self) -> geojson::Geometry {
        let point = |it: &DVec3| match self.has_third {
            true => Position::from(it.to_array()),
            false => Position::from([it.x, it.y]),
        };
        let line = |points: &Vec<DVec3>| points.iter().map(point).collect();
        let lines = |lines: &Vec<Vec<DVec3>>| lines.iter().map(line).collect();
        geojson::Geometry::new(match &self.shape {
            FeatureShape::Point(it) => GeometryValue::Point { coordinates: point(it) },
            FeatureShape::Lines(all) => match &all[..] {
                [only] => GeometryValue::LineString { coordinates: line(only) },
                _ => GeometryValue::MultiLineString { coordinates: lines(all) },
            },
            FeatureShape::Faces(all) => match &all[..] {
                [only] => GeometryValue::Polygon { coordinates: lines(only) },
                _ => GeometryValue::MultiPolygon { coordinates: all.iter().map(lines).collect() },
            },
        })
    }
}

/// Well-known text.
impl fmt::Display for Geometry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let point = |&DVec3 { x, y, z }: &DVec3, f: &mut fmt::Formatter<'_>| match self.has_third {
            true => write!(f, "{x} {y} {z}"),
            false => write!(f, "{x} {y}"),
        };
        let line = |points: &Vec<DVec3>, f: &mut fmt::Formatter<'_>| list(f, points, point);
        let lines = |lines: &Vec<Vec<DVec3>>, f: &mut fmt::Formatter<'_>| list(f, lines, line);
        let z = if self.has_third { " Z" } else { "" };
        match &self.shape {
            FeatureShape::Point(it) => write!(f, "POINT{z} ").and_then(|()| list(f, &[*it], point)),
            FeatureShape::Lines(all) => match &all[..] {
                [only] => write!(f, "LINESTRING{z} ").and_then(|()| line(only, f)),
                _ => write!(f, "MULTILINESTRING{z} ").and_then(|()| lines(all, f)),
            },
            FeatureShape::Faces(all) => match &all[..] {
                [only] => write!(f, "POLYGON{z} ").and_then(|()| lines(only, f)),
                _ => write!(f, "MULTIPOLYGON{z} ").and_then(|()| list(f, all, lines)),
            },
        }
    }
}

fn list<T>(
    f: &mut fmt::Formatter<'_>,
    items: &[T],
    write: impl Fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result,
) -> fmt::Result {
    for (index, item) in items.iter().enumerate() {
        f.write_str(if index == 0 { "(" } else { ", " })?;
        write(item, f)?;
    }
    f.write_str(")")
}

/// Turns the outside counter-clockwise and the holes clockwise.
pub(super) fn wind(rings: &mut [Vec<DVec3>]) {
    for (index, ring) in rings.iter_mut().enumerate() {
        let flat: Vec<_> = ring.iter().map(|point| (point - ring[0]).truncate()).collect();
        if (planar::signed_area(&flat) < 0.0) == (index == 0) {
            ring.reverse();
        }
    }
}
