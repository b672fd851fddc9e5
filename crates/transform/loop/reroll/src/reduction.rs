//! Reductions whose terms may be combined in any order.

use gyre_ir::{BinaryOp, Flags, Function, Op, Value};

use crate::body::Body;

/// The next value of a phi, as the phi combined with some terms.
pub(crate) struct Tree {
    pub(crate) op: BinaryOp,
    /// Those that hold in any order.
    pub(crate) flags: Flags,
    /// In program order.
    pub(crate) terms: Vec<Value>,
}

impl Tree {
    /// `None` unless the phi and the partial results are used for nothing else.
    pub(crate) fn of(function: &Function, body: &Body, phi: Value) -> Option<Self> {
        use BinaryOp::*;
        let root = body.next(function, phi).filter(|&it| body.contains(it))?;
        let (Op::Binary(op @ (Add | Mul | And | Or | Xor | FAdd | FMul)), _) =
            function.as_op(root)?
        else {
            return None;
        };
        let mut tree = Self { op, flags: Flags::FAST - Flags::POISONING, terms: Vec::new() };
        let mut pending = vec![root];
        while let Some(value) = pending.pop() {
            let inner = function.as_inst(value).filter(|&inst| {
                function.op(inst) == Op::Binary(op)
                    && body.contains(value)
                    && (value == root || function.has_one_use(value))
                    && (!op.is_float() || function.flags(inst).contains(Flags::REASSOC))
            });
            match inner {
                Some(inst) => {
                    tree.flags &= function.flags(inst);
                    pending.extend(function.operands(inst));
                }
                None => tree.terms.push(value),
            }
        }
        let index = tree
            .terms
            .iter()
            .position(|&term| term == phi)
            .filter(|_| function.has_one_use(phi))?;
        tree.terms.swap_remove(index);
        tree.terms.sort_by_key(|&term| body.position(term));
        Some(tree)
    }
}
