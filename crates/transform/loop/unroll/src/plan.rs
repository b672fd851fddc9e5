//! Chooses what to do with a loop, without changing anything.
//!
//! The first of these that applies is taken: what a flag or pragma directs, full unrolling,
//! peeling, then unrolling by a factor.

use gyre_cost::Cost;
use gyre_edit::{Edit, Editor};
use gyre_loop_copy::{CopyableLoop, Exits, Pragma, estimated_trips, is_leftover};
use gyre_loop_peel::LoopPeel;
use gyre_scev::{Cache, Scev};

use crate::decision::{Off, Plan};
use crate::options::Limits;
use crate::remainder::{Remainder, Request};
use crate::{Refusal, UnrollOptions, estimate};

/// By a profile, a loop that runs less often than this gets no remainder.
const SHORT_LOOP: u64 = 5;

/// A greater bound on a trip count is not worth a remark.
const NEAR_BOUND: u32 = 64;

/// Which pass is planning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kinds {
    /// `loop-unroll-full`
    FullOnly,
    /// `loop-unroll`
    All,
}

pub(crate) struct Planner<'a, 'm> {
    /// Only asked for analyses and constants.
    pub(crate) editor: &'a mut Editor<'m>,
    /// Stands in for the editor's scalar evolution, in a plan that is only made for a remark.
    pub(crate) own_cache: Option<&'a mut Cache>,
    pub(crate) options: &'a UnrollOptions,
    pub(crate) kinds: Kinds,
    pub(crate) copyable: &'a CopyableLoop,
    pub(crate) exits: &'a mut Exits,
    pub(crate) pragma: Pragma,
    pub(crate) limits: Limits,
    /// Why a loop whose count is known is not unrolled fully, if the plan says something else.
    pub(crate) not_fully: Option<Refusal>,
}

type Planned = Result<Plan, Refusal>;

fn scev<'s>(editor: &'s mut Editor, own_cache: &'s mut Option<&mut Cache>) -> Scev<'s> {
    match own_cache {
        Some(cache) => Scev::new(editor.function(), editor.dominators(), editor.loops(), cache),
        None => editor.scev(),
    }
}

impl Planner<'_, '_> {
    /// Returns the plan, and why that is not what a pragma asked for.
    pub(crate) fn plan(&mut self) -> (Planned, Option<Refusal>) {
        if matches!(self.options.peel_count, Some(1..)) {
            return (self.peel(self.options.peeling()), None);
        }
        self.find_bounds();
        let directed = match (self.options.count.filter(|&count| count > 0), self.pragma) {
            (Some(count), _) => Some(self.by_count(count.into())),
            (_, Pragma::Count(count)) => Some(self.by_count(count)),
            (_, Pragma::Full) => Some(self.fully_as_asked()),
            _ => None,
        };
        match directed {
            Some(Ok(plan)) => (Ok(plan), None),
            // The rest is the business of `loop-unroll`.
            Some(Err(refusal)) if self.kinds == Kinds::FullOnly => (Err(refusal), None),
            Some(Err(refusal)) if self.pragma == Pragma::Absent => (Err(refusal), None),
            Some(Err(refusal)) => (self.by_merit(), Some(refusal)),
            None if self.pragma == Pragma::Enable => (self.by_merit_as_asked(), None),
            None => (self.by_merit(), None),
        }
    }

    /// What would refuse the loop if the kind of unrolling that `refusal` says is off were on. Then no
    /// remark may promise that a flag helps.
    pub(crate) fn refusal_behind(&mut self, refusal: Refusal) -> Option<Refusal> {
        let (Refusal::PartialOff(_) | Refusal::RuntimeOff(_)) = refusal else { return None };
        let mut cache = Cache::default();
        let mut own_cache = Some(&mut cache);
        let exits = &mut Exits::of(&mut scev(self.editor, &mut own_cache), self.copyable.id);
        let limits = Limits { partial: true, runtime: true, ..self.limits };
        let mut planner = Planner { editor: self.editor, own_cache, exits, limits, ..*self };
        planner.find_bounds();
        // The flag would unroll the inner loops too, after which the nest may be too large.
        let is_nest = !planner.editor.view(self.copyable.id).is_innermost();
        planner.by_factor().err().or(is_nest.then_some(Refusal::NestOff))
    }

    fn find_bounds(&mut self) {
        if let Some(limit) = self.greatest_useful_bound() {
            let scev = &mut scev(self.editor, &mut self.own_cache);
            self.exits.find_bounds(scev, self.copyable.id, limit.into());
        }
    }

    /// The greatest bound on a trip count that could change the plan, if any could.
    fn greatest_useful_bound(&self) -> Option<u32> {
        let Limits { upper_bound, runtime, runtime_count, threshold, .. } = self.limits;
        let by_merit = upper_bound && self.limits.size < threshold
            || runtime && self.greatest_factor().is_ok();
        if self.options.is_directed(self.pragma) {
            return Some(u32::MAX);
        }
        (by_merit && self.kinds == Kinds::All)
            .then(|| runtime_count.max(self.options.max_upper_bound))
    }

    fn by_merit_as_asked(&mut self) -> Planned {
        self.limits = Limits { partial: true, runtime: true, upper_bound: true, ..self.limits };
        if self.exits.trips().is_some() {
            let Limits { threshold, partial_threshold, .. } = &mut self.limits;
            *threshold = self.options.pragma_threshold.max(*threshold);
            *partial_threshold = self.options.pragma_threshold.max(*partial_threshold);
        }
        self.by_merit()
    }

    fn by_merit(&mut self) -> Planned {
        let not_fully = match self.fully() {
            Ok(plan) => return Ok(plan),
            Err(refusal) => refusal,
        };
        let uses_profile = self.options.peel.uses_profile && self.kinds == Kinds::All;
        let peel = LoopPeel { threshold: self.limits.threshold, uses_profile, ..self.options.peel };
        let is_forced = matches!(peel.forced_count, Some(1..))
            && peel.check_allowed(self.editor.view(self.copyable.id)).is_ok();
        let is_news = self.kinds == Kinds::All && not_fully != Refusal::NotConstant;
        self.not_fully = is_news.then_some(not_fully);
        match self.peel(peel) {
            Ok(plan) => Ok(plan),
            Err(refusal) if is_forced => Err(refusal),
            Err(_) if self.kinds == Kinds::FullOnly => Err(not_fully),
            Err(_) => self.by_factor(),
        }
    }

    fn by_factor(&mut self) -> Planned {
        match self.exits.trips() {
            Some(trips) if self.limits.partial => self.partially(trips),
            Some(_) => Err(Refusal::PartialOff(self.why_off(self.options.partial))),
            None if self.forbids_runtime() => Err(Refusal::RuntimeDisabled),
            None if self.limits.runtime => self.by_usual_factor(),
            None => Err(Refusal::RuntimeOff(self.why_off(self.options.runtime))),
        }
    }

    fn why_off(&self, option: Option<bool>) -> Off {
        match option {
            Some(_) => Off::Option,
            None if self.copyable.summary.calls() > 0 => Off::Calls,
            None => Off::Target,
        }
    }

    fn peel(&mut self, peel: LoopPeel) -> Planned {
        Ok(Plan::Peeled(peel.plan(&mut self.editor.scev(), self.copyable, self.exits)?))
    }

    fn by_count(&mut self, count: u64) -> Planned {
        if let Some(most) = self.exits.most_trips().filter(|&most| most <= count) {
            return self.check_as_asked(most).map(|()| self.whole(most));
        } else if self.kinds == Kinds::FullOnly {
            return Err(Refusal::OnlyFully(count));
        }
        self.check_as_asked(count)?;
        let factor = Some(count as u32).filter(|&it| it > 1).ok_or(Refusal::FactorOfOne)?;
        if self.trip_multiple().is_multiple_of(factor) {
            return Ok(Plan::PartiallyUnrolled(factor));
        }
        self.check_remainder(count)?;
        let may_split = self.limits.runtime || matches!(self.pragma, Pragma::Count(_));
        let may_split = may_split && self.exits.trips().is_none() && !self.forbids_runtime();
        // Without a remainder, every copy keeps its test.
        let split = may_split.then(|| self.with_remainder(factor, u32::MAX).ok()).flatten();
        Ok(split.unwrap_or(Plan::PartiallyUnrolled(factor)))
    }

    fn fully_as_asked(&mut self) -> Planned {
        let is_near = |&most: &u64| most <= self.options.max_upper_bound.into();
        let most = self.exits.most_trips().filter(|it| self.exits.trips().is_some() || is_near(it));
        let most = most.ok_or(Refusal::NotConstant)?;
        self.check_as_asked(most).map(|()| self.whole(most))
    }

    fn check_as_asked(&self, count: u64) -> Result<(), Refusal> {
        self.check_size(count, "-pragma-unroll-threshold", self.options.pragma_threshold)?;
        Ok(CopyableLoop::check_room(self.editor.view(self.copyable.id), count)?)
    }

    fn check_size(&self, count: u64, flag: &'static str, threshold: Cost) -> Result<(), Refusal> {
        let size = self.limits.size_of(count);
        if size < threshold {
            Ok(())
        } else {
            Err(Refusal::TooLarge { count, size, flag, threshold })
        }
    }

    fn check_remainder(&self, factor: u64) -> Result<(), Refusal> {
        match self.limits.allows_remainder {
            true => Ok(()),
            false if self.copyable.summary.is_convergent() => Err(Refusal::Convergent(factor)),
            false => Err(Refusal::RemainderOff(factor)),
        }
    }

    fn whole(&self, most: u64) -> Plan {
        if self.exits.trips() == Some(most) {
            let view = self.editor.view(self.copyable.id);
            Plan::FullyUnrolled { copies: most, iterations: most - u64::from(!view.tests_at_end()) }
        } else {
            Plan::UnrolledByBound(most)
        }
    }

    fn fully(&mut self) -> Planned {
        let count = self.exits.most_trips().ok_or(Refusal::NotConstant)?;
        let at_most = |flag, limit: u32| {
            if count <= limit.into() {
                Ok(())
            } else {
                Err(Refusal::TooMany { count, flag, limit })
            }
        };
        // A loop that never repeats costs nothing to unroll, whatever the target.
        if self.exits.trips().is_none() && count > 1 {
            // The range of an induction variable's type is a bound too, but not one to tell of.
            if self.kinds == Kinds::FullOnly
                || count > self.options.max_upper_bound.max(NEAR_BOUND).into()
            {
                return Err(Refusal::NotConstant);
            } else if !self.limits.upper_bound {
                return Err(Refusal::BoundOff(count, self.why_off(self.options.upper_bound)));
            }
            at_most("-unroll-max-upperbound", self.options.max_upper_bound)?;
        }
        at_most("-unroll-full-max-count", self.options.full_max_count.unwrap_or(u32::MAX))?;
        let verdict = self.check_size(count, "-unroll-threshold", self.limits.threshold);
        let may_fold = count <= self.options.max_iterations_to_analyze.into();
        if verdict.is_ok() || may_fold {
            CopyableLoop::check_room(self.editor.view(self.copyable.id), count)?;
        }
        if verdict.is_err() && !(may_fold && self.folds_enough(count)) {
            verdict?;
        }
        Ok(self.whole(count))
    }

    /// The more of the loop's work folds away, the larger the result may be.
    fn folds_enough(&mut self, count: u64) -> bool {
        let limits = self.limits;
        estimate::is_small_enough(self.editor, self.copyable, self.exits, count, |estimate| {
            let (before, after) = (u64::from(estimate.executed.0), u64::from(estimate.size.0));
            let percent = (100 * before).checked_div(after).unwrap_or(u64::MAX);
            let percent = percent.min(limits.max_boost_percent.into());
            tracing::debug!(before, after, percent, "the size after folding:");
            after < u64::from(limits.threshold.0) * percent / 100
        })
    }

    /// The greatest factor that the size limit and `-unroll-max-count` allow, if that is two or more.
    fn greatest_factor(&self) -> Result<u32, Refusal> {
        let (threshold, limit) =
            (self.limits.partial_threshold, self.options.max_count.unwrap_or(u32::MAX));
        let (size, flag) = (self.limits.size_of(2), "-unroll-partial-threshold");
        match self.limits.copies_within(threshold) {
            ..2 => Err(Refusal::TooLarge { count: 2, size, flag, threshold }),
            _ if limit < 2 => Err(Refusal::TooMany { count: 2, flag: "-unroll-max-count", limit }),
            fitting => Ok(fitting.min(limit)),
        }
    }

    /// Halves the target's factor until it is at most `greatest`.
    fn usual_factor(&self, greatest: u32) -> u32 {
        let mut halves = std::iter::successors(Some(self.limits.runtime_count), |it| Some(it / 2));
        halves.find(|&factor| factor <= greatest).unwrap_or(0)
    }

    fn partially(&mut self, trips: u64) -> Planned {
        let greatest = u64::from(self.greatest_factor()?).min(trips - 1);
        CopyableLoop::check_room(self.editor.view(self.copyable.id), greatest)?;
        let divisor = (2..=greatest).rev().find(|&factor| trips.is_multiple_of(factor));
        let factor = divisor.map_or_else(|| self.usual_factor(greatest as u32), |it| it as u32);
        if divisor.is_none() {
            self.check_remainder(factor.into())?;
        }
        (factor > 1).then_some(Plan::PartiallyUnrolled(factor)).ok_or(Refusal::FactorOfOne)
    }

    fn by_usual_factor(&mut self) -> Planned {
        let (view, most) = (self.editor.view(self.copyable.id), self.exits.most_trips());
        let limit = self.options.max_upper_bound;
        if let Some(most) = most.filter(|&most| most < limit.into()) {
            return Err(Refusal::FewIterations { most, limit });
        }
        let budget = match estimated_trips(view) {
            Some(trips @ ..SHORT_LOOP) => return Err(Refusal::ShortByProfile(trips)),
            Some(_) => u32::MAX,
            None => self.options.peel.budget,
        };
        let greatest = most.map_or(u64::MAX, |most| most - 1).min(self.greatest_factor()?.into());
        let factor = Some(self.usual_factor(greatest as u32)).filter(|&it| it > 1);
        let factor = factor.ok_or(Refusal::FactorOfOne)?;
        CopyableLoop::check_room(view, factor.into())?;
        if self.pragma == Pragma::Absent && is_leftover(view) {
            return Err(Refusal::Leftover);
        }
        let multiple = self.trip_multiple();
        let mut halves =
            std::iter::successors(Some(factor), |it| Some(it / 2).filter(|&it| it > 1));
        match (halves.find(|&it| multiple.is_multiple_of(it)), self.check_remainder(factor.into()))
        {
            (Some(divisor), allowed) if divisor == factor || allowed.is_err() => {
                Ok(Plan::PartiallyUnrolled(divisor))
            }
            (_, allowed) => allowed.and_then(|()| self.with_remainder(factor, budget)),
        }
    }

    fn with_remainder(&mut self, factor: u32, budget: u32) -> Planned {
        let Self { options, copyable, ref exits, limits, .. } = *self;
        let copies = u64::from(factor) * (1 + u64::from(options.unrolls_remainder)) + 1;
        CopyableLoop::check_room(self.editor.view(copyable.id), copies)?;
        let request = Request {
            options,
            copyable,
            exits,
            factor,
            budget,
            takes_searches: limits.search_loops,
        };
        let scev = &mut scev(self.editor, &mut self.own_cache);
        Ok(Plan::UnrolledAtRunTime(factor, Remainder::plan(scev, request)?))
    }

    fn forbids_runtime(&self) -> bool {
        self.editor.view(self.copyable.id).property("llvm.loop.unroll.runtime.disable").is_some()
    }

    /// A number that divides the trip count of the latch, or else of the only exit.
    fn trip_multiple(&mut self) -> u32 {
        let mut possible = self.exits.possible();
        let only = possible.next().filter(|_| possible.next().is_none());
        let exit = only.or(self.exits.from(self.copyable.latch));
        exit.map_or(1, |exit| {
            exit.trip_multiple(&mut scev(self.editor, &mut self.own_cache), self.copyable.id)
        })
    }
}
