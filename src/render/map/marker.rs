//! The marks that stand for lights. The shape tells the kind, and the fill tells the state.

use std::f64::consts::SQRT_2;

use glam::DVec2;

use super::canvas::{Canvas, Colour, distance_to_arrowhead, rgb};
use super::overhead::Overhead;
use super::plan::Plan;
use crate::light::{Light, State};
use crate::render::View;
use crate::space::planar::distance_to_segment;

const ON: Colour = rgb(0xfff6d8);
pub(super) const OFF: Colour = rgb(0xa9b6cc);
const INVALID: Colour = rgb(0xff5c8a);
/// A spot whose direction has less than this across the map points up or down.
const UPRIGHT: f64 = 0.1;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Symbol {
    Positional,
    /// It points along a unit vector of the picture.
    Spot(DVec2),
    UprightSpot,
    Infinite,
    Invalid,
}

#[derive(Clone, Copy)]
pub(super) struct Marker {
    pub symbol: Symbol,
    pub is_on: bool,
    /// On the plot. An Infinite Light is nowhere, and an invalid one may be.
    at: Option<DVec2>,
}

/// The scene's lights, but for those that stand outside the plot.
pub(super) struct Markers {
    pub all: Vec<Marker>,
    radius: f64,
}

impl Markers {
    pub fn new(view: &View<'_>, plan: Plan, overhead: &Overhead) -> Self {
        let all = view.lights().iter().map(|light| Marker::new(view, plan, overhead, light));
        let all: Vec<_> = all.filter(|marker| marker.at.is_none_or(|at| plan.holds(at))).collect();
        // The more there are, the smaller they get, so as not to hide the light itself.
        let spacing = (plan.size().element_product() / all.len() as f64).sqrt();
        Self { all, radius: (spacing / 40.0).clamp(1.2, 5.0) }
    }

    pub fn draw(&self, plot: &mut Canvas) {
        // Faults go last, so that nothing covers them.
        let (invalid, valid): (Vec<&Marker>, _) =
            self.all.iter().partition(|marker| marker.symbol == Symbol::Invalid);
        for marker in valid.into_iter().chain(invalid) {
            if let Some(at) = marker.at {
                marker.symbol.draw(plot, at, self.radius, marker.is_on);
            }
        }
    }
}

impl Marker {
    fn new(view: &View<'_>, plan: Plan, overhead: &Overhead, light: &Light<'_>) -> Self {
        let symbol = match (light.state(), light.position(), light.direction()) {
            (State::Invalid, ..) => Symbol::Invalid,
            (_, None, _) => Symbol::Infinite,
            (_, _, None) => Symbol::Positional,
            (_, _, Some(direction)) => match overhead.across(view.turned(direction.into())) {
                across if across.length() < UPRIGHT => Symbol::UprightSpot,
                across => Symbol::Spot(across.normalize()),
            },
        };
        let at = view.place_of(light).map(|place| plan.pixel(place));
        Self { symbol, is_on: light.state() == State::On, at }
    }
}

impl Symbol {
    /// It has a dark rim, to show on any ground.
    pub fn draw(self, canvas: &mut Canvas, at: DVec2, radius: f64, is_on: bool) {
        let (colour, least, is_hollow) = match self {
            Symbol::Invalid => (INVALID, 4.0, false),
            _ if is_on => (ON, 0.0, false),
            Symbol::Infinite => (OFF / 2.0, 0.0, false),
            _ => (OFF, 2.2, true),
        };
        let radius = radius.max(least);
        let distance = |offset: DVec2| {
            let distance = self.distance(offset / radius) * radius;
            if is_hollow { distance.abs() - 0.55 } else { distance }
        };
        let (reach, rim) = (2.0 * radius + 3.0, (radius / 4.0).min(1.0));
        canvas.shape(at, reach, Colour::ZERO, |offset| distance(offset) - rim);
        canvas.shape(at, reach, colour, distance);
    }

    /// From its outline at a radius of 1. It is negative inside.
    fn distance(self, point: DVec2) -> f64 {
        let folded = point.abs();
        match self {
            Symbol::Positional => point.length() - 1.0,
            Symbol::Spot(way) => distance_to_arrowhead(point, way, 1.8),
            Symbol::UprightSpot => (folded.element_sum() - 1.4) / SQRT_2,
            Symbol::Infinite => {
                let octant = DVec2::new(folded.max_element(), folded.min_element());
                let ray = |way: DVec2| distance_to_segment(octant, [DVec2::ZERO, 1.55 * way]) - 0.1;
                (point.length() - 0.85).min(ray(DVec2::X)).min(ray(DVec2::ONE / SQRT_2))
            }
            Symbol::Invalid => distance_to_segment(folded, [DVec2::ZERO, DVec2::ONE]) - 0.3,
        }
    }
}
