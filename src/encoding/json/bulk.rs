//! The `bulk` key of an object, both ways: image levels, mesh faces or table columns.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::ser::{SerializeMap, Serializer};
use serde::{Deserialize, Serialize};

use super::value::{LazyList, ParsedValue};
use crate::graph::{Bulk, Cell, CellKind, Column, Hex, Mesh, Object, Plain, from_hex};
use crate::limits;
use crate::schema::Class;

/// The key that holds a column's cells says what they are, so that they need no context.
pub(super) const COLUMN_KEYS: [(CellKind, &str); 5] = [
    (CellKind::Real, "reals"),
    (CellKind::Signed, "integers"),
    (CellKind::Unsigned, "counts"),
    (CellKind::SignedInterval, "integer_intervals"),
    (CellKind::UnsignedInterval, "count_intervals"),
];

/// Bulk data to write, and its owner.
pub(super) struct WrittenBulk<'a>(pub &'a Bulk, pub Object<'a>);

impl Serialize for WrittenBulk<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        match self.0 {
            Bulk::Image(levels) => {
                let levels = || levels.iter().map(|level| level.as_deref().map(Hex));
                map.serialize_entry("levels", &LazyList(levels))?;
            }
            Bulk::Mesh(mesh) => {
                let [_, width] = self.1.mesh_shape();
                let number = |&number: &u32| (number != Mesh::UNWRITTEN).then_some(number);
                for (key, table) in [("faces", &mesh.faces), ("adjacent", &mesh.adjacent)] {
                    let Some(table) = table else { continue };
                    let rows = || {
                        table
                            .chunks(width.max(1))
                            .map(|row| LazyList(move || row.iter().map(number)))
                    };
                    map.serialize_entry(key, &LazyList(rows))?;
                }
            }
            Bulk::Table(columns) => {
                let columns = || columns.iter().map(|column| column.as_ref().map(Cells));
                map.serialize_entry("columns", &LazyList(columns))?;
            }
        }
        map.end()
    }
}

struct Cells<'a>(&'a Column);

impl Serialize for Cells<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let cells = LazyList(|| self.0.cells().map(|cell| cell.map(Cell::to_plain)));
        let key = COLUMN_KEYS.iter().filter(|(kind, _)| *kind == self.0.kind);
        serializer.collect_map(key.map(|(_, key)| (key, &cells)))
    }
}

/// Bulk data as it was read, before it is checked against its owner's fields.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "bulk data in braces")]
pub(super) struct ParsedBulk {
    levels: Option<Vec<Option<Level>>>,
    faces: Option<Vec<Vec<Option<MeshNumber>>>>,
    adjacent: Option<Vec<Vec<Option<MeshNumber>>>>,
    columns: Option<Vec<Option<ParsedColumn>>>,
}

impl ParsedBulk {
    /// The data, if it has the kind and the size that its owner describes.
    pub fn fit(self, owner: Object<'_>) -> Result<Bulk, String> {
        match (self, owner.class()) {
            (
                Self { levels: Some(levels), faces: None, adjacent: None, columns: None },
                Class::Image,
            ) => Ok(Bulk::Image(levels.into_iter().map(|level| Some(level?.0)).collect())),
            (Self { levels: None, faces, adjacent, columns: None }, Class::MeshFaceTable) => {
                let table = |key, rows: Option<_>| {
                    rows.map(|rows| mesh_table(key, rows, owner.mesh_shape())).transpose()
                };
                Ok(Bulk::Mesh(Mesh {
                    faces: table("faces", faces)?,
                    adjacent: table("adjacent", adjacent)?,
                }))
            }
            (Self { levels: None, faces: None, adjacent: None, columns: Some(columns) }, class)
                if class.is_a(Class::DataTable) =>
            {
                let columns: Vec<_> = columns.into_iter().map(|column| Some(column?.0)).collect();
                check_lengths(&columns, owner).map(|()| Bulk::Table(columns))
            }
            (_, class) => Err(format!(
                "this is not the bulk data of a {class}; an Image has \"levels\", a Mesh Face Table \
                 \"faces\" and \"adjacent\", and a Data Table \"columns\""
            )),
        }
    }
}

fn mesh_table(
    key: &str,
    rows: Vec<Vec<Option<MeshNumber>>>,
    [faces, width]: [usize; 2],
) -> Result<Vec<u32>, String> {
    if let Some((index, row)) = rows.iter().enumerate().find(|(_, row)| row.len() != width) {
        return Err(format!(
            "{key}[{index}] has a length of {}, and maximum_vertices_per_face is {width}; fill a \
             short row with 0",
            row.len()
        ));
    }
    if width > 0 && rows.len() != faces {
        let rows = rows.len();
        return Err(format!(
            "{key} has a length of {rows}, and mesh_face_count is {faces}; make them agree"
        ));
    }
    Ok(rows.into_iter().flatten().map(|number| number.map_or(Mesh::UNWRITTEN, |n| n.0)).collect())
}

fn check_lengths(columns: &[Option<Column>], table: Object<'_>) -> Result<(), String> {
    let shape = table.table_shape().unwrap_or_default();
    let cells = shape.iter().fold(1_usize, |product, &length| product.saturating_mul(length));
    for (index, column) in columns.iter().enumerate() {
        match column.as_ref().map(|column| column.cells().len()) {
            Some(_) if shape.is_empty() => {
                return Err("the table has cells but no Axis; add one".into());
            }
            Some(found) if found != cells => {
                return Err(format!(
                    "columns[{index}] has a length of {found}, and axes of {shape:?} need {cells}; \
                     write null for a cell without a value"
                ));
            }
            _ => {}
        }
    }
    Ok(())
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Level(Vec<u8>);

impl TryFrom<String> for Level {
    type Error = &'static str;

    fn try_from(digits: String) -> Result<Self, Self::Error> {
        from_hex(digits.as_bytes())
            .map(Level)
            .ok_or("expected two hexadecimal digits for each byte of the level")
    }
}

#[derive(Deserialize)]
#[serde(try_from = "ParsedValue")]
struct MeshNumber(u32);

impl TryFrom<ParsedValue> for MeshNumber {
    type Error = String;

    fn try_from(ParsedValue(given): ParsedValue) -> Result<Self, String> {
        match given {
            Plain::Integer(number @ 0..=0xffff_ffff) => Ok(MeshNumber(number as u32)),
            _ => Err(format!("expected the number of a vertex or face, found {given}")),
        }
    }
}

struct ParsedColumn(Column);

impl<'de> Deserialize<'de> for ParsedColumn {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ColumnVisitor)
    }
}

struct ColumnVisitor;

impl<'de> Visitor<'de> for ColumnVisitor {
    type Value = ParsedColumn;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a column with one of the keys {}", COLUMN_KEYS.map(|(_, key)| key).join(", "))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<ParsedColumn, A::Error> {
        let refusal = || de::Error::custom(format_args!("expected {}", &self as &dyn de::Expected));
        let given = map.next_key::<String>()?.unwrap_or_default();
        let &(kind, key) = COLUMN_KEYS.iter().find(|(_, key)| *key == given).ok_or_else(refusal)?;
        let column = map.next_value_seed(CellsVisitor { kind, key })?;
        map.next_key::<String>()?.map_or(Ok(ParsedColumn(column)), |_| Err(refusal()))
    }
}

/// Packs cells as they are parsed.
struct CellsVisitor {
    kind: CellKind,
    key: &'static str,
}

impl<'de> DeserializeSeed<'de> for CellsVisitor {
    type Value = Column;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Column, D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for CellsVisitor {
    type Value = Column;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of cells")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Column, A::Error> {
        let misfit = |index: usize| {
            let expected = match self.kind {
                CellKind::Real => "a number",
                CellKind::Signed => "a whole number of 32 bits",
                CellKind::Unsigned => "a whole number from 0 to 4294967295",
                _ => r#"32-bit bounds, as in {"SINGLE_VALUE": 3} or {"CLOSED_INTERVAL": [1, 5]}"#,
            };
            de::Error::custom(format_args!("{}[{index}]: expected {expected}, or null", self.key))
        };
        let mut next = |index: usize| match list.next_element()? {
            Some(_) if let Err(past) = limits::CELLS.admit(index + 1) => {
                Err(de::Error::custom(format_args!("the column has {past}")))
            }
            Some(Some(ParsedValue(given))) => {
                Ok(Some(Some(Cell::from_plain(&given).ok_or_else(|| misfit(index))?)))
            }
            Some(None) => Ok(Some(None)),
            None => Ok(None),
        };
        let mut failure = Ok(());
        let cells =
            (0..).map_while(|index| next(index).map_err(|error| failure = Err(error)).ok()?);
        let column = Column::from_cells(self.kind, cells).map_err(misfit);
        failure.and(column)
    }
}
