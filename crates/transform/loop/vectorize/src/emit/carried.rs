//! Carried values: from a scalar to lanes before a vector loop, and back to a scalar after it.

use gyre_edit::Edit;
use gyre_ir::IntPredicate::{Eq, Ne};
use gyre_ir::entity::Entity;
use gyre_ir::{BinaryOp, CastOp, Constant, Flags, FloatPredicate, Intrinsic, Op, Type, Value};

use super::lanes::{Iteration, Parts};
use super::{Emitter, State};
use crate::lanewise::Combine;
use crate::plan::{CarriedId, Choice, Role, Selection, Width};

impl Emitter<'_, '_, '_, '_> {
    /// What each carried value's phis start as.
    pub(super) fn starting_lanes(&mut self, state: &State, width: Width) -> Vec<Parts> {
        let (plan, count) = (self.plan, width.parts as usize);
        let lanes_of = |id: CarriedId| {
            let (carried, mut start) = (&plan.carried[id], state[1 + id.index()]);
            // All lanes must agree on a key, even if it is `undef`.
            if plan.selections.iter().any(|it| it.key.is_some_and(|key| key.0 == id)) {
                start = self.w.freeze(start);
            }
            match carried.role {
                _ if carried.next.is_none() => Parts::new(),
                Role::Last => Parts::from_elem(self.w.splat(start, width.lanes), 1),
                Role::Total => Parts::from_elem(start, 1),
                Role::When => Parts::from_elem(
                    self.w.int(self.w.vector_type(carried.ty, width.lanes), -1),
                    count,
                ),
                Role::Reduction(combine @ Combine::Binary(_), flags) => {
                    let identity = combine.identity(carried.ty, flags).expect("it was planned for");
                    let identity = self.w.edit.constant(identity);
                    let mut parts = Parts::from_elem(self.w.splat(identity, width.lanes), count);
                    parts[0] = self.w.insert(parts[0], start, 0);
                    parts
                }
                Role::Reduction(..) | Role::Chosen(..) => {
                    Parts::from_elem(self.w.splat(start, width.lanes), count)
                }
            }
        };
        plan.carried.keys().map(lanes_of).collect()
    }

    /// What the back edge brings to those phis.
    pub(super) fn next_lanes(&mut self, iteration: &mut Iteration) -> Vec<Parts> {
        let carried = self.plan.carried.keys().map(|it| &self.plan.carried[it]);
        let nexts = carried.map(|carried| {
            let parts = carried.next.map(|it| self.parts(it, iteration)).unwrap_or_default();
            if matches!(carried.role, Role::Last | Role::Total) {
                parts.last().copied().into_iter().collect()
            } else {
                parts
            }
        });
        nexts.collect()
    }

    /// The state after a vector loop that started from `before` and ended with these lanes.
    pub(super) fn finish_carried(
        &mut self,
        index: Value,
        lanes: &[Parts],
        before: &State,
    ) -> State {
        let plan = self.plan;
        let winners: Vec<Value> = plan.selections.iter().map(|it| self.winner(it, lanes)).collect();
        let mut state = State::from_slice(&[index]);
        for id in plan.carried.keys() {
            let (own, start) = (&lanes[id.index()], before[1 + id.index()]);
            state.push(match plan.carried[id].role {
                Role::Last | Role::Total => self.w.extract(own[0], self.w.lanes(own[0]) - 1),
                Role::Reduction(combine, flags) => {
                    self.w.reduce(combine, flags - Flags::POISONING, own)
                }
                Role::When => start,
                Role::Chosen(selection, choice) => {
                    let (winner, when) = (winners[selection], plan.selections[selection].when);
                    let chosen = match choice {
                        Choice::Invariant(value) => value,
                        Choice::Line(line) => self.line_at(line, winner),
                        Choice::Lanes => self.winning_lane(own, &lanes[when.index()], winner),
                    };
                    let has_winner = self.w.compare_with(Ne, winner, -1);
                    self.w.select(has_winner, chosen, start)
                }
            });
        }
        state
    }

    /// The iteration whose selection counts, or minus one if there was none.
    fn winner(&mut self, selection: &Selection, lanes: &[Parts]) -> Value {
        let mut candidates = lanes[selection.when.index()].clone();
        if let Some((key, extremum)) = selection.key {
            let keys = &lanes[key.index()];
            let best = self.w.reduce(Combine::Extremum(extremum), Flags::empty(), keys);
            let equals = if self.w.ty(best).is_float() {
                Op::FCmp(FloatPredicate::Oeq)
            } else {
                Op::ICmp(Eq)
            };
            let (best, none) = (
                self.w.splat(best, self.w.lanes(keys[0])),
                self.w.int(self.w.ty(candidates[0]), -1),
            );
            for (when, &key) in candidates.iter_mut().zip(keys) {
                let is_best = self.w.compare(equals, key, best);
                *when = self.w.select(is_best, *when, none);
            }
        }
        let extremum = if selection.takes_last { Intrinsic::SMax } else { Intrinsic::UMin };
        self.w.reduce(Combine::Extremum(extremum), Flags::empty(), &candidates)
    }

    /// The lane that was last set on the iteration `winner`.
    fn winning_lane(&mut self, values: &[Value], whens: &[Value], winner: Value) -> Value {
        let (ty, lanes) = (self.w.lane_type(values[0]), self.w.lanes(values[0]));
        let bits = ty.float_kind().map_or(ty, |it| Type::int(it.width()));
        let (as_bits, winner) = (self.w.vector_type(bits, lanes), self.w.splat(winner, lanes));
        let mut all = self.w.edit.constant(Constant::zero(as_bits));
        for (&value, &when) in values.iter().zip(whens) {
            let (is_it, value) = (
                self.w.compare(Op::ICmp(Eq), when, winner),
                self.w.cast(CastOp::BitCast, value, as_bits),
            );
            all = self.w.select(is_it, value, all);
        }
        let only = self.w.reduce(Combine::Binary(BinaryOp::Or), Flags::empty(), &[all]);
        self.w.cast(CastOp::BitCast, only, ty)
    }
}
