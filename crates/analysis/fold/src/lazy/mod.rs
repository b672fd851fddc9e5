//! What a value can be at one place, given the branches and assumptions on the way there.
//!
//! ```text
//!   a: br (n u< 100), b, out
//!   b: br (i u< n), c, out          in c, the uses of i lead to b's branch, so i u< n;
//!   c: j = i + 1                    the uses of n lead to a's, so n is in 0..=99;
//!      br (j u< 200), ...           then i is in 0..=98, and j in 1..=99
//! ```
//!
//! Conditions are found from the uses of a value, so nothing is built beforehand and nothing can be
//! stale. Each question has a budget of steps. As everywhere in this crate, an answer holds for each
//! value that `undef` may take, and unless the value is poison.

mod guards;
mod order;
mod ranges;

use gyre_domtree::DomTree;
use gyre_ir::{Block, Edge, Function, Inst, IntPredicate, Op, Value};

use crate::ConstantRange;

/// How many definitions and conditions deep a question looks.
const MOST_DEPTH: u32 = 5;
/// How many values and uses a question looks at in all.
const MOST_STEPS: u32 = 160;

/// A point in a function, and perhaps the way that control takes from there.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    before: Inst,
    block: Block,
    taken: [Option<Edge>; 2],
    /// Whether the phis of the blocks that `taken` leads to have their new values.
    has_entered: bool,
}

impl Place {
    /// Just before `inst` runs.
    #[inline]
    pub fn before(function: &Function, inst: Inst) -> Self {
        Self { before: inst, block: function.block_of(inst), taken: [None; 2], has_entered: false }
    }

    /// On `edge`, where a phi reads its input.
    #[inline]
    pub fn on(function: &Function, edge: Edge) -> Self {
        Self { taken: [Some(edge), None], ..Self::before(function, function.terminator(edge.from)) }
    }

    /// In the block that is reached by `first`, and then by `second` if there is one.
    ///
    /// Neither may lead to a block that dominates the source of `first`.
    #[inline]
    pub fn after(function: &Function, first: Edge, second: Option<Edge>) -> Self {
        Self { taken: [Some(first), second], has_entered: true, ..Self::on(function, first) }
    }
}

/// Answers questions about values at places. It is free to make.
pub struct LazyValues<'f> {
    function: &'f Function<'f>,
    dominators: &'f DomTree,
    steps: u32,
}

impl<'f> LazyValues<'f> {
    /// For a function with its current dominator tree.
    #[inline]
    pub fn new(function: &'f Function<'f>, dominators: &'f DomTree) -> Self {
        Self { function, dominators, steps: 0 }
    }

    /// A range that holds `value` at `place`. `None` unless it is a scalar integer.
    pub fn range(&mut self, value: Value, place: Place) -> Option<ConstantRange> {
        let width = self.function.ty(value).int_width()?;
        self.steps = MOST_STEPS;
        Some(self.bounds(value, place, MOST_DEPTH).unwrap_or_else(|| ConstantRange::full(width)))
    }

    /// The outcome of a scalar boolean at `place`, if it is always the same.
    pub fn outcome(&mut self, condition: Value, place: Place) -> Option<bool> {
        Some(!self.range(condition, place)?.as_single()?.is_zero())
    }

    /// The outcome of `left predicate right` at `place`, if it is always the same.
    pub fn compare(
        &mut self,
        predicate: IntPredicate,
        [left, right]: [Value; 2],
        place: Place,
    ) -> Option<bool> {
        self.steps = MOST_STEPS;
        self.decide(predicate, [left, right], place, MOST_DEPTH)
    }

    /// [`Self::compare`], from nothing but a branch or assumption on the same two operands.
    pub fn tested(
        &mut self,
        predicate: IntPredicate,
        [left, right]: [Value; 2],
        place: Place,
    ) -> Option<bool> {
        self.steps = MOST_STEPS;
        self.guards(left, place).outcome(predicate, right)
    }

    /// The edge that the `br` or `switch` of `block` takes, given that control is at `place`.
    pub fn edge_taken(&mut self, block: Block, place: Place) -> Option<Edge> {
        let function = self.function;
        let terminator = function.terminator(block);
        let (&condition, cases) = function.operands(terminator).split_first()?;
        let index = match function.op(terminator) {
            Op::Branch => usize::from(!self.outcome(condition, place)?),
            Op::Switch => {
                let range = self.range(condition, place).filter(|it| !it.is_full())?;
                let may_match =
                    |&case: &Value| function.as_int(case).is_none_or(|it| range.contains(it));
                match cases.iter().position(may_match) {
                    None => 0,
                    Some(index) => {
                        range.as_single().and(function.as_int(cases[index])).map(|_| index + 1)?
                    }
                }
            }
            _ => return None,
        };
        Some(Edge::new(block, index))
    }

    /// Takes one step from the budget, if one is left.
    #[inline]
    fn step(&mut self) -> bool {
        self.steps = self.steps.saturating_sub(1);
        self.steps > 0
    }

    /// What the way to `place` brings to `value`, if that is the phi of a block on it.
    #[inline]
    fn input_on_the_way(&self, value: Value, place: Place) -> Option<Value> {
        let function = self.function;
        let phi = function.as_inst(value).filter(|&it| place.has_entered && function.is_phi(it))?;
        let mut edges = place.taken.into_iter().flatten();
        Some(
            function
                .phi_input(phi, edges.find(|&it| function.target(it) == function.block_of(phi))?),
        )
    }
}
