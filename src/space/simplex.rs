//! Points, segments and triangles, and their nearest points to the origin.
//!
//! Callers first move the point of interest to the origin, which also keeps precision at
//! geocentric coordinates.

use glam::DVec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Simplex {
    Point([DVec3; 1]),
    Segment([DVec3; 2]),
    Triangle([DVec3; 3]),
}

impl Simplex {
    #[inline]
    pub fn corners(&self) -> &[DVec3] {
        match self {
            Simplex::Point(corners) => corners,
            Simplex::Segment(corners) => corners,
            Simplex::Triangle(corners) => corners,
        }
    }

    #[inline]
    pub fn map(self, moved: impl FnMut(DVec3) -> DVec3) -> Simplex {
        match self {
            Simplex::Point(corners) => Simplex::Point(corners.map(moved)),
            Simplex::Segment(corners) => Simplex::Segment(corners.map(moved)),
            Simplex::Triangle(corners) => Simplex::Triangle(corners.map(moved)),
        }
    }

    #[inline]
    pub fn edges(&self) -> impl Iterator<Item = [DVec3; 2]> {
        let corners = self.corners();
        let count = [0, 0, 1, 3][corners.len()];
        (0..count).map(|index| [corners[index], corners[(index + 1) % corners.len()]])
    }

    /// Its point that is nearest to the origin.
    #[inline]
    pub fn nearest(&self) -> DVec3 {
        match *self {
            Simplex::Point([point]) => point,
            Simplex::Segment(ends) => nearest_on_segment(ends),
            Simplex::Triangle([a, b, c]) => {
                let foot = self.away().and_then(|normal| self.pierce(normal));
                let on = |from, to| nearest_on_segment([from, to]);
                foot.unwrap_or_else(|| shorter(shorter(on(a, b), on(b, c)), on(c, a)))
            }
        }
    }

    /// A triangle's normal, on the side from which it runs counter-clockwise. `None` if it is too
    /// thin to have a reliable one.
    #[inline]
    pub fn normal(&self) -> Option<DVec3> {
        let &Simplex::Triangle([a, b, c]) = self else { return None };
        let normal = (b - a).cross(c - a);
        // Below this area, rounding in the normal causes more error than treating the triangle as
        // its three edges.
        let has_area =
            normal.length_squared() > 1e-16 * (b - a).length_squared() * (c - a).length_squared();
        has_area.then_some(normal)
    }

    /// [`Self::normal`], turned to point away from the origin.
    #[inline]
    pub fn away(&self) -> Option<DVec3> {
        self.normal()
            .map(|normal| if normal.dot(self.corners()[0]) < 0.0 { -normal } else { normal })
    }

    /// Where a ray from the origin meets a triangle.
    #[inline]
    pub fn pierce(&self, direction: DVec3) -> Option<DVec3> {
        let &Simplex::Triangle([a, b, c]) = self else { return None };
        let normal = (b - a).cross(c - a);
        let along = normal.dot(a) / normal.dot(direction);
        let hit = direction * along;
        let inside = |from: DVec3, to: DVec3| (to - from).cross(hit - from).dot(normal) >= 0.0;
        let is_inside = || inside(a, b) & inside(b, c) & inside(c, a);
        (along >= 0.0 && along.is_finite() && is_inside()).then_some(hit)
    }

    /// Its halves on either side of the middle of its longest edge.
    pub fn halves(&self) -> Option<[Simplex; 2]> {
        match *self {
            Simplex::Point(_) => None,
            Simplex::Segment([a, b]) => {
                Some([[a, a.midpoint(b)], [a.midpoint(b), b]].map(Simplex::Segment))
            }
            Simplex::Triangle([a, b, c]) => {
                let length = |[from, to, _]: &[DVec3; 3]| from.distance_squared(*to);
                let turns = [[a, b, c], [b, c, a], [c, a, b]].into_iter();
                let [a, b, c] = turns.max_by(|p, q| length(p).total_cmp(&length(q)))?;
                Some([[a, a.midpoint(b), c], [a.midpoint(b), b, c]].map(Simplex::Triangle))
            }
        }
    }
}

/// The point that is nearest to the origin; the first of equals.
#[inline]
pub(crate) fn shortest(points: impl IntoIterator<Item = DVec3>) -> Option<DVec3> {
    points.into_iter().reduce(shorter)
}

#[inline]
fn shorter(a: DVec3, b: DVec3) -> DVec3 {
    if b.length_squared().total_cmp(&a.length_squared()).is_lt() { b } else { a }
}

#[inline]
fn nearest_on_segment([a, b]: [DVec3; 2]) -> DVec3 {
    let along = -a.dot(b - a) / (b - a).length_squared();
    // `along` is NaN for a segment of no length.
    if along >= 1.0 {
        b
    } else if along > 0.0 {
        a + (b - a) * along
    } else {
        a
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sliver_is_as_near_as_its_long_edge() {
        let (a, b) = (DVec3::new(8.71, 6.69, -5.99), DVec3::new(-5.55, -6.17, 6.14));
        let tip = a.midpoint(b) + DVec3::new(3e-10, -7e-10, 2e-10);
        for step in 1..100 {
            let on_edge = a.lerp(b, f64::from(step) / 100.0).lerp(tip, 0.1);
            let sliver = Simplex::Triangle([a, b, tip]).map(|corner| corner - on_edge);
            assert!(sliver.nearest().length() < 1e-8);
        }
    }
}
