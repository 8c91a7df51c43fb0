//! The volumes of Volume LOD Data.

use std::f64::consts::TAU;

use glam::{DAffine3, DVec2, DVec3};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{RTree, RTreeObject};

use crate::lint::rules::common::frame_at;
use crate::lint::rules::prelude::*;
use crate::scene::Space;
use crate::space::Figure;

/// The directions around a cylinder in which volumes are compared.
const BEARINGS: u32 = 256;

pub(super) struct LodVolume {
    figure: Figure,
    placed: DAffine3,
}

impl LodVolume {
    /// The volume of a level that is seen from within it.
    pub fn inside(data: Object<'_>, context: &Context<'_>) -> Option<Self> {
        let frame = frame_at(data, context)?;
        let space = Space::unplaced(frame, context.unset_variables());
        let (figure, placed) = space.solid(data).ok()?;
        (!data.is_set("outside") && placed.inverse().is_finite()).then_some(Self { figure, placed })
    }

    /// How far it reaches along a unit vector.
    fn reach(&self, direction: DVec3) -> f64 {
        let local = self.placed.matrix3.transpose() * direction;
        let from_centre = match self.figure {
            Figure::Ball => local.length(),
            Figure::Cube => local.abs().element_sum(),
            Figure::Cylinder | Figure::Disc => local.truncate().length() + local.z.abs(),
        };
        self.placed.translation.dot(direction) + from_centre
    }

    /// One convex body contains another if it reaches as far in every direction. Only the
    /// directions in which the other could reach farthest beyond it are tried.
    pub fn contains(&self, other: &Self, tolerance: f64) -> bool {
        let to_normal = self.placed.matrix3.inverse().transpose();
        let normals: Vec<_> = match self.figure {
            Figure::Ball => {
                let local = self.placed.inverse() * other.placed;
                other.extreme_points().into_iter().map(|tip| local.transform_point3(tip)).collect()
            }
            Figure::Cube => DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).collect(),
            Figure::Cylinder | Figure::Disc => {
                circle(0.0).chain([DVec3::Z, DVec3::NEG_Z]).collect()
            }
        };
        let mut directions = normals.into_iter().map(|it| (to_normal * it).normalize_or(DVec3::X));
        directions.all(|direction| other.reach(direction) <= self.reach(direction) + tolerance)
    }

    /// The corners of a box, the rims of a cylinder or the centre of a ball. From any point, the
    /// farthest point of the figure lies in the direction of one of them.
    fn extreme_points(&self) -> Vec<DVec3> {
        let sign = |corner: u8, bit: u8| if corner & bit == 0 { -1.0 } else { 1.0 };
        match self.figure {
            Figure::Ball => vec![DVec3::ZERO],
            Figure::Cube => (0..8).map(|it| [1, 2, 4].map(|bit| sign(it, bit)).into()).collect(),
            Figure::Cylinder | Figure::Disc => circle(-1.0).chain(circle(1.0)).collect(),
        }
    }

    fn bounds(&self, margin: f64) -> Rectangle<[f64; 3]> {
        let corner = |sign: f64| DVec3::AXES.map(|axis| sign * (self.reach(sign * axis) + margin));
        Rectangle::from_corners(corner(-1.0), corner(1.0))
    }
}

fn circle(height: f64) -> impl Iterator<Item = DVec3> {
    let angles = (0..BEARINGS).map(|step| TAU * f64::from(step) / f64::from(BEARINGS));
    angles.map(move |angle| DVec2::from_angle(angle).extend(height))
}

/// Each level whose volume lies in another's, as the pair (outer, inner).
pub(super) fn nested<'a>(
    levels: &[Object<'a>],
    context: &Context<'a>,
) -> Vec<(Object<'a>, Object<'a>)> {
    let tolerance = context.options().tolerance;
    let volumes: Vec<_> =
        levels.iter().filter_map(|&data| Some((data, LodVolume::inside(data, context)?))).collect();
    let boxes =
        volumes.iter().enumerate().map(|(i, it)| GeomWithData::new(it.1.bounds(tolerance), i));
    let tree = RTree::bulk_load(boxes.collect());
    let container = |index: usize| {
        let (data, volume) = &volumes[index];
        let near = tree.locate_in_envelope_intersecting(volume.bounds(0.0).envelope());
        let outer = near.map(|it| it.data).find(|&other| {
            // Of two equal volumes, only the later is reported.
            let outer = &volumes[other].1;
            outer.contains(volume, tolerance)
                && (other < index || !volume.contains(outer, tolerance))
        })?;
        Some((volumes[outer].0, *data))
    };
    (0..volumes.len()).filter_map(container).collect()
}
