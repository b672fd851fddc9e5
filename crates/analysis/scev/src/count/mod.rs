//! Trip counts: how many back edges a loop takes before each exit, and before any.

mod cause;
mod comparison;
mod effects;
mod equality;
mod exit;
mod finite;
mod freezing;
mod ordering;
mod shrinking;
mod simulate;
mod wrapping;

use std::rc::Rc;

use gyre_ir::Signedness::Unsigned;
use gyre_ir::{Block, Edge, Int, Op, Value};
use gyre_loopinfo::Loop;

pub use cause::Uncounted;
pub use effects::LoopEffects;

use crate::budget;
use crate::proof::Premises;
use crate::proof::{Linear, gcd};
use crate::{Expr, MinMax, Scev};

/// On which iteration, counting from zero, a block leaves its loop if nothing else has before.
///
/// A count is unsigned and invariant. It may be wider or narrower than what the loop compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExitCount {
    /// Nothing is known.
    Unknown,
    /// It never leaves.
    Never,
    /// On this one, and not before.
    Exactly(Expr),
    /// On this one at the latest.
    AtMost(Expr),
}

impl ExitCount {
    /// The count, if it is exact.
    pub fn exact(self) -> Option<Expr> {
        if let Self::Exactly(count) = self { Some(count) } else { None }
    }

    /// The count or its bound.
    pub fn max(self) -> Option<Expr> {
        if let Self::Exactly(count) | Self::AtMost(count) = self { Some(count) } else { None }
    }
}

/// The counts of a whole loop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoopCounts {
    /// Each exiting block. Those that every iteration passes come first, in that order.
    pub exits: Vec<(Block, ExitCount)>,
    /// How many back edges are taken, unless a call unwinds or does not return.
    pub total: ExitCount,
}

impl Scev<'_> {
    /// The counts of a loop. This costs the whole loop.
    pub fn counts(&mut self, id: Loop) -> Rc<LoopCounts> {
        let compute = |scev: &mut Self| {
            let (view, latch) = (scev.view(id), scev.common_latch(id));
            let passed = scev.dominators.ancestors(latch).take_while(|&block| view.contains(block));
            let mut blocks: Vec<Block> = passed.filter(|&block| view.is_exiting(block)).collect();
            blocks.reverse();
            blocks.extend(
                view.exiting_blocks().filter(|&block| !scev.dominators.dominates(block, latch)),
            );
            let exits: Vec<_> =
                blocks.into_iter().map(|block| (block, scev.exit_count(id, block))).collect();
            Rc::new(LoopCounts { total: scev.earliest(exits.iter().map(|exit| exit.1)), exits })
        };
        let counts = self.remember(|cache| &mut cache.loop_counts, id, compute);
        counts
            .unwrap_or_else(|| Rc::new(LoopCounts { exits: Vec::new(), total: ExitCount::Unknown }))
    }

    /// The count of one exiting block.
    pub fn exit_count(&mut self, id: Loop, block: Block) -> ExitCount {
        self.remember(
            |cache| &mut cache.exit_counts,
            (id, block),
            |scev| scev.count_exit(id, block),
        )
        .unwrap_or(ExitCount::Unknown)
    }

    /// The least of some counts. A later one may be poison where an earlier one is zero.
    pub fn earliest(&mut self, counts: impl Iterator<Item = ExitCount>) -> ExitCount {
        let (mut least, mut is_exact) = (None, true);
        for count in counts.filter(|&count| count != ExitCount::Never) {
            let usable = count
                .max()
                .filter(|_| least.is_none_or(|least| self.size(least) < budget::COUNT_SIZE));
            is_exact &= usable.is_some() && count.exact().is_some();
            least = match (least, usable) {
                (Some(least), Some(count)) => {
                    let (least, count) = self.widen_pair(least, count);
                    Some(self.min_max(MinMax::SequentialMin, least, count))
                }
                _ => least.or(usable),
            };
        }
        match (least, is_exact || least.is_some_and(|least| self.is_zero(least))) {
            (Some(count), true) => ExitCount::Exactly(count),
            (Some(count), false) => ExitCount::AtMost(count),
            (None, true) => ExitCount::Never,
            (None, false) => ExitCount::Unknown,
        }
    }

    /// Some bounds on the number of back edges taken, at a cost that does not grow with the loop.
    pub(crate) fn iteration_bounds(&mut self, id: Loop) -> Rc<[Expr]> {
        let compute = |scev: &mut Self| {
            let view = scev.view(id);
            let passed = scev
                .dominators
                .ancestors(scev.common_latch(id))
                .take_while(|&it| it != view.header());
            let blocks = passed.take(budget::BOUNDING_BLOCKS).chain([view.header()]);
            let is_narrow =
                |&block: &Block| view.function.successors(block).len() <= budget::EXIT_SUCCESSORS;
            let exiting = blocks.filter(is_narrow).filter(|&block| view.is_exiting(block));
            exiting.filter_map(|block| scev.exit_count(id, block).max()).collect()
        };
        self.remember(|cache| &mut cache.iteration_bounds, id, compute).unwrap_or_default()
    }

    /// The greatest that a count of this loop can be.
    pub fn constant_max(&mut self, id: Loop, count: Expr) -> Int {
        let width = self.width(count);
        let known = self.as_constant(count).cloned();
        let bounded = || Some(Int::from_i128(width, self.greatest(count, self.entry_of(id))?));
        known.or_else(bounded).unwrap_or_else(|| Int::max_value(width, Unsigned))
    }

    /// The greatest that a count of this loop can be, if that is at most `limit`. This is much
    /// cheaper than [`Self::constant_max`] where it is not.
    pub fn small_max(&mut self, id: Loop, count: Expr, limit: u64) -> Option<u64> {
        let room = self.linear(count, Unsigned)?.times(-1)?.offset(limit.into())?;
        let is_small = self.is_at_least_zero(&room, Premises::quick(self.entry_of(id)));
        is_small.then(|| self.constant_max(id, count).to_u64().map_or(limit, |it| it.min(limit)))
    }

    /// Whether a count of this loop is sure to be zero.
    pub fn is_zero_on_entry(&mut self, id: Loop, count: Expr) -> bool {
        let negated = self.linear(count, Unsigned).and_then(|form| form.times(-1));
        self.is_zero(count)
            || negated
                .is_some_and(|it| self.is_at_least_zero(&it, Premises::minimal(self.entry_of(id))))
    }

    /// A number that divides one more than `count`, which is how often the header runs.
    pub fn trip_multiple(&mut self, id: Loop, count: Expr) -> u32 {
        let (constant, trips) =
            (self.as_constant(count).and_then(Int::to_u64), self.offset(count, 1));
        if let Some(trips) = constant.and_then(|count| u32::try_from(count.checked_add(1)?).ok()) {
            return trips;
        }
        let multiple = self.with_multiples(trips, self.entry_of(id), |scev, known| {
            let twos = 1u32 << scev.trailing_zeros(trips, known).min(31);
            let common = |form: Linear| {
                let mut numbers = form.terms().map(|term| term.1).chain([form.constant]);
                numbers.try_fold(0, |all, it| Some(gcd(all, it.unsigned_abs().try_into().ok()?)))
            };
            let factor = scev.linear(trips, Unsigned).and_then(common).filter(|&it| it > 0);
            let candidates = known.iter().map(|it| it.1).chain(factor);
            let odd = candidates
                .map(|it| it >> it.trailing_zeros())
                .filter(|&odd| scev.is_multiple(trips, odd, known));
            odd.filter_map(|odd| u32::try_from(odd).ok()?.checked_mul(twos)).max().unwrap_or(twos)
        });
        // If the sum wraps, only its powers of two survive.
        let twos = 1 << multiple.trailing_zeros();
        if multiple != twos && self.constant_max(id, count).is_all_ones() { twos } else { multiple }
    }

    /// What `value` is when control leaves the loop by `edge`, whatever the other exits do.
    pub fn value_at_exit(&mut self, id: Loop, value: Value, edge: Edge) -> Option<Expr> {
        let expr = self.expr_in(value, self.loops.header(id))?;
        if self.is_invariant(expr, id) {
            return Some(expr);
        }
        let count = self.exit_count(id, edge.from).exact()?;
        self.at_iteration(expr, id, count).or_else(|| self.simulate_value(id, value, count))
    }

    /// Whether taking `edge` is undefined behaviour at once.
    pub fn is_never_taken(&self, edge: Edge) -> bool {
        self.function.op(self.function.first_non_phi(self.function.target(edge))) == Op::Unreachable
    }
}
