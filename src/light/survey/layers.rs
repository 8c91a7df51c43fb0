//! Scope and override over all states. Unlike `Scopes`, this keeps lights that are off, and says
//! what overrides a light instead of dropping it.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::doubts::Doubts;
use crate::graph::Object;
use crate::light::scope::{INFINITE, RANGED};
use crate::light::{Light, Lighting, State, Zones};
use crate::scene::BranchId;

/// The global layer of each scene, then those of the branches. A parent precedes its children.
pub(super) struct Layers {
    layers: Vec<Layer>,
    of_branch: Vec<usize>,
}

/// The lights of one branch, or the global lights of a scene.
pub(super) struct Layer {
    pub parent: Option<usize>,
    pub branch: Option<BranchId>,
    pub scene: usize,
    /// Whether a light here or above moves or is invalid, so that it might reach anything.
    pub has_stray: bool,
    /// By kind, in rising order.
    members: [Vec<usize>; 2],
    /// By the kind that they override, the lights that can shine.
    pub overriders: [Vec<usize>; 2],
    /// By kind, one of those that always does.
    certain: [Option<usize>; 2],
    zones: Zones,
}

/// A light in whose scope a row is, and whose zone may meet it.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub light: usize,
    /// The layer that it is gathered from.
    pub layer: usize,
    /// A light that overrides it when on.
    pub overrider: Option<usize>,
    /// A light that always overrides it.
    pub certain_overrider: Option<usize>,
}

impl Layers {
    pub fn new(lighting: &Lighting<'_>, doubts: &Doubts) -> Self {
        let (scene, lights) = (lighting.scene(), lighting.lights());
        let key = |source: Object<'_>, branch| (source.handle(), scene.branch(branch).placement);
        let placed: FxHashMap<_, _> =
            lights.iter().map(|light| (key(light.source(), light.branch), light)).collect();
        let mut global = vec![Vec::new(); scene.roots().len()];
        for light in lights.iter().filter(|light| !light.is_scoped()) {
            global[scene.branch(light.branch).scene as usize].push(light);
        }
        let layer = |(scene, lights): (usize, &Vec<_>)| Layer::new(scene, lights, doubts);
        let mut layers: Vec<_> = global.iter().enumerate().map(layer).collect();

        let mut of_branch = Vec::with_capacity(scene.branches().len());
        for (id, branch) in (0..).zip(scene.branches()) {
            let root = branch.scene as usize;
            let above = branch.parent.map_or(root, |parent| of_branch[parent as usize]);
            let own = scene.lights(id).iter().filter_map(|&source| placed.get(&key(source, id)));
            let mut own: Vec<_> = own.copied().collect();
            own.sort_by_key(|light| light.index);
            if own.is_empty() {
                of_branch.push(above);
                continue;
            }
            let mut layer = Layer::new(root, &own, doubts);
            (layer.parent, layer.branch) = (Some(above), Some(id));
            layer.has_stray |= layers[above].has_stray;
            for kind in [RANGED, INFINITE] {
                let overriders = own.iter().filter(|l| l.can_shine() && l.overrides()[kind]);
                layer.overriders[kind] = overriders.clone().map(|light| light.index).collect();
                layer.certain[kind] =
                    overriders.filter(|l| l.always_shines()).map(|l| l.index).next();
            }
            of_branch.push(layers.len());
            layers.push(layer);
        }
        Self { layers, of_branch }
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Layer> {
        self.layers.iter()
    }

    pub fn get(&self, layer: usize) -> &Layer {
        &self.layers[layer]
    }

    /// The innermost layer of a branch.
    pub fn of(&self, branch: BranchId) -> usize {
        self.of_branch[branch as usize]
    }

    /// A layer and each above it.
    pub fn chain(&self, layer: usize) -> impl Iterator<Item = (usize, &Layer)> {
        std::iter::successors(Some(layer), |&layer| self.layers[layer].parent)
            .map(|index| (index, &self.layers[index]))
    }

    /// Whether another light of one of these kinds can come down to a layer.
    pub fn inherits(&self, layer: usize, kinds: [bool; 2]) -> bool {
        [RANGED, INFINITE].into_iter().filter(|&kind| kinds[kind]).any(|kind| {
            let own = &self.layers[layer].members[kind];
            for (_, above) in self.chain(layer).skip(1) {
                if above.members[kind].iter().any(|light| own.binary_search(light).is_err()) {
                    return true;
                } else if above.certain[kind].is_some() {
                    break;
                }
            }
            false
        })
    }

    /// Fills `found` for a box on a branch. A light that is gathered twice is kept where it is
    /// least overridden.
    pub fn candidates(&self, branch: BranchId, bounds: [DVec3; 2], found: &mut Vec<Candidate>) {
        let (mut overrider, mut certain) = ([None; 2], [None; 2]);
        found.clear();
        for (index, layer) in self.chain(self.of(branch)) {
            let candidate = |light, kind: usize| Candidate {
                light,
                layer: index,
                overrider: overrider[kind],
                certain_overrider: certain[kind],
            };
            layer.zones.ranged(bounds, |light| found.push(candidate(light, RANGED)));
            found.extend(layer.members[INFINITE].iter().map(|&light| candidate(light, INFINITE)));
            for kind in [RANGED, INFINITE] {
                overrider[kind] = overrider[kind].or(layer.overriders[kind].first().copied());
                certain[kind] = certain[kind].or(layer.certain[kind]);
            }
        }
        found.sort_by_key(|candidate| candidate.light);
        found.dedup_by_key(|candidate| candidate.light);
    }
}

impl Layer {
    fn new(scene: usize, lights: &[&Light<'_>], doubts: &Doubts) -> Self {
        let of_kind = |kind| lights.iter().filter(|l| l.kind() == kind).map(|l| l.index).collect();
        Self {
            parent: None,
            branch: None,
            scene,
            has_stray: lights.iter().any(|light| {
                light.state() == State::Invalid
                    || (light.kind() == RANGED && doubts.moves_light(light))
            }),
            members: [RANGED, INFINITE].map(of_kind),
            overriders: Default::default(),
            certain: [None; 2],
            zones: Zones::new(lights.iter().copied()),
        }
    }

    pub fn lights(&self) -> impl Iterator<Item = usize> {
        self.members.iter().flatten().copied()
    }
}
