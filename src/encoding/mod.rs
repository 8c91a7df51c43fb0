//! The lossless forms of a transmittal. They know the schema and the graph, and nothing of light.

pub(crate) mod json;
#[cfg(test)]
mod round_trip;
pub(crate) mod stf;
pub(crate) mod text;

/// Refuses to write a table with these lengths if its reader would. The error follows a subject.
fn admit_cells(lengths: impl IntoIterator<Item = usize>) -> Result<(), String> {
    let cells = lengths.into_iter().fold(1, usize::saturating_mul);
    crate::limits::CELLS.admit(cells).map_err(|past| format!("has {past}"))
}

/// Why a transmittal cannot be written.
#[derive(Debug, thiserror::Error)]
pub(crate) enum WriteError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// A sentence that names the object and what the format cannot carry.
    #[error("{0}")]
    Content(String),
}
