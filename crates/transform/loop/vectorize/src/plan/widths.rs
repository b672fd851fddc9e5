//! Chooses the lanes and parts of the main vector loop, and of a narrower one for what that leaves.

use std::cell::OnceCell;

use gyre_ir::Signedness::Unsigned;
use gyre_scev::Expr;
use smallvec::{SmallVec, smallvec};

use super::conflicts::Conflicts;
use super::cost::{Costs, LOOP_OVERHEAD};
use super::{Planner, Role};
use crate::Refusal;
use crate::hints::MOST_LANES;
use crate::refusal::Estimate;

/// A load waits this long for earlier stores that it straddles.
const FORWARDING_STALL: u32 = 40;
/// A stored value has reached the cache after this many more vectors.
const STORES_IN_FLIGHT: u32 = 8;
/// Interleaving stops once an iteration costs this much, since the overhead no longer shows.
const INTERLEAVED_COST: u32 = 48;
/// A loop that may stop anywhere short of this many iterations does not pay for a remainder.
const FEWEST_TRIPS: u64 = 12;

/// A wider search would often be too wide for the text that it is given. `O3` doubles it.
const SEARCHED_AT_ONCE: u32 = 16;
/// A main loop that does this many iterations at once leaves enough for another vector loop.
const LONG_REMAINDER: u32 = 16;

/// The shape of one vector loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Width {
    /// The iterations in one vector.
    pub(crate) lanes: u32,
    /// How many independent vectors are interleaved.
    pub(crate) parts: u32,
}

impl Width {
    pub(crate) fn iterations(self) -> u32 {
        self.lanes * self.parts
    }
}

struct Chooser<'c> {
    costs: Costs<'c>,
    conflicts: &'c Conflicts,
    registers: u32,
    /// The cost of one scalar iteration.
    scalar: u32,
    /// The cost of each power of two of lanes.
    known: [OnceCell<u32>; MOST_LANES.ilog2() as usize + 1],
}

impl Chooser<'_> {
    fn cost(&self, lanes: u32) -> u32 {
        *self.known[lanes.ilog2() as usize].get_or_init(|| self.work_out_cost(lanes))
    }

    fn work_out_cost(&self, lanes: u32) -> u32 {
        let straddles =
            |&distance: &u32| distance % lanes != 0 && distance < STORES_IN_FLIGHT * lanes;
        let stalls = self.conflicts.reuse_distances.iter().any(straddles);
        let spills = self.costs.pressure(lanes).busiest.saturating_sub(self.registers);
        self.costs.of(lanes)
            + LOOP_OVERHEAD
            + 2 * spills
            + if stalls { FORWARDING_STALL } else { 0 }
    }

    /// Whether vectors save a tenth of the time or more.
    fn pays(&self, lanes: u32) -> bool {
        10 * u64::from(self.cost(lanes)) <= 9 * u64::from(lanes * self.scalar)
    }

    /// The lanes with the least cost for each iteration. Of equals, the fewest.
    fn cheapest(&self, most: u32) -> u32 {
        let candidates = (1..=most.ilog2()).map(|it| 1 << it);
        candidates
            .min_by_key(|&lanes| u64::from(self.cost(lanes)) * u64::from(MOST_LANES / lanes))
            .unwrap_or(2)
    }
}

impl Planner<'_, '_, '_> {
    /// The vector loops, widest first.
    pub(super) fn choose_widths(
        &mut self,
        conflicts: &Conflicts,
        limit: Expr,
    ) -> Result<SmallVec<[Width; 2]>, Refusal> {
        let (hints, machine) = (self.request.hints, self.request.machine);
        let exact = self.scev.as_constant(limit).and_then(|it| it.to_u64());
        let range = self.scev.range(limit, Unsigned).and_then(|it| u64::try_from(it.high).ok());
        let most_trips = exact.or(range).unwrap_or(u64::MAX);
        let room = most_trips.min(conflicts.most.unwrap_or(u32::MAX).into()) as u32;
        let is_tested = conflicts.needs_tests() || self.plan.exit_test.is_some() || exact.is_none();
        if room < 2 || !hints.is_forced && exact.is_none() && most_trips < FEWEST_TRIPS {
            return Err(Refusal::TooShort(most_trips));
        }
        let costs = Costs::new(&self.plan, machine);
        let (scalar, registers) =
            (costs.of(1) + LOOP_OVERHEAD, machine.unit.map_or(16, |it| it.registers));
        let chooser = Chooser { costs, conflicts, registers, scalar, known: Default::default() };
        let most_lanes = chooser.costs.most_lanes().min(room).min(MOST_LANES);
        let lanes = hints
            .lanes
            .map_or_else(|| chooser.cheapest(most_lanes), |it| it.min(1 << room.ilog2()));
        // A masked access needs a vector.
        let is_masked = self.plan.transfers.keys().any(|it| self.plan.transfers[it].is_masked);
        let lanes = lanes.max(1 + u32::from(is_masked));
        if !hints.is_forced && !chooser.pays(lanes) {
            return Err(self.unprofitable(&chooser, lanes));
        }
        let parts = hints.parts.unwrap_or_else(|| self.interleaving(&chooser, lanes, exact));
        // The mask of a search must fit an integer.
        let usual = (SEARCHED_AT_ONCE << u32::from(self.request.options.is_aggressive)).max(lanes);
        let searched = if hints.parts.is_some() { MOST_LANES } else { usual };
        let room = if self.plan.exit_test.is_some() { room.min(searched) } else { room };
        let main = Width { lanes, parts: parts.min(1 << (room / lanes).max(1).ilog2()) };
        let left =
            exact.map_or(main.iterations() - 1, |it| (it % u64::from(main.iterations())) as u32);
        if self.request.must_not_grow && !hints.is_forced && (is_tested || left > 0) {
            return Err(Refusal::Grows);
        }
        let mut widths = smallvec![main];
        // The root of the main loop's iterations balances the two remainders.
        let fewest = (1 << main.iterations().ilog2().div_ceil(2)).clamp(lanes.min(4), lanes);
        let fewest = if main.iterations() == 32 { fewest.min(4) } else { fewest };
        let candidates = (fewest.ilog2()..=lanes.ilog2()).map(|it| 1 << it);
        let narrow = candidates.take_while(|&it| it <= left).find(|&it| it > 1 && chooser.pays(it));
        // A search seldom gets as far as its remainder.
        let is_long = main.iterations() >= LONG_REMAINDER && self.plan.exit_test.is_none();
        if self.request.options.vectorizes_remainder && hints.lanes.is_none() && is_long {
            widths.extend(narrow.map(|lanes| Width { lanes, parts: 1 }));
        }
        self.plan.saving = chooser.scalar.saturating_sub(chooser.cost(lanes) / lanes);
        Ok(widths)
    }

    fn interleaving(&self, chooser: &Chooser, lanes: u32, trips: Option<u64>) -> u32 {
        let request = self.request;
        let is_allowed = !request.must_not_grow
            && !request.options.interleaves_by_pragma_only
            && request.hints.lanes.is_none();
        let Some(unit) = request.machine.unit.filter(|_| is_allowed) else { return 1 };
        let pressure = chooser.costs.pressure(lanes);
        // Independent accumulators also hide the latency of a reduction.
        let accumulates =
            self.plan.carried.keys().any(|it| self.plan.carried[it].role != Role::Last);
        let by_cost = INTERLEAVED_COST * (2 + u32::from(accumulates)) / 2 / chooser.cost(lanes);
        // The parts can take turns with all other registers.
        let spare = unit.registers.saturating_sub(pressure.invariants + pressure.busiest);
        let by_registers = 1 + spare / pressure.accumulators.max(2);
        let by_trips = trips.map_or(u32::MAX, |it| (it / u64::from(2 * lanes)).min(64) as u32);
        let is_modest = !(request.options.is_aggressive || accumulates && unit.bits > 128);
        let by_target = if is_modest { unit.interleave.min(2) } else { unit.interleave };
        1 << by_target.min(by_cost).min(by_registers).min(by_trips).max(1).ilog2()
    }

    fn unprofitable(&self, chooser: &Chooser, lanes: u32) -> Refusal {
        let (vector, scalar) = (chooser.cost(lanes), lanes * chooser.scalar);
        let burden = self.request.is_explained.then(|| chooser.costs.burden(lanes, vector / 5));
        Refusal::Unprofitable(Estimate {
            lanes,
            vector,
            scalar,
            burden: burden.flatten(),
            splits_records: self.plan.splits_records(),
        })
    }
}
