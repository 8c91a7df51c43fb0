//! Which objects an export has taken its content from. All others are [omissions](super::omissions),
//! so a class that nobody thought of is reported rather than lost.

use super::hierarchy::name;
use crate::graph::{Handle, Object, Transmittal};
use crate::schema::{Class, Role};

/// What an export did with an object. A later one overrules an earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Use {
    /// Nothing that holds it was consumed.
    Unmet,
    /// Something that holds it was consumed without it.
    PassedOver,
    /// It was left out for a reason that is already noted.
    Noted,
    Consumed,
}

/// By handle.
pub(super) struct Consumed(Vec<Use>);

impl Consumed {
    pub fn new(transmittal: &Transmittal) -> Self {
        Self(vec![Use::Unmet; transmittal.handle_count() as usize])
    }

    pub fn of(&self, object: Object<'_>) -> Use {
        self.0[object.handle().index()]
    }

    pub fn note(&mut self, object: Handle) {
        self.raise(object, Use::Noted);
    }

    /// Adds an object, and all that is read along with it. Each is looked into only once.
    pub fn add(&mut self, object: Object<'_>) {
        let mut open = smallvec::SmallVec::<[_; 16]>::new();
        open.extend(self.raise(object.handle(), Use::Consumed).then_some(object));
        while let Some(owner) = open.pop() {
            let mut sides = [false; 2];
            let mut meet = |part: Object<'_>, is_read| {
                self.raise(part.handle(), if is_read { Use::Consumed } else { Use::PassedOver })
                    && is_read
            };
            for relation in owner.component_relations() {
                let Some(part) = relation.to.object() else { continue };
                let is_read = match part.class() {
                    Class::InlineColour | Class::ColourIndex => paints(part, &mut sides),
                    _ => is_read(owner, part),
                };
                open.extend(meet(part, is_read).then_some(part));
                // A link object chooses among branches. Those that are not chosen are counted.
                if let Some(link) = relation.link_object() {
                    let is_read = !link.is_a(Class::ClassificationData) || names(link, part);
                    open.extend(meet(link, is_read).then_some(link));
                }
            }
            if matches!(owner.class(), Class::ColourIndex | Class::PropertySetIndex) {
                open.extend(owner.associates().filter(|&group| meet(group, true)));
            } else if owner.is_a(Class::GeometryRepresentation) {
                let links = owner.relations(Role::Associate).filter_map(|it| it.link_object());
                for link in links {
                    meet(link, link.is_a(Class::ModelInstanceTemplateIndex));
                }
            }
        }
    }

    /// Whether that is news.
    fn raise(&mut self, object: Handle, usage: Use) -> bool {
        let known = &mut self.0[object.index()];
        std::mem::replace(known, usage.max(*known)) < usage
    }
}

/// Whether the export reads a component whenever it reads its owner. Branches, primitives, lights
/// and textures are not among these: each is added when it is really used.
fn is_read(owner: Object<'_>, part: Object<'_>) -> bool {
    const READ: &[Class] = &[
        // Shapes and places.
        Class::Vertex,
        Class::Location,
        Class::VolumeExtent,
        Class::MeshFaceTable,
        Class::Axis,
        Class::PropertyCharacteristic,
        Class::Transformation,
        Class::LsrTransformationStep,
        Class::Local4x4,
        Class::World3x3,
        Class::Expression,
        // Looks.
        Class::ColourData,
        Class::PrimitiveColour,
        Class::AmbientColour,
        Class::DiffuseColour,
        Class::SpecularColour,
        Class::EmissiveColour,
        Class::Translucency,
        Class::PresentationDomain,
        Class::RenderingProperties,
        Class::ColourTable,
        Class::PropertySetIndex,
        Class::PropertySetTable,
        Class::PropertySet,
        Class::LightRenderingBehaviour,
        // A light's own losses cover these.
        Class::LobeData,
        Class::LightSourceControlLink,
        // Structure, whose parts are judged one by one.
        Class::Library,
        Class::SeparatingPlaneRelations,
    ];
    match part.class() {
        Class::ReferenceVector if owner.is_a(Class::Vertex) || owner.is_a(Class::Polygon) => {
            matches!(part.label("vector_type"), Some("RENDERING_NORMAL" | "FACE_NORMAL"))
        }
        Class::ReferenceVector => {
            owner.is_a(Class::Ellipse) || !owner.is_a(Class::GeometryRepresentation)
        }
        Class::ClassificationData => {
            let has_name = [Class::GeometryHierarchy, Class::LightSource];
            has_name.into_iter().any(|class| owner.is_a(class)) && names(part, owner)
        }
        Class::Identification => !owner.is_a(Class::TransmittalRoot),
        _ => READ.iter().any(|&class| part.is_a(class)),
    }
}

/// Whether a Colour is the first of its owner's for the front or the back. `sides` are those that
/// have one.
fn paints(colour: Object<'_>, sides: &mut [bool; 2]) -> bool {
    // One for sensors competes with no other, and is counted by its Presentation Domain.
    let domain = colour.component(Class::PresentationDomain);
    if domain.and_then(|it| it.field("presentation_domain")).is_some_and(|it| !it.contains("OTW")) {
        return true;
    }
    let maps = |label| colour.field("colour_mapping").is_some_and(|it| it.contains(label));
    let front = maps("FRONT_PRIMARY") || maps("PRIMARY_LIGHT_RENDERING_BEHAVIOUR");
    let before = *sides;
    *sides = [before[0] || front, before[1] || maps("BACK_PRIMARY")];
    *sides != before
}

/// Whether a Classification Data gives an object's node its name.
fn names(classification: Object<'_>, object: Object<'_>) -> bool {
    classification.label("tag").is_some_and(|label| name(object).starts_with(label))
}
