//! `dce`: erases instructions that no effect depends on, cycles of phis included.

use std::mem;

use gyre_edit::{Edit, Editor};
use gyre_ir::entity::Entity;
use gyre_ir::{Function, Inst, Intrinsic, Value};
use gyre_pass::{Context, Counter, FunctionPass};
use smallvec::SmallVec;

const NAME: &str = "dce";
static ERASED: Counter = Counter { pass: NAME, description: "Instructions erased" };

/// The pass.
pub struct Dce;

impl FunctionPass for Dce {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        let dead = dead_insts(editor.function());
        editor.erase_all(&dead);
        context.count(&ERASED, dead.len());
    }
}

/// Goes from the newest value to the oldest. Users are mostly newer than their operands, so most
/// instructions are known to be live when they are met, and their effects are never asked for.
fn dead_insts(function: &Function) -> Vec<Inst> {
    let mut is_live = vec![false; function.value_capacity()];
    let (mut candidates, mut pending) = (Vec::new(), SmallVec::<[Inst; 16]>::new());
    for index in (0..is_live.len()).rev() {
        let Some(inst) = function.as_inst(Value::from_index(index)) else { continue };
        if !is_live[index] {
            if !function.has_inst(inst) || function.op(inst).is_debug() {
                continue;
            } else if function.is_removable(inst) || assumes_nothing(function, inst) {
                candidates.push(inst);
                continue;
            }
            is_live[index] = true;
        }
        let mut next = Some(inst);
        while let Some(user) = next {
            for &operand in function.operands(user) {
                if !mem::replace(&mut is_live[operand.index()], true) && operand.index() > index {
                    pending.extend(function.as_inst(operand));
                }
            }
            next = pending.pop();
        }
    }
    candidates.retain(|inst| !is_live[inst.index()]);
    candidates
}

/// Whether `inst` is `llvm.assume(true)`, with no bundle.
fn assumes_nothing(function: &Function, inst: Inst) -> bool {
    matches!(function.operands(inst), &[_, claim] if function.as_int(claim).is_some_and(|it| it.is_one()))
        && function.intrinsic(inst) == Some(Intrinsic::Assume)
}
