//! One feature as an object of GeoJSON, or a line of CSV.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::geometry::{Chart, Geometry};
use crate::csv::{PropertyColumns, Text};
use crate::graph::{Object, Property};
use crate::scene::Placed;

pub(super) struct Row<'s> {
    object: Object<'s>,
    classification: Option<&'static str>,
    /// The ids of the model instances that place it, if any do.
    via: Option<String>,
    /// The name of its frame, unless that is WGS 84.
    frame: Option<&'s str>,
    geometry: Geometry,
    /// Sorted by label.
    properties: Vec<Property<'s>>,
}

#[derive(Serialize)]
#[serde(tag = "type")]
struct Feature<'r, 's> {
    geometry: geojson::Geometry,
    properties: &'r Row<'s>,
}

impl<'s> Row<'s> {
    pub const COLUMNS: [&'static str; 6] = ["id", "classification", "class", "via", "frame", "WKT"];

    pub fn new(feature: &Placed<'s>, geometry: Geometry, chart: &'s Chart) -> Self {
        let (classification, mut properties) = feature.description();
        properties.sort_by(|a, b| a.label.cmp(&b.label));
        let via: Vec<_> = feature.via().iter().map(|it| it.id().to_string()).collect();
        let via = (!via.is_empty()).then(|| via.join(" > "));
        let frame = match chart {
            Chart::Native(frame) => Some(frame.as_str()),
            Chart::Wgs84(_) => None,
        };
        Self { object: feature.object, classification, via, frame, geometry, properties }
    }

    pub fn feature(&self) -> impl Serialize {
        Feature { geometry: self.geometry.to_geojson(), properties: self }
    }

    pub fn record(&self, columns: &PropertyColumns) -> impl Serialize {
        let Self { object, classification, via, frame, geometry, properties } = self;
        let name = (Text(object.id()), classification, object.class(), via.as_ref().map(Text));
        (name, frame, geometry.to_string(), columns.cells(properties))
    }
}

/// Its properties. They are flat, since that is all that most map programs show.
impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("id", &self.object.id())?;
        map.serialize_entry("classification", &self.classification)?;
        map.serialize_entry("class", &self.object.class())?;
        for (key, value) in [("via", self.via.as_deref()), ("frame", self.frame)] {
            value.iter().try_for_each(|value| map.serialize_entry(key, value))?;
        }
        for same in self.properties.chunk_by(|a, b| a.label == b.label) {
            let label = &same[0].label;
            map.serialize_entry(label, &Property::values(same))?;
            if let Some(units) = Property::units(same) {
                map.serialize_entry(&format_args!("{label}_unit"), &units)?;
            }
        }
        map.end()
    }
}
