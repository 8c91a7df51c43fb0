//! The marks that stand for light points on a map: squares, so that none passes for a light.

use glam::DVec2;
use rustc_hash::FxHashSet;

use super::canvas::{Canvas, Colour};
use super::marker::{OFF, Symbol};
use super::plan::Plan;
use crate::light::State;
use crate::light::points::LightPoints;
use crate::render::View;

/// Half the side of a square, in pixels, where there is room.
pub(super) const LARGEST: f64 = 2.5;
/// A smaller square has no room for a hole.
const LEAST_HOLLOW: f64 = 1.8;
/// Crosses do not shrink and would blot each other out, so a cell this many pixels wide has one.
const CROSS_CELL: f64 = 10.0;

#[derive(Clone, Copy)]
pub(super) struct Square {
    pub state: State,
    pub colour: Colour,
}

/// The light points, but for those that stand outside the plot.
pub(super) struct Squares {
    /// Each with its pixel. An invalid point may be nowhere.
    all: Vec<(Square, Option<DVec2>)>,
    half_side: f64,
}

impl Squares {
    pub fn new(view: &View<'_>, plan: Plan, points: &LightPoints<'_>) -> Self {
        let all = points.iter().map(|point| {
            let colour = point.primary().rgb.into();
            let at = point.position().map(|position| plan.pixel(view.local(position.into())));
            (Square { state: point.state(), colour }, at)
        });
        let all: Vec<_> = all.filter(|(_, at)| at.is_none_or(|at| plan.holds(at))).collect();
        let spacing = (plan.size().element_product() / all.len() as f64).sqrt();
        Self { all, half_side: (spacing / 12.0).clamp(0.6, LARGEST) }
    }

    pub fn count(&self, state: State) -> usize {
        self.all.iter().filter(|(square, _)| square.state == state).count()
    }

    pub fn draw(&self, plot: &mut Canvas) {
        let placed = |state| {
            let all = self.all.iter().filter(move |(square, _)| square.state == state);
            all.filter_map(|&(square, at)| Some((square, at?)))
        };
        // With the rims first, a close row reads as a line of its colour.
        for state in [State::Off, State::On] {
            placed(state).for_each(|(square, at)| square.draw_rim(plot, at, self.half_side));
            placed(state).for_each(|(square, at)| square.draw(plot, at, self.half_side));
        }
        // Faults go last, so that nothing covers them.
        let mut crossed = FxHashSet::default();
        for (square, at) in placed(State::Invalid) {
            if crossed.insert((at / CROSS_CELL).as_uvec2()) {
                square.draw(plot, at, self.half_side);
            }
        }
    }
}

impl Square {
    /// It shows the square on any ground. A crowd has none, or it would hide the ground.
    fn draw_rim(self, canvas: &mut Canvas, at: DVec2, half_side: f64) {
        let outer = half_side + (half_side - 0.6).min(1.0);
        canvas.shape(at, outer + 1.0, Colour::ZERO, |offset| offset.abs().max_element() - outer);
    }

    pub fn draw(self, canvas: &mut Canvas, at: DVec2, half_side: f64) {
        let distance = |offset: DVec2| offset.abs().max_element() - half_side;
        let reach = half_side + 1.0;
        match self.state {
            State::On => canvas.shape(at, reach, self.colour, distance),
            State::Invalid => Symbol::Invalid.draw(canvas, at, half_side, false),
            _ if half_side < LEAST_HOLLOW => canvas.shape(at, reach, OFF * 0.7, distance),
            _ => canvas.shape(at, reach, OFF, |offset| (distance(offset) + 0.4).abs() - 0.4),
        }
    }
}
