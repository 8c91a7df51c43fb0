//! The placed scene: which primitives a transmittal shows, where they are and how they look.
//!
//! ```
//! use sedris::scene::{Options, Scene};
//!
//! let document = sedris::open("transmittals/street.drm")?;
//! let scene = Scene::new(&document, &Options::default())?;
//! let mut triangles = 0;
//! for primitive in scene.primitives() {
//!     for surface in primitive.surfaces()?.filter(|surface| surface.is_visible()) {
//!         triangles += surface.triangles().count();
//!     }
//! }
//! # assert!(triangles > scene.primitives().count());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod appearance;
mod blockers;
mod classification;
mod control;
mod curved;
pub(crate) mod expression;
mod extents;
mod features;
pub(crate) mod grid;
pub(crate) mod inheritance;
mod mesh;
mod options;
mod outline;
mod paths;
mod placement;
mod primitive;
mod selection;
mod shape;
mod sites;
mod surface;
mod terrain;
mod texels;
mod transformation;
mod unplaced;
mod warnings;

pub(crate) use appearance::{Appearance, Sides};
pub use appearance::{Glow, Paint};
pub use blockers::Blocker;
pub(crate) use blockers::{Blockers, Hit};
pub(crate) use classification::QualifiedClassification;
pub(crate) use control::SHAPING_LINKS;
pub(crate) use features::{FeatureShape, Place};
pub(crate) use options::variables_of;
pub use options::{Options, SceneError};
pub(crate) use outline::Content;
pub use paths::Scene;
pub(crate) use paths::{BranchId, Path};
pub(crate) use placement::{Placement, PlacementId, Space, model_matrix};
pub use primitive::PlacedPrimitive;
pub use selection::Lod;
pub(crate) use selection::{LodRange, offset_seconds, state_interval, time_text};
pub(crate) use sites::{Placed, Site, Sites};
pub(crate) use surface::Vertices;
pub use surface::{Corner, Surface};
pub(crate) use terrain::Ground;
pub(crate) use texels::Texels;
pub(crate) use transformation::local_4x4;
pub(crate) use unplaced::Unplaced;

pub use crate::space::Cause;
