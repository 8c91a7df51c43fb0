//! The findings for a person, with like ones grouped.

use std::fmt::{self, Display};
use std::io::{self, Write};

use indexmap::IndexMap;

use super::{Cap, Checked, Printer, Tally, Unopened};
use crate::lint::{Finding, Severity};
use crate::report::excerpt::Marked;
use crate::report::style::{ERROR, FAINT, HEADING, WARNING};
use crate::wording::{Count, Grouped, Safe};

/// How many kinds of finding are usually shown for one rule, and how many findings of one kind.
const KINDS_SHOWN: usize = 12;
const ALIKE_SHOWN: usize = 4;

#[derive(Default)]
pub(crate) struct Text {
    passed: usize,
    failed: usize,
    /// The files whose settings kept something out, and the findings known to be among that.
    eased: usize,
    suppressed: usize,
}

impl Printer for Text {
    fn file(&mut self, out: &mut dyn Write, checked: &Checked<'_>) -> io::Result<()> {
        *(if checked.fails { &mut self.failed } else { &mut self.passed }) += 1;
        if let Some(suppressed) = &checked.suppressed {
            self.eased += 1;
            self.suppressed += suppressed.count();
        }
        let path = Safe(checked.document.path().display());
        let all: Vec<_> = checked.findings.iter().collect();
        if !all.is_empty() {
            writeln!(out, "{HEADING}{path}{HEADING:#}\n")?;
        }
        let mut hidden = all.len();
        for of_rule in all.chunk_by(|a, b| a.rule().id() == b.rule().id()) {
            hidden -= write_rule(out, checked, of_rule)?;
        }
        let tally = Tally::of(checked.findings);
        write!(out, "{path}: {tally}")?;
        if hidden > 0 {
            write!(out, " ({} not shown; --all lists them)", Grouped(hidden))?;
        }
        if checked.fails && tally.errors == 0 {
            write!(out, "; {ERROR}warnings are denied{ERROR:#}")?;
        }
        checked.remarks().try_for_each(|remark| write!(out, "; {}", Safe(remark)))?;
        writeln!(out)
    }

    fn finish(&mut self, out: &mut dyn Write, unopened: &[Unopened]) -> io::Result<()> {
        let files = self.passed + self.failed + unopened.len();
        if files < 2 {
            return Ok(());
        }
        write!(out, "\n{}: {} passed", Count(files, "file"), Grouped(self.passed))?;
        for (count, state) in [(self.failed, "failed"), (unopened.len(), "not checked")] {
            if count > 0 {
                write!(out, ", {ERROR}{} {state}{ERROR:#}", Grouped(count))?;
            }
        }
        if self.eased > 0 {
            write!(out, "; settings eased the checks of {}", Count(self.eased, "file"))?;
        }
        if self.suppressed > 0 {
            write!(out, ", and suppressed or lowered {}", Count(self.suppressed, "finding"))?;
        }
        writeln!(out)
    }
}

impl Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.errors {
            0 => f.write_str("no errors")?,
            errors => write!(f, "{ERROR}{}{ERROR:#}", Count(errors, "error"))?,
        }
        let others = [Count(self.warnings, "warning"), Count(self.notes, "note")];
        others.iter().filter(|count| count.0 > 0).try_for_each(|count| write!(f, ", {count}"))
    }
}

/// Writes the findings of one rule, and returns how many of them it showed.
fn write_rule(
    out: &mut dyn Write,
    checked: &Checked<'_>,
    all: &[Finding<'_>],
) -> io::Result<usize> {
    let (mut shown, mut rest) = (0, all.len());
    for (index, alike) in kinds(all).iter().enumerate() {
        let room = match checked.cap {
            Cap::Usual if index < KINDS_SHOWN => ALIKE_SHOWN,
            Cap::PerRule(most) if shown < most => most - shown,
            _ => break,
        };
        write_alike(out, checked, alike, room)?;
        shown += room.min(alike.len());
        rest -= alike.len();
    }
    if rest > 0 {
        writeln!(out, "… and {} of {}\n", Count(rest, "more finding"), all[0].rule().id())?;
    }
    Ok(shown)
}

/// Findings are alike when the same is required of the same class.
fn kinds<'a>(findings: &[Finding<'a>]) -> Vec<Vec<Finding<'a>>> {
    let mut kinds = IndexMap::<_, Vec<_>>::new();
    for &finding in findings {
        let key = (finding.object().map(|object| object.class()), finding.required());
        kinds.entry(key).or_default().push(finding);
    }
    kinds.into_values().collect()
}

/// Writes the first in full, and a line each for more until `room` are shown.
fn write_alike(
    out: &mut dyn Write,
    checked: &Checked<'_>,
    alike: &[Finding<'_>],
    room: usize,
) -> io::Result<()> {
    let first = alike[0];
    let (severity, rule) = (first.severity(), first.rule().id());
    let style = match severity {
        Severity::Error => ERROR,
        Severity::Warning => WARNING,
        Severity::Note => HEADING,
    };
    writeln!(out, "{style}{severity}[{rule}]{style:#} {}", Safe(first))?;
    if let Some(excerpt) = &checked.excerpt(first) {
        writeln!(out, "{}", Marked { path: checked.document.path(), excerpt, severity })?;
    }

    let mut line = |label: &str, text: &dyn Display| {
        writeln!(out, "  {FAINT}{label:>8}{FAINT:#}  {}", Safe(text))
    };
    let trail = first.path();
    if let [above @ .., _] = &trail.objects[..]
        && !above.is_empty()
    {
        let gap = trail.is_shortened.then(|| "…".to_owned());
        let steps: Vec<_> = gap.into_iter().chain(above.iter().map(ToString::to_string)).collect();
        line("under", &steps.join(" > "))?;
    }
    line("required", &first.required())?;
    line("mend", &first.mend())?;
    for (index, finding) in alike.iter().enumerate().take(room).skip(1) {
        let place = checked.excerpt(*finding).map(|it| format!("line {}: ", it.position));
        let label = if index == 1 { "also" } else { "" };
        line(label, &format_args!("{}{finding}", place.unwrap_or_default()))?;
    }
    if alike.len() > room {
        line("", &format_args!("… and {} more like these", Grouped(alike.len() - room)))?;
    }
    writeln!(out)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::sketch::Sketch;
    use crate::schema::Class;

    #[test]
    fn thousands_of_like_findings_take_a_few_lines() {
        let (mut sketch, root) = Sketch::new();
        for _ in 0..5000 {
            sketch.add(root, Class::Vertex, serde_json::json!({}));
        }
        let (document, mut text) = (sketch.finish(), Vec::new());
        let findings = &crate::lint::check(&document, &Default::default());
        let checked = Checked {
            document: &document,
            findings,
            config: None,
            acceptance: None,
            suppressed: None,
            fails: true,
            cap: Cap::Usual,
        };
        Text::default().file(&mut text, &checked).unwrap();
        let text = String::from_utf8(text).unwrap();
        assert!(
            text.contains("… and 4,996 more like these") && text.lines().count() < 80,
            "{text}"
        );
    }
}
