//! Refuses a transmittal that would decode to far more memory than the size of its files suggests.
//!
//! Limits on one block or table are not enough, since a small file can have thousands of each.
//! A *weight* here is an estimate of decoded bytes, made without decoding.

use super::archive::Archive;
use super::block::{self, Slot};
use super::bulk::StoredInternal;
use super::data_file::{DataFile, Inflater, StoredBlock};
use super::record;
use crate::encoding::stf::BLOCK_HEADER;
use crate::graph::{Handle, Object, SLOTS_PER_BLOCK};
use crate::limits::{self, PastLimit};
use crate::schema::Class;

/// The weights of a slot, of a byte of an object's record and of a table's cell.
const SLOT: u64 = 16;
const RECORD_BYTE: u64 = 8;
const CELL: u64 = 8;

/// A block that was compressed by more than this has its header read, to see if it holds objects.
const USUAL_RATIO: u64 = 16;

/// Parameters and columns share blocks of up to this size, which are inflated again for each.
const SHARED_BLOCK: u64 = 32 << 10;
const SHARED_READ: u64 = 1 << 10;

/// Admits all the blocks of a transmittal, or none.
pub(super) fn admit_blocks(archive: &Archive) -> Result<(), PastLimit> {
    let (mut inflater, mut weight) = (Inflater::new(), 0);
    let mut holds_records = |file: &DataFile, block: StoredBlock| {
        let start = inflater.prefix(file, block, BLOCK_HEADER).unwrap_or_default();
        block::header(start, archive.order).is_ok_and(|(_, header)| header.bulk_only().is_none())
    };
    for file in &archive.files {
        for &block in &file.blocks {
            let (stored, inflated) = file.sizes(block);
            let is_heavy = inflated > USUAL_RATIO * stored && holds_records(file, block);
            weight += SLOT * u64::from(SLOTS_PER_BLOCK);
            weight += if is_heavy { RECORD_BYTE * inflated } else { inflated };
        }
    }
    limits::admit_expansion(weight, archive.stored_size())
}

/// The bulk data of one owner, as its fields and components describe it.
pub(super) struct DeclaredBulk {
    pub parts: Vec<StoredInternal>,
    is_table: bool,
    /// The weight of a mesh, or of one written column.
    weight: u64,
}

impl DeclaredBulk {
    pub fn new(owner: Object, parts: Vec<StoredInternal>) -> Self {
        let is_table = owner.is_a(Class::DataTable);
        let lengths = match is_table {
            true => owner.table_shape().unwrap_or_default(),
            false => owner.mesh_shape().into(),
        };
        let weight = lengths.iter().fold(CELL, |weight, &it| weight.saturating_mul(it as u64));
        Self { parts, is_table, weight }
    }
}

/// For each owner in turn, whether its data fits in what the earlier ones have left of the limit.
pub(super) fn admit_bulk(
    archive: &Archive,
    declared: &[DeclaredBulk],
) -> Vec<Result<(), PastLimit>> {
    let stored = archive.stored_size();
    let mut allowance = Allowance { archive, stored, inflater: Inflater::new(), admitted: 0 };
    declared.iter().map(|bulk| allowance.admit(bulk)).collect()
}

/// How much of the limit the owners so far have used.
struct Allowance<'a> {
    archive: &'a Archive,
    stored: u64,
    inflater: Inflater,
    admitted: u64,
}

impl Allowance<'_> {
    fn admit(&mut self, bulk: &DeclaredBulk) -> Result<(), PastLimit> {
        let mut weight = if bulk.is_table { 0 } else { bulk.weight };
        for &(part, parameters) in &bulk.parts {
            let more = if bulk.is_table {
                // Listing a column's tiles inflates a block, so that counts even if it is refused.
                self.take(shared(self.archive, part))?;
                self.tiles(part).map_or(0, |tiles| tiles.max(bulk.weight))
            } else {
                piece(self.archive, (part, parameters))
            };
            weight = weight.saturating_add(more);
        }
        self.take(weight)
    }

    fn take(&mut self, weight: u64) -> Result<(), PastLimit> {
        let total = self.admitted.saturating_add(weight);
        limits::admit_expansion(total, self.stored).map(|()| self.admitted = total)
    }

    /// What reading a column's tiles weighs, if it has any. Decoding will say what is damaged.
    fn tiles(&mut self, column: Handle) -> Option<u64> {
        let archive = self.archive;
        let (file, block) = archive.block_of(column)?;
        let place = archive.place(column);
        let slots = block::slots(self.inflater.block(file, block).ok()?, archive.order).ok()?;
        let &Slot::Live { record, .. } = slots.get(place[2] as usize)? else { return None };
        let mut weight = None;
        record::lists(record, archive.origin(place), &mut |_, tile, parameters: Option<_>| {
            let parameters = parameters.and_then(|it| archive.resolve(it).ok());
            let more = archive.resolve(tile).map_or(0, |tile| piece(archive, (tile, parameters)));
            weight = Some(more.saturating_add(weight.unwrap_or(0)));
        })
        .ok()?;
        weight
    }
}

/// What reading a level, run or tile weighs, with its parameters.
fn piece(archive: &Archive, (data, parameters): StoredInternal) -> u64 {
    block_size(archive, data) + parameters.map_or(0, |parameters| shared(archive, parameters))
}

fn shared(archive: &Archive, record: Handle) -> u64 {
    Some(block_size(archive, record)).filter(|&size| size > SHARED_BLOCK).unwrap_or(SHARED_READ)
}

fn block_size(archive: &Archive, slot: Handle) -> u64 {
    archive.block_of(slot).map_or(0, |(file, block)| file.sizes(block).1)
}
