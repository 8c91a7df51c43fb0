//! The one pass over the rows. It makes an exact test only where that could change a verdict.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use rayon::prelude::*;

use super::Survey;
use super::layers::{Candidate, Layers};
use super::switches::Settings;
use crate::graph::Object;
use crate::light::Row;
use crate::scene::{BranchId, Path};
use crate::space::Shape;

/// Rows in one task.
const CHUNK: usize = 1024;

const NOBODY: usize = usize::MAX;

/// What the rows show. A Light Source goes by the index of its first light.
pub(super) struct Evidence<'a> {
    marks: Marks,
    notes: Notes<'a>,
}

/// Shared between threads. Each only moves one way, so the order of the rows does not matter.
struct Marks {
    /// By Light Source, whether it affects a row in some state.
    useful: Vec<AtomicBool>,
    /// By Light Source, the first that always overrides it where it reaches.
    overridden: Vec<AtomicUsize>,
    /// By layer, whether it has a row of its own.
    populated: Vec<AtomicBool>,
    /// By layer, whether it has geometry that might be anywhere.
    unsure: Vec<AtomicBool>,
    /// By scene, how many lights a row needs to be worth noting.
    crowd: Vec<AtomicUsize>,
}

/// What consecutive rows show.
#[derive(Default)]
struct Notes<'a> {
    /// By overriding Light Source.
    darkness: BTreeMap<usize, Darkness<'a>>,
    /// By scene, the first primitive with the most lights, and how many.
    crowds: BTreeMap<usize, (Object<'a>, usize)>,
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
        let marks = Marks {
            useful: flags(self.firsts.len()),
            overridden: numbers(self.firsts.len(), NOBODY),
            populated: flags(self.layers.iter().len()),
            unsure: flags(self.layers.iter().len()),
            crowd: numbers(scene.roots().len(), budget.saturating_add(1)),
        };
        self.doubts.gaps.iter().for_each(|&gap| raise(&marks.unsure[self.layers.of(gap)]));
        let chunk = |start: usize| {
            let (mut notes, mut candidates) = (Notes::default(), Vec::new());
            for path in scene.rows(start..scene.row_count().min(start + CHUNK)) {
                self.examine(path, &marks, &mut notes, &mut candidates);
            }
            notes
        };
        let starts = (0..scene.row_count()).into_par_iter().step_by(CHUNK);
        let notes = starts.map(chunk).reduce(Notes::default, Notes::followed_by);
        Evidence { marks, notes }
    }

    fn examine(
        &self,
        path: Path<'a>,
        marks: &Marks,
        notes: &mut Notes<'a>,
        candidates: &mut Vec<Candidate>,
    ) {
        let (branch, layer) = (path.branch, self.layers.of(path.branch));
        raise(&marks.populated[layer]);
        let Ok(shape) = (Row { lighting: self.lighting, path }).shape() else {
            return raise(&marks.unsure[layer]);
        };
        self.layers.candidates(branch, shape.bounds(), candidates);

        for candidate in &*candidates {
            let source = self.firsts[candidate.light];
            if !marks.useful[source].load(Relaxed) && self.reaches(candidate, &shape) {
                match candidate.certain_overrider {
                    Some(by) => _ = marks.overridden[source].fetch_min(self.firsts[by], Relaxed),
                    None => raise(&marks.useful[source]),
                }
            }
        }

        if self.doubts.moves(branch) {
            raise(&marks.unsure[layer]);
        } else if let Some((by, lost)) = self.darkener(branch, &shape, candidates) {
            notes.darken(self.firsts[by], Darkness { rows: 1, first: path.primitive, lost });
        }

        let scene = self.layers.get(layer).scene;
        let least = marks.crowd[scene].load(Relaxed);
        if candidates.len() >= least {
            candidates.retain(|it| it.certain_overrider.is_none() && self.reaches(it, &shape));
        }
        if candidates.len() >= least {
            let lights = self.most_at_once(branch, candidates);
            if lights >= least {
                marks.crowd[scene].fetch_max(lights, Relaxed);
                notes.crowd(scene, (path.primitive, lights));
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
        self.layers.get(candidate.layer).branch.unwrap_or(own)
    }

    /// If an override leaves a row unlit: the overriding light, and one that it takes away.
    fn darkener(
        &self,
        branch: BranchId,
        shape: &Shape,
        candidates: &[Candidate],
    ) -> Option<(usize, usize)> {
        let layer = self.layers.get(self.layers.of(branch));
        if candidates.iter().all(|it| it.overrider.is_none())
            || layer.has_stray
            || self.doubts.is_incomplete(layer.scene)
            || candidates.iter().any(|it| it.overrider.is_none() && self.reaches(it, shape))
        {
            return None;
        }
        candidates.iter().find_map(|candidate| {
            let (by, light) = (candidate.overrider?, &self.lighting.lights()[candidate.light]);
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
            let below = self.layers.chain(self.layers.of(branch));
            let below = below.take_while(|&(layer, _)| layer != candidate.layer);
            let overriders = below.flat_map(|(_, layer)| &layer.overriders[light.kind()]);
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

/// Reading first keeps the threads from fighting over a cache line.
fn raise(flag: &AtomicBool) {
    if !flag.load(Relaxed) {
        flag.store(true, Relaxed);
    }
}

impl<'a> Notes<'a> {
    fn darken(&mut self, by: usize, darkness: Darkness<'a>) {
        self.darkness.entry(by).and_modify(|known| known.rows += darkness.rows).or_insert(darkness);
    }

    fn crowd(&mut self, scene: usize, crowd: (Object<'a>, usize)) {
        let worst = self.crowds.entry(scene).or_insert(crowd);
        if crowd.1 > worst.1 {
            *worst = crowd;
        }
    }

    fn followed_by(mut self, later: Self) -> Self {
        later.darkness.into_iter().for_each(|(by, darkness)| self.darken(by, darkness));
        later.crowds.into_iter().for_each(|(scene, crowd)| self.crowd(scene, crowd));
        self
    }
}

impl<'a> Evidence<'a> {
    /// Whether a Light Source's zone meets a primitive in its scope, overridden or not.
    pub fn reaches(&self, source: usize) -> bool {
        self.marks.useful[source].load(Relaxed) || self.always_overridden_by(source).is_some()
    }

    pub fn always_overridden_by(&self, source: usize) -> Option<usize> {
        let by = self.marks.overridden[source].load(Relaxed);
        (by != NOBODY && !self.marks.useful[source].load(Relaxed)).then_some(by)
    }

    pub fn darkness(&self, source: usize) -> Option<&Darkness<'a>> {
        self.notes.darkness.get(&source)
    }

    /// Each scene that is over budget, its worst primitive, and that one's lights.
    pub fn crowds(&self) -> impl Iterator<Item = (usize, Object<'a>, usize)> {
        self.notes.crowds.iter().map(|(&scene, &(primitive, lights))| (scene, primitive, lights))
    }

    /// By layer: whether it has rows at or below it, and whether geometry that might be anywhere.
    pub fn layers(&self, layers: &Layers) -> (Vec<bool>, Vec<bool>) {
        let upward = |flags: &[AtomicBool]| {
            let mut flags: Vec<_> = flags.iter().map(|flag| flag.load(Relaxed)).collect();
            for (index, layer) in layers.iter().enumerate().rev() {
                if let Some(parent) = layer.parent {
                    flags[parent] |= flags[index];
                }
            }
            flags
        };
        (upward(&self.marks.populated), upward(&self.marks.unsure))
    }
}
