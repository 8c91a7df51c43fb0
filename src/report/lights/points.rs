//! The light points of a query. They light nothing, but whoever asks about lights may mean them.

use std::io::{self, Write};

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::light::points::{LightPoints, PointsError};
use crate::light::{Query, Row, State};
use crate::report::style::{FAINT, HEADING};
use crate::wording::{Count, Grouped};

#[derive(Default)]
pub(crate) struct Points {
    counts: PointCounts,
    by_row: FxHashMap<usize, usize>,
}

/// The light points of the primitives that were asked for. `sedris light-points` lists them.
#[derive(Clone, Copy, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct PointCounts {
    total: usize,
    on: usize,
    off: usize,
    invalid: usize,
}

impl Points {
    pub fn new(Query { lighting, filter, .. }: &Query<'_>) -> Result<Self, PointsError> {
        let points = LightPoints::among(lighting.scene(), |path| {
            lighting.rows_in(path.row..path.row + 1).any(|row| filter.wants_place(&row))
        })?;
        let mut all = Self::default();
        for fitting in points.fittings.iter().filter(|fitting| fitting.count > 0) {
            all.by_row.insert(fitting.path.row, fitting.count);
            all.counts.total += fitting.count;
            *match fitting.state() {
                State::On => &mut all.counts.on,
                State::Off => &mut all.counts.off,
                State::Invalid => &mut all.counts.invalid,
            } += fitting.count;
        }
        Ok(all)
    }

    /// `None` if there are none.
    pub(super) fn counts(&self) -> Option<PointCounts> {
        (self.counts.total > 0).then_some(self.counts)
    }

    /// How many a row is drawn as, if any.
    pub(super) fn of(&self, row: &Row<'_>) -> Option<usize> {
        self.by_row.get(&row.path.row).copied()
    }

    /// What follows a row's class for a person.
    pub(super) fn note(&self, row: &Row<'_>) -> String {
        self.of(row).map(|count| format!(" ({})", Count(count, "light point"))).unwrap_or_default()
    }

    pub(super) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Some(PointCounts { total, on, off, invalid }) = self.counts() else { return Ok(()) };
        let [on, off] = [on, off].map(Grouped);
        write!(out, "{HEADING}{}{HEADING:#}: {on} on, {off} off", Count(total, "light point"))?;
        if invalid > 0 {
            write!(out, ", {} invalid", Grouped(invalid))?;
        }
        writeln!(
            out,
            "  {FAINT}Light points light nothing; sedris light-points says which are seen{FAINT:#}"
        )
    }
}
