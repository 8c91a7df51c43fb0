//! Turns a scene of another format into a transmittal that lints without errors.

mod approximation;
mod build;
mod draft;
mod faces;
mod geometry;
mod light;
mod light_points;
mod metadata;
mod picture;
mod plan;
mod raster;
mod stage;
mod textures;

pub(crate) use build::{Fate, Settings};
pub(crate) use draft::{Draft, bounded, fields, storable_colour};
pub(crate) use faces::Faces;
pub(crate) use metadata::Provenance;
pub use metadata::{Marking, Metadata};
pub(crate) use picture::{Picture, PictureError, PictureSource};
pub(crate) use stage::{
    Alpha, ImportedNode, Light, LightKind, Material, Mesh, Stage, Submesh, Texture, Vertex, Wrap,
};
pub(crate) use textures::add_images;
