//! The rows and their geometry. They are many, so their numbers are packed.

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::DVec3;
use indexmap::IndexSet;
use rayon::prelude::*;
use serde::{Serialize, Serializer};

use super::contents::Contents;
use crate::graph::Id;
use crate::limits;
use crate::render::{Failure, View};
use crate::schema::Class;

/// Little-endian numbers, in base 64.
#[derive(Default)]
struct Packed(Vec<u8>);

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
}

impl<'v> Rows<'v> {
    pub fn new(view: &'v View<'v>, contents: &Contents<'_>) -> Result<Self, Failure> {
        let (mut rows, mut classes, mut pairs) = (Self::default(), IndexSet::new(), 0);
        // A few at a time, so that a scene with too many pairs is refused before they are all held.
        for chunk in view.rows.chunks(4096) {
            let in_range: Vec<_> =
                chunk.par_iter().map(|drawn| drawn.row.in_range().unwrap_or_default()).collect();
            for (drawn, in_range) in chunk.iter().zip(in_range) {
                for (light, factor) in in_range
                    .into_iter()
                    .filter_map(|(light, factor)| Some((contents.light(light.index)?, factor)))
                {
                    rows.pair_lights.integer(light);
                    rows.pair_factors.real(factor.unwrap_or(-1.0));
                    pairs += 1;
                }
                let primitive = drawn.row.primitive();
                rows.pair_ends.integer(pairs);
                rows.ids.push(primitive.id());
                rows.classes.0.push(classes.insert_full(primitive.class()).0 as u8);
                rows.branches.integer(contents.branch(drawn.row.path.branch));
                rows.colours.0.extend(drawn.colour.map(|part| (part * 255.0).round() as u8));
            }
            limits::PAGE_PAIRS.admit(pairs)?;
        }
        Ok(Self { class_names: classes.into_iter().collect(), ..rows })
    }
}

/// Points, segments and triangles.
pub(super) fn geometry(view: &View<'_>) -> [Geometry; 3] {
    let mut kinds: [Geometry; 3] = Default::default();
    for (row, drawn) in view.rows.iter().enumerate() {
        for corners in
            view.simplices[drawn.simplices.clone()].iter().map(|simplex| simplex.corners())
        {
            let kind = &mut kinds[corners.len() - 1];
            corners.iter().flat_map(DVec3::to_array).for_each(|number| kind.corners.real(number));
            kind.rows.integer(row);
        }
    }
    kinds
}

impl Packed {
    fn integer(&mut self, number: usize) {
        self.0.extend((number as u32).to_le_bytes());
    }

    fn real(&mut self, number: f64) {
        self.0.extend((number as f32).to_le_bytes());
    }
}

impl Serialize for Packed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}
