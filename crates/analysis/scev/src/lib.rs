//! Scalar evolution: closed forms for integers and pointers, proofs about them, and trip counts.
//!
//! Five layers, each a folder, each built on those before it:
//!
//! - `expr`: an [`Expr`] is immutable, interned, and plain wrapping arithmetic with no flags.
//! - `simplify`: extension, division, minimum and maximum, which fold by what is known of ranges.
//! - `value`: the expression of a value. *A value is either poison or equal to its expression.* A
//!   pointer's is its address.
//! - `proof`: comparisons become linear inequalities over the integers, and one budgeted search
//!   decides them from ranges, dominating conditions, exit counts and induction.
//! - `count`: how often each exit lets the loop go on.
//!
//! The subject is circular, since `zext i` has a closed form only if `i` does not wrap, which its
//! loop's count may show. So a few named questions go to a later layer: `tests/layers.rs` lists them
//! and refuses any other, and `memo` breaks the circles that they make.
//!
//! Flags such as `nsw` never become part of an expression, which other values share. They are read
//! from the instruction, and only where its being poison would not matter: in a question about
//! that very value, or in a condition that has been branched on.
//!
//! All work is on demand and bounded by the steps in `budget`. Out of budget means unknown.

mod budget;
mod check;
mod count;
mod expr;
mod memo;
mod proof;
mod simplify;
mod value;

use std::rc::Rc;

use gyre_domtree::DomTree;
use gyre_ir::hash::Set;
use gyre_ir::{Block, Function, Inst, Signedness, Value};
use gyre_loopinfo::{Loop, LoopForest, LoopView};

pub use check::{Mismatch, Table};
pub use count::{ExitCount, LoopCounts, LoopEffects, Uncounted};
pub use expr::{Affine, Division, Expr, MinMax, Node};
pub use gyre_conditions::checked_arithmetic;
pub use proof::{Claim, Effort, Interval, ProgramPoint, Term};
pub use value::{InductionVariable, NoWrap};

use check::Audit;
use memo::{Memo, Progress};

/// What has been worked out about one function. `gyre-edit` owns it and empties it after edits.
#[derive(Default)]
pub struct Cache {
    nodes: expr::Nodes,
    progress: Progress,
    audit: Audit,
    exprs: Memo<Value, Expr>,
    /// The values whose expressions have been asked for, oldest first.
    seen: Vec<(Expr, Value)>,
    induction_variables: Memo<Inst, Option<InductionVariable>>,
    flag_induction_variables: Memo<Inst, Option<InductionVariable>>,
    back_edges: Memo<Loop, Rc<value::BackEdge>>,
    ranges: Memo<Expr, [Interval; 2]>,
    forms: Memo<(Expr, Signedness), proof::Linear>,
    no_wrap: Memo<(Expr, Signedness), bool>,
    sources: Memo<Block, Rc<[proof::MaskedSource]>>,
    inequalities: Memo<proof::ConditionSource, Rc<proof::Inequalities>>,
    rules: Memo<(proof::Atom, proof::Side), Rc<proof::AtomBounds>>,
    failed_goals: proof::FailedGoals,
    most_iterations: Memo<Loop, Option<i128>>,
    exit_counts: Memo<(Loop, Block), ExitCount>,
    iteration_bounds: Memo<Loop, Rc<[Expr]>>,
    loop_counts: Memo<Loop, Rc<LoopCounts>>,
    loop_effects: Memo<Loop, LoopEffects>,
    /// The values that [`Scev::forbid_freezing`] has noted.
    unfreezable: Set<Value>,
}

impl Cache {
    /// Forgets every conclusion. Expressions stay valid, as far as the values in them do.
    pub fn forget(&mut self) {
        self.progress = Progress::default();
        self.exprs.clear();
        self.seen.clear();
        self.induction_variables.clear();
        self.flag_induction_variables.clear();
        self.back_edges.clear();
        self.ranges.clear();
        self.no_wrap.clear();
        self.forms.clear();
        self.sources.clear();
        self.inequalities.clear();
        self.rules.clear();
        self.failed_goals.clear();
        self.most_iterations.clear();
        self.exit_counts.clear();
        self.iteration_bounds.clear();
        self.loop_counts.clear();
        self.loop_effects.clear();
        self.unfreezable.clear();
    }

    /// Forgets everything, for another function.
    pub fn reset(&mut self) {
        self.forget();
        self.nodes.clear();
        self.audit = Audit::Off;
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
        let mut scev = Self { function, dominators, loops, cache };
        if scev.cache.audit == Audit::Passing {
            scev.audit();
        }
        scev
    }

    /// One loop, for questions about its shape.
    pub fn view(&self, id: Loop) -> LoopView<'a> {
        self.loops.view(self.function, id)
    }
}
