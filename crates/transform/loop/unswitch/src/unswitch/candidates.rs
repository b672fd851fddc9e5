//! The invariant tests in a loop, and what each outcome of one decides.

use gyre_conditions::{Split, find_in_parts, split};
use gyre_ir::{Block, Edge, Function, Op, Type, Value};
use gyre_loopinfo::LoopView;
use smallvec::SmallVec;

/// How many `and`, `or` and `not` may lie between an invariant part and its branch.
const MOST_JUNCTIONS: u32 = 4;
/// How many tests of one loop are weighed.
const MOST_CANDIDATES: usize = 12;

/// Something that is true in every iteration or in none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Test {
    /// This boolean is true.
    Boolean(Value),
    /// The `subject` of a `switch` is the constant `case`.
    Case { subject: Value, case: Value },
}

impl Test {
    /// The invariant value that it is about.
    pub(super) fn subject(self) -> Value {
        match self {
            Self::Boolean(subject) | Self::Case { subject, .. } => subject,
        }
    }

    /// The edge that `block` takes if the test has `outcome`.
    pub(super) fn known_edge(
        self,
        function: &Function,
        block: Block,
        outcome: bool,
    ) -> Option<Edge> {
        let terminator = function.terminator(block);
        match (self, function.op(terminator), function.operands(terminator)) {
            (Self::Boolean(subject), Op::Branch, &[condition]) => {
                let contradicts =
                    |part, needed| (part == subject && needed != outcome).then_some(());
                let is_impossible = |&whole: &bool| {
                    find_in_parts(function, condition, whole, MOST_JUNCTIONS, &contradicts)
                        .is_some()
                };
                [true, false]
                    .into_iter()
                    .find(is_impossible)
                    .map(|impossible| Edge::new(block, impossible.into()))
            }
            (Self::Case { subject, case }, Op::Switch, operands) if operands[0] == subject => {
                match outcome {
                    true => function.edge_for(block, case),
                    false => (operands[1..] == [case]).then_some(Edge::new(block, 0)),
                }
            }
            _ => None,
        }
    }

    /// Whether `edge` cannot be taken if the test fails, though its block still has a choice.
    pub(super) fn needs_success(self, function: &Function, edge: Edge) -> bool {
        let Self::Case { subject, case } = self else { return false };
        matches!(function.as_op(function.terminator(edge.from).value()), Some((Op::Switch, operands))
            if operands[0] == subject && operands[edge.index as usize] == case)
    }
}

/// The tests of a loop's own branches and switches, and of its selects if `with_selects`.
pub(super) fn candidates(view: LoopView, with_selects: bool) -> SmallVec<[Test; 4]> {
    let (function, mut found) = (view.function, SmallVec::new());
    for &block in view.forest.own_blocks(view.id) {
        let terminator = function.terminator(block);
        match (function.op(terminator), function.operands(terminator)) {
            (Op::Branch, &[condition]) => {
                add_parts(view, condition, MOST_JUNCTIONS, None, &mut found)
            }
            (Op::Switch, &[subject, ref cases @ ..]) if is_invariant(view, subject) => {
                for &case in cases {
                    add(Test::Case { subject, case }, &mut found);
                }
            }
            _ => {}
        }
        for inst in function.insts(block).take_while(|_| with_selects) {
            if let (Op::Select, &[condition, ..]) = (function.op(inst), function.operands(inst))
                && function.ty(condition) == Type::I1
                && function.ty(inst.value()) != Type::I1
                && is_invariant(view, condition)
            {
                add(Test::Boolean(condition), &mut found);
            }
        }
    }
    found
}

/// Adds the invariant parts of `condition` that can decide the branch alone. The parts above have
/// shown that only its having the outcome `needed` can be split.
fn add_parts(
    view: LoopView,
    condition: Value,
    depth: u32,
    needed: Option<bool>,
    found: &mut SmallVec<[Test; 4]>,
) {
    if is_invariant(view, condition) {
        return add(Test::Boolean(condition), found);
    }
    for outcome in [true, false]
        .into_iter()
        .filter(|&it| depth > 0 && needed.is_none_or(|needed| needed == it))
    {
        match split(view.function, condition, outcome) {
            Some(Split::Both(first, second)) => {
                add_parts(view, first, depth - 1, Some(outcome), found);
                add_parts(view, second, depth - 1, Some(outcome), found);
            }
            Some(Split::Not(inner)) => add_parts(view, inner, depth - 1, Some(!outcome), found),
            _ => {}
        }
    }
}

fn add(test: Test, found: &mut SmallVec<[Test; 4]>) {
    if found.len() < MOST_CANDIDATES && !found.contains(&test) {
        found.push(test);
    }
}

fn is_invariant(view: LoopView, value: Value) -> bool {
    view.is_invariant(value) && view.function.as_constant(value).is_none()
}
