//! Counts over many rows: what is lit, by what, and what could not be answered.

use std::convert::Infallible;

use rustc_hash::FxHashMap;

use super::{Filter, Group, Influence, Lighting, Row};
use crate::scene::{BranchId, Unplaced};
use crate::space::Cause;

/// What was found on some rows. Tallies of consecutive rows add up.
#[derive(Debug, Default)]
pub(crate) struct Tally {
    /// Counts for consecutive rows on one branch. A branch may recur.
    pub branches: Vec<(BranchId, Counts)>,
    pub unplaced: Unplaced,
    /// The index of the light of each affected pair.
    affecting: Vec<usize>,
    /// The other pairs: how many rows each group affects.
    groups: FxHashMap<Group, usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Counts {
    /// Rows that were answered.
    pub primitives: usize,
    pub lit: usize,
    pub pairs: usize,
}

impl Tally {
    /// Counts a row, given the indices of the lights that affect it, and the groups that do.
    #[inline]
    pub fn count(
        &mut self,
        row: &Row<'_>,
        lights: impl IntoIterator<Item = usize>,
        groups: Vec<Group>,
    ) {
        let before = self.affecting.len();
        self.affecting.extend(lights);
        let mut pairs = self.affecting.len() - before;
        for group in groups {
            pairs += group.len();
            *self.groups.entry(group).or_default() += 1;
        }
        self.add(row.path.branch, Counts { primitives: 1, lit: pairs.min(1), pairs });
    }

    /// Counts a row, given its influences if it can be placed.
    #[inline]
    pub fn count_influences(&mut self, row: &Row<'_>, all: &Result<Vec<Influence<'_>>, Cause>) {
        match all {
            Ok(all) => self.count(row, all.iter().map(|it| it.light().index), Vec::new()),
            Err(cause) => self.unplaced.note(cause.clone(), row.primitive().handle(), 1),
        }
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
    /// What is still to be added to those.
    groups: FxHashMap<Group, usize>,
    pub unplaced: Unplaced,
}

impl Totals {
    pub fn new(lighting: &Lighting<'_>) -> Self {
        Self {
            counts: Counts::default(),
            branches: vec![Counts::default(); lighting.scene().branches().len()],
            lights: vec![0; lighting.lights().len()],
            groups: FxHashMap::default(),
            unplaced: Unplaced::default(),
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
        for (group, rows) in totals.groups.drain() {
            lighting.scopes.members(&group).iter().for_each(|&light| totals.lights[light] += rows);
        }
        totals
    }

    pub fn add(&mut self, tally: Tally) {
        for (branch, counts) in tally.branches {
            self.counts += counts;
            self.branches[branch as usize] += counts;
        }
        tally.affecting.into_iter().for_each(|light| self.lights[light] += 1);
        tally.groups.into_iter().for_each(|(it, rows)| *self.groups.entry(it).or_default() += rows);
        self.unplaced.add(&tally.unplaced);
    }
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.primitives += other.primitives;
        self.lit += other.lit;
        self.pairs += other.pairs;
    }
}
