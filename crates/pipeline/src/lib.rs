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
mod report;
mod runner;
mod schedule;
mod settings;
mod times;
mod validate;

pub use config::{Config, ConfigError};
pub use error::Error;
pub use fault::{Fault, catching};
pub use optimize::optimize;
pub use pipeline::{Level, Options, PassKind, Pipeline, PipelineError, known_passes};
pub use report::{Graph, LoopTally, Report};
pub use schedule::{Schedule, thread_count};
pub use settings::{Checks, PassChoice, Settings, Stories};
pub use times::Times;

/// The name among `known` that is most like `name`, for suggesting after a typing mistake.
pub fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> &'a str {
    let likeness = |candidate: &&str| (strsim::jaro_winkler(name, candidate) * 1e6) as u32;
    known.max_by_key(likeness).unwrap_or_default()
}
