//! Branches of which only one is shown at a time.

use std::collections::BTreeMap;

use crate::scene::{BranchId, Scene};
use crate::schema::Class;

const CHOOSERS: [Class; 6] = [
    Class::AlternateHierarchyRelatedGeometry,
    Class::AnimationRelatedGeometry,
    Class::ContinuousLodRelatedGeometry,
    Class::LodRelatedGeometry,
    Class::StateRelatedGeometry,
    Class::TimeRelatedGeometry,
];

/// For each branch, the innermost choice that it depends on. It is empty if there is none.
pub(super) struct Alternatives(Vec<Option<Choice>>);

#[derive(Clone, Copy)]
struct Choice {
    chooser: BranchId,
    chosen: BranchId,
}

impl Alternatives {
    pub fn new(scene: &Scene<'_>) -> Self {
        if !scene.transmittal().classes().has(&CHOOSERS) {
            return Self(Vec::new());
        }
        let mut choices: Vec<Option<Choice>> = Vec::with_capacity(scene.branches().len());
        for (chosen, branch) in (0..).zip(scene.branches()) {
            choices.push(branch.parent.and_then(|chooser| {
                let chooses = CHOOSERS.contains(&scene.branch(chooser).object.class());
                if chooses { Some(Choice { chooser, chosen }) } else { choices[chooser as usize] }
            }));
        }
        Self(choices)
    }

    fn of(&self, branch: BranchId) -> Option<Choice> {
        *self.0.get(branch as usize)?
    }

    /// Whether two branches can be shown at once.
    pub fn coexist(&self, mut a: BranchId, mut b: BranchId) -> bool {
        while let Some((of_a, of_b)) = self.of(a).zip(self.of(b)) {
            if of_a.chooser == of_b.chooser {
                return of_a.chosen == of_b.chosen;
            } else if of_a.chooser > of_b.chooser {
                a = of_a.chooser;
            } else {
                b = of_b.chooser;
            }
        }
        true
    }

    /// The most of these branches that can be shown at once, counting repeats.
    pub fn most_at_once(&self, branches: impl Iterator<Item = BranchId>) -> usize {
        // By chooser and chosen branch. Inner choosers sort last, and are settled first.
        let mut counts = BTreeMap::<BranchId, BTreeMap<BranchId, usize>>::new();
        let mut certain = 0;
        let mut add =
            |counts: &mut BTreeMap<_, BTreeMap<_, _>>, branch, count| match self.of(branch) {
                Some(Choice { chooser, chosen }) => {
                    *counts.entry(chooser).or_default().entry(chosen).or_default() += count;
                }
                None => certain += count,
            };
        branches.for_each(|branch| add(&mut counts, branch, 1));
        while let Some((chooser, chosen)) = counts.pop_last() {
            add(&mut counts, chooser, chosen.into_values().max().unwrap_or(0));
        }
        certain
    }
}
