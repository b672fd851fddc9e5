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
use gyre_cleanup::{Address, insert_offset, runs_once};
use gyre_edit::{Edit, Editor};
use gyre_ir::{Align, Attribute, Def, Effects, Function, Inst, Intrinsic, ModRef, Position};
use gyre_memory_ssa::MemorySsa;
use smallvec::SmallVec;

use crate::slot::{Slot, raise_align};
use crate::undefined::{is_undefined, undefine};

/// How many instructions may stand between the slot's first access and the copy.
const MOST_INSTS: usize = 128;

pub(crate) struct Plan {
    /// The first instruction that uses the slot's address, but for a lifetime marker.
    first: Inst,
    target: Location,
    /// The start of the target's lifetime, which must move up.
    start: Option<Inst>,
    /// The target's slot, if that must be given the alignment of the one that goes.
    realigned: Option<Inst>,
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
    if target.size.is_none()
        || target.object == Object::Local(slot.inst.value())
        || !slot.can_move_to(function, copy.target)
        || !editor.dominators().is_available_at(function, target.base, Position::Before(first))
        || slot.is_compared && !is_unknown_address(function, target.object)
    {
        return None;
    }
    let (mut start, mut is_copy_reached) = (None, true);
    let between = std::iter::successors(Some(first), |&it| function.next_inst(it))
        .take_while(|&it| it != copy.inst);
    for (count, inst) in between.filter(|&it| !function.op(it).is_debug()).enumerate() {
        let effects = function.effects(inst);
        is_copy_reached &= !effects.intersects(Effects::INTERRUPT);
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
    // The copy's alignment is a promise only on the runs that get to it.
    let is_aligned = is_copy_reached && copy.target_align(function) >= slot.align
        || is_aligned_argument(function, &target, slot.align);
    let realigned =
        if is_aligned { None } else { Some(alignable_slot(function, &target, slot.align)?) };
    let is_fresh = start.is_some() || is_undefined(editor, memory, first, &target);
    Some(Plan { first, target, start, realigned, is_fresh })
}

fn is_aligned_argument(function: &Function, target: &Location, wanted: Align) -> bool {
    let Def::Argument(index) = function.def(target.base) else { return false };
    let stated = function.argument_attributes(index).align.unwrap_or(Align::ONE);
    stated.at(target.offset.unsigned_abs().into()) >= wanted
}

/// The slot of `target`, if giving that the `wanted` alignment gives it to `target`.
fn alignable_slot(function: &Function, target: &Location, wanted: Align) -> Option<Inst> {
    let is_multiple = wanted.at(target.offset.unsigned_abs().into()) == wanted;
    target.object.slot(function).filter(|it| it.value() == target.base && is_multiple)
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

pub(crate) fn apply(
    editor: &mut Editor,
    memory: &mut MemorySsa,
    copy: &Transfer,
    slot: &Slot,
    plan: &Plan,
) {
    memory.note_insertion(editor.function(), plan.first, copy.inst);
    let (at, Location { base, offset, object, .. }) = (Position::Before(plan.first), plan.target);
    if let Some(start) = plan.start {
        editor.move_inst(start, at);
    }
    if let Some(target) = plan.realigned {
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
