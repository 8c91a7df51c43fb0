//! How terrain with more triangles than a picture can show is cut down to what it can.

use std::sync::Arc;

use super::region::Plot;
use crate::scene::Surface;
use crate::space::{Shape, Window};
use crate::wording::Flag;

/// A picture's terrain has about this many triangles at most, or half of its limit.
const TRIANGLES: usize = 4_000_000;

/// A map shows more than its region, if their shapes differ.
const SURROUNDINGS: f64 = 2.5;

#[derive(Clone, Copy)]
pub(super) struct Thinning {
    /// Only what is around this is kept.
    focus: Option<Plot>,
    /// Of so many rows and columns of posts, one is kept.
    pub step: usize,
}

impl Thinning {
    /// `None` if all the terrain fits as it is.
    pub fn new(terrain: &[Shape], focus: Option<Plot>, limit: usize) -> Option<Self> {
        let room = TRIANGLES.min(limit / 2).max(1);
        if terrain.iter().map(Shape::simplex_count).sum::<usize>() <= room {
            return None;
        }
        let whole = Self { focus: focus.map(|it| it.squared(SURROUNDINGS)), step: 1 };
        let windows = terrain.iter().filter_map(|shape| whole.window(shape));
        let triangles: usize = windows.map(|[rows, columns]| 2 * rows.len() * columns.len()).sum();
        Some(Self {
            step: (triangles as f64 / room as f64).sqrt().ceil().max(1.0) as usize,
            ..whole
        })
    }

    /// `None` for terrain that is all outside the focus.
    pub fn apply<'s>(&self, mut surface: Surface<'s>) -> Option<Surface<'s>> {
        if let Some((lattice, &placed)) = surface.shape.lattice() {
            let part = lattice.thinned(self.window(&surface.shape)?, self.step);
            surface.shape = Shape::of_lattice(Arc::new(part), placed);
        }
        Some(surface)
    }

    fn window(&self, shape: &Shape) -> Option<Window> {
        let (lattice, placed) = shape.lattice()?;
        match &self.focus {
            Some(focus) => lattice.window(placed, |bounds| focus.meets_box(bounds)),
            None => Some(lattice.whole()),
        }
    }

    pub fn warning(&self) -> Option<String> {
        (self.step > 1).then(|| {
            format!(
                "terrain is drawn through one post in {} each way; a {}{} shows more of them",
                self.step,
                if self.focus.is_some() { "smaller " } else { "" },
                Flag::Option("region")
            )
        })
    }
}
