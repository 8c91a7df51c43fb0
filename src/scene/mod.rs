//! The walk along a scene's paths: instances, placement and expressions.

mod appearance;
mod classification;
mod control;
mod curved;
pub(crate) mod expression;
mod mesh;
mod options;
mod outline;
mod paths;
mod placement;
mod primitive;
mod selection;
mod transformation;
mod warnings;

pub(crate) use appearance::{Appearance, Appearances, Paint, Sides};
pub(crate) use options::variables_of;
pub use options::{Options, SceneError};
pub use paths::Scene;
pub(crate) use paths::{BranchId, Path};
pub(crate) use placement::{Placement, PlacementId, Space, model_matrix};
pub use selection::Lod;
pub(crate) use selection::{LodRange, offset_seconds, state_interval};
pub(crate) use transformation::local_4x4;
