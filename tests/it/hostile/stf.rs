//! STF files that no writer would make.

use std::fs;
use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;

use super::{COPIERS, Input, LINT, READERS, WALKERS, lit_triangle, scene};
use crate::stf_damage::sample::*;

const BLOCK_HEADER: usize = 293;

/// A lit scene beside tables of 128 × 128 counts. Each has one tile, in a block of its own.
fn tables(count: usize) -> Input {
    let axis = "Regular Axis(axis_type: LENGTH, axis_value_count: 128, first_value: COUNT(0),
        spacing: COUNT(1), interpolation_type: LINEAR, spacing_type: ARITHMETIC, axis_alignment: NONE)";
    let table = format!(
        "Property Table {{ {axis}; {axis}
            Table Property Description(meaning: ATTRIBUTE(LENGTH), value_type: SINGLE_COUNT)
            column [{}] }}\n",
        "0,".repeat(128 * 128)
    );
    scene(&lit_triangle(""), &format!("Data Table Library {{ {} }}", table.repeat(count)))
        .converted("stf")
}

/// Changes the list of inflated blocks, and builds the data file anew.
fn forge(input: &Input, change: impl FnOnce(&mut Vec<Vec<u8>>)) {
    edit(&input.path("in_00000.stf"), |file| {
        let mut blocks = vec![Vec::new(); word(file, BLOCK_COUNT) & 0xffff];
        for (index, block) in blocks.iter_mut().enumerate() {
            edit_block(file, index, |content| block.clone_from(content));
        }
        change(&mut blocks);
        file.truncate(SIZE_TABLE + 4);
        file[3..BLOCK_COUNT].fill(0);
        let (mut places, mut sizes) = (Vec::new(), Vec::new());
        for same in blocks.chunk_by(|a, b| a == b) {
            let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
            encoder.write_all(&same[0]).unwrap();
            let stored = encoder.finish().unwrap();
            for block in same {
                places.extend([stored.len(), file.len()]);
                sizes.push(block.len());
                file.extend(&stored);
            }
        }
        for (count, table) in [(BLOCK_COUNT, places), (SIZE_COUNT, sizes)] {
            let end = file.len();
            set_word(file, count, blocks.len());
            set_word(file, count + 2, end);
            file.extend(table.iter().flat_map(|&word| (word as u32).to_le_bytes()));
        }
    });
}

fn uvar(mut number: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    while number > 127 {
        bytes.push(number as u8 | 128);
        number >>= 7;
    }
    [bytes, vec![number as u8]].concat()
}

/// Rewrites each record of a block whose records lie in the order of their slots.
fn edit_records(block: &mut Vec<u8>, change: impl Fn(&[u8]) -> Vec<u8>) {
    let (records, table) = block.split_at(word(block, 0));
    let number =
        |bytes: &[u8]| bytes.iter().rfold(0, |high, &low| high << 7 | usize::from(low & 127));
    let starts = table.split_inclusive(|&byte| byte < 128).map(number);
    let bounds: Vec<_> = starts.chain([records.len()]).collect();
    let (mut new, mut table) = (block[..BLOCK_HEADER].to_vec(), Vec::new());
    for bounds in bounds.windows(2) {
        table.extend(uvar(new.len()));
        new.extend(change(&records[bounds[0]..bounds[1]]));
    }
    let end = new.len();
    set_word(&mut new, 0, end);
    *block = [new, table].concat();
}

/// Stretches the axes of [`tables`] to `side`, and packs each tile's cells into a bit each.
fn packed_tables(count: usize, side: usize) -> Input {
    let input = tables(count);
    let span = [vec![0], uvar(side - 1)].concat();
    // All the cells are 7: a base, a largest value, a shift, a width and no sentinels.
    let packed = [&span[..], &span, &[1, 3, 7, 3, 7, 32, 1, 0]].concat();
    let bytes = 4 * (side * side).div_ceil(32);
    let change = |record: &[u8]| {
        if record.len() > 4 * 128 * 128 {
            [uvar(bytes), vec![0; bytes]].concat()
        } else if let Some(start) = record.strip_suffix(&[0, 127, 0, 127, 0]) {
            [start, &packed].concat()
        } else if let Some(at) = record.windows(2).position(|it| it == uvar(128)) {
            [&record[..at], &uvar(side), &record[at + 2..]].concat()
        } else {
            record.to_vec()
        }
    };
    forge(&input, |blocks| blocks.iter_mut().for_each(|block| edit_records(block, change)));
    input
}

#[test]
fn a_packed_tile_is_decoded_unless_it_is_out_of_all_proportion() {
    packed_tables(1, 200).expect(&["convert IN - --to json"], 0, &"7,".repeat(200 * 200 - 1));
    let input = packed_tables(1, 6500);
    input.expect(&LINT, 1, "--limit expansion=").expect(&COPIERS, 2, "--limit expansion=");
    input.expect(&READERS, 0, "").expect(&WALKERS, 0, "");
}

#[test]
fn tables_share_one_allowance_in_the_order_of_the_file() {
    let input = packed_tables(60, 800);
    let document = sedris::open(input.path("in.stf")).unwrap();
    let tables = document.transmittal().objects().filter(|it| it.is_a(sedris::Class::DataTable));
    let tables: Vec<_> = tables.collect();
    assert!(tables[59].bulk().unwrap_err().to_string().contains("set_limit(\"expansion\""));
    assert!(tables[0].bulk().unwrap().is_some());
}

#[test]
fn many_blocks_that_inflate_enormously_are_refused() {
    let input = tables(0);
    forge(&input, |blocks| blocks.extend(vec![vec![0; 1 << 20]; 50]));
    input.cannot_be_opened("--limit expansion=");
    input.expect(
        &["info IN --limit expansion=1000"],
        2,
        "block 0,1 in \"in_00000.stf\" is damaged",
    );
}

#[test]
fn a_block_of_zeros_is_damage() {
    let input = tables(0);
    forge(&input, |blocks| blocks.push(vec![0; 1000]));
    input.expect(&READERS, 2, "block 0,1 in \"in_00000.stf\" is damaged");
}

#[test]
fn a_false_count_of_data_files_is_refused() {
    let input = tables(0);
    edit(&input.path("in.stf"), |file| set_word(file, DATA_FILE_COUNT, u32::MAX as usize));
    input.cannot_be_opened("the table of data files is damaged");
}

#[test]
fn a_low_count_of_labels_is_refused_but_padding_is_not() {
    let sample = Sample::new("itr_library");
    let count = sample.open().transmittal().published().count();
    edit(&sample.root, |file| file.extend([0; 100]));
    assert_eq!(sample.open().transmittal().published().count(), count);
    edit(&sample.root, |file| set_word(file, LABEL_COUNT, count - 1));
    sample.assert_refused("the table of published objects is damaged");
}

#[test]
fn an_object_whose_slot_was_emptied_is_missed() {
    let input = tables(0);
    // The last record's offset takes two bytes, and an offset of 1 means deleted.
    forge(&input, |blocks| *blocks[0].last_chunk_mut().unwrap() = [0x81, 0]);
    input.expect(&READERS, 0, "where there is no object");
    input.expect(&COPIERS, 2, "where there is no object");
}

#[test]
fn a_data_file_outside_the_folder_is_not_read() {
    let input = tables(0);
    let mut root = fs::read(input.path("in.stf")).unwrap();
    let name = word(&root, DATA_FILE_COUNT + 4);
    root[name..][..3].copy_from_slice(b"../");
    fs::rename(input.path("in_00000.stf"), input.path("00000.stf")).unwrap();
    fs::create_dir(input.path("inner")).unwrap();
    fs::write(input.path("inner/in.stf"), root).unwrap();
    Input { name: "inner/in.stf".into(), ..input }.cannot_be_opened("is not a bare file name");
}
