//! The light at each sample, and the colour that stands for it.

use glam::{DVec3, DVec4};

use super::canvas::{Canvas, Colour, rgb};
use super::plan::Plan;
use super::raster::{self, Band, Hit, Mark, SAMPLES};
use super::relief::Relief;
use super::shown::Shown;
use crate::light::{Emitter, Light};
use crate::render::View;
use crate::space::bounds;

/// Where there is no geometry.
pub(super) const VOID: Colour = rgb(0x05060a);
/// An unlit surface that is black, and one that is white.
const UNLIT: [Colour; 2] = [rgb(0x0d1128), rgb(0x3c5080)];
/// The faintest light shows as this grey, so that it passes for neither of those.
const FAINTEST: f64 = 0.14;
/// The least count of each class, its name, and its colour from the viridis scale.
pub(super) const COUNTS: [(usize, &str, Colour); 6] = [
    (1, "1", rgb(0x31688e)),
    (2, "2", rgb(0x21918c)),
    (3, "3", rgb(0x35b779)),
    (4, "4", rgb(0x6ece58)),
    (5, "5-8", rgb(0xb5de2b)),
    (9, "9+", rgb(0xfde725)),
];

/// Quantiles of the lit samples, each with the most that automatic exposure may bring it to: the
/// middle one is half bright, unless that would burn out the highlights.
const METERING: [(f64, f64); 2] = [(0.5, 0.8), (0.95, 4.0)];
/// The most samples that share one search for the lights near them.
const RUN: usize = 32;
/// Neighbours that are this many pixels apart in depth do not share one.
const LEAP: f64 = 16.0;

#[derive(Clone, Copy)]
pub(super) enum Scale {
    Colour {
        exposure: f64,
    },
    Count,
    /// For a scene without lights.
    Own {
        brightness: f64,
        /// The lowest and highest of the terrain that is tinted by its height.
        heights: Option<[f64; 2]>,
    },
}

pub(super) struct Shader<'v> {
    view: &'v View<'v>,
    shown: &'v Shown<'v>,
    /// Only in a scene without lights.
    pub relief: Option<Relief<'v>>,
}

#[derive(Clone, Copy)]
struct Lamp<'v> {
    light: &'v Light<'v>,
    emitter: &'v Emitter,
    /// Its ambient and its diffuse colour.
    colours: [DVec3; 2],
}

/// The light on one sample.
#[derive(Clone, Copy, Default)]
struct Lit {
    count: usize,
    /// The colour of the surface there.
    own: DVec3,
    reflected: DVec3,
}

impl<'v> Shader<'v> {
    pub fn new(shown: &'v Shown<'v>) -> Self {
        let view = shown.view;
        Self { view, shown, relief: view.lights().is_empty().then(|| Relief::new(view)).flatten() }
    }

    /// Metered on a small picture. It has two digits, so the one in the legend can be typed back.
    /// `brightness` is 1 for surfaces that are the subject.
    pub fn exposure(&self, plan: Plan, brightness: f64) -> f64 {
        let levels = |band: Band<'_>| {
            let mut levels = Vec::new();
            self.light(band.plan, &band.hits, |_, hit, lit| {
                // Strokes keep their width in pixels, so here they would count for too much.
                if let Mark::Surface(_) = hit.mark {
                    levels.push(lit.reflected.max_element());
                }
            });
            levels.retain(|level| level.is_normal());
            levels
        };
        let mut levels = raster::bands(self.shown, plan.coarser(plan.width / 256), levels).concat();
        if levels.is_empty() {
            return 1.0;
        }
        let [middle, high] = METERING.map(|(quantile, most)| {
            let rank = (levels.len() as f64 * quantile) as usize;
            most / *levels.select_nth_unstable_by(rank, f64::total_cmp).1
        });
        let exposure = middle.min(high) * brightness;
        format!("{exposure:.1e}").parse().unwrap_or(exposure)
    }

    pub fn paint(&self, plan: Plan, scale: Scale) -> Canvas {
        let pixels = |band: Band<'_>| {
            let mut sums = vec![VOID * SAMPLES as f64; band.hits.len() / SAMPLES];
            for (line, hits) in band.lines.clone().zip(band.hits.chunks(plan.width)) {
                let sums = &mut sums[(line - band.lines.start) / SAMPLES * plan.width..];
                self.light(plan, hits, |x, hit, lit| {
                    let at = [x, line / SAMPLES];
                    let colour = self
                        .terrain(scale, hit)
                        .or_else(|| scale.colour(lit, hit.mark))
                        .unwrap_or_else(|| unlit(lit.own, hit.mark, at));
                    let dimming = if let Mark::Rim = hit.mark { 0.5 } else { 1.0 };
                    sums[x] += colour * dimming - VOID;
                });
            }
            Canvas::of(plan.width, sums.into_iter().map(|sum| sum / SAMPLES as f64))
        };
        let bands = raster::bands(self.shown, plan, pixels);
        bands.into_iter().fold(Canvas::of(plan.width, []), Canvas::above)
    }

    /// The colour of a hit on terrain, in a scene without lights.
    fn terrain(&self, scale: Scale, hit: &Hit<'_>) -> Option<Colour> {
        let (Scale::Own { brightness, .. }, Mark::Surface(normal)) = (scale, hit.mark) else {
            return None;
        };
        let colour = self.relief.as_ref()?.colour(hit, normal)?;
        Some((colour * brightness).clamp(Colour::ZERO, Colour::ONE))
    }

    /// Calls `take` with each hit's index, the hit, and the light on it.
    fn light(&self, plan: Plan, hits: &[Option<Hit<'_>>], mut take: impl FnMut(usize, &Hit, Lit)) {
        let lighting = self.view.query.lighting;
        let scope = |hit: &Hit<'_>| lighting.scope(hit.mesh.placed.branch);
        let are_close = |a: &Option<Hit<'_>>, b: &Option<Hit<'_>>| match (a, b) {
            (Some(a), Some(b)) => {
                scope(a) == scope(b)
                    && a.point.distance(b.point) < LEAP * plan.metres_per_pixel(a.point)
            }
            _ => a.is_none() && b.is_none(),
        };
        let (mut end, mut near, mut points) = (0, Vec::new(), Vec::new());
        for run in hits.chunk_by(are_close).flat_map(|run| run.chunks(RUN)) {
            let start = end;
            end += run.len();
            let Some(first) = &run[0] else { continue };
            points.clear();
            points.extend(run.iter().flatten().map(|hit| hit.in_scene(self.view)));
            let around = bounds::around(points.iter().copied());
            near.clear();
            near.extend(lighting.near(first.mesh.placed.branch, around).map(|(light, emitter)| {
                let colours = [light.colours().ambient, light.colours().diffuse].map(DVec3::from);
                Lamp { light, emitter, colours }
            }));
            for ((index, hit), &point) in (start..).zip(run.iter().flatten()).zip(&points) {
                let texel = matches!(hit.mark, Mark::Surface(_))
                    .then(|| self.shown.texel(hit.mesh, hit.simplex, hit.point));
                let own = texel.flatten().map_or_else(|| hit.member().colour, DVec4::truncate);
                take(index, hit, self.lit(point, hit.mark, own, &near));
            }
        }
    }

    /// With shadows, diffuse light needs a free way to the side that is seen. Ambient light does not.
    fn lit(&self, point: DVec3, mark: Mark, own: DVec3, lamps: &[Lamp<'_>]) -> Lit {
        let lighting = self.view.query.lighting;
        let visible = |lamp: &Lamp<'_>| {
            let way = lamp.emitter.way_from(point);
            match mark {
                Mark::Surface(normal) if normal.dot(self.view.turned(way.towards)) <= 0.0 => 0.0,
                _ => lighting.visible(lamp.light, way).unwrap_or(0.0),
            }
        };
        let mut lit = Lit { own, ..Lit::default() };
        for lamp in lamps {
            let Some(factor) = lamp.emitter.factor_at(point) else { continue };
            let ([ambient, diffuse], share) =
                (lamp.colours, if lighting.has_shadows() { visible(lamp) } else { 1.0 });
            lit.count += usize::from(share > 0.0);
            lit.reflected += ((ambient + diffuse * share) * own).max(DVec3::ZERO) * factor;
        }
        lit
    }
}

impl Scale {
    /// None if no light reaches the sample.
    fn colour(self, lit: Lit, mark: Mark) -> Option<Colour> {
        match self {
            Scale::Own { brightness, .. } => {
                let relief = if let Mark::Surface(normal) = mark {
                    0.2 * (normal.y - normal.x + normal.z - 1.0)
                } else {
                    0.0
                };
                Some((lit.own * brightness * (1.0 + relief)).clamp(Colour::ZERO, Colour::ONE))
            }
            Scale::Colour { exposure } => (lit.count > 0 || lit.reflected != DVec3::ZERO)
                .then(|| tone(lit.reflected * exposure)),
            Scale::Count => COUNTS.iter().rfind(|class| class.0 <= lit.count).map(|class| class.2),
        }
    }
}

/// Light has no cap, so it nears white as film does, and never clips.
pub(super) fn tone(exposed: DVec3) -> Colour {
    1.0 - (1.0 - FAINTEST) * (-exposed).exp()
}

/// Hatched, since a blue light could give any plain colour. It keeps a trace of the surface's own
/// colour and relief, so that a runway can be made out in the dark.
pub(super) fn unlit(own: Colour, mark: Mark, [x, y]: [usize; 2]) -> Colour {
    let relief = match mark {
        Mark::Surface(normal) => 1.0 + 0.55 * (normal.y - normal.x),
        Mark::Stroke => 1.6,
        Mark::Rim => 1.0,
    };
    let hatch = if (x + y) % 6 == 0 { 1.3 } else { 1.0 };
    (UNLIT[0] + (UNLIT[1] - UNLIT[0]) * own.clamp(Colour::ZERO, Colour::ONE)) * relief * hatch
}
