//! Whole modules, and the statements that only they have.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use strum::VariantArray;

use super::values::distance;
use super::{Parts, chance, choice, sometimes, target};
use crate::program::{
    Definition, Direction, Filling, Handler, Inlining, InternalCall, Linkage, Passing, Slot,
    Statement, Transfer,
};
use crate::{Features, Program};

/// One function that also has stack slots of sixteen cells, with `memset`, `memcpy` and `memmove`.
pub fn slot_programs(features: Features) -> BoxedStrategy<Program> {
    Parts { has_slots: true, ..Parts::new(features) }.program()
}

/// Modules of two to five functions that call each other. `@f` comes first and is external.
///
/// They have recursion, every linkage, `invoke`, indirect calls, `byval`, `sret`, `noalias`, stack
/// slots and debug locations. They never deoptimize.
pub fn call_graphs(features: Features) -> BoxedStrategy<Program> {
    let with = |features| {
        let features = features - Features::DEOPTIMIZE;
        Parts { features, has_slots: true, has_internal_calls: true }.call_graph()
    };
    // A run is decisive only if every function that it enters is defined and ends.
    let hazards = Features::ODD_STEPS | Features::POISON | Features::ASSUMES | Features::FLAGS;
    choice![
        1 => with(features - hazards - Features::EFFECTS),
        2 => with(features - hazards),
        1 => with(features),
    ]
}

impl Parts {
    fn call_graph(self) -> BoxedStrategy<Program> {
        let functions = (self.definition(), vec(self.definition(), 1..5));
        (functions, self.forward_call(), self.width(), target(), chance(30))
            .prop_map(|((mut root, others), call, width, target, has_debug_info)| {
                (root.linkage, root.passing) = (Linkage::External, Passing::Plain);
                root.body.insert(0, call);
                let functions = [root].into_iter().chain(others).collect();
                Program { target, width, has_debug_info, functions }
            })
            .boxed()
    }

    fn definition(self) -> BoxedStrategy<Definition> {
        let linkage = choice![1 => Just(Linkage::Internal), 2 => select(Linkage::VARIANTS)];
        let passing = choice![
            4 => Just(Passing::Plain),
            2 => Just(Passing::NoAlias),
            1 => Just(Passing::ByVal),
            1 => Just(Passing::StructReturn),
        ];
        let statement = choice![
            10 => self.statement(1),
            3 => self.internal_call(),
            1 => self.whole_loop(0),
        ];
        let inlining = sometimes(25, select(Inlining::VARIANTS));
        let must_progress = chance(self.with(Features::MUST_PROGRESS, 25));
        (
            vec(statement, 1..6),
            vec(self.result(), 0..3),
            linkage,
            passing,
            inlining,
            self.form(),
            must_progress,
        )
            .prop_map(|(body, results, linkage, passing, inlining, form, must_progress)| {
                Definition { linkage, passing, inlining, form, must_progress, body, results }
            })
            .boxed()
    }

    pub(super) fn internal_call(self) -> BoxedStrategy<Statement> {
        choice![
            6 => self.forward_call(),
            1 => self.call_toward(distance().prop_map(Direction::Backward).boxed()),
        ]
    }

    fn forward_call(self) -> BoxedStrategy<Statement> {
        self.call_toward(distance().prop_map(Direction::Forward).boxed())
    }

    fn call_toward(self, direction: BoxedStrategy<Direction>) -> BoxedStrategy<Statement> {
        let handler = choice![
            1 => self.operand().prop_map(Handler::Catch),
            1 => self.operand().prop_map(Handler::Cleanup),
        ];
        let arguments = [self.operand(), self.operand()];
        let result = choice![1 => Just(Slot::X), 1 => select(Slot::VARIANTS)];
        (direction, arguments, self.writable_array(), result, sometimes(20, handler), chance(8))
            .prop_map(|(direction, arguments, pointer, result, handler, is_indirect)| {
                Statement::InternalCall(InternalCall {
                    direction,
                    arguments,
                    pointer,
                    result,
                    handler,
                    is_indirect,
                })
            })
            .boxed()
    }

    pub(super) fn transfer(self) -> BoxedStrategy<Transfer> {
        let from = choice![
            1 => self.operand().prop_map(Filling::Byte),
            3 => (self.readable_array(), 0..8_u8).prop_map(|(it, cell)| Filling::Cells(it, cell)),
        ];
        ((self.writable_array(), 0..8_u8), from, sometimes(55, self.limit()))
            .prop_map(|(to, from, length)| Transfer { to, from, length })
            .boxed()
    }
}
