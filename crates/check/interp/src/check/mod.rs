//! Tests whether a new function refines an original.

mod changes;
mod compare;
mod corpus;
mod module;
mod search;
mod trial;
mod verdict;

use gyre_ir::{Attribute, Function, GlobalId, Inst, Type};

pub use self::module::{Comparison, ModuleSide, Reach, check_definition, check_module};
use self::search::{Plan, search};
use self::trial::Trial;
pub use self::verdict::{Difference, DifferenceKind, Evidence, NotChecked, Verdict};
use crate::machine::{Builtin, Callees};
use crate::program::{Code, Program};
use crate::{Budget, Input, Side};

/// Runs both functions on the same inputs, and looks for one on which `after` does what `before`
/// does not allow. The two may be of different modules, whose globals are then matched by name.
///
/// Callees are first taken to be unknown functions, which reaches far more of a function's code.
/// A difference counts only if one also shows when the C library's functions and the bodies that the
/// sides have are run, since an optimizer may have inlined them or relied on what they do.
pub fn check(before: Side, after: Side, budget: &Budget) -> Verdict {
    explore(before, after, budget).0
}

/// [`check`], which also returns a few inputs that reach all the blocks that it reached.
pub fn explore(before: Side, after: Side, budget: &Budget) -> (Verdict, Vec<Input>) {
    compare(before, after, budget, Plan { given: &[], explores: true })
}

/// [`check`] on these inputs alone. They must come from a function of the same type.
pub fn replay(before: Side, after: Side, inputs: &[Input], budget: &Budget) -> Verdict {
    compare(before, after, budget, Plan { given: inputs, explores: false }).0
}

fn compare(before: Side, after: Side, budget: &Budget, plan: Plan) -> (Verdict, Vec<Input>) {
    let (old, new) = (before.function, after.function);
    if signature(old) != signature(new) {
        return (Verdict::NotChecked(NotChecked::SignatureChanged), Vec::new());
    }
    if layout(old) != layout(new) {
        return (Verdict::NotChecked(NotChecked::LayoutChanged), Vec::new());
    }
    let (before, after) = (Program::new(before, new), Program::new(after, old));
    let search =
        |callees, plan| search(Trial::new(&before, &after, callees, budget.fuel), budget, plan);
    let first = search(Callees::Unknown, plan);
    // Only the callees' bodies can show that `norecurse` is wrong.
    let needs_callees = new.has(Attribute::NoRecurse) && !old.has(Attribute::NoRecurse);
    let suspect = match &first.0 {
        Verdict::Differs(difference) => Some(&difference.input),
        Verdict::NoDifference(_) if !needs_callees => return first,
        _ => None,
    };
    let callees = if has_bodies(&before) {
        Callees::Followed
    } else if calls_library(&before) || calls_library(&after) {
        Callees::Library
    } else {
        return first;
    };
    if let Verdict::NoDifference(_) = first.0 {
        let second = search(callees, Plan { given: &first.1, explores: false });
        return if matches!(second.0, Verdict::Differs(_)) { second } else { first };
    }
    let given: Vec<Input> = suspect.into_iter().chain(plan.given).cloned().collect();
    search(callees, Plan { given: &given, ..plan })
}

/// Runs a function that has not changed, for the sake of the callees that have.
fn check_callees(before: Side, after: Side, budget: &Budget) -> Verdict {
    let (old, new) = (Program::new(before, after.function), Program::new(after, before.function));
    let trial = Trial::new(&old, &new, Callees::Followed, budget.fuel);
    search(trial, budget, Plan { given: &[], explores: true }).0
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
    let function = code.top().function;
    direct_callees(function).chain([function.id()]).any(|id| code.body(id).is_some())
}

fn calls_library(code: &dyn Code) -> bool {
    let is_library = |id| matches!(code.declaration(id).builtin, Some(Builtin::Library(_)));
    direct_callees(code.top().function).any(is_library)
}

fn direct_callees<'f>(function: &'f Function<'f>) -> impl Iterator<Item = GlobalId> {
    insts(function).filter_map(|inst| function.as_call(inst)?.direct_callee())
}

fn insts<'f>(function: &'f Function<'f>) -> impl Iterator<Item = Inst> {
    function.blocks().flat_map(|block| function.insts(block))
}
