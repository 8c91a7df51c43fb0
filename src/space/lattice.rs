//! A surface through rows and columns of posts. Its triangles are made when they are asked for.

use std::ops::Range;

use glam::{DAffine3, DVec3};

use super::{Piece, Simplex, bounds, gap};

/// The cells along each side of a box that is not divided.
const LEAF: usize = 4;

/// A row and a column. A cell has those of its first post.
type At = [usize; 2];

/// Some rows and columns of cells.
pub(crate) type Window = [Range<usize>; 2];

#[derive(Debug)]
pub(crate) struct Lattice {
    /// In posts.
    size: At,
    /// Row by row. One that is missing is NaN.
    posts: Vec<DVec3>,
    /// Whether a step to the next row, and then to the next column, turns clockwise from the front.
    is_reversed: bool,
    triangle_count: usize,
    /// Each level has a box around four of the level before, and the last has only one.
    levels: Vec<Level>,
}

#[derive(Debug)]
struct Level {
    size: At,
    boxes: Vec<[DVec3; 2]>,
}

enum Node {
    Bounds([DVec3; 2]),
    Leaf(Window),
}

impl Lattice {
    /// It has at least two rows and two columns.
    pub fn new(size: At, posts: Vec<DVec3>, is_reversed: bool) -> Self {
        let mut this = Self { size, posts, is_reversed, triangle_count: 0, levels: Vec::new() };
        let mut count = 0;
        let mut level = Level::new(size.map(|posts| (posts - 1).div_ceil(LEAF)), |at| {
            let triangles = this.triangles(this.tile(at, LEAF)).inspect(|_| count += 1);
            bounds::around(triangles.flatten().map(|post| this.post(post)))
        });
        this.triangle_count = count;
        while level.boxes.len() > 1 {
            let above = Level::new(level.size.map(|side| side.div_ceil(2)), |at| {
                level.quarters(at).map(|it| level.at(it)).fold(bounds::EMPTY, bounds::join)
            });
            this.levels.push(std::mem::replace(&mut level, above));
        }
        this.levels.push(level);
        this
    }

    pub fn triangle_count(&self) -> usize {
        self.triangle_count
    }

    pub fn whole(&self) -> Window {
        self.size.map(|posts| 0..posts - 1)
    }

    /// Windows that cover it, with at most `side` cells each way.
    pub fn tiles(&self, side: usize) -> impl Iterator<Item = Window> {
        each(self.size.map(|posts| 0..(posts - 1).div_ceil(side)))
            .map(move |it| self.tile(it, side))
    }

    fn tile(&self, at: At, side: usize) -> Window {
        [0, 1].map(|axis| at[axis] * side..((at[axis] + 1) * side).min(self.size[axis] - 1))
    }

    #[inline]
    pub fn post(&self, [row, column]: At) -> DVec3 {
        self.posts[row * self.size[1] + column]
    }

    /// The posts of each triangle, counter-clockwise from the front. A cell has two, or one if it
    /// lacks a post, or none if it lacks more.
    pub fn triangles(&self, window: Window) -> impl Iterator<Item = [At; 3]> {
        each(window).flat_map(|[row, column]| {
            let mut ring =
                [[row, column], [row + 1, column], [row + 1, column + 1], [row, column + 1]];
            if self.is_reversed {
                ring.swap(1, 3);
            }
            let [a, b, c, d] = ring;
            let (triangles, count) = match ring.map(|post| self.post(post).x.is_nan()) {
                [false, false, false, false] => ([[a, b, c], [a, c, d]], 2),
                [true, false, false, false] => ([[b, c, d]; 2], 1),
                [false, true, false, false] => ([[a, c, d]; 2], 1),
                [false, false, true, false] => ([[a, b, d]; 2], 1),
                [false, false, false, true] => ([[a, b, c]; 2], 1),
                _ => ([[a; 3]; 2], 0),
            };
            triangles.into_iter().take(count)
        })
    }

    pub fn simplices(&self, window: Window) -> impl Iterator<Item = Simplex> {
        self.triangles(window).map(|posts| Simplex::Triangle(posts.map(|post| self.post(post))))
    }

    /// The unit normal of the smooth surface at a post, if its row and its column go on from there.
    pub fn normal(&self, post: At, placed: &DAffine3) -> Option<DVec3> {
        let [down, across] = [0, 1].map(|axis| {
            let ends = [post[axis].saturating_sub(1), (post[axis] + 1).min(self.size[axis] - 1)];
            let [from, to] = ends.map(|end| {
                let neighbour = self.post(if axis == 0 { [end, post[1]] } else { [post[0], end] });
                if neighbour.is_nan() { self.post(post) } else { neighbour }
            });
            placed.transform_vector3(to - from)
        });
        let normal = down.cross(across).try_normalize()?;
        Some(if self.is_reversed { -normal } else { normal })
    }

    pub fn bounds(&self, placed: &DAffine3) -> [DVec3; 2] {
        match self.triangle_count {
            0 => bounds::EMPTY,
            _ => bounds::moved(self.levels[self.levels.len() - 1].boxes[0], placed),
        }
    }

    /// See [`super::Shape::search`].
    pub fn search(&self, placed: &DAffine3, from: DVec3, visit: &mut impl FnMut(Piece) -> bool) {
        self.walk(placed, from, &mut |node| match node {
            Node::Bounds(bounds) => visit(Piece::Bounds(bounds)),
            Node::Leaf(window) => {
                for simplex in self.simplices(window) {
                    visit(Piece::Simplex(simplex.map(|corner| placed.transform_point3(corner))));
                }
                true
            }
        });
    }

    /// The least window that holds every box that is wanted, if any is.
    pub fn window(&self, placed: &DAffine3, wants: impl Fn([DVec3; 2]) -> bool) -> Option<Window> {
        let mut found = None::<Window>;
        self.walk(placed, DVec3::ZERO, &mut |node| match node {
            Node::Bounds(bounds) => wants(bounds),
            Node::Leaf(leaf) => {
                for (all, more) in found.get_or_insert(leaf.clone()).iter_mut().zip(leaf) {
                    *all = all.start.min(more.start)..all.end.max(more.end);
                }
                true
            }
        });
        found
    }

    /// Every `step`th row and column of a window's posts, and the last.
    pub fn thinned(&self, window: Window, step: usize) -> Self {
        let [rows, columns] =
            window.map(|it| it.clone().step_by(step).chain([it.end]).collect::<Vec<_>>());
        let posts =
            rows.iter().flat_map(|&row| columns.iter().map(move |&it| self.post([row, it])));
        Self::new([rows.len(), columns.len()], posts.collect(), self.is_reversed)
    }

    fn walk(&self, placed: &DAffine3, from: DVec3, visit: &mut impl FnMut(Node) -> bool) {
        if self.triangle_count > 0 && visit(Node::Bounds(self.bounds(placed))) {
            self.descend(self.levels.len() - 1, [0, 0], placed, from, visit);
        }
    }

    fn descend(
        &self,
        height: usize,
        at: At,
        placed: &DAffine3,
        from: DVec3,
        visit: &mut impl FnMut(Node) -> bool,
    ) {
        let Some(lower) = height.checked_sub(1) else {
            visit(Node::Leaf(self.tile(at, LEAF)));
            return;
        };
        let level = &self.levels[lower];
        let filled = level.quarters(at).filter(|&it| level.at(it) != bounds::EMPTY);
        let boxes = filled.map(|it| (it, bounds::moved(level.at(it), placed)));
        let mut quarters: smallvec::SmallVec<[_; 4]> =
            boxes.map(|(it, bounds)| (gap(bounds, from), it, bounds)).collect();
        quarters.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for (_, quarter, bounds) in quarters {
            if visit(Node::Bounds(bounds)) {
                self.descend(lower, quarter, placed, from, visit);
            }
        }
    }
}

impl Level {
    fn new(size: At, around: impl FnMut(At) -> [DVec3; 2]) -> Self {
        Self { size, boxes: each(size.map(|side| 0..side)).map(around).collect() }
    }

    fn at(&self, [row, column]: At) -> [DVec3; 2] {
        self.boxes[row * self.size[1] + column]
    }

    /// Its boxes within one of the level above.
    fn quarters(&self, above: At) -> impl Iterator<Item = At> + use<> {
        each([0, 1].map(|axis| 2 * above[axis]..(2 * above[axis] + 2).min(self.size[axis])))
    }
}

fn each([rows, columns]: Window) -> impl Iterator<Item = At> {
    rows.flat_map(move |row| columns.clone().map(move |column| [row, column]))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use glam::dvec3;

    use super::*;
    use crate::space::{Ray, Shape};

    /// Hills with scattered holes, turned and moved.
    fn hills() -> Shape {
        let post = |[row, column]: At| match (row * 7 + column * 3) % 11 {
            0 => DVec3::NAN,
            _ => dvec3(row as f64, column as f64, ((row * column) as f64).sin()),
        };
        let lattice = Lattice::new([23, 38], each([0..23, 0..38]).map(post).collect(), false);
        let placed = DAffine3::from_translation(dvec3(3.0, -2.0, 0.0));
        Shape::of_lattice(Arc::new(lattice), placed * DAffine3::from_rotation_z(0.3))
    }

    #[test]
    fn a_search_of_a_lattice_finds_what_a_list_of_its_triangles_does() {
        let shape = hills();
        let plain = Shape::union(shape.simplices().collect());
        let mut crossed = 0;
        for step in (0..300).map(f64::from) {
            let start = dvec3(5.0 + 20.0 * step.sin(), 18.0 + 22.0 * (step * 1.7).cos(), 3.0);
            assert!(shape.offset_from(start).abs_diff_eq(plain.offset_from(start), 1e-9));
            let along = dvec3(step.cos(), (step * 0.3).sin(), -0.4).normalize();
            let ray = Ray { start, along, from: 0.0, to: 99.0, length: 99.0 };
            assert_eq!(shape.first_crossing(&ray), plain.first_crossing(&ray));
            crossed += usize::from(shape.first_crossing(&ray).is_some());
        }
        assert!((30..270).contains(&crossed), "{crossed}");
    }
}
