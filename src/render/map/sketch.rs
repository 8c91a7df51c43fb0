//! The marks that stand for features on a map. They lie over all surfaces.

use glam::{DVec2, DVec3};

use super::canvas::{Canvas, Colour, rgb};
use super::plan::Plan;
use crate::render::View;
use crate::scene::FeatureShape;

/// From the middle of a point's triangle to its sides, in pixels, where there is room.
pub(super) const LARGEST: f64 = 2.6;
/// Half the width of a line, and of its dark rim.
const STROKE: [f64; 2] = [0.8, 1.6];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Point,
    Linear,
    Areal,
}

/// Draws the view's features, and counts those of each kind that meet the plot.
pub(super) fn draw(view: &View<'_>, plan: Plan, plot: &mut Canvas) -> [(Kind, usize); 3] {
    let pixel = |&point: &DVec3| plan.pixel(view.local(point));
    let (mut points, mut segments, mut counts) = (Vec::new(), Vec::new(), [0; 3]);
    for shape in &view.features.shapes {
        let (kind, chains) = match shape {
            FeatureShape::Point(point) => {
                points.extend(Some(pixel(point)).filter(|&at| plan.holds(at)));
                continue;
            }
            FeatureShape::Lines(lines) => (Kind::Linear, std::slice::from_ref(lines)),
            FeatureShape::Faces(faces) => (Kind::Areal, &faces[..]),
        };
        let known = segments.len();
        let ends = chains.iter().flatten().flat_map(|chain| chain.array_windows::<2>());
        let shown = ends.filter_map(|ends| clipped(ends.each_ref().map(pixel), plan.size()));
        segments.extend(shown.map(|ends| (kind, ends)));
        counts[kind as usize] += usize::from(segments.len() > known);
    }
    counts[Kind::Point as usize] = points.len();

    segments.iter().for_each(|&(_, ends)| plot.line(ends, STROKE[1], Colour::ZERO));
    for kind in [Kind::Areal, Kind::Linear] {
        let own = segments.iter().filter(|it| it.0 == kind);
        own.for_each(|&(_, ends)| plot.line(ends, STROKE[0], kind.colour()));
    }
    let spacing = (plan.size().element_product() / points.len() as f64).sqrt();
    let size = (spacing / 16.0).clamp(0.6, LARGEST);
    points.iter().for_each(|&at| triangle(plot, at, size + (size - 0.6).min(1.0), Colour::ZERO));
    points.iter().for_each(|&at| triangle(plot, at, size, Kind::Point.colour()));
    [Kind::Point, Kind::Linear, Kind::Areal].map(|kind| (kind, counts[kind as usize]))
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Point => "point feature",
            Self::Linear => "linear feature",
            Self::Areal => "areal feature",
        }
    }

    fn colour(self) -> Colour {
        rgb(match self {
            Self::Point => 0x4fe3e3,
            Self::Linear => 0xff9d3c,
            Self::Areal => 0xd58bff,
        })
    }

    /// Its sample in the key.
    pub fn draw(self, canvas: &mut Canvas, centre: DVec2) {
        let corners: &[[f64; 2]] = match self {
            Self::Point => return triangle(canvas, centre, LARGEST + 0.5, self.colour()),
            Self::Linear => &[[-9.0, 4.0], [-3.0, -3.0], [3.0, 3.0], [9.0, -4.0]],
            Self::Areal => &[[-8.0, -5.0], [8.0, -5.0], [8.0, 5.0], [-8.0, 5.0], [-8.0, -5.0]],
        };
        for ends in corners.array_windows::<2>() {
            canvas.line(ends.map(|it| centre + DVec2::from(it)), STROKE[0], self.colour());
        }
    }
}

/// It points up, so that it passes for neither a light nor a light point.
fn triangle(canvas: &mut Canvas, at: DVec2, size: f64, colour: Colour) {
    let slope = DVec2::new(0.75f64.sqrt(), -0.5);
    canvas.shape(at, 2.0 * size + 1.0, colour, |offset| {
        offset.with_x(offset.x.abs()).dot(slope).max(offset.y) - size
    });
}

/// The part of a segment that is on a plot of this size.
fn clipped([from, to]: [DVec2; 2], size: DVec2) -> Option<[DVec2; 2]> {
    let (along, mut enters, mut leaves) = (to - from, 0.0, 1.0);
    for axis in 0..2 {
        if along[axis] != 0.0 {
            let [a, b] = [0.0, size[axis]].map(|side| (side - from[axis]) / along[axis]);
            (enters, leaves) = (a.min(b).max(enters), a.max(b).min(leaves));
        } else if !(0.0..=size[axis]).contains(&from[axis]) {
            return None;
        }
    }
    let end = |share: f64| (from + along * share).clamp(DVec2::ZERO, size);
    (enters <= leaves).then(|| [enters, leaves].map(end))
}
