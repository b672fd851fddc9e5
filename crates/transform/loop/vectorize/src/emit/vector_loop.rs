//! One vector loop, with the guard before it and the join after it.

use gyre_edit::Edit;
use gyre_ir::IntPredicate::{Eq, Ne, Uge, Ugt, Ule};
use gyre_ir::{BinaryOp, Block, CastOp, Flags, Inst, Intrinsic, Op, Type, Value};

use super::lanes::{Iteration, Parts};
use super::{Emitter, State, input_of};
use crate::plan::{Pattern, Width};

/// No target has smaller pages.
const PAGE: i64 = 4096;

/// The blocks around a vector loop.
#[derive(Clone, Copy)]
struct Frame {
    header: Block,
    middle: Block,
    resume: Block,
}

impl Emitter<'_, '_, '_, '_> {
    /// Ends `guard` with a vector loop that starts from `state`. Returns its header, and the block and state after it.
    pub(super) fn stage(
        &mut self,
        guard: Block,
        state: &State,
        width: Width,
        resume: Block,
    ) -> (Block, Block, State) {
        let [before, header, middle, join] =
            [".vector.preheader", ".vector.body", ".middle", ".join"].map(|it| self.new_block(it));
        self.enter(guard);
        let left = self.w.binary(BinaryOp::Sub, self.prepared.limit, state[0]);
        let has_room = match self.prepared.widths.len() {
            1 => self.w.int(Type::I1, 1),
            _ => self.w.compare_with(Uge, left, width.iterations().into()),
        };
        self.branch(guard, has_room, before, join);
        self.enter(before);
        let frame = Frame { header, middle, resume };
        let after = match self.plan.paged.is_empty() {
            true => self.whole_loop(frame, state, width, left),
            false => self.paged_loop(frame, state, width),
        };
        for &(transfer, value) in &self.plan.sunk_stores {
            let value = self.live_out(value, &after);
            self.store_once(transfer, value);
        }
        self.jump(middle, join);
        self.w.edit.move_block(join, Some(self.body.header));
        (header, join, self.merge(join, &[(middle, after), (guard, state.clone())]))
    }

    /// A loop that goes in whole steps. It leaves the writer in its middle block.
    fn whole_loop(&mut self, frame: Frame, state: &State, width: Width, left: Value) -> State {
        let whole = self.w.binary_with(BinaryOp::And, left, -i64::from(width.iterations()));
        let end = self.w.binary(BinaryOp::Add, state[0], whole);
        let mut iteration = self.hoist_invariants(width);
        let starts = self.starting_lanes(state, width);
        let counters = self.starting_counters(state[0], width);
        let relays = self.starting_relays(state[0], &mut iteration);
        self.jump(self.block(), frame.header);
        self.enter(frame.header);
        let index = self.header_phi(frame.header, state[0]);
        iteration.index = index.value();
        iteration.accumulators = (starts.iter())
            .map(|parts| {
                parts.iter().map(|&it| self.header_phi(frame.header, it).value()).collect()
            })
            .collect();
        let mut back = self.running_counters(frame.header, &counters, &mut iteration);
        let relays = self.running_relays(frame.header, relays, &mut iteration);
        let flatten = |index, lanes: &[Parts]| -> State {
            [index].into_iter().chain(lanes.iter().flatten().copied()).collect()
        };
        let mut ways = Vec::new();
        if let Some(exit) = self.iterate(&mut iteration, frame, state) {
            ways.push((exit, flatten(iteration.index, &iteration.accumulators)));
        }
        for (value, phis) in relays {
            back.extend(phis.into_iter().zip(self.parts(value, &mut iteration)));
        }
        let nexts = self.next_lanes(&mut iteration);
        let next = self.add_without_wrap(iteration.index, width.iterations());
        let phis = iteration
            .accumulators
            .iter()
            .flatten()
            .filter_map(|&it| self.w.edit.function().as_inst(it));
        back.extend(phis.zip(nexts.iter().flatten().copied()).chain([(index, next)]));
        let goes_on = self.w.compare(Op::ICmp(Ne), next, end);
        ways.insert(0, (self.block(), flatten(end, &nexts)));
        self.close(frame, goes_on, &back);
        let mut merged = self.merge(frame.middle, &ways).into_iter();
        let index = merged.next().expect("the index comes first");
        let lanes: Vec<Parts> =
            nexts.iter().map(|it| merged.by_ref().take(it.len()).collect()).collect();
        self.finish_carried(index, &lanes, state)
    }

    /// A loop that does its first iteration alone, and likewise any whose vector would cross a page.
    fn paged_loop(&mut self, frame: Frame, state: &State, width: Width) -> State {
        let last =
            self.w.binary_with(BinaryOp::Sub, self.prepared.limit, width.iterations().into());
        let mut iterations =
            [Width { lanes: 1, parts: 1 }, width].map(|it| self.hoist_invariants(it));
        self.jump(self.block(), frame.header);
        self.enter(frame.header);
        let index = self.header_phi(frame.header, state[0]);
        iterations.iter_mut().for_each(|it| it.index = index.value());
        let is_alone = self.must_go_alone(&iterations[1]);
        let [alone, together, latch] =
            [".vector.single", ".vector.all", ".vector.latch"].map(|it| self.new_block(it));
        self.branch(frame.header, is_alone, alone, together);
        self.expect_rarely(frame.header);
        let (mut steps, mut ways) = (Vec::new(), Vec::new());
        for (iteration, block) in iterations.iter_mut().zip([alone, together]) {
            self.enter(block);
            ways.extend(
                self.iterate(iteration, frame, state)
                    .map(|it| (it, State::from_slice(&[index.value()]))),
            );
            let next = self.add_without_wrap(index.value(), iteration.width.iterations());
            steps.push((self.block(), State::from_slice(&[next])));
            self.jump(self.block(), latch);
        }
        let next = self.merge(latch, &steps);
        let goes_on = self.w.compare(Op::ICmp(Ule), next[0], last);
        self.close(frame, goes_on, &[(index, next[0])]);
        ways.push((latch, next));
        self.merge(frame.middle, &ways)
    }

    fn must_go_alone(&mut self, iteration: &Iteration) -> Value {
        let mut is_alone = self.w.compare_with(Eq, iteration.index, 0);
        for &id in &self.plan.paged {
            let transfer = &self.plan.transfers[id];
            let (size, count) = (transfer.size as i64, i64::from(iteration.width.iterations()));
            let first = self.first_address(id, iteration);
            let address = self.w.cast(CastOp::PtrToInt, first, self.index_type());
            let below = if transfer.pattern == Pattern::Reverse { size * (count - 1) } else { 0 };
            let lowest = self.w.binary_with(BinaryOp::Sub, address, below);
            let in_page = self.w.binary_with(BinaryOp::And, lowest, PAGE - 1);
            let crosses = match PAGE - size * count {
                room @ 0.. => self.w.compare_with(Ugt, in_page, room),
                _ => self.w.int(Type::I1, 1),
            };
            is_alone = self.w.binary(BinaryOp::Or, is_alone, crosses);
        }
        is_alone
    }

    fn expect_rarely(&mut self, block: Block) {
        let (terminator, weights) = (self.w.edit.function().terminator(block), [1, 63].into());
        if self.w.edit.function().op(terminator) == Op::Branch {
            self.w.edit.set_branch_weights(
                terminator,
                &gyre_edit::BranchWeights { weights, is_expected: true },
            );
        }
    }

    pub(super) fn header_phi(&mut self, header: Block, start: Value) -> Inst {
        self.w.edit.insert_phi(header, self.w.ty(start), |_| start)
    }

    /// Ends the current block as the latch.
    fn close(&mut self, frame: Frame, goes_on: Value, inputs: &[(Inst, Value)]) {
        let latch = self.block();
        self.w.edit.terminate(latch, Op::Branch, &[goes_on]);
        self.w.edit.add_edge(latch, frame.header, |_, phi| input_of(inputs, phi));
        self.w.edit.add_edge(latch, frame.middle, |_, _| unreachable!("phis come after the edges"));
        self.w.edit.move_block(frame.middle, Some(self.body.header));
    }

    /// Emits the recipes. Returns the block that leaves for the middle if the exit test fails.
    fn iterate(&mut self, iteration: &mut Iteration, frame: Frame, state: &State) -> Option<Block> {
        let mut exit = None;
        for &node in &self.plan.order {
            self.emit_node(node, iteration);
            if self.plan.exit_test == Some(node) {
                let masks = self.parts(node, iteration);
                exit = self.test_exit(&masks, iteration, frame, state);
            }
        }
        self.w.location = self.location;
        exit
    }

    fn test_exit(
        &mut self,
        masks: &[Value],
        iteration: &Iteration,
        frame: Frame,
        state: &State,
    ) -> Option<Block> {
        self.w.location = self.location;
        let any = masks[1..].iter().fold(masks[0], |all, &it| self.w.binary(BinaryOp::Or, all, it));
        let bits = self.w.cast(CastOp::BitCast, any, Type::int(iteration.width.lanes));
        let leaves = self.w.compare_with(Ne, bits, 0);
        let (tested, [found, rest]) =
            (self.block(), [".vector.found", ".vector.rest"].map(|it| self.new_block(it)));
        self.branch(tested, leaves, found, rest);
        self.expect_rarely(tested);
        self.enter(found);
        let is_search =
            self.is_pure_search() && (iteration.width.lanes > 1 || iteration.width.parts == 1);
        if is_search {
            let mut resumed = state.clone();
            resumed[0] = self.first_set_lane(masks, iteration);
            self.resumptions.push((found, resumed));
        }
        self.jump(found, if is_search { frame.resume } else { frame.middle });
        self.enter(rest);
        (!is_search).then_some(found)
    }

    /// Whether an iteration that does not leave has no effect, so that it need not be done again.
    fn is_pure_search(&self) -> bool {
        let (plan, function) = (self.plan, self.w.edit.function());
        let stores = |id| matches!(function.op(plan.transfers[id].members[0].inst), Op::Store(_));
        plan.carried.keys().all(|it| plan.carried[it].phi.is_none())
            && !plan.transfers.keys().any(stores)
            && function.module().layout().is_some_and(|it| !it.is_big_endian())
    }

    fn first_set_lane(&mut self, masks: &[Value], iteration: &Iteration) -> Value {
        let (lanes, ty) = (iteration.width.lanes, Type::int(iteration.width.iterations().max(32)));
        if iteration.width.iterations() == 1 {
            return iteration.index;
        }
        let mut all = self.w.int(ty, 0);
        for (part, &mask) in (0..).zip(masks) {
            let bits = self.w.cast(CastOp::BitCast, mask, Type::int(lanes));
            let bits = self.w.resize(bits, ty);
            let shifted = self.w.binary_with(BinaryOp::Shl, bits, part * i64::from(lanes));
            all = self.w.binary(BinaryOp::Or, all, shifted);
        }
        let is_never_zero = self.w.int(Type::I1, 1);
        let lane = self.w.lanewise(Intrinsic::Cttz, Flags::empty(), ty, &[all, is_never_zero]);
        let lane = self.w.resize(lane, self.index_type());
        self.w.binary(BinaryOp::Add, iteration.index, lane)
    }
}
