//! Takes one function through a pipeline.

use std::fmt::Write;
use std::time::Instant;

use gyre_edit::{Edit, Editor, LoopForm};
use gyre_interp::Input;
use gyre_ir::{Attribute, Function};
use gyre_ir_text::function_text;
use gyre_loopinfo::Loop;
use gyre_pass::{Context, LoopPass, LoopQueue};
use gyre_report::Symbol;

use crate::fault::{Auditor, Fault, catching};
use crate::observer::Observer;
use crate::pipeline::Step;
use crate::validate::{History, validate_change};
use crate::{Checks, Error, Graph, LoopTally, PassChoice, Pipeline, Report, Settings, Times};

/// Runs a pipeline on one function after another. Each thread needs its own.
pub(crate) struct Runner<'a> {
    pipeline: &'a Pipeline,
    settings: &'a Settings,
    context: Context,
    observer: Option<Observer<'a>>,
    loops: LoopTally,
    graphs: Vec<Graph>,
    /// The pass that is running, or that ran last.
    pass: &'static str,
    /// How many runs of passes have changed the function since it was last recorded for `--validate`.
    changes: usize,
    rerun: Option<Rerun>,
    pub(crate) auditor: Auditor,
    pub(crate) times: Times,
    /// What printers, dumps and remarks have said. The caller empties it.
    pub(crate) log: String,
}

/// A second run of a function that checks every change, to find the pass behind a fault.
struct Rerun {
    /// The input on which the function went wrong, if that was the fault.
    input: Option<Input>,
}

impl<'a> Runner<'a> {
    /// A runner that has run nothing yet.
    pub(crate) fn new(pipeline: &'a Pipeline, settings: &'a Settings) -> Self {
        let observer = Observer::new(settings);
        let context = Context {
            size_goal: pipeline.size_goal,
            remarks: observer.as_ref().map(|_| Vec::new()),
            ..Context::default()
        };
        let (loops, graphs, auditor, times, log) = Default::default();
        Self {
            pipeline,
            settings,
            context,
            observer,
            loops,
            graphs,
            pass: "",
            changes: 0,
            rerun: None,
            auditor,
            times,
            log,
        }
    }

    /// Runs the pipeline on a valid function, and verifies it again if it changed.
    ///
    /// An `optnone` function is only printed and verified.
    pub(crate) fn run(&mut self, editor: &mut Editor) -> Result<(), Error> {
        let _listening = self.observer.as_mut().map(|observer| observer.start(editor));
        let budget = self.settings.checks.refinement;
        let mut history = budget.map(|budget| History::new(editor.function(), budget));
        catching(|| self.run_steps(editor, history.as_mut())).flatten().map_err(|fault| {
            let fault = match history {
                Some(history) => self.find_culprit(history.into_original(), fault),
                None => fault,
            };
            self.observer.iter().for_each(|it| it.log_events(editor, self.pass, &mut self.log));
            let function = editor.function().global().name().to_string();
            Error::Internal { function, pass: self.pass, fault }
        })
    }

    /// What has been measured so far.
    pub(crate) fn into_report(self) -> Report {
        let Self { context, times, loops, graphs, .. } = self;
        let stories = self.observer.map(|observer| observer.stories).unwrap_or_default();
        Report { statistics: context.statistics, times, loops, stories, graphs }
    }

    pub(crate) fn start_timing(&self) -> Option<Instant> {
        self.settings.times_passes.then(Instant::now)
    }

    /// Runs the pipeline again in silence, and returns the first fault that a single pass shows.
    fn find_culprit(&mut self, original: Function, fault: Fault) -> Fault {
        let input = if let Fault::Miscompiled(it) = &fault { Some(it.input.clone()) } else { None };
        let mut quiet = Self {
            observer: None,
            rerun: Some(Rerun { input }),
            ..Self::new(self.pipeline, self.settings)
        };
        let Err(first) = catching(|| quiet.run_steps(&mut Editor::new(original), None)).flatten()
        else {
            self.pass = "the pipeline";
            return fault;
        };
        self.pass = quiet.pass;
        first
    }

    fn run_steps<'m>(
        &mut self,
        editor: &mut Editor<'m>,
        mut history: Option<&mut History<'m>>,
    ) -> Result<(), Fault> {
        let (before, is_skipped) = (editor.revision(), editor.function().has(Attribute::OptNone));
        self.loops.add(editor.loops().capacity(), is_skipped);
        for step in &self.pipeline.steps {
            match step {
                Step::Inspect(inspection) => {
                    self.pass = inspection.into();
                    editor.keep(editor.form());
                    self.dump("Before", &self.settings.dump_before, editor.function());
                    let drawn = inspection.run(editor, &mut self.auditor, &mut self.log)?;
                    self.graphs.extend(drawn.filter(|graph| self.settings.watches(&graph.symbol)));
                    self.dump("After", &self.settings.dump_after, editor.function());
                }
                _ if is_skipped => {}
                Step::Function(pass) => {
                    self.prepare(editor, pass.loop_form())?;
                    self.watch(pass.name(), None, editor, |editor, context| {
                        pass.run(editor, context)
                    })?;
                }
                Step::Loops(passes) => self.run_on_loops(editor, passes)?,
            }
            if let (Some(history), changes @ 1..) =
                (&mut history, std::mem::take(&mut self.changes))
            {
                self.auditor
                    .after_change(editor, Checks { each_pass: true, ..Checks::default() })?;
                history.push(editor.function(), changes);
            }
        }
        if let Some(history) = history {
            history.validate(&mut self.context)?;
        }
        if self.settings.checks.input_and_output && editor.revision() != before {
            let start = self.start_timing();
            self.auditor.verify(editor.function())?;
            self.times.add_since("(verify)", start);
        }
        self.observer.iter_mut().for_each(|observer| observer.finish(editor, &mut self.log));
        Ok(())
    }

    /// Brings the loops into the form that a pass needs, as passes of their own.
    fn prepare(&mut self, editor: &mut Editor, form: LoopForm) -> Result<(), Fault> {
        if form.is_simplified() && !editor.form().is_simplified() {
            let simplify = |editor: &mut Editor, context: &mut Context| {
                gyre_loop_simplify::simplify(editor, LoopForm::Simplified, context);
            };
            self.watch("loop-simplify", None, editor, simplify)?;
        }
        if form.is_lcssa() && !editor.form().is_lcssa() {
            self.watch("lcssa", None, editor, |editor, _| editor.keep(form))?;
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
                    self.watch(pass.name(), Some(id), editor, |editor, context| {
                        pass.run(editor, id, context)
                    })?;
                }
            }
        }
        Ok(())
    }

    /// Runs one pass once, with whatever the settings want before and after it. `id` is its loop.
    fn watch(
        &mut self,
        pass: &'static str,
        id: Option<Loop>,
        editor: &mut Editor,
        run: impl FnOnce(&mut Editor, &mut Context),
    ) -> Result<(), Fault> {
        self.pass = pass;
        self.dump("Before", &self.settings.dump_before, editor.function());
        let original = self.rerun.as_ref().map(|_| editor.function().clone());
        self.observer.iter_mut().for_each(|observer| observer.before_pass(editor, id));
        let values = editor.function().value_capacity();
        let (before, start) = (editor.revision(), self.start_timing());
        run(editor, &mut self.context);
        self.times.add_since(pass, start);
        if editor.revision() != before {
            tracing::debug!(
                new_values = editor.function().value_capacity() - values,
                "changed the function:"
            );
        }
        if let (Some(observer), Some(remarks)) = (&mut self.observer, &mut self.context.remarks) {
            observer.after_pass(editor, pass, std::mem::take(remarks), &mut self.log);
        }
        self.dump("After", &self.settings.dump_after, editor.function());
        if editor.revision() == before {
            return Ok(());
        }
        self.changes += 1;
        let checks = self.settings.checks;
        self.auditor.after_change(
            editor,
            Checks { each_pass: checks.each_pass || self.rerun.is_some(), ..checks },
        )?;
        match (original, &self.rerun, checks.refinement) {
            (Some(original), Some(Rerun { input: Some(input) }), Some(budget)) => {
                validate_change(&original, editor.function(), input, &budget)
            }
            _ => Ok(()),
        }
    }

    fn dump(&mut self, moment: &str, passes: &PassChoice, function: &Function) {
        if passes.includes(self.pass) && self.settings.watches(&Symbol::of(function)) {
            let (name, text) = (function.global().name(), function_text(function));
            _ = write!(self.log, "; *** IR Dump {moment} {} on {name} ***\n{text}", self.pass);
        }
    }
}
