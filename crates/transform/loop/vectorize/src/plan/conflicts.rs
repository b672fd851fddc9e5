//! How many iterations may run side by side, and the run-time tests that this rests on.
//!
//! The vector loop does access `A` for `W` iterations, and then `B` for the same ones. That puts `A`
//! of iteration `i + k` ahead of `B` of iteration `i`, for `k` from 1 to `W - 1`, and from 0 if the
//! program has `B` first. If both move by `s` bytes and `B` is `d` bytes above `A`, no such pair may meet:
//!
//! ```text
//!   d - s·k   is not in   -size(B) < .. < size(A)
//! ```
//!
//! A constant `d` bounds `W`. Any other is tested with one comparison, which an update in place
//! passes. Accesses that move differently must cover disjoint ranges.

use gyre_alias::Aliases;
use gyre_ir::entity::Entity;
use gyre_scev::Expr;
use smallvec::SmallVec;

use super::graph::Recipe;
use super::schedule::Policy;
use super::{Pattern, Planner, Relay};
use crate::Refusal;
use crate::body::BlockSet;

/// No loop does more iterations at once.
const MOST_ITERATIONS: i64 = 1024;
/// A loop with more accesses has too many pairs.
const MOST_ACCESSES: usize = 128;

/// Two accesses that move alike. The vector loop does the first one first.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    /// The constant part of the distance from the first to the second.
    offset: i64,
    stride: i64,
    sizes: [i64; 2],
    /// The least `k`.
    pub(super) nearest: i64,
}

impl Pair {
    /// The least and greatest rest of the distance at which they meet, for `k` in `from..=to`.
    pub(super) fn forbidden(self, from: i64, to: i64) -> (i64, i64) {
        let ends = [self.stride * from - self.offset, self.stride * to - self.offset];
        (ends[0].min(ends[1]) - self.sizes[1] + 1, ends[0].max(ends[1]) + self.sizes[0] - 1)
    }

    /// The least `k` at which they meet, if the distance is the offset alone.
    fn first_meeting(self) -> Option<i64> {
        let (closest, slack) = (self.offset / self.stride, self.sizes[0].max(self.sizes[1]));
        let mut near = (closest - slack).max(self.nearest)..=(closest + slack).min(MOST_ITERATIONS);
        near.find(|&k| matches!(self.forbidden(k, k), (..=0, 0..)))
    }
}

#[derive(Default)]
pub(super) struct Conflicts {
    /// The most iterations that may run side by side.
    pub(super) most: Option<u32>,
    /// How many iterations after a store some load reads what it wrote.
    pub(super) reuse_distances: SmallVec<[u32; 2]>,
    pub(super) relays: Vec<Relay>,
    /// Pairs whose distance is known only at run time, with the variable parts of their addresses.
    pub(super) gaps: Vec<([Expr; 2], Pair)>,
    /// Pairs that must cover disjoint ranges.
    pub(super) apart: Vec<(usize, usize)>,
}

impl Planner<'_, '_, '_> {
    /// Schedules the recipes in an order that their dependences allow.
    pub(super) fn order_accesses(
        &mut self,
        aliases: &mut Aliases,
        early: BlockSet,
    ) -> Result<Conflicts, Refusal> {
        self.schedule(Policy::InOrder);
        self.conflicts(aliases, early).or_else(|refusal| {
            if refusal.dependent_pair().is_none() {
                return Err(refusal);
            }
            self.schedule(Policy::LoadsFirst);
            self.conflicts(aliases, early).map_err(|_| refusal)
        })
    }

    /// The accesses that matter, each with its place in the vector loop.
    fn placed_accesses(&self) -> Vec<(usize, usize)> {
        let mut places = vec![None; self.plan.transfers.len()];
        for (place, &node) in self.plan.order.iter().enumerate() {
            if let Recipe::Load(id) | Recipe::Store(id) = self.plan.graph[node].recipe {
                places[id.index()] = Some(place);
            }
        }
        let placed = self.nest.accesses.iter().enumerate().filter_map(|(index, access)| {
            let is_outside = access.is_write || self.request.hoisted.contains(&access.inst);
            Some((
                index,
                places[self.transfer_of[index].index()].or(is_outside.then_some(usize::MAX))?,
            ))
        });
        placed.collect()
    }

    fn conflicts(&mut self, aliases: &mut Aliases, early: BlockSet) -> Result<Conflicts, Refusal> {
        let (placed, view) = (self.placed_accesses(), self.scev.view(self.body.id));
        if placed.len() > MOST_ACCESSES {
            return Err(Refusal::TooManyAccesses(MOST_ACCESSES));
        }
        let mut conflicts = Conflicts::default();
        for (at, &(first, first_place)) in placed.iter().enumerate() {
            for &(second, second_place) in &placed[at + 1..] {
                let [a, b] = [first, second].map(|it| &self.nest.accesses[it]);
                let is_swapped = second_place < first_place;
                let is_parallel = |it| self.request.hints.is_parallel(view, it);
                let is_in_loop = first_place.max(second_place) != usize::MAX;
                if !(a.is_write || b.is_write)
                    || self.transfer_of[first] == self.transfer_of[second]
                    || early == 0
                        && !is_swapped
                        && is_in_loop
                        && is_parallel(a.inst)
                        && is_parallel(b.inst)
                    || !a.may_alias(b, self.function, aliases)
                {
                    continue;
                }
                self.add_conflict(&mut conflicts, [first, second], is_swapped)?;
            }
        }
        Ok(conflicts)
    }

    /// Notes what two accesses, in program order, ask of the vector loop.
    fn add_conflict(
        &mut self,
        conflicts: &mut Conflicts,
        pair: [usize; 2],
        is_swapped: bool,
    ) -> Result<(), Refusal> {
        let (function, insts) = (self.function, pair.map(|it| self.nest.accesses[it].inst));
        let is_indexed =
            |it: usize| self.plan.transfers[self.transfer_of[it]].pattern == Pattern::Indexed;
        if pair.into_iter().any(is_indexed) {
            return Err(Refusal::MayOverlap(insts));
        }
        let [first, second] = if is_swapped { [pair[1], pair[0]] } else { pair };
        let stride = self.stride(&self.nest.accesses[first]);
        let gap = self
            .gap(first, second)
            .map(|(parts, offset)| ((parts[0] != parts[1]).then_some(parts), offset));
        let sizes = [first, second].map(|it| self.nest.accesses[it].size as i64);
        let (rest, offset, stride) = match (gap, stride) {
            (Some((None, offset)), Some(0)) if offset <= -sizes[1] || offset >= sizes[0] => {
                return Ok(());
            }
            (Some((None, _)), Some(0)) => {
                return Err(Refusal::SamePlace(insts));
            }
            (Some((rest, offset)), Some(stride)) if stride != 0 => (rest, offset, stride),
            _ => {
                conflicts.apart.push((first, second));
                return Ok(());
            }
        };
        let share_iterations =
            self.body.leads_to(function.block_of(insts[0]), function.block_of(insts[1]));
        let pair =
            Pair { offset, stride, sizes, nearest: i64::from(!(is_swapped && share_iterations)) };
        if let Some(rest) = rest {
            conflicts.gaps.push((rest, pair));
            return Ok(());
        }
        match pair.first_meeting() {
            Some(..1) => return Err(Refusal::Overtakes(insts)),
            Some(1) => return Err(Refusal::Dependence(insts)),
            Some(k) => conflicts.most = Some(conflicts.most.unwrap_or(u32::MAX).min(k as u32)),
            None => {}
        }
        let [first_writes, second_writes] =
            [first, second].map(|it| self.nest.accesses[it].is_write);
        let store_ahead = if first_writes { -offset / stride } else { offset / stride };
        if first_writes != second_writes && (1..MOST_ITERATIONS).contains(&store_ahead) {
            conflicts.reuse_distances.push(store_ahead as u32);
            let [load, store] = if first_writes { [second, first] } else { [first, second] };
            if offset % stride == 0 && !first_writes {
                conflicts.relays.extend(self.relay(load, store, store_ahead as u32));
            }
        }
        Ok(())
    }

    /// A load that always reads what the loop's only store wrote some iterations before.
    fn relay(&self, load: usize, store: usize, distance: u32) -> Option<Relay> {
        let (plan, accesses) = (&self.plan, &self.nest.accesses);
        let is_plain = |it: usize| {
            let transfer = &plan.transfers[self.transfer_of[it]];
            matches!(transfer.pattern, Pattern::Forward | Pattern::Reverse) && !transfer.is_masked
        };
        let node_of =
            |recipe: Recipe| plan.order.iter().copied().find(|&it| plan.graph[it].recipe == recipe);
        let is_relayed = accesses.iter().filter(|it| it.is_write).count() == 1
            && accesses[load].ty == accesses[store].ty
            && is_plain(load)
            && is_plain(store)
            && plan.exit_test.is_none();
        let value = plan.graph
            [node_of(Recipe::Store(self.transfer_of[store])).filter(|_| is_relayed)?]
        .operands[0];
        Some(Relay { load: node_of(Recipe::Load(self.transfer_of[load]))?, value, distance })
    }
}

impl Conflicts {
    pub(super) fn needs_tests(&self) -> bool {
        !(self.gaps.is_empty() && self.apart.is_empty())
    }
}
