//! How two transmittals differ.

mod lighting;
mod points;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;

use self::lighting::Lighting;
use super::Report;
use super::style::{FAINT, HEADING};
use crate::diff::{Change, Diff, Kind, LightChanges, Term};
use crate::wording::{Count, Grouped, Safe};

/// How many changes or primitives a person is shown, and how many lines under each.
const SHOWN: [usize; 2] = [50, 8];

/// The differences in content between an old and a new transmittal.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct DiffReport<'a> {
    #[cfg_attr(test, schemars(extend("const" = "sedris.diff/1")))]
    schema: &'static str,
    old: File<'a>,
    new: File<'a>,
    tolerance: Option<f64>,
    /// There is no change, and neither file is damaged.
    same: bool,
    /// How many changes there are of each kind that occurs.
    #[cfg_attr(test, schemars(with = "BTreeMap<String, usize>"))]
    summary: BTreeMap<Kind, usize>,
    changes: &'a [Change<'a>],
    /// Only with `--lights`.
    #[serde(skip_serializing_if = "Option::is_none")]
    lighting: Option<Lighting<'a>>,
    #[serde(skip)]
    shown: [usize; 2],
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct File<'a> {
    path: Cow<'a, str>,
    /// What could not be read, and so was not compared.
    damage: &'a [String],
}

impl<'a> DiffReport<'a> {
    /// With `all`, the text is not cut short.
    pub fn new(diff: &'a Diff<'a>, lights: Option<&'a LightChanges<'a>>, all: bool) -> Self {
        let [old, new] = [0, 1].map(|side| File {
            path: diff.documents()[side].path().to_string_lossy(),
            damage: diff.damage()[side],
        });
        let mut summary = BTreeMap::new();
        diff.changes().iter().for_each(|change| *summary.entry(change.kind).or_default() += 1);
        Self {
            schema: "sedris.diff/1",
            old,
            new,
            tolerance: diff.tolerance(),
            same: diff.is_same(),
            summary,
            changes: diff.changes(),
            lighting: lights.map(Lighting::new),
            shown: if all { [usize::MAX; 2] } else { SHOWN },
        }
    }

    fn write_change(&self, change: &Change<'_>, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{HEADING}{}{HEADING:#} {}", change.kind, Safe(change))?;
        let (listed, shown) = (&change.edits, self.shown[1]);
        for edit in listed.iter().take(shown) {
            let [old, new] = [&edit.old, &edit.new].map(|term| self.abridge(term.as_ref()));
            writeln!(out, "    {}: {} → {}", Safe(&edit.field), Safe(old), Safe(new))?;
        }
        more(listed.len().saturating_sub(shown) + change.omitted, "    ", out)
    }

    fn abridge(&self, term: Option<&Term<'_>>) -> String {
        const CHARACTERS: usize = 200;
        let text = term.map_or("none".into(), ToString::to_string);
        match text.char_indices().nth(CHARACTERS) {
            Some((end, _)) if self.shown == SHOWN => format!("{}…", &text[..end]),
            _ => text,
        }
    }

    fn verdict(&self) -> String {
        let within = self.tolerance.map(|most| format!(" within {most}")).unwrap_or_default();
        let counts = self.summary.iter().map(|(kind, count)| format!("{} {kind}", Grouped(*count)));
        match self.changes.len() {
            0 if self.same => format!("The content is the same{within}."),
            0 => format!("What could be read is the same{within}, but there is damage."),
            all => format!("{}: {}.", Count(all, "difference"), Vec::from_iter(counts).join(", ")),
        }
    }
}

impl Report for DiffReport<'_> {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        for change in self.changes.iter().take(self.shown[0]) {
            self.write_change(change, out)?;
        }
        more(self.changes.len().saturating_sub(self.shown[0]), "", out)?;
        let gap = if self.changes.is_empty() { "" } else { "\n" };
        writeln!(out, "{gap}{}", self.verdict())?;
        self.lighting.iter().try_for_each(|lighting| lighting.write_text(self.shown, out))
    }
}

fn more(count: usize, indent: &str, out: &mut dyn Write) -> io::Result<()> {
    match count {
        0 => Ok(()),
        _ => writeln!(out, "{indent}{FAINT}… and {} more{FAINT:#}", Grouped(count)),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_schema_is_published() {
        crate::report::json_schema::assert_published::<super::DiffReport<'_>>("diff");
    }
}
