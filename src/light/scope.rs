//! Scope and override: which lights are in effect on each branch.
//!
//! Only an aggregate with a light that is on changes what is in effect, so the scopes form a small
//! tree, and a branch holds one index into it. Nothing is copied down the hierarchy.

use glam::DVec3;
use smallvec::SmallVec;

use super::{Light, Lighting, State, Zones};
use crate::graph::LightSource;
use crate::scene::{BranchId, Scene};

/// The two kinds of light that are overridden separately, as array indices.
pub(super) const RANGED: usize = 0;
pub(super) const INFINITE: usize = 1;

#[derive(Debug)]
pub(super) struct Scopes {
    scopes: Vec<Scope>,
    of_branch: Vec<usize>,
}

/// The lights that an aggregate adds, or the global lights of a scene.
#[derive(Debug)]
pub(crate) struct Scope {
    parent: Option<usize>,
    branch: BranchId,
    /// For each kind of light, the light that drops those gathered above.
    overrides: [Option<usize>; 2],
    /// All its lights, in rising order.
    members: Vec<usize>,
    zones: Zones,
}

/// What scope and override make of one light on one branch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Standing {
    InEffect,
    /// It is neither global nor on the path, or it is not on.
    OutOfScope,
    /// The light with this index, on this branch, dropped it.
    Overridden(usize, BranchId),
}

impl Scopes {
    /// `attached` pairs each branch with each of its lights, in the order of the branches.
    pub fn new(scene: &Scene<'_>, lights: &[Light<'_>], attached: &[(BranchId, usize)]) -> Self {
        let shines = |light: &&Light| light.state() == State::On;
        let mut global = vec![Vec::new(); scene.roots().len()];
        for light in
            lights.iter().filter(shines).filter(|light| !light.source().is_set("apply_to_children"))
        {
            global[scene.branch(light.branch).scene as usize].push(light);
        }
        let mut scopes: Vec<_> = global.iter().map(|lights| Scope::new(None, 0, lights)).collect();

        let mut attached = attached.chunk_by(|a, b| a.0 == b.0).peekable();
        let mut of_branch = Vec::with_capacity(scene.branches().len());
        for (id, branch) in (0..).zip(scene.branches()) {
            let mut scope =
                branch.parent.map_or(branch.scene as usize, |parent| of_branch[parent as usize]);
            let own = attached.next_if(|own| own[0].0 == id).unwrap_or_default();
            let own: Vec<_> = own.iter().map(|&(_, light)| &lights[light]).filter(shines).collect();
            if !own.is_empty() {
                scopes.push(Scope::new(Some(scope), id, &own));
                scope = scopes.len() - 1;
            }
            of_branch.push(scope);
        }
        Self { scopes, of_branch }
    }

    pub fn of(&self, branch: BranchId) -> usize {
        self.of_branch[branch as usize]
    }

    pub fn standing(&self, branch: BranchId, light: &Light<'_>) -> Standing {
        let kind = if light.radius().is_some() { RANGED } else { INFINITE };
        let (mut next, mut standing) = (Some(self.of_branch[branch as usize]), Standing::InEffect);
        while let Some(scope) = next.map(|scope| &self.scopes[scope]) {
            if scope.members.binary_search(&light.index).is_ok() {
                return standing;
            }
            // Of several overrides, the highest is the one that dropped the light.
            standing =
                scope.overrides[kind].map_or(standing, |by| Standing::Overridden(by, scope.branch));
            next = scope.parent;
        }
        Standing::OutOfScope
    }

    /// The lights in effect on a branch whose zone may meet a box, in rising order.
    #[inline]
    pub fn candidates(&self, branch: BranchId, bounds: [DVec3; 2]) -> SmallVec<[usize; 16]> {
        let mut found = SmallVec::new();
        let (mut next, mut open) = (Some(self.of_branch[branch as usize]), [true; 2]);
        while let Some(scope) = next.map(|scope| &self.scopes[scope]) {
            if open[INFINITE] {
                scope.zones.infinite.iter().for_each(|&light| found.push(light));
            }
            if open[RANGED] {
                scope.zones.ranged(bounds, |light| found.push(light));
            }
            open = [RANGED, INFINITE].map(|kind| open[kind] && scope.overrides[kind].is_none());
            next = scope.parent;
        }
        // A global or shared light is gathered more than once.
        found.sort_unstable();
        found.dedup();
        found
    }
}

impl Lighting<'_> {
    /// The nearest scope at or above a branch.
    pub(crate) fn scope_of(&self, branch: BranchId) -> &Scope {
        &self.scopes.scopes[self.scopes.of(branch)]
    }
}

impl Scope {
    /// The indices of its lights.
    pub fn members(&self) -> &[usize] {
        &self.members
    }

    pub fn has_override(&self) -> bool {
        self.overrides != [None; 2]
    }

    fn new(parent: Option<usize>, branch: BranchId, lights: &[&Light<'_>]) -> Self {
        let first_with = |flag: fn(LightSource) -> bool| {
            lights
                .iter()
                .find(|light| LightSource::new(light.source()).is_some_and(flag))
                .map(|light| light.index)
        };
        let overrides = [
            first_with(|l| l.override_positional_lights()),
            first_with(|l| l.override_infinite_lights()),
        ];
        let mut members: Vec<_> = lights.iter().map(|light| light.index).collect();
        members.sort_unstable();
        Self { parent, branch, overrides, members, zones: Zones::new(lights.iter().copied()) }
    }
}
