//! The one versioner: a loop runs only if a test passes, and a copy of it runs otherwise.
//!
//! ```text
//!                              preheader: br test
//!     preheader                 /              \
//!        |            =>     [loop]          fallback
//!     [loop]                    \               |
//!        |                       \           [copy]
//!      exit                       +--> exit <---+
//! ```
//!
//! The loop keeps its id, blocks and values, so what was planned for it stays good. A
//! [`RuntimeTest`] makes the test from conditions that an analysis has assumed.

use gyre_dependence::Condition;
use gyre_fold::is_never_undef_or_poison;
use gyre_ir::{
    BinaryOp, Block, Constant, Edge, Flags, Int, IntPredicate, MdKind, MdNode, MdOperand, Op,
    Position, Type, Value,
};
use gyre_loopinfo::{Loop, SLOW_PATH};
use gyre_scev::{Expr, Scev};

use crate::{
    BranchWeights, CopyEntry, CopyPlan, Edit, Editor, Expander, Part, Recipe, Reshape, Scope,
    Unexpandable,
};

/// How much more often a test is taken to pass than to fail.
const PASSES_PER_FAILURE: u64 = 127;

/// The planned code that decides whether all of some conditions hold. It is never poison.
#[derive(Clone, Debug)]
pub struct RuntimeTest {
    recipe: Recipe,
    /// `None` if there is no condition.
    outcome: Option<Part>,
}

impl RuntimeTest {
    /// Plans the test for the end of a loop's preheader, in about `budget` instructions at most.
    pub fn plan(
        scev: &mut Scev,
        id: Loop,
        conditions: &[Condition],
        budget: u32,
    ) -> Result<Self, Unexpandable> {
        let preheader = scev.view(id).preheader().ok_or(Unexpandable::Unavailable)?;
        let end = Position::Before(scev.function.terminator(preheader));
        let (mut expander, mut outcome) = (Expander::new(scev, end, budget), None);
        for &condition in conditions {
            let holds = expander.condition(condition)?;
            outcome = Some(match outcome {
                Some(so_far) => expander.logic(BinaryOp::And, so_far, holds)?,
                None => holds,
            });
        }
        Ok(Self { recipe: expander.finish(), outcome })
    }

    /// Roughly how many simple instructions it takes.
    pub fn cost(&self) -> u32 {
        self.recipe.cost()
    }

    /// Inserts it, and returns its outcome. What is invariant in outer loops goes before those.
    pub fn emit(&self, editor: &mut Editor) -> Value {
        match &self.outcome {
            Some(outcome) => editor.expand(&self.recipe, [outcome])[0],
            None => editor.constant(Constant::int(Int::from_bool(true))),
        }
    }
}

impl Expander<'_, '_> {
    /// Plans the outcome of a condition.
    pub fn condition(&mut self, condition: Condition) -> Result<Part, Unexpandable> {
        match condition {
            Condition::Compare(predicate, left, right) => self.compare(predicate, left, right),
            Condition::NoOverlap(a, b) => {
                let [below, above, a_is_whole, b_is_whole] =
                    [(a.end, b.start), (b.end, a.start), (a.start, a.end), (b.start, b.end)]
                        .map(|(low, high)| self.compare(IntPredicate::Ule, low, high));
                let are_apart = self.logic(BinaryOp::Or, below?, above?)?;
                let are_whole = self.logic(BinaryOp::And, a_is_whole?, b_is_whole?)?;
                self.logic(BinaryOp::And, are_apart, are_whole)
            }
        }
    }

    fn compare(
        &mut self,
        predicate: IntPredicate,
        left: Expr,
        right: Expr,
    ) -> Result<Part, Unexpandable> {
        let operands = [self.integer(left)?, self.integer(right)?];
        self.operation(Op::ICmp(predicate), Type::I1, &operands)
    }

    fn logic(&mut self, op: BinaryOp, left: Part, right: Part) -> Result<Part, Unexpandable> {
        self.operation(Op::Binary(op), Type::I1, &[left, right])
    }
}

/// What runs when the test fails.
#[derive(Clone, Copy)]
pub enum Fallback<'a> {
    /// A cold copy, whose loops are marked so that no pass grows them.
    SlowPath,
    /// A copy of equal standing. The function gives, for a block, the edge that its copy takes.
    Twin(&'a dyn Fn(Block) -> Option<Edge>),
}

/// A loop that has been versioned.
#[derive(Clone, Copy, Debug)]
pub struct Versions {
    /// The loop itself, which runs if the test passes.
    pub tested: Loop,
    /// The copy, unless it does not repeat.
    pub copy: Option<Loop>,
    /// The block that leads to the copy.
    fallback: Block,
}

impl Editor<'_> {
    /// Makes a loop run only if the boolean `test` holds, which is frozen if it has to be.
    ///
    /// The loop must be canonical, not convergent, and free of `gyre-cost`'s obstacles.
    pub fn version_loop(&mut self, id: Loop, test: Value, fallback: Fallback) -> Versions {
        let view = self.view(id);
        let (header, blocks) = (view.header(), view.ordered_blocks());
        let entering = view.preheader_edge().expect("the loop is canonical");
        let test = self.frozen_at_end(entering.from, test);
        let (block, copied_header) = self.reshape(Scope::Loop(id), |reshape| {
            let (known_edge, suffix): (&dyn Fn(Block) -> _, _) = match fallback {
                Fallback::SlowPath => (&|_| None, ".slow"),
                Fallback::Twin(known_edge) => (known_edge, ".twin"),
            };
            let plan = CopyPlan {
                blocks: &blocks,
                entry: CopyEntry::Loop,
                known_edge,
                suffix,
                before: None,
            };
            let block = reshape.new_block(None, header, ".fallback");
            let copies = reshape.copy_blocks(plan);
            reshape.terminate(block, Op::Jump, &[]);
            let edge = reshape.add_edge(block, header, |it, phi| it.phi_input(phi, entering));
            reshape.enter_copy(edge, &copies);
            reshape.branch_unless(entering.from, test, block);
            let copied_header = copies.entry();
            reshape.sweep(copies);
            (block, copied_header)
        });
        let copy = self.loops().headed_by(copied_header);
        if matches!(fallback, Fallback::SlowPath) {
            self.expect_to_pass(entering.from);
            let mut pending = Vec::from_iter(copy);
            while let Some(id) = pending.pop() {
                pending.extend(self.loops().children(Some(id)));
                self.mark_slow_path(id);
            }
        }
        Versions { tested: id, copy, fallback: block }
    }

    /// Adds a test at the end of the tested loop's preheader, with the same fallback.
    ///
    /// Nothing that has an effect may have been put between the first test and there.
    pub fn require(&mut self, versions: Versions, test: Value) {
        let preheader = self.view(versions.tested).preheader().expect("the loop is canonical");
        let test = self.frozen_at_end(preheader, test);
        let first_test = self.dominators().idom(versions.fallback).expect("a test leads to it");
        self.reshape(Scope::Stretch(first_test, versions.tested), |reshape| {
            reshape.branch_unless(preheader, test, versions.fallback);
        });
        self.expect_to_pass(preheader);
    }

    /// Runs new code in place of some loops in a row if `test` holds, and else those loops.
    ///
    /// `build` fills the block that it is given, and returns the one in which the new code ends. The
    /// last loop must leave by `exit` alone, and nothing after it may use a value of the loops.
    pub fn bypass_loops(
        &mut self,
        first: Loop,
        exit: Edge,
        test: Value,
        build: impl FnOnce(&mut Reshape, Block) -> Block,
    ) {
        let view = self.view(first);
        let (header, preheader) = (view.header(), view.preheader().expect("the loop is canonical"));
        let last = self.loops().loop_of(exit.from).expect("it leaves a loop");
        let test = self.frozen_at_end(preheader, test);
        self.reshape(Scope::Stretch(preheader, last), |reshape| {
            let start = reshape.new_block(Some(header), header, ".new");
            let (end, after) = (build(reshape, start), reshape.function().target(exit));
            reshape.terminate(end, Op::Jump, &[]);
            reshape.add_edge(end, after, |function, phi| function.phi_input(phi, exit));
            reshape.branch_unless(preheader, test, start);
            reshape.swap_successors(preheader);
            if let Some(edge) = reshape.function().constant_edge(preheader) {
                reshape.fold_to(edge);
            }
        });
    }

    fn frozen_at_end(&mut self, block: Block, test: Value) -> Value {
        if is_never_undef_or_poison(self.function(), test) {
            return test;
        }
        let end = Position::Before(self.function().terminator(block));
        self.insert(end, Op::Freeze, Flags::empty(), Type::I1, &[test]).value()
    }

    /// Weights the branch that ends `block` as one that seldom takes its second edge.
    pub fn expect_to_pass(&mut self, block: Block) {
        let weights = BranchWeights { weights: [PASSES_PER_FAILURE, 1].into(), is_expected: true };
        self.set_branch_weights(self.function().terminator(block), &weights);
    }

    /// Marks a loop so that no pass grows it. It keeps its source locations and its promise of
    /// progress, and loses its pragmas.
    pub fn mark_slow_path(&mut self, id: Loop) {
        let (function, view) = (self.function(), self.view(id));
        let is_kept = |operand: &&MdOperand| {
            let node = operand.as_node().and_then(|it| function.node(it));
            node.is_some_and(|it| it.tag().is_none_or(|tag| tag == b"llvm.loop.mustprogress"))
        };
        let old = view.metadata().and_then(|it| function.node(it));
        let mut kept: Vec<MdOperand> = old
            .iter()
            .flat_map(|it| it.operands().iter().skip(1))
            .filter(is_kept)
            .cloned()
            .collect();
        let latches: Vec<Block> = view.back_edges().map(|edge| edge.from).collect();
        let operands = vec![MdOperand::String(SLOW_PATH.as_bytes().into())];
        kept.push(MdOperand::Node(self.add_node(|_| MdNode::Tuple { distinct: false, operands })));
        let node = self.add_node(|own| {
            kept.insert(0, MdOperand::Node(own));
            MdNode::Tuple { distinct: true, operands: kept }
        });
        for latch in latches {
            self.set_attachment(self.function().terminator(latch), MdKind::Loop, Some(node));
        }
    }
}

impl Reshape<'_, '_> {
    /// Turns the jump that ends `block` into a branch, which goes to `otherwise` if `test` fails.
    pub fn branch_unless(&mut self, block: Block, test: Value, otherwise: Block) {
        let jump = self.function().terminator(block);
        let function = self.body.change();
        function.set_op(jump, Op::Branch);
        function.push_operand(jump, test);
        self.add_edge(block, otherwise, |_, _| unreachable!("a fallback has no phis"));
    }
}
