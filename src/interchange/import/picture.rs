//! Image files: PNG, JPEG, TIFF, TGA, BMP, DDS and SGI. Each is measured before it is decoded.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Cursor, Seek};
use std::path::PathBuf;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};
use image_extras::sgi::SgiDecoder;

use super::raster::Raster;
use crate::graph::{Loss, Treatment};
use crate::limits::{IMAGE_BYTES, PastLimit};

const SGI_MAGIC: &[u8] = b"\x01\xda";

/// What a decoder may take for its tables and for metadata, whatever the image's size.
const DECODER_BYTES: u64 = 64 << 20;

/// An image that a scene refers to, not yet decoded.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Picture {
    /// The name of its Image. It is not blank.
    pub name: String,
    /// How the scene refers to it, for messages.
    pub reference: String,
    pub source: PictureSource,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) enum PictureSource {
    Bytes(Vec<u8>),
    File(PathBuf),
    /// Why the reader could not find it.
    Absent(String),
}

#[derive(Debug)]
pub(crate) enum PictureError {
    /// This refuses the whole import.
    TooLarge(PastLimit),
    /// This loses only the texture.
    Unreadable(String),
}

impl PictureSource {
    /// The bytes that it will take once decoded, from its header alone.
    pub fn measure(&self) -> Result<u64, PictureError> {
        Ok(self.decoder()?.total_bytes())
    }

    pub fn decode(&self) -> Result<Raster, PictureError> {
        Ok(DynamicImage::from_decoder(self.decoder()?)?.into())
    }

    fn decoder(&self) -> Result<Box<dyn ImageDecoder + '_>, PictureError> {
        let decoder = match self {
            Self::Bytes(bytes) => decoder(Cursor::new(bytes), None)?,
            Self::File(path) => {
                let about = fs::metadata(path)?;
                // Opening a pipe could wait for ever.
                if !about.is_file() {
                    return Err(PictureError::Unreadable("it is not a regular file".into()));
                }
                IMAGE_BYTES.admit(about.len()).map_err(PictureError::TooLarge)?;
                decoder(BufReader::new(File::open(path)?), ImageFormat::from_path(path).ok())?
            }
            Self::Absent(cause) => return Err(PictureError::Unreadable(cause.clone())),
        };
        IMAGE_BYTES.admit(decoder.total_bytes()).map_err(PictureError::TooLarge)?;
        match decoder.total_bytes() {
            0 => Err(PictureError::Unreadable("it has no texels".into())),
            _ => Ok(decoder),
        }
    }
}

/// The content decides the format. TGA has no signature, so it is known only by being `named`.
fn decoder<'r>(
    mut input: impl BufRead + Seek + 'r,
    named: Option<ImageFormat>,
) -> Result<Box<dyn ImageDecoder + 'r>, PictureError> {
    if input.fill_buf()?.starts_with(SGI_MAGIC) {
        return Ok(Box::new(SgiDecoder::new(input)?));
    }
    let (mut reader, mut limits) = (ImageReader::new(input), Limits::default());
    limits.max_alloc = Some(2 * IMAGE_BYTES.get() + DECODER_BYTES);
    reader.limits(limits);
    named.into_iter().for_each(|format| reader.set_format(format));
    Ok(Box::new(reader.with_guessed_format()?.into_decoder()?))
}

impl Picture {
    /// The loss of one that is [`PictureError::Unreadable`].
    pub fn loss(&self, cause: &str) -> Loss {
        let message = format!("the image is left out, so its faces have no texture: {cause}");
        Loss::new("texture", Treatment::Dropped, Some(self.reference.clone()), message)
    }
}

impl From<ImageError> for PictureError {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::Limits(_) => Self::TooLarge(IMAGE_BYTES.passed()),
            _ => Self::Unreadable(error.to_string().trim_end().into()),
        }
    }
}

impl From<io::Error> for PictureError {
    fn from(error: io::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}
