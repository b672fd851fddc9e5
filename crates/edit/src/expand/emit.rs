//! Carries out a recipe.

use gyre_fold::Simplifier;
use gyre_ir::{BinaryOp, Constant, Flags, Inst, Intrinsic, Op, Position, Type, Value};
use gyre_loopinfo::Loop;
use smallvec::SmallVec;

use super::{Action, Part, PartOrigin, Recipe};
use crate::{Edit, Editor};

/// How many users of an operand are searched for an instruction that need not be made again.
const MOST_USERS: usize = 16;

impl Editor<'_> {
    /// Inserts the instructions of `recipe`, and returns the values of some of its parts.
    pub fn expand<const N: usize>(&mut self, recipe: &Recipe, wanted: [&Part; N]) -> [Value; N] {
        let made = self.expand_steps(recipe);
        wanted.map(|part| self.value_of(part, &made))
    }

    /// [`Self::expand`] for any number of parts.
    pub fn expand_all(&mut self, recipe: &Recipe, wanted: &[Part]) -> Vec<Value> {
        let made = self.expand_steps(recipe);
        wanted.iter().map(|part| self.value_of(part, &made)).collect()
    }

    fn expand_steps(&mut self, recipe: &Recipe) -> Vec<Value> {
        let mut made = Vec::new();
        for step in &recipe.steps {
            let mut operands: SmallVec<[Value; 4]> =
                step.operands.iter().map(|it| self.value_of(it, &made)).collect();
            let (op, flags) = match step.action {
                Action::InductionVariable(id) => {
                    made.push(self.insert_induction_variable(id, operands[0], operands[1]));
                    continue;
                }
                Action::Op(op) => (op, Flags::empty()),
                Action::Copy(inst) => (self.function().op(inst), self.function().flags(inst)),
                Action::Call(intrinsic) => {
                    let (op, callee) = self.binary_intrinsic(intrinsic, step.ty, &operands);
                    operands.insert(0, callee);
                    (op, Flags::empty())
                }
            };
            made.push(self.compute(step.before, op, flags, step.ty, &operands));
        }
        made
    }

    fn value_of(&mut self, part: &Part, made: &[Value]) -> Value {
        match &part.0 {
            PartOrigin::Existing(value) => *value,
            PartOrigin::Constant(value) => self.constant(Constant::int(value.clone())),
            PartOrigin::RecipeStep(index) => made[*index],
        }
    }

    fn binary_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        ty: Type,
        operands: &[Value],
    ) -> (Op, Value) {
        let call = self.body.function.intrinsic_call(intrinsic, &[ty], ty, operands);
        let (op, operands) = call.expect("an integer has a name");
        (op, operands[0])
    }

    /// The result of an operation that has no effects at all, for use at `before`.
    ///
    /// That is something simpler, an equal instruction above, or a new one outside as many loops as can be.
    pub fn compute(
        &mut self,
        mut before: Inst,
        op: Op,
        flags: Flags,
        ty: Type,
        operands: &[Value],
    ) -> Value {
        let function = self.function();
        if let Some(simplified) =
            Simplifier::new(function, Some(self.dominators())).op(op, flags, ty, operands)
        {
            return self.materialize(simplified);
        }
        let origin = before;
        for id in self.loops().ancestors(self.loops().loop_of(function.block_of(before))) {
            let view = self.view(id);
            let Some(preheader) =
                view.preheader().filter(|_| operands.iter().all(|&it| view.is_invariant(it)))
            else {
                break;
            };
            before = function.terminator(preheader);
        }
        let is_same = |&other: &Inst| {
            (function.op(other), function.ty(other.value()), function.operands(other))
                == (op, ty, operands)
                && flags.contains(function.flags(other))
                && function.attachments(other).is_empty()
                && self.dominators().is_available_at(
                    function,
                    other.value(),
                    Position::Before(before),
                )
        };
        let mut users =
            operands.iter().flat_map(|&operand| function.users(operand).take(MOST_USERS));
        if let Some(same) = users.find(is_same) {
            return same.value();
        }
        drop(users);
        let inst = self.insert(Position::Before(before), op, flags, ty, operands);
        if before != origin {
            self.set_location(inst, None);
        }
        inst.value()
    }

    /// Adds a phi that starts at `start` and gains `step`, to a loop with a preheader and one latch.
    pub fn insert_induction_variable(&mut self, id: Loop, start: Value, step: Value) -> Value {
        let (view, ty) = (self.view(id), self.function().ty(start));
        let (header, latch) = (view.header(), view.latch().expect("the loop is simplified"));
        let slots: SmallVec<[usize; 2]> =
            view.back_edges().map(|edge| self.function().slot(edge)).collect();
        let phi = self.insert_phi(header, ty, |_| start);
        let end = Position::Before(self.function().terminator(latch));
        let next =
            self.insert(end, Op::Binary(BinaryOp::Add), Flags::empty(), ty, &[phi.value(), step]);
        for slot in slots {
            self.set_operand(phi, slot, next.value());
        }
        phi.value()
    }
}
