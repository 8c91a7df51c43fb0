//! Finds and loads the transmittals that one refers to.

use std::borrow::Cow;
use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use super::search::{Miss, Search};
use super::{OpenError, open};
use crate::graph::{Document, Unresolved};
use crate::wording::Flag;

/// Reads a transmittal and, as part of its graph, those that it refers to, directly or not.
///
/// Resolver files such as `sedris.rsl` say which local file each URN stands for. A reference that
/// cannot be followed is no error: it stays an [`End::External`](crate::graph::End::External),
/// and [`lint`](crate::lint) gives the cause. [`Transmittal::is_own`](crate::Transmittal::is_own)
/// tells whose an object is.
///
/// The result is for reading. It is no longer one file's content, so [`save`](crate::save)
/// refuses it; to edit, copy or compare a transmittal, use [`open`].
///
/// ```
/// let document = sedris::open_linked("tests/data/linked/street.drm")?;
/// let lamp = document.transmittal().find("urn:x-sedris:example:lamps:1#bulb").unwrap();
/// assert!(!document.transmittal().is_own(lamp.handle()));
/// # Ok::<(), sedris::OpenError>(())
/// ```
///
/// # Errors
/// As for [`open`], and only for the file at `path`.
pub fn open_linked(path: impl AsRef<Path>) -> Result<Document, OpenError> {
    open(path).map(follow_links)
}

impl Document {
    /// A copy with the transmittals that it refers to, as [`open_linked`] gives it, or else itself
    /// if there is no reference to follow. Use it to compare or edit a file and light it too.
    pub fn with_links(&self) -> Cow<'_, Self> {
        let transmittal = self.transmittal();
        if transmittal.links.is_joined || transmittal.externals().next().is_none() {
            return Cow::Borrowed(self);
        }
        Cow::Owned(follow_links(self.clone()))
    }
}

pub(super) fn follow_links(mut document: Document) -> Document {
    let own = document.transmittal();
    let urns: BTreeSet<_> = own.externals().map(|external| external.urn.clone()).collect();
    if urns.is_empty() {
        return document;
    }
    let mut search = Search::new(document.path());
    let mut pending: VecDeque<(String, PathBuf)> =
        urns.into_iter().map(|urn| (urn, document.path().into())).collect();
    // These get another try if a later transmittal brings a resolver file with it.
    let mut unlisted = Vec::new();

    while let Some((urn, referrer)) = pending.pop_front() {
        let links = &document.transmittal.links;
        let is_loaded = document.transmittal.urn() == Some(&urn) || links.part(&urn).is_some();
        if is_loaded || links.failures.contains_key(&urn) {
            continue;
        }
        let loaded = match search.find(&urn, &referrer) {
            Ok((path, entry)) => load(&urn, &path, &entry),
            Err(Miss::Refused(failure)) => Err(failure),
            Err(Miss::Unlisted(failure)) => {
                unlisted.push((urn, referrer, failure));
                continue;
            }
        };
        let appended = loaded.and_then(|other| {
            // A library's other users, which only its aggregate lists name, are of no concern.
            let needed = other.transmittal().needed_urns();
            pending.extend(needed.into_iter().map(|urn| (urn.into(), other.path().into())));
            if search.add(other.path()) {
                pending.extend(unlisted.drain(..).map(|(urn, referrer, _)| (urn, referrer)));
            }
            document.append(&urn, other).ok_or_else(|| Unresolved {
                cause: "together the transmittals are past the size limit".into(),
                mend: format!("open each without its links, or give {}", Flag::Limit("objects")),
            })
        });
        if let Err(failure) = appended {
            document.transmittal.links.failures.insert(urn, failure);
        }
    }
    for (urn, _, failure) in unlisted {
        document.transmittal.links.failures.entry(urn).or_insert(failure);
    }
    document.join();
    document
}

/// `entry` is the file and line that say that `urn` is at `path`.
fn load(urn: &str, path: &Path, entry: &str) -> Result<Document, Unresolved> {
    let failure = |problem: &str, mend: &str| Unresolved {
        cause: format!("{entry} leads to {}, which {problem}", path.display()),
        mend: mend.into(),
    };
    let correct = "correct the location on that line, or put the transmittal there";
    match fs::metadata(path) {
        Ok(found) if !found.is_file() => return Err(failure("is not a regular file", correct)),
        Err(_) if path.try_exists().is_ok() => return Err(failure("does not exist", correct)),
        _ => {}
    }
    let document = open(path).map_err(|error| {
        let cause = error.cause.to_string();
        let problem = format!("cannot be opened: {}", cause.lines().next().unwrap_or_default());
        failure(&problem, "lint that file by itself, and mend it or get a fresh copy")
    })?;
    let mend = "name the file that has this URN on that line, or correct the reference";
    match document.transmittal().urn() {
        Some(found) if found == urn => Ok(document),
        Some(found) => Err(failure(&format!("has the URN {}", found.escape_debug()), mend)),
        None => Err(failure("has no URN", mend)),
    }
}
