//! The numbers behind a Colour.

use std::hash::{Hash, Hasher};

use crate::graph::{ColourData, Object};
use crate::scene::expression::Variables;
use crate::schema::Class;

/// A surface's colours, each as red, green and blue. Every number is from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Paint {
    /// The Diffuse Colour, or else the Ambient Colour.
    pub diffuse: [f64; 3],
    /// The Ambient Colour, or else the Diffuse Colour.
    pub ambient: [f64; 3],
    /// The Specular Colour, or black.
    pub specular: [f64; 3],
    /// The Emissive Colour, or black.
    pub emissive: [f64; 3],
    /// 1 less the Translucency.
    pub opacity: f64,
}

impl Paint {
    /// What a surface with no Colour has.
    pub(crate) const WHITE: Self = Self {
        diffuse: [1.0; 3],
        ambient: [1.0; 3],
        specular: [0.0; 3],
        emissive: [0.0; 3],
        opacity: 1.0,
    };

    /// `parts` is the Primitive Colour that `colour` holds or selects.
    pub(super) fn new(colour: Object<'_>, parts: Object<'_>, variables: &Variables) -> Self {
        let intensity = variables.driven(colour, "intensity_level", "intensity_level_index");
        let rgb = |class| {
            let data = parts.component(class)?.components().find_map(ColourData::new)?;
            Some(variables.rgb(data).map(|part| share(part * intensity.unwrap_or(1.0))))
        };
        let (diffuse, ambient) = (rgb(Class::DiffuseColour), rgb(Class::AmbientColour));
        let translucency = (colour.component(Class::Translucency))
            .and_then(|it| variables.driven(it, "translucency_value", "expression_index"));
        Self {
            diffuse: diffuse.or(ambient).unwrap_or_default(),
            ambient: ambient.or(diffuse).unwrap_or_default(),
            specular: rgb(Class::SpecularColour).unwrap_or_default(),
            emissive: rgb(Class::EmissiveColour).unwrap_or_default(),
            opacity: 1.0 - translucency.map_or(0.0, share),
        }
    }
}

/// It is never NaN or −0, so that paints are equal just when their bits are.
pub(super) fn share(number: f64) -> f64 {
    if number > 0.0 { number.min(1.0) } else { 0.0 }
}

impl Eq for Paint {}

impl Hash for Paint {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self { diffuse, ambient, specular, emissive, opacity } = *self;
        [diffuse, ambient, specular, emissive].map(|rgb| rgb.map(f64::to_bits)).hash(state);
        opacity.to_bits().hash(state);
    }
}
