//! Lights of KHR_lights_punctual.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::DVec2;

use super::Lights;
use super::losses::LightLosses;
use super::original::{Cone, Original};
use super::survey::Survey;
use crate::graph::{Fade, Law, NativeLight, Treatment};
use crate::interchange::drm_light::{ENDLESS, Signature, Spread};
use crate::light::{DropOff, Falloff, Lighting, Ranged};

/// The most that the inner angle is of the outer, which it may not equal.
const HARD_EDGE: f64 = 0.999;

/// The outer angle of a spot with no width, which is off.
const NARROWEST: f64 = 1e-6;

/// Each value is one that glTF allows. Angles must be written in double precision.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct GltfLight {
    /// `point`, `spot` or `directional`.
    pub kind: &'static str,
    pub colour: [f64; 3],
    pub intensity: f64,
    pub range: Option<f64>,
    /// `innerConeAngle` and `outerConeAngle`.
    pub spot: Option<[f64; 2]>,
}

/// `lux` is what a factor of 1 stands for.
pub(crate) fn to_gltf<'l>(lighting: &'l Lighting<'l>, lux: f64) -> Lights<'l, GltfLight> {
    let originals: Vec<_> =
        lighting.lights().iter().map(|light| Original::new(lighting, light, "glTF")).collect();
    let zone = |original: &Original<'_>| {
        original.shines().then(|| original.zone(fade(original).map(|fade| 2.0 * fade.outer)))
    };
    let zones: Vec<_> = originals.iter().map(|original| zone(original.as_ref()?)).collect();
    let (survey, mut losses) = (Survey::new(lighting, &zones), LightLosses::new(lighting));
    let placed = originals.iter().flatten().map(|original| {
        let light = convert(original, lux, &survey, &mut losses);
        original.place(light, light.signature())
    });
    Lights { placed: placed.collect(), losses: losses.finish(&survey) }
}

fn convert(
    original: &Original<'_>,
    lux: f64,
    survey: &Survey,
    losses: &mut LightLosses<'_>,
) -> GltfLight {
    let (fade, ranged) = (fade(original), original.ranged());
    let (colour, intensity) = match original.native {
        Some(native) => match native.law {
            Law::Constant(intensity) | Law::InverseSquare { intensity, .. } => {
                (native.colour, intensity)
            }
            Law::Linear => (native.colour, 1.0),
        },
        None => {
            losses.extras(original, false);
            let mut strength = 1.0;
            if let Some(ranged) = ranged.filter(|_| original.shines()) {
                strength = inverse_square(original, ranged, survey, losses);
                original.cone().inspect(|&cone| note_cone(original, cone, fade, losses));
            }
            let excess = original.diffuse().max_element().max(1.0);
            ((original.diffuse() / excess).into(), lux * strength * excess)
        }
    };
    let range =
        original.native.and_then(|native| native.range).or(ranged.map(|light| light.radius));
    GltfLight {
        kind: ranged.map_or("directional", |_| fade.map_or("point", |_| "spot")),
        colour,
        intensity: if original.shines() { intensity.min(f32::MAX.into()) } else { 0.0 },
        range: range.filter(|&range| ranged.is_some() && range > 0.0 && range < ENDLESS),
        spot: fade.map(|fade| [fade.inner, fade.outer]),
    }
}

/// The intensity that is most like a light's falloff.
fn inverse_square(
    original: &Original<'_>,
    light: &Ranged,
    survey: &Survey,
    losses: &mut LightLosses<'_>,
) -> f64 {
    let (radius, at) = (light.radius, survey.matching_distance(original.light, light.radius));
    let unit =
        Falloff::Native(Law::InverseSquare { intensity: 1.0, windowed: radius < ENDLESS }, radius);
    let (intensity, how) = match light.falloff {
        Falloff::Reciprocal([0.0, 0.0, c]) => (c.recip(), "it fades out towards its range".into()),
        falloff => (
            falloff.at(at) / unit.at(at),
            format!("it falls with the square of distance, and is right at {at:.2} m"),
        ),
    };
    // An inverse square has no brightest value, so the comparison starts some way out.
    let error = light.falloff.error(unit, intensity, [at / 2.0, radius.min(1000.0 * at)]);
    losses.approximate(original.light, "falloff", error, how);
    intensity
}

/// The cone in glTF, which has none that is wider than a hemisphere.
fn fade(original: &Original<'_>) -> Option<Fade> {
    if let Some(native) = original.native {
        return native.fade;
    }
    // π in single precision is a little more than π.
    let cone = original.cone().filter(|cone| cone.widths.max_element() as f32 <= PI as f32)?;
    let rate = cone.rates.min_element();
    let outer =
        (cone.widths.max_element() / 2.0).min(rate.abs().recip()).clamp(NARROWEST, FRAC_PI_2);
    let inner = outer * (1.0 - rate * outer).max(0.0).sqrt().min(HARD_EDGE);
    Some(Fade { inner, outer, exponent: 2.0 })
}

fn note_cone(
    original: &Original<'_>,
    cone: Cone,
    fade: Option<Fade>,
    losses: &mut LightLosses<'_>,
) {
    if fade.is_none() {
        let how = "its cone is wider than 180°, so it becomes a point light";
        losses.note(original.light, "cone-shape", Treatment::Approximated, how);
    }
    losses.round_cone(original.light, cone);
    if cone.rates != DVec2::ZERO {
        let (edge, how) = match fade {
            Some(fade) => {
                (DropOff::Native(fade), "its drop-off becomes a bright core with a soft edge")
            }
            None => (DropOff::Linear(DVec2::ZERO), "it is as bright in every direction"),
        };
        let error = DropOff::Linear(cone.rates).error(edge, cone.widths / 2.0);
        losses.approximate(original.light, "cone-edge", error, how.into());
    }
}

impl GltfLight {
    fn signature(&self) -> Signature {
        let squared =
            Law::InverseSquare { intensity: self.intensity, windowed: self.range.is_some() };
        let (law, spread) = match (self.kind, self.spot) {
            ("directional", _) => (Law::Constant(self.intensity), Spread::Directional),
            (_, Some([_, outer])) => (squared, Spread::Spot(2.0 * outer)),
            (_, None) => (squared, Spread::Point),
        };
        let fade = self.spot.map(|[inner, outer]| Fade { inner, outer, exponent: 2.0 });
        let attributes = serde_json::Map::new();
        let light = NativeLight {
            colour: self.colour,
            range: self.range,
            law,
            fade,
            shadows: None,
            attributes,
        };
        Signature::new(&light, spread, true)
    }
}
