//! Keeps the source variables that lived in a slot: each new value gets a `#dbg_value`.

use gyre_edit::{Edit, Editor};
use gyre_ir::{
    Constant, DebugKind, DebugPlace, DebugRecord, Function, Inst, Md, MdNode, MdOperand, Op,
    Position, Type, Value,
};

#[derive(Clone, Copy, PartialEq)]
struct Variable {
    record: DebugRecord,
    location: Option<Md>,
    /// Whether its stores already have records of their own, as under assignment tracking.
    is_tracked: bool,
    /// Whether the promoted value is all of it. If not, it is only marked as unknown.
    is_whole: bool,
}

pub(crate) struct Variables(Vec<Variable>);

impl Variables {
    /// Removes the records that say that a variable lives in `alloca`, and remembers the variables.
    pub(crate) fn take(editor: &mut Editor, alloca: Inst, ty: Type) -> Option<Self> {
        let function = editor.function();
        function.debug_uses(alloca.value()).next()?;
        let mut records: Vec<Inst> =
            function.debug_uses(alloca.value()).map(|it| function.user(it)).collect();
        records.sort_unstable();
        records.dedup();
        let mut variables = Vec::<Variable>::new();
        for inst in records {
            let Some(variable) = variable(editor.function(), inst, alloca, ty) else { continue };
            if variable.is_tracked {
                let operands = editor.function().operands(inst).to_vec();
                let (values, at) = (&operands[..operands.len() - 1], Position::Before(inst));
                editor.insert_record(at, variable.record, values, variable.location);
            }
            editor.erase(inst);
            if !variables.iter().any(|known| known.record == variable.record) {
                variables.push(variable);
            }
        }
        (!variables.is_empty()).then_some(Self(variables))
    }

    pub(crate) fn note_store(&self, editor: &mut Editor, at: Position, value: Value) {
        for it in self.0.iter().filter(|it| !it.is_tracked) {
            it.note(editor, at, value);
        }
    }

    pub(crate) fn note_phi(&self, editor: &mut Editor, at: Position, phi: Value) {
        for variable in self.0.iter() {
            variable.note(editor, at, phi);
        }
    }
}

impl Variable {
    fn note(&self, editor: &mut Editor, at: Position, value: Value) {
        if matches!(self.record.place, Some((DebugPlace::Operand, _))) {
            let unknown = Constant::poison(editor.function().ty(value));
            let value = if self.is_whole { value } else { editor.constant(unknown) };
            editor.insert_record(at, self.record, &[value], self.location);
        }
    }
}

/// The variable that `inst` places in `alloca`.
fn variable(function: &Function, inst: Inst, alloca: Inst, ty: Type) -> Option<Variable> {
    let Op::Debug(id) = function.op(inst) else { return None };
    let old = *function.record(id);
    let is_tracked = old.assign.is_some_and(|assign| assign.address == DebugPlace::Operand);
    let is_address = function.operands(inst).last() == Some(&alloca.value());
    if !is_address || !is_tracked && old.kind != DebugKind::Declare {
        return None;
    }
    Some(Variable {
        record: DebugRecord { kind: DebugKind::Value, assign: None, ..old },
        location: function.location(inst),
        is_tracked,
        is_whole: fills(function, alloca, ty) && describes_content(function, old.place?.1),
    })
}

fn fills(function: &Function, alloca: Inst, accessed: Type) -> bool {
    let Op::Alloca { ty, .. } = function.op(alloca) else { return false };
    let size = |ty| function.module().layout()?.alloc_size(ty);
    let is_single =
        function.operands(alloca).iter().all(|&n| function.as_int(n).is_some_and(|n| n.is_one()));
    is_single && (ty == accessed || size(ty).is_some_and(|whole| size(accessed) == Some(whole)))
}

/// Whether an expression on the slot's address means the same when applied to its content.
fn describes_content(function: &Function, expression: Md) -> bool {
    let node = function.node(expression);
    let Some(MdNode::Specialized { fields, .. }) = node.as_deref() else { return false };
    let is = |field: &(_, MdOperand), word: &str| matches!(&field.1, MdOperand::Literal(it) if **it == *word);
    match fields.as_slice() {
        [] => true,
        [only] => is(only, "DW_OP_deref"),
        [first, ..] => is(first, "DW_OP_LLVM_fragment"),
    }
}
