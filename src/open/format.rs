//! The file formats, and the extensions that name them.

use std::path::Path;

use crate::extract::Form;
use crate::wording::Flag;

/// A format that is read and, but for OpenFlight, written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// The SEDRIS Transmittal Format, `.stf`: a root file with data files beside it.
    Stf,
    /// The text form, `.drm`.
    Text,
    /// The JSON form, `.json`.
    Json,
    /// SceneGraph3D, `.scene` or `.xml`.
    Scene,
    /// glTF 2.0 as JSON, `.gltf`.
    Gltf,
    /// Binary glTF 2.0, `.glb`.
    Glb,
    /// OpenFlight, `.flt`, which is only read.
    OpenFlight,
}

const EXTENSIONS: [(&str, Format); 7] = [
    ("stf", Format::Stf),
    ("drm", Format::Text),
    ("json", Format::Json),
    ("scene", Format::Scene),
    ("gltf", Format::Gltf),
    ("glb", Format::Glb),
    ("flt", Format::OpenFlight),
];

impl Format {
    /// The format that a file's extension names, in any letter case.
    ///
    /// ```
    /// assert_eq!(sedris::Format::of("town.STF"), Some(sedris::Format::Stf));
    /// assert_eq!(sedris::Format::of("town.txt"), None);
    /// ```
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        let extension = path.as_ref().extension()?;
        let mut known = EXTENSIONS.into_iter().chain([("xml", Self::Scene)]);
        known.find(|(name, _)| extension.eq_ignore_ascii_case(name)).map(|(_, format)| format)
    }

    /// Whether it is another program's format, which cannot hold all of a transmittal.
    pub fn is_foreign(self) -> bool {
        !matches!(self, Self::Stf | Self::Text | Self::Json)
    }

    /// The format that was `given`, or else the one that `path` names.
    pub(crate) fn chosen(given: Option<Self>, path: &Path) -> Result<Self, UnknownFormat> {
        given.or_else(|| Self::of(path)).ok_or_else(|| {
            if Form::of(path).is_some() { UnknownFormat::Extracted } else { UnknownFormat::Other }
        })
    }

    /// Likewise, of a file that is to be written.
    pub(crate) fn to_write(given: Option<Self>, path: &Path) -> Result<Self, UnknownFormat> {
        Some(Self::chosen(given, path)?)
            .filter(|&it| it != Self::OpenFlight)
            .ok_or(UnknownFormat::OnlyRead)
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum UnknownFormat {
    #[error("its format is unknown; the name must end in one of .{}", EXTENSIONS.map(|(name, _)| name).join(", ."))]
    Other,
    #[error(
        "{}; {} writes grids, tables, features and images",
        Self::Other,
        Flag::Option("extract::save")
    )]
    Extracted,
    #[error("OpenFlight is read, and not written")]
    OnlyRead,
}
