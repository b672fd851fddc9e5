//! What is known of each exit of a loop, and so which way it goes in each copy.

use gyre_ir::{Block, Edge, Op};
use gyre_loopinfo::{Loop, LoopView};
use gyre_scev::{ExitCount, Scev};
use smallvec::SmallVec;

/// A block that can leave its loop. Iterations count from zero.
#[derive(Clone, Copy, Debug)]
pub struct Exit {
    /// The block.
    pub block: Block,
    /// When it leaves. Only a block that every iteration passes once has a count.
    pub count: ExitCount,
    /// The iteration on which it leaves at the latest.
    pub latest: Option<u64>,
    /// The edge that stays in the loop, if a branch or switch can be folded to it.
    pub stay: Option<Edge>,
    /// The edge that leaves the loop, if a branch or switch can be folded to it.
    pub leave: Option<Edge>,
    /// Whether it leaves on no iteration before the `latest`.
    is_exact: bool,
}

/// How regularly an exit may be taken in a loop whose body is being repeated.
#[derive(Clone, Copy, Debug)]
pub struct ExitPeriod {
    /// The edge that it takes otherwise.
    pub stay: Edge,
    /// It may leave on one iteration in this many, which divides the number of copies.
    pub period: u32,
    /// Which of those iterations that is, if any.
    pub phase: Option<u32>,
}

/// The exits of one loop, ordered by block.
#[derive(Clone, Debug)]
pub struct Exits(SmallVec<[Exit; 2]>);

impl Exit {
    /// An exit of which nothing is known but its edges.
    pub fn uncounted(view: LoopView, block: Block) -> Self {
        let function = view.function;
        let can_fold = matches!(function.op(function.terminator(block)), Op::Branch | Op::Switch);
        let only_way = |stays: bool| {
            let leads_there = |&edge: &Edge| view.contains(function.target(edge)) == stays;
            let mut edges = function.edges_from(block).filter(leads_there);
            let first = edges.next().filter(|_| can_fold)?;
            edges.all(|edge| function.target(edge) == function.target(first)).then_some(first)
        };
        let (stay, leave) = (only_way(true), only_way(false));
        Self { block, count: ExitCount::Unknown, latest: None, stay, leave, is_exact: false }
    }

    fn counted(scev: &mut Scev, id: Loop, block: Block, count: ExitCount) -> Self {
        let view = scev.view(id);
        let exit = Self::uncounted(view, block);
        let is_passed_once = scev.loops.loop_of(block) == Some(id)
            && view.latch().is_some_and(|latch| scev.dominators.dominates(block, latch));
        if !is_passed_once && count != ExitCount::Never {
            return exit;
        }
        let latest = count.max().and_then(|count| scev.as_constant(count)?.to_u64());
        Self { count, latest, is_exact: count.exact().is_some() && latest.is_some(), ..exit }
    }

    /// The one iteration on which it leaves, if that is a constant.
    pub fn iteration(&self) -> Option<u64> {
        self.latest.filter(|_| self.is_exact)
    }

    /// A number that divides how often the header runs before this exit is taken.
    pub fn trip_multiple(&self, scev: &mut Scev, id: Loop) -> u32 {
        self.count.exact().map_or(1, |count| scev.trip_multiple(id, count))
    }

    fn edge_on(&self, iteration: u64) -> Option<Edge> {
        match self.latest {
            _ if self.count == ExitCount::Never => self.stay,
            Some(latest) if iteration >= latest => self.leave,
            _ => self.stay.filter(|_| self.is_exact),
        }
    }

    fn exit_period(&self, scev: &mut Scev, id: Loop, factor: u32) -> Option<ExitPeriod> {
        let stay = self.stay?;
        let (period, phase) = match self.iteration() {
            _ if self.count == ExitCount::Never => (factor, None),
            Some(iteration) => (factor, Some((iteration % u64::from(factor)) as u32)),
            None => {
                let period = greatest_common_divisor(self.trip_multiple(scev, id), factor);
                (period, Some(period - 1))
            }
        };
        (period > 1).then_some(ExitPeriod { stay, period, phase })
    }
}

fn greatest_common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

impl ExitPeriod {
    /// Whether the exit is sure to stay in the loop in this copy.
    pub(crate) fn stays_in(&self, copy: u32) -> bool {
        self.phase != Some(copy % self.period)
    }
}

impl Exits {
    /// Counts each exit of a loop.
    pub fn of(scev: &mut Scev, id: Loop) -> Self {
        let counts = scev.counts(id);
        let exits = counts.exits.iter().map(|&(block, it)| Exit::counted(scev, id, block, it));
        let mut exits: SmallVec<[Exit; 2]> = exits.collect();
        exits.sort_unstable_by_key(|exit| exit.block);
        Self(exits)
    }

    /// Also bounds the counts that are not constants, where the bound is at most `limit`.
    pub fn find_bounds(&mut self, scev: &mut Scev, id: Loop, limit: u64) {
        for exit in self.0.iter_mut().filter(|exit| exit.latest.is_none()) {
            exit.latest = exit.count.max().and_then(|count| scev.small_max(id, count, limit));
        }
    }

    /// Knows only that `block` leaves on iteration `latest` or before.
    pub fn bounded_by(view: LoopView, block: Block, latest: u64) -> Self {
        let exit = Exit { latest: Some(latest), ..Exit::uncounted(view, block) };
        Self([exit].into_iter().collect())
    }

    /// The exits that may be taken.
    pub fn possible(&self) -> impl Iterator<Item = &Exit> + Clone {
        self.0.iter().filter(|exit| exit.count != ExitCount::Never)
    }

    /// The exit from `block`.
    pub fn from(&self, block: Block) -> Option<&Exit> {
        self.0.binary_search_by_key(&block, |exit| exit.block).ok().map(|index| &self.0[index])
    }

    /// How often the header runs, unless an exit without a constant count is taken first.
    pub fn trips(&self) -> Option<u64> {
        self.0.iter().filter_map(Exit::iteration).min()?.checked_add(1)
    }

    /// How often the header runs at most.
    pub fn most_trips(&self) -> Option<u64> {
        self.0.iter().filter_map(|exit| exit.latest).min()?.checked_add(1)
    }

    /// The edge that `block` is sure to take on one iteration.
    pub fn edge_on(&self, iteration: u64, block: Block) -> Option<Edge> {
        self.from(block)?.edge_on(iteration)
    }

    /// The exits that need no test in some of `factor` copies of the body.
    pub fn exit_periods(&self, scev: &mut Scev, id: Loop, factor: u32) -> Vec<ExitPeriod> {
        self.0.iter().filter_map(|exit| exit.exit_period(scev, id, factor)).collect()
    }
}
