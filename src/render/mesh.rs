//! The simplices of a patch, and the rows that they belong to wherever it is placed.

use std::ops::Range;

use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use super::patches::{Placed, Size};
use crate::graph::Handle;
use crate::light::{Lighting, Row};
use crate::scene::{Path, Surface};
use crate::schema::Class;
use crate::space::{Simplex, bounds};

/// The colour of a primitive that has none.
const GREY: DVec3 = DVec3::splat(0.7);

/// How many consecutive simplices share a box.
const PIECE: usize = 64;

/// In its patch's own frame.
pub(super) struct Mesh {
    simplices: Vec<Simplex>,
    boxes: Vec<[DVec3; 2]>,
    members: Vec<Member>,
}

/// One primitive of a mesh.
pub(super) struct Member {
    primitive: Handle,
    /// How far its row is from the patch's first.
    offset: usize,
    simplices: Range<usize>,
    /// Its diffuse colour.
    pub colour: DVec3,
    /// Whether it is terrain with no colour of its own.
    pub is_bare: bool,
}

/// A mesh in one of its places.
#[derive(Clone, Copy)]
pub(super) struct PlacedMesh<'v> {
    pub lighting: &'v Lighting<'v>,
    pub placed: &'v Placed,
    pub mesh: &'v Mesh,
    pub to_view: DAffine3,
}

/// A row that is drawn.
#[derive(Clone, Copy)]
pub(super) struct Drawn<'v> {
    pub row: Row<'v>,
    pub member: &'v Member,
    mesh: PlacedMesh<'v>,
}

impl Mesh {
    pub fn new<'l>(
        first_row: usize,
        size: Size,
        rows: impl Iterator<Item = (Path<'l>, impl Iterator<Item = Surface<'l>>)>,
    ) -> Self {
        let mut simplices = Vec::with_capacity(size.simplices);
        let mut members = Vec::with_capacity(size.primitives);
        for (Path { row, primitive, .. }, surfaces) in rows {
            let (start, mut colours, mut count) = (simplices.len(), DVec3::ZERO, 0.0);
            let mut is_bare = false;
            for surface in surfaces {
                simplices.extend(surface.shape.simplices());
                (colours, count) = (colours + surface.diffuse().unwrap_or(GREY), count + 1.0);
                is_bare = primitive.is_a(Class::PropertyGrid) && surface.paint().is_none();
            }
            members.extend((count > 0.0).then(|| Member {
                primitive: primitive.handle(),
                offset: row - first_row,
                simplices: start..simplices.len(),
                colour: colours / count,
                is_bare,
            }));
        }
        let boxes = simplices.chunks(PIECE).map(bounds::of_simplices).collect();
        Self { simplices, boxes, members }
    }

    pub fn corners(&self) -> impl Iterator<Item = DVec3> {
        self.simplices.iter().flat_map(Simplex::corners).copied()
    }

    /// The one that has a simplex.
    pub fn member(&self, simplex: usize) -> &Member {
        &self.members[self.members.partition_point(|it| it.simplices.end <= simplex)]
    }
}

impl<'v> PlacedMesh<'v> {
    /// In the view.
    #[inline]
    pub fn simplex(&self, index: usize) -> Simplex {
        self.mesh.simplices[index].map(|corner| self.to_view.transform_point3(corner))
    }

    /// Its simplices a few at a time, with the corners of a box around them in the view.
    pub fn pieces(&self) -> impl Iterator<Item = (Range<usize>, [DVec3; 8])> {
        (0..).step_by(PIECE).zip(&self.mesh.boxes).map(|(first, &around)| {
            let corners = bounds::moved_corners(around, &self.to_view);
            (first..self.mesh.simplices.len().min(first + PIECE), corners)
        })
    }

    pub fn rows(self) -> impl Iterator<Item = Drawn<'v>> {
        (self.mesh.members.iter()).map(move |it| Drawn {
            row: self.row(it),
            member: it,
            mesh: self,
        })
    }

    pub fn row(&self, member: &Member) -> Row<'v> {
        let primitive = self.lighting.scene().transmittal().object(member.primitive);
        self.lighting.row(Path {
            row: self.placed.first_row + member.offset,
            branch: self.placed.branch,
            primitive: primitive.expect("a member was made from an object"),
        })
    }

    pub fn is_terrain(&self) -> bool {
        self.lighting.scene().branch(self.placed.branch).is_hook_point()
    }
}

impl Drawn<'_> {
    /// In the view.
    pub fn simplices(self) -> impl Iterator<Item = Simplex> {
        self.member.simplices.clone().map(move |index| self.mesh.simplex(index))
    }

    /// Those of each simplex, in the view.
    pub fn corners(&self) -> impl ParallelIterator<Item = DVec3> {
        let own = self.mesh.mesh.simplices[self.member.simplices.clone()].par_iter();
        own.flat_map_iter(Simplex::corners).map(|&it| self.mesh.to_view.transform_point3(it))
    }
}
