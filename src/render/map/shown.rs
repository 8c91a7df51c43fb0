//! The meshes that a plot shows, and the colour of their surfaces at a point.

use glam::{DVec2, DVec3, DVec4};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::plan::Plan;
use crate::limits::{self, PastLimit};
use crate::render::View;
use crate::render::coats::{Coat, Coats};
use crate::render::mesh::PlacedMesh;
use crate::render::patches::Placed;
use crate::schema::Class;

/// A texel with less alpha than this is a hole.
const HOLE: f64 = 0.4;

/// The share of the plot's width that is kept around it, for strokes that reach into it.
const SURROUND: f64 = 0.025;

pub(super) struct Shown<'v> {
    pub view: &'v View<'v>,
    /// In the order of the rows.
    pub meshes: Vec<PlacedMesh<'v>>,
    pub coats: Coats,
    /// By patch, and the index of a triangle in its mesh.
    mapped: FxHashMap<(usize, usize), (Coat, [DVec2; 3])>,
}

impl<'v> Shown<'v> {
    pub fn new(view: &'v View<'v>, plan: Plan) -> Result<Self, PastLimit> {
        let (patches, margin) = (&view.patches, SURROUND * plan.width as f64);
        let is_shown = |placed: &&Placed| {
            let [low, high] = plan.span(view.corners(placed));
            low.cmple(plan.size() + margin).all() && high.min_element() >= -margin
        };
        let placed: Vec<_> = patches.placed.par_iter().filter(is_shown).collect();
        let mut seen = FxHashSet::default();
        let distinct: Vec<_> = placed.iter().copied().filter(|it| seen.insert(it.patch)).collect();
        let count =
            |all: &[&Placed]| all.iter().map(|it| patches.size(it).simplices).sum::<usize>();
        limits::MAP_SHAPES.admit(count(&distinct))?;
        limits::DRAWN_SHAPES.admit(count(&placed))?;
        distinct.par_iter().for_each(|placed| _ = patches.mesh(placed));

        let transmittal = view.query.lighting.scene().transmittal();
        let (mut coats, mut mapped) = (Coats::new(transmittal), FxHashMap::default());
        let has_textures = transmittal.classes().contains(Class::ImageMappingFunction);
        for placed in distinct.into_iter().take_while(|_| has_textures) {
            let mut start = 0;
            for (_, surface) in patches.surfaces(placed) {
                if let Some((coat, uvs)) = coats.of(&surface) {
                    let entry = |(index, uvs)| ((placed.patch, index), (coat, uvs));
                    mapped.extend((start..).zip(uvs).map(entry));
                }
                start += surface.shape.simplex_count();
            }
        }
        Ok(Self {
            view,
            meshes: placed.into_iter().map(|it| view.mesh(it)).collect(),
            coats,
            mapped,
        })
    }

    /// `None` if the simplex has no texture.
    pub fn texel(&self, mesh: &PlacedMesh<'_>, simplex: usize, point: DVec3) -> Option<DVec4> {
        let (coat, uvs) = self.mapped.get(&(mesh.placed.patch, simplex))?;
        let &[a, b, c] = mesh.simplex(simplex).corners() else { return None };
        let normal = (b - a).cross(c - a);
        let weight = |from: DVec3, to: DVec3| (from - point).cross(to - point).dot(normal);
        let uv = uvs[0] * weight(b, c) + uvs[1] * weight(c, a) + uvs[2] * weight(a, b);
        Some(self.coats.colour(coat, uv / normal.length_squared()))
    }

    /// Tells the points of a simplex that are holes, if it has any.
    #[inline]
    pub fn holes(&self, mesh: &PlacedMesh<'_>, simplex: usize) -> Option<impl Fn(DVec3) -> bool> {
        self.mapped.get(&(mesh.placed.patch, simplex)).filter(|(coat, _)| coat.has_holes)?;
        Some(move |point| self.texel(mesh, simplex, point).is_some_and(|it| it.w < HOLE))
    }
}
