//! The root file: the root object, the unique id, and the tables of files and labels.

use xxhash_rust::xxh3::Xxh3;

use super::layout::{Layout, Place};
use super::primitive::Put;
use super::refusal;
use crate::encoding::WriteError;
use crate::encoding::stf::{NAME_SLOT, ROOT_MAGIC, SOFTWARE_SLOT, VERSION};
use crate::graph::Object;

/// The software's name has no version, so that a new release need not change any output.
const SOFTWARE: &str = "sedris";
const LITTLE_ENDIAN: u8 = 1;
const HEADER: usize = 637;

/// Refuses what the root file has no way to hold.
pub(super) fn check_names(layout: &Layout, root_name: &str) -> Result<(), WriteError> {
    let transmittal = layout.transmittal;
    transmittal.root().ok_or_else(|| refusal("it has no Transmittal Root"))?;
    if root_name.contains(['\\', ':']) {
        return Err(refusal("the name of an STF file cannot have `\\` or `:` in it"));
    }
    let urns = layout.externals.iter().map(|external| &*external.urn).chain(transmittal.urn());
    if let Some(long) = urns.clone().chain([root_name]).find(|name| name.len() >= NAME_SLOT) {
        return Err(refusal(format!("{long:?} is longer than the 255 bytes that STF allows")));
    }
    let labels = layout.externals.iter().map(|external| &*external.label);
    let mut names = urns.chain(labels).chain(transmittal.published().map(|(label, _)| label));
    match names.find(|name| name.contains('\0')) {
        Some(name) => Err(refusal(format!("STF cannot hold the zero byte in {name:?}"))),
        None => Ok(()),
    }
}

/// `digest` has taken in the blocks. With the rest of the content, it gives the unique id.
pub(super) fn encode(
    layout: &Layout,
    name: &str,
    data_files: &[String],
    mut digest: Xxh3,
) -> Vec<u8> {
    let transmittal = layout.transmittal;
    let place = |object: Object, out: &mut Vec<u8>| {
        let Place { file, block, slot } = layout.place(layout.slot(object));
        out.u16(file);
        out.u16(block);
        out.push(slot);
    };
    let mut urns: Vec<_> = layout.externals.iter().map(|external| &external.urn).collect();
    urns.dedup();
    let tables = [
        table(data_files, |name, out| out.cstr(name)),
        table(&urns, |urn, out| out.cstr(urn)),
        table(&layout.externals, |external, out| {
            out.uvar(urns.partition_point(|&urn| *urn < external.urn) as u32);
            out.cstr(&external.label);
        }),
        table(transmittal.published(), |(label, object), out| {
            out.cstr(label);
            place(object, out);
        }),
    ];
    let urn = transmittal.urn().unwrap_or_default();
    tables[1..].iter().for_each(|(_, table)| digest.update(table));
    digest.update(urn.as_bytes());

    let mut out = vec![ROOT_MAGIC, LITTLE_ENDIAN, VERSION[0], VERSION[1]];
    out.slot(SOFTWARE, SOFTWARE_SLOT);
    place(transmittal.root().expect("the names were checked"), &mut out);
    let mut offset = HEADER;
    for (count, table) in &tables {
        out.u32(*count);
        out.u32(offset as u32);
        offset += table.len();
    }
    out.extend(digest.digest128().to_le_bytes());
    out.u32((digest.digest() >> 32) as u32);
    out.slot(urn, NAME_SLOT);
    out.slot(name, NAME_SLOT);
    out.extend(tables.into_iter().flat_map(|(_, table)| table));
    out
}

/// The number of entries, and their bytes.
fn table<T>(
    entries: impl IntoIterator<Item = T>,
    encode: impl Fn(T, &mut Vec<u8>),
) -> (u32, Vec<u8>) {
    let (mut count, mut bytes) = (0, Vec::new());
    for entry in entries {
        encode(entry, &mut bytes);
        count += 1;
    }
    (count, bytes)
}
