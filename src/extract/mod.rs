//! A transmittal's tables, grids, images and features, in the formats of other tools.

mod features;
mod table;

use std::fmt::Display;
use std::io;

pub use self::features::Features;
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
