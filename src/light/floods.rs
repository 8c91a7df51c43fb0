//! An index of lights that reach far beyond their neighbours, as those without a range do.
//!
//! Boxes around such zones all overlap, so they tell nothing. Here lights are clustered by where
//! they stand, and one test can show that a whole cluster reaches a box, or that none of it does.

use std::f64::consts::PI;
use std::ops::Range;

use glam::DVec3;

use super::Ranged;
use super::zones::Near;
use crate::space::{bounds, gap};

/// The most lights in a cluster that is not divided.
const LEAF: usize = 4;

#[derive(Debug, Default)]
pub(super) struct Floods {
    /// The lights of each cluster are consecutive.
    pub lights: Vec<usize>,
    /// Each is followed by those within it.
    clusters: Vec<Cluster>,
}

#[derive(Debug)]
struct Cluster {
    lights: Range<usize>,
    /// The next cluster that is not within it.
    next: usize,
    /// Its lights stand within `spread` of `centre`.
    centre: DVec3,
    spread: f64,
    /// The least and the greatest.
    radii: [f64; 2],
    /// If it has spots: an axis, and the greatest angle from it at which a light shines.
    cone: Option<(DVec3, f64)>,
}

impl Floods {
    /// Each light comes with its index.
    pub fn new(mut lights: Vec<(usize, &Ranged)>) -> Self {
        // A spot among other lights would keep a cluster from ever being settled whole.
        lights.sort_by_key(|(_, light)| light.beam.is_some());
        let mut floods = Self::default();
        for alike in lights.chunk_by_mut(|a, b| a.1.beam.is_some() == b.1.beam.is_some()) {
            floods.add(alike);
        }
        floods
    }

    fn add(&mut self, lights: &mut [(usize, &Ranged)]) {
        let [low, high] = bounds::around(lights.iter().map(|(_, light)| light.position));
        let radii = lights.iter().map(|(_, light)| light.radius);
        let (at, start) = (self.clusters.len(), self.lights.len());
        self.clusters.push(Cluster {
            lights: start..start + lights.len(),
            next: at + 1,
            centre: low.midpoint(high),
            spread: low.distance(high) / 2.0,
            radii: [radii.clone().fold(f64::INFINITY, f64::min), radii.fold(0.0, f64::max)],
            cone: cone_around(lights),
        });
        if lights.len() <= LEAF {
            return self.lights.extend(lights.iter().map(|&(index, _)| index));
        }
        let (axis, middle) = ((high - low).max_position(), lights.len() / 2);
        lights.select_nth_unstable_by(middle, |a, b| {
            a.1.position[axis].total_cmp(&b.1.position[axis])
        });
        let (first, second) = lights.split_at_mut(middle);
        self.add(first);
        self.add(second);
        self.clusters[at].next = self.clusters.len();
    }

    #[inline]
    pub fn search(&self, bounds: [DVec3; 2], mut visit: impl FnMut(Near)) {
        let mut at = 0;
        while let Some(cluster) = self.clusters.get(at) {
            if cluster.covers(bounds) {
                visit(Near::Surely(cluster.lights.clone()));
            } else if !cluster.misses(bounds) {
                if cluster.next > at + 1 {
                    at += 1;
                    continue;
                }
                self.lights[cluster.lights.clone()].iter().for_each(|&it| visit(Near::Maybe(it)));
            }
            at = cluster.next;
        }
    }
}

fn cone_around(lights: &[(usize, &Ranged)]) -> Option<(DVec3, f64)> {
    let beams = || lights.iter().filter_map(|(_, light)| light.beam.as_deref());
    let axis = beams().map(|beam| beam.axes.z_axis).sum::<DVec3>().normalize_or(DVec3::Z);
    let angles = beams().map(|beam| angle(axis, beam.axes.z_axis) + beam.cone.widest_half());
    Some((axis, angles.reduce(f64::max)?.min(PI)))
}

fn angle(a: DVec3, b: DVec3) -> f64 {
    a.cross(b).length().atan2(a.dot(b))
}

impl Cluster {
    /// Whether all of a box is in the zone of each light.
    fn covers(&self, [low, high]: [DVec3; 2]) -> bool {
        let farthest = (low - self.centre).abs().max((high - self.centre).abs()).length();
        self.cone.is_none() && farthest + self.slack(self.radii[0]) < self.radii[0]
    }

    /// Whether a box is outside the zone of each light.
    fn misses(&self, [low, high]: [DVec3; 2]) -> bool {
        let is_aside = |(axis, widest): (DVec3, f64)| {
            let way = low.midpoint(high) - self.centre;
            // It is NaN if the lights may stand within the box, and so shine on it every way.
            let seen = ((low.distance(high) / 2.0 + self.slack(0.0)) / way.length()).asin();
            angle(axis, way) > widest + seen + 1e-6
        };
        gap([low, high], self.centre) > self.radii[1] + self.slack(self.radii[1])
            || self.cone.is_some_and(is_aside)
    }

    /// How far a light may be from the centre, with room for rounding at a distance.
    fn slack(&self, distance: f64) -> f64 {
        self.spread + 1e-6 * (1.0 + distance) + 1e-12 * self.centre.abs().max_element()
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec2;
    use proptest::prelude::*;

    use super::*;
    use crate::light::spot::Beam;
    use crate::light::{DropOff, Emitter, Falloff};
    use crate::space::{Cone, Shape};
    use crate::testing::seeded;

    fn point(reach: f64) -> impl Strategy<Value = DVec3> {
        prop::array::uniform3(-reach..reach).prop_map(DVec3::from)
    }

    /// Its spots point roughly down, so that clusters of them have a cone to test.
    fn light() -> impl Strategy<Value = Ranged> {
        let beam = (point(0.3), prop::array::uniform2(0.0..3.5)).prop_map(|(lean, widths)| Beam {
            axes: Beam::axes((lean - DVec3::Z).normalize(), DVec3::Y).unwrap(),
            cone: Cone::new(widths.into()),
            drop_off: DropOff::Linear(DVec2::ZERO),
        });
        let radius = prop_oneof![60.0..150.0, Just(3.4e38)];
        (point(100.0), radius, prop::option::of(beam)).prop_map(|(position, radius, beam)| Ranged {
            position,
            radius,
            falloff: Falloff::Reciprocal([1.0, 0.0, 0.0]),
            beam: beam.map(Box::new),
        })
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn a_search_agrees_with_testing_each_light(
            lights in prop::collection::vec(light(), 1..120),
            places in prop::collection::vec((point(250.0), point(9.0), point(9.0)), 10),
        ) {
            let floods = Floods::new(lights.iter().enumerate().collect());
            for (corner, a, b) in places {
                let shape = Shape::polygon(&[corner, corner + a, corner + b]);
                let reaches = |&at: &usize| Emitter::Ranged(lights[at].clone()).reaches(&shape);
                let mut found = Vec::new();
                floods.search(shape.bounds(), |near| match near {
                    Near::Maybe(light) => found.extend(Some(light).filter(reaches)),
                    Near::Surely(group) => found.extend(&floods.lights[group]),
                });
                found.sort_unstable();
                prop_assert_eq!(found, (0..lights.len()).filter(reaches).collect::<Vec<_>>());
            }
        }
    }

    #[test]
    fn lights_without_a_range_are_settled_in_one_test() {
        let light = |x| Ranged {
            position: DVec3::X * f64::from(x),
            radius: 3.4e38,
            falloff: Falloff::Reciprocal([1.0, 0.0, 0.0]),
            beam: None,
        };
        let (lights, mut found) = (Vec::from_iter((0..1000).map(light)), Vec::new());
        Floods::new(lights.iter().enumerate().collect()).search([DVec3::Y; 2], |it| found.push(it));
        assert_eq!(found, [Near::Surely(0..1000)]);
    }
}
