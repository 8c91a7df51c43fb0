//! The shapes of primitives, placed in their scene.

use glam::DVec3;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::Space;
use crate::graph::Object;
use crate::schema::{Class, Role};
use crate::space::{Cause, Shape, fill};

impl Space<'_> {
    #[inline]
    pub fn shape(self, primitive: Object<'_>) -> Result<Shape, Cause> {
        whole(primitive)?;
        match primitive.class() {
            Class::Point => Ok(Shape::chain(&[self.position(primitive)?])),
            Class::Line => Ok(Shape::chain(&self.vertices(primitive)?)),
            Class::Polygon => Ok(Shape::polygon(&self.vertices(primitive)?)),
            Class::Arc => self.arc(primitive),
            Class::Ellipse => self.ellipse(primitive),
            Class::VolumeObject => self.volume(primitive),
            Class::Polyhedron => self.polyhedron(primitive),
            Class::FiniteElementMesh => self.mesh(primitive),
            class => Err(Cause::new(format_args!("the class {class} is not handled"))),
        }
    }

    fn polyhedron(self, polyhedron: Object<'_>) -> Result<Shape, Cause> {
        let mut faces = SmallVec::new();
        for polygon in polyhedron.components_of(Class::Polygon) {
            faces.extend(fill(&self.vertices(whole(polygon)?)?, &[]));
        }
        if faces.is_empty() {
            Err("a Polyhedron has no Polygon".into())
        } else {
            Ok(Shape::union(faces))
        }
    }

    /// Each Vertex of a primitive, once, and where it is. A primitive that has only a Location
    /// stands for itself.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub fn corners<'a>(self, primitive: Object<'a>) -> Result<Vec<(Object<'a>, DVec3)>, Cause> {
        let owners: IndexSet<_, FxBuildHasher> = match primitive.class() {
            Class::Point | Class::Ellipse | Class::VolumeObject => {
                [primitive].into_iter().collect()
            }
            Class::Polyhedron => (primitive.components_of(Class::Polygon))
                .flat_map(|polygon| polygon.components_of(Class::Vertex))
                .collect(),
            _ => primitive.components_of(Class::Vertex).collect(),
        };
        owners.into_iter().map(|owner| Ok((owner, self.position(owner)?))).collect()
    }

    /// The positions of its Vertices, of which it has at least one.
    #[inline]
    pub fn vertices(self, primitive: Object<'_>) -> Result<SmallVec<[DVec3; 8]>, Cause> {
        let mut points = SmallVec::new();
        for vertex in primitive.components_of(Class::Vertex) {
            points.push(self.position(vertex)?);
        }
        if points.is_empty() {
            Err(Cause::new(format_args!("a {} has no Vertex", primitive.class())))
        } else {
            Ok(points)
        }
    }
}

#[inline]
pub(super) fn whole(object: Object<'_>) -> Result<Object<'_>, Cause> {
    if object.lost_some(Role::Component) {
        Err("some components are missing from the file".into())
    } else {
        Ok(object)
    }
}
