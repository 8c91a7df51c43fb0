//! Opens a file in whichever format its name says.

mod format;
mod linked;
mod options;
mod resolver;
mod search;

use std::io;
use std::path::{Path, PathBuf};

pub use self::format::Format;
pub(crate) use self::format::UnknownFormat;
pub use self::linked::open_linked;
pub use self::options::OpenOptions;
pub(crate) use self::options::check_lux;
use crate::encoding::json::JsonError;
use crate::encoding::stf::StfError;
use crate::encoding::text::TextError;
use crate::graph::Document;
use crate::interchange::gltf::read::GltfError;
use crate::interchange::openflight::FlightError;
use crate::interchange::scenegraph::SceneGraphError;

/// Reads a transmittal. For STF, `path` is the root file.
///
/// Damage to single objects is no error: the rest is read, and [`Document::damage`] names them.
/// References to other transmittals stay references; [`open_linked`] follows them.
/// [`OpenOptions`] has more choices, and reads streams.
///
/// # Errors
/// If the file or one of its data files is missing, of an unknown format or version, or so
/// damaged that nothing in it can be found.
pub fn open(path: impl AsRef<Path>) -> Result<Document, OpenError> {
    OpenOptions::default().open(path)
}

/// Why a file cannot be opened. Its message names the file and says what to do.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct OpenError {
    path: PathBuf,
    cause: Box<Cause>,
}

impl OpenError {
    fn new(path: &Path, cause: Cause) -> Self {
        Self { path: path.into(), cause: Box::new(cause) }
    }

    /// The file that was asked for.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The mistakes, if the file is in the text form.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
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
    #[error("it keeps being replaced while it is read; try again")]
    Changing,
    #[error("{0}")]
    Options(String),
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
    OpenFlight(#[from] FlightError),
    #[error(transparent)]
    Gltf(#[from] GltfError),
}
