//! Keeps a debugger from showing an old value when the assignment of a new one is removed.
//!
//! A debug record holds until the next one for its variable. So a transform that takes records off
//! a path must repeat them on it, or say there that their variables are unknown.

use gyre_edit::Edit;
use gyre_ir::hash::Set;
use gyre_ir::{
    Block, Constant, DebugKind, DebugPlace, DebugRecord, Function, Inst, Md, Op, Position, Value,
};
use smallvec::SmallVec;

/// A record that gives a variable a value, apart from the block that it was in.
#[derive(Clone, Debug)]
pub struct Assignment {
    record: DebugRecord,
    operands: SmallVec<[Value; 2]>,
    location: Option<Md>,
}

impl Assignment {
    /// The assignments in `blocks`, in order.
    pub fn all_in(function: &Function, blocks: impl IntoIterator<Item = Block>) -> Vec<Self> {
        let insts = blocks.into_iter().flat_map(|block| function.insts_and_records(block));
        insts.filter_map(|inst| Self::of(function, inst)).collect()
    }

    /// A `#dbg_value`, or the part of a `#dbg_assign` that one could say.
    pub fn of(function: &Function, inst: Inst) -> Option<Self> {
        let Op::Debug(id) = function.op(inst) else { return None };
        let old = *function.record(id);
        if !matches!(old.kind, DebugKind::Value | DebugKind::Assign) {
            return None;
        }
        let mut operands = SmallVec::from_slice(function.operands(inst));
        if old.assign.is_some_and(|assign| assign.address == DebugPlace::Operand) {
            operands.pop();
        }
        let record = DebugRecord { kind: DebugKind::Value, assign: None, ..old };
        Some(Self { record, operands, location: function.location(inst) })
    }

    /// Repeats the assignment at `at`. `translate` gives what an operand is there, if it is known.
    pub fn repeat<'m>(
        &self,
        edit: &mut impl Edit<'m>,
        at: Position,
        translate: impl Fn(&Function, Value) -> Option<Value>,
    ) -> Inst {
        let mut operands = self.operands.clone();
        for operand in &mut operands {
            let unknown = Constant::poison(edit.function().ty(*operand));
            *operand =
                translate(edit.function(), *operand).unwrap_or_else(|| edit.constant(unknown));
        }
        edit.insert_record(at, self.record, &operands, self.location)
    }
}

/// Says at the start of `block` that the variables of `assignments` are unknown, unless the block
/// begins by giving them values.
pub fn mark_unknown<'m>(edit: &mut impl Edit<'m>, assignments: &[Assignment], block: Block) {
    let function = edit.function();
    if assignments.is_empty() {
        return;
    }
    let Some(mut at) = function.insertion_point(block) else { return };
    let code = function.first_non_phi(block);
    let leading = function.insts_and_records(block).take_while(|&inst| inst != code);
    let mut stated: Set<_> = leading
        .filter_map(|inst| Assignment::of(function, inst))
        .map(|it| (it.record, it.location))
        .collect();
    for assignment in assignments {
        if stated.insert((assignment.record, assignment.location)) {
            at = Position::After(assignment.repeat(edit, at, |_, _| None));
        }
    }
}
