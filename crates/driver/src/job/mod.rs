//! One whole run of `gyre-opt`, from the file that it reads to those that it writes.

mod destination;
mod graphs;

use std::io::Write;
use std::path::{Path, PathBuf};

use gyre_report::{FunctionStory, Symbol, html_page, ron_records, yaml_records};
use regex_lite::Regex;

use crate::{
    Error, Input, LoopTally, Pipeline, Report, Settings, Stories, bitcode, optimize, reproducer,
};
use destination::{Destination, check_distinct};

const OPTNONE_HINT: &str = "\
warning: no loop was optimized, because each is in a function marked optnone, as clang -O0 does
  Compile with `-O2 -Xclang -disable-llvm-passes`, or add `-Xclang -disable-O0-optnone` to -O0.";

/// The files of one run. A path of `-` is a standard stream.
#[derive(Clone, Debug, Default)]
pub struct Job {
    /// The module, as assembly or bitcode.
    pub input: PathBuf,
    /// Replaces its target triple.
    pub triple: Option<String>,
    /// Where the optimized module goes, if anywhere.
    pub output: Option<PathBuf>,
    /// Whether that is bitcode.
    pub writes_bitcode: bool,
    /// Where remarks go for other tools to read.
    pub remarks: Option<RemarkFile>,
    /// Where the HTML report goes.
    pub page: Option<PathBuf>,
    /// `dot-cfg` writes `PREFIX.FUNCTION.dot`.
    pub graph_prefix: PathBuf,
    /// Whether the process ends after it. The input is then not freed, which takes time.
    pub is_last: bool,
}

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

impl Job {
    /// Reads, optimizes and writes. No file is replaced unless every function succeeds.
    ///
    /// An error is the whole message to print. After an internal one, it names a saved module that
    /// shows it again.
    pub fn run(
        &self,
        pipeline: &Pipeline,
        settings: &Settings,
        log: &mut (dyn Write + Send),
    ) -> Result<Report, String> {
        let remarks_path = self.remarks.as_ref().map(|file| file.path.as_path());
        let paths = [self.output.as_deref(), remarks_path, self.page.as_deref()];
        check_distinct(&self.input, paths)?;
        let input = Input::read(&self.input, self.triple.clone())?;
        let open = |path: Option<&Path>| path.map(Destination::open).transpose();
        let [mut module, mut remarks, mut page] =
            [open(paths[0])?, open(paths[1])?, open(paths[2])?];
        let settings =
            &Settings { stories: settings.stories.max(self.stories()), ..settings.clone() };
        let mut report = self.optimize(&input, pipeline, settings, module.as_mut(), log)?;
        if let Some((destination, file)) = remarks.as_mut().zip(self.remarks.as_ref()) {
            destination.write(file.text(&report.stories).as_bytes())?;
        }
        if let Some(destination) = &mut page {
            report.stories.retain(|story| settings.watches(&story.symbol));
            destination.write(html_page(&input.name, &report.stories).as_bytes())?;
        }
        graphs::write(&self.graph_prefix, &report.graphs, log)?;
        [remarks, page, module].into_iter().flatten().try_for_each(Destination::commit)?;
        warn(&input, pipeline, settings, report.loops, log);
        if self.is_last {
            std::mem::forget(input);
        }
        Ok(report)
    }

    fn stories(&self) -> Stories {
        match (&self.page, &self.remarks) {
            (Some(_), _) => Stories::Illustrated,
            (_, Some(_)) => Stories::Text,
            _ => Stories::None,
        }
    }

    fn optimize(
        &self,
        input: &Input,
        pipeline: &Pipeline,
        settings: &Settings,
        module: Option<&mut Destination>,
        log: &mut (dyn Write + Send),
    ) -> Result<Report, String> {
        let mut run = |sink: Option<&mut (dyn Write + Send)>| {
            optimize(&input.document, pipeline, settings, sink, log)
                .map_err(|error| describe(input, &error, pipeline, settings))
        };
        match module {
            Some(destination) if self.writes_bitcode => {
                let mut text = Vec::new();
                let report = run(Some(&mut text))?;
                let bytes =
                    bitcode::assemble(&text).map_err(|error| destination.describe(error))?;
                destination.write(&bytes).map(|()| report)
            }
            _ => run(module.map(Destination::writer)),
        }
    }
}

impl RemarkFile {
    fn text(&self, stories: &[FunctionStory]) -> String {
        let records = stories.iter().flat_map(|story| &story.records);
        let records = records
            .filter(|it| self.filter.as_ref().is_none_or(|filter| filter.is_match(&it.pass)));
        match self.format {
            RemarkFormat::Yaml => yaml_records(records),
            RemarkFormat::Ron => ron_records(records),
        }
    }
}

fn describe(input: &Input, error: &Error, pipeline: &Pipeline, settings: &Settings) -> String {
    let message = input.describe(error);
    let Error::Internal { function, pass, .. } = error else { return message };
    let note = match reproducer::save(&input.document, (function, pass), pipeline, settings) {
        Ok(path) => format!("The same flags show it again on {}", path.display()),
        Err(error) => format!("No module could be saved to show it again: {error}"),
    };
    format!("{message}\nnote: this is a fault in Gyre, and no output was written. {note}")
}

/// Speaks up where silence would mislead.
fn warn(
    input: &Input,
    pipeline: &Pipeline,
    settings: &Settings,
    loops: LoopTally,
    log: &mut dyn Write,
) {
    if pipeline.transforms() && loops.skipped > 0 && loops.skipped == loops.total {
        _ = writeln!(log, "{OPTNONE_HINT}");
    }
    if settings.explains && loops.total == 0 {
        _ = writeln!(log, "{} has no loops", input.name);
    } else if settings.explains && !pipeline.transforms() {
        _ = writeln!(log, "note: no pass ran; add -O2 or -passes to see what passes do");
    }
    let document = &input.document;
    let symbols =
        document.definitions().map(|id| Symbol(document.module().global(id).name().clone()));
    for name in
        settings.dump_functions.iter().filter(|name| !symbols.clone().any(|it| it.is_called(name)))
    {
        _ = writeln!(
            log,
            "warning: -filter-print-funcs names `{name}`, which {} does not define",
            input.name
        );
    }
}
