//! Keeps the first copy, drives it by a new index, and erases the rest.

use gyre_edit::{BranchWeights, Edit, Editor};
use gyre_ir::hash::Set;
use gyre_ir::{
    Access, Attachment, BinaryOp, CastOp, Compound, Constant, Flags, Function, Inst, Int,
    IntPredicate, MdKind, Op, Position, Type, Use, Value,
};
use gyre_loopinfo::marks_parallel_access;

use crate::body::Body;
use crate::plan::Plan;
use crate::rows::{Reduction, Row, RowDefinition};

pub(crate) fn apply(editor: &mut Editor, plan: &Plan) {
    let Plan { body, found, .. } = plan;
    let made = editor.expand_all(&plan.recipe, &plan.parts);
    let (&trips, ivs) = made.split_last().expect("the count is planned");
    let first = editor.function().first_non_phi(body.header);
    let index = count_to(editor, plan, trips);
    let mut ivs = ivs.chunks(2);
    let value_of = |(row, source): (&Row, &RowDefinition)| match source {
        RowDefinition::InductionVariable(_) => {
            let start_and_step = ivs.next().expect("each counter is planned");
            iv(editor, first, row[0], index, start_and_step[0], start_and_step[1])
        }
        _ => row[0],
    };
    let values: Vec<Value> = found.iter().map(value_of).collect();
    let mut last_values: Vec<_> =
        found.inst_rows().map(|row| (row[plan.factor - 1], row[0])).collect();
    last_values.extend(found.reductions.iter().map(|it| reduce(editor, body, it, &values)));
    hand_over(editor, body, &last_values);
    // An instruction may be in several rows, so all are read before any changes.
    let shared: Vec<Shared> =
        found.inst_rows().map(|row| Shared::of(editor.function(), row)).collect();
    for shared in shared {
        shared.apply(editor);
    }
    let mut kept: Set<Inst> = found.reductions.iter().map(|it| it.phi).collect();
    for (row, source) in found.iter() {
        kept.extend(rewire(editor, body, row[0], source, &values));
    }
    let others: Vec<Inst> = body.insts.iter().copied().filter(|it| !kept.contains(it)).collect();
    editor.erase_all(&others);
}

/// Makes the loop run `trips` times, and returns the index of an iteration.
fn count_to(editor: &mut Editor, Plan { body, factor, .. }: &Plan, trips: Value) -> Value {
    let (ty, branch) = (editor.function().ty(trips), editor.function().terminator(body.header));
    let width = ty.int_width().expect("a count is an integer");
    let [zero, one] = [0, 1].map(|it| editor.constant(Constant::int(Int::new(width, it))));
    let index = editor.insert_phi(body.header, ty, |_| zero);
    let next = append(editor, branch, Op::Binary(BinaryOp::Add), ty, &[index.value(), one]);
    set_next(editor, body, index, next);
    let stay = body.back_edge.index as usize;
    let predicate = if stay == 0 { IntPredicate::Ne } else { IntPredicate::Eq };
    let test = append(editor, branch, Op::ICmp(predicate), Type::I1, &[next, trips]);
    editor.set_operand(branch, 0, test);
    for (value, name) in [(index.value(), "index"), (next, "index.next"), (test, "index.test")] {
        editor.set_name(value, name);
    }
    if let Some(mut profile) = BranchWeights::of(editor.function(), body.header) {
        profile.weights[stay] += (profile.weights[0] + profile.weights[1]) * (*factor as u64 - 1);
        editor.set_branch_weights(branch, &profile);
    }
    index.value()
}

fn append(editor: &mut Editor, before: Inst, op: Op, ty: Type, operands: &[Value]) -> Value {
    editor.insert(Position::Before(before), op, Flags::empty(), ty, operands).value()
}

/// The phi then carries values that it did not, so it loses its flags.
fn set_next(editor: &mut Editor, body: &Body, phi: Inst, next: Value) {
    editor.set_flags(phi, Flags::empty());
    editor.set_operand(phi, editor.function().slot(body.back_edge), next);
}

/// Computes `start + index * step`, which takes the name and the variables of `old`.
fn iv(
    editor: &mut Editor,
    before: Inst,
    old: Value,
    index: Value,
    start: Value,
    step: Value,
) -> Value {
    let function = editor.function();
    let (ty, step_type, name) = (function.ty(start), function.ty(step), function.name(old));
    let stride = function.as_int(step).filter(|it| !it.is_negative()).and_then(Int::to_u64);
    let (starts_at_zero, types) =
        (function.as_int(start).is_some_and(Int::is_zero), function.types());
    let mut value = index;
    if editor.function().ty(index) != step_type {
        value = append(editor, before, Op::Cast(CastOp::Trunc), step_type, &[value]);
    }
    let element = stride
        .filter(|_| ty.is_pointer())
        .map(|len| types.intern(&Compound::Array { element: Type::I8, len }));
    if element.is_none() && stride != Some(1) {
        value = append(editor, before, Op::Binary(BinaryOp::Mul), step_type, &[value, step]);
    }
    if ty.is_pointer() {
        value = append(
            editor,
            before,
            Op::GetElementPtr(element.unwrap_or(Type::I8)),
            ty,
            &[start, value],
        );
    } else if !starts_at_zero {
        value = append(editor, before, Op::Binary(BinaryOp::Add), ty, &[value, start]);
    }
    if value != index {
        editor.name_after(value, name, ".rolled");
    }
    let function = editor.function();
    let is_inside =
        |&site: &Use| function.block_of(function.user(site)) == function.block_of(before);
    let records: Vec<Use> = function.debug_uses(old).filter(is_inside).collect();
    for site in records {
        editor.set_use(site, value);
    }
    value
}

/// Returns the phi's old and new next values.
fn reduce(
    editor: &mut Editor,
    body: &Body,
    reduction: &Reduction,
    values: &[Value],
) -> (Value, Value) {
    let &Reduction { phi, op, flags, .. } = reduction;
    let function = editor.function();
    let (old, at) = (
        function.phi_input(phi, body.back_edge),
        Position::Before(function.terminator(body.header)),
    );
    let (ty, name) = (function.ty(old), function.name(old));
    let combine =
        |sum, term: Value| editor.insert(at, Op::Binary(op), flags, ty, &[sum, term]).value();
    let new = reduction.terms.iter().map(|term| values[term.0]).fold(phi.value(), combine);
    editor.name_after(new, name, ".rolled");
    set_next(editor, body, phi, new);
    (old, new)
}

/// Gives the code after the loop the new value for each old one that it used.
fn hand_over(editor: &mut Editor, body: &Body, last_values: &[(Value, Value)]) {
    let function = editor.function();
    let is_outside = |&site: &Use| function.block_of(function.user(site)) != body.header;
    let records = body.insts.iter().flat_map(|inst| function.debug_uses(inst.value()));
    let records: Vec<Use> = records.filter(is_outside).collect();
    let uses = last_values
        .iter()
        .flat_map(|&(old, new)| function.uses(old).filter(is_outside).map(move |site| (site, new)));
    for (site, new) in uses.collect::<Vec<_>>() {
        editor.set_use(site, new);
    }
    for site in records {
        editor.end_debug_use(site);
    }
}

/// Gives the first value of a row its new operands. Returns it if it stays.
fn rewire(
    editor: &mut Editor,
    body: &Body,
    first: Value,
    source: &RowDefinition,
    values: &[Value],
) -> Option<Inst> {
    let inst = editor.function().as_inst(first)?;
    match source {
        RowDefinition::Invariant | RowDefinition::InductionVariable(_) => return None,
        RowDefinition::Phi(next) => set_next(editor, body, inst, values[next.0]),
        RowDefinition::Inst(operands) => {
            for (index, row) in operands.iter().enumerate() {
                editor.set_operand(inst, index, values[row.0]);
            }
        }
    }
    Some(inst)
}

/// What holds for every instruction of a row.
struct Shared {
    first: Inst,
    op: Op,
    flags: Flags,
    lost: Vec<MdKind>,
}

impl Shared {
    fn of(function: &Function, row: &Row) -> Self {
        let insts = row.iter().filter_map(|&value| function.as_inst(value));
        let first = insts.clone().next().expect("the row is of instructions");
        let weakest = |access: Access| {
            let align = insts.clone().filter_map(|inst| function.alignment(inst)).min();
            Access { align, ..access }
        };
        let op = match function.op(first) {
            Op::Load(access) => Op::Load(weakest(access)),
            Op::Store(access) => Op::Store(weakest(access)),
            op => op,
        };
        // Copies that depended on each other are now iterations that do.
        let is_lost = |it: &&Attachment| {
            marks_parallel_access(it.kind)
                || insts.clone().any(|inst| function.attachment(inst, it.kind) != Some(it.node))
        };
        let lost = function.attachments(first).iter().filter(is_lost).map(|it| it.kind).collect();
        let flags = insts.clone().fold(Flags::all(), |flags, inst| flags & function.flags(inst));
        Self { first, op, flags, lost }
    }

    fn apply(self, editor: &mut Editor) {
        editor.set_op(self.first, self.op);
        editor.set_flags(self.first, self.flags);
        for kind in self.lost {
            editor.set_attachment(self.first, kind, None);
        }
    }
}
