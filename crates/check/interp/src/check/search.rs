//! Spends a budget on inputs, and sums up what they showed.

use super::corpus::Corpus;
use super::trial::{Finding, Trial};
use super::{Difference, Evidence, NotChecked, Verdict};
use crate::{Budget, End, Input, inputs};

/// How many variations may follow for each fresh input.
const VARIATIONS: u32 = 4;
/// After this many runs that use all their fuel in vain, most get only a part of it.
const LONG_RUNS: u32 = 4;
const RATION: u64 = 8;
/// One in this many decisive runs gets each kind of sequel.
const SEQUEL_PERIOD: u32 = 8;

/// Which inputs a search tries.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    /// These come first.
    pub(super) given: &'a [Input],
    /// Whether fresh inputs and variations follow.
    pub(super) explores: bool,
}

struct Search<'a> {
    trial: Trial<'a>,
    corpus: Corpus<'a>,
    budget: &'a Budget,
    runs: u32,
    decisive_runs: u32,
    long_runs: u32,
    /// The decisive runs that were no sequels.
    turns: u32,
    obstacle: NotChecked,
}

/// Also returns the decisive inputs that reached new blocks.
pub(super) fn search<'a>(
    trial: Trial<'a>,
    budget: &'a Budget,
    plan: Plan,
) -> (Verdict, Vec<Input>) {
    let corpus = Corpus::new(trial.before.top().function, trial.before.peer(), budget.seed);
    let obstacle = NotChecked::AlwaysUndefined;
    let mut search = Search {
        trial,
        corpus,
        budget,
        runs: 0,
        decisive_runs: 0,
        long_runs: 0,
        turns: 0,
        obstacle,
    };
    let outcome = search.follow(plan);
    let Search { runs, decisive_runs, corpus, obstacle, .. } = search;
    let (blocks, reached_blocks) = (corpus.coverage[0].total, corpus.coverage[0].reached);
    let verdict = match outcome {
        Err(difference) => Verdict::Differs(difference),
        Ok(()) if decisive_runs == 0 => Verdict::NotChecked(obstacle),
        Ok(()) => Verdict::NoDifference(Evidence { runs, decisive_runs, blocks, reached_blocks }),
    };
    (verdict, corpus.into_decisive_inputs())
}

impl Search<'_> {
    fn follow(&mut self, plan: Plan) -> Result<(), Box<Difference>> {
        for input in plan.given {
            self.try_input(input)?;
        }
        if plan.explores {
            self.try_fresh()?;
            self.try_variations()?;
        }
        Ok(())
    }

    fn try_fresh(&mut self) -> Result<(), Box<Difference>> {
        for input in inputs(self.trial.before.top().function, self.budget) {
            self.try_with_sequels(&input)?;
            if self.trial.steps >= self.budget.total_fuel {
                break;
            }
        }
        Ok(())
    }

    fn try_variations(&mut self) -> Result<(), Box<Difference>> {
        // Where one input is all there is, there is nothing to vary.
        if self.runs <= 1 {
            return Ok(());
        }
        let limit = self.trial.steps.saturating_add(self.budget.total_fuel);
        for _ in 0..self.budget.runs.saturating_mul(VARIATIONS) {
            if self.corpus.is_complete() && self.decisive_runs > 0 || self.trial.steps >= limit {
                break;
            }
            let Some(input) = self.corpus.vary() else { break };
            self.try_with_sequels(&input)?;
        }
        Ok(())
    }

    /// Tries `input`, and perhaps two inputs that follow from what the original did on it.
    fn try_with_sequels(&mut self, input: &Input) -> Result<(), Box<Difference>> {
        let decisive_runs = self.decisive_runs;
        let is_news = self.try_input(input)?;
        let (room, way_out) =
            (std::mem::take(&mut self.trial.needed_room), self.trial.last_way_out);
        let is_decisive = self.decisive_runs > decisive_runs;
        self.turns += u32::from(is_decisive);
        // A run that goes on to be undefined or endless is decisive if a callee ends it in time.
        let is_cut_short = if is_decisive {
            self.turns % SEQUEL_PERIOD == 1
        } else {
            is_news || self.trial.has_diverged
        };
        if way_out.is_some() && is_cut_short {
            self.try_input(&Input { way_out, ..input.clone() })?;
        }
        // With each object cut down to what the original needed, any access beyond that shows.
        if is_decisive && !room.is_empty() && (is_news || self.turns.is_multiple_of(SEQUEL_PERIOD))
        {
            self.try_input(&Input { room, ..input.clone() })?;
        }
        Ok(())
    }

    /// Returns whether the input got somewhere new.
    fn try_input(&mut self, input: &Input) -> Result<bool, Box<Difference>> {
        let is_rationed = self.long_runs >= LONG_RUNS && !self.runs.is_multiple_of(32);
        self.trial.fuel = self.budget.fuel / if is_rationed { RATION } else { 1 };
        self.runs += 1;
        let obstacle = match self.trial.run(input) {
            Finding::Same => None,
            Finding::Different(difference) => return Err(difference),
            Finding::Open => Some(NotChecked::ManyBehaviours),
            Finding::Stopped(End::Unsupported(what)) => Some(NotChecked::Unsupported(what)),
            Finding::Stopped(End::OutOfFuel) => Some(NotChecked::OutOfFuel),
            Finding::Stopped(_) => Some(NotChecked::AlwaysUndefined),
        };
        self.decisive_runs += u32::from(obstacle.is_none());
        self.long_runs += u32::from(obstacle == Some(NotChecked::OutOfFuel));
        if let Some(obstacle) = obstacle {
            self.obstacle = self.obstacle.or_weightier(obstacle);
        }
        Ok(self.corpus.add(input, std::mem::take(&mut self.trial.trace), obstacle.is_none()))
    }
}
