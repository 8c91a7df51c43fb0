//! One Light Source with one placement.

use serde::Serialize;

use super::Switch;
use super::emitter::Emitter;
use crate::graph::{BasePositionalLight, ColourData, LightSource, NativeLight, Object};
use crate::scene::{BranchId, Scene};
use crate::space::Cause;

/// A light of a scene. A Light Source that has two placements is two lights.
#[derive(Clone, Debug)]
pub struct Light<'a> {
    pub(crate) index: usize,
    source: Object<'a>,
    via: Vec<Object<'a>>,
    /// The first branch that has it as a component.
    pub(crate) branch: BranchId,
    pub(crate) emitter: Result<Emitter, Cause>,
    classification: Option<&'static str>,
    /// The light as its file defines it, if that is of another format.
    pub(crate) native: Option<&'a NativeLight>,
    colours: Colours,
    on: bool,
    state_assumed: bool,
    /// Whether a Control Link of its place, direction or colours has no known value.
    part_assumed: bool,
}

/// Whether a light shines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum State {
    /// It does.
    On,
    /// It is switched off, so it lights nothing and overrides nothing.
    Off,
    /// It cannot be evaluated, and counts as off.
    Invalid,
}

/// A light's three colours, each as red, green and blue.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Colours {
    /// The Ambient Colour.
    pub ambient: [f64; 3],
    /// The Diffuse Colour.
    pub diffuse: [f64; 3],
    /// The Specular Colour.
    pub specular: [f64; 3],
}

impl Colours {
    pub(crate) fn times(self, factor: f64) -> Self {
        let times = |rgb: [f64; 3]| rgb.map(|part| part * factor);
        Self {
            ambient: times(self.ambient),
            diffuse: times(self.diffuse),
            specular: times(self.specular),
        }
    }
}

impl<'a> Light<'a> {
    pub(super) fn new(
        index: usize,
        source: Object<'a>,
        scene: &Scene<'a>,
        branch: BranchId,
    ) -> Self {
        let placement = scene.placement(branch);
        let view = LightSource::new(source);
        let link = view.and_then(LightSource::control_link);
        let switch = link.and_then(|link| placement.variables.evaluate(link.expression()?));
        // A colour that is missing or no number adds no light.
        let rgb = |colour: fn(LightSource<'a>) -> Option<ColourData<'a>>| {
            let rgb = view.and_then(colour).map(|colour| placement.variables.rgb(colour));
            rgb.unwrap_or_default().map(|part| if part.is_finite() { part } else { 0.0 })
        };
        Self {
            index,
            source,
            via: scene.via(branch),
            branch,
            emitter: view
                .ok_or("it is damaged".into())
                .and_then(|view| Emitter::new(view, placement.space()?)),
            classification: source.classification(),
            native: None,
            colours: Colours {
                ambient: rgb(LightSource::ambient_colour),
                diffuse: rgb(LightSource::diffuse_colour),
                specular: rgb(LightSource::specular_colour),
            },
            on: switch
                .map_or(view.is_some_and(LightSource::active_light_value), |value| value != 0.0),
            state_assumed: link.is_some() && switch.is_none(),
            part_assumed: placement.assumed.is_some()
                || placement.variables.assumed(source).is_some(),
        }
    }

    pub(super) fn with_laws(self, native: Option<&'a NativeLight>) -> Self {
        let Some(laws) = native else { return self };
        let colours = Colours { diffuse: laws.colour, specular: laws.colour, ..self.colours };
        Self {
            emitter: self.emitter.map(|emitter| emitter.with_laws(laws)),
            colours,
            native,
            ..self
        }
    }

    /// The Light Source. [`LightSource::new`] and its kin give typed views of it.
    pub fn source(&self) -> Object<'a> {
        self.source
    }

    /// The Geometry Model Instances that place it, outermost first.
    pub fn via(&self) -> &[Object<'a>] {
        &self.via
    }

    /// Whether it shines.
    #[inline]
    pub fn state(&self) -> State {
        match self.emitter {
            Err(_) => State::Invalid,
            Ok(_) if self.on => State::On,
            Ok(_) => State::Off,
        }
    }

    /// Whether a stored field stands in for a control link that could not be evaluated: of its
    /// state, its place, its direction or a colour.
    pub fn is_assumed(&self) -> bool {
        self.state_assumed || self.part_assumed
    }

    #[cfg(feature = "cli")]
    pub(crate) fn is_state_assumed(&self) -> bool {
        self.state_assumed
    }

    /// Why it is [`State::Invalid`].
    pub fn fault(&self) -> Option<&Cause> {
        self.emitter.as_ref().err()
    }

    /// The EDCS label of what it stands for, such as `SUN`.
    pub fn classification(&self) -> Option<&'static str> {
        self.classification
    }

    /// Where it is in the scene, in metres. An Infinite Light is nowhere.
    pub fn position(&self) -> Option<[f64; 3]> {
        Some(self.emitter.as_ref().ok()?.ranged()?.position.into())
    }

    /// The way that an Infinite or Spot Light shines in the scene, as a unit vector.
    pub fn direction(&self) -> Option<[f64; 3]> {
        match self.emitter.as_ref().ok()? {
            Emitter::Infinite { direction, .. } => Some(direction.to_array()),
            Emitter::Ranged(light) => Some(light.beam.as_ref()?.axes.z_axis.into()),
        }
    }

    /// How far it reaches, in metres.
    pub fn radius(&self) -> Option<f64> {
        Some(self.emitter.as_ref().ok()?.ranged()?.radius)
    }

    /// Its colours at a factor of 1.
    pub fn colours(&self) -> Colours {
        self.colours
    }

    /// What the answer takes for granted about it, as the end of a sentence about the light.
    pub(crate) fn caveat<'s>(&self, switch: impl FnOnce() -> Option<&'s Switch>) -> Option<String> {
        let unattenuated =
            BasePositionalLight::new(self.source).map(|light| light.attenuation_factors());
        Some(match &self.emitter {
            Err(cause) => format!("is invalid, and lights nothing: {cause}"),
            Ok(_) if self.state_assumed => format!(
                "is assumed to be {}, since its switch is unknown: {}",
                if self.on { "on" } else { "off" },
                switch()?,
            ),
            Ok(_) if self.part_assumed => "is assumed to have its stored place, direction and colours, since a control link of theirs is unknown".into(),
            Ok(_) if unattenuated == Some([0.0; 3]) => {
                "has the attenuation factors 0, 0, 0, which are read as 1, 0, 0".into()
            }
            Ok(_) => return None,
        })
    }
}
