//! What one worker lends to every pass that it runs.

use std::any::Any;

use gyre_ir::{Attribute, Function, Inst};

use crate::{CallRemark, Decision, Remark, Site, Statistic, Statistics, Verdict};

/// How much code size matters, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum SizeGoal {
    /// Speed comes first.
    #[default]
    Speed,
    /// `optsize`
    Small,
    /// `minsize`
    Smallest,
}

/// Settings that are common to all passes, and the place for their reports.
#[derive(Default)]
pub struct Context {
    /// The goal for functions that do not ask for a stricter one.
    pub size_goal: SizeGoal,
    /// How often each thing was done.
    pub statistics: Statistics,
    /// The remarks so far. `None` turns them off, and then they cost nothing.
    pub remarks: Option<Vec<Remark>>,
    /// The remarks about calls so far, likewise.
    pub call_remarks: Option<Vec<CallRemark>>,
    /// What passes keep from one function to the next. See [`Self::buffers`].
    pub buffers: Buffers,
}

/// At most one value of each type.
#[derive(Default)]
pub struct Buffers(Vec<Box<dyn Any + Send>>);

impl Context {
    /// The value of type `T` that this worker keeps for the functions of one module.
    ///
    /// Which functions a worker has had differs from run to run, so no result may depend on it.
    pub fn buffers<T: Any + Default + Send>(&mut self) -> &mut T {
        let all = &mut self.buffers.0;
        let position = all.iter().position(|it| it.is::<T>()).unwrap_or_else(|| {
            all.push(Box::<T>::default());
            all.len() - 1
        });
        all[position].downcast_mut().expect("it has that type")
    }

    /// The goal for one function.
    pub fn size_goal_of(&self, function: &Function) -> SizeGoal {
        let own = match (function.has(Attribute::MinSize), function.has(Attribute::OptSize)) {
            (true, _) => SizeGoal::Smallest,
            (_, true) => SizeGoal::Small,
            _ => SizeGoal::Speed,
        };
        own.max(self.size_goal)
    }

    /// Adds to a statistic.
    pub fn count(&mut self, statistic: &'static Statistic, amount: usize) {
        self.statistics.add(statistic, amount as u64);
    }

    /// Reports what a pass did.
    pub fn done(&mut self, pass: &'static str, site: Site, what: &impl Decision) {
        self.remark(pass, site, Verdict::Done, what);
    }

    /// Reports why a pass did nothing.
    pub fn refused(&mut self, pass: &'static str, site: Site, why: &impl Decision) {
        self.remark(pass, site, Verdict::Refused, why);
    }

    /// Reports that a loop has no need of a pass.
    pub fn idle(&mut self, pass: &'static str, site: Site, why: &impl Decision) {
        self.remark(pass, site, Verdict::Idle, why);
    }

    /// Reports what a pass decides about a direct call, which must still be there.
    pub fn decided_call(
        &mut self,
        pass: &'static str,
        function: &Function,
        call: Inst,
        verdict: Verdict,
        decision: &impl Decision,
    ) {
        let Some(remarks) = &mut self.call_remarks else { return };
        let Some(callee) = function.as_call(call).and_then(|it| it.direct_callee()) else { return };
        let (name, message) = (decision.as_ref().to_owned(), decision.to_string());
        tracing::debug!("call of @{}: {message}", function.module().global(callee).name());
        let location = function.location(call);
        remarks.push(CallRemark { pass, callee, location, verdict, name, message });
    }

    fn remark(
        &mut self,
        pass: &'static str,
        site: Site,
        verdict: Verdict,
        decision: &impl Decision,
    ) {
        tracing::debug!("{site}: {verdict:?}, {}: {decision}", decision.as_ref());
        if let Some(remarks) = &mut self.remarks {
            let (name, message) = (decision.as_ref().to_owned(), decision.to_string());
            remarks.push(Remark { pass, site, verdict, name, message });
        }
    }
}
