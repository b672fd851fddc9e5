//! Spends a budget on inputs, and sums up what they showed.

use super::guide::Guide;
use super::trial::{Finding, Trial};
use super::{Difference, Evidence, NotChecked, Verdict};
use crate::{Budget, End, Input, inputs};

/// How many variations may follow for each fresh input.
const VARIATIONS: u32 = 4;
/// After this many runs that use all their fuel in vain, most get only a part of it.
const LONG_RUNS: u32 = 4;
const RATION: u64 = 8;

struct Search<'a> {
    trial: Trial<'a>,
    guide: Guide<'a>,
    budget: &'a Budget,
    runs: u32,
    decisive_runs: u32,
    long_runs: u32,
    obstacle: NotChecked,
}

pub(super) fn search<'a>(trial: Trial<'a>, budget: &'a Budget) -> Verdict {
    let guide = Guide::new(trial.before.top(), budget.seed);
    let obstacle = NotChecked::AlwaysUndefined;
    let mut search =
        Search { trial, guide, budget, runs: 0, decisive_runs: 0, long_runs: 0, obstacle };
    if let Err(difference) = search.try_fresh().and_then(|()| search.try_variations()) {
        return Verdict::Differs(difference);
    }
    let (Search { runs, decisive_runs, .. }, (reached_blocks, blocks)) =
        (&search, search.guide.coverage());
    match *decisive_runs {
        0 => Verdict::NotChecked(search.obstacle),
        decisive_runs => {
            Verdict::NoDifference(Evidence { runs: *runs, decisive_runs, blocks, reached_blocks })
        }
    }
}

impl Search<'_> {
    fn try_fresh(&mut self) -> Result<(), Box<Difference>> {
        for input in inputs(self.trial.before.top(), self.budget) {
            self.try_input(input)?;
            if self.trial.steps >= self.budget.total_fuel {
                break;
            }
        }
        Ok(())
    }

    fn try_variations(&mut self) -> Result<(), Box<Difference>> {
        let limit = self.trial.steps.saturating_add(self.budget.total_fuel);
        // Where one input is all there is, there is nothing to vary.
        let count = if self.runs > 1 { self.budget.runs.saturating_mul(VARIATIONS) } else { 0 };
        for _ in 0..count {
            let (reached, blocks) = self.guide.coverage();
            let is_worthwhile =
                (reached < blocks || self.decisive_runs == 0) && self.trial.steps < limit;
            let Some(input) = is_worthwhile.then(|| self.guide.vary()).flatten() else { break };
            self.try_input(input)?;
        }
        Ok(())
    }

    fn try_input(&mut self, input: Input) -> Result<(), Box<Difference>> {
        let is_rationed = self.long_runs >= LONG_RUNS && !self.runs.is_multiple_of(32);
        self.trial.fuel = self.budget.fuel / if is_rationed { RATION } else { 1 };
        self.runs += 1;
        let obstacle = match self.trial.run(&input) {
            Finding::Same => None,
            Finding::Different(difference) => return Err(difference),
            Finding::Open => Some(NotChecked::ManyBehaviours),
            Finding::Stopped(End::Unsupported(what)) => Some(NotChecked::Unsupported(what)),
            Finding::Stopped(End::OutOfFuel) => Some(NotChecked::OutOfFuel),
            Finding::Stopped(_) => Some(NotChecked::AlwaysUndefined),
        };
        self.decisive_runs += u32::from(obstacle.is_none());
        self.long_runs += u32::from(obstacle == Some(NotChecked::OutOfFuel));
        self.obstacle = obstacle.into_iter().fold(self.obstacle, NotChecked::or_weightier);
        self.guide.learn(input, std::mem::take(&mut self.trial.trace), obstacle.is_none());
        Ok(())
    }
}
