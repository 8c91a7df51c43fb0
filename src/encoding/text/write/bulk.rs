//! Bulk data. A line holds a fixed number of values, so that changing one changes one line.

use std::{fmt, io};

use super::fields::{Commas, rows};
use super::page::Page;
use crate::encoding::admit_cells;
use crate::graph::{Bulk, Cell, CellKind, Column, Hex, Mesh, Object, Plain};
use crate::schema::Class;

const TEXEL_BYTES_PER_LINE: usize = 32;

/// Refuses what would not be read back. Cells take their type from their description.
pub(super) fn check(owner: Object, bulk: &Bulk) -> Result<(), String> {
    let columns = match bulk {
        Bulk::Image(_) => return Ok(()),
        Bulk::Mesh(_) => return admit_cells(owner.mesh_shape()),
        Bulk::Table(columns) => columns,
    };
    let mut descriptions = owner.components_of(Class::TablePropertyDescription);
    columns.iter().try_for_each(|column| match (column, descriptions.next()) {
        (Some(_), None) => Err("has more columns than Table Property Descriptions".into()),
        (Some(column), Some(it))
            if it.label("value_type").and_then(CellKind::of) != Some(column.kind) =>
        {
            Err(format!("has cells of another type than {it} says"))
        }
        _ => Ok(()),
    })
}

pub(super) fn write(page: &mut Page, owner: Object, bulk: &Bulk) -> io::Result<()> {
    match bulk {
        Bulk::Image(levels) => levels.iter().try_for_each(|bytes| level(page, bytes.as_deref())),
        Bulk::Mesh(mesh) => {
            let [_, width] = owner.mesh_shape();
            for (keyword, table) in [("faces ", &mesh.faces), ("adjacent ", &mesh.adjacent)] {
                let Some(table) = table else { continue };
                page.new_line()?;
                page.push(keyword);
                page.open("[");
                for face in table.chunks(width.max(1)) {
                    page.new_line()?;
                    let face: Vec<_> = face.iter().copied().map(MeshNumber).collect();
                    page.show(format_args!("[{}],", Commas(&face)));
                }
                page.close("]")?;
            }
            Ok(())
        }
        Bulk::Table(columns) => {
            let run = match owner.table_shape().as_deref() {
                Some(&[_, .., last]) if last > 1 => last,
                _ => usize::MAX,
            };
            columns.iter().try_for_each(|cells| column(page, cells.as_ref(), run))
        }
    }
}

fn level(page: &mut Page, bytes: Option<&[u8]>) -> io::Result<()> {
    page.new_line()?;
    page.push("level ");
    match bytes {
        None => page.push("none"),
        Some(bytes) if bytes.len() <= TEXEL_BYTES_PER_LINE => page.show(quoted(bytes)),
        Some(bytes) => {
            page.open("[");
            rows(page, bytes.chunks(TEXEL_BYTES_PER_LINE).map(|fragment| [quoted(fragment)]))?;
            page.close("]")?;
        }
    }
    Ok(())
}

fn quoted(bytes: &[u8]) -> impl fmt::Display {
    fmt::from_fn(move |f| write!(f, "\"{}\"", Hex(bytes)))
}

/// Each `run` of cells along the last axis starts a new line.
fn column(page: &mut Page, column: Option<&Column>, run: usize) -> io::Result<()> {
    page.new_line()?;
    page.push("column ");
    let Some(column) = column else {
        page.push("none");
        return Ok(());
    };
    let per_line = match column.kind {
        CellKind::Signed | CellKind::Unsigned => 10,
        CellKind::Real => 5,
        CellKind::SignedInterval | CellKind::UnsignedInterval => 3,
    };
    page.open("[");
    for (index, cell) in column.cells().enumerate() {
        if (index % run).is_multiple_of(per_line) {
            page.new_line()?;
        } else {
            page.push(" ");
        }
        match &cell.map(Cell::to_plain) {
            None => page.push("none"),
            Some(Plain::Tagged(label, bounds)) if let Plain::List(bounds) = &**bounds => {
                page.show(format_args!("{label}({})", Commas(bounds)));
            }
            Some(cell) => page.show(cell),
        }
        page.push(",");
    }
    page.close("]")
}

/// A number of a mesh's table.
struct MeshNumber(u32);

impl fmt::Display for MeshNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == Mesh::UNWRITTEN { f.write_str("none") } else { self.0.fmt(f) }
    }
}
