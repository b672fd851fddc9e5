//! What became of each loop and why, as text, YAML, RON, HTML and DOT.
//!
//! A [`Recorder`] follows one function through a pipeline. It turns the remarks of passes into
//! [`Record`]s, which are plain text and outlive the function, and ends with a [`FunctionStory`].
//! Everything else here writes those in some format. Nothing does I/O or changes the IR.

mod advice;
mod camera;
mod dot;
mod explain;
#[cfg(feature = "html")]
mod html;
mod listing;
mod names;
mod outcome;
mod position;
mod record;
mod recorder;
mod source;
mod story;
mod symbol;
mod trips;
mod yaml;

pub use dot::{Detail, dot_graph};
pub use explain::{Depth, explanation};
#[cfg(feature = "html")]
pub use html::html_page;
pub use outcome::{Outcome, Vectors};
pub use position::{Origin, Position};
pub use record::{Kind, Record, ron_records};
pub use recorder::{Interest, Recorder};
pub use source::Sources;
pub use story::{Event, FunctionStory, LoopStory};
pub use symbol::Symbol;
pub use trips::Trips;
pub use yaml::yaml_records;
