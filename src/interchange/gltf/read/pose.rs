//! Morph targets and skins, which shape a mesh before it is imported.

use std::rc::Rc;

use glam::{DAffine3, DMat4, DVec3, DVec4};

use super::accessor::Accessor;
use super::json::Json;
use super::mesh::{MeshReader, Point};
use super::omissions::TARGETS;
use super::{Checked, Within, element};

/// What it costs to move one vertex by one target or set of joints, against the limit on expansion.
const STEP_BYTES: usize = 16;

/// What a node does to its mesh.
pub(super) struct Pose {
    /// By morph target.
    pub weights: Vec<f64>,
    /// By joint, from the mesh's frame to the scene's.
    pub joints: Option<Vec<DMat4>>,
}

/// Whether a skin can place all of a mesh.
pub(super) fn has_joints(mesh: &Json) -> Checked<bool> {
    let has = |primitive: &Json| primitive.peek("attributes")?.peek("JOINTS_0").map(drop);
    Ok(mesh.list("primitives")?.iter().all(|primitive| has(primitive).is_some()))
}

/// A skin's matrices at rest. `worlds` are those of the file's nodes.
pub(super) fn joints(
    root: &Json,
    skin: &Json,
    worlds: &[DAffine3],
    reader: &mut MeshReader<'_, '_>,
) -> Checked<Vec<DMat4>> {
    let nodes: Vec<usize> = skin.need("joints")?;
    reader.spend(nodes.len(), size_of::<DMat4>())?;
    let unbind = skin.get("inverseBindMatrices")?.map(|it| reader.accessor(it)).transpose()?;
    if unbind.as_ref().is_some_and(|it| it.width() != 16 || it.count < nodes.len()) {
        return Err(format!(
            "its {} joints need as many inverseBindMatrices of type MAT4",
            nodes.len()
        ));
    }
    let joint = |(index, &node): (usize, &usize)| {
        element(root.list("nodes")?, "nodes", node)?;
        let unbind = unbind.as_ref().map(|it| DMat4::from_cols_array(&it.get(index)));
        Ok(DMat4::from(worlds[node]) * unbind.unwrap_or(DMat4::IDENTITY))
    };
    nodes.iter().enumerate().map(joint).collect()
}

impl Pose {
    /// Adds a primitive's weighted targets to its points. `count` is the length of its attributes.
    pub fn morph(
        &self,
        primitive: &Json,
        count: usize,
        points: &mut [Point],
        reader: &mut MeshReader<'_, '_>,
    ) -> Checked<()> {
        let targets = primitive.list("targets")?;
        reader.spend(targets.len(), STEP_BYTES)?;
        let weighted = targets.iter().zip(&self.weights).enumerate();
        for (index, (target, &weight)) in weighted.filter(|(_, (_, weight))| **weight != 0.0) {
            if !target.is_read() {
                reader.omissions.note(TARGETS);
            }
            reader.spend(points.len(), STEP_BYTES)?;
            let mut read = |name| {
                let read =
                    target.open().and_then(|it| reader.attribute(it, name, 3, ("POSITION", count)));
                read.within("targets", index)
            };
            let offsets = [read("POSITION")?, read("NORMAL")?, read("COLOR_0")?];
            for point in &mut *points {
                let [position, normal, colour] = offsets.each_ref().map(|offsets| {
                    offsets.as_ref().map_or(DVec4::ZERO, |it| weight * it.vector(point.index, 0.0))
                });
                point.position += position.truncate();
                point.normal = point.normal.map(|it| it + normal.truncate());
                point.colour = point.colour.map(|it| it + colour);
            }
        }
        Ok(())
    }

    /// Moves points to where their joints put them. `sets` are each set's joints and weights.
    pub fn skin(
        joints: &[DMat4],
        sets: &[[Rc<Accessor<'_>>; 2]],
        points: &mut [Point],
        reader: &mut MeshReader<'_, '_>,
    ) -> Checked<()> {
        reader.spend(points.len().saturating_mul(sets.len()), STEP_BYTES)?;
        for point in points {
            let (mut sum, mut total) = (DMat4::ZERO, 0.0);
            let pairs = sets.iter().flat_map(|[joints, weights]| {
                joints.get::<4>(point.index).into_iter().zip(weights.get::<4>(point.index))
            });
            for (joint, weight) in pairs.filter(|&(_, weight)| weight != 0.0) {
                let joint = element(joints, "joints", joint as usize);
                sum += *joint.within("vertices", point.index)? * weight;
                total += weight;
            }
            // Rounded weights seldom add up to 1. Engines give a vertex with none to the first joint.
            let blend = if total == 0.0 { *element(joints, "joints", 0)? } else { sum / total };
            let blend = DAffine3::from_mat4(blend);
            let [x, y, z] = [0, 1, 2].map(|axis| blend.matrix3.col(axis));
            let volume = x.cross(y).dot(z);
            // The inverse transpose, up to a positive factor, even where there is no inverse.
            let turn = |n: DVec3| {
                (y.cross(z) * n.x + z.cross(x) * n.y + x.cross(y) * n.z) * volume.signum()
            };
            point.position = blend.transform_point3(point.position);
            point.normal = point.normal.map(|normal| turn(normal).normalize_or_zero());
            point.is_mirrored = volume < 0.0;
        }
        Ok(())
    }
}
