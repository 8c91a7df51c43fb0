//! What a `light` element means. The reader imports this, and the writer compares a transmittal's
//! lights with it to tell whether they were edited.

use glam::{DAffine3, DVec3};
use serde_json::{Map, json};

use super::attributes::{Dialect, Tag, Values};
use super::resolve::up;
use crate::graph::{Fade, Law, NativeLight, NativeShadows};
use crate::interchange::import::{Light, LightKind};

/// The attribute in which an export stores the DRM's own fields. Engines ignore it.
pub(super) const ORIGINAL: &str = "sedris";

/// The light in its element's frame, which `to_scene` maps to the scene's. That and `is_active`
/// come from its [`ResolvedElement`](super::resolve::ResolvedElement).
pub(super) fn light(values: Values<'_>, to_scene: DAffine3, is_active: bool) -> Light {
    let size = |name| values.float(name).unwrap_or_default().max(0.0);
    let half_angle = |name| (size(name).min(360.0) / 2.0).to_radians();
    let position = values.vector("position");
    let aim = Some(values.vector("target") - position).filter(|aim| aim.length() > 0.0);
    let direction = aim.unwrap_or(DVec3::NEG_Z);
    let stretch = to_scene.transform_vector3(direction).length() / direction.length();
    let range = (size(values.either("far_range", "range")) * stretch).min(f32::MAX.into());

    let kind = kind(values, half_angle(values.either("aperture", "apperture")));
    let law = match (values.dialect, kind) {
        (Dialect::XEngine, LightKind::Directional) => Law::Constant(size("flux")),
        (Dialect::XEngine, _) => Law::InverseSquare { intensity: size("flux"), windowed: false },
        (_, LightKind::Point | LightKind::Spot(_)) if values.is_set("attenuation") => Law::Linear,
        _ => Law::Constant(1.0),
    };
    let fade = match (kind, values.float("penumbra").map(|_| half_angle("penumbra"))) {
        (LightKind::Spot(outer), Some(inner)) if inner < outer => {
            Some(Fade { inner, outer, exponent: size("spotlight_exponent") })
        }
        _ => None,
    };
    Light {
        name: values.element.get("name").map(str::to_owned),
        kind,
        position,
        direction,
        up: up(direction.normalize()),
        is_active,
        native: NativeLight {
            colour: values.vector("color").max(DVec3::ZERO).into(),
            range: (kind != LightKind::Directional).then_some(range),
            law,
            fade,
            shadows: Some(NativeShadows {
                is_cast: values.is_set("shadows"),
                near: size("near_range") * stretch,
                diameter: size("size") * stretch,
            }),
            attributes: attributes(values),
        },
        original: values.element.get(ORIGINAL).and_then(|text| serde_json::from_str(text).ok()),
    }
}

/// Whether `type` starts with one of these words. The engine's manual does not list its values.
pub(super) fn type_says(values: Values<'_>, words: &[&str]) -> bool {
    let written = values.element.get("type").unwrap_or_default().trim().to_ascii_lowercase();
    words.iter().any(|word| written.starts_with(word))
}

fn kind(values: Values<'_>, half_angle: f64) -> LightKind {
    // Whatever `conical` says, a shadow map leaves all outside its frustum dark.
    let is_confined = values.element.get("conical").is_none() || values.is_set("shadows");
    if values.is_set("conical") || type_says(values, &["spot"]) && is_confined {
        LightKind::Spot(half_angle)
    } else if type_says(values, &["directional", "parallel"]) {
        LightKind::Directional
    } else {
        LightKind::Point
    }
}

fn attributes(values: Values<'_>) -> Map<String, serde_json::Value> {
    let all = Tag::of(values.element).into_iter().flat_map(|tag| tag.attributes(values.dialect));
    let typed = |&(name, ..): &(&'static str, _, _)| {
        let range = values.either("far_range", "range");
        let value = match name {
            "range" | "far_range" => values.get(range),
            "aperture" | "apperture" => values.get(values.either("aperture", "apperture")),
            "glow_radius" => values.get(name).or_else(|| values.get(range)),
            _ => values.get(name),
        };
        (name.to_owned(), json!(value))
    };
    all.map(typed).collect()
}
