//! Writes a document in any format, and decides what damage or loss forbids that.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::encoding::text;
use crate::export;
use crate::graph::{Document, Loss, Storage, Transmittal, Treatment};
use crate::interchange::Export;
use crate::open::{Format, check_lux};
use crate::save::{Destination, Existing, Obstacle, SaveError, salvage, write_stream};
use crate::scene::Options;
use crate::wording::Flag;

/// How to write a document, in any [`Format`]. By default the extension names the format, no file
/// is replaced, damage is refused, and losses are allowed.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("street.glb");
/// use sedris::{Refusal, SaveOptions};
///
/// let document = sedris::open("transmittals/street.drm")?;
/// let conversion = SaveOptions::default().lux(683.0).prepare(&document, &path)?;
/// for loss in conversion.losses() {
///     println!("{}: {}", loss.kind, loss.message);
/// }
/// conversion.save()?;
///
/// let exact = SaveOptions::default().strict(true).prepare(&document, &path)?;
/// assert_eq!(exact.refusal(), Some(Refusal::Loss));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct SaveOptions {
    format: Option<Format>,
    existing: Existing,
    salvage: bool,
    strict: bool,
    keep_text: bool,
    lux: Option<f64>,
    scene: Option<Options>,
}

impl SaveOptions {
    /// Writes this format, whatever the extension says.
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Whether a file that exists is replaced.
    pub fn replace(self, replace: bool) -> Self {
        Self { existing: if replace { Existing::Replace } else { Existing::Keep }, ..self }
    }

    /// Whether to leave out what is damaged and write the rest. [`Conversion::obstacles`] says
    /// what that was.
    pub fn salvage(self, salvage: bool) -> Self {
        Self { salvage, ..self }
    }

    /// Whether to write nothing if anything would be dropped or approximated. What is only
    /// supplied, such as placeholder metadata, does not count.
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Whether a document that came in the text form, and goes to it, keeps its own text. Only what
    /// [`lint::fix`](crate::lint::fix) has changed is then rewritten, so comments, names and layout
    /// stay. By default the text is canonical.
    pub fn keep_text(self, keep_text: bool) -> Self {
        Self { keep_text, ..self }
    }

    /// The lux that a light's factor of 1 stands for: by default as imported, or 1. It must be
    /// above 0. Only glTF has a unit of light, so other formats do not use it.
    pub fn lux(self, lux: f64) -> Self {
        Self { lux: Some(lux), ..self }
    }

    /// Chooses the scene that goes into SceneGraph3D or glTF. The other formats hold everything,
    /// so they refuse a choice.
    pub fn scene(self, options: Options) -> Self {
        Self { scene: Some(options), ..self }
    }

    /// The format that `path` would get. Call it to find a bad destination before a long job.
    ///
    /// # Errors
    /// If the format is unknown, the folder does not exist, or what is there may not be replaced.
    pub fn check(&self, path: impl AsRef<Path>) -> Result<Format, SaveError> {
        Destination::new(path.as_ref(), self.format, self.existing).map(|it| it.format())
    }

    /// Works out what would be written to `path`, and writes nothing. This decodes all bulk data
    /// that the format holds. For a stream, `path` is only a name.
    ///
    /// `document` may be borrowed or owned. Salvage has to copy one that is borrowed.
    ///
    /// # Errors
    /// If the format is unknown, the options do not suit it, the scene cannot be walked, or a
    /// text that is to be [kept](Self::keep_text) cannot be.
    pub fn prepare<'d>(
        &self,
        document: impl Into<Cow<'d, Document>>,
        path: impl AsRef<Path>,
    ) -> Result<Conversion<'d>, ConvertError> {
        let (document, path) = (document.into(), path.as_ref());
        let source = document.path().to_owned();
        let format = Format::to_write(self.format, path)
            .map_err(|unknown| Failure::File(path.into(), unknown.to_string()))?;
        check_lux(self.lux).map_err(|cause| Failure::File(path.into(), cause))?;

        let (content, obstacles) = if format.is_foreign() {
            let scene = self.scene.clone().unwrap_or_default();
            let mut export = export::prepare(&document, &scene, path, format, self.lux)
                .map_err(|cause| Failure::File(source.clone(), cause))?;
            let obstacles = export.gaps.drain(..).map(Obstacle::left_out).collect();
            (Content::Scene(export), obstacles)
        } else if self.scene.is_some() {
            return Err(Failure::NeedlessScene.into());
        } else {
            let losses = document.losses().to_vec();
            let kept = match &document.storage {
                Storage::Text(text) if self.keep_text && format == Format::Text => {
                    Some(text.clone())
                }
                _ => None,
            };
            let (transmittal, obstacles) = salvage(document);
            match kept.filter(|_| obstacles.is_empty() || self.salvage) {
                Some(kept) => {
                    let text = text::patch(&kept, &transmittal);
                    (
                        Content::Text(text.ok_or_else(|| Failure::TextNotKept(source.clone()))?),
                        obstacles,
                    )
                }
                None => (Content::Whole(Box::new(transmittal), losses), obstacles),
            }
        };
        let (options, path) = (self.clone(), path.into());
        Ok(Conversion { options, source, path, format, content, obstacles })
    }
}

/// A document that is ready to be written, and what that will cost. [`SaveOptions::prepare`] makes
/// one.
///
/// ```
/// use sedris::{Refusal, SaveOptions};
///
/// // Light Source is an abstract class, so no format can hold this one.
/// let text = "drm 1\nTransmittal Root { Light Source }";
/// let damaged = sedris::OpenOptions::default().read(text.as_bytes(), "upload.drm")?;
/// let whole = SaveOptions::default().prepare(&damaged, "rest.drm")?;
/// assert_eq!(whole.refusal(), Some(Refusal::Damage));
///
/// let rest = SaveOptions::default().salvage(true).prepare(&damaged, "rest.drm")?;
/// assert_eq!(rest.obstacles()[0].cause, "Light Source 1 is of an abstract class");
/// let mut bytes = Vec::new();
/// rest.write(&mut bytes)?;
/// assert!(!String::from_utf8(bytes)?.contains("Light Source"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "nothing is written until `save` or `write` is called"]
pub struct Conversion<'d> {
    options: SaveOptions,
    source: PathBuf,
    path: PathBuf,
    format: Format,
    content: Content<'d>,
    obstacles: Vec<Obstacle>,
}

enum Content<'d> {
    /// For a lossless format, with what was lost on the way in.
    Whole(Box<Cow<'d, Transmittal>>, Vec<Loss>),
    /// The text that it came in, with its changes.
    Text(Vec<u8>),
    Scene(Export),
}

/// Why a [`Conversion`] will not be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// It has [obstacles](Conversion::obstacles), and [salvage](SaveOptions::salvage) is off.
    Damage,
    /// The Transmittal Root is among what is damaged, so nothing can be salvaged.
    NoRoot,
    /// It is [strict](SaveOptions::strict), and something would be dropped or approximated.
    Loss,
}

impl Conversion<'_> {
    /// The format that is written.
    pub fn format(&self) -> Format {
        self.format
    }

    /// What the output lacks or only approximates of the file that was opened.
    pub fn losses(&self) -> &[Loss] {
        match &self.content {
            Content::Whole(_, losses) => losses,
            Content::Text(_) => &[],
            Content::Scene(export) => &export.losses,
        }
    }

    /// A sentence for each thing about the scene that was taken for granted.
    pub fn warnings(&self) -> &[String] {
        match &self.content {
            Content::Whole(..) | Content::Text(_) => &[],
            Content::Scene(export) => &export.warnings,
        }
    }

    /// What is damaged, or cannot be placed in a scene. The output keeps no trace of these.
    pub fn obstacles(&self) -> &[Obstacle] {
        &self.obstacles
    }

    /// Why the options forbid writing it, if they do.
    pub fn refusal(&self) -> Option<Refusal> {
        let is_damaged = !self.obstacles.is_empty();
        let is_lossy = self.losses().iter().any(|loss| loss.treatment != Treatment::Supplied);
        match &self.content {
            Content::Whole(rest, _) if is_damaged && rest.root().is_none() => Some(Refusal::NoRoot),
            _ if is_damaged && !self.options.salvage => Some(Refusal::Damage),
            _ => (is_lossy && self.options.strict).then_some(Refusal::Loss),
        }
    }

    /// Writes its files, all or nothing.
    ///
    /// # Errors
    /// If there is a [`refusal`](Self::refusal), the file exists and may not be replaced, or for
    /// any reason that [`save`](crate::save) has.
    pub fn save(&self) -> Result<(), ConvertError> {
        self.admit()?;
        let save = || {
            let destination =
                Destination::new(&self.path, Some(self.format), self.options.existing)?;
            match &self.content {
                Content::Whole(transmittal, _) => destination.save(transmittal),
                Content::Text(text) => destination.save_bytes(text, &[]),
                Content::Scene(export) => destination.save_export(export),
            }
        };
        save().map_err(|error| Failure::Save(error).into())
    }

    /// Writes it to a stream, in many small pieces, so `out` should be buffered.
    ///
    /// # Errors
    /// If `out` fails, or the content cannot be written. If there is a [`refusal`](Self::refusal)
    /// or the output is several files, nothing is written and the error holds a [`ConvertError`].
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        self.admit().map_err(io::Error::other)?;
        let several = |what| Err(io::Error::other(ConvertError(Failure::SeveralFiles(what))));
        match &self.content {
            Content::Whole(..) if self.format == Format::Stf => several("STF"),
            Content::Whole(transmittal, _) => write_stream(transmittal, self.format, &mut out),
            Content::Text(text) => out.write_all(text),
            Content::Scene(export) if export.side_files.is_empty() => out.write_all(&export.main),
            Content::Scene(_) => several("this export"),
        }
    }

    fn admit(&self) -> Result<(), ConvertError> {
        let Some(refusal) = self.refusal() else { return Ok(()) };
        let why = match refusal {
            Refusal::Damage => {
                let salvage = Flag::Option("SaveOptions::salvage");
                format!("{}; {salvage} writes the rest", self.obstacles[0].cause)
            }
            Refusal::NoRoot => "its Transmittal Root is lost".into(),
            Refusal::Loss => format!("{} allows no loss", Flag::Option("SaveOptions::strict")),
        };
        Err(Failure::File(self.source.clone(), format!("nothing was written, since {why}")).into())
    }
}

impl std::fmt::Debug for Conversion<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Conversion")
            .field("path", &self.path)
            .field("obstacles", &self.obstacles)
            .field("losses", &self.losses())
            .finish_non_exhaustive()
    }
}

impl From<Document> for Cow<'_, Document> {
    fn from(document: Document) -> Self {
        Cow::Owned(document)
    }
}

impl<'d> From<&'d Document> for Cow<'d, Document> {
    fn from(document: &'d Document) -> Self {
        Cow::Borrowed(document)
    }
}

/// Why a [`Conversion`] cannot be prepared or written. Its message says what to do.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct ConvertError(#[from] Failure);

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("{path}: {1}", path = .0.display())]
    File(PathBuf, String),
    #[error(
        "the scene options choose what goes into SceneGraph3D or glTF; this format holds everything"
    )]
    NeedlessScene,
    #[error(
        "{}: nothing was written, since its changes cannot be made within its own text; convert it \
         first, which drops its comments and names, or write another format",
        .0.display()
    )]
    TextNotKept(PathBuf),
    #[error("{0} is several files, so it cannot be a stream; name a file")]
    SeveralFiles(&'static str),
    #[error(transparent)]
    Save(SaveError),
}
