//! Which passes run with what options, and running them on all cores.
//!
//! The `gyre` crate exports what users need of this one.

mod config;
mod debug;
mod error;
mod fault;
mod inspect;
mod observer;
mod optimize;
mod pipeline;
mod processor;
mod registry;
mod report;
mod runner;
mod schedule;
mod settings;
mod stages;
mod suggestion;
mod times;
mod validate;

pub use config::{Config, ConfigError};
pub use error::Error;
pub use fault::{Fault, catching};
pub use optimize::{Optimized, optimize, optimize_function, optimize_module, verify};
pub use pipeline::{KnownPass, Level, PassKind, Pipeline, PipelineError, known_passes};
pub use processor::Processor;
pub use registry::Options;
pub use report::{Graph, LoopTally, Report};
pub use schedule::{Schedule, thread_count};
pub use settings::{Checks, PassChoice, Settings, Stories};
pub use suggestion::{Suggestion, is_llvm_pass};
pub use times::Times;
