//! Takes many readings together. Sites that are close look at a light along much the same way, so
//! they are sorted into bundles, and each bundle takes one light at a time.
//!
//! A reading adds its lights in their order, so it is the same whatever it is taken with.

use super::{Meter, Reading, Site};
use crate::space::{BUNDLE, bounds};

/// A bundle is split if more lights are near it than this, and than twice those at one of its sites.
const FEW_LIGHTS: usize = 16;

impl<'l> Meter<'l> {
    /// A reading at each site, in their order.
    pub(crate) fn read(&self, sites: impl IntoIterator<Item = Site<'l>>) -> Vec<Reading<'l>> {
        let lighting = self.query.lighting;
        let mut readings: Vec<_> =
            sites.into_iter().map(|site| Reading { site, lux: 0.0, ambient: 0.0 }).collect();
        let scope = |Reading { site, .. }: &Reading<'l>| {
            (
                lighting.scene().branch(site.branch).scene,
                site.path.map(|_| lighting.scope(site.branch)),
            )
        };
        let mut sorted: Vec<_> = readings.iter_mut().collect();
        sorted.sort_by_key(|reading| scope(reading));
        sorted.chunk_by_mut(|a, b| scope(a) == scope(b)).for_each(|alike| self.divide(alike));
        readings
    }

    /// Halves some readings of one scope along their longest side, until they are bundles.
    fn divide(&self, readings: &mut [&mut Reading<'l>]) {
        let around @ [low, high] = bounds::around(readings.iter().map(|it| it.site.point));
        let mut half = readings.len().div_ceil(2 * BUNDLE) * BUNDLE;
        if readings.len() <= BUNDLE {
            let first = &readings[0].site;
            let near = self.lights_near(first, around);
            if near.len() <= FEW_LIGHTS
                || readings.len() == 1
                || near.len() <= 2 * self.lights_near(first, [first.point; 2]).len()
            {
                return self.add_lights(&near, readings);
            }
            half = readings.len() / 2;
        }
        let axis = (high - low).max_position();
        readings
            .select_nth_unstable_by(half, |a, b| a.site.point[axis].total_cmp(&b.site.point[axis]));
        let (before, after) = readings.split_at_mut(half);
        self.divide(before);
        self.divide(after);
    }

    fn add_lights(&self, lights: &[usize], bundle: &mut [&mut Reading<'l>]) {
        let (mut ways, mut facing, mut shares) =
            (Vec::with_capacity(bundle.len()), Vec::with_capacity(bundle.len()), [0.0; BUNDLE]);
        for lamp in lights.iter().filter_map(|&light| self.lamps[light]) {
            for (index, reading) in bundle.iter_mut().enumerate() {
                let Site { point, normal, .. } = reading.site;
                let Some(factor) = lamp.emitter.factor_at(point) else { continue };
                reading.ambient += lamp.ambient * factor;
                let way = lamp.emitter.way_from(point);
                let unblocked = lamp.diffuse * factor * way.towards.dot(normal);
                if unblocked > 0.0 {
                    ways.push(way);
                    facing.push((index, unblocked.min(f64::MAX)));
                }
            }
            self.query.lighting.visible_each(lamp.light, &ways, &mut shares[..ways.len()]);
            for ((index, unblocked), share) in facing.drain(..).zip(&shares) {
                bundle[index].lux += unblocked * share;
            }
            ways.clear();
        }
    }
}
