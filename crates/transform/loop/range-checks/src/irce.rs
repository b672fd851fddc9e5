//! `irce`: versions or splits a loop, so that it runs without its checks.
//!
//! A load behind a check can leave the loop only once that check has. So the pass goes in rounds:
//! it decides what it can, hoists, and adds what has become decidable to the same test.

use gyre_cost::Cost;
use gyre_edit::{Edit, Editor, Fallback, LoopForm, RuntimeTest, Scope, Unexpandable, Versions};
use gyre_ir::hash::{Map, Set};
use gyre_ir::{Constant, Inst, Int, Intrinsic, Value};
use gyre_licm::Licm;
use gyre_loop_copy::{CopyableLoop, Uncopyable};
use gyre_loopinfo::{Loop, LoopView};
use gyre_options::options;
use gyre_pass::{Context, Culprit, FunctionPass, LoopPass, Site, SizeGoal, Statistic};

use crate::check::Check;
use crate::neighbours;
use crate::nest::{Decision, Planner, inner_first};
use crate::rows::Rows;
use crate::split::{may_end_early, split_before_checks};

const NAME: &str = "irce";
static REMOVED: Statistic = Statistic { pass: NAME, description: "Checks taken out of loops" };
static VERSIONED: Statistic = Statistic { pass: NAME, description: "Loops and nests versioned" };

const MOST_ROUNDS: usize = 24;
/// What a test may cost for each check that it decides.
const BUDGET_PER_CHECK: u32 = 80;

options! {
    /// The pass, with its options.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Irce in "Range checks" {
        /// The largest loop or nest that is copied, in instructions.
        pub threshold: u32 = 400 => parameter("threshold"),
    }
}

/// Why a check stays in its loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::AsRefStr)]
pub(crate) enum Refusal {
    #[error("its checks stay: {0}")]
    Uncopyable(Uncopyable),
    #[error("its checks stay: it has a convergent call")]
    Convergent,
    #[error("its checks stay: it has {0} instructions, which is more than irce<threshold={1}>")]
    TooLarge(u32, u32),
    #[error("its checks stay: its calls cost more than they do")]
    Calls,
    #[error("its checks stay: the function is optimized for size")]
    ForSize,
    #[error("its checks stay: how often it runs is not known when it starts")]
    Uncounted,
    #[error("its checks stay: the test before the loop cannot be made, since {0}")]
    Unexpandable(Unexpandable),
    #[error("a check tests a value that does not change by a fixed step")]
    Irregular(Inst),
    #[error(
        "the loop may change a length that it checks against; take the slice once, before the loop"
    )]
    Reloaded(Inst),
    #[error("only some values of the counter reach the check")]
    Conditional(Inst),
}

#[derive(Debug, thiserror::Error, strum::AsRefStr)]
enum Change {
    #[error("checks decided before the loop: {0}")]
    Versioned(usize),
    #[error("checks decided before the nest: {0}")]
    NestVersioned(usize),
    #[error("checks left to the last iterations: {0}")]
    Split(usize),
    #[error("checks merged into a neighbouring one: {0}")]
    Merged(usize),
}

pub(crate) fn copyable(view: LoopView, threshold: Cost) -> Result<CopyableLoop, Refusal> {
    let copyable = CopyableLoop::of(view).map_err(Refusal::Uncopyable)?;
    let size = copyable.summary.size();
    if copyable.summary.is_convergent() {
        Err(Refusal::Convergent)
    } else if size > threshold {
        Err(Refusal::TooLarge(size.0, threshold.0))
    } else {
        Ok(copyable)
    }
}

impl FunctionPass for Irce {
    fn name(&self) -> &'static str {
        NAME
    }

    fn loop_form(&self) -> LoopForm {
        LoopForm::Canonical
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        if editor.loops().is_empty() {
            return;
        }
        let has_guards = editor.function().module().may_call(Intrinsic::Guard);
        let threshold = Cost(self.threshold);
        for root in editor.loops().children(None).to_vec() {
            if editor.loops().exists(root) {
                let versions = Map::default();
                Nest { editor, context, root, has_guards, threshold, versions }.run();
            }
        }
    }
}

/// The work on one outermost loop.
struct Nest<'a, 'm> {
    editor: &'a mut Editor<'m>,
    context: &'a mut Context,
    root: Loop,
    has_guards: bool,
    threshold: Cost,
    /// The versions that it has made, by the loop that runs if the test holds.
    versions: Map<Loop, Versions>,
}

impl Nest<'_, '_> {
    fn run(&mut self) {
        let checked = self.checked_loops();
        if checked.is_empty() {
            return;
        }
        if self.context.size_goal_of(self.editor.function()) > SizeGoal::Speed {
            return self.refuse(checked.into_iter().map(|id| (id, Refusal::ForSize)).collect());
        }
        let mut refusals = self.decide_in_rounds(self.root);
        let (mut reworked, mut later) = (Set::default(), Vec::new());
        for &(id, refusal) in &refusals {
            if matches!(refusal, Refusal::Reloaded(_)) && self.hoist_rows(id) {
                reworked.insert(id);
                later.extend(self.decide_in_rounds(id));
            } else if refusal == Refusal::Uncounted && self.split(id) {
                reworked.insert(id);
            }
        }
        refusals.retain(|it| !reworked.contains(&it.0));
        refusals.extend(later);
        self.refuse(refusals.clone());
        for (id, _) in refusals {
            self.merge_neighbours(id);
        }
    }

    fn merge_neighbours(&mut self, id: Loop) {
        if !self.editor.loops().exists(id) {
            return;
        }
        let merged = neighbours::merge(self.editor, id, self.threshold);
        if merged > 0 {
            self.context.done(NAME, Site::of(self.editor.view(id)), &Change::Merged(merged));
            self.context.count(&REMOVED, merged);
        }
    }

    fn checked_loops(&self) -> Vec<Loop> {
        let has_checks = |&id: &Loop| {
            let view = self.editor.view(id);
            view.is_innermost()
                && !Check::all_in(view, self.has_guards).is_empty()
                && !view.is_slow_path()
        };
        inner_first(self.editor.loops(), self.root).into_iter().filter(has_checks).collect()
    }

    /// Returns why checks stay.
    fn decide_in_rounds(&mut self, root: Loop) -> Vec<(Loop, Refusal)> {
        let (mut rounds, mut refusals) = (0, Vec::new());
        while rounds < MOST_ROUNDS && self.editor.loops().exists(root) {
            let (changed, refused) = self.decide(root);
            (rounds, refusals) = (rounds + 1, refused);
            for &id in &changed {
                self.hoist_invariants(id);
            }
            if changed.is_empty() || !refusals.iter().any(|it| matches!(it.1, Refusal::Reloaded(_)))
            {
                break;
            }
        }
        refusals
    }

    /// One round. Returns the loops that were versioned, and why others stay.
    fn decide(&mut self, root: Loop) -> (Vec<Loop>, Vec<(Loop, Refusal)>) {
        let (mut scev, has_guards, threshold) =
            (self.editor.scev(), self.has_guards, self.threshold);
        let mut planner = Planner {
            scev: &mut scev,
            has_guards,
            threshold,
            decisions: Vec::new(),
            refusals: Vec::new(),
        };
        planner.plan(root);
        let Planner { decisions, mut refusals, .. } = planner;
        let (mut planned, mut early) = (Vec::new(), Vec::new());
        for decision in decisions {
            let (id, is_versioned) = (decision.id, self.versions.contains_key(&decision.id));
            if self.editor.view(id).is_innermost()
                && !is_versioned
                && !decision.has_ceiling
                && may_end_early(self.editor, id)
            {
                early.push(id);
                continue;
            }
            let conditions: Vec<_> = decision.bounds.iter().map(|it| it.condition()).collect();
            let budget = BUDGET_PER_CHECK * decision.checks.len() as u32;
            match RuntimeTest::plan(&mut self.editor.scev(), id, &conditions, budget) {
                Ok(test) => planned.push((decision, test)),
                Err(why) => refusals
                    .extend(decision.gainers.iter().map(|it| (it.0, Refusal::Unexpandable(why)))),
            }
        }
        let tests: Vec<Value> = planned.iter().map(|it| it.1.emit(self.editor)).collect();
        let mut changed = Vec::new();
        // Outer loops go first, so that a slow path holds no versions.
        for ((decision, _), test) in planned.iter().zip(tests).rev() {
            changed.extend(self.apply(decision, test).then_some(decision.id));
        }
        for id in early {
            if !self.split(id) {
                refusals.push((id, Refusal::Uncounted));
            }
        }
        (changed, refusals)
    }

    fn apply(&mut self, decision: &Decision, test: Value) -> bool {
        let id = decision.id;
        if !self.editor.loops().exists(id)
            || self.editor.function().as_int(test).is_some_and(Int::is_zero)
        {
            return false;
        }
        for &(gainer, count) in &decision.gainers {
            let change =
                if gainer == id { Change::Versioned(count) } else { Change::NestVersioned(count) };
            self.context.done(NAME, Site::of(self.editor.view(gainer)), &change);
        }
        self.context.count(&REMOVED, decision.checks.len());
        self.require(id, test);
        self.editor.reshape(Scope::Loop(id), |reshape| {
            let passed: Vec<_> =
                decision.checks.iter().filter_map(|it| it.remove(reshape)).collect();
            for block in passed {
                if reshape.function().has_block(block) {
                    reshape.merge_into_predecessor(block);
                }
            }
        });
        true
    }

    /// Makes the loop run only if `test` holds.
    fn require(&mut self, id: Loop, test: Value) {
        if self.editor.function().as_int(test).is_some_and(Int::is_one) {
            return;
        }
        match self.versions.get(&id) {
            Some(&versions) => self.editor.require(versions, test),
            None => self.version(id, test),
        }
    }

    fn version(&mut self, id: Loop, test: Value) {
        self.context.count(&VERSIONED, 1);
        let versions = self.editor.version_loop(id, test, Fallback::SlowPath);
        self.versions.insert(versions.tested, versions);
    }

    fn hoist_invariants(&mut self, root: Loop) {
        for id in inner_first(self.editor.loops(), root) {
            if !self.editor.view(id).is_slow_path() {
                Licm::default().run(self.editor, id, self.context);
            }
        }
    }

    fn split(&mut self, id: Loop) -> bool {
        let Some(view) = self.editor.loops().exists(id).then(|| self.editor.view(id)) else {
            return false;
        };
        let (site, Ok(copyable)) = (Site::of(view), copyable(view, self.threshold)) else {
            return false;
        };
        let Some((front, checks)) = split_before_checks(self.editor, &copyable) else {
            return false;
        };
        self.context.done(NAME, site, &Change::Split(checks));
        self.context.count(&REMOVED, checks);
        self.hoist_invariants(front);
        true
    }

    /// Takes lengths out of a loop under a test that no store changes them, with their checks.
    fn hoist_rows(&mut self, id: Loop) -> bool {
        let rows = self.editor.loops().exists(id).then(|| Rows::of(self.editor, id)).flatten();
        let Some(mut rows) = rows.filter(|it| it.next_load(self.editor).is_some()) else {
            return false;
        };
        if !self.versions.contains_key(&id) {
            let always = self.editor.constant(Constant::int(Int::from_bool(true)));
            self.version(id, always);
        }
        let is_tested = self.hoist_and_test(id, &mut rows);
        rows.release(self.editor);
        if is_tested {
            self.hoist_invariants(id);
        }
        true
    }

    /// Hoists one load after another. Returns whether it came as far as the test of all stores.
    fn hoist_and_test(&mut self, id: Loop, rows: &mut Rows) -> bool {
        for _ in 0..MOST_ROUNDS {
            let Some((load, earlier_stores)) = rows.next_load(self.editor) else { break };
            // Its address may come from an earlier load, which must not be stale.
            if !earlier_stores.is_empty()
                && !rows.is_empty()
                && !self.require_apart(id, rows, &earlier_stores)
            {
                return false;
            }
            rows.hoist(self.editor, load, &earlier_stores);
            self.decide(id);
        }
        self.require_apart(id, rows, &rows.stores(self.editor));
        true
    }

    /// Returns whether there is such a test. If not, the slow path always runs.
    fn require_apart(&mut self, id: Loop, rows: &Rows, stores: &[Inst]) -> bool {
        let test = rows.test(self.editor, stores);
        let outcome = match &test {
            Some(test) => test.emit(self.editor),
            None => self.editor.constant(Constant::int(Int::from_bool(false))),
        };
        self.require(id, outcome);
        test.is_some()
    }

    fn refuse(&mut self, refusals: Vec<(Loop, Refusal)>) {
        let function = self.editor.function();
        for (id, refusal) in refusals.into_iter().filter(|it| self.editor.loops().exists(it.0)) {
            let culprit = match refusal {
                Refusal::Irregular(inst) | Refusal::Reloaded(inst) | Refusal::Conditional(inst) => {
                    if !function.has_inst(inst) {
                        continue;
                    }
                    Some(Culprit {
                        target: None,
                        block: function.block_of(inst),
                        location: function.location(inst),
                    })
                }
                _ => None,
            };
            self.context.refused(
                NAME,
                Site { culprit, ..Site::of(self.editor.view(id)) },
                &refusal,
            );
        }
    }
}
