//! Typed views of buffers. They decode one element at a time, since many primitives may each use a
//! little of one large accessor.

use std::borrow::Cow;

use glam::{DVec3, DVec4};

use super::Checked;
use super::buffers::{Buffers, View};
use super::json::Json;
use crate::limits::GLTF_IMPLIED;

pub(super) struct Accessor<'b> {
    pub count: usize,
    /// `None` if it has no buffer view: every element is then zero, except those in `sparse`.
    dense: Option<Elements<'b>>,
    /// The indices of a sparse accessor, in ascending order, and the elements at those indices.
    sparse: Option<(Vec<usize>, Elements<'b>)>,
    layout: Layout,
}

#[derive(Clone, Copy)]
struct Layout {
    component: Component,
    width: usize,
    is_normalised: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

struct Elements<'b> {
    bytes: Cow<'b, [u8]>,
    stride: usize,
    layout: Layout,
}

impl<'b> Accessor<'b> {
    pub fn new(accessor: &Json, buffers: &'b Buffers<'b>) -> Checked<Self> {
        let width = match &*accessor.need::<String>("type")? {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            other => return Err(format!("its type is {other:?}, which a mesh cannot use")),
        };
        let (component, count) =
            (Component::new(accessor.need("componentType")?)?, accessor.need("count")?);
        let layout =
            Layout { component, width, is_normalised: accessor.get("normalized")? == Some(true) };
        let dense =
            accessor.peek("bufferView").map(|_| Elements::new(accessor, count, layout, buffers));
        let dense = dense.transpose()?;
        if dense.is_none() {
            GLTF_IMPLIED.admit(count).map_err(|past| format!("it claims {past}"))?;
            accessor.dismiss("byteOffset");
        }
        let sparse = accessor.object("sparse")?.map(|it| sparse(it, count, layout, buffers));
        Ok(Self { count, dense, sparse: sparse.transpose()?, layout })
    }

    /// Elements that a decoder has laid end to end.
    pub fn packed(bytes: Vec<u8>, component: Component, width: usize, is_normalised: bool) -> Self {
        let (layout, stride) =
            (Layout { component, width, is_normalised }, width * component.size());
        let count = bytes.len().checked_div(stride).unwrap_or(0);
        Self {
            count,
            dense: Some(Elements { bytes: bytes.into(), stride, layout }),
            sparse: None,
            layout,
        }
    }

    /// An element of four components, or of three and then `fourth`.
    pub fn vector(&self, index: usize, fourth: f64) -> DVec4 {
        match self.width() {
            3 => DVec3::from(self.get(index)).extend(fourth),
            _ => self.get(index).into(),
        }
    }

    /// The number of components in an element.
    pub fn width(&self) -> usize {
        self.layout.width
    }

    pub fn holds_indices(&self) -> bool {
        self.layout.holds_indices()
    }

    /// The first `N` components of an element. `index` and `N` must both be in range.
    pub fn get<const N: usize>(&self, index: usize) -> [f64; N] {
        let replaced = self
            .sparse
            .as_ref()
            .and_then(|(indices, values)| Some(values.get(indices.binary_search(&index).ok()?)));
        replaced.or_else(|| Some(self.dense.as_ref()?.get(index))).unwrap_or([0.0; N])
    }
}

fn sparse<'b>(
    sparse: &Json,
    total: usize,
    layout: Layout,
    buffers: &'b Buffers<'b>,
) -> Checked<(Vec<usize>, Elements<'b>)> {
    let part = |key| sparse.object(key)?.ok_or_else(|| format!("it has no sparse {key}"));
    let (count, indices) = (sparse.need("count")?, part("indices")?);
    let component = Component::new(indices.need("componentType")?)?;
    let scalar = Layout { component, width: 1, is_normalised: false };
    let indices = Elements::new(indices, count, scalar, buffers)?;
    buffers.spend(count * size_of::<usize>())?;
    let indices: Vec<_> = (0..count).map(|at| indices.get::<1>(at)[0] as usize).collect();
    let is_in_range = indices.last().is_some_and(|&last| last < total);
    if !(scalar.holds_indices() && is_in_range && indices.is_sorted_by(|a, b| a < b)) {
        return Err(format!("its sparse indices must be unsigned, rising and below {total}"));
    }
    Ok((indices, Elements::new(part("values")?, count, layout, buffers)?))
}

impl<'b> Elements<'b> {
    /// `owner` says which buffer view they are in, and where.
    fn new(owner: &Json, count: usize, layout: Layout, buffers: &'b Buffers<'b>) -> Checked<Self> {
        let (index, offset) = (owner.need("bufferView")?, owner.get("byteOffset")?.unwrap_or(0));
        let View { bytes, stride } = buffers.view(index)?;
        let size = layout.width * layout.component.size();
        let stride = stride.unwrap_or(size);
        if stride < size {
            return Err(format!(
                "its elements have {size} bytes, but their byteStride is {stride}"
            ));
        }
        let last = count.checked_sub(1).ok_or("its count is 0")?;
        let end = last.saturating_mul(stride).saturating_add(size).saturating_add(offset);
        let bytes = bytes.get(offset..end).ok_or_else(|| {
            let length = bytes.len();
            format!("its {count} elements end at byte {end}, but bufferViews[{index}] has {length}")
        })?;
        Ok(Self { bytes: bytes.into(), stride, layout })
    }

    fn get<const N: usize>(&self, index: usize) -> [f64; N] {
        let Layout { component, is_normalised, .. } = self.layout;
        std::array::from_fn(|nth| {
            let bytes = &self.bytes[index * self.stride + nth * component.size()..];
            let (pair, four) = (|| [bytes[0], bytes[1]], || [0, 1, 2, 3].map(|at| bytes[at]));
            let (value, full): (f64, f64) = match component {
                Component::I8 => (bytes[0].cast_signed().into(), i8::MAX.into()),
                Component::U8 => (bytes[0].into(), u8::MAX.into()),
                Component::I16 => (i16::from_le_bytes(pair()).into(), i16::MAX.into()),
                Component::U16 => (u16::from_le_bytes(pair()).into(), u16::MAX.into()),
                Component::U32 => (u32::from_le_bytes(four()).into(), u32::MAX.into()),
                Component::F32 => return f32::from_le_bytes(four()).into(),
            };
            if is_normalised { (value / full).max(-1.0) } else { value }
        })
    }
}

impl Layout {
    fn holds_indices(self) -> bool {
        matches!(self.component, Component::U8 | Component::U16 | Component::U32)
            && self.width == 1
            && !self.is_normalised
    }
}

impl Component {
    fn new(code: u32) -> Checked<Self> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(format!("{code} is no componentType")),
        })
    }

    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }
}
