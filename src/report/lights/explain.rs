//! Reasons with their evidence, as JSON and in words.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::io;

use indexmap::IndexMap;
use serde::Serialize;

use super::Query;
use super::entries::{BlockerName, LightName};
use super::page::{Page, metres, via};
use crate::graph::Id;
use crate::light::{Explanation, Reason, Switch};
use crate::report::style::FAINT;
use crate::report::table::Table;
use crate::wording::Grouped;

/// How many of a row's misses are shown without `--all`.
const MISSES: usize = 6;

/// Why a light does or does not affect a row.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct ReasonEntry<'l> {
    #[serde(flatten)]
    name: LightName<'l>,
    /// The first that applies of `invalid`, `off`, `out-of-scope`, `overridden`, `out-of-range`,
    /// `outside-cone`, with `--shadows` `facing-away` and `shadowed`, and `affects`.
    reason: &'static str,
    /// Whether the primitive is in the light's zone, whatever the light's state and scope.
    in_zone: bool,
    /// To the primitive's nearest point, in metres.
    #[serde(skip_serializing_if = "Option::is_none")]
    distance: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    radius: Option<f64>,
    /// If `invalid`: why.
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<String>,
    /// If `off`: its control link. Without one, its `active_light_value` is false.
    #[serde(skip_serializing_if = "Option::is_none")]
    switch: Option<&'l Switch>,
    /// If `overridden`: the overriding light.
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<LightName<'l>>,
    /// If `overridden`, the aggregate where that happens; if `out-of-scope`, the light's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    aggregate: Option<Id<'l>>,
    /// If `shadowed`: one of the primitives that are in the way.
    #[serde(skip_serializing_if = "Option::is_none")]
    blocker: Option<BlockerName<'l>>,
}

impl<'l> ReasonEntry<'l> {
    pub fn new(
        query: &'l Query<'l>,
        &Explanation { light, reason, distance, in_zone }: &Explanation<'l>,
    ) -> Self {
        let (by, aggregate) = match reason {
            Reason::Overridden { by, aggregate } => (Some(LightName::new(by)), Some(aggregate)),
            Reason::OutOfScope => (None, Some(query.lighting.scene().branch(light.branch).object)),
            _ => (None, None),
        };
        Self {
            name: LightName::new(light),
            reason: reason.name(),
            in_zone,
            distance,
            radius: light.radius(),
            cause: light.fault().map(ToString::to_string),
            switch: matches!(reason, Reason::Off).then(|| query.switch(light)).flatten(),
            by,
            aggregate: aggregate.map(|aggregate| aggregate.id()),
            blocker: BlockerName::of(reason),
        }
    }
}

/// What lies behind a reason, as a phrase.
pub(super) struct Evidence<'e, 'l>(pub &'e Query<'l>, pub &'e Explanation<'l>);

impl Display for Evidence<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Evidence(query, &Explanation { light, reason, distance, .. }) = *self;
        let [away, radius] =
            [distance, light.radius()].map(|length| length.map(metres).unwrap_or_default());
        match reason {
            Reason::Invalid => light.fault().map_or(Ok(()), |cause| cause.fmt(f)),
            Reason::Off => match query.switch(light) {
                Some(switch) if light.is_state_assumed() => {
                    write!(f, "stored as off, since its switch is unknown: {switch}")
                }
                Some(switch) => write!(f, "switched by {switch}"),
                None => write!(f, "active_light_value is false"),
            },
            Reason::OutOfScope => {
                write!(
                    f,
                    "it applies only below {}",
                    query.lighting.scene().branch(light.branch).object
                )
            }
            Reason::Overridden { by, aggregate } => write!(f, "by {} on {aggregate}", by.source()),
            Reason::OutOfRange => write!(f, "{away} away, and its radius is {radius}"),
            Reason::OutsideCone => {
                write!(f, "{away} away, within its radius of {radius} but not its cone")
            }
            Reason::FacingAway => write!(f, "it shines on the back"),
            Reason::Shadowed { by } => write!(f, "by {by}"),
            Reason::Affects => Ok(()),
        }
    }
}

impl<'l> Page<'_, 'l> {
    /// The lights that miss a row, nearest misses first: those that only their state or scope
    /// keeps off it, then the rest by how far they fall short.
    pub(super) fn misses(&mut self, mut explanations: Vec<Explanation<'l>>) -> io::Result<()> {
        explanations.retain(|it| !matches!(it.reason, Reason::Affects));
        let nearness = |it: &Explanation| {
            // A light that is out of scope is most likely meant for something else.
            let rank = match it.reason {
                Reason::Shadowed { .. } | Reason::FacingAway | Reason::Overridden { .. } => 0,
                Reason::OutOfScope => 2,
                _ => 1,
            };
            (!it.in_zone, it.shortfall(), rank, it.distance.unwrap_or(f64::INFINITY))
        };
        explanations.sort_by(|a, b| {
            nearness(a).partial_cmp(&nearness(b)).unwrap_or(std::cmp::Ordering::Equal)
        });

        // The placements of one light that miss in one way share the nearest one's line.
        let mut lines = IndexMap::new();
        for it in &explanations {
            lines.entry((it.light.source(), it.reason.name(), it.in_zone)).or_insert((it, 0)).1 +=
                1;
        }
        let lines: Vec<_> = lines.into_values().collect();
        let (shown, hidden) = lines.split_at(lines.len().min(self.limit(MISSES)));

        let mut table =
            Table::new(["Missed by", "Via", "Stands for", "Reason", "In its zone", "Evidence"]);
        for &(it, placements) in shown {
            let others = if placements > 1 {
                format!(" and {} more", Grouped(placements - 1))
            } else {
                String::new()
            };
            table.push([
                &it.light.source().id(),
                &format!("{}{others}", via(it.light.via())).trim_start(),
                &it.light.classification().unwrap_or_default(),
                &it.reason.name(),
                &if it.in_zone { "yes" } else { "no" },
                &Evidence(self.query, it),
            ]);
        }
        table.write(self.out, "  ")?;

        let mut counts = BTreeMap::<_, usize>::new();
        hidden.iter().for_each(|(it, placements)| {
            *counts.entry(it.reason.name()).or_default() += placements
        });
        let counts: Vec<_> =
            counts.iter().map(|(reason, &count)| format!("{} {reason}", Grouped(count))).collect();
        if !counts.is_empty() {
            writeln!(
                self.out,
                "  {FAINT}… and further off: {}; --all shows every one{FAINT:#}",
                counts.join(", ")
            )?;
        }
        Ok(())
    }
}
