//! Turns the primitives of each aggregate into meshes, once for all the places where it stands.

use glam::{DVec3, I64Vec3};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use xxhash_rust::xxh3::Xxh3;

use super::frame::{NEAR, finite_bounds};
use super::hierarchy::name;
use super::light_points::{self, Gathered, LightPoints, Luminous};
use super::omissions::{Omission, Omissions};
use super::simplices::TexturedSurface;
use super::stage::{Material, Mesh, Stage, Submesh, Topology};
use super::submesh::Corner;
use super::texture::Textures;
use crate::graph::Object;
use crate::light::points::Fitting;
use crate::limits;
use crate::scene::expression::Variables;
use crate::scene::{Appearance, BranchId, Ground, Path, Scene, Space, Surface};
use crate::schema::Class;
use crate::space::{Cause, Frame};

/// The cells along each side of a mesh of terrain. Its vertices can be numbered in 16 bits.
const TERRAIN_TILE: usize = 250;

/// All that an aggregate's meshes depend on: it, its inherited look, what its light points
/// inherit, its frame, the bits of the matrix out of that, and those of its Variables.
type Recipe<'l> =
    (Object<'l>, Appearance, Vec<Object<'l>>, *const Frame, [u64; 12], *const Variables);

#[derive(Default)]
struct Batch {
    corners: Vec<Corner>,
    light_points: Option<Gathered>,
}

/// By material, kind, and whether they have colours. No plain point has one, so light points have
/// a batch to themselves.
type Batches = IndexMap<(usize, Topology, bool), Batch, FxBuildHasher>;

/// Batches by the cube of space that they lie in, so that each mesh is small enough for 32 bits.
type Cells = IndexMap<I64Vec3, Batches, FxBuildHasher>;

pub(super) struct Meshes<'l> {
    scene: &'l Scene<'l>,
    /// Whether the format has a place for them, and the transmittal has any.
    keeps_light_points: bool,
    made: FxHashMap<Recipe<'l>, Vec<(usize, DVec3)>>,
    /// By a digest of their content: most Variables leave a Model's shape as it is.
    meshes: IndexMap<u128, Mesh, FxBuildHasher>,
    materials: IndexSet<Material, FxBuildHasher>,
    textures: Textures,
    omissions: Omissions,
    /// The first primitive that each cause kept from being placed.
    unplaced: IndexMap<Cause, Object<'l>>,
    corners: usize,
}

impl<'l> Meshes<'l> {
    pub fn new(scene: &'l Scene<'l>, light_points: LightPoints) -> Self {
        Self {
            scene,
            keeps_light_points: light_points == LightPoints::Kept
                && scene.transmittal().classes().contains(Class::LightRenderingProperties),
            made: FxHashMap::default(),
            meshes: IndexMap::default(),
            materials: IndexSet::default(),
            textures: Textures::default(),
            omissions: Omissions::new(scene.transmittal()),
            unplaced: IndexMap::new(),
            corners: 0,
        }
    }

    /// The meshes of a branch, each with where its origin is in `space`.
    pub fn of(
        &mut self,
        branch: BranchId,
        space: Result<Space<'_>, Cause>,
    ) -> Result<&[(usize, DVec3)], String> {
        let scene = self.scene;
        let Some(first) = scene.primitives_on(branch).next() else { return Ok(&[]) };
        let space = match space {
            Ok(space) => space,
            Err(cause) => {
                self.unplaced.entry(cause).or_insert(first);
                return Ok(&[]);
            }
        };
        let (object, look) = (scene.branch(branch).object, *scene.appearances().of(branch));
        let matrix = space.to_scene.to_cols_array().map(f64::to_bits);
        let glow = self.keeps_light_points.then(|| light_points::inherited(scene, branch));
        let frame = std::ptr::from_ref(space.frame);
        let recipe = (
            object,
            look,
            glow.unwrap_or_default(),
            frame,
            matrix,
            std::ptr::from_ref(space.variables),
        );
        if !self.made.contains_key(&recipe) {
            let (mut cells, mut meshes) = (Cells::default(), Vec::new());
            for primitive in scene.primitives_on(branch) {
                match scene.surfaces(branch, primitive, space) {
                    Err(cause) => _ = self.unplaced.entry(cause).or_insert(primitive),
                    Ok(mut surfaces) if primitive.is_a(Class::PropertyGrid) => {
                        self.add_terrain(surfaces.remove(0), &mut meshes)?;
                    }
                    Ok(surfaces) => self.add(branch, primitive, surfaces, space, &mut cells),
                }
                self.admit(0)?;
            }
            meshes.extend(cells.into_values().map(|batches| self.keep(object, batches)));
            self.made.insert(recipe.clone(), meshes);
        }
        Ok(&self.made[&recipe])
    }

    fn admit(&self, more: usize) -> Result<(), String> {
        limits::EXPORTED_CORNERS.admit(self.corners + more).map_err(|past| format!("it has {past}"))
    }

    /// A tile at a time, since loose corners take many times the room of a mesh.
    fn add_terrain(
        &mut self,
        surface: Surface<'_>,
        meshes: &mut Vec<(usize, DVec3)>,
    ) -> Result<(), String> {
        let (grid, shape) = (surface.object(), surface.shape.clone());
        let Some((lattice, placed)) = shape.lattice().filter(|_| surface.is_visible()) else {
            self.omissions.note(Omission::Invisible, grid.handle());
            return Ok(());
        };
        self.admit(3 * lattice.triangle_count())?;
        let surface = TexturedSurface::new(surface, &mut self.textures, &mut self.omissions);
        Ground::of(grid).into_iter().for_each(|it| self.omissions.consume(it.heights()));
        for tile in lattice.tiles(TERRAIN_TILE) {
            let mut cells = Cells::default();
            for (material, corners) in surface.terrain(lattice, placed, tile) {
                self.extend(&mut cells, material, Topology::Triangles, &corners);
            }
            meshes.extend(cells.into_values().map(|batches| self.keep(grid, batches)));
        }
        Ok(())
    }

    fn add<'s>(
        &mut self,
        branch: BranchId,
        primitive: Object<'l>,
        surfaces: impl IntoIterator<Item = Surface<'s>>,
        space: Space<'_>,
        cells: &mut Cells,
    ) {
        let path = Path { row: 0, branch, primitive };
        if self.keeps_light_points
            && self.scene.is_light_point(path)
            && let Some(fitting) = Fitting::new(self.scene, path, Ok(space))
        {
            if let Some(lit) = Luminous::new(self.scene, &fitting, space, &mut self.omissions) {
                let batch = self.extend(cells, Luminous::MATERIAL, Topology::Points, &lit.corners);
                self.corners += batch.light_points.get_or_insert_default().add(lit);
            }
            return;
        }
        if primitive.is_a(Class::Polyhedron) {
            self.omissions.consume(primitive);
        }
        for surface in surfaces {
            if !surface.is_visible() {
                self.omissions.note(Omission::Invisible, surface.object().handle());
            } else if surface.look.is_light_point {
                self.omissions.note(Omission::LightPoint, surface.object().handle());
            } else {
                let surface =
                    TexturedSurface::new(surface, &mut self.textures, &mut self.omissions);
                for (material, topology, corners) in surface.simplices() {
                    self.extend(cells, material, topology, &corners);
                }
            }
        }
    }

    /// Adds corners that belong together to the batch of the first, and returns that.
    fn extend<'c>(
        &mut self,
        cells: &'c mut Cells,
        material: Material,
        topology: Topology,
        corners: &[Corner],
    ) -> &'c mut Batch {
        let cell = (corners[0].position / (2.0 * NEAR)).round().as_i64vec3();
        let key = (self.materials.insert_full(material).0, topology, corners[0].colour.is_some());
        let batch = cells.entry(cell).or_default().entry(key).or_default();
        self.corners += corners.len();
        batch.corners.extend(corners);
        batch
    }

    fn keep(&mut self, aggregate: Object<'_>, batches: Batches) -> (usize, DVec3) {
        let positions = || batches.values().flat_map(|it| &it.corners).map(|it| it.position);
        let [low, high] = finite_bounds(positions()).unwrap_or_default();
        let middle = low.midpoint(high);
        // A mesh that is near its origin keeps its numbers.
        let is_near = middle.length() < low.distance(high).max(NEAR / 16.0);
        let centre = if is_near { DVec3::ZERO } else { middle.round() };
        let offsets = positions().map(|position| position - centre);
        let rounding = offsets.map(|it| it.distance(it.as_vec3().as_dvec3())).fold(0.0, f64::max);
        let submeshes: Vec<_> = (batches.into_iter())
            .map(|((material, topology, _), batch)| Submesh {
                light_points: batch.light_points.map(|it| it.finish(centre)),
                ..Submesh::new(material, topology, &batch.corners, centre)
            })
            .collect();
        let mut digest = Xxh3::new();
        submeshes.iter().for_each(|submesh| submesh.digest(&mut digest));
        let entry = self.meshes.entry(digest.digest128());
        let index = entry.index();
        let mesh = entry.or_insert_with(|| Mesh { name: name(aggregate), submeshes, rounding });
        mesh.rounding = mesh.rounding.max(rounding);
        (index, centre)
    }

    pub fn finish(self, stage: &mut Stage<'l>) {
        stage.losses = self.omissions.losses(self.scene, &stage.lights);
        stage.meshes = self.meshes.into_values().collect();
        stage.losses.extend(stage.lost_precision());
        stage.losses.extend(stage.lost_vertical(self.scene));
        stage.materials = self.materials.into_iter().collect();
        stage.images = self.textures.images;
        let gap = |(cause, primitive)| format!("{primitive} cannot be placed: {cause}");
        stage.gaps.extend(self.unplaced.into_iter().map(gap));
    }
}
