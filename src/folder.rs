//! Where a file really is.

use std::path::{self, Path, PathBuf};

/// The folder of a file that need not exist, without `..` or symbolic links.
pub(crate) fn real_folder(file: &Path) -> PathBuf {
    let mut folder = path::absolute(file).unwrap_or_else(|_| file.into());
    folder.pop();
    folder.canonicalize().unwrap_or(folder)
}
