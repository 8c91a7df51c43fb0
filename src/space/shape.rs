//! The set of points that a primitive covers.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec2, DVec3};
use smallvec::{SmallVec, smallvec};

use super::tree::Tree;
use super::{Figure, Lattice, Piece, Ray, SEAM, Simplex, shortest};
use super::{bounds, ears, gap};

/// Up to this many simplices, looking at each is cheaper than building a tree.
const FEW: usize = 32;

/// Up to this many corners `earcut` is quick whatever the loop, and it copes with any fault.
const LONG: usize = 4096;

/// A union of one or more simplices, and what they enclose if it is a solid.
#[derive(Clone, Debug)]
pub(crate) struct Shape {
    body: Body,
    bounds: [DVec3; 2],
}

#[derive(Clone, Debug)]
enum Body {
    Few(SmallVec<[Simplex; 2]>),
    Many { tree: Cow<'static, Tree>, placed: DAffine3, figure: Option<Figure> },
    Lattice { lattice: Arc<Lattice>, placed: DAffine3 },
}

impl Shape {
    /// The open chain through one or more points.
    pub fn chain(points: &[DVec3]) -> Self {
        Self::union(chain(points))
    }

    /// The filled loop through one or more points; only its outline if it has no area.
    #[inline]
    pub fn polygon(points: &[DVec3]) -> Self {
        Self::union(fill(points, &[]))
    }

    #[inline]
    pub fn union(simplices: SmallVec<[Simplex; 2]>) -> Self {
        if simplices.len() <= FEW {
            return Self { bounds: bounds::of_simplices(&simplices), body: Body::Few(simplices) };
        }
        Self::many(Cow::Owned(Tree::new(simplices.into_vec())), DAffine3::IDENTITY, None)
    }

    fn many(tree: Cow<'static, Tree>, placed: DAffine3, figure: Option<Figure>) -> Self {
        Self { bounds: tree.bounds(0, &placed), body: Body::Many { tree, placed, figure } }
    }

    /// A transformed figure. It shares the figure's triangles, so it costs nothing to make.
    pub fn figure(figure: Figure, mut placed: DAffine3) -> Self {
        // A mirroring matrix would turn the triangles inwards. The solids are symmetric, so undoing
        // the mirror keeps the same shape.
        if figure != Figure::Disc && placed.matrix3.determinant() < 0.0 {
            placed.matrix3.z_axis *= -1.0;
        }
        Self::many(Cow::Borrowed(figure.surface()), placed, Some(figure))
    }

    /// A transformed lattice, which it shares.
    pub fn of_lattice(lattice: Arc<Lattice>, placed: DAffine3) -> Self {
        Self { bounds: lattice.bounds(&placed), body: Body::Lattice { lattice, placed } }
    }

    /// What [`Self::of_lattice`] was given.
    #[inline]
    pub fn lattice(&self) -> Option<(&Lattice, &DAffine3)> {
        match &self.body {
            Body::Lattice { lattice, placed } => Some((lattice, placed)),
            _ => None,
        }
    }

    /// Of a solid, its surface.
    pub fn simplices(&self) -> impl Iterator<Item = Simplex> {
        let (listed, placed) = match &self.body {
            Body::Few(simplices) => (&simplices[..], &DAffine3::IDENTITY),
            Body::Many { tree, placed, .. } => (&tree.simplices[..], placed),
            Body::Lattice { placed, .. } => (&[][..], placed),
        };
        // In a box, so that the iterator of a plain polygon stays small.
        let mut made = self.lattice().map(|(it, _)| Box::new(it.simplices(it.whole())));
        let simplices =
            listed.iter().copied().chain(std::iter::from_fn(move || made.as_mut()?.next()));
        simplices.map(|simplex| simplex.map(|corner| placed.transform_point3(corner)))
    }

    pub fn simplex_count(&self) -> usize {
        match &self.body {
            Body::Few(simplices) => simplices.len(),
            Body::Many { tree, .. } => tree.simplices.len(),
            Body::Lattice { lattice, .. } => lattice.triangle_count(),
        }
    }

    /// Visits its simplices, roughly from the nearest to `from` outwards. Where `visit` answers
    /// false for a box, what is in the box is skipped.
    #[inline]
    pub fn search(&self, from: DVec3, mut visit: impl FnMut(Piece) -> bool) {
        match &self.body {
            Body::Few(simplices) => {
                for &simplex in simplices {
                    visit(Piece::Simplex(simplex));
                }
            }
            Body::Many { tree, placed, .. } => tree.search(placed, from, &mut visit),
            Body::Lattice { lattice, placed } => lattice.search(placed, from, &mut visit),
        }
    }

    /// The least t at which a line crosses one of its triangles.
    pub fn first_crossing(&self, line: &Ray) -> Option<f64> {
        let mut nearest = None::<f64>;
        self.search(line.start, |piece| match piece {
            Piece::Bounds([low, high]) => bounds::is_crossed(
                [low - SEAM, high + SEAM],
                line.start,
                line.along,
                nearest.unwrap_or(line.to),
            ),
            Piece::Simplex(Simplex::Triangle(corners)) => {
                let crossing = line.crossing(&corners).map(|it| it.t);
                nearest = nearest.into_iter().chain(crossing).reduce(f64::min);
                true
            }
            Piece::Simplex(_) => true,
        });
        nearest
    }

    /// The lowest and highest corners of a box around it.
    #[inline]
    pub fn bounds(&self) -> [DVec3; 2] {
        self.bounds
    }

    /// Some of its corners, if they are at hand without any computation. There may be none.
    #[inline]
    pub fn some_corners(&self) -> impl Iterator<Item = DVec3> {
        let corners = match &self.body {
            Body::Few(simplices) => simplices.first().map_or(&[][..], Simplex::corners),
            Body::Many { .. } | Body::Lattice { .. } => &[],
        };
        corners.iter().copied()
    }

    /// Whether it is a solid with `point` inside.
    #[inline]
    pub fn encloses(&self, point: DVec3) -> bool {
        let Body::Many { placed, figure: Some(figure), .. } = &self.body else { return false };
        let inverse = placed.matrix3.try_inverse();
        inverse.is_some_and(|inverse| figure.encloses(inverse * (point - placed.translation)))
    }

    /// Whether [`Self::offset_from`] is at most so long. The first simplex in reach settles that.
    #[inline]
    pub fn is_within(&self, point: DVec3, distance: f64) -> bool {
        if let Body::Few(_) | Body::Many { figure: Some(_), .. } = self.body {
            return self.offset_from(point).length() <= distance;
        }
        let mut is_found = false;
        self.search(point, |piece| match piece {
            Piece::Bounds(bounds) => !is_found && gap(bounds, point) <= distance * (1.0 + 1e-9),
            Piece::Simplex(simplex) => {
                is_found |= simplex.map(|corner| corner - point).nearest().length() <= distance;
                true
            }
        });
        is_found
    }

    /// The vector from `point` to the nearest point of the shape.
    #[inline]
    pub fn offset_from(&self, point: DVec3) -> DVec3 {
        let offset = |simplex: &Simplex| simplex.map(|corner| corner - point).nearest();
        let (placed, figure) = match &self.body {
            Body::Few(few) => return shortest(few.iter().map(offset)).unwrap_or(DVec3::INFINITY),
            Body::Many { placed, figure, .. } => (placed, *figure),
            Body::Lattice { placed, .. } => (placed, None),
        };
        if self.encloses(point) {
            return DVec3::ZERO;
        }
        if let (Some(Figure::Ball), Some(radius)) = (figure, even_scale(placed.matrix3)) {
            let to_centre = placed.translation - point;
            return to_centre - to_centre.clamp_length_max(radius);
        }
        let mut best = DVec3::INFINITY;
        self.search(point, |piece| match piece {
            Piece::Bounds(bounds) => gap(bounds, point) < best.length(),
            Piece::Simplex(simplex) => {
                best = shortest([best, offset(&simplex)]).unwrap_or(best);
                true
            }
        });
        best
    }
}

/// The factor of a matrix that scales alike in every direction.
fn even_scale(matrix: DMat3) -> Option<f64> {
    let square = matrix.x_axis.length_squared();
    let even = (matrix.transpose() * matrix).abs_diff_eq(DMat3::IDENTITY * square, 1e-12 * square);
    even.then(|| square.sqrt())
}

fn chain(points: &[DVec3]) -> SmallVec<[Simplex; 2]> {
    match *points {
        [only] => smallvec![Simplex::Point([only])],
        _ => points.array_windows().copied().map(Simplex::Segment).collect(),
    }
}

/// The simplices of a filled loop, or its outline if it has no area. Loops around its holes follow
/// it in `points`, and start at the indices in `holes`.
#[inline]
pub(crate) fn fill(points: &[DVec3], holes: &[usize]) -> SmallVec<[Simplex; 2]> {
    if let (&[a, b, c], []) = (points, holes) {
        return smallvec![Simplex::Triangle([a, b, c])];
    }
    let triangle = |corners: [usize; 3]| Simplex::Triangle(corners.map(|index| points[index]));
    let simplices: SmallVec<_> = triangulate(points, holes).into_iter().map(triangle).collect();
    let outer = &points[..holes.first().copied().unwrap_or(points.len())];
    if simplices.is_empty() { chain(&[outer, &outer[..1]].concat()) } else { simplices }
}

/// The corners of triangles that fill a loop, as seen along its mean normal, in the loop's
/// winding. There are none if it has no area.
pub(crate) fn triangulate(points: &[DVec3], holes: &[usize]) -> SmallVec<[[usize; 3]; 2]> {
    let count = holes.first().copied().unwrap_or(points.len());
    let offset = |index: usize| points[index] - points[0];
    let normal: DVec3 = (2..count).map(|index| offset(index - 1).cross(offset(index))).sum();
    let Some(normal) = normal.try_normalize() else { return SmallVec::new() };

    let turn =
        |[a, b, c]: [usize; 3]| (points[b] - points[a]).cross(points[c] - points[b]).dot(normal);
    let is_convex = |index: usize| turn([index, (index + 1) % count, (index + 2) % count]) > 0.0;
    if holes.is_empty() && (0..count).all(is_convex) {
        return (1..count - 1).map(|index| [0, index, index + 1]).collect();
    }
    let (x, y) = normal.any_orthonormal_pair();
    let flat = (0..points.len()).map(|index| [offset(index).dot(x), offset(index).dot(y)]);
    let long = (holes.is_empty() && count > LONG).then(|| flat.clone().map(DVec2::from));
    let corners =
        long.and_then(|ring| ears::clip(&ring.collect::<Vec<_>>())).unwrap_or_else(|| {
            let mut corners = Vec::new();
            earcut::Earcut::new().earcut::<usize>(flat, holes, &mut corners);
            corners
        });
    let wound = |&[a, b, c]: &[usize; 3]| if turn([a, b, c]) < 0.0 { [a, c, b] } else { [a, b, c] };
    let mut triangles: SmallVec<_> = corners.as_chunks().0.iter().map(wound).collect();

    // Triangulation drops a corner that is in line with its neighbours as seen along the normal. It
    // may still stand out of the plane, so it gets a triangle of its own.
    let mut is_used = vec![false; points.len()];
    corners.iter().for_each(|&corner| is_used[corner] = true);
    let Some(mut anchor) = (0..count).find(|&index| is_used[index]) else { return triangles };
    for index in (anchor..count).chain(0..anchor) {
        let fold = [anchor, index, (index + 1) % count];
        if is_used[index] {
            anchor = index;
        } else if Simplex::Triangle(fold.map(|corner| points[corner])).normal().is_some() {
            triangles.push(fold);
        }
    }
    triangles
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;

    fn flat(points: &[(f64, f64)]) -> Vec<DVec3> {
        points.iter().map(|&(x, y)| dvec3(x, y, 0.0)).collect()
    }

    #[test]
    fn the_notch_of_a_concave_polygon_is_empty_in_either_winding() {
        let mut u =
            flat(&[(0., 0.), (6., 0.), (6., 6.), (4., 6.), (4., 2.), (2., 2.), (2., 6.), (0., 6.)]);
        for _ in 0..2 {
            assert_eq!(
                Shape::polygon(&u).offset_from(dvec3(2.75, 5.0, 1.0)),
                dvec3(-0.75, 0.0, -1.0)
            );
            assert_eq!(Shape::polygon(&u).offset_from(dvec3(1.0, 5.0, 1.0)), dvec3(0.0, 0.0, -1.0));
            u.reverse();
        }
    }

    #[test]
    fn a_polygon_without_area_is_its_outline() {
        for points in [
            &[(0., 0.), (1., 0.), (2., 0.)][..],
            &[(0., 0.), (2., 0.), (1., 0.), (1., 0.)],
            &[(2., 0.)],
        ] {
            assert_eq!(
                Shape::polygon(&flat(points)).offset_from(dvec3(5.0, 0.0, 0.0)),
                dvec3(-3.0, 0.0, 0.0)
            );
        }
    }
}
