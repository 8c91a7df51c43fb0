//! The root file: the byte order, the root object, and the tables of files and labels.

use nom::Parser;
use nom::number::Endianness;

use super::StfError;
use super::primitive::{Flaw, Order, Parsed, bytes, cstr, slot, table, uvar};
use crate::encoding::stf::{DATA_MAGIC, NAME_SLOT, ROOT_MAGIC, SOFTWARE_SLOT, VERSION};
use crate::graph::External;

/// Where a data file's header holds the name of its root file.
const ROOT_NAME_IN_DATA_FILE: usize = 21;

pub(super) struct RootFile {
    pub order: Order,
    pub header: Header,
    pub data_files: Vec<String>,
    pub externals: Vec<External>,
    pub published: Vec<(String, [u32; 3])>,
}

pub(super) struct Header {
    pub software: String,
    pub root: [u32; 3],
    /// The entry count and offset of each table.
    tables: [(u32, u32); 4],
    pub unique_id: [u8; 20],
    pub urn: String,
}

impl RootFile {
    pub fn parse(file: &[u8]) -> Result<Self, StfError> {
        let damaged =
            |part| move |flaw: Flaw| StfError::DamagedRoot { part, cause: flaw.to_string() };
        let (order, rest) = identify(file)?;
        let (_, header) = header(rest, order).map_err(Flaw::from).map_err(damaged("header"))?;
        let [files, urns, externals, published] = header.tables;
        let data_files =
            table(file, files, urns.1, cstr).map_err(damaged("table of data files"))?;
        let urns = table(file, urns, externals.1, cstr)
            .map_err(damaged("table of referenced transmittals"))?;
        let externals = table(file, externals, published.1, |input| external(input, &urns))
            .map_err(damaged("table of referenced objects"))?;
        let published =
            labels(file, published, order).map_err(damaged("table of published objects"))?;
        Ok(Self { order, header, data_files, externals, published })
    }
}

fn identify(file: &[u8]) -> Result<(Order, &[u8]), StfError> {
    match *file {
        [ROOT_MAGIC, order @ (0 | 1), major, minor, ref rest @ ..] => {
            if [major, minor] != VERSION {
                return Err(StfError::Version(major, minor));
            }
            Ok((Order(if order == 0 { Endianness::Big } else { Endianness::Little }), rest))
        }
        [DATA_MAGIC, major, minor, ..] if [major, minor] == VERSION => {
            let name = file.get(ROOT_NAME_IN_DATA_FILE..).and_then(|at| slot(at, NAME_SLOT).ok());
            Err(name.map_or(StfError::NotStf, |(_, name)| StfError::DataFile(name)))
        }
        [DATA_MAGIC, ..] => Err(StfError::OtherRelease),
        [] | [ROOT_MAGIC] | [ROOT_MAGIC, 0 | 1, ..] => {
            Err(StfError::DamagedRoot { part: "header", cause: Flaw::Truncated.to_string() })
        }
        _ => Err(StfError::NotStf),
    }
}

fn header(input: &[u8], order: Order) -> Parsed<'_, Header> {
    let span = || (|i| order.u32(i), |i| order.u32(i));
    let (input, software) = slot(input, SOFTWARE_SLOT)?;
    let (input, root) = order.place(input)?;
    let (input, tables) = (span(), span(), span(), span()).parse(input)?;
    let (input, id) = bytes(input, 20)?;
    let (input, urn) = slot(input, NAME_SLOT)?;
    let (input, _own_name) = slot(input, NAME_SLOT)?;
    let unique_id = std::array::from_fn(|index| id[index]);
    Ok((input, Header { software, root, tables: tables.into(), unique_id, urn }))
}

/// No table follows this one, so a count that is too low shows only as a valid entry past its end.
fn labels(
    file: &[u8],
    (count, offset): (u32, u32),
    order: Order,
) -> Result<Vec<(String, [u32; 3])>, Flaw> {
    let read = |count| table(file, (count, offset), 0, (cstr, |input| order.place(input)));
    match read(count.saturating_add(1)).ok().and_then(|mut entries| entries.pop()) {
        Some((label, _)) if offset != 0 && !label.is_empty() => Err(Flaw::FalseCount(count)),
        _ => read(count),
    }
}

fn external<'a>(input: &'a [u8], urns: &[String]) -> Parsed<'a, External> {
    let (input, (index, label)) = (uvar, cstr).parse(input)?;
    match urns.get(index as usize) {
        // Many entries may share one URN and each copies it, so its length is limited.
        Some(urn) if urn.len() < NAME_SLOT => Ok((input, External { urn: urn.clone(), label })),
        _ => Flaw::NoExternal(index).fail(),
    }
}
