//! Collects a scene's blockers, and finds which placements can share theirs.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use glam::DVec3;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use super::pane::Textures;
use super::{Blockers, Group, Instance, Owner, Solid, Triangle};
use crate::graph::{Handle, Object};
use crate::limits::{self, PastLimit};
use crate::parallel;
use crate::scene::expression::Variables;
use crate::scene::{BranchId, PlacementId, SHAPING_LINKS, Scene, Space, Surface};
use crate::schema::Class;
use crate::space::{BoxTree, Cause, Frame, SEAM, bounds};

/// The branches with primitives that share one placement.
type Placed = SmallVec<[BranchId; 1]>;

/// All that the blockers of a placement depend on, but for its matrix.
#[derive(PartialEq, Eq, Hash)]
struct Content {
    /// Each with the number of its appearance.
    aggregates: SmallVec<[(Handle, u32); 1]>,
    frame: *const Frame,
    variables: Option<*const Variables>,
}

struct Gatherer<'s> {
    scene: &'s Scene<'s>,
    textures: Textures,
    /// Whether any colour is translucent. Most terrain has none, and then no Vertex's is looked at.
    has_translucency: bool,
    count: AtomicUsize,
}

/// What some primitives come to.
#[derive(Default)]
struct Found {
    triangles: Vec<Triangle>,
    solids: Vec<Solid>,
    notes: Notes,
}

#[derive(Default)]
struct Notes {
    /// The first primitive that each cause kept from being placed.
    unplaced: BTreeMap<Cause, Handle>,
    /// The first whose texture has holes, and no coordinates to place them.
    unmapped: Option<Handle>,
}

impl Blockers {
    pub fn new(scene: &Scene<'_>) -> Result<Self, PastLimit> {
        limits::TERRAIN_POSTS.admit(scene.post_count())?;
        let transmittal = scene.transmittal();
        let has_translucency = transmittal.classes().contains(Class::Translucency);
        let gatherer = Gatherer {
            scene,
            textures: Textures::new(transmittal),
            has_translucency,
            count: 0.into(),
        };
        let (shared, single) = placements(scene);

        let mut notes = Notes::default();
        let (mut models, mut instances) = (Vec::new(), vec![Vec::new(); scene.roots().len()]);
        for placements in &shared {
            let found = gatherer
                .gather(&placements[0], |space| Space::unplaced(space.frame, space.variables))?;
            let around = found.boxes().fold(bounds::EMPTY, bounds::join);
            let model = found.into_group(Vec::new(), &mut notes);
            if model.triangles.is_empty() && model.solids.is_empty() {
                continue;
            }
            gatherer.admit(placements.len())?;
            for branch in placements.iter().map(|placed| placed[0]) {
                let Ok(Space { to_scene, .. }) = scene.placement(branch).space() else { continue };
                let corners = bounds::moved_corners(around, to_scene);
                instances[scene.branch(branch).scene as usize].push((
                    branch,
                    models.len(),
                    to_scene,
                    bounds::around(corners),
                ));
            }
            models.push(model);
        }

        let mut by_scene = vec![Vec::new(); scene.roots().len()];
        for branch in single {
            by_scene[scene.branch(branch).scene as usize].push(branch);
        }
        let mut scenes = Vec::new();
        for (branches, instances) in by_scene.iter().zip(instances) {
            let instances = instances.into_iter().map(|(branch, model, to_scene, around)| {
                (Instance { model, to_model: to_scene.inverse(), branch }, around)
            });
            scenes.push(
                gatherer
                    .gather(branches, |space| space)?
                    .into_group(instances.collect(), &mut notes),
            );
        }

        let name = |handle| transmittal.object(handle).map(|it| it.to_string()).unwrap_or_default();
        let unmapped = notes.unmapped.map(|first| {
            format!(
                "a texture without Texture Coordinates casts solid shadows, as on {}",
                name(first)
            )
        });
        let gap = |(cause, first)| {
            format!("{} cannot be placed, so it casts no shadow: {cause}", name(first))
        };
        let warnings = gatherer.textures.warnings.into_iter().chain(unmapped).collect();
        Ok(Self { scenes, models, warnings, gaps: notes.unplaced.into_iter().map(gap).collect() })
    }
}

/// The sets of placements that differ only by their matrices, and the branches of all the rest.
fn placements(scene: &Scene<'_>) -> (Vec<Vec<Placed>>, Vec<BranchId>) {
    let mut by_placement = IndexMap::<PlacementId, Placed, FxBuildHasher>::default();
    let mut seen = FxHashSet::default();
    for (id, branch) in (0..).zip(scene.branches()) {
        // An aggregate that two paths put in one place blocks once.
        if scene.matter_on(id).next().is_some()
            && seen.insert((branch.placement, branch.object.handle()))
        {
            by_placement.entry(branch.placement).or_default().push(id);
        }
    }
    let variables_matter = scene.transmittal().classes().has(&SHAPING_LINKS);
    let (mut by_content, mut single) =
        (IndexMap::<_, Vec<_>, FxBuildHasher>::default(), Vec::new());
    for placed in by_placement.into_values() {
        let space = scene.placement(placed[0]).space().ok().filter(|it| it.is_reversible());
        let Some(Space { frame, variables, .. }) = space else {
            single.extend(placed);
            continue;
        };
        let aggregate = |&id| (scene.branch(id).object.handle(), scene.appearances().number(id));
        let variables = variables_matter.then_some(std::ptr::from_ref(variables));
        let content =
            Content { aggregates: placed.iter().map(aggregate).collect(), frame, variables };
        by_content.entry(content).or_default().push(placed);
    }
    let (shared, once): (Vec<_>, Vec<_>) = by_content.into_values().partition(|it| it.len() > 1);
    single.extend(once.into_iter().flatten().flatten());
    (shared, single)
}

impl<'s> Gatherer<'s> {
    /// `place` gives the space that a branch's primitives go into, from the one that they have.
    fn gather(
        &self,
        branches: &[BranchId],
        place: impl Fn(Space<'s>) -> Space<'s> + Sync,
    ) -> Result<Found, PastLimit> {
        let scene = self.scene;
        let owners = branches.iter().flat_map(|&branch| {
            scene.matter_on(branch).map(move |it| Owner { branch, primitive: it.handle() })
        });
        let owners: Vec<_> = owners.take(limits::BLOCKERS.size() + 1).collect();
        limits::BLOCKERS.admit(owners.len())?;
        let part = |owners: &[Owner]| {
            let mut found = Found::default();
            for &owner in owners {
                let Some(primitive) = scene.transmittal().object(owner.primitive) else { continue };
                let space = scene.placement(owner.branch).space().map(&place);
                if let Err(cause) = self.add(owner, primitive, space, &mut found) {
                    found.notes.unplaced.entry(cause).or_insert(owner.primitive);
                }
            }
            self.admit(found.triangles.len() + found.solids.len()).map(|()| found)
        };
        let mut all = Found { triangles: Vec::with_capacity(owners.len()), ..Found::default() };
        parallel::in_order(owners.chunks(4096), part, |part| {
            let part = part?;
            all.triangles.extend(part.triangles);
            all.solids.extend(part.solids);
            all.notes.add(part.notes);
            Ok(())
        })?;
        all.triangles.shrink_to_fit();
        Ok(all)
    }

    fn add(
        &self,
        mut owner: Owner,
        primitive: Object<'s>,
        space: Result<Space<'s>, Cause>,
        found: &mut Found,
    ) -> Result<(), Cause> {
        if primitive.is_a(Class::Point) || primitive.is_a(Class::LinearGeometry) {
            return Ok(());
        }
        let surfaces = self.scene.surfaces(owner.branch, primitive, space?)?;
        owner.branch = self.scene.placement(owner.branch).first_branch;
        for surface in surfaces.into_iter().filter(Surface::blocks) {
            if matches!(primitive.class(), Class::VolumeObject | Class::PropertyGrid) {
                let translucency = 1.0 - surface.paint().map_or(1.0, |paint| paint.opacity);
                found.solids.push(Solid { shape: surface.shape, owner, translucency });
            } else if self.textures.has_holes(&surface)
                || self.has_translucency && !surface.is_opaque()
            {
                let (triangles, lacks_coordinates) = self.textures.triangles(&surface, owner);
                found.triangles.extend(triangles);
                found.notes.unmapped =
                    found.notes.unmapped.or(lacks_coordinates.then_some(owner.primitive));
            } else {
                found.triangles.extend(surface.facets().map(|(corners, _)| Triangle {
                    corners,
                    owner,
                    pane: None,
                }));
            }
        }
        Ok(())
    }

    fn admit(&self, more: usize) -> Result<(), PastLimit> {
        limits::BLOCKERS.admit(self.count.fetch_add(more, Relaxed) + more)
    }
}

impl Surface<'_> {
    /// Whether it is among what blocks light, if it has an area.
    pub(crate) fn blocks(&self) -> bool {
        let is_token = ["BACKDROP_SKY", "FOOTPRINT"].into_iter().any(|flag| self.is_flagged(flag));
        self.is_present()
            && !is_token
            && !self.look.is_light_point
            && self.shape.simplex_count() > 0
    }
}

impl Found {
    fn boxes(&self) -> impl Iterator<Item = [DVec3; 2]> + Clone {
        (self.triangles.iter().map(|triangle| bounds::around(triangle.corners)))
            .chain(self.solids.iter().map(|solid| solid.shape.bounds()))
            .map(past_seams)
    }

    /// Each instance comes with the box around it.
    fn into_group(self, instances: Vec<(Instance, [DVec3; 2])>, notes: &mut Notes) -> Group {
        let boxes = self.boxes().chain(instances.iter().map(|&(_, around)| past_seams(around)));
        let tree = BoxTree::new((0..).zip(boxes));
        let Self { triangles, solids, notes: own } = self;
        notes.add(own);
        let instances = instances.into_iter().map(|(instance, _)| instance).collect();
        Group { triangles, solids, instances, tree }
    }
}

fn past_seams([low, high]: [DVec3; 2]) -> [DVec3; 2] {
    [low - 2.0 * SEAM, high + 2.0 * SEAM]
}

impl Notes {
    fn add(&mut self, later: Self) {
        for (cause, first) in later.unplaced {
            self.unplaced.entry(cause).or_insert(first);
        }
        self.unmapped = self.unmapped.or(later.unmapped);
    }
}
