//! The visible geometry of a scene, as patches of consecutive primitives.
//!
//! Placements that differ only by their matrices share a patch, so a Model's triangles are held
//! once. At first a patch is only measured. Its mesh is made if a picture turns out to show it.

use std::ops::Range;
use std::sync::OnceLock;

use glam::{DAffine3, DVec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::mesh::Mesh;
use super::region::Plot;
use super::thinning::Thinning;
use crate::light::Query;
use crate::limits::{self, PastLimit};
use crate::scene::{BranchId, Path, SHAPING_LINKS, Scene, Space, Surface, Unplaced};
use crate::schema::Class;
use crate::space::{Cause, bounds};

/// The most primitives in a patch.
const PRIMITIVES: usize = 256;

const COLOUR_LINKS: [Class; 3] =
    [Class::CmyColourControlLink, Class::HsvColourControlLink, Class::RgbColourControlLink];

pub(super) struct Patches<'l> {
    query: &'l Query<'l>,
    pub thinning: Option<Thinning>,
    patches: Vec<Patch>,
    /// In the order of the rows.
    pub placed: Vec<Placed>,
    /// Of every scene.
    pub unplaced: Unplaced,
}

struct Patch {
    /// Of its first placement.
    rows: Range<usize>,
    /// A shared patch is in the frame below its placements' matrices. Any other is in the scene.
    is_shared: bool,
    /// What its rows must meet.
    plot: Option<Box<Plot>>,
    size: Size,
    mesh: OnceLock<Mesh>,
}

#[derive(Clone, Copy)]
pub(super) struct Size {
    pub bounds: [DVec3; 2],
    pub primitives: usize,
    pub simplices: usize,
}

/// A patch on one branch.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub patch: usize,
    pub branch: BranchId,
    pub first_row: usize,
}

impl<'l> Patches<'l> {
    /// Those of the scene that starts at `root`, with the rows that the query wants.
    pub fn new(
        query: &'l Query<'l>,
        root: BranchId,
        thinning: Option<Thinning>,
    ) -> Result<Self, PastLimit> {
        let (patches, placed) = divide(query);
        let mut all = Self { query, thinning, patches, placed, unplaced: Unplaced::default() };
        let unplaced = all.measure(0);
        all.placed.iter().for_each(|it| all.unplaced.add(&unplaced[it.patch]));
        let scene = |branch| query.lighting.scene().branch(branch).scene;
        all.placed.retain(|it| {
            scene(it.branch) == scene(root) && all.patches[it.patch].size.primitives > 0
        });
        let shared = all.patches.iter().filter(|patch| patch.is_shared);
        limits::MAP_SHAPES.admit(shared.map(|patch| patch.size.simplices).sum::<usize>())?;
        Ok(all)
    }

    /// Keeps only the rows that meet a plot. A placement on its edge gets a patch of its own.
    pub fn narrow(&mut self, plot: Plot) {
        let (known, mut placed) = (self.patches.len(), std::mem::take(&mut self.placed));
        placed.retain_mut(|it| {
            let around = bounds::moved(self.size(it).bounds, self.to_scene(it));
            let is_met = plot.meets_box(around);
            if is_met && !plot.holds_box(around) {
                let rows = it.first_row..it.first_row + self.patches[it.patch].rows.len();
                it.patch = self.patches.len();
                self.patches.push(Patch { plot: Some(plot.into()), ..Patch::new(rows) });
            }
            is_met
        });
        self.measure(known);
        placed.retain(|it| self.size(it).primitives > 0);
        self.placed = placed;
    }

    /// Sizes the patches from this one on, and gives what cannot be placed of each.
    fn measure(&mut self, first: usize) -> Vec<Unplaced> {
        let measure = |patch: &Patch| {
            let (mut size, mut unplaced) = (patch.size, Unplaced::default());
            for (path, surfaces) in self.rows(patch) {
                let mut is_seen = false;
                match surfaces {
                    Ok(surfaces) => surfaces.for_each(|Surface { shape, .. }| {
                        size.bounds = bounds::join(size.bounds, shape.bounds());
                        size.simplices += shape.simplex_count();
                        is_seen = true;
                    }),
                    Err(cause) => unplaced.note(cause, path.primitive.handle(), 1),
                }
                size.primitives += usize::from(is_seen);
            }
            (size, unplaced)
        };
        let (sizes, unplaced): (Vec<_>, _) = self.patches[first..].par_iter().map(measure).unzip();
        self.patches[first..].iter_mut().zip(sizes).for_each(|(patch, size)| patch.size = size);
        unplaced
    }

    pub fn size(&self, placed: &Placed) -> &Size {
        &self.patches[placed.patch].size
    }

    /// The matrix from a patch's own frame.
    pub fn to_scene(&self, placed: &Placed) -> &'l DAffine3 {
        let space = self.query.lighting.scene().placement(placed.branch).space().ok();
        let shared = space.filter(|_| self.patches[placed.patch].is_shared);
        shared.map_or(&DAffine3::IDENTITY, |space| space.to_scene)
    }

    /// It is made on the first call, and kept.
    pub fn mesh(&self, placed: &Placed) -> &Mesh {
        let patch = &self.patches[placed.patch];
        patch.mesh.get_or_init(|| self.make(patch))
    }

    fn make(&self, patch: &Patch) -> Mesh {
        let rows = self.rows(patch).filter_map(|(path, surfaces)| Some((path, surfaces.ok()?)));
        Mesh::new(patch.rows.start, patch.size, rows)
    }

    /// The surfaces of a patch in its own frame, in the order of its mesh, each with its row.
    pub fn surfaces(&self, placed: &Placed) -> impl Iterator<Item = (usize, Surface<'l>)> {
        let patch = &self.patches[placed.patch];
        self.rows(patch).flat_map(|(path, surfaces)| {
            let row = path.row - patch.rows.start + placed.first_row;
            surfaces.into_iter().flatten().map(move |surface| (row, surface))
        })
    }

    /// The wanted rows of a patch, each with its surfaces as they are drawn.
    fn rows(
        &self,
        patch: &Patch,
    ) -> impl Iterator<Item = (Path<'l>, Result<impl Iterator<Item = Surface<'l>>, Cause>)> {
        let (scene, thinning) = (self.query.lighting.scene(), self.thinning);
        let is_within = |path: Path<'l>| {
            let shape = || self.query.lighting.row(path).shape();
            patch.plot.as_ref().is_none_or(|plot| shape().is_ok_and(|it| plot.meets(&it)))
        };
        let wanted = (scene.rows(patch.rows.clone()))
            .filter(move |&path| self.query.filter.wants_path(path) && is_within(path));
        let own = |space: Space<'l>| match patch.is_shared {
            true => Space::unplaced(space.frame, space.variables),
            false => space,
        };
        wanted.map(move |path| (path, drawn(scene, path, own, thinning)))
    }

    /// The greatest value that `measure` has at a corner, in the scene. Within a box it must be
    /// greatest at a corner, so that few patches need to be looked into.
    pub fn greatest(&self, measure: impl Fn(DVec3) -> f64 + Sync) -> f64 {
        let among = |placed: &Placed, points: &mut dyn Iterator<Item = DVec3>| {
            let to_scene = self.to_scene(placed);
            points.map(|it| measure(to_scene.transform_point3(it))).fold(f64::MIN, f64::max)
        };
        // A Model's or terrain's mesh is costly, and its size is bounded already, so it is kept.
        let exactly = |placed: &Placed| {
            let patch = &self.patches[placed.patch];
            if patch.is_shared || self.query.lighting.scene().branch(placed.branch).is_hook_point()
            {
                among(placed, &mut self.mesh(placed).corners())
            } else {
                among(placed, &mut self.make(patch).corners())
            }
        };
        let at_most = |it| (among(it, &mut bounds::corners(self.size(it).bounds).into_iter()), it);
        let mut open: Vec<_> = self.placed.par_iter().with_min_len(1024).map(at_most).collect();
        let likeliest = open.iter().max_by(|a, b| a.0.total_cmp(&b.0));
        let mut best = likeliest.map_or(f64::NEG_INFINITY, |(_, placed)| exactly(placed));
        open.retain(|&(bound, _)| bound > best);
        open.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (bound, placed) in open {
            if bound > best {
                best = best.max(exactly(placed));
            }
        }
        best
    }

    /// The box around the corners, once a linear map has taken each from the scene.
    pub fn bounds(&self, moved: impl Fn(DVec3) -> DVec3 + Sync) -> [DVec3; 2] {
        let side = |sign: f64, axis: usize| sign * self.greatest(|it| sign * moved(it)[axis]);
        [-1.0, 1.0].map(|sign| [0, 1, 2].map(|axis| side(sign, axis)).into())
    }
}

/// The surfaces of a row that show. `own` gives the space to put them in, from the row's.
pub(super) fn drawn<'l>(
    scene: &'l Scene<'l>,
    Path { branch, primitive, .. }: Path<'l>,
    own: impl FnOnce(Space<'l>) -> Space<'l>,
    thinning: Option<Thinning>,
) -> Result<impl Iterator<Item = Surface<'l>>, Cause> {
    let all = scene.surfaces(branch, primitive, own(scene.placement(branch).space()?))?;
    let visible = all.into_iter().filter(|it| it.is_visible() && it.shape.simplex_count() > 0);
    Ok(visible.filter_map(move |surface| match thinning {
        Some(thinning) => thinning.apply(surface),
        None => Some(surface),
    }))
}

/// Cuts the rows of every scene into patches that are not measured yet.
fn divide(query: &Query<'_>) -> (Vec<Patch>, Vec<Placed>) {
    let (scene, filter) = (query.lighting.scene(), &query.filter);
    let classes = scene.transmittal().classes();
    let variables_matter = classes.has(&SHAPING_LINKS) || classes.has(&COLOUR_LINKS);
    let (mut patches, mut placed) = (Vec::<Patch>::new(), Vec::new());
    let mut known = FxHashMap::default();
    for run in scene.runs().iter().filter(|run| filter.is_below(run.branch)) {
        let branch = run.branch;
        // Terrain is thinned by where it stands.
        let is_terrain = scene.branch(branch).is_hook_point();
        let space = scene.placement(branch).space().ok();
        let likeness = space.filter(|it| it.is_reversible() && !is_terrain).map(|it| {
            let variables = variables_matter.then_some(std::ptr::from_ref(it.variables));
            let look = scene.appearances().number(branch);
            (look, std::ptr::from_ref(it.frame), variables, filter.is_classified(branch))
        });
        for skipped in (0..run.primitives.len()).step_by(PRIMITIVES) {
            let (first_row, new) = (run.first_row + skipped, patches.len());
            let key = likeness.map(|likeness| (run.primitives.start + skipped, likeness));
            let patch = key.map_or(new, |key| *known.entry(key).or_insert(new));
            if patch == new {
                let count = PRIMITIVES.min(run.primitives.len() - skipped);
                patches.push(Patch::new(first_row..first_row + count));
            } else {
                patches[patch].is_shared = true;
            }
            placed.push(Placed { patch, branch, first_row });
        }
    }
    (patches, placed)
}

impl Patch {
    fn new(rows: Range<usize>) -> Self {
        let size = Size { bounds: bounds::EMPTY, primitives: 0, simplices: 0 };
        Self { rows, is_shared: false, plot: None, size, mesh: OnceLock::new() }
    }
}
