//! Kernels: loops over several arrays.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use strum::VariantArray;

use super::values::{distance, number};
use super::{chance, choice, sometimes};
use crate::Kernel;
use crate::kernel::{
    Accumulator, Arithmetic, Base, Extent, Failure, Item, Level, Reference, Scalar, Term,
};
use crate::program::{Distance, Number, Width};

/// One loop over up to three arrays that may overlap, with reductions, recurrences and conditions.
pub fn array_loops() -> BoxedStrategy<Kernel> {
    Shape { depth: 1, check_percent: 0, may_leave: false }.kernel()
}

/// Affine nests of two or three loops: perfect or not, triangular, and with flat subscripts such as
/// `i*n + j`.
pub fn nests() -> BoxedStrategy<Kernel> {
    let nest = |depth| Shape { depth, check_percent: 0, may_leave: false }.kernel();
    choice![2 => nest(2), 1 => nest(3)]
}

/// Loops and nests that check their subscripts against a length, and show which check failed.
pub fn checked_loops() -> BoxedStrategy<Kernel> {
    let checked = |depth| Shape { depth, check_percent: 70, may_leave: false }.kernel();
    choice![2 => checked(1), 1 => checked(2)]
}

/// Loops and nests with early exits, and with inner loops that may never end.
pub fn open_ended_loops() -> BoxedStrategy<Kernel> {
    let open = |depth| Shape { depth, check_percent: 0, may_leave: true }.kernel();
    choice![1 => open(1), 2 => open(2)]
}

/// Makes the strategy for each part of a kernel.
#[derive(Clone, Copy)]
struct Shape {
    /// How many loops are nested.
    depth: usize,
    /// The share of subscripts that are checked.
    check_percent: u32,
    may_leave: bool,
}

impl Shape {
    fn kernel(self) -> BoxedStrategy<Kernel> {
        let scalar = choice![
            4 => Just(Scalar::Integer(Width(32))),
            4 => select(&[8, 16, 64][..]).prop_map(|bits| Scalar::Integer(Width(bits))),
            1 => Just(Scalar::Integer(Width(128))),
            3 => (any::<bool>(), any::<bool>())
                .prop_map(|(is_double, may_reassociate)| Scalar::Float { is_double, may_reassociate }),
        ];
        let index = choice![2 => Just(Width(64)), 1 => Just(Width(32))];
        let size_limit = sometimes(50, Just([70, 12, 7][self.depth - 1]));
        let is_noalias = [chance(30), chance(30), chance(30)];
        (self.nest(self.depth), scalar, index, size_limit, is_noalias, chance(40))
            .prop_map(|(nest, scalar, index, size_limit, is_noalias, has_tbaa)| Kernel {
                scalar,
                index,
                size_limit,
                is_noalias,
                has_tbaa,
                body: vec![nest],
            })
            .boxed()
    }

    /// A loop that has `levels - 1` more inside it.
    fn nest(self, levels: usize) -> BoxedStrategy<Item> {
        let body = if levels == 1 {
            vec(self.item(), 1..4).boxed()
        } else {
            (sometimes(25, self.item()), self.nest(levels - 1), sometimes(25, self.item()))
                .prop_map(|(before, inner, after)| {
                    before.into_iter().chain([inner]).chain(after).collect()
                })
                .boxed()
        };
        let triangular = u32::from(levels < self.depth);
        let start = choice![
            6 => Just(Extent::Constant(0)),
            1 => Just(Extent::Constant(1)),
            triangular => (0..2_i8).prop_map(Extent::Outer),
        ];
        let end = choice![
            4 => Just(Extent::N),
            2 * triangular => Just(Extent::M),
            2 => (1..[40_i8, 10, 6][self.depth - 1]).prop_map(Extent::Constant),
            triangular => (0..2_i8).prop_map(Extent::Outer),
        ];
        let step = choice![9 => Just(1), 1 => 2..4_u8];
        (body, start, end, step, chance(12), chance(60))
            .prop_map(|(body, start, end, step, is_descending, is_rotated)| {
                Item::Loop(Level { start, end, step, is_descending, is_rotated }, body)
            })
            .boxed()
    }

    fn item(self) -> BoxedStrategy<Item> {
        let (term, accumulator) = (self.term(), select(Accumulator::VARIANTS));
        let pair = [self.leaf(), self.leaf()];
        let plain = choice![
            5 => (self.reference(), term.clone()).prop_map(|(to, value)| Item::Store(to, value)),
            3 => (self.reference(), arithmetic(), term.clone())
                .prop_map(|(to, op, value)| Item::Update(to, op, value)),
            4 => (accumulator.clone(), arithmetic(), term.clone())
                .prop_map(|(to, op, value)| Item::Reduce(to, op, value)),
            1 => (accumulator, term).prop_map(|(to, value)| Item::Assign(to, value)),
        ];
        let leaving = u32::from(self.may_leave);
        choice![
            6 => plain.clone(),
            1 => (pair.clone(), vec(plain, 1..3)).prop_map(|(it, body)| Item::IfLess(it, body)),
            3 * leaving => (pair, distance()).prop_map(|(it, out)| Item::BreakIfLess(it, out)),
            2 * leaving => (self.leaf(), 1..3_u8).prop_map(|(goal, step)| Item::Seek(goal, step)),
        ]
    }

    fn term(self) -> BoxedStrategy<Term> {
        let binary = |operands: [BoxedStrategy<Term>; 2]| {
            (arithmetic(), operands).prop_map(|(op, it)| Term::Binary(op, Box::new(it))).boxed()
        };
        let leaf = self.leaf();
        let simple = binary([leaf.clone(), leaf.clone()]);
        choice![
            4 => leaf.clone(),
            5 => simple.clone(),
            2 => binary([simple, leaf.clone()]),
            1 => [(); 4].map(|()| leaf.clone()).prop_map(|it| Term::Select(Box::new(it))),
        ]
    }

    fn leaf(self) -> BoxedStrategy<Term> {
        choice![
            2 => number().prop_map(Term::Number),
            12 => self.reference().prop_map(Term::Load),
            2 => Just(Term::Invariant),
            2 => distance().prop_map(Term::Induction),
            1 => select(Accumulator::VARIANTS).prop_map(Term::Accumulator),
            1 => (-2..2_i8).prop_map(|offset| Term::Number(Number::Extreme(offset))),
        ]
    }

    fn reference(self) -> BoxedStrategy<Reference> {
        let level = || (0..self.depth).prop_map(Distance);
        let stride =
            choice![10 => Just(1), 1 => select(&[2, 3, -1][..])].prop_map(Extent::Constant);
        let row =
            choice![3 => Just(Extent::N), 1 => Just(Extent::M), 1 => Just(Extent::Constant(16))];
        let column = (level(), stride);
        let terms = choice![
            10 => column.clone().prop_map(|column| vec![column]),
            if self.depth > 1 { 20 } else { 0 } => (level(), 1..self.depth.max(2), row, column.1)
                .prop_map(|(outer, apart, row, stride)| {
                    vec![(outer, row), (Distance(outer.0 + apart), stride)]
                }),
            1 => Just(Vec::new()),
        ];
        let offset = choice![7 => Just(0), 2 => -2..3_i8, 1 => -9..10_i8];
        let check = sometimes(self.check_percent, select(Failure::VARIANTS));
        (select(Base::VARIANTS), terms, offset, check)
            .prop_map(|(base, terms, offset, check)| Reference { base, terms, offset, check })
            .boxed()
    }
}

fn arithmetic() -> BoxedStrategy<Arithmetic> {
    choice![1 => Just(Arithmetic::Add), 1 => select(Arithmetic::VARIANTS)]
}
