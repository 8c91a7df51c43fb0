//! Matrices, degrees of freedom, replicates and billboards.

use std::iter::successors;

use glam::{DAffine3, DMat3, DMat4, DVec3};

use super::Checked;
use super::build::{Builder, Made};
use super::database::Node;
use super::opcode::Opcode;
use super::record::Record;
use crate::interchange::import::fields;
use crate::schema::Class;
use crate::space::{bounds, is_singular};

/// The editor's mark for a point of a DOF that was never set.
const UNSET: DVec3 = DVec3::splat(-1e8);

/// No Transformation may flatten, so one that does leaves this share of the thickness.
const THIN: f64 = 1e-6;

impl Node<'_> {
    /// Whether what is below it has a space of its own.
    pub fn is_moved(self) -> bool {
        self.opcode() == Opcode::DOF
            || self.is_billboard()
            || self.has(Opcode::MATRIX)
            || self.has(Opcode::REPLICATE)
    }

    /// Its matrix record, in metres.
    pub fn matrix(self) -> Checked<DAffine3> {
        let Some(record) = self.ancillary(Opcode::MATRIX) else { return Ok(DAffine3::IDENTITY) };
        // Rows for row vectors are columns for column vectors.
        let stored = DMat4::from_cols_array(&record.need::<[f32; 16]>(4)?.map(f64::from));
        let mut matrix = DAffine3::from_mat4(stored);
        matrix.translation *= self.database.metres;
        Ok(matrix)
    }
}

/// A DOF at its current values.
fn pose(dof: Record<'_>, metres: f64) -> Checked<DAffine3> {
    let [origin, on_x, in_plane] =
        dof.need::<[[f64; 3]; 3]>(16)?.map(|it| Some(DVec3::from(it)).filter(|&it| it != UNSET));
    let origin = origin.unwrap_or_default();
    let x = on_x.and_then(|it| (it - origin).try_normalize());
    let z = x.zip(in_plane).and_then(|(x, it)| x.cross(it - origin).try_normalize());
    let axes = x.zip(z).map_or(DMat3::IDENTITY, |(x, z)| DMat3::from_cols(x, z.cross(x), z));
    let local = DAffine3::from_mat3_translation(axes, origin * metres);

    let current = dof.need::<[[f64; 4]; 9]>(88)?.map(|[_, _, current, _]| current);
    let [up, ahead, right, about_x, about_y, about_z, scale_z, scale_y, scale_x] = current;
    let motion = DAffine3::from_translation(DVec3::new(right, ahead, up) * metres)
        * DAffine3::from_rotation_x(about_x.to_radians())
        * DAffine3::from_rotation_y(about_y.to_radians())
        * DAffine3::from_rotation_z(about_z.to_radians())
        * DAffine3::from_scale(DVec3::new(scale_x, scale_y, scale_z));
    // At rest it moves nothing, and rounding should not say otherwise.
    Ok(if motion == DAffine3::IDENTITY { motion } else { local * motion * local.inverse() })
}

impl Builder {
    /// Puts what a node has become into the space of its parent.
    pub fn place(&mut self, node: Node<'_>, made: Made, is_on_earth: bool) -> Checked<Made> {
        if made.parts.is_empty() || !node.is_moved() {
            return Ok(made);
        }
        let (matrix, is_dof) = (node.matrix()?, node.opcode() == Opcode::DOF);
        self.omissions.dropped(
            "motion",
            "ranges of DOFs, which stand at their current values",
            is_dof,
        );
        let pose =
            if is_dof { pose(node.record(), node.database.metres)? } else { DAffine3::IDENTITY };
        let hierarchy = self.branch(&made.parts, false)?;
        let copies = node.ancillary(Opcode::REPLICATE).map_or(0, |it| it.at::<i16>(4).max(0));
        let placements: Vec<_> = match copies {
            0 => vec![matrix * pose],
            _ => {
                successors(Some(pose), |&it| Some(matrix * it)).take(copies as usize + 1).collect()
            }
        };
        self.spend(placements.len())?;
        let placements = placements
            .into_iter()
            .map(|it| self.storable(it).map_err(|it| node.record().fault(it)));
        let placements = placements.collect::<Checked<Vec<_>>>()?;
        let corners = bounds::corners(made.bounds).into_iter().filter(|it| it.is_finite());
        let placed =
            placements.iter().flat_map(|it| corners.clone().map(|at| it.transform_point3(at)));
        let bounds = bounds::around(placed);
        if let (&[placement], false) = (&placements[..], is_on_earth) {
            self.draft.transform(hierarchy, placement)?;
            return Ok(Made::hierarchy(hierarchy, bounds));
        }

        let model = self.model(node.name().into(), hierarchy, false)?;
        // A Model is rigid, so on the Earth it must be held by its middle.
        let middle = Some(made.bounds[0].midpoint(made.bounds[1]))
            .filter(|it| is_on_earth && it.is_finite());
        self.draft.transform(model, DAffine3::from_translation(-middle.unwrap_or_default()))?;
        let union = self.draft.create(Class::UnionOfGeometryHierarchy, &[])?;
        for placement in placements {
            let instance = self.instance(model)?;
            self.draft.attach(union, instance);
            if is_on_earth {
                let world = self.draft.add(instance, Class::WorldTransformation, &[])?;
                self.locate(world, placement.transform_point3(middle.unwrap_or_default()), true)?;
                let rows = placement.matrix3.transpose().to_cols_array();
                self.draft.add(
                    world,
                    Class::World3x3,
                    &fields![world_3x3: rows.map(|it| it + 0.0)],
                )?;
            } else {
                self.draft.transform(instance, placement)?;
            }
        }
        Ok(Made::hierarchy(union, bounds))
    }

    fn storable(&mut self, mut matrix: DAffine3) -> Result<DAffine3, &'static str> {
        if !DMat4::from(matrix).as_mat4().is_finite() {
            return Err("it is moved by numbers that are not finite");
        } else if is_singular(matrix.matrix3) {
            self.omissions.approximated(
                "transformation",
                "matrices that flatten, which now leave a millionth",
                true,
            );
            matrix.matrix3 += DMat3::IDENTITY * THIN;
        }
        if is_singular(matrix.matrix3) { Err("its matrix has no inverse") } else { Ok(matrix) }
    }

    /// A union that turns about z to face the viewer, or about every axis.
    pub fn billboard(&mut self, made: Made, is_axial: bool) -> Checked<Made> {
        let (union, free) = (self.union(&made.parts)?, [std::f64::consts::PI; 2]);
        let tilt = if is_axial { [0.0; 2] } else { free };
        let limits = fields![u_axis_limits: tilt, v_axis_limits: tilt, w_axis_limits: free];
        let stamp = self.draft.add(union, Class::StampBehaviour, &limits)?;
        self.draft.locate(stamp, DVec3::ZERO)?;
        Ok(Made::hierarchy(union, made.bounds))
    }
}
