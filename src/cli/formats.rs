//! File formats as arguments.

use crate::Format;

/// Its name is the format's extension.
#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum FormatName {
    /// The SEDRIS Transmittal Format
    Stf,
    /// The text form
    Drm,
    /// The JSON form
    Json,
    /// SceneGraph3D
    #[value(alias = "xml")]
    Scene,
    /// glTF 2.0, as JSON
    Gltf,
    /// glTF 2.0, binary
    Glb,
    /// OpenFlight, which is only read
    Flt,
}

impl From<FormatName> for Format {
    fn from(name: FormatName) -> Self {
        match name {
            FormatName::Stf => Self::Stf,
            FormatName::Drm => Self::Text,
            FormatName::Json => Self::Json,
            FormatName::Scene => Self::Scene,
            FormatName::Gltf => Self::Gltf,
            FormatName::Glb => Self::Glb,
            FormatName::Flt => Self::OpenFlight,
        }
    }
}
