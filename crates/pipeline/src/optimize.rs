//! Runs a pipeline on a module's text, on a module in memory, or on one function.

use std::fmt;
use std::io::Write;

use gyre_domtree::DomTree;
use gyre_edit::Editor;
use gyre_ir::{Forks, Function, Module};
use gyre_ir_text::{Document, module_text};
use gyre_verify::Verifier;

use crate::observer::explain;
use crate::runner::{Duties, Runner};
use crate::stages::{Run, Store};
use crate::{Error, Pipeline, Report, Settings};

/// Runs `pipeline` on `document`. The output is the same for any thread count.
///
/// `log` gets what printers, dumps and remarks say, and its own errors are ignored.
pub fn optimize(
    document: &Document,
    pipeline: &Pipeline,
    settings: &Settings,
    output: Option<&mut (dyn Write + Send)>,
    log: &mut (dyn Write + Send),
) -> Result<Report, Error> {
    let forks = Forks::default();
    let mut run = Run::new(Store::of_document(document), &forks, pipeline, settings, log);
    run.write(output)?;
    let mut report = run.report;
    explain(settings, &mut report, log);
    Ok(report)
}

/// A module that has been optimized in memory. It displays as LLVM assembly.
pub struct Optimized<'m> {
    /// Its globals, some of which may have changed or [gone](gyre_ir::Global::is_removed). They have the input's ids.
    pub module: &'m Module,
    /// The bodies that are left, in the order of their globals.
    pub functions: Vec<Function<'m>>,
    /// What the run gathered.
    pub report: Report,
}

impl fmt::Display for Optimized<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&module_text(self.module, &self.functions))
    }
}

/// Runs `pipeline` on a module whose bodies are `functions`, and gives the IR back.
///
/// `module` itself does not change. It keeps the changed globals alive until it is dropped.
pub fn optimize_module<'m>(
    module: &'m Module,
    functions: Vec<Function<'m>>,
    pipeline: &Pipeline,
    settings: &Settings,
    log: &mut (dyn Write + Send),
) -> Result<Optimized<'m>, Error> {
    let store = Store::of_functions(module, functions, module.forks());
    let mut run = Run::new(store, module.forks(), pipeline, settings, log);
    run.keep()?;
    let Run { store, mut report, .. } = run;
    explain(settings, &mut report, log);
    Ok(Optimized { module: store.module, functions: store.into_functions(), report })
}

/// Runs `pipeline` on one function, on this thread, at a cost that does not depend on its module.
///
/// Passes over the call graph or the module have nothing to work on, so nothing is inlined.
pub fn optimize_function<'m>(
    function: Function<'m>,
    pipeline: &Pipeline,
    settings: &Settings,
    log: &mut dyn Write,
) -> Result<Function<'m>, Error> {
    if settings.checks.input_and_output || function.blocks().next().is_none() {
        verify(&function)?;
    }
    let (mut editor, mut runner) = (Editor::new(function), Runner::new(pipeline, settings));
    for (index, stage) in pipeline.stages.iter().enumerate() {
        let outcome = runner.run(&mut editor, stage.steps(), Duties::of(pipeline, index), None);
        _ = log.write_all(std::mem::take(&mut runner.log).as_bytes());
        outcome?;
    }
    if settings.checks.input_and_output {
        runner.verify_output(&editor)?;
    }
    explain(settings, &mut runner.into_report(), log);
    Ok(editor.into_function())
}

/// Checks that a function is well formed. The error has no span.
pub fn verify(function: &Function) -> Result<(), Error> {
    let mut dominators = DomTree::default();
    if function.blocks().next().is_some() {
        dominators.recompute(function);
    }
    Verifier::default()
        .verify(function, &dominators)
        .map_err(|error| Error::Invalid { error, span: 0..0 })
}
