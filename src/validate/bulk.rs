//! Whether bulk data has the size that its owner describes. Unwritten parts are not checked.

use crate::graph::{Bulk, CellKind, Column, Mesh, Object, Value};
use crate::schema::Class;

/// The error is a clause about the owner, such as `its levels number 3, …`.
pub(crate) fn fit(owner: Object<'_>, bulk: &Bulk) -> Result<(), String> {
    let misfit = match bulk {
        Bulk::Image(levels) if owner.is_a(Class::Image) => misfit_level(owner, levels),
        Bulk::Mesh(mesh) if owner.is_a(Class::MeshFaceTable) => misfit_rows(owner, mesh),
        Bulk::Table(columns) if owner.is_a(Class::DataTable) => misfit_column(owner, columns),
        _ => Some(format!("a {} has none of that kind", owner.class())),
    };
    misfit.map_or(Ok(()), Err)
}

fn number(value: Value<'_>) -> u128 {
    value.as_i64().unwrap_or(0) as u128
}

fn misfit_level(image: Object<'_>, levels: &[Option<Vec<u8>>]) -> Option<String> {
    let depths = image.fields()?.members().filter(|(name, _)| name.starts_with("bits_of_"));
    let bits: u128 = depths.map(|(_, depth)| number(depth)).sum();
    let extents = image.field("mip_extents_array")?.elements();
    if levels.len() > extents.len() {
        return Some(format!(
            "its levels number {}, and its fields call for {}",
            levels.len(),
            extents.len()
        ));
    }
    levels.iter().zip(extents).enumerate().find_map(|(at, (level, extents))| {
        let texels: u128 = extents.members().map(|(_, size)| number(size)).product();
        let (found, size) = (level.as_ref()?.len(), (texels * bits).div_ceil(8));
        // The texels of a classification image are codes, whose size no field gives.
        (bits != 0 && found as u128 != size)
            .then(|| format!("level {at} has {found} bytes, and its fields call for {size}"))
    })
}

fn misfit_rows(table: Object<'_>, mesh: &Mesh) -> Option<String> {
    let size =
        number(table.field("mesh_face_count")?) * number(table.field("maximum_vertices_per_face")?);
    let mut lengths = [&mesh.faces, &mesh.adjacent].into_iter().flatten().map(Vec::len);
    let found = lengths.find(|&length| length as u128 != size)?;
    Some(format!("its rows hold {found} numbers, and its fields call for {size}"))
}

fn misfit_column(table: Object<'_>, columns: &[Option<Column>]) -> Option<String> {
    let mut kinds = cell_kinds(table);
    let at = columns.iter().position(|column| {
        let kind = kinds.next().flatten();
        column.as_ref().is_some_and(|column| !column_fits(column, kind, table))
    })?;
    let shape = table.table_shape().unwrap_or_default();
    Some(format!("column {at} does not suit its description and axes of {shape:?}"))
}

/// How the cells of each column are held, if they can be.
pub(crate) fn cell_kinds(table: Object<'_>) -> impl Iterator<Item = Option<CellKind>> {
    let descriptions = table.components_of(Class::TablePropertyDescription);
    descriptions.map(|description| CellKind::of(description.label("value_type")?))
}

pub(crate) fn column_fits(column: &Column, kind: Option<CellKind>, table: Object<'_>) -> bool {
    let shape = table.table_shape().filter(|shape| !shape.is_empty());
    let cells = shape.and_then(|shape| shape.into_iter().try_fold(1, usize::checked_mul));
    Some(column.kind) == kind && Some(column.cells().len()) == cells
}
