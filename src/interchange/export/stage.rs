//! What goes out of a transmittal, in the terms that engines share: right-handed, Y up, in metres.

use glam::{DAffine3, DMat3, DVec3};
use serde::Serialize;

use crate::graph::{Loss, Object};
use crate::interchange::light_points::LightPointSet;
use crate::light::Light;
use crate::scene::Paint;

/// The chosen scenes of a document. Its parts name each other by their place in these lists.
#[derive(Debug, Default)]
pub(crate) struct Stage<'l> {
    pub scenes: Vec<StagedScene>,
    /// A parent comes before its children.
    pub nodes: Vec<StagedNode<'l>>,
    /// One for each of `Lighting::lights`, in that order.
    pub lights: Vec<StagedLight<'l>>,
    pub meshes: Vec<Mesh>,
    pub materials: Vec<Material>,
    pub images: Vec<Image>,
    /// What no writer can carry. Those of lights are left to the writers.
    pub losses: Vec<Loss>,
    pub warnings: Vec<String>,
    pub gaps: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct StagedScene {
    /// The node of the Environment Root or Model. It has no transformation.
    pub root: usize,
    /// From the scene, as `Light::position` gives it, to the stage. It only turns and moves.
    pub to_stage: DAffine3,
    /// The corners of a box around its geometry on the stage, if it has any.
    pub bounds: Option<[DVec3; 2]>,
    /// `None` if the stage's origin is the frame's own and is nowhere on a planet.
    pub origin: Option<Origin>,
}

/// Where the stage stands in the transmittal's frame.
#[derive(Debug, Serialize)]
pub(crate) struct Origin {
    pub frame: String,
    /// In the frame's own coordinates and units.
    pub coordinate: Option<[f64; 3]>,
    /// In metres, as `sedris lights` gives positions.
    pub position: [f64; 3],
    /// The stage's X, Y and Z, likewise.
    pub axes: [[f64; 3]; 3],
}

#[derive(Debug)]
pub(crate) struct StagedNode<'l> {
    pub name: String,
    /// `None` for a node that only carries a mesh, or the first half of a sheared matrix.
    pub source: Option<Object<'l>>,
    /// The `supplemental_information` of the source's Identification.
    pub record: Option<String>,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// To its parent. It may mirror, but it has no shear and is not singular.
    pub matrix: DAffine3,
    /// The product of the matrices from the root down to this one.
    pub to_stage: DAffine3,
    pub mesh: Option<usize>,
    pub lights: Vec<usize>,
}

/// A light on the stage, whatever its node's matrix.
#[derive(Debug)]
pub(crate) struct StagedLight<'l> {
    pub light: &'l Light<'l>,
    pub node: usize,
    pub scene: usize,
    /// An Infinite or invalid light has none.
    pub position: Option<DVec3>,
    /// A rotation: −Z is where it shines, and +Y its vertical axis. A light that shines all round
    /// has none.
    pub axes: Option<DMat3>,
}

/// It has at least one submesh, and lies near its own origin.
#[derive(Debug)]
pub(crate) struct Mesh {
    pub name: String,
    pub submeshes: Vec<Submesh>,
    /// The farthest that single precision has moved a vertex.
    pub rounding: f64,
}

/// Simplices of one kind and material.
#[derive(Debug)]
pub(crate) struct Submesh {
    pub material: usize,
    pub topology: Topology,
    pub positions: Vec<[f32; 3]>,
    /// Unit vectors. Only triangles have them.
    pub normals: Vec<[f32; 3]>,
    /// With opacity. If there are any, the material is white.
    pub colours: Vec<[f32; 4]>,
    /// From the image's top left corner. There are some if the material has a texture.
    pub coordinates: Vec<[f32; 2]>,
    /// Triangles run counter-clockwise as seen from the front, before any mirroring.
    pub indices: Vec<u32>,
    /// If it has any, they describe all its points, in the order of `indices`.
    pub light_points: Option<LightPointSet>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Topology {
    Points,
    Lines,
    Triangles,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Material {
    pub paint: Paint,
    /// Whether the paint or some vertex lets light through.
    pub is_translucent: bool,
    pub is_two_sided: bool,
    /// Its texels multiply the paint.
    pub texture: Option<Texture>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Texture {
    pub image: usize,
    /// Across and down. Otherwise it is clamped.
    pub repeats: [bool; 2],
    pub alpha: Alpha,
}

/// What a texture's alpha does to the surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Alpha {
    Opaque,
    /// Each texel is opaque or clear.
    Cutout,
    Blended,
}

#[derive(Debug)]
pub(crate) struct Image {
    pub name: String,
    pub png: Vec<u8>,
}
