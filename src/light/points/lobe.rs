//! The colour and intensity that a directional or volume behaviour shows to an eye.

use std::f64::consts::PI;

use glam::{DAffine3, DMat3, DVec2, DVec3};

use super::Glow;
use crate::graph::{
    BlendDirectionalLight, ConeDirectionalLight, DirectionalLightBehaviour, Object,
    PyramidDirectionalLight, VolumeLightBehaviour,
};
use crate::light::spot::Beam;
use crate::scene::Space;
use crate::space::{Cause, Cone, Figure};

/// Where a light point shows at its best, and how it looks there and elsewhere.
pub(crate) struct Lobe {
    pub form: Form,
    pub colouring: Colouring,
    pub use_full_intensity: bool,
    pub minimum: f64,
    pub invisible_behind: bool,
}

pub(crate) enum Form {
    /// z of `axes` is ahead and y is up. `widths` are the full angles across and up.
    Beam {
        axes: DMat3,
        widths: DVec2,
        is_round: bool,
    },
    Volume {
        figure: Figure,
        from_scene: DAffine3,
    },
}

/// The offsets are radians above the axis.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Colouring {
    Primary,
    Plane(f64),
    Blend { lower: f64, upper: f64 },
}

/// Which of a point's colours shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Band {
    Primary,
    Mixed,
    Secondary,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shown {
    /// Its intensity is 0 if nothing shows.
    pub glow: Glow,
    pub band: Band,
    pub is_inside: bool,
    /// The eye's radians to the side of a beam's axis, and above it.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub angles: Option<DVec2>,
}

impl Shown {
    pub(super) fn all_round(glow: Glow) -> Self {
        Self { glow, band: Band::Primary, is_inside: true, angles: None }
    }
}

impl Lobe {
    /// `None` for a behaviour of another kind. Its vectors hold at the Location of `at`.
    pub(super) fn new(
        behaviour: Object<'_>,
        at: Object<'_>,
        space: Space<'_>,
    ) -> Result<Option<Self>, Cause> {
        let (cone, volume) =
            (ConeDirectionalLight::new(behaviour), VolumeLightBehaviour::new(behaviour));
        let form = if let Some(directional) = DirectionalLightBehaviour::new(behaviour) {
            let (axes, widths) = Beam::lobe(directional.lobe_data(), at, space)?;
            Form::Beam { axes, widths, is_round: cone.is_some() }
        } else if volume.is_some() {
            let (figure, placed) = space.solid(behaviour)?;
            Form::Volume { figure, from_scene: placed.inverse() }
        } else {
            return Ok(None);
        };
        let colouring = match (cone, BlendDirectionalLight::new(behaviour)) {
            (Some(cone), _) if cone.has_plane() => Colouring::Plane(cone.plane_angular_offset()),
            (_, Some(blend)) => Colouring::Blend {
                lower: blend.lower_plane_angular_offset(),
                upper: blend.upper_plane_angular_offset(),
            },
            _ => Colouring::Primary,
        };
        let (use_full_intensity, minimum, invisible_behind) =
            match (cone, PyramidDirectionalLight::new(behaviour), volume) {
                (Some(it), ..) => {
                    (it.use_full_intensity(), it.minimum_colour_intensity(), it.invisible_behind())
                }
                (_, Some(it), _) => {
                    (it.use_full_intensity(), it.minimum_colour_intensity(), it.invisible_behind())
                }
                (.., Some(it)) => (it.use_full_intensity(), it.minimum_colour_intensity(), false),
                _ => (true, 0.0, false),
            };
        match colouring {
            Colouring::Plane(offset) if !offset.is_finite() => {
                Err("the offset of its plane is no number".into())
            }
            Colouring::Blend { lower, upper } if !(lower + upper).is_finite() || lower > upper => {
                Err(Cause::new(format_args!("its blend runs from {lower} up to {upper}")))
            }
            _ if !(0.0..=1.0).contains(&minimum) => Err(Cause::new(format_args!(
                "its minimum intensity is {minimum}, and must be from 0 to 1"
            ))),
            _ => Ok(Some(Self { form, colouring, use_full_intensity, minimum, invisible_behind })),
        }
    }

    /// `offset` leads from the point to the eye, as it would if the lobe had not turned.
    pub(super) fn show(
        &self,
        eye: DVec3,
        offset: DVec3,
        primary: Glow,
        secondary: Option<Glow>,
    ) -> Shown {
        let (out, angles, is_behind) = self.form.locate(eye, offset);
        let is_blend = matches!(self.colouring, Colouring::Blend { .. });
        let outside = |glow, band| Shown { glow, band, is_inside: false, angles };
        let nothing = outside(Glow { intensity: 0.0, ..primary }, Band::Primary);
        if is_behind && self.invisible_behind {
            nothing
        } else if out <= 1.0 {
            let (mut glow, band) =
                self.colouring.at(angles.map_or(0.0, |it| it.y), primary, secondary);
            if !self.use_full_intensity {
                glow.intensity -= out * (glow.intensity - self.minimum);
            }
            Shown { glow, band, is_inside: true, angles }
        } else if self.minimum > 0.0 {
            outside(Glow { intensity: self.minimum, ..primary }, Band::Primary)
        } else {
            secondary.filter(|_| !is_blend).map_or(nothing, |it| outside(it, Band::Secondary))
        }
    }
}

impl Form {
    /// How far out the eye is, from 0 in the middle to 1 at the edge; its angles; and whether it is
    /// behind.
    fn locate(&self, eye: DVec3, offset: DVec3) -> (f64, Option<DVec2>, bool) {
        match *self {
            Form::Volume { figure, from_scene } => {
                (figure.gauge(from_scene.transform_point3(eye)), None, false)
            }
            Form::Beam { axes, widths, is_round } => {
                let point = axes.transpose() * offset + 0.0;
                // Within a half space, angles from z alone make the DRM's planes true planes.
                let ahead =
                    if widths.max_element() < PI { point.z } else { point.x.hypot(point.z) };
                let angles = DVec2::new(point.x.atan2(point.z), point.y.atan2(ahead));
                let out = match is_round {
                    _ if widths.min_element() == 0.0 => f64::INFINITY,
                    true => Cone::new(widths).gauge(point),
                    false => (2.0 * angles.abs() / widths).max_element(),
                };
                (out, Some(angles), point.z < 0.0)
            }
        }
    }
}

impl Colouring {
    fn at(self, above: f64, primary: Glow, secondary: Option<Glow>) -> (Glow, Band) {
        match (self, secondary) {
            (Colouring::Plane(offset), Some(below)) if above < offset => (below, Band::Secondary),
            (Colouring::Blend { lower, upper }, Some(below)) if above < upper => {
                if above <= lower {
                    return (below, Band::Secondary);
                }
                let share = (above - lower) / (upper - lower);
                let rgb = DVec3::from(below.rgb).lerp(primary.rgb.into(), share).into();
                let intensity = below.intensity + share * (primary.intensity - below.intensity);
                (Glow { rgb, intensity }, Band::Mixed)
            }
            _ => (primary, Band::Primary),
        }
    }
}
