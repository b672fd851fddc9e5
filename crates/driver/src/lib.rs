//! Gyre, a loop optimizer for LLVM IR: pipelines, and running them on all cores.
//!
//! ```
//! use gyre::{Document, Level, Options, Pipeline, Settings};
//!
//! let document = Document::parse("define i32 @f(i32 %x) { %y = add i32 %x, 0 ret i32 %y }")?;
//! let pipeline = Pipeline::of_level(Level::O2, &Options::default());
//! let mut output = Vec::new();
//! gyre::optimize(&document, &pipeline, &Settings::default(), Some(&mut output), &mut std::io::stderr())?;
//! assert_eq!(output, b"define i32 @f(i32 %x) {\n  ret i32 %x\n}\n");
//! # Ok::<(), gyre::Error>(())
//! ```

mod bitcode;
mod compare;
mod config;
mod debug;
mod error;
mod fault;
mod file_error;
mod input;
mod inspect;
mod job;
mod observer;
mod optimize;
mod pipeline;
mod report;
mod runner;
mod schedule;
mod settings;
mod stream;
mod times;
mod validate;

pub use gyre_ir_text::Document;
pub use {gyre_edit as edit, gyre_interp as interp, gyre_ir as ir};
pub use {gyre_loopinfo as loops, gyre_pass as pass, gyre_scev as scev};

pub use compare::{CompareSettings, Comparison, Verified, compare};
pub use config::{Config, ConfigError};
pub use error::Error;
pub use fault::Fault;
pub use file_error::FileError;
pub use input::Input;
pub use job::{Job, RemarkFile, RemarkFormat};
pub use optimize::optimize;
pub use pipeline::{Level, Options, PassKind, Pipeline, PipelineError, known_passes};
pub use report::{Graph, LoopTally, Report};
pub use settings::{Checks, PassChoice, Settings, Stories};
pub use stream::{completions, print_error, print_usage, write_all};
pub use times::Times;

/// The name among `known` that is most like `name`, for suggesting after a typing mistake.
pub fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> &'a str {
    let likeness = |candidate: &&str| (strsim::jaro_winkler(name, candidate) * 1e6) as u32;
    known.max_by_key(likeness).unwrap_or_default()
}
