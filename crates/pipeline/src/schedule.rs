//! Spreads numbered jobs over threads, and hands their results on in order.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard};
use std::thread;

/// As much as a main thread usually has, so that nesting limits mean the same on every thread.
const STACK_BYTES: usize = 8 << 20;

/// The threads to use: `jobs`, or else the cores available.
pub fn thread_count(jobs: Option<NonZeroUsize>) -> usize {
    jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
}

/// Runs `work` on up to `threads` threads, this one among them, and returns what each gave.
pub(crate) fn on_threads<W: Send>(threads: usize, work: impl Fn() -> W + Sync) -> Vec<W> {
    thread::scope(|scope| {
        let spawn =
            |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, &work).ok();
        let others: Vec<_> = (1..threads).map_while(spawn).collect();
        let own = work();
        let others = others
            .into_iter()
            .map(|it| it.join().unwrap_or_else(|cause| std::panic::resume_unwind(cause)));
        others.chain([own]).collect()
    })
}

/// The jobs of one run. Every thread calls [`Self::work`].
pub struct Schedule<T, E, S> {
    /// The jobs, in the order in which they are started.
    order: Vec<usize>,
    started: AtomicUsize,
    /// Results that are waiting for earlier ones, or for the sink.
    waiting: Mutex<BTreeMap<usize, T>>,
    delivery: Mutex<Delivery<E, S>>,
}

struct Delivery<E, S> {
    next_result: usize,
    sink: S,
    error: Option<E>,
}

/// The jobs in order, except that those go first which could leave other threads idle at the end.
pub(crate) fn starting_order(sizes: &[usize], threads: usize) -> Vec<usize> {
    const SHARES_PER_THREAD: usize = 32;
    let large = sizes.iter().sum::<usize>() / (threads * SHARES_PER_THREAD);
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    if threads > 1 {
        order.sort_by_key(|&job| Reverse(sizes[job].max(large)));
    }
    order
}

impl<T: Send, E: Send, S: FnMut(T) -> Result<(), E> + Send> Schedule<T, E, S> {
    /// `order` has each job once. `sink` gets the results by number, and its first error ends the run.
    pub fn new(order: Vec<usize>, sink: S) -> Self {
        let delivery = Mutex::new(Delivery { next_result: 0, sink, error: None });
        Self { order, started: AtomicUsize::new(0), waiting: Mutex::default(), delivery }
    }

    /// Runs `worker` on up to `threads` threads, this one among them, and returns what each gave.
    pub fn run<W: Send>(
        self,
        threads: usize,
        worker: impl Fn(&Self) -> W + Sync,
    ) -> Result<Vec<W>, E> {
        let results = on_threads(threads.min(self.order.len()), || worker(&self));
        self.deliver();
        self.delivery.into_inner().expect("no worker panicked").error.map_or(Ok(results), Err)
    }

    /// Does jobs until none are left.
    pub fn work(&self, mut job: impl FnMut(usize) -> T) {
        while let Some(&index) = self.order.get(self.started.fetch_add(1, Ordering::Relaxed)) {
            let result = job(index);
            self.waiting().insert(index, result);
            self.deliver();
        }
    }

    fn waiting(&self) -> MutexGuard<'_, BTreeMap<usize, T>> {
        self.waiting.lock().expect("nothing panics while holding it")
    }

    /// Hands on the results that are due. If another thread is at it, a later call will.
    fn deliver(&self) {
        let Ok(mut delivery) = self.delivery.try_lock() else { return };
        while delivery.error.is_none() {
            let Some(result) = self.waiting().remove(&delivery.next_result) else { return };
            delivery.error = (delivery.sink)(result).err();
            delivery.next_result += 1;
        }
        self.started.store(self.order.len(), Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_arrive_in_order_up_to_the_first_error() {
        let mut seen = Vec::new();
        let sink = |n| (n % 500 != 499).then(|| seen.push(n)).ok_or(n);
        let sizes: Vec<usize> =
            (0..2000).map(|job| if job % 300 == 7 { 1000 } else { 1 }).collect();
        let order = starting_order(&sizes, 4);
        assert_eq!(order[..9], [7, 307, 607, 907, 1207, 1507, 1807, 0, 1]);
        let outcome = Schedule::new(order, sink).run(4, |schedule| schedule.work(|n| n));
        assert_eq!(outcome, Err(499));
        assert!(seen.into_iter().eq(0..499));
    }
}
