//! The vectorizers.

use gyre_loop_vectorize::LoopDistribute;

use crate::pipeline::{Entry, function_pass};

pub(super) const PASSES: &[Entry] = &[
    function_pass("loop-distribute", |options, _| {
        Box::new(LoopDistribute(options.vectorize.clone()))
    }),
    function_pass("loop-vectorize", |options, given| {
        Box::new(given.apply(options.vectorize.clone()))
    }),
    function_pass("slp-vectorizer", |options, _| Box::new(options.slp.clone())),
];
