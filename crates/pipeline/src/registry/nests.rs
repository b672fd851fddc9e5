//! The passes that reorder the iterations of a nest.

use gyre_loop_nest::{LoopFusion, LoopInterchange, LoopNest, NestOptions, PackOptions};

use crate::Options;
use crate::pipeline::{Entry, function_pass, loop_pass};

pub(super) const PASSES: &[Entry] = &[
    function_pass("loop-fusion", |_, _| Box::new(LoopFusion)),
    function_pass("loop-nest", |options, given| {
        Box::new(LoopNest(given.apply(for_target(options)), given.apply(PackOptions::default())))
    }),
    loop_pass("loop-interchange", |options, given| {
        Box::new(LoopInterchange(given.apply(for_target(options))))
    }),
    loop_pass("loop-unroll-and-jam", |options, _| Box::new(options.jam)),
];

fn for_target(options: &Options) -> NestOptions {
    NestOptions { target: options.unroll.target.clone(), ..NestOptions::default() }
}
