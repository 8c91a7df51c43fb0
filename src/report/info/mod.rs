//! What is in a file, from one pass over its objects. No bulk data is decoded.

mod metadata;
mod text;

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Serialize;

use self::metadata::{Metadata, text};
use crate::graph::{Document, Id, LightSource, Object, Srf, Storage};
use crate::schema::Class;

/// What is in a transmittal.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Info<'a> {
    #[cfg_attr(test, schemars(extend("const" = "sedris.info/1")))]
    schema: &'static str,
    path: Cow<'a, str>,
    storage: Format<'a>,
    name: Option<Cow<'a, str>>,
    urn: Option<&'a str>,
    /// Null if the root is unreadable.
    versions: Option<Versions>,
    metadata: Metadata<'a>,
    environment_roots: Vec<Scene<'a>>,
    models: Vec<Scene<'a>>,
    published: Vec<Published<'a>>,
    /// The objects of other transmittals that this one refers to.
    references: Vec<Reference<'a>>,
    /// Each live object once, link objects and unreachable ones included.
    objects: usize,
    /// How many objects each class has, for the classes that have any.
    classes: BTreeMap<&'static str, usize>,
    lights: Lights,
    /// Absent if there are no Light Rendering Properties.
    #[serde(skip_serializing_if = "Option::is_none")]
    light_points: Option<LightPoints>,
    /// A sentence for each object or part of the file that could not be read.
    damage: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "format", rename_all = "snake_case")]
enum Format<'a> {
    Stf {
        big_endian: bool,
        /// What the program that wrote it calls itself.
        software: &'a str,
        data_files: &'a [String],
        /// In hex. Each saved version of a transmittal has its own.
        unique_id: String,
    },
    Text,
    Json,
    /// SceneGraph3D, glTF or OpenFlight. The rest describes the transmittal that was made of it.
    Imported {
        from: &'a str,
        detail: &'a str,
    },
}

/// The versions of the standards that the root claims.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Versions {
    drm: String,
    edcs: String,
    srm: String,
}

/// An Environment Root or a Model.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Scene<'a> {
    id: Id<'a>,
    /// A Model's name, or the title of an Environment Root's Citation.
    name: Option<Cow<'a, str>>,
    /// Its spatial reference frame, in words. Null if it is unreadable.
    frame: Option<String>,
    units: Option<Units>,
}

/// EDCS labels, or numbers where a code has none.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Units {
    linear: String,
    /// What the linear unit is multiplied by, such as `KILO`. `UNI` is 1.
    scale: String,
    angular: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Published<'a> {
    label: &'a str,
    id: Id<'a>,
    class: Class,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Reference<'a> {
    urn: &'a str,
    label: &'a str,
}

/// Light Source objects as stored: one in a model counts once, however often it is placed.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Lights {
    total: usize,
    classes: BTreeMap<&'static str, usize>,
    /// With a control link.
    switched: usize,
    /// Inactive, and with no control link.
    off: usize,
    /// Applying only to what is below their aggregates.
    scoped: usize,
    /// Displacing inherited lights of either kind.
    overriding: usize,
}

/// Light Rendering Properties as stored: each may make any number of light points.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct LightPoints {
    properties: usize,
    /// How many Light Rendering Behaviours each class has.
    behaviours: BTreeMap<&'static str, usize>,
    /// Properties that a control link turns on and off.
    switched: usize,
    /// Inactive, and not switched.
    off: usize,
}

impl<'a> Info<'a> {
    pub fn new(document: &'a Document) -> Self {
        let transmittal = document.transmittal();
        let mut counts = vec![0; Class::all().map(|class| class as usize + 1).max().unwrap_or(0)];
        let (mut environment_roots, mut models) = (Vec::new(), Vec::new());
        let (mut lights, mut points) = (Lights::default(), LightPoints::default());
        for object in transmittal.objects() {
            counts[object.class() as usize] += 1;
            match object.class() {
                Class::EnvironmentRoot => environment_roots.push(Scene::new(object)),
                Class::Model => models.push(Scene::new(object)),
                Class::LightRenderingProperties => points.count(object),
                _ => LightSource::new(object).into_iter().for_each(|light| lights.count(light)),
            }
        }
        let tally = |family: Option<Class>| {
            let classes = Class::all().filter(|class| family.is_none_or(|it| class.is_a(it)));
            let counted = classes.map(|class| (class.name(), counts[class as usize]));
            counted.filter(|(_, count)| *count > 0).collect()
        };
        lights.classes = tally(Some(Class::LightSource));
        lights.total = lights.classes.values().sum();
        points.behaviours = tally(Some(Class::LightRenderingBehaviour));

        let root = transmittal.root();
        Self {
            schema: "sedris.info/1",
            path: document.path().to_string_lossy(),
            storage: Format::new(&document.storage),
            name: text(root, "name"),
            urn: transmittal.urn(),
            versions: root.and_then(Versions::new),
            metadata: Metadata::new(root),
            environment_roots,
            models,
            published: (transmittal.published())
                .map(|(label, object)| Published { label, id: object.id(), class: object.class() })
                .collect(),
            references: (transmittal.externals())
                .map(|external| Reference { urn: &external.urn, label: &external.label })
                .collect(),
            objects: counts.iter().sum(),
            classes: tally(None),
            lights,
            light_points: (points.properties > 0).then_some(points),
            damage: document.damage().collect(),
        }
    }
}

impl<'a> Format<'a> {
    fn new(storage: &'a Storage) -> Self {
        match storage {
            Storage::Stf(stf) => Self::Stf {
                big_endian: stf.big_endian,
                software: &stf.software,
                data_files: &stf.data_files,
                unique_id: crate::graph::Hex(&stf.unique_id).to_string(),
            },
            Storage::Text(_) => Self::Text,
            Storage::Bare => Self::Json,
            Storage::Foreign(foreign) => {
                Self::Imported { from: foreign.format, detail: &foreign.detail }
            }
        }
    }
}

impl Versions {
    fn new(root: Object) -> Option<Self> {
        let version = |standard: &str| {
            let part = |part: &str| root.integer(&format!("{part}_{standard}_version"));
            let mut version = format!("{}.{}", part("major")?, part("minor")?);
            version.extend(Some(char::from(part("interim")? as u8)).filter(char::is_ascii_graphic));
            Some(version)
        };
        Some(Self { drm: version("DRM")?, edcs: version("EDCS")?, srm: version("SRM")? })
    }
}

impl<'a> Scene<'a> {
    fn new(object: Object<'a>) -> Self {
        let citation = || object.component(Class::Identification)?.component(Class::Citation);
        Self {
            id: object.id(),
            name: text(Some(object), "name").or_else(|| text(citation(), "title")),
            frame: Srf::of(object).map(|srf| srf.to_string()),
            units: Units::new(object),
        }
    }
}

impl Units {
    fn new(scene: Object) -> Option<Self> {
        let context = Srf::of(scene)?.value();
        let [linear, scale, angular] = ["linear_unit", "linear_scale", "angular_unit"]
            .map(|name| context.get(name).map(|code| code.to_string()));
        Some(Self { linear: linear?, scale: scale?, angular: angular? })
    }
}

impl Lights {
    fn count(&mut self, light: LightSource) {
        let switched = light.control_link().is_some();
        self.switched += usize::from(switched);
        self.off += usize::from(!switched && !light.active_light_value());
        self.scoped += usize::from(light.apply_to_children());
        self.overriding +=
            usize::from(light.override_positional_lights() || light.override_infinite_lights());
    }
}

impl LightPoints {
    fn count(&mut self, properties: Object) {
        let link = properties.component(Class::ControlLink);
        let switched = link.is_some_and(|link| link.integer("active_expression_index") != Some(0));
        self.properties += 1;
        self.switched += usize::from(switched);
        self.off += usize::from(!switched && !properties.is_set("active_light_value"));
    }
}

#[test]
fn json_schema_is_published() {
    super::json_schema::assert_published::<Info>("info");
}
