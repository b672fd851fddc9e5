//! Chooses the test to unswitch on, by what its two versions of the loop would cost.

use std::fmt;

use gyre_cost::{Cost, size};
use gyre_edit::{Edit, Editor};
use gyre_ir::hash::{Map, Set};
use gyre_ir::{Block, Effects, Op};
use gyre_loopinfo::{Loop, LoopView};

use super::LoopUnswitch;
use super::candidates::{Test, candidates};
use crate::{Unfit, copyable, only_way_on};

/// The most code that may be copied on the way to an invariant exit, for speed and for size.
const WAY_OUT: Cost = Cost(40);
const WAY_OUT_FOR_SIZE: Cost = Cost(6);
/// How many times the threshold all the copies for a loop's tests may add together.
const MOST_COPIES: u64 = 8;
/// How many blocks from the header a test may be and still be seen to run whenever the loop does.
const MOST_BLOCKS: usize = 16;

/// What each kind of unswitching may add. `None` if it is off.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    way_out: Option<Cost>,
    copy: Option<Cost>,
}

impl Budget {
    pub(super) fn of(options: LoopUnswitch, is_for_speed: bool) -> Self {
        Self {
            way_out: options.is_trivial.then_some(if is_for_speed {
                WAY_OUT
            } else {
                WAY_OUT_FOR_SIZE
            }),
            copy: (options.is_nontrivial && is_for_speed).then_some(Cost(options.threshold)),
        }
    }
}

/// A test, and how the loop is versioned on it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choice {
    pub(super) test: Test,
    /// The outcome for which the copy runs. It is the smaller version.
    pub(super) copied: bool,
    /// Whether the loop branches on the test's subject whenever it is entered, so that it needs no `freeze`.
    pub(super) is_certain: bool,
    growth: Cost,
    /// Whether the copy is a loop too.
    repeats: bool,
}

#[derive(Clone, Copy, Debug, strum::AsRefStr)]
pub(super) enum Plan {
    Hoisted(Choice),
    Unswitched(Choice),
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hoisted(_) => write!(f, "moved the test of an invariant exit before the loop"),
            Self::Unswitched(choice) => write!(
                f,
                "copied the loop for each outcome of an invariant test, at a cost of {}",
                choice.growth.0
            ),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::AsRefStr)]
pub(super) enum Refusal {
    #[error("no test in the loop is invariant")]
    NothingInvariant,
    #[error(transparent)]
    Unfit(#[from] Unfit),
    #[error("the loop is the slow path of a run-time test")]
    SlowPath,
    #[error(
        "an invariant test needs a copy of the loop, which only `nontrivial` allows, and not for size"
    )]
    NeedsCopy,
    #[error("a copy of the loop would cost {0}, over the threshold of {1}")]
    TooLarge(u32, u32),
    #[error(
        "the loop has {0} invariant tests, and a copy for each outcome of them all would be too large"
    )]
    TooManyTests(usize),
}

pub(super) fn plan(editor: &Editor, id: Loop, budget: Budget) -> Result<Plan, Refusal> {
    let view = editor.view(id);
    let tests = candidates(view, budget.copy.is_some() && view.is_innermost());
    if tests.is_empty() {
        return Err(Refusal::NothingInvariant);
    } else if view.is_slow_path() {
        return Err(Refusal::SlowPath);
    }
    copyable(view)?;
    let function = editor.function();
    let size_of = |block| function.insts(block).map(|inst| size(function, inst)).sum();
    let sizes: Map<Block, Cost> = view.blocks().map(|block| (block, size_of(block))).collect();
    let choices: Vec<Choice> = tests.iter().map(|&test| weigh(view, test, &sizes)).collect();
    let exits = choices.iter().filter(|it| !it.repeats && Some(it.growth) <= budget.way_out);
    if let Some(&exit) = exits.min_by_key(|it| (!it.is_certain, it.growth)) {
        return Ok(Plan::Hoisted(exit));
    }
    let threshold = budget.copy.ok_or(Refusal::NeedsCopy)?;
    let best = *choices.iter().min_by_key(|it| it.growth).expect("there is a test");
    // The cases of one switch exclude each other. Any other two tests double each other's copies.
    let subjects: Set<_> = tests.iter().map(|it| it.subject()).collect();
    let versions = |&subject| 1 + tests.iter().filter(|it| it.subject() == subject).count() as u64;
    let copies = subjects.iter().map(versions).product::<u64>() - 1;
    if best.growth > threshold {
        Err(Refusal::TooLarge(best.growth.0, threshold.0))
    } else if best.growth.max(Cost(4)).times(copies) > threshold.times(MOST_COPIES) {
        Err(Refusal::TooManyTests(tests.len()))
    } else {
        Ok(Plan::Unswitched(best))
    }
}

fn weigh(view: LoopView, test: Test, sizes: &Map<Block, Cost>) -> Choice {
    let [failing, holding] = [false, true].map(|outcome| Version::of(view, test, outcome, sizes));
    let whole: Cost = sizes.values().copied().sum();
    Choice {
        test,
        copied: holding < failing,
        is_certain: is_certain(view, test),
        growth: Cost((failing.size + holding.size).0.saturating_sub(whole.0)),
        repeats: failing.min(holding).repeats,
    }
}

/// What is left of a loop for one outcome of a test.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Version {
    repeats: bool,
    size: Cost,
}

impl Version {
    fn of(view: LoopView, test: Test, outcome: bool, sizes: &Map<Block, Cost>) -> Self {
        let (function, header) = (view.function, view.header());
        let (mut pending, mut seen) = (vec![header], gyre_ir::IdSet::default());
        let mut version = Self { repeats: false, size: Cost::FREE };
        while let Some(block) = pending.pop() {
            version.size += sizes[&block];
            let known = test.known_edge(function, block, outcome);
            let is_open = |&edge: &_| {
                known.map_or(outcome || !test.needs_success(function, edge), |it| it == edge)
            };
            for target in
                function.edges_from(block).filter(is_open).map(|edge| function.target(edge))
            {
                if target == header {
                    version.repeats = true;
                } else if view.contains(target) && seen.insert(target) {
                    pending.push(target);
                }
            }
        }
        version
    }
}

/// Whether control always gets from the header to a branch on the subject of `test`.
fn is_certain(view: LoopView, test: Test) -> bool {
    let function = view.function;
    let mut block = view.header();
    for _ in 0..MOST_BLOCKS {
        let terminator = function.terminator(block);
        if function.insts(block).any(|it| function.effects(it).intersects(Effects::INTERRUPT)) {
            return false;
        } else if function.op(terminator) != Op::Jump {
            return matches!(function.op(terminator), Op::Branch | Op::Switch)
                && function.operands(terminator)[0] == test.subject();
        }
        let Some(next) = only_way_on(view, block) else { return false };
        block = next;
    }
    false
}
