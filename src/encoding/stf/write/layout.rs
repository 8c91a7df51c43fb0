//! Gives every object its place before any is encoded, since references depend on places.
//!
//! Slots are numbered through all the files. The DRM objects come first, in canonical order, and
//! then the small internal objects; these share blocks. Each piece of bulk data then has its own.

use std::collections::BTreeSet;
use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::bulk::{Internals, Piece, PlannedInternal, SmallInternal};
use super::refusal;
use crate::encoding::WriteError;
use crate::encoding::stf::{BLOCK_HEADER, MAX_BLOCKS, weight};
use crate::graph::{Canonical, End, External, Handle, Object, SLOTS_PER_BLOCK, Transmittal};
use crate::limits;
use crate::schema::{Class, Role};

const SLOTS: usize = SLOTS_PER_BLOCK as usize;
const BLOCKS_PER_JOB: usize = 32;

/// No lead byte with its counts and offset is longer than this, and no list entry.
const OVERHEAD: usize = 24;
const ENTRY_BYTES: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Place {
    pub file: u16,
    pub block: u16,
    pub slot: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Target {
    Slot(u32),
    /// An index into [`Layout::externals`].
    External(u32),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry {
    pub to: Target,
    pub link: Option<Target>,
}

/// Consecutive blocks that one thread starts on.
pub(super) enum Job {
    Shared(Range<usize>),
    /// The pieces of the owner in this slot, whose data is decoded once for all of them.
    Bulk(u32, Range<usize>),
}

impl Job {
    pub fn blocks(&self) -> Range<usize> {
        let (Job::Shared(blocks) | Job::Bulk(_, blocks)) = self;
        blocks.clone()
    }
}

pub(super) struct Layout<'a> {
    pub transmittal: &'a Transmittal,
    canonical: Canonical,
    /// Those that are referred to, sorted.
    pub externals: Vec<&'a External>,
    internals: Internals,
    parts: FxHashMap<Handle, Vec<PlannedInternal>>,
    /// Each owner's slot, and its range of the pieces.
    owners: Vec<(u32, Range<usize>)>,
    /// At least the size of each block, before compression.
    sizes: Vec<u64>,
    /// The file of each block, and its number there.
    homes: Vec<[u16; 2]>,
    pub blocks_per_file: Vec<usize>,
}

impl<'a> Layout<'a> {
    /// A data file ends before it would pass `file_bytes`, unless one block is that large.
    pub fn new(transmittal: &'a Transmittal, file_bytes: u64) -> Result<Self, WriteError> {
        let (internals, parts, owners, sizes, homes, blocks_per_file) = Default::default();
        let externals = referenced_externals(transmittal);
        let mut layout = Self {
            transmittal,
            canonical: Canonical::new(transmittal),
            externals,
            internals,
            parts,
            owners,
            sizes,
            homes,
            blocks_per_file,
        };
        layout.plan_bulk()?;
        layout.measure_blocks()?;
        layout.fill_files(file_bytes)?;
        Ok(layout)
    }

    fn plan_bulk(&mut self) -> Result<(), WriteError> {
        let mut owners: Vec<_> = self.transmittal.bulk_owners().collect();
        owners.sort_unstable_by_key(|&owner| self.slot(owner));
        for owner in owners {
            let first = self.internals.pieces.len();
            self.parts.insert(owner.handle(), self.internals.plan(owner)?);
            self.owners.push((self.slot(owner), first..self.internals.pieces.len()));
        }
        Ok(())
    }

    fn measure_blocks(&mut self) -> Result<(), WriteError> {
        let shared = (0..self.shared_blocks()).into_par_iter().map(|block| {
            let slots = (0..self.shared_slots()).skip(block * SLOTS).take(SLOTS);
            slots.map(|slot| self.record_bound(slot)).sum()
        });
        let own = self.internals.pieces.par_iter().map(|piece| Ok(OVERHEAD + piece.bytes()));
        let records: Vec<Result<usize, WriteError>> = shared.chain(own).collect();
        for bytes in records {
            self.sizes.push((BLOCK_HEADER + bytes?) as u64);
        }
        // Whatever is written must open again.
        (self.sizes.iter().try_for_each(|&size| limits::BLOCK_BYTES.admit(size)))
            .and(limits::OBJECTS.admit(self.sizes.len() * SLOTS + self.externals.len()))
            .and(self.owners.iter().try_for_each(|&(owner, _)| {
                let parts = &self.parts[&self.object(owner).handle()];
                limits::BULK_BYTES.admit(self.reading(parts, &|size| size))
            }))
            .map_err(|past| refusal(format!("it would have {past}")))
    }

    /// At least what a reader takes all the bulk data to weigh.
    pub fn bulk_weight(&self) -> u64 {
        let of_owner = |&(owner, _): &(u32, _)| {
            let owner = self.object(owner);
            let (parts, cells) = (&self.parts[&owner.handle()], weight::cells(owner));
            let reading = |parts: &[_]| self.reading(parts, &weight::shared_read);
            if !owner.is_a(Class::DataTable) {
                return cells + reading(parts);
            }
            let of_column = |&column: &PlannedInternal| {
                let (whole, tiles) = (reading(&[column]), self.tiles(column));
                whole + if tiles.is_empty() { 0 } else { cells.saturating_sub(reading(tiles)) }
            };
            parts.iter().map(of_column).sum()
        };
        self.owners.iter().map(of_owner).sum()
    }

    /// At least the bytes that are inflated to read `parts`, with a `cost` for a shared block.
    fn reading(&self, parts: &[PlannedInternal], cost: &dyn Fn(u64) -> u64) -> u64 {
        let size = |index| self.sizes[(self.canonical.order.len() + index) / SLOTS];
        let shared = |index| cost(size(index));
        let of_part = |&part: &PlannedInternal| match part {
            PlannedInternal::Small(index)
                if let SmallInternal::Unwritten = self.internals.small[index] =>
            {
                size(index)
            }
            PlannedInternal::Small(index) => shared(index) + self.reading(self.tiles(part), cost),
            PlannedInternal::Piece { index, parameters } => {
                self.sizes[self.shared_blocks() + index] + parameters.map_or(0, shared)
            }
        };
        parts.iter().map(of_part).sum()
    }

    fn tiles(&self, part: PlannedInternal) -> &[PlannedInternal] {
        match part {
            PlannedInternal::Small(index)
                if let SmallInternal::Column(tiles) = &self.internals.small[index] =>
            {
                tiles
            }
            _ => &[],
        }
    }

    fn record_bound(&self, slot: u32) -> Result<usize, WriteError> {
        let (entries, bytes) = match self.small(slot) {
            Some(SmallInternal::Parameters(_, record)) => (0, record.len()),
            Some(SmallInternal::Column(tiles)) => (tiles.len(), 0),
            Some(SmallInternal::Unwritten) => (0, 0),
            None => {
                let object = self.object(slot);
                let fields = object.fields();
                let fields = fields.ok_or_else(|| refusal(format!("{object} is damaged")))?;
                let listed = |role| self.entries_backward(object, role).count();
                let lists = [Role::Aggregate, Role::Associate, Role::Component].map(listed);
                // A packed word takes at most five bytes.
                let bytes = fields.packed().len() * 5 / 4;
                (lists.iter().sum::<usize>() + self.parts_of(object).count(), bytes)
            }
        };
        Ok(OVERHEAD + entries * ENTRY_BYTES + bytes)
    }

    fn fill_files(&mut self, file_bytes: u64) -> Result<(), WriteError> {
        let mut filled = 0;
        for &size in &self.sizes {
            let has_room = |blocks: &usize| *blocks < MAX_BLOCKS && filled + size <= file_bytes;
            if !self.blocks_per_file.last().is_some_and(has_room) {
                self.blocks_per_file.push(0);
                filled = 0;
            }
            let count = u16::try_from(self.blocks_per_file.len());
            let file = count.map_err(|_| refusal("it would need over 65,535 data files"))? - 1;
            let blocks = &mut self.blocks_per_file[usize::from(file)];
            self.homes.push([file, *blocks as u16]);
            *blocks += 1;
            filled += size;
        }
        Ok(())
    }

    /// The jobs that make all the blocks, in order.
    pub fn jobs(&self) -> impl Iterator<Item = Job> {
        let shared = self.shared_blocks();
        let batches = (0..shared).step_by(BLOCKS_PER_JOB);
        let owners = self.owners.iter().map(move |(owner, pieces)| {
            Job::Bulk(*owner, shared + pieces.start..shared + pieces.end)
        });
        batches.map(move |at| Job::Shared(at..shared.min(at + BLOCKS_PER_JOB))).chain(owners)
    }

    pub fn bytes(&self, job: &Job) -> u64 {
        self.sizes[job.blocks()].iter().sum()
    }

    pub fn shared_slots(&self) -> u32 {
        (self.canonical.order.len() + self.internals.small.len()) as u32
    }

    pub fn shared_blocks(&self) -> usize {
        (self.shared_slots() as usize).div_ceil(SLOTS)
    }

    #[inline]
    pub fn slot(&self, object: Object) -> u32 {
        self.canonical.rank(object.handle()).expect("every object has a rank")
    }

    #[inline]
    pub fn place(&self, slot: u32) -> Place {
        let [file, block] = self.homes[slot as usize / SLOTS];
        Place { file, block, slot: slot as u8 }
    }

    /// The DRM object in a slot that has one.
    #[inline]
    pub fn object(&self, slot: u32) -> Object<'a> {
        self.transmittal
            .object(self.canonical.order[slot as usize])
            .expect("the order lists objects")
    }

    /// What is in a shared slot, unless that is a DRM object.
    #[inline]
    pub fn small(&self, slot: u32) -> Option<&SmallInternal> {
        self.internals.small.get((slot as usize).checked_sub(self.canonical.order.len())?)
    }

    pub fn piece(&self, block: usize) -> &Piece {
        &self.internals.pieces[block - self.shared_blocks()]
    }

    #[inline]
    pub fn entries_backward(&self, object: Object<'a>, role: Role) -> impl Iterator<Item = Entry> {
        let target = |end| match end {
            End::Object(object) => Target::Slot(self.slot(object)),
            End::External(external) => {
                Target::External(self.externals.partition_point(|&other| other < external) as u32)
            }
        };
        let relations = object.relations_backward(role);
        relations.map(move |it| Entry { to: target(it.to), link: it.link.map(target) })
    }

    /// The internal objects that end an object's components.
    #[inline]
    pub fn parts_of(&self, object: Object) -> impl Iterator<Item = Entry> {
        self.parts.get(&object.handle()).into_iter().flatten().map(|&part| self.entry(part))
    }

    pub fn entry(&self, part: PlannedInternal) -> Entry {
        let small = |index| Target::Slot((self.canonical.order.len() + index) as u32);
        match part {
            PlannedInternal::Small(index) => Entry { to: small(index), link: None },
            PlannedInternal::Piece { index, parameters } => Entry {
                to: Target::Slot(((self.shared_blocks() + index) * SLOTS) as u32),
                link: parameters.map(small),
            },
        }
    }
}

fn referenced_externals(transmittal: &Transmittal) -> Vec<&External> {
    if transmittal.externals().next().is_none() {
        return Vec::new();
    }
    let relations = transmittal.objects().flat_map(|object| {
        let roles = [Role::Aggregate, Role::Associate, Role::Component];
        roles.into_iter().flat_map(move |role| object.relations_backward(role))
    });
    let ends = relations.flat_map(|relation| relation.link.into_iter().chain([relation.to]));
    let externals = ends.filter_map(|end| match end {
        End::External(external) => Some(external),
        End::Object(_) => None,
    });
    externals.collect::<BTreeSet<_>>().into_iter().collect()
}
