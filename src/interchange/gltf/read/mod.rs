//! Reads glTF 2.0, as JSON or GLB.

mod accessor;
mod buffers;
mod json;
mod light;
mod mesh;
mod nodes;
mod omissions;

use std::fmt::Display;
use std::path::Path;

use serde::de::DeserializeOwned;

use self::accessor::BufferViews;
use self::mesh::MeshReader;
use self::nodes::SceneNode;
use crate::graph::Document;
use crate::interchange::import::{ImportedNode, Light, Mesh, Settings, Stage};

/// The extensions that are understood.
const EXTENSIONS: [&str; 3] =
    ["KHR_lights_punctual", "KHR_mesh_quantization", "KHR_node_visibility"];

/// The place in the file, and what is wrong there.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct GltfError(String);

type Checked<T> = Result<T, String>;

/// `path` says where the file's buffers are.
pub(crate) fn read(path: &Path, file: &[u8], settings: &Settings) -> Result<Document, GltfError> {
    let built = stage(path, file).and_then(|stage| stage.build(path, settings));
    Ok(built.map_err(GltfError)?.into_document(path))
}

fn stage(path: &Path, file: &[u8]) -> Checked<Stage> {
    let (text, binary) = buffers::unpack(file)?;
    let header: json::Header = parse(text)?;
    check_header(&header)?;
    let root: json::Root = parse(text)?;
    let lights = light::read_all(&root)?;
    let scene_nodes = nodes::of_default_scene(&root)?;
    let node =
        |scene_node: &SceneNode| node(&root, scene_node, &lights).within("nodes", scene_node.index);
    let nodes: Vec<_> = scene_nodes.iter().map(node).collect::<Checked<_>>()?;

    let buffers = buffers::load(&root.buffers, binary, path.parent().unwrap_or(path))?;
    let mut reader =
        MeshReader::new(&root, BufferViews { views: &root.buffer_views, buffers: &buffers }, text);
    let mut meshes: Vec<Option<Mesh>> = root.meshes.iter().map(|_| None).collect();
    for index in nodes.iter().filter_map(|node| node.mesh) {
        if meshes[index].is_none() {
            meshes[index] = Some(reader.read(&root.meshes[index]).within("meshes", index)?);
        }
    }
    let json::Asset { version, generator, copyright, .. } = &header.asset;
    let mut stage = Stage {
        format: "glTF",
        detail: generator.as_ref().map_or(version.clone(), |by| format!("{version}, by {by}")),
        copyright: copyright.clone(),
        nodes,
        meshes: meshes.into_iter().map(Option::unwrap_or_default).collect(),
        unread_lights: light::unread(&root, &lights),
        ..Stage::default()
    };
    stage.losses = omissions::losses(&header, &root, &scene_nodes, &stage, reader.see_through);
    Ok(stage)
}

fn parse<T: DeserializeOwned>(text: &[u8]) -> Checked<T> {
    serde_json::from_slice(text).map_err(|error| format!("it is not valid glTF: {error}"))
}

fn check_header(header: &json::Header) -> Checked<()> {
    let json::Asset { version, min_version, .. } = &header.asset;
    let newer = min_version.as_ref().filter(|&least| least != "2.0");
    if let Some(version) = newer.or((!version.starts_with("2.")).then_some(version)) {
        return Err(format!("it needs glTF version {version:?}, and only 2.0 is read"));
    }
    let required = header.extensions_required.iter().map(String::as_str);
    match &required.filter(|name| !EXTENSIONS.contains(name)).collect::<Vec<_>>()[..] {
        [] => Ok(()),
        unknown => Err(format!(
            "it requires {}, and the only extensions that are read are {}",
            unknown.join(", "),
            EXTENSIONS.join(", ")
        )),
    }
}

fn node(
    root: &json::Root,
    scene_node: &SceneNode,
    lights: &[Option<Light>],
) -> Checked<ImportedNode> {
    let node = &root.nodes[scene_node.index];
    node.mesh.map(|index| element(&root.meshes, "meshes", index)).transpose()?;
    let light = node.extensions.punctual.as_ref().map(|it| element(lights, "lights", it.light));
    let light = light.transpose()?.cloned().flatten().map(|light| Light {
        name: light.name.or_else(|| node.name.clone()).or_else(|| Some("light".into())),
        is_active: scene_node.is_visible,
        ..light
    });
    Ok(ImportedNode {
        name: node.name.clone(),
        parent: scene_node.parent,
        matrix: nodes::matrix(node)?,
        record: None,
        mesh: node.mesh.filter(|_| scene_node.is_visible),
        lights: light.into_iter().collect(),
    })
}

/// What an index into one of the file's arrays refers to.
fn element<'a, T>(array: &'a [T], name: &str, index: usize) -> Checked<&'a T> {
    let absent = || format!("there is no {name}[{index}]; the file has {}", array.len());
    array.get(index).ok_or_else(absent)
}

trait Within<T> {
    /// Says which element of an array the error is in.
    fn within(self, array: &str, index: usize) -> Checked<T>;
}

impl<T, E: Display> Within<T> for Result<T, E> {
    fn within(self, array: &str, index: usize) -> Checked<T> {
        self.map_err(|cause| format!("{array}[{index}]: {cause}"))
    }
}
