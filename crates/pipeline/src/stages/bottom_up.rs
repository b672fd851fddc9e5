//! A stage over the call graph: a function starts once those that it calls are done.
//!
//! Each function has a rank, and may look at those of lower rank only. One that it did not call at
//! first may not be done yet, and then its thread waits. That cannot stall the run: a thread always
//! takes the lowest rank that is ready, so the lowest that is not done is always running.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Condvar, Mutex};

use gyre_callgraph::{CallGraph, Holds};
use gyre_ir::entity::Entity;
use gyre_ir::{Attribute, GlobalId, Packer};
use gyre_pass::Callees;
use smallvec::SmallVec;

use super::Run;
use super::store::StoredBody;
use super::worker::{Task, Worker};
use crate::Error;
use crate::pipeline::Step;
use crate::runner::{Duties, Runner};
use crate::schedule::{on_threads, thread_count};

/// In a cycle, a function that names no more globals than this goes before the others.
const FEW_MENTIONS: usize = 6;
/// A module with less text than this is not worth a second thread.
const LEAST_SHARED_BYTES: usize = 32 << 10;

/// What a function had to say, or what went wrong with it.
type Outcome = (GlobalId, String, Option<Error>);

impl Run<'_, '_> {
    pub(super) fn bottom_up(&mut self, steps: &[Step], duties: Duties) -> Result<(), Error> {
        let callees = self.rank_functions();
        let Self { store, pipeline, settings, .. } = &*self;
        let (order, task) = (
            callees.graph().bottom_up(),
            Task { steps, duties, callees: Some(&callees), is_last: false },
        );
        let bytes: usize = order.iter().map(|&id| store.size(id)).sum();
        let threads = if bytes < LEAST_SHARED_BYTES { 1 } else { thread_count(settings.jobs) };
        let queue = Queue::new(callees.graph(), store.module.global_ids().len());
        let results = on_threads(threads.min(order.len()), || {
            let (mut worker, mut outcomes) =
                (Worker::new(store, pipeline, settings), Vec::<Outcome>::new());
            let (mut done, mut packer) = (None, Packer::default());
            while let Some(rank) = queue.next(done) {
                let id = order[rank];
                let publish = |editor: &_, runner: &mut Runner| {
                    let start = runner.start_timing();
                    callees.publish(editor, &mut packer);
                    runner.times.add_since("(publish)", start);
                };
                let error = worker.process(id, task, publish).err();
                if error.is_some() {
                    callees.abandon(id);
                }
                if error.is_some() || !worker.runner.log.is_empty() {
                    outcomes.push((id, std::mem::take(&mut worker.runner.log), error));
                }
                done = Some(rank);
            }
            (worker.runner.into_report(), outcomes)
        });
        let mut outcomes = Vec::new();
        for (report, some) in results {
            self.report.merge(report);
            outcomes.extend(some);
        }
        outcomes.sort_unstable_by_key(|outcome| outcome.0);
        for (_, log, error) in outcomes {
            _ = self.log.write_all(log.as_bytes());
            error.map_or(Ok(()), Err)?;
        }
        let mut freed = Vec::new();
        for (id, body) in callees.into_bodies() {
            match body {
                Some(body) => self.store.put(id, StoredBody::Held(body)),
                None => freed.push(id),
            }
        }
        let mut module = self.store.fork();
        for id in freed {
            module.remove_global(id);
        }
        self.store.move_to(self.forks.keep(module));
        Ok(())
    }
}

impl<'m> Run<'_, 'm> {
    fn rank_functions(&mut self) -> Callees<'m> {
        let (mentions, mut module) = (self.store.mentions(), self.store.fork());
        let is_small = |id: GlobalId| {
            let attributes = module.global(id).signature().map(|it| module.attributes(it.function));
            mentions[id.index()].len() <= FEW_MENTIONS
                || attributes.is_some_and(|it| it.has(Attribute::AlwaysInline))
        };
        let graph = CallGraph::new(&module, &mentions, is_small);
        module.rank(graph.bottom_up());
        self.store.move_to(self.forks.keep(module));
        Callees::new(self.store.module, graph, Holds::new(self.store.module, &mentions))
    }
}

/// Hands out ranks.
struct Queue {
    /// For each rank, the later ones that call it.
    callers: Vec<SmallVec<[usize; 2]>>,
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    ready: BinaryHeap<Reverse<usize>>,
    /// For each rank, how many of its callees are not done.
    awaited: Vec<usize>,
    unstarted: usize,
    idle_threads: usize,
}

impl Queue {
    fn new(graph: &CallGraph, globals: usize) -> Self {
        let (order, mut ranks) = (graph.bottom_up(), vec![usize::MAX; globals]);
        let (mut callers, mut awaited) = (vec![SmallVec::new(); order.len()], vec![0; order.len()]);
        for (rank, &id) in order.iter().enumerate() {
            for callee in
                graph.callees(id).iter().map(|it| ranks[it.index()]).filter(|&it| it < rank)
            {
                callers[callee].push(rank);
                awaited[rank] += 1;
            }
            ranks[id.index()] = rank;
        }
        let ready = (0..order.len()).filter(|&rank| awaited[rank] == 0).map(Reverse).collect();
        let state = State { ready, awaited, unstarted: order.len(), idle_threads: 0 };
        Self { callers, state: Mutex::new(state), changed: Condvar::new() }
    }

    /// Notes that this thread has finished `done`, and waits for another rank unless none is left.
    fn next(&self, done: Option<usize>) -> Option<usize> {
        let mut state = self.state.lock().expect("nothing panics while holding it");
        for &caller in done.into_iter().flat_map(|rank| &self.callers[rank]) {
            state.awaited[caller] -= 1;
            if state.awaited[caller] == 0 {
                state.ready.push(Reverse(caller));
            }
        }
        while state.ready.is_empty() && state.unstarted > 0 {
            state.idle_threads += 1;
            state = self.changed.wait(state).expect("nothing panics while holding it");
            state.idle_threads -= 1;
        }
        let Reverse(rank) = state.ready.pop()?;
        state.unstarted -= 1;
        if state.idle_threads > 0 && (!state.ready.is_empty() || state.unstarted == 0) {
            self.changed.notify_all();
        }
        Some(rank)
    }
}
