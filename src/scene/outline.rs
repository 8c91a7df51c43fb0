//! Reads each object of a hierarchy once, however many paths lead to it, and counts
//! those paths before any is followed.

use std::cell::LazyCell;
use std::fmt;
use std::ops::{Index, Range};

use rustc_hash::FxHashMap;

use super::placement::instanced_class;
use super::selection::{Selection, Switch};
use super::terrain::Ground;
use crate::graph::{End, Handle, Object};
use crate::schema::{Class, Role};

/// The hierarchies that a scene follows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Content {
    #[default]
    Geometry,
    /// Its primitives are the Primitive Features, and each Feature Model Instance that has none.
    Features,
    Both,
}

pub(super) type OutlineId = u32;

/// What is directly below one object that paths pass through.
#[derive(Debug)]
pub(super) struct Outline<'a> {
    pub object: Object<'a>,
    pub steps: Box<[Step]>,
    pub lights: Box<[Object<'a>]>,
    pub transformation: Option<Handle>,
    /// What chooses among the steps that are cases.
    pub switch: Option<Box<Switch<'a>>>,
}

#[derive(Clone, Debug)]
pub(super) enum Step {
    /// A range of [`Outlines::primitives`].
    Primitives(Range<usize>),
    Branch(OutlineId),
    /// A branch that is taken only where the switch names this position.
    Case(OutlineId, usize),
}

#[derive(Clone, Copy, Debug)]
enum Progress {
    Unread,
    /// It is on the path that is being followed.
    Open,
    Measured(Size),
}

/// What all the paths from an object add up to. Of a switch's cases, the largest counts.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    pub rows: u64,
    pub branches: u64,
    pub lights: u64,
    /// Model instances and transformations.
    pub placements: u64,
    pub depth: u64,
}

/// A place where geometry may be missing.
#[derive(Clone, Debug)]
pub(crate) struct Gap<'a> {
    pub object: Object<'a>,
    pub cause: String,
}

#[derive(Debug, Default)]
pub(super) struct Outlines<'a> {
    content: Content,
    outlines: Vec<Outline<'a>>,
    /// These two are needed only while roots are added.
    ids: FxHashMap<Handle, OutlineId>,
    progress: Vec<Progress>,
    /// Whether two paths may pass the same instances on their way to one object.
    pub has_sharing: bool,
    pub primitives: Vec<Handle>,
    pub gaps: Vec<Gap<'a>>,
    /// Whether terrain is among the primitives.
    lists_terrain: bool,
    /// Of all terrain, listed or not.
    pub post_count: u64,
}

impl<'a> Outlines<'a> {
    pub fn new(content: Content, lists_terrain: bool) -> Self {
        Self { content, lists_terrain, ..Self::default() }
    }

    pub fn has_switches(&self) -> bool {
        self.outlines.iter().any(|outline| outline.switch.is_some())
    }

    /// Outlines all that is selected below `root`. A step that would close a cycle is left out, as a gap.
    pub fn add(&mut self, root: Object<'a>, selection: &mut Selection<'a>) -> (OutlineId, Size) {
        let (root, mut steps) = (self.id(root), Vec::new());
        let mut stack = vec![(root, false)];
        while let Some((id, entered)) = stack.pop() {
            if entered {
                self.progress[id as usize] = Progress::Measured(self.measure(id));
            } else if let Progress::Unread = self.progress[id as usize] {
                self.progress[id as usize] = Progress::Open;
                self.outlines[id as usize] = self.outline(self[id].object, selection, &mut steps);
                stack.push((id, true));
                stack.extend(steps.drain(..).rev().filter_map(|step| match step {
                    Step::Branch(branch) | Step::Case(branch, _) => Some((branch, false)),
                    Step::Primitives(_) => None,
                }));
            }
        }
        (root, self.size(root))
    }

    /// No root can be added after this.
    pub fn close(&mut self) {
        (self.ids, self.progress) = Default::default();
    }

    fn id(&mut self, object: Object<'a>) -> OutlineId {
        let new = self.outlines.len() as OutlineId;
        let id = *self.ids.entry(object.handle()).or_insert(new);
        if id == new {
            let (steps, lights) = Default::default();
            self.outlines.push(Outline {
                object,
                steps,
                lights,
                transformation: None,
                switch: None,
            });
            self.progress.push(Progress::Unread);
        } else {
            self.has_sharing |=
                !matches!(object.class(), Class::GeometryModel | Class::FeatureModel);
        }
        id
    }

    /// It leaves a copy of its steps in `steps`, which must be empty.
    fn outline(
        &mut self,
        object: Object<'a>,
        selection: &mut Selection<'a>,
        steps: &mut Vec<Step>,
    ) -> Outline<'a> {
        let (mut lights, mut transformation) = (Vec::new(), None);
        let choice = selection.choose(object);
        let is_placeholder = LazyCell::new(|| object.is_placeholder());
        for (position, relation) in object.component_relations().enumerate() {
            if choice.dropped.contains(&position) {
                continue;
            }
            let component = match relation.to {
                End::Object(component) => component,
                End::External(external) => {
                    self.gap(object, format_args!("its component {external} is not loaded"));
                    continue;
                }
            };
            if self.content.is_primitive(component) {
                if !(component.class() == Class::Point && *is_placeholder) {
                    self.primitive(component, steps);
                }
            } else if self.content.is_branch(component) {
                steps.extend(self.enter(object, component).map(|id| match &choice.switch {
                    Some(switch) if switch.governs(position) => Step::Case(id, position),
                    _ => Step::Branch(id),
                }));
            } else if component.is_a(Class::LightSource) && object.is_a(Class::AggregateGeometry) {
                lights.push(component);
            } else if component.is_a(Class::Transformation) {
                transformation.get_or_insert(component.handle());
            } else if object.is_a(Class::PropertyGridHookPoint)
                && let Some(ground) = Ground::of(component)
            {
                self.post_count = self.post_count.saturating_add(ground.post_count());
                if self.lists_terrain {
                    self.primitive(component, steps);
                }
            }
        }
        if object.lost_some(Role::Component) {
            self.gap(object, "some of its components are missing from the file");
        }
        if let Some(half) = instanced_class(object) {
            let mut ends = object.associate_relations().map(|relation| relation.to);
            match (object.associate(half), ends.find(|end| end.object().is_none())) {
                (Some(model), _) => steps.extend(self.enter(object, model).map(Step::Branch)),
                (None, Some(external)) => {
                    self.gap(object, format_args!("its model {external} is not loaded"))
                }
                // Real catalogues use such an instance as a point.
                (None, None)
                    if half == Class::FeatureModel && !object.lost_some(Role::Associate) => {}
                (None, None) => self.gap(object, format_args!("it has no {half}")),
            }
        }
        let (steps, switch) = (steps[..].into(), choice.switch.map(Box::new));
        Outline { object, steps, lights: lights.into(), transformation, switch }
    }

    #[inline]
    fn primitive(&mut self, primitive: Object<'a>, steps: &mut Vec<Step>) {
        let index = self.primitives.len();
        self.primitives.push(primitive.handle());
        match steps.last_mut() {
            Some(Step::Primitives(range)) => range.end += 1,
            _ => steps.push(Step::Primitives(index..index + 1)),
        }
        if let Some(nested) = primitive.component(Class::UnionOfPrimitiveGeometry) {
            steps.extend(self.enter(primitive, nested).map(Step::Branch));
        }
    }

    /// `None` if that would close a cycle.
    fn enter(&mut self, owner: Object<'a>, branch: Object<'a>) -> Option<OutlineId> {
        let id = self.id(branch);
        if let Progress::Open = self.progress[id as usize] {
            self.gap(owner, format_args!("it leads back to {branch}, which contains it"));
            return None;
        }
        Some(id)
    }

    fn size(&self, id: OutlineId) -> Size {
        match self.progress[id as usize] {
            Progress::Measured(size) => size,
            Progress::Unread | Progress::Open => Size::default(),
        }
    }

    fn measure(&mut self, id: OutlineId) -> Size {
        let Outline { object, steps, lights, transformation, .. } = &self[id];
        let placements = u64::from(transformation.is_some() || instanced_class(*object).is_some());
        let mut size =
            Size { rows: 0, branches: 1, lights: lights.len() as u64, placements, depth: 1 };
        let mut largest_case = Size::default();
        for step in steps {
            let below = match step {
                Step::Primitives(range) => Size { rows: range.len() as u64, ..Size::default() },
                Step::Branch(branch) | Step::Case(branch, _) => self.size(*branch),
            };
            let below = Size { depth: below.depth + 1, ..below };
            match step {
                Step::Case(..) => largest_case = largest_case.or(below),
                _ => size = size.beside(below),
            }
        }
        let mut size = size.beside(largest_case);
        if size.rows == 0 && object.class() == Class::FeatureModelInstance {
            let (index, itself) = (self.primitives.len(), object.handle());
            self.outlines[id as usize].steps =
                steps.iter().cloned().chain([Step::Primitives(index..index + 1)]).collect();
            self.primitives.push(itself);
            size.rows = 1;
        }
        size
    }

    fn gap(&mut self, object: Object<'a>, cause: impl fmt::Display) {
        self.gaps.push(Gap { object, cause: cause.to_string() });
    }
}

impl<'a> Index<OutlineId> for Outlines<'a> {
    type Output = Outline<'a>;

    #[inline]
    fn index(&self, id: OutlineId) -> &Outline<'a> {
        &self.outlines[id as usize]
    }
}

impl Size {
    fn or(self, other: Size) -> Size {
        Size {
            rows: self.rows.max(other.rows),
            branches: self.branches.max(other.branches),
            lights: self.lights.max(other.lights),
            placements: self.placements.max(other.placements),
            depth: self.depth.max(other.depth),
        }
    }

    pub fn beside(self, other: Size) -> Size {
        Size {
            rows: self.rows.saturating_add(other.rows),
            branches: self.branches.saturating_add(other.branches),
            lights: self.lights.saturating_add(other.lights),
            placements: self.placements.saturating_add(other.placements),
            depth: self.depth.max(other.depth),
        }
    }
}

impl Content {
    #[inline]
    pub fn is_primitive(self, object: Object<'_>) -> bool {
        self != Self::Features && object.is_a(Class::PrimitiveGeometry)
            || self != Self::Geometry && object.is_a(Class::PrimitiveFeature)
    }

    pub fn is_branch(self, object: Object<'_>) -> bool {
        let is_geometry = object.is_a(Class::GeometryHierarchy)
            || matches!(object.class(), Class::GeometryModel | Class::SeparatingPlaneRelations);
        let is_feature =
            object.is_a(Class::FeatureHierarchy) || object.class() == Class::FeatureModel;
        self != Self::Features && is_geometry || self != Self::Geometry && is_feature
    }
}

impl fmt::Display for Gap<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "geometry may be missing below {}: {}", self.object, self.cause)
    }
}
