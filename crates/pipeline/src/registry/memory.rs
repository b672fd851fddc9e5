//! The passes that remove redundant values, loads, stores and copies.

use gyre_cleanup::Adce;
use gyre_dse::Dse;
use gyre_gvn::Gvn;
use gyre_loop_idiom::LoopIdiom;
use gyre_memcpyopt::MemCpyOpt;

use crate::pipeline::{Entry, function_pass, loop_pass};

pub(super) const PASSES: &[Entry] = &[
    function_pass("adce", |_, _| Box::new(Adce)),
    function_pass("dse", |_, _| Box::new(Dse)),
    function_pass("gvn", |_, _| Box::new(Gvn)),
    function_pass("memcpyopt", |_, _| Box::new(MemCpyOpt)),
    loop_pass("loop-idiom", |_, _| Box::new(LoopIdiom)),
];
