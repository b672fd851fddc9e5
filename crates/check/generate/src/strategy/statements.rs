//! Statements other than loops, and jumps.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use strum::VariantArray;

use super::values::{constant, distance, number};
use super::{Parts, choice};
use crate::Features;
use crate::program::{
    Arm, Callee, Condition, Expression, Jump, Number, Operator, Predicate, Slot, Statement,
};

impl Parts {
    /// A statement with no control flow.
    pub(super) fn simple_statement(self) -> BoxedStrategy<Statement> {
        let callee = choice![
            20 => Just(Callee::Observe),
            1 => Just(Callee::ObserveOnce),
            1 => Just(Callee::ObserveTogether),
        ];
        let array = self.writable_array();
        let likely = choice![4 => Just(Predicate::Ne), 1 => select(Predicate::VARIANTS)];
        choice![
            24 => (select(Slot::VARIANTS), self.expression())
                .prop_map(|(slot, value)| Statement::Assign(slot, value)),
            self.with(Features::CALLS, 6) => (callee, self.varying())
                .prop_map(|(callee, value)| Statement::Call(callee, value)),
            self.with(Features::STORES, if self.has_slots { 14 } else { 6 }) => (self.element(array), self.operand())
                .prop_map(|(element, value)| Statement::Store(element, value)),
            if self.has_slots { 8 } else { 0 } => self.transfer().prop_map(Statement::Transfer),
            if self.has_internal_calls { 4 } else { 0 } => self.internal_call(),
            self.with(Features::ASSUMES, 1) => self.comparison_by(likely)
                .prop_map(|first| Statement::Assume(Condition { first, second: None })),
        ]
    }

    /// A statement with at most `depth` levels of statements inside it.
    pub(super) fn statement(self, depth: u32) -> BoxedStrategy<Statement> {
        let jumps = self.jump_weight();
        let flat = choice![
            20 => self.simple_statement(),
            jumps => (self.condition(), self.jump(), any::<bool>()).prop_map(|(it, jump, unless)| {
                if unless { Statement::JumpUnless(it, jump) } else { Statement::JumpIf(it, jump) }
            }),
            self.with(Features::EXITS, 2) => self.bounds_check(),
            self.with(Features::BRANCHES, 1) => self.conditional_increment(),
        ];
        let Some(depth) = depth.checked_sub(1) else { return flat };
        let block = vec(self.statement(depth), 0..3);
        let arm = choice![
            6 => block.clone().prop_map(Arm::Run),
            jumps => self.jump().prop_map(Arm::Jump),
        ];
        choice![
            20 => flat,
            self.with(Features::BRANCHES, 2) => (self.condition(), block.clone(), block)
                .prop_map(|(condition, yes, no)| Statement::If(condition, yes, no)),
            self.with(Features::SWITCHES, 1) => (self.varying(), vec((number(), arm), 1..4))
                .prop_map(|(value, cases)| Statement::Switch(value, cases)),
            self.with(Features::NESTS, 3) => self.whole_loop(depth),
        ]
    }

    fn bounds_check(self) -> BoxedStrategy<Statement> {
        let failure = choice![2 => Just(Jump::Trap), 1 => self.exit()];
        (self.comparison_by(Just(Predicate::Ult).boxed()), failure)
            .prop_map(|(first, jump)| {
                Statement::JumpUnless(Condition { first, second: None }, jump)
            })
            .boxed()
    }

    fn conditional_increment(self) -> BoxedStrategy<Statement> {
        let one = constant(Just(Number::Small(1)));
        (self.condition(), select(Slot::VARIANTS), self.wrap_flags(40), one)
            .prop_map(|(condition, slot, wrap_flags, one)| {
                let step =
                    Statement::Assign(slot, Expression::Update(Operator::Add, wrap_flags, one));
                Statement::If(condition, vec![step], Vec::new())
            })
            .boxed()
    }

    /// How often to jump: never, if no feature allows it.
    fn jump_weight(self) -> u32 {
        self.with(Features::EXITS, 5)
            + self.with(Features::LATCHES, 2)
            + self.with(Features::DEOPTIMIZE, 3)
    }

    /// A jump out of the loop. It is a `break` if no feature allows another.
    pub(super) fn exit(self) -> BoxedStrategy<Jump> {
        choice![
            1 + self.with(Features::EXITS, 19) => distance().prop_map(Jump::Break),
            self.with(Features::EXITS, 6) => Just(Jump::End),
            self.with(Features::EXITS, 8) => self.operand().prop_map(Jump::Return),
            self.with(Features::EXITS, 2) => Just(Jump::Trap),
            self.with(Features::EXITS, 1) => Just(Jump::Unreachable),
            self.with(Features::DEOPTIMIZE, 20) => self.varying().prop_map(Jump::Deoptimize),
        ]
    }

    fn jump(self) -> BoxedStrategy<Jump> {
        choice![
            8 => self.exit(),
            self.with(Features::LATCHES, 1) => distance().prop_map(Jump::Continue),
            self.with(Features::LATCHES, 2) => distance().prop_map(Jump::Repeat),
        ]
    }
}
