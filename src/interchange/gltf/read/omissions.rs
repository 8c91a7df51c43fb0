//! What a glTF file has that its transmittal does not.

use serde_json::Value;

use super::nodes::SceneNode;
use super::{EXTENSIONS, json};
use crate::graph::{Loss, Treatment};
use crate::interchange::import::{Light, Stage};

/// `see_through` counts the primitives that have a vertex whose alpha is below 1.
pub(super) fn losses(
    header: &json::Header,
    root: &json::Root,
    scene_nodes: &[SceneNode],
    stage: &Stage,
    see_through: usize,
) -> Vec<Loss> {
    let dropped = |kind, message: String| Loss::new(kind, Treatment::Dropped, None, message);
    let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let is_hidden = |it: &&SceneNode| !it.is_visible && root.nodes[it.index].mesh.is_some();
    let is_shiny = |material: &&json::Material| {
        let surface = &material.pbr_metallic_roughness;
        surface.metallic_factor != Some(0.0) || surface.roughness_factor.is_some_and(|it| it < 1.0)
    };
    let unused_meshes = stage.meshes.iter().filter(|mesh| mesh.submeshes.is_empty()).count();
    let placed = stage.nodes.iter().flat_map(|node| &node.lights);
    let is_named = |it: &&Light| it.original.is_none() && it.native.attributes.contains_key("name");
    let named_lights = placed.filter(is_named).count();
    let counts = [
        ("animation", "animations, so nodes are at rest", root.animations.len()),
        ("animation", "skins, so meshes are as they were modelled", root.skins.len()),
        ("animation", "morph targets", primitives.map(|it| it.targets.len()).sum()),
        ("name", "lights' names, which a Light Source has no field for", named_lights),
        ("camera", "cameras", root.cameras.len()),
        ("texture", "textures", root.textures.len()),
        (
            "material",
            "materials' metalness and gloss",
            root.materials.iter().filter(is_shiny).count(),
        ),
        ("material", "the vertex alpha of primitives", see_through),
        ("extras", "other programs' extras", foreign_extras(header, root)),
        ("scene", "scenes other than the default", root.scenes.len().saturating_sub(1)),
        ("scene", "nodes outside the default scene", root.nodes.len() - scene_nodes.len()),
        ("geometry", "the meshes of hidden nodes", scene_nodes.iter().filter(is_hidden).count()),
        ("geometry", "meshes that nothing shows", unused_meshes),
    ];
    let counted = counts.into_iter().filter(|&(.., count)| count > 0);
    let mut losses: Vec<_> = counted
        .map(|(kind, what, count)| dropped(kind, format!("left out: {what} ({count})")))
        .collect();

    let unknown = header.extensions_used.iter().filter(|name| !EXTENSIONS.contains(&name.as_str()));
    losses.extend(unknown.map(|name| dropped("extension", format!("{name} is ignored"))));
    if let Some(origin) = header.asset.extras.pointer("/sedris/origin") {
        let message = format!("the scene stays in its local frame, whose origin was {origin}");
        losses.push(dropped("origin", message));
    }
    losses.extend(lights(root, scene_nodes));
    losses
}

/// How many parts of the file have `extras` other than those that an export writes.
fn foreign_extras(header: &json::Header, root: &json::Root) -> usize {
    let lights = root.extensions.punctual.iter().flat_map(|it| &it.lights);
    let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let all = ([&header.asset.extras, &root.extras].into_iter())
        .chain(root.scenes.iter().map(|it| &it.extras))
        .chain(root.nodes.iter().map(|it| &it.extras))
        .chain(root.meshes.iter().map(|it| &it.extras))
        .chain(primitives.map(|it| &it.extras))
        .chain(root.materials.iter().map(|it| &it.extras))
        .chain(lights.map(|it| &it.extras));
    let is_foreign = |extras: &&Value| match extras {
        Value::Object(members) => members.keys().any(|key| key != "sedris"),
        other => !other.is_null(),
    };
    all.filter(is_foreign).count()
}

fn lights(root: &json::Root, scene_nodes: &[SceneNode]) -> impl Iterator<Item = Loss> {
    let lights = root.extensions.punctual.as_ref().map_or(&[][..], |it| &it.lights);
    let mut is_used = vec![false; lights.len()];
    let uses =
        scene_nodes.iter().filter_map(|it| root.nodes[it.index].extensions.punctual.as_ref());
    uses.for_each(|used| is_used[used.light] = true);
    lights.iter().zip(is_used).enumerate().filter_map(|(index, (light, is_used))| {
        let message = match light.kind.as_str() {
            "point" | "spot" | "directional" if is_used => return None,
            "point" | "spot" | "directional" => "no node of the scene has this light".into(),
            other => format!("its type {other:?} is none of point, spot and directional"),
        };
        let name = light.name.clone().unwrap_or_else(|| format!("lights[{index}]"));
        Some(Loss::new("light", Treatment::Dropped, Some(name), message))
    })
}
