//! The small text files that people save, such as settings.

use std::path::Path;
use std::{fs, io};

/// Reads UTF-8, or the UTF-16 with a byte order mark that Windows tools write.
pub(crate) fn read(path: &Path) -> io::Result<String> {
    let bytes = fs::read(path)?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) if !text.contains('\0') => Ok(text.into()),
        _ => Err(io::Error::new(io::ErrorKind::InvalidData, NOT_TEXT)),
    }
}

pub(crate) const NOT_TEXT: &str = "it is not UTF-8 text; save it as that";
