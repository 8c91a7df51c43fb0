//! The textures of a picture's surfaces, decoded once and at a size that it can hold.

use glam::{DVec2, DVec3, DVec4};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::graph::{Handle, Object, Transmittal};
use crate::scene::{Surface, Texels};
use crate::schema::Class;
use crate::space::Simplex;

/// The Images of a transmittal share so many texels alike.
const TEXELS: usize = 1 << 23;

pub(super) struct Coats {
    pub bitmaps: Vec<Bitmap>,
    pub warnings: IndexSet<String>,
    by_image: FxHashMap<Handle, Option<usize>>,
    most_texels: usize,
}

pub(super) struct Bitmap {
    pub size: [usize; 2],
    /// Red, green, blue and alpha, row by row from the bottom up.
    pub texels: Vec<[u8; 4]>,
    has_holes: bool,
}

/// How a bitmap lies on a surface.
#[derive(Clone, Copy)]
pub(super) struct Coat {
    /// An index into [`Coats::bitmaps`].
    pub bitmap: usize,
    /// What its colours are multiplied by.
    pub tint: DVec3,
    /// Across and up. Otherwise it is clamped.
    pub repeats: [bool; 2],
    /// Whether its alpha lets what is behind show.
    pub has_holes: bool,
}

impl Coats {
    pub fn new(transmittal: &Transmittal) -> Self {
        let most_texels = TEXELS / transmittal.objects_of(Class::Image).count().max(1);
        let (bitmaps, warnings, by_image) = Default::default();
        Self { bitmaps, warnings, by_image, most_texels: most_texels.max(1) }
    }

    /// A surface's texture, and the coordinates of the corners of each of its simplices.
    pub fn of(&mut self, surface: &Surface<'_>) -> Option<(Coat, Vec<[DVec2; 3]>)> {
        let (function, image) = surface.mapping_function().zip(surface.image())?;
        let vertices = surface.vertices();
        let uvs = |simplex| {
            let Simplex::Triangle(corners) = simplex else { return None };
            let [a, b, c] = corners.map(|it| Some(DVec2::from(vertices.at(it)?.uv?)));
            Some([a?, b?, c?])
        };
        let uvs = surface.shape.simplices().map(uvs).collect::<Option<_>>()?;
        let (bitmap, method) = (self.bitmap(image)?, function.label("image_mapping_method"));
        let tint = surface.diffuse().filter(|_| !matches!(method, Some("REPLACE" | "DECAL")));
        let coat = Coat {
            bitmap,
            tint: tint.unwrap_or(DVec3::ONE),
            repeats: ["image_wrap_s", "image_wrap_t"].map(|it| function.label(it) != Some("CLAMP")),
            // A decal's alpha shows the colour beneath it, and not what is behind the surface.
            has_holes: self.bitmaps[bitmap].has_holes && method != Some("DECAL"),
        };
        Some((coat, uvs))
    }

    /// The nearest texel, tinted, and its alpha.
    pub fn colour(&self, coat: &Coat, uv: DVec2) -> DVec4 {
        let Bitmap { size, texels, .. } = &self.bitmaps[coat.bitmap];
        let [x, y] = [0, 1].map(|axis| {
            let share = if coat.repeats[axis] { uv[axis].rem_euclid(1.0) } else { uv[axis] };
            ((share * size[axis] as f64) as usize).min(size[axis] - 1)
        });
        DVec4::from(texels[y * size[0] + x].map(f64::from)) / 255.0 * coat.tint.extend(1.0)
    }

    fn bitmap(&mut self, image: Object<'_>) -> Option<usize> {
        *self.by_image.entry(image.handle()).or_insert_with(|| {
            let warn = |cause| self.warnings.insert(format!("{image} is not drawn, since {cause}"));
            let texels = Texels::of(image).map_err(warn).ok()?;
            self.bitmaps.push(Bitmap::new(&texels, self.most_texels));
            Some(self.bitmaps.len() - 1)
        })
    }
}

impl Bitmap {
    /// It keeps every texel, or every second or fourth, as fit.
    fn new(source: &Texels<'_>, most: usize) -> Self {
        let mut size = [source.width, source.height];
        while size[0] * size[1] > most {
            size = size.map(|side| side.div_ceil(2));
        }
        let places = (0..size[1]).rev().flat_map(|y| (0..size[0]).map(move |x| (x, y)));
        let texel = |(x, y)| {
            let rgba = source.rgba(x * source.width / size[0], y * source.height / size[1]);
            rgba.map(|share| (255.0 * share).round() as u8)
        };
        let texels: Vec<_> = places.map(texel).collect();
        Self { size, has_holes: texels.iter().any(|it| it[3] < u8::MAX), texels }
    }
}
