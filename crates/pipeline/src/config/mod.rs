//! A pipeline, its options and a target, as a RON file or as flags.
//!
//! Users keep such files: a field may be added, but none may go or change its meaning without a new
//! version and a migration.

mod read;
mod write;

use gyre_options::{Declared, Field};
pub use gyre_target::RonError as ConfigError;
use gyre_target::{Target, read_ron};
use ron::extensions::Extensions;

use crate::{Options, Pipeline, PipelineError, Processor};

/// Everything that decides what a run makes of its input.
///
/// ```
/// # use gyre_pipeline::Config;
/// let config = Config::from_ron(r#"(version: 1, passes: "loop-unroll", unrolling: (unroll_count: 2))"#)?;
/// assert_eq!(config.options().unroll.count, Some(2));
/// assert_eq!(Config::from_ron(&config.to_ron())?, config);
/// # Ok::<(), gyre_pipeline::ConfigError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Config {
    passes: String,
    /// Overrides the module's target triple.
    pub mtriple: Option<String>,
    /// What `-mcpu` and `-mattr` say.
    pub processor: Processor,
    /// Overrides the target that the triple names.
    pub target: Option<Target>,
    options: Options,
}

impl Config {
    /// Reads a configuration file. What it leaves out has its default.
    pub fn from_ron(text: &str) -> Result<Self, ConfigError> {
        read_ron(&syntax(), text)
    }

    /// Replaces the pipeline with the one that `-passes=TEXT` means.
    pub fn set_passes(&mut self, text: String) {
        self.passes = text;
    }

    /// Every option of a built-in pass that has a flag, with that flag.
    pub fn flags(&mut self) -> impl Iterator<Item = (&'static str, Field<'_>)> {
        self.options.fields().into_iter().filter_map(|field| Some((field.flag?, field)))
    }

    /// The options of the built-in passes.
    pub fn options(&self) -> Options {
        let mut options = self.options.clone();
        options.unroll.target = self.target.clone();
        options.vectorize.target = self.target.clone();
        options.slp.target = self.target.clone();
        options.unroll.peel.budget = options.indvars.budget;
        options
    }

    /// Its passes, with those options.
    pub fn pipeline(&self) -> Result<Pipeline, PipelineError> {
        Pipeline::parse(&self.passes, &self.options())
    }

    /// The sections of the flags, in the order in which each is first declared.
    fn sections(&mut self) -> Vec<&'static str> {
        let mut sections = Vec::new();
        for (_, field) in self.flags() {
            if !sections.contains(&field.section) {
                sections.push(field.section);
            }
        }
        sections
    }
}

/// A value needs no `Some(...)` around it.
fn syntax() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

/// The name that a flag or a section has in a file.
fn field_name(name: &str) -> String {
    name.to_lowercase().replace('-', "_")
}
