//! Why a transmittal cannot be opened at all.

use std::io;

/// A fault that leaves nothing to read. Names from the file are quoted with `{:?}`, which escapes
/// control characters.
#[derive(Debug, thiserror::Error)]
pub(crate) enum StfError {
    #[error("this is not an STF root file, which starts with the byte 0x55")]
    NotStf,
    #[error("this is a data file of a transmittal; open its root file, {0:?}, instead")]
    DataFile(String),
    #[error(
        "this is STF {0}.{1}, and only 4.1 can be read; convert it with the tools of that SEDRIS \
         release, or ask its producer for 4.1"
    )]
    Version(u8, u8),
    #[error(
        "this is a root file of STF 3.x or a data file of a release other than 4.1, and only 4.1 \
         can be read; ask its producer for 4.1"
    )]
    OtherRelease,
    #[error("the {part} is damaged ({cause}); copy the file again, in binary mode")]
    DamagedRoot { part: &'static str, cause: String },
    #[error(
        "its data file {0:?} is missing; put all the transmittal's files in one folder, under \
         the names that they came with"
    )]
    MissingDataFile(String),
    #[error("its data file {0:?} could be {1:?} or {2:?}; rename the right one to match")]
    AmbiguousDataFile(String, String, String),
    #[error("it lists the data file {0:?}, which {1}")]
    BadDataFileName(String, &'static str),
    #[error("its data file {0:?} cannot be read: {1}")]
    UnreadableDataFile(String, io::Error),
    #[error("its data file {name:?} is damaged: {cause}; copy the file again, in binary mode")]
    DamagedDataFile { name: String, cause: String },
    #[error("it has {0}")]
    TooLarge(#[from] crate::limits::PastLimit),
    #[error("it has over 16 GiB of field values, which is more than can be held")]
    TooManyFields,
}
