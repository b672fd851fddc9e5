//! Gyre, a loop optimizer for LLVM IR: pipelines, and running them on all cores.
//!
//! ```
//! use gyre::{Document, Level, Options, Pipeline, Settings};
//!
//! let document = Document::parse("define i32 @f(i32 %x) { %y = add i32 %x, 0 ret i32 %y }")?;
//! let pipeline = Pipeline::of_level(Level::O2, &Options::default());
//! let mut output = Vec::new();
//! gyre::optimize(&document, &pipeline, &Settings::default(), Some(&mut output), &mut std::io::stderr())?;
//! assert!(output.starts_with(b"define i32 @f(i32 %x) #0 {\n  ret i32 %x\n}\n"));
//! # Ok::<(), gyre::Error>(())
//! ```
//!
//! The default feature `cli` adds the programs, and their work on files: `Job` and `Input`.

#[cfg(feature = "cli")]
mod bitcode;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod compare;
#[cfg(feature = "cli")]
mod file_error;
#[cfg(feature = "cli")]
mod heap;
#[cfg(feature = "cli")]
mod input;
#[cfg(feature = "cli")]
mod job;
#[cfg(feature = "cli")]
mod stream;

pub use gyre_ir_text::{Document, ParseError, Print, function_text, module_text};
pub use gyre_pipeline::{
    Checks, Config, ConfigError, Error, Fault, Graph, KnownPass, Level, LoopTally, Optimized,
    Options, PassChoice, PassKind, Pipeline, PipelineError, Processor, Report, Settings, Stories,
    Suggestion, Times, is_llvm_pass, known_passes, optimize, optimize_function, optimize_module,
    verify,
};
pub use gyre_report::Trips;
pub use gyre_target::Target;
pub use gyre_verify::VerifyError;
pub use regex_lite::Regex;
pub use {
    gyre_callgraph as callgraph, gyre_cost as cost, gyre_domtree as dominators, gyre_fold as fold,
};
pub use {gyre_edit as edit, gyre_interp as interp, gyre_ir as ir};
pub use {gyre_ir_text as text, gyre_report as report, gyre_verify as verifier};
pub use {gyre_loopinfo as loops, gyre_options as options, gyre_pass as pass, gyre_scev as scev};

pub use compare::{CompareSettings, Comparison, Verified, compare};
#[cfg(feature = "cli")]
pub use file_error::FileError;
#[cfg(feature = "cli")]
pub use input::{Input, read_text};
#[cfg(feature = "cli")]
pub use job::{Job, RemarkFile, RemarkFormat, remove_drafts_on_signal};
#[cfg(feature = "cli")]
pub use stream::{completions, print_error, print_usage, write_all};

/// The types of the fields of [`Options`].
pub mod passes {
    pub use gyre_indvars::{ExitValues, IndVars};
    pub use gyre_inline::Inline;
    pub use gyre_loop_peel::LoopPeel;
    pub use gyre_loop_rotate::LoopRotate;
    pub use gyre_loop_unroll::UnrollOptions;
}
