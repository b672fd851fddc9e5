//! `sccp`: replaces the values that are constant on every edge that can run, and folds the branches.
//!
//! ```text
//!   head: x = phi [1, entry], [y, latch]
//!         br (x == 1), latch, other          =>      head: br latch
//!   latch: y = phi [x, head], [2, other]
//! ```
//!
//! # Invariants
//!
//! - Only a phi takes `undef` for a constant, and that phi is replaced, so all its users agree.
//!   No part of that constant is poison, which cannot stand for `undef`.
//! - A branch on `undef` keeps all its edges.

use gyre_edit::{Edit, Editor, Scope};
use gyre_ir::{Function, Op, TailKind, Value};
use gyre_pass::{Context, FunctionPass, Statistic};

use crate::solver::{Exits, Lattice, Solution};

const NAME: &str = "sccp";
static REPLACED: Statistic = Statistic { pass: NAME, description: "Values made constant" };
static FOLDED: Statistic = Statistic { pass: NAME, description: "Branches folded" };

/// The pass.
pub struct Sccp;

impl FunctionPass for Sccp {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        let solution = context.buffers::<Solution>();
        solution.compute(editor);
        let function = editor.function();
        let insts = function.blocks().flat_map(|block| function.insts(block));
        let values = function.arguments().chain(insts.map(|inst| inst.value()));
        let constants: Vec<(Value, Value)> = values
            .filter_map(|value| match solution.value(function, value) {
                Lattice::Constant(constant) if is_replaceable(function, value) => {
                    Some((value, constant))
                }
                _ => None,
            })
            .collect();
        let decided: Vec<_> = function
            .blocks()
            .filter_map(|block| match solution.exits(block) {
                Exits::One(edge) => Some(edge),
                _ => None,
            })
            .collect();
        context.count(&REPLACED, constants.len());
        context.count(&FOLDED, decided.len());
        for &(value, constant) in &constants {
            editor.replace_all_uses(value, constant);
        }
        for (value, _) in constants {
            editor.erase_if_dead(value);
        }
        if !decided.is_empty() {
            editor.reshape(Scope::Function, |edit| {
                for edge in decided {
                    edit.fold_to(edge);
                }
            });
        }
    }
}

/// The result of a `musttail` call must be what is returned.
fn is_replaceable(function: &Function, value: Value) -> bool {
    let is_returned = matches!(function.as_op(value), Some((Op::Call(site), _))
        if function.module().call_site(site).tail == Some(TailKind::MustTail));
    !is_returned && !function.is_unused(value)
}
