//! Compares transmittals by content, whatever their ids and formats. [`Diff`] gives the changes
//! as data, and [`check_same`] is for tests.
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! let text = sedris::open("transmittals/street.drm")?;
//! let copy = folder.path().join("street.stf");
//! sedris::save(text.transmittal(), &copy)?;
//! sedris::diff::check_same(&text, &sedris::open(&copy)?, None)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Digests and distances only guide the pairing of objects. The changes are then read off the
// pairs by exact comparison, so a poor pairing makes a longer report and never hides a difference.

mod align;
mod bulk;
mod change;
mod compare;
mod fields;
mod lights;
mod likeness;
mod matching;
mod points;
mod sequence;
mod side;
mod strength;
#[cfg(test)]
mod tests;

use std::fmt;

pub use change::{Change, Edit, Kind, Place, Term};
pub use lights::{DiffError, LightChanges, RowChange};
use matching::Matching;
pub use points::{PointChange, PointEdit};
pub use strength::StrengthChange;

use crate::graph::Document;

/// Succeeds if two documents have the same content. Reals may differ by up to `tolerance`;
/// without one they must have the same bits.
///
/// # Errors
/// If they differ or either is damaged. The error lists the first differences, with `Debug` too,
/// so `unwrap` makes a readable assertion.
pub fn check_same(old: &Document, new: &Document, tolerance: Option<f64>) -> Result<(), Mismatch> {
    const SHOWN: usize = 20;
    let diff = Diff::new(old, new, tolerance);
    if diff.is_same() {
        return Ok(());
    }
    let mut lines = vec![format!("{} and {} differ", old.path().display(), new.path().display())];
    for (document, damage) in diff.documents().into_iter().zip(diff.damage()) {
        let path = document.path().display();
        lines.extend(damage.iter().take(SHOWN).map(|damage| format!("{path}: {damage}")));
    }
    for change in diff.changes.iter().take(SHOWN) {
        lines.push(format!("{} {change}", change.kind));
        lines.extend(change.edits.iter().take(SHOWN).map(|edit| format!("    {edit}")));
    }
    if diff.changes.len() > SHOWN {
        lines.push(format!("and {} more", diff.changes.len() - SHOWN));
    }
    Err(Mismatch(lines.join("\n")))
}

/// How two documents differ, for a person.
#[derive(Clone, thiserror::Error)]
#[error("{0}")]
pub struct Mismatch(String);

impl fmt::Debug for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Two documents, their objects paired, and what differs.
///
/// ```
/// use sedris::diff::{Diff, Kind};
/// use sedris::edit::{Editor, Fields};
///
/// let old = sedris::open("transmittals/minimal.drm")?;
/// let lamp = old.transmittal().objects().find(|it| it.is_a(sedris::Class::PositionalLight));
/// let mut editor = Editor::from(old.transmittal().clone());
/// editor.set(lamp.unwrap().handle(), Fields::new().with("radius", 0.5))?;
/// let new = editor.finish()?.into();
///
/// let diff = Diff::new(&old, &new, None);
/// let [change] = diff.changes() else { panic!("{diff:?}") };
/// assert_eq!((change.kind, &*change.edits[0].field), (Kind::Changed, "radius"));
/// assert!(Diff::new(&old, &new, Some(1000.0)).is_same());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Diff<'a> {
    changes: Vec<Change<'a>>,
    matching: Matching<'a>,
}

impl<'a> Diff<'a> {
    /// Compares two documents, on all cores. Reals may differ by up to `tolerance`; without one
    /// they must have the same bits. This decodes all bulk data.
    pub fn new(old: &'a Document, new: &'a Document, tolerance: Option<f64>) -> Self {
        let matching = Matching::new([old, new], tolerance);
        Self { changes: compare::changes(&matching), matching }
    }

    /// What differs, in the order of the new transmittal.
    pub fn changes(&self) -> &[Change<'a>] {
        &self.changes
    }

    /// Whether there is no change, and neither document is damaged.
    pub fn is_same(&self) -> bool {
        self.changes.is_empty() && self.damage().iter().all(|damage| damage.is_empty())
    }

    /// For the old and the new document, a sentence for whatever could not be compared.
    pub fn damage(&self) -> [&[String]; 2] {
        self.matching.sides.each_ref().map(|side| &side.damage[..])
    }

    /// The old and the new document.
    pub fn documents(&self) -> [&'a Document; 2] {
        self.matching.sides.each_ref().map(|side| side.document)
    }

    /// How much reals were allowed to differ.
    pub fn tolerance(&self) -> Option<f64> {
        self.matching.tolerance
    }
}

impl fmt::Debug for Diff<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Diff");
        fields.field("changes", &self.changes).field("damage", &self.damage()).finish()
    }
}

/// Indexes every `[T; 2]` in this module.
const OLD: usize = 0;
const NEW: usize = 1;
