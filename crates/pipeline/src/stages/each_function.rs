//! A stage of function passes: any thread takes any function, and results come out in input order.

use std::io::Write;
use std::sync::Mutex;

use gyre_edit::Edit;
use gyre_ir::{GlobalId, Packer};
use gyre_ir_text::{Printed, Printer, Writer};

use super::Run;
use super::store::{Store, StoredBody};
use super::worker::{Task, Worker};
use crate::Error;
use crate::pipeline::Step;
use crate::runner::Duties;
use crate::schedule::{Schedule, starting_order, thread_count};

/// Small functions are handed out together, up to about this much input.
const BATCH_BYTES: usize = 32 << 10;

/// A buffer that held more is not used again, or each would in time grow to the largest function.
const KEPT_BYTES: usize = 8 << 10;

/// Where functions go after the stage.
pub(super) enum Destination<'d, 'w> {
    /// Back to the store, for another stage.
    Store,
    /// Back to the store, for the library's user.
    Caller,
    /// To a writer, or else nowhere.
    Output(Option<Box<Writer<'d, &'w mut (dyn Write + Send)>>>),
}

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

impl<'m> Run<'_, 'm> {
    pub(super) fn on_each_function(
        &mut self,
        steps: &[Step],
        duties: Duties,
        destination: Destination<'m, '_>,
    ) -> Result<(), Error> {
        let Self { store, pipeline, settings, log, .. } = self;
        let task = Task {
            steps,
            duties,
            callees: None,
            is_last: !matches!(destination, Destination::Store),
        };
        let (keeps, mut writer) = match destination {
            Destination::Store | Destination::Caller => (true, None),
            Destination::Output(writer) => (false, writer),
        };
        let ids = store.functions();
        let (batches, sizes) = batches(store, &ids);
        let printed_from = store.document.filter(|_| writer.is_some());
        let spare = Mutex::new(Vec::<Batch>::new());
        let spare = || spare.lock().expect("nothing panics while holding it");
        let deliver = |mut batch: Batch| {
            _ = log.write_all(batch.log.as_bytes());
            batch.error.take().map_or(Ok(()), Err)?;
            if let Some(writer) = &mut writer {
                for printed in &mut batch.printed[..batch.count] {
                    writer.write(printed)?;
                    if printed.size() > KEPT_BYTES {
                        *printed = Printed::default();
                    }
                }
            }
            spare().push(batch);
            Ok::<(), Error>(())
        };
        let threads = if batches.len() > 1 { thread_count(settings.jobs) } else { 1 };
        let reports =
            Schedule::new(starting_order(&sizes, threads), deliver).run(threads, |schedule| {
                let mut worker = Worker::new(store, pipeline, settings);
                let mut exit = Exit {
                    store: keeps.then_some(store),
                    packer: Packer::default(),
                    printer: printed_from.map(|it| it.printer()),
                };
                schedule.work(|index| {
                    let batch = spare().pop();
                    exit.fill(&mut worker, task, batch.unwrap_or_default(), batches[index])
                });
                worker.runner.into_report()
            })?;
        writer.map(|writer| writer.finish()).transpose()?;
        for report in reports {
            self.report.merge(report);
        }
        Ok(())
    }
}

/// The batches, and the size of each.
fn batches<'a>(store: &Store, ids: &'a [GlobalId]) -> (Vec<&'a [GlobalId]>, Vec<usize>) {
    let (mut batches, mut sizes, mut start, mut bytes) = (Vec::new(), Vec::new(), 0, 0);
    for (end, &id) in (1..).zip(ids) {
        bytes += store.size(id);
        if bytes >= BATCH_BYTES || end == ids.len() {
            batches.push(&ids[std::mem::replace(&mut start, end)..end]);
            sizes.push(std::mem::take(&mut bytes));
        }
    }
    (batches, sizes)
}

/// What one thread does with a function that has been through the stage.
struct Exit<'a, 'm> {
    store: Option<&'a Store<'m>>,
    packer: Packer,
    printer: Option<Printer<'m>>,
}

impl<'m> Exit<'_, 'm> {
    fn fill(
        &mut self,
        worker: &mut Worker<'_, 'm>,
        task: Task<'_, 'm>,
        mut batch: Batch,
        ids: &[GlobalId],
    ) -> Batch {
        batch.count = ids.len();
        batch.printed.resize_with(batch.printed.len().max(ids.len()), Printed::default);
        let mut outcomes = ids.iter().zip(&mut batch.printed).map(|(&id, printed)| {
            worker.process(id, task, |editor, runner| {
                if let Some(store) = self.store {
                    store.put(id, StoredBody::Held(Box::new(self.packer.pack(editor.function()))));
                }
                if let Some(printer) = &mut self.printer {
                    let start = runner.start_timing();
                    printer.print(editor.function(), printed);
                    runner.times.add_since("(print)", start);
                }
            })
        });
        batch.error = outcomes.find_map(Result::err);
        batch.log = std::mem::take(&mut worker.runner.log);
        batch
    }
}
