//! A borrowed view of one DRM object, and the ways to walk from it.

use std::borrow::Cow;
use std::fmt;

use petgraph::Direction::{self, Incoming, Outgoing};
use smallvec::SmallVec;

use super::{Bulk, BulkError, Edge, External, Handle, Id, Lost, Transmittal, Value};
use crate::schema::{Class, Role};

/// One DRM object of a [`Transmittal`]. It is cheap to copy.
#[derive(Clone, Copy)]
pub struct Object<'a> {
    transmittal: &'a Transmittal,
    handle: Handle,
    class: Class,
    lost: Lost,
    at: u32,
}

/// One entry of an object's components, aggregates or associates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Relation<'a> {
    /// The other end.
    pub to: End<'a>,
    /// The link object that qualifies the relationship.
    pub link: Option<End<'a>>,
}

/// What a relationship leads to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum End<'a> {
    /// An object that is loaded.
    Object(Object<'a>),
    /// An object of another transmittal, which is not.
    External(&'a External),
}

impl<'a> End<'a> {
    /// The object, if it is loaded.
    #[inline]
    pub fn object(self) -> Option<Object<'a>> {
        match self {
            End::Object(object) => Some(object),
            End::External(_) => None,
        }
    }
}

impl<'a> Relation<'a> {
    pub(crate) fn link_object(self) -> Option<Object<'a>> {
        self.link?.object()
    }
}

impl<'a> Object<'a> {
    pub(super) fn new(
        transmittal: &'a Transmittal,
        handle: Handle,
        class: Class,
        lost: Lost,
        at: u32,
    ) -> Self {
        Self { transmittal, handle, class, lost, at }
    }

    /// The transmittal that holds it.
    pub fn transmittal(self) -> &'a Transmittal {
        self.transmittal
    }

    /// A handle by which [`Transmittal::object`] finds it again.
    pub fn handle(self) -> Handle {
        self.handle
    }

    /// Its name in reports.
    pub fn id(self) -> Id<'a> {
        self.transmittal.id(self.handle)
    }

    /// Its class.
    pub fn class(self) -> Class {
        self.class
    }

    /// Whether it is of `class` or a subclass.
    #[inline]
    pub fn is_a(self, class: Class) -> bool {
        self.class.is_a(class)
    }

    /// The record of its fields, unless they are damaged.
    #[inline]
    pub fn fields(self) -> Option<Value<'a>> {
        (!self.lost.includes(Lost::FIELDS)).then(|| {
            let at = self.at as usize * Transmittal::ALIGNMENT;
            Value::new(self.class.fields(), &self.transmittal.arena[at..])
        })
    }

    /// The field with this name.
    #[inline]
    pub fn field(self, name: &str) -> Option<Value<'a>> {
        self.fields()?.get(name)
    }

    /// The texels of an Image, the faces of a Mesh Face Table or the cells of a Data Table.
    /// They may be decoded at each call.
    ///
    /// # Errors
    /// If the stored data is damaged, or larger than the limit.
    pub fn bulk(self) -> Result<Option<Cow<'a, Bulk>>, BulkError> {
        let source = self.transmittal.bulk.get(&self.handle);
        source.map(|source| source.decode(self)).transpose()
    }

    /// Its components, in order.
    pub fn components(self) -> impl DoubleEndedIterator<Item = Object<'a>> {
        self.loaded(Role::Component)
    }

    /// The objects that it is a component of.
    pub fn aggregates(self) -> impl DoubleEndedIterator<Item = Object<'a>> {
        self.loaded(Role::Aggregate)
    }

    /// The objects that it lists as associates, in order.
    pub fn associates(self) -> impl DoubleEndedIterator<Item = Object<'a>> {
        self.loaded(Role::Associate)
    }

    /// The objects that list it as an associate, such as a Geometry Model's instances.
    pub fn referrers(self) -> impl DoubleEndedIterator<Item = Object<'a>> {
        let entries = in_order(self.entries(Incoming, true));
        entries.filter_map(move |(handle, _)| self.transmittal.object(handle))
    }

    /// Its components of `class` or a subclass, in order.
    pub fn components_of(self, class: Class) -> impl DoubleEndedIterator<Item = Object<'a>> {
        self.components().filter(move |component| component.is_a(class))
    }

    /// Its first component of `class` or a subclass.
    #[inline]
    pub fn component(self, class: Class) -> Option<Object<'a>> {
        self.first(Role::Component, class)
    }

    /// Its first associate of `class` or a subclass.
    pub fn associate(self, class: Class) -> Option<Object<'a>> {
        self.first(Role::Associate, class)
    }

    /// Its components with their link objects, those in other transmittals included.
    pub fn component_relations(self) -> impl DoubleEndedIterator<Item = Relation<'a>> {
        self.relations(Role::Component)
    }

    /// Its aggregates with their link objects, those in other transmittals included.
    pub fn aggregate_relations(self) -> impl DoubleEndedIterator<Item = Relation<'a>> {
        self.relations(Role::Aggregate)
    }

    /// Its associates with their link objects, those in other transmittals included.
    pub fn associate_relations(self) -> impl DoubleEndedIterator<Item = Relation<'a>> {
        self.relations(Role::Associate)
    }

    pub(crate) fn relations(self, role: Role) -> impl DoubleEndedIterator<Item = Relation<'a>> {
        in_order(self.list(role)).filter_map(move |entry| self.relation(entry))
    }

    /// [`Self::relations`], last first. This is the graph's own order, so nothing is buffered.
    #[inline]
    pub(crate) fn relations_backward(self, role: Role) -> impl Iterator<Item = Relation<'a>> {
        self.list(role).filter_map(move |entry| self.relation(entry))
    }

    /// [`Self::components`], last first, which needs no buffer.
    #[inline]
    pub(crate) fn components_backward(self) -> impl Iterator<Item = Object<'a>> {
        self.related_backward(Role::Component)
    }

    /// A list as it is stored, last entry first: it may lead to places that hold no object.
    #[inline]
    pub(crate) fn list(self, role: Role) -> impl Iterator<Item = (Handle, Edge)> {
        let direction = if role == Role::Aggregate { Incoming } else { Outgoing };
        self.entries(direction, role == Role::Associate)
    }

    /// Whether entries of this list may be missing because of damage.
    pub(crate) fn lost_some(self, role: Role) -> bool {
        self.lost.includes(Lost::list(role))
    }

    /// Whether no component is lost to damage or lies in another transmittal. Only then can one be
    /// called missing, or the nth.
    pub(crate) fn has_all_components(self) -> bool {
        let is_loaded = |relation: Relation<'_>| relation.to.object().is_some();
        !self.lost_some(Role::Component) && self.relations_backward(Role::Component).all(is_loaded)
    }

    pub(crate) fn has_bulk(self) -> bool {
        self.transmittal.bulk.contains_key(&self.handle)
    }

    /// The Model that a Geometry Model or Feature Model belongs to.
    pub(crate) fn model(self) -> Option<Object<'a>> {
        self.transmittal.model_of(self.handle)
    }

    /// The EDCS label of its own Classification Data.
    pub(crate) fn classification(self) -> Option<&'static str> {
        self.component(Class::ClassificationData)?.label("tag")
    }

    #[cfg_attr(debug_assertions, track_caller)]
    pub(crate) fn real(self, field: &str) -> Option<f64> {
        self.expected_field(field)?.as_f64()
    }

    #[cfg_attr(debug_assertions, track_caller)]
    pub(crate) fn integer(self, field: &str) -> Option<i64> {
        self.expected_field(field)?.as_i64()
    }

    #[cfg_attr(debug_assertions, track_caller)]
    pub(crate) fn label(self, field: &str) -> Option<&'static str> {
        self.expected_field(field)?.label()
    }

    /// Whether a Boolean field is readable and not false.
    #[cfg_attr(debug_assertions, track_caller)]
    pub(crate) fn is_set(self, field: &str) -> bool {
        self.integer(field).is_some_and(|value| value != 0)
    }

    /// A string field's text; empty if it is unreadable.
    #[cfg_attr(debug_assertions, track_caller)]
    pub(crate) fn text(self, field: &str) -> Cow<'a, str> {
        self.expected_field(field).and_then(Value::as_str).unwrap_or_default()
    }

    /// [`Self::field`], for a name that the crate's own code expects its class to have.
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    fn expected_field(self, name: &str) -> Option<Value<'a>> {
        // A program that depends on this crate must not panic, even in its debug builds.
        debug_assert!(
            option_env!("CARGO_PRIMARY_PACKAGE").is_none() || may_be_asked(self.class, name),
            "{} has no field {name:?}; where only some classes have one, use `field`",
            self.class,
        );
        self.field(name)
    }

    /// The objects of a list that are loaded, last first.
    #[inline]
    pub(crate) fn related_backward(self, role: Role) -> impl Iterator<Item = Object<'a>> {
        self.list(role).filter_map(move |(handle, _)| self.transmittal.object(handle))
    }

    fn loaded(self, role: Role) -> impl DoubleEndedIterator<Item = Object<'a>> {
        in_order(self.list(role)).filter_map(move |(handle, _)| self.transmittal.object(handle))
    }

    #[inline]
    fn first(self, role: Role, class: Class) -> Option<Object<'a>> {
        self.related_backward(role).filter(|object| object.is_a(class)).last()
    }

    #[inline]
    fn relation(self, (handle, edge): (Handle, Edge)) -> Option<Relation<'a>> {
        let link = edge.link().and_then(|link| self.transmittal.end(link));
        Some(Relation { to: self.transmittal.end(handle)?, link })
    }

    #[inline]
    fn entries(
        self,
        direction: Direction,
        association: bool,
    ) -> impl Iterator<Item = (Handle, Edge)> {
        let graph = &self.transmittal.graph;
        let mut next = graph.raw_nodes()[self.handle.index()].next_edge(direction);
        let edges = std::iter::from_fn(move || {
            let edge = graph.raw_edges().get(next.index())?;
            next = edge.next_edge(direction);
            let other = if direction == Outgoing { edge.target() } else { edge.source() };
            Some((Handle::of(other), edge.weight))
        });
        edges.filter(move |(_, edge)| edge.is_association() == association)
    }
}

/// Fields that code reads from objects of several classes, knowing that only some have them.
pub(super) const OF_SOME_CLASSES: &[&str] = &[
    "classification",
    "delta_days",
    "delta_start_days",
    "delta_stop_days",
    "horizontal_drop_off_rate",
    "maximum_vertices_per_face",
    "mesh_face_count",
    "name",
    "spatial_axes_count",
    "state_tag",
    "strict_organizing_principle",
    "unique_descendants",
    "universal",
    "value_type",
    "vertical_drop_off_rate",
];

/// A link class's field may be asked of anything, since a file can give any object as a link.
fn may_be_asked(class: Class, name: &str) -> bool {
    let has_it = |class: Class| class.fields().members().iter().any(|field| field.name == name);
    has_it(class)
        || OF_SOME_CLASSES.contains(&name)
        || Class::all().filter(|class| class.is_link()).any(has_it)
}

/// petgraph lists a node's edges newest first.
#[inline]
fn in_order<T>(newest_first: impl Iterator<Item = T>) -> impl DoubleEndedIterator<Item = T> {
    newest_first.collect::<SmallVec<[T; 8]>>().into_iter().rev()
}

impl PartialEq for Object<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.handle == other.handle && std::ptr::eq(self.transmittal, other.transmittal)
    }
}

impl Eq for Object<'_> {}

impl std::hash::Hash for Object<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.handle.hash(state);
    }
}

/// The class and the id: `Polygon 0,0,13`.
impl fmt::Display for Object<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.class.name(), self.id())
    }
}

impl fmt::Debug for Object<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for End<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            End::Object(object) => object.fmt(f),
            End::External(external) => external.fmt(f),
        }
    }
}
