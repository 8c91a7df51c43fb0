//! The findings of `sedris lint`, written a file at a time.

mod json;
mod sarif;
mod stream;
mod suppressed;
mod text;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

pub(crate) use self::json::Json;
pub(crate) use self::sarif::Sarif;
pub(crate) use self::suppressed::Suppressed;
pub(crate) use self::text::Text;
use crate::OpenError;
use crate::encoding::text::{Diagnostic, locate};
use crate::graph::{Document, Excerpt};
use crate::lint::{Acceptance, Finding, Findings, Severity};
use crate::wording::{Count, Grouped};

/// One format of the report.
pub(crate) trait Printer {
    fn start(&mut self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }

    fn file(&mut self, out: &mut dyn Write, checked: &Checked<'_>) -> io::Result<()>;

    fn finish(&mut self, out: &mut dyn Write, unopened: &[Unopened]) -> io::Result<()>;
}

/// What came of checking one file.
pub(crate) struct Checked<'a> {
    pub document: &'a Document,
    pub findings: &'a Findings<'a>,
    /// Where its settings were read from.
    pub config: Option<&'a Path>,
    pub acceptance: Option<Acceptance>,
    pub suppressed: Option<Suppressed>,
    pub fails: bool,
    pub cap: Cap,
}

/// How many of a file's findings are listed.
#[derive(Clone, Copy)]
pub(crate) enum Cap {
    /// A few of each kind for a person, and all for a program.
    Usual,
    PerRule(usize),
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Unopened {
    path: String,
    message: String,
    /// The mistakes that keep a file in the text form from being read; absent for other causes.
    #[serde(skip_serializing_if = "Option::is_none")]
    mistakes: Option<Vec<Mistake>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Mistake {
    line: usize,
    column: usize,
    message: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Tally {
    errors: usize,
    warnings: usize,
    notes: usize,
}

impl<'a> Checked<'a> {
    /// Each finding, and whether a program is to have it.
    fn capped(&self) -> impl Iterator<Item = (Finding<'a>, bool)> {
        let most = if let Cap::PerRule(most) = self.cap { most } else { usize::MAX };
        self.findings.iter().scan(("", 0), move |(rule, count), finding| {
            *count = if *rule == finding.rule().id() { *count + 1 } else { 1 };
            *rule = finding.rule().id();
            Some((finding, *count <= most))
        })
    }

    fn listed(&self) -> impl Iterator<Item = Finding<'a>> {
        self.capped().filter_map(|(finding, is_listed)| is_listed.then_some(finding))
    }

    /// How many findings of each rule are not [listed](Self::listed).
    fn omitted(&self) -> BTreeMap<&'static str, usize> {
        let mut counts = BTreeMap::new();
        for (finding, _) in self.capped().filter(|(_, is_listed)| !is_listed) {
            *counts.entry(finding.rule().id()).or_default() += 1;
        }
        counts
    }

    /// Where a finding is, if the document is a text.
    fn excerpt(&self, finding: Finding<'_>) -> Option<Excerpt> {
        if let Some(span) = finding.span() {
            return Some(self.document.foreign()?.source.as_ref()?.excerpt(span));
        }
        let source = self.document.source()?;
        Some(source.excerpt(locate(source, finding.object()?, finding.field())?))
    }

    /// What the verdict rests on besides the file: a baseline, and the settings.
    fn remarks(&self) -> impl Iterator<Item = String> {
        let baseline = self.acceptance.map(|Acceptance { accepted, stale }| {
            let accepted = format!("the baseline accepts {}", Count(accepted, "finding"));
            if stale == 0 {
                accepted
            } else {
                format!("{accepted} and has {} stale", Grouped(stale))
            }
        });
        let suppressed = self.suppressed.iter().flat_map(Suppressed::remarks);
        let config = self.config.map(|it| format!("settings from {}", it.display()));
        baseline.into_iter().chain(suppressed).chain(config)
    }
}

impl Unopened {
    pub fn new(path: &Path, message: String) -> Self {
        Self { path: path.display().to_string(), message, mistakes: None }
    }

    pub fn of(error: &OpenError) -> Self {
        let mistakes =
            error.in_text().map(|text| text.diagnostics.iter().map(Mistake::of).collect());
        Self { mistakes, ..Self::new(error.path(), error.to_string()) }
    }
}

impl Mistake {
    fn of(diagnostic: &Diagnostic) -> Self {
        let at = diagnostic.excerpt.position;
        Self { line: at.line, column: at.column, message: diagnostic.problem.clone() }
    }
}

impl Tally {
    fn of(findings: &Findings<'_>) -> Self {
        Self::by(|severity| findings.count(severity))
    }

    fn by(count: impl Fn(Severity) -> usize) -> Self {
        Self {
            errors: count(Severity::Error),
            warnings: count(Severity::Warning),
            notes: count(Severity::Note),
        }
    }
}
