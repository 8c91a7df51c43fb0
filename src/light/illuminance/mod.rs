//! How much light arrives: lux at points and over surfaces, with facing and shadows.
//!
//! ```
//! use sedris::light::illuminance::{Criterion, Grid, Meter, Options, Requirement};
//! use sedris::light::{Lighting, Shadows};
//!
//! let document = sedris::open("transmittals/apron.drm")?;
//! let lighting = Lighting::with_shadows(&document, &Default::default(), Shadows::default())?;
//! let meter = Meter::new(&lighting, &Options::default().classification("APRON"))?;
//! let summary = meter.on_grid(&Grid::default().spacing(1.0))?.summary();
//! println!("{:.1} lux, at {:.1} to 1", summary.mean, summary.uniformity());
//!
//! let icao = Requirement::default().with(Criterion::MinMean, 20.0).with(Criterion::MaxUniformity, 4.0);
//! let passed: Vec<_> = icao.check(&summary).iter().map(|check| check.passed).collect();
//! assert_eq!(passed, [true, false]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod grid;
mod lattice;
mod requirement;
mod sensor;
mod summary;
mod survey;

use std::path::PathBuf;

use glam::DVec3;
use smallvec::SmallVec;

pub use self::grid::{Facing, Grid};
pub use self::requirement::{Check, Criterion, Requirement};
pub use self::sensor::Sensor;
pub use self::summary::Summary;
pub use self::survey::Survey;
use super::{
    Detail, Emitter, Filter, FilterError, Light, Lighting, Query, Reason, State, Wanted, Zones,
};
use crate::limits::PastLimit;
use crate::scene::{BranchId, Path, Scene};
use crate::space::Cause;
use crate::wording::Flag;

/// The share of red, green and blue in luminance, by ITU-R BT.709.
const LUMINANCE: DVec3 = DVec3::new(0.2126, 0.7152, 0.0722);

/// What a [`Meter`] measures. By default that is every light, on every surface.
#[derive(Clone, Debug, Default)]
pub struct Options {
    lux: Option<f64>,
    primitive: Option<String>,
    below: Option<String>,
    classification: Option<String>,
    light: Option<String>,
    light_classification: Option<String>,
}

impl Options {
    /// The lux that a light's factor of 1 stands for. By default it is the scale that the
    /// transmittal was imported with, or else 1. A glTF light has its own units and ignores it.
    #[must_use]
    pub fn lux(self, lux: f64) -> Self {
        Self { lux: Some(lux), ..self }
    }

    /// Lays a grid over the primitive with this id alone, and gives points its scope.
    #[must_use]
    pub fn primitive(self, id: impl Into<String>) -> Self {
        Self { primitive: Some(id.into()), ..self }
    }

    /// Lays a grid over what is below the aggregate, model instance or Environment Root with this
    /// id, and puts points in its scene.
    #[must_use]
    pub fn below(self, id: impl Into<String>) -> Self {
        Self { below: Some(id.into()), ..self }
    }

    /// Lays a grid over what stands for this EDCS label, or is part of what does.
    #[must_use]
    pub fn classification(self, label: impl Into<String>) -> Self {
        Self { classification: Some(label.into()), ..self }
    }

    /// Counts only the Light Source with this id, in all its placements.
    #[must_use]
    pub fn light(self, id: impl Into<String>) -> Self {
        Self { light: Some(id.into()), ..self }
    }

    /// Counts only the lights that stand for this EDCS label.
    #[must_use]
    pub fn light_classification(self, label: impl Into<String>) -> Self {
        Self { light_classification: Some(label.into()), ..self }
    }
}

/// Measures the direct light in a [`Lighting`] that has shadows.
pub struct Meter<'l> {
    pub(crate) query: Query<'l>,
    /// By light. `None` for one that does not count.
    lamps: Vec<Option<Lamp<'l>>>,
    /// By scene, the lights that count, for the points that belong to no primitive.
    zones: Vec<Zones>,
}

#[derive(Clone, Copy)]
struct Lamp<'l> {
    light: &'l Light<'l>,
    emitter: &'l Emitter,
    /// In lux, at a factor of 1.
    diffuse: f64,
    ambient: f64,
}

/// Where a reading is taken.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site<'l> {
    pub point: DVec3,
    /// A unit vector.
    pub normal: DVec3,
    /// A branch of its scene.
    pub branch: BranchId,
    /// The row whose scope applies. Without one, every light that is on counts.
    pub path: Option<Path<'l>>,
    /// That it stands for, in square metres. It is 0 for a point that was given.
    pub area: f64,
}

/// The light at one point.
#[derive(Clone, Copy, Debug)]
pub struct Reading<'l> {
    pub(crate) site: Site<'l>,
    lux: f64,
    ambient: f64,
}

/// What one light gives to a [`Reading`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Share<'l> {
    /// The light.
    pub light: &'l Light<'l>,
    /// Its part of [`Reading::lux`].
    pub lux: f64,
    /// Attenuation times drop-off.
    pub factor: f64,
    /// Of the angle at which it falls on the point, and never below 0.
    pub cosine: f64,
    /// The share of it that passes the blockers.
    pub visible: f64,
    /// [`Reason::Affects`], [`Reason::FacingAway`] or [`Reason::Shadowed`].
    pub reason: Reason<'l>,
}

impl<'l> Meter<'l> {
    /// # Errors
    /// If `options` name what is not in the scene, or `lighting` was not made by
    /// [`Lighting::with_shadows`].
    pub fn new(lighting: &'l Lighting<'l>, options: &Options) -> Result<Self, MeterError> {
        let wanted = Wanted {
            primitive: options.primitive.as_deref(),
            below: options.below.as_deref(),
            classification: options.classification.as_deref(),
            light: options.light.as_deref(),
            light_classification: options.light_classification.as_deref(),
            ..Wanted::default()
        };
        let failed = |failure| MeterError::new(lighting, failure);
        let scene = lighting.scene();
        let scale = options.lux.or_else(|| scene.transmittal().lux()).unwrap_or(1.0);
        if !lighting.has_shadows() {
            return Err(failed(Failure::NoShadows));
        } else if !(scale.is_normal() && scale > 0.0) {
            return Err(failed(Failure::BadOption("lux", "a number above 0")));
        }
        let filter = Filter::new(lighting, &wanted).map_err(|error| failed(error.into()))?;

        let lamp = |light: &'l Light<'l>| {
            let emitter = light
                .emitter
                .as_ref()
                .ok()
                .filter(|_| light.state() == State::On && filter.wants_light(light))?;
            let [ambient, diffuse] = light.lux(scene, scale);
            Some(Lamp { light, emitter, diffuse, ambient })
        };
        let lamps: Vec<_> = lighting.lights().iter().map(lamp).collect();
        let counted =
            |root| lighting.lights_around(root).iter().filter(|it| lamps[it.index].is_some());
        let zones = scene.first_branches().map(counted).map(Zones::new).collect();
        Ok(Self { query: Query::new(lighting, filter, Detail::All), lamps, zones })
    }

    /// Each light whose zone holds a reading's point and that counts there, the greatest share first.
    pub fn shares(&self, reading: &Reading<'l>) -> Vec<Share<'l>> {
        let (lighting, mut shares) = (self.query.lighting, Vec::new());
        let point = reading.site.point;
        let near = self.lights_near(&reading.site, [point; 2]);
        for Lamp { light, emitter, diffuse, .. } in
            near.into_iter().filter_map(|light| self.lamps[light])
        {
            let Some(factor) = emitter.factor_at(point) else { continue };
            let way = emitter.way_from(point);
            let cosine = way.towards.dot(reading.site.normal).max(0.0);
            let (visible, reason) = match (cosine > 0.0).then(|| lighting.visible(light, way)) {
                None => (0.0, Reason::FacingAway),
                Some(Ok(share)) => (share, Reason::Affects),
                Some(Err(hit)) => (
                    0.0,
                    Reason::Shadowed {
                        by: lighting
                            .nearest_hit(light, way)
                            .unwrap_or(hit)
                            .blocker(lighting.scene()),
                    },
                ),
            };
            shares.push(Share {
                light,
                lux: diffuse * factor * cosine * visible,
                factor,
                cosine,
                visible,
                reason,
            });
        }
        shares.sort_by(|a, b| {
            (b.lux.total_cmp(&a.lux))
                .then(b.factor.total_cmp(&a.factor))
                .then(a.light.index.cmp(&b.light.index))
        });
        shares
    }

    /// One sentence for each thing that the readings take for granted.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.query.warnings();
        warnings.extend(
            self.lamps.iter().all(Option::is_none).then(|| "no light that counts is on".into()),
        );
        warnings
    }

    /// The lights in effect at a site whose zones may meet a box, in their order.
    fn lights_near(&self, site: &Site<'l>, bounds: [DVec3; 2]) -> SmallVec<[usize; 16]> {
        let lighting = self.query.lighting;
        if site.path.is_some() {
            return lighting.scopes.candidates(site.branch, bounds);
        }
        let zones = &self.zones[lighting.scene().branch(site.branch).scene as usize];
        let mut near = SmallVec::from_slice(&zones.infinite);
        zones.ranged(bounds, |light| near.push(light));
        near.sort_unstable();
        near
    }

    fn failed(&self, failure: Failure) -> MeterError {
        MeterError::new(self.query.lighting, failure)
    }
}

impl Light<'_> {
    /// Its ambient and diffuse lux at a factor of 1. A glTF light has its own units, and no `scale`.
    pub(crate) fn lux(&self, scene: &Scene<'_>, scale: f64) -> [f64; 2] {
        let is_gltf = scene.document().foreign().is_some_and(|foreign| foreign.format == "glTF");
        let scale = if is_gltf && self.native.is_some() { 1.0 } else { scale };
        [self.colours().ambient, self.colours().diffuse]
            .map(|rgb| scale * LUMINANCE.dot(rgb.into()).max(0.0))
    }
}

impl std::fmt::Debug for Meter<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Meter").field("filter", &self.query.filter).finish_non_exhaustive()
    }
}

impl Reading<'_> {
    /// The direct light that falls on the point.
    pub fn lux(&self) -> f64 {
        self.lux
    }

    /// The lights' ambient colours there, in lux. Nothing blocks them, and they are no part of
    /// [`Self::lux`].
    pub fn ambient(&self) -> f64 {
        self.ambient
    }

    /// In metres, in the frame where its scene's distances are measured.
    pub fn point(&self) -> [f64; 3] {
        self.site.point.into()
    }

    /// The unit vector that it faces along, in that frame.
    pub fn normal(&self) -> [f64; 3] {
        self.site.normal.into()
    }

    /// The square metres that a sample of a grid stands for. A [`Sensor`] has none.
    pub fn area(&self) -> f64 {
        self.site.area
    }
}

/// Why illuminance cannot be measured. Its message names the file and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{}: {failure}", path.display())]
pub struct MeterError {
    path: PathBuf,
    failure: Box<Failure>,
}

impl MeterError {
    fn new(lighting: &Lighting<'_>, failure: Failure) -> Self {
        Self { path: lighting.scene().document().path().into(), failure: Box::new(failure) }
    }

    /// The message, without its file.
    pub(crate) fn cause(&self) -> String {
        self.failure.to_string()
    }
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("illuminance needs the lighting that `Lighting::with_shadows` makes")]
    NoShadows,
    #[error("{option} must be {1}", option = Flag::Option(.0))]
    BadOption(&'static str, &'static str),
    #[error(transparent)]
    Filter(#[from] FilterError),
    #[error("it has no scene to measure in")]
    NoScene,
    #[error("the scene cannot be placed: {0}")]
    Unplaced(Cause),
    #[error("point {0} cannot be used: {1}")]
    Sensor(usize, Cause),
    #[error(transparent)]
    Rows(#[from] crate::number_rows::RowsError),
    #[error("it has {0}")]
    TooLarge(#[from] PastLimit),
    #[error("a spacing of {0} m gives {1}; {fitting} {2} would fit", fitting = Flag::Option("Grid::spacing"))]
    TooFine(f64, PastLimit, f64),
}
