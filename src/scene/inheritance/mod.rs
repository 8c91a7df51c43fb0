//! Attribute inheritance, as the DRM's guide "Attribute Inheritance and Context" has it.
//!
//! The rules are here once. A scene applies them along each path, and lint to all the paths of an
//! object together.

mod in_effect;
mod stated;
mod tables;

pub(super) use self::in_effect::HandedDown;
pub(crate) use self::stated::Stated;
pub(crate) use self::tables::Tables;
use crate::graph::Object;
use crate::schema::Class;

/// The classes that are inherited. A Property Set Index is not, but stands for those of its set.
const ATTRIBUTES: [Class; 17] = [
    Class::BaseLodData,
    Class::ClassificationData,
    Class::Colour,
    Class::DataQuality,
    Class::ImageMappingFunction,
    Class::LegalConstraints,
    Class::LightRenderingProperties,
    Class::PerimeterData,
    Class::PresentationDomain,
    Class::PropertyDescription,
    Class::PropertyTable,
    Class::PropertyTableReference,
    Class::PropertyValue,
    Class::RenderingPriorityLevel,
    Class::RenderingProperties,
    Class::SecurityConstraints,
    Class::TimeConstraintsData,
];

/// What an object hands down to the geometry or features below it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum HandsDown {
    Nothing,
    AllButClassification,
    All,
}

impl HandsDown {
    pub fn of(object: Object<'_>) -> Self {
        use Class::*;
        let is_union = object.is_a(UnionOfGeometry) || object.is_a(UnionOfFeatures);
        match object.class() {
            // A Model varies by its Variables alone.
            GeometryModelInstance | FeatureModelInstance => Self::Nothing,
            _ if is_union
                && object.label("union_reason") == Some("COLLECTION_OF_CLASSIFIED_OBJECTS") =>
            {
                Self::All
            }
            SeparatingPlaneRelations => Self::AllButClassification,
            _ if object.is_a(GeometryRepresentation) || object.is_a(FeatureRepresentation) => {
                Self::AllButClassification
            }
            _ => Self::Nothing,
        }
    }
}

/// Whether the link object of each branch of an organiser counts as a component of that branch.
fn lends_links(organiser: Object<'_>) -> bool {
    use Class::*;
    matches!(
        organiser.class(),
        ClassificationRelatedGeometry
            | ClassificationRelatedFeatures
            | TimeRelatedGeometry
            | TimeRelatedFeatures
    )
}

/// The link object that `organiser` lends to `branch`.
pub(super) fn lent_link<'a>(organiser: Object<'a>, branch: Object<'a>) -> Option<Object<'a>> {
    let mut relations = lends_links(organiser).then(|| branch.aggregate_relations())?;
    relations.find(|relation| relation.to.object() == Some(organiser))?.link_object()
}
