//! Turns a transmittal's scenes into a [`Stage`], from which each format is written.

mod frame;
mod hierarchy;
pub(crate) mod lights;
mod meshes;
mod omissions;
pub(crate) mod shear;
mod simplices;
mod stage;
mod submesh;
mod texture;

pub(crate) use hierarchy::name;
pub(crate) use stage::{Alpha, Image, Material, Mesh, Stage, StagedLight, Submesh, Topology};
