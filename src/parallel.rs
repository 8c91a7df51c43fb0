//! Does jobs on all cores and takes their results in order, so that no output depends on threads.
//!
//! The calling thread takes the results, so they can go to a writer that is not `Send`. When the
//! next one is not ready, it does a job itself. Working in rounds would be simpler, but a core then
//! idles at the end of each.

use std::collections::VecDeque;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// How many jobs may be begun and not yet taken, for each thread.
const JOBS_AHEAD: u64 = 16;

/// Long enough to hide the cost of handing a range over, and too short to make a large result.
const RANGE_TIME: Duration = Duration::from_micros(600);

/// Calls `take` with the result of `work` on each job in turn, until it fails.
pub(crate) fn in_order<J, T: Send, E>(
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(J) -> T + Sync,
    take: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    let budget = JOBS_AHEAD * rayon::current_num_threads() as u64;
    in_order_within(budget, jobs.map(|job| (job, 1)), work, take)
}

/// [`in_order`] for consecutive ranges that cover `0..count`, each at most `longest`.
///
/// One item may yield a count, or a reason for each of a million lights. So the ranges grow and
/// shrink to take a set time, and where they end differs from run to run.
pub(crate) fn ranges_in_order<T: Send, E>(
    count: usize,
    longest: usize,
    work: impl Fn(Range<usize>) -> T + Sync,
    take: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    let (length, mut end) = (AtomicUsize::new(1), 0);
    let ranges = std::iter::from_fn(|| {
        let start = end;
        end = count.min(start + length.load(Relaxed));
        (start < end).then_some(start..end)
    });
    let timed = |range: Range<usize>| {
        let (began, items) = (Instant::now(), range.len());
        let result = work(range);
        let next = if began.elapsed() < RANGE_TIME { items * 2 } else { items / 2 };
        length.store(next.min(longest).max(1), Relaxed);
        result
    };
    in_order(ranges, timed, take)
}

/// [`in_order`] for jobs of very different sizes, each given with its size. None is begun while
/// those that are begun and not yet taken add up to `budget`, which must be positive.
pub(crate) fn in_order_within<J, T: Send, E>(
    budget: u64,
    jobs: impl Iterator<Item = (J, u64)> + Send,
    work: impl Fn(J) -> T + Sync,
    mut take: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    let (queue, finished) = (Mutex::new(Queue::new(jobs, budget)), Condvar::new());
    let locked = || queue.lock().unwrap_or_else(PoisonError::into_inner);
    let work_on_next = || {
        let Some((number, job)) = locked().begin() else { return false };
        // A panic takes the result's place, or the calling thread would wait for that for ever.
        let result = panic::catch_unwind(AssertUnwindSafe(|| work(job)));
        locked().finish(number, result);
        finished.notify_one();
        true
    };
    // A worker that runs out of budget ends, because waiting would block a thread of rayon's pool.
    let worker = |_: &rayon::Scope| {
        while work_on_next() {}
        locked().idle_workers += 1;
    };
    rayon::in_place_scope(|scope| {
        loop {
            let workers = locked().workers_to_start();
            (0..workers).for_each(|_| scope.spawn(worker));
            let next = locked().take();
            if let Some(result) = next {
                let result = result.unwrap_or_else(|panic| panic::resume_unwind(panic));
                take(result).inspect_err(|_| locked().jobs = None)?;
            } else if !work_on_next() {
                let queue = finished.wait_while(locked(), |queue| queue.next_is_unfinished());
                if queue.unwrap_or_else(PoisonError::into_inner).begun.is_empty() {
                    return Ok(());
                }
            }
        }
    })
}

struct Queue<I, T> {
    /// `None` once no more are to be begun.
    jobs: Option<I>,
    /// The size of each job that is begun and not yet taken, with its result once it has one.
    begun: VecDeque<(u64, Option<thread::Result<T>>)>,
    /// The sum of those sizes.
    held: u64,
    budget: u64,
    taken: usize,
    idle_workers: usize,
}

impl<J, I: Iterator<Item = (J, u64)>, T> Queue<I, T> {
    fn new(jobs: I, budget: u64) -> Self {
        let idle_workers = rayon::current_num_threads() - 1;
        Self { jobs: Some(jobs), begun: VecDeque::new(), held: 0, budget, taken: 0, idle_workers }
    }

    /// Idle workers wait until half the budget is free, so that they are not woken for each job.
    fn workers_to_start(&mut self) -> usize {
        let has_work = self.jobs.is_some() && self.held <= self.budget / 2;
        if has_work { std::mem::take(&mut self.idle_workers) } else { 0 }
    }

    /// The next job with its number, if the budget allows one.
    fn begin(&mut self) -> Option<(usize, J)> {
        let jobs = self.jobs.as_mut().filter(|_| self.held < self.budget)?;
        let Some((job, size)) = jobs.next() else {
            self.jobs = None;
            return None;
        };
        self.held += size;
        self.begun.push_back((size, None));
        Some((self.taken + self.begun.len() - 1, job))
    }

    fn finish(&mut self, number: usize, result: thread::Result<T>) {
        self.begun[number - self.taken].1 = Some(result);
    }

    fn next_is_unfinished(&self) -> bool {
        matches!(self.begun.front(), Some((_, None)))
    }

    fn take(&mut self) -> Option<thread::Result<T>> {
        let (size, result) = self.begun.pop_front_if(|(_, result)| result.is_some())?;
        (self.held, self.taken) = (self.held - size, self.taken + 1);
        result
    }
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use rayon::prelude::*;

    use super::*;

    fn in_pools(test: impl Fn() + Sync) {
        for threads in [1, 2, 8] {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(&test);
        }
    }

    #[test]
    fn all_is_taken_in_order_until_that_fails() {
        in_pools(|| {
            for (count, bad, outcome) in [(0, 9, Ok(())), (999, 999, Ok(())), (999, 77, Err(77))] {
                let mut taken = Vec::new();
                let take = |index| (index != bad).then(|| taken.push(index)).ok_or(index);
                assert_eq!(in_order(0..count, |index| index, take), outcome);
                assert_eq!(taken, Vec::from_iter(0..count.min(bad)));
            }
        });
    }

    #[test]
    fn work_runs_no_further_ahead_than_the_budget() {
        in_pools(|| {
            let begun = AtomicUsize::new(0);
            let work = |index| (index, begun.fetch_add(1, Relaxed));
            let Ok(()) = in_order_within(25, (0..500).map(|job| (job, 10)), work, |(index, _)| {
                thread::yield_now();
                assert!(begun.load(Relaxed) <= index + 1 + 3);
                Ok::<_, Infallible>(())
            });
            assert_eq!(begun.into_inner(), 500);
        });
    }

    #[test]
    fn ranges_cover_everything_once() {
        in_pools(|| {
            let mut end = 0;
            let Ok(()) = ranges_in_order(100_000, 512, std::convert::identity, |range| {
                assert!(range.start == end && (1..=512).contains(&range.len()));
                end = range.end;
                Ok::<_, Infallible>(())
            });
            assert_eq!(end, 100_000);
        });
    }

    #[test]
    fn it_can_be_nested_with_rayon_and_itself() {
        fn sum(count: u32, work: impl Fn(u32) -> u32 + Sync) -> u32 {
            let mut sum = 0;
            let Ok(()) = in_order(0..count, work, |part| {
                sum += part;
                Ok::<_, Infallible>(())
            });
            sum
        }
        let inner = |_| sum(40, |_| (0..4_u32).into_par_iter().sum());
        in_pools(|| assert_eq!(sum(20, inner), 20 * 40 * 6));
    }

    #[test]
    fn a_panic_reaches_the_caller() {
        in_pools(|| {
            let run = || in_order(0..99, |job| assert_ne!(job, 50), Ok::<_, Infallible>);
            assert!(panic::catch_unwind(run).is_err());
        });
    }
}
