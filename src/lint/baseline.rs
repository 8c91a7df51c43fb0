//! Findings that have been accepted, so that only new ones fail.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::fingerprint::{Fingerprint, Fingerprints};
use super::{Findings, Options, rules};
use crate::folder::real_folder;
use crate::text_file;
use crate::wording::Flag;

const SCHEMA: &str = "sedris.baseline/1";

/// This rule is never accepted: what damage hides has not been checked, so nobody can have judged it.
const DAMAGE: &str = "damaged-object";

/// The accepted findings of some files, kept in a file of their own. A finding is known by its
/// rule and its object's content, so it stays accepted when its file is converted or extended.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let accepted = folder.path().join("accepted.json");
/// use sedris::lint::{self, Baseline, Options};
///
/// let (file, options) = ("transmittals/broken.drm", Options::default());
/// let document = sedris::open(file)?;
/// let mut baseline = Baseline::create(&accepted, [file])?;
/// baseline.record(file, &mut lint::check(&document, &options));
/// baseline.save()?;
///
/// let mut findings = lint::check(&document, &options);
/// let acceptance = Baseline::open(&accepted, [file])?.accept(file, &options, &mut findings);
/// assert!(acceptance.accepted > 0 && findings.iter().len() == 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Baseline {
    path: PathBuf,
    files: Files,
    /// The names of the files that are being checked.
    run: BTreeSet<String>,
}

/// Entries by the name of their file, which is its path from the baseline's folder.
type Files = BTreeMap<String, Vec<Entry>>;

/// Findings that cannot be told apart.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    rule: Cow<'static, str>,
    /// Only for the reader of a diff.
    class: Option<Cow<'static, str>>,
    fingerprint: Fingerprint,
    count: usize,
}

/// What a baseline did for one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Acceptance {
    /// Findings that the baseline accepts. They are neither listed nor counted elsewhere.
    pub accepted: usize,
    /// Findings in the baseline that their rule no longer makes.
    pub stale: usize,
}

/// Why a baseline cannot be read or begun. Its message names the file and says what to do.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct BaselineError {
    path: PathBuf,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it exists and is not a baseline; choose another name")]
    Occupied,
    #[error("this is not a baseline; {} makes one", Flag::Option("Baseline::record"))]
    Foreign,
    #[error("this is {0:?}, and only {SCHEMA:?} can be read; write the baseline again")]
    Version(String),
    #[error("the baseline cannot be read: {0}")]
    Damaged(#[from] serde_json::Error),
}

impl Baseline {
    /// Reads the baseline at `path`. `files` are all that are about to be checked: a file that it
    /// does not list takes the entries of a like-named one, unless that is being checked too.
    ///
    /// # Errors
    /// If the file cannot be read, or is no baseline of a known version.
    pub fn open(
        path: impl AsRef<Path>,
        files: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Result<Self, BaselineError> {
        let path = path.as_ref();
        let read = || parse(&text_file::read(path)?);
        let entries = read().map_err(|cause| BaselineError { path: path.into(), cause })?;
        Ok(Self { files: entries, ..Self::empty(path, files) })
    }

    /// Begins an empty baseline for `files`, which [`save`](Self::save) will write to `path`.
    ///
    /// # Errors
    /// If a file is there that is not a baseline, since a slip in the name would destroy it.
    pub fn create(
        path: impl AsRef<Path>,
        files: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Result<Self, BaselineError> {
        let path = path.as_ref();
        let is_replaceable = |text: String| text.trim().is_empty() || claims_baseline(&text);
        if path.is_file() && !text_file::read(path).is_ok_and(is_replaceable) {
            return Err(BaselineError { path: path.into(), cause: Cause::Occupied });
        }
        Ok(Self::empty(path, files))
    }

    fn empty(path: &Path, files: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        let run = files.into_iter().map(|file| name(path, file.as_ref())).collect();
        Self { path: path.into(), files: Files::new(), run }
    }

    /// Its file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it lists every file that is being checked.
    pub(crate) fn is_complete(&self) -> bool {
        self.run.iter().all(|name| self.files.contains_key(name))
    }

    /// Writes JSON with one entry a line, in an order that their content decides.
    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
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

    /// Moves a file's findings into the baseline, in place of those that it had. Damage is never
    /// accepted, and stays in `findings`.
    pub fn record(&mut self, file: impl AsRef<Path>, findings: &mut Findings<'_>) -> Acceptance {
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
        self.files.insert(name(&self.path, file.as_ref()), entries.collect());
        Acceptance { accepted, stale: 0 }
    }

    /// Removes the findings that are accepted for `file`. `options` are those that it was checked
    /// with, so that the entries of a rule that was left out do not count as stale.
    pub fn accept(
        &self,
        file: impl AsRef<Path>,
        options: &Options,
        findings: &mut Findings<'_>,
    ) -> Acceptance {
        let applied = rules().filter(|rule| rule.id != DAMAGE && options.severity(rule).is_some());
        let applied: BTreeSet<_> = applied.map(|rule| rule.id).collect();
        let mut left = FxHashMap::<_, usize>::default();
        for entry in self.entries(&name(&self.path, file.as_ref())) {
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
    fn entries(&self, name: &str) -> &[Entry] {
        let run = &self.run;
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

fn parse(text: &str) -> Result<Files, Cause> {
    #[derive(Deserialize)]
    struct Version {
        schema: String,
    }
    #[derive(Deserialize)]
    struct Content {
        files: Files,
    }
    if !claims_baseline(text) {
        return Err(Cause::Foreign);
    }
    match serde_json::from_str(text)? {
        Version { schema } if schema == SCHEMA => Ok(serde_json::from_str::<Content>(text)?.files),
        Version { schema } => Err(Cause::Version(schema)),
    }
}

/// Whether a text is meant as a baseline, though perhaps old or spoilt by a merge.
fn claims_baseline(text: &str) -> bool {
    text.contains("\"sedris.baseline/")
}

/// The way from the baseline's folder to a file, the same on every system and from any folder.
fn name(baseline: &Path, file: &Path) -> String {
    let [from, to] = [baseline, file].map(real_folder);
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let steps = up.chain(to.components().skip(shared)).map(Component::as_os_str);
    steps.chain(file.file_name()).map(|step| step.to_string_lossy()).collect::<Vec<_>>().join("/")
}
