//! Lights of SceneGraph3D.

use glam::{DVec2, DVec3};

use super::losses::LightLosses;
use super::original::Original;
use super::survey::Survey;
use super::{Lights, Placed};
use crate::graph::{Law, NativeLight, Treatment};
use crate::interchange::drm_light::{Signature, Spread};
use crate::light::attenuation::LINEAR_FIT;
use crate::light::{DropOff, Falloff, Light, Lighting, Ranged};

/// How many scene radii away an Infinite Light stands.
const FAR: f64 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SceneLight {
    pub spread: Spread,
    pub active: bool,
    pub colour: [f64; 3],
    pub attenuation: bool,
    /// In XEngine, this over the square of distance takes the place of `attenuation`.
    pub flux: Option<f64>,
    /// In metres, in the scene.
    pub range: f64,
    /// How far ahead of the light its target is, in metres.
    pub aim: f64,
    /// What it adds to the world's `ambient`.
    pub ambient: [f64; 3],
}

/// A light that is `restored` is written as it was read, so only its scope can be lost.
pub(crate) fn to_scenegraph<'l>(
    lighting: &'l Lighting<'l>,
    is_xengine: bool,
    restored: impl Fn(&Light<'_>) -> bool,
) -> Lights<'l, SceneLight> {
    let originals: Vec<_> = lighting
        .lights()
        .iter()
        .map(|light| Original::new(lighting, light, "SceneGraph3D"))
        .collect();
    let zone = |original: &Original<'_>| {
        original.shines().then(|| original.zone(original.cone().map(|c| c.widths.max_element())))
    };
    let zones: Vec<_> = originals.iter().map(|original| zone(original.as_ref()?)).collect();
    let (survey, mut losses) = (Survey::new(lighting, &zones), LightLosses::new(lighting));
    let placed = originals.iter().flatten().filter(|o| !restored(o.light)).map(|original| {
        let bounds = survey.bounds(lighting.scene().branch(original.light.branch).scene);
        match original.ranged() {
            Some(light) => ranged(original, light, is_xengine, bounds, &survey, &mut losses),
            None => infinite(original, is_xengine, bounds.unwrap_or_default(), &mut losses),
        }
    });
    Lights { placed: placed.collect(), losses: losses.finish(&survey) }
}

fn infinite<'l>(
    original: &Original<'l>,
    is_xengine: bool,
    [low, high]: [DVec3; 2],
    losses: &mut LightLosses<'_>,
) -> Placed<'l, SceneLight> {
    let radius = (low.distance(high) / 2.0).max(1.0);
    let is_global = original.shines() && !original.source.apply_to_children();
    losses.extras(original, is_global);
    if original.shines() {
        let how = "it stands 100 scene radii away, so its direction errs by up to 0.6°";
        losses.note(original.light, "infinite-light", Treatment::Approximated, how);
    }
    let light = SceneLight {
        spread: Spread::Directional,
        active: original.shines(),
        colour: original.diffuse().into(),
        attenuation: false,
        flux: is_xengine.then_some(1.0),
        range: (FAR + 2.0) * radius,
        aim: FAR * radius,
        ambient: if is_global { original.colours[0] } else { [0.0; 3] },
    };
    let mut placed = original.place(light, light.signature());
    placed.pose.translation = low.midpoint(high) + light.aim * placed.pose.z_axis;
    placed
}

fn ranged<'l>(
    original: &Original<'l>,
    light: &Ranged,
    is_xengine: bool,
    bounds: Option<[DVec3; 2]>,
    survey: &Survey,
    losses: &mut LightLosses<'_>,
) -> Placed<'l, SceneLight> {
    // A light with no radius is off, but the engine divides by its range all the same.
    let range = if light.radius > 0.0 { light.radius } else { 1.0 };
    let at = survey.matching_distance(original.light, range);
    let flux = is_xengine.then(|| (at * at * light.falloff.at(at)).min(f32::MAX.into()));
    let squared = |intensity| (Law::InverseSquare { intensity, windowed: false }, 1.0);
    let (law, gain) = flux.map_or_else(|| fit(light.falloff, range, at), squared);
    losses.extras(original, false);
    if original.shines() {
        // Without a constant factor there is no brightest value to start the comparison from.
        let near = if is_xengine || matches!(light.falloff, Falloff::Reciprocal([0.0, ..])) {
            at / 2.0
        } else {
            0.0
        };
        let span = [near, range.min(1000.0 * at)];
        let error = light.falloff.error(Falloff::Native(law, range), gain, span);
        let how = match law {
            Law::Linear => format!("it falls in a straight line from {gain:.3} to 0 at its range"),
            Law::InverseSquare { .. } => {
                format!("it falls with the square of distance, and is right at {at:.2} m")
            }
            Law::Constant(_) => format!("it is {gain:.3} at any distance"),
        };
        losses.approximate(original.light, "falloff", error, how);
        let reach = bounds
            .map_or(0.0, |[low, high]| (light.position - low).max(high - light.position).length());
        if law != Law::Linear && reach > range {
            let how = "the engine lets a light without attenuation shine past its range";
            losses.note(original.light, "range", Treatment::Approximated, how);
        }
        if let Some(cone) = original.cone() {
            losses.round_cone(original.light, cone);
            let error =
                DropOff::Linear(cone.rates).error(DropOff::Linear(DVec2::ZERO), cone.widths / 2.0);
            losses.approximate(
                original.light,
                "cone-edge",
                error,
                "it is as bright across its cone".into(),
            );
        }
    }
    let light = SceneLight {
        spread: original
            .cone()
            .map_or(Spread::Point, |cone| Spread::Spot(cone.widths.max_element())),
        active: original.shines(),
        colour: (original.diffuse() * gain).min(DVec3::splat(f32::MAX.into())).into(),
        attenuation: law == Law::Linear,
        flux,
        range,
        aim: 1.0,
        ambient: [0.0; 3],
    };
    original.place(light, light.signature())
}

/// The law, and the gain on its colour, that are most like a falloff `at` a distance.
fn fit(falloff: Falloff, range: f64, at: f64) -> (Law, f64) {
    match falloff {
        Falloff::Reciprocal([a, 0.0, c]) if (c * range * range / a - LINEAR_FIT).abs() < 1e-4 => {
            (Law::Linear, a.recip())
        }
        _ if falloff.at(range) >= falloff.at(0.0) / 2.0 => (Law::Constant(1.0), falloff.at(at)),
        _ => (Law::Linear, falloff.at(at) / (1.0 - at / range)),
    }
}

impl SceneLight {
    fn signature(&self) -> Signature {
        let light = NativeLight {
            colour: self.colour,
            range: Some(self.range),
            shadows: None,
            law: match self.flux {
                Some(intensity) if self.spread != Spread::Directional => {
                    Law::InverseSquare { intensity, windowed: false }
                }
                _ if self.attenuation => Law::Linear,
                _ => Law::Constant(1.0),
            },
            fade: None,
            attributes: serde_json::Map::new(),
        };
        Signature::new(&light, self.spread, self.active)
    }
}

#[cfg(test)]
#[test]
fn each_kind_of_falloff_has_its_fit() {
    let fit = |factors| fit(Falloff::Reciprocal(factors), 20.0, 5.0);
    assert_eq!(fit([0.5, 0.0, 0.5 * 6.76 / 400.0]), (Law::Linear, 2.0));
    assert_eq!(fit([1.0, 0.05, 0.0]), (Law::Constant(1.0), 0.8));
    assert_eq!(fit([0.0, 0.0, 1.0]), (Law::Linear, 0.04 / 0.75));
}
