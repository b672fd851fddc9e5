//! Single facts, and the set of them that holds on a path.

use gyre_ir::{Edge, Function, Inst, Int, IntPredicate, Op, Value};
use smallvec::SmallVec;

/// How many selects and phis in a row [`Conditions::resolve`] looks through.
const MOST_CHOICES: u32 = 96;

/// Something that is true, and whose operands are not poison.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fact {
    /// A comparison of two values, neither of them an integer constant.
    Compare(IntPredicate, Value, Value),
    /// A comparison with an integer constant. A boolean that cannot be split is compared by `==`.
    CompareConstant(IntPredicate, Value, Int),
    /// This `with.overflow` call does not overflow.
    NoOverflow(Inst),
    /// A contradiction: the path is never taken.
    False,
}

/// What holds on some edge or path. A [`Collector`](crate::Collector) makes it.
#[derive(Clone, Debug, Default)]
pub struct Conditions {
    /// In the order in which the program evaluates them: a later one may be poison if an earlier fails.
    pub facts: SmallVec<[Fact; 4]>,
    /// Whether something was left out, so that the facts can all hold on another path too.
    pub is_partial: bool,
    /// Booleans with their outcomes, each with the number of facts that establish it.
    pub(crate) outcomes: SmallVec<[(Value, bool, u32); 8]>,
    /// The edges by which some joins were entered, each with the number of facts that establish it.
    pub(crate) incoming: SmallVec<[(Edge, u32); 2]>,
}

impl Conditions {
    /// What the first `count` facts establish.
    pub fn prefix(&self, count: usize) -> Self {
        // Both lists are in the order of their counts.
        let outcomes = self.outcomes.partition_point(|it| it.2 as usize <= count);
        let incoming = self.incoming.partition_point(|it| it.1 as usize <= count);
        Self {
            facts: self.facts[..count].into(),
            is_partial: self.is_partial,
            outcomes: SmallVec::from_slice(&self.outcomes[..outcomes]),
            incoming: SmallVec::from_slice(&self.incoming[..incoming]),
        }
    }

    /// The outcome of a boolean that was branched on, or that is part of one.
    #[inline]
    pub fn outcome(&self, condition: Value) -> Option<bool> {
        self.outcomes.iter().find(|it| it.0 == condition).map(|it| it.1)
    }

    /// How many booleans have a known [outcome](Self::outcome).
    pub fn outcome_count(&self) -> usize {
        self.outcomes.len()
    }

    /// The edges by which joins on the path are known to have been entered.
    #[inline]
    pub fn incoming_edges(&self) -> impl Iterator<Item = Edge> {
        self.incoming.iter().map(|it| it.0)
    }

    /// `value`, or what it stands for if it is a select or phi whose choice is known.
    #[inline]
    pub fn resolve(&self, function: &Function, value: Value) -> Value {
        let may_choose = function.as_inst(value).is_some_and(|inst| match function.op(inst) {
            Op::Select => !self.outcomes.is_empty(),
            Op::Phi => !self.incoming.is_empty(),
            _ => false,
        });
        if may_choose { self.follow_choices(function, value) } else { value }
    }

    #[inline(never)]
    fn follow_choices(&self, function: &Function, mut value: Value) -> Value {
        for _ in 0..MOST_CHOICES {
            let Some(chosen) = self.choice(function, value) else { break };
            value = chosen;
        }
        value
    }

    fn choice(&self, function: &Function, value: Value) -> Option<Value> {
        let inst = function.as_inst(value)?;
        match (function.op(inst), function.operands(inst)) {
            (Op::Select, &[condition, yes, no]) => {
                Some(if self.outcome(condition)? { yes } else { no })
            }
            (Op::Phi, _) => {
                let block = function.block_of(inst);
                let edge = self.incoming_edges().find(|&edge| function.target(edge) == block)?;
                Some(function.phi_input(inst, edge))
            }
            _ => None,
        }
    }
}
