//! Runs a pipeline on a whole module: each function is read, verified, optimized and printed by one
//! worker, and the results are written in input order.

use std::io::Write;
use std::sync::Mutex;

use gyre_edit::{Edit, Editor};
use gyre_ir::{Function, GlobalId};
use gyre_ir_text::{Document, Printed, Printer, Reader};

use crate::fault::catching;
use crate::runner::Runner;
use crate::schedule::{Schedule, starting_order, thread_count};
use crate::{Error, Pipeline, Report, Settings};

/// Small functions are handed out together, up to about this much input.
const BATCH_BYTES: usize = 32 << 10;

/// What became of some functions in a row. Its buffers go round and round.
#[derive(Default)]
struct Batch {
    printed: Vec<Printed>,
    /// How many of `printed` are in use.
    count: usize,
    log: String,
    /// What stopped the work after those.
    error: Option<Error>,
}

/// Runs `pipeline` on every function of `document`. The output is the same for any thread count.
///
/// `log` gets what printers, dumps and remarks say, and its own errors are ignored.
pub fn optimize(
    document: &Document,
    pipeline: &Pipeline,
    settings: &Settings,
    output: Option<&mut (dyn Write + Send)>,
    log: &mut (dyn Write + Send),
) -> Result<Report, Error> {
    let ids: Vec<GlobalId> = document.definitions().collect();
    let batches = batches(document, &ids);
    let mut writer = output.map(|sink| document.writer(sink));
    let (prints, spare) = (writer.is_some(), Mutex::new(Vec::<Batch>::new()));
    let spare = || spare.lock().expect("nothing panics while holding it");
    let deliver = |mut batch: Batch| {
        _ = log.write_all(batch.log.as_bytes());
        batch.error.take().map_or(Ok(()), Err)?;
        if let Some(writer) = &mut writer {
            batch.printed[..batch.count].iter().try_for_each(|printed| writer.write(printed))?;
        }
        spare().push(batch);
        Ok::<(), Error>(())
    };
    let threads = if batches.len() > 1 { thread_count(settings.jobs) } else { 1 };
    let size = |ids: &&[GlobalId]| ids.iter().map(|&id| document.span(id).len()).sum();
    let order = starting_order(&batches.iter().map(size).collect::<Vec<_>>(), threads);
    let reports = Schedule::new(order, deliver).run(threads, |schedule| {
        let mut worker = Worker::new(document, Runner::new(pipeline, settings), settings, prints);
        schedule.work(|index| {
            let batch = spare().pop();
            worker.fill(batch.unwrap_or_default(), batches[index])
        });
        worker.runner.into_report()
    })?;
    writer.map(|writer| writer.finish()).transpose()?;
    let mut total = Report::default();
    reports.into_iter().for_each(|report| total.merge(report));
    Ok(total)
}

fn batches<'a>(document: &Document, ids: &'a [GlobalId]) -> Vec<&'a [GlobalId]> {
    let mut bytes = 0;
    let is_full = |id: &GlobalId| {
        bytes = if bytes < BATCH_BYTES { bytes } else { 0 } + document.span(*id).len();
        bytes >= BATCH_BYTES
    };
    ids.split_inclusive(is_full).collect()
}

struct Worker<'a> {
    document: &'a Document,
    verifies: bool,
    reader: Reader<'a>,
    editor: Option<Editor<'a>>,
    runner: Runner<'a>,
    printer: Option<Printer<'a>>,
}

impl<'a> Worker<'a> {
    fn new(document: &'a Document, runner: Runner<'a>, settings: &Settings, prints: bool) -> Self {
        let checks = settings.checks;
        let (verifies, printer) = (
            checks.input_and_output || checks.refinement.is_some(),
            prints.then(|| document.printer()),
        );
        Self { document, verifies, reader: document.reader(), editor: None, runner, printer }
    }

    fn fill(&mut self, mut batch: Batch, ids: &[GlobalId]) -> Batch {
        batch.count = ids.len();
        batch.printed.resize_with(batch.printed.len().max(ids.len()), Printed::default);
        batch.error = ids
            .iter()
            .zip(&mut batch.printed)
            .try_for_each(|(&id, printed)| self.process_safely(id, printed))
            .err();
        batch.log = std::mem::take(&mut self.runner.log);
        batch
    }

    /// The runner catches what goes wrong in a pass, and this what goes wrong around it.
    fn process_safely(&mut self, id: GlobalId, printed: &mut Printed) -> Result<(), Error> {
        catching(|| self.process(id, printed)).unwrap_or_else(|fault| {
            let function = self.document.module().global(id).name().to_string();
            Err(Error::Internal { function, pass: "(read or print)", fault })
        })
    }

    fn process(&mut self, id: GlobalId, printed: &mut Printed) -> Result<(), Error> {
        let Self { document, reader, runner, .. } = self;
        let editor =
            self.editor.get_or_insert_with(|| Editor::new(Function::new(document.module(), id)));
        let start = runner.start_timing();
        editor.load(|function| reader.read(id, function))?;
        runner.times.add_since("(read)", start);
        if self.verifies {
            let start = runner.start_timing();
            runner.auditor.verifier.verify(editor.function(), editor.dominators()).map_err(
                |error| {
                    let span = error.inst().and_then(|inst| reader.span_of(inst));
                    Error::Invalid { error, span: span.unwrap_or_else(|| document.span(id)) }
                },
            )?;
            runner.times.add_since("(verify)", start);
        }
        runner.run(editor)?;
        if let Some(printer) = &mut self.printer {
            let start = runner.start_timing();
            printer.print(editor.function(), printed);
            runner.times.add_since("(print)", start);
        }
        Ok(())
    }
}
