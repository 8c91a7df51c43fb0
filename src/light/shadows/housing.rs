//! Lamps that are shut in by their own housing, and so light nothing.

use std::f64::consts::PI;

use glam::DVec3;
use indexmap::IndexMap;

use crate::light::{Light, Lighting, State};
use crate::scene::{Blockers, Hit};
use crate::space::Ray;
use crate::wording::{Count, Flag, Rounded};

/// In metres. An enclosure that reaches further than this from the light is a room.
const HOUSING: f64 = 2.0;
const DIRECTIONS: u32 = 200;

impl Lighting<'_> {
    /// A light that is placed many times is named once.
    pub(super) fn housed_lights(&self) -> impl Iterator<Item = String> {
        let mut housed = IndexMap::new();
        for light in self.lights().iter().filter(|light| light.state() == State::On) {
            if let Some(hit) = self.housing(light) {
                housed.entry(light.source()).or_insert((hit, 0)).1 += 1;
            }
        }
        housed.into_iter().map(|(source, (hit, count))| {
            let placements = if count > 1 { format!(" ({})", Count(count, "placement")) } else { String::new() };
            format!(
                "{source}{placements} lights nothing outside its housing, such as {}; {} {} lets its light out",
                hit.blocker(self.scene()),
                Flag::Option("Shadows::near"),
                Rounded((hit.distance * 12.0).ceil() / 10.0),
            )
        })
    }

    /// If every way out of a light is blocked close to it, the hit that is furthest from it.
    fn housing(&self, light: &Light<'_>) -> Option<Hit> {
        let ((blockers, caster), emitter) = (self.caster(light)?, light.emitter.as_ref().ok()?);
        let position = emitter.ranged()?.position;
        let sphere = (0..DIRECTIONS).map(|step| {
            let z = 1.0 - (2.0 * f64::from(step) + 1.0) / f64::from(DIRECTIONS);
            let (sine, cosine) = (f64::from(step) * PI * (3.0 - 5f64.sqrt())).sin_cos();
            DVec3::new(cosine, sine, 0.0) * (1.0 - z * z).sqrt() + DVec3::Z * z
        });
        let ways = light.direction().map(DVec3::from).into_iter().chain(sphere);
        let mut furthest = None::<Hit>;
        for along in ways.filter(|&along| emitter.factor_at(position + along * 1e-3).is_some()) {
            let line = Blockers::line(position, along, HOUSING, 0.0);
            let hit = blockers
                .nearest(caster.scene, &Ray { from: line.from.max(caster.near), ..line })?;
            furthest = furthest.filter(|it| it.distance >= hit.distance).or(Some(hit));
        }
        furthest
    }
}
