//! Carries out one rotation.

use gyre_edit::{BranchWeights, Copies, CopyEntry, CopyPlan, Edit, Editor, Reshape, Scope};
use gyre_ir::{Attribute, Block, Effects, IdSet, Inst, MdKind, Op, Value};
use gyre_loopinfo::{Loop, LoopView};

use crate::plan::Plan;
use crate::profile::{self, Guard};

pub(crate) fn apply(editor: &mut Editor, id: Loop, plan: &Plan) {
    let &Plan { entering, body, latch, .. } = plan;
    let header = plan.head[0];
    let invariants = invariant_code(editor.view(id), &plan.head);
    let metadata = editor.view(id).metadata();
    // The header's accesses move to the iteration before, on which the body then depends.
    for (access, kind) in parallel_marks(editor.view(id), &plan.head) {
        editor.set_attachment(access, kind, None);
    }
    editor.reshape(Scope::Loop(id), |reshape| {
        for &block in &plan.head[1..] {
            reshape.merge_into_predecessor(block);
        }
        reshape.fold_phis(body);
        let copies = reshape.copy_blocks(CopyPlan {
            blocks: &[header],
            entry: CopyEntry::Along(entering),
            known_edge: &|_| None,
            suffix: ".guard",
            before: Some(header),
        });
        let guard = copies.entry();
        reshape.enter_copy(entering, &copies);
        hoist(reshape, &invariants, &copies);
        if reshape.function().successors(guard).contains(&body) {
            reshape.join_copies(&copies, header, body);
            reshape.split_scopes(header, body);
            divide_weights(reshape, guard, header, body);
            reshape.set_attachment(reshape.function().terminator(latch), MdKind::Loop, None);
            reshape.set_attachment(reshape.function().terminator(header), MdKind::Loop, metadata);
            append_to_latch(reshape, header, latch);
        }
        reshape.sweep(copies);
        reshape.merge_into_predecessor(guard);
    });
}

/// The metadata in `head` that makes an access independent of the loop's other iterations.
fn parallel_marks(view: LoopView, head: &[Block]) -> Vec<(Inst, MdKind)> {
    let function = view.function;
    let insts = head.iter().flat_map(|&block| function.insts(block));
    let marks =
        insts.flat_map(|inst| function.attachments(inst).iter().map(move |it| (inst, it.kind)));
    marks.filter(|&(_, kind)| view.may_be_parallel_by(kind)).collect()
}

/// The instructions of `head` that give the same result on every iteration.
///
/// They may trap: the guard runs them at the point where the first iteration did.
fn invariant_code(view: LoopView, head: &[Block]) -> Vec<Inst> {
    let function = view.function;
    // After a suspension, a coroutine may be on another thread, whose thread-local addresses differ.
    if function.has(Attribute::PresplitCoroutine) {
        return Vec::new();
    }
    let mut found = IdSet::default();
    let mut invariants = Vec::new();
    for inst in head.iter().flat_map(|&block| function.insts(block)) {
        let op = function.op(inst);
        let is_pure = !matches!(op, Op::Phi | Op::Alloca { .. })
            && function.is_removable(inst)
            && !function.effects(inst).contains(Effects::READ);
        let is_invariant =
            |operand: &Value| view.is_invariant(*operand) || found.contains(*operand);
        if is_pure && function.operands(inst).iter().all(is_invariant) {
            found.insert(inst.value());
            invariants.push(inst);
        }
    }
    invariants
}

/// Lets the guard's copies serve the whole loop.
fn hoist(reshape: &mut Reshape, invariants: &[Inst], copies: &Copies) {
    for &inst in invariants {
        let (function, copy) = (reshape.function(), copies.value(inst.value()));
        if function.defining_block(copy) == Some(copies.entry()) {
            reshape.name_after(copy, function.name(inst.value()), "");
        }
        reshape.replace(inst, copy);
    }
}

fn divide_weights(reshape: &mut Reshape, guard: Block, header: Block, body: Block) {
    let function = reshape.function();
    let Some(old) = BranchWeights::of(function, header) else { return };
    let kind = if function.successors(guard).len() == 1 { Guard::Folded } else { Guard::Tested };
    let stays =
        function.successors(header).iter().map(|&successor| successor == body).collect::<Vec<_>>();
    let Some((at_guard, at_latch)) = profile::divide(&old, &stays, kind) else { return };
    if kind == Guard::Tested {
        reshape.set_branch_weights(reshape.function().terminator(guard), &at_guard);
    }
    reshape.set_branch_weights(reshape.function().terminator(header), &at_latch);
}

/// The old header now follows the old latch alone, and joins it if it can.
fn append_to_latch(reshape: &mut Reshape, header: Block, latch: Block) {
    if reshape.merge_into_predecessor(header).is_none() {
        reshape.fold_phis(header);
        reshape.move_block(header, reshape.function().next_block(latch));
    }
}
