//! `dce`: erases instructions that no effect depends on, cycles of phis included.

use std::mem;

use gyre_edit::{Edit, Editor};
use gyre_ir::entity::{Entity, SideTable};
use gyre_ir::{Function, Inst, Intrinsic, Value};
use gyre_pass::{Context, FunctionPass, Statistic};

const NAME: &str = "dce";
static ERASED: Statistic = Statistic { pass: NAME, description: "Instructions erased" };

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

/// Goes from the newest value to the oldest. Users are mostly newer than their operands, so one
/// look at one user shows most instructions to be live, and their effects are never asked for.
fn dead_insts(function: &Function) -> Vec<Inst> {
    let (mut doubted, mut is_doubted) = (Vec::new(), SideTable::<Inst, bool>::default());
    for value in (0..function.value_capacity()).rev().map(Value::from_index) {
        let Some(inst) = function.as_inst(value) else { continue };
        let is_live = |user: Inst| user > inst && !is_doubted[user];
        if !function.users(value).next().is_some_and(is_live)
            && function.has_inst(inst)
            && (function.is_removable(inst) || assumes_nothing(function, inst))
        {
            doubted.push(inst);
            is_doubted[inst] = true;
        }
    }
    // Another user may be live, or an older one such as a loop's phi.
    let mut live: Vec<Inst> = doubted.clone();
    live.retain(|inst| function.users(inst.value()).any(|user| !is_doubted[user]));
    while let Some(inst) = live.pop() {
        if mem::take(&mut is_doubted[inst]) {
            let operands = function.operands(inst).iter().filter_map(|&it| function.as_inst(it));
            live.extend(operands.filter(|&it| is_doubted[it]));
        }
    }
    doubted.retain(|&inst| is_doubted[inst]);
    doubted
}

/// Whether `inst` is `llvm.assume(true)`, with no bundle.
#[inline]
pub(crate) fn assumes_nothing(function: &Function, inst: Inst) -> bool {
    matches!(function.operands(inst), &[_, claim] if function.as_int(claim).is_some_and(|it| it.is_one()))
        && function.intrinsic(inst) == Some(Intrinsic::Assume)
}
