//! The text form, `.drm`, which `docs/text-form.md` describes.

mod patch;
mod read;
mod write;

pub(crate) use patch::patch;
#[cfg(feature = "cli")]
pub(crate) use read::{Diagnostic, locate};
pub(crate) use read::{TextError, read};
pub(crate) use write::write;

/// The number after `drm` at the top of a file.
const VERSION: u32 = 1;
