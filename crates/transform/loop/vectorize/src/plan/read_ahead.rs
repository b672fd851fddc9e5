//! Loads that the vector loop makes where the scalar loop may have made none.
//!
//! Such a load needs bytes that are known to be dereferenceable. Ahead of an exit, it is also enough
//! that they are inside the object and on a page that the scalar loop reads. The vector loop is
//! bounded so as to stay inside the object, and the scalar loop does whatever is left.

use gyre_alias::readable;
use gyre_edit::poison_sources;
use gyre_ir::IntPredicate::Ule;
use gyre_ir::hash::Set;
use gyre_ir::{Align, Def, Effects, Flags, Function, Op, Type, Value};
use gyre_scev::Expr;

use super::graph::Recipe;
use super::{Pattern, Planner, TransferId};
use crate::Refusal;
use crate::body::BlockSet;

/// How many users of a pointer are searched for the end of its object.
const MOST_USERS: usize = 32;

/// The pointer that `pointer` is an offset from.
pub(crate) fn root(function: &Function, mut pointer: Value) -> Value {
    while let Some((Op::GetElementPtr(_), &[base, ..])) = function.as_op(pointer) {
        pointer = base;
    }
    let stripped = function
        .as_constant(pointer)
        .and_then(|it| gyre_fold::strip_constant_offsets(function.module(), it));
    stripped.and_then(|it| function.find_constant(it.base)).unwrap_or(pointer)
}

impl Planner<'_, '_, '_> {
    /// Shows that all which the exit test needs may run ahead of the exits in `early`.
    pub(super) fn plan_read_ahead(&mut self, early: BlockSet) -> Result<(), Refusal> {
        let Some(test) = self.plan.exit_test.filter(|_| early != 0) else { return Ok(()) };
        let function = self.function;
        for at in 0.. {
            let id = self.plan.order[at];
            let node = &self.plan.graph[id];
            let may_trap = |it| function.effects(it).contains(Effects::TRAP);
            match (node.recipe.clone(), node.origin) {
                _ if id == test => break,
                (Recipe::Load(transfer), Some(load)) if !self.read_ahead(transfer, early) => {
                    return Err(Refusal::ReadAhead(load));
                }
                (Recipe::Op(Op::Binary(op)), Some(inst)) if op.is_division() && may_trap(inst) => {
                    return Err(Refusal::Unsupported(op.keyword(), inst));
                }
                _ => {}
            }
        }
        if !self.plan.paged.is_empty() && !self.plan.carried.is_empty() {
            // Those are the last lanes of values that the direct exit wants.
            self.plan.direct_exit = None;
            self.plan.carried.clear();
        }
        // The iteration after the last group may leave before it reads its record.
        let transfers = &self.plan.transfers;
        let records =
            transfers.keys().find(|&it| matches!(transfers[it].pattern, Pattern::Interleaved(_)));
        match records.filter(|_| self.needs_tail) {
            Some(id) => Err(Refusal::ReadAhead(transfers[id].members[0].inst)),
            None => Ok(()),
        }
    }

    fn read_ahead(&mut self, id: TransferId, early: BlockSet) -> bool {
        let transfer = self.plan.transfers[id].clone();
        let runs_first =
            self.body.precedes_exits(self.function.block_of(transfer.members[0].inst), early);
        if transfer.pattern == Pattern::Uniform && runs_first {
            return true;
        } else if transfer.is_masked || transfer.pattern == Pattern::Indexed {
            return false;
        }
        (self.plan.transfers[id].align, self.plan.transfers[id].is_exact) = (Align::ONE, false);
        let access =
            transfer.members.iter().find(|it| it.field == 0).expect("fields start at zero").access;
        if self.stay_in_readable_object(access) {
            let line = transfer.line.and_then(|it| self.line_from_root(it));
            self.plan.transfers[id].line = line;
            return line.is_some();
        }
        // Near the end of a page, single iterations are done, which would upset any running lanes.
        let graph = &self.plan.graph;
        let is_stateless = self.plan.carried.keys().all(|it| self.plan.carried[it].phi.is_none())
            && self.plan.transfers.keys().all(|it| !self.plan.transfers[it].is_masked)
            && self.plan.order.iter().all(|&it| !matches!(graph[it].recipe, Recipe::Counter(_)));
        let is_paged = runs_first
            && is_stateless
            && matches!(transfer.pattern, Pattern::Forward | Pattern::Reverse)
            && self.function.ty(self.nest.accesses[access].pointer) == Type::PTR
            && self.request.machine.unit.is_some()
            && !self.function.attributes().is_sanitized()
            && self.stay_before_known_end(access);
        self.plan.paged.extend(is_paged.then_some(id));
        is_paged
    }

    fn object_of(&mut self, access: usize) -> Option<Value> {
        let base = self.scev.pointer_base(self.nest.accesses[access].pointer, self.body.id)?;
        Some(root(self.function, base))
    }

    /// Bounds the vector loop by the dereferenceable object that an access is in, if there is one.
    pub(super) fn stay_in_readable_object(&mut self, access: usize) -> bool {
        let (function, entry) = (self.function, self.function.terminator(self.body.preheader));
        let Some((object, layout)) = self.object_of(access).zip(function.module().layout()) else {
            return false;
        };
        let size = match function.def(object) {
            Def::Argument(index) => Some(function.argument_attributes(index).dereferenceable),
            Def::Inst(inst) => function.fixed_slot_size(inst),
            Def::Constant(_) => (function.as_global(object))
                .and_then(|it| layout.store_size(function.module().global(it).value_type)),
        };
        let size =
            size.filter(|&size| size > 0 && readable(function, object, size, entry).is_some());
        size.is_some_and(|size| {
            let size = self.index_constant(size);
            self.stay_within(access, object, size).is_some()
        })
    }

    /// Bounds the vector loop by an `inbounds` offset that the first iteration shows not to be poison.
    fn stay_before_known_end(&mut self, access: usize) -> bool {
        let (function, body) = (self.function, self.body);
        let Some(object) = self.object_of(access) else { return false };
        let mut defined = Set::default();
        for &block in body.blocks.iter().filter(|&&it| body.is_unconditional(it)) {
            if let Some(&condition) = function.operands(function.terminator(block)).first() {
                poison_sources(self.scev, condition, &mut defined);
            }
        }
        defined.extend(self.scev.pointer_base(self.nest.accesses[access].pointer, body.id));
        let view = self.scev.view(body.id);
        let ends = function.users(object).take(MOST_USERS).filter(|&it| {
            matches!(function.op(it), Op::GetElementPtr(_))
                && function.flags(it).contains(Flags::INBOUNDS)
                && view.is_invariant(it.value())
                && defined.contains(&it.value())
        });
        let start = self.nest.accesses[access].address.as_ref().map(|it| it.start);
        for end in ends {
            let [low, high] = [object, end.value()].map(|it| self.scev.expr_in(it, body.header));
            let Some((low, high)) = low.zip(high).filter(|_| high != start) else { continue };
            let size = self.scev.sub(high, low);
            let greatest = self.index_constant(u64::MAX >> (65 - self.index_bits.min(64)));
            return self.scev.width(size) == self.index_bits
                && self.assumptions.require(self.scev, Ule, size, greatest).is_some()
                && self.stay_within(access, object, size).is_some();
        }
        false
    }

    /// Bounds the vector loop so that an access, and its whole record, stays in `size` bytes at `object`.
    fn stay_within(&mut self, index: usize, object: Value, size: Expr) -> Option<()> {
        let access = &self.nest.accesses[index];
        let (stride, bytes) = (self.stride(access)?, access.size as i64);
        let start = access.address.as_ref()?.start;
        let base = self.scev.expr_in(object, self.body.header)?;
        if self.scev.width(start) != self.index_bits || (1..bytes).contains(&stride.abs()) {
            return None;
        }
        // The offset at which the walk sets out: its low edge going up, and its high edge otherwise.
        let offset = self.scev.sub(start, base);
        let edge = self.scev.offset(offset, if stride > 0 { 0 } else { bytes });
        self.assumptions.require(self.scev, Ule, edge, size)?;
        if stride == 0 {
            return self.assumptions.require(self.scev, Ule, offset, size);
        }
        let room = if stride > 0 { self.scev.sub(size, edge) } else { edge };
        let step = self.index_constant(stride.unsigned_abs());
        self.limits.push(self.scev.quotient(room, step));
        Some(())
    }
}
