//! Joins linked transmittals into one graph, so that nothing that walks it has to know of them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;
use std::path::PathBuf;

use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;

use super::{Document, Edge, External, Fault, Handle, Naming, Object, Occupant, Transmittal};
use crate::limits;
use crate::schema::Role;

/// What following a transmittal's references has added to it.
#[derive(Clone, Default)]
pub(crate) struct Links {
    /// In the order of their handles.
    pub parts: Vec<Linked>,
    /// The position in `parts` of each URN.
    positions: BTreeMap<String, usize>,
    /// The URNs that lead to no transmittal.
    pub failures: BTreeMap<String, Unresolved>,
    /// The compositions of which both ends store a half.
    pub crossings: Vec<Crossing>,
    /// Whether the graph is no longer that of one file.
    pub is_joined: bool,
}

/// A transmittal whose objects were appended to another's graph.
#[derive(Clone)]
pub(crate) struct Linked {
    pub urn: String,
    pub path: PathBuf,
    pub handles: Range<u32>,
    /// Of its handles as they were before it was appended.
    pub naming: Naming,
    pub labels: BTreeMap<String, Handle>,
    pub damage: Vec<String>,
}

/// A composition between two transmittals. Each may have its own copy of the link object.
#[derive(Clone, Copy)]
pub(crate) struct Crossing {
    pub aggregate: Handle,
    pub component: Handle,
    /// The aggregate's link object, which the graph has, and the component's.
    pub links: [Option<Handle>; 2],
}

/// Why a reference leads to no object.
#[derive(Clone, Debug)]
pub(crate) struct Unresolved {
    pub cause: String,
    pub mend: String,
}

impl Links {
    pub fn part(&self, urn: &str) -> Option<&Linked> {
        self.positions.get(urn).map(|&position| &self.parts[position])
    }

    /// The linked transmittal that `handle` belongs to.
    #[inline]
    pub fn holder(&self, handle: Handle) -> Option<&Linked> {
        let position = self.parts.partition_point(|part| part.handles.end <= handle.0);
        self.parts.get(position).filter(|part| part.handles.contains(&handle.0))
    }
}

impl Transmittal {
    /// Whether `handle` belongs to the file that was opened, and not to one that it links to.
    #[inline]
    pub fn is_own(&self, handle: Handle) -> bool {
        self.links.holder(handle).is_none()
    }

    /// Why `external` is not loaded. `None` if that was not tried.
    pub(crate) fn unresolved(&self, External { urn, label }: &External) -> Option<Unresolved> {
        let Some(labels) = self.labels_of(urn).filter(|_| self.has_loaded(urn)) else {
            return self.links.failures.get(urn).cloned();
        };
        let part = self.links.part(urn);
        let file = part.map_or("this file".into(), |part| part.path.display().to_string());
        let damage = part.and_then(|part| part.damage.first());
        let (more, mend) = match damage {
            Some(damage) => (format!(", and {damage}"), "get a fresh copy of that transmittal"),
            None => (String::new(), "correct the label, or publish the object under it"),
        };
        let alike = labels.keys().find(|known| known.eq_ignore_ascii_case(label));
        let alike = alike.map(|known| format!(", only as {known:?}")).unwrap_or_default();
        let cause = format!("{file} publishes nothing as {label:?}{alike}{more}");
        Some(Unresolved { cause, mend: mend.into() })
    }

    /// The URNs of the objects that it lists as components, associates or link objects.
    pub(crate) fn needed_urns(&self) -> BTreeSet<&str> {
        let ends = self.edges().flat_map(|(_, to, edge)| edge.link().into_iter().chain([to]));
        ends.filter_map(|end| Some(self.external(end)?.urn.as_str())).collect()
    }

    /// The reference that `handle` stands for, if it stands for one.
    pub(crate) fn external(&self, handle: Handle) -> Option<&External> {
        match self.node(handle) {
            Occupant::External(index) => Some(&self.externals[index as usize]),
            _ => None,
        }
    }

    /// Whether references to `urn` were followed, with or without success.
    #[cfg(feature = "cli")]
    pub(crate) fn has_tried(&self, urn: &str) -> bool {
        self.has_loaded(urn) || self.links.failures.contains_key(urn)
    }

    /// Whether references to `urn` were looked up among its labels.
    pub(super) fn has_loaded(&self, urn: &str) -> bool {
        self.links.is_joined && self.labels_of(urn).is_some()
    }

    fn labels_of(&self, urn: &str) -> Option<&BTreeMap<String, Handle>> {
        match self.urn() == Some(urn) {
            true => Some(&self.labels),
            false => self.links.part(urn).map(|part| &part.labels),
        }
    }

    /// Every edge, each object's in the order of its lists. Unlike [`Self::edges`], it keeps
    /// that order after removals.
    fn listed_edges(&self) -> Vec<(Handle, Handle, Edge)> {
        let nodes = self.graph.node_indices().rev();
        let mut edges = Vec::with_capacity(self.graph.edge_count());
        edges
            .extend((nodes.flat_map(|node| self.graph.edges(node))).map(|edge| {
                (Handle::of(edge.source()), Handle::of(edge.target()), *edge.weight())
            }));
        edges.reverse();
        edges
    }

    /// Frees each placeholder whose object is loaded, and returns those objects.
    fn take_resolved(&mut self) -> FxHashMap<Handle, Handle> {
        let (externals, mut resolved) = (std::mem::take(&mut self.externals), FxHashMap::default());
        for handle in (0..self.handle_count()).map(Handle) {
            let Occupant::External(index) = self.node(handle) else { continue };
            let external = &externals[index as usize];
            match self.labels_of(&external.urn).and_then(|labels| labels.get(&external.label)) {
                Some(&object) => {
                    resolved.insert(handle, object);
                    self.set_node(handle, Occupant::Vacant);
                }
                None => {
                    self.set_node(handle, Occupant::External(self.externals.len() as u32));
                    self.externals.push(external.clone());
                }
            }
        }
        resolved
    }
}

impl Document {
    /// Appends all of `other`, which goes by `urn`. `None` if together they are past a limit.
    pub(crate) fn append(&mut self, urn: &str, other: Document) -> Option<()> {
        let damage = other.damage().collect();
        let (into, Document { path, transmittal: from, faults, .. }) =
            (&mut self.transmittal, other);
        let first = into.handle_count();
        let end = first + from.handle_count();
        limits::OBJECTS.admit(end).ok()?;
        let (fields, externals) = (into.store_fields(&from.arena)?, into.externals.len() as u32);
        let moved = |handle: Handle| Handle(first + handle.0);
        for &node in from.graph.node_weights() {
            into.add_node(match node {
                Occupant::Object { class, lost, at } => {
                    Occupant::Object { class, lost, at: fields + at }
                }
                Occupant::External(index) => Occupant::External(externals + index),
                Occupant::Unreadable | Occupant::Vacant => node,
            });
        }
        for (source, target, edge) in from.listed_edges() {
            into.add_edge(moved(source), moved(target), edge.map_link(moved));
        }
        into.externals.extend(from.externals);
        into.bulk.extend(from.bulk.into_iter().map(|(owner, source)| (moved(owner), source)));
        self.faults.extend(faults.into_iter().filter_map(|fault| match fault {
            Fault::DamagedObject { object, .. } | Fault::AbstractClass { object } => {
                Some(Fault::LinkedDamage { object: moved(object) })
            }
            _ => None,
        }));

        let labels = from.labels.into_iter().map(|(label, at)| (label, moved(at))).collect();
        let (links, handles, naming) = (&mut into.links, first..end, from.naming);
        links.positions.insert(urn.into(), links.parts.len());
        links.parts.push(Linked { urn: urn.into(), path, handles, naming, labels, damage });
        Some(())
    }

    /// Turns each reference to a loaded object into a relationship with it. The two halves of a
    /// composition become one edge, which has its place in the aggregate's list.
    pub(crate) fn join(&mut self) {
        let transmittal = &mut self.transmittal;
        if !transmittal.externals().any(|it| transmittal.labels_of(&it.urn).is_some()) {
            return;
        }
        transmittal.links.is_joined = true;
        let resolved = transmittal.take_resolved();
        let real = |handle| resolved.get(&handle).copied().unwrap_or(handle);

        let (mut downward, mut upward) = (Vec::new(), BTreeMap::<_, VecDeque<_>>::new());
        let edges = transmittal.listed_edges();
        transmittal.graph.clear_edges();
        for (from, to, edge) in edges {
            let edge = edge.map_link(real);
            if let Some(&aggregate) = resolved.get(&from) {
                upward.entry((aggregate, to)).or_default().push_back(edge.link());
                continue;
            }
            if resolved.contains_key(&to) && !edge.is_association() {
                downward.push((from, real(to), edge.link()));
            }
            transmittal.add_edge(from, real(to), edge);
        }

        for (aggregate, component, link) in downward {
            match upward.get_mut(&(aggregate, component)).and_then(VecDeque::pop_front) {
                Some(twin) => {
                    let crossing = Crossing { aggregate, component, links: [link, twin] };
                    self.transmittal.links.crossings.push(crossing);
                }
                None => self.unpaired(aggregate, Role::Component, component, link),
            }
        }
        for ((aggregate, component), links) in upward {
            for link in links {
                self.unpaired(component, Role::Aggregate, aggregate, link);
            }
        }
    }

    /// Records a link that only one end lists, unless damage may explain the missing half.
    fn unpaired(&mut self, object: Handle, role: Role, other: Handle, link: Option<Handle>) {
        let back = if role == Role::Component { Role::Aggregate } else { Role::Component };
        let is_whole = |other: Object<'_>| !other.lost_some(back);
        if self.transmittal.object(other).is_some_and(is_whole) {
            self.faults.push(Fault::OneWayLink { object, role, other, link });
        }
    }
}
