//! Why a light does or does not affect a primitive.

use super::scope::Standing;
use super::{Light, Row, State};
use crate::graph::Object;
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
        let shape = self.shape()?;
        let lights =
            self.lighting.lights_around(self.path.branch).iter().filter(|light| wanted(light));
        Ok(lights.map(|light| self.explanation(light, &shape)).collect())
    }

    pub(crate) fn explanation(&self, light: &'l Light<'l>, shape: &Shape) -> Explanation<'l> {
        let lighting = self.lighting;
        let distance = light.position().map(|position| shape.offset_from(position.into()).length());
        let in_zone = light.emitter.as_ref().is_ok_and(|emitter| emitter.reaches(shape));
        let reason = match (light.state(), lighting.scopes.standing(self.path.branch, light)) {
            (State::Invalid, _) => Reason::Invalid,
            (State::Off, _) => Reason::Off,
            (_, Standing::OutOfScope) => Reason::OutOfScope,
            (_, Standing::Overridden(by, branch)) => Reason::Overridden {
                by: &lighting.lights()[by],
                aggregate: lighting.scene().branch(branch).object,
            },
            _ if in_zone => Reason::Affects,
            _ if distance > light.radius() => Reason::OutOfRange,
            _ => Reason::OutsideCone,
        };
        Explanation { light, reason, distance, in_zone }
    }
}
