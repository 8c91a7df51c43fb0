//! Writing a file all or nothing: it is made beside its place, synced, and then renamed.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::claim::Claim;

/// Ends the name of every temporary file, so that it cannot be taken for a user's.
pub(super) const SUFFIX: &str = ".sedris.tmp";
pub(super) const RANDOM_LETTERS: usize = 6;

/// The most symbolic links that are followed in a row, as on Linux.
const MAX_LINKS: usize = 40;

/// The operations that change a folder. Tests replace it to inject failures and to watch.
pub(super) trait Disk {
    /// Called before each change.
    fn step(&self) -> io::Result<()> {
        Ok(())
    }

    fn hard_link(&self, original: &Path, link: &Path) -> io::Result<()> {
        fs::hard_link(original, link)
    }
}

pub(super) struct RealDisk;

impl Disk for RealDisk {}

/// A whole, synced file under a temporary name. Dropping it removes it.
pub(super) struct Staged<'d> {
    disk: &'d dyn Disk,
    claim: &'d Claim,
    temporary: TempPath,
    target: PathBuf,
}

impl<'d> Staged<'d> {
    /// Writes what is to become `target`, with the permissions of the file that is there.
    pub fn write<E: From<io::Error>>(
        disk: &'d dyn Disk,
        claim: &'d Claim,
        target: &Path,
        write: impl FnOnce(&mut BufWriter<File>) -> Result<(), E>,
    ) -> Result<Self, E> {
        Self::write_like(disk, claim, target, permissions(target), write)
    }

    pub fn write_like<E: From<io::Error>>(
        disk: &'d dyn Disk,
        claim: &'d Claim,
        target: &Path,
        permissions: Option<Permissions>,
        write: impl FnOnce(&mut BufWriter<File>) -> Result<(), E>,
    ) -> Result<Self, E> {
        let (staged, file) = Self::unsynced(disk, claim, target, permissions, write)?;
        file.sync_all()?;
        Ok(staged)
    }

    /// Writes many, and waits for the disk once.
    pub fn write_all<'c>(
        disk: &'d dyn Disk,
        claim: &'d Claim,
        files: impl Iterator<Item = (PathBuf, &'c [u8])>,
    ) -> io::Result<Vec<Self>> {
        let write = |(target, content): (PathBuf, _)| {
            let write = |out: &mut BufWriter<File>| out.write_all(content);
            Ok(Self::unsynced(disk, claim, &target, permissions(&target), write)?.0)
        };
        let all = files.map(write).collect::<io::Result<Vec<_>>>()?;
        sync_files(&all.iter().map(|it| &*it.temporary).collect::<Vec<_>>())?;
        Ok(all)
    }

    fn unsynced<E: From<io::Error>>(
        disk: &'d dyn Disk,
        claim: &'d Claim,
        target: &Path,
        permissions: Option<Permissions>,
        write: impl FnOnce(&mut BufWriter<File>) -> Result<(), E>,
    ) -> Result<(Self, File), E> {
        disk.step()?;
        // Unlike tempfile's own way, this leaves a new file's mode to the umask.
        let (file, temporary) = make_beside(claim, target, |path| File::create_new(path))?;
        if let Some(permissions) = permissions
            && permissions != file.metadata()?.permissions()
        {
            file.set_permissions(permissions)?;
        }
        let mut out = BufWriter::with_capacity(1 << 16, file);
        write(&mut out)?;
        disk.step()?;
        let file = out.into_inner().map_err(io::IntoInnerError::into_error)?;
        Ok((Self { disk, claim, temporary, target: target.into() }, file))
    }

    /// The same content under a second temporary name.
    pub fn twin(&self) -> io::Result<Self> {
        let Self { disk, claim, temporary, target } = self;
        disk.step()?;
        match make_beside(claim, target, |link| disk.hard_link(temporary, link)) {
            Ok(((), temporary)) => {
                Ok(Self { disk: *disk, claim, temporary, target: target.clone() })
            }
            // FAT and many network file systems have no hard links.
            Err(_) => Self::write_like(*disk, claim, target, permissions(temporary), |out| {
                io::copy(&mut File::open(temporary)?, out).map(drop)
            }),
        }
    }

    pub fn temporary_name(&self) -> String {
        self.temporary.file_name().unwrap_or_default().to_string_lossy().into()
    }

    /// Leaves it under its temporary name for good.
    pub fn keep(mut self) -> PathBuf {
        self.temporary.disable_cleanup(true);
        self.temporary.to_path_buf()
    }

    /// Puts it in its place. Only [`sync_folder`] makes that outlast a power cut.
    pub fn commit(self) -> io::Result<()> {
        self.disk.step()?;
        Ok(self.temporary.persist(&self.target)?)
    }
}

/// Makes `NAME.XXXXXX.sedris.tmp`. It is not hidden, since a kill can leave it there.
fn make_beside<T>(
    claim: &Claim,
    target: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<(T, TempPath)> {
    let mut names = tempfile::Builder::new();
    names.prefix(&claim.prefix).rand_bytes(RANDOM_LETTERS).suffix(SUFFIX);
    Ok(names.make_in(folder(target), make)?.into_parts())
}

pub(super) fn permissions(path: &Path) -> Option<Permissions> {
    fs::metadata(path).ok().map(|metadata| metadata.permissions())
}

pub(super) fn folder(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Syncs many files. A disk serves those that wait together in one go, so many threads wait.
pub(super) fn sync_files(paths: &[impl AsRef<Path> + Sync]) -> io::Result<()> {
    const WAITING: usize = 32;
    // Windows syncs only what is open for writing. Elsewhere a file may be read-only by now.
    let sync = |path: &_| File::options().read(true).write(cfg!(windows)).open(path)?.sync_all();
    std::thread::scope(|scope| {
        let shares = paths.chunks(paths.len().div_ceil(WAITING).max(1));
        let threads: Vec<_> =
            shares.map(|it| scope.spawn(move || it.iter().try_for_each(sync))).collect();
        threads
            .into_iter()
            .try_for_each(|it| it.join().unwrap_or_else(|it| std::panic::resume_unwind(it)))
    })
}

/// Makes the renames beside `file` durable, on the systems that can.
pub(super) fn sync_folder(file: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(folder(file)).and_then(|folder| folder.sync_all()) {
        Err(error) if matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => {
            Ok(())
        }
        result => result,
    }
}

/// Where symbolic links lead, whether or not a file is there yet.
pub(super) fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        path = folder(&path).join(fs::read_link(&path)?);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}
