//! The one pass over the rows. It makes an exact test only where that could change a verdict.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use rayon::prelude::*;

use super::Survey;
use super::switches::Settings;
use crate::graph::Object;
use crate::light::{Candidate, Scopes};
use crate::scene::{BranchId, Path};
use crate::space::Shape;

/// Rows in one task.
const CHUNK: usize = 1024;

const NO_LIGHT: usize = usize::MAX;

/// What the rows show. A Light Source is identified by the index of its first light.
pub(super) struct Evidence<'a> {
    shared: SharedEvidence,
    ordered: OrderedEvidence<'a>,
}

/// Shared between threads. Each value only rises or only falls, so the order of the rows does not
/// matter.
struct SharedEvidence {
    /// By Light Source, whether it affects a row in some state.
    useful: Vec<AtomicBool>,
    /// By Light Source, the first that always overrides it where it reaches.
    overridden: Vec<AtomicUsize>,
    /// By scope, whether it has a row of its own.
    has_rows: Vec<AtomicBool>,
    /// By scope, whether it has geometry that might be anywhere.
    has_unplaced: Vec<AtomicBool>,
    /// By scene, the most lights on a row so far, or one more than the budget.
    most_lights: Vec<AtomicUsize>,
}

/// What a run of rows shows. Runs are merged in order, because findings name the first row.
#[derive(Default)]
struct OrderedEvidence<'a> {
    /// By overriding Light Source.
    darkness: BTreeMap<usize, Darkness<'a>>,
    /// By scene, the first primitive with the most lights, and how many.
    most_lit: BTreeMap<usize, (Object<'a>, usize)>,
}

/// The rows that an override leaves unlit.
pub(super) struct Darkness<'a> {
    pub rows: usize,
    pub first: Object<'a>,
    /// A light that would have lit the first.
    pub lost: usize,
}

impl<'a> Survey<'_, 'a> {
    pub(super) fn examine_rows(&self, budget: usize) -> Evidence<'a> {
        let scene = self.lighting.scene();
        let flags = |count| (0..count).map(|_| AtomicBool::new(false)).collect();
        let numbers = |count, value| (0..count).map(|_| AtomicUsize::new(value)).collect();
        let shared = SharedEvidence {
            useful: flags(self.first_of_source.len()),
            overridden: numbers(self.first_of_source.len(), NO_LIGHT),
            has_rows: flags(self.scopes.all().len()),
            has_unplaced: flags(self.scopes.all().len()),
            most_lights: numbers(scene.roots().len(), budget.saturating_add(1)),
        };
        self.unknowns.gaps.iter().for_each(|&gap| set(&shared.has_unplaced[self.scopes.of(gap)]));
        let chunk = |start: usize| {
            let (mut ordered, mut candidates) = (OrderedEvidence::default(), Vec::new());
            for path in scene.rows(start..scene.row_count().min(start + CHUNK)) {
                self.examine(path, &shared, &mut ordered, &mut candidates);
            }
            ordered
        };
        let starts = (0..scene.row_count()).into_par_iter().step_by(CHUNK);
        let ordered =
            starts.map(chunk).reduce(OrderedEvidence::default, OrderedEvidence::followed_by);
        Evidence { shared, ordered }
    }

    fn examine(
        &self,
        path: Path<'a>,
        shared: &SharedEvidence,
        ordered: &mut OrderedEvidence<'a>,
        candidates: &mut Vec<Candidate>,
    ) {
        let (branch, scope) = (path.branch, self.scopes.of(path.branch));
        set(&shared.has_rows[scope]);
        let space = self.lighting.scene().placement(branch).space();
        let Ok(shape) = space.and_then(|space| space.shape(path.primitive)) else {
            return set(&shared.has_unplaced[scope]);
        };
        self.scopes.candidates_with_overridden(branch, shape.bounds(), candidates);

        for candidate in &*candidates {
            let source = self.first_of_source[candidate.light];
            if !shared.useful[source].load(Relaxed) && self.reaches(candidate, &shape) {
                match candidate.overriders.certain {
                    Some(by) => {
                        _ = shared.overridden[source].fetch_min(self.first_of_source[by], Relaxed)
                    }
                    None => set(&shared.useful[source]),
                }
            }
        }

        if self.unknowns.moves(branch) {
            set(&shared.has_unplaced[scope]);
        } else if let Some((by, lost)) = self.darkening_override(branch, &shape, candidates) {
            ordered.note_darkness(
                self.first_of_source[by],
                Darkness { rows: 1, first: path.primitive, lost },
            );
        }

        let scene = self.scopes.all()[scope].scene;
        let least = shared.most_lights[scene].load(Relaxed);
        if candidates.len() >= least {
            candidates.retain(|it| it.overriders.certain.is_none() && self.reaches(it, &shape));
        }
        if candidates.len() >= least {
            let lights = self.most_at_once(branch, candidates);
            if lights >= least {
                shared.most_lights[scene].fetch_max(lights, Relaxed);
                ordered.note_most_lit(scene, (path.primitive, lights));
            }
        }
    }

    fn reaches(&self, candidate: &Candidate, shape: &Shape) -> bool {
        let emitter = &self.lighting.lights()[candidate.light].emitter;
        emitter.as_ref().is_ok_and(|emitter| emitter.reaches(shape))
    }

    /// The branch that must be shown for a candidate to be there.
    fn origin(&self, candidate: &Candidate) -> BranchId {
        let own = self.lighting.lights()[candidate.light].branch;
        self.scopes.all()[candidate.scope].branch.unwrap_or(own)
    }

    /// If an override leaves a row unlit: the overriding light, and one that it takes away.
    fn darkening_override(
        &self,
        branch: BranchId,
        shape: &Shape,
        candidates: &[Candidate],
    ) -> Option<(usize, usize)> {
        let scope = self.scopes.of(branch);
        if candidates.iter().all(|it| it.overriders.possible.is_none())
            || self.unknowns.has_unplaced_light(scope)
            || self.unknowns.is_incomplete(self.scopes.all()[scope].scene)
            || candidates
                .iter()
                .any(|it| it.overriders.possible.is_none() && self.reaches(it, shape))
        {
            return None;
        }
        candidates.iter().find_map(|candidate| {
            let (by, light) =
                (candidate.overriders.possible?, &self.lighting.lights()[candidate.light]);
            let is_lost = light.can_shine()
                && !light.is_black()
                && self.alternatives.coexist(branch, self.origin(candidate))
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
        let shown = candidates.iter().map(|it| (self.origin(it), in_effect(it)));
        let shown: Vec<_> = shown.filter(|it| self.alternatives.coexist(branch, it.0)).collect();
        let count = |setting: u32| {
            let on = shown.iter().filter(|(_, on)| on >> setting & 1 == 1);
            self.alternatives.most_at_once(on.map(|&(origin, _)| origin))
        };
        let is_switched = shown.iter().any(|(_, on)| ![0, Settings::MAX].contains(on));
        (0..if is_switched { Settings::BITS } else { 1 }).map(count).max().unwrap_or(0)
    }
}

/// It reads first, because a write would take the cache line away from the other threads.
fn set(flag: &AtomicBool) {
    if !flag.load(Relaxed) {
        flag.store(true, Relaxed);
    }
}

impl<'a> OrderedEvidence<'a> {
    fn note_darkness(&mut self, by: usize, darkness: Darkness<'a>) {
        self.darkness.entry(by).and_modify(|known| known.rows += darkness.rows).or_insert(darkness);
    }

    fn note_most_lit(&mut self, scene: usize, lit: (Object<'a>, usize)) {
        let worst = self.most_lit.entry(scene).or_insert(lit);
        if lit.1 > worst.1 {
            *worst = lit;
        }
    }

    fn followed_by(mut self, later: Self) -> Self {
        later.darkness.into_iter().for_each(|(by, darkness)| self.note_darkness(by, darkness));
        later.most_lit.into_iter().for_each(|(scene, lit)| self.note_most_lit(scene, lit));
        self
    }
}

impl<'a> Evidence<'a> {
    /// Whether a Light Source's zone meets a primitive in its scope, overridden or not.
    pub fn reaches(&self, source: usize) -> bool {
        self.shared.useful[source].load(Relaxed) || self.always_overridden_by(source).is_some()
    }

    pub fn always_overridden_by(&self, source: usize) -> Option<usize> {
        let by = self.shared.overridden[source].load(Relaxed);
        (by != NO_LIGHT && !self.shared.useful[source].load(Relaxed)).then_some(by)
    }

    pub fn darkness(&self, source: usize) -> Option<&Darkness<'a>> {
        self.ordered.darkness.get(&source)
    }

    /// Each scene that is over budget, its worst primitive, and that one's lights.
    pub fn most_lit(&self) -> impl Iterator<Item = (usize, Object<'a>, usize)> {
        self.ordered
            .most_lit
            .iter()
            .map(|(&scene, &(primitive, lights))| (scene, primitive, lights))
    }

    /// By scope: whether there are rows at or below it, and whether there is unplaced geometry.
    pub fn geometry_below(&self, scopes: &Scopes) -> (Vec<bool>, Vec<bool>) {
        let upward = |flags: &[AtomicBool]| {
            let mut flags: Vec<_> = flags.iter().map(|flag| flag.load(Relaxed)).collect();
            for (index, scope) in scopes.all().iter().enumerate().rev() {
                if let Some(parent) = scope.parent {
                    flags[parent] |= flags[index];
                }
            }
            flags
        };
        (upward(&self.shared.has_rows), upward(&self.shared.has_unplaced))
    }
}
