//! Why a light does or does not affect a primitive.

use super::scope::Standing;
use super::shadows::{Exposure, Receiver};
use super::{Light, Lighting, Row, State};
use crate::graph::Object;
use crate::scene::{Blocker, BranchId};
use crate::space::{Cause, Shape};

/// The first of these that applies to a light and a row.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Reason<'l> {
    /// The light cannot be evaluated. [`Light::fault`] says why.
    Invalid,
    /// It is switched off.
    Off,
    /// It applies only below its aggregates, and the primitive is not there.
    OutOfScope,
    /// It would apply, but a light on the primitive's path displaces it.
    #[non_exhaustive]
    Overridden {
        /// The overriding light.
        by: &'l Light<'l>,
        /// The aggregate on which that light overrides.
        aggregate: Object<'l>,
    },
    /// The primitive is beyond its radius.
    OutOfRange,
    /// What is within its radius is outside its cone.
    OutsideCone,
    /// With shadows: what is in its zone has its back to it.
    FacingAway,
    /// With shadows: all that faces it in its zone is hidden from it.
    #[non_exhaustive]
    Shadowed {
        /// One of the primitives that are in the way.
        by: Blocker<'l>,
    },
    /// It affects the primitive.
    Affects,
}

/// A reason, and how near the light comes.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) struct Explanation<'l> {
    pub light: &'l Light<'l>,
    pub reason: Reason<'l>,
    /// To the primitive's nearest point.
    pub distance: Option<f64>,
    /// Whether the primitive is in the light's zone, whatever its state and scope.
    pub in_zone: bool,
}

impl Reason<'_> {
    /// Its name in reports, such as `out-of-range`.
    pub fn name(self) -> &'static str {
        match self {
            Reason::Invalid => "invalid",
            Reason::Off => "off",
            Reason::OutOfScope => "out-of-scope",
            Reason::Overridden { .. } => "overridden",
            Reason::OutOfRange => "out-of-range",
            Reason::OutsideCone => "outside-cone",
            Reason::FacingAway => "facing-away",
            Reason::Shadowed { .. } => "shadowed",
            Reason::Affects => "affects",
        }
    }
}

impl Explanation<'_> {
    /// How far the light falls short, in metres. It is 0 for an invalid light, which might be
    /// anywhere.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub fn shortfall(&self) -> f64 {
        self.distance
            .zip(self.light.radius())
            .map_or(0.0, |(distance, radius)| (distance - radius).max(0.0))
    }
}

impl<'l> Row<'l> {
    /// Every light of the scene, with the reason why it does or does not affect the primitive.
    ///
    /// # Errors
    /// If the primitive cannot be placed.
    pub fn reasons(&self) -> Result<Vec<(&'l Light<'l>, Reason<'l>)>, Cause> {
        Ok(self.explain(|_| true)?.into_iter().map(|it| (it.light, it.reason)).collect())
    }

    /// [`Self::reasons`] with their evidence, for some lights.
    pub(crate) fn explain(
        &self,
        wanted: impl Fn(&Light<'l>) -> bool,
    ) -> Result<Vec<Explanation<'l>>, Cause> {
        let target = Target { row: Some(*self), shape: self.shape()?, receiver: self.receiver()? };
        Ok(self.lighting.explain(self.path.branch, &target, wanted))
    }
}

/// What lights are explained for.
struct Target<'l> {
    /// Whose scope applies. Without one, every light that is on is in effect.
    row: Option<Row<'l>>,
    shape: Shape,
    receiver: Option<Receiver>,
}

impl<'l> Lighting<'l> {
    /// Why each wanted light of a branch's scene does or does not reach a point.
    #[cfg(feature = "cli")]
    pub(crate) fn explain_at(
        &'l self,
        branch: BranchId,
        row: Option<Row<'l>>,
        point: glam::DVec3,
        wanted: impl Fn(&Light<'l>) -> bool,
    ) -> Vec<Explanation<'l>> {
        let receiver = self.has_shadows().then(|| Receiver::at(point, row.as_ref()));
        self.explain(branch, &Target { row, shape: Shape::chain(&[point]), receiver }, wanted)
    }

    fn explain(
        &'l self,
        branch: BranchId,
        target: &Target<'l>,
        wanted: impl Fn(&Light<'l>) -> bool,
    ) -> Vec<Explanation<'l>> {
        let lights = self.lights_around(branch).iter().filter(|light| wanted(light));
        lights.map(|light| self.explanation(light, target)).collect()
    }

    fn explanation(
        &'l self,
        light: &'l Light<'l>,
        Target { row, shape, receiver }: &Target<'l>,
    ) -> Explanation<'l> {
        let distance = light.position().map(|position| shape.offset_from(position.into()).length());
        let in_zone = light.emitter.as_ref().is_ok_and(|emitter| emitter.reaches(shape));
        let exposure = || {
            let (emitter, receiver) = light.emitter.as_ref().ok().zip(receiver.as_ref())?;
            Some(self.exposure(light, emitter, receiver, emitter.peak(shape)?))
        };
        let standing =
            row.map_or(Standing::InEffect, |row| self.scopes.standing(row.path.branch, light));
        let reason = match (light.state(), standing) {
            (State::Invalid, _) => Reason::Invalid,
            (State::Off, _) => Reason::Off,
            (_, Standing::OutOfScope) => Reason::OutOfScope,
            (_, Standing::Overridden(by, branch)) => Reason::Overridden {
                by: &self.lights()[by],
                aggregate: self.scene().branch(branch).object,
            },
            _ if in_zone => match exposure() {
                Some(Exposure::FacingAway) => Reason::FacingAway,
                Some(Exposure::Shadowed(hit)) => Reason::Shadowed { by: hit.blocker(self.scene()) },
                Some(Exposure::Lit(..)) | None => Reason::Affects,
            },
            _ if distance > light.radius() => Reason::OutOfRange,
            _ => Reason::OutsideCone,
        };
        Explanation { light, reason, distance, in_zone }
    }
}
