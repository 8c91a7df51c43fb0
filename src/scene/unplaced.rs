//! The rows that could not be placed, by cause.

use std::collections::BTreeMap;

use crate::graph::{Handle, Transmittal};
use crate::space::Cause;
use crate::wording::Count;

/// For each cause, the first primitive and how many rows.
#[derive(Debug, Default)]
pub(crate) struct Unplaced(BTreeMap<Cause, (Handle, usize)>);

impl Unplaced {
    pub fn note(&mut self, cause: Cause, first: Handle, rows: usize) {
        self.0.entry(cause).or_insert((first, 0)).1 += rows;
    }

    pub fn add(&mut self, later: &Self) {
        for (cause, &(first, rows)) in &later.0 {
            self.note(cause.clone(), first, rows);
        }
    }

    #[cfg(feature = "cli")]
    pub fn rows(&self) -> usize {
        self.0.values().map(|(_, rows)| rows).sum()
    }

    /// One for each cause.
    pub fn sentences(&self, transmittal: &Transmittal) -> impl Iterator<Item = String> {
        self.0.iter().filter_map(|(cause, &(first, rows))| {
            let first = transmittal.object(first)?;
            Some(match rows {
                1 => format!("{first} cannot be placed, and is left out: {cause}"),
                _ => format!(
                    "{first} and {} cannot be placed, and are left out: {cause}",
                    Count(rows - 1, "other")
                ),
            })
        })
    }
}
