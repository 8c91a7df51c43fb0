//! Findings: as checks record them, and as users read them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use super::reach::Reach;
use super::{Options, Rule, Severity};
use crate::graph::{Handle, Id, Object, Transmittal};

/// The most objects in a [`Trail`].
const TRAIL_LENGTH: usize = 24;

/// Where checks put what they find.
#[derive(Default)]
pub(super) struct Sink(Vec<Entry>);

#[derive(Debug)]
pub(super) struct Entry {
    rule: &'static Rule,
    severity: Severity,
    place: Option<Handle>,
    field: Option<String>,
    span: Option<Range<usize>>,
    found: String,
    required: Cow<'static, str>,
    mend: Cow<'static, str>,
}

impl Sink {
    /// Records a fault of `object`. `found` is a clause about it, such as `its radius is 0`.
    pub fn add(
        &mut self,
        rule: &'static Rule,
        object: Object<'_>,
        found: impl Into<String>,
    ) -> &mut Entry {
        self.add_at(rule, Some(object.handle()), found.into())
    }

    /// Records a fault at a place that may hold no object, or in the file as a whole.
    #[cold]
    pub fn add_at(
        &mut self,
        rule: &'static Rule,
        place: Option<Handle>,
        found: String,
    ) -> &mut Entry {
        let (required, mend) = (rule.required.into(), rule.mend.into());
        self.0.push_mut(Entry {
            rule,
            severity: rule.severity,
            place,
            field: None,
            span: None,
            found,
            required,
            mend,
        })
    }

    pub fn merge(mut self, other: Sink) -> Sink {
        self.0.extend(other.0);
        self
    }
}

impl Entry {
    /// Says more exactly than the rule does what is required.
    pub fn required(&mut self, required: impl Into<Cow<'static, str>>) -> &mut Self {
        self.required = required.into();
        self
    }

    /// Says more exactly than the rule does what to do.
    pub fn mend(&mut self, mend: impl Into<Cow<'static, str>>) -> &mut Self {
        self.mend = mend.into();
        self
    }

    /// Names the field at fault, such as `rgb_data.red`, so that it can be marked in a text.
    pub fn field(&mut self, path: impl Into<String>) -> &mut Self {
        self.field = Some(path.into());
        self
    }

    /// Says where the fault is in the text of a file of another format.
    pub fn span(&mut self, span: Range<usize>) -> &mut Self {
        self.span = Some(span);
        self
    }

    fn order(&self) -> impl Ord {
        let start = self.span.as_ref().map(|span| span.start);
        (self.severity, self.rule.id, self.place, start, &self.found, &self.required, &self.mend)
    }
}

/// All that [`check`](super::check) found in one transmittal.
pub struct Findings<'a> {
    transmittal: &'a Transmittal,
    entries: Vec<Entry>,
    /// How many were found for each rule that is left out, by checks that ran for its siblings.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub(crate) ignored: BTreeMap<&'static str, usize>,
    reach: Reach,
}

impl<'a> Findings<'a> {
    pub(super) fn new(
        transmittal: &'a Transmittal,
        Sink(mut entries): Sink,
        reach: Reach,
        options: &Options,
    ) -> Self {
        // A linked transmittal's faults are reported when it is linted itself.
        entries.retain(|entry| entry.place.is_none_or(|place| transmittal.is_own(place)));
        for entry in &mut entries {
            entry.severity = options.severity(entry.rule).unwrap_or(entry.severity);
        }
        entries.sort_by(|a, b| a.order().cmp(&b.order()));
        entries.dedup_by(|a, b| a.order() == b.order());
        let mut ignored = BTreeMap::new();
        for entry in entries.extract_if(.., |entry| options.severity(entry.rule).is_none()) {
            *ignored.entry(entry.rule.id).or_default() += 1;
        }
        Self { transmittal, entries, ignored, reach }
    }

    /// The findings by severity, then by rule, then in the stored order of their objects.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Finding<'_>> {
        self.entries.iter().map(|entry| Finding { findings: self, entry })
    }

    /// How many have this severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.iter().filter(|finding| finding.severity() == severity).count()
    }

    /// Removes the findings that `is_accepted` picks, and returns how many there were.
    pub(super) fn remove(&mut self, mut is_accepted: impl FnMut(Finding<'_>) -> bool) -> usize {
        let mut entries = std::mem::take(&mut self.entries);
        let before = entries.len();
        entries.retain(|entry| !is_accepted(Finding { findings: self, entry }));
        self.entries = entries;
        before - self.entries.len()
    }
}

impl fmt::Debug for Findings<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// One fault. It prints as its object and what was found there.
#[derive(Clone, Copy)]
pub struct Finding<'a> {
    findings: &'a Findings<'a>,
    entry: &'a Entry,
}

/// The way from the root to an object.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trail<'a> {
    /// Each object leads to the next, and the last is the one meant.
    pub objects: Vec<Object<'a>>,
    /// Whether the way is so long that its start is left out.
    pub is_shortened: bool,
}

impl<'a> Finding<'a> {
    /// The rule that is broken.
    pub fn rule(self) -> &'static Rule {
        self.entry.rule
    }

    /// How much it matters: its rule's severity, unless the options changed that.
    pub fn severity(self) -> Severity {
        self.entry.severity
    }

    /// The id of the object at fault, even if that is unreadable. `None` for a fault of the file.
    pub fn id(self) -> Option<Id<'a>> {
        Some(self.findings.transmittal.id(self.entry.place?))
    }

    /// The object at fault.
    pub fn object(self) -> Option<Object<'a>> {
        self.findings.transmittal.object(self.entry.place?)
    }

    /// The way to the object, which is empty if nothing leads there.
    pub fn path(self) -> Trail<'a> {
        let reach = &self.findings.reach;
        let object = self.object().filter(|object| reach.contains(object.handle()));
        let mut ancestry = object.into_iter().flat_map(|object| reach.ancestry(object));
        let mut objects: Vec<_> = ancestry.by_ref().take(TRAIL_LENGTH).collect();
        objects.reverse();
        Trail { objects, is_shortened: ancestry.next().is_some() }
    }

    pub(crate) fn field(self) -> Option<&'a str> {
        self.entry.field.as_deref()
    }

    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub(crate) fn span(self) -> Option<Range<usize>> {
        self.entry.span.clone()
    }

    /// What is there.
    pub fn found(self) -> &'a str {
        &self.entry.found
    }

    /// What the DRM requires.
    pub fn required(self) -> &'a str {
        &self.entry.required
    }

    /// How to mend it.
    pub fn mend(self) -> &'a str {
        &self.entry.mend
    }
}

impl fmt::Display for Finding<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.object(), self.id()) {
            (Some(object), _) => write!(f, "{object}: ")?,
            (None, Some(id)) => write!(f, "object {id}: ")?,
            (None, None) => {}
        }
        f.write_str(self.found())
    }
}

impl fmt::Debug for Finding<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}] {self}", self.severity(), self.rule().id)
    }
}
