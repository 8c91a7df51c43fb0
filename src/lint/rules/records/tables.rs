//! Data Tables, references to them, and the size of bulk data.

use crate::lint::rules::prelude::*;
use crate::schema::Role;

pub(super) static DESCRIPTION: Rule = Rule {
    id: "table-property-description-constraints",
    severity: Severity::Error,
    summary: "A column's type or unit does not suit its meaning",
    required: "a column's type and unit suit its meaning",
    mend: "correct value_type, value_unit or value_scale",
    checks: &[],
};

pub(super) static REFERENCE: Rule = Rule {
    id: "characteristics-of-property-table-reference",
    severity: Severity::Error,
    summary: "A Property Table Reference names a slice that no library table has",
    required: "a referenced Property Table is a direct component of the Data Table Library",
    mend: "add the table to the Data Table Library",
    checks: &[Check::Each(&[Class::PropertyTableReference], check_reference)],
};

pub(super) static GRID: Rule = Rule {
    id: "property-grid-constraints",
    severity: Severity::Error,
    summary: "A Property Grid in the library is not relative to its hook point",
    required: "a grid in the Data Table Library has relative_to_hook_point true",
    mend: "make its axes relative and set the flag, or take the grid out of the library",
    checks: &[Check::Each(&[Class::PropertyGrid], check_grid)],
};

/// It is checked along with `damaged-object`, so that bulk data is decoded once.
pub(in crate::lint::rules) static BULK_DATA_SIZE: Rule = Rule {
    id: "bulk-data-size",
    severity: Severity::Error,
    summary: "An image's levels, a mesh's rows or a table's columns are not of the stated size",
    required: "bulk data has the size that its owner's fields and axes give",
    mend: "correct the fields, or have the data written again",
    checks: &[],
};

fn library(table: Object<'_>) -> Option<Object<'_>> {
    table.aggregates().find(|it| it.is_a(Class::DataTableLibrary))
}

fn check_reference(reference: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    let Some(table) = reference.associate(Class::PropertyTable) else { return };
    let has_all_aggregates = || {
        !table.lost_some(Role::Aggregate)
            && table.relations_backward(Role::Aggregate).all(|it| it.to.object().is_some())
    };
    if library(table).is_none() && has_all_aggregates() {
        sink.add(&REFERENCE, reference, format!("its {table} is not in a Data Table Library"));
    }
    slice(reference, table, sink);
}

fn slice(reference: Object<'_>, table: Object<'_>, sink: &mut Sink) -> Option<()> {
    let (attribute, index) = (reference.label("axis_type")?, reference.integer("index_on_axis")?);
    // An unreadable axis may be the one meant.
    let may_be_meant = |axis: &Object<'_>| axis.label("axis_type").is_none_or(|it| it == attribute);
    let Some(axis) = table.components_of(Class::Axis).find(may_be_meant) else {
        return table.has_all_components().then(|| {
            sink.add(&REFERENCE, reference, format!("its {table} has no axis of type {attribute}"))
                .required("axis_type is that of one of the table's axes")
                .mend("correct axis_type, or refer to another table")
                .field("axis_type");
        });
    };
    let count = axis.label("axis_type").and(axis.integer("axis_value_count"))?;
    (index >= count).then(|| {
        let found =
            format!("its index_on_axis is {index}, and the values of {axis} number {count}");
        sink.add(&REFERENCE, reference, found)
            .required(format!("index_on_axis is below {count}, since it counts from 0"))
            .mend("correct the index")
            .field("index_on_axis");
    })
}

fn check_grid(grid: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    const FLAG: &str = "relative_to_hook_point";
    if grid.fields().is_some()
        && !grid.is_set(FLAG)
        && let Some(library) = library(grid)
    {
        sink.add(&GRID, grid, format!("its {FLAG} is false, under {library}")).field(FLAG);
    }
}
