//! The JSON that the `illuminance` reports share. Doc comments become the descriptions in the schemas.

use serde::Serialize;

use crate::graph::{Id, Object};
use crate::light::illuminance::{Meter, Reading, Share, Summary};
use crate::report::lights::entries::{BlockerName, LightName};

/// What the readings come to.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct SummaryEntry<'l> {
    samples: usize,
    /// Between the samples of a grid, in metres. Null for points.
    spacing: Option<f64>,
    /// In square metres. It is 0 for points.
    area: f64,
    /// In lux, with each sample counting by its area. It and the rest are null if nothing was sampled.
    mean: Option<f64>,
    min: Option<f64>,
    max: Option<f64>,
    /// `mean` ÷ `min`. Null if `min` is 0.
    uniformity: Option<f64>,
    /// `max` ÷ `min`. Null if `min` is 0.
    diversity: Option<f64>,
    /// The mean of the ambient light, which is in none of the other figures.
    ambient: Option<f64>,
    /// The reading that has `min`, with its lights.
    least: Option<ReadingEntry<'l>>,
    /// The reading that has `max`, with its lights.
    greatest: Option<ReadingEntry<'l>>,
}

/// The light at one point.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct ReadingEntry<'l> {
    /// `sedris.illuminance-reading/1`.
    schema: &'static str,
    /// The direct light that falls on it.
    pub lux: f64,
    /// The lights' ambient colours there, which are no part of `lux`.
    pub ambient: f64,
    /// In the scene's own coordinates, as a file of points has it.
    pub position: [f64; 3],
    /// The unit vector that it faces along, in the tangent frame there.
    pub direction: [f64; 3],
    /// The square metres that a sample of a grid stands for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub area: Option<f64>,
    /// The primitive whose scope and overrides apply. Without one, every light that is on counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub primitive: Option<Id<'l>>,
    /// The Geometry Model Instances that place that, outermost first.
    #[serde(skip_serializing_if = "Option::is_none")]
    via: Option<Vec<Id<'l>>>,
    /// With `--shares` or `--at`: each light whose zone holds the point, the greatest share first.
    #[serde(skip_serializing_if = "Option::is_none")]
    lights: Option<Vec<ShareEntry<'l>>>,
}

/// What one light gives.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct ShareEntry<'l> {
    #[serde(flatten)]
    name: LightName<'l>,
    lux: f64,
    /// Attenuation times drop-off.
    factor: f64,
    /// Of the angle at which it falls on the point, and never below 0.
    cosine: f64,
    /// The share of it that passes the blockers.
    visible: f64,
    /// `affects`, `facing-away` or `shadowed`.
    reason: &'static str,
    /// If `shadowed`: the nearest primitive that is in the way.
    #[serde(skip_serializing_if = "Option::is_none")]
    blocker: Option<BlockerName<'l>>,
}

impl<'l> SummaryEntry<'l> {
    pub fn new(meter: &Meter<'l>, summary: &Summary<'l>, spacing: Option<f64>) -> Self {
        let figure = |number: f64| Some(number).filter(|it| summary.samples > 0 && it.is_finite());
        let entry = |reading| ReadingEntry::new(meter, &reading, true);
        Self {
            samples: summary.samples,
            spacing,
            area: summary.area,
            mean: figure(summary.mean),
            min: figure(summary.min()),
            max: figure(summary.max()),
            uniformity: figure(summary.uniformity()),
            diversity: figure(summary.diversity()),
            ambient: figure(summary.ambient),
            least: summary.least.map(entry),
            greatest: summary.greatest.map(entry),
        }
    }
}

impl<'l> ReadingEntry<'l> {
    pub fn new(meter: &Meter<'l>, reading: &Reading<'l>, with_shares: bool) -> Self {
        let (scene, site) = (meter.query.lighting.scene(), reading.site);
        let frame = scene.frame(site.branch).ok();
        let share = |Share { light, lux, factor, cosine, visible, reason }| ShareEntry {
            name: LightName::new(light),
            lux,
            factor,
            cosine,
            visible,
            reason: reason.name(),
            blocker: BlockerName::of(reason),
        };
        Self {
            schema: "sedris.illuminance-reading/1",
            lux: reading.lux(),
            ambient: reading.ambient(),
            position: frame
                .and_then(|frame| frame.coordinate(site.point))
                .unwrap_or(site.point.into()),
            direction: (frame
                .map_or(site.normal, |frame| frame.tangent(site.point).transpose() * site.normal)
                + 0.0)
                .into(),
            area: Some(site.area).filter(|&area| area > 0.0),
            primitive: site.path.map(|path| path.primitive.id()),
            via: site.path.map(|path| scene.via(path.branch).into_iter().map(Object::id).collect()),
            lights: with_shares.then(|| meter.shares(reading).into_iter().map(share).collect()),
        }
    }
}
