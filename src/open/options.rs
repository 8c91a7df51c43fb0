//! What a caller may choose about opening a file.

use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek};
use std::path::Path;

use super::linked::follow_links;
use super::{Cause, Format, OpenError};
use crate::encoding::{json, stf, text};
use crate::graph::Document;
use crate::interchange::import::{Metadata, Settings};
use crate::interchange::{gltf, openflight, scenegraph};

/// How to open a file or read a stream. The defaults are those of [`open`](crate::open).
///
/// ```
/// use sedris::{Metadata, OpenOptions};
///
/// let options = OpenOptions::default().metadata(Metadata::default().title("Old town"));
/// let scene = options.open("transmittals/courtyard.scene")?;
/// # assert!(!scene.losses().iter().any(|loss| loss.message.contains("title")));
///
/// let text = "drm 1\nTransmittal Root";
/// let upload = OpenOptions::default().read(text.as_bytes(), "upload.drm")?;
/// assert_eq!(upload.transmittal().objects().count(), 1);
/// # Ok::<(), sedris::OpenError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct OpenOptions {
    format: Option<Format>,
    links: bool,
    import: Settings,
}

impl OpenOptions {
    /// Reads this format, whatever the extension says.
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Whether to read the transmittals that it refers to, as [`open_linked`](crate::open_linked)
    /// does.
    pub fn links(self, follow: bool) -> Self {
        Self { links: follow, ..self }
    }

    /// The lux that a light's factor of 1 stands for: by default what the file says, or 1. It must be
    /// above 0. Only glTF has a unit of light, so other formats do not use it.
    pub fn lux(mut self, lux: f64) -> Self {
        self.import.lux = Some(lux);
        self
    }

    /// The metadata of a transmittal that is made from SceneGraph3D, glTF or OpenFlight. A file in another
    /// format keeps its own.
    pub fn metadata(mut self, metadata: Metadata) -> Self {
        self.import.metadata = metadata;
        self
    }

    /// Reads a file. For STF, `path` is the root file.
    ///
    /// # Errors
    /// As for [`open`](crate::open), and if the lux or the metadata make no sense.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Document, OpenError> {
        let path = path.as_ref();
        let read = || {
            if fs::metadata(path)?.is_dir() {
                return Err(Cause::Folder);
            }
            match Format::chosen(self.format, path)? {
                Format::Stf if path.is_file() => self.open_stf(path),
                format => self.decode(path, format, File::open(path)?),
            }
        };
        read().map_err(|cause| OpenError::new(path, cause))
    }

    /// Reads a stream to its end, as if it were the file `name`. That name stands in messages, and
    /// gives the format if none was chosen. Files that the input needs, such as meshes or STF's
    /// data files, are looked for from there.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn read(&self, input: impl Read, name: impl AsRef<Path>) -> Result<Document, OpenError> {
        let name = name.as_ref();
        let read =
            || self.decode(name, Format::chosen(self.format, name)?, Cursor::new(whole(input)?));
        read().map_err(|cause| OpenError::new(name, cause))
    }

    /// A save may replace the data files after the root file was read. That changes the root file
    /// first, so one that is still the same vouches for them.
    fn open_stf(&self, path: &Path) -> Result<Document, Cause> {
        const ATTEMPTS: usize = 8;
        for _ in 0..ATTEMPTS {
            let root = fs::read(path)?;
            let document = self.decode(path, Format::Stf, Cursor::new(&root));
            if fs::read(path)? == root {
                return document;
            }
        }
        Err(Cause::Changing)
    }

    fn decode(
        &self,
        path: &Path,
        format: Format,
        input: impl Read + Seek,
    ) -> Result<Document, Cause> {
        check_lux(self.import.lux).and(self.import.metadata.check()).map_err(Cause::Options)?;
        let mut document = match format {
            Format::Stf => stf::read(path, &whole(input)?)?,
            Format::Text => text::read(path, whole(input)?)?,
            Format::Json => json::read(path, input)?,
            Format::Scene => {
                // Its lights have no unit.
                let settings = Settings { lux: None, ..self.import.clone() };
                scenegraph::read(path, &whole(input)?, &settings)?
            }
            Format::OpenFlight => openflight::read(path, whole(input)?, &self.import)?,
            // The content tells the two apart.
            Format::Gltf | Format::Glb => gltf::read::read(path, &whole(input)?, &self.import)?,
        };
        document.note_faults();
        Ok(if self.links { follow_links(document) } else { document })
    }
}

pub(crate) fn check_lux(lux: Option<f64>) -> Result<(), String> {
    match lux {
        Some(lux) if !lux.is_normal() || lux < 0.0 => {
            Err(format!("the lux must be a number above 0, not {lux}"))
        }
        _ => Ok(()),
    }
}

fn whole(mut input: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.read_to_end(&mut bytes)?;
    Ok(bytes)
}
