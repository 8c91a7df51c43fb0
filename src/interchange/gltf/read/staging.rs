//! Puts the default scene's nodes on the stage, with their meshes and lights.

use glam::DAffine3;
use rustc_hash::FxHashMap;

use super::buffers::Buffers;
use super::extensions::{INSTANCING, PUNCTUAL, VISIBILITY};
use super::json::Json;
use super::light::Lights;
use super::mesh::MeshReader;
use super::nodes::{self, Forest, SceneNode};
use super::omissions::{Omissions, SKINS};
use super::pose::{self, Pose};
use super::{Checked, Within, element};
use crate::interchange::import::{Fate, ImportedNode, Stage};

/// About what an instance of a mesh takes, once it is imported.
const INSTANCE_BYTES: usize = 512;

pub(super) struct Staging<'j> {
    pub stage: Stage,
    /// By node of the stage. The scene's own nodes come first, and then those made for meshes.
    sources: Vec<Source<'j>>,
    /// Whether this program wrote the file. The names that it makes up are no loss, nor are
    /// the empty nodes that stand for what the export has itself reported as left out.
    is_export: bool,
}

#[derive(Clone, Copy)]
struct Source<'j> {
    node: &'j Json,
    mesh: Option<&'j Json>,
    is_visible: bool,
}

/// What is needed to give nodes their meshes.
struct Placer<'j, 'o> {
    root: &'j Json,
    reader: MeshReader<'j, 'o>,
    /// By node of the file. It is empty if the file has no skins.
    worlds: Vec<DAffine3>,
    /// Indices into the stage's meshes.
    posed: FxHashMap<Posing, usize>,
}

/// One of the file's meshes, the bits of a node's weights for it, and the node's skin.
type Posing = (usize, Option<Vec<u64>>, Option<usize>);

impl<'j> Staging<'j> {
    pub fn new(
        root: &'j Json,
        buffers: &'j Buffers<'j>,
        mut stage: Stage,
        is_export: bool,
        omissions: &mut Omissions,
    ) -> Checked<Self> {
        let mut lights = Lights::new(root, &mut stage)?;
        let forest = Forest::new(root)?;
        let shown = match root.get("scene")?.or(root.list("scenes")?.first().map(|_| 0)) {
            None => forest.everything(),
            Some(index) => {
                let scene = root.element("scenes", index)?;
                if is_export {
                    scene.dismiss("name");
                }
                let mut warn = |fault| stage.warnings.push(format!("scenes[{index}]: {fault}"));
                forest.of_scene(scene, &mut warn).within("scenes", index)?
            }
        };
        let mut staging = Self { stage, sources: Vec::new(), is_export };
        for &SceneNode { index, parent } in &shown {
            let node = root.element("nodes", index)?;
            staging.add_node(node, parent, &mut lights).within("nodes", index)?;
        }
        lights.note_unused(omissions);

        let worlds =
            if root.list("skins")?.is_empty() { Vec::new() } else { forest.worlds(&shown)? };
        let reader = MeshReader::new(root, buffers, is_export, omissions)?;
        let mut placer = Placer { root, reader, worlds, posed: FxHashMap::default() };
        for (at, scene_node) in shown.iter().enumerate() {
            if staging.sources[at].is_visible {
                staging.add_mesh(at, scene_node.index, &mut placer)?;
            }
        }
        staging.stage.pictures = placer.reader.textures.pictures;
        staging.stage.warnings.extend(omissions.warnings.drain(..));
        Ok(staging)
    }

    fn add_node(
        &mut self,
        node: &'j Json,
        parent: Option<usize>,
        lights: &mut Lights<'_>,
    ) -> Checked<()> {
        let is_visible = node.extension(VISIBILITY)?.map_or(Ok(None), |it| it.get("visible"))?
            != Some(false)
            && parent.is_none_or(|parent| self.sources[parent].is_visible);
        let name: Option<String> = node.glance("name")?;
        let light = node.extension(PUNCTUAL)?.map(|it| lights.place(it.need("light")?));
        let mut light = light.transpose()?.flatten();
        if let Some(light) = &mut light {
            light.is_active = is_visible;
            light.name =
                light.name.take().or_else(|| name.clone()).or_else(|| Some("light".into()));
        }
        let (matrix, lights) = (nodes::matrix(node)?, light.into_iter().collect());
        self.stage.nodes.push(ImportedNode { name, parent, matrix, lights, ..Default::default() });
        self.sources.push(Source { node, mesh: None, is_visible });
        Ok(())
    }

    /// `at` is the node's index on the stage, and `index` that in the file.
    fn add_mesh(&mut self, at: usize, index: usize, placer: &mut Placer<'j, '_>) -> Checked<()> {
        let (root, node) = (placer.root, self.sources[at].node);
        let Some(number) = node.get("mesh").within("nodes", index)? else { return Ok(()) };
        let mesh = root.element("meshes", number).within("nodes", index)?;
        let weights: Option<Vec<f64>> = node.get("weights").within("nodes", index)?;
        let mut skin: Option<usize> = node.get("skin").within("nodes", index)?;
        skin.map(|skin| element(root.list("skins")?, "skins", skin))
            .transpose()
            .within("nodes", index)?;
        if skin.is_some() && !pose::has_joints(mesh).within("meshes", number)? {
            self.stage.warnings.push(format!(
                "nodes[{index}]: it has a skin, but a primitive of its mesh has no joints, which \
                 glTF forbids; the node places the mesh"
            ));
            skin = None;
        }
        let bits = weights.as_ref().map(|all| all.iter().map(|it| it.to_bits()).collect());
        let key = (number, bits, skin);
        let staged = match placer.posed.get(&key) {
            Some(&staged) => staged,
            None => {
                self.read_mesh(mesh, number, weights, skin, placer)?;
                *placer.posed.entry(key).or_insert(self.stage.meshes.len() - 1)
            }
        };

        // Joints place a skinned mesh in the scene itself, wherever its node is.
        let mut holder = at;
        if skin.is_some() {
            let name = self.stage.nodes[at].name.take();
            holder = self.add_made(at, ImportedNode { name, ..ImportedNode::default() });
        }
        let holders = match instances(node, &mut placer.reader).within("nodes", index)? {
            None => vec![holder],
            Some(matrices) => {
                let made =
                    |matrix| ImportedNode { parent: Some(holder), matrix, ..Default::default() };
                matrices.into_iter().map(|matrix| self.add_made(at, made(matrix))).collect()
            }
        };
        for holder in holders {
            self.stage.nodes[holder].mesh = Some(staged);
            self.sources[holder].mesh = Some(mesh);
        }
        Ok(())
    }

    fn read_mesh(
        &mut self,
        mesh: &'j Json,
        number: usize,
        weights: Option<Vec<f64>>,
        skin: Option<usize>,
        Placer { root, reader, worlds, .. }: &mut Placer<'j, '_>,
    ) -> Checked<()> {
        let joints = skin.map(|index| {
            reader.omissions.note(SKINS);
            pose::joints(root, root.element("skins", index)?, worlds, reader).within("skins", index)
        });
        let joints = joints.transpose()?;
        let weights = weights.or(mesh.get("weights").within("meshes", number)?).unwrap_or_default();
        if mesh.list("primitives").within("meshes", number)?.is_empty() {
            let fault = "it has no primitives, which glTF forbids; it is read as empty";
            self.stage.warnings.push(format!("meshes[{number}]: {fault}"));
            reader.omissions.note(("geometry", "meshes without primitives"));
        }
        let read = reader.read(mesh, &Pose { weights, joints }).within("meshes", number)?;
        self.stage.meshes.push(read);
        Ok(())
    }

    /// Adds a node that the file lacks, on behalf of the one at `source`.
    fn add_made(&mut self, source: usize, node: ImportedNode) -> usize {
        self.stage.nodes.push(node);
        self.sources.push(Source { mesh: None, ..self.sources[source] });
        self.sources.len() - 1
    }

    /// Counts the names that the transmittal has kept as read, and notes the nodes that left no
    /// trace in it.
    pub fn settle(&self, fates: &[Fate], omissions: &mut Omissions) {
        let mut has_content = vec![false; fates.len()];
        for (at, node) in self.stage.nodes.iter().enumerate().rev() {
            let Source { node: source, mesh, .. } = self.sources[at];
            let is_light = node.lights.iter().any(|light| light.name == node.name);
            if self.is_export || fates[at] != Fate::Dissolved || is_light {
                source.dismiss("name");
            }
            let name = node.mesh.and_then(|mesh| self.stage.meshes[mesh].name.as_ref());
            if self.is_export || fates[at] == Fate::Instance || name == node.name.as_ref() {
                mesh.inspect(|mesh| mesh.dismiss("name"));
            }
            has_content[at] |= fates[at] != Fate::Dissolved
                || !node.lights.is_empty()
                || source.peek("mesh").is_some();
            if let Some(parent) = node.parent {
                has_content[parent] |= has_content[at];
            }
            if !has_content[at] && !self.is_export {
                omissions.note(("scene", "empty nodes, since a union may not be empty"));
                source.dismiss("name");
            }
        }
    }
}

/// Where EXT_mesh_gpu_instancing puts a node's mesh, in the node's frame.
fn instances(node: &Json, reader: &mut MeshReader<'_, '_>) -> Checked<Option<Vec<DAffine3>>> {
    let given = node.extension(INSTANCING)?.map(|it| it.object("attributes")).transpose()?;
    let Some(attributes) = given.flatten() else { return Ok(None) };
    // Instances may have only attributes of their own, and still have a number.
    let Some((first, _)) = attributes.parts().next() else { return Ok(None) };
    let Some(first) = attributes.glance(first)? else { return Ok(None) };
    let count = reader.accessor(first)?.count;
    reader.spend(count, INSTANCE_BYTES)?;
    let mut read = |name, width| reader.attribute(attributes, name, width, ("instances", count));
    let (moves, turns, scales) = (read("TRANSLATION", 3)?, read("ROTATION", 4)?, read("SCALE", 3)?);
    let matrix = |index| {
        let [translation, scale] = [&moves, &scales].map(|it| Some(it.as_ref()?.get(index)));
        nodes::steps(translation, turns.as_ref().map(|it| it.get(index)), scale)
            .within("instances", index)
    };
    (0..count).map(matrix).collect::<Checked<_>>().map(Some)
}
