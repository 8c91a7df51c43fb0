//! Every path of every scene, expanded down to the aggregates. The primitives of an aggregate
//! stay one range, however many paths share them.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::appearance::Appearances;
use super::classification::Classifications;
use super::expression::Variables;
use super::inheritance::HandedDown;
use super::options::{Refusal, variables_of};
use super::outline::{Content, Outline, OutlineId, Outlines, Size, Step};
use super::placement::Placements;
use super::selection::Selection;
use super::terrain::{Ground, Lattices};
use super::{Options, Placement, PlacementId, SceneError};
use crate::graph::{Document, Object, Transmittal};
use crate::limits;
use crate::schema::Class;
use crate::space::{Cause, Frame};

/// An index into [`Scene::branches`].
pub(crate) type BranchId = u32;

/// One path to a scene's root, an aggregate, a model instance or a half of a Model.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Branch<'a> {
    pub object: Object<'a>,
    pub parent: Option<BranchId>,
    /// An index into [`Scene::roots`].
    pub scene: u32,
    /// It includes the object's own transformation.
    pub placement: PlacementId,
}

impl Branch<'_> {
    /// The rows of such a branch are terrain.
    pub fn is_hook_point(&self) -> bool {
        self.object.is_a(Class::PropertyGridHookPoint)
    }
}

/// A [`Branch`] as it is stored. Its outline has its object.
#[derive(Clone, Copy, Debug)]
struct Stem {
    outline: OutlineId,
    parent: Option<BranchId>,
    scene: u32,
    placement: PlacementId,
}

/// One path to a primitive.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Path<'a> {
    /// Its place in depth-first order, through all scenes.
    pub row: usize,
    pub branch: BranchId,
    pub primitive: Object<'a>,
}

/// Consecutive primitives on one branch.
#[derive(Debug)]
pub(crate) struct Run {
    pub first_row: usize,
    pub branch: BranchId,
    /// The same on every path to their aggregate.
    pub primitives: Range<usize>,
}

impl Run {
    pub fn rows(&self) -> Range<usize> {
        self.first_row..self.first_row + self.primitives.len()
    }
}

/// The geometry of a document, placed: each Environment Root or Model that [`Options`] choose,
/// with its branches selected and its model instances followed.
///
/// Making one costs little for each primitive. The geometry is done when it is asked for.
#[derive(Debug)]
pub struct Scene<'a> {
    document: &'a Document,
    options: Options,
    roots: Vec<Object<'a>>,
    branches: Vec<Stem>,
    row_count: usize,
    placements: Placements<'a>,
    outlines: Outlines<'a>,
    pub(super) selection: Selection<'a>,
    runs: Vec<Run>,
    // These hold no `Object`, since that would make the scene invariant in its lifetime.
    pub(super) classifications: OnceLock<Classifications>,
    pub(super) appearances: OnceLock<Appearances>,
    pub(super) handed_down: OnceLock<Vec<HandedDown>>,
    pub(super) lattices: Lattices,
}

impl<'a> Scene<'a> {
    /// Places what `options` choose.
    ///
    /// # Errors
    /// If `options` name a Model, Variable or branch that is not there, or there are more paths or
    /// levels than the limit.
    pub fn new(document: &'a Document, options: &Options) -> Result<Self, SceneError> {
        Self::of(Content::Geometry, document, options)
    }

    pub(crate) fn of(
        content: Content,
        document: &'a Document,
        options: &Options,
    ) -> Result<Self, SceneError> {
        let transmittal = document.transmittal();
        let roots = options.roots(transmittal, content)?;
        let variables = options.variables(&roots)?;
        let mut selection =
            Selection::new(transmittal, &options.branches).map_err(Refusal::Selection)?;
        let (mut outlines, mut size) =
            (Outlines::new(content, options.has_terrain), Size::default());
        let mut tops = Vec::new();
        for &root in &roots {
            let (top, below) = outlines.add(root, &mut selection);
            tops.push(top);
            size = size.beside(below);
            check_limits(root, size)?;
            if options.has_terrain {
                let posts = limits::TERRAIN_POSTS.admit(outlines.post_count);
                posts.map_err(|past| SceneError::too_large(root, past))?;
            }
        }
        outlines.close();
        let placements =
            Placements::new(roots.len() + size.placements as usize, outlines.has_sharing);
        let mut scene = Self {
            document,
            options: options.clone(),
            roots,
            branches: Vec::with_capacity(size.branches as usize),
            row_count: 0,
            placements,
            outlines,
            selection,
            runs: Vec::new(),
            classifications: OnceLock::new(),
            appearances: OnceLock::new(),
            handed_down: OnceLock::new(),
            lattices: Lattices::default(),
        };
        for (root, (top, variables)) in (0..).zip(tops.into_iter().zip(variables)) {
            scene.expand(root, top, variables);
        }
        if scene.outlines.has_switches() {
            scene.forget_cases_not_taken();
        }
        Ok(scene)
    }

    /// Every case of a switch is outlined, but only those that are taken are in a scene.
    fn forget_cases_not_taken(&mut self) {
        let reached: FxHashSet<_> = self.branches().map(|branch| branch.object).collect();
        let is_reached = |object: Object<'a>| match object.is_a(Class::PrimitiveGeometry) {
            true => object.aggregates().any(|aggregate| reached.contains(&aggregate)),
            false => reached.contains(&object),
        };
        self.outlines.gaps.retain(|gap| is_reached(gap.object));
        self.selection.retain(is_reached);
    }

    fn expand(&mut self, scene: u32, outline: OutlineId, variables: Variables) {
        let (object, first) = (self.outlines[outline].object, self.branches.len() as BranchId);
        let placement = self.placements.root(object, variables, first);
        let mut stack = vec![(first, self.outlines[outline].steps.iter(), None)];
        self.branches.push(Stem { outline, parent: None, scene, placement });

        while let Some((branch, steps, case)) = stack.last_mut() {
            let branch = *branch;
            match steps.next() {
                Some(Step::Primitives(primitives)) => {
                    self.runs.push(Run {
                        first_row: self.row_count,
                        branch,
                        primitives: primitives.clone(),
                    });
                    self.row_count += primitives.len();
                }
                Some(&Step::Case(_, position)) if Some(position) != *case => {}
                Some(&(Step::Branch(outline) | Step::Case(outline, _))) => {
                    let Outline { object, transformation, ref steps, ref switch, .. } =
                        self.outlines[outline];
                    let (id, parent) = (self.branches.len() as BranchId, Some(branch));
                    let above = self.branches[branch as usize].placement;
                    let transformation =
                        transformation.and_then(|it| object.transmittal().object(it));
                    let placement = self.placements.below(above, object, transformation, id);
                    let variables = &self.placements[placement].variables;
                    let case = switch.as_ref().and_then(|it| self.selection.throw(it, variables));
                    stack.push((id, steps.iter(), case));
                    self.branches.push(Stem { outline, parent, scene, placement });
                }
                None => drop(stack.pop()),
            }
        }
    }

    /// The document that it is made from.
    pub fn document(&self) -> &'a Document {
        self.document
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    /// The Environment Roots or Models that the paths start at. Each has a frame of its own.
    pub fn roots(&self) -> &[Object<'a>] {
        &self.roots
    }

    #[inline]
    pub(crate) fn transmittal(&self) -> &'a Transmittal {
        self.document.transmittal()
    }

    /// In depth-first order, so a parent comes before its children.
    pub(crate) fn branches(
        &self,
    ) -> impl DoubleEndedIterator<Item = Branch<'a>> + ExactSizeIterator + Clone {
        (0..self.branches.len() as BranchId).map(|branch| self.branch(branch))
    }

    /// In the order of the rows.
    pub(crate) fn runs(&self) -> &[Run] {
        &self.runs
    }

    pub(crate) fn row_count(&self) -> usize {
        self.row_count
    }

    /// The branch of each root.
    pub(crate) fn first_branches(&self) -> impl Iterator<Item = BranchId> {
        (0..self.roots.len() as u32).map(|scene| self.first_branch_of(scene))
    }

    /// The branch of the root above a branch.
    pub(crate) fn first_branch(&self, branch: BranchId) -> BranchId {
        self.first_branch_of(self.branch(branch).scene)
    }

    fn first_branch_of(&self, scene: u32) -> BranchId {
        self.branches.partition_point(|branch| branch.scene < scene) as BranchId
    }

    /// The frame of the root above a branch.
    pub(crate) fn frame(&self, branch: BranchId) -> Result<&Frame, Cause> {
        Ok(self.placement(self.first_branch(branch)).space()?.frame)
    }

    #[inline]
    pub(crate) fn branch(&self, branch: BranchId) -> Branch<'a> {
        let Stem { outline, parent, scene, placement } = self.branches[branch as usize];
        Branch { object: self.outlines[outline].object, parent, scene, placement }
    }

    #[inline]
    pub(crate) fn placement(&self, branch: BranchId) -> &Placement<'a> {
        &self.placements[self.branches[branch as usize].placement]
    }

    #[inline]
    pub(super) fn placement_of(&self, branch: Branch<'a>) -> &Placement<'a> {
        &self.placements[branch.placement]
    }

    /// The primitive that a branch is nested in. It is the branch's parent, but no branch itself.
    pub(super) fn enclosing_primitive(&self, branch: Branch<'a>) -> Option<Object<'a>> {
        let parent = self.branch(branch.parent?).object;
        let mut aggregates = branch
            .object
            .is_a(Class::UnionOfPrimitiveGeometry)
            .then(|| branch.object.aggregates())?;
        aggregates.find(|it| {
            it.is_a(Class::PrimitiveGeometry) && it.aggregates().any(|above| above == parent)
        })
    }

    /// The root of a branch's scene.
    pub(crate) fn root(&self, branch: BranchId) -> Object<'a> {
        self.roots[self.branch(branch).scene as usize]
    }

    /// The Light Sources that are components of a branch's object.
    pub(crate) fn lights(&self, branch: BranchId) -> &[Object<'a>] {
        &self.outlines[self.branches[branch as usize].outline].lights
    }

    /// The primitives that are directly on a branch.
    pub(crate) fn primitives_on(&self, branch: BranchId) -> impl Iterator<Item = Object<'a>> {
        let steps = self.outlines[self.branches[branch as usize].outline].steps.iter();
        let handles = steps.flat_map(|step| match step {
            Step::Primitives(range) => &self.outlines.primitives[range.clone()],
            Step::Branch(_) | Step::Case(..) => &[],
        });
        handles.filter_map(|&primitive| self.transmittal().object(primitive))
    }

    /// The primitives on a branch, and its terrain even if that is not among them.
    pub(super) fn matter_on(&self, branch: BranchId) -> impl Iterator<Item = Object<'a>> {
        let hook = Some(self.branch(branch).object)
            .filter(|it| it.is_a(Class::PropertyGridHookPoint) && !self.options.has_terrain);
        let grids = hook.into_iter().flat_map(Object::components);
        self.primitives_on(branch).chain(grids.filter(|&it| Ground::of(it).is_some()))
    }

    /// The posts of its terrain, whether or not that is among its primitives.
    pub(crate) fn post_count(&self) -> u64 {
        self.outlines.post_count
    }

    /// A branch, and each above it up to the scene's root.
    pub(crate) fn ancestry(&self, branch: BranchId) -> impl Iterator<Item = Branch<'a>> {
        std::iter::successors(Some(self.branch(branch)), |branch| Some(self.branch(branch.parent?)))
    }

    /// The model instances on a branch's path, outermost first.
    pub(crate) fn via(&self, branch: BranchId) -> Vec<Object<'a>> {
        self.placements.via(self.branch(branch).placement)
    }

    /// Each scene's root, with each Variable that [`Options::set`] reaches there and its value.
    pub(crate) fn variables(&self) -> impl Iterator<Item = (Object<'a>, Object<'a>, Option<f64>)> {
        self.first_branches().map(|first| self.branch(first)).flat_map(|root| {
            let values = &self.placements[root.placement].variables;
            variables_of(root.object)
                .map(move |variable| (root.object, variable, values.evaluate(variable)))
        })
    }

    /// One sentence for each place where geometry may be missing: an unresolved model, a cycle,
    /// or damage.
    pub fn gaps(&self) -> impl Iterator<Item = String> {
        self.outlines.gaps.iter().map(ToString::to_string)
    }

    /// The objects below which geometry may be missing.
    pub(crate) fn gap_objects(&self) -> impl Iterator<Item = Object<'a>> {
        self.outlines.gaps.iter().map(|gap| gap.object)
    }

    /// The paths with these row numbers.
    pub(crate) fn rows(&self, rows: Range<usize>) -> impl Iterator<Item = Path<'a>> {
        let Range { start, end } = rows;
        let first = self.runs.partition_point(|run| run.first_row + run.primitives.len() <= start);
        let runs = self.runs[first..].iter().take_while(move |run| run.first_row < end);
        runs.flat_map(move |run| {
            let skipped = start.saturating_sub(run.first_row);
            let primitives = &self.outlines.primitives[run.primitives.clone()][skipped..];
            (run.first_row + skipped..end).zip(primitives).filter_map(|(row, &primitive)| {
                Some(Path {
                    row,
                    branch: run.branch,
                    primitive: self.transmittal().object(primitive)?,
                })
            })
        })
    }
}

fn check_limits(scene: Object<'_>, size: Size) -> Result<(), SceneError> {
    (limits::DEPTH.admit(size.depth))
        .and(limits::ROWS.admit(size.rows))
        .and(limits::BRANCHES.admit(size.branches))
        .and(limits::LIGHTS.admit(size.lights))
        .and_then(|()| {
            // Rows are streamed, but the others are held.
            let work = size.rows + 8 * (size.branches + size.lights);
            limits::admit_sharing(work, scene.transmittal().handle_count())
        })
        .map_err(|past| SceneError::too_large(scene, past))
}
