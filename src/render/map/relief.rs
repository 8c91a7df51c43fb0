//! Terrain in a scene without lights: shaded from the north-west, and tinted by its height.

use glam::DVec3;
use rayon::prelude::*;

use super::canvas::{Colour, rgb};
use super::raster::Hit;
use crate::render::View;
use crate::space::Frame;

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
        let scene = view.query.lighting.scene();
        let hooks =
            (view.patches.placed.iter()).filter(|it| scene.branch(it.branch).is_hook_point());
        let terrain: Vec<_> = hooks.flat_map(|placed| view.mesh(placed).rows()).collect();
        let triangles = terrain.iter().flat_map(|drawn| drawn.simplices());
        let normals = triangles.filter_map(|it| it.normal()?.try_normalize());
        let (slopes, count) = normals
            .fold((0.0, 0.0), |(sum, count), it| (sum + it.truncate().length(), count + 1.0));
        let frame = scene.frame(view.root).ok().filter(|_| count > 0.0)?;
        let gain = (USUAL_SLOPE * count / slopes).clamp(1.0, MOST_GAIN);
        let this = Self { view, frame, heights: None, gain };

        let join = |a: [f64; 2], b: [f64; 2]| [a[0].min(b[0]), a[1].max(b[1])];
        let bare = terrain.iter().filter(|drawn| drawn.member.is_bare);
        let ranges = bare.filter_map(|drawn| {
            drawn.corners().map(|corner| [this.height(corner); 2]).reduce_with(join)
        });
        Some(Self { heights: ranges.reduce(join), ..this })
    }

    /// `None` if the hit is not on terrain.
    pub fn colour(&self, hit: &Hit<'_>, normal: DVec3) -> Option<Colour> {
        let member = hit.mesh.is_terrain().then(|| hit.member())?;
        let own = match self.heights.filter(|_| member.is_bare) {
            Some([low, high]) => tint((self.height(hit.point) - low) / (high - low).max(1.0)),
            None => member.colour,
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
