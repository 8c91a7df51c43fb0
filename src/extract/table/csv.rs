//! A table as a row for each cell.

use std::io::{self, Write};

use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use super::placed::{Dimension, Placed};
use crate::csv::{Csv, Text};
use crate::graph::{AxisValue, Cell, Cells, PropertyCells};

#[derive(Clone)]
enum Field<'v> {
    Axis(&'v AxisValue),
    Cell(PropertyCells<'v>, usize),
}

pub(super) fn write(placed: &Placed<'_>, cells: &Cells<'_>, out: impl Write) -> io::Result<()> {
    let mut csv = Csv::new(out);
    csv.line(headings(placed))?;
    let column = |dimension: &Dimension| {
        let values = (0..dimension.length).map(|index| placed.value(dimension, index));
        (dimension.axis.map_or(1, |axis| placed.table.stride(axis)), Vec::from_iter(values))
    };
    let columns: Vec<_> = placed.dimensions.iter().map(column).collect();
    let mut row = Vec::new();
    for at in 0..placed.table.cell_count() {
        row.clear();
        let values = columns.iter().map(|(stride, values)| &values[at / stride % values.len()]);
        row.extend(values.map(Field::Axis));
        row.extend(cells.properties().map(|cells| Field::Cell(cells, at)));
        csv.line(&row)?;
    }
    csv.finish()
}

/// A label that comes again is numbered, since many readers keep one column of each name.
fn headings(placed: &Placed<'_>) -> Vec<String> {
    let dimensions = placed.dimensions.iter().map(|dimension| &dimension.label);
    let labels = dimensions.chain(placed.table.properties.iter().map(|property| &property.label));
    let mut counts = FxHashMap::default();
    let heading = |label| match counts.entry(label).and_modify(|count| *count += 1).or_insert(1) {
        1 => String::clone(label),
        count => format!("{label}.{count}"),
    };
    labels.map(heading).collect()
}

impl Serialize for Field<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Axis(AxisValue::Number(number)) => serializer.collect_str(number),
            Self::Axis(value) => Text(value).serialize(serializer),
            Self::Cell(cells, at) => match cells.cell(at) {
                None => serializer.serialize_none(),
                Some(Cell::Real(real)) => serializer.serialize_f64(real),
                Some(Cell::Integer(integer)) => match cells.property.word(integer) {
                    Some(word) => serializer.serialize_str(&word),
                    None => serializer.serialize_i64(integer),
                },
                Some(Cell::Interval(form, bounds)) => {
                    serializer.collect_str(&AxisValue::Interval(Cell::interval(form, bounds)))
                }
            },
        }
    }
}
