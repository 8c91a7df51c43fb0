//! What is uppermost, or nearest to the eye, at each sample of the plot.

use std::ops::Range;

use glam::{DVec2, DVec3};
use rayon::prelude::*;

use super::plan::{Plan, Projection};
use super::shown::Shown;
use crate::light::Row;
use crate::render::View;
use crate::render::mesh::{Member, PlacedMesh};
use crate::space::planar::nearest_share;
use crate::space::{Ray, Simplex};

/// Each row of pixels is crossed by this many lines, and each line samples every pixel once.
pub(super) const SAMPLES: usize = 4;
/// How far into its pixel each line's sample is: a rotated grid, which suits near-upright edges.
const OFFSETS: [f64; SAMPLES] = [0.375, 0.875, 0.125, 0.625];
/// Rows of pixels in one task.
const BAND: usize = 16;

// Half the width, in pixels, of things that have no area from above.
const POINT_RADIUS: f64 = 2.5;
const LINE_RADIUS: f64 = 1.0;
const WALL_RADIUS: f64 = 0.6;
/// The width of the dark rim that sets those off from ground of their own colour.
const RIM: f64 = 0.8;
/// A triangle is a wall if its unit normal rises less than this.
const WALL_RISE: f64 = 0.02;
/// Heights that differ by less than this share of the scene's size are the same.
const COPLANAR: f64 = 1e-6;
/// The most times that a low angle of sight multiplies that.
const GRAZING: f64 = 100.0;

#[derive(Clone, Copy)]
pub(super) struct Hit<'v> {
    pub mesh: &'v PlacedMesh<'v>,
    pub simplex: usize,
    /// On the primitive, in the view.
    pub point: DVec3,
    pub mark: Mark,
    nearness: f64,
}

#[derive(Clone, Copy)]
pub(super) enum Mark {
    /// With the unit normal of the side that is seen.
    Surface(DVec3),
    /// Of a point, a line or a wall.
    Stroke,
    Rim,
}

/// A few whole rows of pixels, with a depth buffer of their own.
pub(super) struct Band<'v> {
    pub plan: Plan,
    /// Of samples, counted from the top of the plot.
    pub lines: Range<usize>,
    /// Line by line.
    pub hits: Vec<Option<Hit<'v>>>,
    tolerance: f64,
}

/// Draws the bands on all cores, and gives what `finish` makes of each, from the top down.
pub(super) fn bands<'v, T: Send>(
    shown: &'v Shown<'v>,
    plan: Plan,
    finish: impl Fn(Band<'v>) -> T + Sync,
) -> Vec<T> {
    let view = shown.view;
    let lines = |corners: &[DVec3]| {
        let [low, high] = plan.span(corners);
        first_line(low.y - POINT_RADIUS - RIM)..first_line(high.y + POINT_RADIUS + RIM)
    };
    let extents: Vec<_> =
        shown.meshes.par_iter().map(|it| lines(&view.corners(it.placed))).collect();
    let tolerance = COPLANAR * view.bounds[0].distance(view.bounds[1]);
    let draw = |top: usize| {
        let own = top * SAMPLES..(top + BAND).min(plan.height) * SAMPLES;
        let meets = |lines: Range<usize>| lines.start < own.end && own.start < lines.end;
        let hits = vec![None; own.len() * plan.width];
        let mut band = Band { plan, hits, lines: own.clone(), tolerance };
        for (mesh, _) in shown.meshes.iter().zip(&extents).filter(|it| meets(it.1.clone())) {
            for index in mesh.pieces().filter(|it| meets(lines(&it.1))).flat_map(|it| it.0) {
                let simplex = mesh.simplex(index);
                if meets(lines(simplex.corners())) && !is_light_point(mesh, index, &simplex) {
                    let holes = shown.holes(mesh, index);
                    let is_hole = |point| holes.as_ref().is_some_and(|holes| holes(point));
                    plan.parts(&simplex).for_each(|part| band.draw((mesh, index), &part, is_hole));
                }
            }
        }
        finish(band)
    };
    (0..plan.height).into_par_iter().step_by(BAND).with_max_len(1).map(draw).collect()
}

/// A Point or Line that stands for light points is drawn only as those.
#[inline]
fn is_light_point(mesh: &PlacedMesh<'_>, index: usize, simplex: &Simplex) -> bool {
    !matches!(simplex, Simplex::Triangle(_))
        && mesh.lighting.scene().is_light_point(mesh.row(mesh.mesh.member(index)).path)
}

impl<'v> Hit<'v> {
    pub fn member(&self) -> &'v Member {
        self.mesh.mesh.member(self.simplex)
    }

    pub fn row(&self) -> Row<'v> {
        self.mesh.row(self.member())
    }

    /// Where it is in the scene. On thinned terrain it is moved up or down to the true ground,
    /// which would otherwise shadow it.
    pub fn in_scene(&self, view: &View<'_>) -> DVec3 {
        let (point, up) = (view.in_scene(self.point), view.compass.axes.z_axis);
        let is_moved = view.patches.thinning.is_some_and(|it| it.step > 1)
            && view.query.lighting.has_shadows()
            && self.mesh.is_terrain();
        let Some(Ok(shape)) = is_moved.then(|| self.row().shape()) else { return point };
        let length = 2.0 * shape.bounds()[0].distance(shape.bounds()[1]);
        let start = point + up * length / 2.0;
        let line = Ray { start, along: -up, from: 0.0, to: length, length };
        shape.first_crossing(&line).map_or(point, |depth| start - up * depth)
    }
}

/// A mesh, and the index of one of its simplices.
type Source<'v> = (&'v PlacedMesh<'v>, usize);

impl<'v> Band<'v> {
    fn draw(&mut self, source: Source<'v>, simplex: &Simplex, is_hole: impl Fn(DVec3) -> bool) {
        // Points and lines are raised by their radius, so that sloping ground does not bury them.
        match *simplex {
            Simplex::Point([at]) => self.stroke(source, [at; 2], POINT_RADIUS, POINT_RADIUS),
            Simplex::Segment(ends) => self.stroke(source, ends, LINE_RADIUS, LINE_RADIUS),
            Simplex::Triangle(corners @ [a, b, c]) => {
                let normal = (b - a).cross(c - a).normalize_or_zero();
                let facing = match self.plan.projection {
                    Projection::Perspective(camera) => normal.dot(camera.eye - a),
                    Projection::Overhead(_) => {
                        if normal.z.abs() < WALL_RISE {
                            simplex
                                .edges()
                                .for_each(|it| self.stroke(source, it, WALL_RADIUS, 0.0));
                        }
                        normal.z
                    }
                };
                self.fill(source, corners, normal * facing.signum(), is_hole);
            }
        }
    }

    fn fill(
        &mut self,
        (mesh, simplex): Source<'v>,
        corners: [DVec3; 3],
        normal: DVec3,
        is_hole: impl Fn(DVec3) -> bool,
    ) {
        let mut corners = corners.map(|point| (self.plan.pixel(point), self.plan.even(point)));
        // Neighbours then walk a shared edge the same way, so no sample falls between them.
        corners.sort_by(|a, b| a.0.y.total_cmp(&b.0.y));
        let [top, middle, bottom] = corners;
        for line in self.within(lines_near([top.0.y, bottom.0.y], 0.0)) {
            let y = line_y(line);
            let crossing = |from: (DVec2, DVec3), to: (DVec2, DVec3)| {
                let share = (y - from.0.y) / (to.0.y - from.0.y);
                (from.0.x + (to.0.x - from.0.x) * share, from.1.lerp(to.1, share))
            };
            let long = crossing(top, bottom);
            let short =
                if y < middle.0.y { crossing(top, middle) } else { crossing(middle, bottom) };
            let (left, right) = if long.0 < short.0 { (long, short) } else { (short, long) };
            let step = (right.1 - left.1) / (right.0 - left.0);
            for (column, x) in self.columns(line, left.0..right.0) {
                let point = self.plan.point(left.1 + step * (x - left.0));
                let nearness = self.plan.nearness(point);
                if !is_hole(point) {
                    self.put(
                        line,
                        column,
                        Hit { mesh, simplex, point, mark: Mark::Surface(normal), nearness },
                    );
                }
            }
        }
    }

    /// Each sample near the segment shows the segment's nearest point, or an upright one's top.
    /// `radius` and `lift` are in pixels.
    fn stroke(
        &mut self,
        (mesh, simplex): Source<'v>,
        [from, to]: [DVec3; 2],
        radius: f64,
        lift: f64,
    ) {
        let [a, b] = [from, to].map(|end| self.plan.pixel(end));
        let (along, top) = (b - a, f64::from(self.plan.nearness(to) > self.plan.nearness(from)));
        let [from, to] = [from, to].map(|end| self.plan.even(end));
        let (is_upright, reach) = (along.length_squared() < 1e-6, radius + RIM);
        for line in self.within(lines_near([a.y, b.y], reach)) {
            let y = line_y(line);
            let x_at = |y: f64| a.x + along.x * ((y - a.y) / along.y).clamp(0.0, 1.0);
            let [p, q] = if along.y == 0.0 { [a.x, b.x] } else { [y - reach, y + reach].map(x_at) };
            for (column, x) in self.columns(line, p.min(q) - reach..p.max(q) + reach) {
                let offset = DVec2::new(x, y) - a;
                let share = if is_upright { top } else { nearest_share(DVec2::new(x, y), [a, b]) };
                let point = self.plan.point(from.lerp(to, share));
                let lift = lift * self.plan.metres_per_pixel(point);
                // A rim is a little lower, so that it does not cut into the next stroke.
                let (mark, lift) = match offset.distance(along * share) {
                    distance if distance <= radius => (Mark::Stroke, lift),
                    distance if distance <= reach => (Mark::Rim, lift - 2.0 * self.tolerance),
                    _ => continue,
                };
                let nearness = self.plan.nearness(point) + lift;
                self.put(line, column, Hit { mesh, simplex, point, mark, nearness });
            }
        }
    }

    /// Rows come in the file's order, so in one plane the later or nested one wins.
    fn put(&mut self, line: usize, column: usize, hit: Hit<'v>) {
        let slack = match (&self.plan.projection, hit.mark) {
            (Projection::Overhead(it), _) if hit.point.z > it.ceiling + self.tolerance => return,
            // At a low angle, a small step off a plane is a long one along the line of sight.
            (Projection::Perspective(it), Mark::Surface(normal)) => {
                self.tolerance * (-hit.nearness / normal.dot(it.eye - hit.point)).min(GRAZING)
            }
            _ => self.tolerance,
        };
        let sample = &mut self.hits[(line - self.lines.start) * self.plan.width + column];
        if sample.is_none_or(|known| hit.nearness >= known.nearness - slack) {
            *sample = Some(hit);
        }
    }

    fn within(&self, lines: Range<usize>) -> Range<usize> {
        lines.start.max(self.lines.start)..lines.end.min(self.lines.end)
    }

    /// The samples of a line that lie in a span, each with its x.
    fn columns(&self, line: usize, span: Range<f64>) -> impl Iterator<Item = (usize, f64)> + use<> {
        let offset = OFFSETS[line % SAMPLES];
        let [start, end] = [span.start, span.end].map(|x| (x - offset).ceil() as usize);
        (start..end.min(self.plan.width)).map(move |column| (column, column as f64 + offset))
    }
}

fn line_y(line: usize) -> f64 {
    (line as f64 + 0.5) / SAMPLES as f64
}

/// The lines between two heights, and `margin` beyond.
fn lines_near([a, b]: [f64; 2], margin: f64) -> Range<usize> {
    first_line(a.min(b) - margin)..first_line(a.max(b) + margin)
}

/// The first that is at or below a height.
#[inline]
fn first_line(y: f64) -> usize {
    (y * SAMPLES as f64 - 0.5).ceil() as usize
}
