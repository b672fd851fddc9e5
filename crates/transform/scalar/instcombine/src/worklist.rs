//! Visits each instruction that is not settled once, in order, and any again whenever something near it has changed.

use gyre_edit::{Edit, Editor};
use gyre_fold::Simplifier;
use gyre_ir::{BinaryOp, Block, Inst, Intrinsic, Op, Type, Use, Value};
use smallvec::SmallVec;

use crate::emit::Emitter;
use crate::expr::{Expr, Rewrite};
use crate::pattern::Node;
use crate::queue::Queue;
use crate::{rules, scopes, sink, slots};

/// What one sweep did.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outcome {
    /// How many instructions were simplified or rewritten.
    pub combined: usize,
    /// How many were moved toward their users.
    pub sunk: usize,
    /// Whether it ran out of steps. The function is right all the same.
    pub is_exhausted: bool,
}

/// The buffers of a sweep, which can serve one function after another.
#[derive(Default)]
pub struct Combiner {
    queue: Queue,
    leftovers: Leftovers,
}

/// What can only be judged by all its uses, and so waits until the rest is done.
#[derive(Default)]
struct Leftovers {
    slots: Vec<Inst>,
    scope_declarations: Vec<Inst>,
}

impl Combiner {
    /// Sweeps over the function once. `observer` is told the name of each rule that fires.
    pub fn sweep(
        &mut self,
        editor: &mut Editor,
        observer: &mut dyn FnMut(&'static str),
    ) -> Outcome {
        let Self { queue, leftovers } = self;
        let blocks = editor.reverse_postorder();
        queue.reset(editor.function());
        leftovers.slots.clear();
        leftovers.scope_declarations.clear();
        let mut worklist = Worklist { editor, observer, queue, combined: 0 };
        worklist.fill(&blocks, leftovers);
        worklist.drain();
        for &slot in &leftovers.slots {
            worklist.editor.mark_settled(slot);
            worklist.remove_slot(slot);
        }
        worklist.drain();
        let (combined, is_exhausted) = (worklist.combined, !worklist.queue.is_empty());
        if !leftovers.scope_declarations.is_empty() {
            editor.erase_all(&scopes::idle(
                editor.function(),
                &blocks,
                &leftovers.scope_declarations,
            ));
        }
        Outcome { combined, is_exhausted, sunk: sink::sink_all(editor, &blocks) }
    }
}

struct Worklist<'e, 'm> {
    editor: &'e mut Editor<'m>,
    observer: &'e mut dyn FnMut(&'static str),
    queue: &'e mut Queue,
    combined: usize,
}

impl Worklist<'_, '_> {
    /// Queues what is live, and erases the rest. Dead users would hide that a value has one use.
    fn fill(&mut self, blocks: &[Block], leftovers: &mut Leftovers) {
        for &block in blocks.iter().rev() {
            let mut next = self.editor.function().last_inst(block);
            while let Some(inst) = next {
                let function = self.editor.function();
                next = function.previous_inst(inst);
                match function.op(inst) {
                    Op::Jump | Op::Ret | Op::Debug(_) => {}
                    Op::Call(_)
                        if let Some(intrinsic) = function.intrinsic(inst)
                            && is_marker(intrinsic) =>
                    {
                        match intrinsic {
                            Intrinsic::NoAliasScopeDecl => leftovers.scope_declarations.push(inst),
                            Intrinsic::LifetimeStart => {}
                            _ => self.queue.push_new(inst),
                        }
                    }
                    _ if self.is_dead(inst) => self.editor.erase(inst),
                    Op::Alloca { .. } => leftovers.slots.push(inst),
                    _ => self.push_if_changed(inst),
                }
            }
        }
        self.queue.set_budget(blocks.len());
    }

    /// Rules look through operands, so a change to one of those counts too.
    #[inline]
    fn push_if_changed(&mut self, inst: Inst) {
        let function = self.editor.function();
        let is_settled =
            |&value: &Value| function.as_inst(value).is_none_or(|it| function.is_settled(it));
        if function.is_settled(inst) && function.operands(inst).iter().all(is_settled) {
            self.queue.mark_visited(inst);
        } else {
            self.queue.push_new(inst);
        }
    }

    fn is_dead(&self, inst: Inst) -> bool {
        let function = self.editor.function();
        function.is_unused(inst.value()) && function.is_removable(inst)
    }

    fn drain(&mut self) {
        while let Some(inst) = self.queue.pop() {
            if self.editor.function().has_inst(inst) {
                self.editor.mark_settled(inst);
                self.visit(inst);
            }
        }
    }

    #[inline]
    fn visit(&mut self, inst: Inst) {
        let function = self.editor.function();
        if function.ty(inst.value()) != Type::VOID {
            if self.is_dead(inst) {
                return self.erase(&[inst]);
            }
            let tree = function.is_phi(inst).then(|| self.editor.dominators());
            let simplifier = match function.op(inst) {
                // Known bits seldom settle a shift, and would be the dearest part of its visit.
                Op::Binary(BinaryOp::Shl | BinaryOp::AShr) => {
                    Simplifier::new(function, tree).by_shape()
                }
                _ => Simplifier::new(function, tree),
            };
            if let Some(simplified) = simplifier.inst(inst) {
                self.combined += 1;
                let value = self.editor.materialize(simplified);
                return self.replace(inst, value);
            }
        }
        if let Some((name, rewrite)) = rules::find(Node::new(self.editor, inst.value())) {
            (self.observer)(name);
            self.combined += 1;
            self.apply(inst, rewrite);
        }
    }

    #[inline(never)]
    fn apply(&mut self, root: Inst, rewrite: Rewrite) {
        match rewrite {
            Rewrite::Root(expr) => self.emit(root, |emitter| emitter.replacement(expr)),
            Rewrite::Other(other, expr) => self.emit(other, |emitter| emitter.replacement(expr)),
            Rewrite::Operands(operands) => self.emit(root, |emitter| {
                emitter.set_operands(operands);
                root.value()
            }),
            Rewrite::Uses(changes) => {
                self.push(root);
                self.set_uses(changes);
            }
            Rewrite::SwapSuccessors(condition) => {
                let negation = self.editor.function().operands(root)[0];
                self.editor.set_operand(root, 0, condition);
                self.editor.swap_successors(self.editor.function().block_of(root));
                self.push(root);
                self.release([negation][..].into());
            }
            Rewrite::Erase(insts) => self.erase(&insts),
        }
    }

    /// Replaces `root` by the value that `emit` makes, unless that has changed it in place.
    fn emit(&mut self, root: Inst, emit: impl FnOnce(&mut Emitter) -> Value) {
        let operands = SmallVec::from_slice(self.editor.function().operands(root));
        let mut emitter = Emitter::new(self.editor, root);
        let value = emit(&mut emitter);
        let made = emitter.made;
        if value == root.value() {
            self.push_users(value);
            self.push(root);
            self.release(operands);
        } else {
            self.replace(root, value);
        }
        for &inst in made.iter().rev() {
            self.queue.push_new(inst);
        }
    }

    fn set_uses(&mut self, changes: Vec<(Use, Expr)>) {
        let mut released = SmallVec::new();
        for (site, expr) in changes {
            let user = self.editor.function().user(site);
            released.push(self.editor.function().used_value(site));
            let value = Emitter::new(self.editor, user).value(expr);
            self.editor.set_use(site, value);
            self.push(user);
        }
        self.release(released);
    }

    fn remove_slot(&mut self, slot: Inst) {
        let is_live = self.editor.function().has_inst(slot);
        let Some(removal) =
            is_live.then(|| slots::plan(Node::new(self.editor, slot.value()))).flatten()
        else {
            return;
        };
        self.combined += 1;
        self.erase(&removal.writes);
        if let Some(source) = removal.source.filter(|_| self.editor.function().has_inst(slot)) {
            self.replace(slot, source);
        }
    }

    fn replace(&mut self, inst: Inst, value: Value) {
        if self.editor.function().ty(inst.value()) != Type::VOID {
            self.push_users(inst.value());
            self.editor.replace_all_uses(inst.value(), value);
        }
        self.erase(&[inst]);
    }

    fn erase(&mut self, insts: &[Inst]) {
        let function = self.editor.function();
        let operands = insts.iter().flat_map(|&inst| function.operands(inst)).copied().collect();
        self.editor.erase_all(insts);
        self.release(operands);
    }

    /// Each of `values` has lost a use. It may be dead now, or its last user may absorb it.
    fn release(&mut self, mut values: SmallVec<[Value; 4]>) {
        while let Some(value) = values.pop() {
            let function = self.editor.function();
            let Some(inst) = function.as_inst(value).filter(|&it| function.has_inst(it)) else {
                continue;
            };
            if self.is_dead(inst) {
                values.extend_from_slice(function.operands(inst));
                self.editor.erase(inst);
            } else if function.has_one_use(value) {
                self.push_users(value);
            }
        }
    }

    fn push_users(&mut self, value: Value) {
        self.queue.push_users(self.editor.function(), value);
    }

    fn push(&mut self, inst: Inst) {
        self.queue.push(self.editor.function(), inst);
    }
}

/// Whether an intrinsic is one of the common ones that are never dead, which saves asking.
fn is_marker(intrinsic: Intrinsic) -> bool {
    use Intrinsic::*;
    matches!(intrinsic, NoAliasScopeDecl | LifetimeStart | LifetimeEnd | Assume)
}
