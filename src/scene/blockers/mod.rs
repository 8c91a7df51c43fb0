//! What stands between two points, and how much light it lets through.
//!
//! There are two levels. Each scene has a tree of boxes around its own triangles and its model
//! instances, and each Model has one around its triangles, however often it is placed.

mod gather;
mod pane;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::ControlFlow::{self, Break, Continue};

use glam::{DAffine3, DVec3};
use smallvec::SmallVec;

use self::pane::Pane;
use super::{BranchId, Scene};
use crate::graph::{Handle, Object};
use crate::space::{BoxTree, Ray, SEAM, Shape, bounds};

/// Nothing blocks that is within this many metres of either end of a line.
const CLEARANCE: f64 = 0.001;

#[derive(Debug)]
pub(crate) struct Blockers {
    /// By scene.
    scenes: Vec<Group>,
    models: Vec<Group>,
    /// A sentence for each thing that is taken for granted.
    pub warnings: Vec<String>,
    /// A sentence for each cause that kept primitives from being placed, and so from blocking.
    pub gaps: Vec<String>,
}

/// The tree's items are the triangles, then the solids, then the instances.
#[derive(Debug, Default)]
struct Group {
    triangles: Vec<Triangle>,
    solids: Vec<Solid>,
    instances: Vec<Instance>,
    tree: BoxTree,
}

#[derive(Debug)]
struct Triangle {
    corners: [DVec3; 3],
    owner: Owner,
    /// `None` if it is opaque.
    pane: Option<Box<Pane>>,
}

/// A Volume Object or terrain. It has very many triangles, which its shape shares and can search.
#[derive(Debug)]
struct Solid {
    shape: Shape,
    owner: Owner,
    translucency: f64,
}

#[derive(Debug)]
struct Instance {
    /// An index into [`Blockers::models`].
    model: usize,
    to_model: DAffine3,
    branch: BranchId,
}

/// A primitive, and a branch that has its placement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Owner {
    branch: BranchId,
    primitive: Handle,
}

/// One place where a line meets a blocker.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    owner: Owner,
    /// The primitive, or its face.
    surface: Handle,
    /// From the start of the line, in metres.
    pub distance: f64,
    /// The share of light that passes.
    translucency: f64,
    is_on_rim: bool,
    /// Whether it is opaque all over, and so hides all that is behind it.
    pub is_opaque: bool,
}

/// A placed primitive that stands in the way of a light.
#[derive(Clone, Copy)]
pub struct Blocker<'s> {
    scene: &'s Scene<'s>,
    owner: Owner,
}

impl Blockers {
    /// The line from `start` along a unit vector. The last `near` metres of it are free.
    #[inline]
    pub fn line(start: DVec3, along: DVec3, length: f64, near: f64) -> Ray {
        Ray { start, along, from: CLEARANCE, to: length - near.max(CLEARANCE), length }
    }

    /// The share of light that passes along a line in a scene, or a hit that stops all of it.
    #[inline]
    pub fn passing(&self, scene: u32, line: &Ray) -> Result<f64, Hit> {
        let mut panes = SmallVec::<[Hit; 4]>::new();
        let stopped = self.each_hit(scene, line, &mut |hit| {
            if hit.translucency == 0.0 {
                return Break(hit);
            }
            panes.push(hit);
            Continue(())
        });
        match stopped {
            Break(hit) => Err(hit),
            Continue(()) if panes.is_empty() => Ok(1.0),
            Continue(()) => Ok(through(&mut panes)),
        }
    }

    /// The share of light that passes along each of a [bundle](crate::space::BUNDLE) of lines.
    pub fn passing_each(&self, scene: u32, lines: &[Ray], shares: &mut [f64]) {
        let (group, mut panes) = (&self.scenes[scene as usize], Vec::new());
        shares.fill(1.0);
        group.tree.crossing_each(lines, |item, line| {
            let stopped = self.each_hit_on(group, item as usize, &lines[line], &mut |hit| {
                if hit.translucency == 0.0 {
                    shares[line] = 0.0;
                    return Break(hit);
                }
                panes.push((line, hit));
                Continue(())
            });
            stopped.map_break(drop)
        });
        panes.sort_by_key(|&(line, _)| line);
        for panes in panes.chunk_by(|a, b| a.0 == b.0) {
            shares[panes[0].0] *= through(&mut panes.iter().map(|&(_, hit)| hit).collect());
        }
    }

    /// Of the hits that stop all light, the nearest to the start.
    pub fn nearest(&self, scene: u32, line: &Ray) -> Option<Hit> {
        let mut nearest = self.passing(scene, line).err()?;
        while let Err(hit) = self.passing(scene, &Ray { to: nearest.distance - SEAM, ..*line }) {
            nearest = hit;
        }
        Some(nearest)
    }

    /// Whether a line meets the surface of an earlier hit.
    pub fn meets_again(&self, scene: u32, line: &Ray, earlier: &Hit) -> bool {
        let mut is_same =
            |hit: Hit| if hit.is_on_same_surface(earlier) { Break(hit) } else { Continue(()) };
        self.each_hit(scene, line, &mut is_same).is_break()
    }

    #[inline]
    fn each_hit(
        &self,
        scene: u32,
        line: &Ray,
        visit: &mut impl FnMut(Hit) -> ControlFlow<Hit>,
    ) -> ControlFlow<Hit> {
        let group = &self.scenes[scene as usize];
        group.search(line, |item| self.each_hit_on(group, item, line, visit))
    }

    /// Visits the hits on one item of a scene's tree.
    #[inline(always)]
    fn each_hit_on(
        &self,
        group: &Group,
        item: usize,
        line: &Ray,
        visit: &mut impl FnMut(Hit) -> ControlFlow<Hit>,
    ) -> ControlFlow<Hit> {
        match item.checked_sub(group.triangles.len() + group.solids.len()) {
            None => group.hit(item, line, visit),
            Some(instance) => self.each_hit_in(&group.instances[instance], line, visit),
        }
    }

    #[inline(never)]
    fn each_hit_in(
        &self,
        instance: &Instance,
        line: &Ray,
        visit: &mut impl FnMut(Hit) -> ControlFlow<Hit>,
    ) -> ControlFlow<Hit> {
        let (model, line) = (&self.models[instance.model], &line.moved(&instance.to_model));
        let mut placed =
            |hit: Hit| visit(Hit { owner: Owner { branch: instance.branch, ..hit.owner }, ..hit });
        model.search(line, |item| model.hit(item, line, &mut placed))
    }
}

impl Group {
    #[inline]
    fn search(
        &self,
        line: &Ray,
        mut visit: impl FnMut(usize) -> ControlFlow<Hit>,
    ) -> ControlFlow<Hit> {
        self.tree.crossing(line.start, line.along, line.to, |item| visit(item as usize))
    }

    /// Visits the hit, if any, on a triangle or a solid.
    #[inline(always)]
    fn hit(
        &self,
        item: usize,
        line: &Ray,
        visit: &mut impl FnMut(Hit) -> ControlFlow<Hit>,
    ) -> ControlFlow<Hit> {
        let hit = match self.triangles.get(item) {
            Some(triangle) => triangle.hit(line),
            None => self.solids[item - self.triangles.len()].hit(line),
        };
        hit.map_or(Continue(()), visit)
    }
}

impl Triangle {
    #[inline(always)]
    fn hit(&self, line: &Ray) -> Option<Hit> {
        let crossing = line.crossing(&self.corners)?;
        let hit = Hit::new(self.owner, crossing.t, 0.0);
        Some(self.pane.as_ref().map_or(hit, |pane| Hit {
            surface: pane.surface,
            translucency: pane.translucency(crossing.weights),
            is_on_rim: pane.is_on_rim(&crossing),
            is_opaque: false,
            ..hit
        }))
    }
}

impl Solid {
    #[inline(never)]
    fn hit(&self, line: &Ray) -> Option<Hit> {
        Some(Hit::new(self.owner, self.shape.first_crossing(line)?, self.translucency))
    }
}

impl Hit {
    #[inline]
    fn new(owner: Owner, distance: f64, translucency: f64) -> Self {
        let is_opaque = translucency == 0.0;
        Self {
            owner,
            surface: owner.primitive,
            distance,
            translucency,
            is_on_rim: false,
            is_opaque,
        }
    }

    pub fn blocker<'s>(&self, scene: &'s Scene<'s>) -> Blocker<'s> {
        Blocker { scene, owner: self.owner }
    }

    fn is_on_same_surface(&self, other: &Self) -> bool {
        self.owner == other.owner && self.surface == other.surface
    }
}

/// The share of light that passes some panes. Each surface counts once, and so do neighbours that
/// the line meets where they join.
fn through(hits: &mut SmallVec<[Hit; 4]>) -> f64 {
    hits.sort_by(|a, b| {
        (a.owner, a.surface).cmp(&(b.owner, b.surface)).then(a.distance.total_cmp(&b.distance))
    });
    hits.dedup_by(|later, first| later.is_on_same_surface(first));
    hits.sort_by(|a, b| b.is_on_rim.cmp(&a.is_on_rim).then(a.distance.total_cmp(&b.distance)));
    let joints =
        hits.chunk_by(|a, b| a.is_on_rim && b.is_on_rim && b.distance - a.distance < CLEARANCE);
    joints.map(|joint| joint.iter().map(|hit| hit.translucency).fold(1.0, f64::min)).product()
}

impl<'s> Blocker<'s> {
    /// The Primitive Geometry, or the Property Grid of terrain.
    pub fn primitive(&self) -> Object<'s> {
        self.scene
            .transmittal()
            .object(self.owner.primitive)
            .expect("a blocker is a primitive of the scene")
    }

    /// The Geometry Model Instances that place it, outermost first.
    pub fn via(&self) -> Vec<Object<'s>> {
        self.scene.via(self.owner.branch)
    }

    /// The unit normal of its front, where a line first meets it.
    pub(crate) fn normal(&self, line: &Ray) -> Option<DVec3> {
        let space = self.scene.placement(self.owner.branch).space().ok()?;
        let surfaces = self.scene.surfaces(self.owner.branch, self.primitive(), space).ok()?;
        let is_near = |[low, high]: [DVec3; 2]| {
            bounds::is_crossed([low - SEAM, high + SEAM], line.start, line.along, line.to)
        };
        let surfaces: Vec<_> = surfaces.into_iter().map(|it| it.narrowed(is_near)).collect();
        let facets = surfaces.iter().flat_map(|surface| surface.facets());
        let met = facets.filter_map(|(corners, normal)| Some((line.crossing(&corners)?.t, normal)));
        met.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, normal)| normal)
    }
}

/// The primitive, and the innermost instance if there is one: `Polygon roof in shed_2`.
impl fmt::Display for Blocker<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.primitive().fmt(f)?;
        self.via().last().map_or(Ok(()), |instance| write!(f, " in {}", instance.id()))
    }
}

impl fmt::Debug for Blocker<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
