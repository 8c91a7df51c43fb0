//! The STF reader. It reads all that can be read, and records the rest as faults.

mod archive;
mod assemble;
mod batch;
mod block;
mod bulk;
mod data_file;
mod error;
mod expansion;
mod listing;
mod primitive;
mod record;
mod root_file;
mod tile;

use std::path::Path;

use self::archive::Archive;
use self::assemble::Assembly;
use self::batch::Batch;
pub(crate) use self::error::StfError;
pub(crate) use self::listing::Listing;
use self::root_file::RootFile;
use crate::graph::{Document, SLOTS_PER_BLOCK, StfStorage, Storage};
use crate::parallel;

/// Enough that most composition links lie within a batch, and few enough to stay in the cache.
const BLOCKS_PER_BATCH: u32 = 32;

/// Reads the transmittal whose root file is at `path` and holds `root`.
pub(crate) fn read(path: &Path, root: &[u8]) -> Result<Document, StfError> {
    let root = RootFile::parse(root)?;
    let archive = Archive::new(&root, |name| data_file::fetch(path, name))?;
    expansion::admit_blocks(&archive)?;

    let blocks = archive.slot_count() / SLOTS_PER_BLOCK;
    let decode = |batch: u32| {
        let first = batch * BLOCKS_PER_BATCH;
        Batch::decode(&archive, first..blocks.min(first + BLOCKS_PER_BATCH))
    };
    // Batches join the graph as they come, so that little of the transmittal is ever held twice.
    // Laying the graph out waits for the first, so that the other cores are decoding meanwhile.
    let (mut assembly, start) = (None, || Assembly::new(&archive, &root));
    parallel::in_order(0..blocks.div_ceil(BLOCKS_PER_BATCH), decode, |batch| {
        assembly.get_or_insert_with(start).absorb(batch)
    })?;
    let (transmittal, faults) = assembly.unwrap_or_else(start).finish(archive, &root);

    let storage = Storage::Stf(StfStorage {
        big_endian: root.order.is_big(),
        software: root.header.software,
        unique_id: root.header.unique_id,
        data_files: root.data_files,
    });
    Ok(Document { path: path.into(), transmittal, storage, faults })
}
