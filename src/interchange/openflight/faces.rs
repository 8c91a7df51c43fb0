//! Faces, meshes and subfaces, as Polygons and Lines.

use glam::DVec3;

use super::Checked;
use super::build::{Builder, Context, Made, Part};
use super::database::Node;
use super::look::Look;
use super::vertices::Vertex;
use crate::graph::Handle;
use crate::interchange::import::{Faces, fields};
use crate::schema::Class;
use crate::space::Shape;

/// How many metres a subface may be from its face and still lie on it. Lint's default allows more.
const ON_FACE: f64 = 5e-4;

/// The Polygon of a subface.
pub(super) struct Decal {
    pub polygon: Handle,
    corners: Vec<DVec3>,
    is_textured: bool,
}

impl Decal {
    /// A nested Polygon stays on its parent, and inherits its texture unless it has one.
    fn fits(&self, parent: &Shape, is_textured: bool) -> bool {
        let sides = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        let mut points = sides.flat_map(|(&a, &b)| [a, a.midpoint(b)]);
        (self.is_textured || !is_textured)
            && points.all(|it| parent.offset_from(it).length() <= ON_FACE)
    }
}

impl Builder {
    /// `below` is what its subfaces have become.
    pub fn face(&mut self, node: Node<'_>, context: &Context, below: Made) -> Checked<Made> {
        let face = node.face_fields();
        let (draw_type, has_codes) = (face.need::<u8>(18)?, face.at::<[i16; 2]>(32) != [0; 2]);
        self.omissions.dropped("attribute", "surface material codes and feature ids", has_codes);
        self.omissions.dropped("attribute", "priorities of faces", face.at::<i16>(16) != 0);
        self.omissions.dropped(
            "texture",
            "detail textures",
            face.get(26).is_some_and(|it: i16| it >= 0),
        );
        let made = match draw_type {
            8..=10 => self.light_face(node, context)?.join(below),
            _ => self.surface(node, context, below)?,
        };
        match node.is_billboard() && !made.parts.is_empty() {
            true => self.billboard(made, face.at::<u8>(25) == 2),
            false => Ok(made),
        }
    }

    fn surface(&mut self, node: Node<'_>, context: &Context, mut below: Made) -> Checked<Made> {
        let (mut rings, draw_type) = (self.rings(node)?, node.face_fields().at::<u8>(18));
        if rings.is_empty() {
            return Ok(below);
        }
        // A Line may not come back to a place, so each side of an outline is one.
        if matches!(draw_type, 2 | 3) {
            let outlines = std::mem::take(&mut rings);
            for ring in &outlines {
                let count = if draw_type == 2 && ring.len() > 2 {
                    ring.len()
                } else {
                    ring.len().max(2) - 1
                };
                rings.extend(
                    (0..count).map(|at| [ring[at], ring[(at + 1) % ring.len()]][..].into()),
                );
            }
        }
        let (look, name, mut made) = (self.look(node, context)?, node.name(), Made::default());
        node.carry();
        for ring in &rings {
            let mut faces = Faces::default();
            faces.push(0..ring.len() as u32, |at| ring[at as usize].position);
            self.omissions.dropped(
                "geometry",
                "faces with no area or length, or a corner that is no number",
                faces.dropped > 0,
            );
            self.omissions.approximated(
                "geometry",
                "faces that are not flat or that touch themselves, split into triangles",
                faces.split > 0,
            );
            for (corners, is_concave) in faces.iter() {
                let vertices = corners.iter().map(|&at| &ring[at as usize]);
                let primitive =
                    self.primitive(node, vertices.clone(), is_concave, &look, context)?;
                if made.parts.is_empty() {
                    self.draft.name(primitive, Some(&name));
                }
                let (points, is_polygon) = (vertices.map(|it| it.position), corners.len() > 2);
                made.enclose(points.clone());
                if is_polygon && !below.parts.is_empty() {
                    self.nest(primitive, &Vec::from_iter(points.clone()), &look, &mut below)?;
                }
                made.parts.push(match is_polygon && node.is_subface() {
                    true => Part::Decal(
                        Decal {
                            polygon: primitive,
                            corners: points.collect(),
                            is_textured: look.mapping.is_some(),
                        }
                        .into(),
                    ),
                    false => Part::Primitive(primitive),
                });
            }
        }
        let what =
            "faces with subfaces that are off them or lack their texture, and now follow them";
        self.omissions.approximated("subface", what, !below.parts.is_empty());
        Ok(made.join(below))
    }

    fn primitive<'v>(
        &mut self,
        node: Node<'_>,
        vertices: impl ExactSizeIterator<Item = &'v Vertex>,
        is_concave: bool,
        look: &Look,
        context: &Context,
    ) -> Checked<Handle> {
        let (face, count) = (node.face_fields().flags(44), vertices.len());
        let flags = [
            ("CONCAVE", is_concave),
            ("DECAL", node.is_subface()),
            ("FOOTPRINT", face.has(4)),
            ("INVISIBLE", face.has(5)),
            ("SHADOW", context.is_shadow),
            ("TERRAIN", face.has(0)),
        ];
        let flags: Vec<_> = flags.into_iter().filter(|it| it.1).map(|it| it.0).collect();
        let primitive = match count {
            1 => self.draft.create(Class::Point, &[]),
            2 => self.draft.create(Class::Line, &[]),
            _ if flags.is_empty() => self.draft.create(Class::Polygon, &[]),
            _ => self.draft.create(Class::Polygon, &fields![polygon_flags: flags]),
        }?;
        let mut colour = look.colour;
        for vertex in vertices {
            if count == 1 {
                self.describe_vertex(primitive, vertex, look, context)?;
                colour = self.vertex_colour(vertex, look, context)?.unwrap_or(colour);
            } else {
                self.add_vertex(primitive, vertex, look, context)?;
            }
        }
        [colour, look.rendering]
            .into_iter()
            .chain(look.mapping)
            .for_each(|it| self.draft.attach(primitive, it));
        Ok(primitive)
    }

    /// Takes from `below` the decals that fit on a Polygon.
    fn nest(
        &mut self,
        polygon: Handle,
        corners: &[DVec3],
        look: &Look,
        below: &mut Made,
    ) -> Checked {
        self.spend(below.parts.len())?;
        let (shape, mut nested) = (Shape::polygon(corners), Vec::new());
        below.parts.retain(|part| match part {
            Part::Decal(decal) if decal.fits(&shape, look.mapping.is_some()) => {
                nested.push(decal.polygon);
                false
            }
            _ => true,
        });
        if !nested.is_empty() {
            let union = self.draft.add(
                polygon,
                Class::UnionOfPrimitiveGeometry,
                &fields![ordering_reason: "FIXED_LISTED"],
            )?;
            nested.into_iter().for_each(|it| self.draft.attach(union, it));
        }
        Ok(())
    }
}
