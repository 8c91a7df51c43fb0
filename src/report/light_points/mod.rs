//! The reports of `sedris light-points`: the inventory, the view from an eye, and a path.

mod entries;
mod text;
pub(crate) mod words;

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::{Serialize, Serializer};

use self::entries::{ChangeEntry, Entry, EyeEntry, PointEntry, SightingEntry};
use super::Report;
use super::lights::entries::Preamble;
use super::lights::{Tabular, json_line};
use crate::csv::Csv;
use crate::light::Query;
use crate::light::points::{Change, Eye, LightPoint, LightPoints, Sighting};
use crate::parallel;

pub(crate) struct Points<'p> {
    pub query: &'p Query<'p>,
    pub points: &'p LightPoints<'p>,
    pub answer: Answer<'p>,
    pub warnings: Vec<String>,
    pub gaps: Vec<String>,
}

pub(crate) enum Answer<'p> {
    Inventory(Vec<LightPoint<'p>>),
    View(Eye, Vec<Sighting<'p>>),
    Path(Vec<Eye>, Vec<Change<'p>>),
}

/// The light points of a transmittal, or what is seen of them.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Document<'p> {
    #[serde(flatten)]
    preamble: Preamble<'p>,
    /// The eye, or the first of the path. Null for the inventory.
    eye: Option<EyeEntry>,
    /// How many light points there are.
    count: usize,
    /// How many entries have each state, reason or event.
    summary: BTreeMap<&'static str, usize>,
    #[serde(flatten)]
    entries: Entries<'p>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum Entries<'p> {
    /// Without an eye.
    Points(Vec<PointEntry<'p>>),
    /// From one eye.
    Sightings(Vec<SightingEntry<'p>>),
    /// Along a path.
    Changes(Vec<ChangeEntry<'p>>),
}

impl Points<'_> {
    fn summary(&self) -> BTreeMap<&'static str, usize> {
        let mut counts = BTreeMap::new();
        let count = |name| *counts.entry(name).or_default() += 1;
        match &self.answer {
            Answer::Inventory(all) => all.iter().map(|it| words::state(it.state())).for_each(count),
            Answer::View(_, all) => all.iter().map(|it| it.reason.name()).for_each(count),
            Answer::Path(_, all) => all.iter().map(|it| it.event.name()).for_each(count),
        }
        counts
    }

    fn write_table(&self, out: &mut dyn Write, is_csv: bool) -> io::Result<()> {
        match &self.answer {
            Answer::Inventory(all) => write_each(out, is_csv, all, PointEntry::new),
            Answer::View(eye, all) => {
                write_each(out, is_csv, all, |it| SightingEntry::new(it, eye))
            }
            Answer::Path(path, all) => {
                write_each(out, is_csv, all, |it| ChangeEntry::new(it, path))
            }
        }
    }
}

/// Encodes the lines on all cores, and writes them in order.
fn write_each<T: Sync, E: Entry>(
    out: &mut dyn Write,
    is_csv: bool,
    items: &[T],
    entry: impl Fn(&T) -> E + Sync,
) -> io::Result<()> {
    if is_csv {
        writeln!(out, "{}", E::columns())?;
    }
    let encode = |items: &[T]| {
        let (mut bytes, mut entries) = (Vec::new(), items.iter().map(&entry));
        if is_csv {
            let mut csv = Csv::new(&mut bytes);
            entries.try_for_each(|it| csv.line(it.record()))?;
        } else {
            entries.try_for_each(|it| json_line(&mut bytes, &it))?;
        }
        io::Result::Ok(bytes)
    };
    parallel::in_order(items.chunks(512), encode, |bytes| out.write_all(&bytes?))
}

impl Serialize for Points<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (eye, entries) = match &self.answer {
            Answer::Inventory(all) => {
                (None, Entries::Points(all.iter().map(PointEntry::new).collect()))
            }
            Answer::View(eye, all) => (
                Some(eye),
                Entries::Sightings(all.iter().map(|it| SightingEntry::new(it, eye)).collect()),
            ),
            Answer::Path(path, all) => (
                path.first(),
                Entries::Changes(all.iter().map(|it| ChangeEntry::new(it, path)).collect()),
            ),
        };
        let (warnings, gaps) = (self.warnings.clone(), self.gaps.clone());
        Document {
            preamble: Preamble::with("sedris.light-points/1", self.points.scene, warnings, gaps),
            eye: eye.map(EyeEntry::new),
            count: self.points.len(),
            summary: self.summary(),
            entries,
        }
        .serialize(serializer)
    }
}

impl Report for Points<'_> {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        text::write(self, out)
    }
}

impl Tabular for Points<'_> {
    fn write_lines(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write_table(out, false)
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write_table(out, true)
    }
}

#[cfg(test)]
#[test]
fn the_published_schemas_are_current() {
    use super::json_schema::assert_published;

    assert_published::<Document>("light-points");
    assert_published::<PointEntry>("light-points-point");
    assert_published::<SightingEntry>("light-points-sighting");
    assert_published::<ChangeEntry>("light-points-change");
}
