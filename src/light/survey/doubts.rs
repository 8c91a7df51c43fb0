//! What a Variable can move, and where geometry is missing.

use rustc_hash::FxHashSet;

use crate::graph::{Handle, Object, Transmittal};
use crate::light::Light;
use crate::scene::{BranchId, Scene};
use crate::schema::Class;

#[derive(Default)]
pub(super) struct Doubts {
    /// What a Control Link moves, up to the nearest light or aggregate.
    moved: FxHashSet<Handle>,
    /// By branch.
    moving: Vec<bool>,
    /// The branches with geometry that is in no row: it is missing, or is a grid.
    pub gaps: Vec<BranchId>,
    /// By scene.
    incomplete: Vec<bool>,
}

impl Doubts {
    /// `None` if the transmittal has no Light Source.
    pub fn of_lit(transmittal: &Transmittal) -> Option<Self> {
        let is_light = |object: Object<'_>| object.is_a(Class::LightSource);
        if !transmittal.classes().has(&[Class::LightSource]) {
            return None;
        }
        let is_spatial = |object: &Object<'_>| {
            [Class::Location, Class::ReferenceVector, Class::LsrTransformationStep]
                .iter()
                .any(|&class| object.is_a(class))
        };
        let links = transmittal.objects_of(Class::ControlLink);
        let mut open: Vec<_> = links.flat_map(Object::aggregates).filter(is_spatial).collect();
        let mut moved = FxHashSet::default();
        while let Some(object) = open.pop() {
            let is_owner = is_light(object) || object.is_a(Class::GeometryHierarchy);
            if moved.insert(object.handle()) && !is_owner {
                open.extend(object.aggregates());
            }
        }
        Some(Self { moved, ..Self::default() })
    }

    /// Carries the doubts about objects over to their branches.
    pub fn spread(&mut self, scene: &Scene<'_>) {
        let mut holed = FxHashSet::default();
        for gap in scene.gap_objects() {
            holed.insert(gap.handle());
            if gap.is_a(Class::PrimitiveGeometry) {
                holed.extend(gap.aggregates().map(Object::handle));
            }
        }
        self.incomplete = vec![false; scene.roots().len()];
        for (id, branch) in (0..).zip(scene.branches()) {
            let is_carried = branch.parent.is_some_and(|parent| self.moves(parent));
            self.moving.push(is_carried || self.moved.contains(&branch.object.handle()));
            if holed.contains(&branch.object.handle()) {
                self.gaps.push(id);
                self.incomplete[branch.scene as usize] = true;
            } else if branch.object.is_a(Class::PropertyGridHookPoint) {
                self.gaps.push(id);
            }
        }
    }

    pub fn moves(&self, branch: BranchId) -> bool {
        self.moving[branch as usize]
    }

    pub fn moves_light(&self, light: &Light<'_>) -> bool {
        self.moves(light.branch) || self.moved.contains(&light.source().handle())
    }

    /// Whether a part of the scene is missing, which may hold global lights.
    pub fn is_incomplete(&self, scene: usize) -> bool {
        self.incomplete[scene]
    }
}
