//! Refuses a transmittal that would decode to far more memory than the size of its files suggests.
//!
//! Limits on one block or table are not enough, since a small file can have thousands of each.
//!
//! Flat terrain compresses as well as a bomb does. But a tile of the usual size is decoded only on
//! request, and deflate bounds what it can be, so the first reading of each is free.

use rustc_hash::FxHashSet;

use super::archive::Archive;
use super::block::{self, Slot};
use super::bulk::StoredInternal;
use super::data_file::{DataFile, Inflater, StoredBlock};
use super::record;
use crate::encoding::stf::{BLOCK_HEADER, weight};
use crate::graph::{Handle, Object, SLOTS_PER_BLOCK};
use crate::limits::{self, PastLimit};
use crate::schema::Class;

/// The block of a tile of the usual size is no larger.
const USUAL_TILE: u64 = 128 << 10;

/// Admits all the blocks of a transmittal, or none.
pub(super) fn admit_blocks(archive: &Archive) -> Result<(), PastLimit> {
    let (mut inflater, mut total) = (Inflater::new(), 0);
    let mut holds_records = |file: &DataFile, block: StoredBlock| {
        let start = inflater.prefix(file, block, BLOCK_HEADER).unwrap_or_default();
        block::header(start, archive.order).is_ok_and(|(_, header)| header.bulk_only().is_none())
    };
    for file in &archive.files {
        for &block in &file.blocks {
            let (stored, inflated) = file.sizes(block);
            total += weight::SLOTS;
            total += if !weight::is_dense(stored, inflated) || holds_records(file, block) {
                weight::records(stored, inflated)
            } else if inflated > USUAL_TILE {
                inflated
            } else {
                stored
            };
        }
    }
    limits::admit_expansion(total, archive.stored_size())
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
        Self { parts, is_table: owner.is_a(Class::DataTable), weight: weight::cells(owner) }
    }
}

/// For each owner in turn, whether its data fits in what the earlier ones have left of the limit.
pub(super) fn admit_bulk(
    archive: &Archive,
    declared: &[DeclaredBulk],
) -> Vec<Result<(), PastLimit>> {
    let stored = archive.stored_size();
    let mut allowance = Allowance {
        archive,
        stored,
        inflater: Inflater::new(),
        admitted: 0,
        read: FxHashSet::default(),
    };
    declared.iter().map(|bulk| allowance.admit(bulk)).collect()
}

/// How much of the limit the owners so far have used.
struct Allowance<'a> {
    archive: &'a Archive,
    stored: u64,
    inflater: Inflater,
    admitted: u64,
    /// The blocks of the tiles so far.
    read: FxHashSet<u32>,
}

impl Allowance<'_> {
    fn admit(&mut self, bulk: &DeclaredBulk) -> Result<(), PastLimit> {
        let mut weight = if bulk.is_table { 0 } else { bulk.weight };
        for &(part, parameters) in &bulk.parts {
            let more = if bulk.is_table {
                // Listing a column's tiles inflates a block, so that counts even if it is refused.
                self.take(shared(self.archive, part))?;
                self.column(part, bulk.weight).unwrap_or(0)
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

    /// What reading a column weighs, if it has tiles. Decoding will say what is damaged.
    fn column(&mut self, column: Handle, mut cells: u64) -> Option<u64> {
        let archive = self.archive;
        let (file, block) = archive.block_of(column)?;
        let place = archive.place(column);
        let slots = block::slots(self.inflater.block(file, block).ok()?, archive.order).ok()?;
        let &Slot::Live { record, .. } = slots.get(place[2] as usize)? else { return None };
        let mut weight = None;
        record::lists(record, archive.origin(place), &mut |_, tile, parameters: Option<_>| {
            let parameters = parameters.and_then(|it| archive.resolve(it).ok());
            let more = archive.resolve(tile).map_or(0, |tile| {
                let size = block_size(archive, tile);
                let is_free = size <= USUAL_TILE && self.read.insert(tile.0 / SLOTS_PER_BLOCK);
                let free = if is_free { size } else { 0 };
                // A raw cell takes at least half of what it weighs. A packed one takes far less.
                cells = cells.saturating_sub(2 * free);
                piece(archive, (tile, parameters)) - free
            });
            weight = Some(more.saturating_add(weight.unwrap_or(0)));
        })
        .ok()?;
        weight.map(|tiles: u64| tiles.max(cells))
    }
}

/// What reading a level, run or tile weighs, with its parameters.
fn piece(archive: &Archive, (data, parameters): StoredInternal) -> u64 {
    block_size(archive, data) + parameters.map_or(0, |parameters| shared(archive, parameters))
}

fn shared(archive: &Archive, record: Handle) -> u64 {
    weight::shared_read(block_size(archive, record))
}

fn block_size(archive: &Archive, slot: Handle) -> u64 {
    archive.block_of(slot).map_or(0, |(file, block)| file.sizes(block).1)
}
