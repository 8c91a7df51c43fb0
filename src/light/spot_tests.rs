//! Compares the spot's geometry with dense sampling, in general and in awkward positions.

use std::f64::consts::{PI, TAU};

use glam::{DAffine3, DMat3, DVec2, DVec3};
use proptest::prelude::*;

use super::attenuation::{DropOff, Falloff};
use super::emitter::{Emitter, Ranged};
use super::oracle::point;
use super::spot::Beam;
use crate::space::{Cone, Shape};
use crate::testing::seeded;

const GRID: i32 = 30;

/// A spot's factor at a point in its own frame, straight from the formulas. The zone
/// is grown by `margin` metres.
fn spot_factor(
    p: DVec3,
    margin: f64,
    radius: f64,
    widths: DVec2,
    rates: DVec2,
    [a, b, c]: [f64; 3],
) -> Option<f64> {
    let (theta, phi, half) = (p.truncate().length().atan2(p.z), p.y.atan2(p.x), widths / 2.0);
    let half = half + margin / p.length().max(1e-9);
    let inside = if widths.x < PI && widths.y < PI {
        let half = half.min(DVec2::splat(PI / 2.0));
        let across = (p.truncate().abs() - margin).max(DVec2::ZERO);
        p.z >= 0.0 && (across / half.map(f64::tan)).length_squared() <= p.z * p.z
    } else {
        (theta * phi.cos() / half.x).powi(2) + (theta * phi.sin() / half.y).powi(2) <= 1.0
    };
    let d = p.length().max(0.001);
    let drop_off = (1.0 - p.x.atan2(p.z).abs() * rates.x).max(0.0)
        * (1.0 - p.y.atan2(p.x.hypot(p.z)).abs() * rates.y).max(0.0);
    (inside && p.length() <= radius + margin).then_some(drop_off / (a + b * d + c * d * d))
}

/// A point, and others as far from it as rounding may move it.
fn around(point: DVec3) -> impl Iterator<Item = DVec3> {
    let steps = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    [DVec3::ZERO].into_iter().chain(steps).map(move |step| point + step * 2e-8)
}

fn holds_axis([a, b, c]: [DVec3; 3]) -> bool {
    let sides = [a.cross(b).z, b.cross(c).z, c.cross(a).z];
    sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0)
}

fn awkward_width() -> impl Strategy<Value = f64> {
    prop::sample::select(&[1e-6, 1.0, PI / 2.0, PI - 1e-6, PI, 4.0, TAU][..])
}

/// In the spot's own frame, so the light is at the origin.
fn triangle() -> impl Strategy<Value = [DVec3; 3]> {
    let whole = || [-3..=3, -3..=3, -3..=3].prop_map(|p: [i32; 3]| DVec3::from(p.map(f64::from)));
    let general = || [point(10.0), point(10.0), point(10.0)];
    prop_oneof![
        6 => general(),
        2 => [whole(), whole(), whole()],
        // The light is in its plane, on an edge, or at a corner.
        1 => general().prop_map(|[a, b, c]| [a, b, (a * c.x + b * c.y) / 10.0]),
        1 => general().prop_map(|[a, b, _]| [a, -a / 2.0, b]),
        1 => general().prop_map(|[a, b, _]| [a, DVec3::ZERO, b]),
        // A sliver, a huge triangle, and one square to the axis.
        1 => general().prop_map(|[a, b, c]| [a, b, a.midpoint(b) + c * 1e-9]),
        1 => general().prop_map(|[a, b, c]| [a + b * 1e4, a + c * 1e4, a - (b + c) * 1e4]),
        1 => general().prop_map(|corners| corners.map(|corner| corner.with_z(corners[0].z))),
    ]
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn no_sample_is_lit_or_brighter_beyond_a_spots_answer(
        corners in triangle(),
        corner_count in prop_oneof![1 => Just(2_usize), 4 => Just(3)],
        widths in prop_oneof![[0.01..PI, 0.01..PI], [0.01..TAU, 0.01..TAU], [0.001..0.05, 0.5..TAU], [awkward_width(), awkward_width()]],
        rates in prop_oneof![Just([0.0; 2]), [0.0..1.0, 0.0..1.0], [0.0..8.0, 0.0..8.0]],
        factors in [0.1..1.0, 0.0..0.3, 0.0..0.1],
        radius in 2.0..14.0,
        (position, turn) in (point(1e6), point(2.0)),
    ) {
        let (widths, rates) = (DVec2::from(widths), DVec2::from(rates));
        let axes = DMat3::from_quat(glam::DQuat::from_scaled_axis(turn));
        let to_scene = DAffine3::from_mat3_translation(axes, position);
        let beam = Some(Box::new(Beam { axes, cone: Cone::new(widths), drop_off: DropOff::Linear(rates) }));
        let emitter = Emitter::Ranged(Ranged { position, radius, falloff: Falloff::Reciprocal(factors), beam });
        let placed = corners.map(|corner| to_scene.transform_point3(corner));
        let shape = if corner_count == 2 { Shape::chain(&placed[..2]) } else { Shape::polygon(&placed) };

        let [a, b, c] = corners;
        let grid = (0..=GRID).flat_map(|i| (0..=if corner_count == 2 { 0 } else { GRID - i }).map(move |j| (i, j)));
        let samples = grid.map(|(i, j)| a + (b - a) * f64::from(i) / f64::from(GRID) + (c - a) * f64::from(j) / f64::from(GRID));
        // Placing rounds the corners, so a sample counts only if its surroundings are in the zone.
        let least = |p: DVec3| around(p).try_fold(f64::INFINITY, |least, near| Some(least.min(spot_factor(near, 0.0, radius, widths, rates, factors)?)));
        let on_axis = (a.z == b.z && b.z == c.z && corner_count == 3 && holds_axis(corners)).then_some(DVec3::Z * a.z);
        let sampled = samples.chain(on_axis).filter_map(least).reduce(f64::max);

        let peak = emitter.peak(&shape);
        prop_assert_eq!(emitter.reaches(&shape), peak.is_some());
        prop_assert!(peak.is_some() || sampled.is_none());
        if let Some((peak, (point, distance))) = peak.zip(peak.and_then(|peak| peak.place)) {
            // The point is on the shape and in the zone, and has the factor that is claimed.
            let own = to_scene.inverse().transform_point3(point);
            let snapped = DVec3::select(own.abs().cmplt(DVec3::splat(1e-8)), DVec3::ZERO, own);
            let there: Vec<_> = around(own).chain(around(snapped)).filter_map(|near| spot_factor(near, 1e-6, radius, widths, rates, factors)).collect();
            prop_assert!(shape.offset_from(point).length() < 1e-6 && (own.length() - distance).abs() < 1e-6);
            prop_assert!(distance == 0.0 || there.iter().any(|factor| *factor >= peak.factor - 1e-5) && there.iter().any(|factor| *factor <= peak.factor + 1e-5), "{there:?} {peak:?} {own}");
            let best = sampled.unwrap_or(0.0);
            prop_assert!(peak.factor >= best - f64::max(0.05 * best, 0.001), "{} < {best}", peak.factor);
        }
    }
}
