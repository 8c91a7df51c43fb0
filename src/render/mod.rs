//! Pictures of a scene's light: a map, and an interactive page.
//!
//! ```
//! use sedris::light::Lighting;
//! use sedris::render::{self, Mode};
//!
//! let document = sedris::open("transmittals/street.drm")?;
//! let lighting = Lighting::new(&document, &Default::default())?;
//! let map = render::map(&lighting, &render::Options::default().mode(Mode::Count).width(800))?;
//! assert!(map.bytes().starts_with(b"\x89PNG"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod coats;
mod features;
mod map;
mod mesh;
mod options;
mod page;
mod patches;
mod region;
mod thinning;
mod view;

use std::collections::HashSet;
use std::fmt;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use self::map::{Map, RegionError};
#[cfg(feature = "cli")]
pub(crate) use self::options::Size;
pub use self::options::{Mode, Options};
use self::page::Page;
use self::view::{Purpose, View};
use crate::light::points::PointsError;
use crate::light::{Detail, Filter, FilterError, Lighting, Query};
use crate::limits::PastLimit;
use crate::save::{SaveError, replace_file};
use crate::wording::Flag;

/// Draws the first scene that has a wanted primitive as a PNG image with a legend: from above, or
/// in perspective from an [`Options::eye`]. From above it shows features too, which may be all
/// that a scene has.
///
/// # Errors
/// If an option does not suit the scene, nothing wanted is visible, or there is more than the limit.
pub fn map(lighting: &Lighting<'_>, options: &Options) -> Result<Picture, RenderError> {
    let checked = options.checked().map_err(|failure| RenderError::new(lighting, failure))?;
    let purpose =
        if checked.perspective.is_some() { Purpose::Eye } else { Purpose::Map(checked.region) };
    draw(lighting, options, purpose, |view, picture| {
        Ok(Map::new(view, &checked, picture)?.write(&mut picture.bytes)?)
    })
}

/// Makes one HTML file, which needs no network, in which that scene can be explored.
///
/// # Errors
/// As for [`map`], and if an option is given that only a map has.
pub fn page(lighting: &Lighting<'_>, options: &Options) -> Result<Picture, RenderError> {
    let checked = options.check_for_page().and_then(|()| options.checked());
    let checked = checked.map_err(|failure| RenderError::new(lighting, failure))?;
    draw(lighting, options, Purpose::Page(checked.region), |view, picture| {
        Ok(Page::new(view, options, &checked, picture)?.write(&mut picture.bytes)?)
    })
}

fn draw(
    lighting: &Lighting<'_>,
    options: &Options,
    purpose: Purpose,
    encode: impl FnOnce(&View<'_>, &mut Picture) -> Result<(), Failure>,
) -> Result<Picture, RenderError> {
    let failed = |failure| RenderError::new(lighting, failure);
    let with_terrain = lighting.with_terrain().map_err(|it| failed(it.into()))?;
    let lighting = with_terrain.as_ref().unwrap_or(lighting);
    let filter = Filter::new(lighting, &options.wanted()).map_err(|it| failed(it.into()))?;
    let query = Query::new(lighting, filter, Detail::All);
    let view = View::new(&query, purpose).map_err(|failure| match failure {
        Failure::Empty(_) => RenderError { gaps: query.gaps(), ..failed(failure) },
        _ => failed(failure),
    })?;
    let mut picture = Picture { bytes: Vec::new(), warnings: view.warnings(), gaps: view.gaps() };
    encode(&view, &mut picture).map_err(failed)?;
    Ok(picture)
}

/// A finished [`map`] or [`page`].
pub struct Picture {
    bytes: Vec<u8>,
    warnings: Vec<String>,
    gaps: Vec<String>,
}

impl Picture {
    /// Adds those that it does not have yet.
    fn note(&mut self, warnings: Vec<String>, gaps: Vec<String>) {
        for (own, more) in [(&mut self.warnings, warnings), (&mut self.gaps, gaps)] {
            let known: HashSet<_> = own.iter().cloned().collect();
            own.extend(more.into_iter().filter(|it| !known.contains(it)));
        }
    }

    /// The content of its PNG or HTML file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Writes it, all or nothing, and replaces what is there.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        replace_file(path.as_ref(), |out| out.write_all(&self.bytes))
    }

    /// One sentence for each thing that it takes for granted.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// One sentence for each thing that it lacks: damage, and geometry that cannot be placed.
    pub fn gaps(&self) -> &[String] {
        &self.gaps
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { bytes, warnings, gaps } = self;
        f.debug_struct("Picture")
            .field("bytes", &bytes.len())
            .field("warnings", warnings)
            .field("gaps", gaps)
            .finish()
    }
}

/// Why a scene cannot be drawn. Its message names the file and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{}: {failure}", path.display())]
pub struct RenderError {
    path: PathBuf,
    failure: Box<Failure>,
    gaps: Vec<String>,
}

impl RenderError {
    fn new(lighting: &Lighting<'_>, failure: Failure) -> Self {
        let path = lighting.scene().document().path().into();
        Self { path, failure: Box::new(failure), gaps: Vec::new() }
    }

    /// If there was nothing to draw, one sentence for each piece of geometry that is missing.
    pub fn gaps(&self) -> &[String] {
        &self.gaps
    }
}

impl From<PointsError> for Failure {
    fn from(error: PointsError) -> Self {
        Failure::BadOption(error.cause())
    }
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    /// With the reason, if a filter or the scene shows one.
    #[error("there is no primitive to draw{}", .0.as_ref().map(|why| format!("; {why}")).unwrap_or_default())]
    Empty(Option<String>),
    #[error(
        "it has {0}; narrow the scene with {region}, {below}, {classification} or {model}",
        region = Flag::Option("region"),
        below = Flag::Option("below"),
        classification = Flag::Option("classification"),
        model = Flag::Option("model")
    )]
    TooLarge(#[from] PastLimit),
    #[error("{0}")]
    BadOption(String),
    #[error(transparent)]
    Filter(#[from] FilterError),
    #[error(transparent)]
    Region(#[from] RegionError),
    #[error(transparent)]
    Scene(#[from] crate::scene::SceneError),
    #[error(transparent)]
    Encoding(#[from] io::Error),
}
