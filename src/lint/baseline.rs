//! Findings that have been accepted, so that only new ones fail.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::Path;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::fingerprint::{Fingerprint, Fingerprints};
use super::{Findings, Options, rules};
use crate::wording::Flag;

const SCHEMA: &str = "sedris.baseline/1";

/// Is never accepted: what damage hides has not been checked, so nobody can have judged it.
const DAMAGE: &str = "damaged-object";

/// The accepted findings of some files, by their paths from the baseline's folder.
#[derive(Default, Deserialize)]
pub(crate) struct Baseline {
    files: BTreeMap<String, Vec<Entry>>,
}

/// Findings that cannot be told apart.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    rule: Cow<'static, str>,
    /// Only for the reader of a diff.
    class: Option<Cow<'static, str>>,
    fingerprint: Fingerprint,
    count: usize,
}

/// What a baseline did for one file.
#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Acceptance {
    /// Findings that the baseline accepts. They are neither listed nor counted elsewhere.
    pub accepted: usize,
    /// Findings in the baseline that their rule no longer makes.
    pub stale: usize,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum BaselineError {
    #[error("this is not a baseline; {} makes one", Flag::Option("write_baseline"))]
    Foreign,
    #[error("this is {0:?}, and only {SCHEMA:?} can be read; write the baseline again")]
    Version(String),
    #[error("the baseline cannot be read: {0}")]
    Damaged(#[from] serde_json::Error),
}

impl Baseline {
    pub fn parse(text: &str) -> Result<Self, BaselineError> {
        #[derive(Deserialize)]
        struct Version {
            schema: String,
        }
        if !Self::is_claimed_by(text) {
            return Err(BaselineError::Foreign);
        }
        let text = text.trim_start_matches('\u{feff}');
        match serde_json::from_str(text)? {
            Version { schema } if schema == SCHEMA => Ok(serde_json::from_str(text)?),
            Version { schema } => Err(BaselineError::Version(schema)),
        }
    }

    /// Whether a text is meant as a baseline, though perhaps old or spoilt by a merge.
    pub fn is_claimed_by(text: &str) -> bool {
        text.contains("\"sedris.baseline/")
    }

    /// Writes JSON with one entry a line, in an order that their content decides.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let comma = |index: usize| if index == 0 { "" } else { "," };
        write!(out, "{{\n  \"schema\": \"{SCHEMA}\",\n  \"files\": {{")?;
        for (index, (name, entries)) in self.files.iter().enumerate() {
            write!(out, "{}\n    {}: [", comma(index), serde_json::to_string(name)?)?;
            for (index, entry) in entries.iter().enumerate() {
                write!(out, "{}\n      {}", comma(index), serde_json::to_string(entry)?)?;
            }
            write!(out, "\n    ]")?;
        }
        writeln!(out, "\n  }}\n}}")
    }

    /// Moves a file's findings into the baseline.
    pub fn record(&mut self, name: &str, findings: &mut Findings<'_>) -> Acceptance {
        let (mut fingerprints, mut counts) = (Fingerprints::default(), BTreeMap::new());
        let accepted = findings.remove(|finding| {
            let rule = finding.rule().id();
            if rule != DAMAGE {
                let class = finding.object().map(|object| object.class().name());
                *counts.entry((rule, class, fingerprints.of(finding))).or_default() += 1;
            }
            rule != DAMAGE
        });
        let entries = counts.into_iter().map(|((rule, class, fingerprint), count)| Entry {
            rule: rule.into(),
            class: class.map(Cow::from),
            fingerprint,
            count,
        });
        self.files.insert(name.into(), entries.collect());
        Acceptance { accepted, stale: 0 }
    }

    /// Removes the findings that are accepted for the file `name`, one of those in `run`.
    pub fn accept(
        &self,
        name: &str,
        run: &BTreeSet<String>,
        options: &Options,
        findings: &mut Findings<'_>,
    ) -> Acceptance {
        let applied = rules().filter(|rule| rule.id != DAMAGE && options.severity(rule).is_some());
        let applied: BTreeSet<_> = applied.map(|rule| rule.id).collect();
        let mut left = FxHashMap::<_, usize>::default();
        for entry in self.entries(name, run) {
            if let Some(&rule) = applied.get(&*entry.rule) {
                let count = left.entry((rule, entry.fingerprint)).or_default();
                *count = count.saturating_add(entry.count);
            }
        }
        let mut fingerprints = Fingerprints::default();
        let accepted = findings.remove(|finding| {
            let count = left.get_mut(&(finding.rule().id, fingerprints.of(finding)));
            count.filter(|count| **count > 0).map(|count| *count -= 1).is_some()
        });
        Acceptance { accepted, stale: left.into_values().fold(0, usize::saturating_add) }
    }

    /// A file's own entries, or else those of the one file that it can have replaced.
    fn entries(&self, name: &str, run: &BTreeSet<String>) -> &[Entry] {
        let sole = || self.files.values().next().filter(|_| self.files.len() + run.len() == 2);
        let replaced = |is_like: &dyn Fn(&Path) -> bool| {
            let absent = self.files.iter().filter(|(other, _)| !run.contains(*other));
            let mut alike = absent.filter(|(other, _)| is_like(Path::new(other)));
            alike.next().filter(|_| alike.next().is_none()).map(|(_, entries)| entries)
        };
        let path = Path::new(name);
        (self.files.get(name))
            .or_else(|| replaced(&|other| other.with_extension("") == path.with_extension("")))
            .or_else(|| replaced(&|other| other.file_stem() == path.file_stem()))
            .or_else(sole)
            .map_or(&[], Vec::as_slice)
    }
}
