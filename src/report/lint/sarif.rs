//! The findings as SARIF 2.1.0.

use std::io::{self, Write};
use std::path::{MAIN_SEPARATOR, Path};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::stream::{Array, nested};
use super::{Checked, Printer, Unopened};
use crate::graph::{Excerpt, Object, Position};
use crate::lint::fingerprint::Fingerprints;
use crate::lint::{self, Finding, Rule, Severity};
use crate::wording::Count;

const HEAD: &str = r#"{
  "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
  "version": "2.1.0",
  "runs": [
    {
      "columnKind": "unicodeCodePoints",
      "tool": "#;

/// All but the unreserved characters of a URI.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

#[derive(Default)]
pub(crate) struct Sarif {
    results: Array<3>,
    notifications: Vec<Notification>,
}

#[derive(Serialize)]
struct Tool {
    driver: Driver,
}

#[derive(Serialize)]
struct Driver {
    name: &'static str,
    version: &'static str,
    rules: Vec<Descriptor>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Descriptor {
    id: &'static str,
    short_description: Message,
    full_description: Message,
    help: Message,
    default_configuration: Configuration,
}

/// Our severities have the names of SARIF's levels.
#[derive(Serialize)]
struct Configuration {
    level: Severity,
}

#[derive(Serialize)]
struct Message {
    text: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    rule_id: &'static str,
    rule_index: usize,
    level: Severity,
    message: Message,
    locations: [Location; 1],
    partial_fingerprints: PartialFingerprints,
}

#[derive(Serialize)]
struct PartialFingerprints {
    /// The fingerprint, and the finding's number among those that have it.
    #[serde(rename = "sedris/v1")]
    content: String,
    /// The same, under the only key that GitHub reads. A hash of the line would make all the
    /// findings of a binary file one.
    #[serde(rename = "primaryLocationLineHash")]
    for_github: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Location {
    physical_location: PhysicalLocation,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    logical_locations: Vec<LogicalLocation>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PhysicalLocation {
    artifact_location: ArtifactLocation,
    #[serde(skip_serializing_if = "Option::is_none")]
    region: Option<Region>,
}

#[derive(Serialize)]
struct ArtifactLocation {
    uri: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Region {
    start_line: usize,
    start_column: usize,
    end_line: usize,
    /// Of the character after the last.
    end_column: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct LogicalLocation {
    name: String,
    fully_qualified_name: String,
    kind: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Invocation<'a> {
    execution_successful: bool,
    tool_execution_notifications: &'a [Notification],
}

#[derive(Serialize)]
struct Notification {
    level: Severity,
    message: Message,
    locations: [Location; 1],
}

impl Printer for Sarif {
    fn start(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let rules = lint::rules().map(Descriptor::of).collect();
        let driver = Driver { name: "sedris", version: env!("CARGO_PKG_VERSION"), rules };
        out.write_all(HEAD.as_bytes())?;
        nested(out, 3, &Tool { driver })?;
        write!(out, ",\n      \"results\": [")
    }

    fn file(&mut self, out: &mut dyn Write, checked: &Checked<'_>) -> io::Result<()> {
        let path = checked.document.path();
        let indices: FxHashMap<_, _> = lint::rules().map(Rule::id).zip(0..).collect();
        let (mut fingerprints, mut seen) = (Fingerprints::default(), FxHashMap::default());
        for finding in checked.listed() {
            let fingerprint = fingerprints.of(finding);
            let number = seen.entry(fingerprint).and_modify(|n| *n += 1).or_insert(1_usize);
            let region = checked.excerpt(finding).map_or(Region::START, Region::marked);
            let mut location = Location::new(path, Some(region));
            let content = format!("{fingerprint}:{number}");
            location.logical_locations.extend(LogicalLocation::of(finding));
            let (required, mend) = (finding.required(), finding.mend());
            let outcome = Outcome {
                rule_id: finding.rule().id(),
                rule_index: indices[finding.rule().id()],
                level: finding.severity(),
                message: Message::new(&format!("{finding}. Required: {required}. Mend: {mend}.")),
                locations: [location],
                partial_fingerprints: PartialFingerprints { for_github: content.clone(), content },
            };
            self.results.push(out, &outcome)?;
        }
        for (rule, count) in checked.omitted() {
            let text = format!("--max-per-rule left out {} of {rule}", Count(count, "finding"));
            self.notify(Severity::Warning, &text, path, None);
        }
        for remark in checked.remarks() {
            self.notify(Severity::Note, &remark, path, None);
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut dyn Write, unopened: &[Unopened]) -> io::Result<()> {
        for Unopened { path, message, mistakes } in unopened {
            if mistakes.is_none() {
                self.notify(Severity::Error, message, path.as_ref(), None);
            }
            for mistake in mistakes.iter().flatten() {
                let at = Position { line: mistake.line, column: mistake.column };
                self.notify(
                    Severity::Error,
                    &mistake.message,
                    path.as_ref(),
                    Some(Region::new(at, 1)),
                );
            }
        }
        self.results.close(out)?;
        write!(out, ",\n      \"invocations\": ")?;
        let invocation = Invocation {
            execution_successful: unopened.is_empty(),
            tool_execution_notifications: &self.notifications,
        };
        nested(out, 3, &[invocation])?;
        writeln!(out, "\n    }}\n  ]\n}}")
    }
}

impl Sarif {
    fn notify(&mut self, level: Severity, text: &str, path: &Path, at: Option<Region>) {
        let (message, locations) = (Message::new(text), [Location::new(path, at)]);
        self.notifications.push(Notification { level, message, locations });
    }
}

impl Descriptor {
    fn of(rule: &Rule) -> Self {
        let (id, (required, mend)) = (rule.id(), rule.advice());
        let help = format!("Mend: {mend}. `sedris rules {id}` explains the rule, with examples.");
        Self {
            id,
            short_description: Message::new(rule.summary()),
            full_description: Message::new(&format!("{}. Required: {required}.", rule.summary())),
            help: Message::new(&help),
            default_configuration: Configuration { level: rule.severity() },
        }
    }
}

impl Message {
    /// A viewer would make a link of `[name](target)` in a file's text, and fill in `{0}`.
    fn new(text: &str) -> Self {
        Self { text: text.replace("](", "] (").replace('{', "{{").replace('}', "}}") }
    }
}

impl Region {
    /// For a finding that has no line, since GitHub requires a region of every result.
    const START: Self = Self::new(Position { line: 1, column: 1 }, 1);

    const fn new(Position { line, column }: Position, characters: usize) -> Self {
        let end_column = column + characters;
        Self { start_line: line, start_column: column, end_line: line, end_column }
    }

    fn marked(excerpt: Excerpt) -> Self {
        Self::new(excerpt.position, excerpt.marked.chars().count())
    }
}

impl Location {
    fn new(path: &Path, region: Option<Region>) -> Self {
        let artifact_location = ArtifactLocation { uri: uri(path) };
        let physical_location = PhysicalLocation { artifact_location, region };
        Self { physical_location, logical_locations: Vec::new() }
    }
}

impl LogicalLocation {
    fn of(finding: Finding<'_>) -> Option<Self> {
        let name = finding.id()?.to_string();
        let way: Vec<_> = finding.path().objects.iter().map(Object::to_string).collect();
        let fully_qualified_name = if way.is_empty() { name.clone() } else { way.join(" > ") };
        Some(Self { name, fully_qualified_name, kind: "object" })
    }
}

/// A relative path stays relative, which is how a service finds it in a repository.
fn uri(path: &Path) -> String {
    let bytes = path.strip_prefix(".").unwrap_or(path).as_os_str().as_encoded_bytes();
    let steps = bytes.split(|&byte| byte == b'/' || char::from(byte) == MAIN_SEPARATOR);
    let steps: Vec<_> = steps.map(|step| percent_encode(step, ESCAPED).to_string()).collect();
    match steps.join("/") {
        uri if !path.is_absolute() => uri,
        uri if uri.starts_with('/') => format!("file://{uri}"),
        // It starts with a drive letter.
        uri => format!("file:///{}", uri.replacen("%3A", ":", 1)),
    }
}
