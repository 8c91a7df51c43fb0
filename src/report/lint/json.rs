//! The findings as JSON.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::stream::{Array, nested};
use super::{Checked, Printer, Suppressed, Tally, Unopened};
use crate::lint::{Acceptance, Finding, Severity};
use crate::schema::Class;

#[derive(Default)]
pub(crate) struct Json {
    files: Array<1>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct FileReport<'a> {
    path: String,
    /// The file that its settings were read from; absent if there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    config: Option<String>,
    /// Counts the omitted findings too.
    summary: Tally,
    /// Absent if the settings kept nothing out of the summary.
    #[serde(skip_serializing_if = "Option::is_none")]
    suppressed: Option<&'a Suppressed>,
    /// Absent without a baseline.
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline: Option<Acceptance>,
    /// How many findings of each rule `--max-per-rule` left out; absent if the list is complete.
    #[serde(skip_serializing_if = "Option::is_none")]
    omitted: Option<BTreeMap<&'static str, usize>>,
    /// By severity, then by rule, then by object.
    #[serde(serialize_with = "one_by_one")]
    #[cfg_attr(test, schemars(with = "Vec<FindingReport>"))]
    findings: &'a Checked<'a>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct FindingReport {
    rule: &'static str,
    severity: Severity,
    /// The id of the object at fault; null for a fault of the file.
    object: Option<String>,
    /// Its class, if that can be read.
    class: Option<Class>,
    /// In the text form only: the line of the field at fault, or else of the object, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    /// In the text form only: the character in that line, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<usize>,
    /// The object and what was found, in a line.
    message: String,
    found: String,
    required: String,
    mend: String,
    /// The way from the root to the object, both included; empty if there is none.
    path: Vec<Step>,
    /// Whether the start of a very long path is left out.
    path_shortened: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Step {
    object: String,
    class: Class,
}

impl Printer for Json {
    fn start(&mut self, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "{{\n  \"schema\": \"sedris.lint/1\",\n  \"files\": [")
    }

    fn file(&mut self, out: &mut dyn Write, checked: &Checked<'_>) -> io::Result<()> {
        let report = FileReport {
            path: checked.document.path().display().to_string(),
            config: checked.config.map(|path| path.display().to_string()),
            summary: Tally::of(checked.findings),
            suppressed: checked.suppressed.as_ref(),
            baseline: checked.acceptance,
            omitted: Some(checked.omitted()).filter(|omitted| !omitted.is_empty()),
            findings: checked,
        };
        self.files.push(out, &report)
    }

    fn finish(&mut self, out: &mut dyn Write, unopened: &[Unopened]) -> io::Result<()> {
        self.files.close(out)?;
        write!(out, ",\n  \"unopened\": ")?;
        nested(out, 1, &unopened)?;
        writeln!(out, "\n}}")
    }
}

fn one_by_one<S: Serializer>(checked: &Checked<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(checked.listed().map(|finding| FindingReport::of(checked, finding)))
}

impl FindingReport {
    fn of(checked: &Checked<'_>, finding: Finding<'_>) -> Self {
        let position = checked.excerpt(finding).map(|excerpt| excerpt.position);
        let trail = finding.path();
        let steps = trail.objects.iter();
        Self {
            rule: finding.rule().id(),
            severity: finding.severity(),
            object: finding.id().map(|id| id.to_string()),
            class: finding.object().map(|object| object.class()),
            line: position.map(|at| at.line),
            column: position.map(|at| at.column),
            message: finding.to_string(),
            found: finding.found().into(),
            required: finding.required().into(),
            mend: finding.mend().into(),
            path: steps.map(|it| Step { object: it.id().to_string(), class: it.class() }).collect(),
            path_shortened: trail.is_shortened,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What `sedris lint` found.
    #[derive(Serialize, schemars::JsonSchema)]
    struct LintReport {
        /// `sedris.lint/1`.
        schema: &'static str,
        /// The files that were checked, in the order given.
        files: Vec<FileReport<'static>>,
        /// The files that could not be checked.
        unopened: Vec<Unopened>,
    }

    #[test]
    fn the_schema_is_published() {
        crate::report::json_schema::assert_published::<LintReport>("lint");
    }
}
