//! Terrain in a scene without lights: shaded from the north-west, and tinted by its height.

use glam::DVec3;
use rayon::prelude::*;

use super::canvas::{Colour, rgb};
use crate::render::View;
use crate::space::{Frame, Simplex};

/// From the lowest ground to the highest.
const TINTS: [Colour; 4] = [rgb(0x5f8f62), rgb(0xa9b578), rgb(0xbf9f74), rgb(0xe2dcd4)];
const SUN: DVec3 = DVec3::new(-0.5, 0.5, std::f64::consts::FRAC_1_SQRT_2);
/// Gentle ground is shaded as if its mean slope were this, but at most so many times as steep.
const USUAL_SLOPE: f64 = 0.3;
const MOST_GAIN: f64 = 20.0;

pub(super) struct Relief<'v> {
    view: &'v View<'v>,
    frame: &'v Frame,
    /// The lowest and highest of the terrain that has no colour, in metres.
    pub heights: Option<[f64; 2]>,
    gain: f64,
}

impl<'v> Relief<'v> {
    /// `None` if the view has no terrain.
    pub fn new(view: &'v View<'v>) -> Option<Self> {
        let terrain = || view.rows.iter().filter_map(|it| Some((it, it.ground.as_ref()?)));
        let triangles = terrain().flat_map(|(drawn, _)| &view.simplices[drawn.simplices.clone()]);
        let normals = triangles.filter_map(|it| it.normal()?.try_normalize());
        let (slopes, count) = normals
            .fold((0.0, 0.0), |(sum, count), it| (sum + it.truncate().length(), count + 1.0));
        let frame = view.query.lighting.scene().frame(view.root).ok().filter(|_| count > 0.0)?;
        let gain = (USUAL_SLOPE * count / slopes).clamp(1.0, MOST_GAIN);
        let this = Self { view, frame, heights: None, gain };

        let join = |a: [f64; 2], b: [f64; 2]| [a[0].min(b[0]), a[1].max(b[1])];
        let bare = terrain().filter(|(_, ground)| !ground.has_colour);
        let ranges = bare.filter_map(|(drawn, _)| {
            let corners =
                view.simplices[drawn.simplices.clone()].par_iter().flat_map_iter(Simplex::corners);
            corners.map(|&corner| [this.height(corner); 2]).reduce_with(join)
        });
        Some(Self { heights: ranges.reduce(join), ..this })
    }

    /// Of a point on a row, if that is terrain.
    pub fn colour(&self, row: usize, point: DVec3, normal: DVec3) -> Option<Colour> {
        let drawn = &self.view.rows[row];
        let own = match (drawn.ground.as_ref()?.has_colour, self.heights) {
            (false, Some([low, high])) => tint((self.height(point) - low) / (high - low).max(1.0)),
            _ => drawn.colour.into(),
        };
        let steepened = (normal * DVec3::new(self.gain, self.gain, 1.0)).normalize_or_zero();
        Some(own * (0.3 + 0.62 * steepened.dot(SUN).max(0.0) / SUN.z))
    }

    fn height(&self, point: DVec3) -> f64 {
        self.frame.height(self.view.in_scene(point))
    }
}

/// For a share of the way from the lowest ground to the highest.
pub(super) fn tint(share: f64) -> Colour {
    let place = share.clamp(0.0, 1.0) * (TINTS.len() - 1) as f64;
    let lower = (place as usize).min(TINTS.len() - 2);
    TINTS[lower].lerp(TINTS[lower + 1], place - lower as f64)
}
