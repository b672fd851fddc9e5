//! What taking an edge says: its condition, broken down into single comparisons.
//!
//! This reads instructions only. A condition on a phi whose other inputs would fail it also says
//! which way control came, and so brings in the conditions of that way. That sees through C's
//! `a && b` and through the `Option` that a Rust iterator returns.

use std::rc::Rc;

use gyre_domtree::DomTree;
use gyre_ir::IntPredicate::{self, Eq, Ne};
use gyre_ir::{
    BinaryOp, Block, CastOp, Edge, Flags, Function, Inst, Int, Intrinsic, Op, Signedness, Value,
};
use gyre_loopinfo::{Loop, LoopForest};
use smallvec::SmallVec;

use crate::Scev;
use crate::value::checked_arithmetic;

/// How many steps one piece of knowledge may take to build.
const MOST_STEPS: u32 = 96;
/// A `switch` with more cases says nothing on its default edge.
const MOST_CASES: usize = 8;

/// Something that is true, and not poison.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Test {
    Compare(IntPredicate, Value, Value),
    CompareConstant(IntPredicate, Value, Int),
    /// This `with.overflow` call does not overflow.
    Fits(Inst),
    /// It cannot be.
    False,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Knowledge {
    /// In the order in which the program evaluates them: a later one may be poison if an earlier fails.
    pub(crate) tests: SmallVec<[Test; 4]>,
    /// Conditions with their outcomes, each with the number of tests that establish it.
    outcomes: SmallVec<[(Value, bool, u32); 8]>,
    /// The edges by which some blocks were entered, likewise.
    ways: SmallVec<[(Edge, u32); 2]>,
    /// Whether the tests can all hold although what was learned from does not.
    pub(crate) is_partial: bool,
}

impl Knowledge {
    /// What the first `count` tests establish.
    pub(crate) fn prefix(&self, count: usize) -> Self {
        // Both lists are in the order of their counts.
        let outcomes = self.outcomes.partition_point(|it| it.2 as usize <= count);
        let ways = self.ways.partition_point(|it| it.1 as usize <= count);
        Self {
            tests: self.tests[..count].into(),
            outcomes: SmallVec::from_slice(&self.outcomes[..outcomes]),
            ways: SmallVec::from_slice(&self.ways[..ways]),
            is_partial: self.is_partial,
        }
    }

    pub(crate) fn outcome(&self, condition: Value) -> Option<bool> {
        self.outcomes.iter().find(|it| it.0 == condition).map(|it| it.1)
    }

    pub(crate) fn ways(&self) -> impl Iterator<Item = Edge> {
        self.ways.iter().map(|it| it.0)
    }

    /// Looks through the selects and phis whose choice is known.
    #[inline]
    pub(crate) fn resolve(&self, function: &Function, value: Value) -> Value {
        let may_choose = function.as_inst(value).is_some_and(|inst| match function.op(inst) {
            Op::Select => !self.outcomes.is_empty(),
            Op::Phi => !self.ways.is_empty(),
            _ => false,
        });
        if may_choose { self.follow_choices(function, value) } else { value }
    }

    #[inline(never)]
    fn follow_choices(&self, function: &Function, mut value: Value) -> Value {
        for _ in 0..MOST_STEPS {
            let chosen = function.as_inst(value).and_then(|inst| {
                match (function.op(inst), function.operands(inst)) {
                    (Op::Select, &[condition, yes, no]) => {
                        Some(if self.outcome(condition)? { yes } else { no })
                    }
                    (Op::Phi, _) => {
                        let way = self
                            .ways()
                            .find(|&way| function.target(way) == function.block_of(inst))?;
                        Some(function.phi_input(inst, way))
                    }
                    _ => None,
                }
            });
            match chosen {
                Some(chosen) => value = chosen,
                None => break,
            }
        }
        value
    }
}

/// What holds whenever a loop repeats.
#[derive(Default)]
pub(crate) struct BackEdge {
    pub(crate) knowledge: Knowledge,
    /// The test of a flag that the previous iteration sets, as in `while (!done)`, and what more
    /// holds on the back edge if the next iteration is going to pass that test.
    pub(crate) flag: Option<(Test, Knowledge)>,
}

pub(crate) struct Learner<'a> {
    function: &'a Function<'a>,
    dominators: &'a DomTree,
    loops: &'a LoopForest,
    steps: u32,
    pub(crate) knowledge: Knowledge,
}

impl<'a> Scev<'a> {
    pub(crate) fn learner(&self) -> Learner<'a> {
        let Self { function, dominators, loops, .. } = *self;
        Learner { function, dominators, loops, steps: 0, knowledge: Knowledge::default() }
    }

    pub(crate) fn back_edge(&mut self, id: Loop) -> Rc<BackEdge> {
        self.remember(|cache| &mut cache.back_edges, id, |scev| Rc::new(scev.learn_back_edge(id)))
            .unwrap_or_default()
    }

    /// The phi of the loop's header that `test` compares with a constant, if it is such a test.
    pub(crate) fn tested_phi(&self, test: &Test, id: Loop) -> Option<Inst> {
        let (function, &Test::CompareConstant(_, value, _)) = (self.function, test) else {
            return None;
        };
        function
            .as_inst(value)
            .filter(|&it| function.is_phi(it) && function.block_of(it) == self.loops.header(id))
    }

    /// The last block that every iteration passes on its way to a back edge.
    pub(crate) fn common_latch(&self, id: Loop) -> Block {
        let latches = self.view(id).back_edges().map(|edge| edge.from);
        latches
            .reduce(|a, b| self.dominators.common_dominator(a, b))
            .expect("a loop has a back edge")
    }

    fn learn_back_edge(&self, id: Loop) -> BackEdge {
        let (view, mut learner) = (self.view(id), self.learner());
        learner.way_down(view.header(), self.common_latch(id));
        let mut edges = view.back_edges();
        let Some(edge) = edges.next().filter(|_| edges.next().is_none()) else {
            return BackEdge { knowledge: learner.knowledge, flag: None };
        };
        learner.edge(edge);
        let knowledge = learner.knowledge;
        let flag = knowledge.tests.iter().find_map(|test| {
            let Test::CompareConstant(predicate, _, constant) = test else { return None };
            let phi = self.tested_phi(test, id)?;
            let passes = |edge| {
                self.function
                    .as_int(self.function.phi_input(phi, edge))
                    .is_some_and(|it| predicate.holds(it, constant))
            };
            view.entering_edges().all(passes).then_some(())?;
            let mut next = Learner { knowledge: knowledge.clone(), ..self.learner() };
            next.mark();
            next.compare(*predicate, self.function.phi_input(phi, edge), constant.clone());
            (next.knowledge.outcomes.len() > knowledge.outcomes.len())
                .then(|| (test.clone(), next.knowledge))
        });
        BackEdge { knowledge, flag }
    }
}

impl Learner<'_> {
    /// The only edge by which `block` is entered from blocks that it does not dominate.
    pub(crate) fn only_way_in(&self, block: Block) -> Option<Edge> {
        let headed = self.loops.headed_by(block);
        let is_forward =
            |edge: &&Edge| !headed.is_some_and(|id| self.loops.contains(id, edge.from));
        let mut edges = self.function.edges_into(block).iter().filter(is_forward);
        edges.next().copied().filter(|_| edges.next().is_none())
    }

    /// Learns that control has gone from the start of `top` to the start of `bottom`.
    pub(crate) fn way_down(&mut self, top: Block, bottom: Block) {
        let blocks = self.dominators.ancestors(bottom).take_while(|&block| block != top);
        let blocks: SmallVec<[Block; 8]> = blocks.take(MOST_STEPS as usize / 2).collect();
        self.knowledge.is_partial |=
            blocks.last().is_some_and(|&last| self.dominators.idom(last) != Some(top));
        for &block in blocks.iter().rev() {
            self.knowledge.is_partial |= self.function.edges_into(block).len() != 1;
            self.only_way_in(block).into_iter().for_each(|edge| self.edge(edge));
        }
    }

    /// Starts on a new thing to learn, and returns the number of tests that came before it.
    pub(crate) fn mark(&mut self) -> usize {
        (self.steps, self.knowledge.is_partial) = (0, false);
        self.knowledge.tests.len()
    }

    pub(crate) fn edge(&mut self, edge: Edge) {
        self.any_edge(edge.from, |other| other == edge);
    }

    /// Learns that `block` has taken one of the edges that `is_taken` picks.
    pub(crate) fn any_edge(&mut self, block: Block, is_taken: impl Fn(Edge) -> bool) {
        let (function, terminator) = (self.function, self.function.terminator(block));
        let (operands, takes_first) =
            (function.operands(terminator), is_taken(Edge::new(block, 0)));
        let mut others =
            function.edges_from(block).skip(1).filter(|&edge| is_taken(edge) != takes_first);
        match function.op(terminator) {
            Op::Jump if takes_first => {}
            Op::Switch if operands.len() > MOST_CASES * 8 => self.knowledge.is_partial = true,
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
                self.knowledge.is_partial |= others.next().is_some();
            }
            _ => self.knowledge.is_partial = true,
        }
    }

    pub(crate) fn condition(&mut self, condition: Value, outcome: bool) {
        self.compare(Eq, condition, Int::from_bool(outcome));
    }

    fn compare(&mut self, predicate: IntPredicate, value: Value, constant: Int) {
        self.steps += 1;
        let value = self.knowledge.resolve(self.function, value);
        let known = self
            .function
            .as_int(value)
            .cloned()
            .or_else(|| self.knowledge.outcome(value).map(Int::from_bool));
        if let Some(known) = known {
            return self
                .knowledge
                .tests
                .extend((!predicate.holds(&known, &constant)).then_some(Test::False));
        }
        let accepts = |outcome| predicate.holds(&Int::from_bool(outcome), &constant);
        let outcome =
            (constant.width() == 1 && accepts(true) != accepts(false)).then(|| accepts(true));
        let is_split = self.steps < MOST_STEPS
            && (outcome.is_some_and(|outcome| self.split_condition(value, outcome))
                || self.split(predicate, value, &constant).is_some());
        let test = match outcome {
            Some(outcome) => Test::CompareConstant(Eq, value, Int::from_bool(outcome)),
            None => Test::CompareConstant(predicate, value, constant),
        };
        if !is_split && !self.knowledge.tests.contains(&test) {
            self.knowledge.tests.push(test);
        }
        let count = self.knowledge.tests.len() as u32;
        self.knowledge.outcomes.extend(outcome.map(|outcome| (value, outcome, count)));
    }

    fn compare_values(&mut self, predicate: IntPredicate, left: Value, right: Value) {
        match (self.function.as_int(left), self.function.as_int(right)) {
            (_, Some(constant)) => self.compare(predicate, left, constant.clone()),
            (Some(constant), _) => self.compare(predicate.swapped(), right, constant.clone()),
            _ => self.knowledge.tests.push(Test::Compare(predicate, left, right)),
        }
    }

    /// Returns whether it learned simpler things that mean the same.
    fn split_condition(&mut self, condition: Value, outcome: bool) -> bool {
        let function = self.function;
        let Some(inst) = function.as_inst(condition) else { return false };
        let both = if outcome { BinaryOp::And } else { BinaryOp::Or };
        match (function.op(inst), function.operands(inst)) {
            (Op::ICmp(predicate), &[left, right]) => {
                self.compare_values(
                    if outcome { predicate } else { predicate.inverse() },
                    left,
                    right,
                );
            }
            (Op::Binary(op), &[left, right]) if op == both => {
                self.condition(left, outcome);
                self.condition(right, outcome);
            }
            (Op::Binary(BinaryOp::Xor), &[left, right])
                if function.as_int(right).is_some_and(Int::is_one) =>
            {
                self.condition(left, !outcome);
            }
            (Op::Cast(CastOp::Trunc), &[source]) if function.flags(inst).contains(Flags::NUW) => {
                let width = function.ty(source).int_width().expect("a scalar is truncated");
                self.compare(if outcome { Ne } else { Eq }, source, Int::zero(width));
            }
            (Op::ExtractValue(path), &[pair])
                if !outcome
                    && checked_arithmetic(function, pair).is_some()
                    && function.module().indices(path) == [1] =>
            {
                self.knowledge.tests.extend(function.as_inst(pair).map(Test::Fits));
            }
            _ => return false,
        }
        true
    }

    /// Learns from a comparison that rules out all but one way of making `value`.
    fn split(&mut self, predicate: IntPredicate, value: Value, constant: &Int) -> Option<()> {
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
                let (way, input) = open.next().filter(|_| open.next().is_none())?;
                self.way(way)?;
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

    /// Learns that a block was entered by `way`, unless that edge leaves a loop.
    fn way(&mut self, way: Edge) -> Option<()> {
        let block = self.function.target(way);
        let top = self.dominators.idom(block).filter(|_| self.dominators.is_reachable(way.from))?;
        let home = self.loops.loop_of(block);
        (self.loops.loop_of(top) == home && self.loops.loop_of(way.from) == home).then_some(())?;
        self.way_down(top, way.from);
        self.edge(way);
        let count = self.knowledge.tests.len() as u32;
        self.knowledge.ways.push((way, count));
        Some(())
    }
}
