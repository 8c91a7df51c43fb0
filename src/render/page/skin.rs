//! How each triangle looks, and how much light it stops. What is not drawn may still cast a shadow.

use glam::{DVec2, DVec3};
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::contents::Contents;
use super::packed::Packed;
use crate::light::{Row, State};
use crate::limits;
use crate::render::View;
use crate::render::coats::{Coat, Coats};
use crate::scene::{Scene, Surface};
use crate::schema::Class;
use crate::space::{Simplex, bounds, gap};

/// Under an Infinite Light, what is within so many metres of the view casts shadows on it.
const LONGEST_SHADOW: f64 = 500.0;

/// Its triangles are those that are drawn, and then the screens, which only cast shadows.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Skin {
    looks: Vec<Look>,
    /// For each triangle, an index into `looks`.
    look_indices: Packed,
    /// For each corner, two numbers. It is empty if the file has no texture.
    uvs: Packed,
    /// The x, y and z of each corner of each screen.
    screens: Packed,
    /// For each screen, an index into `owner_names`.
    screen_owners: Packed,
    owner_names: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Look {
    /// It is 0 for what casts no shadow.
    opacity: f32,
    texture: Option<usize>,
    tint: [f32; 3],
    repeats: [bool; 2],
    has_holes: bool,
}

#[derive(Serialize)]
pub(super) struct Texture {
    width: usize,
    height: usize,
    /// Bytes of red, green, blue and alpha, from the bottom row up.
    texels: Packed,
}

struct Skinner {
    skin: Skin,
    coats: Coats,
    has_textures: bool,
    has_translucency: bool,
    known: FxHashMap<LookKey, usize>,
}

type LookKey = (u32, Option<(usize, [u64; 3], [bool; 2], bool)>);

impl Skin {
    /// Only what `single` has casts shadows, since levels of detail would shadow each other.
    pub fn new(
        view: &View<'_>,
        contents: &Contents<'_>,
        single: &Scene<'_>,
        warnings: &mut IndexSet<String>,
    ) -> (Self, Vec<Texture>) {
        let (lighting, transmittal) = (view.query.lighting, single.transmittal());
        let mut skinner = Skinner {
            skin: Self::default(),
            coats: Coats::new(transmittal),
            has_textures: transmittal.classes().contains(Class::ImageMappingFunction),
            has_translucency: transmittal.classes().contains(Class::Translucency),
            known: FxHashMap::default(),
        };
        // The rows of `single` are some of the scene's, in the same order.
        let (scene, mut kept) = (lighting.scene(), single.rows(0..single.row_count()).peekable());
        let is_kept = |row: Row<'_>| {
            let is_same = |it: &crate::scene::Path<'_>| {
                let [own, other] = [(scene, row.path.branch), (single, it.branch)]
                    .map(|(scene, branch)| scene.ancestry(branch).map(|it| it.object.handle()));
                it.primitive.handle() == row.primitive().handle() && own.eq(other)
            };
            kept.next_if(is_same).is_some()
        };
        let marks: Option<Vec<_>> = (single.row_count() != scene.row_count())
            .then(|| lighting.rows().map(is_kept).collect());
        let casts = |row: usize| marks.as_ref().is_none_or(|marks| marks[row]);

        for (row, surface) in view.patches.placed.iter().flat_map(|it| view.patches.surfaces(it)) {
            skinner.add(&surface, casts(row) && surface.blocks());
        }
        let ([low, high], mut room) = (reach(view, contents), limits::PAGE_SHAPES.size());
        let is_near = |corners: [DVec3; 8]| {
            let [from, to] = bounds::around(corners.map(|it| view.local(it)));
            !(from.cmpgt(high).any() || to.cmplt(low).any())
        };
        let near: FxHashSet<_> =
            scene.extents(view.root).filter(|it| is_near(it.1)).map(|it| it.0).collect();
        let runs = scene.runs().iter().filter(|run| near.contains(&run.branch));
        for row in runs.flat_map(|run| lighting.rows_in(run.rows())).filter(|it| casts(it.path.row))
        {
            let is_drawn = contents.row(row.path.row).is_some();
            let surfaces = row.placed().surfaces().into_iter().flatten();
            for surface in surfaces.filter(|it| it.blocks() && !(is_drawn && it.is_visible())) {
                if !is_near(bounds::corners(surface.shape.bounds())) {
                    continue;
                }
                match room.checked_sub(surface.shape.simplex_count()) {
                    Some(left) => room = left,
                    None => {
                        warnings.insert("some of what is not drawn casts no shadow, since the page cannot hold it".into());
                        continue;
                    }
                }
                skinner.add_screens(view, row, &surface);
            }
        }

        warnings.extend(skinner.coats.warnings);
        let textures = skinner.coats.bitmaps.into_iter().map(|it| {
            let [width, height] = it.size;
            Texture { width, height, texels: Packed(it.texels.into_flattened()) }
        });
        (skinner.skin, textures.collect())
    }
}

/// The box, in the view, that holds every line from its geometry to a light that reaches it.
fn reach(view: &View<'_>, contents: &Contents<'_>) -> [DVec3; 2] {
    let [low, high] = view.bounds;
    let ends =
        contents.lights.iter().filter(|light| light.state() == State::On).filter_map(|light| {
            let Some(position) = light.position() else {
                return Some([low - LONGEST_SHADOW, high + LONGEST_SHADOW]);
            };
            let position = view.local(position.into());
            (Some(gap(view.bounds, position)) <= light.radius()).then_some([position; 2])
        });
    ends.fold(view.bounds, bounds::join)
}

impl Skinner {
    fn add(&mut self, surface: &Surface<'_>, blocks: bool) {
        let (coat, uvs) = self.coats.of(surface).unzip();
        let opacity = match (blocks, self.has_translucency) {
            (false, _) => 0.0,
            (true, false) => 1.0,
            (true, true) => mean_opacity(surface),
        };
        let look = self.look(opacity as f32, coat);
        for (index, _) in triangles(surface).enumerate() {
            self.skin.look_indices.integer(look);
            if self.has_textures {
                let uvs = uvs.as_ref().map_or([DVec2::ZERO; 3], |uvs| uvs[index]);
                self.skin.uvs.reals(uvs.iter().flat_map(DVec2::to_array));
            }
        }
    }

    fn add_screens(&mut self, view: &View<'_>, row: Row<'_>, surface: &Surface<'_>) {
        self.add(surface, true);
        for corners in triangles(surface) {
            self.skin.screens.reals(corners.into_iter().flat_map(|it| view.local(it).to_array()));
            self.skin.screen_owners.integer(self.skin.owner_names.len());
        }
        let within = row.placed().via().last().map(|it| format!(" in {}", it.id()));
        self.skin.owner_names.push(format!("{}{}", row.primitive(), within.unwrap_or_default()));
    }

    fn look(&mut self, opacity: f32, coat: Option<Coat>) -> usize {
        let key = coat
            .map(|it| (it.bitmap, it.tint.to_array().map(f64::to_bits), it.repeats, it.has_holes));
        *self.known.entry((opacity.to_bits(), key)).or_insert_with(|| {
            self.skin.looks.push(Look {
                opacity,
                texture: coat.map(|it| it.bitmap),
                tint: coat.map_or([1.0; 3], |it| it.tint.as_vec3().into()),
                repeats: coat.map_or([false; 2], |it| it.repeats),
                has_holes: coat.is_some_and(|it| it.has_holes),
            });
            self.skin.looks.len() - 1
        })
    }
}

fn triangles(surface: &Surface<'_>) -> impl Iterator<Item = [DVec3; 3]> {
    surface.shape.simplices().filter_map(|simplex| match simplex {
        Simplex::Triangle(corners) => Some(corners),
        _ => None,
    })
}

/// Light crosses a solid's surface twice, and it counts once.
fn mean_opacity(surface: &Surface<'_>) -> f64 {
    let opacities = surface.triangles().flatten().map(|it| it.paint.map_or(1.0, |it| it.opacity));
    let (sum, count) = opacities.fold((0.0, 0.0), |(sum, count), it| (sum + it, count + 1.0));
    let mean = if count > 0.0 { sum / count } else { 1.0 };
    if surface.object().is_a(Class::VolumeObject) { 1.0 - f64::sqrt(1.0 - mean) } else { mean }
}
