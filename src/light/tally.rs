//! Counts over many rows: what is lit, by what, and what could not be answered.

use std::collections::BTreeMap;
use std::convert::Infallible;

use super::{Filter, Light, Lighting, Row};
use crate::graph::Handle;
use crate::scene::BranchId;
use crate::space::Cause;

/// What was found on some rows. Tallies of consecutive rows add up.
#[derive(Debug, Default)]
pub(crate) struct Tally {
    /// Counts for consecutive rows on one branch. A branch may recur.
    pub branches: Vec<(BranchId, Counts)>,
    /// For each cause, the first primitive that could not be placed, and how many rows.
    pub unplaced: BTreeMap<Cause, (Handle, usize)>,
    /// The index of the light of each affected pair.
    affecting: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Counts {
    /// Rows that were answered.
    pub primitives: usize,
    pub lit: usize,
    pub pairs: usize,
}

impl Tally {
    /// Counts a row, given the lights that affect it.
    #[inline]
    pub fn count<'l>(
        &mut self,
        row: &Row<'l>,
        lights: Result<impl Iterator<Item = &'l Light<'l>>, Cause>,
    ) {
        let before = self.affecting.len();
        match lights {
            Ok(lights) => self.affecting.extend(lights.map(|light| light.index)),
            Err(cause) => {
                return self.unplaced.entry(cause).or_insert((row.primitive().handle(), 0)).1 += 1;
            }
        }
        let pairs = self.affecting.len() - before;
        self.add(row.path.branch, Counts { primitives: 1, lit: pairs.min(1), pairs });
    }

    fn add(&mut self, branch: BranchId, counts: Counts) {
        match self.branches.last_mut() {
            Some((last, sum)) if *last == branch => *sum += counts,
            _ => self.branches.push((branch, counts)),
        }
    }
}

/// The sum of the tallies of all the rows that were asked for.
#[derive(Debug)]
pub(crate) struct Totals {
    pub counts: Counts,
    /// For each branch, the rows directly on it.
    pub branches: Vec<Counts>,
    /// For each light, how many rows it affects.
    pub lights: Vec<usize>,
    pub unplaced: BTreeMap<Cause, (Handle, usize)>,
}

impl Totals {
    pub fn new(lighting: &Lighting<'_>) -> Self {
        Self {
            counts: Counts::default(),
            branches: vec![Counts::default(); lighting.scene().branches().len()],
            lights: vec![0; lighting.lights().len()],
            unplaced: BTreeMap::new(),
        }
    }

    /// Over the rows and lights that a filter lets through.
    pub fn of<'l>(lighting: &'l Lighting<'l>, filter: &Filter<'l>) -> Self {
        let mut totals = Self::new(lighting);
        let tally = |rows| {
            let mut tally = Tally::default();
            lighting.rows_in(rows).for_each(|row| filter.count(&row, &mut tally));
            tally
        };
        let Ok(()) = lighting.stream(tally, |tally| {
            totals.add(tally);
            Ok::<_, Infallible>(())
        });
        totals
    }

    pub fn add(&mut self, tally: Tally) {
        for (branch, counts) in tally.branches {
            self.counts += counts;
            self.branches[branch as usize] += counts;
        }
        tally.affecting.into_iter().for_each(|light| self.lights[light] += 1);
        for (cause, (first, rows)) in tally.unplaced {
            self.unplaced.entry(cause).or_insert((first, 0)).1 += rows;
        }
    }

    #[cfg(feature = "cli")]
    pub fn unplaced_rows(&self) -> usize {
        self.unplaced.values().map(|(_, rows)| rows).sum()
    }
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.primitives += other.primitives;
        self.lit += other.lit;
        self.pairs += other.pairs;
    }
}
