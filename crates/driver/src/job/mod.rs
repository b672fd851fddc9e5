//! One whole run of `gyre-opt`, from the file that it reads to those that it writes.

mod clash;
mod destination;
mod draft;
mod graphs;
mod output;
mod remarks;
mod reproducer;
mod warnings;

use std::io::Write;
use std::path::{Path, PathBuf};

use gyre_report::html_page;

use crate::{
    Error, FileError, Input, Pipeline, Processor, Report, Settings, Stories, bitcode, optimize,
};
use clash::FilesInUse;
pub use draft::{Draft, remove_drafts_on_signal};
use output::Output;
pub use remarks::{RemarkFile, RemarkFormat};

/// The files of one run. A path of `-` is a standard stream.
#[derive(Clone, Debug, Default)]
pub struct Job {
    /// The module, as assembly or bitcode.
    pub input: PathBuf,
    /// The other files that were read, such as a configuration. No output may replace them.
    pub other_inputs: Vec<PathBuf>,
    /// Replaces the module's target triple.
    pub triple: Option<String>,
    /// Is added to the attributes of its functions.
    pub processor: Processor,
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

impl Job {
    /// Reads, optimizes and writes. No file is replaced until all of them have been written.
    pub fn run(
        &self,
        pipeline: &Pipeline,
        settings: &Settings,
        log: &mut (dyn Write + Send),
    ) -> Result<Report, FileError> {
        self.run_as(None, pipeline, settings, log)
    }

    /// Runs on a module that was compiled from `source`, which the page and warnings then name.
    pub(crate) fn run_as(
        &self,
        source: Option<&str>,
        pipeline: &Pipeline,
        settings: &Settings,
        log: &mut (dyn Write + Send),
    ) -> Result<Report, FileError> {
        let paths = self.outputs();
        let mut files = FilesInUse::new(&self.input, &self.other_inputs);
        if let Some(path) = paths[0] {
            files.claim_module(path)?;
        }
        for path in paths[1..].iter().flatten() {
            files.claim(path)?;
        }
        let mut input = Input::read(&self.input, self.triple.clone())?;
        self.processor.apply(input.document.module_mut());
        let open = |path: Option<&Path>| path.map(Output::open).transpose();
        let [mut module, remarks, page] = [open(paths[0])?, open(paths[1])?, open(paths[2])?];
        let settings =
            &Settings { stories: settings.stories.max(self.stories()), ..settings.clone() };
        let mut report = self.optimize(&input, pipeline, settings, module.as_mut(), log)?;
        if let Some(source) = source {
            source.clone_into(&mut input.name);
        }
        let mut finished = Vec::new();
        if let Some((output, file)) = remarks.zip(self.remarks.as_ref()) {
            finished.push(output.finish(file.text(&report).as_bytes())?);
        }
        if let Some(output) = page {
            report.stories.retain(|story| settings.watches(&story.symbol));
            finished.push(output.finish(html_page(&input.name, &report.stories).as_bytes())?);
        }
        for graph in &report.graphs {
            finished.push(graphs::write(&self.graph_prefix, graph, &files, log)?);
        }
        finished.extend(module.map(|output| output.finish(&[])).transpose()?);
        output::deliver(finished)?;
        warnings::warn(&input, pipeline, settings, report.loops, log);
        if self.is_last {
            std::mem::forget(input);
        }
        Ok(report)
    }

    /// Whether it writes anywhere but to standard output.
    pub fn writes_files(&self, pipeline: &Pipeline) -> bool {
        pipeline.draws() || self.outputs().iter().flatten().any(|&path| path != Path::new("-"))
    }

    /// The paths of the module, the remarks and the page.
    fn outputs(&self) -> [Option<&Path>; 3] {
        let remarks = self.remarks.as_ref().map(|file| file.path.as_path());
        [self.output.as_deref(), remarks, self.page.as_deref()]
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
        module: Option<&mut Output>,
        log: &mut (dyn Write + Send),
    ) -> Result<Report, FileError> {
        let mut run = |sink: Option<&mut (dyn Write + Send)>| {
            optimize(&input.document, pipeline, settings, sink, log)
        };
        let blame = |error| blame(error, input, pipeline, settings);
        let Some(output) = module else { return run(None).map_err(blame) };
        let outcome = if self.writes_bitcode {
            let mut text = Vec::new();
            run(Some(&mut text)).and_then(|report| {
                output.writer().write_all(&bitcode::assemble(&text, input.document.text())?)?;
                Ok(report)
            })
        } else {
            run(Some(output.writer()))
        };
        outcome.map_err(|error| match error {
            Error::Output(error) => output.error(error),
            error => blame(error),
        })
    }
}

/// Finds the error's place in the input, or saves a module that shows an internal one again.
fn blame(error: Error, input: &Input, pipeline: &Pipeline, settings: &Settings) -> FileError {
    let Error::Internal { function, pass, .. } = &error else { return input.locate(error) };
    let saved = reproducer::save(&input.document, (function, pass), pipeline, settings);
    FileError::Internal(Box::new(error), saved)
}
