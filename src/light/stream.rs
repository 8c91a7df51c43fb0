//! Works on the rows on all cores, and takes the results in order.

use std::ops::Range;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::Lighting;

impl Lighting<'_> {
    /// Does `work` on consecutive ranges of rows on all cores, and hands the results to `take` in
    /// order. Only a few results are held at a time. Where the ranges end differs from run to run.
    pub(crate) fn stream<T: Send, E>(
        &self,
        work: impl Fn(Range<usize>) -> T + Sync,
        mut take: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E> {
        // A row's result may be a count, or a reason for each of a million lights. Rounds of a set
        // duration keep the memory of the one and the overhead of the other small.
        const ROUND: Duration = Duration::from_millis(10);
        let most = (20_000_000 / self.lights().len().max(1)).clamp(1, 512);
        let (rows, mut first, mut chunk, mut ready) = (self.scene.row_count(), 0, 1, Vec::new());
        while first < rows {
            let (began, end) =
                (Instant::now(), rows.min(first + chunk * 16 * rayon::current_num_threads()));
            let starts = (first..end).into_par_iter().step_by(chunk);
            let finished = std::mem::take(&mut ready);
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| {
                    ready = starts.map(|start| work(start..end.min(start + chunk))).collect()
                });
                finished.into_iter().try_for_each(&mut take)
            })?;
            first = end;
            chunk = (if began.elapsed() < ROUND { chunk * 2 } else { chunk / 2 }).clamp(1, most);
        }
        ready.into_iter().try_for_each(take)
    }
}
