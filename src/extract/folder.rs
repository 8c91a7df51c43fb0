//! Everything in one folder, with an index.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use super::item::{Form, Item};
use super::{ExtractError, Failure, Notes, Saved};
use crate::graph::{Document, Id};
use crate::save::{Batch, Existing};

const INDEX: &str = "index.json";

/// The rows of the largest sheet. A grid with more cells is better left to its GeoTIFF.
const SHEET: usize = 1 << 20;

/// What a folder of extracted files holds.
#[derive(Serialize)]
#[cfg_attr(all(test, feature = "cli"), derive(schemars::JsonSchema))]
pub(crate) struct Index<'a> {
    #[cfg_attr(all(test, feature = "cli"), schemars(extend("const" = "sedris.index/1")))]
    schema: &'static str,
    /// The name of the transmittal's file.
    source: String,
    files: Vec<Entry<'a>>,
    /// What the files take for granted.
    warnings: &'a [String],
    /// What they lack.
    gaps: &'a [String],
}

#[derive(Serialize)]
#[cfg_attr(all(test, feature = "cli"), derive(schemars::JsonSchema))]
struct Entry<'a> {
    /// Its name in the folder.
    file: String,
    /// `grid`, `table`, `image` or `features`.
    kind: &'static str,
    /// Null for the features.
    object: Option<Id<'a>>,
    classification: Option<&'static str>,
    hook_point: Option<Id<'a>>,
    /// An image's MIP level, from 0.
    level: Option<usize>,
    /// The time that it is for.
    time: Option<String>,
    /// Only a grid has one.
    place: Option<Place>,
    /// Of a table's axes and properties, by label.
    units: BTreeMap<String, String>,
}

/// Where a grid is.
#[derive(Clone, Serialize)]
#[cfg_attr(all(test, feature = "cli"), derive(schemars::JsonSchema))]
pub(crate) struct Place {
    pub frame: String,
    /// The least and the greatest of each coordinate of its cells. Null if it cannot be placed.
    pub bounds: Option<[Vec<f64>; 2]>,
}

pub(super) fn save(
    document: &Document,
    items: &[Item<'_, '_>],
    folder: &Path,
    existing: Existing,
) -> Result<Saved, ExtractError> {
    let (mut batch, mut files, mut notes) =
        (Batch::new(folder, existing)?, Vec::new(), Notes::default());
    let (mut number, mut last) = (0, None);
    for &item in items {
        // An image's levels share a number.
        let this = Some((item.object(), item.hook_point()));
        number += usize::from(std::mem::replace(&mut last, this) != this);
        let (level, time, facts) = match item {
            Item::Table(table) => (None, table.time(), table.facts().ok()),
            Item::Image(image, level) => (Some(level), image.time(), None),
            Item::Features(_) => (None, None, None),
        };
        let cells = facts
            .iter()
            .flat_map(|it| &it.dimensions)
            .map(|it| it.length)
            .fold(1, usize::saturating_mul);
        let (place, units) = facts.map(|it| (it.place(), it.units())).unwrap_or_default();
        let forms = item.forms().filter(|&form| form != Form::Npy);
        for form in forms.take(if cells > SHEET { 1 } else { usize::MAX }) {
            let file = format!("{}.{}", stem(item, number), form.extension());
            match batch.add(&file, |out| item.write(form, out)) {
                Ok(own) => notes.add(own),
                Err(ExtractError(Failure::Content(cause))) => {
                    notes.gaps.push(cause);
                    continue;
                }
                Err(error) => return Err(error),
            }
            files.push(Entry {
                file,
                kind: item.kind(),
                object: item.object().map(|it| it.id()),
                classification: item.classification(),
                hook_point: item.hook_point().map(|it| it.id()),
                level,
                time: time.clone(),
                place: place.clone(),
                units: units.clone(),
            });
        }
    }
    // Two forms of one thing have the same to say.
    let [warnings, gaps] = [notes.warnings, notes.gaps]
        .map(|all| Vec::from_iter(indexmap::IndexSet::<_>::from_iter(all)));
    let paths = files.iter().map(|it| &*it.file).chain([INDEX]).map(|it| folder.join(it)).collect();
    let source = document.path().file_name().unwrap_or_default().to_string_lossy().into();
    let index = Index { schema: "sedris.index/1", source, files, warnings: &warnings, gaps: &gaps };
    batch.add(INDEX, |out| {
        serde_json::to_writer_pretty(&mut *out, &index).map_err(io::Error::from)?;
        Ok::<_, ExtractError>(writeln!(out)?)
    })?;
    batch.commit()?;
    Ok(Saved { files: paths, notes: Notes { warnings, gaps } })
}

/// Such as `image-3-brick-level-1`. Of a transmittal's text, only ASCII letters and digits get in.
fn stem(item: Item<'_, '_>, number: usize) -> String {
    let (title, level) = match item {
        Item::Features(_) => return item.kind().into(),
        Item::Table(_) => (item.classification().unwrap_or_default().into(), 0),
        Item::Image(image, level) => (image.object().text("name"), level),
    };
    let title: String = title.chars().take(48).collect();
    let words = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    let words: String = words.map(|word| format!("-{}", word.to_ascii_lowercase())).collect();
    let level = if level > 0 { format!("-level-{level}") } else { String::new() };
    format!("{}-{number}{words}{level}", item.kind())
}
