//! The file of `-pass-remarks-output`.

use std::path::PathBuf;

use gyre_report::{ron_records, yaml_records};
use regex_lite::Regex;

use crate::Report;

/// A file of remarks.
#[derive(Clone, Debug)]
pub struct RemarkFile {
    /// Where it goes.
    pub path: PathBuf,
    /// Its format.
    pub format: RemarkFormat,
    /// The passes whose remarks it holds, unless that is all of them.
    pub filter: Option<Regex>,
}

/// How a [`RemarkFile`] is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum RemarkFormat {
    /// For LLVM's tools.
    #[default]
    Yaml,
    /// For Rust tools.
    Ron,
}

impl RemarkFile {
    pub(super) fn text(&self, report: &Report) -> String {
        let calls = report.calls.iter().map(|call| &call.1);
        let records = calls.chain(report.stories.iter().flat_map(|story| &story.records));
        let records = records
            .filter(|it| self.filter.as_ref().is_none_or(|filter| filter.is_match(&it.pass)));
        match self.format {
            RemarkFormat::Yaml => yaml_records(records),
            RemarkFormat::Ron => ron_records(records),
        }
    }
}
