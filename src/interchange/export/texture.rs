//! Images as PNG.

use png::ColorType;
use rustc_hash::FxHashMap;

use super::omissions::{Omission, Omissions};
use super::stage::{Alpha, Image, Texture};
use crate::graph::{Bulk, Handle, Object};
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

/// The first MIP level, if it is flat and has 8 bits for each of the channels that PNG knows.
fn encode(image: Object<'_>) -> Option<(Vec<u8>, Alpha)> {
    const RGBA: [&str; 4] =
        ["colour_coordinate_1", "colour_coordinate_2", "colour_coordinate_3", "alpha"];
    let is_rgb = image.label("colour_model") == Some("RGB");
    let (kind, channels) = match image.label("image_signature")? {
        "123COLOUR" if is_rgb => (ColorType::Rgb, &RGBA[..3]),
        "123COLOUR_ALPHA" if is_rgb => (ColorType::Rgba, &RGBA[..]),
        "LUMINANCE" => (ColorType::Grayscale, &["luminance"][..]),
        "LUMINANCE_AND_ALPHA" => (ColorType::GrayscaleAlpha, &["luminance", "alpha"][..]),
        _ => return None,
    };
    let is_bytes = image.label("component_data_type") == Some("UNSIGNED_INTEGER")
        && channels.iter().all(|channel| image.integer(&format!("bits_of_{channel}")) == Some(8));
    let extents = image.field("mip_extents_array")?.elements().next().filter(|_| is_bytes)?;
    let size = |name| u32::try_from(extents.get(name)?.as_i64()?).ok();
    let (width, height) = (size("size_horizontal")?, size("size_vertical")?);

    let bulk = image.bulk().ok()??;
    let Bulk::Image(levels) = &*bulk else { return None };
    let sizes = [width as usize, height as usize, channels.len()];
    let texels = from_top_left(levels.first()?.as_ref()?, sizes, image.label("scan_direction")?)?;
    let alphas = texels.chunks(channels.len()).map(|texel| match texel[texel.len() - 1] {
        u8::MAX => Alpha::Opaque,
        0 => Alpha::Cutout,
        _ => Alpha::Blended,
    });
    let alpha = if channels.ends_with(&["alpha"]) { alphas.max()? } else { Alpha::Opaque };

    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, width, height);
    encoder.set_color(kind);
    let mut writer = encoder.write_header().ok()?;
    writer.write_image_data(&texels).and_then(|()| writer.finish()).ok()?;
    Some((png, alpha))
}

/// Puts texels in rows that run right, from the top down. A scan direction names the way that
/// neighbouring texels run, and then the way that their lines do.
fn from_top_left(texels: &[u8], [width, height, depth]: [usize; 3], scan: &str) -> Option<Vec<u8>> {
    if width.checked_mul(height)?.checked_mul(depth)? != texels.len() || texels.is_empty() {
        return None;
    }
    let (leftward, upward) = (scan.contains("LEFT"), scan.contains("UP"));
    let in_columns = scan.starts_with("UP") || scan.starts_with("DOWN");
    let mut ordered = Vec::with_capacity(texels.len());
    for row in 0..height {
        for column in 0..width {
            let x = if leftward { width - 1 - column } else { column };
            let y = if upward { height - 1 - row } else { row };
            let index = if in_columns { x * height + y } else { y * width + x };
            ordered.extend_from_slice(&texels[index * depth..][..depth]);
        }
    }
    Some(ordered)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_scan_direction_gives_the_same_picture() {
        for (scan, texels) in [
            ("RIGHT_DOWN", b"abcdef"),
            ("RIGHT_UP", b"defabc"),
            ("LEFT_DOWN", b"cbafed"),
            ("LEFT_UP", b"fedcba"),
            ("DOWN_RIGHT", b"adbecf"),
            ("DOWN_LEFT", b"cfbead"),
            ("UP_RIGHT", b"daebfc"),
            ("UP_LEFT", b"fcebda"),
        ] {
            assert_eq!(from_top_left(texels, [3, 2, 1], scan).unwrap(), b"abcdef", "{scan}");
        }
        assert_eq!(from_top_left(b"abcde", [3, 2, 1], "RIGHT_UP"), None);
    }
}
