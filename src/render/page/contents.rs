//! The rows, lights and branches that the page has, out of all the scene's.

use indexmap::IndexSet;

use crate::light::Light;
use crate::limits;
use crate::render::mesh::Drawn;
use crate::render::{Failure, View};
use crate::scene::BranchId;
use crate::space::gap;

/// Of more lights than this, the page has only those that reach its geometry or have no place.
const MANY: usize = 20_000;

/// The page names each by its place here. The lists are in the scene's order.
pub(super) struct Contents<'v> {
    pub rows: Vec<Drawn<'v>>,
    pub lights: Vec<&'v Light<'v>>,
    pub branches: IndexSet<BranchId>,
}

impl<'v> Contents<'v> {
    pub fn new(view: &'v View<'v>) -> Result<Self, Failure> {
        let mut lights: Vec<_> = view.lights().iter().collect();
        if lights.len() > limits::PAGE_LIGHTS.size().min(MANY) {
            lights.retain(|light| {
                light.position().map(|at| gap(view.bounds, view.local(at.into()))) <= light.radius()
            });
        }
        limits::PAGE_LIGHTS.admit(lights.len())?;

        let (scene, mut branches) = (view.query.lighting.scene(), IndexSet::new());
        let rows: Vec<_> = view.rows().collect();
        for branch in rows
            .iter()
            .map(|drawn| drawn.row.path.branch)
            .chain(lights.iter().map(|light| light.branch))
        {
            let mut next = Some(branch);
            while let Some(branch) = next.filter(|&branch| branches.insert(branch)) {
                next = scene.branch(branch).parent;
            }
        }
        branches.sort_unstable();
        Ok(Self { rows, lights, branches })
    }

    /// Of the row with this number, if the page has it.
    pub fn row(&self, number: usize) -> Option<usize> {
        self.rows.binary_search_by_key(&number, |drawn| drawn.row.path.row).ok()
    }

    /// Of the light with this index, if the page has it.
    pub fn light(&self, index: usize) -> Option<usize> {
        self.lights.binary_search_by_key(&index, |light| light.index).ok()
    }

    /// Of a branch on the path of a row or a light.
    pub fn branch(&self, branch: BranchId) -> usize {
        self.branches.get_index_of(&branch).expect("the contents hold whole paths")
    }
}
