//! What a Colour Index or a Property Set Index selects.

use rustc_hash::FxHashMap;

use crate::graph::{Handle, Object, Transmittal};
use crate::schema::Class;

/// The entries of one table of each Colour Table Group and Property Set Table Group.
#[derive(Debug)]
pub(crate) struct Tables(FxHashMap<Handle, Table>);

#[derive(Debug)]
struct Table {
    entries: Vec<Handle>,
    /// Whether it is the primary table, and neither it nor its group lacks a component.
    is_whole: bool,
}

impl Tables {
    /// Of each group, the first table that is `wanted`, if its primary table is not.
    pub fn new(transmittal: &Transmittal, wanted: impl Fn(Object<'_>) -> bool) -> Self {
        let kinds = |class| match class {
            Class::ColourTableGroup => Some((Class::ColourTable, Class::PrimitiveColour)),
            Class::PropertySetTableGroup => Some((Class::PropertySetTable, Class::PropertySet)),
            _ => None,
        };
        let entries = |group: Object<'_>| {
            let (table, entry) = kinds(group.class())?;
            let primary = usize::try_from(group.integer("primary_table_index")? - 1).ok();
            let primary = primary.and_then(|index| group.components_of(table).nth(index));
            let table =
                primary.into_iter().chain(group.components_of(table)).find(|&it| wanted(it))?;
            let is_whole =
                primary == Some(table) && group.has_all_components() && table.has_all_components();
            let entries = table.components_of(entry).map(Object::handle).collect();
            Some((group.handle(), Table { entries, is_whole }))
        };
        Self(
            transmittal.objects_where(|class| kinds(class).is_some()).filter_map(entries).collect(),
        )
    }

    /// The entry with this number, counting from 1, in the group of `index`.
    pub fn entry<'a>(&self, index: Object<'a>, number: f64) -> Option<Object<'a>> {
        let entries = &self.table(index)?.entries;
        index.transmittal().object(*entries.get((number as usize).checked_sub(1)?)?)
    }

    /// Whether the entries of the group of `index` surely have the numbers that were meant.
    pub fn is_whole(&self, index: Object<'_>) -> bool {
        self.table(index).is_some_and(|table| table.is_whole)
    }

    fn table(&self, index: Object<'_>) -> Option<&Table> {
        index.associates().find_map(|group| self.0.get(&group.handle()))
    }
}
