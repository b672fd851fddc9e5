//! Tests whether a new function refines an original.

mod changes;
mod compare;
mod guide;
mod module;
mod search;
mod trial;
mod verdict;

use gyre_ir::{Function, Type};

pub use module::{Comparison, ModuleSide, Reach, check_definition, check_module};
use search::search;
use trial::Trial;
pub use verdict::{Difference, DifferenceKind, Evidence, NotChecked, Verdict};

use crate::machine::Callees;
use crate::program::{Code, Program};
use crate::{Budget, Side};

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
