//! Applies Control Links to the fields that they drive. Where an Expression's value is unknown,
//! the stored field decides.

use super::expression::Variables;
use crate::graph::{ColourData, Location, Object, ReferenceVector};
use crate::schema::Class;

/// The classes whose Control Links are applied here.
const DRIVEN: [Class; 4] =
    [Class::LsrTransformationStep, Class::ReferenceVector, Class::ColourData, Class::Location];

/// The Control Links by which a Variable can change a primitive's shape or what passes it.
pub(crate) const SHAPING_LINKS: [Class; 7] = [
    Class::ColourIndexControlLink,
    Class::Lsr3dLocationControlLink,
    Class::PolygonControlLink,
    Class::PropertySetIndexControlLink,
    Class::ReferenceVectorControlLink,
    Class::TextureCoordinateControlLink,
    Class::TranslucencyControlLink,
];

/// What leads to [`DRIVEN`], from the outside in. A search only goes down the list, so it ends.
const LEVELS: [&[Class]; 5] = [
    &[Class::LightSource, Class::Transformation, Class::Polyhedron],
    &[Class::PrimitiveGeometry],
    &[
        Class::LsrTransformationStep,
        Class::LobeData,
        Class::AmbientColour,
        Class::DiffuseColour,
        Class::SpecularColour,
        Class::Vertex,
        Class::VolumeExtent,
    ],
    &[Class::ReferenceVector],
    &[Class::ColourData, Class::Location],
];

fn is_among(object: Object<'_>, classes: &[Class]) -> bool {
    classes.iter().any(|&class| object.is_a(class))
}

impl Variables {
    #[inline(always)]
    pub fn coordinate(&self, location: Location<'_>) -> [f64; 3] {
        self.drive(*location, location.coordinate())
    }

    pub fn unit_vector(&self, vector: ReferenceVector<'_>) -> [f64; 3] {
        self.drive(*vector, vector.unit_vector())
    }

    pub fn rgb(&self, colour: ColourData<'_>) -> [f64; 3] {
        crate::graph::to_rgb(colour.class(), self.drive(*colour, colour.coordinates()))
    }

    /// The angle, factor or distance of an LSR Transformation Step, within its link's bounds.
    pub fn amount(&self, step: Object<'_>, stored: f64) -> f64 {
        let Some(link) = step.component(Class::ControlLink) else { return stored };
        let Some(value) = self.selected(link, "expression_index") else { return stored };
        let value =
            self.selected(link, "lower_expression_index").map_or(value, |lower| value.max(lower));
        self.selected(link, "upper_expression_index").map_or(value, |upper| value.min(upper))
    }

    /// The first part of a light, Transformation or primitive whose stored field decides because
    /// its Control Link has no known value. A light's own switch is not such a part.
    pub fn assumed<'a>(&self, owner: Object<'a>) -> Option<Object<'a>> {
        let level = LEVELS.iter().position(|classes| is_among(owner, classes))?;
        let is_unknown = |link: Object<'_>| {
            let mut indices = link.class().fields().members().iter().skip(1).map(|it| it.name);
            indices
                .any(|index| link.integer(index) != Some(0) && self.selected(link, index).is_none())
        };
        if is_among(owner, &DRIVEN) && owner.component(Class::ControlLink).is_some_and(is_unknown) {
            return Some(owner);
        }
        let is_lower = |part: &Object<'_>| LEVELS[level + 1..].iter().any(|it| is_among(*part, it));
        // A primitive's or Vertex's own vectors, such as normals, do not say where it is.
        let is_normal = |part: &Object<'_>| {
            part.is_a(Class::ReferenceVector) && is_among(owner, &[Class::Polygon, Class::Vertex])
        };
        let mut parts = owner.components().filter(|part| is_lower(part) && !is_normal(part));
        parts.find_map(|part| self.assumed(part))
    }

    /// A numeric field, or the Expression that `index_field` of the object's link selects for it.
    pub fn driven(&self, object: Object<'_>, field: &str, index_field: &str) -> Option<f64> {
        let link = object.component(Class::ControlLink);
        link.and_then(|link| self.selected(link, index_field))
            .or_else(|| object.field(field)?.as_f64())
    }

    /// The value of the Expression that an index field of `link` selects.
    pub fn selected(&self, link: Object<'_>, index_field: &str) -> Option<f64> {
        self.evaluate(link.selected_expression(index_field)?)
    }

    /// Such a link's fields are its description, then an index for each of the three numbers.
    #[inline(always)]
    fn drive(&self, driven: Object<'_>, [a, b, c]: [f64; 3]) -> [f64; 3] {
        let Some(link) = driven.component(Class::ControlLink) else { return [a, b, c] };
        let nth = |n: usize| self.selected(link, link.class().fields().members().get(n)?.name);
        [nth(1).unwrap_or(a), nth(2).unwrap_or(b), nth(3).unwrap_or(c)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_is_assumed_until_its_variable_has_a_value() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/primitives/cranes.drm");
        let document = crate::open(path).unwrap();
        let named = |name| document.transmittal().find(name).unwrap();
        for (owner, part, variable) in [("jib", "slew", "turn"), ("lamp", "tint", "red")] {
            assert_eq!(Variables::default().assumed(named(owner)), Some(named(part)));
            let known = Variables::from_iter([(named(variable).handle(), 0.5)]);
            assert_eq!(known.assumed(named(owner)), None);
        }
    }
}
