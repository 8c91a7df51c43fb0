//! Illuminance in false colours, with a contour line between each two bands.

use super::canvas::{Canvas, Colour, rgb};
use super::plan::Plan;
use super::raster::{self, Band, Mark, SAMPLES};
use super::shade::{VOID, unlit};
use super::shown::Shown;
use crate::light::illuminance::{Meter, Site};

/// From the inferno scale, the darkest first. The first is for all light below the lowest level.
pub(super) const COLOURS: [Colour; 10] = [
    rgb(0x2b0b57),
    rgb(0x4f0d6c),
    rgb(0x721a6e),
    rgb(0x952667),
    rgb(0xb73557),
    rgb(0xd54a41),
    rgb(0xed6925),
    rgb(0xfa9407),
    rgb(0xfac62d),
    rgb(0xf6fa96),
];

const CONTOUR: Colour = rgb(0x14101c);
/// Of points, lines and walls, which have no upper side to measure.
const OUTLINE: Colour = rgb(0x9aa3b8);

/// The share of the lit pixels that may lie above the highest level, so that a glint does not set it.
const HIGHLIGHTS: f64 = 0.005;

/// The lux at which each band but the first begins: 1, 2 or 5 times a power of ten, rising.
#[derive(Clone, Copy)]
pub(super) struct Levels(pub [f64; COLOURS.len() - 1]);

#[derive(Clone, Copy, Default)]
struct Pixel {
    /// `None` where no surface is seen.
    lux: Option<f32>,
    /// How many of its samples see nothing, and how many a point, a line or a wall.
    void: u8,
    strokes: u8,
}

pub(super) fn paint<'l>(
    shown: &'l Shown<'l>,
    plan: Plan,
    meter: &Meter<'l>,
    top: Option<f64>,
) -> (Canvas, Levels) {
    let view = shown.view;
    // Rays are dear, so only one sample of a pixel is measured.
    let measure = |band: Band<'l>| {
        let mut pixels = vec![Pixel::default(); band.hits.len() / SAMPLES];
        let (mut measured, mut sites) = (Vec::new(), Vec::new());
        for (at, hit) in band.hits.iter().enumerate() {
            let index = at / plan.width / SAMPLES * plan.width + at % plan.width;
            let pixel = &mut pixels[index];
            match hit.map(|hit| (hit, hit.mark)) {
                None => pixel.void += 1,
                Some((_, Mark::Stroke | Mark::Rim)) => pixel.strokes += 1,
                Some(_) if pixel.lux.is_some() => {}
                Some((hit, Mark::Surface(normal))) => {
                    let (path, normal) = (hit.row().path, view.compass.axes * normal);
                    let site = Site {
                        point: hit.in_scene(view),
                        normal,
                        branch: path.branch,
                        path: Some(path),
                        area: 0.0,
                    };
                    pixel.lux = Some(0.0);
                    measured.push(index);
                    sites.push(site);
                }
            }
        }
        for (index, reading) in measured.into_iter().zip(meter.read(sites)) {
            pixels[index].lux = Some(reading.lux() as f32);
        }
        pixels
    };
    let pixels = raster::bands(shown, plan, measure).concat();
    let levels = Levels::up_to(top.unwrap_or_else(|| brightest(&pixels)));

    let band = |at: usize| pixels.get(at).and_then(|pixel| Some(levels.band(pixel.lux?.into())));
    let colours = pixels.iter().enumerate().map(|(at, pixel)| {
        let [x, y] = [at % plan.width, at / plan.width];
        let neighbours =
            [(x + 1 < plan.width).then(|| band(at + 1)).flatten(), band(at + plan.width)];
        let surface = match band(at) {
            None => VOID,
            Some(own) if neighbours.into_iter().flatten().any(|other| other != own) => CONTOUR,
            Some(Some(band)) => COLOURS[band],
            Some(None) => unlit(Colour::splat(0.5), Mark::Surface(glam::DVec3::Z), [x, y]),
        };
        let [void, strokes] =
            [pixel.void, pixel.strokes].map(|count| f64::from(count) / SAMPLES as f64);
        VOID * void + OUTLINE * strokes + surface * (1.0 - void - strokes)
    });
    (Canvas::of(plan.width, colours), levels)
}

fn brightest(pixels: &[Pixel]) -> f64 {
    let mut lit: Vec<_> =
        pixels.iter().filter_map(|pixel| pixel.lux).filter(|lux| lux.is_normal()).collect();
    let rank = (lit.len() as f64 * (1.0 - HIGHLIGHTS)) as usize;
    if lit.is_empty() {
        100.0
    } else {
        (*lit.select_nth_unstable_by(rank, f32::total_cmp).1).into()
    }
}

impl Levels {
    /// The highest is the last that is not above `lux`.
    fn up_to(lux: f64) -> Self {
        let level = |step: i32| {
            format!("{}e{}", [1, 2, 5][step.rem_euclid(3) as usize], step.div_euclid(3))
                .parse()
                .unwrap_or(0.0)
        };
        let first = 3 * lux.log10().floor() as i32;
        let last = (first..first + 4).rfind(|&step| level(step) <= lux).unwrap_or(first);
        Self(std::array::from_fn(|at| level(last + at as i32 + 2 - COLOURS.len() as i32)))
    }

    /// An index into [`COLOURS`], or `None` for no light at all.
    fn band(self, lux: f64) -> Option<usize> {
        (lux > 0.0).then(|| self.0.partition_point(|&level| level <= lux))
    }
}
