//! The rows and their geometry. They are many, so their numbers are packed.

use glam::DVec3;
use indexmap::IndexSet;
use rayon::prelude::*;
use serde::Serialize;

use super::contents::Contents;
use super::packed::Packed;
use crate::graph::Id;
use crate::light::{Colours, Emitter, Light};
use crate::limits;
use crate::render::Failure;
use crate::schema::Class;
use crate::space::Simplex;

#[derive(Default, Serialize)]
pub(super) struct Geometry {
    /// 32-bit floats: x, y and z of each corner.
    corners: Packed,
    /// 32-bit integers: the row of each simplex.
    rows: Packed,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Rows<'v> {
    ids: Vec<Id<'v>>,
    class_names: Vec<Class>,
    /// Bytes: indices into `class_names`.
    classes: Packed,
    /// 32-bit integers.
    branches: Packed,
    /// Bytes: the diffuse red, green and blue.
    colours: Packed,
    /// 32-bit integers: where each row's pairs end. A row has a pair for each light that is in
    /// effect and in range, brightest first. Any other light in effect is out of range.
    pair_ends: Packed,
    /// 32-bit integers.
    pair_lights: Packed,
    /// 32-bit floats: the factor at the brightest point, or −1 if the row is outside the cone.
    pair_factors: Packed,
    /// Of each surface that is lit, the most that one light gives it.
    #[serde(skip)]
    peaks: Vec<f64>,
}

impl<'v> Rows<'v> {
    pub fn new(contents: &Contents<'v>) -> Result<Self, Failure> {
        let (mut rows, mut classes, mut pairs) = (Self::default(), IndexSet::new(), 0);
        // A few at a time, so that a scene with too many pairs is refused before they are all held.
        for chunk in contents.rows.chunks(4096) {
            let in_range: Vec<_> =
                chunk.par_iter().map(|drawn| drawn.row.in_range().unwrap_or_default()).collect();
            for (drawn, in_range) in chunk.iter().zip(in_range) {
                let peak =
                    in_range.iter().filter_map(|&(light, factor)| Some(strength(light, factor?)));
                let has_area = matches!(drawn.simplices().next(), Some(Simplex::Triangle(_)));
                rows.peaks
                    .extend(peak.reduce(f64::max).filter(|peak| has_area && peak.is_normal()));
                for (light, factor) in in_range
                    .into_iter()
                    .filter_map(|(light, factor)| Some((contents.light(light.index)?, factor)))
                {
                    rows.pair_lights.integer(light);
                    rows.pair_factors.reals([factor.unwrap_or(-1.0)]);
                    pairs += 1;
                }
                let primitive = drawn.row.primitive();
                rows.pair_ends.integer(pairs);
                rows.ids.push(primitive.id());
                rows.classes.0.push(classes.insert_full(primitive.class()).0 as u8);
                rows.branches.integer(contents.branch(drawn.row.path.branch));
                rows.colours.0.extend(
                    drawn.member.colour.to_array().map(|part| (part * 255.0).round() as u8),
                );
            }
            limits::PAGE_PAIRS.admit(pairs)?;
        }
        Ok(Self { class_names: classes.into_iter().collect(), ..rows })
    }

    /// It brings all but the brightest few lit rows within range.
    pub fn exposure(&self) -> Option<f64> {
        let (mut peaks, rank) = (self.peaks.clone(), self.peaks.len() * 4 / 5);
        (!peaks.is_empty()).then(|| peaks.select_nth_unstable_by(rank, f64::total_cmp).1.recip())
    }
}

/// Light that falls everywhere counts more, so that it stays a middle tone and pools show on it.
/// A lamp's own housing counts as if it were a metre away.
fn strength(light: &Light<'_>, factor: f64) -> f64 {
    let Colours { ambient, diffuse, .. } = light.colours();
    let strongest = (DVec3::from(ambient) + DVec3::from(diffuse)).max_element().max(0.0);
    let ranged = light.emitter.as_ref().ok().and_then(Emitter::ranged);
    strongest
        * ranged.map_or(3.0 * factor, |it| factor.min(it.falloff.at(it.radius.min(2.0) / 2.0)))
}

/// Points, segments and triangles.
pub(super) fn geometry(contents: &Contents<'_>) -> [Geometry; 3] {
    let mut kinds: [Geometry; 3] = Default::default();
    for (row, drawn) in contents.rows.iter().enumerate() {
        for simplex in drawn.simplices() {
            let corners = simplex.corners();
            let kind = &mut kinds[corners.len() - 1];
            kind.corners.reals(corners.iter().flat_map(DVec3::to_array));
            kind.rows.integer(row);
        }
    }
    kinds
}
