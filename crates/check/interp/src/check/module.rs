//! Tests whether each function of one module refines the one of the same name in another.

use gyre_ir::{Bodies, GlobalId, Module};

use super::{Difference, Verdict, changes, check, check_callees};
use crate::{Budget, Side};

/// A whole program gets this many times the fuel of one function.
const MAIN_FUEL: u64 = 16;

/// A module with its bodies. The two sides of a check may share the module, and differ in the bodies.
#[derive(Clone, Copy)]
pub struct ModuleSide<'a, 'm> {
    /// The globals.
    pub module: &'m Module,
    /// The bodies, all of which have passed the verifier.
    pub bodies: &'a dyn Bodies<'m>,
}

/// What an optimizer may have looked at to change a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// That function alone, so no callee's body can excuse a difference.
    Function,
    /// Every body of the module.
    Module,
}

/// What became of a function that the first module defines.
#[derive(Clone, Debug)]
pub enum Comparison {
    /// The second module has the same body and attributes.
    Unchanged,
    /// The second module does not define it.
    Removed,
    /// The second module has another body or other attributes, which were tested. Or the function
    /// is `main`, and behaves differently because of its callees.
    Changed(Verdict),
}

impl Comparison {
    /// The difference that was found, if any.
    pub fn difference(&self) -> Option<&Difference> {
        match self {
            Self::Changed(Verdict::Differs(difference)) => Some(difference),
            _ => None,
        }
    }
}

/// Checks every function that has a body in `before`, in order, following callees.
///
/// The work is done as the iterator advances. [`check_definition`] does one function's.
pub fn check_module<'a>(
    before: ModuleSide<'a, '_>,
    after: ModuleSide<'a, '_>,
    budget: &'a Budget,
) -> impl Iterator<Item = (GlobalId, Comparison)> {
    let check = move |id| Some((id, check_definition(before, after, id, Reach::Module, budget)?));
    before.module.global_ids().filter_map(check)
}

/// Checks the function `id` of `before` against its namesake. `None` if it has no body in `before`.
pub fn check_definition(
    before: ModuleSide,
    after: ModuleSide,
    id: GlobalId,
    reach: Reach,
    budget: &Budget,
) -> Option<Comparison> {
    let old = before.body(id)?;
    let Some(new) = after.module.find_global(old.global().name()).and_then(|id| after.body(id))
    else {
        return Some(Comparison::Removed);
    };
    let (old_side, new_side) = match reach {
        Reach::Function => (Side::alone(&old), Side::alone(&new)),
        Reach::Module => (
            Side { function: &old, bodies: before.bodies },
            Side { function: &new, bodies: after.bodies },
        ),
    };
    if changes::differ(&old, &new) {
        return Some(Comparison::Changed(check(old_side, new_side, budget)));
    }
    // `main` gives the other functions the very inputs that the program cares about.
    if reach == Reach::Module && old.global().name().as_bytes() == Some(b"main") {
        let fuel = budget.fuel.saturating_mul(MAIN_FUEL);
        let budget = Budget { runs: budget.runs.div_ceil(16), fuel, total_fuel: fuel, ..*budget };
        if let differs @ Verdict::Differs(_) = check_callees(old_side, new_side, &budget) {
            return Some(Comparison::Changed(differs));
        }
    }
    Some(Comparison::Unchanged)
}

impl<'m> ModuleSide<'_, 'm> {
    fn body(self, id: GlobalId) -> Option<gyre_ir::Function<'m>> {
        let global = self.module.global(id);
        if global.is_definition && global.signature().is_some() {
            self.bodies.body(id)
        } else {
            None
        }
    }
}
