//! The parts of glTF's JSON that are read. Numbers stay in double precision.

use std::collections::BTreeMap;

use serde::de::{DeserializeOwned, Error, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// The version and extensions, which are read first to decide whether the rest can be understood.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a glTF document")]
pub(super) struct Header {
    pub asset: Asset,
    #[serde(default)]
    pub extensions_required: Vec<String>,
    #[serde(default)]
    pub extensions_used: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Asset {
    pub version: String,
    pub min_version: Option<String>,
    pub generator: Option<String>,
    pub copyright: Option<String>,
    #[serde(default)]
    pub extras: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Root {
    #[serde(default, deserialize_with = "whole")]
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<GltfNode>,
    pub meshes: Vec<Mesh>,
    pub materials: Vec<Material>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<BufferView>,
    pub buffers: Vec<Buffer>,
    pub extensions: RootExtensions,
    pub animations: Vec<IgnoredAny>,
    pub cameras: Vec<IgnoredAny>,
    pub skins: Vec<IgnoredAny>,
    pub textures: Vec<IgnoredAny>,
    pub extras: Value,
}

#[derive(Default, Deserialize)]
pub(super) struct RootExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub punctual: Option<Lights>,
}

#[derive(Deserialize)]
pub(super) struct Lights {
    pub lights: Vec<Light>,
}

#[derive(Deserialize)]
pub(super) struct Light {
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub kind: String,
    pub color: Option<[f64; 3]>,
    pub intensity: Option<f64>,
    pub range: Option<f64>,
    pub spot: Option<Spot>,
    #[serde(default)]
    pub extras: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Spot {
    pub inner_cone_angle: Option<f64>,
    pub outer_cone_angle: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    #[serde(deserialize_with = "whole")]
    pub nodes: Vec<usize>,
    pub extras: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct GltfNode {
    pub name: Option<String>,
    #[serde(deserialize_with = "whole")]
    pub children: Vec<usize>,
    pub matrix: Option<[f64; 16]>,
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    #[serde(default, deserialize_with = "whole")]
    pub mesh: Option<usize>,
    pub extensions: NodeExtensions,
    pub extras: Value,
}

#[derive(Default, Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub punctual: Option<NodeLight>,
    #[serde(rename = "KHR_node_visibility")]
    pub visibility: Option<Visibility>,
}

#[derive(Deserialize)]
pub(super) struct NodeLight {
    #[serde(deserialize_with = "whole")]
    pub light: usize,
}

#[derive(Deserialize)]
pub(super) struct Visibility {
    pub visible: Option<bool>,
}

#[derive(Deserialize)]
pub(super) struct Mesh {
    pub name: Option<String>,
    pub primitives: Vec<Primitive>,
    #[serde(default)]
    pub extras: Value,
}

#[derive(Deserialize)]
pub(super) struct Primitive {
    #[serde(deserialize_with = "whole")]
    pub attributes: BTreeMap<String, usize>,
    #[serde(default, deserialize_with = "whole")]
    pub indices: Option<usize>,
    #[serde(default, deserialize_with = "whole")]
    pub material: Option<usize>,
    #[serde(default, deserialize_with = "whole")]
    pub mode: Option<u32>,
    #[serde(default)]
    pub targets: Vec<IgnoredAny>,
    #[serde(default)]
    pub extras: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Material {
    pub pbr_metallic_roughness: Surface,
    pub emissive_factor: Option<[f64; 3]>,
    pub emissive_texture: Option<IgnoredAny>,
    pub alpha_mode: Option<String>,
    pub double_sided: bool,
    pub extras: Value,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Surface {
    pub base_color_factor: Option<[f64; 4]>,
    pub metallic_factor: Option<f64>,
    pub roughness_factor: Option<f64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    #[serde(default, deserialize_with = "whole")]
    pub buffer_view: Option<usize>,
    #[serde(default, deserialize_with = "whole")]
    pub byte_offset: usize,
    #[serde(deserialize_with = "whole")]
    pub component_type: u32,
    #[serde(default)]
    pub normalized: bool,
    #[serde(deserialize_with = "whole")]
    pub count: usize,
    #[serde(rename = "type")]
    pub kind: String,
    pub sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    #[serde(deserialize_with = "whole")]
    pub count: usize,
    pub indices: SparseIndices,
    pub values: SparseValues,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparseIndices {
    #[serde(deserialize_with = "whole")]
    pub buffer_view: usize,
    #[serde(default, deserialize_with = "whole")]
    pub byte_offset: usize,
    #[serde(deserialize_with = "whole")]
    pub component_type: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparseValues {
    #[serde(deserialize_with = "whole")]
    pub buffer_view: usize,
    #[serde(default, deserialize_with = "whole")]
    pub byte_offset: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BufferView {
    #[serde(deserialize_with = "whole")]
    pub buffer: usize,
    #[serde(default, deserialize_with = "whole")]
    pub byte_offset: usize,
    #[serde(deserialize_with = "whole")]
    pub byte_length: usize,
    #[serde(default, deserialize_with = "whole")]
    pub byte_stride: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Buffer {
    pub uri: Option<String>,
    #[serde(deserialize_with = "whole")]
    pub byte_length: usize,
}

/// Reads an integer, or a list or map of them. glTF lets one be written as `3.0` or `3e0`.
fn whole<'de, D: Deserializer<'de>, T: DeserializeOwned>(input: D) -> Result<T, D::Error> {
    let mend = |number: &mut Value| {
        if let Some(real) = number.as_f64().filter(|&it| number.is_f64() && it as u64 as f64 == it)
        {
            *number = (real as u64).into();
        }
    };
    let mut value = Value::deserialize(input)?;
    match &mut value {
        Value::Array(list) => list.iter_mut().for_each(mend),
        Value::Object(map) => map.values_mut().for_each(mend),
        single => mend(single),
    }
    T::deserialize(value).map_err(D::Error::custom)
}
