//! MeshReader, in every mode of primitive, and their materials.

use std::rc::Rc;

use glam::DVec3;

use super::accessor::{Accessor, BufferViews};
use super::{Checked, Within, element, json};
use crate::interchange::import::{Material, Mesh, Submesh, Vertex};
use crate::limits::admit_corners;

const TRIANGLES: u32 = 4;

pub(super) struct MeshReader<'b> {
    root: &'b json::Root,
    views: BufferViews<'b>,
    /// Each is checked once, when it is first used.
    accessors: Vec<Option<Rc<Accessor<'b>>>>,
    corners: usize,
    /// The size of the file and its buffers.
    stored: u64,
    /// How many of the primitives so far have a vertex whose alpha, which is not kept, is below 1.
    pub see_through: usize,
}

impl<'b> MeshReader<'b> {
    pub fn new(root: &'b json::Root, views: BufferViews<'b>, text: &[u8]) -> Self {
        let stored = views.buffers.iter().fold(text.len(), |sum, it| sum + it.len()) as u64;
        Self {
            root,
            views,
            accessors: vec![None; root.accessors.len()],
            corners: 0,
            stored,
            see_through: 0,
        }
    }

    pub fn read(&mut self, mesh: &json::Mesh) -> Checked<Mesh> {
        let submesh = |(index, primitive)| self.submesh(primitive).within("primitives", index);
        let submeshes = mesh.primitives.iter().enumerate().map(submesh).collect::<Checked<_>>()?;
        Ok(Mesh { name: mesh.name.clone(), submeshes })
    }

    fn submesh(&mut self, primitive: &json::Primitive) -> Checked<Submesh> {
        // glTF says to skip a primitive that has no positions.
        let Some(positions) = self.attribute(primitive, "POSITION", None)? else {
            return Ok(Submesh::default());
        };
        let normals = self.attribute(primitive, "NORMAL", Some(positions.count))?;
        let colours = self.attribute(primitive, "COLOR_0", Some(positions.count))?;
        let (mut corners, size) = self.corners(primitive, positions.count)?;

        let mut used = corners.clone();
        used.sort_unstable();
        used.dedup();
        if used.len() < positions.count {
            corners.iter_mut().for_each(|it| *it = used.partition_point(|at| at < it) as u32);
        }
        if let Some(colours) = colours.as_ref().filter(|it| it.width() == 4) {
            let alpha = |index: u32| colours.get::<4>(index as usize)[3];
            self.see_through += usize::from(used.iter().any(|&index| alpha(index) < 1.0));
        }
        let vertex = |index: u32| {
            let get = |accessor: &Accessor<'_>| DVec3::from(accessor.get(index as usize));
            let [normal, colour] = [&normals, &colours].map(|it| Some(get(it.as_ref()?).as_vec3()));
            Vertex { position: get(&positions), normal, colour }
        };
        let material = |index| element(&self.root.materials, "materials", index).map(material);
        Ok(Submesh {
            material: primitive.material.map(material).transpose()?,
            vertices: used.into_iter().map(vertex).collect(),
            sizes: vec![size as u32; corners.len() / size],
            corners,
        })
    }

    /// The corners of separate points, lines or triangles, and how many each has.
    fn corners(&mut self, primitive: &json::Primitive, total: usize) -> Checked<(Vec<u32>, usize)> {
        let indices = primitive.indices.map(|index| self.accessor(index)).transpose()?;
        if indices.as_ref().is_some_and(|indices| !indices.holds_indices()) {
            return Err("its indices are not unsigned scalars".into());
        }
        let count = indices.as_ref().map_or(total, |indices| indices.count);
        let mode = Mode::new(primitive.mode.unwrap_or(TRIANGLES), count)?;
        self.corners += mode.shapes * mode.size;
        admit_corners(self.corners as u64, self.stored)
            .map_err(|past| format!("the meshes have {past}"))?;
        let corner = |nth: usize| {
            let at = (mode.place)(nth / mode.size, nth % mode.size) % count;
            match indices.as_ref().map_or(at, |indices| indices.get::<1>(at)[0] as usize) {
                index if index < total => Ok(index as u32),
                index => Err(format!("index {at} is {index}, but there are {total} vertices")),
            }
        };
        Ok(((0..mode.shapes * mode.size).map(corner).collect::<Checked<_>>()?, mode.size))
    }

    /// An attribute of three components or more, with `count` elements if that is given.
    fn attribute(
        &mut self,
        primitive: &json::Primitive,
        name: &str,
        count: Option<usize>,
    ) -> Checked<Option<Rc<Accessor<'b>>>> {
        let Some(&index) = primitive.attributes.get(name) else { return Ok(None) };
        let accessor = self.accessor(index)?;
        match count {
            _ if accessor.width() < 3 => Err(format!("its {name} is not of type VEC3")),
            Some(count) if count != accessor.count => {
                Err(format!("it has {count} of POSITION, but {} of {name}", accessor.count))
            }
            _ => Ok(Some(accessor)),
        }
    }

    fn accessor(&mut self, index: usize) -> Checked<Rc<Accessor<'b>>> {
        let accessor = element(&self.root.accessors, "accessors", index)?;
        if let Some(checked) = &self.accessors[index] {
            return Ok(checked.clone());
        }
        let accessor = Accessor::new(accessor, self.views).within("accessors", index)?;
        Ok(self.accessors[index].insert(accessor.into()).clone())
    }
}

/// How a run of vertices makes shapes.
struct Mode {
    shapes: usize,
    /// The corners of each.
    size: usize,
    /// The position in the run of a shape's nth corner, modulo the length of the run.
    place: fn(usize, usize) -> usize,
}

impl Mode {
    fn new(code: u32, count: usize) -> Checked<Self> {
        let [less_one, less_two] = [1, 2].map(|less| count.saturating_sub(less));
        let (shapes, size, place): (_, _, fn(usize, usize) -> usize) = match code {
            0 => (count, 1, |point, _| point),
            1 if count.is_multiple_of(2) => (count / 2, 2, |line, end| 2 * line + end),
            2 => (count, 2, |line, end| line + end),
            3 => (less_one, 2, |line, end| line + end),
            TRIANGLES if count.is_multiple_of(3) => (count / 3, 3, |face, nth| 3 * face + nth),
            // Every other triangle of a strip runs the other way round.
            5 => (less_two, 3, |face, nth| face + [[0, 1, 2], [0, 2, 1]][face % 2][nth]),
            6 => (less_two, 3, |face, nth| [face + 1, face + 2, 0][nth]),
            1 => return Err(format!("its {count} vertices make no whole number of lines")),
            TRIANGLES => {
                return Err(format!("its {count} vertices make no whole number of triangles"));
            }
            _ => return Err(format!("{code} is no mode")),
        };
        Ok(Self { shapes, size, place })
    }
}

fn material(material: &json::Material) -> Material {
    let [diffuse @ .., alpha] =
        material.pbr_metallic_roughness.base_color_factor.unwrap_or([1.0; 4]);
    let is_blended = material.alpha_mode.as_deref() == Some("BLEND");
    // Without the texture that it multiplies, the whole surface would glow.
    let glows = |rgb: &[f64; 3]| *rgb != [0.0; 3] && material.emissive_texture.is_none();
    Material {
        diffuse,
        emissive: material.emissive_factor.filter(glows),
        translucency: if is_blended { 1.0 - alpha } else { 0.0 },
        is_two_sided: material.double_sided,
        ..Material::default()
    }
}
