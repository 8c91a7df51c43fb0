//! The DRM fields that best approximate another format's light, and the error that remains.

use glam::{DVec2, DVec3};

use super::draft::bounded;
use super::{Light, LightKind};
use crate::graph::{Fade, Law};
use crate::light::attenuation::LINEAR_FIT;
use crate::light::attenuation::{DropOff, Falloff};

/// The radius of a light that has no range.
const UNBOUNDED: f64 = f32::MAX as f64;

/// An edge that is less soft than this is a hard one.
const HARD: f64 = 1e-5;

pub(super) struct Approximation {
    pub colour: DVec3,
    pub radius: f64,
    pub factors: [f64; 3],
    pub drop_off_rate: f64,
    /// The kind, message and error of each loss.
    pub losses: Vec<(&'static str, String, f64)>,
}

impl Approximation {
    /// `lux` is what a factor of 1 stands for.
    pub fn of(light: &Light, lux: f64) -> Self {
        let native = &light.native;
        let mut approximation = Self {
            colour: native.colour.map(|channel| bounded(channel, UNBOUNDED)).into(),
            radius: native.range.map_or(UNBOUNDED, |range| bounded(range, UNBOUNDED)),
            factors: [1.0, 0.0, 0.0],
            drop_off_rate: 0.0,
            losses: Vec::new(),
        };
        match (light.kind, native.law) {
            (LightKind::Directional, law) => {
                let strength = Falloff::Native(law, f64::INFINITY).at(1.0) / lux;
                approximation.colour *= bounded(strength, UNBOUNDED);
            }
            (_, law) => approximation.fit_falloff(law, lux),
        }
        approximation.fit_brightness(light.kind);
        if let (LightKind::Spot(_), Some(fade)) = (light.kind, native.fade) {
            approximation.fit_edge(fade);
        }
        approximation
    }

    fn fit_falloff(&mut self, law: Law, lux: f64) {
        let radius = self.radius;
        let (term, strength) = match law {
            Law::Constant(factor) => (0, factor),
            Law::Linear => (0, 1.0),
            Law::InverseSquare { intensity, .. } => (2, intensity),
        };
        // No attenuation factors can make a light dark, so a light of no strength is made black.
        let is_dark = !(strength > 0.0 && (lux / strength).is_normal());
        self.factors = [0.0; 3];
        self.factors[term] = if is_dark { 1.0 } else { lux / strength };
        if is_dark {
            self.colour = DVec3::ZERO;
        }
        if is_dark || !(radius * radius).is_normal() {
            return;
        }
        let (near, message) = match law {
            Law::Linear => {
                self.factors[2] = self.factors[0] * LINEAR_FIT / (radius * radius);
                (
                    0.0,
                    "a falloff that is linear to 0 became the nearest reciprocal quadratic".into(),
                )
            }
            Law::InverseSquare { windowed: true, .. } => {
                let near = (radius / 2.0).min(1.0);
                let fate = "the light stops at its range instead of fading towards it";
                (near, format!("{fate}; the error is a share of its brightness at {near} m"))
            }
            _ => return,
        };
        let fit = Falloff::Reciprocal(self.factors);
        let error = Falloff::Native(law, radius).error(fit, lux, [near, radius]);
        self.losses.push(("falloff", message, error));
    }

    /// Scales the colour so that no channel exceeds 1, and the attenuation factors to compensate.
    /// An Infinite Light has no factors, so it is dimmed.
    fn fit_brightness(&mut self, kind: LightKind) {
        let excess = self.colour.max_element().max(1.0);
        self.colour /= excess;
        self.factors = self.factors.map(|factor| factor / excess);
        if kind == LightKind::Directional && excess > 1.0 {
            let message = format!(
                "an Infinite Light's colour stops at 1, so it is dimmed by a factor of {}",
                excess as f32
            );
            self.losses.push(("brightness", message, 1.0 - excess.recip()));
        }
    }

    /// Fits a linear drop-off to a soft cone edge: the least-squares rate for small angles, capped
    /// so that the light does not go dark before the rim.
    fn fit_edge(&mut self, fade: Fade) {
        let Fade { inner, outer, exponent } = fade;
        let soft = 1.5 * exponent / (exponent + 1.0) * (1.0 - (inner / outer).powi(2));
        if !(outer.is_normal() && outer > 0.0 && soft > HARD) {
            return;
        }
        self.drop_off_rate = soft.min(1.0) / outer;
        let fit = DropOff::Linear(DVec2::splat(self.drop_off_rate));
        let error = DropOff::Native(fade).error(fit, DVec2::splat(outer));
        let message = "the cone's soft edge became a linear drop-off from its axis";
        self.losses.push(("cone-edge", message.into(), error));
    }
}
