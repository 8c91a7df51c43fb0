//! Joins decoded batches into a graph, and finds the references that do not add up.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::StfError;
use super::archive::Archive;
use super::batch::{Batch, Half};
use super::bulk::{StoredBulk, StoredInternal};
use super::expansion::DeclaredBulk;
use super::record::Reference;
use super::root_file::RootFile;
use crate::graph::{Edge, Fault, Handle, Lost, Naming, Object, Occupant, Transmittal};
use crate::schema::{Class, Role};

pub(super) struct Assembly {
    transmittal: Transmittal,
    downward: Vec<Half>,
    upward: Vec<Half>,
    unconfirmed: Vec<Handle>,
    /// In rising order.
    internals: Vec<Handle>,
    owners: Vec<Handle>,
    faults: Vec<Fault>,
}

impl Assembly {
    pub fn new(archive: &Archive, root: &RootFile) -> Self {
        let mut transmittal = Transmittal::with_vacancies(archive.slot_count());
        transmittal.naming = Naming::Slots(archive.starts.clone());
        transmittal.urn = Some(root.header.urn.clone()).filter(|urn| !urn.is_empty());
        for external in &root.externals {
            transmittal.add_external(external.clone());
        }
        let (downward, upward, unconfirmed, internals, owners, faults) = Default::default();
        Self { transmittal, downward, upward, unconfirmed, internals, owners, faults }
    }

    pub fn absorb(&mut self, batch: Batch) -> Result<(), StfError> {
        let base = self.transmittal.store_fields(&batch.fields);
        let base = base.ok_or(StfError::TooManyFields)?;
        for (index, mut node) in (batch.first..).zip(batch.nodes) {
            if let Occupant::Object { at, .. } = &mut node {
                *at += base;
            }
            self.transmittal.set_node(Handle(index), node);
        }
        for (from, to, edge) in batch.edges {
            self.transmittal.add_edge(from, to, edge);
        }
        self.downward.extend(batch.downward);
        self.upward.extend(batch.upward);
        self.unconfirmed.extend(batch.unconfirmed);
        self.internals.extend(batch.internals);
        self.owners.extend(batch.owners);
        self.faults.extend(batch.faults);
        Ok(())
    }

    pub fn finish(mut self, archive: Archive, root: &RootFile) -> (Transmittal, Vec<Fault>) {
        self.name_root_and_labels(&archive, root);
        self.attach_bulk(archive);
        self.check_edges();
        self.compare_halves();
        for fault in &self.faults {
            if let Fault::Dangling { object, role, is_link: false, .. } = *fault {
                self.transmittal.mark_lost(object, Lost::list(role));
            }
        }
        (self.transmittal, self.faults)
    }

    fn name_root_and_labels(&mut self, archive: &Archive, root: &RootFile) {
        let object = |place @ [file, block, slot]: [u32; 3]| {
            let handle = archive.resolve(Reference::Place(place)).ok();
            handle
                .and_then(|handle| self.transmittal.object(handle))
                .ok_or(format!("{file},{block},{slot}"))
        };
        let mut damaged =
            |cause| self.faults.push(Fault::DamagedPart { place: "the root file".into(), cause });
        let root_object = match object(root.header.root) {
            Ok(object) if object.is_a(Class::TransmittalRoot) => Ok(object.handle()),
            Ok(object) => Err(format!("it names {object} as the Transmittal Root")),
            Err(id) => Err(format!("its Transmittal Root, {id}, cannot be read")),
        };
        let root_object = root_object.map_err(&mut damaged).ok();

        let (mut labels, mut dangling) = (std::collections::BTreeMap::new(), Vec::new());
        for (label, place) in &root.published {
            match object(*place).map(|object| labels.insert(label.clone(), object.handle())) {
                Ok(None) => {}
                Ok(Some(_)) => damaged(format!("it publishes the label {label:?} twice")),
                Err(target) => dangling.push(Fault::DanglingLabel { label: label.clone(), target }),
            }
        }
        self.faults.extend(dangling);
        (self.transmittal.root, self.transmittal.labels) = (root_object, labels);
    }

    /// An owner's components end with its internal objects, some of which may be unwritten.
    /// They become its bulk data, and leave its list.
    fn attach_bulk(&mut self, archive: Archive) {
        let (mut owners, mut declared) = (Vec::new(), Vec::new());
        for &owner in &self.owners {
            let Some(object) = self.transmittal.object(owner) else { continue };
            let mut parts: Vec<_> = object
                .list(Role::Component)
                .take_while(|&(part, _)| {
                    matches!(self.transmittal.node(part), Occupant::Vacant | Occupant::Unreadable)
                })
                .map(|(part, edge)| (part, edge.link()))
                .collect();
            // A lost component just before them looks like an unwritten part, and would shift the
            // others by one.
            let room = room_for_parts(object, &parts);
            let is_lost =
                |(part, _): &mut StoredInternal| self.internals.binary_search(part).is_err();
            while parts.len() > room && parts.pop_if(is_lost).is_some() {}
            parts.reverse();
            let internal: FxHashSet<_> = parts.iter().map(|&(part, _)| part).collect();
            if !parts.is_empty() {
                owners.push(owner);
                declared.push(DeclaredBulk::new(object, parts));
            }
            self.transmittal.remove_edges(owner, |part, _| internal.contains(&part));
        }
        for (owner, bulk) in owners.into_iter().zip(StoredBulk::all(archive, declared)) {
            self.transmittal.set_bulk(owner, Arc::new(bulk));
        }
    }

    /// Edges to places without an object stay in the graph, whose views pass over them.
    fn check_edges(&mut self) {
        // A component that lists its aggregate back is known to exist.
        let unpaired = self.downward.iter().map(|half| &half.component);
        if unpaired.chain(&self.unconfirmed).all(|&end| self.exists(end)) {
            return;
        }
        let broken = |&(_, to, edge): &(Handle, Handle, Edge)| {
            !self.exists(to) || edge.link().is_some_and(|link| !self.exists(link))
        };
        let broken: Vec<_> = self.transmittal.edges().filter(broken).collect();
        for (object, to, edge) in broken {
            let role = if edge.is_association() { Role::Associate } else { Role::Component };
            self.check_end(object, role, to, false);
            if let Some(link) = edge.link() {
                self.check_end(object, role, link, true);
            }
        }
    }

    fn check_end(&mut self, object: Handle, role: Role, end: Handle, is_link: bool) {
        match self.transmittal.node(end) {
            Occupant::Vacant => {
                let mut target = self.transmittal.id(end).to_string();
                if self.internals.binary_search(&end).is_ok() {
                    target += " (bulk data)";
                }
                self.faults.push(Fault::Dangling { object, role, is_link, target });
            }
            // That damage has its own fault.
            Occupant::Unreadable if !is_link => {
                self.transmittal.mark_lost(object, Lost::list(role))
            }
            _ => {}
        }
    }

    fn compare_halves(&mut self) {
        let (mut downward, mut upward) =
            (std::mem::take(&mut self.downward), std::mem::take(&mut self.upward));
        rayon::join(|| downward.sort_unstable(), || upward.sort_unstable());
        let mut upward = upward.into_iter().peekable();
        for half in downward {
            while let Some(unpaired) = upward.next_if(|other| *other < half) {
                self.unpaired_aggregate(unpaired);
            }
            if upward.next_if_eq(&half).is_none() {
                self.unpaired(half.aggregate, Role::Component, half.component, half.link);
            }
        }
        upward.for_each(|unpaired| self.unpaired_aggregate(unpaired));
    }

    fn unpaired_aggregate(&mut self, Half { component, aggregate, link }: Half) {
        match self.transmittal.node(aggregate) {
            // The other half is in another transmittal.
            Occupant::External(_) => {
                self.transmittal.add_edge(aggregate, component, Edge::composition(link))
            }
            Occupant::Object { lost: Lost::EVERYTHING, .. } => {
                self.transmittal.mark_lost(component, Lost::list(Role::Aggregate));
            }
            Occupant::Object { .. } => self.unpaired(component, Role::Aggregate, aggregate, link),
            Occupant::Vacant | Occupant::Unreadable => {
                self.check_end(component, Role::Aggregate, aggregate, false)
            }
        }
    }

    fn unpaired(&mut self, object: Handle, role: Role, other: Handle, link: Option<Handle>) {
        if matches!(self.transmittal.node(other), Occupant::Object { lost, .. } if lost != Lost::EVERYTHING)
        {
            self.faults.push(Fault::OneWayLink { object, role, other, link });
        }
    }

    fn exists(&self, handle: Handle) -> bool {
        matches!(self.transmittal.node(handle), Occupant::Object { .. } | Occupant::External(_))
    }
}

/// How many internal objects an owner can have, of these candidates.
fn room_for_parts(owner: Object, candidates: &[StoredInternal]) -> usize {
    match owner.class() {
        Class::Image => owner.integer("level_count").map_or(usize::MAX, |count| count as usize),
        Class::MeshFaceTable => candidates.iter().filter(|(_, link)| link.is_some()).count(),
        _ => owner.components_of(Class::TablePropertyDescription).count(),
    }
}
