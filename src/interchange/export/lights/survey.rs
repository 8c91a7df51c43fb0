//! One pass over the primitives, which finds how far lights are from what they affect and which
//! pairs an export gains or loses.

use std::convert::Infallible;
use std::ops::Range;

use glam::DVec3;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::graph::Handle;
use crate::light::{Emitter, Light, Lighting, Zones};
use crate::space::bounds;

/// Past this many distances for a light, the median is that of an even sample.
const KEPT: usize = 4096;

/// In metres. No falloff can be matched nearer than this, so it is as if nothing were lit.
const TOUCHING: f64 = 0.001;

/// Where a light that affects nothing is matched, in metres.
const USUAL_DISTANCE: f64 = 10.0;

pub(super) struct Survey {
    distances: FxHashMap<Handle, f64>,
    /// By light.
    pub pairs: Vec<Pairs>,
    /// The lowest and highest corners of each scene's geometry.
    bounds: Vec<[DVec3; 2]>,
}

/// Pairs of a primitive and a light that only one side of a conversion has.
#[derive(Clone, Copy, Default)]
pub(super) struct Pairs {
    pub gained_by_scope: usize,
    pub gained_by_shape: usize,
    pub lost: usize,
}

/// What a range of rows shows. Each number is a light's index, or a scene's.
#[derive(Default)]
struct Findings {
    distances: Vec<(usize, f64)>,
    pairs: FxHashMap<usize, Pairs>,
    bounds: FxHashMap<usize, [DVec3; 2]>,
}

/// Every `2^halvings`th of the distances seen.
#[derive(Default)]
struct Sample {
    kept: Vec<f64>,
    seen: usize,
    halvings: u32,
}

impl Survey {
    /// `zones` has each light's zone in the export, unless it is off there.
    pub fn new(lighting: &Lighting<'_>, zones: &[Option<Emitter>]) -> Self {
        let lights = lighting.lights();
        // In an export, every light of a scene is global.
        let exported =
            |root| lighting.lights_around(root).iter().filter(|it| zones[it.index].is_some());
        let indices: Vec<_> =
            lighting.scene().first_branches().map(exported).map(Zones::new).collect();
        let mut samples = FxHashMap::<_, Sample>::default();
        let mut pairs = vec![Pairs::default(); lights.len()];
        let mut bounds = vec![bounds::EMPTY; indices.len()];
        let take = |findings: Findings| {
            for (light, distance) in findings.distances {
                samples.entry(lights[light].source().handle()).or_default().add(distance);
            }
            findings.pairs.into_iter().for_each(|(light, found)| pairs[light].add(found));
            for (scene, found) in findings.bounds {
                bounds[scene] = bounds::join(bounds[scene], found);
            }
            Ok::<_, Infallible>(())
        };
        if !lights.is_empty() {
            let Ok(()) =
                lighting.stream(|rows| Findings::new(lighting, &indices, zones, rows), take);
        }
        let distances = samples.into_iter().map(|(source, sample)| (source, sample.median()));
        Self { distances: distances.collect(), pairs, bounds }
    }

    /// Where to match a light's falloff. Its placements share this, so that they stay alike.
    pub fn matching_distance(&self, light: &Light<'_>, radius: f64) -> f64 {
        let median = self.distances.get(&light.source().handle()).filter(|&&d| d >= TOUCHING);
        median.unwrap_or(&USUAL_DISTANCE).min(radius / 2.0)
    }

    /// A box around a scene's geometry, if it has any.
    pub fn bounds(&self, scene: u32) -> Option<[DVec3; 2]> {
        Some(self.bounds[scene as usize]).filter(|[low, _]| low.is_finite())
    }
}

impl Findings {
    fn new(
        lighting: &Lighting<'_>,
        indices: &[Zones],
        zones: &[Option<Emitter>],
        rows: Range<usize>,
    ) -> Self {
        let mut found = Self::default();
        for row in lighting.rows_in(rows) {
            let (Ok(shape), Ok(before)) = (row.shape(), row.lights()) else { continue };
            let before: SmallVec<[_; 16]> = before.collect();
            let scene = lighting.scene().branch(row.path.branch).scene as usize;
            let so_far = found.bounds.entry(scene).or_insert(bounds::EMPTY);
            *so_far = bounds::join(*so_far, shape.bounds());
            let reaches = |light: usize| zones[light].as_ref().is_some_and(|z| z.reaches(&shape));
            for light in &before {
                let distance = light.position().map(|at| shape.offset_from(at.into()).length());
                found.distances.extend(distance.map(|distance| (light.index, distance)));
                if !reaches(light.index) {
                    found.pairs.entry(light.index).or_default().lost += 1;
                }
            }
            let is_new = |light: &usize| before.binary_search_by_key(light, |l| l.index).is_err();
            let mut near = SmallVec::<[_; 16]>::from_slice(&indices[scene].infinite);
            indices[scene].ranged(shape.bounds(), |light| near.push(light));
            for light in near.into_iter().filter(is_new).filter(|&light| reaches(light)) {
                let pairs = found.pairs.entry(light).or_default();
                if lighting.is_in_effect(row.path.branch, &lighting.lights()[light]) {
                    pairs.gained_by_shape += 1;
                } else {
                    pairs.gained_by_scope += 1;
                }
            }
        }
        found
    }
}

impl Pairs {
    pub fn add(&mut self, other: Self) {
        self.gained_by_scope += other.gained_by_scope;
        self.gained_by_shape += other.gained_by_shape;
        self.lost += other.lost;
    }
}

impl Sample {
    fn add(&mut self, distance: f64) {
        if self.seen.trailing_zeros() >= self.halvings {
            if self.kept.len() == KEPT {
                self.kept = self.kept.iter().copied().step_by(2).collect();
                self.halvings += 1;
            }
            self.kept.push(distance);
        }
        self.seen += 1;
    }

    fn median(mut self) -> f64 {
        self.kept.sort_by(f64::total_cmp);
        self.kept[(self.kept.len() - 1) / 2].midpoint(self.kept[self.kept.len() / 2])
    }
}

#[cfg(test)]
#[test]
fn a_sample_stays_small_and_keeps_its_median() {
    let mut sample = Sample::default();
    (0..=100_000).for_each(|distance| sample.add(distance.into()));
    assert!(sample.kept.len() <= KEPT);
    assert!((sample.median() - 50_000.0).abs() < 50.0);
}
