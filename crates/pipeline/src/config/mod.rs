//! A pipeline, its options and a target, as a RON file or as flags.
//!
//! One set of structs is both, so a field has the name of its flag. Users keep such files: a field
//! may be added, but none may go or change its meaning without a new version and a migration.

mod counters;
mod rotation;
mod unrolling;

use std::fs;

use clap::Args;
use gyre_loop_unroll::UnrollOptions;
pub use gyre_target::RonError as ConfigError;
use gyre_target::{Target, Version, read_ron};
use ron::extensions::Extensions;
use serde::{Deserialize, Serialize};

use crate::{Options, Pipeline, PipelineError};
use counters::Counters;
use rotation::Rotation;
use unrolling::{Peeling, Unrolling};

/// Everything that decides what a run makes of its input.
///
/// ```
/// let config = gyre_pipeline::Config::from_ron(r#"(version: 1, passes: "loop-unroll", unrolling: (unroll_count: 2))"#)?;
/// assert_eq!(config.options().unroll.count, Some(2));
/// assert_eq!(gyre_pipeline::Config::from_ron(&config.to_ron())?, config);
/// # Ok::<(), gyre_pipeline::ConfigError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[command(about = None, long_about = None, next_help_heading = "Target")]
#[group(skip)]
pub struct Config {
    #[arg(skip)]
    version: Version<1>,
    #[arg(skip)]
    #[serde(default)]
    passes: Passes,
    /// Override the module's target triple
    #[arg(long, value_name = "TRIPLE")]
    pub mtriple: Option<String>,
    /// A target in RON, instead of the one that the triple names
    #[arg(long = "target-file", value_name = "FILE", value_parser = read_target)]
    target: Option<Target>,
    #[command(flatten)]
    #[serde(default)]
    rotation: Rotation,
    #[command(flatten)]
    #[serde(default)]
    counters: Counters,
    #[command(flatten)]
    #[serde(default)]
    unrolling: Unrolling,
    #[command(flatten)]
    #[serde(default)]
    peeling: Peeling,
}

/// The text of a pipeline. One from a file is checked as it is read, so that a fault has a line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
struct Passes(String);

impl Config {
    /// Reads a configuration file. What it leaves out has its default.
    pub fn from_ron(text: &str) -> Result<Self, ConfigError> {
        read_ron(&syntax(), text)
    }

    /// A configuration file with every field, which reads back as this.
    pub fn to_ron(&self) -> String {
        let style = ron::ser::PrettyConfig::new().new_line("\n");
        syntax().to_string_pretty(self, style).expect("it is plain data") + "\n"
    }

    /// Replaces the pipeline with the one that `-passes=TEXT` means.
    pub fn set_passes(&mut self, text: String) {
        self.passes = Passes(text);
    }

    /// Lets flags override it. They are from a parser with its [`Args::augment_args_for_update`].
    pub fn apply_flags(&mut self, flags: &mut clap::ArgMatches) -> Result<(), clap::Error> {
        // A count to peel is instead of unrolling, so it would defeat the flag.
        if flags.contains_id("unroll_count") {
            self.peeling.unroll_peel_count = None;
        }
        clap::FromArgMatches::update_from_arg_matches_mut(self, flags)
    }

    /// The options of the built-in passes.
    pub fn options(&self) -> Options {
        let indvars = self.counters.options();
        Options {
            rotate: self.rotation.options(),
            indvars,
            unroll: UnrollOptions {
                peel_count: self.peeling.unroll_peel_count,
                peel: self.peeling.options(indvars.budget),
                target: self.target.clone(),
                ..self.unrolling.options()
            },
            prints_counts_only: !self.counters.scalar_evolution_classify_expressions,
        }
    }

    /// Its passes, with those options.
    pub fn pipeline(&self) -> Result<Pipeline, PipelineError> {
        Pipeline::parse(&self.passes.0, &self.options())
    }
}

/// A value needs no `Some(...)` around it.
fn syntax() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

fn read_target(path: &str) -> Result<Target, String> {
    let text = fs::read_to_string(path).map_err(|error| error.to_string())?;
    Target::from_ron(&text).map_err(|error| format!("{path}:{error}"))
}

impl From<Passes> for String {
    fn from(passes: Passes) -> Self {
        passes.0
    }
}

impl TryFrom<String> for Passes {
    type Error = PipelineError;

    fn try_from(text: String) -> Result<Self, PipelineError> {
        Pipeline::parse(&text, &Options::default()).map(|_| Self(text))
    }
}
