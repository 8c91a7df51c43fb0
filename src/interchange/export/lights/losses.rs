//! The losses of lights: one of each kind for a Light Source, however often it is placed.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::original::{Cone, Original};
use super::survey::{Pairs, Survey};
use crate::graph::Treatment::{Approximated, Dropped};
use crate::graph::{Handle, Loss, Treatment};
use crate::light::{Light, Lighting};

/// An error below this is rounding.
const NEGLIGIBLE: f64 = 1e-6;

pub(super) struct LightLosses<'l> {
    lighting: &'l Lighting<'l>,
    losses: IndexMap<(Handle, &'static str), Loss, FxBuildHasher>,
}

impl<'l> LightLosses<'l> {
    /// It starts with the lights that cannot be evaluated.
    pub fn new(lighting: &'l Lighting<'l>) -> Self {
        let mut losses = Self { lighting, losses: IndexMap::default() };
        for light in lighting.lights() {
            if let Some(cause) = light.fault() {
                losses.note(light, "light", Dropped, format!("it is invalid: {cause}"));
            }
        }
        losses
    }

    pub fn note(
        &mut self,
        light: &Light<'_>,
        kind: &'static str,
        treatment: Treatment,
        message: impl Into<String>,
    ) -> &mut Loss {
        let source = light.source();
        (self.losses.entry((source.handle(), kind)))
            .or_insert_with(|| Loss::new(kind, treatment, Some(source.id().to_string()), message))
    }

    /// Notes a change to a light's factor, unless it is too small to matter.
    pub fn approximate(&mut self, light: &Light<'_>, kind: &'static str, error: f64, how: String) {
        if error > NEGLIGIBLE {
            let loss = self.note(light, kind, Approximated, how);
            loss.error = Some(error.max(loss.error.unwrap_or(0.0)));
        }
    }

    pub fn round_cone(&mut self, light: &Light<'_>, cone: Cone) {
        if cone.widths.x != cone.widths.y {
            let [across, up] = cone.widths.to_array().map(f64::to_degrees);
            let how = format!("its cone of {across:.1}° by {up:.1}° becomes a round one");
            self.note(light, "cone-shape", Approximated, how);
        }
    }

    /// Notes what neither format has a place for.
    pub fn extras(&mut self, original: &Original<'_>, keeps_ambient: bool) {
        let (light, [ambient, diffuse, specular]) = (original.light, original.colours);
        if original.source.control_link().is_some() {
            let state = if original.shines() { "on" } else { "off" };
            self.note(
                light,
                "control-link",
                Dropped,
                format!("its switch is gone, and it stays {state}"),
            );
        }
        if !original.shines() {
            return;
        }
        if ambient != [0.0; 3] && !keeps_ambient {
            self.note(light, "ambient", Dropped, "it gives no ambient light");
        }
        if specular != diffuse {
            self.note(light, "specular", Dropped, "its highlights take its diffuse colour");
        }
    }

    /// The losses, with the pairs that the survey counted.
    pub fn finish(mut self, survey: &Survey) -> Vec<Loss> {
        let mut totals = IndexMap::<_, (_, Pairs), FxBuildHasher>::default();
        for (light, &pairs) in self.lighting.lights().iter().zip(&survey.pairs) {
            totals.entry(light.source().handle()).or_insert((light, Pairs::default())).1.add(pairs);
        }
        for (light, pairs) in totals.into_values() {
            if pairs.gained_by_scope > 0 {
                let count = pairs.gained_by_scope;
                let how =
                    format!("it also lights what scope or an override kept from it: {count} more");
                self.note(light, "scope", Dropped, how).pairs_gained = Some(count);
            }
            if pairs.gained_by_shape + pairs.lost > 0 {
                let loss = self.note(
                    light,
                    "cone-shape",
                    Approximated,
                    "its cone changes, and with it its zone",
                );
                (loss.pairs_gained, loss.pairs_lost) =
                    (Some(pairs.gained_by_shape), Some(pairs.lost));
            }
        }
        self.losses.into_values().collect()
    }
}
