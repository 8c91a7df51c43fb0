//! What scope and override make of each light on each branch, so that the page only looks it up.
//!
//! Thousands of instanced lamps make as many scopes, so judging each light in each would be
//! quadratic. A scope differs from the one above it only at its own lights and where it overrides,
//! so it is judged once for each run of lights between such places.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::contents::Contents;
use crate::light::{Lighting, Standing};
use crate::limits;
use crate::render::{Failure, View};
use crate::scene::BranchId;

/// A number of consecutive lights, and their verdict as an index into [`ScopeVerdicts::verdicts`].
type Run = [u32; 2];

pub(super) struct ScopeVerdicts<'v> {
    lighting: &'v Lighting<'v>,
    contents: &'v Contents<'v>,
    /// ScopeVerdicts that come to the same verdicts are stored once.
    pub runs: IndexSet<Vec<Run>>,
    pub verdicts: IndexSet<Verdict>,
    /// From [`Lighting::scope`] to an index into `runs`.
    known: FxHashMap<usize, usize>,
    /// The places at which Infinite Lights follow the other kind, or the reverse.
    changes_of_kind: Vec<usize>,
    run_count: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
pub(super) enum Verdict {
    InEffect,
    OutOfScope,
    /// `by` is null if that light is not in the list.
    Overridden {
        by: Option<usize>,
        branch: usize,
    },
}

impl<'v> ScopeVerdicts<'v> {
    pub fn new(view: &'v View<'v>, contents: &'v Contents<'v>) -> Result<Self, Failure> {
        let is_ranged = |at: usize| contents.lights[at].radius().is_some();
        let changes = (1..contents.lights.len()).filter(|&at| is_ranged(at - 1) != is_ranged(at));
        let mut scopes = Self {
            lighting: view.query.lighting,
            contents,
            runs: IndexSet::new(),
            verdicts: IndexSet::new(),
            known: FxHashMap::default(),
            changes_of_kind: changes.collect(),
            run_count: 0,
        };
        let scene = view.query.lighting.scene();
        for drawn in &contents.rows {
            let upward = std::iter::successors(Some(drawn.row.path.branch), |&branch| {
                scene.branch(branch).parent
            });
            let new: Vec<_> = upward.take_while(|&branch| scopes.of(branch).is_none()).collect();
            new.into_iter().rev().try_for_each(|branch| scopes.add(branch))?;
        }
        Ok(scopes)
    }

    /// An index into `runs`. Each branch on the path of a row has one.
    pub fn of(&self, branch: BranchId) -> Option<usize> {
        self.known.get(&self.lighting.scope(branch)).copied()
    }

    /// The branch above must have been added.
    fn add(&mut self, branch: BranchId) -> Result<(), Failure> {
        if self.of(branch).is_some() {
            return Ok(());
        }
        let parent = self.lighting.scene().branch(branch).parent;
        let index = match parent.and_then(|parent| Some((parent, self.of(parent)?))) {
            Some((parent, above)) if self.changes_nothing(branch, parent) => above,
            Some((_, above)) => self.judge(branch, &self.bounds(branch, above))?,
            None => self.judge(branch, &Vec::from_iter(0..=self.contents.lights.len()))?,
        };
        self.known.insert(self.lighting.scope(branch), index);
        Ok(())
    }

    /// A global light changes nothing on its own aggregate, unless it overrides.
    fn changes_nothing(&self, branch: BranchId, parent: BranchId) -> bool {
        let (lighting, scope) = (self.lighting, self.lighting.scope_of(branch));
        let is_inherited =
            |&light: &usize| lighting.is_in_effect(parent, &lighting.lights()[light]);
        !scope.has_override() && scope.members().iter().all(is_inherited)
    }

    /// The places, in rising order, between which a branch has only one verdict.
    fn bounds(&self, branch: BranchId, above: usize) -> Vec<usize> {
        let scope = self.lighting.scope_of(branch);
        let (mut bounds, mut start) = (vec![0], 0);
        for &[count, verdict] in &self.runs[above] {
            let end = start + count as usize;
            if scope.has_override() && self.verdicts[verdict as usize] == Verdict::InEffect {
                let changes = &self.changes_of_kind;
                let [first, last] = [start, end].map(|at| changes.partition_point(|&it| it < at));
                bounds.extend(&changes[first..last]);
            }
            bounds.push(end);
            start = end;
        }
        let own = scope.members().iter().filter_map(|&light| self.contents.light(light));
        bounds.extend(own.flat_map(|at| [at, at + 1]));
        bounds.sort_unstable();
        bounds.dedup();
        bounds
    }

    /// Asks about the first light between each two bounds, and returns an index into `runs`.
    fn judge(&mut self, branch: BranchId, bounds: &[usize]) -> Result<usize, Failure> {
        let (contents, mut runs) = (self.contents, Vec::<Run>::new());
        for &[start, end] in bounds.array_windows() {
            let verdict = match self.lighting.standing(branch, contents.lights[start]) {
                Standing::InEffect => Verdict::InEffect,
                Standing::OutOfScope => Verdict::OutOfScope,
                Standing::Overridden(by, at) => {
                    Verdict::Overridden { by: contents.light(by), branch: contents.branch(at) }
                }
            };
            let (count, verdict) =
                ((end - start) as u32, self.verdicts.insert_full(verdict).0 as u32);
            match runs.last_mut() {
                Some([length, last]) if *last == verdict => *length += count,
                _ => runs.push([count, verdict]),
            }
        }
        self.run_count += runs.len();
        limits::PAGE_SCOPES.admit(self.run_count)?;
        Ok(self.runs.insert_full(runs).0)
    }
}
