//! Loops: their counters, steps and tests.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use strum::VariantArray;

use super::values::{constant, number};
use super::{Parts, chance, choice, sometimes};
use crate::Features;
use crate::program::{
    Bound, InductionType, Loop, Number, Operator, Predicate, Relation, Shape, Sign, Statement,
    Step, Test, Unrolling,
};

impl Parts {
    pub(super) fn whole_loop(self, depth: u32) -> BoxedStrategy<Statement> {
        let counter = choice![
            26 => self.width().prop_map(InductionType::Integer),
            self.with(Features::POINTER_COUNTERS, 3) => Just(InductionType::Pointer),
            self.with(Features::FLOAT_COUNTERS, 1) => Just(InductionType::Float),
        ];
        let start = choice![
            5 => constant(Just(Number::Small(0))),
            5 => self.limit(),
            1 => self.varying(),
            self.with(Features::ODD_STEPS, 1) => constant((-9..9_i8).prop_map(Number::Extreme)),
        ];
        let shape = choice![
            11 => Just(Shape::Top),
            5 => Just(Shape::Middle),
            6 => Just(Shape::Bottom),
            6 => Just(Shape::Guarded),
            3 => Just(Shape::BottomBeforeStep),
            3 => Just(Shape::BeforeLatch),
            self.with(Features::EXITS, 1) => Just(Shape::Untested),
        ];
        let pragma = choice![
            3 => (1..6_u8).prop_map(Unrolling::Count),
            3 => select(&[Unrolling::Full, Unrolling::Enable, Unrolling::Disable][..]),
        ];
        let extras = (
            sometimes(self.with(Features::IRREDUCIBLE, 8), self.comparison()),
            chance(self.with(Features::MUST_PROGRESS, 20)),
            sometimes(self.with(Features::HINTS, 8), pragma),
        );
        (vec(self.statement(depth), 0..5), extras, counter, start, self.step(), shape, self.test())
            .prop_map(|(body, extras, counter, start, step, shape, test)| {
                let (side_entry, must_progress, pragma) = extras;
                let whole = Loop {
                    counter,
                    start,
                    step,
                    shape,
                    test,
                    body,
                    side_entry,
                    must_progress,
                    pragma,
                };
                Statement::Loop(Box::new(whole))
            })
            .boxed()
    }

    fn step(self) -> BoxedStrategy<Step> {
        use Operator::*;
        let by = |amounts: &'static [i8]| constant(select(amounts).prop_map(Number::Small));
        let odd = |weight| self.with(Features::ODD_STEPS, weight);
        let movement = choice![
            20 => (Just(Add), by(&[1])),
            6 => (Just(Add), by(&[-1])),
            8 => (select(&[Add, Sub][..]), by(&[1, 2, 3, 4, -2, -3, 5, 7])),
            odd(4) => (select(&[Add, Sub][..]), self.limit()),
            odd(1) => (select(&[Add, Sub][..]), constant((-2..3_i8).prop_map(Number::Extreme))),
            odd(2) => (select(&[Shl, LShr, AShr, Mul][..]), by(&[1, 2, 3])),
        ];
        let check = (select(Sign::VARIANTS), self.exit());
        (movement, self.wrap_flags(40), sometimes(self.with(Features::CHECKED_STEPS, 7), check))
            .prop_map(|((operator, amount), wrap_flags, check)| Step {
                operator,
                amount,
                wrap_flags,
                check,
            })
            .boxed()
    }

    fn test(self) -> BoxedStrategy<Test> {
        let relation = choice![
            10 => select(Sign::VARIANTS).prop_map(Relation::Before),
            4 => select(Sign::VARIANTS).prop_map(Relation::UpTo),
            3 => Just(Relation::Exactly(Predicate::Ne)),
            self.with(Features::ODD_STEPS, 2) => select(Predicate::VARIANTS).prop_map(Relation::Exactly),
            self.with(Features::SWITCHES, 1) => Just(Relation::Switch),
        ];
        let bound = choice![
            7 => (0..10_u8).prop_map(Bound::Steps),
            4 => self.limit().prop_map(Bound::Span),
            8 => self.limit().prop_map(Bound::Fixed),
            1 => constant(number()).prop_map(Bound::Fixed),
            self.with(Features::ODD_STEPS, 1) => self.varying().prop_map(Bound::Moving),
        ];
        let weights = sometimes(self.with(Features::HINTS, 12), (0..40_u8, 0..10_u8));
        let offset = sometimes(15, (-2..4_i8, self.wrap_flags(30)));
        (self.second_comparison(), weights, offset, relation, bound, chance(15), chance(35))
            .prop_map(|(second, weights, offset, relation, bound, is_swapped, is_inverted)| Test {
                relation,
                bound,
                offset,
                is_swapped,
                is_inverted,
                second,
                weights,
            })
            .boxed()
    }
}
