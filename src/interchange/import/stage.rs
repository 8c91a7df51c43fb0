//! A right-handed, Y-up scene in metres, as a reader describes it to the builder.

use glam::{DAffine3, DVec2, DVec3, Vec3};
use indexmap::IndexSet;

use super::Picture;
use crate::graph::{Loss, NativeLight};
use crate::interchange::light_points::LightPointSet;

#[derive(Debug, Default)]
pub(crate) struct Stage {
    /// `SceneGraph3D` or `glTF`.
    pub format: &'static str,
    /// More about the format, such as the dialect or the program that wrote the file.
    pub detail: String,
    /// The copyright notice that the file states.
    pub copyright: Option<String>,
    /// What the source says about the whole scene that the DRM has no field for. It is stored in
    /// the Environment Root's Identification, so that an export can write it back.
    pub record: Option<String>,
    /// Ordered so that a parent comes before its children.
    pub nodes: Vec<ImportedNode>,
    pub meshes: Vec<Mesh>,
    /// Only those that a kept primitive uses are decoded.
    pub pictures: IndexSet<Picture>,
    /// What the reader has left out. The builder adds its own.
    pub losses: Vec<Loss>,
    /// As [`Foreign::unread_lights`](crate::graph::Foreign::unread_lights).
    pub unread_lights: Vec<String>,
    /// As [`Foreign::warnings`](crate::graph::Foreign::warnings).
    pub warnings: Vec<String>,
    /// The lux that a factor of 1 stands for, if the file says. The user's choice beats it.
    pub lux: Option<f64>,
}

/// A node of the source's tree. It becomes a Union Of Geometry if it or a descendant has geometry.
/// Otherwise its lights move to the nearest ancestor that has some, and its record is not stored.
#[derive(Debug, Default)]
pub(crate) struct ImportedNode {
    pub name: Option<String>,
    /// An index into [`Stage::nodes`]. `None` is the scene itself.
    pub parent: Option<usize>,
    /// From its frame to its parent's.
    pub matrix: DAffine3,
    /// As [`Stage::record`], for this node. It is stored in the Identification of the node's union.
    pub record: Option<String>,
    /// An index into [`Stage::meshes`].
    pub mesh: Option<usize>,
    pub lights: Vec<Light>,
}

#[derive(Debug, Default)]
pub(crate) struct Mesh {
    pub name: Option<String>,
    pub submeshes: Vec<Submesh>,
}

/// The primitives of a mesh that share one material.
#[derive(Debug, Default)]
pub(crate) struct Submesh {
    pub material: Option<Material>,
    pub vertices: Vec<Vertex>,
    /// Indices into `vertices`, all in range: each primitive's in turn.
    pub corners: Vec<u32>,
    /// How many corners each primitive has: 1 for a point, 2 for a line, and more for a
    /// counter-clockwise face.
    pub sizes: Vec<u32>,
    /// If it has any, they describe all its primitives, which are points at finite positions.
    pub light_points: Option<LightPointSet>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Vertex {
    pub position: DVec3,
    /// It need not be a unit vector.
    pub normal: Option<Vec3>,
    /// Multiplies the material's diffuse colour.
    pub colour: Option<Vec3>,
    /// Its place in the material's texture, from the lower left corner. Unused without a texture.
    pub uv: DVec2,
}

/// Linear RGB. The builder scales a colour that passes 1 down to fit, and reports that.
#[derive(Clone, Debug, Default)]
pub(crate) struct Material {
    pub diffuse: [f64; 3],
    pub ambient: Option<[f64; 3]>,
    /// The colour and its shininess exponent.
    pub specular: Option<([f64; 3], f64)>,
    pub emissive: Option<[f64; 3]>,
    /// 0 is opaque.
    pub translucency: f64,
    pub is_two_sided: bool,
    pub texture: Option<Texture>,
}

/// A picture whose texels multiply a material's colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Texture {
    /// An index into [`Stage::pictures`].
    pub picture: usize,
    /// Across and up.
    pub wrap: [Wrap; 2],
    pub alpha: Alpha,
}

/// What lies beyond a picture's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Wrap {
    Repeat,
    Clamp,
    /// Every other repeat is a mirror image.
    Mirror,
}

/// What a picture's alpha does to the surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Alpha {
    Ignored,
    /// A texel is opaque from this many 65,535ths up, and clear below.
    Cutoff(u32),
    Blended,
    /// It shows the material's colour, and not what is behind the surface.
    Decal,
}

/// A light in its format's own terms, placed in its node's frame.
#[derive(Clone, Debug)]
pub(crate) struct Light {
    pub name: Option<String>,
    pub kind: LightKind,
    pub position: DVec3,
    /// The direction in which it shines. It need not be a unit vector.
    pub direction: DVec3,
    /// A spot's vertical axis. It need not be perpendicular to `direction`.
    pub up: DVec3,
    pub is_active: bool,
    /// Its `range` is already scaled to the scene's metres. `None` is unbounded.
    pub native: NativeLight,
    /// The fields of the DRM light that it was exported from, if the file has them.
    pub original: Option<serde_json::Value>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LightKind {
    Point,
    /// With its half angle in radians.
    Spot(f64),
    Directional,
}
