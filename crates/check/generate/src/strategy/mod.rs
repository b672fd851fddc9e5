//! The proptest strategies. In each choice the simplest alternative comes first, since shrinking
//! moves toward it.

mod kernels;
mod loops;
mod modules;
mod statements;
mod values;

use std::fmt::Debug;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::strategy::Union;

pub use self::kernels::{array_loops, checked_loops, nests, open_ended_loops};
pub use self::modules::{call_graphs, slot_programs};
use crate::program::{Definition, Form, Linkage, Passing, Statement, Target};
use crate::{Features, Program};

/// The deepest nesting of loops and branches inside an outermost loop.
const DEPTH: u32 = 2;

/// Programs that use at most these features.
///
/// A share of them leaves out effects or odd control flow, since a loop that has everything
/// qualifies for few transforms.
pub fn programs(features: Features) -> BoxedStrategy<Program> {
    let without = |absent| Parts::new(features - absent).program();
    prop_oneof![
        1 => without(Features::EFFECTS | Features::ODD_CONTROL | Features::ODD_STEPS),
        1 => without(Features::ODD_CONTROL),
        1 => without(Features::EFFECTS),
        3 => without(Features::empty()),
    ]
    .boxed()
}

/// Makes the strategy for each part of a program.
#[derive(Clone, Copy)]
struct Parts {
    features: Features,
    /// Whether there are stack slots, with `memset`, `memcpy` and `memmove`.
    has_slots: bool,
    /// Whether functions call each other.
    has_internal_calls: bool,
}

/// A weighted choice, where an alternative of weight zero is left out.
macro_rules! choice {
    ($($weight:expr => $strategy:expr),+ $(,)?) => {
        $crate::strategy::weighted(vec![$(($weight, $strategy.boxed())),+])
    };
}
use choice;

fn weighted<T: Debug + 'static>(mut options: Vec<(u32, BoxedStrategy<T>)>) -> BoxedStrategy<T> {
    options.retain(|option| option.0 > 0);
    Union::new_weighted(options).boxed()
}

/// True in `percent` of cases.
fn chance(percent: u32) -> BoxedStrategy<bool> {
    proptest::bool::weighted(f64::from(percent) / 100.0).boxed()
}

/// Present in `percent` of cases.
fn sometimes<T: Debug + Clone + 'static>(
    percent: u32,
    strategy: impl Strategy<Value = T> + 'static,
) -> BoxedStrategy<Option<T>> {
    choice![100 - percent => Just(None), percent => strategy.prop_map(Some)]
}

fn target() -> BoxedStrategy<Target> {
    choice![
        6 => Just(Target::Native64),
        2 => Just(Target::X86_64),
        1 => Just(Target::Native32),
        1 => Just(Target::Unstated),
    ]
}

impl Parts {
    fn new(features: Features) -> Self {
        Self { features, has_slots: false, has_internal_calls: false }
    }

    fn form(self) -> BoxedStrategy<Form> {
        choice![
            7 => Just(Form::Minimal),
            1 => Just(Form::Redundant),
            self.with(Features::ALLOCAS, 2) => Just(Form::Allocas),
        ]
    }

    /// A weight that is zero unless the feature is on.
    fn with(self, feature: Features, weight: u32) -> u32 {
        if self.features.contains(feature) { weight } else { 0 }
    }

    fn program(self) -> BoxedStrategy<Program> {
        let section = (vec(self.simple_statement(), 0..2), self.whole_loop(DEPTH));
        let sections = vec(section, 1..=1 + self.with(Features::SEQUENCES, 1) as usize);
        let must_progress = chance(self.with(Features::MUST_PROGRESS, 25));
        (sections, vec(self.result(), 0..3), self.width(), self.form(), target(), must_progress)
            .prop_map(|(sections, results, width, form, target, must_progress)| {
                let flatten = |(before, it): (Vec<_>, Statement)| before.into_iter().chain([it]);
                let body = sections.into_iter().flat_map(flatten).collect();
                let (linkage, passing, inlining) = (Linkage::External, Passing::Plain, None);
                let only =
                    Definition { linkage, passing, inlining, form, must_progress, body, results };
                Program { target, width, has_debug_info: false, functions: vec![only] }
            })
            .boxed()
    }
}
