//! Reference frames, transformations, shapes and distances. Everything here is in metres.

pub(crate) mod bounds;
mod box_tree;
mod cone;
mod ears;
mod figure;
mod frame;
mod lattice;
pub(crate) mod planar;
mod ray;
mod shape;
mod simplex;
mod strips;
mod tree;

use std::fmt;
use std::sync::Arc;

pub(crate) use bounds::gap;
pub(crate) use box_tree::{BUNDLE, BoxTree};
pub(crate) use cone::Cone;
pub(crate) use figure::Figure;
pub(crate) use frame::{Compass, Frame, Wgs84};
pub(crate) use lattice::{Lattice, Window};
pub(crate) use ray::{Crossing, Ray, SEAM};
pub(crate) use shape::{Shape, fill, triangulate};
pub(crate) use simplex::{Simplex, shortest};
pub(crate) use tree::Piece;

/// Whether a matrix flattens: its columns, scaled to unit length, span next to no volume. Lint
/// allows less, so that rounding cannot make a fault of what this passes.
pub(crate) fn is_singular(matrix: glam::DMat3) -> bool {
    let [x, y, z] = [0, 1, 2].map(|axis| matrix.col(axis).normalize_or_zero());
    x.cross(y).dot(z).abs() < 1e-9
}

/// Why something cannot be placed or evaluated.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, thiserror::Error)]
#[error("{0}")]
pub struct Cause(Arc<str>);

impl Cause {
    #[cold]
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self(cause.to_string().into())
    }
}

impl From<&str> for Cause {
    #[cold]
    fn from(cause: &str) -> Self {
        Self(cause.into())
    }
}
