//! Tables of colours and of Property Sets, and the indices into them.

use crate::lint::rules::prelude::*;

pub(super) static COLOUR_TABLE_SIZE: Rule = Rule {
    id: "colour-table-size",
    severity: Severity::Error,
    summary: "A Colour Table is not of its group's size",
    required: "each table has as many Primitive Colours as the group's table_size",
    mend: "correct table_size, and add colours to the tables that are short",
    checks: &[Check::Each(&[Class::ColourTableGroup], |group, _, sink| {
        check_sizes(&COLOUR_TABLE_SIZE, group, Class::PrimitiveColour, sink)
    })],
};

pub(super) static PROPERTY_SET_TABLE_SIZE: Rule = Rule {
    id: "property-set-table-size",
    severity: Severity::Error,
    summary: "A Property Set Table is not of its group's size, or is not as regular as it says",
    required: "each table has as many Property Sets as the group's table_size",
    mend: "correct table_size, and add sets to the tables that are short",
    checks: &[
        Check::Each(&[Class::PropertySetTableGroup], |group, _, sink| {
            check_sizes(&PROPERTY_SET_TABLE_SIZE, group, Class::PropertySet, sink)
        }),
        Check::Each(&[Class::PropertySetTable], check_regular),
    ],
};

pub(super) static TABLE_INDEX: Rule = Rule {
    id: "table-index",
    severity: Severity::Error,
    summary: "An index lies beyond its colour or property set table",
    required: "an index is from 1 to the group's table_size",
    mend: "choose an entry that the table has",
    checks: &[
        Check::Each(&[Class::ColourIndex, Class::PropertySetIndex], check_index),
        Check::Each(&[Class::ColourTableGroup, Class::PropertySetTableGroup], check_primary),
    ],
};

fn tables(group: Object<'_>) -> impl Iterator<Item = Object<'_>> {
    group
        .components()
        .filter(|it| matches!(it.class(), Class::ColourTable | Class::PropertySetTable))
}

/// A size of 0 is a bad field.
fn table_size(group: Object<'_>) -> Option<i64> {
    group.integer("table_size").filter(|&size| size > 0)
}

fn check_sizes(rule: &'static Rule, group: Object<'_>, entry: Class, sink: &mut Sink) {
    let Some(size) = table_size(group) else { return };
    for table in tables(group).filter(|table| table.has_all_components()) {
        let count = table.components_of(entry).count() as i64;
        if count != size && count > 0 {
            sink.add(
                rule,
                table,
                format!("its length is {count}, but its group's table_size is {size}"),
            );
        }
    }
}

fn check_regular(table: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    if !table.is_set("regular") {
        return;
    }
    let make_up = |set: Object<'_>| {
        let mut classes: Vec<_> = set.components().map(Object::class).collect();
        classes.sort_unstable();
        classes
    };
    let mut sets = table.components_of(Class::PropertySet).filter(|set| set.has_all_components());
    let Some(first) = sets.next() else { return };
    let pattern = make_up(first);
    if let Some(odd) = sets.find(|&set| make_up(set) != pattern) {
        let found =
            format!("it is regular, but {first} and {odd} differ in their classes of component");
        sink.add(&PROPERTY_SET_TABLE_SIZE, table, found)
            .field("regular")
            .required("the sets of a regular table have equally many components of each class")
            .mend("set regular to false");
    }
}

fn check_index(index: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    if let Some(size) = index.associates().find_map(table_size)
        && let Some(value) = index.integer("index").filter(|&value| value > size)
    {
        sink.add(
            &TABLE_INDEX,
            index,
            format!("its index is {value}, but its group's table_size is {size}"),
        )
        .field("index");
    }
}

fn check_primary(group: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    let count = tables(group).count() as i64;
    if let Some(index) = group.integer("primary_table_index")
        && (1..index).contains(&count)
        && group.has_all_components()
    {
        sink.add(
            &TABLE_INDEX,
            group,
            format!("its primary_table_index is {index}, but its last table is number {count}"),
        )
        .field("primary_table_index")
        .required("primary_table_index is from 1 to the number of tables")
        .mend("choose a table that the group has");
    }
}
