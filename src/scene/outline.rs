//! Reads each object of a hierarchy once, however many paths lead to it, and counts
//! those paths before any is followed.

use std::cell::LazyCell;
use std::fmt;
use std::ops::Range;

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

/// What is directly below one object that paths pass through.
#[derive(Debug, Default)]
pub(super) struct Outline<'a> {
    pub steps: Vec<Step<'a>>,
    pub lights: Vec<Object<'a>>,
    pub transformation: Option<Object<'a>>,
    /// What chooses among the steps that are cases.
    pub switch: Option<Box<Switch<'a>>>,
    /// `None` until everything below is outlined.
    size: Option<Size>,
}

#[derive(Clone, Debug)]
pub(super) enum Step<'a> {
    /// A range of [`Outlines::primitives`].
    Primitives(Range<usize>),
    Branch(Object<'a>),
    /// A branch that is taken only where the switch names this position.
    Case(Object<'a>, usize),
}

/// What all the paths from an object add up to. Of a switch's cases, the largest counts.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    pub rows: u64,
    pub branches: u64,
    pub lights: u64,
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
    outlines: FxHashMap<Handle, Outline<'a>>,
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

    /// The outline of an object at or below a root that was added.
    pub fn of(&self, object: Object<'a>) -> &Outline<'a> {
        &self.outlines[&object.handle()]
    }

    pub fn has_switches(&self) -> bool {
        self.outlines.values().any(|outline| outline.switch.is_some())
    }

    /// Outlines all that is selected below `root`. A step that would close a cycle is left out, as a gap.
    pub fn add(&mut self, root: Object<'a>, selection: &mut Selection<'a>) -> Size {
        let mut stack = vec![(root, false)];
        while let Some((object, entered)) = stack.pop() {
            if entered {
                self.measure(object);
            } else if !self.outlines.contains_key(&object.handle()) {
                self.outlines.insert(object.handle(), Outline::default());
                let outline = self.outline(object, selection);
                stack.push((object, true));
                stack.extend(outline.steps.iter().rev().filter_map(|step| match step {
                    Step::Branch(branch) | Step::Case(branch, _) => Some((*branch, false)),
                    Step::Primitives(_) => None,
                }));
                self.outlines.insert(object.handle(), outline);
            }
        }
        self.of(root).size.unwrap_or_default()
    }

    fn outline(&mut self, object: Object<'a>, selection: &mut Selection<'a>) -> Outline<'a> {
        let mut outline = Outline::default();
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
                    self.primitive(component, &mut outline);
                }
            } else if self.content.is_branch(component) {
                let step = match &choice.switch {
                    Some(switch) if switch.governs(position) => Step::Case(component, position),
                    _ => Step::Branch(component),
                };
                if self.may_enter(object, component) {
                    outline.steps.push(step);
                }
            } else if component.is_a(Class::LightSource) && object.is_a(Class::AggregateGeometry) {
                outline.lights.push(component);
            } else if component.is_a(Class::Transformation) {
                outline.transformation.get_or_insert(component);
            } else if object.is_a(Class::PropertyGridHookPoint)
                && let Some(ground) = Ground::of(component)
            {
                self.post_count = self.post_count.saturating_add(ground.post_count());
                if self.lists_terrain {
                    self.primitive(component, &mut outline);
                }
            }
        }
        outline.switch = choice.switch.map(Box::new);
        if object.lost_some(Role::Component) {
            self.gap(object, "some of its components are missing from the file");
        }
        if let Some(half) = instanced_class(object) {
            let mut ends = object.associate_relations().map(|relation| relation.to);
            match (object.associate(half), ends.find(|end| end.object().is_none())) {
                (Some(model), _) => self.branch(object, model, &mut outline),
                (None, Some(external)) => {
                    self.gap(object, format_args!("its model {external} is not loaded"))
                }
                // Real catalogues use such an instance as a point.
                (None, None)
                    if half == Class::FeatureModel && !object.lost_some(Role::Associate) => {}
                (None, None) => self.gap(object, format_args!("it has no {half}")),
            }
        }
        outline
    }

    #[inline]
    fn primitive(&mut self, primitive: Object<'a>, outline: &mut Outline<'a>) {
        let index = self.primitives.len();
        self.primitives.push(primitive.handle());
        match outline.steps.last_mut() {
            Some(Step::Primitives(range)) => range.end += 1,
            _ => outline.steps.push(Step::Primitives(index..index + 1)),
        }
        if let Some(nested) = primitive.component(Class::UnionOfPrimitiveGeometry) {
            self.branch(primitive, nested, outline);
        }
    }

    fn branch(&mut self, owner: Object<'a>, branch: Object<'a>, outline: &mut Outline<'a>) {
        if self.may_enter(owner, branch) {
            outline.steps.push(Step::Branch(branch));
        }
    }

    fn may_enter(&mut self, owner: Object<'a>, branch: Object<'a>) -> bool {
        // An outline without a size is still open, so it is on the path that led here.
        let is_open = self.outlines.get(&branch.handle()).is_some_and(|open| open.size.is_none());
        if is_open {
            self.gap(owner, format_args!("it leads back to {branch}, which contains it"));
        }
        !is_open
    }

    fn measure(&mut self, object: Object<'a>) {
        let outline = self.of(object);
        let mut size = Size { rows: 0, branches: 1, lights: outline.lights.len() as u64, depth: 1 };
        let mut largest_case = Size::default();
        for step in &outline.steps {
            let below = match step {
                Step::Primitives(range) => Size { rows: range.len() as u64, ..Size::default() },
                Step::Branch(branch) | Step::Case(branch, _) => {
                    self.of(*branch).size.unwrap_or_default()
                }
            };
            let below = Size { depth: below.depth + 1, ..below };
            match step {
                Step::Case(..) => largest_case = largest_case.or(below),
                _ => size = size.beside(below),
            }
        }
        let mut size = size.beside(largest_case);
        let outline = self.outlines.entry(object.handle()).or_default();
        if size.rows == 0 && object.class() == Class::FeatureModelInstance {
            let index = self.primitives.len();
            self.primitives.push(object.handle());
            outline.steps.push(Step::Primitives(index..index + 1));
            size.rows = 1;
        }
        outline.size = Some(size);
    }

    fn gap(&mut self, object: Object<'a>, cause: impl fmt::Display) {
        self.gaps.push(Gap { object, cause: cause.to_string() });
    }
}

impl Size {
    fn or(self, other: Size) -> Size {
        Size {
            rows: self.rows.max(other.rows),
            branches: self.branches.max(other.branches),
            lights: self.lights.max(other.lights),
            depth: self.depth.max(other.depth),
        }
    }

    pub fn beside(self, other: Size) -> Size {
        Size {
            rows: self.rows.saturating_add(other.rows),
            branches: self.branches.saturating_add(other.branches),
            lights: self.lights.saturating_add(other.lights),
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
