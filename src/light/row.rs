//! One path to a primitive, and the lights that affect it.

use std::fmt;

use smallvec::SmallVec;

use super::emitter::{Emitter, Peak, Ranged};
use super::shadows::{Exposure, Receiver};
use super::{Colours, Group, Light, Lighting};
use crate::graph::Object;
use crate::scene::{Path, PlacedPrimitive};
use crate::space::{Cause, Shape};

/// One path to a primitive. A model that is instanced twice gives two rows for each polygon.
#[derive(Clone, Copy)]
pub struct Row<'l> {
    pub(super) lighting: &'l Lighting<'l>,
    pub(crate) path: Path<'l>,
}

/// One light on one primitive, at the primitive's brightest point. With shadows, if that point is
/// dark, it is at another that is not.
#[derive(Clone, Copy, Debug)]
pub struct Influence<'l> {
    pub(super) light: &'l Light<'l>,
    pub(super) peak: Peak,
    /// `None` if shadows play no part.
    pub(crate) visible: Option<f64>,
}

impl<'l> Row<'l> {
    /// The Primitive Geometry, or the Property Grid of terrain.
    pub fn primitive(&self) -> Object<'l> {
        self.path.primitive
    }

    /// The Environment Root or Model that the path starts at.
    pub fn scene(&self) -> Object<'l> {
        self.lighting.scene().root(self.path.branch)
    }

    /// The aggregate that the path reaches the primitive through.
    pub fn aggregate(&self) -> Object<'l> {
        self.lighting.scene().branch(self.path.branch).object
    }

    /// The Geometry Model Instances on the path, outermost first.
    pub fn via(&self) -> Vec<Object<'l>> {
        self.lighting.scene().via(self.path.branch)
    }

    /// The same path in [`Lighting::scene`], which has its surfaces and attributes.
    pub fn placed(&self) -> PlacedPrimitive<'l> {
        PlacedPrimitive::new(self.lighting.scene(), self.path)
    }

    /// The lights that affect the primitive, brightest first. With none, it is unlit.
    ///
    /// # Errors
    /// If the primitive cannot be placed, so that it is not known what lights it.
    pub fn influences(&self) -> Result<Vec<Influence<'l>>, Cause> {
        let shape = self.shape()?;
        let receiver = self.receiver()?;
        let influence = |(light, emitter): (_, &Emitter)| {
            self.lighting.influence(light, emitter, emitter.peak(&shape)?, receiver.as_ref())
        };
        Ok(Influence::brightest_first(self.candidates(&shape).filter_map(influence)))
    }

    /// `None` if facing and shadows play no part.
    #[inline]
    pub(super) fn receiver(&self) -> Result<Option<Receiver>, Cause> {
        self.lighting.has_shadows().then(|| Receiver::of(self)).transpose()
    }

    /// The lights in effect whose radius takes it in, brightest first, each with its factor. A spot
    /// whose cone misses it has none.
    pub(crate) fn in_range(&self) -> Result<Vec<(&'l Light<'l>, Option<f64>)>, Cause> {
        let shape = self.shape()?;
        let is_near = |light: &Ranged| shape.is_within(light.position, light.radius);
        let near =
            self.candidates(&shape).filter(|(_, emitter)| emitter.ranged().is_none_or(is_near));
        let mut near: Vec<_> = near
            .map(|(light, emitter)| (light, emitter.peak(&shape).map(|peak| peak.factor)))
            .collect();
        near.sort_by(|a, b| b.1.unwrap_or(-1.0).total_cmp(&a.1.unwrap_or(-1.0)));
        Ok(near)
    }

    /// The lights in effect whose zones it meets, in their own order, without the cost of their
    /// strength or of shadows.
    #[inline]
    pub(crate) fn lights(&self) -> Result<impl Iterator<Item = &'l Light<'l>> + use<'l>, Cause> {
        let shape = self.shape()?;
        Ok(self
            .candidates(&shape)
            .filter_map(move |(light, emitter)| emitter.reaches(&shape).then_some(light)))
    }

    /// The same in no order, and with many in groups.
    #[inline]
    pub(super) fn grouped_lights(&self) -> Result<(SmallVec<[usize; 16]>, Vec<Group>), Cause> {
        let (shape, lights) = (self.shape()?, self.lighting.lights());
        let (mut singles, groups) =
            self.lighting.scopes.grouped_candidates(self.path.branch, shape.bounds());
        singles.retain(|it| lights[*it].emitter.as_ref().is_ok_and(|it| it.reaches(&shape)));
        Ok((singles, groups))
    }

    #[inline]
    pub(crate) fn shape(&self) -> Result<Shape, Cause> {
        let (scene, Path { branch, primitive, .. }) = (self.lighting.scene(), self.path);
        scene.shape(branch, primitive, scene.placement(branch).space()?)
    }

    #[inline]
    fn candidates(
        &self,
        shape: &Shape,
    ) -> impl Iterator<Item = (&'l Light<'l>, &'l Emitter)> + use<'l> {
        self.lighting.near(self.path.branch, shape.bounds())
    }
}

impl<'l> Lighting<'l> {
    /// `None` if there is a receiver, and the light does not arrive there.
    #[inline]
    pub(super) fn influence(
        &self,
        light: &'l Light<'l>,
        emitter: &Emitter,
        peak: Peak,
        receiver: Option<&Receiver>,
    ) -> Option<Influence<'l>> {
        match receiver.map(|receiver| self.exposure(light, emitter, receiver, peak)) {
            None => Some(Influence { light, peak, visible: None }),
            Some(Exposure::Lit(peak, share)) => {
                Some(Influence { light, peak, visible: Some(share) })
            }
            Some(Exposure::FacingAway | Exposure::Shadowed(_)) => None,
        }
    }
}

impl fmt::Debug for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Row")
            .field("primitive", &self.primitive())
            .field("via", &self.via())
            .finish()
    }
}

impl<'l> Influence<'l> {
    pub(super) fn brightest_first(influences: impl Iterator<Item = Self>) -> Vec<Self> {
        let mut influences: Vec<_> = influences.collect();
        influences.sort_by(|a, b| b.factor().total_cmp(&a.factor()));
        influences
    }

    /// The light.
    pub fn light(&self) -> &'l Light<'l> {
        self.light
    }

    /// Attenuation times drop-off. It is not capped at 1. A Spot Light's is within 5% or 0.001 of
    /// the true peak; the others' are exact.
    pub fn factor(&self) -> f64 {
        self.peak.factor
    }

    /// The brightest point, in the scene. An Infinite Light has none.
    pub fn point(&self) -> Option<[f64; 3]> {
        self.peak.place.map(|(point, _)| point.into())
    }

    /// From the light to [`Self::point`], in metres.
    pub fn distance(&self) -> Option<f64> {
        self.peak.place.map(|(_, distance)| distance)
    }

    /// The share of the light that passes the blockers, above 0 and at most 1. Without shadows it is 1.
    pub fn visible(&self) -> f64 {
        self.visible.unwrap_or(1.0)
    }

    /// The light's colours, each multiplied by [`Self::factor`] and [`Self::visible`].
    pub fn colours(&self) -> Colours {
        self.light.colours().times(self.factor() * self.visible())
    }
}
