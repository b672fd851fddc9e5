//! `--validate`: tests that passes kept the meaning of a function.
//!
//! Searching for inputs is the costly part, so it is done once, between the function as it came and
//! as it leaves. The inputs that got furthest are then replayed across each step of the pipeline,
//! which shows a fault that a later step hides. A loop pipeline is one step, whatever the number of
//! loops. Only after a fault are the passes run again and checked change by change, to name one.

use gyre_interp::{Budget, Input, Side, Verdict, explore, replay};
use gyre_ir::{Bodies, Function, GlobalId};
use gyre_pass::{Callees, Context, Statistic};

use crate::Fault;

static CHECKED: Statistic = Statistic { pass: "validate", description: "Changes checked" };
static NOT_CHECKED: Statistic = Statistic { pass: "validate", description: "Changes not checked" };

/// The bodies that a pass may have looked into.
pub(crate) struct Earlier<'a, 'm> {
    caller: &'a Function<'m>,
    callees: Option<&'a Callees<'m>>,
}

impl<'a, 'm> Earlier<'a, 'm> {
    pub(crate) fn new(caller: &'a Function<'m>, callees: Option<&'a Callees<'m>>) -> Self {
        Self { caller, callees }
    }

    fn side(&'a self, function: &'a Function<'m>) -> Side<'a, 'm> {
        Side { function, bodies: self }
    }
}

impl<'m> Bodies<'m> for Earlier<'_, 'm> {
    fn body(&self, id: GlobalId) -> Option<Function<'m>> {
        let callees = self.callees?;
        Some(callees.unpack(callees.get(self.caller, id)?).body.clone())
    }
}

/// The versions of one function, from before the first step. All are well formed.
pub(crate) struct History<'m> {
    budget: Budget,
    versions: Vec<Function<'m>>,
    /// For each version but the first, how many runs of passes led to it from the one before.
    changes: Vec<usize>,
}

impl<'m> History<'m> {
    pub(crate) fn new(function: &Function<'m>, budget: Budget) -> Self {
        Self { budget, versions: vec![function.clone()], changes: Vec::new() }
    }

    pub(crate) fn push(&mut self, function: &Function<'m>, changes: usize) {
        self.versions.push(function.clone());
        self.changes.push(changes);
    }

    pub(crate) fn into_original(mut self) -> Function<'m> {
        self.versions.swap_remove(0)
    }

    /// The bodies of callees are run only where the passes had `callees`.
    pub(crate) fn validate(
        &self,
        callees: Option<&Callees<'m>>,
        context: &mut Context,
    ) -> Result<(), Fault> {
        let [first, .., last] = &self.versions[..] else { return Ok(()) };
        let bodies = Earlier::new(first, callees);
        let (whole, inputs) = explore(bodies.side(first), bodies.side(last), &self.budget);
        let is_whole_checked = is_checked(whole)?;
        for (pair, &changes) in self.versions.windows(2).zip(&self.changes) {
            let (before, after) = (bodies.side(&pair[0]), bodies.side(&pair[1]));
            let is_step_checked = if self.changes.len() == 1 {
                is_whole_checked
            } else if is_whole_checked {
                is_checked(replay(before, after, &inputs, &self.budget))?
            } else {
                is_checked(explore(before, after, &self.budget).0)?
            };
            context.count(if is_step_checked { &CHECKED } else { &NOT_CHECKED }, changes);
        }
        Ok(())
    }
}

/// Tests one change on the input that has shown a fault.
pub(crate) fn validate_change<'m>(
    before: &Function<'m>,
    after: &Function<'m>,
    bodies: &Earlier<'_, 'm>,
    input: &Input,
    budget: &Budget,
) -> Result<(), Fault> {
    is_checked(replay(
        bodies.side(before),
        bodies.side(after),
        std::slice::from_ref(input),
        budget,
    ))?;
    Ok(())
}

fn is_checked(verdict: Verdict) -> Result<bool, Fault> {
    match verdict {
        Verdict::Differs(difference) => Err(Fault::Miscompiled(difference)),
        Verdict::NoDifference(_) => Ok(true),
        Verdict::NotChecked(_) => Ok(false),
    }
}
