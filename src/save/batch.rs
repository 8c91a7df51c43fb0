//! Saving many files into a folder, all or nothing.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::staged::{self, RANDOM_LETTERS, SUFFIX};
use super::{Cause, Existing, SaveError};

/// Files that wait in a temporary folder. Dropping it removes them.
pub(crate) struct Batch<'a> {
    folder: &'a Path,
    existing: Existing,
    stage: TempDir,
    names: Vec<String>,
}

impl<'a> Batch<'a> {
    pub fn new(folder: &'a Path, existing: Existing) -> Result<Self, SaveError> {
        let stage = || {
            // Either place is on the folder's own file system, so renaming is enough.
            let place = match fs::metadata(folder) {
                Ok(found) if found.is_dir() => folder,
                Ok(_) => return Err(Cause::NotFolder),
                Err(_) if staged::folder(folder).is_dir() => staged::folder(folder),
                Err(_) => return Err(Cause::NoFolder),
            };
            let mut names = tempfile::Builder::new();
            Ok(names
                .prefix("files.")
                .rand_bytes(RANDOM_LETTERS)
                .suffix(SUFFIX)
                .tempdir_in(place)?)
        };
        let stage = stage().map_err(|cause| SaveError::new(folder, cause))?;
        Ok(Self { folder, existing, stage, names: Vec::new() })
    }

    /// `name` has no folder in it. A file whose `write` fails is not kept.
    pub fn add<T, E: From<io::Error> + From<SaveError>>(
        &mut self,
        name: &str,
        write: impl FnOnce(&mut BufWriter<File>) -> Result<T, E>,
    ) -> Result<T, E> {
        let target = self.folder.join(name);
        match fs::symlink_metadata(&target) {
            Ok(found) if found.is_dir() => Err(SaveError::new(&target, Cause::Folder))?,
            Ok(_) if self.existing == Existing::Keep => {
                Err(SaveError::new(&target, Cause::Exists))?
            }
            _ => {}
        }
        let path = self.stage.path().join(name);
        let mut out = BufWriter::with_capacity(1 << 16, File::create_new(&path)?);
        let written = write(&mut out);
        out.into_inner().map_err(io::IntoInnerError::into_error)?;
        match written {
            Ok(_) => self.names.push(name.into()),
            Err(_) => fs::remove_file(path)?,
        }
        written
    }

    /// A new folder appears whole. One that exists gets the files in the order of their adding.
    pub fn commit(self) -> Result<(), SaveError> {
        let staged: Vec<PathBuf> = self.names.iter().map(|it| self.stage.path().join(it)).collect();
        let commit = || {
            staged::sync_files(&staged)?;
            if self.folder.exists() {
                for (path, name) in staged.iter().zip(&self.names) {
                    fs::rename(path, self.folder.join(name))?;
                }
            } else {
                fs::rename(self.stage.path(), self.folder)?;
            }
            staged::sync_folder(&self.folder.join("any"))?;
            staged::sync_folder(self.folder)
        };
        commit().map_err(|error| SaveError::new(self.folder, error.into()))
    }
}
