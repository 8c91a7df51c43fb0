//! Light points as coloured corners, with a record of all else that they are.

use glam::{DAffine3, DVec3};
use rustc_hash::FxHashMap;
use serde_json::json;
use xxhash_rust::xxh3::xxh3_128;

use super::frame::finite_bounds;
use super::hierarchy::word_id;
use super::omissions::{Omission, Omissions};
use super::stage::{Material, Mesh, Stage};
use super::submesh::Corner;
use crate::graph::{Loss, Object, ReferenceVector, Treatment};
use crate::interchange::light_points::{
    Colour, Kind, LightPointSet, PARTS, Part, Primitive, triple,
};
use crate::light::State;
use crate::light::points::{Fitting, Glow};
use crate::scene::{BranchId, Paint, Path, Scene, Space};
use crate::schema::Class;
use crate::wording::Rounded;

/// In radians. An axis that leans less has lost nothing.
const UPRIGHT: f64 = 0.001;

/// Whether the format has a place for light points.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LightPoints {
    Kept,
    LeftOut,
}

/// The light points of one primitive, of which there is at least one.
pub(super) struct Luminous {
    pub corners: Vec<Corner>,
    id: Option<String>,
    kind: Kind,
}

/// The record of the light points of one submesh, so far.
#[derive(Default)]
pub(super) struct Gathered {
    set: LightPointSet,
    /// Indices into its kinds, by a digest of their content.
    known: FxHashMap<u128, usize>,
}

impl Luminous {
    /// Points have no normals, so viewers show their colours unlit.
    pub const MATERIAL: Material =
        Material { paint: Paint::WHITE, is_translucent: false, is_two_sided: false, texture: None };

    /// Notes what it cannot keep. `None` if that is all of it.
    pub fn new(
        scene: &Scene<'_>,
        fitting: &Fitting<'_>,
        space: Space<'_>,
        omissions: &mut Omissions,
    ) -> Option<Self> {
        let primitive = fitting.path.primitive;
        let Some(kind) = kind(fitting, space) else {
            omissions.note(Omission::FaultyLightPoint, primitive.handle());
            return None;
        };
        omissions.consume(primitive);
        luminous_attributes(scene, fitting.path).for_each(|it| omissions.consume(it));
        let is_counted = primitive.is_a(Class::Arc) && primitive.integer("count") > Some(0);
        if !(is_counted || primitive.is_a(Class::Point) || primitive.is_a(Class::Line)) {
            omissions.note(Omission::LightPointShape, primitive.handle());
        }
        let colour = Some(kind.shown().as_vec3().extend(1.0).to_array());
        let corner = |&position| Corner { position, normal: None, colour, coordinates: None };
        let corners: Vec<_> = fitting.places.iter().map(corner).collect();
        (!corners.is_empty()).then(|| Self { corners, id: word_id(primitive), kind })
    }
}

/// The Light Rendering Properties and Colours that a branch hands down.
pub(super) fn inherited<'s>(scene: &Scene<'s>, branch: BranchId) -> Vec<Object<'s>> {
    let path = Path { row: 0, branch, primitive: scene.branch(branch).object };
    luminous_attributes(scene, path).collect()
}

fn luminous_attributes<'s>(scene: &Scene<'s>, path: Path<'s>) -> impl Iterator<Item = Object<'s>> {
    let attributes = scene.attributes(path).into_iter();
    attributes.filter(|it| it.is_a(Class::LightRenderingProperties) || it.is_a(Class::Colour))
}

/// `None` unless it is valid, and an import would accept it.
fn kind(fitting: &Fitting<'_>, space: Space<'_>) -> Option<Kind> {
    let state = Some(fitting.state()).filter(|&state| state != State::Invalid)?;
    let mut properties = part(fitting.properties, fitting.path.primitive, space)?;
    properties.fields.insert("active_light_value".into(), (state == State::On).into());
    properties.fields.insert("candela_value".into(), fitting.candela.into());
    let colour = |Glow { rgb, intensity }| Colour { rgb, intensity };
    let (primary, secondary) = (colour(fitting.primary), fitting.secondary.map(colour));
    Some(Kind { primary, secondary, properties }).filter(|kind| kind.check().is_ok())
}

/// An object and its components, put in `space`. Vectors hold at the Location of `anchor`, unless
/// something nearer has one.
fn part(object: Object<'_>, anchor: Object<'_>, space: Space<'_>) -> Option<Part> {
    let mut own = Part::new(object.class());
    own.fields.extend(object.plain_fields().map(|(field, it)| (field.name.into(), json!(it))));
    if let Some(vector) = ReferenceVector::new(object) {
        own.fields.insert("unit_vector".into(), triple(space.direction(vector, anchor).ok()?));
    }
    let anchor = if object.component(Class::Location).is_some() { object } else { anchor };
    for component in object.components() {
        if own.class == Class::VolumeLightBehaviour && component.is_a(Class::Location) {
            let mut centre = Part::new(Class::Lsr3dLocation);
            centre.fields.insert("coordinate".into(), triple(space.position(object).ok()?));
            own.components.push(centre);
        } else if PARTS.contains(&component.class()) && own.admits(component.class()) {
            own.components.push(part(component, anchor, space)?);
        }
    }
    Some(own)
}

impl Gathered {
    /// Returns how many objects that has added to the record.
    pub fn add(&mut self, Luminous { corners, id, kind }: Luminous) -> usize {
        let (digest, mut added) = (xxh3_128(&serde_json::to_vec(&kind).unwrap_or_default()), 0);
        let kind = *self.known.entry(digest).or_insert_with(|| {
            added = kind.properties.weight();
            self.set.kinds.push(kind);
            self.set.kinds.len() - 1
        });
        self.set.primitives.push(Primitive { id, kind, points: corners.len() as u32 });
        added
    }

    /// `centre` is the origin of the mesh.
    pub fn finish(mut self, centre: DVec3) -> LightPointSet {
        let shift = DAffine3::from_translation(-centre);
        self.set.kinds.iter_mut().for_each(|kind| kind.properties.transform(&shift));
        self.set
    }
}

impl Stage<'_> {
    /// A light turns about the vertical where it stands, but the stage has only one vertical.
    pub(super) fn lost_vertical(&self, scene: &Scene<'_>) -> Option<Loss> {
        let boxes: Vec<_> = self.meshes.iter().map(rotating_bounds).collect();
        let frames: Vec<_> = scene.first_branches().map(|first| scene.frame(first).ok()).collect();
        let leans = self.nodes.iter().enumerate().filter_map(|(index, node)| {
            let (mesh, corners) = (node.mesh?, boxes[node.mesh?]?);
            let number = self.scenes.partition_point(|scene| scene.root <= index) - 1;
            let (frame, to_stage) = (frames[number]?, self.scenes[number].to_stage);
            let [low, high] = corners.map(|corner| {
                let at = (to_stage.inverse() * node.to_stage).transform_point3(corner);
                (to_stage.matrix3 * frame.compass(at).axes.z_axis).angle_between(DVec3::Y)
            });
            Some((low.max(high), &self.meshes[mesh]))
        });
        let (lean, mesh) = leans.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|it| it.0 > UPRIGHT)?;
        let how = format!(
            "rotating lights turn about +Y, which is up to {}° from their vertical",
            Rounded(lean.to_degrees())
        );
        Some(Loss::new("light-points", Treatment::Approximated, Some(mesh.name.clone()), how))
    }
}

/// The box around the points of a mesh that rotate, if any do.
fn rotating_bounds(mesh: &Mesh) -> Option<[DVec3; 2]> {
    let (submesh, set) =
        mesh.submeshes.iter().find_map(|it| Some((it, it.light_points.as_ref()?)))?;
    let rotates = |kind: &Kind| {
        kind.properties.components.iter().any(|it| it.class == Class::RotatingLightBehaviour)
    };
    let points = submesh.indices.iter().zip(set.kinds_of_points()).filter(|(_, it)| rotates(it));
    finite_bounds(points.map(|(&index, _)| submesh.positions[index as usize].map(f64::from).into()))
}
