//! Takes many lines down a tree together.
//!
//! One line alone waits for each test, and for the branch that follows, before it can begin the next.
//! The tests of many lines against one node do not depend on each other, so they overlap.

use std::ops::ControlFlow;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, mask32x8, u32x8};
use smallvec::SmallVec;

use super::{BoxNode, BoxTree, ITEM, Slabs, WIDTH};
use crate::space::Ray;

/// The most lines that go together. A set of them is the bits of one number.
pub(crate) const BUNDLE: usize = u64::BITS as usize;

impl BoxTree {
    /// As [`Self::crossing`] for up to [`BUNDLE`] lines, and faster the closer they lie. `visit`
    /// gets an item and the index of a line, and a break ends the search for that line alone.
    #[inline]
    pub fn crossing_each(&self, lines: &[Ray], visit: impl FnMut(u32, usize) -> ControlFlow<()>) {
        assert!(lines.len() <= BUNDLE);
        dispatch!(Level::new(), simd => self.descend_together(simd, lines, visit));
    }

    /// Only what is inlined here gets the processor's wider instructions.
    #[inline(always)]
    fn descend_together<S: Simd>(
        &self,
        simd: S,
        lines: &[Ray],
        mut visit: impl FnMut(u32, usize) -> ControlFlow<()>,
    ) {
        let (mut slabs, mut searching) = ([Slabs::default(); BUNDLE], 0);
        for (index, line) in lines.iter().enumerate() {
            slabs[index] = Slabs::new(line.start - self.origin, line.along, line.to);
            searching |= 1 << index;
        }
        let mut waiting = SmallVec::<[_; 64]>::new();
        waiting.extend(self.nodes.len().checked_sub(1).map(|root| (root, searching)));
        while let Some((at, arrived)) = waiting.pop() {
            let node = &self.nodes[at];
            // By child, the low and the high half of the set of lines that cross it.
            let none = u32x8::splat(simd, 0);
            let (mut low, mut high) = (none, none);
            for line in members(arrived & searching) {
                let (crossed, bit) = (node.crossing_wide(simd, &slabs[line]), 1_u64 << line);
                low |= crossed.select(u32x8::splat(simd, bit as u32), none);
                high |= crossed.select(u32x8::splat(simd, (bit >> 32) as u32), none);
            }
            for slot in members((low | high).simd_gt(0).to_bitmask()) {
                let child = node.children[slot % WIDTH];
                let crossing = u64::from(low[slot % WIDTH]) | u64::from(high[slot % WIDTH]) << 32;
                if child & ITEM == 0 {
                    waiting.push((at - child as usize, crossing));
                    continue;
                }
                for line in members(crossing & searching) {
                    searching ^= u64::from(visit(child & !ITEM, line).is_break()) << line;
                }
            }
        }
    }
}

impl BoxNode {
    /// The same arithmetic as [`Self::crossing`], on all children at once.
    #[inline(always)]
    fn crossing_wide<S: Simd>(&self, simd: S, slabs: &Slabs) -> mask32x8<S> {
        let (mut enters, mut leaves) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, slabs.end));
        for axis in 0..3 {
            enters = enters.max(self.reached(simd, slabs, axis, 0));
            leaves = leaves.min(self.reached(simd, slabs, axis, 1));
        }
        enters.simd_le(leaves)
    }

    #[inline(always)]
    fn reached<S: Simd>(&self, simd: S, slabs: &Slabs, axis: usize, turn: usize) -> f32x8<S> {
        let [a, b] = self.side(slabs, axis, turn);
        let sides = f32x8::simd_from(simd, [a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w]);
        (sides - slabs.starts[turn][axis]) * slabs.inverse[axis]
    }
}

/// The places of the bits that are set.
#[inline(always)]
fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then_some(set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(member)
    })
}
