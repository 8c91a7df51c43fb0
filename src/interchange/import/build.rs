//! Builds the transmittal's hierarchy from a [`Stage`].

use std::collections::HashSet;
use std::path::Path;

use glam::{DAffine3, DVec3};

use super::draft::{Draft, Drafted, fields};
use super::metadata::Provenance;
use super::plan::{Plan, PlannedMesh, PlannedNode};
use super::textures::add_images;
use super::{ImportedNode, Metadata, Stage};
use crate::graph::{
    Document, Edge, Foreign, Handle, Loss, PLACEHOLDER, Plain, Transmittal, Treatment,
};
use crate::schema::Class;

/// What the user says about an import.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub metadata: Metadata,
    /// The lux that a factor of 1 stands for, if the format has that unit. `None` is what the
    /// file says, or else 1.
    pub lux: Option<f64>,
}

/// An import, to which its reader may still add remarks and source text.
pub(crate) struct Imported {
    transmittal: Transmittal,
    pub foreign: Foreign,
    /// By node of the stage.
    pub fates: Vec<Fate>,
}

/// What became of a node.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fate {
    /// Nothing, since it has no geometry. Its lights have moved up.
    Dissolved,
    Union,
    /// A union with an instance of a Model, which has its mesh's name.
    Instance,
}

impl Imported {
    pub fn into_document(self, path: &Path) -> Document {
        self.foreign.into_document(path, self.transmittal)
    }
}

struct Builder<'s> {
    draft: Draft,
    foreign: Foreign,
    meshes: &'s [PlannedMesh<'s>],
    /// By planned mesh: its Geometry Model, if it has one.
    models: Vec<Option<Handle>>,
    lux: f64,
    exported_lux: Option<f64>,
}

impl Stage {
    /// `path` gives the title. The only error is a scene that exceeds a limit.
    pub fn build(&self, path: &Path, settings: &Settings) -> Result<Imported, String> {
        let mut losses = self.losses.clone();
        let Plan { places, meshes } = Plan::new(self, &mut losses)?;
        let foreign = Foreign {
            losses,
            unread_lights: self.unread_lights.clone(),
            warnings: self.warnings.clone(),
            ..Foreign::new(self.format, self.detail.clone())
        };
        let mut builder = Builder {
            draft: Draft::new(),
            foreign,
            meshes: &meshes,
            models: Vec::new(),
            lux: settings.lux.or(self.lux).unwrap_or(1.0),
            exported_lux: self.lux,
        };
        let source = Provenance {
            copyright: self.copyright.as_deref(),
            lux: builder.lux,
            ..Provenance::new(path, self.format)
        };
        let root = settings.metadata.begin(&mut builder.draft, &source)?;
        let textures = meshes.iter().flat_map(|mesh| mesh.storable.textures());
        add_images(&mut builder.draft, root, &self.pictures, textures, &mut builder.foreign)?;
        builder.add_models(root)?;
        let scene =
            builder.draft.add(root, Class::EnvironmentRoot, &fields![srf_context_info: y_up()])?;
        builder.draft.identify(scene, None, self.record.as_deref())?;
        let top = builder.draft.add(scene, Class::UnionOfGeometryHierarchy, &[])?;
        if !places.iter().flatten().any(PlannedNode::has_geometry) {
            builder.add_placeholder(top)?;
        }

        // By node: the union that holds its lights and children, and the matrix to that union's
        // frame.
        let mut holders: Vec<(Handle, DAffine3)> = Vec::new();
        for (node, place) in self.nodes.iter().zip(&places) {
            let (above, lift) = node.parent.map_or((top, DAffine3::IDENTITY), |it| holders[it]);
            let union = place
                .filter(PlannedNode::has_geometry)
                .map(|it| builder.add_union(above, node, it));
            let union = union.transpose()?;
            let holder = match union {
                Some(union) => (union, place.and_then(|it| it.baked).unwrap_or_default()),
                None => (above, lift * node.matrix),
            };
            builder.add_lights(node, *place, holder)?;
            holders.push(holder);
        }
        let Builder { mut draft, mut foreign, .. } = builder;
        let extent = draft.add(scene, Class::SpatialExtent, &[])?;
        draft.extent.into_iter().try_for_each(|corner| draft.locate(extent, corner))?;
        let transmittal = draft.finish(root)?;
        foreign.losses.extend(settings.metadata.supplied());
        let fate = |place: &Option<PlannedNode>| match place.filter(PlannedNode::has_geometry) {
            Some(place) if place.mesh.is_some_and(|mesh| meshes[mesh].is_model) => Fate::Instance,
            Some(_) => Fate::Union,
            None => Fate::Dissolved,
        };
        Ok(Imported { transmittal, foreign, fates: places.iter().map(fate).collect() })
    }
}

impl Builder<'_> {
    fn add_models(&mut self, root: Handle) -> Drafted {
        let (draft, mut library, mut names) = (&mut self.draft, None, HashSet::new());
        for (index, PlannedMesh { name, storable: mesh, is_model }) in
            self.meshes.iter().enumerate()
        {
            if !is_model || mesh.submesh_count() == 0 {
                self.models.push(None);
                continue;
            }
            let library = match library {
                Some(library) => library,
                None => *library.insert(draft.add(root, Class::ModelLibrary, &[])?),
            };
            let mut name = name.clone();
            while !names.insert(name.clone()) {
                name = format!("{name} {index}");
            }
            let model = fields![name: &*name, srf_context_info: y_up()];
            let model = draft.add(library, Class::Model, &model)?;
            let geometry = draft.add(model, Class::GeometryModel, &[])?;
            if mesh.submesh_count() == 1 {
                mesh.add_submeshes(draft, geometry)?;
            } else {
                let union = draft.add(geometry, Class::UnionOfGeometryHierarchy, &[])?;
                mesh.add_submeshes(draft, union)?;
            }
            self.models.push(Some(geometry));
        }
        Ok(())
    }

    fn add_union(
        &mut self,
        above: Handle,
        node: &ImportedNode,
        place: PlannedNode,
    ) -> Drafted<Handle> {
        let mesh = place.mesh.map(|index| (&self.meshes[index].storable, self.models[index]));
        let is_leaf = !place.has_geometry_below
            && mesh.is_some_and(|(mesh, model)| mesh.submesh_count() == 1 && model.is_none());
        let class =
            if is_leaf { Class::UnionOfPrimitiveGeometry } else { Class::UnionOfGeometryHierarchy };
        let union = self.draft.add(above, class, &[])?;
        self.draft.name(union, node.name.as_deref());
        self.draft.identify(union, node.name.as_deref(), node.record.as_deref())?;
        if place.baked.is_none() {
            self.draft.transform(union, node.matrix)?;
        }
        let Some((mesh, model)) = mesh else { return Ok(union) };
        let corners = mesh.box_corners().map(|corner| place.world.transform_point3(corner));
        self.draft.enclose(corners);
        match model {
            Some(model) => {
                let instance = self.draft.add(union, Class::GeometryModelInstance, &[])?;
                self.draft.transmittal.add_edge(instance, model, Edge::association(None));
            }
            None if is_leaf => mesh.fill(&mut self.draft, union, 0)?,
            None => mesh.add_submeshes(&mut self.draft, union)?,
        }
        Ok(union)
    }

    fn add_lights(
        &mut self,
        node: &ImportedNode,
        place: Option<PlannedNode>,
        (union, matrix): (Handle, DAffine3),
    ) -> Drafted {
        for light in &node.lights {
            let losses = &mut self.foreign.losses;
            let position = place.map(|place| place.world.transform_point3(light.position));
            let Some(position) = position.filter(|it| it.as_vec3().is_finite()) else {
                let message = "the light is left out, since its position is not finite";
                losses.push(Loss::new("light", Treatment::Dropped, light.name.clone(), message));
                continue;
            };
            self.draft.enclose([position]);
            let source = light.add_to(
                &mut self.draft,
                union,
                matrix,
                self.lux,
                self.exported_lux,
                losses,
            )?;
            self.foreign.lights.insert(source, light.native.clone());
        }
        Ok(())
    }

    fn add_placeholder(&mut self, top: Handle) -> Drafted {
        let union = self.draft.add(top, Class::UnionOfPrimitiveGeometry, &[])?;
        self.draft.add(union, Class::Identification, &fields![abstract: PLACEHOLDER])?;
        let point = self.draft.add(union, Class::Point, &[])?;
        let message = "the scene has no geometry, so one Point stands in, marked as a placeholder";
        self.foreign.losses.push(Loss::new("geometry", Treatment::Supplied, None, message));
        self.draft.locate(point, DVec3::ZERO)
    }
}

/// The `srf_context_info` of a 3D LSR with forward −w and up +v. Those are the source formats'
/// axes, so coordinates are copied unchanged.
fn y_up() -> Plain {
    let axes = ["NEGATIVE_TERTIARY_AXIS", "POSITIVE_SECONDARY_AXIS"];
    let template = ["ABSTRACT_3D".into(), Plain::tagged("LOCAL_SPACE_RECTANGULAR_3D", axes)];
    let parameters = ["ABSTRACT_3D_IDENTITY".into(), Plain::tagged("TEMPLATE", template)];
    Plain::Record(fields![srf_parameters_info: parameters].into())
}
