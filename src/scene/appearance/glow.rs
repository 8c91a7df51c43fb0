//! The colours of a light point.

use super::has_window;
use super::paint::share;
use crate::graph::{ColourData, Object};
use crate::scene::expression::Variables;
use crate::scene::{Path, Scene};
use crate::schema::Class;
use crate::space::Cause;

/// A colour of a light point. Every number is from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Glow {
    /// Red, green and blue: the Emissive Colour, or else the Diffuse, or else the Ambient.
    pub rgb: [f64; 3],
    /// A Colour Index's `intensity_level`, and 1 for an Inline Colour.
    pub intensity: f64,
}

impl Glow {
    pub(crate) const WHITE: Self = Self { rgb: [1.0; 3], intensity: 1.0 };
}

impl Scene<'_> {
    /// Whether Light Rendering Properties hold at the end of a path.
    pub(crate) fn is_light_point(&self, path: Path<'_>) -> bool {
        let (all, variables) = (self.appearances(), &self.placement(path.branch).variables);
        let own = || all.stated(path.primitive, variables);
        all.of(path.branch).is_light_point && !path.primitive.is_a(Class::PropertyGrid)
            || own().of_class(Class::LightRenderingProperties).next().is_some()
    }

    /// The Colour among a primitive's `attributes` that has a mapping, and is for the eye.
    pub(crate) fn glow(
        &self,
        attributes: &[Object<'_>],
        mapping: &str,
        variables: &Variables,
    ) -> Option<Result<Glow, Cause>> {
        let colour = *attributes.iter().find(|it| {
            it.is_a(Class::Colour)
                && it.field("colour_mapping").is_some_and(|it| it.contains(mapping))
                && it.component(Class::PresentationDomain).is_none_or(has_window)
        })?;
        let data = self.appearances().parts(colour, variables).and_then(|parts| {
            let classes = [Class::EmissiveColour, Class::DiffuseColour, Class::AmbientColour];
            classes
                .iter()
                .find_map(|&it| parts.component(it)?.components().find_map(ColourData::new))
        });
        let intensity = variables.driven(colour, "intensity_level", "intensity_level_index");
        let glow = data.map(|data| Glow {
            rgb: variables.rgb(data).map(share),
            intensity: intensity.map_or(1.0, share),
        });
        Some(glow.ok_or_else(|| Cause::new(format_args!("{colour} leads to no colour"))))
    }

    /// Whether an attribute is a Presentation Domain for other sensors than the eye.
    pub(crate) fn excludes_window(attribute: Object<'_>) -> bool {
        attribute.is_a(Class::PresentationDomain) && !has_window(attribute)
    }
}
