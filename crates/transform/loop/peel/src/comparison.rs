//! Comparisons of an induction variable with a bound, which have one outcome once the induction
//! variable has passed it.

use std::cmp::Ordering;

use gyre_edit::{Edit, Editor};
use gyre_ir::IntPredicate::{self, Sge, Sle, Uge, Ule};
use gyre_ir::Signedness::{self, Signed, Unsigned};
use gyre_ir::{BinaryOp, Constant, Function, Inst, Int, Intrinsic, Op, Position, Type, Value};
use gyre_loop_copy::CopyableLoop;
use gyre_loopinfo::Loop;
use gyre_scev::{Affine, Claim, Expr, ProgramPoint, Scev, Term};

/// How many levels of `and` and `or` a condition is searched through.
const DEPTH: u32 = 4;
/// How many iterations are tried for the one on which the sides of an equality meet.
const MOST_TRIED: u32 = 64;

/// An `icmp`, minimum or maximum, read as `iv predicate bound`.
#[derive(Clone, Debug)]
pub(crate) struct Comparison {
    pub(crate) inst: Inst,
    /// For a minimum or maximum, this holds if it chooses the induction variable.
    pub(crate) predicate: IntPredicate,
    /// Whether the induction variable is the second operand.
    is_swapped: bool,
    pub(crate) iv: Expr,
    pub(crate) bound: Expr,
    start: Expr,
    pub(crate) step: Int,
    /// Its outcome after the iterations that settle it, if planning has already proven that.
    later: Option<bool>,
}

/// The comparisons that decide the loop's selects and its branches other than the latch's, and its
/// minima and maxima.
pub(crate) fn find(scev: &mut Scev, copyable: &CopyableLoop) -> Vec<Comparison> {
    let (function, mut insts) = (scev.function, Vec::new());
    for inst in scev.view(copyable.id).insts() {
        match function.op(inst) {
            Op::Branch if function.block_of(inst) == copyable.latch => {}
            Op::Branch | Op::Select => {
                gather(function, function.operands(inst)[0], DEPTH, &mut insts)
            }
            Op::Call(_) => insts.push(inst),
            _ => {}
        }
    }
    insts.sort_unstable();
    insts.dedup();
    insts.into_iter().filter_map(|inst| Comparison::of(scev, copyable.id, inst)).collect()
}

fn gather(function: &Function, condition: Value, depth: u32, found: &mut Vec<Inst>) {
    match function.as_op(condition).filter(|_| depth > 0 && function.ty(condition) == Type::I1) {
        Some((Op::ICmp(_), _)) => found.extend(function.as_inst(condition)),
        Some((Op::Binary(BinaryOp::And | BinaryOp::Or) | Op::Select, operands)) => {
            for &operand in operands.iter() {
                gather(function, operand, depth - 1, found);
            }
        }
        _ => {}
    }
}

/// The sides of an `icmp`, minimum or maximum, and when it is true or chooses the first.
fn sides(function: &Function, inst: Inst) -> Option<(IntPredicate, [Value; 2])> {
    if let (Op::ICmp(predicate), &[left, right]) = (function.op(inst), function.operands(inst)) {
        return Some((predicate, [left, right]));
    }
    let predicate = match function.intrinsic(inst)? {
        Intrinsic::SMin => Sle,
        Intrinsic::SMax => Sge,
        Intrinsic::UMin => Ule,
        Intrinsic::UMax => Uge,
        _ => return None,
    };
    Some((predicate, function.as_call(inst)?.arguments().try_into().ok()?))
}

impl Comparison {
    fn of(scev: &mut Scev, id: Loop, inst: Inst) -> Option<Self> {
        let (function, view) = (scev.function, scev.view(id));
        let (predicate, [left, right]) = sides(function, inst)?;
        let block = Some(function.block_of(inst)).filter(|&block| view.contains(block))?;
        let (left, right) = (scev.expr_in(left, block)?, scev.expr_in(right, block)?);
        let is_swapped = scev.is_invariant(left, id);
        let (iv, bound) = if is_swapped { (right, left) } else { (left, right) };
        let Affine { start, step } = scev.as_affine(iv, id)?;
        let step = scev.as_constant(step).filter(|_| scev.is_invariant(bound, id))?.clone();
        let is_choice = function.op(inst) != Op::ICmp(predicate);
        let predicate = if is_swapped && !is_choice { predicate.swapped() } else { predicate };
        let mut comparison =
            Self { inst, predicate, is_swapped, iv, bound, start, step, later: None };
        // At a tie either operand will do, so count that with the later iterations.
        if is_choice && !predicate.accepts(comparison.heading()) {
            comparison.predicate = predicate.inverse().swapped();
        }
        Some(comparison)
    }

    /// How the induction variable comes to compare with any bound.
    pub(crate) fn heading(&self) -> Ordering {
        if self.step.is_negative() { Ordering::Less } else { Ordering::Greater }
    }

    /// The predicate for "has reached" or, if `strictly`, "has passed".
    pub(crate) fn reached(&self, signedness: Signedness, strictly: bool) -> IntPredicate {
        let upward = if strictly { IntPredicate::Ugt } else { Uge }.with_signedness(signedness);
        if self.step.is_negative() { upward.swapped() } else { upward }
    }

    /// The predicate's signedness, or both for an equality.
    pub(crate) fn signednesses(&self) -> impl Iterator<Item = Signedness> + use<> {
        let own = self.predicate.signedness();
        [Unsigned, Signed].into_iter().filter(move |&it| own.is_none_or(|own| own == it))
    }

    pub(crate) fn point(&self) -> ProgramPoint {
        ProgramPoint::At(Position::Before(self.inst))
    }

    /// The induction variable and the bound, as the instruction has them now.
    pub(crate) fn operands(&self, function: &Function) -> [Value; 2] {
        self.operands_of(function, self.inst)
    }

    fn operands_of(&self, function: &Function, inst: Inst) -> [Value; 2] {
        let (_, [left, right]) = sides(function, inst).expect("it is still a comparison");
        if self.is_swapped { [right, left] } else { [left, right] }
    }

    /// After how many iterations, from one to `most`, the outcome should stay the same.
    pub(crate) fn iterations_to_settle(
        &mut self,
        scev: &mut Scev,
        id: Loop,
        most: u32,
    ) -> Option<u32> {
        let later = self.predicate.accepts(self.heading());
        if let Some(iteration) = self.only_equal_iteration(scev, id, most) {
            self.later = Some(later);
            return Some(iteration + 1);
        }
        let strictly = self.predicate.accepts(Ordering::Equal) != later;
        self.signednesses().find_map(|signedness| {
            let passed = self.reached(signedness, strictly);
            if !self.has_passed(scev, id, passed, most) {
                return None;
            }
            let count = first_where(most, |count| self.has_passed(scev, id, passed, count));
            let [iv, _] = self.operands(scev.function);
            let (predicate, left) = (self.reached(signedness, false), Term::Value(iv));
            let never_wraps = Claim { predicate, left, right: Term::Expr(self.start) };
            (count > 0 && scev.proves(never_wraps, self.point())).then_some(count)
        })
    }

    /// For `==` and `!=`, the one iteration on which the sides are equal, if it is below `most`.
    ///
    /// An odd step visits every value before any twice, and the loop must end before that.
    fn only_equal_iteration(&self, scev: &mut Scev, id: Loop, most: u32) -> Option<u32> {
        if self.predicate.signedness().is_some() || !self.step.bit(0) {
            return None;
        }
        let (width, gap) = (self.step.width(), scev.sub(self.bound, self.start));
        let gap = scev.as_constant(gap)?;
        let iteration = (0..most.min(MOST_TRIED))
            .find(|&it| self.step.mul(&Int::new(width, it.into())) == *gap)?;
        let count = scev.counts(id).total.max()?;
        (scev.width(count) <= width).then_some(iteration)
    }

    /// Whether `iv passed bound` holds on one iteration, if the induction variable does not wrap.
    fn has_passed(&self, scev: &mut Scev, id: Loop, passed: IntPredicate, iteration: u32) -> bool {
        let number = |it: &Int, signedness| it.to_i128(signedness);
        let travelled = number(&self.step, Signed).and_then(|it| it.checked_mul(iteration.into()));
        let (signedness, gap) =
            (passed.signedness().unwrap_or(Signed), scev.sub(self.bound, self.start));
        let distance = match (scev.as_constant(self.start), scev.as_constant(self.bound)) {
            (Some(start), Some(bound)) => number(bound, signedness)
                .zip(number(start, signedness))
                .and_then(|(bound, start)| bound.checked_sub(start)),
            _ => scev.as_constant(gap).and_then(|gap| number(gap, Signed)),
        };
        if let Some((travelled, distance)) = travelled.zip(distance) {
            return passed.accepts(travelled.cmp(&distance));
        } else if self.predicate.signedness().is_none() {
            // Such an equality is nearly always an iterator's test for its end.
            return false;
        }
        let moved = scev.constant(self.step.mul(&Int::new(self.step.width(), iteration.into())));
        let iv = scev.add(self.start, moved);
        scev.is_evident(Claim::exprs(passed, iv, self.bound), scev.entry_of(id))
    }

    /// The outcome on every iteration, if that can be proven.
    pub(crate) fn decide(&self, scev: &mut Scev) -> Option<bool> {
        let [iv, bound] = self.operands(scev.function);
        self.later.or_else(|| scev.decide(Claim::values(self.predicate, iv, bound), self.point()))
    }

    /// What `inst`, which is this comparison or a copy of it, is when it has this outcome.
    pub(crate) fn value<'m>(&self, edit: &mut impl Edit<'m>, inst: Inst, outcome: bool) -> Value {
        match edit.function().op(inst) {
            Op::ICmp(_) => edit.constant(Constant::bool(outcome)),
            _ => self.operands_of(edit.function(), inst)[usize::from(!outcome)],
        }
    }
}

/// The least number up to `most` for which `holds`, given that it does from there to `most`.
fn first_where(most: u32, mut holds: impl FnMut(u32) -> bool) -> u32 {
    let (mut low, mut high) = (0, most);
    while low < high {
        let middle = low + (high - low) / 2;
        (low, high) = if holds(middle) { (low, middle) } else { (middle + 1, high) };
    }
    high
}

/// Replaces those of `comparisons` that now have one outcome.
pub(crate) fn settle(editor: &mut Editor, comparisons: &[Comparison]) {
    let scev = &mut editor.scev();
    let left = comparisons.iter().filter(|it| scev.function.has_inst(it.inst)).collect::<Vec<_>>();
    let decided: Vec<_> = left.into_iter().filter_map(|it| Some((it, it.decide(scev)?))).collect();
    for (comparison, outcome) in decided {
        let value = comparison.value(editor, comparison.inst, outcome);
        editor.replace(comparison.inst, value);
    }
}
