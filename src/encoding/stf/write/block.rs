//! Fills blocks with records, and compresses them.

use flate2::{Compress, Compression, FlushCompress, Status};
use rayon::prelude::*;

use super::bulk::{self, SmallInternal};
use super::layout::{Job, Layout};
use super::primitive::Put;
use super::record::{self, Encoder};
use crate::encoding::WriteError;
use crate::encoding::stf::{BLOCK_HEADER, Internal, TYPE_CODE_BITS};
use crate::graph::SLOTS_PER_BLOCK;

/// On a large scene, level 1 is a fifth larger, and level 6 is slower for 1% less.
const ZLIB_LEVEL: u32 = 4;

/// The offset of a slot that was allocated but never written.
const UNWRITTEN: u32 = 0;

pub(super) struct Deflated {
    pub bytes: Vec<u8>,
    pub inflated_size: u32,
}

/// The blocks of one job, in order.
pub(super) fn run(layout: &Layout, job: &Job) -> Result<Vec<Deflated>, WriteError> {
    match job {
        Job::Shared(blocks) => {
            let (mut block, mut encoder) = (Block::new(), Encoder::new(layout));
            let shared = |number: usize| {
                let first = number as u32 * SLOTS_PER_BLOCK;
                for slot in first..layout.shared_slots().min(first + SLOTS_PER_BLOCK) {
                    block.add_shared(layout, slot, &mut encoder);
                }
                block.finish()
            };
            Ok(blocks.clone().map(shared).collect())
        }
        Job::Bulk(owner, blocks) => {
            let data = bulk::decode(layout.object(*owner))?;
            let own_block = |number| {
                let (mut block, piece) = (Block::new(), layout.piece(number));
                piece.encode(&data, block.add(piece.kind() as u16));
                block.finish()
            };
            Ok(blocks.clone().into_par_iter().map(own_block).collect())
        }
    }
}

struct Block {
    bytes: Vec<u8>,
    /// The type code and offset of each slot.
    slots: Vec<(u16, u32)>,
    zlib: Compress,
}

impl Block {
    fn new() -> Self {
        let zlib = Compress::new(Compression::new(ZLIB_LEVEL), true);
        Self { bytes: vec![0; BLOCK_HEADER], slots: Vec::new(), zlib }
    }

    /// Starts a record, which the caller appends.
    fn add(&mut self, code: u16) -> &mut Vec<u8> {
        self.slots.push((code, self.bytes.len() as u32));
        &mut self.bytes
    }

    fn add_shared(&mut self, layout: &Layout, slot: u32, encoder: &mut Encoder) {
        let place = layout.place(slot);
        match layout.small(slot) {
            None => {
                let object = layout.object(slot);
                encoder.object(object, place, self.add(object.class().code()));
            }
            Some(SmallInternal::Parameters(kind, record)) => self.add(*kind as u16).extend(record),
            Some(SmallInternal::Column(tiles)) => {
                let tiles: Vec<_> = tiles.iter().map(|&tile| layout.entry(tile)).collect();
                record::lists(layout, [&[], &[], &tiles], place, self.add(Internal::Column as u16));
            }
            Some(SmallInternal::Unwritten) => self.slots.push((0, UNWRITTEN)),
        }
    }

    /// Compresses the block, and empties it for the next.
    fn finish(&mut self) -> Deflated {
        let mut header = Vec::with_capacity(BLOCK_HEADER);
        header.u32(self.bytes.len() as u32);
        header.push((self.slots.len() - 1) as u8);
        let (mut pending, mut count) = (0_u64, 0);
        for slot in 0..SLOTS_PER_BLOCK as usize {
            let code = self.slots.get(slot).map_or(0, |&(code, _)| code);
            pending = pending << TYPE_CODE_BITS | u64::from(code);
            count += TYPE_CODE_BITS;
            if count >= 32 {
                count -= 32;
                header.u32((pending >> count) as u32);
            }
        }
        self.bytes[..BLOCK_HEADER].copy_from_slice(&header);
        self.slots.drain(..).for_each(|(_, offset)| self.bytes.uvar(offset));

        let inflated_size = self.bytes.len() as u32;
        let mut bytes = Vec::new();
        self.zlib.reset();
        loop {
            let rest = &self.bytes[self.zlib.total_in() as usize..];
            bytes.reserve(rest.len() / 4 + 1024);
            let status = self.zlib.compress_vec(rest, &mut bytes, FlushCompress::Finish);
            if status.expect("any bytes can be compressed") == Status::StreamEnd {
                break;
            }
        }
        self.bytes.truncate(BLOCK_HEADER);
        Deflated { bytes, inflated_size }
    }
}
