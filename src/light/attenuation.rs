//! The attenuation core: how a light's strength depends on distance and direction. Every answer
//! about strength comes from here.

use glam::{DVec2, DVec3};

use crate::graph::{Fade, Law};

/// The least distance that is put into a law, in metres, which keeps its value finite.
const NEAREST: f64 = 0.001;

/// With this as c·R²/a, the DRM's 1 / (a + c·d²) strays least from a falloff that is linear to 0 at
/// R. An export recognises an imported linear light by this ratio.
pub(crate) const LINEAR_FIT: f64 = 6.76;

/// How many steps two laws are compared at.
const ERROR_SAMPLES: u32 = 1024;

/// Strength by distance. It never rises.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Falloff {
    /// The DRM's 1 / (a + b·d + c·d²), with no factor negative and not all 0.
    Reciprocal([f64; 3]),
    /// Another format's law, and the range that it is scaled to.
    Native(Law, f64),
}

impl Falloff {
    #[inline]
    pub fn at(self, distance: f64) -> f64 {
        let d = distance.max(NEAREST);
        match self {
            Falloff::Reciprocal([a, b, c]) => (a + b * d + c * d * d).recip().min(f64::MAX),
            Falloff::Native(Law::Constant(factor), _) => factor,
            Falloff::Native(Law::Linear, range) => (1.0 - distance / range).max(0.0),
            Falloff::Native(Law::InverseSquare { intensity, windowed }, range) => {
                let window = if windowed { (1.0 - (d / range).powi(4)).max(0.0) } else { 1.0 };
                intensity / (d * d) * window
            }
        }
    }

    /// The largest difference from `other` times `gain`, between two distances, as a share of the
    /// greater of the two where they begin.
    pub fn error(self, other: Falloff, gain: f64, [near, far]: [f64; 2]) -> f64 {
        // Squaring the steps puts most samples near the light, where falloffs change fastest.
        let distances = (0..=ERROR_SAMPLES).map(|step| near + (far - near) * share(step).powi(2));
        let largest =
            distances.map(|d| (self.at(d) - gain * other.at(d)).abs()).fold(0.0, f64::max);
        if largest == 0.0 { 0.0 } else { largest / self.at(near).max(gain * other.at(near)) }
    }
}

/// Strength by direction, within a spot's cone. It is at most 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum DropOff {
    /// The DRM's horizontal and vertical loss for each radian off the axis.
    Linear(DVec2),
    /// Another format's soft edge.
    Native(Fade),
}

impl DropOff {
    /// At a point in the spot's own frame.
    #[inline]
    pub fn at(self, point: DVec3) -> f64 {
        match self {
            DropOff::Linear(_) => self.at_most(&[point]),
            DropOff::Native(fade) => faded(fade, point.normalize_or(DVec3::Z).z),
        }
    }

    /// The largest difference from `other` along the spot's two principal planes, out to these
    /// angles off the axis.
    pub fn error(self, other: DropOff, half_widths: DVec2) -> f64 {
        let points = (0..=ERROR_SAMPLES).flat_map(|step| {
            let [x, y] = (half_widths * share(step)).to_array();
            [DVec3::new(x.sin(), 0.0, x.cos()), DVec3::new(0.0, y.sin(), y.cos())]
        });
        points.map(|point| (self.at(point) - other.at(point)).abs()).fold(0.0, f64::max)
    }

    /// A bound for the convex hull of `corners`.
    #[inline]
    pub fn at_most(self, corners: &[DVec3]) -> f64 {
        if self == DropOff::Linear(DVec2::ZERO) {
            return 1.0;
        }
        // Each angle is least at a corner, unless the hull crosses the plane where it is 0.
        let least = |side: fn(DVec3) -> f64, ahead: fn(DVec3) -> f64, may_cross: bool| {
            let crosses =
                corners.iter().any(|&p| side(p) < 0.0) && corners.iter().any(|&p| side(p) > 0.0);
            if crosses && may_cross {
                0.0
            } else {
                least_angle(corners.iter().map(|&p| DVec2::new(ahead(p), side(p).abs())))
            }
        };
        let horizontal = least(|p| p.x, |p| p.z + 0.0, corners.iter().any(|p| p.z >= 0.0));
        let vertical = least(|p| p.y, |p| (p.x * p.x + p.z * p.z).sqrt(), true);
        match self {
            DropOff::Linear(rates) => {
                (1.0 - DVec2::new(horizontal, vertical) * rates).max(DVec2::ZERO).element_product()
            }
            // The cosine of the angle off the axis is the product of these two's.
            DropOff::Native(fade) => faded(fade, horizontal.cos().max(0.0) * vertical.cos()),
        }
    }
}

/// The least angle from the x axis of some directions that are not below it. They are compared by a
/// cheaper measure, so that only one arctangent is taken.
#[inline]
fn least_angle(directions: impl Iterator<Item = DVec2>) -> f64 {
    // This falls from 1 to −1 as the angle grows. The zero vector, whose angle is 0, gets 1.
    let rated = directions.map(|it| ((it.x / (it.x.abs() + it.y)).min(1.0), it));
    let least = rated.reduce(|best, next| if next.0 > best.0 { next } else { best });
    least.map_or(f64::INFINITY, |(_, direction)| direction.y.atan2(direction.x))
}

fn faded(Fade { inner, outer, exponent }: Fade, cosine: f64) -> f64 {
    if cosine >= inner.cos() {
        return 1.0;
    }
    ((cosine - outer.cos()) / (inner.cos() - outer.cos()).max(f64::EPSILON)).max(0.0).powf(exponent)
}

fn share(step: u32) -> f64 {
    f64::from(step) / f64::from(ERROR_SAMPLES)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_law_has_its_own_value() {
        assert_eq!(Falloff::Native(Law::Linear, 20.0).at(5.0), 0.75);
        let lamp =
            |windowed| Falloff::Native(Law::InverseSquare { intensity: 100.0, windowed }, 20.0);
        assert_eq!([lamp(false).at(10.0), lamp(true).at(10.0)], [1.0, 15.0 / 16.0]);
        assert_eq!(
            faded(Fade { inner: 0.0, outer: std::f64::consts::PI, exponent: 2.0 }, 0.0),
            0.25
        );
    }

    #[test]
    fn the_fit_to_a_linear_falloff_errs_by_what_is_left_at_its_range() {
        let fit = Falloff::Reciprocal([1.0, 0.0, 6.76 / 400.0]);
        assert!(
            (Falloff::Native(Law::Linear, 20.0).error(fit, 1.0, [0.0, 20.0]) - 0.129).abs() < 0.001
        );
    }
}
