//! Facing and shadows: whether a light that reaches a point also arrives there.

mod exposure;
mod housing;

use std::f64::consts::PI;

use glam::DVec3;

pub(super) use self::exposure::{Exposure, Receiver};
use super::{Emitter, Light, Lighting};
use crate::graph::{Document, NativeShadows};
use crate::scene::{Blockers, Hit, Options, Scene, SceneError};
use crate::space::Ray;

/// How far away an Infinite Light is, in metres. No place is further.
const FAR: f64 = 1e30;

/// The points of a wide light that are tried. The first few are spread over all of it, and settle
/// the matter if they agree.
const DISC_POINTS: u32 = 1024;
const FIRST_DISC_POINTS: u32 = 128;

/// Which lights cast shadows, for [`Lighting::with_shadows`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Shadows {
    pub(super) casting: Casting,
    pub(super) near: f64,
}

/// The lights whose way can be blocked. Facing counts for all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Casting {
    /// All, but for the SceneGraph3D lights whose `shadows` is false.
    #[default]
    AsStated,
    /// All.
    All,
    /// None.
    None,
}

impl Shadows {
    /// Chooses the lights that cast them.
    #[must_use]
    pub fn casting(self, casting: Casting) -> Self {
        Self { casting, ..self }
    }

    /// Lets light pass whatever is within this many metres of its source, such as a lamp's housing.
    #[must_use]
    pub fn near(self, metres: f64) -> Self {
        Self { near: metres, ..self }
    }

    /// The metres around a light within which nothing blocks it. `None` if it casts no shadows.
    pub(crate) fn near_to(self, light: &Light<'_>, scene: &Scene<'_>) -> Option<f64> {
        Caster::of(light, scene, self).map(|caster| caster.near)
    }
}

#[derive(Debug)]
pub(super) struct Shading {
    shadows: Shadows,
    /// `None` if no light casts shadows.
    blockers: Option<Blockers>,
    /// By light. `None` for one that casts none.
    casters: Vec<Option<Caster>>,
}

#[derive(Clone, Copy, Debug)]
struct Caster {
    scene: u32,
    /// Whatever is within this many metres of the light lets it pass.
    near: f64,
    /// Of the disc that it shines from.
    radius: f64,
}

/// The way from a point to a light.
#[derive(Clone, Copy)]
pub(crate) struct Way {
    pub point: DVec3,
    /// A unit vector, or zero at the light itself.
    pub towards: DVec3,
    pub distance: f64,
}

impl<'a> Lighting<'a> {
    /// As [`Self::new`], but a light affects only what faces it and is not in shadow.
    ///
    /// Levels of detail would shadow each other. So where `options` choose no branch, this takes
    /// the finest level, the active state, the first frame and the first alternate, and warns.
    ///
    /// # Errors
    /// As for [`Self::new`], and if there are more blockers than the limit.
    pub fn with_shadows(
        document: &'a Document,
        options: &Options,
        shadows: Shadows,
    ) -> Result<Self, SceneError> {
        let mut lighting = Self::new(document, &options.clone().with_single_branches())?;
        let scene = lighting.scene();
        let casters: Vec<_> =
            lighting.lights().iter().map(|light| Caster::of(light, scene, shadows)).collect();
        let blockers =
            casters.iter().any(Option::is_some).then(|| Blockers::new(scene)).transpose();
        let blockers = blockers.map_err(|past| SceneError::too_large(scene.roots()[0], past))?;
        lighting.shading = Some(Shading { shadows, blockers, casters });
        Ok(lighting)
    }

    /// Whether it was made by [`Self::with_shadows`].
    pub fn has_shadows(&self) -> bool {
        self.shading.is_some()
    }

    /// What [`Self::with_shadows`] was given.
    pub(crate) fn shadows(&self) -> Option<Shadows> {
        self.shading.as_ref().map(|shading| shading.shadows)
    }

    /// The share of a light that is not blocked on its way, or a hit that blocks all of it.
    #[inline]
    pub(crate) fn visible(&self, light: &Light<'_>, way: Way) -> Result<f64, Hit> {
        match self.caster(light) {
            None => Ok(1.0),
            Some((blockers, caster)) if caster.radius == 0.0 => {
                blockers.passing(caster.scene, &caster.line(way))
            }
            Some((blockers, caster)) => caster.mean_over_disc(blockers, way),
        }
    }

    /// The share of a light that is not blocked, on each of a [bundle](crate::space::BUNDLE) of ways.
    pub(crate) fn visible_each(&self, light: &Light<'_>, ways: &[Way], shares: &mut [f64]) {
        match self.caster(light) {
            Some((blockers, caster)) if caster.radius == 0.0 && ways.len() > 1 => {
                let lines: Vec<_> = ways.iter().map(|&it| caster.line(it)).collect();
                blockers.passing_each(caster.scene, &lines, shares);
            }
            _ => {
                for (&way, share) in ways.iter().zip(shares) {
                    *share = self.visible(light, way).unwrap_or(0.0);
                }
            }
        }
    }

    /// Of what blocks a light altogether, the nearest to the point, which is what a person there sees.
    pub(crate) fn nearest_hit(&self, light: &Light<'_>, way: Way) -> Option<Hit> {
        let (blockers, caster) = self.caster(light)?;
        blockers.nearest(caster.scene, &caster.line(way))
    }

    #[inline]
    fn caster(&self, light: &Light<'_>) -> Option<(&Blockers, Caster)> {
        let shading = self.shading.as_ref()?;
        shading.blockers.as_ref().zip(shading.casters[light.index])
    }

    pub(super) fn blockers(&self) -> Option<&Blockers> {
        self.shading.as_ref()?.blockers.as_ref()
    }

    pub(super) fn shadow_warnings(&self) -> impl Iterator<Item = String> {
        let of_blockers =
            self.blockers().into_iter().flat_map(|blockers| blockers.warnings.clone());
        of_blockers.chain(self.housed_lights())
    }
}

impl Caster {
    fn of(
        light: &Light<'_>,
        scene: &Scene<'_>,
        Shadows { casting, near }: Shadows,
    ) -> Option<Self> {
        let usual = NativeShadows { is_cast: true, near: 0.0, diameter: 0.0 };
        let own = light.native.and_then(|native| native.shadows).unwrap_or(usual);
        let is_cast = casting == Casting::All || casting == Casting::AsStated && own.is_cast;
        // Nothing is near an Infinite Light, and at its distance it has no width.
        let [near, radius] =
            light.position().map_or([0.0; 2], |_| [own.near.max(near), own.diameter / 2.0]);
        is_cast.then_some(Self { scene: scene.branch(light.branch).scene, near, radius })
    }

    #[inline]
    fn line(self, way: Way) -> Ray {
        Blockers::line(way.point, way.towards, way.distance, self.near)
    }

    /// The disc faces the point. Its points lie on a sunflower's spiral, which is the same at every run.
    #[inline(never)]
    fn mean_over_disc(self, blockers: &Blockers, way: Way) -> Result<f64, Hit> {
        let (across, up) = way.towards.normalize_or(DVec3::Z).any_orthonormal_pair();
        let centre = way.point + way.towards * way.distance;
        let spiral = |count: u32| {
            (0..count).map(move |step| {
                let (sine, cosine) = (f64::from(step) * PI * (3.0 - 5f64.sqrt())).sin_cos();
                let radius = self.radius * ((f64::from(step) + 0.5) / f64::from(count)).sqrt();
                let target = centre + (across * cosine + up * sine) * radius;
                blockers.passing(self.scene, &self.line(Way::between(way.point, target)))
            })
        };
        let first = blockers.passing(self.scene, &self.line(way));
        if spiral(FIRST_DISC_POINTS).all(|other| other.ok() == first.ok()) {
            return first;
        }
        let mean = spiral(DISC_POINTS).flatten().sum::<f64>() / f64::from(DISC_POINTS);
        if mean > 0.0 { Ok(mean) } else { first }
    }
}

impl Way {
    #[inline]
    fn between(point: DVec3, target: DVec3) -> Self {
        let (towards, distance) = (target - point).normalize_and_length();
        Self { point, towards: if distance > 0.0 { towards } else { DVec3::ZERO }, distance }
    }
}

impl Emitter {
    #[inline]
    pub fn way_from(&self, point: DVec3) -> Way {
        match self {
            Emitter::Infinite { direction, .. } => {
                Way { point, towards: -*direction, distance: FAR }
            }
            Emitter::Ranged(light) => Way::between(point, light.position),
        }
    }
}
