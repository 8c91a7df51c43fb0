//! Works on the rows on all cores, and takes the results in order.

use std::ops::Range;

use super::Lighting;
use crate::parallel;

impl Lighting<'_> {
    /// Does `work` on consecutive ranges of rows on all cores, and hands the results to `take` in
    /// order. Only a few results are held at a time. Where the ranges end differs from run to run.
    pub(crate) fn stream<T: Send, E>(
        &self,
        work: impl Fn(Range<usize>) -> T + Sync,
        take: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E> {
        // Each row may have an entry for every light, so this bounds the size of one result.
        let longest = (20_000_000 / self.lights().len().max(1)).clamp(1, 512);
        parallel::ranges_in_order(self.scene.row_count(), longest, work, take)
    }
}
