//! The SEDRIS Transmittal Format 4.1: a root file, and data files of compressed blocks.

mod read;
mod weight;
mod write;

pub(crate) use read::{Listing, StfError, read};
pub(crate) use write::Writer;

const ROOT_MAGIC: u8 = 0x55;
const DATA_MAGIC: u8 = 0x77;
const VERSION: [u8; 2] = [4, 1];

/// The spaces that the headers keep for the software's name, and for a URN or a file name.
const SOFTWARE_SLOT: usize = 64;
const NAME_SLOT: usize = 256;

const MAX_BLOCKS: usize = 4096;
/// Where a block's records begin: after the offset of its offset table, its slot count and its
/// type table.
const BLOCK_HEADER: usize = 293;
const TYPE_CODE_BITS: u8 = 9;

/// The type codes of the internal objects that carry bulk data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Internal {
    TileParameters = 506,
    Tile,
    Column,
    MeshRunParameters,
    MeshRun,
    ImageLevel,
}

impl Internal {
    fn is_code(code: u16) -> bool {
        code >= Internal::TileParameters as u16
    }
}
