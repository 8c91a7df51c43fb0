//! How the placed lights of a scene become another format's, and what that loses.

mod gltf;
mod losses;
mod original;
mod scenegraph;
mod survey;

use glam::DAffine3;

pub(crate) use self::gltf::{GltfLight, to_gltf};
pub(crate) use self::scenegraph::{SceneLight, to_scenegraph};
use crate::graph::Loss;
use crate::interchange::drm_light::{DrmLight, Signature};
use crate::light::{Light, Lighting};

/// The lights that can be evaluated, in the order of `Lighting::lights`.
#[derive(Debug)]
pub(crate) struct Lights<'l, T> {
    pub placed: Vec<Placed<'l, T>>,
    pub losses: Vec<Loss>,
}

/// One placement of a light, in another format's terms.
#[derive(Debug)]
pub(crate) struct Placed<'l, T> {
    /// Its scope comes back only if it is written within the node of its `branch`.
    pub light: &'l Light<'l>,
    /// A rotation and translation in the frame of the light's scene, which is not yet Y-up. The
    /// light stands at the origin and shines along −Z, and +Y is its vertical axis.
    pub pose: DAffine3,
    pub foreign: T,
    pub drm: DrmLight,
}

/// A light's fields as they are in the scene, unless it is invalid.
pub(crate) fn drm_fields(lighting: &Lighting<'_>, light: &Light<'_>) -> Option<DrmLight> {
    Some(original::Original::new(lighting, light, "")?.place((), Signature::default()).drm)
}
