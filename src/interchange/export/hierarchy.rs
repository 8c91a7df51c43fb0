//! Makes a node of each branch, and hangs the meshes and lights on them.

use glam::{DAffine3, DMat3, DVec3};

use super::frame::upright;
use super::light_points::LightPoints;
use super::meshes::Meshes;
use super::shear;
use super::stage::{Stage, StagedLight, StagedNode, StagedScene};
use crate::graph::Object;
use crate::light::{Light, Lighting};
use crate::limits;
use crate::scene::{BranchId, Space};
use crate::schema::Class;

impl<'l> Stage<'l> {
    /// # Errors
    /// If it would have more nodes or vertices than the limit.
    pub fn new(lighting: &'l Lighting<'l>, light_points: LightPoints) -> Result<Self, String> {
        let scene = lighting.scene();
        limits::EXPORTED_BRANCHES
            .admit(scene.branches().len())
            .map_err(|past| format!("it has {past}"))?;
        let (warnings, gaps) = (lighting.warnings(), lighting.gaps().collect());
        let mut stage = Self { warnings, gaps, ..Self::default() };
        let (mut meshes, mut nodes) = (Meshes::new(scene, light_points), Vec::new());
        for (id, branch) in (0..).zip(scene.branches()) {
            if branch.parent.is_none() {
                stage.scenes.push(StagedScene::new(lighting, id, stage.nodes.len()));
            }
            let above = branch.parent.map(|parent| nodes[parent as usize]);
            nodes.push(stage.add_branch(lighting, id, above, &mut meshes)?);
        }
        for light in lighting.lights() {
            let scene = scene.branch(light.branch).scene as usize;
            stage.add_light(light, scene, nodes[light.branch as usize]);
        }
        meshes.finish(&mut stage);
        Ok(stage)
    }

    /// Returns the node that what is below the branch belongs to.
    fn add_branch(
        &mut self,
        lighting: &'l Lighting<'l>,
        id: BranchId,
        above: Option<usize>,
        meshes: &mut Meshes<'l>,
    ) -> Result<usize, String> {
        let (scene, branch) = (lighting.scene(), lighting.scene().branch(id));
        let (object, staged) = (branch.object, &self.scenes[branch.scene as usize]);
        let space = scene.placement(id).space();
        let outer = above.map_or(DAffine3::IDENTITY, |node| self.nodes[node].to_stage);
        // From the branch's frame to its meshes, and from those to the stage.
        let (to_mesh, placed) = match space {
            Ok(space) => mesh_space(space, lighting, id, staged, outer),
            Err(_) => (DAffine3::IDENTITY, outer),
        };

        let is_moved =
            branch.parent.is_some_and(|it| scene.branch(it).placement != branch.placement);
        let mut to_stage = if is_moved { placed } else { outer };
        if staged.is_remote(to_stage.translation) {
            to_stage.translation = outer.translation;
        }
        let record = record(object);
        let is_scaffold = object.is_a(Class::GeometryModel) || object.is_placeholder();
        let node = match above {
            Some(node) if is_scaffold && !is_moved && record.is_none() => node,
            _ => {
                let node = self.add_node(name(object), above, to_stage);
                (self.nodes[node].source, self.nodes[node].record) = (Some(object), record);
                node
            }
        };

        let space = space.map(|space| Space { to_scene: &to_mesh, ..space });
        for &(mesh, centre) in meshes.of(id, space)? {
            let at = placed * DAffine3::from_translation(centre);
            let StagedNode { name, mesh: taken, to_stage, .. } = &self.nodes[node];
            let carrier = match taken.is_none() && at.abs_diff_eq(*to_stage, 1e-6) {
                true => node,
                false => self.add_node(format!("{name} mesh"), Some(node), at),
            };
            self.nodes[carrier].mesh = Some(mesh);
        }
        Ok(node)
    }

    fn add_node(&mut self, name: String, parent: Option<usize>, to_stage: DAffine3) -> usize {
        let outer = parent.map_or(DAffine3::IDENTITY, |parent| self.nodes[parent].to_stage);
        let matrix =
            if to_stage == outer { DAffine3::IDENTITY } else { outer.inverse() * to_stage };
        match shear::split(matrix) {
            Some([first, second]) => {
                let parent = self.push(format!("{name} shear"), parent, first, outer * first);
                self.push(name, Some(parent), second, to_stage)
            }
            None => self.push(name, parent, matrix, to_stage),
        }
    }

    fn push(
        &mut self,
        name: String,
        parent: Option<usize>,
        matrix: DAffine3,
        to_stage: DAffine3,
    ) -> usize {
        let node = self.nodes.len();
        if let Some(parent) = parent {
            self.nodes[parent].children.push(node);
        }
        self.nodes.push(StagedNode {
            name,
            source: None,
            record: None,
            parent,
            children: Vec::new(),
            matrix,
            to_stage,
            mesh: None,
            lights: Vec::new(),
        });
        node
    }

    fn add_light(&mut self, light: &'l Light<'l>, scene: usize, node: usize) {
        let to_stage = self.scenes[scene].to_stage;
        let beam = light.emitter.as_ref().ok().and_then(|it| it.ranged()?.beam.as_ref());
        let axes = light.direction().map(|direction| {
            let back = -to_stage.transform_vector3(direction.into());
            let up = beam.map_or(DVec3::Y, |beam| to_stage.transform_vector3(beam.axes.y_axis));
            let right = Some(up.cross(back)).filter(|right| right.length() > 1e-6);
            let right = right.unwrap_or_else(|| DVec3::X.reject_from(back)).normalize();
            DMat3::from_cols(right, back.cross(right), back)
        });
        let position = light.position().map(|position| to_stage.transform_point3(position.into()));
        self.nodes[node].lights.push(self.lights.len());
        self.lights.push(StagedLight { light, node, scene, position, axes });
    }
}

/// The matrix from a branch's frame to the space of its meshes, and that from there to the stage.
/// The first is the same for each instance of a Model, so that they can share their meshes.
fn mesh_space(
    space: Space<'_>,
    lighting: &Lighting<'_>,
    id: BranchId,
    scene: &StagedScene,
    outer: DAffine3,
) -> (DAffine3, DAffine3) {
    let whole = scene.to_stage * *space.to_scene;
    let is_scenes_own =
        lighting.scene().frame(id).is_ok_and(|frame| std::ptr::eq(frame, space.frame));
    if is_scenes_own && *space.to_scene == DAffine3::IDENTITY {
        return (whole, DAffine3::IDENTITY);
    }
    // No node can flatten what is below it, so such a matrix goes into the mesh.
    let lengths = [0, 1, 2].map(|axis| whole.matrix3.col(axis).length());
    let is_sound = lengths.iter().all(|length| (1e-12..1e12).contains(length))
        && whole.matrix3.determinant().abs() > 1e-9 * lengths.iter().product::<f64>()
        && whole.translation.length() < 1e30;
    if !is_sound {
        return (outer.inverse() * whole, outer);
    }
    let turn = DAffine3::from_mat3(upright(space.frame, space.frame.anchor));
    (turn, whole * turn.inverse())
}

fn record(object: Object<'_>) -> Option<String> {
    let text = object.component(Class::Identification)?.text("supplemental_information");
    (!text.is_empty()).then(|| text.into_owned())
}

/// An id that someone has given, and that is not only numbers.
pub(super) fn word_id(object: Object<'_>) -> Option<String> {
    Some(object.id().to_string()).filter(|id| id.chars().any(char::is_alphabetic))
}

/// An abstract that is no sentence, which is how an import keeps a name, or else the id. An id that
/// is only numbers follows the name of the object's Model, its classification or its class.
pub(crate) fn name(object: Object<'_>) -> String {
    let id = object.id();
    let geometry = object
        .associate(Class::GeometryModel)
        .filter(|_| object.is_a(Class::GeometryModelInstance));
    let model = geometry.and_then(Object::model).unwrap_or(object);
    let label = (object.component(Class::Identification).map(|about| about.text("abstract")))
        .filter(|text| !text.is_empty() && !text.ends_with('.') && !text.contains('\n'));
    if object.is_a(Class::Model) {
        object.text("name").into_owned()
    } else if let Some(label) = label {
        label.into_owned()
    } else if let Some(id) = word_id(object) {
        id
    } else if model.is_a(Class::Model) {
        format!("{} {id}", model.text("name"))
    } else {
        object.classification().map_or_else(|| object.to_string(), |label| format!("{label} {id}"))
    }
}
