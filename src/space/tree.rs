//! A hierarchy of boxes over simplices, so that a search need not look at each.
//!
//! Unlike an R-tree's, its boxes can be searched through a transformation, so that one tree serves
//! every sphere, and its order lets a caller prune by brightness as well as by distance.

use glam::{DAffine3, DVec3};

use super::{Simplex, bounds, gap};

/// The most simplices in a box that is not divided.
const LEAF: usize = 4;

/// Each box holds a range of the simplices, and its two halves are those of boxes 2i + 1 and 2i + 2.
#[derive(Clone, Debug)]
pub(super) struct Tree {
    pub simplices: Vec<Simplex>,
    boxes: Vec<[DVec3; 2]>,
}

/// What a search visits: a box, which it may skip, or a simplex.
#[derive(Clone, Copy)]
pub(crate) enum Piece {
    /// The lowest and highest corners of a box around some simplices.
    Bounds([DVec3; 2]),
    Simplex(Simplex),
}

impl Tree {
    pub fn new(mut simplices: Vec<Simplex>) -> Self {
        let leaves = simplices.len().div_ceil(LEAF).next_power_of_two();
        let mut boxes = vec![[DVec3::ZERO; 2]; 2 * leaves - 1];
        divide(&mut simplices, 0, &mut boxes);
        Self { simplices, boxes }
    }

    /// A box around box `index` once it is placed.
    pub fn bounds(&self, index: usize, placed: &DAffine3) -> [DVec3; 2] {
        bounds::moved(self.boxes[index], placed)
    }

    /// See [`super::Shape::search`].
    pub fn search(&self, placed: &DAffine3, from: DVec3, visit: &mut impl FnMut(Piece) -> bool) {
        if visit(Piece::Bounds(self.bounds(0, placed))) {
            self.descend(0, &self.simplices, placed, from, visit);
        }
    }

    fn descend(
        &self,
        index: usize,
        simplices: &[Simplex],
        placed: &DAffine3,
        from: DVec3,
        visit: &mut impl FnMut(Piece) -> bool,
    ) {
        if simplices.len() <= LEAF {
            for simplex in simplices {
                visit(Piece::Simplex(simplex.map(|corner| placed.transform_point3(corner))));
            }
            return;
        }
        let (first, second) = simplices.split_at(simplices.len() / 2);
        let mut halves = [(2 * index + 1, first), (2 * index + 2, second)]
            .map(|(index, half)| (self.bounds(index, placed), index, half));
        if gap(halves[1].0, from) < gap(halves[0].0, from) {
            halves.reverse();
        }
        for (bounds, index, half) in halves {
            if visit(Piece::Bounds(bounds)) {
                self.descend(index, half, placed, from, visit);
            }
        }
    }
}

fn divide(simplices: &mut [Simplex], index: usize, boxes: &mut [[DVec3; 2]]) {
    let [low, high] = bounds::of_simplices(simplices);
    boxes[index] = [low, high];
    if simplices.len() > LEAF {
        let (axis, middle) = ((high - low).max_position(), simplices.len() / 2);
        let centre = |simplex: &Simplex| {
            simplex.corners().iter().map(|p| p[axis]).sum::<f64>() / simplex.corners().len() as f64
        };
        simplices.select_nth_unstable_by(middle, |a, b| centre(a).total_cmp(&centre(b)));
        let (first, second) = simplices.split_at_mut(middle);
        divide(first, 2 * index + 1, boxes);
        divide(second, 2 * index + 2, boxes);
    }
}
