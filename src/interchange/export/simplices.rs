//! A surface as engines take it: simplices with a material for each side that is drawn.

use glam::{DAffine3, DVec3};
use smallvec::SmallVec;

use super::omissions::{Omission, Omissions};
use super::stage::{Material, Texture, Topology};
use super::submesh::Corner;
use super::texture::Textures;
use crate::scene::{Appearance, Paint, Sides, Surface, Vertices};
use crate::schema::Class;
use crate::space::{Lattice, Simplex, Window};

pub(super) struct TexturedSurface<'s> {
    surface: Surface<'s>,
    vertices: Vertices,
    texture: Option<Texture>,
    /// Whether the texture takes the place of the colours.
    is_covered: bool,
}

/// One side of a surface, or both if they look alike.
#[derive(Clone, Copy)]
struct Side {
    is_back: bool,
    material: Material,
    has_colours: bool,
}

impl<'s> TexturedSurface<'s> {
    /// Gives a surface its texture, and notes what it cannot keep.
    pub fn new(surface: Surface<'s>, textures: &mut Textures, omissions: &mut Omissions) -> Self {
        let mut this =
            Self { vertices: surface.vertices(), surface, texture: None, is_covered: false };
        if !this.surface.shape.simplices().any(|simplex| this.keeps(simplex)) {
            omissions.note(Omission::NoArea, this.surface.object().handle());
            return this;
        }
        omissions.consume(this.surface.object());
        for colour in this.looks().filter_map(|look| look.broken_colour) {
            omissions.note(Omission::Colour, colour);
        }
        if [false, true].into_iter().any(|is_back| this.varies_in_finish(is_back)) {
            omissions.note(Omission::VertexFinish, this.surface.object().handle());
        }
        let Some(function) = this.surface.mapping_function() else { return this };
        let vertices = this.vertices.all();
        if vertices.is_empty() || vertices.iter().any(|it| it.uv.is_none()) {
            omissions.note(Omission::Projection, function.handle());
            return this;
        }
        this.texture = textures.of(function, omissions);
        let vertices = this.surface.object().components_of(Class::Vertex);
        (vertices.filter_map(|vertex| vertex.component(Class::TextureCoordinate)))
            .for_each(|coordinate| omissions.consume(coordinate));
        let method = function.label("image_mapping_method");
        this.is_covered = this.texture.is_some() && matches!(method, Some("REPLACE" | "DECAL"));
        this
    }

    pub fn simplices(&self) -> impl Iterator<Item = (Material, Topology, SmallVec<[Corner; 3]>)> {
        self.sides().into_iter().flat_map(move |side| {
            let kept = self.surface.shape.simplices().filter(|&simplex| self.keeps(simplex));
            kept.map(move |simplex| {
                let topology = match simplex {
                    Simplex::Point(_) => Topology::Points,
                    Simplex::Segment(_) => Topology::Lines,
                    Simplex::Triangle(_) => Topology::Triangles,
                };
                let flat = simplex.normal().and_then(DVec3::try_normalize);
                let mut corners: SmallVec<[_; 3]> =
                    simplex.corners().iter().map(|&at| self.corner(at, flat, side)).collect();
                if side.is_back {
                    corners.reverse();
                }
                (side.material, topology, corners)
            })
        })
    }

    /// The triangles of one tile of its terrain. They share the normals of the posts, so that the
    /// ground looks smooth and has one vertex for each.
    pub fn terrain(
        &self,
        lattice: &Lattice,
        placed: &DAffine3,
        tile: Window,
    ) -> impl Iterator<Item = (Material, [Corner; 3])> {
        self.sides().into_iter().flat_map(move |side| {
            lattice.triangles(tile.clone()).filter_map(move |posts| {
                let points = posts.map(|post| placed.transform_point3(lattice.post(post)));
                let flat = Simplex::Triangle(points).normal()?.try_normalize()?;
                let order = if side.is_back { [2, 1, 0] } else { [0, 1, 2] };
                let corners = order.map(|at| {
                    self.corner(points[at], lattice.normal(posts[at], placed).or(Some(flat)), side)
                });
                Some((side.material, corners))
            })
        })
    }

    /// A surface without area has a shape all the same, but nothing of it would be drawn.
    fn keeps(&self, simplex: Simplex) -> bool {
        match simplex {
            Simplex::Triangle(_) => simplex.normal().and_then(DVec3::try_normalize).is_some(),
            _ => self.surface.object().class() != Class::Polygon,
        }
    }

    /// Whether its Vertices differ in a colour that only a material can hold.
    fn varies_in_finish(&self, is_back: bool) -> bool {
        let paints = self.vertices.all().iter().map(|vertex| paint(&vertex.look, is_back));
        let mut finishes = paints.map(|paint| (paint.specular, paint.emissive));
        finishes.next().is_some_and(|first| finishes.any(|other| other != first))
    }

    fn looks(&self) -> impl Iterator<Item = &Appearance> {
        self.vertices.all().iter().map(|vertex| &vertex.look).chain([&self.surface.look])
    }

    fn sides(&self) -> SmallVec<[Side; 2]> {
        let object = self.surface.object();
        let is_thin = object.is_a(Class::LinearGeometry) || object.is_a(Class::Point);
        match self.surface.look.sides {
            Sides::Back if !is_thin => [self.side(true, false)].into_iter().collect(),
            Sides::Both
                if !is_thin && self.looks().any(|it| paint(it, true) != paint(it, false)) =>
            {
                [self.side(false, false), self.side(true, false)].into()
            }
            sides => [self.side(false, sides == Sides::Both)].into_iter().collect(),
        }
    }

    fn side(&self, is_back: bool, is_two_sided: bool) -> Side {
        let paints = || self.vertices.all().iter().map(|vertex| paint(&vertex.look, is_back));
        let first = paints().next().unwrap_or(paint(&self.surface.look, is_back));
        let has_colours = !self.is_covered && paints().any(|other| other != first);
        let white = Paint { diffuse: [1.0; 3], ambient: [1.0; 3], ..first };
        let paint = match (has_colours, self.is_covered) {
            (true, _) => Paint { opacity: 1.0, ..white },
            (_, true) => white,
            _ => first,
        };
        let is_translucent = paints().chain([first]).any(|paint| paint.opacity < 1.0);
        let material = Material { paint, is_translucent, is_two_sided, texture: self.texture };
        Side { is_back, material, has_colours }
    }

    fn corner(&self, position: DVec3, flat: Option<DVec3>, side: Side) -> Corner {
        let vertex = self.vertices.at(position);
        let normal = flat.map(|flat| self.vertices.normal(vertex).unwrap_or(flat));
        let colour = vertex.filter(|_| side.has_colours).map(|vertex| {
            let Paint { diffuse: [red, green, blue], opacity, .. } =
                paint(&vertex.look, side.is_back);
            [red, green, blue, opacity].map(|part| part as f32)
        });
        let uv = self.texture.and(vertex).and_then(|vertex| vertex.uv);
        Corner {
            position,
            normal: normal.map(|normal| if side.is_back { -normal } else { normal }.as_vec3()),
            colour,
            coordinates: uv.map(|[s, t]| [s as f32, (1.0 - t) as f32]),
        }
    }
}

fn paint(look: &Appearance, is_back: bool) -> Paint {
    look.side(is_back).unwrap_or(Paint::WHITE)
}
