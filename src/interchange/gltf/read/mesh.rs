//! Meshes, in every mode of primitive.

use std::rc::Rc;

use glam::{DVec2, DVec3, DVec4};
use indexmap::IndexMap;

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::compression::Draco;
use super::extensions::DRACO;
use super::json::Json;
use super::light_points;
use super::material::Finish;
use super::omissions::Omissions;
use super::pose::Pose;
use super::texture::TextureReader;
use super::{Checked, Within};
use crate::interchange::import::{Material, Mesh, Submesh, Vertex};
use crate::limits::admit_corners;

const TRIANGLES: u32 = 4;

/// About what a part of a light point's properties takes, once it is read.
const PART_BYTES: usize = 512;

pub(super) struct MeshReader<'j, 'o> {
    root: &'j Json,
    buffers: &'j Buffers<'j>,
    /// Each is checked once, when it is first used.
    accessors: Vec<Option<Rc<Accessor<'j>>>>,
    /// Likewise, by material.
    finishes: Vec<Option<Finish>>,
    corners: usize,
    /// Whether this program wrote the file.
    is_export: bool,
    pub textures: TextureReader<'j>,
    pub omissions: &'o mut Omissions,
}

/// A vertex while it is being posed.
pub(super) struct Point {
    /// In its primitive's attributes.
    pub index: usize,
    pub position: DVec3,
    pub normal: Option<DVec3>,
    /// With alpha.
    pub colour: Option<DVec4>,
    pub uv: DVec2,
    /// Whether its joints turn its faces inside out.
    pub is_mirrored: bool,
}

/// An attribute, if the primitive has it.
type Attribute<'j> = Checked<Option<Rc<Accessor<'j>>>>;

impl<'j, 'o> MeshReader<'j, 'o> {
    pub fn new(
        root: &'j Json,
        buffers: &'j Buffers<'j>,
        is_export: bool,
        omissions: &'o mut Omissions,
    ) -> Checked<Self> {
        let accessors = vec![None; root.list("accessors")?.len()];
        let finishes = vec![None; root.list("materials")?.len()];
        let textures = TextureReader::new(root, buffers);
        Ok(Self { root, buffers, accessors, finishes, corners: 0, is_export, textures, omissions })
    }

    pub fn read(&mut self, mesh: &Json, pose: &Pose) -> Checked<Mesh> {
        let mut submeshes = Vec::new();
        for (index, primitive) in mesh.list("primitives")?.iter().enumerate() {
            self.spend(1, size_of::<Submesh>())?;
            submeshes.extend(self.primitive(primitive, pose).within("primitives", index)?);
        }
        Ok(Mesh { name: mesh.glance("name")?, submeshes })
    }

    /// Admits work that a small file could otherwise ask for without end.
    pub fn spend(&self, count: usize, bytes_each: usize) -> Checked<()> {
        self.buffers.spend(count.saturating_mul(bytes_each))
    }

    fn primitive(&mut self, primitive: &Json, pose: &Pose) -> Checked<Vec<Submesh>> {
        // glTF says to skip a primitive that has no positions. It stays unread, and so is counted.
        let attributes = primitive.object("attributes")?.ok_or("it has no `attributes`")?;
        let draco =
            primitive.extension(DRACO)?.map(|it| Draco::new(it, self.buffers)).transpose()?;
        let draco = draco.as_ref();
        let Some(positions) = self.values(attributes, draco, "POSITION")? else {
            return Ok(Vec::new());
        };
        primitive.open()?;
        let total = fitting(positions.clone(), "POSITION", 3, ("POSITION", positions.count))?.count;
        let (mut corners, size) = self.corners(primitive, draco, total)?;
        let mut finish = primitive.get("material")?.map(|index| self.finish(index)).transpose()?;
        let mut read = |name: &str, width| -> Attribute<'j> {
            let values = self.values(attributes, draco, name)?;
            values.map(|it| fitting(it, name, width, ("POSITION", total))).transpose()
        };
        let (normals, colours, mut sets) = (read("NORMAL", 3)?, read("COLOR_0", 3)?, Vec::new());
        while pose.joints.is_some()
            && let Some(joints) = read(&format!("JOINTS_{}", sets.len()), 4)?
        {
            let name = format!("WEIGHTS_{}", sets.len());
            sets.push([joints, read(&name, 4)?.ok_or_else(|| format!("it has no {name}"))?]);
        }
        let mut uvs = None;
        if let Some(finish) = &mut finish
            && let Some(mapping) = finish.mapping
        {
            let name = format!("TEXCOORD_{}", mapping.set);
            uvs = read(&name, 2)?.map(|values| (values, mapping));
            match uvs {
                Some(_) => finish.material.texture = Some(mapping.texture),
                None => self.omissions.note_faulty_texture(&format!("a primitive has no {name}")),
            }
        }

        let point = |index: u32| {
            let index = index as usize;
            let normal = normals.as_ref().map(|it| it.get(index).into());
            let colour = colours.as_ref().map(|it| it.vector(index, 1.0));
            Point {
                index,
                position: positions.get(index).into(),
                normal,
                colour,
                uv: uvs.as_ref().map_or(DVec2::ZERO, |(values, it)| it.uv(values.get(index))),
                is_mirrored: false,
            }
        };
        let mut points: Vec<_> = renumber(&mut corners).into_iter().map(point).collect();
        pose.morph(primitive, total, &mut points, self)?;
        if let Some(joints) = &pose.joints {
            Pose::skin(joints, &sets, &mut points, self)?;
            let faces = corners.chunks_mut(size).filter(|it| points[it[0] as usize].is_mirrored);
            faces.for_each(<[u32]>::reverse);
        }
        let Some(record) = light_points::record(primitive) else {
            return Ok(self.submeshes(&points, corners, size, finish.as_ref()));
        };
        if uvs.is_some() {
            self.omissions.note(("texture", "the textures of light points"));
        }
        // Without a finish there is one submesh, with the points in their order.
        let mut submeshes = self.submeshes(&points, corners, size, None);
        light_points::restore(record, &mut submeshes[0], self.omissions)?;
        self.spend(submeshes[0].light_points.as_ref().map_or(0, |it| it.weight()), PART_BYTES)?;
        Ok(submeshes)
    }

    /// One for each translucency that the shapes have.
    fn submeshes(
        &mut self,
        points: &[Point],
        corners: Vec<u32>,
        size: usize,
        finish: Option<&Finish>,
    ) -> Vec<Submesh> {
        let alpha = |point: &Point| point.colour.map_or(1.0, |colour| colour.w);
        let (mut groups, mut is_exact) = (IndexMap::<u64, Vec<u32>>::new(), true);
        if let Some(finish) = finish.filter(|finish| finish.heeds_alpha()) {
            for shape in corners.chunks(size) {
                let alphas = shape.iter().map(|&corner| alpha(&points[corner as usize]));
                let mut own = finish.translucency(alpha(&points[shape[0] as usize]));
                if alphas.clone().any(|alpha| finish.translucency(alpha) != own) {
                    // Rounding the mean keeps the groups few.
                    own = finish
                        .translucency((alphas.sum::<f64>() / size as f64 * 255.0).round() / 255.0);
                    is_exact = false;
                }
                groups.entry(own.to_bits()).or_default().extend(shape);
            }
            is_exact &= !finish.is_cut_out() || points.iter().all(|point| alpha(point) >= 1.0);
        } else {
            is_exact = points.iter().all(|point| alpha(point) >= 1.0);
            groups.insert(0_f64.to_bits(), corners);
        }
        if !is_exact {
            self.omissions.note(("material", "the vertex alpha of primitives"));
        }
        let vertex = |index: u32| {
            let Point { position, normal, colour, uv, .. } = points[index as usize];
            let [normal, colour] =
                [normal, colour.map(DVec4::truncate)].map(|it| Some(it?.as_vec3()));
            Vertex { position, normal, colour, uv }
        };
        let submesh = |(bits, mut corners): (u64, Vec<u32>)| Submesh {
            material: finish
                .map(|it| Material { translucency: f64::from_bits(bits), ..it.material.clone() }),
            vertices: renumber(&mut corners).into_iter().map(vertex).collect(),
            sizes: vec![size as u32; corners.len() / size],
            corners,
            light_points: None,
        };
        groups.into_iter().map(submesh).collect()
    }

    /// The corners of separate points, lines or triangles, and how many each has.
    fn corners(
        &mut self,
        primitive: &Json,
        draco: Option<&Draco<'_>>,
        total: usize,
    ) -> Checked<(Vec<u32>, usize)> {
        let (given, code) =
            (primitive.get("indices")?, primitive.get("mode")?.unwrap_or(TRIANGLES));
        let (indices, code) = match draco {
            Some(draco) => {
                given.map(|index| self.superseded(index)).transpose()?;
                (Some(draco.indices().into()), TRIANGLES)
            }
            None => (given.map(|index| self.accessor(index)).transpose()?, code),
        };
        if indices.as_ref().is_some_and(|indices| !indices.holds_indices()) {
            return Err("its indices are not unsigned scalars".into());
        }
        let count = indices.as_ref().map_or(total, |indices| indices.count);
        let mode = Mode::new(code, count)?;
        if mode.shapes == 0 {
            self.omissions.note(("geometry", "primitives with too few vertices for their mode"));
        }
        self.corners += mode.shapes * mode.size;
        admit_corners(self.corners as u64, self.buffers.stored())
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

    /// An attribute of `width` components or more, with as many elements as the `peer` named.
    pub fn attribute(
        &mut self,
        owner: &Json,
        name: &str,
        width: usize,
        peer: (&str, usize),
    ) -> Attribute<'j> {
        self.values(owner, None, name)?.map(|it| fitting(it, name, width, peer)).transpose()
    }

    fn values(
        &mut self,
        attributes: &Json,
        draco: Option<&Draco<'_>>,
        name: &str,
    ) -> Attribute<'j> {
        let Some(index) = attributes.get(name)? else { return Ok(None) };
        if let Some(draco) = draco {
            let is_normalised = self.root.element("accessors", index)?.get("normalized")?;
            if let Some(decoded) = draco.attribute(name, is_normalised == Some(true))? {
                return self.superseded(index).map(|()| Some(decoded.into()));
            }
        }
        self.accessor(index).map(Some)
    }

    /// Passes over an accessor that only describes or repeats Draco's data.
    fn superseded(&self, index: usize) -> Checked<()> {
        let accessor = self.root.element("accessors", index)?;
        for key in ["componentType", "count", "type", "normalized", "byteOffset"] {
            accessor.dismiss(key);
        }
        accessor
            .get("bufferView")?
            .map_or(Ok(()), |view| self.root.element("bufferViews", view).map(Json::mark))
    }

    pub fn accessor(&mut self, index: usize) -> Checked<Rc<Accessor<'j>>> {
        let accessor = self.root.element("accessors", index)?;
        if let Some(checked) = &self.accessors[index] {
            return Ok(checked.clone());
        }
        let accessor = Accessor::new(accessor, self.buffers).within("accessors", index)?;
        Ok(self.accessors[index].insert(accessor.into()).clone())
    }

    fn finish(&mut self, index: usize) -> Checked<Finish> {
        let material = self.root.element("materials", index)?;
        if let Some(read) = &self.finishes[index] {
            return Ok(read.clone());
        }
        let finish =
            Finish::read(material, index, self.is_export, &mut self.textures, self.omissions);
        let finish = finish.within("materials", index)?;
        Ok(self.finishes[index].insert(finish).clone())
    }
}

fn fitting<'j>(
    values: Rc<Accessor<'j>>,
    name: &str,
    width: usize,
    (peer, count): (&str, usize),
) -> Checked<Rc<Accessor<'j>>> {
    if !(width..=4).contains(&values.width()) {
        return Err(format!("its {name} is not of type VEC{width}"));
    }
    if values.count != count {
        return Err(format!("it has {count} of {peer}, but {} of {name}", values.count));
    }
    Ok(values)
}

/// The vertices that are used, in order. `corners` become indices into those.
fn renumber(corners: &mut [u32]) -> Vec<u32> {
    let mut used = corners.to_vec();
    used.sort_unstable();
    used.dedup();
    if used.last().is_some_and(|&last| last as usize >= used.len()) {
        corners.iter_mut().for_each(|it| *it = used.partition_point(|at| at < it) as u32);
    }
    used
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
