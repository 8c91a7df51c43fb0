//! Bulk items. They are read twice: first for their syntax alone, and again once the fields and
//! components that give them a size and a kind are known.

use super::error::{Mistakes, Parsed, expected, fail};
use super::token::{first, gap, keyword, until, word};
use super::value::{list, value};
use crate::graph::{Bulk, Cell, CellKind, Column, Mesh, Object, Plain, from_hex};
use crate::limits;
use crate::schema::Class;

/// A bulk item whose syntax is sound.
pub(super) struct BulkItem<'t> {
    kind: BulkKind,
    keyword: &'t str,
    /// `None` for `none`.
    data: Option<&'t str>,
}

#[derive(Clone, Copy, PartialEq)]
enum BulkKind {
    Level,
    Faces,
    Adjacent,
    Column,
}

const KEYWORDS: [(&str, BulkKind); 4] = [
    ("level", BulkKind::Level),
    ("faces", BulkKind::Faces),
    ("adjacent", BulkKind::Adjacent),
    ("column", BulkKind::Column),
];

/// A bulk item, if `input` starts like one.
pub(super) fn item(input: &str) -> Parsed<'_, Option<BulkItem<'_>>> {
    let found = KEYWORDS.iter().find_map(|&(word, kind)| Some((keyword(word, input)?, kind)));
    let Some((text, kind)) = found else { return Ok((input, None)) };
    let (text, mut item) = (gap(text), BulkItem { kind, keyword: first(input), data: None });
    if let Some(rest) = keyword("none", text) {
        return Ok((rest, Some(item)));
    }
    let pass = |input| value(input, 1).map(|(rest, _)| (rest, ()));
    let is_one_piece = kind == BulkKind::Level && text.starts_with('"');
    let (rest, ()) = if is_one_piece { pass(text)? } else { list(text, pass)? };
    item.data = Some(until(text, rest));
    Ok((rest, Some(item)))
}

/// The bulk data that `items` give their owner. It is complete only if no mistake was added.
pub(super) fn assemble<'t>(
    owner: Object,
    items: &[BulkItem<'t>],
    mistakes: &mut Mistakes<'t>,
) -> Option<Bulk> {
    let mut bulk = match owner.class() {
        Class::Image => Some(Bulk::Image(Vec::new())),
        Class::MeshFaceTable => Some(Bulk::Mesh(Mesh::default())),
        class if class.is_a(Class::DataTable) => Some(Bulk::Table(Vec::new())),
        _ => None,
    };
    let mut descriptions = owner.components_of(Class::TablePropertyDescription);
    let shape = owner.table_shape().unwrap_or_default();
    for &BulkItem { kind, keyword, data } in items {
        let added = match (&mut bulk, kind) {
            (Some(Bulk::Image(levels)), BulkKind::Level) => {
                data.map(level).transpose().map(|it| levels.push(it.map(|(_, bytes)| bytes)))
            }
            (Some(Bulk::Mesh(mesh)), BulkKind::Faces | BulkKind::Adjacent) => {
                let table =
                    if kind == BulkKind::Faces { &mut mesh.faces } else { &mut mesh.adjacent };
                let rows = data.map(|data| match table {
                    Some(_) => fail(keyword, format!("`{keyword}` is given twice")),
                    None => rows(owner, keyword, data),
                });
                rows.transpose().map(|rows| *table = rows.map(|(_, rows)| rows).or(table.take()))
            }
            (Some(Bulk::Table(columns)), BulkKind::Column) => {
                let description = descriptions.next();
                let column = data.map(|data| column(description, &shape, keyword, data));
                column.transpose().map(|it| columns.push(it.map(|(_, column)| column)))
            }
            _ => {
                let home = match kind {
                    BulkKind::Level => "an Image",
                    BulkKind::Faces | BulkKind::Adjacent => "a Mesh Face Table",
                    BulkKind::Column => "a Data Table",
                };
                let class = owner.class();
                mistakes
                    .add(keyword, format!("`{keyword}` belongs in {home}, not in this {class}"));
                return None;
            }
        };
        added.unwrap_or_else(|failure| mistakes.add_failure(failure));
    }
    bulk?.without_blanks()
}

/// An image level's bytes. Its length is left for lint to check, since STF can store any.
fn level(data: &str) -> Parsed<'_, Vec<u8>> {
    let mut bytes = Vec::new();
    let mut piece = |input| {
        let (rest, piece) = value(input, 1)?;
        let Plain::Text(digits) = piece else { return expected("text in quotes", input) };
        let Some(piece) = from_hex(&digits) else {
            let quoted = until(input, rest);
            let inside = &quoted[1..quoted.len() - 1];
            return match inside.matches(|c: char| !c.is_ascii_hexdigit()).next() {
                Some(stray) => fail(stray, "this is not a hexadecimal digit"),
                None => fail(quoted, "this has an odd number of digits, and a byte takes two"),
            };
        };
        bytes.extend(piece);
        Ok((rest, ()))
    };
    let (rest, ()) = if data.starts_with('"') { piece(data)? } else { list(data, piece)? };
    Ok((rest, bytes))
}

/// A short row is filled with 0.
fn rows<'t>(mesh: Object, keyword: &'t str, data: &'t str) -> Parsed<'t, Vec<u32>> {
    let [faces, width] = mesh.mesh_shape();
    let values = faces as u64 * width as u64;
    // Padding short rows could make a tiny file expand hugely. The allowance of each table is
    // small, because a file may have many tables.
    let filling = |()| limits::EXPANSION.admit(4 * values / (data.len() as u64 + 1024));
    if let Err(past) = limits::CELLS.admit(values).and_then(filling) {
        return fail(keyword, format!("the table has {past}"));
    }
    let (mut table, mut count) = (Vec::new(), 0);
    let (rest, ()) = list(data, |row| {
        let mut numbers = Vec::new();
        let (rest, ()) = list(row, |input| {
            let (rest, number) = word(input);
            match number.parse() {
                Ok(number) => numbers.push(number),
                _ if number.eq_ignore_ascii_case("none") => numbers.push(Mesh::UNWRITTEN),
                _ => return expected("the number of a vertex or face", input),
            }
            Ok((rest, ()))
        })?;
        if numbers.len() > width {
            let found = numbers.len();
            let problem = format!("maximum_vertices_per_face is {width}, and this row has {found}");
            return fail(until(row, rest), problem);
        }
        count += 1;
        if count <= faces {
            table.extend(numbers);
            table.resize(count * width, 0);
        }
        Ok((rest, ()))
    })?;
    if count != faces && width > 0 {
        return fail(
            keyword,
            format!("mesh_face_count asks for {faces} rows, and this has {count}"),
        );
    }
    Ok((rest, table))
}

fn column<'t>(
    description: Option<Object>,
    shape: &[usize],
    keyword: &'t str,
    data: &'t str,
) -> Parsed<'t, Column> {
    let Some(description) = description else {
        return fail(keyword, "the table has no Table Property Description for this column");
    };
    let value_type = description.label("value_type").unwrap_or("that value_type");
    let Some(kind) = CellKind::of(value_type) else {
        return fail(
            keyword,
            format!("cells of {value_type} cannot be stored; write `column none`"),
        );
    };
    if shape.is_empty() {
        return fail(keyword, "the table has cells, but no Axis");
    }
    let mut cells = Vec::new();
    let (rest, ()) = list(data, |input| {
        let (rest, given) = value(input, 1)?;
        let is_none = matches!(&given, Plain::Label(label) if label.eq_ignore_ascii_case("none"));
        let given =
            if let Plain::Boolean(truth) = given { Plain::Integer(truth.into()) } else { given };
        match Cell::from_plain(&given)
            .filter(|&cell| Column::from_cells(kind, [Some(cell)]).is_ok())
        {
            None if !is_none => return expected(wanted(kind), input),
            cell => cells.push(cell),
        }
        Ok((rest, ()))
    })?;
    let needed = shape.iter().fold(1_usize, |product, &length| product.saturating_mul(length));
    if cells.len() != needed {
        let found = cells.len();
        return fail(
            keyword,
            format!("axes of {shape:?} ask for {needed} cells, and this has {found}"),
        );
    }
    Ok((rest, Column::from_cells(kind, cells).expect("each cell was tried")))
}

fn wanted(kind: CellKind) -> &'static str {
    match kind {
        CellKind::Real => "a number",
        CellKind::Signed => "a whole number of 32 bits",
        CellKind::Unsigned => "a whole number from 0 to 4294967295",
        CellKind::SignedInterval => "an interval such as SINGLE_VALUE(-3) or CLOSED_INTERVAL(1, 5)",
        CellKind::UnsignedInterval => {
            "an interval such as SINGLE_VALUE(3) or CLOSED_INTERVAL(1, 5)"
        }
    }
}
