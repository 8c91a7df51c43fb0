//! The file that each `object` names: the one that it had, if that still is its mesh, or a new one.

use std::collections::BTreeMap;

use glam::DAffine3;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::tree::Tree;
use super::unchanged::{Digests, is_unchanged};
use super::wavefront::Model;
use crate::graph::Loss;
use crate::graph::Treatment::{Approximated, Dropped};
use crate::interchange::export::{Stage, Topology};
use crate::interchange::scenegraph::read::MeshLoader;
use crate::interchange::{Export, Request};

type Placed = [(usize, DAffine3)];

pub(super) struct Meshes<'s> {
    stage: &'s Stage<'s>,
    request: Request<'s>,
    loader: MeshLoader,
    files: BTreeMap<String, Vec<u8>>,
    /// The files that objects still name.
    kept: FxHashSet<String>,
    /// The losses of their unreadable images, which they still name too.
    regained: Vec<Loss>,
    digests: Digests,
    losses: Vec<Loss>,
}

/// What an object says of its mesh.
#[derive(Clone)]
struct Named {
    file: String,
    is_two_sided: bool,
}

impl<'s> Meshes<'s> {
    pub fn new(stage: &'s Stage<'s>, tree: &Tree, request: Request<'s>) -> Self {
        let directories = tree.elements.iter().filter(|element| element.is("directory"));
        let loader = MeshLoader::new(request.folder, directories.filter_map(|it| it.get("path")));
        Self {
            stage,
            request,
            loader,
            files: BTreeMap::new(),
            kept: FxHashSet::default(),
            regained: Vec::new(),
            digests: Digests::default(),
            losses: Vec::new(),
        }
    }

    pub fn supply(&mut self, tree: &mut Tree) {
        let mut known = FxHashMap::default();
        for (object, meshes) in std::mem::take(&mut tree.objects) {
            let values = tree.values(object);
            let sides = values.either("double_sided", "doublesided");
            let is_two_sided = values.is_set(sides);
            let had =
                values.element.get("file").map(|file| Named { file: file.into(), is_two_sided });
            let bits = meshes
                .iter()
                .map(|(mesh, matrix)| (*mesh, matrix.to_cols_array().map(f64::to_bits)));
            let key = (bits.collect::<Vec<_>>(), had.clone().map(|it| it.file), is_two_sided);
            let Some(named) = known.entry(key).or_insert_with(|| self.name(&meshes, had)) else {
                tree.removed.insert(object);
                continue;
            };
            tree.elements[object].set("file", &named.file);
            if named.is_two_sided != is_two_sided {
                tree.elements[object].set(sides, named.is_two_sided.to_string());
            }
        }
    }

    /// The meshes' part of the export.
    pub fn finish(self) -> Export {
        let mut regained = self.loader.losses;
        regained.retain(|loss| loss.object.as_ref().is_some_and(|file| self.kept.contains(file)));
        regained.extend(self.regained);
        let side_files = self.files.into_iter().collect();
        Export { side_files, losses: self.losses, regained, ..Export::default() }
    }

    /// `None` if the meshes have no triangles.
    fn name(&mut self, meshes: &Placed, had: Option<Named>) -> Option<Named> {
        let model = Model::new(self.stage, meshes);
        self.note_losses(meshes, &model);
        model.materials.first()?;
        if let Some(had) = had {
            if self.still_holds(&had, meshes) {
                self.kept.insert(had.file.clone());
                return Some(had);
            }
            let how =
                "the output's folder does not lead to this mesh, so the object names a new file";
            self.losses.push(Loss::new("mesh-file", Approximated, Some(had.file), how));
        }
        let images = &self.stage.images;
        let library = model.library(|image| self.store("png", images[image].png.clone()));
        let library = self.store("mtl", library.into_bytes());
        let file = self.store("obj", format!("mtllib {library}\n{}", model.faces).into_bytes());
        Some(Named { file, is_two_sided: model.materials.iter().any(|it| it.is_two_sided) })
    }

    /// Whether the output's folder leads to a file of this name, and that still holds the meshes.
    fn still_holds(&mut self, named: &Named, meshes: &Placed) -> bool {
        let Ok(index) = self.loader.get(&named.file, named.is_two_sided) else { return false };
        let (file, pictures) = (&self.loader.meshes[index], &self.loader.pictures);
        let holds = is_unchanged(file, pictures, self.stage, meshes, &mut self.digests);
        if holds {
            self.regained.extend(self.digests.losses(file, pictures));
        }
        holds
    }

    /// Names a side file by its content. The engine's names cannot hold spaces.
    fn store(&mut self, extension: &str, content: Vec<u8>) -> String {
        let plain = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
        let stem: String = self.request.stem.chars().take(64).map(plain).collect();
        let name = format!("{stem}-{:016x}.{extension}", xxh3_64(&content));
        self.files.insert(name.clone(), content);
        name
    }

    fn note_losses(&mut self, meshes: &Placed, model: &Model) {
        let submeshes = || meshes.iter().flat_map(|&(mesh, _)| &self.stage.meshes[mesh].submeshes);
        let materials = &model.materials;
        let has_others = submeshes().any(|submesh| submesh.topology != Topology::Triangles);
        let is_shaded =
            submeshes().any(|submesh| submesh.colours.iter().any(|it| *it != submesh.colours[0]));
        let is_mixed = materials.iter().any(|it| it.is_two_sided != materials[0].is_two_sided);
        let is_clamped =
            materials.iter().filter_map(|it| it.texture).any(|it| it.repeats != [true; 2]);
        let name = meshes.first().map(|&(mesh, _)| &self.stage.meshes[mesh].name);
        for (is_lost, kind, treatment, how) in [
            (has_others, "geometry", Dropped, "SceneGraph3D has no points or lines"),
            (is_shaded, "vertex-colour", Approximated, "its vertices' colours become their mean"),
            (is_mixed, "sides", Approximated, "all its faces become two-sided, since some are"),
            (is_clamped, "texture", Approximated, "a texture that was clamped repeats"),
        ] {
            self.losses.extend(is_lost.then(|| Loss::new(kind, treatment, name.cloned(), how)));
        }
    }
}
