//! What the rows show about the lights.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use rustc_hash::FxHashMap;

use crate::graph::Object;
use crate::light::{Group, Scopes};

const NO_LIGHT: usize = usize::MAX;

/// What the rows show. A Light Source is identified by the index of its first light.
pub(super) struct Evidence<'a> {
    pub shared: SharedEvidence,
    pub ordered: OrderedEvidence<'a>,
}

/// Shared between threads. Each value only rises or only falls, so the order of the rows does not
/// matter.
pub(super) struct SharedEvidence {
    /// By Light Source, whether it affects a row in some state.
    useful: Vec<AtomicBool>,
    /// By Light Source, the first that always overrides it where it reaches.
    overridden: Vec<AtomicUsize>,
    /// By scope, whether it has a row of its own.
    pub has_rows: Vec<AtomicBool>,
    /// By scope, whether it has geometry that might be anywhere.
    pub has_unplaced: Vec<AtomicBool>,
    /// By scene, the greatest [`rank`] of a row so far. At first it is the budget's.
    pub worst: Vec<AtomicU64>,
    /// How many lights of groups had to be looked at one by one.
    pub listed: AtomicU64,
}

/// What a run of rows shows. Runs are merged in order, because findings name the first row.
#[derive(Default)]
pub(super) struct OrderedEvidence<'a> {
    /// By overriding Light Source.
    darkness: BTreeMap<usize, Darkness<'a>>,
    /// By scene, the first primitive with the most lights, and how many.
    most_lit: BTreeMap<usize, (Object<'a>, usize)>,
    /// The groups that reach a row, each with the first Light Source that overrides it if one
    /// always does.
    pub groups: FxHashMap<Group, Option<usize>>,
}

/// The rows that an override leaves unlit.
pub(super) struct Darkness<'a> {
    pub rows: usize,
    pub first: Object<'a>,
    /// A light that would have lit the first.
    pub lost: usize,
}

impl SharedEvidence {
    pub fn new(lights: usize, scopes: usize, scenes: usize, budget: usize) -> Self {
        let flags = |count| (0..count).map(|_| AtomicBool::new(false)).collect();
        Self {
            useful: flags(lights),
            overridden: (0..lights).map(|_| NO_LIGHT.into()).collect(),
            has_rows: flags(scopes),
            has_unplaced: flags(scopes),
            worst: (0..scenes).map(|_| rank(budget, 0).into()).collect(),
            listed: 0.into(),
        }
    }

    pub fn is_useful(&self, source: usize) -> bool {
        self.useful[source].load(Relaxed)
    }

    /// Notes that a Light Source reaches a row, where another may always override it.
    pub fn note_reach(&self, source: usize, overrider: Option<usize>) {
        match overrider {
            Some(by) => _ = self.overridden[source].fetch_min(by, Relaxed),
            None => set(&self.useful[source]),
        }
    }
}

/// It is greater for a row with more lights, and then for one in an earlier task.
pub(super) fn rank(lights: usize, task: usize) -> u64 {
    u64::from(u32::try_from(lights).unwrap_or(u32::MAX)) << 32 | u64::from(!(task as u32))
}

/// It reads first, because a write would take the cache line away from the other threads.
pub(super) fn set(flag: &AtomicBool) {
    if !flag.load(Relaxed) {
        flag.store(true, Relaxed);
    }
}

impl<'a> OrderedEvidence<'a> {
    pub fn note_darkness(&mut self, by: usize, darkness: Darkness<'a>) {
        self.darkness.entry(by).and_modify(|known| known.rows += darkness.rows).or_insert(darkness);
    }

    pub fn note_most_lit(&mut self, scene: usize, lit: (Object<'a>, usize)) {
        let worst = self.most_lit.entry(scene).or_insert(lit);
        if lit.1 > worst.1 {
            *worst = lit;
        }
    }

    pub fn note_group(&mut self, group: Group, overrider: Option<usize>) {
        let known = self.groups.entry(group).or_insert(overrider);
        *known = overrider.min(*known);
    }

    pub fn followed_by(mut self, later: Self) -> Self {
        later.darkness.into_iter().for_each(|(by, darkness)| self.note_darkness(by, darkness));
        later.most_lit.into_iter().for_each(|(scene, lit)| self.note_most_lit(scene, lit));
        later.groups.into_iter().for_each(|(group, by)| self.note_group(group, by));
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
