//! The tree of nodes that the default scene shows.

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::{Checked, Within, element, json};

/// A node that the scene shows, with the visibility that it inherits.
pub(super) struct SceneNode {
    /// Its index in the file's `nodes`.
    pub index: usize,
    /// Its parent's index in the list of scene nodes.
    pub parent: Option<usize>,
    pub is_visible: bool,
}

/// The scene's nodes, parents first. A file without scenes shows all of its nodes.
pub(super) fn of_default_scene(root: &json::Root) -> Checked<Vec<SceneNode>> {
    let parents = parents(&root.nodes)?;
    let tops: Vec<_> = (0..parents.len()).filter(|&node| parents[node].is_none()).collect();
    let everything = walk(&root.nodes, &tops);
    if everything.len() < parents.len() {
        let mut is_reached = vec![false; parents.len()];
        everything.iter().for_each(|scene_node| is_reached[scene_node.index] = true);
        // A node that no root reaches is in or below a cycle. Climbing one step for each node in
        // the file must end inside that cycle.
        let stray = is_reached.iter().position(|is_reached| !is_reached);
        let looped = std::iter::successors(stray, |&node| parents[node]).nth(parents.len());
        return Err("it is its own ancestor").within("nodes", looped.unwrap_or_default());
    }
    if root.scene.is_none() && root.scenes.is_empty() {
        return Ok(everything);
    }
    let index = root.scene.unwrap_or(0);
    let scene = element(&root.scenes, "scenes", index)?;
    check_tops(&scene.nodes, &parents).within("scenes", index)?;
    Ok(walk(&root.nodes, &scene.nodes))
}

fn parents(nodes: &[json::GltfNode]) -> Checked<Vec<Option<usize>>> {
    let mut parents = vec![None; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            element(nodes, "nodes", child).within("nodes", index)?;
            if let Some(other) = parents[child].replace(index) {
                let cause = format!("it is a child of nodes[{other}] and again of nodes[{index}]");
                return Err(cause).within("nodes", child);
            }
        }
    }
    Ok(parents)
}

fn check_tops(tops: &[usize], parents: &[Option<usize>]) -> Checked<()> {
    let mut is_listed = vec![false; parents.len()];
    for &top in tops {
        if let Some(parent) = element(parents, "nodes", top)? {
            return Err(format!("it lists nodes[{top}], which is a child of nodes[{parent}]"));
        }
        if std::mem::replace(&mut is_listed[top], true) {
            return Err(format!("it lists nodes[{top}] twice"));
        }
    }
    Ok(())
}

/// A depth-first walk. It terminates because no node has two parents and no root has one.
fn walk(nodes: &[json::GltfNode], tops: &[usize]) -> Vec<SceneNode> {
    let mut scene_nodes: Vec<SceneNode> = Vec::new();
    let mut pending: Vec<_> = tops.iter().rev().map(|&top| (top, None::<usize>)).collect();
    while let Some((index, parent)) = pending.pop() {
        let node = &nodes[index];
        let is_visible = node.extensions.visibility.as_ref().and_then(|it| it.visible)
            != Some(false)
            && parent.is_none_or(|parent| scene_nodes[parent].is_visible);
        pending.extend(node.children.iter().rev().map(|&child| (child, Some(scene_nodes.len()))));
        scene_nodes.push(SceneNode { index, parent, is_visible });
    }
    scene_nodes
}

/// From a node's frame to its parent's.
pub(super) fn matrix(node: &json::GltfNode) -> Checked<DAffine3> {
    let json::GltfNode { translation, rotation, scale, .. } = *node;
    let rotation = rotation.map_or(Some(DVec4::W), |it| DVec4::from(it).try_normalize());
    let steps = DAffine3::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        DQuat::from_vec4(rotation.ok_or("its rotation is no unit quaternion")?),
        translation.map_or(DVec3::ZERO, DVec3::from),
    );
    match node.matrix.as_ref().map(DMat4::from_cols_array) {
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
