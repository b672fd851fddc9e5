//! Builds a value where it is going, not in a slot from which it is then copied.
//!
//! ```text
//!   call make(t)                  call make(b)
//!   store 1, t + 8       =>       store 1, b + 8
//!   memcpy b, t, 16
//! ```
//!
//! The slot's whole life must lie in the block of the copy, and end there. The target is then
//! written earlier, so nothing in between may touch it, or leave the function and let it be seen.

use gyre_alias::{Location, Object, Transfer};
use gyre_cleanup::{Address, insert_offset};
use gyre_edit::{Edit, Editor};
use gyre_ir::{Attribute, Def, Effects, Function, Inst, Intrinsic, ModRef, Position};
use gyre_memory_ssa::MemorySsa;
use smallvec::SmallVec;

use crate::slot::{Slot, raise_align, runs_once};
use crate::undefined::{is_undefined, undefine};

/// How many instructions may stand between the slot's first access and the copy.
const MOST_INSTS: usize = 128;

pub(crate) struct Plan {
    /// The first instruction that uses the slot's address, but for a lifetime marker.
    first: Inst,
    target: Location,
    /// The start of the target's lifetime, which must move up.
    start: Option<Inst>,
    /// Whether the target starts out `undef`, as the slot did.
    is_fresh: bool,
}

pub(crate) fn plan(
    editor: &Editor,
    memory: &mut MemorySsa,
    copy: &Transfer,
    slot: &Slot,
) -> Option<Plan> {
    let (function, target) = (editor.function(), copy.written(editor.function()));
    let first = first_use(editor, copy, slot)?;
    let is_aligned = copy.target_align(function) >= slot.align
        || target.object.slot(function).is_some_and(|it| it.value() == target.base)
            && u64::from(target.offset.unsigned_abs()) % slot.align.bytes() == 0;
    if !is_aligned
        || target.size.is_none()
        || target.object == Object::Local(slot.inst.value())
        || function.ty(copy.target) != function.ty(slot.inst.value())
        || !editor.dominators().is_available_at(function, target.base, Position::Before(first))
        || slot.is_compared && !is_unknown_address(function, target.object)
    {
        return None;
    }
    let mut start = None;
    let between = std::iter::successors(Some(first), |&it| function.next_inst(it))
        .take_while(|&it| it != copy.inst);
    for (count, inst) in between.filter(|&it| !function.op(it).is_debug()).enumerate() {
        let effects = function.effects(inst);
        let starts_target = function.intrinsic(inst) == Some(Intrinsic::LifetimeStart)
            && function.operands(inst)[1..] == [target.base];
        if starts_target && start.is_none() {
            start = Some(inst);
        } else if count > MOST_INSTS
            || slot.markers.contains(&inst)
            || effects.intersects(Effects::INTERRUPT) && !is_lost_on_unwind(function, &target)
            || effects.intersects(Effects::READ | Effects::CLOBBER)
                && memory.may_access(function, inst, ModRef::all(), &target, copy.inst)
        {
            return None;
        }
    }
    let is_fresh = start.is_some() || is_undefined(editor, memory, first, &target);
    Some(Plan { first, target, start, is_fresh })
}

/// The first use of the slot's address, if all lie before `copy` in its block and nothing was in the slot before.
fn first_use(editor: &Editor, copy: &Transfer, slot: &Slot) -> Option<Inst> {
    let (function, block) = (editor.function(), editor.function().block_of(copy.inst));
    let is_before = |inst| function.block_of(inst) == block && function.precedes(inst, copy.inst);
    let users: SmallVec<[Inst; 8]> = function
        .users(slot.inst.value())
        .filter(|it| *it != copy.inst && !slot.markers.contains(it))
        .collect();
    if !slot.accesses.iter().all(|it| it.0 == copy.inst || is_before(it.0))
        || !users.iter().all(|&it| is_before(it))
    {
        return None;
    }
    let first = users.into_iter().min_by(|&a, &b| function.order_in_block(a, b))?;
    // Any marker in the block parts one iteration's contents from the next one's.
    (runs_once(editor, block) || slot.markers.iter().any(|&it| function.block_of(it) == block))
        .then_some(first)
}

/// Whether nothing has another pointer to `object`, to compare one with. `noalias` does not say that.
fn is_unknown_address(function: &Function, object: Object) -> bool {
    object.slot(function).and_then(|it| Slot::of(function, it)).is_some_and(|it| !it.is_compared)
}

/// Whether `target` can be written even if the copy is never reached, with nobody the wiser.
fn is_lost_on_unwind(function: &Function, target: &Location) -> bool {
    let size = match function.def(target.base) {
        Def::Inst(inst) => function.fixed_slot_size(inst),
        Def::Argument(index) => Some(function.argument_attributes(index))
            .filter(|it| {
                [Attribute::DeadOnUnwind, Attribute::Writable, Attribute::NoAlias]
                    .iter()
                    .all(|&wanted| it.has(wanted))
            })
            .map(|it| {
                it.dereferenceable.max(
                    it.pointee
                        .and_then(|ty| function.module().layout()?.store_size(ty))
                        .unwrap_or(0),
                )
            }),
        Def::Constant(_) => None,
    };
    let end =
        u64::try_from(target.offset).ok().zip(target.size).map(|(offset, size)| offset + size);
    end.zip(size).is_some_and(|(end, size)| end <= size)
}

pub(crate) fn apply(editor: &mut Editor, copy: &Transfer, slot: &Slot, plan: &Plan) {
    let (at, Location { base, offset, object, .. }) = (Position::Before(plan.first), plan.target);
    if let Some(start) = plan.start {
        editor.move_inst(start, at);
    }
    if let Some(target) =
        object.slot(editor.function()).filter(|_| copy.target_align(editor.function()) < slot.align)
    {
        raise_align(editor, target, slot.align);
    }
    slot.drop_promises(editor);
    editor.erase(copy.inst);
    let pointer = insert_offset(editor, at, base, offset.into());
    if !plan.is_fresh {
        undefine(editor, at, Address(pointer, slot.align), copy.length);
    }
    // A debug record that names the slot may stand where the new address is not known yet.
    if object != Object::Local(pointer) {
        slot.end_debug_uses(editor);
    }
    slot.replace(editor, pointer);
}
