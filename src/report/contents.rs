//! What `sedris extract` can get out of a transmittal.

use std::io::{self, Write};

use serde::Serialize;

use super::Report;
use super::table::Table as Columns;
use crate::extract::{ExtractError, Features, Form, Image, Item, Place, Table};
use crate::graph::{Document, Id};
use crate::wording::{Count, Grouped};

/// The lines of each kind that are shown without `--all`.
const LINES: usize = 20;

/// The grids, tables, images and features of a transmittal.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Contents<'a> {
    #[cfg_attr(test, schemars(extend("const" = "sedris.contents/1")))]
    schema: &'static str,
    /// A shared grid is listed for each of its hook points.
    grids: Vec<TableEntry<'a>>,
    tables: Vec<TableEntry<'a>>,
    images: Vec<ImageEntry<'a>>,
    /// Each counts once for each place where it stands.
    features: usize,
    #[serde(skip)]
    lines: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct TableEntry<'a> {
    id: Id<'a>,
    classification: Option<&'static str>,
    hook_point: Option<Id<'a>>,
    /// In stored order.
    axes: Vec<Column>,
    properties: Vec<Column>,
    time: Option<String>,
    place: Option<Place>,
    /// The extensions that it can be saved with.
    formats: Vec<&'static str>,
    /// Why it cannot be read, if so.
    fault: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Column {
    /// An EDCS attribute's.
    label: String,
    unit: Option<String>,
    /// An axis's number of cells.
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<usize>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct ImageEntry<'a> {
    id: Id<'a>,
    name: String,
    signature: Option<&'static str>,
    /// The texels across, up and deep of each MIP level.
    levels: Vec<[usize; 3]>,
}

impl<'a> Contents<'a> {
    pub fn new(document: &'a Document, is_whole: bool) -> Result<Self, ExtractError> {
        let (grids, tables): (Vec<_>, _) =
            Table::all(document).into_iter().partition(Table::is_grid);
        let [grids, tables] =
            [grids, tables].map(|all| all.into_iter().map(TableEntry::new).collect());
        let image = |image: Image<'a>| ImageEntry {
            id: image.object().id(),
            name: image.object().text("name").into(),
            signature: image.object().label("image_signature"),
            levels: image.levels().collect(),
        };
        Ok(Self {
            schema: "sedris.contents/1",
            grids,
            tables,
            images: Image::all(document).into_iter().map(image).collect(),
            features: Features::new(document)?.len(),
            lines: if is_whole { usize::MAX } else { LINES },
        })
    }

    fn write_rest(&self, out: &mut dyn Write, count: usize) -> io::Result<()> {
        match count.saturating_sub(self.lines) {
            0 => Ok(()),
            rest => writeln!(out, "… and {} more; --all lists them", Grouped(rest)),
        }
    }
}

impl<'a> TableEntry<'a> {
    fn new(table: Table<'a>) -> Self {
        let (item, facts) = (Item::Table(table), table.facts());
        let axes = facts.iter().flat_map(|it| &it.dimensions).filter(|it| it.axis.is_some());
        let axes = axes.map(|it| Column {
            label: it.label.clone(),
            unit: it.unit.clone(),
            length: Some(it.length),
        });
        let properties = facts.iter().flat_map(|it| it.properties.clone());
        Self {
            id: table.object().id(),
            classification: item.classification(),
            hook_point: table.hook_point().map(|it| it.id()),
            axes: axes.collect(),
            properties: properties
                .map(|(label, unit)| Column { label, unit, length: None })
                .collect(),
            time: table.time(),
            place: facts.as_ref().ok().and_then(|it| it.place()),
            formats: item.forms().filter(|_| facts.is_ok()).map(Form::extension).collect(),
            fault: facts.as_ref().err().map(ToString::to_string),
        }
    }
}

impl Report for Contents<'_> {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { grids, tables, images, features, lines, .. } = self;
        let counts = [
            (grids.len(), "grid"),
            (tables.len(), "table"),
            (images.len(), "image"),
            (*features, "feature"),
        ];
        writeln!(out, "{}", counts.map(|(count, noun)| Count(count, noun).to_string()).join(", "))?;
        for (title, entries) in
            [("Grid", grids), ("Table", tables)].into_iter().filter(|it| !it.1.is_empty())
        {
            let mut columns = Columns::new([
                title,
                "Hook point",
                "Stands for",
                ">Cells",
                "Properties",
                "Time",
                "Formats",
                "",
            ]);
            for entry in entries.iter().take(*lines) {
                let properties = match &entry.properties[..] {
                    [first, _, _, ..] => {
                        format!("{} and {} more", first.label, entry.properties.len() - 1)
                    }
                    few => Vec::from_iter(few.iter().map(|it| &*it.label)).join(", "),
                };
                columns.push([
                    &entry.id,
                    &entry.hook_point.as_ref().map(ToString::to_string).unwrap_or_default(),
                    &entry.classification.unwrap_or_default(),
                    &size(entry.axes.iter().flat_map(|it| it.length)),
                    &properties,
                    &entry.time.as_deref().unwrap_or_default(),
                    &entry.formats.join(" "),
                    &entry.fault.as_deref().unwrap_or_default(),
                ]);
            }
            writeln!(out)?;
            columns.write(out, "")?;
            self.write_rest(out, entries.len())?;
        }
        let mut columns = Columns::new(["Image", "Name", ">Texels", ">Levels", "Signature"]);
        for ImageEntry { id, name, signature, levels } in images.iter().take(*lines) {
            let sides = levels.first().map_or(&[][..], |it| if it[2] > 1 { it } else { &it[..2] });
            columns.push([
                id,
                name,
                &size(sides.iter().copied()),
                &levels.len(),
                &signature.unwrap_or_default(),
            ]);
        }
        if !images.is_empty() {
            writeln!(out)?;
            columns.write(out, "")?;
        }
        self.write_rest(out, images.len())
    }
}

fn size(sides: impl Iterator<Item = usize>) -> String {
    Vec::from_iter(sides.map(|it| Grouped(it).to_string())).join(" × ")
}

#[cfg(test)]
#[test]
fn json_schemas_are_published() {
    super::json_schema::assert_published::<Contents>("contents");
    super::json_schema::assert_published::<crate::extract::Index>("index");
}
