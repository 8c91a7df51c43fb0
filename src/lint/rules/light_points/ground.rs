//! What lies above and below a light point. Ground is any opaque surface that faces up and stays
//! where it is.

use glam::DVec3;

use super::{OWNERS, owners};
use crate::graph::Transmittal;
use crate::light::points::Fitting;
use crate::lint::driven::{Driven, SPATIAL, linked};
use crate::lint::reach::Reach;
use crate::lint::rules::prelude::*;
use crate::scene::{Blocker, Blockers, Scene};

/// The cosine of the slope from which a surface is a wall.
const WALL: f64 = 0.1;

/// What these hold comes and goes.
const CHANGING: [Class; 3] =
    [Class::AnimationRelatedGeometry, Class::StateRelatedGeometry, Class::TimeRelatedGeometry];

pub(super) struct Ground<'s> {
    pub scene: &'s Scene<'s>,
    reach: &'s Reach,
    tolerance: f64,
    blockers: Blockers,
    moved: Driven,
    /// Whether all geometry is among the blockers, so that what is not found is not there.
    pub is_complete: bool,
}

/// The vertical through a light point.
#[derive(Clone, Copy)]
pub(super) struct Plumb {
    scene: u32,
    pub up: DVec3,
    /// Just above the point, so that a surface that it is set into counts as below it.
    pub start: DVec3,
    /// How far above.
    pub lift: f64,
}

/// An opaque surface that a line meets.
pub(super) struct Met<'s> {
    pub blocker: Blocker<'s>,
    pub distance: f64,
    start: DVec3,
    along: DVec3,
}

impl<'s> Ground<'s> {
    /// `None` if there are more blockers than the limit.
    pub fn new(scene: &'s Scene<'s>, context: &'s Context<'_>) -> Option<Self> {
        let (transmittal, blockers) = (scene.transmittal(), Blockers::new(scene).ok()?);
        let is_complete = blockers.gaps.is_empty()
            && scene.gap_objects().next().is_none()
            && !transmittal.classes().contains(Class::PropertyGridHookPoint);
        let moved = Driven::new(unsettled(transmittal), &OWNERS);
        let (reach, tolerance) = (context.reach(), context.options().tolerance);
        Some(Self { scene, reach, tolerance, blockers, moved, is_complete })
    }

    /// Whether it is just where its Locations say, in a world that has a ground.
    pub fn is_fixed(&self, fitting: &Fitting<'s>) -> bool {
        self.scene.root(fitting.path.branch).is_a(Class::EnvironmentRoot)
            && fitting.properties.component(Class::MovingLightBehaviour).is_none()
            && !owners(self.scene, fitting).any(|owner| self.moved.contains(owner))
    }

    pub fn plumb(&self, fitting: &Fitting<'_>, position: DVec3) -> Option<Plumb> {
        let branch = fitting.path.branch;
        let up = self.scene.frame(branch).ok()?.compass(position).axes.z_axis;
        // The lines themselves pass whatever is within a millimetre of their start.
        let lift = self.tolerance + 0.002;
        let scene = self.scene.branch(branch).scene;
        Some(Plumb { scene, up, start: position + up * lift, lift })
    }

    /// The nearest opaque surface along a unit vector, within `reach` metres.
    pub fn nearest(&self, from: Plumb, along: DVec3, reach: f64) -> Option<Met<'s>> {
        let line = Blockers::line(from.start, along, reach, 0.0);
        let hit = self.blockers.nearest(from.scene, &line)?;
        Some(Met {
            blocker: hit.blocker(self.scene),
            distance: hit.distance,
            start: from.start,
            along,
        })
    }

    /// As [`Self::nearest`], if that surface is ground.
    pub fn towards(&self, from: Plumb, along: DVec3, reach: f64) -> Option<Met<'s>> {
        self.nearest(from, along, reach).filter(|met| self.is_ground(met, from.up))
    }

    pub fn is_ground(&self, met: &Met<'s>, up: DVec3) -> bool {
        let line = Blockers::line(met.start, met.along, met.distance + 1.0, 0.0);
        let placed = met.blocker.via().into_iter().chain([met.blocker.primitive()]);
        let mut owners = placed.flat_map(|object| self.reach.ancestry(object));
        met.blocker.normal(&line).is_some_and(|normal| normal.dot(up) > WALL)
            && !owners.any(|owner| CHANGING.contains(&owner.class()) || self.moved.contains(owner))
    }
}

/// The objects by which a Variable, a simulation or the terrain has a say in where something is.
fn unsettled(transmittal: &Transmittal) -> impl Iterator<Item = Object<'_>> {
    let without_height = [Class::Location2d, Class::LocationSurface]
        .into_iter()
        .flat_map(|class| transmittal.objects_of(class));
    let draped = without_height.flat_map(Object::aggregates).filter(|owner| {
        [Class::Point, Class::Vertex, Class::Transformation].iter().any(|&class| owner.is_a(class))
    });
    let dynamic =
        transmittal.objects_of(Class::Model).filter(|it| it.is_set("dynamic_model_processing"));
    linked(transmittal, &SPATIAL)
        .chain(transmittal.objects_of(Class::ConformalBehaviour))
        .chain(draped)
        .chain(dynamic.filter_map(|model| model.component(Class::GeometryModel)))
}
