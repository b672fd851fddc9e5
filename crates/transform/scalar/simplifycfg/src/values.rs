//! Replaces values that a change of edges has made known, and follows that to their users.

use gyre_edit::Edit;
use gyre_fold::{Simplified, Simplifier};
use gyre_ir::{Block, Edge, Function, Inst, Op, Value};
use smallvec::SmallVec;

use crate::sweep::Sweeper;

/// A phi with more inputs waits for the visit of its block, since each of them could bring it up.
const MOST_INPUTS: usize = 16;

impl Sweeper<'_, '_, '_> {
    /// Removes the phis of `block` that are unused or have only one value.
    pub(crate) fn fold_trivial_phis(&mut self, block: Block) {
        let mut next = self.edit.function().first_inst(block);
        while let Some(phi) = next.filter(|&it| self.edit.function().is_phi(it)) {
            let function = self.edit.function();
            next = function.next_inst(phi);
            if !function.has_inst(phi) {
                continue;
            }
            if let Some(value) = only_input(function, phi) {
                self.replace(phi, value);
            } else if function.is_unused(phi.value()) {
                self.edit.erase(phi);
            } else {
                continue;
            }
            self.work.changed(self.edit.function(), block);
        }
    }

    /// Replaces `inst` by `value`, simplifies its users in turn, and queues the blocks that may gain.
    pub(crate) fn replace(&mut self, inst: Inst, value: Value) {
        let mut pending = SmallVec::new();
        self.replace_once(inst, value, &mut pending);
        self.simplify_all(pending);
    }

    /// Replaces those of `pending` that have become simple, and then their users.
    pub(crate) fn simplify_all(&mut self, mut pending: SmallVec<[Inst; 8]>) {
        while let Some(inst) = pending.pop() {
            let function = self.edit.function();
            if !function.has_inst(inst) {
                continue;
            }
            let (op, block) = (function.op(inst), function.block_of(inst));
            let is_constant = |&it: &Value| function.as_constant(it).is_some();
            let simplified = match op {
                Op::Branch | Op::Switch | Op::Phi => {
                    self.work.queue(block);
                    let is_small_phi =
                        op == Op::Phi && function.operands(inst).len() <= MOST_INPUTS;
                    is_small_phi
                        .then(|| only_input(function, inst))
                        .flatten()
                        .map(Simplified::Value)
                }
                Op::Call(_) | Op::Store(_) => {
                    self.work.rescan(block);
                    None
                }
                Op::ICmp(_) | Op::ExtractValue(_) | Op::Cast(_) => {
                    Simplifier::mid_edit(function).inst(inst)
                }
                Op::Binary(_) | Op::Select if function.operands(inst).iter().any(is_constant) => {
                    Simplifier::mid_edit(function).inst(inst)
                }
                _ => None,
            };
            if let Some(simplified) = simplified {
                let value = self.edit.materialize(simplified);
                self.replace_once(inst, value, &mut pending);
            }
        }
    }

    fn replace_once(&mut self, inst: Inst, value: Value, pending: &mut SmallVec<[Inst; 8]>) {
        let function = self.edit.function();
        let is_constant = function.as_constant(value).is_some();
        let may_gain = |&user: &Inst| {
            is_constant || !matches!(function.op(user), Op::Call(_) | Op::Store(_) | Op::Binary(_))
        };
        pending.extend(function.users(inst.value()).filter(may_gain));
        self.edit.replace(inst, value);
    }
}

/// The one value besides itself that `phi` can take.
fn only_input(function: &Function, phi: Inst) -> Option<Value> {
    let mut inputs = function.operands(phi).iter().filter(|&&it| it != phi.value());
    let &first = inputs.next()?;
    // Only a dead cycle feeds a phi from its own block alone.
    let is_outside = function.defining_block(first) != Some(function.block_of(phi));
    (inputs.all(|&it| it == first) && is_outside).then_some(first)
}

/// What `edge` brings to `value`, if that is a phi of its target, and else `value` itself.
pub(crate) fn translate(function: &Function, value: Value, edge: Edge) -> Value {
    let is_there =
        |&it: &Inst| function.is_phi(it) && function.block_of(it) == function.target(edge);
    function.as_inst(value).filter(is_there).map_or(value, |phi| function.phi_input(phi, edge))
}
