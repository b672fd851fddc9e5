//! `cargo xtask ecosystem`: other people's code, built by `cargo gyre` and `gyre-cc`.
//!
//! `xtask/programs/ecosystem` pins the packages. They are copied out of the repository to be built.

mod crates;
mod itself;
mod projects;
mod site;
mod times;

use std::path::PathBuf;

use anyhow::Result;

use crate::cargo::Profile;
use crate::console::{self, say};
use crate::gyre::GyreOpt;
use crate::tally::{self, Tally};
use site::Site;

/// What CI runs: plain and unsafe Rust, make, and CMake with vector intrinsics.
const SHORT: [&str; 5] = ["adler2", "semver", "strsim", "bzip2", "libdeflate"];

#[derive(clap::Args)]
pub(crate) struct Options {
    #[arg(default_values = ["crates", "libraries", "itself"])]
    parts: Vec<Part>,
    /// Only the crates, libraries and rows whose names hold one of these words.
    #[arg(long, value_name = "WORDS", value_delimiter = ',')]
    only: Vec<String>,
    /// A few crates and libraries, with the dev profile's Gyre, as in CI.
    #[arg(long, conflicts_with = "only")]
    short: bool,
    /// Build in this folder, outside the repository, and keep it.
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
    #[command(flatten)]
    gyre_opt: GyreOpt,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Part {
    /// Crates pass their own tests under cargo gyre test.
    Crates,
    /// C and C++ libraries build with their own build systems, and pass their tests.
    Libraries,
    /// Gyre builds itself, and that program gives the same bytes on the corpus.
    Itself,
    /// The processor time of clean builds and of the programs, beside clang's and rustc's.
    Times,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let profile = if options.short { Profile::Dev } else { Profile::Release };
    let site = Site::new(options.gyre_opt.locate(profile)?, options.keep.as_deref())?;
    let filters = if options.short { SHORT.map(String::from).into() } else { options.only.clone() };
    let is_selected = |name: &str| tally::selected(name, &filters);
    let mut tally = Tally::default();
    let mut attempt = |name: &str, test: &dyn Fn() -> Result<String>| {
        if is_selected(name) {
            let _activity = console::activity(name);
            let outcome = test();
            if let Ok(summary) = &outcome {
                say!("ok   {name}: {summary}");
            }
            tally.record(name, &outcome);
        }
    };
    for part in &options.parts {
        match part {
            Part::Crates => {
                for name in crates::NAMES {
                    attempt(name, &|| crates::test(&site, name));
                }
            }
            Part::Libraries => {
                for library in projects::LIBRARIES {
                    attempt(library.name, &|| library.test(&site));
                }
            }
            Part::Itself => attempt("itself", &|| itself::test(&site)),
            Part::Times => times::measure(&site, &is_selected)?,
        }
    }
    if options.parts == [Part::Times] { Ok(()) } else { tally.finish() }
}
