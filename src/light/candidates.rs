//! The lights whose scope holds a branch, and whose zones may meet a box there.

use std::ops::Range;

use glam::DVec3;
use smallvec::SmallVec;

use super::scope::Overriders;
use super::zones::Near;
use super::{LightKind, Scopes};
use crate::scene::BranchId;

/// What a search found, in no particular order. Where an override is possible and not certain, a
/// light may be here twice.
#[derive(Debug, Default)]
pub(crate) struct Candidates {
    pub singles: Vec<Candidate>,
    pub groups: Vec<(Group, Overriders)>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate {
    pub light: usize,
    /// The scope that it comes from.
    pub scope: usize,
    pub overriders: Overriders,
}

/// Lights of one scope that all reach a box. They can be counted without a look at each.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Group {
    scope: usize,
    floods: Range<usize>,
}

impl Group {
    pub fn len(&self) -> usize {
        self.floods.len()
    }
}

impl Scopes {
    /// The lights that can be in effect on a branch and whose zone may meet a box, in rising order.
    #[inline]
    pub fn candidates(&self, branch: BranchId, bounds: [DVec3; 2]) -> SmallVec<[usize; 16]> {
        let (mut lights, groups) = self.grouped_candidates(branch, bounds);
        groups.iter().for_each(|group| lights.extend_from_slice(self.members(group)));
        lights.sort_unstable();
        lights
    }

    /// The same in no order, with those that surely reach in groups where they are many.
    #[inline]
    pub fn grouped_candidates(
        &self,
        branch: BranchId,
        bounds: [DVec3; 2],
    ) -> (SmallVec<[usize; 16]>, Vec<Group>) {
        let (mut singles, mut groups) = (SmallVec::new(), Vec::new());
        let is_wanted = |by: Overriders| by.certain.is_none();
        self.gather(branch, bounds, is_wanted, |near, scope, _| match near {
            Near::Maybe(light) => singles.push(light),
            Near::Surely(floods) => groups.push(Group { scope, floods }),
        });
        (singles, groups)
    }

    /// Replaces `found` with those, and the ones that are always overridden.
    pub fn candidates_with_overridden(
        &self,
        branch: BranchId,
        bounds: [DVec3; 2],
        found: &mut Candidates,
    ) {
        found.singles.clear();
        found.groups.clear();
        let take = |near, scope, overriders| match near {
            Near::Maybe(light) => found.singles.push(Candidate { light, scope, overriders }),
            Near::Surely(floods) => found.groups.push((Group { scope, floods }, overriders)),
        };
        self.gather(branch, bounds, |_| true, take);
    }

    /// Makes singles of all, in rising order. A light of several scopes then comes from the lowest,
    /// where it meets the fewest overrides.
    pub fn ungroup(&self, Candidates { singles, groups }: &mut Candidates) {
        for (group, overriders) in groups.drain(..) {
            let candidate = |&light| Candidate { light, scope: group.scope, overriders };
            singles.extend(self.members(&group).iter().map(candidate));
        }
        singles.sort_unstable_by_key(|it| (it.light, std::cmp::Reverse(it.scope)));
        singles.dedup_by_key(|it| it.light);
    }

    /// The indices of a group's lights.
    pub fn members(&self, group: &Group) -> &[usize] {
        &self.all()[group.scope].zones.floods()[group.floods.clone()]
    }

    /// `is_wanted` is asked first, to save searching zones that do not matter.
    #[inline(always)]
    fn gather(
        &self,
        branch: BranchId,
        bounds: [DVec3; 2],
        is_wanted: impl Fn(Overriders) -> bool,
        mut visit: impl FnMut(Near, usize, Overriders),
    ) {
        for above in self.ancestry(self.of(branch)) {
            let [ranged, infinite] = LightKind::BOTH.map(|kind| above.overriders(kind));
            if is_wanted(infinite) {
                for &light in &above.scope.zones.infinite {
                    visit(Near::Maybe(light), above.index, infinite);
                }
            }
            if is_wanted(ranged) {
                above.scope.zones.search(bounds, |near| visit(near, above.index, ranged));
            }
        }
    }
}
