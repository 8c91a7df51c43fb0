//! How the light points of two transmittals differ.

use std::io::{self, Write};

use serde::Serialize;

use super::lighting::Primitive;
use super::more;
use crate::diff::{PointChange, PointEdit};
use crate::graph::Plain;
use crate::wording::{Count, Safe};

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct PointEntry<'a> {
    /// Null if the row is new.
    old: Option<Primitive<'a>>,
    /// Null if the row is gone.
    new: Option<Primitive<'a>>,
    edits: &'a [PointEdit],
}

impl<'a> PointEntry<'a> {
    pub fn new(change: &'a PointChange<'a>) -> Self {
        let [old, new] = [&change.old, &change.new].map(|row| row.as_ref().map(Primitive::new));
        Self { old, new, edits: &change.edits }
    }
}

pub(super) fn write(
    entries: &[PointEntry<'_>],
    [rows, lines]: [usize; 2],
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out)?;
    for PointEntry { old, new, edits } in entries.iter().take(rows) {
        Primitive::write_either(old.as_ref(), new.as_ref(), out)?;
        for PointEdit { part, old, new, .. } in edits.iter().take(lines) {
            let [old, new] =
                [old, new].map(|it| it.as_ref().map_or("none".into(), Plain::to_string));
            writeln!(out, "    {part}: {} → {}", Safe(old), Safe(new))?;
        }
        more(edits.len().saturating_sub(lines), "    ", out)?;
    }
    more(entries.len().saturating_sub(rows), "", out)?;
    writeln!(out, "\nThe light points of {} differ.", Count(entries.len(), "primitive"))
}
