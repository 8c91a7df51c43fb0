//! The light at one point.

use glam::DVec3;

use super::emitter::{Emitter, Peak};
use super::shadows::Receiver;
use super::{Colours, Influence, Light, Lighting, Row, State};
use crate::scene::BranchId;

impl Emitter {
    /// The factor at a point, if that is in the zone.
    #[inline(always)]
    pub fn factor_at(&self, point: DVec3) -> Option<f64> {
        let light = match self {
            Emitter::Infinite { factor, .. } => return Some(*factor),
            Emitter::Ranged(light) => light,
        };
        let offset = point - light.position;
        let attenuation =
            light.falloff.at(Some(offset.length()).filter(|&distance| distance <= light.radius)?);
        let Some(beam) = &light.beam else { return Some(attenuation) };
        let own = beam.in_own_frame(offset);
        beam.cone.contains(own).then(|| attenuation * beam.drop_off.at(own))
    }
}

impl<'l> Row<'l> {
    /// The lights in effect for this row that reach a point of the scene, brightest first. The
    /// point is in metres, like [`Influence::point`], and need not lie on the primitive. With
    /// shadows, one that does faces as the primitive does.
    pub fn influences_at(&self, point: [f64; 3]) -> Vec<Influence<'l>> {
        let near = self.lighting.near(self.path.branch, [point.into(); 2]);
        self.lighting.influences_at(near.map(|(light, _)| light), point.into(), Some(self))
    }
}

impl<'l> Lighting<'l> {
    /// Every light of a branch's scene that is on and reaches a point, whatever its scope.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub(crate) fn unscoped_at(&'l self, branch: BranchId, point: DVec3) -> Vec<Influence<'l>> {
        self.influences_at(
            self.lights_around(branch).iter().filter(|light| light.state() == State::On),
            point,
            None,
        )
    }

    fn influences_at(
        &self,
        lights: impl Iterator<Item = &'l Light<'l>>,
        point: DVec3,
        row: Option<&Row<'l>>,
    ) -> Vec<Influence<'l>> {
        let receiver = self.has_shadows().then(|| Receiver::at(point, row));
        let influence = |light: &'l Light<'l>| {
            let emitter = light.emitter.as_ref().ok()?;
            let place = light.position().map(|position| (point, point.distance(position.into())));
            self.influence(
                light,
                emitter,
                Peak { factor: emitter.factor_at(point)?, place },
                receiver.as_ref(),
            )
        };
        Influence::brightest_first(lights.filter_map(influence))
    }
}

/// Light adds up, and is not capped.
impl std::iter::Sum for Colours {
    fn sum<I: Iterator<Item = Self>>(colours: I) -> Self {
        let add = |a: [f64; 3], b: [f64; 3]| std::array::from_fn(|part| a[part] + b[part]);
        colours.fold(Self::default(), |sum, next| Self {
            ambient: add(sum.ambient, next.ambient),
            diffuse: add(sum.diffuse, next.diffuse),
            specular: add(sum.specular, next.specular),
        })
    }
}
