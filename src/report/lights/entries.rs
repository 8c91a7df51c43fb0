//! The JSON that the `lights` reports share. Doc comments become the descriptions in the schemas.

use std::borrow::Cow;

use serde::{Serialize, Serializer};

use super::Query;
use crate::graph::{Id, Object, Srf};
use crate::light::{Colours, Influence, Light, Reason, State, Switch};
use crate::scene::{Blocker, Scene};
use crate::schema::Class;

/// The keys that every document has.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(in crate::report) struct Preamble<'l> {
    /// The document's name and version.
    schema: &'static str,
    file: Cow<'l, str>,
    scenes: Vec<SceneEntry<'l>>,
    /// What the answer takes for granted.
    warnings: Vec<String>,
    /// What the answer lacks. With any but a scene's missing meshes, the exit status is 2.
    gaps: Vec<String>,
}

/// An Environment Root, or a Model that stands alone.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(in crate::report) struct SceneEntry<'l> {
    scene: Id<'l>,
    class: Class,
    /// A Model's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<Cow<'l, str>>,
    /// Its spatial reference frame, in words.
    pub frame: Option<String>,
}

/// What identifies a light.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(in crate::report) struct LightName<'l> {
    light: Id<'l>,
    /// The Geometry Model Instances that place it, outermost first.
    #[serde(serialize_with = "ids")]
    #[cfg_attr(test, schemars(with = "Vec<Id>"))]
    via: &'l [Object<'l>],
    /// Its place among all the lights, which tells apart those with the same id and `via`.
    index: usize,
}

/// A primitive that stands in a light's way.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(in crate::report) struct BlockerName<'l> {
    primitive: Id<'l>,
    /// The Geometry Model Instances that place it, outermost first.
    via: Vec<Id<'l>>,
}

/// What every mention of a light says.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct LightBrief<'l> {
    #[serde(flatten)]
    name: LightName<'l>,
    class: Class,
    /// The EDCS label of what it stands for.
    classification: Option<&'static str>,
    state: State,
    /// Whether a stored field stands in for a control link whose value is unknown.
    assumed: bool,
    /// In metres, in the frame where distances are measured.
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<[f64; 3]>,
}

/// A Light Source with one placement.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct LightEntry<'l> {
    /// `sedris.lights-light/1`.
    schema: &'static str,
    #[serde(flatten)]
    brief: LightBrief<'l>,
    scene: Id<'l>,
    /// The first aggregate that has it as a component.
    aggregate: Id<'l>,
    /// Why it is invalid.
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<String>,
    /// Its control link.
    #[serde(skip_serializing_if = "Option::is_none")]
    switch: Option<&'l Switch>,
    #[serde(skip_serializing_if = "Option::is_none")]
    direction: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    radius: Option<f64>,
    apply_to_children: bool,
    override_positional_lights: bool,
    override_infinite_lights: bool,
    /// At a factor of 1.
    colours: Colours,
    /// In a SceneGraph3D or glTF file, its own attributes, with their defaults filled in.
    #[serde(skip_serializing_if = "Option::is_none")]
    attributes: Option<&'l serde_json::Map<String, serde_json::Value>>,
    /// How many of the rows that were asked for it affects.
    affects: usize,
}

/// One light at one point: a primitive's brightest, or the one that was asked for.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct InfluenceEntry<'l> {
    #[serde(flatten)]
    brief: LightBrief<'l>,
    /// Attenuation times drop-off.
    factor: f64,
    /// From the light to `point`, in metres. An Infinite Light has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    distance: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    point: Option<[f64; 3]>,
    /// With `--shadows`, the share of the light that passes the blockers.
    #[serde(skip_serializing_if = "Option::is_none")]
    visible: Option<f64>,
    /// The light's colours, times `factor` and `visible`.
    colours: Colours,
}

impl<'l> Preamble<'l> {
    pub fn new(schema: &'static str, query: &Query<'l>) -> Self {
        Self::with(schema, query.lighting.scene(), query.warnings(), query.gaps())
    }

    pub fn with(
        schema: &'static str,
        scene: &Scene<'l>,
        warnings: Vec<String>,
        gaps: Vec<String>,
    ) -> Self {
        let document = scene.document();
        Self {
            schema,
            file: document.path().to_string_lossy(),
            scenes: scene.roots().iter().copied().map(SceneEntry::new).collect(),
            warnings,
            gaps: document.damage().chain(gaps).chain(document.absent_meshes()).collect(),
        }
    }
}

impl<'l> BlockerName<'l> {
    /// That of a `shadowed` reason.
    pub fn of(reason: Reason<'l>) -> Option<Self> {
        let Reason::Shadowed { by } = reason else { return None };
        Some(Self::new(by))
    }

    pub fn new(blocker: Blocker<'l>) -> Self {
        Self {
            primitive: blocker.primitive().id(),
            via: blocker.via().into_iter().map(Object::id).collect(),
        }
    }
}

impl<'l> SceneEntry<'l> {
    pub fn new(root: Object<'l>) -> Self {
        Self {
            scene: root.id(),
            class: root.class(),
            name: root.is_a(Class::Model).then(|| root.text("name")),
            frame: Srf::of(root).map(|srf| srf.to_string()),
        }
    }
}

impl<'l> LightName<'l> {
    pub fn new(light: &'l Light<'l>) -> Self {
        Self { light: light.source().id(), via: light.via(), index: light.index }
    }
}

impl<'l> LightBrief<'l> {
    fn new(light: &'l Light<'l>) -> Self {
        Self {
            name: LightName::new(light),
            class: light.source().class(),
            classification: light.classification(),
            state: light.state(),
            assumed: light.is_assumed(),
            position: light.position(),
        }
    }
}

impl<'l> LightEntry<'l> {
    pub fn new(query: &'l Query<'l>, light: &'l Light<'l>) -> Self {
        let (source, scene) = (light.source(), query.lighting.scene());
        Self {
            schema: "sedris.lights-light/1",
            brief: LightBrief::new(light),
            scene: scene.root(light.branch).id(),
            aggregate: scene.branch(light.branch).object.id(),
            cause: light.fault().map(ToString::to_string),
            switch: query.switch(light),
            direction: light.direction(),
            radius: light.radius(),
            apply_to_children: source.is_set("apply_to_children"),
            override_positional_lights: source.is_set("override_positional_lights"),
            override_infinite_lights: source.is_set("override_infinite_lights"),
            colours: light.colours(),
            attributes: light.native.map(|native| &native.attributes),
            affects: query.totals().lights[light.index],
        }
    }
}

impl<'l> InfluenceEntry<'l> {
    pub fn new(influence: &Influence<'l>) -> Self {
        Self {
            brief: LightBrief::new(influence.light()),
            factor: influence.factor(),
            distance: influence.distance(),
            point: influence.point(),
            visible: influence.visible,
            colours: influence.colours(),
        }
    }
}

fn ids<S: Serializer>(objects: &&[Object<'_>], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(objects.iter().map(|object| object.id()))
}

/// The CSV columns of a light's colours.
pub(super) const COLOUR_COLUMNS: &str =
    "ambient_r,ambient_g,ambient_b,diffuse_r,diffuse_g,diffuse_b,specular_r,specular_g,specular_b";

pub(super) fn colour_cells(colours: Option<Colours>) -> [[Option<f64>; 3]; 3] {
    [colours.map(|c| c.ambient), colours.map(|c| c.diffuse), colours.map(|c| c.specular)]
        .map(crate::csv::triple)
}
