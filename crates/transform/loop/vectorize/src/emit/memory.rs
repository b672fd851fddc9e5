//! The loads and stores for each pattern of transfer.

use gyre_alias::SCOPE_KINDS;
use gyre_edit::Edit;
use gyre_ir::{BinaryOp, Inst, MdKind, Op, Type, Value};

use super::Emitter;
use super::lanes::{Iteration, Parts};
use crate::plan::graph::NodeId;
use crate::plan::{Pattern, Transfer, TransferId};

impl Emitter<'_, '_, '_, '_> {
    /// The address of a transfer on the first scalar iteration of a vector one.
    pub(super) fn first_address(&mut self, id: TransferId, iteration: &Iteration) -> Value {
        let line = self.plan.transfers[id].line.expect("it is not indexed");
        self.line_from(line, iteration.origins[line].expect("it has been hoisted"), iteration.index)
    }

    /// The address of a transfer, this many scalar iterations after it was `first`.
    fn later_address(&mut self, transfer: &Transfer, first: Value, iterations: u32) -> Value {
        let step = self.start_and_step(transfer.line.expect("it is not indexed"))[1];
        let bytes = self.w.binary_with(BinaryOp::Mul, step, iterations.into());
        self.w.offset(first, bytes)
    }

    /// The lowest address of each part, or the address of each lane if those lie apart.
    fn addresses(&mut self, node: NodeId, id: TransferId, iteration: &mut Iteration) -> Vec<Value> {
        let (transfer, width) = (&self.plan.transfers[id], iteration.width);
        self.locate(node);
        if let (Pattern::Indexed, Some(&pointer)) =
            (transfer.pattern, self.plan.graph[node].operands.last())
        {
            let lane =
                |it| self.lane(pointer, (it / width.lanes) as usize, it % width.lanes, iteration);
            return (0..width.iterations()).map(lane).collect();
        }
        let (skipped, step) = match transfer.pattern {
            Pattern::Strided => (0, 1),
            Pattern::Reverse => (width.lanes - 1, width.lanes),
            Pattern::Uniform => (0, width.iterations()),
            _ => (0, width.lanes),
        };
        let (first, numbers) = (self.first_address(id, iteration), skipped..width.iterations());
        numbers.step_by(step as usize).map(|it| self.later_address(transfer, first, it)).collect()
    }

    /// Puts lanes into the order of their addresses, or back.
    fn in_memory_order(&mut self, transfer: &Transfer, vector: Value) -> Value {
        let lanes = self.w.lanes(vector);
        let is_reversed = transfer.pattern == Pattern::Reverse && lanes > 1;
        if is_reversed { self.w.shuffle(vector, None, (0..lanes).rev()) } else { vector }
    }

    /// The mask of one part, in memory order.
    fn mask(
        &mut self,
        node: NodeId,
        transfer: &Transfer,
        part: usize,
        iteration: &mut Iteration,
    ) -> Option<Value> {
        let &mask = self.plan.graph[node].operands.last().filter(|_| transfer.is_masked)?;
        let mask = self.parts(mask, iteration)[part];
        Some(self.in_memory_order(transfer, mask))
    }

    fn copy_metadata(&mut self, transfer: &Transfer, access: Inst) {
        let scopes = SCOPE_KINDS.into_iter().filter(|_| !self.body.declares_scopes);
        for kind in scopes.chain([MdKind::Tbaa]).filter(|_| transfer.is_exact) {
            if let Some(node) = self.w.edit.function().attachment(transfer.members[0].inst, kind) {
                self.w.edit.set_attachment(access, kind, Some(node));
            }
        }
    }

    fn plain_load(&mut self, transfer: &Transfer, ty: Type, address: Value) -> Value {
        let load = self.w.load(ty, address, transfer.align);
        self.copy_metadata(transfer, load);
        load.value()
    }

    fn plain_store(&mut self, transfer: &Transfer, value: Value, address: Value) {
        let store = self.w.store(value, address, transfer.align);
        self.copy_metadata(transfer, store);
    }

    pub(super) fn load(
        &mut self,
        node: NodeId,
        id: TransferId,
        iteration: &mut Iteration,
    ) -> Parts {
        let (transfer, element, lanes) =
            (&self.plan.transfers[id], self.plan.graph[node].ty, iteration.width.lanes);
        let addresses = self.addresses(node, id, iteration);
        match transfer.pattern {
            Pattern::Uniform => {
                let scalar = self.plain_load(transfer, element, addresses[0]);
                Parts::from_elem(self.w.splat(scalar, lanes), iteration.width.parts as usize)
            }
            Pattern::Strided | Pattern::Indexed => (addresses.chunks(lanes as usize))
                .map(|addresses| {
                    (0..).zip(addresses).fold(
                        self.w.poison(element, lanes),
                        |vector, (lane, &address)| {
                            let scalar = self.plain_load(transfer, element, address);
                            self.w.insert(vector, scalar, lane)
                        },
                    )
                })
                .collect(),
            _ => (addresses.into_iter().enumerate())
                .map(|(part, address)| {
                    let ty = self.w.vector_type(element, lanes * self.plan.graph[node].span);
                    let vector = match self.mask(node, transfer, part, iteration) {
                        Some(mask) => self.w.masked_load(ty, address, mask).value(),
                        None => self.plain_load(transfer, ty, address),
                    };
                    self.in_memory_order(transfer, vector)
                })
                .collect(),
        }
    }

    pub(super) fn store(
        &mut self,
        node: NodeId,
        id: TransferId,
        iteration: &mut Iteration,
    ) -> Parts {
        let (transfer, operands, lanes) =
            (&self.plan.transfers[id], &self.plan.graph[node].operands, iteration.width.lanes);
        for (at, address) in self.addresses(node, id, iteration).into_iter().enumerate() {
            let value = match transfer.pattern {
                Pattern::Strided | Pattern::Indexed => {
                    self.lane(operands[0], at / lanes as usize, at as u32 % lanes, iteration)
                }
                _ => {
                    let vector = self.parts(operands[0], iteration)[at];
                    self.in_memory_order(transfer, vector)
                }
            };
            match self.mask(node, transfer, at, iteration) {
                Some(mask) => _ = self.w.masked_store(value, address, mask),
                None => self.plain_store(transfer, value, address),
            }
        }
        Parts::new()
    }

    /// The one store that stands for all of a uniform transfer's.
    pub(super) fn store_once(&mut self, id: TransferId, value: Value) {
        let transfer = &self.plan.transfers[id];
        debug_assert!(matches!(self.w.edit.function().op(transfer.members[0].inst), Op::Store(_)));
        let address = self.line_origin(transfer.line.expect("it is not indexed"));
        self.plain_store(transfer, value, address);
    }
}
