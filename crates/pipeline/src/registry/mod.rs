//! The built-in passes. A new one adds a row to the `PASSES` of its family, and a field to [`Options`] if it has flags.

mod checks;
mod control;
mod memory;
mod nests;
mod vector;

use gyre_cleanup::{Dce, InstSimplify};
use gyre_early_cse::EarlyCse;
use gyre_function_attrs::{FunctionAttrs, InferAttrs};
use gyre_globals::{ElimAvailExtern, GlobalDce, GlobalOpt};
use gyre_indvars::IndVars;
use gyre_inline::Inline;
use gyre_instcombine::InstCombine;
use gyre_lcssa::Lcssa;
use gyre_licm::Licm;
use gyre_loop_deletion::LoopDeletion;
use gyre_loop_nest::UnrollAndJam;
use gyre_loop_reroll::LoopReroll;
use gyre_loop_rotate::LoopRotate;
use gyre_loop_simplify::LoopSimplify;
use gyre_loop_unroll::{LoopUnroll, LoopUnrollFull, UnrollOptions};
use gyre_loop_vectorize::LoopVectorize;
use gyre_lower::{LowerConstantIntrinsics, LowerExpect};
use gyre_mem2reg::Mem2Reg;
use gyre_options::options;
use gyre_simplifycfg::SimplifyCfg;
use gyre_slp::SlpVectorizer;
use gyre_sroa::Sroa;

use crate::pipeline::{Entry, call_graph_pass, function_pass, loop_pass, module_pass};

options! {
    /// The options of every built-in pass. A pass's parameters in a pipeline override them.
    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct Options in "Counters" {
        /// For `inline`.
        pub inline: Inline,
        /// For `loop-unroll-and-jam`.
        pub jam: UnrollAndJam,
        /// For `loop-rotate`.
        pub rotate: LoopRotate,
        /// For `indvars`.
        pub indvars: IndVars,
        /// Have `print<scalar-evolution>` print every instruction's expression.
        pub classifies_expressions: bool = true => flag("scalar-evolution-classify-expressions"),
        /// For `loop-unroll`, `loop-unroll-full` and `loop-peel`.
        pub unroll: UnrollOptions,
        /// For `loop-vectorize` and `loop-distribute`.
        pub vectorize: LoopVectorize,
        /// For `slp-vectorizer`.
        pub slp: SlpVectorizer,
    }
}

/// Each row makes its pass from the [`Options`], and from the parameters that the pipeline gives it.
pub(crate) fn entries() -> impl Iterator<Item = &'static Entry> {
    [PASSES, memory::PASSES, control::PASSES, checks::PASSES, nests::PASSES, vector::PASSES]
        .into_iter()
        .flatten()
}

const PASSES: &[Entry] = &[
    module_pass("elim-avail-extern", |_, _| Box::new(ElimAvailExtern)),
    module_pass("globaldce", |_, _| Box::new(GlobalDce)),
    module_pass("globalopt", |_, _| Box::new(GlobalOpt)),
    module_pass("inferattrs", |_, _| Box::new(InferAttrs)),
    call_graph_pass("always-inline", |options, _| {
        Box::new(Inline { is_mandatory_only: true, ..options.inline })
    }),
    call_graph_pass("function-attrs", |_, _| Box::new(FunctionAttrs)),
    call_graph_pass("inline", |options, given| Box::new(given.apply(options.inline))),
    function_pass("lower-constant-intrinsics", |_, _| Box::new(LowerConstantIntrinsics)),
    function_pass("lower-expect", |_, _| Box::new(LowerExpect)),
    function_pass("dce", |_, _| Box::new(Dce)),
    // It always looks past writes to other memory, which `memssa` asks for.
    function_pass("early-cse", |_, _| Box::new(EarlyCse)).meeting(&["memssa"]),
    // It never checks that another sweep would change nothing.
    function_pass("instcombine", |_, given| Box::new(given.apply(InstCombine::default())))
        .meeting(&["no-verify-fixpoint"]),
    function_pass("instsimplify", |_, _| Box::new(InstSimplify)),
    function_pass("lcssa", |_, _| Box::new(Lcssa)),
    function_pass("loop-simplify", |_, _| Box::new(LoopSimplify)),
    function_pass("mem2reg", |_, _| Box::new(Mem2Reg)),
    function_pass("simplifycfg", |_, given| Box::new(given.apply(SimplifyCfg::default())))
        .meeting(&["no-forward-switch-cond"]),
    // It never changes an edge, which one parameter demands and the other only permits.
    function_pass("sroa", |_, _| Box::new(Sroa)).meeting(&["modify-cfg", "preserve-cfg"]),
    function_pass("loop-unroll", |options, given| {
        let mut options = given.apply(options.unroll.clone());
        if let Some(level) = given.last_of(&["O0", "O1", "O2", "O3"]) {
            options.is_aggressive = level == "O3";
        }
        Box::new(LoopUnroll(options))
    }),
    loop_pass("licm", |_, given| Box::new(given.apply(Licm::default()))),
    loop_pass("indvars", |options, given| Box::new(given.apply(options.indvars))),
    loop_pass("loop-deletion", |_, _| Box::new(LoopDeletion)),
    loop_pass("loop-rotate", |options, given| Box::new(given.apply(options.rotate))),
    loop_pass("loop-peel", |options, _| Box::new(options.unroll.peeling())),
    loop_pass("loop-reroll", |_, _| Box::new(LoopReroll)),
    loop_pass("loop-unroll-full", |options, _| Box::new(LoopUnrollFull(options.unroll.clone()))),
];

/// Names that earlier versions of LLVM used, each with today's.
pub(crate) const OLD_NAMES: &[(&str, &str)] =
    &[("rotate", "loop-rotate"), ("simplify-cfg", "simplifycfg")];
