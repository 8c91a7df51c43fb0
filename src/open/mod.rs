//! Opens a file in whichever format its name says.

mod linked;
mod resolver;
mod search;

use std::fs;
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use clap::ValueEnum;

pub use self::linked::open_linked;
use crate::encoding::json::{self, JsonError};
use crate::encoding::stf::{self, StfError};
use crate::encoding::text::{self, TextError};
use crate::graph::Document;
use crate::interchange::gltf::{self, read::GltfError};
use crate::interchange::import::Settings;
use crate::interchange::scenegraph::{self, SceneGraphError};

/// A file format. Its name on the command line is its extension.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub(crate) enum Format {
    /// The SEDRIS Transmittal Format
    Stf,
    /// The text form
    #[value(name = "drm")]
    Text,
    /// The JSON form
    Json,
    /// SceneGraph3D
    #[value(alias = "xml")]
    Scene,
    /// glTF 2.0, as JSON
    Gltf,
    /// glTF 2.0, binary
    Glb,
}

impl Format {
    /// The format that a file's extension names, in any letter case.
    pub fn of(path: &Path) -> Result<Self, UnknownFormat> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        Self::from_str(&extension, true).map_err(|_| UnknownFormat)
    }

    /// Whether it is another program's format, which cannot hold all of a transmittal.
    pub fn is_foreign(self) -> bool {
        !matches!(self, Self::Stf | Self::Text | Self::Json)
    }

    fn extensions() -> String {
        let values = Self::value_variants().iter().filter_map(Self::to_possible_value);
        values.map(|value| format!(".{}", value.get_name())).collect::<Vec<_>>().join(", ")
    }
}

#[derive(Debug, thiserror::Error)]
#[error("its format is unknown; the name must end in one of {}", Format::extensions())]
pub(crate) struct UnknownFormat;

/// Reads a transmittal. For STF, `path` is the root file.
///
/// Damage to single objects is no error: the rest is read, and [`Document::damage`] names them.
/// References to other transmittals stay references; [`open_linked`] follows them.
///
/// # Errors
/// If the file or one of its data files is missing, of an unknown format or version, or so
/// damaged that nothing in it can be found.
pub fn open(path: impl AsRef<Path>) -> Result<Document, OpenError> {
    open_as(path.as_ref(), None, &Settings::default())
}

/// [`open`], whatever the extension if there is a `format`. `settings` concern only an import.
pub(crate) fn open_as(
    path: &Path,
    format: Option<Format>,
    settings: &Settings,
) -> Result<Document, OpenError> {
    read(path, format, settings)
        .map_err(|cause| OpenError { path: path.into(), cause: Box::new(cause) })
}

pub(crate) fn open_standard_input(
    format: Format,
    settings: &Settings,
) -> Result<Document, OpenError> {
    let path = Path::new("<stdin>");
    let read = || decode(path, Cursor::new(whole(io::stdin().lock())?), format, settings);
    read().map_err(|cause| OpenError { path: path.into(), cause: Box::new(cause) })
}

fn read(path: &Path, format: Option<Format>, settings: &Settings) -> Result<Document, Cause> {
    if fs::metadata(path)?.is_dir() {
        return Err(Cause::Folder);
    }
    let format = format.map_or_else(|| Format::of(path), Ok)?;
    decode(path, fs::File::open(path)?, format, settings)
}

/// `path` names the input in messages, and says where the files beside it are.
fn decode(
    path: &Path,
    input: impl Read + Seek,
    format: Format,
    settings: &Settings,
) -> Result<Document, Cause> {
    match format {
        Format::Stf => Ok(stf::read(path, &whole(input)?)?),
        Format::Text => Ok(text::read(path, whole(input)?)?),
        Format::Json => Ok(json::read(path, input)?),
        Format::Scene => {
            // Its lights have no unit.
            let settings = Settings { lux: None, ..settings.clone() };
            Ok(scenegraph::read(path, &whole(input)?, &settings)?)
        }
        // The content tells the two apart.
        Format::Gltf | Format::Glb => Ok(gltf::read::read(path, &whole(input)?, settings)?),
    }
}

fn whole(mut input: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Why a file cannot be opened. Its message names the file and says what to do.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct OpenError {
    path: PathBuf,
    cause: Box<Cause>,
}

impl OpenError {
    /// The file that was asked for.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The mistakes, if the file is in the text form.
    pub(crate) fn in_text(&self) -> Option<&TextError> {
        match &*self.cause {
            Cause::Text(error) => Some(error),
            _ => None,
        }
    }
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("this is a folder; name the transmittal's root file")]
    Folder,
    #[error(transparent)]
    UnknownFormat(#[from] UnknownFormat),
    #[error(transparent)]
    Stf(#[from] StfError),
    #[error(transparent)]
    Text(#[from] TextError),
    #[error(transparent)]
    Scene(#[from] SceneGraphError),
    #[error(transparent)]
    Json(#[from] JsonError),
    #[error(transparent)]
    Gltf(#[from] GltfError),
}
