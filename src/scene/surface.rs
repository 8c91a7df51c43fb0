//! A primitive's placed shape together with its looks. Exports and pictures are made from these.

use std::fmt;

use glam::DVec3;
use smallvec::{SmallVec, smallvec};

use super::appearance::{Appearance, Appearances};
use super::{BranchId, Paint, Scene, Sides, Space};
use crate::graph::{Object, ReferenceVector};
use crate::schema::Class;
use crate::space::{Cause, Piece, Shape, Simplex};

/// A placed primitive, or one face of a Polyhedron, as it looks out of the window.
///
/// Positions are in metres, in the frame where its scene's distances are measured.
#[derive(Clone)]
pub struct Surface<'s> {
    object: Object<'s>,
    pub(crate) look: Appearance,
    pub(crate) shape: Shape,
    space: Space<'s>,
    appearances: &'s Appearances,
}

/// One corner of a triangle of a [`Surface`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Corner {
    /// Where it is.
    pub position: [f64; 3],
    /// The unit normal of the front: the stored one, or else the triangle's.
    pub normal: [f64; 3],
    /// The paint of the front, if there is a Colour.
    pub paint: Option<Paint>,
    /// Its s and t in [`Surface::image`], from the lower left corner.
    pub uv: Option<[f64; 2]>,
}

/// What a surface has at each of its Vertices.
pub(crate) struct Vertices {
    /// In the order of their `place`.
    list: Vec<Vertex>,
    /// The one that the surface stores for all of them.
    normal: Option<DVec3>,
}

pub(crate) struct Vertex {
    /// The bits of its position. A shape has only positions, and finds its Vertices by those.
    place: [u64; 3],
    pub look: Appearance,
    normal: Option<DVec3>,
    pub uv: Option<[f64; 2]>,
}

impl Scene<'_> {
    /// The surfaces of a primitive on a branch, put where `space` says.
    pub(crate) fn surfaces<'s>(
        &'s self,
        branch: BranchId,
        primitive: Object<'s>,
        space: Space<'s>,
    ) -> Result<SmallVec<[Surface<'s>; 1]>, Cause> {
        let appearances = self.appearances();
        let surface = |object: Object<'s>, above| {
            let mut look = appearances.below(above, object, space.variables);
            look.is_light_point &= !object.is_a(Class::PropertyGrid);
            let shape = self.shape(branch, object, space)?;
            Ok(Surface { object, look, shape, space, appearances })
        };
        let own = surface(primitive, *appearances.of(branch))?;
        match primitive.class() {
            Class::Polyhedron => primitive
                .components_of(Class::Polygon)
                .map(|face| surface(face, own.look))
                .collect(),
            _ => Ok(smallvec![own]),
        }
    }
}

impl<'s> Surface<'s> {
    /// The primitive, the face, or the Property Grid of terrain.
    pub fn object(&self) -> Object<'s> {
        self.object
    }

    /// False if it is flagged or switched to be `INVISIBLE`, is `INACTIVE`, or is only for sensors.
    pub fn is_visible(&self) -> bool {
        let has_look = self.look.side(false).is_some() || self.look.mapping.is_some();
        self.is_present() && (has_look || !self.look.is_for_sensors)
    }

    /// Whether it is neither invisible nor inactive.
    pub(crate) fn is_present(&self) -> bool {
        let link = self.object.component(Class::PolygonControlLink);
        let driven =
            link.and_then(|link| self.space.variables.selected(link, "invisible_expression_index"));
        !driven.map_or(self.is_flagged("INVISIBLE"), |value| value != 0.0)
            && !self.is_flagged("INACTIVE")
    }

    pub(crate) fn is_flagged(&self, flag: &str) -> bool {
        self.object.class() == Class::Polygon
            && self.object.field("polygon_flags").is_some_and(|flags| flags.contains(flag))
    }

    /// Whether Rendering Properties have both its sides drawn.
    pub fn is_two_sided(&self) -> bool {
        self.look.sides == Sides::Both
    }

    /// The paint of its front, if it has or inherits a Colour. A Vertex may have its own.
    pub fn paint(&self) -> Option<Paint> {
        self.look.side(false)
    }

    /// The Image that is mapped onto it.
    pub fn image(&self) -> Option<Object<'s>> {
        self.mapping_function()?.associate(Class::Image)
    }

    pub(crate) fn mapping_function(&self) -> Option<Object<'s>> {
        self.object.transmittal().object(self.look.mapping?.function)
    }

    /// Of terrain, only the triangles in the boxes that are wanted. Any other surface stays whole.
    pub(crate) fn narrowed(mut self, wants: impl Fn([DVec3; 2]) -> bool) -> Self {
        if self.shape.lattice().is_some() {
            let mut kept = SmallVec::new();
            self.shape.search(DVec3::ZERO, |piece| match piece {
                Piece::Bounds(bounds) => wants(bounds),
                Piece::Simplex(simplex) => {
                    kept.push(simplex);
                    true
                }
            });
            self.shape = Shape::union(kept);
        }
        self
    }

    /// Its triangles, counter-clockwise as seen from the front, each with the front's unit normal.
    pub(crate) fn facets(&self) -> impl Iterator<Item = ([DVec3; 3], DVec3)> {
        // A mirror reverses the order of the corners, but a mirrored floor still faces up. A solid's
        // triangles face out already.
        let is_reversed = self.space.to_scene.matrix3.determinant() < 0.0
            && self.object.class() != Class::VolumeObject;
        self.shape.simplices().filter_map(move |simplex| {
            let (Simplex::Triangle([a, b, c]), Some(normal)) =
                (simplex, simplex.normal()?.try_normalize())
            else {
                return None;
            };
            Some(if is_reversed { ([a, c, b], -normal) } else { ([a, b, c], normal) })
        })
    }

    /// Its triangles, counter-clockwise as seen from the front, even if a transformation mirrors
    /// them. Points and lines have none.
    pub fn triangles(&self) -> impl Iterator<Item = [Corner; 3]> {
        let vertices = self.vertices();
        self.facets().map(move |(corners, flat)| {
            corners.map(|position| {
                let vertex = vertices.at(position);
                Corner {
                    position: position.into(),
                    normal: vertices.normal(vertex).unwrap_or(flat).into(),
                    paint: vertex.map_or(&self.look, |it| &it.look).side(false),
                    uv: vertex.and_then(|it| it.uv),
                }
            })
        })
    }

    /// Whether no colour of it or of its Vertices is translucent.
    pub(crate) fn is_opaque(&self) -> bool {
        let looks = self.object.components_of(Class::Vertex).map(|vertex| self.look_at(vertex));
        looks
            .chain([self.look])
            .all(|look| look.side(false).is_none_or(|paint| paint.opacity == 1.0))
    }

    /// One diffuse colour: the mean of its Vertices', each of which falls back on its own.
    pub(crate) fn diffuse(&self) -> Option<DVec3> {
        let diffuse = |look: Appearance| Some(DVec3::from(look.side(false)?.diffuse));
        let vertices = self.object.components_of(Class::Vertex);
        let (sum, count) = (vertices.filter_map(|vertex| diffuse(self.look_at(vertex))))
            .fold((DVec3::ZERO, 0.0), |(sum, count), rgb| (sum + rgb, count + 1.0));
        if count > 0.0 { Some(sum / count) } else { diffuse(self.look) }
    }

    pub(crate) fn vertices(&self) -> Vertices {
        let space = self.space;
        let vertex = |vertex| {
            let uv = self.look.mapping.and_then(|it| it.coordinates(vertex, space.variables));
            Some(Vertex {
                place: place(space.position(vertex).ok()?),
                look: self.look_at(vertex),
                normal: self.stored_normal(vertex),
                uv: uv.filter(|pair| pair.iter().all(|&it| (it as f32).is_finite())),
            })
        };
        let mut list: Vec<_> =
            self.object.components_of(Class::Vertex).filter_map(vertex).collect();
        list.sort_by_key(|vertex| vertex.place);
        Vertices { list, normal: self.stored_normal(self.object) }
    }

    fn look_at(&self, vertex: Object<'_>) -> Appearance {
        self.appearances.below(self.look, vertex, self.space.variables)
    }

    fn stored_normal(&self, owner: Object<'_>) -> Option<DVec3> {
        let of_type = |kind| {
            let mut vectors = owner.components().filter_map(ReferenceVector::new);
            vectors.find(|vector| vector.vector_type() == Some(kind))
        };
        let vector = of_type("RENDERING_NORMAL").or_else(|| of_type("FACE_NORMAL"))?;
        self.space.direction(vector, owner).ok()
    }
}

impl Vertices {
    pub fn all(&self) -> &[Vertex] {
        &self.list
    }

    /// The Vertex at a corner of the shape. The first stands in for a corner that is none, such as
    /// a point between the ends of an Arc.
    pub fn at(&self, position: DVec3) -> Option<&Vertex> {
        self.list.get(
            self.list.binary_search_by_key(&place(position), |vertex| vertex.place).unwrap_or(0),
        )
    }

    /// The normal that is stored for a Vertex, or else for the surface.
    pub fn normal(&self, vertex: Option<&Vertex>) -> Option<DVec3> {
        vertex.and_then(|vertex| vertex.normal).or(self.normal)
    }
}

impl fmt::Debug for Surface<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Surface").field(&self.object).finish()
    }
}

/// Adding 0 turns −0 into 0.
fn place(position: DVec3) -> [u64; 3] {
    (position + 0.0).to_array().map(f64::to_bits)
}
