//! Spreads numbered jobs over threads, and hands their results on in order.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// As much as a main thread usually has, so that nesting limits mean the same on every thread.
const STACK_BYTES: usize = 8 << 20;

/// The threads to use: `jobs`, or else the cores available.
pub(crate) fn thread_count(jobs: Option<NonZeroUsize>) -> usize {
    jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
}

/// The jobs of one run. Every thread calls [`Self::work`].
pub(crate) struct Schedule<T, E, S> {
    count: usize,
    next_job: AtomicUsize,
    delivery: Mutex<Delivery<T, E, S>>,
}

struct Delivery<T, E, S> {
    next_result: usize,
    /// Results that are waiting for earlier ones.
    early: BTreeMap<usize, T>,
    sink: S,
    error: Option<E>,
}

impl<T: Send, E: Send, S: FnMut(T) -> Result<(), E> + Send> Schedule<T, E, S> {
    /// `sink` gets the results in order. Its first error ends the run.
    pub(crate) fn new(count: usize, sink: S) -> Self {
        let delivery = Delivery { next_result: 0, early: BTreeMap::new(), sink, error: None };
        Self { count, next_job: AtomicUsize::new(0), delivery: Mutex::new(delivery) }
    }

    /// Runs `worker` on up to `threads` threads, this one among them, and returns what each gave.
    pub(crate) fn run<W: Send>(
        self,
        threads: usize,
        worker: impl Fn(&Self) -> W + Sync,
    ) -> Result<Vec<W>, E> {
        let results = thread::scope(|scope| {
            let spawn = |_| {
                thread::Builder::new()
                    .stack_size(STACK_BYTES)
                    .spawn_scoped(scope, || worker(&self))
                    .ok()
            };
            let others: Vec<_> = (1..threads.min(self.count)).map_while(spawn).collect();
            let own = worker(&self);
            let others = others
                .into_iter()
                .map(|it| it.join().unwrap_or_else(|cause| std::panic::resume_unwind(cause)));
            others.chain([own]).collect()
        });
        self.delivery.into_inner().expect("no worker panicked").error.map_or(Ok(results), Err)
    }

    /// Does jobs until none are left.
    pub(crate) fn work(&self, mut job: impl FnMut(usize) -> T) {
        loop {
            let index = self.next_job.fetch_add(1, Ordering::Relaxed);
            if index >= self.count {
                return;
            }
            let result = job(index);
            let delivery = &mut *self.delivery.lock().expect("the sink does not panic");
            delivery.early.insert(index, result);
            while let Some(result) = delivery.early.remove(&delivery.next_result) {
                if let Err(error) = (delivery.sink)(result) {
                    delivery.error = Some(error);
                    self.next_job.store(self.count, Ordering::Relaxed);
                    return;
                }
                delivery.next_result += 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_arrive_in_order_up_to_the_first_error() {
        let mut seen = Vec::new();
        let sink = |n| (n % 500 != 499).then(|| seen.push(n)).ok_or(n);
        let outcome = Schedule::new(2000, sink).run(4, |schedule| schedule.work(|n| n));
        assert_eq!(outcome, Err(499));
        assert!(seen.into_iter().eq(0..499));
    }
}
