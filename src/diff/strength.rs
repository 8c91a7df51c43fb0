//! Whether a light that reaches a primitive in both scenes is as strong there.

use glam::DVec3;

use super::Place;
use crate::light::{Colours, Influence, Row};
use crate::schema::Class;

/// The share by which a strength may differ when positions or colours pass through 32-bit reals,
/// and the strength that is nothing.
const ROUNDING: [f64; 2] = [1e-3, 1e-12];

/// The share and the amount by which a Spot Light's [factor](Influence::factor) may miss its peak.
const SEARCH: [f64; 2] = [0.05, 1e-3];

/// A row that keeps some lights, but has them with another strength or colour.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StrengthChange<'l> {
    /// The old row and the place of its primitive.
    pub old: (Row<'l>, Place<'l>),
    /// The new row and the place of its primitive.
    pub new: (Row<'l>, Place<'l>),
    /// The old and the new influence of each such light.
    pub lights: Vec<[Influence<'l>; 2]>,
}

/// Whether any part of the colours that arrive differs, by more than the tolerance and the error of
/// finding it. A factor and a colour that make up for each other are no difference.
pub(super) fn differs(both: &[Influence<'_>; 2], tolerance: f64) -> bool {
    let is_spot = both.iter().any(|it| it.light().source().is_a(Class::SpotLight));
    // Two searches that end at one point have measured the same thing.
    let [old, new] = both.map(|it| DVec3::from(it.point().unwrap_or_default()));
    let [share, amount] = if is_spot && old.distance(new) > 1e-9 { SEARCH } else { ROUNDING };
    let [old, new] = both.map(|it| parts(it.light().colours()));
    old.zip(new).any(|(old, new)| {
        let (before, after) = (old * both[0].factor(), new * both[1].factor());
        let error = share * before.abs().min(after.abs()) + amount * old.abs().max(new.abs());
        (before - after).abs() > error.max(tolerance)
    })
}

fn parts(Colours { ambient, diffuse, specular }: Colours) -> impl Iterator<Item = f64> {
    [ambient, diffuse, specular].into_iter().flatten()
}
