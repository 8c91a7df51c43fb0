//! Triangles that let some light through, by their colour's Translucency or their texture's alpha.

use std::sync::Arc;

use glam::{DVec2, DVec3};
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Owner, Triangle};
use crate::graph::{Handle, Object, Transmittal};
use crate::scene::{Surface, Texels};
use crate::schema::Class;
use crate::space::Crossing;

#[derive(Debug)]
pub(super) struct Pane {
    /// The primitive, or its face.
    pub surface: Handle,
    /// At each corner.
    opacity: DVec3,
    texture: Option<(Texture, [DVec2; 3])>,
    /// For each corner, whether the edge opposite it is on the surface's outline.
    is_rim: [bool; 3],
}

#[derive(Clone, Debug)]
struct Texture {
    alphas: Arc<Alphas>,
    /// Across and up. Otherwise it is clamped.
    repeats: [bool; 2],
}

#[derive(Debug)]
struct Alphas {
    width: usize,
    /// Row by row, from the bottom up.
    values: Vec<u16>,
}

/// The textures that have holes, by Image Mapping Function.
#[derive(Default)]
pub(super) struct Textures {
    by_function: FxHashMap<Handle, Texture>,
    pub warnings: IndexSet<String>,
}

impl Textures {
    pub fn new(transmittal: &Transmittal) -> Self {
        let (mut textures, mut decoded) = (Self::default(), FxHashMap::default());
        for function in transmittal.objects_where(|class| class == Class::ImageMappingFunction) {
            // A decal's alpha shows the colour beneath it, and not what is behind the surface.
            let is_decal = function.label("image_mapping_method") == Some("DECAL");
            let image = function
                .associate(Class::Image)
                .filter(|it| !is_decal && it.integer("bits_of_alpha") > Some(0));
            let alphas = image.and_then(|image| {
                decoded.entry(image).or_insert_with(|| textures.decode(image)).clone()
            });
            let repeats =
                ["image_wrap_s", "image_wrap_t"].map(|it| function.label(it) != Some("CLAMP"));
            textures
                .by_function
                .extend(alphas.map(|alphas| (function.handle(), Texture { alphas, repeats })));
        }
        textures
    }

    fn decode(&mut self, image: Object<'_>) -> Option<Arc<Alphas>> {
        let warn =
            |cause| self.warnings.insert(format!("{image} casts solid shadows, since {cause}"));
        let texels = Texels::of(image).map_err(warn).ok()?;
        let (alpha, width) = (texels.alpha()?, texels.width);
        let places = (0..texels.height).rev().flat_map(|y| (0..width).map(move |x| (x, y)));
        let values: Vec<_> = places
            .map(|(x, y)| (texels.share(alpha, x, y) * f64::from(u16::MAX)).round() as u16)
            .collect();
        values.iter().any(|&it| it < u16::MAX).then(|| Arc::new(Alphas { width, values }))
    }

    pub fn has_holes(&self, surface: &Surface<'_>) -> bool {
        surface.look.mapping.is_some_and(|mapping| self.by_function.contains_key(&mapping.function))
    }

    /// Each triangle of a surface, with its pane if it is not opaque. The flag says whether its
    /// texture lacks Texture Coordinates, and so is left out.
    pub fn triangles(&self, surface: &Surface<'_>, owner: Owner) -> (Vec<Triangle>, bool) {
        let texture =
            surface.look.mapping.and_then(|mapping| self.by_function.get(&mapping.function));
        let triangles: Vec<_> = surface.triangles().collect();
        let edge = |corners: &[[f64; 3]; 3], opposite: usize| {
            [1, 2].map(|next| corners[(opposite + next) % 3].map(f64::to_bits))
        };
        let positions = triangles.iter().map(|triangle| triangle.map(|corner| corner.position));
        let edges: FxHashSet<_> =
            positions.clone().flat_map(|it| [0, 1, 2].map(|at| edge(&it, at))).collect();
        let lacks_coordinates =
            texture.is_some() && triangles.iter().flatten().any(|it| it.uv.is_none());
        let texture = texture.filter(|_| !lacks_coordinates);

        let panes = triangles.iter().zip(positions).map(|(triangle, positions)| {
            let opacity =
                DVec3::from(triangle.map(|corner| corner.paint.map_or(1.0, |it| it.opacity)));
            let pane = (texture.is_some() || opacity != DVec3::ONE).then(|| Pane {
                surface: surface.object().handle(),
                opacity,
                texture: texture.map(|it| {
                    (it.clone(), triangle.map(|corner| corner.uv.unwrap_or_default().into()))
                }),
                // Two triangles of one surface run along the edge between them in opposite ways.
                is_rim: [0, 1, 2]
                    .map(|at| edge(&positions, at))
                    .map(|[from, to]| !edges.contains(&[to, from])),
            });
            Triangle { corners: positions.map(DVec3::from), owner, pane: pane.map(Box::new) }
        });
        (panes.collect(), lacks_coordinates)
    }
}

impl Pane {
    /// The share of light that passes at a point, which is given by its weights.
    pub fn translucency(&self, weights: DVec3) -> f64 {
        // Measured from one corner, so that a uniform opacity comes out exactly.
        let opacity = self.opacity.x + (self.opacity - self.opacity.x).dot(weights);
        let alpha = self.texture.as_ref().map_or(1.0, |(texture, [a, b, c])| {
            texture.alpha(*a * weights.x + *b * weights.y + *c * weights.z)
        });
        (1.0 - alpha * opacity).clamp(0.0, 1.0)
    }

    /// Every corner is on the outline.
    pub fn is_on_rim(&self, crossing: &Crossing) -> bool {
        let edges = || (0..3).filter(|&at| crossing.on_edges[at]);
        edges().count() > 1 || edges().any(|at| self.is_rim[at])
    }
}

impl Texture {
    /// Of the nearest texel.
    fn alpha(&self, uv: DVec2) -> f64 {
        let Alphas { width, ref values } = *self.alphas;
        let texel = |axis: usize, size: usize| {
            let share = if self.repeats[axis] { uv[axis].rem_euclid(1.0) } else { uv[axis] };
            ((share * size as f64) as usize).min(size - 1)
        };
        f64::from(values[texel(1, values.len() / width) * width + texel(0, width)])
            / f64::from(u16::MAX)
    }
}
