//! A mesh as Unions Of Primitive Geometry.

use glam::{DAffine3, DVec2, DVec3};
use rustc_hash::FxHashMap;

use super::draft::{Draft, Drafted, fields, storable_colour};
use super::faces::Faces;
use super::{Material, Mesh, Submesh, Texture, Vertex};
use crate::graph::{Handle, Loss, Treatment};
use crate::schema::Class;
use crate::space::bounds;

/// What the DRM can hold of a mesh.
pub(super) struct StorableMesh<'m> {
    /// The submeshes that keep at least one primitive.
    submeshes: Vec<(&'m Submesh, Faces)>,
    /// A singular matrix. No Transformation may hold one, so it is applied to the vertices.
    baked: Option<DAffine3>,
    /// The least and greatest coordinates.
    bounds: [DVec3; 2],
    dropped: usize,
    split: usize,
}

impl<'m> StorableMesh<'m> {
    pub fn new(mesh: &'m Mesh, baked: Option<DAffine3>) -> Self {
        let placement = baked.unwrap_or_default();
        let mut submeshes: Vec<_> =
            mesh.submeshes.iter().map(|it| (it, Faces::of(it, placement))).collect();
        let dropped = submeshes.iter().map(|(_, faces)| faces.dropped).sum();
        let split = submeshes.iter().map(|(_, faces)| faces.split).sum();
        submeshes.retain(|(_, faces)| !faces.is_empty());
        let points = submeshes.iter().flat_map(|(submesh, faces)| {
            faces.corners().iter().map(|&corner| submesh.vertices[corner as usize].position)
        });
        let bounds = bounds::around(points);
        Self { submeshes, baked, bounds, dropped, split }
    }

    pub fn submesh_count(&self) -> usize {
        self.submeshes.len()
    }

    pub fn textures(&self) -> impl Iterator<Item = Texture> {
        self.submeshes.iter().filter_map(|(submesh, _)| submesh.material.as_ref()?.texture)
    }

    /// The corners of its box, in the mesh's own frame.
    pub fn box_corners(&self) -> [DVec3; 8] {
        bounds::corners(self.bounds)
    }

    pub fn losses(&self, name: &str) -> impl Iterator<Item = Loss> {
        let dropped = "primitives with no area or length, or a corner that is no number, left out";
        let split = "faces that are not flat or that touch themselves, split into triangles";
        let unfit = self.submeshes.iter().filter(|(it, _)| !has_storable_colours(it)).count();
        let scaled = "materials with a colour outside 0 to 1, scaled by its largest channel to fit";
        let vertices = self.submeshes.iter().flat_map(|(submesh, _)| &submesh.vertices);
        let adrift = vertices.filter(|vertex| storable_uv(vertex.uv) != vertex.uv).count();
        let zeroed = "texture coordinates that are no number, set to 0";
        [
            ("geometry", self.dropped, Treatment::Dropped, dropped),
            ("geometry", self.split, Treatment::Approximated, split),
            ("colour", unfit, Treatment::Approximated, scaled),
            ("texture", adrift, Treatment::Approximated, zeroed),
        ]
        .into_iter()
        .filter(|&(_, count, ..)| count > 0)
        .map(move |(kind, count, treatment, what)| {
            Loss::new(kind, treatment, Some(name.into()), format!("{what}: {count}"))
        })
    }

    /// Adds each submesh to a Union Of Geometry Hierarchy.
    pub fn add_submeshes(&self, draft: &mut Draft, owner: Handle) -> Drafted {
        (0..self.submeshes.len()).try_for_each(|index| {
            let union = draft.add(owner, Class::UnionOfPrimitiveGeometry, &[])?;
            self.fill(draft, union, index)
        })
    }

    /// Puts one submesh into a Union Of Primitive Geometry.
    pub fn fill(&self, draft: &mut Draft, union: Handle, index: usize) -> Drafted {
        let (submesh, faces) = &self.submeshes[index];
        if let Some(light_points) = &submesh.light_points {
            let vertices = submesh.corners.iter().map(|&it| submesh.vertices[it as usize]);
            let positions: Vec<_> = vertices.map(|vertex| self.position(vertex)).collect();
            return light_points.add_to(draft, union, &positions, self.baked);
        }
        let mut palette = Palette::new(draft, union, submesh)?;
        let mut made = vec![None; submesh.vertices.len()];
        for (corners, is_concave) in faces.iter() {
            let primitive = match (corners, is_concave) {
                (&[corner], _) => {
                    let point = draft.add(union, Class::Point, &[])?;
                    self.describe(draft, point, submesh.vertices[corner as usize], &mut palette)?;
                    continue;
                }
                ([_, _], _) => draft.add(union, Class::Line, &[])?,
                (_, false) => draft.add(union, Class::Polygon, &[])?,
                (_, true) => {
                    draft.add(union, Class::Polygon, &fields![polygon_flags: ["CONCAVE"]])?
                }
            };
            for corner in corners.iter().map(|&corner| corner as usize) {
                if let Some(vertex) = made[corner] {
                    draft.attach(primitive, vertex);
                } else {
                    let vertex = *made[corner].insert(draft.add(primitive, Class::Vertex, &[])?);
                    self.describe(draft, vertex, submesh.vertices[corner], &mut palette)?;
                }
            }
        }
        Ok(())
    }

    fn position(&self, vertex: Vertex) -> DVec3 {
        self.baked.map_or(vertex.position, |it| it.transform_point3(vertex.position))
    }

    /// Gives a Vertex or Point its place, normal, colour and texture coordinates.
    fn describe(
        &self,
        draft: &mut Draft,
        owner: Handle,
        vertex: Vertex,
        palette: &mut Palette,
    ) -> Drafted {
        draft.locate(owner, self.position(vertex))?;
        // A singular matrix flattens the mesh, so the normals that it was given no longer apply.
        let normal = vertex.normal.filter(|_| self.baked.is_none());
        if let Some(normal) = normal.and_then(|it| it.as_dvec3().try_normalize()) {
            draft.vector(owner, "RENDERING_NORMAL", normal)?;
        }
        if let Some(scale) = palette.uv_scale {
            let uv = storable_uv(vertex.uv) * scale + 0.0;
            draft.add(owner, Class::TextureCoordinate, &fields![s: uv.x, t: uv.y])?;
        }
        vertex.colour.map_or(Ok(()), |tint| palette.paint(draft, owner, tint.to_array()))
    }
}

/// Whether the DRM holds all of a submesh's colours as they are, but for rounding.
fn has_storable_colours(submesh: &Submesh) -> bool {
    let Material { diffuse, ambient, specular, emissive, translucency, .. } = material(submesh);
    let tints = submesh.vertices.iter().filter_map(|vertex| vertex.colour);
    let tinted = tints.map(|tint| (DVec3::from(diffuse) * tint.as_dvec3()).to_array());
    let own = [Some(diffuse), ambient, specular.map(|it| it.0), emissive, Some([translucency; 3])];
    let fits = |rgb| DVec3::from(storable_colour(rgb)).abs_diff_eq(DVec3::from(rgb), 1e-6);
    own.into_iter().flatten().chain(tinted).all(fits)
}

fn storable_uv(uv: DVec2) -> DVec2 {
    if uv.as_vec2().is_finite() { uv } else { DVec2::ZERO }
}

fn material(submesh: &Submesh) -> Material {
    submesh.material.clone().unwrap_or(Material { diffuse: [1.0; 3], ..Material::default() })
}

/// Makes a submesh's Inline Colours, sharing one among the vertices that have the same tint.
struct Palette {
    material: Material,
    by_tint: FxHashMap<[u32; 3], Handle>,
    /// What texture coordinates are multiplied by, if the union has a texture.
    uv_scale: Option<DVec2>,
}

impl Palette {
    /// Gives the union what its primitives inherit.
    fn new(draft: &mut Draft, union: Handle, submesh: &Submesh) -> Drafted<Self> {
        let mut palette =
            Self { material: material(submesh), by_tint: FxHashMap::default(), uv_scale: None };
        if submesh.material.is_some() || submesh.vertices.iter().any(|it| it.colour.is_some()) {
            draft.add(union, Class::PresentationDomain, &[])?;
            palette.paint(draft, union, [1.0; 3])?;
        }
        if let Some(texture) = palette.material.texture
            && let Some((function, scale)) = texture.create(draft)?
        {
            draft.attach(union, function);
            palette.uv_scale = Some(scale);
        }
        if palette.material.is_two_sided {
            let both_sides = fields![
                fill_method: "BLEND", shading_method: "INTERPOLATED_NORMAL",
                colour_binding: "NORMAL", style: ["SOLID"], side: ["FRONT", "BACK"],
            ];
            draft.add(union, Class::RenderingProperties, &both_sides)?;
        }
        Ok(palette)
    }

    fn paint(&mut self, draft: &mut Draft, owner: Handle, tint: [f32; 3]) -> Drafted {
        let key = tint.map(f32::to_bits);
        let colour = match self.by_tint.get(&key) {
            Some(&known) => known,
            None => {
                let diffuse = DVec3::from(self.material.diffuse) * DVec3::from(tint.map(f64::from));
                let made = Material { diffuse: diffuse.into(), ..self.material }.create(draft)?;
                self.by_tint.insert(key, made);
                made
            }
        };
        draft.attach(owner, colour);
        Ok(())
    }
}

impl Material {
    /// Its Inline Colour.
    pub(crate) fn create(&self, draft: &mut Draft) -> Drafted<Handle> {
        let Material { diffuse, ambient, specular, emissive, translucency, is_two_sided, .. } =
            *self;
        let sides = ["FRONT_PRIMARY", "BACK_PRIMARY"][..=usize::from(is_two_sided)].to_vec();
        let inline = draft.create(Class::InlineColour, &fields![colour_mapping: sides])?;
        if translucency > 0.0 {
            draft.add(
                inline,
                Class::Translucency,
                &fields![translucency_value: translucency.min(1.0)],
            )?;
        }
        let colour = draft.add(inline, Class::PrimitiveColour, &[])?;
        for (class, rgb) in [
            (Class::AmbientColour, ambient),
            (Class::DiffuseColour, Some(diffuse)),
            (Class::EmissiveColour, emissive),
        ] {
            rgb.map(|rgb| draft.colour(colour, class, rgb)).transpose()?;
        }
        if let Some((rgb, exponent)) = specular {
            let specular = draft.colour(colour, Class::SpecularColour, rgb)?;
            if exponent.is_normal() && exponent > 0.0 {
                draft.add(specular, Class::ColourShininess, &fields![shininess: exponent])?;
            }
        }
        Ok(inline)
    }
}
