//! The tree of nodes that the default scene shows.

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::json::Json;
use super::{Checked, Within, element};

/// A node's place in a tree.
#[derive(Clone, Copy)]
pub(super) struct SceneNode {
    /// Its index in the file's `nodes`.
    pub index: usize,
    /// Its parent's index in the list of scene nodes.
    pub parent: Option<usize>,
}

/// All the file's nodes.
pub(super) struct Forest<'j> {
    nodes: &'j [Json],
    children: Vec<Vec<usize>>,
    parents: Vec<Option<usize>>,
    /// Parents first.
    everything: Vec<SceneNode>,
}

impl<'j> Forest<'j> {
    pub fn new(root: &'j Json) -> Checked<Self> {
        let nodes = root.list("nodes")?;
        let children = |(index, node): (usize, &Json)| {
            node.get("children").map(Option::unwrap_or_default).within("nodes", index)
        };
        let children: Vec<_> = nodes.iter().enumerate().map(children).collect::<Checked<_>>()?;
        let parents = parents(&children)?;
        let tops: Vec<_> = (0..nodes.len()).filter(|&node| parents[node].is_none()).collect();
        let everything = walk(&children, &tops);
        if everything.len() < nodes.len() {
            let mut is_reached = vec![false; nodes.len()];
            everything.iter().for_each(|scene_node| is_reached[scene_node.index] = true);
            // A node that no root reaches is in or below a cycle. Climbing one step for each node
            // in the file must end inside that cycle.
            let stray = is_reached.iter().position(|is_reached| !is_reached);
            let looped = std::iter::successors(stray, |&node| parents[node]).nth(nodes.len());
            return Err("it is its own ancestor").within("nodes", looped.unwrap_or_default());
        }
        Ok(Self { nodes, children, parents, everything })
    }

    /// The nodes of a file without scenes, parents first.
    pub fn everything(&self) -> Vec<SceneNode> {
        self.everything.clone()
    }

    /// A scene's nodes, parents first. Each is shown once, however often the scene lists it.
    pub fn of_scene(&self, scene: &Json, warn: &mut dyn FnMut(String)) -> Checked<Vec<SceneNode>> {
        let mut tops: Vec<usize> = scene.get("nodes")?.unwrap_or_default();
        tops.iter().try_for_each(|&top| element(self.nodes, "nodes", top).map(drop))?;
        let mut is_listed = vec![false; self.nodes.len()];
        tops.retain(|&top| {
            let is_repeated = std::mem::replace(&mut is_listed[top], true);
            if is_repeated {
                warn(format!("it lists nodes[{top}] twice, which glTF forbids; it is read once"));
            }
            !is_repeated
        });
        let mut is_shown = is_listed;
        for &SceneNode { index, .. } in &self.everything {
            is_shown[index] |= self.parents[index].is_some_and(|parent| is_shown[parent]);
        }
        tops.retain(|&top| {
            let Some(parent) = self.parents[top] else { return true };
            let how = if is_shown[parent] { "only as that child" } else { "without its parent" };
            warn(format!(
                "it lists nodes[{top}], a child of nodes[{parent}], which glTF forbids; \
                 it is read {how}"
            ));
            !is_shown[parent]
        });
        Ok(walk(&self.children, &tops))
    }

    /// By node of the file, the matrix from its frame to the scene's. A joint need not be `shown`.
    pub fn worlds(&self, shown: &[SceneNode]) -> Checked<Vec<DAffine3>> {
        let mut worlds = vec![DAffine3::IDENTITY; self.nodes.len()];
        for tree in [&self.everything[..], shown] {
            for &SceneNode { index, parent } in tree {
                let above = parent.map_or(DAffine3::IDENTITY, |it| worlds[tree[it].index]);
                worlds[index] = above * matrix(&self.nodes[index]).within("nodes", index)?;
            }
        }
        Ok(worlds)
    }
}

fn parents(children: &[Vec<usize>]) -> Checked<Vec<Option<usize>>> {
    let mut parents = vec![None; children.len()];
    for (index, own) in children.iter().enumerate() {
        for &child in own {
            element(children, "nodes", child).within("nodes", index)?;
            if let Some(other) = parents[child].replace(index) {
                let cause = format!("it is a child of nodes[{other}] and again of nodes[{index}]");
                return Err(cause).within("nodes", child);
            }
        }
    }
    Ok(parents)
}

/// A depth-first walk. It terminates because no node has two parents and no top is in a cycle.
fn walk(children: &[Vec<usize>], tops: &[usize]) -> Vec<SceneNode> {
    let mut scene_nodes: Vec<SceneNode> = Vec::new();
    let mut pending: Vec<_> = tops.iter().rev().map(|&top| (top, None::<usize>)).collect();
    while let Some((index, parent)) = pending.pop() {
        pending.extend(children[index].iter().rev().map(|&child| (child, Some(scene_nodes.len()))));
        scene_nodes.push(SceneNode { index, parent });
    }
    scene_nodes
}

/// From a node's frame to its parent's.
pub(super) fn matrix(node: &Json) -> Checked<DAffine3> {
    let steps = steps(node.get("translation")?, node.get("rotation")?, node.get("scale")?)?;
    match node.get("matrix")?.as_ref().map(DMat4::from_cols_array) {
        None => Ok(steps),
        Some(_) if steps != DAffine3::IDENTITY => {
            Err("it has both a matrix and a translation, rotation or scale".into())
        }
        Some(matrix) if matrix.row(3).abs_diff_eq(DVec4::W, 1e-5) => {
            Ok(DAffine3::from_mat4(matrix))
        }
        Some(_) => Err("its matrix, read column by column, has no last row of 0, 0, 0, 1".into()),
    }
}

pub(super) fn steps(
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
) -> Checked<DAffine3> {
    let rotation = rotation.map_or(Some(DVec4::W), |it| DVec4::from(it).try_normalize());
    Ok(DAffine3::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        DQuat::from_vec4(rotation.ok_or("its rotation is no unit quaternion")?),
        translation.map_or(DVec3::ZERO, DVec3::from),
    ))
}
