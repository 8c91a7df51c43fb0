//! SceneGraph3D, glTF and OpenFlight. They convert to each other through the DRM, and every loss is reported.

pub(crate) mod drm_light;
pub(crate) mod export;
pub(crate) mod gltf;
pub(crate) mod import;
pub(crate) mod light_points;
pub(crate) mod openflight;
pub(crate) mod scenegraph;

use std::path::Path;

use crate::graph::Loss;
use crate::scene::Options;

/// What an export is asked for.
#[derive(Clone, Copy)]
pub(crate) struct Request<'r> {
    pub options: &'r Options,
    /// The output's file name without its extension, which side files are named after.
    pub stem: &'r str,
    /// The folder that the output goes to.
    pub folder: &'r Path,
    /// The lux that a factor of 1 stands for.
    pub lux: f64,
}

/// The files of an export, not yet written.
#[derive(Debug, Default)]
pub(crate) struct Export {
    pub main: Vec<u8>,
    /// Bare names and contents. Each name holds a digest of its content, so writing these first
    /// leaves an older export whole.
    pub side_files: Vec<(String, Vec<u8>)>,
    pub losses: Vec<Loss>,
    /// The losses of an import that do not hold, since the output names the same mesh files.
    pub regained: Vec<Loss>,
    /// What the export takes for granted, such as assumed lights.
    pub warnings: Vec<String>,
    /// Geometry that could not be placed or found. With any, the export is incomplete.
    pub gaps: Vec<String>,
}
