//! What a rule is made of.

use std::fmt;

use super::{Context, Sink};
use crate::graph::Object;
use crate::schema::Class;

/// How much a finding matters. The gravest sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The DRM is broken.
    Error,
    /// The DRM allows it, but it is unlikely to be meant, or could not be checked.
    Warning,
    /// It is harmless, and worth knowing.
    Note,
}

/// One requirement on a transmittal.
#[derive(Debug)]
pub struct Rule {
    pub(super) id: &'static str,
    pub(super) severity: Severity,
    pub(super) summary: &'static str,
    /// What its findings say is required, unless they can be more exact.
    pub(super) required: &'static str,
    /// What its findings advise, unless they can be more exact.
    pub(super) mend: &'static str,
    /// Empty if one of the shared checks reports for it.
    pub(super) checks: &'static [Check],
}

pub(super) type ObjectCheck = for<'a> fn(Object<'a>, &Context<'a>, &mut Sink);

/// A function that looks for faults, and what it is called for.
#[derive(Debug)]
pub(super) enum Check {
    /// Each reachable object of these classes and their subclasses.
    Each(&'static [Class], ObjectCheck),
    /// Each reachable object.
    Every(ObjectCheck),
    /// The document, once.
    Document(fn(&Context<'_>, &mut Sink)),
}

impl Rule {
    /// Its name in reports, such as `component-count`.
    pub fn id(&self) -> &'static str {
        self.id
    }

    /// The usual severity of its findings.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The fault that it finds, in a line.
    pub fn summary(&self) -> &'static str {
        self.summary
    }

    /// What it requires and how to mend a fault, in general.
    #[cfg(feature = "cli")]
    pub(crate) fn advice(&self) -> (&'static str, &'static str) {
        (self.required, self.mend)
    }
}

impl Check {
    pub fn for_class(&self, class: Class) -> Option<ObjectCheck> {
        match *self {
            Check::Each(classes, check) => classes.iter().any(|&c| class.is_a(c)).then_some(check),
            Check::Every(check) => Some(check),
            Check::Document(_) => None,
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        })
    }
}
