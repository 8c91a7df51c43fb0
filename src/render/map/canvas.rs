//! Pixels, and smooth shapes and text on them.

use std::io::{self, Write};
use std::ops::Range;

use glam::{DVec2, DVec3};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use crate::space::planar::distance_to_segment;
use crate::wording::Safe;

/// Red, green and blue as a screen shows them, from 0 to 1.
pub(super) type Colour = DVec3;

pub(super) const fn rgb(hex: u32) -> Colour {
    let [_, red, green, blue] = hex.to_be_bytes();
    DVec3::new(red as f64 / 255.0, green as f64 / 255.0, blue as f64 / 255.0)
}

#[derive(Clone, Copy)]
pub(super) struct Font {
    pub weight: FontWeight,
    pub height: RasterHeight,
    pub colour: Colour,
}

/// Whatever is drawn beyond its edges is dropped.
pub(super) struct Canvas {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Font {
    pub fn width(self, text: &str) -> usize {
        text.chars().count() * get_raster_width(self.weight, self.height)
    }

    /// A file's text, with what the font lacks escaped, and cut short if it is wider than `room`.
    pub fn fit(self, text: &str, room: usize) -> String {
        let spelled = |c: char| match get_raster(c, self.weight, self.height) {
            Some(_) => c.to_string(),
            None => c.escape_unicode().to_string(),
        };
        let text: String = Safe(text).to_string().chars().map(spelled).collect();
        if self.width(&text) <= room {
            return text;
        }
        let kept = room.saturating_sub(self.width("...")) / self.width(" ");
        text.chars().take(kept).chain("...".chars()).collect()
    }
}

impl Canvas {
    /// The pixels go row by row.
    pub fn of(width: usize, pixels: impl IntoIterator<Item = Colour>) -> Self {
        Self { width, pixels: pixels.into_iter().map(bytes).collect() }
    }

    pub fn plain(width: usize, height: usize, colour: Colour) -> Self {
        Self { width, pixels: vec![bytes(colour); width * height] }
    }

    /// Both have the same width.
    pub fn above(mut self, lower: Self) -> Self {
        self.pixels.extend(lower.pixels);
        self
    }

    pub fn rectangle(
        &mut self,
        columns: Range<usize>,
        rows: Range<usize>,
        colour: impl Fn([usize; 2]) -> Colour,
    ) {
        for at in rows.flat_map(|y| columns.clone().map(move |x| [x, y])) {
            self.blend(at, colour(at), 1.0);
        }
    }

    /// Fills where `distance`, of an offset from `centre`, is negative. That is within `reach`.
    pub fn shape(
        &mut self,
        centre: DVec2,
        reach: f64,
        colour: Colour,
        distance: impl Fn(DVec2) -> f64,
    ) {
        self.wash(centre, reach, colour, |offset| (0.5 - distance(offset)).clamp(0.0, 1.0));
    }

    /// A segment that is on the canvas, with round ends. `radius` is half its width.
    pub fn line(&mut self, [from, to]: [DVec2; 2], radius: f64, colour: Colour) {
        // In short pieces, so that few pixels off the line are visited.
        let pieces = (from.distance(to) / 6.0).ceil().max(1.0);
        let half = (to - from) / pieces / 2.0;
        for piece in 0..pieces as usize {
            let centre = from + half * (2 * piece + 1) as f64;
            self.shape(centre, half.length() + radius + 1.0, colour, |offset| {
                distance_to_segment(offset, [-half, half]) - radius
            });
        }
    }

    /// Tints each pixel within `reach` of `centre` by the `opacity` at its offset.
    pub fn wash(
        &mut self,
        centre: DVec2,
        reach: f64,
        colour: Colour,
        opacity: impl Fn(DVec2) -> f64,
    ) {
        let around = |middle: f64| (middle - reach) as usize..=(middle + reach) as usize;
        for [x, y] in around(centre.y).flat_map(|y| around(centre.x).map(move |x| [x, y])) {
            let offset = DVec2::new(x as f64, y as f64) + 0.5 - centre;
            self.blend([x, y], colour, opacity(offset));
        }
    }

    /// From its top left corner.
    pub fn text(&mut self, [left, top]: [usize; 2], font: Font, text: &str) {
        let glyphs = text.chars().filter_map(|c| get_raster(c, font.weight, font.height));
        for (index, glyph) in glyphs.enumerate() {
            for (y, row) in (top..).zip(glyph.rows()) {
                for (x, &ink) in (left + index * glyph.width()..).zip(row) {
                    self.blend([x, y], font.colour, f64::from(ink) / 255.0);
                }
            }
        }
    }

    fn blend(&mut self, [x, y]: [usize; 2], colour: Colour, opacity: f64) {
        if let Some(pixel) = self.pixels.get_mut(y * self.width + x).filter(|_| x < self.width) {
            *pixel = bytes((DVec3::from(pixel.map(f64::from)) / 255.0).lerp(colour, opacity));
        }
    }

    pub fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        let height = self.pixels.len() / self.width;
        let mut encoder = png::Encoder::new(out, self.width as u32, height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        Ok(writer.finish()?)
    }
}

fn bytes(colour: Colour) -> [u8; 3] {
    colour.to_array().map(|part| (part * 255.0).round() as u8)
}

/// From an arrowhead that points along the unit vector `way`, with its tip at `size`.
/// It is negative inside.
pub(super) fn distance_to_arrowhead(point: DVec2, way: DVec2, size: f64) -> f64 {
    let [tip, barb, notch] = [DVec2::X, DVec2::new(-0.8, 0.7), DVec2::new(-0.45, 0.0)];
    let point = DVec2::new(way.dot(point), way.perp_dot(point).abs()) / size;
    let edges = [[tip, barb], [barb, notch]];
    let is_inside = edges.iter().all(|&[from, to]| (to - from).perp_dot(point - from) > 0.0);
    let [side, back] = edges.map(|edge| distance_to_segment(point, edge));
    side.min(back) * if is_inside { -size } else { size }
}
