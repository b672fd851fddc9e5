//! `--validate`: tests that a pass kept the meaning of a function.

use gyre_interp::{Budget, Side, Verdict, check};
use gyre_ir::Function;
use gyre_pass::{Context, Statistic};

use crate::Fault;

static CHECKED: Statistic = Statistic { pass: "validate", description: "Changes checked" };
static NOT_CHECKED: Statistic = Statistic { pass: "validate", description: "Changes not checked" };

/// Both functions are well formed. No pass looks into a callee, so no callee's body is run.
pub(crate) fn validate(
    before: &Function,
    after: &Function,
    budget: &Budget,
    context: &mut Context,
) -> Result<(), Fault> {
    match check(Side::alone(before), Side::alone(after), budget) {
        Verdict::Differs(difference) => return Err(Fault::Miscompiled(difference)),
        Verdict::NoDifference(_) => context.count(&CHECKED, 1),
        Verdict::NotChecked(_) => context.count(&NOT_CHECKED, 1),
    }
    Ok(())
}
