//! What a user may choose about the checks.

use std::collections::{BTreeMap, BTreeSet};

use super::{Rule, Severity, rules};
use crate::schema::spelling::{self, DidYouMean};
use crate::wording::Flag;

/// The rules that say that a file was not read in full. The others are silent about what is lost,
/// so without these a damaged file would pass.
const MANDATORY: [&str; 2] = ["damaged-object", "abstract-class"];

/// Settings for [`check`](super::check). By default every rule applies, at its usual severity.
///
/// ```
/// use sedris::lint::{Options, Severity};
///
/// let mut options = Options::default();
/// options.ignore("light-budget")?;
/// options.set_severity("useless-light", Severity::Error)?;
/// assert!(options.ignore("damaged-object").is_err());
/// # Ok::<(), sedris::lint::RuleError>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The most lights that may affect one primitive at once. The default is 8.
    pub light_budget: usize,
    /// Positions within this many metres coincide. The default is 0.000001.
    pub coincidence: f64,
    /// How many metres a point may lie off a plane, a curve or a region that it belongs to. The
    /// default is 0.001.
    pub tolerance: f64,
    pub(crate) ignored: BTreeSet<&'static str>,
    pub(crate) severities: BTreeMap<&'static str, Severity>,
}

impl Default for Options {
    fn default() -> Self {
        let (ignored, severities) = Default::default();
        Self { light_budget: 8, coincidence: 1e-6, tolerance: 1e-3, ignored, severities }
    }
}

impl Options {
    /// Applies only these rules and those for damage, whatever was selected or ignored before.
    ///
    /// # Errors
    /// If an id names no rule.
    pub fn select(&mut self, ids: impl IntoIterator<Item: AsRef<str>>) -> Result<(), RuleError> {
        let mut ignored: BTreeSet<_> =
            rules().map(Rule::id).filter(|id| !MANDATORY.contains(id)).collect();
        for id in ids {
            ignored.remove(named(id.as_ref())?);
        }
        self.ignored = ignored;
        Ok(())
    }

    /// Leaves out a rule.
    ///
    /// # Errors
    /// If the id names no rule, or one for damage.
    pub fn ignore(&mut self, id: &str) -> Result<(), RuleError> {
        self.ignored.insert(optional(id)?);
        Ok(())
    }

    /// Gives a rule's findings another severity.
    ///
    /// # Errors
    /// If the id names no rule, or damage would no longer be an error.
    pub fn set_severity(&mut self, id: &str, severity: Severity) -> Result<(), RuleError> {
        let id = if severity == Severity::Error { named(id) } else { optional(id) }?;
        self.severities.insert(id, severity);
        Ok(())
    }

    /// The severity of a rule's findings, or `None` if it is left out.
    pub fn severity(&self, rule: &Rule) -> Option<Severity> {
        let severity = self.severities.get(rule.id).copied().unwrap_or(rule.severity);
        (!self.ignored.contains(rule.id)).then_some(severity)
    }

    pub(super) fn applies_any(&self, rules: &[&Rule]) -> bool {
        rules.iter().any(|rule| self.severity(rule).is_some())
    }
}

fn named(typed: &str) -> Result<&'static str, RuleError> {
    let ids = || rules().map(Rule::id);
    ids().find(|id| spelling::same(id, typed)).ok_or_else(|| {
        let advice = match DidYouMean::among(ids(), typed) {
            DidYouMean(None) => format!("; {} lists them", Flag::Option("lint::rules")),
            close => close.to_string(),
        };
        RuleError(format!("there is no rule {typed:?}{advice}"))
    })
}

fn optional(typed: &str) -> Result<&'static str, RuleError> {
    match named(typed)? {
        id if MANDATORY.contains(&id) => Err(RuleError(format!(
            "{id} is always an error, because the other rules cannot judge what was not read"
        ))),
        id => Ok(id),
    }
}

/// Why a rule cannot be selected, ignored or given a severity.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct RuleError(String);
