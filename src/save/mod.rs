//! Saves a transmittal in whichever format a file's name says, all or nothing.

mod baseline;
mod batch;
mod claim;
mod neighbours;
mod salvage;
mod staged;
mod stf;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

pub(crate) use self::batch::Batch;
use self::claim::Claim;
pub use self::salvage::Obstacle;
pub(crate) use self::salvage::salvage;
use self::staged::{Disk, RealDisk, Staged};
use crate::encoding::stf::Writer;
use crate::encoding::{WriteError, json, text};
use crate::graph::Transmittal;
use crate::interchange::Export;
use crate::open::{Format, UnknownFormat};
use crate::wording::Flag;

/// Writes a transmittal in the format that the extension of `path` names, and replaces what is
/// there. For STF, `path` is the root file, and the data files go beside it.
///
/// Whatever interrupts it, `path` is left as the whole old transmittal or the whole new one.
/// [`SaveOptions`](crate::SaveOptions) has more choices, salvages, and writes streams.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// let document = sedris::open("transmittals/airfield.stf")?;
/// sedris::save(document.transmittal(), folder.path().join("copy.stf"))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the format is unknown or one for [`export`](crate::export), a name belongs to another
/// transmittal's data file, another writer keeps the file, or it cannot be written. Also if
/// [`open_linked`](crate::open_linked) has joined the transmittal with others, or for any
/// [`Obstacle`] that would stop a conversion: damage, half a link, or a reference to no object.
pub fn save(transmittal: &Transmittal, path: impl AsRef<Path>) -> Result<(), SaveError> {
    let destination = Destination::new(path.as_ref(), None, Existing::Replace)?;
    if let Some(fault) = &transmittal.first_fault {
        return Err(destination.error(Cause::Faulty(fault.clone())));
    }
    match transmittal.unsound().next() {
        Some(object) => Err(destination.error(Cause::Damaged(transmittal.id(object).to_string()))),
        None => destination.save(transmittal),
    }
}

/// What to do about a file that is already there.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Existing {
    #[default]
    Keep,
    Replace,
}

/// A file to save to. Making one finds the simple mistakes before any work is done.
pub(crate) struct Destination<'a> {
    /// As the user gave it.
    path: &'a Path,
    format: Format,
    existing: Existing,
}

impl<'a> Destination<'a> {
    /// Without a `format`, the extension names it.
    pub fn new(
        path: &'a Path,
        format: Option<Format>,
        existing: Existing,
    ) -> Result<Self, SaveError> {
        let checked = || {
            let format = Format::to_write(format, path)?;
            target(path, existing).map(|_| Self { path, format, existing })
        };
        checked().map_err(|cause| SaveError::new(path, cause))
    }

    pub fn save(&self, transmittal: &Transmittal) -> Result<(), SaveError> {
        self.write(&RealDisk, transmittal).map_err(|cause| self.error(cause))
    }

    pub fn format(&self) -> Format {
        self.format
    }

    pub fn save_export(&self, export: &Export) -> Result<(), SaveError> {
        self.save_bytes(&export.main, &export.side_files)
    }

    /// The side files go first, so the file never names one that is not there.
    pub fn save_bytes(
        &self,
        main: &[u8],
        side_files: &[(String, Vec<u8>)],
    ) -> Result<(), SaveError> {
        let write = || {
            let (target, claim) = claim(self.path, Some(self.format), self.existing)?;
            claim.sweep(|_| false);
            let mut files = Vec::new();
            for (name, content) in side_files {
                let path = target.with_file_name(name);
                match fs::symlink_metadata(&path) {
                    Ok(_) if path.is_file() && fs::read(&path)? == *content => continue,
                    // Its name is a digest, so someone has edited it, and another scene may use it.
                    Ok(_) if self.existing == Existing::Keep => {
                        Err(Cause::SideFileDiffers(name.clone()))?
                    }
                    Ok(_) => neighbours::refuse_data_file(&path)?,
                    Err(_) => {}
                }
                files.push((path, content.as_slice()));
            }
            let files = files.into_iter().chain([(target.clone(), main)]);
            for file in Staged::write_all(&RealDisk, &claim, files)? {
                file.commit()?;
            }
            staged::sync_folder(&target).map_err(Cause::Untidy)
        };
        write().map_err(|cause| self.error(cause))
    }

    fn write(&self, disk: &dyn Disk, transmittal: &Transmittal) -> Result<(), Cause> {
        if transmittal.links.is_joined {
            return Err(Cause::Linked);
        }
        let (target, claim) = claim(self.path, Some(self.format), self.existing)?;
        match self.format {
            Format::Stf => {
                let writer = Writer::new(transmittal, stf::name(&target)?)?;
                stf::save(disk, &claim, writer, &target, self.existing)
            }
            format => replace(disk, &claim, &target, |out| write_stream(transmittal, format, out)),
        }
    }

    fn error(&self, cause: Cause) -> SaveError {
        SaveError::new(self.path, cause)
    }
}

/// The file to replace, past any symbolic links, if that is allowed.
fn target(path: &Path, existing: Existing) -> Result<PathBuf, Cause> {
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => return Err(Cause::Folder),
        Ok(found) if !found.is_file() => return Err(Cause::NotRegular),
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error.into()),
        _ => {}
    }
    let target = staged::follow_links(path)?;
    if !staged::folder(&target).is_dir() {
        return Err(Cause::NoFolder);
    }
    neighbours::refuse_data_file(&target)?;
    if target != path {
        neighbours::refuse_data_file(path)?;
    }
    if existing == Existing::Keep && target.exists() { Err(Cause::Exists) } else { Ok(target) }
}

/// The [`target`], with the sole right to write it.
fn claim(
    path: &Path,
    format: Option<Format>,
    existing: Existing,
) -> Result<(PathBuf, Claim), Cause> {
    let target = target(path, existing)?;
    let claim = Claim::new(&target, format)?;
    // Another writer may have made the file meanwhile.
    self::target(&target, existing).map(|_| (target, claim))
}

/// Writes a format that is a single file.
pub(crate) fn write_stream(
    transmittal: &Transmittal,
    format: Format,
    out: &mut dyn Write,
) -> io::Result<()> {
    let written = match format {
        _ if transmittal.links.is_joined => Err(WriteError::Content(Cause::Linked.to_string())),
        Format::Stf => Err(WriteError::Content("STF is several files".into())),
        Format::Text => text::write(transmittal, out),
        Format::Json => json::write(transmittal, out),
        Format::OpenFlight => Err(WriteError::Content(UnknownFormat::OnlyRead.to_string())),
        Format::Scene | Format::Gltf | Format::Glb => Err(WriteError::Content(
            "that format loses content, so `sedris::export` writes it".into(),
        )),
    };
    written.map_err(|error| match error {
        WriteError::Io(error) => error,
        WriteError::Content(cause) => io::Error::other(cause),
    })
}

/// Writes a file that is no transmittal, all or nothing.
pub(crate) fn replace_file(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> Result<(), SaveError> {
    let claimed = claim(path, None, Existing::Replace);
    let written = claimed.and_then(|(target, claim)| replace(&RealDisk, &claim, &target, write));
    written.map_err(|cause| SaveError::new(path, cause))
}

/// Likewise, where `write` may find that the content is at fault.
pub(crate) fn write_file<E: From<io::Error> + From<SaveError>>(
    path: &Path,
    existing: Existing,
    write: impl FnOnce(&mut BufWriter<File>) -> Result<(), E>,
) -> Result<(), E> {
    let failed = |cause| SaveError::new(path, cause);
    let (target, claim) = claim(path, None, existing).map_err(failed)?;
    claim.sweep(|_| false);
    Staged::write(&RealDisk, &claim, &target, write)?.commit()?;
    Ok(staged::sync_folder(&target).map_err(Cause::Untidy).map_err(failed)?)
}

/// Replaces one file, all or nothing.
fn replace(
    disk: &dyn Disk,
    claim: &Claim,
    target: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> Result<(), Cause> {
    claim.sweep(|_| false);
    Staged::write(disk, claim, target, write)?.commit()?;
    staged::sync_folder(target).map_err(Cause::Untidy)
}

/// Why a transmittal cannot be saved. Its message names the file and says what to do.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct SaveError {
    path: PathBuf,
    cause: Box<Cause>,
}

impl SaveError {
    fn new(path: &Path, cause: Cause) -> Self {
        Self { path: path.into(), cause: Box::new(cause) }
    }

    pub(crate) fn unwritten(path: &Path, cause: io::Error) -> Self {
        Self::new(path, cause.into())
    }

    /// The file that was asked for.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("it cannot be written: {0}")]
    Io(#[from] io::Error),
    #[error("it cannot be written: {0}")]
    Write(#[from] WriteError),
    #[error("it cannot be written: object {0} is damaged or lists one that is")]
    Damaged(String),
    #[error(
        "nothing was written, since {0}; {salvage} writes the rest",
        salvage = Flag::Option("SaveOptions::salvage")
    )]
    Faulty(String),
    #[error("it is being written by another save; try again when that has ended")]
    Busy,
    #[error("this names a data file of {0:?}; choose another name")]
    IsDataFile(String),
    #[error("its side file {0:?} exists with other content; add {replace} to replace it", replace = Flag::Option("SaveOptions::replace"))]
    SideFileDiffers(String),
    #[error(transparent)]
    UnknownFormat(#[from] UnknownFormat),
    #[error("the transmittal was joined with those that it links to; open it without links")]
    Linked,
    #[error("it exists; add {} to replace it", Flag::Option("SaveOptions::replace"))]
    Exists,
    #[error("this is a folder; name a file")]
    Folder,
    #[error("this is a file; name a folder")]
    NotFolder,
    #[error("this is not a regular file, so it cannot be replaced")]
    NotRegular,
    #[error("not written, because a file was not checked")]
    Unchecked,
    #[error("its folder does not exist")]
    NoFolder,
    #[error("the name of an STF file must be Unicode text")]
    NameNotUnicode,
    #[error("its data file {0:?} exists; add {replace} to replace it", replace = Flag::Option("SaveOptions::replace"))]
    LeftoverExists(String),
    #[error("its data file would replace {name:?}, which {user:?} uses; choose another name")]
    DataFileInUse { name: String, user: String },
    #[error("its data file would replace {0:?}, which is not its own; choose another name")]
    NameTaken(String),
    #[error(
        "the new transmittal is in place and whole, but tidying up failed: {0}; it may be using \
         the .tmp files beside it, which the next save clears"
    )]
    Untidy(io::Error),
}
