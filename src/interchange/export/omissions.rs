//! What an export leaves out, as one loss for each reason.
//!
//! Every object that was not [consumed](super::consumed) is counted here, itself or as a part of
//! another, unless [`is_no_loss`] excuses it.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::consumed::{Consumed, Use};
use super::stage::StagedLight;
use crate::graph::{Handle, Loss, Object, Transmittal, Treatment};
use crate::interchange::scenegraph::only_recorded;
use crate::scene::Scene;
use crate::schema::Class;
use crate::wording::Count;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Omission {
    Unselected,
    Invisible,
    NoArea,
    LightPoint,
    FaultyLightPoint,
    LightPointShape,
    Feature,
    Table,
    Column,
    Property,
    Sound,
    Camera,
    Restriction,
    Topology,
    Aid,
    Behaviour,
    Classification,
    Shininess,
    Wireframe,
    MipLevels,
    Control,
    Colour,
    UnusedImage,
    ImageFormat,
    Projection,
    MappingMethod,
    VertexFinish,
    Flags,
    Sensor,
    Supplement,
    /// What no other heading covers.
    Other(&'static str),
}

impl Omission {
    /// The loss's kind, what is counted, and what becomes of each.
    fn words(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Unselected => (
                "unselected",
                "geometry group",
                "in no exported scene: an alternative that was not chosen, or part of a Model that stands nowhere",
            ),
            Self::Invisible => {
                ("invisible", "primitive", "left out: invisible, inactive or only for sensors")
            }
            Self::NoArea => ("degenerate", "surface", "left out for having no area"),
            Self::LightPoint => (
                "light-points",
                "primitive",
                "left out: Light Rendering Properties have no counterpart",
            ),
            Self::FaultyLightPoint => {
                ("light-points", "primitive", "left out for having light points that are not valid")
            }
            Self::LightPointShape => {
                ("light-points", "shape", "exported as one light point, at the centroid")
            }
            Self::Feature => ("features", "feature", "left out: only geometry is exported"),
            Self::Table => (
                "tables",
                "data table",
                "left out: only a grid that is the ground has a counterpart",
            ),
            Self::Column => (
                "tables",
                "Table Property Description",
                "left out: only the heights of terrain are exported",
            ),
            Self::Property => {
                ("properties", "Property Value", "left out: only appearance is exported")
            }
            Self::Sound => ("sounds", "sound", "left out"),
            Self::Camera => ("cameras", "Camera Point", "left out"),
            Self::Restriction => (
                "restrictions",
                "security or legal marking",
                "left out, so mark the output yourself",
            ),
            Self::Topology => ("topology", "topology group", "left out"),
            Self::Aid => ("simulation-aids", "collision volume or marked point", "left out"),
            Self::Behaviour => (
                "behaviours",
                "animation, stamp or conformal behaviour",
                "left out: the scene is still",
            ),
            Self::Classification => (
                "classifications",
                "Classification Data item",
                "left out: only one that names a node is kept",
            ),
            Self::Shininess => ("shininess", "Colour Shininess value", "left out"),
            Self::Wireframe => ("wireframe", "wireframe style", "drawn solid"),
            Self::MipLevels => ("mip-levels", "texture", "exported with only the first MIP level"),
            Self::Control => ("control-links", "control link", "fixed in the current state"),
            Self::Colour => ("colours", "Colour", "left out for leading to no Primitive Colour"),
            Self::UnusedImage => {
                ("images", "image", "left out: not the texture of anything exported")
            }
            Self::ImageFormat => (
                "images",
                "image",
                "left out: a texture must be readable, flat, and RGB, RGBA or luminance of up to 16 bits",
            ),
            Self::Projection => (
                "texture-mapping",
                "Image Mapping Function",
                "left out where a Vertex has no Texture Coordinate",
            ),
            Self::MappingMethod => (
                "texture-mapping",
                "Image Mapping Function",
                "drawn without blending the image with a colour",
            ),
            Self::VertexFinish => (
                "vertex-colour",
                "surface",
                "drawn with only the diffuse colours of the Vertices differing",
            ),
            Self::Flags => ("polygon-flags", "Polygon", "exported without flags"),
            Self::Sensor => (
                "sensors",
                "Presentation Domain",
                "left out: only the view out of the window is exported",
            ),
            Self::Supplement => {
                ("records", "Identification", "left out, supplemental information included")
            }
            Self::Other(class) => ("other", class, "left out for having no counterpart"),
        }
    }

    /// The heading that an object is counted under, if any.
    fn of(object: Object<'_>, usage: Use) -> Option<Self> {
        let among = |headings: &[(Class, Self)]| {
            headings.iter().find(|&&(class, _)| object.is_a(class)).map(|&(_, heading)| heading)
        };
        let other = Self::Other(object.class().name());
        match usage {
            Use::Consumed => Self::of_consumed(object),
            Use::Noted => None,
            _ if is_no_loss(object) => None,
            Use::PassedOver => among(CONTENT).or_else(|| among(DETAILS)).or(Some(other)),
            Use::Unmet => {
                let is_part = object.class().is_link() || object.aggregates().next().is_some();
                among(CONTENT).or((!is_part).then_some(other))
            }
        }
    }

    /// What is lost of an object that the export took something from.
    fn of_consumed(object: Object<'_>) -> Option<Self> {
        let has = |field, label| object.field(field).is_some_and(|set| set.contains(label));
        match object.class() {
            Class::Image if object.integer("level_count") > Some(1) => Some(Self::MipLevels),
            Class::RenderingProperties if has("style", "WIREFRAME") => Some(Self::Wireframe),
            Class::PresentationDomain if !has("presentation_domain", "OTW") => Some(Self::Sensor),
            Class::Polygon => {
                let flags = object.field("polygon_flags")?;
                let read = ["CONCAVE", "INVISIBLE"].iter().filter(|flag| flags.contains(flag));
                (flags.bits().count_ones() as usize > read.count()).then_some(Self::Flags)
            }
            Class::Identification => {
                let text = object.text("supplemental_information");
                (!text.is_empty() && only_recorded(&text).is_none()).then_some(Self::Supplement)
            }
            _ => None,
        }
    }
}

/// What is counted wherever it is, even as a part of something else that is left out.
const CONTENT: &[(Class, Omission)] = &[
    (Class::AggregateGeometry, Omission::Unselected),
    (Class::GeometryModelInstance, Omission::Unselected),
    (Class::PrimitiveFeature, Omission::Feature),
    (Class::FeatureModelInstance, Omission::Feature),
    (Class::DataTable, Omission::Table),
    (Class::Image, Omission::UnusedImage),
    (Class::Sound, Omission::Sound),
    (Class::LegalConstraints, Omission::Restriction),
    (Class::SecurityConstraints, Omission::Restriction),
];

/// What is counted where its owner is exported.
const DETAILS: &[(Class, Omission)] = &[
    (Class::PropertyValue, Omission::Property),
    (Class::TablePropertyDescription, Omission::Column),
    (Class::CameraPoint, Omission::Camera),
    (Class::ControlLink, Omission::Control),
    (Class::GeometryTopologyHierarchy, Omission::Topology),
    (Class::CollisionVolume, Omission::Aid),
    (Class::GeometricCentre, Omission::Aid),
    (Class::ContactPoint, Omission::Aid),
    (Class::AttachmentPoint, Omission::Aid),
    (Class::AnimationBehaviour, Omission::Behaviour),
    (Class::StampBehaviour, Omission::Behaviour),
    (Class::ConformalBehaviour, Omission::Behaviour),
    (Class::ClassificationData, Omission::Classification),
    (Class::ColourShininess, Omission::Shininess),
];

/// The only objects that may go uncounted, with their parts. The manual has the same list.
fn is_no_loss(object: Object<'_>) -> bool {
    let is_any = |classes: &[Class]| classes.iter().any(|&class| object.is_a(class));
    let is_in = |class| object.aggregates().any(|owner| owner.is_a(class));
    match object.class() {
        // The DRM demands these of every transmittal, so none could be exported without loss.
        Class::Identification | Class::DataQuality | Class::TransmittalSummary => true,
        Class::SecurityConstraints => object.label("classification") == Some("UNCLASSIFIED"),
        _ if object.is_a(Class::BaseTimeData) => is_in(Class::TransmittalRoot),
        Class::Citation | Class::Keywords | Class::ResponsibleParty | Class::RoleData => true,
        // An import made it, for a scene without geometry.
        Class::Point => object.aggregates().any(Object::is_placeholder),
        // These only repeat or index what is elsewhere, which is judged there.
        _ => is_any(&[
            Class::SpatialExtent,
            Class::BoundingVolume,
            Class::BaseSummaryItem,
            Class::InterfaceTemplate,
        ]),
    }
}

/// For each reason, the first object and their number.
type Counts = BTreeMap<Omission, (Handle, usize)>;

fn counted(mut counts: Counts, (omission, (object, more)): (Omission, (Handle, usize))) -> Counts {
    let (first, count) = counts.entry(omission).or_insert((object, 0));
    (*first, *count) = (object.min(*first), *count + more);
    counts
}

/// What was consumed, and for each reason the objects that were noted on the way.
pub(super) struct Omissions {
    consumed: Consumed,
    noted: BTreeMap<Omission, FxHashSet<Handle>>,
}

impl Omissions {
    pub fn new(transmittal: &Transmittal) -> Self {
        Self { consumed: Consumed::new(transmittal), noted: BTreeMap::new() }
    }

    pub fn note(&mut self, omission: Omission, object: Handle) {
        self.consumed.note(object);
        self.noted.entry(omission).or_default().insert(object);
    }

    pub fn consume(&mut self, object: Object<'_>) {
        self.consumed.add(object);
    }

    pub fn losses(mut self, scene: &Scene<'_>, lights: &[StagedLight<'_>]) -> Vec<Loss> {
        let transmittal = scene.transmittal();
        // A Model stands for itself in a scene of its own, and for its Geometry Model elsewhere.
        let branches = scene.branches().map(|branch| branch.object);
        let models = branches.clone().filter(|it| it.is_a(Class::GeometryModel));
        (transmittal.objects_of(Class::TransmittalRoot))
            .chain(branches)
            .chain(models.filter_map(Object::model))
            .chain(lights.iter().map(|staged| staged.light.source()))
            .for_each(|object| self.consumed.add(object));

        let heading = |it: Object<'_>| Some((Omission::of(it, self.consumed.of(it))?, it.handle()));
        let found = transmittal
            .par_objects()
            .filter_map(heading)
            .fold(Counts::new, |counts, (why, it)| counted(counts, (why, (it, 1))));
        let found =
            found.reduce(Counts::new, |counts, more| more.into_iter().fold(counts, counted));
        let noted =
            self.noted.iter().flat_map(|(&why, all)| all.iter().map(move |&it| (why, (it, 1))));
        let counts = noted.fold(found, counted);
        let loss = |(omission, (first, count)): (Omission, (Handle, usize))| {
            let (kind, what, fate) = omission.words();
            let treatment = match omission {
                Omission::Control
                | Omission::LightPointShape
                | Omission::VertexFinish
                | Omission::MappingMethod
                | Omission::Wireframe => Treatment::Approximated,
                _ => Treatment::Dropped,
            };
            let message = match (omission, count) {
                (_, 1) => format!("this {what} is {fate}"),
                (Omission::Other(_), _) => {
                    format!(
                        "{} of the class {what}, such as this, are {fate}",
                        Count(count, "object")
                    )
                }
                _ => format!("{}, such as this, are {fate}", Count(count, what)),
            };
            Loss::new(kind, treatment, Some(transmittal.id(first).to_string()), message)
        };
        counts.into_iter().map(loss).collect()
    }
}
