//! The named requirements of `sedris.toml`, each with its verdict.

use std::io::{self, Write};

use indexmap::IndexSet;
use serde::{Serialize, Serializer};

use super::entries::SummaryEntry;
use super::text;
use crate::csv::{Csv, Text};
use crate::light::Lighting;
use crate::light::illuminance::{Check, Meter, Summary};
use crate::report::Report;
use crate::report::lights::entries::Preamble;
use crate::report::lights::page::Page;
use crate::report::lights::{Tabular, json_line};

pub(crate) struct Verdicts<'l> {
    pub lighting: &'l Lighting<'l>,
    pub verdicts: Vec<Verdict<'l>>,
    pub warnings: IndexSet<String>,
    pub gaps: IndexSet<String>,
}

pub(crate) struct Verdict<'l> {
    pub name: String,
    pub meter: Meter<'l>,
    pub spacing: Option<f64>,
    pub summary: Summary<'l>,
    pub checks: Vec<Check>,
}

/// Whether a scene meets its named requirements.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Document<'l> {
    #[serde(flatten)]
    preamble: Preamble<'l>,
    /// Whether they all are met. If not, the exit status is 1.
    passed: bool,
    requirements: Vec<VerdictEntry<'l>>,
}

/// One named requirement.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct VerdictEntry<'l> {
    /// `sedris.illuminance-requirement/1`.
    schema: &'static str,
    name: String,
    passed: bool,
    checks: Vec<Check>,
    summary: SummaryEntry<'l>,
}

impl Verdicts<'_> {
    pub fn passed(&self) -> bool {
        self.verdicts.iter().all(Verdict::passed)
    }
}

impl<'l> Verdict<'l> {
    fn passed(&self) -> bool {
        self.checks.iter().all(|check| check.passed)
    }

    fn entry(&self) -> VerdictEntry<'l> {
        VerdictEntry {
            schema: "sedris.illuminance-requirement/1",
            name: self.name.clone(),
            passed: self.passed(),
            checks: self.checks.clone(),
            summary: SummaryEntry::new(&self.meter, &self.summary, self.spacing),
        }
    }
}

impl Serialize for Verdicts<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [warnings, gaps] = [&self.warnings, &self.gaps].map(|it| it.iter().cloned().collect());
        let document = Document {
            preamble: Preamble::with(
                "sedris.illuminance-requirements/1",
                self.lighting.scene(),
                warnings,
                gaps,
            ),
            passed: self.passed(),
            requirements: self.verdicts.iter().map(Verdict::entry).collect(),
        };
        document.serialize(serializer)
    }
}

impl Report for Verdicts<'_> {
    /// The darkest spot of each that fails, and then the table.
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let Some(first) = self.verdicts.first() else { return Ok(()) };
        let mut page = Page::begin(&first.meter.query, out)?;
        for Verdict { name, meter, summary, .. } in self.verdicts.iter().filter(|it| !it.passed()) {
            let lead = format!("{name}: the least is at");
            summary.least.iter().try_for_each(|least| {
                text::in_full(&mut page, meter, &lead, least, text::LIGHTS)
            })?;
        }
        let checks = self
            .verdicts
            .iter()
            .flat_map(|it| it.checks.iter().map(move |check| (&*it.name, check, &it.summary)));
        text::checks_table(out, checks)
    }
}

impl Tabular for Verdicts<'_> {
    fn write_lines(&self, mut out: &mut dyn Write) -> io::Result<()> {
        self.verdicts.iter().try_for_each(|verdict| json_line(&mut out, &verdict.entry()))
    }

    /// A line for each limit.
    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut bytes = b"requirement,criterion,limit,found,passed\n".to_vec();
        let mut csv = Csv::new(&mut bytes);
        for Verdict { name, checks, .. } in &self.verdicts {
            checks.iter().try_for_each(|it| {
                csv.line((Text(name), it.criterion, it.limit, it.found, it.passed))
            })?;
        }
        drop(csv);
        out.write_all(&bytes)
    }
}
