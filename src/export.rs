//! Writes a scene as SceneGraph3D or glTF.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::graph::{Document, Loss, Treatment};
use crate::interchange::gltf::write::{self as gltf, Container};
use crate::interchange::{Export, Request};
use crate::open::Format;
use crate::save::{Destination, Existing, SaveError};
use crate::scene::Options;

/// Writes the scene that `options` choose as SceneGraph3D (`.scene`, `.xml`) or glTF (`.gltf`,
/// `.glb`), all or nothing, and replaces what is there. In glTF, a light's factor of 1 is the lux
/// that the transmittal was imported with, or else 1.
/// [`SaveOptions`](crate::SaveOptions) has more choices, and writes streams.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// let document = sedris::open("transmittals/street.drm")?;
/// let exported = sedris::export(&document, &Default::default(), folder.path().join("street.glb"))?;
/// for loss in &exported.losses {
///     println!("{}: {}", loss.kind, loss.message);
/// }
/// # assert!(exported.losses.iter().any(|loss| loss.kind == "falloff"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the format is another, the scene cannot be walked, the document is damaged or lacks some
/// geometry, or the files cannot be written.
pub fn export(
    document: &Document,
    options: &Options,
    path: impl AsRef<Path>,
) -> Result<Exported, ExportError> {
    write(document, options, path.as_ref()).map_err(ExportError)
}

/// What an [`export`] could not carry, or had to assume.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exported {
    /// What the file lacks or only approximates. Those of [`Document::losses`] that still hold
    /// come first.
    pub losses: Vec<Loss>,
    /// A sentence for each thing that was taken for granted, as [`Lighting::warnings`] has them.
    ///
    /// [`Lighting::warnings`]: crate::light::Lighting::warnings
    pub warnings: Vec<String>,
}

fn write(document: &Document, options: &Options, path: &Path) -> Result<Exported, Failure> {
    let destination = Destination::new(path, None, Existing::Replace)?;
    let failed = |cause| Failure::Content(document.path().into(), cause);
    let export = prepare(document, options, path, destination.format(), None).map_err(failed)?;
    if let Some(gap) = export.gaps.first() {
        return Err(failed(gap.clone()));
    }
    destination.save_export(&export)?;
    Ok(Exported { losses: export.losses, warnings: export.warnings })
}

/// The files of an export to `path`, with the losses on the way in too, and with damage among its
/// gaps.
pub(crate) fn prepare(
    document: &Document,
    options: &Options,
    path: &Path,
    format: Format,
    lux: Option<f64>,
) -> Result<Export, String> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let lux = lux.or_else(|| document.transmittal().lux()).unwrap_or(1.0);
    let request = Request { options, stem: &stem, folder: path.parent().unwrap_or(path), lux };
    let (name, mut export): (_, Export) = match format {
        Format::Scene => {
            ("SceneGraph3D", crate::interchange::scenegraph::write(document, request)?)
        }
        Format::Gltf => ("glTF", gltf::write(document, request, Container::Text)?),
        Format::Glb => ("glTF", gltf::write(document, request, Container::Binary)?),
        Format::OpenFlight => return Err(crate::open::UnknownFormat::OnlyRead.to_string()),
        Format::Stf | Format::Text | Format::Json => {
            return Err("that format loses nothing, so `sedris::save` writes it".into());
        }
    };
    export.gaps.splice(..0, document.damage());
    if let Some(foreign) = document.foreign() {
        // Placeholders do not go out again, and a format's own laws of light, which are the losses
        // that have an error, come back to it as they were.
        let lasts = |loss: &&Loss| match loss.treatment {
            Treatment::Dropped => true,
            Treatment::Approximated => foreign.format != name || loss.error.is_none(),
            Treatment::Supplied => false,
        };
        let regained: FxHashSet<_> =
            export.regained.iter().map(|it| (&it.object, &it.message)).collect();
        let is_lost = |loss: &&Loss| !regained.contains(&(&loss.object, &loss.message));
        export.losses.splice(..0, foreign.losses.iter().filter(lasts).filter(is_lost).cloned());
    }
    Ok(export)
}

/// Why a scene cannot be exported. Its message names the file and the cause.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct ExportError(Failure);

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("{path}: {1}", path = .0.display())]
    Content(PathBuf, String),
    #[error(transparent)]
    Save(#[from] SaveError),
}
