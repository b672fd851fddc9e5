//! Loads from one place that a store in the loop might reach, such as a bound behind a pointer.
//!
//! ```text
//!   for (i = 0; i < *n; i++) a[i] = 0;         the count is known only if no store reaches *n
//!   for (i = 0; i < n; i++) *sum += a[i];      a reduction only if no a[i] is *sum
//! ```
//!
//! Their users are pointed at a load before the loop, or at a phi, for as long as planning takes.
//! The plan tests that no store reaches them. The scalar loop is then put back as it was.

use gyre_alias::readable;
use gyre_edit::{Edit, Editor};
use gyre_ir::{Effects, Flags, Function, Inst, MdKind, Op, Position, Value};

use crate::body::Body;

#[derive(Default)]
pub(crate) struct Hoisting {
    /// The loads that no store may reach.
    pub(crate) loads: Vec<Inst>,
    /// Each operand that has been changed, with its old value.
    changes: Vec<(Inst, usize, Value)>,
    /// What has been put in the preheader.
    pub(crate) copies: Vec<Value>,
    /// The phis that stand for places which the loop both loads and stores.
    phis: Vec<Inst>,
}

impl Hoisting {
    /// Hoists what it can. `None` if that is nothing.
    pub(crate) fn begin(editor: &mut Editor, body: &Body) -> Option<Self> {
        let (function, view) = (editor.function(), editor.view(body.id));
        let is_fixed = |it| {
            matches!(function.op(it), Op::Load(_)) && view.is_invariant(function.operands(it)[0])
        };
        let stores: Vec<Inst> =
            view.insts().filter(|&it| matches!(function.op(it), Op::Store(_))).collect();
        if stores.is_empty() || !view.insts().any(is_fixed) {
            return None;
        }
        let exiting = view.exiting_blocks().fold(0, |all, it| all | body.set_of(it));
        let insts: Vec<Inst> = body.blocks.iter().flat_map(|&it| function.insts(it)).collect();
        let (mut hoisting, mut has_stored, mut has_stale) = (Self::default(), false, false);
        for inst in insts {
            let (function, view) = (editor.function(), editor.view(body.id));
            let (op, operands) = (function.op(inst), function.operands(inst));
            has_stored |= matches!(op, Op::Store(_));
            if !operands.iter().all(|&it| view.is_invariant(it))
                || op.is_terminator()
                || op == Op::Phi
            {
                continue;
            } else if function.effects(inst) == Effects::empty() && !hoisting.is_empty() {
                let copy = hoisting.copy(editor, body, inst);
                hoisting.redirect(editor, inst, copy);
            } else if matches!(op, Op::Load(_)) {
                // An address that was loaded after a store may not be good before the loop.
                let is_stale = has_stale && hoisting.copies.contains(&operands[0]);
                let runs_first = body.precedes_exits(function.block_of(inst), exiting) && !is_stale;
                if runs_first || is_readable(function, body, inst) {
                    hoisting.hoist_load(editor, body, inst, &stores, has_stored);
                    has_stale |= has_stored;
                }
            }
        }
        (!hoisting.is_empty()).then_some(hoisting)
    }

    fn hoist_load(
        &mut self,
        editor: &mut Editor,
        body: &Body,
        load: Inst,
        stores: &[Inst],
        follows_store: bool,
    ) {
        let function = editor.function();
        let (pointer, ty) = (function.operands(load)[0], function.ty(load.value()));
        let mut twins = stores.iter().copied().filter(|&it| function.operands(it)[1] == pointer);
        let (store, is_alone) = (twins.next(), twins.next().is_none());
        let follows_load = |store| {
            let [from, to] = [load, store].map(|it| function.block_of(it));
            let is_later =
                if from == to { function.precedes(load, store) } else { body.leads_to(from, to) };
            is_later && body.is_unconditional(to) && function.ty(function.operands(store)[0]) == ty
        };
        if !is_alone || store.is_some_and(|it| !follows_load(it)) {
            return;
        }
        let mut value = self.copy(editor, body, load);
        if let Some(store) = store {
            let next = editor.function().operands(store)[0];
            let phi = editor
                .insert_phi(body.header, ty, |it| if it == body.entering { value } else { next });
            value = self.phis.push_mut(phi).value();
        } else {
            self.loads.push(load);
            if follows_store {
                let end = Position::Before(editor.function().terminator(body.preheader));
                value = *self
                    .copies
                    .push_mut(editor.insert(end, Op::Freeze, Flags::empty(), ty, &[value]).value());
            }
        }
        self.redirect(editor, load, value);
    }

    fn copy(&mut self, editor: &mut Editor, body: &Body, inst: Inst) -> Value {
        let end = Position::Before(editor.function().terminator(body.preheader));
        let operands = editor.function().operands(inst).to_vec();
        let copy = editor.insert_copy(end, inst, &operands);
        editor.retain_attachments(copy, |kind| kind == MdKind::Tbaa);
        editor.speculate(copy, end);
        *self.copies.push_mut(copy.value())
    }

    fn redirect(&mut self, editor: &mut Editor, inst: Inst, value: Value) {
        let function = editor.function();
        let first = self.changes.len();
        let uses = function.uses(inst.value());
        self.changes
            .extend(uses.map(|it| (function.user(it), function.operand_index(it), inst.value())));
        for &(user, index, _) in &self.changes[first..] {
            editor.set_operand(user, index, value);
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.copies.is_empty()
    }

    /// Puts the loop back as it was.
    pub(crate) fn end(&self, editor: &mut Editor) {
        for &(user, index, value) in self.changes.iter().rev() {
            editor.set_operand(user, index, value);
        }
        editor.erase_all(&self.phis);
    }

    /// Erases the copies that no vector loop has come to use.
    pub(crate) fn sweep(self, editor: &mut Editor) {
        for copy in self.copies.into_iter().rev() {
            if editor.function().defining_block(copy).is_some() {
                editor.erase_if_dead(copy);
            }
        }
    }
}

fn is_readable(function: &Function, body: &Body, load: Inst) -> bool {
    let size = function.module().layout().and_then(|it| it.store_size(function.ty(load.value())));
    let pointer = function.operands(load)[0];
    // The flags of an offset may hold only where it is used.
    let is_plain = function.as_inst(pointer).is_none_or(|it| match function.operands(it) {
        [base, indices @ ..] if matches!(function.op(it), Op::GetElementPtr(_)) => {
            indices.len() == 1 && function.as_inst(*base).is_none()
        }
        _ => true,
    });
    let align = size
        .and_then(|size| readable(function, pointer, size, function.terminator(body.preheader)));
    is_plain && align.is_some() && align >= function.alignment(load)
}
