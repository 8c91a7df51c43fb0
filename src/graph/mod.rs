//! A transmittal as a graph of DRM objects, and borrowed views of them.

mod axis;
mod bulk;
mod canonical;
mod cell;
mod census;
pub(crate) mod defaults;
mod document;
mod foreign;
mod hex;
mod id;
mod light_points;
mod lights;
mod link;
mod lux;
#[cfg(test)]
mod names_in_source;
mod object;
mod object_graph;
mod pack;
mod plain;
mod property;
#[cfg(test)]
pub(crate) mod sketch;
mod source;
mod srf;
mod table;
mod transmittal;
mod unfollowed;
mod value;
mod view;

pub(crate) use axis::{Axis, AxisValue, SPATIAL_AXES, Unit};
pub use bulk::{Bulk, BulkError, Cell, Column, Mesh};
pub(crate) use bulk::{BulkSource, CellKind};
pub(crate) use canonical::{Canonical, digest};
pub use document::Document;
pub(crate) use document::{Fault, StfStorage, Storage};
pub(crate) use foreign::{
    Fade, Foreign, Law, MISSING_MESH, NativeLight, NativeShadows, PLACEHOLDER, Remark,
};
pub use foreign::{Loss, Treatment};
pub(crate) use hex::{Hex, from_hex};
pub use id::{Handle, Id};
pub(crate) use id::{Naming, SLOTS_PER_BLOCK};
pub use light_points::{
    BlendDirectionalLight, ConeDirectionalLight, DirectionalLightBehaviour, FlashingLightBehaviour,
    LightRenderingBehaviour, LightRenderingProperties, LightRenderingPropertiesControlLink,
    MovingLightBehaviour, PyramidDirectionalLight, RotatingLightBehaviour, StrobingLightBehaviour,
    TwinklingLightBehaviour, VolumeLightBehaviour,
};
pub(crate) use lights::to_rgb;
pub use lights::{
    BasePositionalLight, ClassificationData, ColourData, InfiniteLight, LightSource,
    LightSourceControlLink, LobeData, Location, PositionalLight, ReferenceVector, SpotLight,
};
pub(crate) use link::{Crossing, Unresolved};
pub use object::{End, Object, Relation};
pub use object_graph::{ObjectEdge, ObjectGraph, ObjectNode, Visited};
pub(crate) use pack::{pack_fields, pack_fields_within};
pub use plain::Plain;
pub(crate) use plain::Style;
pub(crate) use property::{Datum, Measure, Property, Several};
pub(crate) use source::{Excerpt, Position, Source};
pub(crate) use srf::{Srf, SrfDefinition, SrfParameters};
pub(crate) use table::{Cells, DataTable, PropertyCells};
pub(crate) use transmittal::{Edge, Lost, Occupant};
pub use transmittal::{External, Transmittal};
pub(crate) use value::Interval;
pub use value::{Elements, Members, Shape, Value};
#[cfg(test)]
pub(crate) use {cell::INTERVAL_LABELS, pack::packed_default, plain::is_tuple};
