//! The EDCS and SRM code tables: one static slice for each tab-separated file.

use crate::{option, read, slice};

/// How a column's cells are written in Rust.
#[derive(Clone, Copy)]
pub enum Cell {
    Integer,
    Text,
    /// A real number, or blank.
    Real,
}
use Cell::{Integer, Real, Text};

/// A file's stem, the struct that holds one row, and the columns that the struct keeps.
type Table = (&'static str, &'static str, &'static [(&'static str, Cell)]);

const CODE: (&str, Cell) = ("code", Integer);
const LABEL: (&str, Cell) = ("label", Text);

#[rustfmt::skip]
pub const EDCS: &[Table] = &[
    ("attributes", "Attribute", &[CODE, LABEL, ("value_type", Text), ("unit_class", Text)]),
    ("classifications", "Classification", &[CODE, LABEL]),
    ("enumerants", "Enumerant", &[("attribute_code", Integer), CODE, LABEL]),
    ("locale_codes", "LocaleCode", &[("kind", Text), ("code", Text)]),
    ("scales", "Scale", &[CODE, LABEL, ("factor", Real)]),
    ("units", "Unit", &[CODE, LABEL, ("unit_class", Text), ("si_factor", Real)]),
    ("value_characteristics", "ValueCharacteristic", &[CODE, LABEL, ("applies_to", Text)]),
];

#[rustfmt::skip]
pub const SRM: &[Table] = &[
    ("gtrs_rows", "GtrsRow", &[("first_cell", Integer), ("cells", Integer), ("origin_latitude_deg", Real), ("cell_width_deg", Real)]),
    ("orms", "Orm", &[CODE, LABEL, ("reference_orm", Text), ("shape", Text), ("a_m", Real), ("inverse_flattening", Real)]),
    ("srf_set_members", "SrfSetMember", &[("set", Text), CODE, ("parameters", Text)]),
    ("rts", "Rt", &[CODE, LABEL, ("orm_code", Integer), ("dx_m", Real), ("dy_m", Real), ("dz_m", Real), ("omega1_rad", Real), ("omega2_rad", Real), ("omega3_rad", Real), ("scale_ppm", Real)]),
    ("srf_sets", "SrfSet", &[LABEL, ("template", Text)]),
    ("standard_srfs", "StandardSrf", &[LABEL, ("template", Text), ("orm_code", Integer), ("parameters", Text)]),
    ("templates", "Template", &[LABEL, ("location_classes", Text)]),
];

pub fn source(folder: &str, tables: &[Table]) -> String {
    tables.iter().map(|table| static_slice(folder, table)).collect()
}

fn static_slice(folder: &str, (stem, row, columns): &Table) -> String {
    let file = read(&format!("{folder}/{stem}.tsv"));
    let mut lines = file.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let header = lines.next().unwrap_or_default();
    let member = |cells: &[&str], &(name, kind): &(&str, Cell)| {
        let column = header.iter().position(|title| *title == name);
        let cell = cells[column.unwrap_or_else(|| panic!("{stem} has no column {name}"))];
        match kind {
            Integer => format!("{name}: {cell}"),
            Text => format!("{name}: {cell:?}"),
            Real => {
                let bits = cell.parse().ok().map(f64::to_bits);
                format!("{name}: {}", option(bits.map(|bits| format!("f64::from_bits({bits})"))))
            }
        }
    };
    let rows = lines.map(|cells| {
        let members: Vec<_> = columns.iter().map(|column| member(&cells, column)).collect();
        format!("{row} {{ {} }}", members.join(", "))
    });
    format!("pub(crate) static {}: &[{row}] = {};\n", stem.to_uppercase(), slice(rows))
}
