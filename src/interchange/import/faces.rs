//! Reduces a submesh's primitives to those that the DRM allows: a Polygon must be flat, must not
//! touch itself, and must have area.

use glam::{DAffine3, DVec3};
use smallvec::SmallVec;

use super::Submesh;
use crate::space::planar::{Plane, deepest_dent, self_contact};
use crate::space::triangulate;

/// Points this close count as one. It is a little over lint's default, to allow for rounding.
const COINCIDENT: f64 = 1.01e-6;

/// A face is flat if no corner is further from its plane. Lint's default allows more.
const FLAT: f64 = 1e-4;

/// The primitives that are kept, laid out as in [`Submesh`].
#[derive(Default)]
pub(crate) struct Faces {
    corners: Vec<u32>,
    /// Each one's number of corners, and whether it is concave.
    shapes: Vec<(u32, bool)>,
    pub dropped: usize,
    pub split: usize,
}

impl Faces {
    /// Faces are checked after `placement` is applied, because that is how they will be stored.
    pub fn of(submesh: &Submesh, placement: DAffine3) -> Self {
        let place =
            |corner: u32| placement.transform_point3(submesh.vertices[corner as usize].position);
        let (mut faces, mut rest) = (Self::default(), &submesh.corners[..]);
        for &size in &submesh.sizes {
            let Some(corners) = rest.split_off(..size as usize) else { break };
            faces.push(corners.iter().copied(), place);
        }
        faces
    }

    /// Adds what is kept of one primitive.
    pub fn push(&mut self, corners: impl Iterator<Item = u32>, place: impl Fn(u32) -> DVec3) {
        let mut ring: SmallVec<[_; 8]> = corners.map(|it| (it, place(it))).collect();
        let (size, before) = (ring.len(), self.shapes.len());
        let is_finite = ring.iter().all(|(_, point)| point.length_squared().is_finite());
        ring.dedup_by(|a, b| a.1.distance(b.1) <= COINCIDENT);
        if ring.len() > 2 && ring[0].1.distance(ring[ring.len() - 1].1) <= COINCIDENT {
            ring.pop();
        }
        let (corners, points): (SmallVec<[_; 8]>, SmallVec<[_; 8]>) = ring.into_iter().unzip();
        if is_finite && corners.len() >= size.clamp(1, 3) {
            self.add(&corners, &points);
        }
        self.dropped += usize::from(self.shapes.len() == before);
        self.split += usize::from(self.shapes.len() > before + 1);
    }

    pub fn is_empty(&self) -> bool {
        self.shapes.is_empty()
    }

    pub fn corners(&self) -> &[u32] {
        &self.corners
    }

    /// Each one's corners, and whether it is concave.
    pub fn iter(&self) -> impl Iterator<Item = (&[u32], bool)> {
        let mut rest = &self.corners[..];
        self.shapes.iter().map_while(move |&(size, is_concave)| {
            Some((rest.split_off(..size as usize)?, is_concave))
        })
    }

    fn add(&mut self, corners: &[u32], points: &[DVec3]) {
        match *points {
            [a, b, c] if !has_area([a, b, c]) => {}
            [_] | [_, _] | [_, _, _] => self.keep(corners, false),
            _ => match concavity(points) {
                Some(is_concave) => self.keep(corners, is_concave),
                None => triangulate(points, &[]).into_iter().for_each(|triangle| {
                    self.add(&triangle.map(|it| corners[it]), &triangle.map(|it| points[it]));
                }),
            },
        }
    }

    fn keep(&mut self, corners: &[u32], is_concave: bool) {
        self.corners.extend(corners);
        self.shapes.push((corners.len() as u32, is_concave));
    }
}

/// Whether a triangle's smallest height exceeds [`COINCIDENT`].
fn has_area([a, b, c]: [DVec3; 3]) -> bool {
    let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
    (b - a).cross(c - a).length() > COINCIDENT * longest
}

/// Whether a ring is concave. `None` if it is warped or touches itself.
fn concavity(ring: &[DVec3]) -> Option<bool> {
    let plane = Plane::of(ring).filter(|it| ring.iter().all(|&p| it.height(p).abs() <= FLAT))?;
    let flat: SmallVec<[_; 8]> = plane.flatten(ring).collect();
    self_contact(&flat, 2.0 * COINCIDENT).is_none().then(|| deepest_dent(&flat).0 > FLAT)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::interchange::import::Vertex;

    /// The size of each Polygon that a face becomes, and whether it is concave.
    fn shapes(ring: &[[f64; 3]]) -> Vec<(u32, bool)> {
        let vertex = |&at: &[f64; 3]| Vertex { position: at.into(), ..Vertex::default() };
        let (vertices, size) = (ring.iter().map(vertex).collect(), ring.len() as u32);
        let submesh = Submesh {
            vertices,
            corners: (0..size).collect(),
            sizes: vec![size],
            ..Submesh::default()
        };
        Faces::of(&submesh, DAffine3::IDENTITY).shapes
    }

    #[test]
    fn a_face_is_kept_flagged_split_or_dropped() {
        let [a, b, c] = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [4.0, 4.0, 0.0]];
        assert_eq!(shapes(&[a, b, b, c, [0.0, 4.0, 0.0], a]), [(4, false)]);
        assert_eq!(shapes(&[a, b, c, [3.0, 1.0, 0.0]]), [(4, true)]);
        assert_eq!(shapes(&[a, b, c, [0.0, 4.0, 1.0]]), [(3, false); 2]);
        for last in [a, [2.0, 1e-7, 0.0], [f64::NAN; 3]] {
            assert_eq!(shapes(&[a, b, last]), []);
        }
    }
}
