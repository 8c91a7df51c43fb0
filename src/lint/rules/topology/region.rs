//! The inside of a face or a volume, indexed so that a question costs little however large it is.

use glam::{DVec2, DVec3};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::space::Simplex;
use crate::space::bounds::around;
use crate::space::planar::{self, Plane};

pub(super) type BoxIndex<T> = RTree<GeomWithData<Rectangle<[f64; 3]>, T>>;

/// The box around some points, grown by `margin`.
pub(super) fn bounds(points: &[DVec3], margin: f64) -> AABB<[f64; 3]> {
    let [low, high] = around(points.iter().copied());
    AABB::from_corners((low - margin).into(), (high + margin).into())
}

pub(super) fn index<T>(items: impl Iterator<Item = (AABB<[f64; 3]>, T)>) -> BoxIndex<T> {
    // The tree multiplies lengths, which must not overflow.
    let is_in_range = |corner: [f64; 3]| corner.iter().all(|it| it.abs() < 1e50);
    let items =
        items.filter(|(bounds, _)| is_in_range(bounds.lower()) && is_in_range(bounds.upper()));
    RTree::bulk_load(items.map(|(bounds, it)| GeomWithData::new(bounds.into(), it)).collect())
}

pub(super) fn near<T>(index: &BoxIndex<T>, bounds: AABB<[f64; 3]>) -> impl Iterator<Item = &T> {
    index.locate_in_envelope_intersecting(bounds).map(|it| &it.data)
}

pub(super) fn distance(point: DVec3, simplex: Simplex) -> f64 {
    simplex.map(|corner| corner - point).nearest().length()
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Containment {
    Inside,
    /// Within the tolerance of the boundary, or for another reason too close to call.
    Border,
    Outside,
}

pub(super) struct Region {
    /// The sides of a face's rings flattened by `projection`, or the triangles of a volume's
    /// shells.
    pieces: BoxIndex<Simplex>,
    projection: Option<Projection>,
    is_universal: bool,
    tolerance: f64,
    /// Holds every point that is inside, unless the region is universal.
    pub bounds: AABB<[f64; 3]>,
}

/// How a face is flattened into a plane.
struct Projection {
    /// The coordinate axis that is nearest to its normal. For terrain that is the vertical, so a
    /// draped face is seen as on a map.
    axis: usize,
    /// Its plane, if nodes have to lie in it and it is flat enough to have one.
    plane: Option<Plane>,
    is_spatial: bool,
}

impl Projection {
    fn flatten(&self, point: DVec3) -> DVec3 {
        DVec3::new(point[(self.axis + 1) % 3], point[(self.axis + 2) % 3], 0.0)
    }
}

impl Region {
    /// Unless it `is_spatial`, a face also holds what is above and below it.
    pub fn face(
        rings: &[Vec<DVec3>],
        is_universal: bool,
        is_spatial: bool,
        tolerance: f64,
    ) -> Option<Self> {
        let (outer, corners) = (rings.first()?, rings.concat());
        let normal: DVec3 = sides(outer).map(|[a, b]| (a - outer[0]).cross(b - outer[0])).sum();
        let axis = normal.try_normalize()?.abs().max_position();
        let is_flat = |plane: &Plane| corners.iter().all(|&it| plane.height(it).abs() <= tolerance);
        let projection = Projection {
            axis,
            plane: Plane::of(outer).filter(|it| is_spatial && is_flat(it)),
            is_spatial,
        };
        let pieces = rings.iter().flat_map(|ring| sides(ring));
        let pieces =
            indexed(pieces.map(|side| Simplex::Segment(side.map(|it| projection.flatten(it)))));
        let bounds = bounds(&corners, tolerance);
        let (mut low, mut high) = (bounds.lower(), bounds.upper());
        if !is_spatial {
            (low[axis], high[axis]) = (f64::MIN, f64::MAX);
        }
        let bounds = AABB::from_corners(low, high);
        Some(Self { pieces, projection: Some(projection), is_universal, tolerance, bounds })
    }

    /// Each ring becomes a fan. Where a fan overshoots a concave face or covers a hole, it is
    /// covered twice, and so does not count.
    pub fn volume(rings: &[Vec<DVec3>], is_universal: bool, tolerance: f64) -> Self {
        let fans = rings.iter().flat_map(|ring| {
            ring[1..].windows(2).map(|side| Simplex::Triangle([ring[0], side[0], side[1]]))
        });
        let bounds = bounds(&rings.concat(), tolerance);
        Self { pieces: indexed(fans), projection: None, is_universal, tolerance, bounds }
    }

    pub fn side(&self, point: DVec3) -> Containment {
        let Some(projection) = &self.projection else { return self.side_by_parity(point) };
        match (self.side_by_parity(projection.flatten(point)), projection.plane) {
            (_, Some(plane)) if plane.height(point).abs() > self.tolerance => Containment::Outside,
            (Containment::Inside, None) if projection.is_spatial => Containment::Border,
            (side, _) => side,
        }
    }

    /// Outside if any of the path is, and otherwise inside if any of it is.
    pub fn side_of_path(&self, path: &[DVec3]) -> Containment {
        let mut result = Containment::Border;
        for &[a, b] in path.array_windows() {
            // Between the places where it may cross the boundary, a segment keeps to one side.
            let crossings = near(&self.pieces, bounds(&[a, b], 0.0)).filter_map(|piece| {
                let plane = Plane::of(piece.corners())?;
                Some(plane.height(a) / (plane.height(a) - plane.height(b)))
            });
            let mut cuts: Vec<_> =
                crossings.filter(|it| (0.0..1.0).contains(it)).chain([0.0, 1.0]).collect();
            cuts.sort_by(f64::total_cmp);
            let middles = cuts.array_windows().map(|&[s, t]| a.lerp(b, s.midpoint(t)));
            for point in middles.chain([a, b]) {
                match self.side(point) {
                    Containment::Outside => return Containment::Outside,
                    Containment::Inside => result = Containment::Inside,
                    Containment::Border => {}
                }
            }
        }
        result
    }

    /// Counts the pieces that a ray along the first axis passes through.
    fn side_by_parity(&self, point: DVec3) -> Containment {
        let mut close = near(&self.pieces, bounds(&[point], self.tolerance));
        if close.any(|&piece| distance(point, piece) <= self.tolerance) {
            return Containment::Border;
        }
        let ray = bounds(&[point, point.with_x(f64::MAX)], 0.0);
        let hits = near(&self.pieces, ray).filter(|piece| is_ahead(piece.map(|it| it - point)));
        if (hits.count() % 2 == 1) != self.is_universal {
            Containment::Inside
        } else {
            Containment::Outside
        }
    }
}

fn sides(ring: &[DVec3]) -> impl Iterator<Item = [DVec3; 2]> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&a, &b)| [a, b])
}

fn indexed(pieces: impl Iterator<Item = Simplex>) -> BoxIndex<Simplex> {
    index(pieces.map(|piece| (bounds(piece.corners(), 0.0), piece)))
}

/// Whether the positive first axis passes through a side or a triangle. Where two meet, just one
/// of them counts, which keeps the parity right.
fn is_ahead(piece: Simplex) -> bool {
    match piece {
        Simplex::Point(_) => false,
        Simplex::Segment([a, b]) => straddles([a.truncate(), b.truncate()]),
        Simplex::Triangle([a, b, c]) => {
            let shadow = [a, b, c].map(|it| DVec2::new(it.y, it.z));
            let normal = (b - a).cross(c - a);
            planar::sides(&shadow).filter(|&side| straddles(side)).count() % 2 == 1
                && normal.dot(a) * normal.x > 0.0
        }
    }
}

/// Whether a side crosses the positive first axis. The answer is the same either way round, to
/// the last bit.
fn straddles([a, b]: planar::Segment) -> bool {
    let [low, high] = if a.y <= b.y { [a, b] } else { [b, a] };
    low.y <= 0.0 && high.y > 0.0 && low.perp_dot(high) > 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An L-shaped prism. The rays from whole and half coordinates meet its corners and edges.
    #[test]
    fn a_concave_volume_agrees_with_its_closed_form() {
        let plan = [(4, 0), (4, 2), (2, 2), (2, 4), (0, 4), (0, 0)];
        let floor = plan.map(|(x, y)| DVec3::new(x.into(), y.into(), 0.0));
        let up = |it: DVec3| it.with_z(2.0);
        let mut rings = vec![floor.to_vec(), floor.map(up).to_vec()];
        rings.extend(sides(&floor).map(|[a, b]| vec![a, b, up(b), up(a)]));
        let region = Region::volume(&rings, false, 1e-3);
        for step in 0..12 * 12 * 8 {
            let point =
                glam::IVec3::new(step % 12, step / 12 % 12, step / 144).as_dvec3() / 2.0 - 1.0;
            let within =
                |x, y| point.cmpgt(DVec3::ZERO).all() && point.cmplt(DVec3::new(x, y, 2.0)).all();
            assert_eq!(
                region.side(point) == Containment::Inside,
                within(4.0, 2.0) || within(2.0, 4.0),
                "{point}"
            );
        }
        let across_the_notch = [DVec3::new(3.9, 1.0, 1.0), DVec3::new(1.0, 3.9, 1.0)];
        assert!(region.side_of_path(&across_the_notch) == Containment::Outside);
    }
}
