//! A transmittal in the making. It skips the editor's checks, which cost too much for each vertex.

use std::collections::HashMap;

use glam::{DAffine3, DMat4, DVec3};
use indexmap::IndexMap;

use super::textures::Images;
use crate::graph::{Edge, Handle, Lost, Occupant, PLACEHOLDER, Plain, Transmittal, pack_fields};
use crate::limits::OBJECTS;
use crate::schema::Class;
use crate::space::bounds;

/// A step fails only if the transmittal is full, or a value is too long for its field.
pub(super) type Drafted<T = ()> = Result<T, String>;

pub(crate) struct Draft {
    pub transmittal: Transmittal,
    packed: Vec<u8>,
    /// The last number that was given to each name that was taken.
    name_counts: HashMap<String, usize>,
    /// The least and greatest coordinates so far, both as placed and as stored. The reference's
    /// checker compares a Location with the Spatial Extent without transforming it.
    pub extent: [DVec3; 2],
    /// By the bits of their one colour: the Colour Table Groups that still need a library.
    pub colour_groups: IndexMap<[u64; 3], Handle>,
    pub(super) images: Images,
}

/// Field values by name, for [`Draft::add`].
macro_rules! fields {
    ($($name:ident: $value:expr),* $(,)?) => {
        [$((std::borrow::Cow::Borrowed(stringify!($name)), $crate::graph::Plain::from($value))),*]
    };
}
pub(crate) use fields;

pub(super) type Field = (std::borrow::Cow<'static, str>, Plain);

impl Draft {
    pub fn new() -> Self {
        Self {
            transmittal: Transmittal::default(),
            packed: Vec::new(),
            name_counts: HashMap::new(),
            extent: bounds::EMPTY,
            colour_groups: IndexMap::new(),
            images: Images::default(),
        }
    }

    /// Grows the extent to hold these points.
    pub fn enclose(&mut self, points: impl IntoIterator<Item = DVec3>) {
        self.extent = bounds::join(self.extent, bounds::around(points));
    }

    /// A new object that is not yet a component of any other.
    pub fn create(&mut self, class: Class, fields: &[Field]) -> Drafted<Handle> {
        let count = self.transmittal.handle_count() + 1;
        OBJECTS.admit(count).map_err(|past| format!("it would have {past}"))?;
        self.packed.clear();
        pack_fields(class, fields, &mut self.packed)
            .map_err(|error| format!("{class}: {error}"))?;
        let at = self.transmittal.store_fields(&self.packed);
        let at = at.ok_or("the scene is too large for one transmittal")?;
        Ok(self.transmittal.add_node(Occupant::Object { class, lost: Lost::NOTHING, at }))
    }

    /// A new last component of `aggregate`.
    pub fn add(&mut self, aggregate: Handle, class: Class, fields: &[Field]) -> Drafted<Handle> {
        self.create(class, fields).inspect(|&component| self.attach(aggregate, component))
    }

    pub fn attach(&mut self, aggregate: Handle, component: Handle) {
        self.transmittal.add_edge(aggregate, component, Edge::composition(None));
    }

    pub fn locate(&mut self, owner: Handle, at: DVec3) -> Drafted {
        self.enclose([at]);
        self.add(owner, Class::Lsr3dLocation, &fields![coordinate: without_negative_zeros(at)])
            .map(drop)
    }

    pub fn vector(&mut self, owner: Handle, kind: &str, unit: DVec3) -> Drafted<Handle> {
        self.add(
            owner,
            Class::ReferenceVector,
            &fields![unit_vector: without_negative_zeros(unit), vector_type: kind],
        )
    }

    /// Adds an Ambient, Diffuse, Emissive or Specular Colour, as `class` says.
    pub fn colour(&mut self, owner: Handle, class: Class, rgb: [f64; 3]) -> Drafted<Handle> {
        let colour = self.add(owner, class, &[])?;
        self.add(colour, Class::RgbColour, &fields![rgb_data: storable_colour(rgb)])?;
        Ok(colour)
    }

    /// Gives `owner` an LSR Transformation, unless the matrix moves nothing.
    pub fn transform(&mut self, owner: Handle, matrix: DAffine3) -> Drafted {
        if matrix != DAffine3::IDENTITY {
            let rows = DMat4::from(matrix).transpose().to_cols_array().map(|it| it + 0.0);
            let transformation = self.add(owner, Class::LsrTransformation, &[])?;
            self.add(transformation, Class::Local4x4, &fields![matrix: rows])?;
        }
        Ok(())
    }

    /// Stores a name and a record in an Identification. An id would not do for the name, since STF
    /// does not keep ids.
    pub fn identify(&mut self, owner: Handle, name: Option<&str>, record: Option<&str>) -> Drafted {
        let name = name.filter(|&name| !name.trim().is_empty() && name != PLACEHOLDER);
        if name.is_some() || record.is_some() {
            let about = fields![
                abstract: name.unwrap_or("What its source says that the DRM has no field for."),
                supplemental_information: record.unwrap_or_default(),
            ];
            self.add(owner, Class::Identification, &about)?;
        }
        Ok(())
    }

    /// Gives the root its Colour Table Library and its Transmittal Summary.
    pub fn finish(mut self, root: Handle) -> Drafted<Transmittal> {
        let groups = std::mem::take(&mut self.colour_groups);
        if !groups.is_empty() {
            let library = self.add(root, Class::ColourTableLibrary, &[])?;
            groups.into_values().for_each(|group| self.attach(library, group));
        }
        let has = |class| self.transmittal.objects().any(|it| it.class() == class);
        let mut models = self.transmittal.objects().filter(|it| it.class() == Class::GeometryModel);
        let are_filled = models.any(|it| it.component(Class::GeometryHierarchy).is_some());
        drop(models);
        let summary = fields![
            geometry_present: if are_filled { "ENVIRONMENT_ROOT_AND_MODELS" } else { "ENVIRONMENT_ROOT" },
            models_present: has(Class::Model),
            images_present: self.images.library.is_some(),
            colours_present: has(Class::RgbColour),
        ];
        self.add(root, Class::TransmittalSummary, &summary)?;
        self.transmittal.root = Some(root);
        Ok(self.transmittal)
    }

    /// Gives an object an id that is one word, numbered if it is taken. Returns its id.
    pub fn name(&mut self, object: Handle, name: Option<&str>) -> String {
        let words = name.unwrap_or_default().split(|c: char| !c.is_alphanumeric() && c != '-');
        let mut word = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
        if !word.is_empty() {
            // An id that is a bare number could collide with an unnamed object's.
            if !word.starts_with(char::is_alphabetic) {
                word.insert(0, '_');
            }
            if self.transmittal.name(object, &word).is_ok() {
                return word;
            }
            let count = self.name_counts.entry(word.clone()).or_insert(2);
            while self.transmittal.name(object, &format!("{word}-{count}")).is_err() {
                *count += 1;
            }
        }
        self.transmittal.id(object).to_string()
    }
}

/// The nearest colour that the DRM allows. One that passes 1 is divided by its largest channel,
/// which keeps its hue.
pub(crate) fn storable_colour(rgb: [f64; 3]) -> [f64; 3] {
    let rgb = DVec3::from(rgb.map(|channel| bounded(channel, f64::MAX)));
    (rgb / rgb.max_element().max(1.0)).to_array()
}

/// `value` clamped to the range from 0 to `most`. NaN becomes 0.
pub(crate) fn bounded(value: f64, most: f64) -> f64 {
    if value > 0.0 { value.min(most) } else { 0.0 }
}

/// Adding zero turns −0 into 0, which would otherwise show in the text form.
fn without_negative_zeros(vector: DVec3) -> [f64; 3] {
    (vector + 0.0).to_array()
}
