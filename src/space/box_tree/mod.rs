//! A tree of boxes, which finds the items that may meet a box or a line.
//!
//! A node tests its eight boxes at once, with no branch. They have 32 bits and are rounded outwards,
//! so a search may give an item too many but never misses one.

mod bundle;

use std::ops::ControlFlow;

use glam::{DVec3, Vec3A, Vec4};
use rayon::prelude::*;

pub(crate) use self::bundle::BUNDLE;

const WIDTH: usize = 8;
/// Marks a child that is an item and not a node.
const ITEM: u32 = 1 << 31;
/// The places that a split is chosen among.
const BINS: usize = 16;
/// Below this depth every split is into halves, which bounds the recursion whatever the boxes are.
const SPLIT_FREELY: usize = 12;
/// Fewer items are not worth sharing among threads.
const PARALLEL: usize = 1 << 14;
/// Covers every rounding between a 64-bit coordinate and its use in a test, as a share of its size.
const ROUNDING: f32 = 8.0 * f32::EPSILON;

#[derive(Debug, Default)]
pub(crate) struct BoxTree {
    /// Boxes are measured from here, so that they are as tight 6,400 km out as at the origin.
    origin: DVec3,
    /// The root is last.
    nodes: Vec<BoxNode>,
}

#[derive(Debug)]
struct BoxNode {
    /// By axis, low or high side, and child. An absent child is inside out, so it meets nothing.
    sides: [[[Vec4; 2]; 2]; 3],
    /// An item with [`ITEM`] set, or how far before this node another is.
    children: [u32; WIDTH],
}

#[derive(Clone, Copy)]
struct Bounds {
    low: Vec3A,
    high: Vec3A,
}

#[derive(Clone, Copy)]
struct Entry {
    low: [f32; 3],
    high: [f32; 3],
    item: u32,
}

/// A line in the form that its test against a box wants, by axis.
#[derive(Clone, Copy, Default)]
struct Slabs {
    /// A bit for each axis on which the line comes to a box's high side first.
    is_falling: u32,
    /// Its start, moved by its rounding towards each side in turn.
    starts: [Vec3A; 2],
    inverse: Vec3A,
    end: f32,
}

impl BoxTree {
    /// Each item comes with the lowest and highest corners of its box, and is less than 2³¹.
    pub fn new(items: impl Iterator<Item = (u32, [DVec3; 2])> + Clone) -> Self {
        let middles = items.clone().map(|(_, [low, high])| low.midpoint(high));
        let (sum, count) =
            middles.fold((DVec3::ZERO, 0.0), |(sum, count), it| (sum + it, count + 1.0));
        let origin = Some(sum / count).filter(|it| it.is_finite()).unwrap_or_default();
        let entry = |(item, bounds)| {
            let Bounds { low, high } = Bounds::around(bounds, origin);
            Entry { low: low.into(), high: high.into(), item }
        };
        let (mut entries, mut nodes): (Vec<_>, _) = (items.map(entry).collect(), Vec::new());
        if !entries.is_empty() {
            grow(&mut entries, 0, &mut nodes);
        }
        nodes.shrink_to_fit();
        Self { origin, nodes }
    }

    /// Visits each item that may meet a box, in no particular order.
    #[inline]
    pub fn meeting(&self, bounds: [DVec3; 2], mut visit: impl FnMut(u32)) {
        let bounds = Bounds::around(bounds, self.origin);
        let _: ControlFlow<()> = self.search(&|node| node.meeting(bounds), &mut |item| {
            visit(item);
            ControlFlow::Continue(())
        });
    }

    /// Visits each item that may meet the points `start + t × along`, for t from 0 to `end`, until
    /// `visit` breaks.
    #[inline]
    pub fn crossing<B>(
        &self,
        start: DVec3,
        along: DVec3,
        end: f64,
        mut visit: impl FnMut(u32) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let slabs = Slabs::new(start - self.origin, along, end);
        self.search(&|node| node.crossing(&slabs), &mut visit)
    }

    #[inline]
    fn search<B>(
        &self,
        test: &impl Fn(&BoxNode) -> u32,
        visit: &mut impl FnMut(u32) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let Some(root) = self.nodes.len().checked_sub(1) else { return ControlFlow::Continue(()) };
        self.descend(root, test, visit)
    }

    fn descend<B>(
        &self,
        mut at: usize,
        test: &impl Fn(&BoxNode) -> u32,
        visit: &mut impl FnMut(u32) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        'down: loop {
            let node = &self.nodes[at];
            let mut met = test(node);
            while met != 0 {
                let child = node.children[met.trailing_zeros() as usize % WIDTH];
                met &= met - 1;
                if child & ITEM != 0 {
                    visit(child & !ITEM)?;
                } else if met == 0 {
                    at -= child as usize;
                    continue 'down;
                } else {
                    self.descend(at - child as usize, test, visit)?;
                }
            }
            return ControlFlow::Continue(());
        }
    }
}

impl BoxNode {
    /// A bit for each child whose box meets this one.
    #[inline]
    fn meeting(&self, Bounds { low, high }: Bounds) -> u32 {
        let four = |half: usize| {
            let on = |axis: usize| {
                let [lows, highs] = &self.sides[axis];
                lows[half].cmple(Vec4::splat(high[axis]))
                    & highs[half].cmpge(Vec4::splat(low[axis]))
            };
            (on(0) & on(1) & on(2)).bitmask()
        };
        four(0) | four(1) << 4
    }

    /// A bit for each child whose box the line crosses.
    #[inline]
    fn crossing(&self, slabs: &Slabs) -> u32 {
        let four = |half: usize| {
            let at = |axis: usize, turn: usize| {
                (self.side(slabs, axis, turn)[half] - slabs.starts[turn][axis])
                    * slabs.inverse[axis]
            };
            let enters = at(0, 0).max(at(1, 0)).max(at(2, 0).max(Vec4::ZERO));
            let leaves = at(0, 1).min(at(1, 1)).min(at(2, 1).min(Vec4::splat(slabs.end)));
            enters.cmple(leaves).bitmask()
        };
        four(0) | four(1) << 4
    }

    /// The sides that a line comes to at its first or second turn.
    #[inline(always)]
    fn side(&self, slabs: &Slabs, axis: usize, turn: usize) -> &[Vec4; 2] {
        &self.sides[axis][((slabs.is_falling as usize >> axis) ^ turn) & 1]
    }
}

impl Slabs {
    #[inline(always)]
    fn new(start: DVec3, along: DVec3, end: f64) -> Self {
        let (start, along) = (start.as_vec3a(), along.as_vec3a());
        // A step that is tiny and not 0 keeps 0 × ∞ out of the test.
        let inverse = along.abs().max(Vec3A::splat(1e-20)).copysign(along).recip();
        let slack = Vec3A::splat(ROUNDING * start.abs().max_element()).copysign(along);
        Self {
            is_falling: inverse.is_negative_bitmask(),
            starts: [start + slack, start - slack],
            inverse,
            end: end as f32,
        }
    }
}

impl Bounds {
    const NONE: Self = Self { low: Vec3A::INFINITY, high: Vec3A::NEG_INFINITY };

    #[inline]
    fn around([low, high]: [DVec3; 2], origin: DVec3) -> Self {
        let (low, high) = ((low - origin).as_vec3a(), (high - origin).as_vec3a());
        let slack = (ROUNDING * low.abs().max(high.abs()).max_element()).min(f32::MAX);
        Self { low: low - slack, high: high + slack }
    }

    fn of(entries: &[Entry]) -> Self {
        entries.iter().fold(Self::NONE, |all, entry| all.with(entry.bounds()))
    }

    #[inline]
    fn with(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The chance that a line crosses a box is in proportion to this.
    #[inline]
    fn half_area(self) -> f32 {
        let [x, y, z] = (self.high - self.low).to_array();
        x * y + y * z + z * x
    }
}

impl Entry {
    #[inline]
    fn bounds(&self) -> Bounds {
        Bounds { low: self.low.into(), high: self.high.into() }
    }

    #[inline]
    fn middle(&self, axis: usize) -> f32 {
        0.5 * self.low[axis] + 0.5 * self.high[axis]
    }
}

/// Adds the nodes for some entries, with the top one last.
fn grow(entries: &mut [Entry], depth: usize, nodes: &mut Vec<BoxNode>) {
    let is_large = entries.len() >= PARALLEL;
    let parts = divide(entries, depth < SPLIT_FREELY);
    let mut node = BoxNode {
        sides: [[[Vec4::INFINITY; 2], [Vec4::NEG_INFINITY; 2]]; 3],
        children: [0; WIDTH],
    };
    for (slot, (_, bounds)) in parts.iter().enumerate() {
        for (axis, [lows, highs]) in node.sides.iter_mut().enumerate() {
            (lows[slot / 4][slot % 4], highs[slot / 4][slot % 4]) =
                (bounds.low[axis], bounds.high[axis]);
        }
    }
    let below = |part: &mut [Entry], nodes: &mut Vec<BoxNode>| match part {
        [only] => Some(only.item),
        _ => {
            grow(part, depth + 1, nodes);
            None
        }
    };
    let mut place = |slot: usize, item: Option<u32>, nodes: &Vec<BoxNode>| {
        node.children[slot] = item.map_or_else(|| nodes.len() as u32 - 1, |item| item | ITEM);
    };
    let count = parts.len();
    if is_large {
        let grown: Vec<_> = (parts.into_par_iter())
            .map(|(part, _)| {
                let mut nodes = Vec::with_capacity(part.len() / 3);
                (below(part, &mut nodes), nodes)
            })
            .collect();
        nodes.reserve(1 + grown.iter().map(|(_, grown)| grown.len()).sum::<usize>());
        for (slot, (item, grown)) in grown.into_iter().enumerate() {
            nodes.extend(grown);
            place(slot, item, nodes);
        }
    } else {
        for (slot, (part, _)) in parts.into_iter().enumerate() {
            place(slot, below(part, nodes), nodes);
        }
    }
    for child in node.children[..count].iter_mut().filter(|child| **child & ITEM == 0) {
        *child = nodes.len() as u32 - *child;
    }
    nodes.push(node);
}

/// Up to [`WIDTH`] parts, found by splitting the costliest part again and again.
fn divide(entries: &mut [Entry], by_area: bool) -> Vec<(&mut [Entry], Bounds)> {
    if entries.len() <= WIDTH {
        return entries
            .chunks_mut(1)
            .map(|one| (one[0].bounds(), one))
            .map(|(bounds, one)| (one, bounds))
            .collect();
    }
    let bounds = Bounds::of(entries);
    let mut parts = vec![(entries, bounds)];
    while parts.len() < WIDTH {
        let cost = |at: usize| {
            let (part, bounds) = &parts[at];
            let area = Some(bounds.half_area()).filter(|area| by_area && area.is_normal());
            area.unwrap_or(1.0) * part.len() as f32
        };
        // A part that fits in one node is left whole, which keeps the nodes full.
        let large = (0..parts.len()).filter(|&at| parts[at].0.len() > WIDTH);
        let Some(at) = large.max_by(|&a, &b| cost(a).total_cmp(&cost(b))) else { break };
        let (part, _) = parts.swap_remove(at);
        parts.extend(split(part, by_area));
    }
    parts
}

/// Splits along the axis where the middles spread most: where a line then has least to test, or
/// else into halves.
fn split(entries: &mut [Entry], by_area: bool) -> [(&mut [Entry], Bounds); 2] {
    let middles = entries.iter().map(|it| 0.5 * Vec3A::from(it.low) + 0.5 * Vec3A::from(it.high));
    let spread = middles.fold(Bounds::NONE, |all, it| all.with(Bounds { low: it, high: it }));
    let axis = (spread.high - spread.low).max_position();
    let scale = BINS as f32 / (spread.high - spread.low)[axis];
    let bin = |it: &Entry| (((it.middle(axis) - spread.low[axis]) * scale) as usize).min(BINS - 1);

    let mut bins = [(0, Bounds::NONE); BINS];
    for entry in &*entries {
        let (count, bounds) = &mut bins[bin(entry)];
        (*count, *bounds) = (*count + 1, bounds.with(entry.bounds()));
    }
    let add = |sum: &mut (usize, Bounds), &(count, bounds): &(usize, Bounds)| {
        *sum = (sum.0 + count, sum.1.with(bounds));
        Some(*sum)
    };
    let (mut after, mut best) = (bins, None);
    (bins.iter().rev().scan((0, Bounds::NONE), add))
        .zip(after.iter_mut().rev())
        .for_each(|(sum, it)| *it = sum);
    let mut least = if by_area { f32::INFINITY } else { 0.0 };
    for (last, (left, &right)) in
        bins.iter().scan((0, Bounds::NONE), add).zip(&after[1..]).enumerate()
    {
        let cost = left.0 as f32 * left.1.half_area() + right.0 as f32 * right.1.half_area();
        if left.0 > 0 && right.0 > 0 && cost < least {
            (least, best) = (cost, Some((last, left.1, right.1)));
        }
    }

    let Some((last, left_bounds, right_bounds)) = best else {
        let half = entries.len() / 2;
        entries.select_nth_unstable_by(half, |a, b| a.middle(axis).total_cmp(&b.middle(axis)));
        return <[_; 2]>::from(entries.split_at_mut(half))
            .map(|part| (Bounds::of(part), part))
            .map(|(bounds, part)| (part, bounds));
    };
    let mut count = 0;
    for at in 0..entries.len() {
        let is_left = bin(&entries[at]) <= last;
        entries.swap(count, at);
        count += usize::from(is_left);
    }
    let (left, right) = entries.split_at_mut(count);
    [(left, left_bounds), (right, right_bounds)]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::Rng;
    use proptest::test_runner::{RngAlgorithm, TestRng};

    use super::*;
    use crate::space::bounds;

    #[test]
    fn it_finds_the_boxes_that_a_search_of_all_finds() {
        let mut rng = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
        let mut random_box = || {
            let mut point =
                |scale: u32| DVec3::from([(); 3].map(|()| f64::from(rng.next_u32() % scale)));
            let low = point(100) + 6e6;
            [low, low + point(40)]
        };
        for count in [0, 1, 8, 9, 17, 65, 700, PARALLEL + 1] {
            let boxes: Vec<_> = (0..count).map(|_| random_box()).collect();
            let tree = BoxTree::new((0..).zip(boxes.iter().copied()));
            let all = |meets: &dyn Fn([DVec3; 2]) -> bool| -> Vec<u32> {
                (0..).zip(&boxes).filter(|(_, it)| meets(**it)).map(|(at, _)| at).collect()
            };
            for query @ [low, high] in (0..20).map(|_| random_box()) {
                let mut found = Vec::new();
                tree.meeting(query, |item| found.push(item));
                found.sort_unstable();
                assert_eq!(found, all(&|it| (it[0].cmple(high) & it[1].cmpge(low)).all()));

                found.clear();
                let _: ControlFlow<()> = tree.crossing(low, high - low, 1.0, |item| {
                    found.push(item);
                    ControlFlow::Continue(())
                });
                found.sort_unstable();
                let crossed = |margin: f64| {
                    all(&|[a, b]| {
                        bounds::is_crossed([a - margin, b + margin], low, high - low, 1.0)
                    })
                };
                assert!(crossed(0.0).iter().all(|it| found.binary_search(it).is_ok()));
                assert!(found.len() <= crossed(0.01).len());
            }
        }
    }

    #[test]
    fn boxes_of_every_size_are_found() {
        let sizes = (0..3000).map(|step| 1.03f64.powi(step));
        let boxes =
            sizes.chain([f64::INFINITY; 20]).map(|size| [DVec3::splat(-size), DVec3::splat(size)]);
        let (tree, mut count) = (BoxTree::new((0..).zip(boxes)), 0);
        tree.meeting([DVec3::ZERO; 2], |_| count += 1);
        assert_eq!(count, 3020);
    }
}
