//! Columns whose cells select a table or an image mapping by its position in a list.

use std::collections::{BTreeMap, BTreeSet};

use super::characteristics::sentinels;
use crate::graph::{Bulk, Cell, Column};
use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "index-codes-within-tables",
    severity: Severity::Error,
    summary: "A table's cell selects a table or image mapping that is absent or of another kind",
    required: "each cell of an index column is a position in its list, from 1, or a sentinel",
    mend: "correct the cells, add what they select, or declare the number as MISSING in a Property Characteristic",
    checks: &[
        Check::Document(check_tables),
        Check::Each(&[Class::TablePropertyDescription], check_qualifiers),
    ],
};

/// The objects among which an index code selects. `None` if some of them are not loaded.
type Selectable<'a> = Option<Vec<Object<'a>>>;

fn list(owner: Object<'_>, class: Class) -> Selectable<'_> {
    owner.has_all_components().then(|| owner.components_of(class).collect())
}

fn index_code(description: Object<'_>) -> Option<&'static str> {
    let (arm, code) = description.field("meaning")?.choice()?;
    code.label().filter(|_| arm.label == "INDEX")
}

fn check_tables(context: &Context<'_>, sink: &mut Sink) {
    let transmittal = context.transmittal();
    let library =
        transmittal.root().and_then(|root| match root.component(Class::DataTableLibrary) {
            Some(library) => list(library, Class::DataTable),
            None => root.has_all_components().then(Vec::new),
        });
    for table in transmittal.bulk_owners().filter(|it| context.reach().contains(it.handle())) {
        columns(table, &library, sink);
    }
}

fn columns<'a>(table: Object<'a>, library: &Selectable<'a>, sink: &mut Sink) -> Option<()> {
    let descriptions = list(table, Class::TablePropertyDescription)?;
    // Most tables have no index column, and need not be decoded.
    descriptions.iter().find_map(|&it| index_code(it))?;
    let bulk = table.bulk().ok()??;
    let Bulk::Table(columns) = &*bulk else { return None };
    let [tables, references, mappings] =
        [Class::DataTable, Class::PropertyTableReference, Class::ImageMappingFunction]
            .map(|class| list(table, class));
    for (description, column) in descriptions.into_iter().zip(columns) {
        let (listed, noun) = match index_code(description) {
            Some("DATA_TABLE_LIBRARY") => (library, "the library's tables"),
            Some("DATA_TABLE_COMPONENT") => (&tables, "its Data Table components"),
            Some("PROP_TABLE_REF_COMPONENT") => (&references, "its Property Table References"),
            Some("IMAGE_MAPPING_FUNCTION") => (&mappings, "its Image Mapping Functions"),
            _ => continue,
        };
        let (Some(listed), Some(column)) = (listed, column) else { continue };
        let nth = |position: i64| listed.get(usize::try_from(position - 1).ok()?).copied();
        let positions = positions(description, column);

        let mut strays = positions.iter().filter(|&(&position, _)| nth(position).is_none());
        if let Some((position, cells)) = strays.next() {
            let cells = cells + strays.map(|(_, cells)| cells).sum::<usize>();
            let found = format!(
                "the column of {description} holds {position}, and {noun} number {}; cells out of range: {cells}",
                listed.len()
            );
            sink.add(&RULE, table, found);
        }
        let mut selected = positions.keys().filter_map(|&position| table_behind(nth(position)?));
        if let Some(found) = selected.find_map(|it| mismatch(description, it)) {
            sink.add(&RULE, table, format!("the column of {description} selects {found}"))
                .required("a selected table has the column's component_data_table_ecc and Property Values")
                .mend("correct the cells, the column's description or the table's Classification Data");
        }
    }
    Some(())
}

/// How many cells hold each position.
fn positions(description: Object<'_>, column: &Column) -> BTreeMap<i64, usize> {
    let mut positions = BTreeMap::new();
    for cell in column.cells() {
        if let Some(Cell::Integer(position)) = cell {
            *positions.entry(position).or_default() += 1;
        }
    }
    for sentinel in sentinels(description).map(|it| it as i64) {
        // The cells are unsigned, so they hold a negative sentinel as its bits.
        positions.remove(&sentinel);
        positions.remove(&i64::from(sentinel as u32));
    }
    positions
}

fn table_behind(selected: Object<'_>) -> Option<Object<'_>> {
    match selected.class() {
        Class::PropertyTableReference => selected.associate(Class::PropertyTable),
        class => class.is_a(Class::DataTable).then_some(selected),
    }
}

/// How a table differs from what the column says that it selects.
fn mismatch(description: Object<'_>, table: Object<'_>) -> Option<String> {
    let classification = table.component(Class::ClassificationData)?;
    let (found, wanted) = (table.classification()?, description.label("component_data_table_ecc")?);
    if found != wanted {
        return Some(format!("{table}, which is classified as {found}, not {wanted}"));
    }
    (property_values(classification)? != property_values(description)?)
        .then(|| format!("{table}, whose classification has other Property Values"))
}

fn property_values(owner: Object<'_>) -> Option<BTreeSet<[&[u8]; 2]>> {
    let values = list(owner, Class::PropertyValue)?.into_iter();
    values.map(|it| Some([it.field("meaning")?.packed(), it.field("value")?.packed()])).collect()
}

fn check_qualifiers(description: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    if let Some(value) = description.component(Class::PropertyValue)
        && let Some(meaning) = description.field("meaning")
        && let Some((kind, _)) = meaning.choice()
        && (kind.label == "VARIABLE" || index_code(description) == Some("IMAGE_MAPPING_FUNCTION"))
    {
        sink.add(&RULE, description, format!("it means {meaning}, and has {value}"))
            .required("Property Values qualify only a column of an EDCS attribute or of tables")
            .mend("correct the column's meaning, or move the Property Values to a column that they qualify");
    }
}
