//! Which files of a folder belong to an STF transmittal.
//!
//! A root file that was copied or renamed still lists the data files of its former name, so only
//! the folder's root files can tell whose a data file is.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::{fs, io};

use super::{Cause, staged};
use crate::encoding::stf::Listing;

/// What is beside a file.
pub(super) struct Neighbours {
    /// The name of everything in the folder.
    pub present: BTreeSet<String>,
    /// By a name in lower case: how other root files list it, and their names.
    listed: HashMap<String, Vec<(String, String)>>,
}

impl Neighbours {
    /// If `file` is a root file, what it lists is left out.
    pub fn of(file: &Path) -> io::Result<Self> {
        let (mut present, mut listed) = (BTreeSet::new(), HashMap::<_, Vec<_>>::new());
        let (folder, own) = (fs::canonicalize(staged::folder(file))?, fs::canonicalize(file).ok());
        for entry in fs::read_dir(&folder)? {
            let path = entry?.path();
            let root = name(&path).into_owned();
            // A root file that a kill left staged is no transmittal.
            if !is_temporary(&root)
                && let Listing::Root(data_files) = Listing::of(&path)
                && let Ok(real) = fs::canonicalize(&path)
                && Some(&real) != own.as_ref()
            {
                for data_file in data_files {
                    // As for a reader, links lead on from both kinds of file.
                    let first = real.with_file_name(&data_file);
                    let place = if first.exists() { first } else { folder.join(&data_file) };
                    let places = [fs::canonicalize(&place).ok(), Some(place)].into_iter().flatten();
                    for place in places.filter(|place| place.parent() == Some(&folder)) {
                        let users = listed.entry(name(&place).to_lowercase()).or_default();
                        users.push((name(&place).into(), root.clone()));
                    }
                }
            }
            present.insert(root);
        }
        Ok(Self { present, listed })
    }

    /// Whether a reader that looks for `listed` would take a file called `name`.
    pub fn stands_for(&self, name: &str, listed: &str) -> bool {
        listed == name
            || listed.to_lowercase() == name.to_lowercase() && !self.present.contains(listed)
    }

    /// A root file that would read a file called `name`.
    pub fn user(&self, name: &str) -> Option<&str> {
        let mut users = self.listed.get(&name.to_lowercase())?.iter();
        users.find(|(listed, _)| self.stands_for(name, listed)).map(|(_, root)| root.as_str())
    }

    /// A root file that lists `name` in any letter case, which some file systems do not tell apart.
    pub fn user_in_any_case(&self, name: &str) -> Option<&str> {
        self.listed.get(&name.to_lowercase())?.first().map(|(_, root)| root.as_str())
    }
}

/// Refuses a file that holds a transmittal's data, or that a root file would take for that.
pub(super) fn refuse_data_file(path: &Path) -> Result<(), Cause> {
    let (listing, name) = (Listing::of(path), name(path).to_lowercase());
    // Searching the folder for every file would slow the saving of many.
    let is_named_like_one = name.strip_suffix(".stf").and_then(without_number).is_some();
    if (is_named_like_one || matches!(listing, Listing::Data(_)))
        && let Some(root) = Neighbours::of(path)?.user_in_any_case(&name)
    {
        return Err(Cause::IsDataFile(root.into()));
    }
    // Its root file may be in another folder, with a link to it.
    if let Listing::Data(root) = listing { Err(Cause::IsDataFile(root)) } else { Ok(()) }
}

/// `NAME.XXXXXX.tmp` was the first release's form.
fn is_temporary(name: &str) -> bool {
    let random = name.strip_suffix(".tmp").and_then(|it| it.rsplit_once('.'));
    name.ends_with(staged::SUFFIX)
        || random.is_some_and(|(_, it)| it.len() == staged::RANDOM_LETTERS)
}

/// What comes before the `_00000` that ends a data file's stem.
pub(super) fn without_number(stem: &str) -> Option<&str> {
    let (start, number) = stem.rsplit_once('_')?;
    (number.len() == 5 && number.bytes().all(|byte| byte.is_ascii_digit())).then_some(start)
}

pub(super) fn name(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}
