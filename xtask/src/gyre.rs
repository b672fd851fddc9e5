//! The choice of the `gyre-opt` under test.

use std::path::PathBuf;

use anyhow::Result;

use crate::cargo::{self, Profile};
use crate::tool;

#[derive(clap::Args, Default)]
pub(crate) struct GyreOpt {
    /// Use this program as gyre-opt instead of building it.
    #[arg(long = "gyre-opt", value_name = "PATH")]
    path: Option<PathBuf>,
}

impl GyreOpt {
    /// The absolute path of the program that was named, or else of a fresh build.
    pub(crate) fn locate(&self, profile: Profile) -> Result<PathBuf> {
        match &self.path {
            Some(path) => tool::locate(path),
            None => cargo::build("gyre", "--bins", "gyre-opt", profile),
        }
    }

    /// An example of the `gyre` package. Beside a named program, it is where cargo would put it.
    pub(crate) fn locate_example(&self, name: &str, profile: Profile) -> Result<PathBuf> {
        match &self.path {
            Some(path) => tool::locate(&tool::locate(path)?.with_file_name("examples").join(name)),
            None => cargo::build("gyre", "--examples", name, profile),
        }
    }
}
