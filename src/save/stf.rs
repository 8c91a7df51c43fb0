//! Replaces a root file and its data files so that, at every moment, the root names whole files.
//!
//! The new data files want the names that the old ones have. So the root is swapped twice: first
//! for one that lists them under temporary names, which frees the usual names, and then for one
//! that lists those. All that needs disk space comes before the first swap.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::staged::{self, Disk, Staged};
use super::{Cause, Existing};
use crate::encoding::stf::{Listing, Writer};

pub(super) fn name(root: &Path) -> Result<&str, Cause> {
    root.file_name().and_then(OsStr::to_str).ok_or(Cause::NameNotUnicode)
}

pub(super) fn save(
    disk: &dyn Disk,
    mut writer: Writer,
    root: &Path,
    existing: Existing,
) -> Result<(), Cause> {
    let stem = root.file_stem().unwrap_or_default().display();
    let names: Vec<_> =
        (0..writer.data_file_count()).map(|n| format!("{stem}_{n:05}.stf")).collect();
    let obsolete = survey(root, &names, existing)?;

    let (mut interim, mut lasting) = (Vec::new(), Vec::new());
    for path in names.iter().map(|name| root.with_file_name(name)) {
        let permissions = staged::permissions(&path).or_else(|| staged::permissions(root));
        let file = Staged::write_like(disk, &path, permissions, |out| writer.data_file(out))?;
        interim.push(file.twin()?);
        lasting.push(file);
    }
    let interim_names: Vec<_> = interim.iter().map(Staged::temporary_name).collect();
    let root_listing =
        |names| Staged::write(disk, root, |out| out.write_all(&writer.root_file(names)));
    let (interim_root, lasting_root) = (root_listing(&interim_names)?, root_listing(&names)?);
    staged::sync_folder(root)?;

    interim_root.commit()?;
    let interim: Vec<_> = interim.into_iter().map(Staged::keep).collect();
    let tidy = || {
        staged::sync_folder(root)?;
        remove(disk, &obsolete)?;
        lasting.into_iter().try_for_each(Staged::commit)?;
        staged::sync_folder(root)?;
        lasting_root.commit()?;
        staged::sync_folder(root)?;
        remove(disk, &interim)
    };
    tidy().map_err(Cause::Untidy)
}

fn remove(disk: &dyn Disk, files: &[PathBuf]) -> io::Result<()> {
    files.iter().try_for_each(|file| disk.step().and_then(|()| fs::remove_file(file)))
}

/// Makes sure that `names` may be taken, and returns the data files that only the old root uses.
///
/// A root file that was copied or renamed still lists the data files of its former name, so only
/// the folder's other root files can tell whose a data file is. Names are compared without letter
/// case, as readers and some file systems do.
fn survey(root: &Path, names: &[String], existing: Existing) -> Result<Vec<PathBuf>, Cause> {
    let (root_name, old) = (name(root)?, Listing::of(root).data_files());
    if old.is_empty() && !names.iter().any(|name| is_taken(&root.with_file_name(name))) {
        return Ok(Vec::new());
    }
    let (mut present, mut users) = (Vec::new(), HashMap::new());
    let real_root = fs::canonicalize(root).ok();
    for entry in fs::read_dir(staged::folder(root))? {
        let entry = entry?;
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        let listed = Listing::of(&path).data_files();
        // A root file that a kill left staged is no transmittal.
        let is_root = !listed.is_empty() && !name.ends_with(staged::SUFFIX);
        if is_root && fs::canonicalize(&path).ok() != real_root {
            users.extend(listed.iter().map(|file| (file.to_lowercase(), name.clone())));
        }
        present.push(name);
    }
    let is_old = |name: &str| {
        let stands_for = |listed: &String| {
            listed.to_lowercase() == name.to_lowercase() && !present.contains(listed)
        };
        old.iter().any(|listed| listed == name || stands_for(listed))
    };

    for name in names.iter().filter(|name| is_taken(&root.with_file_name(name))) {
        if let Some(user) = users.get(&name.to_lowercase()) {
            return Err(Cause::DataFileInUse { name: name.clone(), user: user.clone() });
        }
        let is_leftover =
            Listing::of(&root.with_file_name(name)) == Listing::Data(root_name.into());
        match existing {
            Existing::Replace if is_old(name) || is_leftover => {}
            Existing::Keep if is_leftover => return Err(Cause::LeftoverExists(name.clone())),
            _ => return Err(Cause::NameTaken(name.clone())),
        }
    }
    let obsolete = present.iter().filter(|name| {
        is_old(name) && !names.contains(name) && !users.contains_key(&name.to_lowercase())
    });
    let paths = obsolete.map(|name| root.with_file_name(name));
    // A damaged root may list any file, so only real data files are removed.
    Ok(paths.filter(|path| matches!(Listing::of(path), Listing::Data(_))).collect())
}

fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
