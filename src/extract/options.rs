//! Choosing what to extract, and saving it.

use std::path::{Path, PathBuf, is_separator};

use super::item::{Form, Item};
use super::{ExtractError, Failure, Features, Image, Notes, Table, folder};
use crate::graph::{Document, Object};
use crate::save::{self, Existing};
use crate::wording::{Count, Flag};

/// What to extract. By default it is everything that suits the output.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    object: Option<String>,
    hook_point: Option<String>,
    level: Option<usize>,
    existing: Existing,
}

/// What [`save`] has written.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Saved {
    /// In the order of their writing.
    pub files: Vec<PathBuf>,
    /// With any gaps, the files lack something.
    pub notes: Notes,
}

impl Options {
    /// Only the table, grid or image with this id, or the grids of this hook point.
    pub fn object(self, id: impl Into<String>) -> Self {
        Self { object: Some(id.into()), ..self }
    }

    /// Only the grids that this Property Grid Hook Point places.
    pub fn hook_point(self, id: impl Into<String>) -> Self {
        Self { hook_point: Some(id.into()), ..self }
    }

    /// Only this MIP level of an image. The largest is 0.
    pub fn level(self, level: usize) -> Self {
        Self { level: Some(level), ..self }
    }

    /// Whether to replace files that exist.
    pub fn replace(self, replace: bool) -> Self {
        Self { existing: if replace { Existing::Replace } else { Existing::Keep }, ..self }
    }

    /// The tables and images that are asked for.
    fn items<'a>(&self, document: &'a Document) -> Result<Vec<Item<'a, 'a>>, ExtractError> {
        let find = |id: &Option<String>| {
            let absent = |id| refusal(format!("no object has the id {id:?}"));
            id.as_ref()
                .map(|id| document.transmittal().find(id).ok_or_else(|| absent(id)))
                .transpose()
        };
        let (object, hook_point) = (find(&self.object)?, find(&self.hook_point)?);
        let images = Image::all(document).into_iter().flat_map(|image| {
            let levels =
                self.level.map_or(0..image.levels().count().max(1), |it| it..it.saturating_add(1));
            levels.map(move |level| Item::Image(image, level))
        });
        let tables = Table::all(document).into_iter().filter(|_| self.level.is_none());
        let is_wanted = |item: &Item<'a, 'a>| {
            let is_named = |it: Object<'a>| [item.object(), item.hook_point()].contains(&Some(it));
            object.is_none_or(is_named) && hook_point.is_none_or(|it| item.hook_point() == Some(it))
        };
        let items: Vec<_> = tables.map(Item::Table).chain(images).filter(is_wanted).collect();
        let cause = match (object, hook_point) {
            _ if !items.is_empty() => return Ok(items),
            (Some(object), _) if self.level.is_some() => {
                format!("{object} is no image, so it has no levels")
            }
            (Some(object), Some(hook_point)) => format!("{hook_point} does not place {object}"),
            (Some(object), None) => format!("{object} is no table, grid or image"),
            (None, Some(hook_point)) => format!("{hook_point} places no grid"),
            (None, None) => return Ok(items),
        };
        Err(refusal(cause))
    }

    fn is_narrowed(&self) -> bool {
        self.object.is_some() || self.hook_point.is_some() || self.level.is_some()
    }
}

/// Saves content all or nothing. If `path` ends in `.csv`, `.npy`, `.tif`, `.geojson` or `.png`, it
/// is one file. Otherwise it is a folder, which gets everything and an `index.json`.
///
/// ```
/// use sedris::extract::{self, Options};
///
/// # let folder = tempfile::tempdir()?;
/// let document = sedris::open("transmittals/valley.drm")?;
/// let saved = extract::save(&document, folder.path().join("valley"), &Options::default())?;
/// assert!(saved.notes.gaps.is_empty() && saved.files.len() > 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If nothing suits the output, or several things suit one file; if that one thing is damaged; or
/// if a file exists or cannot be written. A folder goes without what is damaged, and notes a gap.
pub fn save(
    document: &Document,
    path: impl AsRef<Path>,
    options: &Options,
) -> Result<Saved, ExtractError> {
    let path = path.as_ref();
    let is_folder = path.is_dir()
        || path.to_string_lossy().ends_with(is_separator)
        || path.extension().is_none();
    let form = Form::of(path).filter(|_| !is_folder);
    if form.is_none() && !is_folder {
        return Err(refusal(format!(
            "{} must end in .csv, .npy, .tif, .geojson or .png, or in / if it is a folder",
            path.display()
        )));
    }
    let save = || {
        let wants_features =
            !options.is_narrowed() && matches!(form, None | Some(Form::Csv | Form::GeoJson));
        let features = wants_features.then(|| Features::new(document)).transpose()?;
        let mut items = options.items(document)?;
        items.extend(features.iter().filter(|it| !it.is_empty()).map(Item::Features));
        match form {
            Some(form) => save_file(&items, path, form, options),
            None if items.is_empty() => {
                Err(refusal("it has no table, grid, image or feature".into()))
            }
            None => folder::save(document, &items, path, options.existing),
        }
    };
    save().map_err(|error| match error.0 {
        Failure::Io(cause) => crate::SaveError::unwritten(path, cause).into(),
        _ => error,
    })
}

fn save_file(
    items: &[Item<'_, '_>],
    path: &Path,
    form: Form,
    options: &Options,
) -> Result<Saved, ExtractError> {
    let suits =
        |item: &&Item<'_, '_>| options.object.is_some() || item.usual_forms().contains(&form);
    let suited: Vec<_> = items.iter().filter(suits).copied().collect();
    let mut notes = Notes::default();
    let item = match suited[..] {
        [] => return Err(refusal(format!("it has nothing that can be .{}", form.extension()))),
        [.., features @ Item::Features(_)] => features,
        [first, ..] if let Some(other) = suited.iter().find(|it| it.object() != first.object()) => {
            let object = Flag::Option("object");
            return Err(refusal(format!(
                "it has more than one, such as {first} and {other}; choose one with {object}, or name a folder"
            )));
        }
        [first, ref others @ ..] => {
            let (what, flag) = if first.kind() == "image" {
                ("level", "level")
            } else {
                ("hook point", "hook_point")
            };
            let (all, flag) = (Count(suited.len(), what), Flag::Option(flag));
            let warning = format!(
                "{first} has {all}, and this is for the first; {flag} chooses, and a folder gets all"
            );
            notes.warnings.extend(others.first().map(|_| warning));
            first
        }
    };
    save::write_file(path, options.existing, |out| item.write(form, out).map(|it| notes.add(it)))?;
    Ok(Saved { files: vec![path.into()], notes })
}

fn refusal(cause: String) -> ExtractError {
    ExtractError(Failure::Content(cause))
}
