//! Writes glTF 2.0 with KHR_lights_punctual. Either form is one file, with its buffer inside.

mod buffer;
mod materials;
mod nodes;

use base64::prelude::{BASE64_STANDARD, Engine};
use indexmap::IndexMap;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use self::buffer::Buffer;
use self::materials::Materials;
use self::nodes::{NodeJson, Nodes};
use crate::graph::{Document, Loss, Treatment};
use crate::interchange::export::lights::to_gltf;
use crate::interchange::export::{EMPTY, LightPoints, Stage};
use crate::interchange::scenegraph::only_recorded;
use crate::interchange::{Export, Request};
use crate::light::Lighting;
use crate::wording::Count;

const LIGHTS: &str = "KHR_lights_punctual";

/// How the JSON and its buffer are put in one file.
#[derive(Clone, Copy)]
pub(crate) enum Container {
    /// `.gltf`: the buffer is a data URI.
    Text,
    /// `.glb`
    Binary,
}

/// glTF forbids an empty array, so only those with something in them are written.
#[derive(Serialize)]
struct Root<'s> {
    #[serde(flatten)]
    head: serde_json::Map<String, Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    nodes: Vec<NodeJson<'s>>,
    #[serde(flatten, serialize_with = "filled")]
    lists: Lists,
}

type Lists = [(&'static str, Vec<Value>); 9];

fn filled<S: Serializer>(lists: &Lists, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(lists.iter().filter(|(_, list)| !list.is_empty()).map(|(k, v)| (k, v)))
}

pub(crate) fn write(
    document: &Document,
    request: Request<'_>,
    container: Container,
) -> Result<Export, String> {
    let lighting = Lighting::new(document, &request.options.clone().terrain())
        .map_err(|error| error.to_string())?;
    let mut stage = Stage::new(&lighting, LightPoints::Kept)?;
    let lights = to_gltf(&lighting, request.lux);
    stage
        .warnings
        .extend((stage.meshes.is_empty() && lights.placed.is_empty()).then(|| EMPTY.into()));
    let Nodes { nodes, definitions } = Nodes::new(&stage, &lights.placed);

    let mut buffer = Buffer::default();
    let meshes = stage.meshes.iter().map(|mesh| buffer.mesh(mesh)).collect();
    let images = stage.images.iter().map(|image| buffer.image(image)).collect();
    let Materials { materials, textures, samplers, losses } = Materials::new(&stage.materials);
    let Buffer { bytes, views, accessors } = buffer;
    let mut buffers = json!({ "byteLength": bytes.len() });
    if let Container::Text = container {
        let data = BASE64_STANDARD.encode(&bytes);
        buffers["uri"] = format!("data:application/octet-stream;base64,{data}").into();
    }

    let lists = [
        ("scenes", scenes(&stage)),
        ("meshes", meshes),
        ("materials", materials),
        ("textures", textures),
        ("samplers", samplers),
        ("images", images),
        ("accessors", accessors),
        ("bufferViews", views),
        ("buffers", if bytes.is_empty() { Vec::new() } else { vec![buffers] }),
    ];
    let root = Root { head: head(&stage, definitions, request.lux), nodes, lists };
    let main = match container {
        Container::Text => {
            serde_json::to_vec_pretty(&root).map(|text| Ok([text, vec![b'\n']].concat()))
        }
        Container::Binary => serde_json::to_vec(&root).map(|text| glb(&text, &bytes)),
    };
    let main = main.map_err(|error| error.to_string())??;
    let losses = [lights.losses, losses, lost_records(&stage), stage.losses].concat();
    Ok(Export { main, losses, warnings: stage.warnings, gaps: stage.gaps, ..Export::default() })
}

/// One loss for each sort of element or attribute that only SceneGraph3D has.
fn lost_records(stage: &Stage<'_>) -> Vec<Loss> {
    let mut sorts = IndexMap::new();
    for node in &stage.nodes {
        for what in node.record.as_deref().and_then(only_recorded).unwrap_or_default() {
            sorts.entry(what).or_insert((node.source, 0)).1 += 1;
        }
    }
    let losses = sorts.into_iter().map(|(what, (first, count))| {
        let message = format!("SceneGraph3D's {what} is left out, in {}", Count(count, "place"));
        Loss::new("records", Treatment::Dropped, first.map(|it| it.id().to_string()), message)
    });
    losses.collect()
}

fn head(stage: &Stage<'_>, lights: Vec<Value>, lux: f64) -> serde_json::Map<String, Value> {
    let mut asset = json!({ "version": "2.0", "generator": "sedris" });
    let mut head = serde_json::Map::new();
    if let Some(first) = stage.scenes.first() {
        head.insert("scene".into(), 0.into());
        if let Some(origin) = &first.origin {
            asset["extras"] = json!({ "sedris": { "origin": origin } });
        }
    }
    if !lights.is_empty() {
        asset["extras"]["sedris"]["lux"] = lux.into();
    }
    head.insert("asset".into(), asset);
    if !lights.is_empty() {
        head.insert("extensionsUsed".into(), json!([LIGHTS]));
        head.insert("extensions".into(), json!({ LIGHTS: { "lights": lights } }));
    }
    head
}

/// Each scene has an origin of its own, and the asset repeats the first.
fn scenes(stage: &Stage<'_>) -> Vec<Value> {
    let scenes = stage.scenes.iter().map(|scene| {
        let mut written = json!({ "name": stage.nodes[scene.root].name, "nodes": [scene.root] });
        if let Some(origin) = &scene.origin {
            written["extras"] = json!({ "sedris": { "origin": origin } });
        }
        written
    });
    scenes.collect()
}

fn glb(text: &[u8], buffer: &[u8]) -> Result<Vec<u8>, String> {
    let chunks = [(b"JSON", text, b' '), (b"BIN\0", buffer, 0)];
    let chunks = chunks.iter().filter(|(_, bytes, _)| !bytes.is_empty());
    let size =
        12 + chunks.clone().map(|(_, it, _)| 8 + it.len().next_multiple_of(4)).sum::<usize>();
    let length = u32::try_from(size).map_err(|_| {
        format!("it would take {size} bytes, and a .glb file holds less than 4 GiB")
    })?;
    let mut file = [*b"glTF", 2u32.to_le_bytes(), length.to_le_bytes()].concat();
    for &(kind, bytes, padding) in chunks {
        file.extend((bytes.len().next_multiple_of(4) as u32).to_le_bytes());
        file.extend(kind);
        file.extend(bytes);
        file.resize(file.len().next_multiple_of(4), padding);
    }
    Ok(file)
}
