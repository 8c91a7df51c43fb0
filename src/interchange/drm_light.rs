//! The fields of a light that only the DRM has. An export stores them in glTF's `extras.sedris` or
//! in SceneGraph3D's attribute `sedris`, so that an import can restore the light exactly.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::graph::{BasePositionalLight, Law, LightSource, NativeLight, SpotLight, pack_fields};
use crate::schema::Class;

const VERSION: u32 = 1;

/// A range this long or longer means that the light is unbounded.
pub(crate) const ENDLESS: f64 = 1e30;

/// Other tools save numbers in single precision. Differences this small do not count as edits.
const TOLERANCE: f64 = 1e-5;

/// A Light Source, but for its place and direction. Its class is Infinite Light without `reach`,
/// Spot Light with `lobe`, and otherwise Positional Light.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct DrmLight {
    version: u32,
    written: Signature,
    pub apply_to_children: bool,
    pub override_positional_lights: bool,
    pub override_infinite_lights: bool,
    pub active_light_value: bool,
    pub ambient: [f64; 3],
    pub diffuse: [f64; 3],
    pub specular: [f64; 3],
    /// An EDCS label, such as `SUN`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub classification: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reach: Option<Reach>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lobe: Option<Lobe>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reach {
    pub radius: f64,
    /// Constant, linear and quadratic.
    pub attenuation_factors: [f64; 3],
}

/// Each pair is horizontal, then vertical.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lobe {
    /// Full angles, not half angles, in radians.
    pub widths: [f64; 2],
    pub drop_off_rates: [f64; 2],
    /// In the space of a SceneGraph3D light's `position`. In glTF it is the node's +Y.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub vertical_axis: Option<[f64; 3]>,
}

/// The numbers that define a light in the other format. They are stored on export, and a difference
/// on import shows that the light was edited in between.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Signature([f64; 9]);

/// The shape of the region that another format's light shines on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Spread {
    Directional,
    Point,
    /// With its full angle, in radians.
    Spot(f64),
}

impl Signature {
    /// `on` is the file's own switch: `active`, or a node's visibility, but not an intensity of 0.
    pub fn new(light: &NativeLight, spread: Spread, on: bool) -> Self {
        let range = light.range.filter(|&range| range < ENDLESS).unwrap_or(0.0);
        let (range, angle) = match spread {
            Spread::Directional => (0.0, -1.0),
            Spread::Point => (range, 0.0),
            Spread::Spot(angle) => (range, angle),
        };
        let (law, strength) = match light.law {
            Law::Constant(factor) => (0.0, factor),
            Law::Linear => (1.0, 1.0),
            Law::InverseSquare { intensity, .. } => (2.0, intensity),
        };
        let ([red, green, blue], core) = (light.colour, light.fade.map_or(0.0, |fade| fade.inner));
        Self([red, green, blue, law, strength, range, angle, core, on.into()])
    }

    fn matches(&self, other: &Self) -> bool {
        self.0.into_iter().zip(other.0).all(close)
    }
}

impl DrmLight {
    /// `colours` are ambient, diffuse and specular. They and `on` are as the scene has them now.
    pub fn new(
        light: LightSource<'_>,
        colours: [[f64; 3]; 3],
        on: bool,
        written: Signature,
    ) -> Self {
        let [ambient, diffuse, specular] = colours;
        let lobe = |spot: SpotLight<'_>| {
            let lobe = spot.lobe_data()?;
            Some(Lobe {
                widths: [lobe.horizontal_width(), lobe.vertical_width()],
                drop_off_rates: [spot.horizontal_drop_off_rate(), spot.vertical_drop_off_rate()],
                vertical_axis: None,
            })
        };
        Self {
            version: VERSION,
            written,
            apply_to_children: light.apply_to_children(),
            override_positional_lights: light.override_positional_lights(),
            override_infinite_lights: light.override_infinite_lights(),
            active_light_value: on,
            ambient,
            diffuse,
            specular,
            classification: light.classification().map(Into::into),
            reach: BasePositionalLight::new(*light).map(|light| Reach {
                radius: light.radius(),
                attenuation_factors: light.attenuation_factors(),
            }),
            lobe: SpotLight::new(*light).and_then(lobe),
        }
    }

    /// A light as other formats have them: for the whole scene, and with one colour.
    pub fn global(
        colour: [f64; 3],
        on: bool,
        reach: Option<Reach>,
        lobe: Option<Lobe>,
        written: Signature,
    ) -> Self {
        Self {
            version: VERSION,
            written,
            apply_to_children: false,
            override_positional_lights: false,
            override_infinite_lights: false,
            active_light_value: on,
            ambient: [0.0; 3],
            diffuse: colour,
            specular: colour,
            classification: None,
            reach,
            lobe,
        }
    }

    /// The fields that an export stored, unless they are of another version or hold values that the
    /// DRM forbids.
    pub fn from_json(value: &Value) -> Option<Self> {
        Self::deserialize(value).ok().filter(|light| light.version == VERSION && light.is_legal())
    }

    /// Whether a light is unchanged since these fields were exported with it. If it was edited,
    /// they are stale and must be ignored.
    pub fn describes(&self, light: &Signature) -> bool {
        self.written.matches(light)
    }

    /// Whether their fields differ only by rounding.
    pub fn is_like(&self, other: &Self) -> bool {
        self.flags() == other.flags()
            && self.numbers().zip(other.numbers()).all(close)
            && self.classification == other.classification
    }

    fn flags(&self) -> [bool; 6] {
        [
            self.apply_to_children,
            self.override_positional_lights,
            self.override_infinite_lights,
            self.active_light_value,
            self.reach.is_some(),
            self.lobe.is_some(),
        ]
    }

    fn numbers(&self) -> impl Iterator<Item = f64> {
        let reach =
            self.reach.iter().flat_map(|it| it.attenuation_factors.into_iter().chain([it.radius]));
        let lobe = self.lobe.iter().flat_map(|it| it.widths.into_iter().chain(it.drop_off_rates));
        [self.ambient, self.diffuse, self.specular].into_iter().flatten().chain(reach).chain(lobe)
    }

    fn is_legal(&self) -> bool {
        let within = |values: &[f64], most: f64| values.iter().all(|v| (0.0..=most).contains(v));
        let is_listed = |label: &str| {
            let tag = [("tag".into(), label.into())];
            pack_fields(Class::ClassificationData, &tag, &mut Vec::new()).is_ok()
        };
        within([self.ambient, self.diffuse, self.specular].as_flattened(), 1.0)
            && self.classification.as_deref().is_none_or(is_listed)
            && self.reach.map_or(self.lobe.is_none(), |reach| {
                within(&[reach.radius], f32::MAX.into())
                    && within(&reach.attenuation_factors, f64::MAX)
            })
            && self.lobe.is_none_or(|lobe| {
                within(&lobe.widths, std::f64::consts::TAU)
                    && within(&lobe.drop_off_rates, f64::MAX)
            })
    }
}

fn close((a, b): (f64, f64)) -> bool {
    (a - b).abs() <= TOLERANCE * a.abs().max(b.abs())
}
