//! Images as PNG.

use png::{BitDepth, ColorType};
use rustc_hash::FxHashMap;

use super::omissions::{Omission, Omissions};
use super::stage::{Alpha, Image, Texture};
use crate::graph::{Handle, Object};
use crate::scene::Texels;
use crate::schema::Class;

/// Encodes each Image once.
#[derive(Default)]
pub(super) struct Textures {
    pub images: Vec<Image>,
    known: FxHashMap<Handle, Option<(usize, Alpha)>>,
}

impl Textures {
    /// The texture of an Image Mapping Function, if its Image can be carried.
    pub fn of(&mut self, function: Object<'_>, omissions: &mut Omissions) -> Option<Texture> {
        let source = function.associate(Class::Image);
        omissions.consume(function);
        let encoded = source.and_then(|source| {
            *self.known.entry(source.handle()).or_insert_with(|| {
                let (png, alpha) = encode(source)?;
                self.images.push(Image { name: source.text("name").into_owned(), png });
                Some((self.images.len() - 1, alpha))
            })
        });
        let Some((image, alpha)) = encoded else {
            omissions.note(Omission::ImageFormat, source.unwrap_or(function).handle());
            return None;
        };
        source.inspect(|&source| omissions.consume(source));
        let method = function.label("image_mapping_method");
        if method == Some("BLEND") || method == Some("DECAL") && alpha != Alpha::Opaque {
            omissions.note(Omission::MappingMethod, function.handle());
        }
        Some(Texture {
            image,
            repeats: ["image_wrap_s", "image_wrap_t"].map(|it| function.label(it) != Some("CLAMP")),
            // A decal's alpha shows the colour beneath it, not what is behind the surface.
            alpha: if method == Some("DECAL") { Alpha::Opaque } else { alpha },
        })
    }
}

/// The first MIP level, if it is flat and PNG can hold its channels in 8 or 16 bits.
fn encode(image: Object<'_>) -> Option<(Vec<u8>, Alpha)> {
    let source = Texels::of(image).ok()?;
    let (channels, is_rgb) = (&source.components, image.label("colour_model") == Some("RGB"));
    let (depth, bytes, full) = match channels.iter().map(|channel| channel.bits).max()? {
        ..=8 => (BitDepth::Eight, 1, u8::MAX.into()),
        9..=16 => (BitDepth::Sixteen, 2, u16::MAX),
        _ => return None,
    };
    let kind = match (channels.len(), source.alpha()) {
        (1, None) => ColorType::Grayscale,
        (2, _) => ColorType::GrayscaleAlpha,
        (3, _) if is_rgb => ColorType::Rgb,
        (4, _) if is_rgb => ColorType::Rgba,
        _ => return None,
    };
    let mut texels = Vec::with_capacity(source.width * source.height * channels.len() * bytes);
    let mut alpha = Alpha::Opaque;
    for (x, y) in (0..source.height).flat_map(|y| (0..source.width).map(move |x| (x, y))) {
        let mut last = full;
        for &channel in channels {
            last = (f64::from(full) * source.share(channel, x, y)).round() as u16;
            texels.extend(&last.to_be_bytes()[2 - bytes..]);
        }
        if last < full && channels.len().is_multiple_of(2) {
            alpha = alpha.max(if last == 0 { Alpha::Cutout } else { Alpha::Blended });
        }
    }

    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, source.width as u32, source.height as u32);
    encoder.set_color(kind);
    encoder.set_depth(depth);
    let mut writer = encoder.write_header().ok()?;
    writer.write_image_data(&texels).and_then(|()| writer.finish()).ok()?;
    Some((png, alpha))
}
