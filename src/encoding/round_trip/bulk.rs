//! Owners of bulk data that is partly written.

use super::dice::Dice;
use super::plan::Plan;
use super::values;
use crate::graph::{Bulk, Cell, CellKind, Column, Mesh, Value};
use crate::schema::{Class, Integer, Kind};

pub(super) fn image(plan: &mut Plan, dice: &mut Dice) -> usize {
    let (fields, _) = values::fields(Class::Image, dice);
    let count = Value::new(Class::Image.fields(), &fields).get("level_count").unwrap();
    let texels = |dice: &mut Dice| (0..dice.below(150)).map(|_| dice.bits() as u8).collect();
    let levels: Vec<_> = (0..count.as_i64().unwrap()).map(|_| dice.mostly(3, texels)).collect();
    plan.add(Class::Image, fields, (!levels.is_empty()).then_some(Bulk::Image(levels)))
}

pub(super) fn mesh(plan: &mut Plan, dice: &mut Dice) -> usize {
    let class = Class::MeshFaceTable;
    let (mut fields, _) = values::fields(class, dice);
    let (faces, width) = (1 + dice.below(6), 1 + dice.below(4));
    values::set(class, &mut fields, "mesh_face_count", faces as u32);
    values::set(class, &mut fields, "maximum_vertices_per_face", width as u32);
    let table = |dice: &mut Dice| {
        let mut numbers = vec![Mesh::UNWRITTEN; faces * width];
        for _ in 0..faces {
            numbers[dice.below(faces) * width..][..width]
                .fill_with(|| values::integer(Integer::U16, dice) as u32);
        }
        numbers
    };
    let mesh = Mesh { faces: dice.mostly(4, table), adjacent: dice.mostly(2, table) };
    plan.add(class, fields, (mesh != Mesh::default()).then_some(Bulk::Mesh(mesh)))
}

pub(super) fn table(plan: &mut Plan, dice: &mut Dice) -> usize {
    let mut described = |class, field, number, dice: &mut Dice| {
        let (mut fields, _) = values::fields(class, dice);
        values::set(class, &mut fields, field, number);
        plan.add(class, fields, None)
    };
    let shape: Vec<_> = (0..=dice.below(3)).map(|_| 1 + dice.below(4) as u32).collect();
    let axis = |&length| described(Class::RegularAxis, "axis_value_count", length, dice);
    let mut components: Vec<_> = shape.iter().map(axis).collect();
    let mut columns = Vec::new();
    for _ in 0..=dice.below(4) {
        let (value_type, kind) = *dice.pick(&value_types());
        components.push(described(Class::TablePropertyDescription, "value_type", value_type, dice));
        columns.push(dice.mostly(5, |dice| column(kind, shape.iter().product(), dice)));
    }
    let class = *dice.pick(&[Class::PropertyTable, Class::PropertyGrid]);
    let table = plan.add(class, values::fields(class, dice).0, Some(Bulk::Table(columns)));
    components.into_iter().for_each(|component| plan.attach(table, component));
    table
}

/// The values of a Table Property Description's `value_type` whose cells can be stored.
fn value_types() -> Vec<(u32, CellKind)> {
    let fields = Class::TablePropertyDescription.fields().members();
    let field = fields.iter().find(|field| field.name == "value_type").unwrap();
    let Kind::Enum(_, listed) = field.ty.kind else { panic!("value_type is an enumeration") };
    listed.iter().filter_map(|&(n, label)| Some((n as u32, CellKind::of(label)?))).collect()
}

/// At least one cell is written, since a column with none is stored as absent.
fn column(kind: CellKind, count: u32, dice: &mut Dice) -> Column {
    let signed = matches!(kind, CellKind::Signed | CellKind::SignedInterval);
    let number =
        |dice: &mut Dice| values::integer(if signed { Integer::I32 } else { Integer::U32 }, dice);
    let cell = |dice: &mut Dice| match kind {
        CellKind::Real => Cell::Real(values::long_float(dice)),
        CellKind::Signed | CellKind::Unsigned => Cell::Integer(number(dice)),
        _ => Cell::Interval(1 + dice.below(9) as i32, [number(dice), number(dice)]),
    };
    let gaps = *dice.pick(&[2, 8, usize::MAX]);
    let mut cells: Vec<_> = (0..count).map(|_| dice.mostly(gaps, cell)).collect();
    let written = dice.below(cells.len());
    cells[written] = Some(cell(dice));
    Column::from_cells(kind, cells).unwrap()
}
