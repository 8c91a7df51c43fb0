//! Saves a lint baseline.

use super::{Cause, SaveError, replace_file};
use crate::lint::Baseline;

impl Baseline {
    /// Writes it to its file, all or nothing.
    ///
    /// # Errors
    /// If one of its files has not been [recorded](Self::record), since saving would lose what was
    /// accepted for that file before. Also if the file cannot be written.
    pub fn save(&self) -> Result<(), SaveError> {
        if !self.is_complete() {
            return Err(SaveError::new(self.path(), Cause::Unchecked));
        }
        replace_file(self.path(), |out| self.write(out))
    }
}
