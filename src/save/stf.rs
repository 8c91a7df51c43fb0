//! Replaces a root file and its data files so that, at every moment, the root names whole files.
//!
//! The new data files want the names that the old ones have. So the root is swapped twice: first
//! for one that lists them under temporary names, which frees the usual names, and then for one
//! that lists those. All that needs disk space comes before the first swap.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::claim::Claim;
use super::neighbours::{self, Neighbours};
use super::staged::{self, Disk, Staged};
use super::{Cause, Existing};
use crate::encoding::stf::{Listing, Writer};

pub(super) fn name(root: &Path) -> Result<&str, Cause> {
    root.file_name().and_then(OsStr::to_str).ok_or(Cause::NameNotUnicode)
}

pub(super) fn save(
    disk: &dyn Disk,
    claim: &Claim,
    mut writer: Writer,
    root: &Path,
    existing: Existing,
) -> Result<(), Cause> {
    let stem = root.file_stem().unwrap_or_default().display();
    let names: Vec<_> =
        (0..writer.data_file_count()).map(|n| format!("{stem}_{n:05}.stf")).collect();
    let obsolete = survey(claim, root, &names, existing)?;
    // This frees space. Root files stay for now, since they may record what is obsolete.
    claim.sweep(|path| matches!(Listing::of(path), Listing::Root(_)));

    let (mut interim, mut lasting) = (Vec::new(), Vec::new());
    for path in names.iter().map(|name| root.with_file_name(name)) {
        let permissions = staged::permissions(&path).or_else(|| staged::permissions(root));
        let file =
            Staged::write_like(disk, claim, &path, permissions, |out| writer.data_file(out))?;
        interim.push(file.twin()?);
        lasting.push(file);
    }
    let interim_names: Vec<_> = interim.iter().map(Staged::temporary_name).collect();
    let root_listing =
        |names| Staged::write(disk, claim, root, |out| out.write_all(&writer.root_file(names)));
    let (interim_root, lasting_root) = (root_listing(&interim_names)?, root_listing(&names)?);
    // After the first swap, only this would tell the next save whose the old data files were.
    let record = (!obsolete.is_empty()).then(|| root_listing(&obsolete)).transpose()?;
    staged::sync_folder(root)?;

    interim_root.commit()?;
    let temporary: Vec<_> = interim.into_iter().chain(record).map(Staged::keep).collect();
    let obsolete: Vec<_> = obsolete.iter().map(|name| root.with_file_name(name)).collect();
    let tidy = || {
        staged::sync_folder(root)?;
        remove(disk, &obsolete)?;
        lasting.into_iter().try_for_each(Staged::commit)?;
        staged::sync_folder(root)?;
        lasting_root.commit()?;
        staged::sync_folder(root)?;
        remove(disk, &temporary)
    };
    tidy().map_err(Cause::Untidy)?;
    claim.sweep(|_| false);
    Ok(())
}

fn remove(disk: &dyn Disk, files: &[PathBuf]) -> io::Result<()> {
    files.iter().try_for_each(|file| match disk.step().and_then(|()| fs::remove_file(file)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    })
}

/// Makes sure that `names` may be taken, and returns the data files that nothing will use: the old
/// root's, and those that an interrupted save did not get to remove.
fn survey(
    claim: &Claim,
    root: &Path,
    names: &[String],
    existing: Existing,
) -> Result<Vec<String>, Cause> {
    let (root_name, neighbours) = (name(root)?, Neighbours::of(root)?);
    let listing = |name: &str| Listing::of(&root.with_file_name(name));
    let is_among =
        |name: &str, list: &[String]| list.iter().any(|it| neighbours.stands_for(name, it));
    let old = Listing::of(root).data_files();
    let recorded: Vec<_> =
        claim.leftovers().iter().flat_map(|path| Listing::of(path).data_files()).collect();
    // A damaged root may list any file, so only real data files are ever removed.
    let is_data = |name: &str| matches!(listing(name), Listing::Data(_));
    let is_leftover = |name: &str| {
        let stem = name.strip_suffix(".stf").and_then(neighbours::without_number);
        stem.is_some_and(|stem| root.file_stem() == Some(stem.as_ref()))
            && listing(name) == Listing::Data(root_name.into())
            || is_among(name, &recorded) && is_data(name)
    };

    for name in names {
        let is_taken = is_taken(&root.with_file_name(name));
        let user = if is_taken { neighbours.user_in_any_case(name) } else { neighbours.user(name) };
        if let Some(user) = user {
            return Err(Cause::DataFileInUse { name: name.clone(), user: user.into() });
        }
        match existing {
            _ if !is_taken => {}
            Existing::Replace if is_among(name, &old) || is_leftover(name) => {}
            Existing::Keep if is_leftover(name) => return Err(Cause::LeftoverExists(name.clone())),
            _ => return Err(Cause::NameTaken(name.clone())),
        }
    }
    let obsolete = neighbours.present.iter().filter(|name| {
        existing == Existing::Replace
            && !names.contains(name)
            && (is_among(name, &old) && is_data(name) || is_leftover(name))
            && neighbours.user_in_any_case(name).is_none()
    });
    Ok(obsolete.cloned().collect())
}

fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
