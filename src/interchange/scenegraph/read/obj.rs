//! Wavefront OBJ meshes. Each statement is either read or counted as unread.

use glam::{DVec2, DVec3, Vec3};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::statements::{Unread, legible, numbers, statements};
use crate::interchange::import::{Submesh, Vertex};

pub(super) struct Obj {
    pub groups: Vec<Group>,
    /// By `vt` line. `None` for one that cannot be read.
    pub uvs: Vec<Option<DVec2>>,
    /// What follows each `mtllib`.
    pub libraries: IndexSet<String>,
    pub unread: Unread,
}

/// The faces of one material.
pub(super) struct Group {
    /// It is empty before the first `usemtl`.
    pub material: String,
    pub submesh: Submesh,
    /// By corner: the index that it gives into [`Obj::uvs`], which may be out of range.
    pub uvs: Vec<Option<u32>>,
}

#[derive(Default)]
struct Reader {
    positions: List<(DVec3, Option<Vec3>)>,
    normals: List<Option<Vec3>>,
    /// A fault in these loses a face's texture, and not the mesh.
    uvs: List<Option<DVec2>>,
    materials: IndexSet<String>,
    /// The current one of `materials`.
    material: usize,
    is_smooth: bool,
    faces: IndexMap<usize, Faces, FxBuildHasher>,
    libraries: IndexSet<String>,
    unread: Unread,
}

/// A submesh whose vertices are still the indices of a position and a normal.
#[derive(Default)]
struct Faces {
    vertices: IndexSet<(usize, Option<usize>), FxBuildHasher>,
    submesh: Submesh,
    uvs: Vec<Option<u32>>,
}

/// The values of one sort of statement. A face may name one that comes later in the file.
#[derive(Default)]
struct List<T> {
    values: Vec<T>,
    /// The highest number that a face gives, and its line.
    highest: (usize, usize),
}

/// `name` is the mesh's own, which the import keeps.
pub(super) fn obj(text: &str, name: &str) -> Result<Obj, String> {
    let mut reader = Reader { materials: [String::new()].into(), ..Reader::default() };
    statements(text, |line, keyword, rest| {
        match keyword {
            "v" => reader.vertex(rest)?,
            // Exporters write `nan` for the normal of a sliver, which is no reason to lose a mesh.
            "vn" => {
                let normal = DVec3::from(numbers(rest).unwrap_or_default());
                reader.normals.values.push(normal.as_vec3().try_normalize());
            }
            "f" | "fo" => reader.face(line, rest)?,
            "s" => reader.is_smooth = rest != "0" && !rest.eq_ignore_ascii_case("off"),
            "usemtl" => reader.material = reader.materials.insert_full(rest.into()).0,
            "mtllib" => drop(reader.libraries.insert(legible(rest))),
            "g" | "o" if is_nameless(rest) || legible(rest) == name => {}
            "usemap" if rest.eq_ignore_ascii_case("off") => {}
            "vt" => reader.uv(rest),
            _ => reader.unread.add_statement(kind_of(keyword), keyword),
        }
        Ok(())
    })?;
    reader.finish()
}

/// Whether a group has no name but the format's default, or the number that an export gives it.
fn is_nameless(group: &str) -> bool {
    matches!(group, "" | "default")
        || group.strip_prefix('g').is_some_and(|number| number.parse::<u32>().is_ok())
}

/// The kind of loss for a statement that is not read.
fn kind_of(keyword: &str) -> &'static str {
    match keyword {
        "p" | "l" | "call" | "vp" | "cstype" | "deg" | "bmat" | "step" | "curv" | "curv2"
        | "surf" | "parm" | "trim" | "hole" | "scrv" | "sp" | "end" | "con" => "geometry",
        "usemap" | "maplib" => "texture",
        "g" | "o" => "names",
        "#mrgb" => "vertex-colour",
        _ => "statements",
    }
}

impl Reader {
    /// After x, y and z there may be a weight, which only curves use, or a colour and its alpha.
    fn vertex(&mut self, rest: &str) -> Result<(), String> {
        let words = rest.split_ascii_whitespace();
        let (position, colour, extras) = if words.clone().count() < 6 {
            (numbers(rest)?, None, words.skip(3))
        } else {
            let [x, y, z, rgb @ ..] = numbers::<6>(rest)?;
            ([x, y, z], Some(DVec3::from(rgb).as_vec3()), words.skip(6))
        };
        let is_opaque = |word: &str| colour.is_some() && word == "255";
        let extras = extras.filter(|&word| numbers(word) != Ok([1.0]) && !is_opaque(word));
        self.unread.add("statements", "weights and alphas of vertices", extras.count());
        self.positions.values.push((position.into(), colour));
        Ok(())
    }

    /// v may be left out, and a w is only for solid textures.
    fn uv(&mut self, rest: &str) {
        let uv = match rest.split_ascii_whitespace().count() {
            1 => numbers(rest).map(|[u]| [u, 0.0]),
            _ => numbers(rest),
        };
        self.uvs.values.push(uv.ok().map(DVec2::from));
    }

    fn face(&mut self, line: usize, rest: &str) -> Result<(), String> {
        let corners = rest.split_ascii_whitespace();
        let size = corners.clone().count();
        if size < 3 {
            self.unread.add("geometry", "faces with fewer than three corners", 1);
            return Ok(());
        }
        let (faces, mut has_normals) = (self.faces.entry(self.material).or_default(), true);
        for corner in corners {
            let mut fields = corner.split('/');
            let position = self.positions.index(fields.next().unwrap_or_default(), line, "v")?;
            let uv = fields.next().filter(|field| !field.is_empty());
            faces.uvs.push(uv.and_then(|it| self.uvs.index(it, line, "vt").ok()?.try_into().ok()));
            let normal = fields.next().filter(|field| !field.is_empty());
            let normal = normal.map(|it| self.normals.index(it, line, "vn")).transpose()?;
            has_normals &= normal.is_some();
            faces.submesh.corners.push(faces.vertices.insert_full((position, normal)).0 as u32);
        }
        faces.submesh.sizes.push(size as u32);
        let is_flattened = self.is_smooth && !has_normals;
        self.unread.add("shading", "the smoothing of faces without normals", is_flattened.into());
        Ok(())
    }

    fn finish(self) -> Result<Obj, String> {
        let Self { positions, normals, uvs, materials, faces, libraries, mut unread, .. } = self;
        let (positions, normals) = (positions.checked("v")?, normals.checked("vn")?);
        let used = || faces.values().flat_map(|faces| &faces.vertices);
        let idle = unused(positions.len(), used().map(|it| it.0));
        unread.add("geometry", "vertices of no face", idle);
        unread.add(
            "shading",
            "normals of no face",
            unused(normals.len(), used().flat_map(|it| it.1)),
        );

        // Some scanners count a channel up to 255.
        let channels = || positions.iter().flat_map(|it| it.1).flat_map(|rgb| rgb.to_array());
        let is_bytes = channels().any(|it| it > 1.0) && channels().all(|it| it.fract() == 0.0);
        let full = if is_bytes { 255.0 } else { 1.0 };
        let vertex = |(position, normal): (usize, Option<usize>)| Vertex {
            position: positions[position].0,
            normal: normal.and_then(|normal| normals[normal]),
            colour: positions[position].1.map(|rgb| rgb / full),
            ..Vertex::default()
        };
        let groups = faces.into_iter().map(|(material, Faces { vertices, submesh, uvs })| {
            let submesh =
                Submesh { vertices: vertices.into_iter().map(vertex).collect(), ..submesh };
            Group { material: materials[material].clone(), submesh, uvs }
        });
        Ok(Obj { groups: groups.collect(), uvs: uvs.values, libraries, unread })
    }
}

pub(super) fn unused(count: usize, used: impl Iterator<Item = usize>) -> usize {
    let mut is_used = vec![false; count];
    used.for_each(|index| is_used[index] = true);
    is_used.into_iter().filter(|is_used| !is_used).count()
}

impl<T> List<T> {
    /// Numbers count from 1, or back from −1.
    fn index(&mut self, word: &str, line: usize, keyword: &str) -> Result<usize, String> {
        let count = self.values.len();
        let index = word.parse::<isize>().ok().and_then(|written| match written {
            ..0 => count.checked_add_signed(written),
            _ => written.unsigned_abs().checked_sub(1),
        });
        let index = index.ok_or_else(|| no_such(&legible(word), count, keyword) + " so far")?;
        if index >= self.highest.0 {
            self.highest = (index + 1, line);
        }
        Ok(index)
    }

    fn checked(self, keyword: &str) -> Result<Vec<T>, String> {
        let ((highest, line), count) = (self.highest, self.values.len());
        if highest > count {
            return Err(format!("line {line}: {}", no_such(&highest.to_string(), count, keyword)));
        }
        Ok(self.values)
    }
}

fn no_such(word: &str, count: usize, keyword: &str) -> String {
    format!("\"{word:.40}\" is not the number of one of the {count} `{keyword}` lines")
}
