//! Why a question about light points has no answer.

use std::path::PathBuf;

use crate::limits::PastLimit;
use crate::number_rows::RowsError;
use crate::scene::Scene;
use crate::space::Cause;
use crate::wording::Flag;

/// Why light points cannot be listed or looked at. Its message names the file and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{}: {failure}", path.display())]
pub struct PointsError {
    path: PathBuf,
    failure: Box<Failure>,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error("{option} must be {1}", option = Flag::Option(.0))]
    BadOption(&'static str, &'static str),
    #[error("the eye at {0:?} cannot be placed in {1}: {2}")]
    Eye([f64; 3], String, Cause),
    #[error(transparent)]
    Rows(#[from] RowsError),
    #[error("it has {0}")]
    TooLarge(#[from] PastLimit),
}

impl PointsError {
    /// Its message, without the file.
    pub(crate) fn cause(&self) -> String {
        self.failure.to_string()
    }

    pub(super) fn new(path: impl Into<PathBuf>, failure: Failure) -> Self {
        Self { path: path.into(), failure: Box::new(failure) }
    }

    pub(super) fn about(scene: &Scene<'_>, failure: Failure) -> Self {
        Self::new(scene.document().path(), failure)
    }
}
