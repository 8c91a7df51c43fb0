//! The light points that an eye sees, as glowing discs.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3};

use super::canvas::{Canvas, Colour};
use super::plan::Plan;
use crate::light::points::Sighting;
use crate::render::View;

/// The `light_diameter` of a point that states none, and the least and the most that is drawn. All
/// are in pixels, as the DRM's is.
const USUAL_DIAMETER: f64 = 2.0;
const DIAMETERS: [f64; 2] = [3.0, 64.0];
/// The lux at the eye that is drawn faintest, and brightest. They are fixed, so that two pictures can
/// be compared.
const LUX: [f64; 2] = [1e-6, 1e-2];
/// How many times as far as the disc its halo reaches.
const HALO: f64 = 2.5;

#[derive(Default)]
pub(super) struct Sight {
    /// Of the points that are seen, in the view.
    pub places: Vec<DVec3>,
    /// One for each of those.
    discs: Vec<Disc>,
    /// How many others there are, by their reason.
    pub unseen: BTreeMap<&'static str, usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Disc {
    colour: Colour,
    /// In pixels.
    radius: f64,
    /// From 0 to 1.
    strength: f64,
}

impl Disc {
    /// For the key.
    pub const SAMPLE: Self = Self { colour: Colour::ONE, radius: 2.5, strength: 1.0 };

    /// `None` if the point is not seen.
    fn new(sighting: &Sighting<'_>) -> Option<Self> {
        let colour = Colour::from(sighting.colour()?);
        let strength = match sighting.lux() {
            Some(lux) => (lux / LUX[0]).log(LUX[1] / LUX[0]),
            None => 0.75 * sighting.intensity()?,
        };
        let strength = strength.clamp(0.0, 1.0);
        let stated =
            sighting.point.properties().map(|it| it.light_diameter()).filter(|&it| it > 0.0);
        let diameter = stated.unwrap_or(USUAL_DIAMETER) * (1.5 + strength);
        Some(Self {
            colour: colour * (0.65 + 0.6 * strength).min(1.0),
            radius: diameter.clamp(DIAMETERS[0], DIAMETERS[1]) / 2.0,
            strength,
        })
    }

    pub fn draw_halo(self, canvas: &mut Canvas, at: DVec2) {
        let reach = HALO * self.radius;
        canvas.wash(at, reach, self.colour, |offset| {
            0.5 * self.strength * (1.0 - offset.length() / reach).max(0.0).powi(2)
        });
    }

    pub fn draw(self, canvas: &mut Canvas, at: DVec2) {
        canvas.shape(at, self.radius + 1.0, self.colour, |offset| offset.length() - self.radius);
    }
}

impl Sight {
    pub fn new(view: &View<'_>, sightings: &[Sighting<'_>]) -> Self {
        let mut sight = Self::default();
        for sighting in sightings {
            match sighting.position().zip(Disc::new(sighting)) {
                Some((position, disc)) => {
                    sight.places.push(view.local(position.into()));
                    sight.discs.push(disc);
                }
                None => *sight.unseen.entry(sighting.reason.name()).or_default() += 1,
            }
        }
        sight
    }

    /// How many points there are, seen or not.
    pub fn count(&self) -> usize {
        self.places.len() + self.unseen.values().sum::<usize>()
    }

    /// Draws them over the scene, since the observer has judged what hides them. Gives how many are
    /// on the plot.
    pub fn draw(&self, plot: &mut Canvas, plan: Plan) -> usize {
        let mut placed: Vec<_> = (self.places.iter().zip(&self.discs))
            .filter_map(|(&point, disc)| Some((plan.nearness(point), plan.place(point)?, disc)))
            .collect();
        placed.sort_by(|a, b| a.0.total_cmp(&b.0));
        // No halo tints a neighbour's disc, so red stays red beside white.
        placed.iter().for_each(|&(_, at, disc)| disc.draw_halo(plot, at));
        placed.iter().for_each(|&(_, at, disc)| disc.draw(plot, at));
        placed.len()
    }
}
