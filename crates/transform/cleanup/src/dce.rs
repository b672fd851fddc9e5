//! `dce`: erases instructions that no effect depends on, cycles of phis included.

use gyre_edit::{Edit, Editor};
use gyre_ir::entity::Entity;
use gyre_ir::{Function, Inst, Intrinsic};
use gyre_pass::{Context, Counter, FunctionPass};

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

fn dead_insts(function: &Function) -> Vec<Inst> {
    let mut is_live = vec![false; function.value_capacity()];
    let (mut candidates, mut pending) = (Vec::new(), Vec::new());
    for inst in function.blocks().flat_map(|block| function.insts(block)) {
        if function.is_removable(inst) || assumes_nothing(function, inst) {
            candidates.push(inst);
            continue;
        }
        is_live[inst.index()] = true;
        pending.push(inst);
        while let Some(user) = pending.pop() {
            for operand in function.operands(user).iter().filter_map(|&it| function.as_inst(it)) {
                if !std::mem::replace(&mut is_live[operand.index()], true) {
                    pending.push(operand);
                }
            }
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
