//! Images as PNG.

use std::io::{self, Write};

use png::{BitDepth, ColorType};

use super::{ExtractError, Notes};
use crate::graph::{Document, Object};
use crate::scene::{Texels, time_text};
use crate::schema::Class;
use crate::wording::Count;

/// An Image, with its MIP levels.
#[derive(Clone, Copy, Debug)]
pub struct Image<'a>(Object<'a>);

impl<'a> Image<'a> {
    /// Every Image of a document.
    pub fn all(document: &'a Document) -> Vec<Self> {
        document.transmittal().objects_of(Class::Image).map(Self).collect()
    }

    /// The Image object.
    pub fn object(&self) -> Object<'a> {
        self.0
    }

    /// The texels across, up and deep of each level, the largest first.
    pub fn levels(&self) -> impl Iterator<Item = [usize; 3]> + 'a {
        self.0.level_sizes()
    }

    /// Writes one level, counted from 0, with its top row first. The slices of a 3D image stand one
    /// below another.
    ///
    /// # Errors
    /// If the level is missing or damaged, PNG cannot hold its texels, or `out` fails.
    pub fn write_png(&self, level: usize, out: impl Write) -> Result<Notes, ExtractError> {
        let levels = self.levels().count();
        if level >= levels {
            let levels = Count(levels, "level");
            return Err(self.error(format_args!("it has {levels} from 0, and no level {level}")));
        }
        let texels = Texels::level(self.0, level).map_err(|cause| self.error(cause))?;
        let signature = self.0.label("image_signature").unwrap_or_default();
        let components = &texels.components[..];
        let (colour, is_picture) = match components.len() {
            1 => (ColorType::Grayscale, false),
            2 if texels.alpha().is_some() => (ColorType::GrayscaleAlpha, false),
            2 | 3 => (ColorType::Rgb, signature == "123COLOUR"),
            4 => (ColorType::Rgba, true),
            count => {
                let cause = format!("a texel of {signature} has {count} numbers, and PNG holds 4");
                return Err(self.error(cause));
            }
        };
        let is_wide = components.iter().any(|it| it.bits > 8);
        let most = if is_wide { u16::MAX.into() } else { f64::from(u8::MAX) };
        let are_codes = texels.are_codes();
        let samples = |x, y| match is_picture {
            true => texels.rgba(x, y).map(|share| (most * share).round()),
            false => std::array::from_fn(|at| match components.get(at) {
                Some(&component) if are_codes => texels.value(component, x, y),
                Some(&component) => (most * texels.share(component, x, y)).round(),
                None => 0.0,
            }),
        };

        let rows = texels.height * texels.slices;
        let [width, height] = [texels.width, rows].map(|side| side.try_into().unwrap_or(u32::MAX));
        let mut encoder = png::Encoder::new(out, width, height);
        encoder.set_color(colour);
        encoder.set_depth(if is_wide { BitDepth::Sixteen } else { BitDepth::Eight });
        let mut writer = encoder.write_header().map_err(io::Error::from)?;
        let (mut stream, mut row) = (writer.stream_writer().map_err(io::Error::from)?, Vec::new());
        for y in 0..rows {
            row.clear();
            for sample in
                (0..texels.width).flat_map(|x| samples(x, y).into_iter().take(colour.samples()))
            {
                if !(0.0..=most).contains(&sample) || sample.fract() != 0.0 {
                    let cause = format!("its {signature} texels hold {sample}, which PNG cannot");
                    return Err(self.error(cause));
                }
                row.extend(&(sample as u16).to_be_bytes()[usize::from(!is_wide)..]);
            }
            stream.write_all(&row)?;
        }
        stream.finish().map_err(io::Error::from)?;
        writer.finish().map_err(io::Error::from)?;

        let is_rounded = texels.is_deep() && !are_codes;
        let rounded = is_rounded.then(|| format!("{}: its texels are rounded to 16 bits", self.0));
        Ok(Notes { warnings: rounded.into_iter().collect(), gaps: Vec::new() })
    }

    /// The time that it is for.
    pub(crate) fn time(&self) -> Option<String> {
        self.0.component(Class::TimeConstraintsData).map(time_text).filter(|it| !it.is_empty())
    }

    fn error(&self, cause: impl std::fmt::Display) -> ExtractError {
        ExtractError::new(self.0, cause)
    }
}
