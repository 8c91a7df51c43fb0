//! Decides which nodes become unions and which meshes become Models.

use glam::DAffine3;

use super::geometry::StorableMesh;
use super::{Mesh, Stage, Submesh};
use crate::graph::{Loss, Treatment};
use crate::limits::{DEPTH, admit_corners};
use crate::space::is_singular;

/// The levels that a node's mesh and the scene's own union add.
const EXTRA_LEVELS: usize = 5;

pub(super) struct Plan<'s> {
    /// By node. `None` for one that is left out because its transformation is not finite.
    pub places: Vec<Option<PlannedNode>>,
    pub meshes: Vec<PlannedMesh<'s>>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct PlannedNode {
    /// From its frame to the scene's.
    pub world: DAffine3,
    /// The DRM forbids a singular Transformation. If this node or an ancestor has one, this matrix
    /// is applied to the vertices instead. It leads to the frame above the first singular matrix.
    pub baked: Option<DAffine3>,
    /// An index into [`Plan::meshes`]. `None` if there is no mesh, or none of its primitives is
    /// kept.
    pub mesh: Option<usize>,
    pub has_geometry_below: bool,
    depth: usize,
}

pub(super) struct PlannedMesh<'s> {
    pub name: String,
    pub storable: StorableMesh<'s>,
    /// Whether several nodes use it, so that it is stored once, as a Model.
    pub is_model: bool,
}

impl PlannedNode {
    pub fn has_geometry(&self) -> bool {
        self.mesh.is_some() || self.has_geometry_below
    }
}

impl Stage {
    /// By node: whether it will become a union. A mesh with no area makes none.
    pub fn unions(&self) -> Result<Vec<bool>, String> {
        let Plan { places, .. } = Plan::new(self, &mut Vec::new())?;
        Ok(places.iter().map(|place| place.is_some_and(|it| it.has_geometry())).collect())
    }
}

impl<'s> Plan<'s> {
    pub fn new(stage: &'s Stage, losses: &mut Vec<Loss>) -> Result<Self, String> {
        let mut plan = Self { places: places(stage, losses), meshes: Vec::new() };
        plan.add_meshes(stage, losses)?;
        for (index, node) in stage.nodes.iter().enumerate().rev() {
            let Some(place) = plan.places[index].filter(PlannedNode::has_geometry) else {
                continue;
            };
            DEPTH
                .admit(place.depth + EXTRA_LEVELS)
                .map_err(|past| format!("it would have {past}"))?;
            if let Some(Some(parent)) = node.parent.map(|parent| &mut plan.places[parent]) {
                parent.has_geometry_below = true;
            }
        }
        Ok(plan)
    }

    fn add_meshes(&mut self, stage: &'s Stage, losses: &mut Vec<Loss>) -> Result<(), String> {
        let users = stage.nodes.iter().zip(&mut self.places);
        let users: Vec<_> = users.filter_map(|(it, at)| Some((it.mesh?, at.as_mut()?))).collect();
        let mut uses = vec![0_usize; stage.meshes.len()];
        users.iter().for_each(|(mesh, place)| uses[*mesh] += usize::from(place.baked.is_none()));

        // A mesh is copied for each node that bakes a matrix into it, so a small file could make a
        // huge transmittal. The copies are limited in proportion to the corners that the file
        // holds.
        let size =
            |it: &Submesh| it.corners.len() + it.light_points.as_ref().map_or(0, |it| it.weight());
        let count = |mesh: &Mesh| mesh.submeshes.iter().map(size).sum::<usize>() as u64;
        let stored = stage.meshes.iter().map(count).sum();
        let (mut models, mut corners) = (vec![None; uses.len()], 0);
        for (index, place) in users {
            let (mesh, is_model) = (&stage.meshes[index], uses[index] > 1 && place.baked.is_none());
            let planned = models[index].filter(|_| is_model).unwrap_or(self.meshes.len());
            if planned == self.meshes.len() {
                corners += count(mesh);
                admit_corners(corners, stored).map_err(|past| format!("it has {past}"))?;
                if is_model {
                    models[index] = Some(planned);
                }
                let storable = StorableMesh::new(mesh, place.baked);
                let name = mesh.name.clone().filter(|name| !name.trim().is_empty());
                let name = name.unwrap_or_else(|| format!("mesh {index}"));
                losses.extend(storable.losses(&name));
                self.meshes.push(PlannedMesh { name, storable, is_model });
            }
            place.mesh = Some(planned).filter(|&it| self.meshes[it].storable.submesh_count() > 0);
        }
        Ok(())
    }
}

fn places(stage: &Stage, losses: &mut Vec<Loss>) -> Vec<Option<PlannedNode>> {
    let mut places: Vec<Option<PlannedNode>> = Vec::with_capacity(stage.nodes.len());
    for node in &stage.nodes {
        let parent = node.parent.map_or(Some(PlannedNode::default()), |parent| places[parent]);
        places.push(parent.and_then(|parent| {
            let world = parent.world * node.matrix;
            // Beyond single precision, which both formats have, squares and sums overflow.
            if !world.to_cols_array().iter().all(|&real| (real as f32).is_finite()) {
                let message = "its transformation is not finite, so all that it holds is left out";
                losses.push(Loss::new(
                    "transformation",
                    Treatment::Dropped,
                    node.name.clone(),
                    message,
                ));
                return None;
            }
            let baked = parent.baked.map(|above| above * node.matrix);
            let baked = baked.or_else(|| is_singular(node.matrix.matrix3).then_some(node.matrix));
            Some(PlannedNode { world, baked, depth: parent.depth + 1, ..PlannedNode::default() })
        }));
    }
    places
}
