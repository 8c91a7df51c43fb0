//! An index of some lights by the boxes around their zones.
//!
//! Every row asks it, and a general R-tree spent most of that time on mispredicted branches. Here
//! a node tests its eight boxes at once, with no branch.

use glam::{DVec3, Vec3, Vec4};

use super::Light;

const WIDTH: usize = 8;

/// The lowest and highest corners. Rounding keeps the order of numbers, so boxes that meet in
/// 64 bits still do in 32.
type Bounds = [[f32; 3]; 2];

#[derive(Debug, Default)]
pub(crate) struct Zones {
    /// The lights that have no bounds.
    pub infinite: Vec<usize>,
    /// The root is last.
    nodes: Vec<BoxNode>,
}

#[derive(Debug)]
struct BoxNode {
    /// By corner, axis and child. A child that is absent is NaN, which meets nothing.
    corners: [[[f32; WIDTH]; 3]; 2],
    /// Lights in a leaf, and otherwise nodes.
    children: [u32; WIDTH],
    is_leaf: bool,
}

impl Zones {
    pub fn new<'l>(lights: impl IntoIterator<Item = &'l Light<'l>>) -> Self {
        let (mut zones, mut ranged) = (Self::default(), Vec::new());
        for light in lights {
            match light.position().map(DVec3::from).zip(light.radius()) {
                Some((position, radius)) => {
                    // Rounding must not cut a primitive on the boundary out of the box.
                    let reach = radius + 1e-12 * (radius + position.abs().max_element());
                    ranged
                        .push((rounded([position - reach, position + reach]), light.index as u32));
                }
                None => zones.infinite.push(light.index),
            }
        }
        if !ranged.is_empty() {
            zones.nodes.reserve_exact(ranged.len().div_ceil(WIDTH));
            zones.grow(&mut ranged);
        }
        zones
    }

    /// Visits each light with a radius whose zone may meet a box, in no particular order.
    #[inline]
    pub fn ranged(&self, bounds: [DVec3; 2], mut visit: impl FnMut(usize)) {
        if let Some(root) = self.nodes.last() {
            self.search(root, &rounded(bounds), &mut visit);
        }
    }

    /// It recurses as deep as the logarithm of the number of lights.
    fn search(&self, node: &BoxNode, bounds: &Bounds, visit: &mut impl FnMut(usize)) {
        let mut met = node.meeting(bounds);
        while met != 0 {
            let child = node.children[met.trailing_zeros() as usize % WIDTH] as usize;
            met &= met - 1;
            if node.is_leaf { visit(child) } else { self.search(&self.nodes[child], bounds, visit) }
        }
    }

    /// Adds the nodes for some lights, and returns the top one with its bounds.
    fn grow(&mut self, lights: &mut [(Bounds, u32)]) -> (Bounds, u32) {
        let (bounds, is_leaf) = (around(lights), lights.len() <= WIDTH);
        let children = if is_leaf {
            lights.to_vec()
        } else {
            let mut parts = vec![lights];
            for _ in 0..WIDTH.ilog2() {
                parts = parts.into_iter().flat_map(halves).filter(|it| !it.is_empty()).collect();
            }
            parts.into_iter().map(|part| self.grow(part)).collect()
        };
        let mut node =
            BoxNode { corners: [[[f32::NAN; WIDTH]; 3]; 2], children: [0; WIDTH], is_leaf };
        for (slot, ([low, high], child)) in children.into_iter().enumerate() {
            node.children[slot] = child;
            for axis in 0..3 {
                (node.corners[0][axis][slot], node.corners[1][axis][slot]) =
                    (low[axis], high[axis]);
            }
        }
        self.nodes.push(node);
        (bounds, self.nodes.len() as u32 - 1)
    }
}

impl BoxNode {
    /// A bit for each child whose box meets this one.
    #[inline]
    fn meeting(&self, [low, high]: &Bounds) -> u32 {
        let four = |first: usize| {
            let lanes =
                |corner: usize, axis: usize| Vec4::from_slice(&self.corners[corner][axis][first..]);
            let on = |axis| {
                lanes(0, axis).cmple(Vec4::splat(high[axis]))
                    & lanes(1, axis).cmpge(Vec4::splat(low[axis]))
            };
            (on(0) & on(1) & on(2)).bitmask() << first
        };
        four(0) | four(4)
    }
}

/// Divides lights across the axis along which they spread most, unless they fit in a leaf.
fn halves(lights: &mut [(Bounds, u32)]) -> [&mut [(Bounds, u32)]; 2] {
    if lights.len() <= WIDTH {
        return [lights, &mut []];
    }
    let centre = |([low, high], _): &(Bounds, u32)| Vec3::from(*low).midpoint((*high).into());
    let extreme = |pick: fn(_, _) -> _| lights.iter().map(centre).reduce(pick).unwrap_or_default();
    let axis = (extreme(Vec3::max) - extreme(Vec3::min)).max_position();
    let middle = (lights.len() / 2).next_multiple_of(WIDTH);
    lights.select_nth_unstable_by(middle, |a, b| centre(a)[axis].total_cmp(&centre(b)[axis]));
    lights.split_at_mut(middle).into()
}

fn around(lights: &[(Bounds, u32)]) -> Bounds {
    let extreme = |corner: usize, pick: fn(f32, f32) -> f32| {
        [0, 1, 2].map(|axis| lights.iter().map(|it| it.0[corner][axis]).fold(f32::NAN, pick))
    };
    [extreme(0, f32::min), extreme(1, f32::max)]
}

#[inline]
fn rounded([low, high]: [DVec3; 2]) -> Bounds {
    [low.as_vec3().into(), high.as_vec3().into()]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::Rng;
    use proptest::test_runner::{RngAlgorithm, TestRng};

    use super::*;

    #[test]
    fn it_finds_the_boxes_that_a_search_of_all_finds() {
        let mut rng = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
        let mut random_box = || {
            let mut point =
                |scale: u32| DVec3::from([(); 3].map(|()| f64::from(rng.next_u32() % scale)));
            let low = point(100) + 6e6;
            [low, low + point(40)]
        };
        for count in [1, 8, 9, 17, 65, 700] {
            let boxes: Vec<_> = (0..count).map(|_| random_box()).collect();
            let mut zones = Zones::default();
            zones.grow(&mut boxes.iter().map(|&it| rounded(it)).zip(0..).collect::<Vec<_>>());
            for query @ [low, high] in (0..100).map(|_| random_box()) {
                let meets =
                    |&at: &usize| (boxes[at][0].cmple(high) & boxes[at][1].cmpge(low)).all();
                let mut found = Vec::new();
                zones.ranged(query, |light| found.push(light));
                found.sort_unstable();
                assert_eq!(found, (0..count).filter(meets).collect::<Vec<_>>());
            }
        }
    }
}
