//! Compares bulk data: runs of texels, mesh faces and table cells.

use std::collections::BTreeMap;
use std::ops::Range;

use super::change::Edits;
use super::fields::same_real;
use super::{NEW, OLD};
use crate::graph::{Bulk, Cell, Column, Hex, Object, Plain};

/// How much of a run of texels is shown.
const SHOWN_BYTES: usize = 16;

/// The arrays that were written, by name and index.
type Arrays<'b> = BTreeMap<(&'static str, Option<usize>), Array<'b>>;

#[derive(Clone, Copy)]
enum Array<'b> {
    Level(&'b [u8]),
    Faces(&'b [u32]),
    Column(&'b Column),
}

pub(super) fn compare(owners: [Object<'_>; 2], tolerance: Option<f64>, edits: &mut Edits<'_>) {
    // Data that cannot be decoded is reported as damage.
    let [Ok(old), Ok(new)] = owners.map(Object::bulk) else { return };
    let (old, new) = (arrays(old.as_deref()), arrays(new.as_deref()));
    for key in old.keys().chain(new.keys().filter(|key| !old.contains_key(key))) {
        let name = key.1.map_or(key.0.into(), |index| format!("{}[{index}]", key.0));
        match [old.get(key).copied(), new.get(key).copied()] {
            [Some(Array::Level(old)), Some(Array::Level(new))] if old.len() == new.len() => {
                let count = key.1.and_then(|level| texel_count(owners[NEW], level));
                texels(&name, [old, new], count, edits);
            }
            [Some(Array::Faces(old)), Some(Array::Faces(new))] => {
                faces(&name, owners, [old, new], edits);
            }
            [Some(Array::Column(old)), Some(Array::Column(new))]
                if old.written.len() == new.written.len() =>
            {
                let shape = owners[NEW].table_shape().unwrap_or(vec![new.written.len()]);
                cells(&name, [old, new], &shape, tolerance, edits);
            }
            arrays => edits.push_values(|| (name, arrays.map(|array| array.map(Array::size)))),
        }
    }
}

fn arrays(bulk: Option<&Bulk>) -> Arrays<'_> {
    fn numbered<'b, T>(
        name: &'static str,
        arrays: &'b [Option<T>],
        array: impl Fn(&'b T) -> Array<'b>,
    ) -> Arrays<'b> {
        let arrays = arrays.iter().enumerate();
        arrays
            .filter_map(|(index, data)| Some(((name, Some(index)), array(data.as_ref()?))))
            .collect()
    }
    match bulk {
        None => Arrays::new(),
        Some(Bulk::Image(levels)) => numbered("level", levels, |bytes| Array::Level(bytes)),
        Some(Bulk::Table(columns)) => {
            let mut arrays = numbered("column", columns, Array::Column);
            // STF has no way to tell a column of unwritten cells from an unwritten column.
            arrays.retain(
                |_, array| matches!(array, Array::Column(it) if it.written.contains(&true)),
            );
            arrays
        }
        Some(Bulk::Mesh(mesh)) => [("faces", &mesh.faces), ("adjacent", &mesh.adjacent)]
            .into_iter()
            .filter_map(|(name, rows)| Some(((name, None), Array::Faces(rows.as_ref()?))))
            .collect(),
    }
}

impl Array<'_> {
    fn size(self) -> Plain {
        let (unit, count) = match self {
            Array::Level(bytes) => ("bytes", bytes.len()),
            Array::Faces(numbers) => ("numbers", numbers.len()),
            Array::Column(column) => ("cells", column.written.len()),
        };
        Plain::Record(vec![(unit.into(), Plain::Integer(count as i64))])
    }
}

fn texel_count(image: Object<'_>, level: usize) -> Option<usize> {
    let extents = image.field("mip_extents_array")?.elements().nth(level)?;
    extents
        .members()
        .try_fold(1_usize, |count, (_, size)| count.checked_mul(size.as_i64()? as usize))
}

/// One edit for each run of texels that differ; of bytes, where a texel is no whole number of them.
fn texels(name: &str, levels: [&[u8]; 2], count: Option<usize>, edits: &mut Edits<'_>) {
    if levels[OLD] == levels[NEW] {
        return;
    }
    let (unit, width) = match count {
        Some(count) if levels[NEW].len().is_multiple_of(count) => {
            ("texels", levels[NEW].len() / count)
        }
        _ => ("bytes", 1),
    };
    let both = levels[OLD].chunks(width).zip(levels[NEW].chunks(width));
    let mut differing = both.enumerate().filter(|(_, (old, new))| old != new).peekable();
    while let Some((start, _)) = differing.next() {
        let mut end = start + 1;
        while differing.next_if(|&(index, _)| index == end).is_some() {
            end += 1;
        }
        let shown = |level| Some(hex(level, start * width..end * width));
        edits.push_values(|| (format!("{name}.{unit}[{start}..{end}]"), levels.map(shown)));
    }
}

fn hex(level: &[u8], run: Range<usize>) -> Plain {
    let more = if run.len() > SHOWN_BYTES { "…" } else { "" };
    let shown = &level[run.start..run.end.min(run.start + SHOWN_BYTES)];
    format!("{}{more}", Hex(shown)).into()
}

fn faces(name: &str, owners: [Object<'_>; 2], numbers: [&[u32]; 2], edits: &mut Edits<'_>) {
    let [mut old, mut new] = [OLD, NEW].map(|side| {
        let [_, width] = owners[side].mesh_shape();
        numbers[side].chunks(width.max(1))
    });
    let list = |row: &[u32]| Plain::List(row.iter().map(|&n| Plain::Integer(n.into())).collect());
    for face in 0..old.len().max(new.len()) {
        let rows = [old.next(), new.next()];
        if rows[OLD] != rows[NEW] {
            edits.push_values(|| (format!("{name}[{face}]"), rows.map(|row| row.map(list))));
        }
    }
}

fn cells(
    name: &str,
    [old, new]: [&Column; 2],
    shape: &[usize],
    tolerance: Option<f64>,
    edits: &mut Edits<'_>,
) {
    for (index, cells) in old.cells().zip(new.cells()).enumerate() {
        let same = match cells {
            (Some(Cell::Real(old)), Some(Cell::Real(new))) => same_real(old, new, tolerance),
            (old, new) => old == new,
        };
        if !same {
            edits.push_values(|| {
                let values = [cells.0, cells.1].map(|cell| cell.map(plain));
                (format!("{name}{:?}", subscripts(index, shape)), values)
            });
        }
    }
}

/// The last axis varies fastest.
fn subscripts(mut index: usize, shape: &[usize]) -> Vec<usize> {
    let mut subscripts = vec![0; shape.len()];
    for (subscript, &length) in subscripts.iter_mut().zip(shape).rev() {
        (*subscript, index) = (index % length.max(1), index / length.max(1));
    }
    subscripts
}

fn plain(cell: Cell) -> Plain {
    match cell {
        Cell::Real(real) => real.into(),
        Cell::Integer(integer) => Plain::Integer(integer),
        Cell::Interval(numeric_type, bounds) => Plain::Record(vec![
            ("numeric_value_type".into(), numeric_type.into()),
            ("bounds".into(), Plain::List(bounds.map(Plain::Integer).into())),
        ]),
    }
}
