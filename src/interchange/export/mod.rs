//! Turns a transmittal's scenes into a [`Stage`], from which each format is written.

mod consumed;
mod frame;
mod hierarchy;
mod light_points;
pub(crate) mod lights;
mod meshes;
mod omissions;
pub(crate) mod shear;
mod simplices;
mod stage;
mod submesh;
mod texture;

pub(crate) use hierarchy::name;
pub(crate) use light_points::LightPoints;
pub(crate) use stage::{Alpha, Image, Material, Mesh, Stage, StagedLight, Submesh, Topology};

/// The warning for an output with nothing to see.
pub(crate) const EMPTY: &str = "the export is empty: it has no geometry and no lights";
