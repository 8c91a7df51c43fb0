//! Finding a data file, reading its tables and inflating its blocks.

use std::path::Path;
use std::{fs, io};

use flate2::{Decompress, FlushDecompress, Status};
use nom::Parser;

use super::StfError;
use super::primitive::{Flaw, Order, Parsed, table};
use crate::encoding::stf::{DATA_MAGIC, MAX_BLOCKS, VERSION};
use crate::limits;

/// Deflate cannot shrink anything further than this.
const MAX_DEFLATE_RATIO: u64 = 1032;

pub(super) struct DataFile {
    pub name: String,
    pub bytes: Vec<u8>,
    /// File numbers, by the index that references to other files give.
    pub referenced_files: Vec<u16>,
    pub blocks: Vec<StoredBlock>,
}

#[derive(Clone, Copy)]
pub(super) struct StoredBlock {
    offset: u32,
    size: u32,
    /// 0 if the block is stored as it is.
    pub inflated_size: u32,
}

/// Reads a data file from beside the root file, whatever the letter case of its name.
pub(super) fn fetch(root: &Path, name: &str) -> Result<Vec<u8>, StfError> {
    if matches!(name, "" | "." | "..") || name.contains(['/', '\\', ':']) {
        return Err(StfError::BadDataFileName(name.into(), "is not a bare file name"));
    }
    let unreadable = |error| StfError::UnreadableDataFile(name.into(), error);
    // A root file that is a symbolic link usually has its data files beside what it leads to.
    let real = fs::canonicalize(root).map(|root| root.with_file_name(name));
    let mut path = real.ok().filter(|path| path.exists()).unwrap_or(root.with_file_name(name));
    if !path.try_exists().map_err(unreadable)? {
        let mut found =
            names_like(&root.with_file_name("."), name).map_err(unreadable)?.into_iter();
        path = match (found.next(), found.next()) {
            (Some(only), None) => root.with_file_name(only),
            (Some(one), Some(other)) => Err(StfError::AmbiguousDataFile(name.into(), one, other))?,
            (None, _) => Err(StfError::MissingDataFile(name.into()))?,
        };
    }
    // Reading a pipe or a device might never end.
    if !path.is_file() {
        return Err(StfError::BadDataFileName(name.into(), "is not a regular file"));
    }
    fs::read(path).map_err(unreadable)
}

fn names_like(folder: &Path, name: &str) -> io::Result<Vec<String>> {
    let (wanted, mut names) = (name.to_lowercase(), Vec::new());
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name().into_string();
        names.extend(name.ok().filter(|name| name.to_lowercase() == wanted));
    }
    names.sort();
    Ok(names)
}

impl DataFile {
    pub fn parse(name: &str, bytes: Vec<u8>, order: Order) -> Result<Self, StfError> {
        let damaged = |cause: String| StfError::DamagedDataFile { name: name.into(), cause };
        let cut_short =
            |_: Flaw| damaged(format!("its tables do not fit its {} bytes", bytes.len()));
        let header = match *bytes {
            [DATA_MAGIC, major, minor, ref header @ ..] if [major, minor] == VERSION => header,
            _ => return Err(damaged("it does not start as an STF 4.1 data file does".into())),
        };
        let (_, [files, blocks, sizes]) =
            spans(header, order).map_err(Flaw::from).map_err(cut_short)?;
        if blocks.0 as usize > MAX_BLOCKS || ![0, blocks.0].contains(&sizes.0) {
            return Err(damaged(format!("it claims {} blocks with {} sizes", blocks.0, sizes.0)));
        }
        let word = |input| order.u32(input);
        let referenced_files =
            table(&bytes, files, blocks.1, |input| order.u16(input)).map_err(cut_short)?;
        let places = table(&bytes, blocks, sizes.1, (word, word)).map_err(cut_short)?;
        let sizes = table(&bytes, sizes, 0, word).map_err(cut_short)?;
        // Blocks that share their bytes would let a small file inflate without end. The margin
        // is there so that one damaged size loses only its own block, and not the whole file.
        let inside =
            places.iter().map(|&(size, _)| size as usize).filter(|&size| size < bytes.len());
        if inside.sum::<usize>() > 2 * bytes.len() {
            return Err(damaged("its blocks overlap".into()));
        }
        let blocks = places.into_iter().zip(sizes.into_iter().chain(std::iter::repeat(0)));
        let blocks = blocks.map(|((size, offset), inflated_size)| StoredBlock {
            offset,
            size,
            inflated_size,
        });
        Ok(Self { name: name.into(), referenced_files, blocks: blocks.collect(), bytes })
    }

    /// A block's size as stored and as inflated. Both are 0 if they cannot be true, since such a
    /// block is never inflated.
    pub fn sizes(&self, StoredBlock { offset, size, inflated_size }: StoredBlock) -> (u64, u64) {
        let [offset, size, inflated] = [offset, size, inflated_size].map(u64::from);
        let is_possible =
            offset + size <= self.bytes.len() as u64 && inflated <= size * MAX_DEFLATE_RATIO;
        if is_possible { (size, inflated.max(size)) } else { (0, 0) }
    }
}

/// The entry count and offset of each table.
fn spans(input: &[u8], order: Order) -> Parsed<'_, [(u32, u32); 3]> {
    let span = || ((|i| order.u16(i)).map(u32::from), |i| order.u32(i));
    (span(), span(), span()).map(Into::into).parse(input)
}

/// Inflates blocks one after another, reusing its memory.
pub(super) struct Inflater {
    zlib: Decompress,
    buffer: Vec<u8>,
}

impl Inflater {
    pub fn new() -> Self {
        Self { zlib: Decompress::new(true), buffer: Vec::new() }
    }

    /// The whole of a block, or why it is damaged.
    pub fn block<'a>(
        &'a mut self,
        file: &'a DataFile,
        block: StoredBlock,
    ) -> Result<&'a [u8], String> {
        self.prefix(file, block, usize::MAX)
    }

    /// At least the first `length` bytes of a block, if it has so many.
    pub fn prefix<'a>(
        &'a mut self,
        file: &'a DataFile,
        StoredBlock { offset, size, inflated_size }: StoredBlock,
        length: usize,
    ) -> Result<&'a [u8], String> {
        let stored = file.bytes.get(offset as usize..).and_then(|rest| rest.get(..size as usize));
        let stored =
            stored.ok_or_else(|| format!("its {size} bytes at {offset} pass the file's end"))?;
        if inflated_size == 0 {
            return Ok(stored);
        }
        let wrong_size =
            || format!("its {size} bytes at {offset} do not inflate to {inflated_size}");
        if u64::from(inflated_size) > u64::from(size) * MAX_DEFLATE_RATIO {
            return Err(wrong_size());
        }
        limits::BLOCK_BYTES.admit(inflated_size).map_err(|past| format!("it has {past}"))?;
        let length = length.min(inflated_size as usize);
        self.buffer.resize(length, 0);
        self.zlib.reset(true);
        let status = self.zlib.decompress(stored, &mut self.buffer, FlushDecompress::Finish);
        let status = status.map_err(|_| format!("the compressed data at {offset} is corrupt"))?;
        let complete = length < inflated_size as usize || status == Status::StreamEnd;
        if complete && self.zlib.total_out() == length as u64 {
            Ok(&self.buffer)
        } else {
            Err(wrong_size())
        }
    }
}
