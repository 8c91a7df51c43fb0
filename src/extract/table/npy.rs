//! A table as a NumPy array.

use std::io::{self, BufWriter, Write};

use npyz::{WriteOptions, WriterBuilder};

use crate::graph::{Cells, DataTable};

/// A 64-bit real holds every kind of cell exactly, since the integers have 32 bits.
pub(super) fn write(table: &DataTable<'_>, cells: &Cells<'_>, out: impl Write) -> io::Result<()> {
    let lengths = table.axes.iter().map(|axis| axis.length).chain([table.properties.len()]);
    let shape: Vec<_> = lengths.map(|length| length as u64).collect();
    let mut out = BufWriter::new(out);
    let options = WriteOptions::<f64>::new().default_dtype().shape(&shape);
    let mut array = options.writer(&mut out).begin_nd()?;
    let properties: Vec<_> = cells.properties().collect();
    for at in 0..table.cell_count() {
        array.extend(properties.iter().map(|cells| cells.number(at).unwrap_or(f64::NAN)))?;
    }
    array.finish()?;
    out.flush()
}
