//! Operands, conditions, array elements and expressions.

use proptest::prelude::*;
use proptest::sample::select;
use strum::VariantArray;

use super::{Parts, chance, choice, sometimes};
use crate::Features;
use crate::program::{
    Argument, Array, Comparison, Condition, Connective, Conversion, Distance, Element, Expression,
    Leaf, Number, Operand, Operator, Predicate, Sign, Slot, Width, WrapFlags,
};

pub(super) fn number() -> BoxedStrategy<Number> {
    choice![
        12 => (0..8_i8).prop_map(Number::Small),
        3 => (-8..20_i8).prop_map(Number::Small),
        1 => (-3..3_i8).prop_map(Number::Extreme),
    ]
}

/// An operand that is one of `numbers`.
pub(super) fn constant(numbers: impl Strategy<Value = Number>) -> impl Strategy<Value = Operand> {
    let conversion = Conversion { sign: Sign::Signed, is_flagged: false };
    numbers.prop_map(move |number| Operand(Leaf::Number(number), conversion))
}

pub(super) fn distance() -> BoxedStrategy<Distance> {
    choice![3 => Just(Distance(0)), 1 => (1..3_usize).prop_map(Distance)]
}

fn argument() -> BoxedStrategy<Leaf> {
    choice![6 => Just(Argument::A), 2 => Just(Argument::B), 1 => Just(Argument::C)]
        .prop_map(Leaf::Argument)
        .boxed()
}

fn variable() -> impl Strategy<Value = Leaf> {
    select(Slot::VARIANTS).prop_map(Leaf::Variable)
}

impl Parts {
    pub(super) fn width(self) -> BoxedStrategy<Width> {
        choice![
            5 => Just(Width(8)),
            5 => Just(Width(4)),
            self.with(Features::WIDE, 4) => Just(Width(32)),
            self.with(Features::WIDE, 2) => Just(Width(64)),
            self.with(Features::WIDE, 1) => Just(Width(16)),
        ]
    }

    pub(super) fn wrap_flags(self, percent: u32) -> BoxedStrategy<WrapFlags> {
        let percent = self.with(Features::FLAGS, percent);
        choice![
            4 * (100 - percent) => Just(WrapFlags::None),
            2 * percent => Just(WrapFlags::Signed),
            percent => Just(WrapFlags::Unsigned),
            percent => Just(WrapFlags::Both),
        ]
    }

    fn converted(self, leaf: BoxedStrategy<Leaf>) -> BoxedStrategy<Operand> {
        (leaf, select(Sign::VARIANTS), chance(self.with(Features::FLAGS, 4)))
            .prop_map(|(leaf, sign, is_flagged)| Operand(leaf, Conversion { sign, is_flagged }))
            .boxed()
    }

    pub(super) fn operand(self) -> BoxedStrategy<Operand> {
        self.converted(choice![
            30 => number().prop_map(Leaf::Number),
            20 => argument(),
            40 => distance().prop_map(Leaf::Induction),
            30 => variable(),
            5 => distance().prop_map(Leaf::Finished),
            self.with(Features::POISON, 1) => Just(Leaf::Poison),
        ])
    }

    /// An operand that is likely to change from one iteration to the next.
    pub(super) fn varying(self) -> BoxedStrategy<Operand> {
        self.converted(choice![
            6 => distance().prop_map(Leaf::Induction),
            3 => variable(),
            1 => argument(),
        ])
    }

    /// An operand that is likely to be small, and the same in each iteration.
    pub(super) fn limit(self) -> BoxedStrategy<Operand> {
        self.converted(choice![
            8 => number().prop_map(Leaf::Number),
            9 => argument(),
            2 => distance().prop_map(Leaf::Finished),
            1 => variable(),
        ])
    }

    pub(super) fn result(self) -> BoxedStrategy<Operand> {
        self.converted(choice![1 => distance().prop_map(Leaf::Finished), 1 => variable()])
    }

    pub(super) fn comparison(self) -> BoxedStrategy<Comparison> {
        self.comparison_by(select(Predicate::VARIANTS).boxed())
    }

    pub(super) fn comparison_by(
        self,
        predicate: BoxedStrategy<Predicate>,
    ) -> BoxedStrategy<Comparison> {
        let right = choice![4 => self.limit(), 1 => self.varying()];
        let is_same_sign = chance(self.with(Features::FLAGS, 3));
        (predicate, self.varying(), right, sometimes(20, self.width()), is_same_sign)
            .prop_map(|(predicate, left, right, width, is_same_sign)| Comparison {
                predicate,
                left,
                right,
                width,
                is_same_sign,
            })
            .boxed()
    }

    pub(super) fn second_comparison(self) -> BoxedStrategy<Option<(Connective, Comparison)>> {
        let percent = self.with(Features::COMPOUND_CONDITIONS, 12);
        sometimes(percent, (select(Connective::VARIANTS), self.comparison()))
    }

    pub(super) fn condition(self) -> BoxedStrategy<Condition> {
        (self.comparison(), self.second_comparison())
            .prop_map(|(first, second)| Condition { first, second })
            .boxed()
    }

    pub(super) fn element(self, array: BoxedStrategy<Array>) -> BoxedStrategy<Element> {
        let offset = sometimes(25, (-2..4_i8, self.wrap_flags(40)));
        let index = if self.has_slots {
            choice![1 => constant((0..8_i8).prop_map(Number::Small)), 1 => self.varying()]
        } else {
            self.varying()
        };
        (array, index, offset, chance(70), chance(self.with(Features::FLAGS, 60)))
            .prop_map(|(array, index, offset, is_masked, is_inbounds)| {
                // The global is large enough for most indices as they are.
                let is_masked = match array {
                    Array::Global => false,
                    Array::Stack(_) => true,
                    Array::Argument | Array::Table => is_masked,
                };
                Element { array, index, offset, is_masked, is_inbounds }
            })
            .boxed()
    }

    pub(super) fn writable_array(self) -> BoxedStrategy<Array> {
        choice![
            2 => Just(Array::Global),
            1 + u32::from(self.has_internal_calls) => Just(Array::Argument),
            if self.has_slots { 4 } else { 0 } => (0..3_u8).prop_map(Array::Stack),
        ]
    }

    pub(super) fn readable_array(self) -> BoxedStrategy<Array> {
        choice![
            1 => Just(Array::Global),
            2 => Just(Array::Argument),
            1 => Just(Array::Table),
            if self.has_slots { 4 } else { 0 } => (0..3_u8).prop_map(Array::Stack),
        ]
    }

    /// An operator, with a right operand that it is most often defined for.
    fn operation(self) -> BoxedStrategy<(Operator, Operand)> {
        use Operator::*;
        let small = |range: std::ops::Range<i8>| choice![6 => constant(range.prop_map(Number::Small)), 1 => self.operand()];
        choice![
            8 => (Just(Add), self.operand()),
            6 => (select(&[Sub, Mul, And, Or, Xor][..]), self.operand()),
            2 => (select(&[UMin, UMax, SMin, SMax][..]), self.operand()),
            2 => (select(&[Shl, LShr, AShr][..]), small(0..4)),
            self.with(Features::DIVISIONS, 2) => (select(&[UDiv, SDiv, URem, SRem][..]), small(1..8)),
        ]
    }

    pub(super) fn expression(self) -> BoxedStrategy<Expression> {
        let (operand, operation) = (self.operand(), (self.operation(), self.wrap_flags(15)));
        let array = self.readable_array();
        choice![
            3 => operand.clone().prop_map(Expression::Copy),
            10 => operation.clone().prop_map(|((operator, right), wrap_flags)| {
                Expression::Update(operator, wrap_flags, right)
            }),
            6 => (operation, self.varying()).prop_map(|(((operator, right), wrap_flags), left)| {
                Expression::Binary(operator, wrap_flags, left, right)
            }),
            2 => (self.condition(), self.wrap_flags(30))
                .prop_map(|(condition, wrap_flags)| Expression::Count(condition, wrap_flags)),
            2 => (self.condition(), operand.clone(), operand.clone())
                .prop_map(|(condition, yes, no)| Expression::Select(condition, yes, no)),
            self.with(Features::POISON, 1) => operand.prop_map(Expression::Freeze),
            self.with(Features::LOADS, if self.has_slots { 16 } else { 4 }) => self.element(array).prop_map(Expression::Load),
            self.with(Features::CALLS, 1) => Just(Expression::Input),
        ]
    }
}
