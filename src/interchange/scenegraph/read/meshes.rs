//! Finds and loads the files that objects name.

use std::fs;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::wavefront::{self, GREY, MtlEntry};
use crate::any_case::AnyCase;
use crate::graph::{Loss, Treatment};
use crate::interchange::import::{Material, Mesh};
use crate::limits::MESH_BYTES;

/// An index into [`MeshLoader::meshes`], or why there is no mesh.
type Loaded = Result<usize, String>;

#[derive(Default)]
pub(crate) struct MeshLoader {
    pub meshes: Vec<Mesh>,
    pub losses: Vec<Loss>,
    /// What is wrong with the materials of the meshes loaded since these were last taken.
    pub complaints: Vec<String>,
    /// In the order of search.
    folders: IndexSet<PathBuf>,
    any_case: AnyCase,
    found: FxHashMap<String, Option<PathBuf>>,
    /// By real path, and whether two-sided.
    loaded: FxHashMap<(PathBuf, bool), Loaded>,
    libraries: FxHashMap<PathBuf, Result<FxHashMap<String, MtlEntry>, String>>,
}

impl MeshLoader {
    /// `home` is the scene's folder.
    pub fn new<'d>(home: &Path, directories: impl Iterator<Item = &'d str>) -> Self {
        let mut meshes = Self::default();
        for directory in [""].into_iter().chain(directories).filter_map(local) {
            let folder = meshes.any_case.find(&home.join(directory));
            meshes.folders.extend(Path::new(".").join(&folder).is_dir().then_some(folder));
        }
        meshes
    }

    pub fn get(&mut self, file: &str, is_two_sided: bool) -> Loaded {
        let path = self.find(file).ok_or("is not beside the scene or in any <directory>")?;
        let key = (path.canonicalize().unwrap_or_else(|_| path.clone()), is_two_sided);
        if let Some(loaded) = self.loaded.get(&key) {
            return loaded.clone();
        }
        let loaded = self.load(&path, file, is_two_sided);
        let loaded = loaded.map_err(|cause| format!("cannot be read: {cause}"));
        self.loaded.entry(key).or_insert(loaded).clone()
    }

    fn find(&mut self, file: &str) -> Option<PathBuf> {
        let name = local(file)?;
        let search = || {
            let mut paths = self.folders.iter().map(|it| self.any_case.find(&it.join(&name)));
            paths.find(|path| path.is_file())
        };
        self.found.entry(file.into()).or_insert_with(search).clone()
    }

    fn load(&mut self, path: &Path, file: &str, is_two_sided: bool) -> Loaded {
        let text = text(path)?;
        let obj = wavefront::obj(&text)?;
        if obj.submeshes.is_empty() {
            return Err("it has no faces in the Wavefront OBJ format".into());
        }
        let known = self.complaints.len();
        let names: IndexSet<_> = obj.libraries.into_iter().collect();
        let libraries: Vec<_> = names.iter().flat_map(|it| self.libraries(it, path)).collect();
        let has_all_libraries = self.complaints.len() == known;

        let (mut submeshes, mut has_texture) = (Vec::new(), false);
        for (name, mut submesh) in obj.submeshes {
            let entry = libraries.iter().find_map(|it| self.libraries[it].as_ref().ok()?.get(name));
            if entry.is_none() && !name.is_empty() && has_all_libraries {
                self.complaints.push(format!("no material library of {file} defines \"{name}\""));
            }
            has_texture |= entry.is_some_and(|entry| entry.has_texture);
            let plain = || is_two_sided.then(|| Material { diffuse: GREY, ..Material::default() });
            let material = entry.map(|entry| entry.material.clone()).or_else(plain);
            submesh.material = material.map(|material| Material { is_two_sided, ..material });
            submeshes.push(submesh);
        }
        for (is_lost, kind, message) in [
            (has_texture, "texture", "its textures are not imported"),
            (obj.others > 0, "geometry", "its points, lines and curves are not imported"),
        ] {
            let loss = || Loss::new(kind, Treatment::Dropped, Some(file.into()), message);
            self.losses.extend(is_lost.then(loss));
        }
        let name = path.file_stem().map(|stem| stem.to_string_lossy().into());
        self.meshes.push(Mesh { name, submeshes });
        Ok(self.meshes.len() - 1)
    }

    /// Loads what follows `mtllib`: one name with spaces in it, or several names.
    fn libraries(&mut self, names: &str, mesh: &Path) -> Vec<PathBuf> {
        let mut find = |name: &str| {
            let found = self.find(name);
            // Other programs look beside the mesh, so that is where people keep the library.
            let beside = || Some(self.any_case.find(&mesh.parent()?.join(local(name)?)));
            found.or_else(beside).filter(|path| path.is_file())
        };
        let paths = find(names).map(|path| vec![path]);
        let Some(paths) = paths.or_else(|| names.split_whitespace().map(find).collect()) else {
            self.complaints.push(format!("the material library {names} is missing"));
            return Vec::new();
        };
        for path in &paths {
            let read = || Ok(wavefront::mtl(&text(path)?)?.into_iter().collect());
            if let Err(cause) = self.libraries.entry(path.clone()).or_insert_with(read) {
                self.complaints
                    .push(format!("the material library {names} cannot be read: {cause}"));
            }
        }
        paths
    }
}

/// A path as Windows would read it. `None` for a network path, which is never followed.
fn local(written: &str) -> Option<PathBuf> {
    let path = written.trim().replace('\\', "/");
    (!path.starts_with("//")).then(|| path.into())
}

fn text(path: &Path) -> Result<String, String> {
    let size = fs::metadata(path).map_err(|error| error.to_string())?.len();
    MESH_BYTES.admit(size).map_err(|past| format!("it has {past}"))?;
    let bytes = fs::read(path).map_err(|error| error.to_string())?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into())
}
