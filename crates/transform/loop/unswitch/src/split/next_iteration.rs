//! What the next iteration of a loop computes, in the values of this one, given a way that this one took.
//!
//! ```text
//!   header: a = phi [front, preheader], [next, latch]        After header -> back, only `back` leads
//!           br (a == null || a == end), back, take           to the latch. So `next` is null, the
//!   latch:  next = phi [a + 4, take], [null, back]           next `a` is null, and its test is true.
//! ```

use gyre_conditions::{Split, split};
use gyre_edit::{Edit, Editor};
use gyre_fold::{LazyValues, Place, Simplified, Simplifier, is_deterministic};
use gyre_ir::hash::Set;
use gyre_ir::{Block, Edge, Function, Op, Value};
use gyre_loopinfo::{CanonicalLoop, LoopView};
use smallvec::SmallVec;

/// How many instructions deep a value is followed.
const MOST_DEPTH: u32 = 4;

pub(super) struct NextIteration<'a> {
    editor: &'a Editor<'a>,
    function: &'a Function<'a>,
    view: LoopView<'a>,
    canonical: CanonicalLoop,
    /// This iteration took one of these edges, which share a target.
    taken: &'a [Edge],
    /// The blocks that it may have run from there on.
    later: Set<Block>,
}

impl<'a> NextIteration<'a> {
    /// The loop must be innermost.
    pub(super) fn after(
        editor: &'a Editor<'a>,
        canonical: CanonicalLoop,
        taken: &'a [Edge],
    ) -> Self {
        let (function, view) = (editor.function(), editor.view(canonical.id));
        let (mut pending, mut later) = (vec![function.target(taken[0])], Set::default());
        while let Some(block) = pending.pop() {
            if block != canonical.header && view.contains(block) && later.insert(block) {
                pending.extend(function.successors(block));
            }
        }
        Self { editor, function, view, canonical, taken, later }
    }

    /// The edge that `block` takes in the next iteration, if that is known.
    pub(super) fn edge_from(&self, block: Block) -> Option<Edge> {
        let (Op::Branch, &[condition]) =
            self.function.as_op(self.function.terminator(block).value())?
        else {
            return None;
        };
        Some(Edge::new(block, usize::from(!self.outcome(condition, MOST_DEPTH)?)))
    }

    fn outcome(&self, condition: Value, depth: u32) -> Option<bool> {
        let known = self.value(condition, depth).and_then(|it| match it {
            Simplified::Constant(constant) => Some(!constant.as_int()?.is_zero()),
            Simplified::Value(earlier) => self.earlier_outcome(earlier),
        });
        known.or_else(|| {
            let depth = depth.checked_sub(1)?;
            [true, false].into_iter().find_map(|whole| {
                match split(self.function, condition, whole)? {
                    Split::Both(first, second) => [first, second]
                        .into_iter()
                        .find_map(|it| self.outcome(it, depth).filter(|&it| it != whole)),
                    _ => None,
                }
            })
        })
    }

    /// The outcome that a boolean had in this iteration.
    fn earlier_outcome(&self, condition: Value) -> Option<bool> {
        let mut values = LazyValues::new(self.function, self.editor.dominators());
        let is_computed =
            |edge| self.editor.dominators().is_available_along(self.function, condition, edge);
        let mut outcomes = self.taken.iter().map(|&edge| {
            is_computed(edge).then(|| values.outcome(condition, Place::on(self.function, edge)))?
        });
        outcomes.next()?.filter(|&first| outcomes.all(|it| it == Some(first)))
    }

    /// What `value` is in the next iteration: a constant, or a value of this one.
    fn value(&self, value: Value, depth: u32) -> Option<Simplified> {
        let function = self.function;
        let same = |value| {
            Some(
                function
                    .as_constant(value)
                    .cloned()
                    .map_or(Simplified::Value(value), Simplified::Constant),
            )
        };
        let Some(inst) = function.as_inst(value).filter(|_| !self.view.is_invariant(value)) else {
            return same(value);
        };
        if function.is_phi(inst) {
            let is_state = function.block_of(inst) == self.canonical.header;
            return is_state.then(|| {
                same(self.chosen(function.phi_input(inst, self.canonical.back_edge), MOST_DEPTH))
            })?;
        } else if !function.effects(inst).is_empty() || !is_deterministic(function, inst) {
            return None;
        }
        let operand = |&it: &Value| match self.value(it, depth.checked_sub(1)?)? {
            Simplified::Value(value) => Some(value),
            Simplified::Constant(constant) => function.find_constant(&constant),
        };
        let operands: SmallVec<[Value; 3]> =
            function.operands(inst).iter().map(operand).collect::<Option<_>>()?;
        if operands[..] == *function.operands(inst) {
            return same(value);
        }
        Simplifier::mid_edit(function).with_operands(inst, &operands)
    }

    /// `value`, or the one input that the way of this iteration can bring to that phi.
    fn chosen(&self, value: Value, depth: u32) -> Value {
        let function = self.function;
        let is_open = |phi: &_| {
            depth > 0 && function.is_phi(*phi) && self.later.contains(&function.block_of(*phi))
        };
        let Some(phi) = function.as_inst(value).filter(is_open) else { return value };
        let open = function
            .phi_inputs(phi)
            .filter(|(edge, _)| self.later.contains(&edge.from) || self.taken.contains(edge));
        let mut inputs = open.map(|(_, input)| self.chosen(input, depth - 1));
        inputs.next().filter(|&first| inputs.all(|it| it == first)).unwrap_or(value)
    }
}
