//! Scope and override: which lights are in effect on each branch.
//!
//! Only an aggregate with a light changes what is in effect, so the scopes form a small tree, and
//! a branch holds one index into it. Nothing is copied down the hierarchy.
//!
//! A [`Lighting`] resolves the lights that are on in its one state. Lint resolves all of them for
//! every state at once, so an override is either possible or certain. In one state the two agree.

use super::{Light, Lighting, State, Zones};
use crate::graph::LightSource;
use crate::scene::{BranchId, Scene};
use crate::schema::Class;

/// The two kinds of light that are overridden separately.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LightKind {
    /// A Positional or Spot Light.
    Ranged,
    Infinite,
}

/// In how many of the states under consideration a light is on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shines {
    Never,
    Sometimes,
    Always,
}

#[derive(Debug)]
pub(crate) struct Scopes {
    /// The global scope of each scene, then those of the branches. A parent precedes its children.
    scopes: Vec<Scope>,
    of_branch: Vec<u32>,
    /// Each branch with each of its lights, on or not, in the order of the branches.
    attached: Vec<(BranchId, usize)>,
}

/// The lights that an aggregate adds, or the global lights of a scene.
#[derive(Debug)]
pub(crate) struct Scope {
    pub parent: Option<usize>,
    /// `None` for the global lights.
    pub branch: Option<BranchId>,
    pub scene: usize,
    /// The ranged lights and then the infinite ones, each in rising order.
    members: Vec<usize>,
    ranged_count: usize,
    /// By the kind that they override, the members that can be on, in the order of the components.
    overriding: [Vec<usize>; 2],
    /// By kind, the first of those by index.
    overriders: [Overriders; 2],
    /// Of the members that do not come down from above anyway.
    pub(super) zones: Zones,
}

/// What drops a kind of light on its way down to a scope.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Overriders {
    /// A light that does so when it is on.
    pub possible: Option<usize>,
    /// A light that does so and is always on.
    pub certain: Option<usize>,
}

/// A scope as seen from one at or below it.
#[derive(Clone, Copy)]
pub(crate) struct Ancestor<'s> {
    pub index: usize,
    pub scope: &'s Scope,
    /// By kind, the lowest overrides that its lights meet on the way down.
    overriders: [Overriders; 2],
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
    /// Resolves the lights that are on. `attached` pairs each branch with each of its lights, in
    /// the order of the branches.
    pub(super) fn new(
        scene: &Scene<'_>,
        lights: &[Light<'_>],
        attached: Vec<(BranchId, usize)>,
    ) -> Self {
        let shines = |light: &Light| (light.state() == State::On).then_some(Shines::Always);
        Self::resolve(scene, lights, attached, shines)
    }

    /// A light for which `shines` is `None` is left out.
    fn resolve(
        scene: &Scene<'_>,
        lights: &[Light<'_>],
        attached: Vec<(BranchId, usize)>,
        shines: impl Fn(&Light<'_>) -> Option<Shines>,
    ) -> Self {
        let takes_part = |light: &&Light| shines(light).is_some();
        let mut global = vec![Vec::new(); scene.roots().len()];
        for light in lights.iter().filter(takes_part).filter(|light| !light.is_scoped()) {
            global[scene.branch(light.branch).scene as usize].push(light);
        }
        let global = (0..).zip(&global).map(|(scene, lights)| Scope {
            zones: Zones::new(lights.iter().copied()),
            ..Scope::new(scene, lights)
        });
        let of_branch = Vec::with_capacity(scene.branches().len());
        let mut all = Self { scopes: global.collect(), of_branch, attached: Vec::new() };

        let mut by_branch = attached.chunk_by(|a, b| a.0 == b.0).peekable();
        for (id, branch) in (0..).zip(scene.branches()) {
            let scene = branch.scene as usize;
            let above = branch.parent.map_or(scene, |parent| all.of(parent));
            let own = by_branch.next_if(|own| own[0].0 == id).unwrap_or_default();
            let mut own: Vec<_> =
                own.iter().map(|&(_, light)| &lights[light]).filter(takes_part).collect();
            if own.is_empty() {
                all.of_branch.push(above as u32);
                continue;
            }
            let mut scope =
                Scope { parent: Some(above), branch: Some(id), ..Scope::new(scene, &own) };
            for kind in LightKind::BOTH {
                let overriding = || own.iter().filter(|light| light.overrides(kind));
                let possible = overriding().filter(|it| shines(it) != Some(Shines::Never));
                let certain = overriding().filter(|it| shines(it) == Some(Shines::Always));
                let possible: Vec<_> = possible.map(|light| light.index).collect();
                scope.overriders[kind as usize] = Overriders {
                    possible: possible.iter().copied().min(),
                    certain: certain.map(|light| light.index).min(),
                };
                scope.overriding[kind as usize] = possible;
            }
            own.retain(|it| !(scope.overriding(it.kind()).is_empty() && all.always_has(above, it)));
            own.sort_unstable_by_key(|light| light.index);
            own.dedup_by_key(|light| light.index);
            scope.zones = Zones::new(own);
            all.of_branch.push(all.scopes.len() as u32);
            all.scopes.push(scope);
        }
        Self { attached, ..all }
    }

    /// Whether a light belongs to a scope, or comes down to it with no override in its way.
    fn always_has(&self, scope: usize, light: &Light<'_>) -> bool {
        (self.ancestry(scope))
            .take_while(|above| above.overriders(light.kind()).possible.is_none())
            .any(|above| above.scope.has(light))
    }

    /// Every scope, each after its parent.
    pub fn all(&self) -> &[Scope] {
        &self.scopes
    }

    /// The index of the nearest scope at or above a branch.
    #[inline]
    pub fn of(&self, branch: BranchId) -> usize {
        self.of_branch[branch as usize] as usize
    }

    /// A scope and each above it.
    #[inline]
    pub fn ancestry(&self, scope: usize) -> impl Iterator<Item = Ancestor<'_>> {
        let (mut next, mut overriders) = (Some(scope), [Overriders::default(); 2]);
        std::iter::from_fn(move || {
            let index = next?;
            let ancestor = Ancestor { index, scope: &self.scopes[index], overriders };
            next = ancestor.scope.parent;
            for (below, own) in overriders.iter_mut().zip(&ancestor.scope.overriders) {
                below.possible = below.possible.or(own.possible);
                below.certain = below.certain.or(own.certain);
            }
            Some(ancestor)
        })
    }

    pub fn standing(&self, branch: BranchId, light: &Light<'_>) -> Standing {
        let (kind, mut standing) = (light.kind(), Standing::InEffect);
        for Ancestor { scope, .. } in self.ancestry(self.of(branch)) {
            if scope.has(light) {
                return standing;
            }
            // Of several overrides, the highest is the one that dropped the light.
            if let Some((&by, branch)) = scope.overriding(kind).first().zip(scope.branch) {
                standing = Standing::Overridden(by, branch);
            }
        }
        Standing::OutOfScope
    }
}

impl Scope {
    /// One with no parent, which therefore overrides nothing.
    fn new(scene: usize, lights: &[&Light<'_>]) -> Self {
        let mut lights = lights.to_vec();
        lights.sort_unstable_by_key(|light| (light.kind(), light.index));
        let ranged_count = lights.partition_point(|light| light.kind() == LightKind::Ranged);
        Self {
            parent: None,
            branch: None,
            scene,
            members: lights.iter().map(|light| light.index).collect(),
            ranged_count,
            overriding: Default::default(),
            overriders: Default::default(),
            zones: Zones::default(),
        }
    }

    pub fn has(&self, light: &Light<'_>) -> bool {
        self.members_of(light.kind()).binary_search(&light.index).is_ok()
    }

    /// The indices of its lights.
    pub fn members(&self) -> &[usize] {
        &self.members
    }

    /// The indices of its lights of one kind, in rising order.
    #[inline]
    pub fn members_of(&self, kind: LightKind) -> &[usize] {
        match kind {
            LightKind::Ranged => &self.members[..self.ranged_count],
            LightKind::Infinite => &self.members[self.ranged_count..],
        }
    }

    /// Its lights that can be on and override a kind.
    pub fn overriding(&self, kind: LightKind) -> &[usize] {
        &self.overriding[kind as usize]
    }

    pub fn has_override(&self) -> bool {
        self.overriding.iter().any(|lights| !lights.is_empty())
    }
}

impl Ancestor<'_> {
    /// What overrides its lights of one kind on the way down.
    #[inline]
    pub fn overriders(&self, kind: LightKind) -> Overriders {
        self.overriders[kind as usize]
    }
}

impl LightKind {
    pub const BOTH: [Self; 2] = [Self::Ranged, Self::Infinite];
}

impl Lighting<'_> {
    /// The nearest scope at or above a branch.
    pub(crate) fn scope_of(&self, branch: BranchId) -> &Scope {
        &self.scopes.scopes[self.scopes.of(branch)]
    }

    /// The scopes of all the lights, over states in which each is on as often as `shines` says.
    pub(crate) fn scopes_over_states(&self, shines: impl Fn(&Light<'_>) -> Shines) -> Scopes {
        let attached = self.scopes.attached.clone();
        Scopes::resolve(self.scene(), self.lights(), attached, |light| Some(shines(light)))
    }
}

impl Light<'_> {
    #[inline]
    pub(crate) fn kind(&self) -> LightKind {
        let is_infinite = match &self.emitter {
            Ok(emitter) => emitter.ranged().is_none(),
            Err(_) => self.source().is_a(Class::InfiniteLight),
        };
        if is_infinite { LightKind::Infinite } else { LightKind::Ranged }
    }

    /// Whether it applies only below its aggregates.
    pub(crate) fn is_scoped(&self) -> bool {
        LightSource::new(self.source()).is_some_and(LightSource::apply_to_children)
    }

    /// Whether it overrides a kind of light when it is on.
    pub(crate) fn overrides(&self, kind: LightKind) -> bool {
        LightSource::new(self.source()).is_some_and(|source| match kind {
            LightKind::Ranged => source.override_positional_lights(),
            LightKind::Infinite => source.override_infinite_lights(),
        })
    }
}
