//! What the settings kept out of a file's verdict.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Tally;
use crate::lint::{self, Findings, Options, Rule, Severity};
use crate::wording::Count;

/// The most rules that a person is told by name.
const NAMED: usize = 3;

/// What the settings kept out of the verdict, whether they came from a file or from flags.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Suppressed {
    /// The findings under `ignored`, by their usual severity.
    #[serde(flatten)]
    tally: Tally,
    /// How many findings each rule has that is ignored or not selected. They are not listed.
    ignored: BTreeMap<&'static str, usize>,
    /// How many findings of each rule are reported below its usual severity.
    lowered: BTreeMap<&'static str, usize>,
    /// The rules that were not run, and may have any number of findings.
    unchecked: Vec<&'static str>,
    /// The thresholds that are above their defaults, with their values.
    raised: BTreeMap<&'static str, f64>,
}

impl Suppressed {
    /// `None` if the settings kept nothing out.
    pub fn of(findings: &Findings<'_>, options: &Options) -> Option<Self> {
        let ignored = findings.ignored.clone();
        let count = |severity: Severity| {
            let rules = lint::rules().filter(|rule| rule.severity() == severity);
            rules.filter_map(|rule| ignored.get(rule.id())).sum()
        };
        let tally = Tally::by(count);
        let mut lowered = BTreeMap::new();
        for finding in findings.iter().filter(|it| it.severity() > it.rule().severity()) {
            *lowered.entry(finding.rule().id()).or_default() += 1;
        }
        let unchecked: Vec<_> = lint::unchecked(options).map(Rule::id).collect();
        let usual = Options::default();
        let thresholds = [
            ("light-budget", options.light_budget as f64, usual.light_budget as f64),
            ("coincidence", options.coincidence, usual.coincidence),
            ("tolerance", options.tolerance, usual.tolerance),
        ];
        let above = thresholds.into_iter().filter(|(_, value, usual)| value > usual);
        let raised: BTreeMap<_, _> = above.map(|(name, value, _)| (name, value)).collect();
        let is_any = ignored.len() + lowered.len() + unchecked.len() + raised.len() > 0;
        is_any.then_some(Self { tally, ignored, lowered, unchecked, raised })
    }

    /// How many findings were left out or lowered.
    pub(super) fn count(&self) -> usize {
        self.ignored.values().chain(self.lowered.values()).sum()
    }

    /// A clause for each way in which the settings did it.
    pub(super) fn remarks(&self) -> Vec<String> {
        let Self { tally, ignored, lowered, unchecked, raised } = self;
        let mut remarks = Vec::new();
        if !ignored.is_empty() {
            let counts =
                [(tally.errors, "error"), (tally.warnings, "warning"), (tally.notes, "note")];
            let counts =
                counts.iter().filter(|it| it.0 > 0).map(|it| Count(it.0, it.1).to_string());
            let counts = Vec::from_iter(counts).join(", ");
            remarks.push(format!("{counts} suppressed ({})", named(ignored.keys())));
        }
        if !lowered.is_empty() {
            let count = Count(lowered.values().sum::<usize>(), "finding");
            remarks.push(format!("{count} lowered in severity ({})", named(lowered.keys())));
        }
        if !unchecked.is_empty() {
            let count = Count(unchecked.len(), "rule");
            remarks.push(format!("{count} not checked ({})", named(unchecked.iter())));
        }
        remarks.extend(raised.iter().map(|(name, value)| format!("{name} raised to {value}")));
        remarks
    }
}

fn named<'a>(rules: impl ExactSizeIterator<Item = &'a &'static str>) -> String {
    let more = rules.len().saturating_sub(NAMED);
    let first = Vec::from_iter(rules.copied().take(NAMED)).join(", ");
    if more == 0 { first } else { format!("{first} and {more} more") }
}
