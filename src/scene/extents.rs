//! Where the primitives of each branch are, without placing each of them.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::{BranchId, Scene, Space};
use crate::space::bounds;

impl Scene<'_> {
    /// Each branch of the scene that starts at `first`, if it has primitives that can be placed,
    /// with the corners of a box around them. An aggregate is measured once, however often it stands.
    pub(crate) fn extents(&self, first: BranchId) -> impl Iterator<Item = (BranchId, [DVec3; 8])> {
        let (scene, mut known) = (self.branch(first).scene, FxHashMap::default());
        let branches = (first..self.branches().len() as BranchId).map(|id| (id, self.branch(id)));
        branches.take_while(move |(_, it)| it.scene == scene).filter_map(move |(id, branch)| {
            let Space { frame, variables, to_scene } = self.placement(id).space().ok()?;
            let key = (branch.object, std::ptr::from_ref(frame), std::ptr::from_ref(variables));
            let own = *known.entry(key).or_insert_with(|| {
                let shape = |it| self.shape(id, it, Space::unplaced(frame, variables)).ok();
                let corners = self.primitives_on(id).filter_map(shape).flat_map(|it| it.bounds());
                bounds::around(corners.filter(|corner| corner.is_finite()))
            });
            (own != bounds::EMPTY).then(|| (id, bounds::moved_corners(own, to_scene)))
        })
    }
}
