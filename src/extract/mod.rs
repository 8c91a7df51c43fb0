//! A transmittal's tables, grids, images and features, in the formats of other tools.
//!
//! [`save`] writes files. [`Table`], [`Image`] and [`Features`] say what there is, and write streams.

mod features;
mod folder;
mod image;
mod item;
mod options;
mod table;

use std::fmt::Display;
use std::io;

pub use self::features::Features;
#[cfg(all(test, feature = "cli"))]
pub(crate) use self::folder::Index;
pub(crate) use self::folder::Place;
pub use self::image::Image;
pub(crate) use self::item::Form;
#[cfg(feature = "cli")]
pub(crate) use self::item::Item;
pub use self::options::{Options, Saved, save};
pub use self::table::Table;
use crate::SaveError;

/// What an extraction took for granted or left out.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Notes {
    /// One sentence for each thing that it takes for granted.
    pub warnings: Vec<String>,
    /// One sentence for each thing that it lacks, such as a feature with broken topology.
    pub gaps: Vec<String>,
}

impl Notes {
    fn add(&mut self, other: Self) {
        self.warnings.extend(other.warnings);
        self.gaps.extend(other.gaps);
    }
}

/// Why something cannot be extracted. Its message names the object and the cause.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct ExtractError(Failure);

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("{0}")]
    Content(String),
    #[error("it cannot be written: {0}")]
    Io(#[from] io::Error),
    #[error(transparent)]
    Save(#[from] SaveError),
}

impl ExtractError {
    /// Whether the transmittal or the choice from it is at fault, and not the output.
    pub fn is_of_input(&self) -> bool {
        matches!(self.0, Failure::Content(_))
    }

    /// `cause` continues a sentence about `subject`.
    fn new(subject: impl Display, cause: impl Display) -> Self {
        Self(Failure::Content(format!("{subject}: {cause}")))
    }
}

impl From<io::Error> for ExtractError {
    fn from(error: io::Error) -> Self {
        Self(error.into())
    }
}

impl From<SaveError> for ExtractError {
    fn from(error: SaveError) -> Self {
        Self(error.into())
    }
}
