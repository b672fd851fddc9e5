//! Scalar evolution: closed forms for integers and pointers, proofs about them, and trip counts.
//!
//! Three layers, each a folder:
//!
//! - `expr` and `value`: an [`Expr`] is immutable, interned, and plain wrapping arithmetic with no
//!   flags. *A value is either poison or equal to its expression.* A pointer's is its address.
//! - `proof`: comparisons become linear inequalities over the integers, and one budgeted search
//!   decides them from ranges, dominating conditions, exit counts and induction.
//! - `count`: how often each exit lets the loop go on.
//!
//! Flags such as `nsw` never become part of an expression, which other values share. They are read
//! from the instruction, and only where its being poison would not matter: in a question about
//! that very value, or in a condition that has been branched on.
//!
//! All work is on demand and bounded by steps. Out of budget means unknown.

mod check;
mod conditions;
mod count;
mod expr;
mod memo;
mod proof;
mod value;

use std::rc::Rc;

use gyre_domtree::DomTree;
use gyre_ir::hash::Set;
use gyre_ir::{Block, Function, Inst, Signedness, Value};
use gyre_loopinfo::{Loop, LoopForest, LoopView};

pub use check::Mismatch;
pub use count::{Behaviour, ExitCount, LoopCounts};
pub use expr::{Affine, Division, Expr, Extremum, Node};
pub use proof::{Claim, Effort, Interval, Place, Term};
pub use value::{Counter, NoWrap, checked_arithmetic};

use memo::{Memo, Progress};

/// What has been worked out about one function. `gyre-edit` owns it and empties it after edits.
#[derive(Default)]
pub struct Cache {
    nodes: expr::Nodes,
    progress: Progress,
    exprs: Memo<Value, Expr>,
    /// The values whose expressions have been asked for, oldest first.
    seen: Vec<(Expr, Value)>,
    counters: Memo<Inst, Option<Counter>>,
    running_counters: Memo<Inst, Option<Counter>>,
    back_edges: Memo<Loop, Rc<conditions::BackEdge>>,
    ranges: Memo<Expr, [Interval; 2]>,
    forms: Memo<(Expr, Signedness), proof::Linear>,
    steady: Memo<(Expr, Signedness), bool>,
    sources: Memo<Block, Rc<[proof::Marked]>>,
    facts: Memo<proof::Source, Rc<proof::Facts>>,
    rules: Memo<(proof::Atom, proof::Side), Rc<proof::Rules>>,
    dead_ends: proof::DeadEnds,
    most_iterations: Memo<Loop, Option<i128>>,
    exit_counts: Memo<(Loop, Block), ExitCount>,
    iteration_bounds: Memo<Loop, Rc<[Expr]>>,
    loop_counts: Memo<Loop, Rc<LoopCounts>>,
    behaviours: Memo<Loop, Behaviour>,
    /// The values that [`Scev::forbid_freezing`] has noted.
    unfreezable: Set<Value>,
}

impl Cache {
    /// Forgets every conclusion. Expressions stay valid, as far as the values in them do.
    pub fn forget(&mut self) {
        self.progress = Progress::default();
        self.exprs.clear();
        self.seen.clear();
        self.counters.clear();
        self.running_counters.clear();
        self.back_edges.clear();
        self.ranges.clear();
        self.steady.clear();
        self.forms.clear();
        self.sources.clear();
        self.facts.clear();
        self.rules.clear();
        self.dead_ends.clear();
        self.most_iterations.clear();
        self.exit_counts.clear();
        self.iteration_bounds.clear();
        self.loop_counts.clear();
        self.behaviours.clear();
        self.unfreezable.clear();
    }

    /// Forgets everything, for another function.
    pub fn reset(&mut self) {
        self.forget();
        self.nodes.clear();
    }
}

/// Answers questions about one function. Loops need not be in any particular form.
pub struct Scev<'a> {
    /// The function.
    pub function: &'a Function<'a>,
    /// Its dominator tree.
    pub dominators: &'a DomTree,
    /// Its loops.
    pub loops: &'a LoopForest,
    cache: &'a mut Cache,
}

impl<'a> Scev<'a> {
    /// `cache` must hold no conclusions from before the function last changed.
    pub fn new(
        function: &'a Function<'a>,
        dominators: &'a DomTree,
        loops: &'a LoopForest,
        cache: &'a mut Cache,
    ) -> Self {
        Self { function, dominators, loops, cache }
    }

    /// One loop, for questions about its shape.
    pub fn view(&self, id: Loop) -> LoopView<'a> {
        self.loops.view(self.function, id)
    }
}
