//! Limits that illuminance must keep.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::Summary;

/// Some limits on a [`Summary`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Requirement(BTreeMap<Criterion, f64>);

/// One figure of a [`Summary`], and the side on which it is limited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Criterion {
    /// The mean is at least the limit.
    MinMean,
    /// The least is at least the limit.
    MinLux,
    /// The greatest is at most the limit.
    MaxLux,
    /// Mean ÷ least is at most the limit.
    MaxUniformity,
    /// Greatest ÷ least is at most the limit.
    MaxDiversity,
}

/// Whether one limit is kept.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Check {
    /// What is limited.
    pub criterion: Criterion,
    /// The limit, which may itself be reached.
    pub limit: f64,
    /// The figure. There is none if nothing was sampled, or if it is a ratio to a least of 0.
    pub found: Option<f64>,
    /// False whenever there is no figure.
    pub passed: bool,
}

impl Requirement {
    /// Sets the limit for a criterion.
    #[must_use]
    pub fn with(mut self, criterion: Criterion, limit: f64) -> Self {
        self.0.insert(criterion, limit);
        self
    }

    /// Whether it has no limit.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// One check for each limit. If nothing was sampled, they all fail.
    pub fn check(&self, summary: &Summary<'_>) -> Vec<Check> {
        let check = |(&criterion, &limit)| {
            let (figure, is_floor) = match criterion {
                Criterion::MinMean => (summary.mean, true),
                Criterion::MinLux => (summary.min(), true),
                Criterion::MaxLux => (summary.max(), false),
                Criterion::MaxUniformity => (summary.uniformity(), false),
                Criterion::MaxDiversity => (summary.diversity(), false),
            };
            let found = Some(figure).filter(|figure| summary.samples > 0 && figure.is_finite());
            let passed =
                found.is_some_and(|found| if is_floor { found >= limit } else { found <= limit });
            Check { criterion, limit, found, passed }
        };
        self.0.iter().map(check).collect()
    }
}

/// As words that the limit follows: `mean at least`.
impl fmt::Display for Criterion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::MinMean => "mean at least",
            Self::MinLux => "everywhere at least",
            Self::MaxLux => "everywhere at most",
            Self::MaxUniformity => "mean ÷ least at most",
            Self::MaxDiversity => "greatest ÷ least at most",
        })
    }
}
