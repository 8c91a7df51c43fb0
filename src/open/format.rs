//! The file formats, and the extensions that name them.

use std::path::Path;

use crate::extract::Form;
use crate::wording::Flag;

/// A format that is read and written.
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
}

const EXTENSIONS: [(&str, Format); 6] = [
    ("stf", Format::Stf),
    ("drm", Format::Text),
    ("json", Format::Json),
    ("scene", Format::Scene),
    ("gltf", Format::Gltf),
    ("glb", Format::Glb),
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
        given
            .or_else(|| Self::of(path))
            .ok_or_else(|| UnknownFormat { is_extracted: Form::of(path).is_some() })
    }
}

#[derive(Debug, thiserror::Error)]
#[error(
    "its format is unknown; the name must end in one of .{}{}",
    EXTENSIONS.map(|(name, _)| name).join(", ."),
    if *is_extracted {
        format!("; {} writes grids, tables, features and images", Flag::Option("extract::save"))
    } else {
        String::new()
    }
)]
pub(crate) struct UnknownFormat {
    is_extracted: bool,
}
