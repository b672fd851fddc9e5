//! Takes a module through the stages of a pipeline.
//!
//! ```text
//!   inferattrs      cgscc(inline, ...)      globaldce      function(...)
//!   one thread      callees first           one thread     any order, written in input order
//! ```
//!
//! A body is read when a stage first needs it, and is kept, compacted, until the last stage has
//! printed it. A pipeline of function passes is one stage, so it keeps nothing.

mod bottom_up;
mod each_function;
mod store;
mod worker;

use std::io::Write;
use std::time::Instant;

use gyre_ir::Forks;
use gyre_pass::{Context, ModulePass};

pub(crate) use store::Store;

use crate::fault::catching;
use crate::pipeline::{Stage, Step};
use crate::runner::Duties;
use crate::{Error, Pipeline, Report, Settings};
use each_function::Destination;

/// One run of a pipeline on a module.
pub(crate) struct Run<'a, 'm> {
    pub(crate) store: Store<'m>,
    forks: &'m Forks,
    pipeline: &'a Pipeline,
    settings: &'a Settings,
    log: &'a mut (dyn Write + Send),
    pub(crate) report: Report,
}

impl<'a, 'm> Run<'a, 'm> {
    pub(crate) fn new(
        store: Store<'m>,
        forks: &'m Forks,
        pipeline: &'a Pipeline,
        settings: &'a Settings,
        log: &'a mut (dyn Write + Send),
    ) -> Self {
        Self { store, forks, pipeline, settings, log, report: Report::default() }
    }

    /// Runs every stage, and writes the module of a document if there is a sink.
    pub(crate) fn write(&mut self, sink: Option<&mut (dyn Write + Send)>) -> Result<(), Error> {
        let (steps, duties) = self.run_all_but_last()?;
        let writer =
            sink.zip(self.store.document).map(|(sink, it)| it.writer_of(self.store.module, sink));
        self.on_each_function(steps, duties, Destination::Output(writer.map(Box::new)))
    }

    /// Runs every stage, and leaves the bodies in the store.
    pub(crate) fn keep(&mut self) -> Result<(), Error> {
        let (steps, duties) = self.run_all_but_last()?;
        self.on_each_function(steps, duties, Destination::Caller)
    }

    /// Returns the steps that are left, which each function takes on its way out.
    fn run_all_but_last(&mut self) -> Result<(&'a [Step], Duties), Error> {
        let pipeline = self.pipeline;
        if self.store.document.is_none() {
            self.on_each_function(&[], Duties::default(), Destination::Store)?;
        }
        for (index, stage) in pipeline.stages.iter().enumerate() {
            let duties = Duties::of(pipeline, index);
            match stage {
                Stage::Functions(steps) if index + 1 == pipeline.stages.len() => {
                    return Ok((steps, duties));
                }
                Stage::Functions(steps) => {
                    self.on_each_function(steps, duties, Destination::Store)?
                }
                Stage::BottomUp(steps) => self.bottom_up(steps, duties)?,
                Stage::Module(pass) => self.on_module(&**pass)?,
            }
        }
        Ok((&[], Duties::of(pipeline, pipeline.stages.len())))
    }

    fn on_module(&mut self, pass: &dyn ModulePass) -> Result<(), Error> {
        if pass.reads_bodies() && self.store.has_unchecked() {
            self.on_each_function(&[], Duties::default(), Destination::Store)?;
        }
        let start = self.settings.times_passes.then(Instant::now);
        let mut context = Context { size_goal: self.pipeline.size_goal, ..Context::default() };
        let mut module = self.store.fork();
        catching(|| pass.run(&mut module, &self.store.definitions(), &mut context)).map_err(
            |fault| Error::Internal { function: String::new(), pass: pass.name(), fault },
        )?;
        self.store.move_to(self.forks.keep(module));
        self.report.statistics.merge(&context.statistics);
        self.report.times.add_since(pass.name(), start);
        Ok(())
    }
}
