//! Gathers the facts of edges and paths.
//!
//! A condition on a phi whose other inputs would fail it also says which edge control came by, and
//! so brings in the conditions of that edge. That sees through C's `a && b`, and through the
//! `Option` that a Rust iterator returns.

use gyre_domtree::DomTree;
use gyre_ir::IntPredicate::{self, Eq, Ne};
use gyre_ir::{Block, CastOp, Edge, Function, Int, Intrinsic, Op, Signedness, Value};
use gyre_loopinfo::LoopForest;
use smallvec::SmallVec;

use crate::{Comparison, Conditions, Fact, Split, split};

/// How many values one group of facts may be split at.
const MOST_STEPS: u32 = 96;
/// How many cases of a `switch` give facts, and how many inputs a phi may have to be seen through.
const MOST_CASES: usize = 8;

/// Builds [`Conditions`] from what it is told of the path that control has taken, in order.
pub struct Collector<'a> {
    function: &'a Function<'a>,
    dominators: &'a DomTree,
    loops: &'a LoopForest,
    steps: u32,
    conditions: Conditions,
}

impl<'a> Collector<'a> {
    /// Starts with nothing known.
    #[inline]
    pub fn new(function: &'a Function<'a>, dominators: &'a DomTree, loops: &'a LoopForest) -> Self {
        Self { function, dominators, loops, steps: 0, conditions: Conditions::default() }
    }

    /// Goes on from what is known at the end of another path.
    pub fn after(self, conditions: Conditions) -> Self {
        Self { conditions, ..self }
    }

    /// All that has been collected.
    #[inline]
    pub fn finish(self) -> Conditions {
        self.conditions
    }

    /// The only edge by which `block` is entered from blocks that it does not dominate.
    pub fn only_forward_edge(&self, block: Block) -> Option<Edge> {
        let headed = self.loops.headed_by(block);
        let is_forward =
            |edge: &&Edge| !headed.is_some_and(|id| self.loops.contains(id, edge.from));
        let mut edges = self.function.edges_into(block).iter().filter(is_forward);
        edges.next().copied().filter(|_| edges.next().is_none())
    }

    /// Learns that control has gone from the start of `top` to the start of `bottom`.
    pub fn path(&mut self, top: Block, bottom: Block) {
        let blocks = self.dominators.ancestors(bottom).take_while(|&block| block != top);
        let blocks: SmallVec<[Block; 8]> = blocks.take(MOST_STEPS as usize / 2).collect();
        self.conditions.is_partial |=
            blocks.last().is_some_and(|&last| self.dominators.idom(last) != Some(top));
        for &block in blocks.iter().rev() {
            self.conditions.is_partial |= self.function.edges_into(block).len() != 1;
            if let Some(edge) = self.only_forward_edge(block) {
                self.edge(edge);
            }
        }
    }

    /// Starts a group of facts with a budget and an `is_partial` of its own. Returns how many came before.
    pub fn begin_group(&mut self) -> usize {
        (self.steps, self.conditions.is_partial) = (0, false);
        self.conditions.facts.len()
    }

    /// Learns that control has taken `edge`.
    pub fn edge(&mut self, edge: Edge) {
        self.any_edge(edge.from, |other| other == edge);
    }

    /// Learns that `block` has taken one of the edges that `is_taken` picks.
    pub fn any_edge(&mut self, block: Block, is_taken: impl Fn(Edge) -> bool) {
        let (function, terminator) = (self.function, self.function.terminator(block));
        let (operands, takes_first) =
            (function.operands(terminator), is_taken(Edge::new(block, 0)));
        let mut others =
            function.edges_from(block).skip(1).filter(|&edge| is_taken(edge) != takes_first);
        match function.op(terminator) {
            Op::Jump if takes_first => {}
            Op::Switch if operands.len() > MOST_CASES * 8 => self.conditions.is_partial = true,
            _ if takes_first && others.clone().next().is_none() => {}
            Op::Branch => self.condition(operands[0], takes_first),
            Op::Switch if takes_first || others.clone().count() == 1 => {
                for case in others
                    .by_ref()
                    .take(MOST_CASES)
                    .filter_map(|edge| function.as_int(operands[edge.index as usize]))
                {
                    self.compare(if takes_first { Ne } else { Eq }, operands[0], case.clone());
                }
                self.conditions.is_partial |= others.next().is_some();
            }
            _ => self.conditions.is_partial = true,
        }
    }

    /// Learns that a scalar boolean has this outcome, as after `llvm.assume`.
    pub fn condition(&mut self, condition: Value, outcome: bool) {
        self.compare(Eq, condition, Int::from_bool(outcome));
    }

    /// Learns that `value predicate constant` holds.
    pub fn compare(&mut self, predicate: IntPredicate, value: Value, constant: Int) {
        self.steps += 1;
        let value = self.conditions.resolve(self.function, value);
        let known = self
            .function
            .as_int(value)
            .cloned()
            .or_else(|| self.conditions.outcome(value).map(Int::from_bool));
        if let Some(known) = known {
            if !predicate.holds(&known, &constant) {
                self.conditions.facts.push(Fact::False);
            }
            return;
        }
        let accepts = |outcome| predicate.holds(&Int::from_bool(outcome), &constant);
        let outcome =
            (constant.width() == 1 && accepts(true) != accepts(false)).then(|| accepts(true));
        let is_split = self.steps < MOST_STEPS
            && (outcome.is_some_and(|outcome| self.split_condition(value, outcome))
                || self.split_choice(predicate, value, &constant).is_some());
        let fact = match outcome {
            Some(outcome) => Fact::CompareConstant(Eq, value, Int::from_bool(outcome)),
            None => Fact::CompareConstant(predicate, value, constant),
        };
        if !is_split && !self.conditions.facts.contains(&fact) {
            self.conditions.facts.push(fact);
        }
        let count = self.conditions.facts.len() as u32;
        self.conditions.outcomes.extend(outcome.map(|outcome| (value, outcome, count)));
    }

    fn compare_values(&mut self, predicate: IntPredicate, left: Value, right: Value) {
        match (self.function.as_int(left), self.function.as_int(right)) {
            (_, Some(constant)) => self.compare(predicate, left, constant.clone()),
            (Some(constant), _) => self.compare(predicate.swapped(), right, constant.clone()),
            _ => self.conditions.facts.push(Fact::Compare(predicate, left, right)),
        }
    }

    /// Returns whether `condition` was replaced by simpler facts that mean the same.
    fn split_condition(&mut self, condition: Value, outcome: bool) -> bool {
        let Some(parts) = split(self.function, condition, outcome) else { return false };
        match parts {
            Split::Compare(Comparison { predicate, left, right }) => {
                self.compare_values(predicate, left, right)
            }
            Split::Both(first, second) => {
                self.condition(first, outcome);
                self.condition(second, outcome);
            }
            Split::Not(inner) => self.condition(inner, !outcome),
            Split::Bit(source) => {
                let width = self.function.ty(source).int_width().expect("a scalar is truncated");
                self.compare(if outcome { Ne } else { Eq }, source, Int::zero(width));
            }
            Split::NoOverflow(call) => self.conditions.facts.push(Fact::NoOverflow(call)),
        }
        true
    }

    /// Learns from a comparison that rules out all but one way of making `value`.
    fn split_choice(
        &mut self,
        predicate: IntPredicate,
        value: Value,
        constant: &Int,
    ) -> Option<()> {
        let (function, inst) = (self.function, self.function.as_inst(value)?);
        let accepts = |number| predicate.holds(&Int::from_i64(constant.width(), number), constant);
        let fails =
            |input: Value| function.as_int(input).is_some_and(|it| !predicate.holds(it, constant));
        let input = match (function.op(inst), function.operands(inst)) {
            (Op::Select, &[condition, yes, no]) if fails(yes) != fails(no) => {
                self.condition(condition, fails(no));
                if fails(no) { yes } else { no }
            }
            (Op::Phi, inputs)
                if inputs.len() <= MOST_CASES
                    && self.loops.headed_by(function.block_of(inst)).is_none() =>
            {
                let mut open = function.phi_inputs(inst).filter(|&(_, input)| !fails(input));
                let (edge, input) = open.next().filter(|_| open.next().is_none())?;
                self.enter_by(edge)?;
                input
            }
            (Op::Cast(CastOp::ZExt), &[source])
                if function.ty(source).int_width() == Some(1) && accepts(0) != accepts(1) =>
            {
                self.condition(source, accepts(1));
                return Some(());
            }
            (Op::Call(_), &[_, left, right]) => {
                let signedness = match function.intrinsic(inst)? {
                    Intrinsic::UCmp => Signedness::Unsigned,
                    Intrinsic::SCmp => Signedness::Signed,
                    _ => return None,
                };
                let agrees = |it: &&IntPredicate| {
                    [-1, 0, 1].into_iter().all(|n: i64| it.accepts(n.cmp(&0)) == accepts(n))
                };
                let relation = IntPredicate::ALL.iter().find(agrees)?.with_signedness(signedness);
                self.compare_values(relation, left, right);
                return Some(());
            }
            _ => return None,
        };
        self.compare(predicate, input, constant.clone());
        Some(())
    }

    /// Learns that a block was entered by `edge`, unless that edge leaves a loop.
    fn enter_by(&mut self, edge: Edge) -> Option<()> {
        let block = self.function.target(edge);
        let top =
            self.dominators.idom(block).filter(|_| self.dominators.is_reachable(edge.from))?;
        let home = self.loops.loop_of(block);
        if self.loops.loop_of(top) != home || self.loops.loop_of(edge.from) != home {
            return None;
        }
        self.path(top, edge.from);
        self.edge(edge);
        let count = self.conditions.facts.len() as u32;
        self.conditions.incoming.push((edge, count));
        Some(())
    }
}
