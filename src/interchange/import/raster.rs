//! A decoded picture, and the changes to its texels that stand in for fields that the DRM lacks.

use image::{ColorType, DynamicImage};

/// Texels as an Image stores them: in rows from the bottom, with the high byte of a number first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Raster {
    pub width: usize,
    pub height: usize,
    /// 1 to 4: grey or RGB, and then any alpha.
    pub channels: usize,
    /// The bytes of one channel, 1 or 2.
    pub depth: usize,
    pub bytes: Vec<u8>,
}

impl From<DynamicImage> for Raster {
    fn from(image: DynamicImage) -> Self {
        let mut image = match image.color() {
            ColorType::Rgb32F => image.into_rgb16().into(),
            ColorType::Rgba32F => image.into_rgba16().into(),
            _ => image,
        };
        image.apply_orientation(image::metadata::Orientation::FlipVertical);
        let (width, height) = (image.width() as usize, image.height() as usize);
        let channels = usize::from(image.color().channel_count());
        let depth = usize::from(image.color().bytes_per_pixel()) / channels;
        let mut bytes = image.into_bytes();
        if depth == 2 {
            let numbers = bytes.as_chunks_mut().0.iter_mut();
            numbers.for_each(|number| *number = u16::from_ne_bytes(*number).to_be_bytes());
        }
        Self { width, height, channels, depth, bytes }
    }
}

impl Raster {
    pub fn has_alpha(&self) -> bool {
        self.channels.is_multiple_of(2)
    }

    /// Whether any texel lets light through.
    pub fn is_translucent(&self) -> bool {
        let (size, colour) = self.texel_bytes();
        let mut alphas = self.bytes.chunks(size).flat_map(|texel| &texel[colour..]);
        alphas.any(|&byte| byte != u8::MAX)
    }

    pub(super) fn drop_alpha(&mut self) {
        let (size, colour) = self.texel_bytes();
        self.bytes = self.bytes.chunks(size).flat_map(|texel| &texel[..colour]).copied().collect();
        self.channels = colour / self.depth;
    }

    /// Makes texels clear if their alpha is below `least` 65,535ths, and otherwise opaque. Returns
    /// how many that changes.
    pub(super) fn cut_out(&mut self, least: u32) -> usize {
        let ((size, colour), mut changed) = (self.texel_bytes(), 0);
        for alpha in self.bytes.chunks_mut(size).map(|texel| &mut texel[colour..]) {
            let Some((&high, &low)) = alpha.first().zip(alpha.last()) else { break };
            let cut = if u32::from(u16::from_be_bytes([high, low])) < least { 0 } else { u8::MAX };
            changed += usize::from([high, low] != [cut; 2]);
            alpha.fill(cut);
        }
        changed
    }

    /// Adds its mirror image to the right, above, or both.
    pub(super) fn mirror(&mut self, [across, up]: [bool; 2]) {
        let (size, _) = self.texel_bytes();
        if across {
            let rows = self.bytes.chunks(self.width * size);
            let texels = rows.flat_map(|row| row.chunks(size).chain(row.rchunks(size)));
            self.bytes = texels.flatten().copied().collect();
            self.width *= 2;
        }
        if up {
            let row = self.width * size;
            for y in (0..self.height).rev() {
                self.bytes.extend_from_within(y * row..(y + 1) * row);
            }
            self.height *= 2;
        }
    }

    /// The bytes of a texel, and how many of them come before its alpha.
    fn texel_bytes(&self) -> (usize, usize) {
        let size = self.channels * self.depth;
        (size, size - usize::from(self.has_alpha()) * self.depth)
    }
}
