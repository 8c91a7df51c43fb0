//! One writer at a time for each file, and clearing what an interrupted writer left.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use super::staged::{self, RANDOM_LETTERS, SUFFIX};
use super::{Cause, neighbours};
use crate::open::Format;

/// The wait has an end, since the other writer may be suspended, or waiting for this thread.
const PATIENCE: Duration = Duration::from_secs(30);
const RETRY: Duration = Duration::from_millis(10);

/// The sole right to write a family of files: one file, or a root file and its data files. The
/// temporary files of a save are named after the family, so any that its holder finds are dead.
///
/// It is a lock on a hidden file, which the system releases however the process ends. Locking the
/// folder would need no file, but would make unrelated saves wait, and fails on Windows and NFS.
pub(super) struct Claim {
    /// What the name of each temporary file starts with.
    pub prefix: String,
    path: PathBuf,
    /// `None` on a file system without locks.
    lock: Option<File>,
}

impl Claim {
    /// Waits for any other writer of `target`'s family to finish.
    pub fn new(target: &Path, format: Option<Format>) -> Result<Self, Cause> {
        Self::within(PATIENCE, target, format)
    }

    pub fn within(wait: Duration, target: &Path, format: Option<Format>) -> Result<Self, Cause> {
        let family = family(target, format);
        let (path, start) =
            (target.with_file_name(format!(".{family}.sedris.lock")), Instant::now());
        let lock = loop {
            if let Some(file) = open(&path)? {
                match file.try_lock() {
                    Ok(()) if is_at(&file, &path) => break Some(file),
                    // Its last holder removed it after it was opened here.
                    Ok(()) | Err(TryLockError::WouldBlock) => {}
                    Err(TryLockError::Error(_)) => break None,
                }
            }
            if start.elapsed() >= wait {
                return Err(Cause::Busy);
            }
            thread::sleep(RETRY);
        };
        Ok(Self { prefix: format!("{family}."), path, lock })
    }

    /// The temporary files that earlier writers of this family left.
    pub fn leftovers(&self) -> Vec<PathBuf> {
        let is_ours = |name: &str| {
            let random = name.strip_prefix(&self.prefix).and_then(|it| it.strip_suffix(SUFFIX));
            random.is_some_and(|it| it.len() == RANDOM_LETTERS && !it.contains('.'))
        };
        // Without a lock, their writer may be alive.
        let entries =
            self.lock.as_ref().and_then(|_| fs::read_dir(staged::folder(&self.path)).ok());
        let names = entries.into_iter().flatten().flatten().map(|entry| entry.file_name());
        let names = names.filter(|name| name.to_str().is_some_and(is_ours));
        names.map(|name| self.path.with_file_name(name)).collect()
    }

    /// Removes the leftovers that are not `spared`, unless a root file is using them. One that
    /// cannot be removed harms nothing, so that is no failure.
    pub fn sweep(&self, spared: impl Fn(&Path) -> bool) {
        let leftovers = self.leftovers();
        if !leftovers.is_empty()
            && let Ok(neighbours) = neighbours::Neighbours::of(&self.path)
        {
            let unused = |path: &&PathBuf| neighbours.user(&neighbours::name(path)).is_none();
            for path in leftovers.iter().filter(unused).filter(|path| !spared(path)) {
                _ = fs::remove_file(path);
            }
        }
    }
}

impl Drop for Claim {
    /// The file goes while it is still locked, so that nobody can be holding it.
    fn drop(&mut self) {
        if self.path.metadata().is_ok_and(|found| found.len() == 0) {
            _ = fs::remove_file(&self.path);
        }
    }
}

/// Files that one save may touch have the same family, on any file system.
fn family(target: &Path, format: Option<Format>) -> String {
    let is_stf = [format, Format::of(target)].contains(&Some(Format::Stf));
    let name = if is_stf { target.file_stem() } else { target.file_name() };
    let name = name.unwrap_or_default().to_string_lossy().to_lowercase();
    let mut family = name.as_str();
    while let Some(stem) = neighbours::without_number(family) {
        family = stem;
    }
    family[..family.floor_char_boundary(200)].into()
}

/// `None` if the file was there, and has just gone.
fn open(path: &Path) -> io::Result<Option<File>> {
    let opened = match File::create_new(path) {
        // NFS locks only what is open for writing, and another user's file may only be read.
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            File::options().read(true).write(true).open(path).or_else(|_| File::open(path))
        }
        made => return made.map(Some),
    };
    match opened {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        opened => opened.map(Some),
    }
}

#[cfg(unix)]
fn is_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    matches!((file.metadata(), path.metadata()), (Ok(held), Ok(named)) if held.ino() == named.ino())
}

/// While `file` is locked, a second handle to the same file cannot be.
#[cfg(not(unix))]
fn is_at(_: &File, path: &Path) -> bool {
    File::open(path).is_ok_and(|named| matches!(named.try_lock(), Err(TryLockError::WouldBlock)))
}
