//! One path to a primitive, as the public API gives it.

use std::fmt;

use super::{Path, Scene, Surface};
use crate::graph::Object;
use crate::space::Cause;

/// One path to a primitive. A model that is instanced twice gives two for each of its polygons.
#[derive(Clone, Copy)]
pub struct PlacedPrimitive<'s> {
    scene: &'s Scene<'s>,
    path: Path<'s>,
}

impl Scene<'_> {
    /// Each path to a primitive, depth first.
    pub fn primitives(&self) -> impl Iterator<Item = PlacedPrimitive<'_>> {
        self.rows(0..self.row_count()).map(|path| PlacedPrimitive::new(self, path))
    }
}

impl<'s> PlacedPrimitive<'s> {
    pub(crate) fn new(scene: &'s Scene<'s>, path: Path<'s>) -> Self {
        Self { scene, path }
    }

    /// The Primitive Geometry or, with [`Options::terrain`](super::Options::terrain), a Property Grid.
    pub fn object(&self) -> Object<'s> {
        self.path.primitive
    }

    /// The Environment Root or Model that the path starts at.
    pub fn root(&self) -> Object<'s> {
        self.scene.root(self.path.branch)
    }

    /// The Geometry Model Instances on the path, outermost first.
    pub fn via(&self) -> Vec<Object<'s>> {
        self.scene.via(self.path.branch)
    }

    /// The EDCS label of what it stands for or is part of, such as `RUNWAY`: the nearest on its
    /// path. That is wider than the DRM's inheritance, which [`Self::attributes`] follows.
    pub fn classification(&self) -> Option<&'static str> {
        self.object().classification().or_else(|| self.scene.classification(self.path.branch))
    }

    /// The attributes that hold for it, the nearest first: its own, those of its Property Sets,
    /// and those that it inherits. Colours and Property Values are among them.
    pub fn attributes(&self) -> Vec<Object<'s>> {
        self.scene.attributes(self.path)
    }

    /// Its geometry and looks: one surface for each face of a Polyhedron, and otherwise just one.
    ///
    /// # Errors
    /// If it cannot be placed.
    pub fn surfaces(&self) -> Result<impl Iterator<Item = Surface<'s>> + use<'s>, Cause> {
        let Path { branch, primitive, .. } = self.path;
        Ok(self
            .scene
            .surfaces(branch, primitive, self.scene.placement(branch).space()?)?
            .into_iter())
    }
}

impl fmt::Debug for PlacedPrimitive<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PlacedPrimitive")
            .field("object", &self.object())
            .field("via", &self.via())
            .finish()
    }
}
