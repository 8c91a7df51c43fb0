//! A transmittal as petgraph's traversals and algorithms see it.
//!
//! The stored graph cannot be handed out: it has nodes that hold no object, and lists each node's
//! edges backwards.

use std::fmt;

use petgraph::graph::{EdgeIndex, EdgeReference};
use petgraph::visit::{
    Data, EdgeRef, GraphBase, GraphProp, GraphRef, IntoEdgeReferences, IntoEdges,
    IntoEdgesDirected, IntoNeighbors, IntoNeighborsDirected, IntoNodeIdentifiers,
    IntoNodeReferences, NodeCount, NodeIndexable, NodeRef, VisitMap, Visitable,
};
use petgraph::{Directed, Direction};
use smallvec::SmallVec;

use super::{Edge, End, Handle, Object, Transmittal};

/// A read-only view of a [`Transmittal`] for [`petgraph`]. [`Transmittal::graph`] makes one.
///
/// - **A node** is a loaded object, named by its [`Handle`]. [`Object::handle`] and
///   [`Transmittal::object`] convert between the two. A link object is a node too, but no edge
///   leads to it: [`ObjectEdge::link`] does.
/// - **A composition** is one edge, from the aggregate to the component.
///   [`Reversed`](petgraph::visit::Reversed) follows it upwards.
/// - **An association** is one edge from each end that lists it, so a two-way one is a cycle.
/// - **Outgoing edges** come as [`Object::components`] and then [`Object::associates`], each in its
///   stored order. Incoming ones come as [`Object::aggregates`] and then [`Object::referrers`].
///   Edges to objects that are not loaded are left out.
///
/// Node indices have gaps, as those of petgraph's `StableGraph` do, and counting the nodes visits
/// them all. A hierarchy can be very deep, so prefer algorithms that do not recurse: `toposort` to
/// `is_cyclic_directed`, and `kosaraju_scc` to `tarjan_scc`.
///
/// ```
/// use sedris::Class;
/// use sedris::petgraph::algo::toposort;
/// use sedris::petgraph::visit::{Bfs, EdgeFiltered, Reversed, Walker};
///
/// let document = sedris::open("transmittals/airfield.stf")?;
/// let transmittal = document.transmittal();
/// let hierarchy = EdgeFiltered::from_fn(transmittal.graph(), |edge| edge.is_composition());
/// assert!(toposort(&hierarchy, None).is_ok(), "no object contains itself");
///
/// // All that a light is a part of, nearest first.
/// let light = transmittal.find("0,1,42").unwrap();
/// let upwards = Reversed(&hierarchy);
/// let above = Bfs::new(upwards, light.handle()).iter(upwards);
/// let top = above.filter_map(|handle| transmittal.object(handle)).last().unwrap();
/// assert_eq!(top.class(), Class::TransmittalRoot);
/// # Ok::<(), sedris::OpenError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ObjectGraph<'a>(&'a Transmittal);

/// A node of an [`ObjectGraph`], as a [`NodeRef`]. Its weight is the [`Object`].
#[derive(Clone, Copy, Debug)]
pub struct ObjectNode<'a>(Object<'a>);

/// A composition, or one end of an association, as an [`EdgeRef`]. It is its own weight.
///
/// It prints as `component` or `associate`, followed by any link object in brackets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ObjectEdge<'a> {
    id: EdgeIndex,
    source: Handle,
    target: Handle,
    is_association: bool,
    link: Option<End<'a>>,
}

/// The nodes of an [`ObjectGraph`] that a traversal has visited, as a [`VisitMap`].
#[derive(Clone, Debug, Default)]
pub struct Visited(Vec<bool>);

type Iter<'a, T> = Box<dyn Iterator<Item = T> + Send + 'a>;

impl Transmittal {
    /// A view that [`petgraph`]'s traversals and algorithms accept. Nothing is copied.
    pub fn graph(&self) -> ObjectGraph<'_> {
        ObjectGraph(self)
    }
}

impl<'a> ObjectGraph<'a> {
    /// `None` unless both ends are loaded objects.
    fn edge(self, stored: EdgeReference<'a, Edge>) -> Option<ObjectEdge<'a>> {
        let loaded = |node| self.0.object(Handle::of(node)).map(Object::handle);
        Some(ObjectEdge {
            id: stored.id(),
            source: loaded(stored.source())?,
            target: loaded(stored.target())?,
            is_association: stored.weight().is_association(),
            link: stored.weight().link().and_then(|link| self.0.end(link)),
        })
    }

    fn edges_in_order(
        self,
        handle: Handle,
        direction: Direction,
    ) -> impl Iterator<Item = ObjectEdge<'a>> {
        let newest_first = self.0.graph.edges_directed(handle.node(), direction);
        let mut edges: SmallVec<[_; 8]> = newest_first.collect();
        edges.reverse();
        edges.sort_by_key(|edge| edge.weight().is_association());
        edges.into_iter().filter_map(move |edge| self.edge(edge))
    }
}

impl<'a> ObjectEdge<'a> {
    /// Whether it leads from an aggregate to its component.
    pub fn is_composition(self) -> bool {
        !self.is_association
    }

    /// Whether it leads from an object to an associate that it lists.
    pub fn is_association(self) -> bool {
        self.is_association
    }

    /// The link object that qualifies the relationship.
    pub fn link(self) -> Option<End<'a>> {
        self.link
    }
}

impl fmt::Display for ObjectEdge<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_association { "associate" } else { "component" })?;
        self.link.map_or(Ok(()), |link| write!(f, " [{link}]"))
    }
}

impl EdgeRef for ObjectEdge<'_> {
    type NodeId = Handle;
    type EdgeId = EdgeIndex;
    type Weight = Self;

    fn source(&self) -> Handle {
        self.source
    }

    fn target(&self) -> Handle {
        self.target
    }

    fn weight(&self) -> &Self {
        self
    }

    fn id(&self) -> EdgeIndex {
        self.id
    }
}

impl<'a> NodeRef for ObjectNode<'a> {
    type NodeId = Handle;
    type Weight = Object<'a>;

    fn id(&self) -> Handle {
        self.0.handle()
    }

    fn weight(&self) -> &Object<'a> {
        &self.0
    }
}

impl VisitMap<Handle> for Visited {
    fn visit(&mut self, handle: Handle) -> bool {
        // A traversal may be started at a handle of another, larger transmittal.
        if handle.index() >= self.0.len() {
            self.0.resize(handle.index() + 1, false);
        }
        !std::mem::replace(&mut self.0[handle.index()], true)
    }

    fn is_visited(&self, handle: &Handle) -> bool {
        self.0.get(handle.index()) == Some(&true)
    }

    fn unvisit(&mut self, handle: Handle) -> bool {
        self.0.get_mut(handle.index()).is_some_and(std::mem::take)
    }
}

impl GraphBase for ObjectGraph<'_> {
    type NodeId = Handle;
    type EdgeId = EdgeIndex;
}

impl GraphRef for ObjectGraph<'_> {}

impl GraphProp for ObjectGraph<'_> {
    type EdgeType = Directed;
}

impl<'a> Data for ObjectGraph<'a> {
    type NodeWeight = Object<'a>;
    type EdgeWeight = ObjectEdge<'a>;
}

impl Visitable for ObjectGraph<'_> {
    type Map = Visited;

    fn visit_map(&self) -> Visited {
        Visited(vec![false; self.node_bound()])
    }

    fn reset_map(&self, map: &mut Visited) {
        map.0.fill(false);
    }
}

impl NodeCount for ObjectGraph<'_> {
    fn node_count(&self) -> usize {
        self.0.objects().count()
    }
}

impl NodeIndexable for ObjectGraph<'_> {
    fn node_bound(&self) -> usize {
        self.0.handle_count() as usize
    }

    fn to_index(&self, handle: Handle) -> usize {
        handle.index()
    }

    fn from_index(&self, index: usize) -> Handle {
        Handle(index as u32)
    }
}

impl<'a> IntoNodeIdentifiers for ObjectGraph<'a> {
    type NodeIdentifiers = Iter<'a, Handle>;

    fn node_identifiers(self) -> Self::NodeIdentifiers {
        Box::new(self.0.objects().map(Object::handle))
    }
}

impl<'a> IntoNodeReferences for ObjectGraph<'a> {
    type NodeRef = ObjectNode<'a>;
    type NodeReferences = Iter<'a, ObjectNode<'a>>;

    fn node_references(self) -> Self::NodeReferences {
        Box::new(self.0.objects().map(ObjectNode))
    }
}

impl<'a> IntoEdgeReferences for ObjectGraph<'a> {
    type EdgeRef = ObjectEdge<'a>;
    type EdgeReferences = Iter<'a, ObjectEdge<'a>>;

    fn edge_references(self) -> Self::EdgeReferences {
        let from = move |object: Object| self.edges_in_order(object.handle(), Direction::Outgoing);
        Box::new(self.0.objects().flat_map(from))
    }
}

impl<'a> IntoEdges for ObjectGraph<'a> {
    type Edges = Iter<'a, ObjectEdge<'a>>;

    fn edges(self, handle: Handle) -> Self::Edges {
        self.edges_directed(handle, Direction::Outgoing)
    }
}

impl<'a> IntoEdgesDirected for ObjectGraph<'a> {
    type EdgesDirected = Iter<'a, ObjectEdge<'a>>;

    fn edges_directed(self, handle: Handle, direction: Direction) -> Self::EdgesDirected {
        Box::new(self.edges_in_order(handle, direction))
    }
}

impl<'a> IntoNeighbors for ObjectGraph<'a> {
    type Neighbors = Iter<'a, Handle>;

    fn neighbors(self, handle: Handle) -> Self::Neighbors {
        self.neighbors_directed(handle, Direction::Outgoing)
    }
}

impl<'a> IntoNeighborsDirected for ObjectGraph<'a> {
    type NeighborsDirected = Iter<'a, Handle>;

    fn neighbors_directed(self, handle: Handle, direction: Direction) -> Self::NeighborsDirected {
        Box::new(self.edges_in_order(handle, direction).map(move |edge| match direction {
            Direction::Outgoing => edge.target,
            Direction::Incoming => edge.source,
        }))
    }
}
