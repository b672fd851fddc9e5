//! Finds, from the uses of a value, the branches and assumptions that bear on it at a place.

use gyre_conditions::{Comparison, Split, predicate_implies, split};
use gyre_ir::{BinaryOp, Edge, Inst, Int, IntPredicate, Intrinsic, Op, Type, Value};
use smallvec::SmallVec;

use super::{LazyValues, Place};
use crate::{ConstantRange, Folder};

/// How many `and`, `or` and `not` may lie between a condition and its branch.
const MOST_JUNCTIONS: u32 = 3;
/// How many uses of one value are looked at.
const MOST_USES: usize = 40;
/// The most edges into a block, or out of a `switch`, that are gone through.
const MOST_EDGES: usize = 32;

/// What is known of one value at one place.
#[derive(Default)]
pub(super) struct Guards {
    /// Each `value predicate other` that holds.
    pub(super) relations: SmallVec<[(IntPredicate, Value); 4]>,
    /// What switches, accesses through it, and tests of the value plus a constant, leave.
    pub(super) range: Option<ConstantRange>,
}

impl Guards {
    /// The outcome of `value predicate other`, if a relation with `other` decides it.
    pub(super) fn outcome(&self, predicate: IntPredicate, other: Value) -> Option<bool> {
        let mut direct = self.relations.iter().filter(|it| it.1 == other);
        direct.find_map(|it| predicate_implies(it.0, predicate))
    }

    fn narrow(&mut self, range: Option<ConstantRange>) {
        self.range = ConstantRange::both(self.range.take(), range);
    }
}

impl LazyValues<'_> {
    pub(super) fn guards(&mut self, value: Value, place: Place) -> Guards {
        let (function, mut guards) = (self.function, Guards::default());
        if function.as_constant(value).is_some() {
            return guards;
        }
        for user in function.users(value).take(MOST_USES) {
            match (function.op(user), function.operands(user)) {
                _ if user == place.before && place.taken[0].is_none() => {}
                (Op::ICmp(_), _) => guards.relations.extend(self.relation(value, user, place)),
                (Op::Load(access), &[address]) | (Op::Store(access), &[_, address]) => {
                    let is_accessed = address == value
                        && !access.volatile
                        && guards.range.is_none()
                        && self.has_run(user, place);
                    if is_accessed && self.is_non_null_if_accessed(value, user) {
                        guards.range = Some(ConstantRange::single(Int::from_bool(true)));
                    }
                }
                (Op::Switch, _) => guards.narrow(self.cases_taken(user, place)),
                (Op::Binary(BinaryOp::Add), &[_, offset])
                    if let Some(offset) = function.as_int(offset) =>
                {
                    guards.narrow(
                        self.tested_range(user.value(), place).map(|it| it.shifted(&offset.neg())),
                    );
                }
                (Op::Cast(_), _)
                    if function.ty(user.value()) == Type::I1
                        && let Some(Split::Bit(_)) = split(function, user.value(), true)
                        && let Some(width) = function.ty(value).int_width() =>
                {
                    let bit = self.known_outcome(user.value(), place);
                    guards.narrow(bit.map(|it| ConstantRange::single(Int::new(width, it.into()))));
                }
                _ => {}
            }
        }
        guards
    }

    /// The outcome of a boolean on which, alone or with others, a branch or an assumption rests.
    pub(super) fn known_outcome(&mut self, condition: Value, place: Place) -> Option<bool> {
        self.outcome_within(condition, place, MOST_JUNCTIONS)
    }

    fn outcome_within(&mut self, condition: Value, place: Place, depth: u32) -> Option<bool> {
        let function = self.function;
        function.users(condition).take(MOST_USES).find_map(|user| match function.op(user) {
            _ if !self.step() => None,
            Op::Branch => {
                let mut edges = function.edges_from(function.block_of(user));
                edges.find(|&edge| self.has_taken(edge, place)).map(|edge| edge.index == 0)
            }
            Op::Call(_) => {
                let is_assumed = function.intrinsic(user) == Some(Intrinsic::Assume)
                    && function.operands(user)[1] == condition;
                (is_assumed && self.has_run(user, place)).then_some(true)
            }
            Op::Binary(_) | Op::Select if depth > 0 && function.ty(user.value()) == Type::I1 => {
                let whole = self.outcome_within(user.value(), place, depth - 1)?;
                match split(function, user.value(), whole)? {
                    Split::Both(first, second) if condition == first || condition == second => {
                        Some(whole)
                    }
                    Split::Not(inner) if inner == condition => Some(!whole),
                    _ => None,
                }
            }
            _ => None,
        })
    }

    /// What the outcome of `comparison`, if it is known, says of its operand `value`.
    fn relation(
        &mut self,
        value: Value,
        comparison: Inst,
        place: Place,
    ) -> Option<(IntPredicate, Value)> {
        let home = self.function.block_of(comparison);
        if place.taken[1].is_none() && !self.dominators.dominates(home, place.block) {
            return None;
        }
        let outcome = self.known_outcome(comparison.value(), place)?;
        let stated = Comparison::of(self.function, comparison.value())?;
        let known = if outcome { stated } else { stated.inverse() };
        let known = if known.left == value { known } else { known.swapped() };
        Some((known.predicate, known.right))
    }

    /// What the first use of `value` that is a decided comparison with a constant leaves of it.
    fn tested_range(&mut self, value: Value, place: Place) -> Option<ConstantRange> {
        let function = self.function;
        let mut tests =
            function.users(value).take(4).filter(|&it| matches!(function.op(it), Op::ICmp(_)));
        tests.find_map(|test| {
            let bound = function.as_int(function.operands(test)[1])?;
            ConstantRange::satisfying(self.relation(value, test, place)?.0, bound)
        })
    }

    /// The values that lead from `switch` to `place`.
    fn cases_taken(&mut self, switch: Inst, place: Place) -> Option<ConstantRange> {
        let (function, block) = (self.function, self.function.block_of(switch));
        let cases = function.operands(switch);
        let mut edge = place.taken.into_iter().flatten().find(|edge| edge.from == block);
        if edge.is_none()
            && cases.len() <= MOST_EDGES
            && self.dominators.dominates(block, place.block)
        {
            edge = function.edges_from(block).find(|&edge| self.has_taken(edge, place));
        }
        match edge?.index {
            0 => cases[1..].iter().take(MOST_EDGES).fold(None, |rest, &case| {
                let other = function
                    .as_int(case)
                    .and_then(|it| ConstantRange::satisfying(IntPredicate::Ne, it));
                ConstantRange::both(rest, other)
            }),
            index => function.as_int(cases[index as usize]).cloned().map(ConstantRange::single),
        }
    }

    /// Whether `edge` is how control last left its source, on every way to `place`.
    #[inline]
    fn has_taken(&self, edge: Edge, place: Place) -> bool {
        if let Some(taken) = place.taken.into_iter().flatten().find(|it| it.from == edge.from) {
            return taken == edge;
        }
        let (target, tree) = (self.function.target(edge), self.dominators);
        let edges = self.function.edges_into(target);
        let is_no_way_in = |&other: &Edge| other == edge || tree.dominates(target, other.from);
        tree.dominates(target, place.block)
            && (edges.len() == 1
                || edges.len() <= MOST_EDGES
                    && !tree.dominates(target, edge.from)
                    && edges.iter().all(is_no_way_in))
    }

    /// An access of no bytes may be at null.
    fn is_non_null_if_accessed(&self, address: Value, access: Inst) -> bool {
        let function = self.function;
        let moved = if matches!(function.op(access), Op::Store(_)) {
            function.operands(access)[0]
        } else {
            access.value()
        };
        let ty = function.ty(moved);
        (ty.is_pointer() || ty.is_float() || ty.int_width().is_some())
            && Folder::for_function(function).null_is_invalid(function.ty(address))
    }

    fn has_run(&self, inst: Inst, place: Place) -> bool {
        match self.function.block_of(inst) {
            block if block == place.block => self.function.precedes(inst, place.before),
            block => self.dominators.dominates(block, place.block),
        }
    }
}
