//! Finds the calls after which a function only returns.

use gyre_ir::{BinaryOp, Block, Edge, Function, Inst, Intrinsic, Op, TailKind, Value};
use smallvec::SmallVec;

/// How many instructions may lie between a call and the end of its block.
const MOST_INSTS: usize = 8;

/// A call whose result, if it has one, is returned.
#[derive(Clone, Copy)]
pub(crate) struct TailCall {
    pub(crate) call: Inst,
    /// The operation that combines the result with another value first.
    pub(crate) accumulator: Option<(Inst, BinaryOp)>,
}

impl TailCall {
    pub(crate) fn all_in(function: &Function) -> SmallVec<[Self; 4]> {
        let mut calls = SmallVec::new();
        for block in function.blocks().filter(|&it| function.successors(it).is_empty()) {
            let (Op::Ret, results) = (
                function.op(function.terminator(block)),
                function.operands(function.terminator(block)),
            ) else {
                continue;
            };
            let result = results.first().copied();
            calls.extend(Self::ending(function, block, result));
            let is_idle = |inst| {
                function.is_phi(inst)
                    || ends_lifetime(function, inst)
                    || function.op(inst) == Op::Ret
            };
            if !function.insts(block).all(is_idle) {
                continue;
            }
            for &edge in function.edges_into(block) {
                if function.op(function.terminator(edge.from)) == Op::Jump {
                    calls.extend(Self::ending(
                        function,
                        edge.from,
                        result.map(|it| brought(function, it, edge)),
                    ));
                }
            }
        }
        calls
    }

    /// The tail call of a block after which the function returns `result`.
    fn ending(function: &Function, block: Block, result: Option<Value>) -> Option<Self> {
        let earlier =
            std::iter::successors(function.previous_inst(function.terminator(block)), |&it| {
                function.previous_inst(it)
            });
        let is_passed = |&inst: &Inst| {
            function.op(inst).call_site().is_none() && function.effects(inst).is_empty()
                || ends_lifetime(function, inst)
        };
        let call = earlier
            .filter(|&it| !function.op(it).is_debug())
            .take(MOST_INSTS)
            .find(|it| !is_passed(it))?;
        let details = function
            .as_call(call)
            .filter(|it| it.intrinsic().is_none() && it.site.bundles.is_empty())?;
        if matches!(details.site.tail, Some(TailKind::NoTail | TailKind::MustTail)) {
            return None;
        }
        let Some(result) = result else {
            return function.is_unused(call.value()).then_some(Self { call, accumulator: None });
        };
        if !function.has_one_use(call.value()) {
            return None;
        } else if result == call.value() {
            return Some(Self { call, accumulator: None });
        }
        use BinaryOp::*;
        let (Op::Binary(op @ (Add | Mul | And | Or | Xor)), operands) = function.as_op(result)?
        else {
            return None;
        };
        let accumulates = operands.contains(&call.value())
            && function.has_one_use(result)
            && function.ty(result).int_width().is_some();
        accumulates.then_some(Self { call, accumulator: Some((function.as_inst(result)?, op)) })
    }
}

fn ends_lifetime(function: &Function, inst: Inst) -> bool {
    function.intrinsic(inst) == Some(Intrinsic::LifetimeEnd)
}

/// What `value` is, in the target of `edge`, after that edge.
fn brought(function: &Function, value: Value, edge: Edge) -> Value {
    match function.as_inst(value) {
        Some(phi) if function.is_phi(phi) && function.block_of(phi) == function.target(edge) => {
            function.phi_input(phi, edge)
        }
        _ => value,
    }
}
