//! Chooses where the stage stands in a scene, and which way it faces.

use glam::{DAffine3, DMat3, DVec3};

use super::stage::{Origin, Stage, StagedScene};
use crate::graph::{Location, Loss, Object, Treatment};
use crate::light::Lighting;
use crate::scene::BranchId;
use crate::schema::Class;
use crate::space::Frame;
use crate::space::bounds;
use crate::wording::Rounded;

/// Within this many metres of an origin, 32 bits hold a position to a quarter of a millimetre.
pub(super) const NEAR: f64 = 4096.0;

/// In metres. A vertex that moves less has lost nothing.
const UNNOTICED: f64 = 0.001;

/// The rotation that makes a frame Y-up at a point.
pub(super) fn upright(frame: &Frame, at: DVec3) -> DMat3 {
    let DMat3 { x_axis: right, y_axis: forward, z_axis: up } = frame.compass(at).axes;
    DMat3::from_cols(right, up, -forward).transpose()
}

impl StagedScene {
    /// The scene that starts at the branch `first`, and at the node `root`.
    pub(super) fn new(lighting: &Lighting<'_>, first: BranchId, root: usize) -> Self {
        let Ok(frame) = lighting.scene().frame(first) else {
            return Self { root, to_stage: DAffine3::IDENTITY, bounds: None, origin: None };
        };
        let corners = finite_bounds(lighting.scene().extents(first).flat_map(|it| it.1));
        let lights = lighting.lights_around(first).iter().filter_map(|light| light.position());
        let [low, high] =
            corners.or_else(|| finite_bounds(lights.map(DVec3::from))).unwrap_or([frame.anchor; 2]);
        let (middle, radius) = (low.midpoint(high), low.distance(high) / 2.0);
        // A stated extent may be the whole planet.
        let centre = extent_centre(lighting.scene().root(first), frame)
            .filter(|centre| centre.distance(middle) < NEAR.max(radius))
            .unwrap_or(middle);

        let turn = upright(frame, centre);
        // A frame that is the stage's already keeps its numbers, so that imports return unchanged.
        let is_far = centre.length() > NEAR.max(radius) && turn != DMat3::IDENTITY;
        let origin = (is_far || frame.compass(centre).is_geographic).then_some(centre);
        let to_stage =
            DAffine3::from_mat3(turn) * DAffine3::from_translation(-origin.unwrap_or_default());
        Self {
            root,
            to_stage,
            bounds: corners.and_then(|corners| {
                finite_bounds(bounds::moved_corners(corners, &to_stage).into_iter())
            }),
            origin: origin.map(|origin| Origin {
                frame: frame.to_string(),
                coordinate: frame.coordinate(origin),
                position: origin.into(),
                axes: turn.transpose().to_cols_array_2d().map(|axis| axis.map(|part| part + 0.0)),
            }),
        }
    }

    /// Whether a point of the stage is so far from the geometry that 32 bits would blur it.
    pub(super) fn is_remote(&self, point: DVec3) -> bool {
        point.length() > NEAR && bounds::gap(self.bounds.unwrap_or_default(), point) > NEAR
    }
}

impl Stage<'_> {
    /// The mesh whose vertices single precision moves farthest, if that is enough to matter.
    pub(super) fn lost_precision(&self) -> Option<Loss> {
        let moves = self.nodes.iter().filter_map(|node| {
            let (mesh, axes) = (&self.meshes[node.mesh?], node.to_stage.matrix3);
            let scale = (0..3).map(|axis| axes.col(axis).length()).fold(0.0, f64::max);
            Some((mesh.rounding * scale, mesh))
        });
        let (distance, mesh) = moves.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let how = format!("single precision moves vertices by up to {} m", Rounded(distance));
        (distance > UNNOTICED)
            .then(|| Loss::new("precision", Treatment::Approximated, Some(mesh.name.clone()), how))
    }
}

fn extent_centre(scene: Object<'_>, frame: &Frame) -> Option<DVec3> {
    let mut corners = scene.component(Class::SpatialExtent)?.components().filter_map(Location::new);
    let (low, high) = (corners.next()?, corners.next()?);
    let middle = DVec3::from(low.coordinate()).midpoint(high.coordinate().into());
    frame.point(low.class(), middle.into()).ok()
}

/// The box around those points that are finite, if any is.
pub(super) fn finite_bounds(points: impl Iterator<Item = DVec3>) -> Option<[DVec3; 2]> {
    Some(bounds::around(points.filter(|point| point.is_finite()))).filter(|&it| it != bounds::EMPTY)
}
