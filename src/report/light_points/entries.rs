//! The lines of the `light-points` reports. Doc comments become the descriptions in the schemas.

use serde::Serialize;

use super::words;
use crate::csv::{Text, triple};
use crate::graph::{DirectionalLightBehaviour, Id, LightRenderingBehaviour, Object, Plain};
use crate::light::points::{Change, Eye, Glow, LightPoint, Reason, Sighting};
use crate::light::{State, Switch};
use crate::report::lights::entries::BlockerName;
use crate::report::lights::page::via;
use crate::schema::Class;

/// A line of JSON, which is also a line of CSV.
pub(super) trait Entry: Serialize {
    fn columns() -> String;

    fn record(&self) -> impl Serialize;
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct EyeEntry {
    /// In the scene's own coordinates.
    position: [f64; 3],
    /// In seconds.
    when: Option<f64>,
    /// The meteorological optical range, in metres.
    visibility: Option<f64>,
    /// The fewest lux that it notices.
    threshold: Option<f64>,
}

/// What every mention of a light point says.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct PointName<'p> {
    #[serde(skip)]
    point: LightPoint<'p>,
    primitive: Id<'p>,
    /// The Geometry Model Instances that place it, outermost first.
    via: Vec<Id<'p>>,
    /// Its number among the primitive's points, from 0.
    index: usize,
    /// In metres, in the frame where distances are measured. Null if it cannot be placed.
    position: Option<[f64; 3]>,
    /// Why it is `invalid`.
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<String>,
}

/// A light point.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct PointEntry<'p> {
    /// `sedris.light-points-point/1`.
    schema: &'static str,
    #[serde(flatten)]
    name: PointName<'p>,
    /// The Environment Root or Model.
    scene: Id<'p>,
    /// Its position in that scene's own coordinates.
    coordinate: Option<[f64; 3]>,
    /// The EDCS label of what it stands for or is part of.
    classification: Option<&'static str>,
    state: State,
    /// Whether a stored field stands in for a control link whose value is unknown.
    assumed: bool,
    /// What turns it on and off.
    #[serde(skip_serializing_if = "Option::is_none")]
    switch: Option<Switch>,
    primary: ColourEntry,
    secondary: Option<ColourEntry>,
    /// At an intensity of 1. Null if it states none.
    candela: Option<f64>,
    /// The metres beyond which it is not seen. Null if there is no such range.
    range: Option<f64>,
    /// Its Light Rendering Properties.
    properties: Id<'p>,
    behaviours: Vec<BehaviourEntry>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct ColourEntry {
    /// Red, green and blue.
    colour: [f64; 3],
    /// Its full intensity.
    intensity: f64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct BehaviourEntry {
    class: Class,
    /// As they are stored.
    fields: Option<Plain>,
    /// Of a directional behaviour's lobe: the full angles across and up, in radians.
    #[serde(skip_serializing_if = "Option::is_none")]
    widths: Option<[f64; 2]>,
}

/// A light point, from one eye.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct SightingEntry<'p> {
    /// `sedris.light-points-sighting/1`.
    schema: &'static str,
    #[serde(flatten)]
    sight: Sight<'p>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Sight<'p> {
    #[serde(flatten)]
    name: PointName<'p>,
    seen: bool,
    /// The first that applies of `invalid`, `off`, `between-flashes`, `out-of-range`,
    /// `outside-lobe`, `hidden`, `too-faint` and `seen`.
    reason: &'static str,
    /// Red, green and blue, if it is seen.
    #[serde(skip_serializing_if = "Option::is_none")]
    colour: Option<[f64; 3]>,
    /// From 0 to 1, if it is seen.
    #[serde(skip_serializing_if = "Option::is_none")]
    intensity: Option<f64>,
    /// From the eye, in metres.
    distance: Option<f64>,
    /// At the eye, if it has candela and is seen or too faint.
    #[serde(skip_serializing_if = "Option::is_none")]
    lux: Option<f64>,
    /// The share of its light that passes the blockers, if it is seen or too faint.
    #[serde(skip_serializing_if = "Option::is_none")]
    visible: Option<f64>,
    /// The eye's horizontal and vertical angle from the axis of its lobe, in radians.
    #[serde(skip_serializing_if = "Option::is_none")]
    angles: Option<[f64; 2]>,
    /// If `hidden`: of the primitives in the way, the nearest to the eye.
    #[serde(skip_serializing_if = "Option::is_none")]
    blocker: Option<BlockerName<'p>>,
    /// What the answer takes for granted or leaves out: `stored-state` for a control link without
    /// a value; `flash-on`, `facing-eye` and `at-start` for want of a time; and `twinkles`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<&'static str>,
    #[serde(skip)]
    hidden_by: Option<String>,
}

/// A light point, at the first eye of a path that sees it differently.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct ChangeEntry<'p> {
    /// `sedris.light-points-change/1`.
    schema: &'static str,
    /// The number of that eye, from 0.
    step: usize,
    /// Where it is, in the scene's own coordinates.
    eye: [f64; 3],
    /// `appears`, `disappears` or `changes-colour`. All that the first eye sees appears there.
    event: &'static str,
    /// Its colour from the eye before, if it was seen.
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<[f64; 3]>,
    #[serde(flatten)]
    sight: Sight<'p>,
}

impl EyeEntry {
    pub fn new(eye: &Eye) -> Self {
        let (when, visibility) = (eye.when, eye.visibility);
        Self { position: eye.position(), when, visibility, threshold: eye.least_lux() }
    }
}

impl<'p> PointName<'p> {
    const COLUMNS: &'static str = "primitive,via,index,x,y,z";

    fn new(point: LightPoint<'p>, position: Option<[f64; 3]>) -> Self {
        Self {
            point,
            primitive: point.primitive().id(),
            via: point.via().into_iter().map(Object::id).collect(),
            index: point.index(),
            position,
            cause: point.cause().map(ToString::to_string),
        }
    }

    fn record(&self) -> impl Serialize {
        (Text(&self.primitive), Text(via(&self.point.via())), self.index, triple(self.position))
    }
}

impl<'p> PointEntry<'p> {
    pub fn new(&point: &LightPoint<'p>) -> Self {
        let colour = |glow: Glow| ColourEntry { colour: glow.rgb, intensity: glow.intensity };
        let behaviour = |it: LightRenderingBehaviour<'_>| BehaviourEntry {
            class: it.class(),
            fields: it.fields().map(|fields| fields.to_plain()),
            widths: (DirectionalLightBehaviour::new(*it).and_then(|it| it.lobe_data()))
                .map(|lobe| [lobe.horizontal_width(), lobe.vertical_width()]),
        };
        let (frame, properties) =
            (point.scene.frame(point.fitting.path.branch), point.properties());
        Self {
            schema: "sedris.light-points-point/1",
            name: PointName::new(point, point.position()),
            scene: point.placed().root().id(),
            coordinate: point.position().and_then(|it| frame.ok()?.coordinate(it.into())),
            classification: point.placed().classification(),
            state: point.state(),
            assumed: point.is_assumed(),
            switch: point.switch(),
            primary: colour(point.primary()),
            secondary: point.secondary().map(colour),
            candela: point.candela(),
            range: words::range(point),
            properties: point.fitting.properties.id(),
            behaviours: properties
                .into_iter()
                .flat_map(|it| it.behaviours())
                .map(behaviour)
                .collect(),
        }
    }
}

impl Entry for PointEntry<'_> {
    fn columns() -> String {
        let colours = "red,green,blue,intensity,secondary_red,secondary_green,secondary_blue,secondary_intensity";
        format!(
            "{},classification,state,{colours},candela,range,behaviour,cause",
            PointName::COLUMNS
        )
    }

    fn record(&self) -> impl Serialize {
        let colours = [Some(&self.primary), self.secondary.as_ref()]
            .map(|it| (triple(it.map(|it| it.colour)), it.map(|it| it.intensity)));
        let (behaviour, cause) =
            (words::behaviour(self.name.point), self.name.cause.as_ref().map(Text));
        (
            self.name.record(),
            self.classification,
            self.state,
            colours,
            self.candela,
            self.range,
            behaviour,
            cause,
        )
    }
}

impl<'p> Sight<'p> {
    const COLUMNS: &'static str =
        "seen,reason,red,green,blue,intensity,distance,lux,blocker,notes,cause";

    fn new(sighting: &Sighting<'p>, eye: &Eye) -> Self {
        let blocker = if let Reason::Hidden { by } = sighting.reason { Some(by) } else { None };
        Self {
            name: PointName::new(sighting.point, sighting.position()),
            seen: sighting.is_seen(),
            reason: sighting.reason.name(),
            colour: sighting.colour(),
            intensity: sighting.intensity(),
            distance: sighting.distance(),
            lux: sighting.lux(),
            visible: sighting.visible,
            angles: sighting.shown.and_then(|shown| shown.angles).map(Into::into),
            blocker: blocker.map(BlockerName::new),
            notes: words::notes(sighting, eye).map(|(name, _)| name).collect(),
            hidden_by: blocker.map(|it| it.to_string()),
        }
    }

    fn record(&self) -> impl Serialize {
        let Self { seen, reason, colour, intensity, distance, lux, .. } = *self;
        let words = (
            self.hidden_by.as_ref().map(Text),
            self.notes.join(" "),
            self.name.cause.as_ref().map(Text),
        );
        (self.name.record(), seen, reason, triple(colour), intensity, distance, lux, words)
    }
}

impl<'p> SightingEntry<'p> {
    pub fn new(sighting: &Sighting<'p>, eye: &Eye) -> Self {
        Self { schema: "sedris.light-points-sighting/1", sight: Sight::new(sighting, eye) }
    }
}

impl Entry for SightingEntry<'_> {
    fn columns() -> String {
        format!("{},{}", PointName::COLUMNS, Sight::COLUMNS)
    }

    fn record(&self) -> impl Serialize {
        self.sight.record()
    }
}

impl<'p> ChangeEntry<'p> {
    pub fn new(change: &Change<'p>, path: &[Eye]) -> Self {
        let eye = &path[change.step];
        Self {
            schema: "sedris.light-points-change/1",
            step: change.step,
            eye: eye.position(),
            event: change.event.name(),
            before: change.before,
            sight: Sight::new(&change.sighting, eye),
        }
    }
}

impl Entry for ChangeEntry<'_> {
    fn columns() -> String {
        format!("step,eye_x,eye_y,eye_z,event,{}", SightingEntry::columns())
    }

    fn record(&self) -> impl Serialize {
        (self.step, self.eye, self.event, self.sight.record())
    }
}
