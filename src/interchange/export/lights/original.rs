//! A placed light in the DRM's own terms, which every conversion starts from.

use glam::{DAffine3, DMat3, DVec2, DVec3};

use super::Placed;
use crate::graph::{ColourData, LightSource, NativeLight};
use crate::interchange::drm_light::{DrmLight, Signature};
use crate::light::{DropOff, Emitter, Light, Lighting, Ranged, State};

pub(super) struct Original<'l> {
    pub light: &'l Light<'l>,
    pub source: LightSource<'l>,
    pub emitter: Emitter,
    /// Ambient, diffuse and specular.
    pub colours: [[f64; 3]; 3],
    /// The light as it came in, if that was from the format that it goes out to.
    pub native: Option<&'l NativeLight>,
}

/// The cone of a Spot Light.
#[derive(Clone, Copy)]
pub(super) struct Cone {
    /// Horizontal and vertical, in full.
    pub widths: DVec2,
    pub rates: DVec2,
}

impl<'l> Original<'l> {
    /// `None` if the light is invalid.
    pub fn new(lighting: &'l Lighting<'l>, light: &'l Light<'l>, format: &str) -> Option<Self> {
        let source = LightSource::new(light.source())?;
        let mut emitter = light.emitter.clone().ok()?;
        let shown = light.colours();
        let mut colours = [shown.ambient, shown.diffuse, shown.specular];
        if light.native.is_some() {
            let space = lighting.scene().placement(light.branch).space().ok()?;
            emitter = Emitter::new(source, space).ok()?;
            colours = [source.ambient_colour(), source.diffuse_colour(), source.specular_colour()]
                .map(|colour| colour.map(ColourData::rgb).unwrap_or_default());
        }
        let returns =
            lighting.scene().document().foreign().is_some_and(|foreign| foreign.format == format);
        Some(Self { light, source, emitter, colours, native: light.native.filter(|_| returns) })
    }

    pub fn ranged(&self) -> Option<&Ranged> {
        self.emitter.ranged()
    }

    pub fn cone(&self) -> Option<Cone> {
        let DropOff::Linear(rates) = self.ranged()?.beam.as_ref()?.drop_off else { return None };
        let lobe = crate::graph::SpotLight::new(*self.source)?.lobe_data()?;
        Some(Cone { widths: DVec2::new(lobe.horizontal_width(), lobe.vertical_width()), rates })
    }

    /// No format takes a negative channel.
    pub fn diffuse(&self) -> DVec3 {
        DVec3::from(self.colours[1]).max(DVec3::ZERO)
    }

    /// Whether it is on, and has a zone.
    pub fn shines(&self) -> bool {
        self.light.state() == State::On
            && self.ranged().is_none_or(|light| light.radius > 0.0)
            && self.cone().is_none_or(|cone| cone.widths.min_element() > 0.0)
    }

    /// Its zone with a round cone of this full angle, or with none, in place of its own.
    pub fn zone(&self, angle: Option<f64>) -> Emitter {
        let mut zone = self.emitter.clone();
        if let Emitter::Ranged(light) = &mut zone {
            light.beam = light.beam.take().zip(angle).map(|(mut beam, angle)| {
                beam.cone = crate::space::Cone::new(DVec2::splat(angle));
                beam
            });
        }
        zone
    }

    pub fn place<T>(&self, foreign: T, written: Signature) -> Placed<'l, T> {
        let on = self.light.state() == State::On;
        let drm = DrmLight::new(self.source, self.colours, on, written);
        Placed { light: self.light, pose: self.pose(), foreign, drm }
    }

    fn pose(&self) -> DAffine3 {
        let facing = |way: DVec3, up: DVec3| DMat3::from_cols(way.cross(up), up, -way);
        match &self.emitter {
            Emitter::Infinite { direction, .. } => {
                DAffine3::from_mat3(facing(*direction, direction.any_orthonormal_vector()))
            }
            Emitter::Ranged(Ranged { position, beam, .. }) => DAffine3::from_mat3_translation(
                beam.as_ref().map_or(DMat3::IDENTITY, |b| facing(b.axes.z_axis, b.axes.y_axis)),
                *position,
            ),
        }
    }
}
