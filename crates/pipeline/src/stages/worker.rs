//! One thread's tools for taking functions through a stage.

use std::convert::Infallible;

use gyre_edit::{Edit, Editor};
use gyre_ir::{Function, GlobalId};
use gyre_ir_text::Reader;
use gyre_pass::Callees;

use super::store::{Store, StoredBody};
use crate::fault::catching;
use crate::pipeline::Step;
use crate::runner::{Duties, Runner};
use crate::{Error, Pipeline, Settings};

pub(super) struct Worker<'a, 'm> {
    store: &'a Store<'m>,
    settings: &'a Settings,
    reader: Option<Reader<'m>>,
    editor: Option<Editor<'m>>,
    pub(super) runner: Runner<'a>,
}

/// What a function goes through.
#[derive(Clone, Copy)]
pub(super) struct Task<'a, 'm> {
    pub(super) steps: &'a [Step],
    pub(super) duties: Duties,
    pub(super) callees: Option<&'a Callees<'m>>,
    /// Whether no stage comes after it, so that what has changed is verified.
    pub(super) is_last: bool,
}

impl<'a, 'm> Worker<'a, 'm> {
    pub(super) fn new(
        store: &'a Store<'m>,
        pipeline: &'a Pipeline,
        settings: &'a Settings,
    ) -> Self {
        let (reader, runner) =
            (store.document.map(|it| it.reader()), Runner::new(pipeline, settings));
        Self { store, settings, reader, editor: None, runner }
    }

    /// Takes a function out of the store and through `task`, then hands it to `finish`.
    ///
    /// The runner catches what goes wrong in a pass, and this what goes wrong around it.
    pub(super) fn process<T>(
        &mut self,
        id: GlobalId,
        task: Task<'_, 'm>,
        finish: impl FnOnce(&Editor<'m>, &mut Runner) -> T,
    ) -> Result<T, Error> {
        let work = || {
            let was_held = self.load(id)?;
            let (editor, runner) = (self.editor.as_mut().expect("it was loaded"), &mut self.runner);
            let before = editor.revision();
            runner.run(editor, task.steps, task.duties, task.callees)?;
            let may_have_changed = was_held || editor.revision() != before;
            if task.is_last && may_have_changed && self.settings.checks.input_and_output {
                runner.verify_output(editor)?;
            }
            Ok(finish(editor, runner))
        };
        catching(work).unwrap_or_else(|fault| {
            let function = self.store.module.global(id).name().to_string();
            Err(Error::Internal { function, pass: "(read or print)", fault })
        })
    }

    /// Puts a valid body into the editor, and returns whether an earlier stage has had it.
    fn load(&mut self, id: GlobalId) -> Result<bool, Error> {
        let (module, start) = (self.store.module, self.runner.start_timing());
        let editor = self.editor.get_or_insert_with(|| Editor::new(Function::new(module, id)));
        let body = self.store.take(id);
        let was_held = matches!(body, StoredBody::Held(_));
        let mut reader = None;
        match body {
            StoredBody::Held(packed) => {
                let Ok(()) = editor.load(|function| {
                    function.unpack(&packed);
                    Ok::<(), Infallible>(())
                });
            }
            StoredBody::Unchecked(mut function) => {
                function.move_to(module);
                crate::verify(&function)?;
                *editor = Editor::new(*function);
            }
            StoredBody::Unread | StoredBody::Absent => {
                let reader =
                    reader.insert(self.reader.as_mut().expect("the body is in a document"));
                editor.load(|function| reader.read(id, function))?;
            }
        }
        self.runner.times.add_since("(read)", start);
        let checks = self.settings.checks;
        if let Some((reader, document)) = reader.zip(self.store.document)
            && (checks.input_and_output || checks.refinement.is_some())
        {
            let (start, verifier) = (self.runner.start_timing(), &mut self.runner.auditor.verifier);
            verifier.verify(editor.function(), editor.dominators()).map_err(|error| {
                let span = error.inst().and_then(|inst| reader.span_of(inst));
                Error::Invalid { error, span: span.unwrap_or_else(|| document.span(id)) }
            })?;
            self.runner.times.add_since("(verify)", start);
        }
        if !was_held {
            self.runner.count_loops(editor);
        }
        Ok(was_held)
    }
}
