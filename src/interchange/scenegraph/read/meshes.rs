//! Finds and loads the files that objects name.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::mtl::{GREY, Library, mtl};
use super::obj::{Group, Obj, obj, unused};
use super::statements::{legible, text};
use crate::any_case::AnyCase;
use crate::graph::Loss;
use crate::interchange::import::{Material, Mesh, Picture, PictureSource};

/// An index into [`MeshLoader::meshes`], or why there is no mesh.
type Loaded = Result<usize, String>;

#[derive(Default)]
pub(crate) struct MeshLoader {
    pub meshes: Vec<Mesh>,
    pub pictures: IndexSet<Picture>,
    pub losses: Vec<Loss>,
    /// What is wrong with the materials of the meshes loaded since these were last taken.
    pub complaints: Vec<String>,
    /// In the order of search.
    folders: IndexSet<PathBuf>,
    any_case: AnyCase,
    found: FxHashMap<String, Option<PathBuf>>,
    /// By real path, and whether two-sided.
    loaded: FxHashMap<(PathBuf, bool), Loaded>,
    libraries: FxHashMap<PathBuf, Result<Rc<Library>, String>>,
    /// Indices into `pictures`, by real path.
    picture_files: FxHashMap<PathBuf, usize>,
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
        let search = || self.folders.iter().find_map(|it| file_in(it, &name, &mut self.any_case));
        self.found.entry(file.into()).or_insert_with(search).clone()
    }

    fn load(&mut self, path: &Path, file: &str, is_two_sided: bool) -> Loaded {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let Obj { groups, uvs, libraries, mut unread } = obj(&text(path)?, &name)?;
        if groups.is_empty() {
            return Err(
                "it has no faces in the Wavefront OBJ format, so export it as polygons".into()
            );
        }
        let known = self.complaints.len();
        let paths: IndexSet<_> = libraries.iter().flat_map(|it| self.libraries(it, path)).collect();
        let lacking = self.complaints.len() - known;
        unread.add("material", "libraries that are missing or unreadable", lacking);
        let library = |path| Some((path, self.libraries[path].clone().ok()?));
        let libraries: Vec<_> = paths.iter().filter_map(library).collect();
        libraries.iter().for_each(|(_, library)| unread.join(&library.unread));

        let (mut submeshes, mut used_uvs) = (Vec::new(), Vec::new());
        for Group { material: name, mut submesh, uvs: indices } in groups {
            let found =
                libraries.iter().find_map(|(path, it)| Some((path, it.entries.get(&name)?)));
            let entry = found.map(|(_, entry)| entry);
            if entry.is_none() && !name.is_empty() && lacking == 0 {
                let name = legible(&name);
                self.complaints.push(format!("no material library of {file} defines \"{name}\""));
                unread.add("material", "materials that no library defines", 1);
            }
            // A material multiplies the colours of vertices.
            let has_colours = submesh.vertices.iter().any(|vertex| vertex.colour.is_some());
            let diffuse = if has_colours { [1.0; 3] } else { GREY };
            let plain = || is_two_sided.then(|| Material { diffuse, ..Material::default() });
            let material = entry.map(|entry| entry.material(&mut unread)).or_else(plain);
            submesh.material = material.map(|material| Material { is_two_sided, ..material });
            if let Some((library, entry)) = found
                && let Some(map) = &entry.map
            {
                let uv = |nth: usize| *uvs.get(indices[nth]? as usize)?;
                let textured = map.take_faces(self.picture(&map.file, library), &mut submesh, uv);
                unread.add("texture", "the textures of faces without a `vt`", submesh.sizes.len());
                used_uvs.extend(indices.into_iter().flatten().map(|index| index as usize));
                submeshes.push(textured);
            }
            submeshes.push(submesh);
        }
        submeshes.retain(|submesh| !submesh.sizes.is_empty());
        let idle = unused(uvs.len(), used_uvs.into_iter().filter(|&index| index < uvs.len()));
        unread.add("texture", "texture coordinates", idle);
        self.meshes.push(Mesh { name: Some(name.into()), submeshes });
        self.losses.extend(unread.losses(file));
        Ok(self.meshes.len() - 1)
    }

    /// The index of an image that a library names. A path that leads nowhere is often one of the
    /// author's machine, so its last part is tried too.
    fn picture(&mut self, written: &str, library: &Path) -> usize {
        let bare = written.rsplit(['/', '\\']).next().unwrap_or(written);
        let path = [written, bare].into_iter().find_map(|name| {
            file_in(library.parent()?, &local(name)?, &mut self.any_case)
                .or_else(|| self.find(name))
        });
        let stem = Path::new(bare).file_stem().unwrap_or_default().to_string_lossy();
        let name = if stem.trim().is_empty() { "image".into() } else { stem.into() };
        let add = |source| {
            self.pictures.insert_full(Picture { name, reference: written.into(), source }).0
        };
        let Some(path) = path else {
            let cause = "it is not beside its material library or the scene, or in any <directory>";
            return add(PictureSource::Absent(cause.into()));
        };
        let real = path.canonicalize().unwrap_or_else(|_| path.clone());
        *self.picture_files.entry(real).or_insert_with(|| add(PictureSource::File(path)))
    }

    /// Loads what follows `mtllib`: one name with spaces in it, or several names.
    fn libraries(&mut self, names: &str, mesh: &Path) -> Vec<PathBuf> {
        let mut find = |name: &str| {
            let found = self.find(name);
            // Other programs look beside the mesh, so that is where people keep the library.
            found.or_else(|| file_in(mesh.parent()?, &local(name)?, &mut self.any_case))
        };
        let paths = find(names).map(|path| vec![path]);
        let Some(paths) = paths.or_else(|| names.split_whitespace().map(find).collect()) else {
            self.complaints.push(format!("the material library {names} is missing"));
            return Vec::new();
        };
        for path in &paths {
            let read = || mtl(&text(path)?).map(Rc::new);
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

fn file_in(folder: &Path, name: &Path, any_case: &mut AnyCase) -> Option<PathBuf> {
    let spellings = [name.into()].into_iter().chain(in_latin1(name));
    spellings.map(|name: PathBuf| any_case.find(&folder.join(name))).find(|path| path.is_file())
}

/// The name that a file has if it was unpacked from an old Windows archive.
#[cfg(unix)]
fn in_latin1(name: &Path) -> Option<PathBuf> {
    use std::os::unix::ffi::OsStrExt;
    let (bytes, _, is_lossy) = encoding_rs::WINDOWS_1252.encode(name.to_str()?);
    (!is_lossy && !bytes.is_ascii()).then(|| std::ffi::OsStr::from_bytes(&bytes).into())
}

#[cfg(not(unix))]
fn in_latin1(_: &Path) -> Option<PathBuf> {
    None
}
