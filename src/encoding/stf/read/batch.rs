//! Decodes a run of blocks, independently of all others.

use std::ops::Range;

use super::archive::Archive;
use super::block::{self, Slot};
use super::data_file::Inflater;
use super::primitive::Flaw;
use super::record::{self, Entries, Fields, Origin, Reference};
use crate::encoding::stf::{BLOCK_HEADER, Internal};
use crate::graph::{Edge, Fault, Handle, Lost, Occupant, SLOTS_PER_BLOCK, Transmittal};
use crate::schema::{Class, Role};

/// A block of DRM objects is a few kilobytes. One this large probably holds only bulk data,
/// which need not be inflated yet, so its header is read first.
const LIKELY_BULK: u32 = 32 << 10;

/// One stored half of a composition link.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Half {
    pub component: Handle,
    pub aggregate: Handle,
    pub link: Option<Handle>,
}

/// The content of consecutive blocks.
#[derive(Default)]
pub(super) struct Batch {
    pub first: u32,
    /// One for each slot. Fields are placed relative to `fields`.
    pub nodes: Vec<Occupant>,
    pub fields: Vec<u8>,
    pub edges: Vec<(Handle, Handle, Edge)>,
    /// Entries of component lists whose other half is not in this batch.
    pub downward: Vec<Half>,
    /// Likewise for aggregate lists.
    pub upward: Vec<Half>,
    /// Associates and link objects. No second half confirms that they exist, so they are checked.
    pub unconfirmed: Vec<Handle>,
    /// The slots of internal objects, which stay vacant in the graph.
    pub internals: Vec<Handle>,
    /// Objects of the classes that can have bulk data.
    pub owners: Vec<Handle>,
    pub faults: Vec<Fault>,
}

impl Batch {
    /// Blocks are numbered through all the files.
    pub fn decode(archive: &Archive, blocks: Range<u32>) -> Batch {
        let slots = blocks.len() * SLOTS_PER_BLOCK as usize;
        let mut batch = Batch {
            first: blocks.start * SLOTS_PER_BLOCK,
            nodes: vec![Occupant::Vacant; slots],
            fields: Vec::with_capacity(slots * 16),
            edges: Vec::with_capacity(slots * 9 / 8),
            upward: Vec::with_capacity(slots * 9 / 8),
            ..Batch::default()
        };
        let mut inflater = Inflater::new();
        for first in blocks.map(|block| Handle(block * SLOTS_PER_BLOCK)) {
            if let Err(cause) = batch.block(archive, first, &mut inflater) {
                let [file, block, _] = archive.place(first);
                let place =
                    format!("block {file},{block} in {:?}", archive.files[file as usize].name);
                batch.faults.push(Fault::DamagedPart { place, cause });
                let at = (first.0 - batch.first) as usize;
                batch.nodes[at..][..SLOTS_PER_BLOCK as usize].fill(Occupant::Unreadable);
            }
        }
        batch.pair_halves();
        batch
    }

    fn block(
        &mut self,
        archive: &Archive,
        first: Handle,
        inflater: &mut Inflater,
    ) -> Result<(), String> {
        let [file_number, number, _] = archive.place(first);
        let file = &archive.files[file_number as usize];
        let stored = file.blocks[number as usize];
        if stored.inflated_size > LIKELY_BULK {
            let header = block::header(inflater.prefix(file, stored, BLOCK_HEADER)?, archive.order);
            let (_, header) = header.map_err(|flaw| Flaw::from(flaw).to_string())?;
            if let Some(count) = header.bulk_only() {
                self.internals.extend((first.0..).take(count).map(Handle));
                return Ok(());
            }
        }
        let slots = block::slots(inflater.block(file, stored)?, archive.order);
        let slots = slots.map_err(|flaw| format!("its table of objects is unreadable: {flaw}"))?;
        for (index, slot) in (0..).zip(slots) {
            let handle = Handle(first.0 + index);
            let (code, record) = match slot {
                Slot::Empty => continue,
                Slot::Live { code, record } => (code, Some(record)),
                Slot::Misplaced { code } => (code, None),
            };
            let node = match (Class::from_code(code), record) {
                _ if Internal::is_code(code) => {
                    self.internals.push(handle);
                    continue;
                }
                (Some(class), Some(record)) => self.object(
                    archive,
                    handle,
                    class,
                    record,
                    archive.origin([file_number, number, index]),
                ),
                (Some(class), None) => {
                    self.damaged(handle, "its block gives it no record of its own".into());
                    Occupant::Object { class, lost: Lost::EVERYTHING, at: 0 }
                }
                (None, _) => {
                    self.damaged(handle, format!("its type code, {code}, is no class of DRM 4.1"));
                    Occupant::Unreadable
                }
            };
            self.nodes[(handle.0 - self.first) as usize] = node;
        }
        Ok(())
    }

    fn object(
        &mut self,
        archive: &Archive,
        object: Handle,
        class: Class,
        record: &[u8],
        origin: Origin,
    ) -> Occupant {
        let before = (self.edges.len(), self.upward.len(), self.faults.len());
        let parsed = record::lists(record, origin, &mut Lists { batch: self, archive, object });
        let input = match parsed {
            Ok((input, ())) => input,
            Err(flaw) => {
                // Damage may begin before it is noticed, so none of the record is trusted.
                self.edges.truncate(before.0);
                self.upward.truncate(before.1);
                self.faults.truncate(before.2);
                self.damaged(
                    object,
                    format!("its relationships are unreadable: {}", Flaw::from(flaw)),
                );
                return Occupant::Object { class, lost: Lost::EVERYTHING, at: 0 };
            }
        };
        if class.is_abstract() {
            self.faults.push(Fault::AbstractClass { object });
        }
        if matches!(class, Class::Image | Class::MeshFaceTable) || class.is_a(Class::DataTable) {
            self.owners.push(object);
        }

        let start = self.fields.len();
        let mut fields = Fields { order: archive.order, out: &mut self.fields };
        if let Err((field, flaw)) = fields.of_class(input, class) {
            self.fields.truncate(start);
            self.damaged(object, format!("its field {field} is unreadable: {flaw}"));
            return Occupant::Object { class, lost: Lost::FIELDS, at: 0 };
        }
        while !self.fields.len().is_multiple_of(Transmittal::ALIGNMENT) {
            self.fields.push(0);
        }
        Occupant::Object { class, lost: Lost::NOTHING, at: (start / Transmittal::ALIGNMENT) as u32 }
    }

    fn damaged(&mut self, object: Handle, cause: String) {
        self.faults.push(Fault::DamagedObject { object, cause });
    }

    /// Nearly every object has one aggregate, stored close by. Pairing those here leaves few
    /// halves to be kept until the whole transmittal is read.
    fn pair_halves(&mut self) {
        let mut first_listed = vec![usize::MAX; self.nodes.len()];
        for (index, half) in self.upward.iter().enumerate().rev() {
            first_listed[(half.component.0 - self.first) as usize] = index;
        }
        let mut paired = vec![false; self.upward.len()];
        for &(aggregate, component, edge) in
            self.edges.iter().filter(|edge| !edge.2.is_association())
        {
            let half = Half { component, aggregate, link: edge.link() };
            match first_listed.get(component.0.wrapping_sub(self.first) as usize) {
                Some(&index) if self.upward.get(index) == Some(&half) && !paired[index] => {
                    paired[index] = true
                }
                _ => self.downward.push(half),
            }
        }
        let mut paired = paired.into_iter();
        self.upward.retain(|_| paired.next() == Some(false));
    }
}

/// Adds one object's entries to its batch.
struct Lists<'a> {
    batch: &'a mut Batch,
    archive: &'a Archive,
    object: Handle,
}

impl Lists<'_> {
    #[inline]
    fn add(&mut self, role: Role, other: Handle, link: Option<Handle>) {
        let (Batch { edges, upward, unconfirmed, .. }, object) = (&mut *self.batch, self.object);
        match role {
            Role::Component => edges.push((object, other, Edge::composition(link))),
            Role::Associate => {
                edges.push((object, other, Edge::association(link)));
                unconfirmed.push(other);
            }
            Role::Aggregate => upward.push(Half { component: object, aggregate: other, link }),
        }
    }
}

impl Entries for Lists<'_> {
    fn entry(&mut self, role: Role, target: Reference, link: Option<Reference>) {
        let mut resolve = |reference, is_link| {
            let dangling = |target| Fault::Dangling { object: self.object, role, is_link, target };
            let handle = self.archive.resolve(reference).map_err(dangling);
            handle.map_err(|fault| self.batch.faults.push(fault)).ok()
        };
        let link = link.and_then(|link| resolve(link, true));
        if let Some(other) = resolve(target, false) {
            self.batch.unconfirmed.extend(link);
            self.add(role, other, link);
        }
    }

    #[inline]
    fn neighbour(&mut self, role: Role, [.., slot]: [u32; 3]) {
        self.add(role, Handle(self.object.0 / SLOTS_PER_BLOCK * SLOTS_PER_BLOCK + slot), None);
    }
}
