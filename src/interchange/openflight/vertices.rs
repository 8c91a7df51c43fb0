//! The vertices of faces, meshes and light points.

use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Checked;
use super::build::{Builder, Context};
use super::database::Node;
use super::look::{Look, Tint};
use super::opcode::Opcode;
use super::record::{Flags, HEAD, Record};
use crate::graph::Handle;
use crate::interchange::import::fields;
use crate::schema::Class;

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    /// Where it starts in its file, or would if its pool were not continued.
    offset: usize,
    /// In metres.
    pub position: DVec3,
    pub normal: Option<DVec3>,
    uv: DVec2,
    pub tint: Option<Tint>,
}

pub(super) type Ring = SmallVec<[Vertex; 4]>;

/// The Vertices so far: by scope and offset, and by the colour and texture that they were made for.
#[derive(Default)]
pub(super) struct Vertices(FxHashMap<(u32, usize, Option<Handle>, u8), Handle>);

impl Vertex {
    fn of(record: Record<'_>, metres: f64) -> Checked<Self> {
        let (normal, uv, colour) = match record.opcode {
            Opcode::VERTEX_NORMAL => (Some(32), None, 44),
            Opcode::VERTEX_NORMAL_UV => (Some(32), Some(44), 52),
            Opcode::VERTEX_UV => (None, Some(32), 40),
            _ => (None, None, 32),
        };
        let flags = Flags(u32::from(record.at::<u16>(6)) << 16);
        let tint = if flags.has(3) {
            record.get(colour).map(Tint::Packed)
        } else {
            Tint::indexed(record.get(colour + 4))
        };
        Ok(Self {
            offset: record.offset,
            position: DVec3::from_array(record.need(8)?) * metres,
            normal: normal.and_then(|at| record.triple(at).try_normalize()),
            uv: uv.map_or(DVec2::ZERO, |at| DVec2::new(record.real(at), record.real(at + 4))),
            tint: tint.filter(|_| !flags.has(2)),
        })
    }
}

/// A mesh's own vertices.
struct Pool<'f> {
    record: Record<'f>,
    count: usize,
    /// Where a vertex has its position, colour index, packed colour, normal and first UV.
    fields: [Option<usize>; 5],
    size: usize,
}

impl<'f> Pool<'f> {
    const START: usize = 12;
    const SIZES: [usize; 12] = [24, 4, 4, 12, 8, 8, 8, 8, 8, 8, 8, 8];

    fn new(record: Record<'f>) -> Checked<Self> {
        let [count, mask] = record.need::<[u32; 2]>(4)?;
        let (count, mut fields, mut size) = (count as usize, [None; 5], 0);
        for bit in (0..Self::SIZES.len()).filter(|&bit| Flags(mask).has(bit as u32)) {
            fields.get_mut(bit).into_iter().for_each(|field| *field = Some(size));
            size += Self::SIZES[bit];
        }
        match fields[0] {
            None => Err(record.fault("its vertices have no positions")),
            _ if count > (record.bytes.len() - Self::START) / size => {
                Err(record.fault(format_args!("{count} vertices do not fit in it")))
            }
            _ => Ok(Self { record, count, fields, size }),
        }
    }

    fn get(&self, index: usize, metres: f64) -> Option<Vertex> {
        let start = Self::START + (index < self.count).then_some(index)? * self.size;
        let (record, [_, indexed, packed, normal, uv]) = (self.record.shifted(start), self.fields);
        // The top byte is an alpha.
        let indexed = indexed.and_then(|at| Tint::indexed(Some(record.at::<i32>(at) & 0xff_ffff)));
        Some(Vertex {
            offset: record.offset + start,
            position: DVec3::from_array(record.at(0)) * metres,
            normal: normal.and_then(|at| record.triple(at).try_normalize()),
            uv: uv.map_or(DVec2::ZERO, |at| DVec2::new(record.real(at), record.real(at + 4))),
            tint: packed.map(|at| Tint::Packed(record.at(at))).or(indexed),
        })
    }

    /// The faces of a mesh primitive.
    fn rings(&self, primitive: Record<'_>, metres: f64) -> Checked<Vec<Ring>> {
        let ([kind, size], count) =
            (primitive.need::<[u16; 2]>(4)?, primitive.need::<u32>(8)? as usize);
        let vertex = |at: usize| {
            let index = match size {
                1 => primitive.need::<u8>(12 + at)?.into(),
                2 => primitive.need::<u16>(12 + 2 * at)?.into(),
                4 => primitive.need::<u32>(12 + 4 * at)? as usize,
                _ => return Err(primitive.fault(format_args!("its indices have {size} bytes"))),
            };
            let absent = || {
                primitive.fault(format_args!("its pool of {} has no vertex {index}", self.count))
            };
            self.get(index, metres).ok_or_else(absent)
        };
        let all: Vec<_> = (0..count).map(vertex).collect::<Checked<_>>()?;
        let ring = |corners: &[usize]| corners.iter().map(|&at| all[at]).collect();
        Ok(match kind {
            1 => (2..count).map(|at| ring(&[at - 2 + at % 2, at - 1 - at % 2, at])).collect(),
            2 => (2..count).map(|at| ring(&[0, at - 1, at])).collect(),
            3 => (3..count).step_by(2).map(|at| ring(&[at - 3, at - 2, at, at - 1])).collect(),
            4 => vec![all.into()],
            _ => return Err(primitive.fault(format_args!("its type, {kind}, is unknown"))),
        })
    }
}

impl Node<'_> {
    pub fn lists_vertices(self) -> bool {
        matches!(self.opcode(), Opcode::VERTEX_LIST | Opcode::MORPH_LIST | Opcode::MESH_PRIMITIVE)
    }
}

impl Builder {
    /// The corners of a face or of each face of a mesh, or the lights of a light point.
    pub fn rings(&mut self, node: Node<'_>) -> Checked<SmallVec<[Ring; 1]>> {
        let (database, mut rings, mut listed) = (node.database, SmallVec::new(), Ring::new());
        let pool = node.ancillary(Opcode::POOL).map(Pool::new).transpose()?;
        let has_layers =
            pool.as_ref().is_some_and(|it| (5..12).any(|bit| it.record.flags(8).has(bit)));
        self.omissions.dropped("texture", "further UV layers of meshes", has_layers);
        for list in node.children().filter(|it| it.lists_vertices()).map(Node::carry) {
            if list.opcode == Opcode::MESH_PRIMITIVE {
                let pool =
                    pool.as_ref().ok_or_else(|| list.fault("its mesh has no vertex pool"))?;
                rings.extend(pool.rings(list, database.metres)?);
                continue;
            }
            let morphs = list.opcode == Opcode::MORPH_LIST;
            self.omissions.dropped("geometry", "targets of morphs", morphs);
            let offsets = list.bytes[HEAD..].as_chunks().0.iter().map(|&it| u32::from_be_bytes(it));
            // A writer that pads leaves a last 0, where no vertex can be.
            for offset in offsets.step_by(1 + usize::from(morphs)).filter(|&it| it != 0) {
                let absent = || list.fault(format_args!("no vertex is at {offset} in the palette"));
                listed.push(Vertex::of(
                    database.vertex(offset).ok_or_else(absent)?,
                    database.metres,
                )?);
            }
        }
        rings.extend((!listed.is_empty()).then_some(listed));
        self.spend(rings.iter().map(|ring: &Ring| ring.len()).sum())?;
        Ok(rings)
    }

    /// Gives a Polygon or Line its next Vertex, which it shares with those that look alike there.
    pub fn add_vertex(
        &mut self,
        primitive: Handle,
        vertex: &Vertex,
        look: &Look,
        context: &Context,
    ) -> Checked {
        let colour = self.vertex_colour(vertex, look, context)?;
        let mapping = look.uv_scale.map_or(0, |scale| (2.0 * scale.x + 4.0 * scale.y) as u8);
        let key = (context.scope, vertex.offset, colour, mapping);
        let made = match self.vertices.0.get(&key) {
            Some(&made) => made,
            None => {
                let made = self.draft.create(Class::Vertex, &[])?;
                self.describe_vertex(made, vertex, look, context)?;
                colour.into_iter().for_each(|it| self.draft.attach(made, it));
                self.vertices.0.insert(key, made);
                made
            }
        };
        self.draft.attach(primitive, made);
        Ok(())
    }

    /// Gives a Vertex or Point its place, normal and texture coordinates.
    pub fn describe_vertex(
        &mut self,
        owner: Handle,
        vertex: &Vertex,
        look: &Look,
        context: &Context,
    ) -> Checked {
        self.locate(owner, vertex.position, context.is_on_earth)?;
        if let Some(normal) = vertex.normal {
            self.draft.vector(owner, "RENDERING_NORMAL", normal)?;
        }
        if let Some(uv) = look.uv_scale.map(|scale| vertex.uv * scale + 0.0) {
            self.draft.add(owner, Class::TextureCoordinate, &fields![s: uv.x, t: uv.y])?;
        }
        Ok(())
    }
}
