//! The storage of a transmittal: a petgraph `Graph` and an arena of packed fields.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::{Arc, OnceLock};

use petgraph::Direction::Incoming;
use petgraph::Graph;
use petgraph::graph::{EdgeIndex, EdgeReference};
use petgraph::visit::EdgeRef;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::census::Census;
use super::link::Links;
use super::{BulkSource, End, Handle, Id, Naming, Object};
use crate::schema::{Class, Role};

/// The objects of one transmittal, with their fields and relationships.
///
/// One edge is a whole composition link, so an aggregate and its component always agree. An
/// association is one edge for each end that stores it, because each end has its own order.
#[derive(Clone, Default)]
pub struct Transmittal {
    pub(super) graph: Graph<Occupant, Edge>,
    /// Packed field records, each starting on a multiple of `ALIGNMENT`.
    pub(super) arena: Vec<u8>,
    pub(super) bulk: FxHashMap<Handle, Arc<dyn BulkSource>>,
    pub(super) externals: Vec<External>,
    /// The Model of each Geometry and Feature Model. A change of links discards it.
    models: OnceLock<FxHashMap<Handle, Handle>>,
    /// Whether an association was ever added. Terrain often has none.
    has_associations: bool,
    /// Which classes are where. A change of nodes discards it.
    pub(super) census: OnceLock<Census>,
    pub(crate) root: Option<Handle>,
    pub(crate) urn: Option<String>,
    pub(crate) labels: BTreeMap<String, Handle>,
    pub(crate) naming: Naming,
    pub(crate) links: Links,
    /// The first fault of the document that holds it, which saving it alone would hide.
    pub(crate) first_fault: Option<String>,
}

/// An object that another transmittal publishes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct External {
    /// The other transmittal's URN.
    pub urn: String,
    /// The label that the object is published under.
    pub label: String,
}

/// What a handle stands for. Nodes are never removed, since that would renumber the graph.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Occupant {
    /// `at` is where its fields start in the arena, in units of `ALIGNMENT`.
    Object { class: Class, lost: Lost, at: u32 },
    /// An index into the external objects.
    External(u32),
    /// An object that a reader could not even classify.
    Unreadable,
    /// No object: the slot is empty, or its object was deleted.
    Vacant,
}

/// The parts of an object that a reader could not recover in full.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Lost(u8);

/// A composition link or one end of an association, with its link object, in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Edge(u32);

const _: () = assert!(size_of::<Occupant>() == 8);

impl Lost {
    pub const NOTHING: Lost = Lost(0);
    pub const FIELDS: Lost = Lost(0b1000);
    pub const EVERYTHING: Lost = Lost(0b1111);

    pub fn list(role: Role) -> Lost {
        Lost(1 << role as u8)
    }

    pub fn includes(self, part: Lost) -> bool {
        self.0 & part.0 != 0
    }
}

impl Edge {
    const ASSOCIATION: u32 = 1 << 31;
    const NO_LINK: u32 = Self::ASSOCIATION - 1;

    pub fn composition(link: Option<Handle>) -> Edge {
        Edge(link.map_or(Self::NO_LINK, |link| link.0))
    }

    pub fn association(link: Option<Handle>) -> Edge {
        Edge(Self::composition(link).0 | Self::ASSOCIATION)
    }

    pub fn is_association(self) -> bool {
        self.0 & Self::ASSOCIATION != 0
    }

    pub fn link(self) -> Option<Handle> {
        let link = self.0 & Self::NO_LINK;
        (link != Self::NO_LINK).then_some(Handle(link))
    }

    pub fn map_link(self, map: impl FnOnce(Handle) -> Handle) -> Edge {
        Edge(Self::composition(self.link().map(map)).0 | self.0 & Self::ASSOCIATION)
    }
}

impl Transmittal {
    /// The root object. Only a damaged transmittal has none.
    pub fn root(&self) -> Option<Object<'_>> {
        self.object(self.root?)
    }

    /// The URN by which other transmittals refer to this one.
    pub fn urn(&self) -> Option<&str> {
        self.urn.as_deref()
    }

    /// The published objects, in the order of their labels.
    pub fn published(&self) -> impl Iterator<Item = (&str, Object<'_>)> {
        let labels = self.labels.iter();
        labels.filter_map(|(label, &handle)| Some((label.as_str(), self.object(handle)?)))
    }

    /// The objects of other transmittals that this one refers to, and that are not loaded.
    pub fn externals(&self) -> impl Iterator<Item = &External> {
        self.externals.iter()
    }

    /// Every object in stored order, link objects and unreachable ones included.
    pub fn objects(&self) -> impl Iterator<Item = Object<'_>> {
        (0..self.handle_count()).filter_map(|index| self.object(Handle(index)))
    }

    /// The object that `handle` stands for, if it still exists.
    #[inline]
    pub fn object(&self, handle: Handle) -> Option<Object<'_>> {
        match *self.graph.node_weight(handle.node())? {
            Occupant::Object { class, lost, at } => {
                Some(Object::new(self, handle, class, lost, at))
            }
            _ => None,
        }
    }

    /// The object with this id, such as `0,0,13`, or `URN#0,0,13` in a linked transmittal.
    /// There a published label serves too.
    pub fn find(&self, id: &str) -> Option<Object<'_>> {
        self.object(self.parse_id(id)?)
    }

    /// [`Self::objects`], on all cores.
    pub(crate) fn par_objects(&self) -> impl ParallelIterator<Item = Object<'_>> {
        let handles = (0..self.handle_count()).into_par_iter().with_min_len(4096);
        handles.filter_map(|index| self.object(Handle(index)))
    }

    /// The objects that have bulk data, in no particular order.
    pub(crate) fn bulk_owners(&self) -> impl Iterator<Item = Object<'_>> {
        self.bulk.keys().filter_map(|&handle| self.object(handle))
    }

    /// The id of a place, whether or not an object is there.
    pub(crate) fn id(&self, handle: Handle) -> Id<'_> {
        Id::new(self, handle)
    }

    /// The length of a table with an entry for each [`Handle::index`].
    pub(crate) fn handle_count(&self) -> u32 {
        self.graph.node_count() as u32
    }

    /// The Model of a Geometry or Feature Model. It is indexed, because the incoming edges include
    /// every instance, and searching them once for each instance would take quadratic time.
    pub(super) fn model_of(&self, half: Handle) -> Option<Object<'_>> {
        let models = self.models.get_or_init(|| {
            let mut models = FxHashMap::default();
            for model in self.objects_of(Class::Model) {
                for (component, _) in model.list(Role::Component) {
                    models.entry(component).or_insert(model.handle());
                }
            }
            models
        });
        self.object(*models.get(&half)?)
    }

    pub(crate) fn node(&self, handle: Handle) -> Occupant {
        self.graph[handle.node()]
    }

    #[inline]
    pub(crate) fn end(&self, handle: Handle) -> Option<End<'_>> {
        match self.node(handle) {
            Occupant::External(index) => Some(End::External(&self.externals[index as usize])),
            _ => self.object(handle).map(End::Object),
        }
    }
}

/// Unchecked construction, for readers: they keep what is wrong so that lint can report it.
impl Transmittal {
    /// Lets a 32-bit offset address 16 GiB of fields.
    pub(crate) const ALIGNMENT: usize = 4;

    /// A transmittal whose first `count` handles are vacant.
    pub(crate) fn with_vacancies(count: u32) -> Self {
        // Nearly every object has one aggregate, and a few have more or have associates.
        let mut graph = Graph::with_capacity(count as usize, count as usize / 4 * 5);
        for _ in 0..count {
            graph.add_node(Occupant::Vacant);
        }
        Self { graph, ..Self::default() }
    }

    /// Appends packed field records to the arena. `None` if it is full.
    pub(crate) fn store_fields(&mut self, packed: &[u8]) -> Option<u32> {
        let at = self.arena.len() / Self::ALIGNMENT;
        let end = u32::try_from(at + packed.len().div_ceil(Self::ALIGNMENT)).ok()?;
        self.arena.extend_from_slice(packed);
        self.arena.resize(end as usize * Self::ALIGNMENT, 0);
        Some(at as u32)
    }

    #[inline]
    pub(crate) fn add_node(&mut self, node: Occupant) -> Handle {
        self.census.take();
        Handle::of(self.graph.add_node(node))
    }

    #[inline]
    pub(crate) fn set_node(&mut self, handle: Handle, node: Occupant) {
        self.census.take();
        self.graph[handle.node()] = node;
    }

    pub(crate) fn add_external(&mut self, external: External) -> Handle {
        self.externals.push(external);
        self.add_node(Occupant::External(self.externals.len() as u32 - 1))
    }

    /// Appends `to` to the components or associates of `from`.
    #[inline]
    pub(crate) fn add_edge(&mut self, from: Handle, to: Handle, edge: Edge) {
        self.models.take();
        self.has_associations |= edge.is_association();
        self.graph.add_edge(from.node(), to.node(), edge);
    }

    /// Every edge with its source and target, in the order of addition.
    pub(crate) fn edges(&self) -> impl Iterator<Item = (Handle, Handle, Edge)> {
        let edges = self.graph.raw_edges().iter();
        edges.map(|edge| (Handle::of(edge.source()), Handle::of(edge.target()), edge.weight))
    }

    /// Each object with each associate that it lists.
    pub(crate) fn associations(&self) -> impl Iterator<Item = (Handle, Handle)> {
        let edges = self.edges().take_while(|_| self.has_associations);
        edges.filter(|(.., edge)| edge.is_association()).map(|(from, to, _)| (from, to))
    }

    pub(crate) fn mark_lost(&mut self, handle: Handle, part: Lost) {
        if let Occupant::Object { lost, .. } = &mut self.graph[handle.node()] {
            lost.0 |= part.0;
        }
    }

    pub(crate) fn set_bulk(&mut self, owner: Handle, source: Arc<dyn BulkSource>) {
        self.bulk.insert(owner, source);
    }

    pub(crate) fn remove_bulk(&mut self, owner: Handle) {
        self.bulk.remove(&owner);
    }
}

/// Unchecked changes, for the editor.
impl Transmittal {
    /// Gives an object the fields that [`Self::store_fields`] put at `fields`.
    pub(crate) fn set_fields(&mut self, handle: Handle, fields: u32) {
        if let Occupant::Object { lost, at, .. } = &mut self.graph[handle.node()] {
            (lost.0, *at) = (lost.0 & !Lost::FIELDS.0, fields);
        }
    }

    /// Removes some components or associates of `from`, and returns how many.
    pub(crate) fn remove_edges(
        &mut self,
        from: Handle,
        unwanted: impl Fn(Handle, Edge) -> bool,
    ) -> usize {
        let edges = self.graph.edges(from.node());
        let edges = edges.filter(|edge| unwanted(Handle::of(edge.target()), *edge.weight()));
        self.remove_all(edges.map(|edge| edge.id()).collect())
    }

    /// Removes an object with its links, labels and bulk data. Its handle stays vacant.
    pub(crate) fn delete(&mut self, handle: Handle) {
        self.remove_all(self.edges_at(handle).map(|edge| edge.id()).collect());
        self.labels.retain(|_, published| *published != handle);
        self.bulk.remove(&handle);
        self.set_node(handle, Occupant::Vacant);
    }

    /// The link objects of the relationships that have `handle` at either end.
    pub(crate) fn links_at(&self, handle: Handle) -> impl Iterator<Item = Handle> {
        self.edges_at(handle).filter_map(|edge| edge.weight().link())
    }

    fn edges_at(&self, handle: Handle) -> impl Iterator<Item = EdgeReference<'_, Edge>> {
        self.graph.edges(handle.node()).chain(self.graph.edges_directed(handle.node(), Incoming))
    }

    fn remove_all(&mut self, edges: BTreeSet<EdgeIndex>) -> usize {
        self.models.take();
        // Removal renumbers the last edge, so the highest goes first.
        edges.into_iter().rev().filter_map(|edge| self.graph.remove_edge(edge)).count()
    }
}

impl fmt::Debug for Transmittal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Transmittal").field("root", &self.root()).finish_non_exhaustive()
    }
}

impl fmt::Display for External {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{}", self.urn.escape_debug(), self.label.escape_debug())
    }
}
