//! Tests whether a new function refines an original.

mod compare;
mod trial;
mod verdict;

use gyre_ir::entity::Entity;
use gyre_ir::{Function, Op, Type};

use trial::{Finding, Trial};
pub use verdict::{Difference, DifferenceKind, Evidence, NotChecked, Verdict};

use crate::machine::Callees;
use crate::program::{Code, Program};
use crate::{Budget, End, Side, inputs};

/// Runs both functions on the same inputs, and looks for one on which `after` does what `before`
/// does not allow. The two may be of different modules, whose globals are then matched by name.
///
/// Callees are first taken to be unknown functions, which reaches far more of a function's code.
/// If the sides have bodies for them, a difference counts only when it also shows with those
/// bodies run, since an optimizer may have inlined them or relied on what they do.
pub fn check(before: Side, after: Side, budget: &Budget) -> Verdict {
    if signature(before.function) != signature(after.function) {
        return Verdict::NotChecked(NotChecked::SignatureChanged);
    }
    let (old_module, new_module) = (before.function.module(), after.function.module());
    if layout(before.function) != layout(after.function) {
        return Verdict::NotChecked(NotChecked::LayoutChanged);
    }
    let (before, after) = (Program::new(before, new_module), Program::new(after, old_module));
    let search = |callees| search(Trial::new(&before, &after, callees, budget.fuel), budget);
    match search(Callees::Unknown) {
        Verdict::Differs(_) | Verdict::NotChecked(_) if has_bodies(&before) => {
            search(Callees::Followed)
        }
        verdict => verdict,
    }
}

fn signature(function: &Function) -> String {
    function.types().spelling(function.global().value_type).into_owned()
}

/// As much of the data layout as both sides must agree on to share memory at all.
fn layout(function: &Function) -> Option<(bool, Option<u64>)> {
    function.module().layout().map(|it| (it.is_big_endian(), it.size_in_bits(Type::PTR)))
}

/// Whether the side gives out bodies. One that does has its own function's.
fn has_bodies(code: &dyn Code) -> bool {
    let function = code.top();
    let calls = function.blocks().flat_map(|block| function.insts(block));
    let callees = calls.filter_map(|inst| function.as_call(inst)?.direct_callee());
    callees.chain([function.id()]).any(|id| code.body(id).is_some())
}

fn search(mut trial: Trial, budget: &Budget) -> Verdict {
    let function = trial.before.top();
    let (mut runs, mut decisive_runs) = (0, 0);
    let mut obstacle = NotChecked::AlwaysUndefined;
    for input in inputs(function, budget) {
        runs += 1;
        match trial.run(&input) {
            Finding::Same => decisive_runs += 1,
            Finding::Different(difference) => return Verdict::Differs(difference),
            Finding::Open => obstacle = obstacle.or_weightier(NotChecked::ManyBehaviours),
            Finding::Stopped(End::Unsupported(what)) => {
                obstacle = obstacle.or_weightier(NotChecked::Unsupported(what))
            }
            Finding::Stopped(End::OutOfFuel) => {
                obstacle = obstacle.or_weightier(NotChecked::OutOfFuel)
            }
            Finding::Stopped(_) => {}
        }
        if trial.steps >= budget.total_fuel {
            break;
        }
    }
    if decisive_runs == 0 {
        return Verdict::NotChecked(obstacle);
    }
    let blocks =
        function.blocks().filter(|&it| function.op(function.terminator(it)) != Op::Unreachable);
    let reached_blocks = blocks.clone().filter(|block| trial.reached[block.index()]).count();
    Verdict::NoDifference(Evidence { runs, decisive_runs, blocks: blocks.count(), reached_blocks })
}
