//! What an export leaves out, as one loss for each reason.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::graph::{Handle, Loss, Object, Transmittal, Treatment};
use crate::scene::Scene;
use crate::schema::Class;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Omission {
    Unselected,
    Invisible,
    NoArea,
    LightPoint,
    Feature,
    Table,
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
            Self::Feature => ("features", "feature", "left out: only geometry is exported"),
            Self::Table => {
                ("tables", "data table", "left out: grids and tables have no counterpart")
            }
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
                "left out where it is a primitive's own",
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
                "left out: a texture must be readable, flat, and 8-bit RGB, RGBA or luminance",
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
        }
    }

    /// Why an object is left out, if it alone shows that.
    fn of(object: Object<'_>) -> Option<Self> {
        let classes = [
            (Class::PrimitiveFeature, Self::Feature),
            (Class::PropertyGrid, Self::Table),
            (Class::PropertyTable, Self::Table),
            (Class::PropertyValue, Self::Property),
            (Class::Sound, Self::Sound),
            (Class::CameraPoint, Self::Camera),
            (Class::ControlLink, Self::Control),
            (Class::LegalConstraints, Self::Restriction),
            (Class::SecurityConstraints, Self::Restriction),
            (Class::GeometryTopologyHierarchy, Self::Topology),
            (Class::CollisionVolume, Self::Aid),
            (Class::GeometricCentre, Self::Aid),
            (Class::ContactPoint, Self::Aid),
            (Class::AttachmentPoint, Self::Aid),
            (Class::AnimationBehaviour, Self::Behaviour),
            (Class::StampBehaviour, Self::Behaviour),
            (Class::ConformalBehaviour, Self::Behaviour),
            (Class::ClassificationData, Self::Classification),
            (Class::ColourShininess, Self::Shininess),
            (Class::RenderingProperties, Self::Wireframe),
        ];
        let (_, omission) = classes.into_iter().find(|&(class, _)| object.is_a(class))?;
        let is_lost = match object.class() {
            // A switch is among the losses of its light.
            Class::LightSourceControlLink => false,
            Class::SecurityConstraints => object.label("classification") != Some("UNCLASSIFIED"),
            Class::ClassificationData => {
                object.aggregates().any(|it| it.is_a(Class::PrimitiveGeometry))
            }
            Class::RenderingProperties => object.field("style")?.contains("WIREFRAME"),
            _ => true,
        };
        is_lost.then_some(omission)
    }
}

/// For each reason, the first object and all of them.
#[derive(Default)]
pub(super) struct Omissions(BTreeMap<Omission, (Handle, FxHashSet<Handle>)>);

impl Omissions {
    pub fn note(&mut self, omission: Omission, object: Handle) {
        self.0.entry(omission).or_insert((object, FxHashSet::default())).1.insert(object);
    }

    /// Notes all that the walk through the scenes does not meet.
    pub fn survey(&mut self, scene: &Scene<'_>, is_texture: impl Fn(Object<'_>) -> bool + Sync) {
        let reached: FxHashSet<_> = scene.branches().iter().map(|it| it.object.handle()).collect();
        let omission = |object: Object<'_>| match object.class() {
            Class::Image if !is_texture(object) => Some(Omission::UnusedImage),
            Class::Image => {
                (object.integer("level_count") > Some(1)).then_some(Omission::MipLevels)
            }
            class
                if class == Class::GeometryModelInstance
                    || object.is_a(Class::AggregateGeometry) =>
            {
                (!reached.contains(&object.handle())).then_some(Omission::Unselected)
            }
            _ => Omission::of(object),
        };
        let objects = scene.transmittal().par_objects();
        let found: Vec<_> = objects.filter_map(|it| Some((omission(it)?, it.handle()))).collect();
        found.into_iter().for_each(|(omission, object)| self.note(omission, object));
    }

    pub fn losses(self, transmittal: &Transmittal) -> Vec<Loss> {
        let loss = |(omission, (first, all)): (Omission, (Handle, FxHashSet<_>))| {
            let (kind, what, fate) = omission.words();
            let treatment = match omission {
                Omission::Control | Omission::MappingMethod | Omission::Wireframe => {
                    Treatment::Approximated
                }
                _ => Treatment::Dropped,
            };
            let message = match all.len() {
                1 => format!("this {what} is {fate}"),
                count => format!("{count} {what}s, such as this, are {fate}"),
            };
            Loss::new(kind, treatment, Some(transmittal.id(first).to_string()), message)
        };
        self.0.into_iter().map(loss).collect()
    }
}
