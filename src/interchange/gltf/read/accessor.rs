//! Typed views of buffers. They decode one element at a time, since many primitives may each use a
//! little of one large accessor.

use std::borrow::Cow;

use super::{Checked, Within, element, json};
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
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

struct Elements<'b> {
    bytes: &'b [u8],
    stride: usize,
    layout: Layout,
}

/// The buffer views and their buffers.
#[derive(Clone, Copy)]
pub(super) struct BufferViews<'b> {
    pub views: &'b [json::BufferView],
    pub buffers: &'b [Cow<'b, [u8]>],
}

impl<'b> Accessor<'b> {
    pub fn new(accessor: &json::Accessor, views: BufferViews<'b>) -> Checked<Self> {
        let width = match accessor.kind.as_str() {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            other => return Err(format!("its type is {other:?}, which a mesh cannot use")),
        };
        let (component, count) = (Component::new(accessor.component_type)?, accessor.count);
        let layout = Layout { component, width, is_normalised: accessor.normalized };
        let dense = |view| views.elements(view, accessor.byte_offset, count, layout);
        let dense = accessor.buffer_view.map(dense).transpose()?;
        if dense.is_none() {
            GLTF_IMPLIED.admit(count).map_err(|past| format!("it claims {past}"))?;
        }
        let sparse = accessor.sparse.as_ref().map(|sparse| views.sparse(sparse, count, layout));
        Ok(Self { count, dense, sparse: sparse.transpose()?, layout })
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

impl<'b> BufferViews<'b> {
    fn elements(
        self,
        index: usize,
        offset: usize,
        count: usize,
        layout: Layout,
    ) -> Checked<Elements<'b>> {
        let view = element(self.views, "bufferViews", index)?;
        let bytes = self.bytes(view).within("bufferViews", index)?;
        let size = layout.width * layout.component.size();
        let stride = view.byte_stride.unwrap_or(size);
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
        Ok(Elements { bytes, stride, layout })
    }

    fn bytes(self, view: &json::BufferView) -> Checked<&'b [u8]> {
        let buffer = element(self.buffers, "buffers", view.buffer)?;
        let end = view.byte_offset.saturating_add(view.byte_length);
        buffer.get(view.byte_offset..end).ok_or_else(|| {
            format!("it ends at byte {end}, but buffers[{}] has {}", view.buffer, buffer.len())
        })
    }

    fn sparse(
        self,
        json::Sparse { count, indices, values }: &json::Sparse,
        total: usize,
        layout: Layout,
    ) -> Checked<(Vec<usize>, Elements<'b>)> {
        let component = Component::new(indices.component_type)?;
        let scalar = Layout { component, width: 1, is_normalised: false };
        let indices = self.elements(indices.buffer_view, indices.byte_offset, *count, scalar)?;
        let indices: Vec<_> = (0..*count).map(|at| indices.get::<1>(at)[0] as usize).collect();
        let is_in_range = indices.last().is_some_and(|&last| last < total);
        if !(scalar.holds_indices() && is_in_range && indices.is_sorted_by(|a, b| a < b)) {
            return Err(format!("its sparse indices must be unsigned, rising and below {total}"));
        }
        Ok((indices, self.elements(values.buffer_view, values.byte_offset, *count, layout)?))
    }
}

impl Elements<'_> {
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

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }
}
