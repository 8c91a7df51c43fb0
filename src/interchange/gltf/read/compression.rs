//! Buffer views that meshoptimizer has packed, and primitives that Draco has.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, MeshDecoder, PointIndex};
use meshoptimizer_rs::{Workspace, codec};

use super::Checked;
use super::accessor::{Accessor, Component};
use super::buffers::Buffers;
use super::json::Json;
use crate::limits::EXPANSION;

/// The bytes of a view. `packing` is its extension, and `source` what that points to.
pub(super) fn meshopt(packing: &Json, source: &[u8], buffers: &Buffers<'_>) -> Checked<Vec<u8>> {
    let (count, stride): (usize, usize) = (packing.need("count")?, packing.need("byteStride")?);
    buffers.admit_unpacked(count.saturating_mul(stride))?;
    let work = &mut Workspace::default();
    let damaged = |error| format!("its meshopt data cannot be decoded: {error}");
    let decode = match &*packing.need::<String>("mode")? {
        "ATTRIBUTES" => codec::decode_vertex_buffer,
        "TRIANGLES" => codec::decode_index_buffer,
        "INDICES" => codec::decode_index_sequence,
        other => return Err(format!("{other:?} is no meshopt mode")),
    };
    let mut bytes = decode(count, stride, source, work).map_err(damaged)?;
    let filter = match packing.get::<String>("filter")?.as_deref() {
        None | Some("NONE") => return Ok(bytes),
        Some("OCTAHEDRAL") => codec::decode_filter_oct,
        Some("QUATERNION") => codec::decode_filter_quat,
        Some("EXPONENTIAL") => codec::decode_filter_exp,
        Some("COLOR") => codec::decode_filter_color,
        Some(other) => return Err(format!("{other:?} is no meshopt filter")),
    };
    filter(&mut bytes, count, stride, work).map_err(damaged)?;
    Ok(bytes)
}

/// A decoded primitive.
pub(super) struct Draco<'j> {
    mesh: draco_core::Mesh,
    /// The id in `mesh` of each attribute that is packed.
    ids: &'j Json,
}

impl<'j> Draco<'j> {
    /// `packing` is the primitive's extension.
    pub fn new(packing: &'j Json, buffers: &Buffers<'_>) -> Checked<Self> {
        let ids = packing.object("attributes")?.ok_or("its Draco data has no `attributes`")?;
        // The primitive lists them too, and those that go unread are counted there.
        ids.mark();
        let source = buffers.view(packing.need("bufferView")?)?.bytes;
        // The decoder takes about 64 bytes for a point or a face.
        let room = buffers.room();
        let limits = DecodeLimits::default().with_max_decoded_bytes(room);
        let limits = limits.with_max_points(room / 64).with_max_faces(room / 64);
        let (mut input, mut mesh) =
            (DecoderBuffer::new(source).with_limits(limits), draco_core::Mesh::new());
        MeshDecoder::new().decode(&mut input, &mut mesh).map_err(|error| match error.kind() {
            ErrorKind::LimitExceeded => format!("its Draco data has {}", EXPANSION.passed()),
            _ => format!("its Draco data cannot be decoded: {error}"),
        })?;
        buffers.spend(mesh.num_points().saturating_add(mesh.num_faces()).saturating_mul(32))?;
        Ok(Self { mesh, ids })
    }

    /// The corners of its triangles.
    pub fn indices(&self) -> Accessor<'static> {
        let corners = self.mesh.faces().as_flattened().iter();
        Accessor::packed(
            corners.flat_map(|it| it.0.to_le_bytes()).collect(),
            Component::U32,
            1,
            false,
        )
    }

    /// An attribute's values, unless they are stored outside the Draco data.
    pub fn attribute(&self, name: &str, is_normalised: bool) -> Checked<Option<Accessor<'static>>> {
        let Some(id) = self.ids.get(name)? else { return Ok(None) };
        let unusable = || format!("its Draco data has no usable attribute {id}, for {name}");
        let attribute = self.mesh.attribute_by_unique_id(id).ok_or_else(unusable)?;
        let component = match attribute.data_type() {
            DataType::Int8 => Component::I8,
            DataType::Uint8 => Component::U8,
            DataType::Int16 => Component::I16,
            DataType::Uint16 => Component::U16,
            DataType::Uint32 => Component::U32,
            DataType::Float32 => Component::F32,
            _ => return Err(unusable()),
        };
        let (width, stride) = (attribute.num_components().into(), attribute.byte_stride() as usize);
        let mut bytes = Vec::new();
        for point in 0..self.mesh.num_points() as u32 {
            let start =
                (attribute.mapped_index(PointIndex(point)).0 as usize).saturating_mul(stride);
            let value = attribute.buffer().data().get(start..);
            bytes.extend(
                value.and_then(|it| it.get(..width * component.size())).ok_or_else(unusable)?,
            );
        }
        Ok(Some(Accessor::packed(bytes, component, width, is_normalised)))
    }
}
