//! A placed light's zone of influence, and its strength within it.

use std::f64::consts::TAU;

use glam::{DMat3, DVec2, DVec3};

use super::attenuation::{DropOff, Falloff};
use super::spot::Beam;
use crate::graph::{
    BasePositionalLight, InfiniteLight, LightSource, LobeData, NativeLight, Object, SpotLight,
};
use crate::scene::Space;
use crate::space::{Cause, Cone, Shape, gap};

#[derive(Clone, Debug)]
pub(crate) enum Emitter {
    /// It reaches everywhere. Only another format's light has a factor that is not 1.
    Infinite {
        direction: DVec3,
        factor: f64,
    },
    Ranged(Ranged),
}

#[derive(Clone, Debug)]
pub(crate) struct Ranged {
    pub position: DVec3,
    pub radius: f64,
    pub falloff: Falloff,
    pub beam: Option<Box<Beam>>,
}

/// The brightest point that a light puts on a shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Peak {
    pub factor: f64,
    /// The point and its distance. `None` for an Infinite Light, which is equally bright
    /// everywhere.
    pub place: Option<(DVec3, f64)>,
}

impl Emitter {
    pub fn new(light: LightSource<'_>, space: Space<'_>) -> Result<Self, Cause> {
        if let Some(light) = BasePositionalLight::new(*light) {
            return Ranged::new(light, space).map(Emitter::Ranged);
        }
        let vector = InfiniteLight::new(*light).and_then(InfiniteLight::direction);
        let direction = space.direction(vector.ok_or("it has no Reference Vector")?, *light)?;
        Ok(Emitter::Infinite { direction, factor: 1.0 })
    }

    /// Replaces the DRM's approximation of another format's light with that format's own laws.
    pub fn with_laws(mut self, native: &NativeLight) -> Self {
        match &mut self {
            Emitter::Infinite { factor, .. } => {
                *factor = Falloff::Native(native.law, f64::INFINITY).at(1.0)
            }
            Emitter::Ranged(light) => {
                light.radius = native.range.unwrap_or(light.radius);
                light.falloff = Falloff::Native(native.law, light.radius);
                if let Some(beam) = &mut light.beam {
                    beam.drop_off =
                        native.fade.map_or(DropOff::Linear(DVec2::ZERO), DropOff::Native);
                }
            }
        }
        self
    }

    #[inline]
    pub fn ranged(&self) -> Option<&Ranged> {
        match self {
            Emitter::Infinite { .. } => None,
            Emitter::Ranged(ranged) => Some(ranged),
        }
    }

    /// Whether any point of the shape lies in the zone. It is cheaper than [`Self::peak`].
    #[inline]
    pub fn reaches(&self, shape: &Shape) -> bool {
        let Some(light) = self.ranged() else { return true };
        let exactly = || match &light.beam {
            None => shape.is_within(light.position, light.radius),
            Some(beam) => beam.reaches(light, shape),
        };
        !light.surely_misses(shape) && (light.surely_meets(shape) || exactly())
    }

    #[inline]
    pub fn peak(&self, shape: &Shape) -> Option<Peak> {
        let light = match self {
            Emitter::Infinite { factor, .. } => return Some(Peak { factor: *factor, place: None }),
            Emitter::Ranged(light) => light,
        };
        if light.surely_misses(shape) {
            return None;
        }
        let (offset, factor) = match &light.beam {
            None => {
                let offset = Some(shape.offset_from(light.position))
                    .filter(|o| o.length() <= light.radius)?;
                (offset, light.falloff.at(offset.length()))
            }
            Some(beam) => {
                let (point, factor) = beam.brightest(light, shape)?;
                (beam.axes * point, factor)
            }
        };
        Some(Peak { factor, place: Some((light.position + offset, offset.length())) })
    }
}

impl Ranged {
    /// Whether a shape's box lies outside the zone.
    #[inline]
    fn surely_misses(&self, shape: &Shape) -> bool {
        gap(shape.bounds(), self.position) > self.radius + self.margin()
            || self.beam.as_ref().is_some_and(|beam| !beam.may_shine_on(self, shape.bounds()))
    }

    /// Whether a corner of a shape lies inside the zone.
    #[inline]
    fn surely_meets(&self, shape: &Shape) -> bool {
        let margin = self.margin();
        shape.some_corners().map(|corner| corner - self.position).any(|offset| {
            let is_within =
                |beam: &Beam| beam.cone.contains(beam.in_own_frame(offset) - DVec3::Z * margin);
            offset.length() < self.radius - margin && self.beam.as_deref().is_none_or(is_within)
        })
    }

    /// The margin for rounding in those two quick tests. A shape within it gets the exact test.
    #[inline]
    fn margin(&self) -> f64 {
        1e-6 * (1.0 + self.radius)
    }

    fn new(light: BasePositionalLight<'_>, space: Space<'_>) -> Result<Self, Cause> {
        light.location().ok_or("it has no Location 3D")?;
        let mut factors = light.attenuation_factors();
        not_negative("radius", [light.radius()])?;
        not_negative("attenuation factor", factors)?;
        if factors == [0.0; 3] {
            // The reference SDK's default, which its users take to mean no attenuation.
            factors[0] = 1.0;
        }
        Ok(Self {
            position: space.position(**light)?,
            radius: light.radius(),
            falloff: Falloff::Reciprocal(factors),
            beam: SpotLight::new(**light).map(|spot| beam(spot, space)).transpose()?.map(Box::new),
        })
    }
}

fn beam(spot: SpotLight<'_>, space: Space<'_>) -> Result<Beam, Cause> {
    let (axes, widths) = Beam::lobe(spot.lobe_data(), ***spot, space)?;
    let rates = [spot.horizontal_drop_off_rate(), spot.vertical_drop_off_rate()];
    not_negative("drop-off rate", rates)?;
    Ok(Beam { axes, cone: Cone::new(widths), drop_off: DropOff::Linear(DVec2::from(rates)) })
}

impl Beam {
    /// The axes of Lobe Data whose vectors hold at the Location of `at`, and its full widths.
    pub fn lobe(
        lobe: Option<LobeData<'_>>,
        at: Object<'_>,
        space: Space<'_>,
    ) -> Result<(DMat3, DVec2), Cause> {
        let lobe = lobe.ok_or("it has no Lobe Data")?;
        let widths = [lobe.horizontal_width(), lobe.vertical_width()];
        if let Some(width) = widths.iter().find(|width| !(0.0..=TAU).contains(*width)) {
            return Err(Cause::new(format_args!(
                "a width of its lobe is {width}, outside 0 to 2π radians"
            )));
        }
        let direction = lobe.light_direction().ok_or("its lobe has no LIGHT_DIRECTION vector")?;
        let vertical = lobe.vertical_axis().ok_or("its lobe has no VERTICAL_AXIS vector")?;
        let axes = Self::axes(space.direction(direction, at)?, space.direction(vertical, at)?);
        Ok((axes.ok_or("the two vectors of its lobe are parallel")?, widths.into()))
    }
}

pub(super) fn not_negative<const N: usize>(name: &str, values: [f64; N]) -> Result<(), Cause> {
    match values.iter().find(|value| !(0.0..f64::INFINITY).contains(*value)) {
        Some(value) => Err(Cause::new(format_args!(
            "its {name} is {value}, and must be finite and not negative"
        ))),
        None => Ok(()),
    }
}
