//! The inequalities that hold at a place, from the branches, assumptions and guards above it.
//!
//! Most conditions above a loop have nothing to do with a given question. So each is first given a
//! cheap mask of what it mentions, and is turned into inequalities only if a search touches that.

use std::rc::Rc;

use gyre_fold::Range;
use gyre_ir::IntPredicate::{self, Eq, Ne};
use gyre_ir::entity::Entity;
use gyre_ir::{BinaryOp, Block, Edge, Inst, Intrinsic, Op, Position, Signedness, Value};
use gyre_loopinfo::Loop;

use super::{Atom, Claim, Interval, Linear, Place, Term};
use crate::conditions::{Knowledge, Test};
use crate::expr::Multiples;
use crate::{Expr, Node, Scev, checked_arithmetic};

/// How many dominators of a place are looked at.
const FARTHEST: usize = 48;
/// How many instructions of one block are searched for assumptions.
const LONGEST: usize = 512;

/// A form that is at least zero, provided that another is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Bound {
    pub(crate) form: Linear,
    pub(crate) proviso: Option<Linear>,
    /// It holds only if this is not poison, so it may eliminate this and must not bring it in.
    pub(crate) subject: Option<Expr>,
}

impl From<Linear> for Bound {
    fn from(form: Linear) -> Self {
        Self { form: form.tightened(), proviso: None, subject: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    Edge(Edge),
    Condition(Value, bool),
}

/// A source, with one bit for each value or loop that its facts may mention.
pub(crate) type Marked = (u64, Source);

fn value_bit(value: Value) -> u64 {
    1 << (value.index() % 59)
}

fn loop_bit(id: Loop) -> u64 {
    1 << (59 + id.index() % 5)
}

impl Scev<'_> {
    pub(crate) fn sources_at(&mut self, place: Place) -> Vec<Marked> {
        let block = place.block(self.function);
        let mut sources = Vec::new();
        let last = match place {
            Place::At(Position::Start(_)) => None,
            Place::At(Position::Before(inst)) => self.function.previous_inst(inst),
            Place::At(Position::After(inst)) => Some(inst),
            Place::At(Position::End(_)) | Place::Along(_) => self.function.last_inst(block),
        };
        if let Place::Along(edge) = place {
            sources.extend(self.mark_edge(edge));
        }
        self.add_assumptions(last, &mut sources);
        let above =
            self.remember(|cache| &mut cache.sources, block, |scev| scev.sources_above(block));
        sources.extend(above.iter().flat_map(|above| above.iter()));
        sources
    }

    fn sources_above(&self, block: Block) -> Rc<[Marked]> {
        let (learner, mut sources) = (self.learner(), Vec::new());
        for below in self.dominators.ancestors(block).take(FARTHEST) {
            sources.extend(learner.only_way_in(below).and_then(|edge| self.mark_edge(edge)));
            self.add_assumptions(
                self.dominators.idom(below).and_then(|it| self.function.last_inst(it)),
                &mut sources,
            );
        }
        sources.into()
    }

    /// Adds the conditions that are assumed or guarded at `last` or before it in its block.
    fn add_assumptions(&self, last: Option<Inst>, sources: &mut Vec<Marked>) {
        const KINDS: [Intrinsic; 2] = [Intrinsic::Assume, Intrinsic::Guard];
        let function = self.function;
        if !KINDS.iter().any(|&kind| function.module().may_call(kind)) {
            return;
        }
        let backward = std::iter::successors(last, |&inst| function.previous_inst(inst));
        let insts = backward.filter(|&inst| !function.op(inst).is_debug()).take(LONGEST);
        for inst in insts.filter(|&it| matches!(function.op(it), Op::Call(_))) {
            if function.intrinsic(inst).is_some_and(|it| KINDS.contains(&it)) {
                sources.push(self.mark(function.operands(inst)[1], true));
            }
        }
    }

    pub(crate) fn mark(&self, condition: Value, outcome: bool) -> Marked {
        (self.mask_of_value(condition, 6), Source::Condition(condition, outcome))
    }

    pub(crate) fn mark_edge(&self, edge: Edge) -> Option<Marked> {
        let terminator = self.function.terminator(edge.from);
        let is_conditional = matches!(self.function.op(terminator), Op::Branch | Op::Switch);
        is_conditional.then(|| {
            (self.mask_of_value(self.function.operands(terminator)[0], 6), Source::Edge(edge))
        })
    }

    fn mask_of_value(&self, value: Value, depth: u32) -> u64 {
        let function = self.function;
        let Some(inst) = function.as_inst(value).filter(|_| depth > 0) else {
            return if function.as_int(value).is_some() { 0 } else { value_bit(value) };
        };
        let inner = |operands: &[Value]| {
            operands.iter().take(4).fold(0, |mask, &it| mask | self.mask_of_value(it, depth - 1))
        };
        let operands = function.operands(inst);
        let has_constant = || operands.iter().take(8).any(|&it| function.as_int(it).is_some());
        value_bit(value)
            | match (function.op(inst), self.loops.headed_by(function.block_of(inst))) {
                (Op::Phi, Some(id)) => loop_bit(id) | inner(self.start_of(inst).as_slice()),
                // A test of a flag brings in the conditions under which it was set.
                (Op::Phi, None) if depth > 3 && has_constant() => u64::MAX,
                (Op::Phi, None) if operands.len() == 1 => inner(operands),
                (Op::Phi | Op::Load(_), _) => 0,
                (Op::Call(_), _) if function.intrinsic(inst).is_none() => 0,
                _ => inner(operands),
            }
    }

    pub(crate) fn mask_of_atom(&self, atom: Atom) -> u64 {
        let mut mask = 0;
        match atom {
            Atom::Iteration(id) => mask = loop_bit(id),
            Atom::Value(expr, _) => {
                self.any_node(expr, &mut |node| {
                    mask |= match *node {
                        Node::Unknown(value) => value_bit(value),
                        Node::Recurrence { id, .. } => loop_bit(id),
                        _ => 0,
                    };
                    false
                });
            }
        }
        mask
    }

    fn knowledge_of(&self, source: Source) -> Knowledge {
        let mut learner = self.learner();
        match source {
            Source::Edge(edge) => learner.edge(edge),
            Source::Condition(condition, outcome) => learner.condition(condition, outcome),
        }
        learner.knowledge
    }

    pub(crate) fn facts(&mut self, source: Source) -> Option<Rc<[Bound]>> {
        self.remember(
            |cache| &mut cache.facts,
            source,
            |scev| scev.bounds_of(&scev.knowledge_of(source)).into(),
        )
    }

    pub(crate) fn bounds_of(&mut self, knowledge: &Knowledge) -> Vec<Bound> {
        let (function, mut bounds) = (self.function, Vec::new());
        for test in &knowledge.tests {
            self.add_test(test, knowledge, &mut bounds);
        }
        for way in knowledge.ways() {
            for phi in function.phis(function.target(way)).take(8) {
                // Nothing says that these are not poison, so their flags must not be read.
                let mut expr = |value| self.expr(value).filter(|&it| self.width(it) > 1);
                if let Some((own, input)) =
                    expr(phi.value()).zip(expr(function.phi_input(phi, way)))
                {
                    let first = bounds.len();
                    self.add_bounds(Claim::exprs(Eq, own, input), knowledge, &mut bounds);
                    bounds[first..].iter_mut().for_each(|bound| bound.subject = Some(own));
                }
            }
        }
        bounds
    }

    fn add_test(
        &mut self,
        test: &Test,
        knowledge: &Knowledge,
        bounds: &mut Vec<Bound>,
    ) -> Option<()> {
        if let Test::Fits(call) = *test {
            let (op, reading, operands) = checked_arithmetic(self.function, call.value())?;
            bounds.extend(self.margins(op, reading, operands, knowledge)?.map(Bound::from));
            return Some(());
        }
        let claim = self.claim_of(test)?;
        self.add_bounds(claim, knowledge, bounds)
    }

    pub(crate) fn claim_of(&mut self, test: &Test) -> Option<Claim> {
        match *test {
            Test::Compare(predicate, left, right) => Some(Claim::values(predicate, left, right)),
            Test::CompareConstant(predicate, left, ref right) => Some(Claim {
                predicate,
                left: Term::Value(left),
                right: Term::Expr(self.constant(right.clone())),
            }),
            Test::Fits(_) | Test::False => None,
        }
    }

    pub(crate) fn add_bounds(
        &mut self,
        claim: Claim,
        knowledge: &Knowledge,
        bounds: &mut Vec<Bound>,
    ) -> Option<()> {
        if claim.predicate.signedness().is_some() {
            bounds.push(self.gap(claim, knowledge)?.into());
            return self.add_window(claim, knowledge, bounds);
        }
        for predicate in
            [IntPredicate::Ule, IntPredicate::Uge, IntPredicate::Sle, IntPredicate::Sge]
        {
            let gap = self.gap(Claim { predicate, ..claim }, knowledge)?;
            let bound = match claim.predicate {
                // Two that differ, of which one is not the greater, are at least one apart.
                Ne => Bound { proviso: Some(gap.clone()), ..gap.offset(-1)?.into() },
                _ => gap.into(),
            };
            bounds.extend((!bounds.contains(&bound)).then_some(bound));
        }
        Some(())
    }

    /// `x + c <u k` is how a range check `-c <= x < k - c` is usually written.
    fn add_window(
        &mut self,
        claim: Claim,
        knowledge: &Knowledge,
        bounds: &mut Vec<Bound>,
    ) -> Option<()> {
        let (Term::Value(sum), Term::Expr(limit)) = (claim.left, claim.right) else { return None };
        let (Op::Binary(BinaryOp::Add), &[value, amount]) = self.function.as_op(sum)? else {
            return None;
        };
        let allowed = Range::satisfying(claim.predicate, self.as_constant(limit)?)?;
        let allowed = allowed.shifted(&self.function.as_int(amount)?.neg());
        for reading in Signedness::ALL {
            let form = self.form(Term::Value(value), reading, knowledge)?;
            let (low, high) =
                (allowed.min(reading).to_i128(reading)?, allowed.max(reading).to_i128(reading)?);
            if Interval::of_type(self.width(limit), reading)? != (Interval { low, high }) {
                bounds.extend([form.offset(-low)?, form.times(-1)?.offset(high)?].map(Bound::from));
            }
        }
        Some(())
    }

    /// Runs `ask` with what the conditions at `place` say about divisibility.
    pub(crate) fn with_multiples<T>(
        &mut self,
        place: Place,
        ask: impl FnOnce(&mut Self, Multiples) -> T,
    ) -> T {
        let mut multiples = Vec::new();
        for (_, source) in self.sources_at(place) {
            multiples.extend(
                self.knowledge_of(source).tests.iter().filter_map(|test| self.multiple_of(test)),
            );
        }
        ask(self, &multiples)
    }

    fn multiple_of(&mut self, test: &Test) -> Option<(Expr, u64)> {
        let Test::CompareConstant(Eq, remainder, zero) = test else { return None };
        let (Op::Binary(op), &[value, constant]) = self.function.as_op(*remainder)? else {
            return None;
        };
        let constant = self.function.as_int(constant).filter(|_| zero.is_zero())?;
        let divisor = match op {
            BinaryOp::URem => constant.to_u64()?,
            BinaryOp::SRem => 1u64.checked_shl(constant.trailing_zeros())?,
            BinaryOp::And => 1u64.checked_shl(constant.not().trailing_zeros())?,
            _ => return None,
        };
        Some((self.expr(value).filter(|_| divisor > 1)?, divisor))
    }
}
