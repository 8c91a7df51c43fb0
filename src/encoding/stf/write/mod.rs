//! The STF writer. It writes little-endian files whose bytes follow from the content and the root
//! file's name alone.

mod block;
mod bulk;
mod layout;
mod primitive;
mod record;
mod root_file;
#[cfg(test)]
mod tests;
mod tiling;

use std::collections::VecDeque;
use std::io::{self, Read, Seek, Write};

use xxhash_rust::xxh3::Xxh3;

use self::block::Deflated;
use self::layout::{Job, Layout};
use self::primitive::Put;
use super::{DATA_MAGIC, NAME_SLOT, VERSION, weight};
use crate::encoding::WriteError;
use crate::graph::Transmittal;
use crate::{limits, parallel};

const DATA_HEADER: usize = 21 + NAME_SLOT;

/// The reference starts a new data file after this many bytes. We count them before compression,
/// since a block's file must be known before any reference to it is encoded.
const FILE_BYTES: u64 = 100_000_000;

/// How much may be encoded ahead of what is written, before compression.
const BYTES_AHEAD: u64 = 64 << 20;

/// Writes each data file in turn, and then gives the root file.
pub(crate) struct Writer<'a> {
    layout: Layout<'a>,
    root_name: &'a str,
    jobs: VecDeque<Job>,
    /// Blocks for later files: a job may run past the end of the file that it starts in.
    surplus: VecDeque<Deflated>,
    files_written: usize,
    /// Of every block written, for the unique id.
    digest: Xxh3,
    tally: Tally,
}

/// Of the blocks written so far.
#[derive(Clone, Copy, Default)]
struct Tally {
    blocks: usize,
    stored: u64,
    /// At least what a reader takes them to weigh.
    weight: u64,
}

impl<'a> Writer<'a> {
    /// Gives every object its place. `root_name` is the root file's name, without a folder.
    pub fn new(transmittal: &'a Transmittal, root_name: &'a str) -> Result<Self, WriteError> {
        Self::with_file_bytes(transmittal, root_name, FILE_BYTES)
    }

    pub fn with_file_bytes(
        transmittal: &'a Transmittal,
        root_name: &'a str,
        file_bytes: u64,
    ) -> Result<Self, WriteError> {
        let layout = Layout::new(transmittal, file_bytes)?;
        root_file::check_names(&layout, root_name)?;
        let (jobs, surplus) = (layout.jobs().collect(), VecDeque::new());
        Ok(Self {
            layout,
            root_name,
            jobs,
            surplus,
            files_written: 0,
            digest: Xxh3::new(),
            tally: Tally::default(),
        })
    }

    pub fn data_file_count(&self) -> usize {
        self.layout.blocks_per_file.len()
    }

    /// Writes the next data file. It does not hold its own name, so it may be given any.
    pub fn data_file(&mut self, out: &mut (impl Write + Seek)) -> Result<(), WriteError> {
        let (files, blocks) =
            (self.data_file_count(), self.layout.blocks_per_file[self.files_written]);
        let (mut places, mut sizes, mut end) = (Vec::new(), Vec::new(), DATA_HEADER);
        out.write_all(&[0; DATA_HEADER])?;
        let (mut digest, mut tally) = (self.digest.clone(), self.tally);
        let shared_blocks = self.layout.shared_blocks();
        self.next_blocks(|Deflated { bytes, inflated_size }| {
            digest.update(&bytes);
            tally.add(bytes.len() as u64, inflated_size.into(), tally.blocks < shared_blocks);
            places.u32(bytes.len() as u32);
            places.u32(end as u32);
            sizes.u32(inflated_size);
            end += bytes.len();
            out.write_all(&bytes)
        })?;
        (self.digest, self.tally) = (digest, tally);
        if self.files_written + 1 == files {
            // Content of nearly one value compresses so well that a reader would take it for a
            // bomb. Unused bytes before the tables prevent that, and no reader looks at them.
            let least = limits::least_stored(tally.weight.max(self.layout.bulk_weight()));
            end += io::copy(&mut io::repeat(0).take(least.saturating_sub(tally.stored)), out)?
                as usize;
        }
        // Listing every file makes a file's index its number, so blocks need not agree on a table.
        let referenced_files = (0..files as u16).flat_map(u16::to_le_bytes).collect();

        let mut header = vec![DATA_MAGIC, VERSION[0], VERSION[1]];
        for (count, table) in [(files, referenced_files), (blocks, places), (blocks, sizes)] {
            header.u16(count as u16);
            header.u32(end as u32);
            out.write_all(&table)?;
            end += table.len();
        }
        header.slot(self.root_name, NAME_SLOT);
        out.rewind()?;
        out.write_all(&header)?;
        self.files_written += 1;
        Ok(())
    }

    /// The root file, once all the data files are written under these names.
    pub fn root_file(&self, data_files: &[String]) -> Vec<u8> {
        root_file::encode(&self.layout, self.root_name, data_files, self.digest.clone())
    }

    /// Hands the blocks of the next data file to `write`, in order.
    fn next_blocks(
        &mut self,
        mut write: impl FnMut(Deflated) -> io::Result<()>,
    ) -> Result<(), WriteError> {
        let Self { layout, jobs, surplus, files_written, .. } = self;
        let mut wanted = layout.blocks_per_file[*files_written];
        let end: usize = layout.blocks_per_file[..=*files_written].iter().sum();
        let mut write_wanted = |blocks: Vec<Deflated>| {
            surplus.extend(blocks);
            let count = wanted.min(surplus.len());
            wanted -= count;
            Ok(surplus.drain(..count).try_for_each(&mut write)?)
        };
        write_wanted(Vec::new())?;
        let jobs = jobs.drain(..jobs.partition_point(|job| job.blocks().start < end)).map(|job| {
            let bytes = layout.bytes(&job);
            (job, bytes)
        });
        let encode = |job| block::run(layout, &job);
        parallel::in_order_within(BYTES_AHEAD, jobs, encode, |blocks| write_wanted(blocks?))
    }
}

impl Tally {
    fn add(&mut self, stored: u64, inflated: u64, has_records: bool) {
        let inflated = inflated.max(stored);
        self.blocks += 1;
        self.stored += stored;
        self.weight += weight::SLOTS;
        self.weight += if has_records { weight::records(stored, inflated) } else { inflated };
    }
}

fn refusal(cause: impl ToString) -> WriteError {
    WriteError::Content(cause.to_string())
}
