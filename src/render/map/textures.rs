//! The colour of a surface at one point of the map.

use glam::{DVec2, DVec3, DVec4};
use rustc_hash::FxHashMap;

use crate::render::View;
use crate::render::coats::{Coat, Coats};
use crate::schema::Class;

/// A texel with less alpha than this is a hole.
const HOLE: f64 = 0.4;

pub(in crate::render) struct Textures {
    pub coats: Coats,
    /// By the index of a triangle among the view's simplices.
    mapped: FxHashMap<usize, (Coat, [DVec2; 3])>,
}

impl Textures {
    pub fn new(view: &View<'_>) -> Self {
        let transmittal = view.query.lighting.scene().transmittal();
        let (mut coats, mut mapped) = (Coats::new(transmittal), FxHashMap::default());
        let has_any = transmittal.classes().contains(Class::ImageMappingFunction);
        for drawn in view.rows.iter().take_while(|_| has_any) {
            let mut start = drawn.simplices.start;
            for surface in view.surfaces(drawn) {
                if let Some((coat, uvs)) = coats.of(&surface) {
                    mapped.extend((start..).zip(uvs.into_iter().map(|uvs| (coat, uvs))));
                }
                start += surface.shape.simplex_count();
            }
        }
        Self { coats, mapped }
    }

    /// `None` if the simplex has no texture.
    pub fn colour(&self, view: &View<'_>, simplex: usize, point: DVec3) -> Option<DVec4> {
        let (coat, uvs) = self.mapped.get(&simplex)?;
        let &[a, b, c] = view.simplices[simplex].corners() else { return None };
        let normal = (b - a).cross(c - a);
        let weight = |from: DVec3, to: DVec3| (from - point).cross(to - point).dot(normal);
        let uv = uvs[0] * weight(b, c) + uvs[1] * weight(c, a) + uvs[2] * weight(a, b);
        Some(self.coats.colour(coat, uv / normal.length_squared()))
    }

    /// Tells the points of a simplex that are holes, if it has any.
    pub fn holes(&self, view: &View<'_>, simplex: usize) -> Option<impl Fn(DVec3) -> bool> {
        self.mapped.get(&simplex).filter(|(coat, _)| coat.has_holes)?;
        Some(move |point| self.colour(view, simplex, point).is_some_and(|it| it.w < HOLE))
    }
}
