//! The one pass over the rows. It makes an exact test only where that could change a verdict.

use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::Survey;
use super::evidence::{Darkness, Evidence, OrderedEvidence, SharedEvidence, rank, set};
use super::switches::Settings;
use crate::light::{Candidate, Candidates};
use crate::limits;
use crate::scene::{BranchId, Path, SceneError};
use crate::space::Shape;

/// Rows in one task.
const CHUNK: usize = 1024;

impl<'a> Survey<'_, 'a> {
    pub(super) fn examine_rows(&self, budget: usize) -> Result<Evidence<'a>, SceneError> {
        let (scene, lights) = (self.lighting.scene(), self.first_of_source.len());
        let shared =
            SharedEvidence::new(lights, self.scopes.all().len(), scene.roots().len(), budget);
        self.unknowns.gaps.iter().for_each(|&gap| set(&shared.has_unplaced[self.scopes.of(gap)]));
        let chunk = |start: usize| {
            let (mut ordered, mut candidates) = Default::default();
            for path in scene.rows(start..scene.row_count().min(start + CHUNK)) {
                self.examine(path, &shared, &mut ordered, &mut candidates)?;
            }
            Ok::<_, SceneError>(ordered)
        };
        let starts = (0..scene.row_count()).into_par_iter().step_by(CHUNK);
        let ordered =
            starts.map(chunk).try_reduce(OrderedEvidence::default, |a, b| Ok(a.followed_by(b)))?;
        for (group, &overrider) in &ordered.groups {
            for &light in self.scopes.members(group) {
                shared.note_reach(self.first_of_source[light], overrider);
            }
        }
        Ok(Evidence { shared, ordered })
    }

    fn examine(
        &self,
        path: Path<'a>,
        shared: &SharedEvidence,
        ordered: &mut OrderedEvidence<'a>,
        candidates: &mut Candidates,
    ) -> Result<(), SceneError> {
        let (branch, scope) = (path.branch, self.scopes.of(path.branch));
        set(&shared.has_rows[scope]);
        let space = self.lighting.scene().placement(branch).space();
        let Ok(shape) = space.and_then(|space| space.shape(path.primitive)) else {
            set(&shared.has_unplaced[scope]);
            return Ok(());
        };
        self.scopes.candidates_with_overridden(branch, shape.bounds(), candidates);

        let source = |light: usize| self.first_of_source[light];
        let mut in_effect = 0;
        for it in &candidates.singles {
            in_effect += usize::from(it.overriders.certain.is_none());
            if !shared.is_useful(source(it.light)) && self.reaches(it, &shape) {
                shared.note_reach(source(it.light), it.overriders.certain.map(source));
            }
        }
        for (group, overriders) in &candidates.groups {
            in_effect += if overriders.certain.is_none() { group.len() } else { 0 };
            ordered.note_group(group.clone(), overriders.certain.map(source));
        }

        if self.unknowns.moves(branch) {
            set(&shared.has_unplaced[scope]);
        } else if self.may_be_darkened(scope, &shape, candidates) {
            self.ungroup(branch, shared, candidates)?;
            if let Some((by, lost)) = self.darkening_override(branch, &shape, &candidates.singles) {
                let darkness = Darkness { rows: 1, first: path.primitive, lost };
                ordered.note_darkness(source(by), darkness);
            }
        }

        let (scene, rank) = (self.scopes.all()[scope].scene, |it| rank(it, path.row / CHUNK));
        let is_worst = |lights: usize| rank(lights) > shared.worst[scene].load(Relaxed);
        if is_worst(in_effect) {
            self.ungroup(branch, shared, candidates)?;
            let singles = &mut candidates.singles;
            singles.retain(|it| it.overriders.certain.is_none() && self.reaches(it, &shape));
            let lights = is_worst(singles.len()).then(|| self.most_at_once(branch, singles));
            if let Some(lights) = lights.filter(|&lights| is_worst(lights)) {
                shared.worst[scene].fetch_max(rank(lights), Relaxed);
                ordered.note_most_lit(scene, (path.primitive, lights));
            }
        }
        Ok(())
    }

    /// The lighting was admitted with each group as one, so this work is admitted as it is done.
    fn ungroup(
        &self,
        branch: BranchId,
        shared: &SharedEvidence,
        candidates: &mut Candidates,
    ) -> Result<(), SceneError> {
        let more: u64 = candidates.groups.iter().map(|(group, _)| group.len() as u64).sum();
        if more > 0 {
            let (scene, before) = (self.lighting.scene(), shared.listed.fetch_add(more, Relaxed));
            limits::admit_sharing(before + more, scene.transmittal().handle_count())
                .map_err(|past| SceneError::too_large(scene.root(branch), past))?;
        }
        self.scopes.ungroup(candidates);
        Ok(())
    }

    fn reaches(&self, candidate: &Candidate, shape: &Shape) -> bool {
        let emitter = &self.lighting.lights()[candidate.light].emitter;
        emitter.as_ref().is_ok_and(|emitter| emitter.reaches(shape))
    }

    /// The branch that must be shown for a candidate to be there, as seen from a row's branch.
    fn origin(&self, candidate: &Candidate, from: BranchId) -> BranchId {
        let light = &self.lighting.lights()[candidate.light];
        let lowest = self.scopes.ancestry(self.scopes.of(from)).find(|it| it.scope.has(light));
        lowest.and_then(|it| it.scope.branch).unwrap_or(light.branch)
    }

    /// Whether a row meets an override, and surely has no light that escapes it.
    fn may_be_darkened(&self, scope: usize, shape: &Shape, candidates: &Candidates) -> bool {
        let Candidates { singles, groups } = candidates;
        let escapes = |it: &Candidate| it.overriders.possible.is_none();
        let meets_override = !groups.is_empty() || !singles.iter().all(escapes);
        meets_override
            && groups.iter().all(|(_, overriders)| overriders.possible.is_some())
            && !self.unknowns.has_unplaced_light(scope)
            && !self.unknowns.is_incomplete(self.scopes.all()[scope].scene)
            && !singles.iter().any(|it| escapes(it) && self.reaches(it, shape))
    }

    /// The overriding light that leaves such a row unlit, and one that it takes away.
    fn darkening_override(
        &self,
        branch: BranchId,
        shape: &Shape,
        candidates: &[Candidate],
    ) -> Option<(usize, usize)> {
        candidates.iter().find_map(|candidate| {
            let (by, light) =
                (candidate.overriders.possible?, &self.lighting.lights()[candidate.light]);
            let is_lost = light.can_shine()
                && !light.is_black()
                && self.alternatives.coexist(branch, self.origin(candidate, branch))
                && self.reaches(candidate, shape);
            // Lights that are never on together take nothing from each other.
            let on = |light: usize| self.switches.on(&self.lighting.lights()[light]);
            (is_lost && on(by) & on(candidate.light) != 0).then_some((by, candidate.light))
        })
    }

    /// The most of these lights that are on and in effect on a branch at the same time.
    fn most_at_once(&self, branch: BranchId, candidates: &[Candidate]) -> usize {
        let lights = self.lighting.lights();
        let in_effect = |candidate: &Candidate| {
            let light = &lights[candidate.light];
            let below = self.scopes.ancestry(self.scopes.of(branch));
            let below = below.take_while(|it| it.index != candidate.scope);
            let overriders = below.flat_map(|it| it.scope.overriding(light.kind()));
            overriders.fold(self.switches.on(light), |on, &by| on & !self.switches.on(&lights[by]))
        };
        let shown = candidates.iter().map(|it| (self.origin(it, branch), in_effect(it)));
        let shown: Vec<_> = shown.filter(|it| self.alternatives.coexist(branch, it.0)).collect();
        let count = |setting: u32| {
            let on = shown.iter().filter(|(_, on)| on >> setting & 1 == 1);
            self.alternatives.most_at_once(on.map(|&(origin, _)| origin))
        };
        let is_switched = shown.iter().any(|(_, on)| ![0, Settings::MAX].contains(on));
        (0..if is_switched { Settings::BITS } else { 1 }).map(count).max().unwrap_or(0)
    }
}
