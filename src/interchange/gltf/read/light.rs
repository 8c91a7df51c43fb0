//! KHR_lights_punctual.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::DVec3;
use serde_json::{Map, json};

use super::extensions::PUNCTUAL;
use super::json::Json;
use super::omissions::Omissions;
use super::{Checked, Within, element};
use crate::graph::{Fade, Law, Loss, NativeLight, Treatment};
use crate::interchange::import::{Light, LightKind, Stage};

/// Exporters that work in single precision round a right angle up to this.
const RIGHT_ANGLE: f64 = FRAC_PI_2 + 1e-7;

/// The share of the outer angle that a hard edge fades over. An export must have some.
const HARD_EDGE: f64 = 1e-6;

/// The lights that the file defines.
pub(super) struct Lights<'j> {
    given: &'j [Json],
    /// Each as it is at the origin of a visible node, or why it cannot be read.
    read: Vec<Result<Light, String>>,
    is_used: Vec<bool>,
}

impl<'j> Lights<'j> {
    /// Tells the stage of those that are doubtful or unread.
    pub fn new(root: &'j Json, stage: &mut Stage) -> Checked<Self> {
        let extension = root.extension(PUNCTUAL)?;
        let given = extension.map_or(Ok(&[][..]), |it| it.list("lights"))?;
        if extension.is_some() && given.is_empty() {
            return Err(
                "the `lights` array of KHR_lights_punctual is empty, which glTF forbids".into()
            );
        }
        let mut lights = Self { given, read: Vec::new(), is_used: vec![false; given.len()] };
        for (index, light) in given.iter().enumerate() {
            let name: String =
                light.open().and_then(|it| it.need("type")).within("lights", index)?;
            let mut warn = |fault: &str| stage.warnings.push(format!("lights[{index}]: {fault}"));
            let light = read(light, &name, &mut warn).within("lights", index)?;
            let light = light
                .ok_or_else(|| format!("its type {name:?} is none of point, spot and directional"));
            if let Err(cause) = &light {
                stage.unread_lights.push(format!("lights[{index}] is left out: {cause}"));
            }
            lights.read.push(light);
        }
        Ok(lights)
    }

    /// The light that a node refers to, unless its type is unknown.
    pub fn place(&mut self, index: usize) -> Checked<Option<Light>> {
        let light = element(&self.read, "lights", index)?.as_ref().ok().cloned();
        self.is_used[index] = true;
        Ok(light)
    }

    /// Names each light that is not in the scene, which covers all that it says.
    pub fn note_unused(&self, omissions: &mut Omissions) {
        for (index, (light, read)) in self.given.iter().zip(&self.read).enumerate() {
            let message = match read {
                Ok(_) if self.is_used[index] => continue,
                Ok(_) => "no node of the scene has this light",
                Err(cause) => cause,
            };
            light.mark();
            let name = light.glance("name").ok().flatten().unwrap_or(format!("lights[{index}]"));
            omissions.named.push(Loss::new("light", Treatment::Dropped, Some(name), message));
        }
    }
}

fn read(light: &Json, type_name: &str, warn: &mut dyn FnMut(&str)) -> Checked<Option<Light>> {
    let (kind, fade) = match type_name {
        "point" => (LightKind::Point, None),
        "directional" => (LightKind::Directional, None),
        "spot" => {
            let fade =
                fade(light.object("spot")?.ok_or("it is a spot, but has no `spot` object")?, warn)?;
            (LightKind::Spot(fade.outer), Some(fade))
        }
        _ => return Ok(None),
    };
    let colour: [f64; 3] = light.get("color")?.unwrap_or([1.0; 3]);
    let intensity: f64 = light.get("intensity")?.unwrap_or(1.0);
    let range = light.get::<f64>("range")?.filter(|_| kind != LightKind::Directional);
    let original = light.peek("extras").map_or(Ok(None), |extras| extras.get("sedris"))?;
    // An export makes its lights' names up.
    let name: Option<String> =
        if original.is_some() { light.get("name")? } else { light.glance("name")? };
    if !colour.iter().all(|channel| (0.0..=1.0).contains(channel)) {
        return Err(format!("its color is {colour:?}, and each channel must be from 0 to 1"));
    }
    if intensity < 0.0 {
        return Err(format!("its intensity is {intensity}, and may not be negative"));
    }
    if let Some(range) = range.filter(|&range| range <= 0.0) {
        return Err(format!("its range is {range}, and must be above 0 or absent"));
    }
    let law = match kind {
        LightKind::Directional => Law::Constant(intensity),
        _ => Law::InverseSquare { intensity, windowed: range.is_some() },
    };
    let attributes = [
        ("name", json!(name)),
        ("type", json!(type_name)),
        ("color", json!(colour)),
        ("intensity", json!(intensity)),
        ("range", json!(range)),
        ("innerConeAngle", json!(fade.map(|fade| fade.inner))),
        ("outerConeAngle", json!(fade.map(|fade| fade.outer))),
    ];
    let given = attributes.into_iter().filter(|(_, value)| !value.is_null());
    let attributes: Map<_, _> = given.map(|(name, value)| (name.into(), value)).collect();
    Ok(Some(Light {
        name,
        kind,
        position: DVec3::ZERO,
        direction: DVec3::NEG_Z,
        up: DVec3::Y,
        is_active: true,
        native: NativeLight { colour, range, law, fade, shadows: None, attributes },
        original,
    }))
}

fn fade(spot: &Json, warn: &mut dyn FnMut(&str)) -> Checked<Fade> {
    let inner: f64 = spot.get("innerConeAngle")?.unwrap_or(0.0);
    let outer = spot.get("outerConeAngle")?.unwrap_or(FRAC_PI_4);
    if 0.0 <= inner && inner < outer * (1.0 + HARD_EDGE) && outer <= RIGHT_ANGLE {
        if inner >= outer {
            warn(
                "its innerConeAngle equals its outerConeAngle, which glTF forbids; it has a hard edge",
            );
        }
        let outer = outer.min(FRAC_PI_2);
        return Ok(Fade { inner: inner.min(outer * (1.0 - HARD_EDGE)), outer, exponent: 2.0 });
    }
    Err(format!(
        "its innerConeAngle is {inner} and its outerConeAngle {outer}; \
         they are half angles in radians, with 0 ≤ inner < outer ≤ π/2"
    ))
}
