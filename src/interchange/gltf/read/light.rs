//! KHR_lights_punctual.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::DVec3;
use serde_json::{Map, json};

use super::{Checked, Within, json};
use crate::graph::{Fade, Law, NativeLight};
use crate::interchange::import::{Light, LightKind};

/// Exporters that work in single precision round a right angle up to this.
const RIGHT_ANGLE: f64 = FRAC_PI_2 + 1e-7;

/// Every light, as it is at the origin of a visible node. One of an unknown type is `None`.
pub(super) fn read_all(root: &json::Root) -> Checked<Vec<Option<Light>>> {
    let Some(json::Lights { lights }) = &root.extensions.punctual else { return Ok(Vec::new()) };
    if lights.is_empty() {
        return Err("the `lights` array of KHR_lights_punctual is empty, which glTF forbids".into());
    }
    lights.iter().enumerate().map(|(index, light)| read(light).within("lights", index)).collect()
}

/// A sentence for each light that [`read_all`] passed over.
pub(super) fn unread(root: &json::Root, read: &[Option<Light>]) -> Vec<String> {
    let given = root.extensions.punctual.iter().flat_map(|it| &it.lights);
    let unread = given.zip(read).enumerate().filter(|(_, (_, read))| read.is_none());
    let sentence = |(index, (light, _)): (usize, (&json::Light, _))| {
        let kind = &light.kind;
        format!(
            "lights[{index}] is left out: its type {kind:?} is none of point, spot and directional"
        )
    };
    unread.map(sentence).collect()
}

fn read(light: &json::Light) -> Checked<Option<Light>> {
    let (kind, fade) = match light.kind.as_str() {
        "point" => (LightKind::Point, None),
        "directional" => (LightKind::Directional, None),
        "spot" => {
            let fade = fade(light.spot.as_ref().ok_or("it is a spot, but has no `spot` object")?)?;
            (LightKind::Spot(fade.outer), Some(fade))
        }
        _ => return Ok(None),
    };
    let (colour, intensity) = (light.color.unwrap_or([1.0; 3]), light.intensity.unwrap_or(1.0));
    let range = light.range.filter(|_| kind != LightKind::Directional);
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
        ("name", json!(light.name)),
        ("type", json!(light.kind)),
        ("color", json!(colour)),
        ("intensity", json!(intensity)),
        ("range", json!(range)),
        ("innerConeAngle", json!(fade.map(|fade| fade.inner))),
        ("outerConeAngle", json!(fade.map(|fade| fade.outer))),
    ];
    let given = attributes.into_iter().filter(|(_, value)| !value.is_null());
    let attributes: Map<_, _> = given.map(|(name, value)| (name.into(), value)).collect();
    Ok(Some(Light {
        name: light.name.clone(),
        kind,
        position: DVec3::ZERO,
        direction: DVec3::NEG_Z,
        up: DVec3::Y,
        is_active: true,
        native: NativeLight { colour, range, law, fade, attributes },
        original: light.extras.get("sedris").cloned(),
    }))
}

fn fade(spot: &json::Spot) -> Checked<Fade> {
    let inner = spot.inner_cone_angle.unwrap_or(0.0);
    let outer = spot.outer_cone_angle.unwrap_or(FRAC_PI_4);
    if 0.0 <= inner && inner < outer && outer <= RIGHT_ANGLE {
        return Ok(Fade { inner, outer: outer.min(FRAC_PI_2), exponent: 2.0 });
    }
    Err(format!(
        "its innerConeAngle is {inner} and its outerConeAngle {outer}; \
         they are half angles in radians, with 0 ≤ inner < outer ≤ π/2"
    ))
}
