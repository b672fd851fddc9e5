//! Takes one function through a pipeline.

use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use gyre_edit::{Edit, Editor, LoopForm};
use gyre_ir::{Attribute, Function};
use gyre_ir_text::function_text;
use gyre_pass::{Context, LoopPass, LoopQueue};

use crate::fault::{Auditor, Fault};
use crate::pipeline::Step;
use crate::remarks::RemarkWriter;
use crate::validate::validate;
use crate::{Dump, Error, Pipeline, Report, Settings, Times};

/// Runs a pipeline on one function after another. Each thread needs its own.
pub struct Runner<'a> {
    pipeline: &'a Pipeline,
    settings: &'a Settings,
    context: Context,
    remarks: Option<RemarkWriter<'a>>,
    /// The pass that is running, or that ran last.
    pass: &'static str,
    pub(crate) auditor: Auditor,
    pub(crate) times: Times,
    /// What printers, dumps and remarks have said. The caller empties it.
    pub log: String,
}

impl<'a> Runner<'a> {
    /// A runner that has run nothing yet.
    pub fn new(pipeline: &'a Pipeline, settings: &'a Settings) -> Self {
        let remarks = RemarkWriter::new(settings);
        let context = Context {
            size_goal: pipeline.size_goal,
            remarks: remarks.as_ref().map(|_| Vec::new()),
            ..Context::default()
        };
        let (auditor, times, log) = Default::default();
        Self { pipeline, settings, context, remarks, pass: "", auditor, times, log }
    }

    /// Runs the pipeline on a valid function, and verifies it again if it changed.
    ///
    /// An `optnone` function is only printed and verified.
    pub fn run(&mut self, editor: &mut Editor) -> Result<(), Error> {
        let result =
            catch_unwind(AssertUnwindSafe(|| self.run_steps(editor))).unwrap_or_else(|cause| {
                let text = cause.downcast_ref::<String>().map(String::as_str);
                let text = text.or(cause.downcast_ref::<&str>().copied()).unwrap_or("a panic");
                Err(Fault::Panic(text.to_owned()))
            });
        let function = || editor.function().global().name().to_string();
        result.map_err(|fault| Error::Internal { function: function(), pass: self.pass, fault })
    }

    /// What has been measured so far.
    pub fn into_report(self) -> Report {
        Report { statistics: self.context.statistics, times: self.times }
    }

    pub(crate) fn start_timing(&self) -> Option<Instant> {
        self.settings.times_passes.then(Instant::now)
    }

    fn run_steps(&mut self, editor: &mut Editor) -> Result<(), Fault> {
        let (before, is_skipped) = (editor.revision(), editor.function().has(Attribute::OptNone));
        self.remarks.iter_mut().for_each(|remarks| remarks.start(editor.function()));
        for step in &self.pipeline.steps {
            match step {
                Step::Inspect(inspection) => {
                    inspection.run(editor, &mut self.auditor, &mut self.log)?
                }
                _ if is_skipped => {}
                Step::Function(pass) => {
                    self.prepare(editor, pass.loop_form())?;
                    self.watch(pass.name(), editor, |editor, context| pass.run(editor, context))?;
                }
                Step::Loops(passes) => self.run_on_loops(editor, passes)?,
            }
        }
        if self.settings.checks.input_and_output && editor.revision() != before {
            let start = self.start_timing();
            self.auditor.verify(editor.function())?;
            self.times.add_since("(verify)", start);
        }
        Ok(())
    }

    /// Brings the loops into the form that a pass needs, as passes of their own.
    fn prepare(&mut self, editor: &mut Editor, form: LoopForm) -> Result<(), Fault> {
        if form.is_simplified() && !editor.form().is_simplified() {
            let simplify = |editor: &mut Editor, context: &mut Context| {
                gyre_loop_simplify::simplify(editor, LoopForm::Simplified, context);
            };
            self.watch("loop-simplify", editor, simplify)?;
        }
        if form.is_closed() && !editor.form().is_closed() {
            self.watch("lcssa", editor, |editor, _| editor.keep(form))?;
        }
        editor.keep(form);
        Ok(())
    }

    fn run_on_loops(
        &mut self,
        editor: &mut Editor,
        passes: &[Box<dyn LoopPass>],
    ) -> Result<(), Fault> {
        self.prepare(editor, LoopForm::Canonical)?;
        let mut queue = LoopQueue::default();
        while let Some(id) = queue.next(editor.loops()) {
            for pass in passes {
                if editor.loops().exists(id) {
                    self.watch(pass.name(), editor, |editor, context| {
                        pass.run(editor, id, context)
                    })?;
                }
            }
        }
        Ok(())
    }

    /// Runs one pass once, with whatever the settings want before and after it.
    fn watch(
        &mut self,
        pass: &'static str,
        editor: &mut Editor,
        run: impl FnOnce(&mut Editor, &mut Context),
    ) -> Result<(), Fault> {
        self.pass = pass;
        self.dump("Before", &self.settings.dump_before, editor.function());
        let original = self.settings.checks.refinement.map(|it| (editor.function().clone(), it));
        let (before, start) = (editor.revision(), self.start_timing());
        run(editor, &mut self.context);
        self.times.add_since(pass, start);
        if let (Some(writer), Some(remarks)) = (&self.remarks, &mut self.context.remarks) {
            remarks
                .drain(..)
                .for_each(|remark| writer.write(editor.function(), &remark, &mut self.log));
        }
        self.dump("After", &self.settings.dump_after, editor.function());
        if editor.revision() == before {
            return Ok(());
        }
        self.auditor.after_change(editor, self.settings.checks)?;
        original.map_or(Ok(()), |(original, budget)| {
            validate(&original, editor.function(), &budget, &mut self.context)
        })
    }

    fn dump(&mut self, moment: &str, passes: &Dump, function: &Function) {
        let (name, wanted) = (function.global().name(), &self.settings.dump_functions);
        let is_wanted = |wanted: &String| name.as_bytes() == Some(wanted.as_bytes());
        if passes.includes(self.pass) && (wanted.is_empty() || wanted.iter().any(is_wanted)) {
            let text = function_text(function);
            _ = write!(self.log, "; *** IR Dump {moment} {} on {name} ***\n{text}", self.pass);
        }
    }
}
