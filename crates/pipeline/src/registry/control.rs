//! The passes that decide branches, or move them.

use gyre_globals::IpSccp;
use gyre_jump_threading::JumpThreading;
use gyre_loop_unswitch::{LoopSplit, LoopUnswitch};
use gyre_sccp::{CorrelatedPropagation, Sccp};
use gyre_tailcallelim::TailCallElim;

use crate::pipeline::{Entry, function_pass, loop_pass, module_pass};

pub(super) const PASSES: &[Entry] = &[
    module_pass("ipsccp", |_, _| Box::new(IpSccp)),
    function_pass("correlated-propagation", |_, _| Box::new(CorrelatedPropagation)),
    function_pass("jump-threading", |_, given| Box::new(given.apply(JumpThreading::default()))),
    function_pass("sccp", |_, _| Box::new(Sccp)),
    function_pass("tailcallelim", |_, _| Box::new(TailCallElim)),
    loop_pass("loop-split", |_, given| Box::new(given.apply(LoopSplit::default()))),
    loop_pass("simple-loop-unswitch", |_, given| Box::new(given.apply(LoopUnswitch::default()))),
];
