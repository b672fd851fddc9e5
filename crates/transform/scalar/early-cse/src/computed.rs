//! The pure instructions so far, found by what they compute.

use gyre_edit::{Edit, Editor};
use gyre_ir::hash::hash_of;
use gyre_ir::{Function, Inst, Op, Type, Value};
use hashbrown::HashTable;

use crate::dominates;

/// The operands of an instruction never change once the walk has passed it, so it is its own key.
#[derive(Default)]
pub(crate) struct Computed(HashTable<Inst>);

impl Computed {
    /// Starts on a function with this many values.
    pub(crate) fn reset(&mut self, values: usize) {
        self.0.clear();
        self.0.shrink_to(16 * values + 256, |_| unreachable!("the table is empty"));
        self.0.reserve(values / 2, |_| unreachable!("the table is empty"));
    }

    /// The instruction above `inst` that has the same result. Otherwise, remembers `inst`.
    ///
    /// `inst` has no effect, except that it may trap.
    #[inline]
    pub(crate) fn earlier(&mut self, editor: &Editor, inst: Inst) -> Option<Inst> {
        let function = editor.function();
        if is_unique(function, inst) {
            return None;
        }
        let own = Computation::of(function, inst);
        let is_same = |&other: &Inst| Computation::of(function, other) == own;
        let rehash = |&other: &Inst| Computation::of(function, other).hash();
        let known = self.0.entry(own.hash(), is_same, rehash).or_insert(inst).into_mut();
        if *known != inst && dominates(editor, *known, inst) {
            return Some(*known);
        }
        *known = inst;
        None
    }
}

#[inline]
fn is_unique(function: &Function, inst: Inst) -> bool {
    matches!(function.ty(inst.value()), Type::VOID | Type::TOKEN)
        || match function.op(inst) {
            Op::Phi | Op::Alloca { .. } => true,
            op => op.is_terminator() || op.is_pad(),
        }
}

/// What instructions with the same result have in common.
#[derive(PartialEq, Eq)]
struct Computation<'f> {
    op: Op,
    ty: Type,
    /// The first operand and the others, or the reverse for a pair that may change places.
    first: Value,
    rest: &'f [Value],
}

impl<'f> Computation<'f> {
    #[inline]
    fn hash(&self) -> u64 {
        let start = hash_of(&(self.op, self.ty, self.first));
        self.rest.iter().fold(start, |hash, operand| hash_of(&(hash, operand)))
    }

    #[inline]
    fn of(function: &'f Function, inst: Inst) -> Self {
        let (op, ty) = (function.op(inst), function.ty(inst.value()));
        let operands = function.operands(inst);
        let swapped = |op| Self { op, ty, first: operands[1], rest: &operands[..1] };
        match op {
            Op::Binary(kind) if kind.is_commutative() && operands[0] > operands[1] => swapped(op),
            Op::ICmp(predicate) if operands[0] > operands[1] => {
                swapped(Op::ICmp(predicate.swapped()))
            }
            _ => Self { op, ty, first: operands[0], rest: &operands[1..] },
        }
    }
}
