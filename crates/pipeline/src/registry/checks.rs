//! The passes that take range checks out of loops.

use gyre_range_checks::{GuardWidening, Irce, LoopPredication};

use crate::pipeline::{Entry, function_pass, loop_pass};

pub(super) const PASSES: &[Entry] = &[
    function_pass("guard-widening", |_, _| Box::new(GuardWidening)),
    function_pass("irce", |_, given| Box::new(given.apply(Irce::default()))),
    loop_pass("loop-predication", |_, _| Box::new(LoopPredication)),
];
