//! The stage's nodes, and a leaf for each light.

use std::borrow::Cow;

use glam::{DAffine3, DMat3, DQuat, DVec3};
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};

use super::LIGHTS;
use crate::interchange::export::lights::{GltfLight, Placed};
use crate::interchange::export::{Stage, StagedLight, name, shear};

#[derive(Default, Serialize)]
pub(super) struct NodeJson<'s> {
    name: Cow<'s, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    translation: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rotation: Option<[f64; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scale: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mesh: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    extensions: Option<Value>,
}

pub(super) struct Nodes<'s> {
    /// The stage's come first, and keep their numbers.
    pub nodes: Vec<NodeJson<'s>>,
    /// The lights that the leaves refer to. Placements that are alike share one.
    pub definitions: Vec<Value>,
}

impl<'s> Nodes<'s> {
    pub fn new(stage: &'s Stage<'_>, lights: &[Placed<'_, GltfLight>]) -> Self {
        let nodes = stage.nodes.iter().map(|node| NodeJson {
            mesh: node.mesh,
            children: node.children.clone(),
            ..NodeJson::new(node.name.as_str().into(), node.matrix)
        });
        let (mut nodes, mut definitions): (Vec<_>, _) = (nodes.collect(), IndexMap::new());
        for placed in lights {
            let staged = &stage.lights[placed.light.index];
            let name = light_name(placed);
            let definition = definition(&name, placed);
            let entry = definitions.entry(definition.to_string());
            let extensions = Some(json!({ LIGHTS: { "light": entry.index() } }));
            entry.or_insert(definition);

            let (mut parent, mut matrix) = (staged.node, leaf_matrix(staged, stage));
            if let Some([first, second]) = shear::split(matrix) {
                parent =
                    adopt(&mut nodes, parent, NodeJson::new(format!("{name} shear").into(), first));
                matrix = second;
            }
            adopt(
                &mut nodes,
                parent,
                NodeJson { extensions, ..NodeJson::new(name.into(), matrix) },
            );
        }
        Self { nodes, definitions: definitions.into_values().collect() }
    }
}

/// A light that points undoes any scale above it, since that would skew its axes.
fn leaf_matrix(light: &StagedLight<'_>, stage: &Stage<'_>) -> DAffine3 {
    let inward = stage.nodes[light.node].to_stage.inverse();
    DAffine3::from_mat3_translation(
        light.axes.map_or(DMat3::IDENTITY, |axes| inward.matrix3 * axes),
        light.position.map_or(DVec3::ZERO, |position| inward.transform_point3(position)),
    )
}

fn adopt<'s>(nodes: &mut Vec<NodeJson<'s>>, parent: usize, child: NodeJson<'s>) -> usize {
    let index = nodes.len();
    nodes[parent].children.push(index);
    nodes.push(child);
    index
}

impl<'s> NodeJson<'s> {
    fn new(name: Cow<'s, str>, matrix: DAffine3) -> Self {
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        let rotation = rotation.normalize() * 1f64.copysign(rotation.w);
        Self {
            name,
            translation: stated(translation.into(), DVec3::ZERO.into()),
            rotation: stated(rotation.into(), DQuat::IDENTITY.into()),
            // A scale may be tiny, so only one that is about 1 is rounded.
            scale: stated(scale.into(), DVec3::ONE.into()).map(|rounded| {
                if scale.abs().min_element() < 1e-3 { scale.into() } else { rounded }
            }),
            ..Self::default()
        }
    }
}

/// The numbers without the noise of arithmetic, unless they are glTF's default.
fn stated<const N: usize>(numbers: [f64; N], default: [f64; N]) -> Option<[f64; N]> {
    Some(numbers.map(|number| (number * 1e12).round() / 1e12 + 0.0)).filter(|it| *it != default)
}

fn light_name(placed: &Placed<'_, GltfLight>) -> String {
    let own = placed.light.native.and_then(|native| native.attributes.get("name")?.as_str());
    own.filter(|own| !own.is_empty()).map_or_else(|| name(placed.light.source()), Into::into)
}

fn definition(name: &str, placed: &Placed<'_, GltfLight>) -> Value {
    let GltfLight { kind, colour, intensity, range, spot } = placed.foreign;
    let mut light = json!({
        "name": name,
        "type": kind,
        "color": colour,
        "intensity": intensity,
        "extras": { "sedris": placed.drm },
    });
    if let Some(range) = range {
        light["range"] = range.into();
    }
    if let Some([inner, outer]) = spot {
        light["spot"] = json!({ "innerConeAngle": inner, "outerConeAngle": outer });
    }
    light
}
