//! What the rows cannot show: what a Variable can move, and where geometry is missing.

use rustc_hash::FxHashSet;

use crate::graph::{Object, Transmittal};
use crate::light::{Light, LightKind, Lighting, Scopes, State};
use crate::lint::driven::{Driven, SPATIAL, linked};
use crate::scene::BranchId;
use crate::schema::Class;

#[derive(Default)]
pub(super) struct Unknowns {
    /// What a Control Link moves, up to the nearest light or aggregate.
    moved: Driven,
    /// By branch, whether it or one above it is moved.
    moving: Vec<bool>,
    /// The branches with geometry that is in no row: it is missing, or is a grid.
    pub gaps: Vec<BranchId>,
    /// By scene, whether a part of it is missing.
    incomplete: Vec<bool>,
    /// By scope, whether a light there or above moves or is invalid.
    unplaced_lights: Vec<bool>,
}

impl Unknowns {
    /// `None` if the transmittal has no Light Source.
    pub fn of(transmittal: &Transmittal) -> Option<Self> {
        if !transmittal.classes().has(&[Class::LightSource]) {
            return None;
        }
        let owners = [Class::LightSource, Class::GeometryHierarchy];
        let moved = Driven::new(linked(transmittal, &SPATIAL), &owners);
        Some(Self { moved, ..Self::default() })
    }

    /// Carries what is unknown about objects over to their branches and scopes.
    pub fn spread(&mut self, lighting: &Lighting<'_>, scopes: &Scopes) {
        let scene = lighting.scene();
        let mut with_gaps = FxHashSet::default();
        for gap in scene.gap_objects() {
            with_gaps.insert(gap.handle());
            if gap.is_a(Class::PrimitiveGeometry) {
                with_gaps.extend(gap.aggregates().map(Object::handle));
            }
        }
        self.incomplete = vec![false; scene.roots().len()];
        // Every light of a SceneGraph3D scene is global, so it might reach a mesh wherever that is.
        let lacks_meshes = scene.document().absent_meshes().next().is_some();
        for (id, branch) in (0..).zip(scene.branches()) {
            let is_carried = branch.parent.is_some_and(|parent| self.moves(parent));
            self.moving.push(is_carried || self.moved.contains(branch.object));
            if with_gaps.contains(&branch.object.handle()) {
                self.gaps.push(id);
                self.incomplete[branch.scene as usize] = true;
            } else if lacks_meshes || branch.is_hook_point() {
                self.gaps.push(id);
            }
        }
        for scope in scopes.all() {
            let mut lights = scope.members().iter().map(|&light| &lighting.lights()[light]);
            let is_inherited = scope.parent.is_some_and(|parent| self.has_unplaced_light(parent));
            let has_own = lights.any(|light| {
                light.state() == State::Invalid
                    || (light.kind() == LightKind::Ranged && self.moves_light(light))
            });
            self.unplaced_lights.push(is_inherited || has_own);
        }
    }

    pub fn moves(&self, branch: BranchId) -> bool {
        self.moving[branch as usize]
    }

    pub fn moves_light(&self, light: &Light<'_>) -> bool {
        self.moves(light.branch) || self.moved.contains(light.source())
    }

    /// Whether a light of this scope or one above might reach anything.
    pub fn has_unplaced_light(&self, scope: usize) -> bool {
        self.unplaced_lights[scope]
    }

    /// Whether a part of the scene is missing, which may hold global lights.
    pub fn is_incomplete(&self, scene: usize) -> bool {
        self.incomplete[scene]
    }
}
