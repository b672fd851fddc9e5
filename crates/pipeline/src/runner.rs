//! Takes one function through a pipeline.

use std::fmt::Write;
use std::time::Instant;

use gyre_edit::{Edit, Editor, LoopForm, Revision};
use gyre_interp::Input;
use gyre_ir::{Attribute, Function, Inst};
use gyre_ir_text::function_text;
use gyre_loopinfo::Loop;
use gyre_pass::{Callees, Context, LoopPass, LoopQueue};
use gyre_report::Symbol;

use crate::fault::{Auditor, Fault, catching};
use crate::observer::Observer;
use crate::pipeline::{Stage, Step};
use crate::validate::{Earlier, History, validate_change};
use crate::{Checks, Error, Graph, LoopTally, PassChoice, Pipeline, Report, Settings, Times};

/// What a stage does besides running its passes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Duties {
    /// Whether it tells what becomes of loops.
    tells_stories: bool,
}

impl Duties {
    /// Stories are told where loops are worked on, or else at the end. `stage` may be one past the last.
    pub(crate) fn of(pipeline: &Pipeline, stage: usize) -> Self {
        let stages = &pipeline.stages;
        let tells_stories = match stages.iter().any(Stage::works_on_loops) {
            true => stages.get(stage).is_some_and(Stage::works_on_loops),
            false => stages
                .get(stage)
                .is_none_or(|it| stage + 1 == stages.len() && matches!(it, Stage::Functions(_))),
        };
        Self { tells_stories }
    }
}

/// Runs the steps of a pipeline on one function after another. Each thread needs its own.
pub(crate) struct Runner<'a> {
    pipeline: &'a Pipeline,
    settings: &'a Settings,
    context: Context,
    observer: Option<Observer<'a>>,
    loops: LoopTally,
    graphs: Vec<Graph>,
    /// Inside `devirt`, the calls that were indirect after a pass over the call graph.
    indirect_calls: Option<Vec<Inst>>,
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
            call_remarks: observer.as_ref().map(|_| Vec::new()),
            ..Context::default()
        };
        let (loops, graphs, indirect_calls, auditor, times, log) = Default::default();
        Self {
            pipeline,
            settings,
            context,
            observer,
            loops,
            graphs,
            indirect_calls,
            pass: "",
            changes: 0,
            rerun: None,
            auditor,
            times,
            log,
        }
    }

    /// Runs `steps` on a valid function. Only those over the call graph change an `optnone` one.
    pub(crate) fn run<'m>(
        &mut self,
        editor: &mut Editor<'m>,
        steps: &[Step],
        duties: Duties,
        callees: Option<&Callees<'m>>,
    ) -> Result<(), Error> {
        let _listening = self.observer.as_mut().map(|it| it.start(editor, duties.tells_stories));
        let budget = self.settings.checks.refinement;
        let mut history = budget.map(|budget| History::new(editor.function(), budget));
        let outcome = catching(|| {
            // The first check also has scalar evolution check itself whenever it reuses its cache.
            if self.settings.checks.evolution {
                editor.scev().check()?;
            }
            self.run_steps(editor, steps, callees, &mut history)?;
            if let Some(history) = &history {
                history.validate(callees, &mut self.context)?;
            }
            if let Some(observer) = &mut self.observer {
                observer.finish(editor, &mut self.log);
            }
            Ok(())
        });
        let Err(mut fault) = outcome.flatten() else { return Ok(()) };
        if let Some(history) = history {
            fault = self.find_culprit(history.into_original(), steps, callees, fault);
        }
        Err(self.blame(editor, fault))
    }

    /// Runs the steps again in silence, and returns the first fault that a single pass shows.
    fn find_culprit<'m>(
        &mut self,
        original: Function<'m>,
        steps: &[Step],
        callees: Option<&Callees<'m>>,
        fault: Fault,
    ) -> Fault {
        let input = if let Fault::Miscompiled(it) = &fault { Some(it.input.clone()) } else { None };
        let mut quiet = Self {
            observer: None,
            rerun: Some(Rerun { input }),
            ..Self::new(self.pipeline, self.settings)
        };
        let rerun = || quiet.run_steps(&mut Editor::new(original), steps, callees, &mut None);
        let Err(first) = catching(rerun).flatten() else {
            self.pass = "the pipeline";
            return fault;
        };
        self.pass = quiet.pass;
        first
    }

    /// Verifies a function that passes have changed.
    pub(crate) fn verify_output(&mut self, editor: &Editor) -> Result<(), Error> {
        let start = self.start_timing();
        self.auditor.verify(editor.function()).map_err(|fault| self.blame(editor, fault))?;
        self.times.add_since("(verify)", start);
        Ok(())
    }

    /// Counts the loops of a function that has just been read.
    pub(crate) fn count_loops(&mut self, editor: &Editor) {
        self.loops.add(editor.loops().capacity(), editor.function().has(Attribute::OptNone));
    }

    fn blame(&mut self, editor: &Editor, fault: Fault) -> Error {
        if let Some(observer) = &self.observer {
            observer.log_events(editor, self.pass, &mut self.log);
        }
        Error::Internal {
            function: editor.function().global().name().to_string(),
            pass: self.pass,
            fault,
        }
    }

    /// What has been measured so far.
    pub(crate) fn into_report(self) -> Report {
        let Self { context, times, loops, graphs, .. } = self;
        let (stories, calls) = self.observer.map(|it| (it.stories, it.calls)).unwrap_or_default();
        Report { statistics: context.statistics, times, loops, stories, calls, graphs }
    }

    pub(crate) fn start_timing(&self) -> Option<Instant> {
        self.settings.times_passes.then(Instant::now)
    }

    fn run_steps<'m>(
        &mut self,
        editor: &mut Editor<'m>,
        steps: &[Step],
        callees: Option<&Callees<'m>>,
        history: &mut Option<History<'m>>,
    ) -> Result<(), Fault> {
        let (is_skipped, mut start) =
            (editor.function().has(Attribute::OptNone), editor.revision());
        for step in steps {
            match step {
                Step::Inspect(inspection) => {
                    self.pass = inspection.into();
                    editor.keep(editor.form());
                    self.dump("Before", &self.settings.dump_before, editor.function());
                    let drawn = inspection.run(editor, &mut self.auditor, &mut self.log)?;
                    self.graphs.extend(drawn.filter(|graph| self.settings.watches(&graph.symbol)));
                    self.dump("After", &self.settings.dump_after, editor.function());
                }
                Step::CallGraph(pass) => {
                    let Some(callees) = callees else { continue };
                    editor.keep(LoopForm::Any);
                    self.watch(
                        pass.name(),
                        Subject::Caller(callees),
                        editor,
                        |editor, context| pass.run(editor, callees, context),
                    )?;
                    self.note_indirect_calls(editor.function());
                }
                Step::Devirtualize(repeats, steps) => {
                    self.repeat(editor, *repeats, steps, callees, history)?
                }
                Step::IfChanged(steps) if editor.revision() != start => {
                    self.run_steps(editor, steps, callees, history)?
                }
                Step::IfLoops(steps) if !editor.loops().is_empty() => {
                    self.run_steps(editor, steps, callees, history)?
                }
                Step::IfChanged(_) | Step::IfLoops(_) => {}
                _ if is_skipped => {}
                Step::Function(pass) => {
                    if self.prepare(editor, pass.loop_form(), &mut start)? {
                        self.watch(pass.name(), Subject::Function, editor, |editor, context| {
                            pass.run(editor, context)
                        })?;
                    }
                }
                Step::Loops(passes) => {
                    if self.prepare(editor, LoopForm::Canonical, &mut start)? {
                        self.run_on_loops(editor, passes)?;
                    }
                }
            }
            if let Step::IfChanged(_) = step {
                start = editor.revision();
            }
            if let (Some(history), changes @ 1..) =
                (&mut *history, std::mem::take(&mut self.changes))
            {
                self.auditor
                    .after_change(editor, Checks { each_pass: true, ..Checks::default() })?;
                history.push(editor.function(), changes);
            }
        }
        Ok(())
    }

    /// Runs `steps`, and again while they turn an indirect call into a direct one.
    fn repeat<'m>(
        &mut self,
        editor: &mut Editor<'m>,
        repeats: usize,
        steps: &[Step],
        callees: Option<&Callees<'m>>,
        history: &mut Option<History<'m>>,
    ) -> Result<(), Fault> {
        for _ in 0..=repeats {
            self.indirect_calls = Some(Vec::new());
            self.run_steps(editor, steps, callees, history)?;
            let (function, calls) = (editor.function(), self.indirect_calls.take());
            let is_direct =
                |&call: &Inst| function.has_inst(call) && !is_indirect_call(function, call);
            if !calls.unwrap_or_default().iter().any(is_direct) {
                break;
            }
        }
        Ok(())
    }

    fn note_indirect_calls(&mut self, function: &Function) {
        if let Some(calls) = &mut self.indirect_calls {
            let insts = function.blocks().flat_map(|block| function.insts(block));
            calls.extend(insts.filter(|&inst| is_indirect_call(function, inst)));
        }
    }

    /// Brings the loops into the form that a pass needs, as passes of their own, and returns
    /// whether it may run.
    ///
    /// That leaves nothing to clean up, so a function that is still as at `start` counts as unchanged.
    fn prepare(
        &mut self,
        editor: &mut Editor,
        form: LoopForm,
        start: &mut Revision,
    ) -> Result<bool, Fault> {
        let (is_unchanged, mut may_run) = (editor.revision() == *start, true);
        if form.is_simplified() && !editor.form().is_simplified() {
            let simplify = |editor: &mut Editor, context: &mut Context| {
                gyre_loop_simplify::simplify(editor, LoopForm::Simplified, context);
            };
            self.watch("loop-simplify", Subject::Function, editor, simplify)?;
        }
        if form.is_lcssa() && !editor.form().is_lcssa() {
            self.watch("lcssa", Subject::Function, editor, |editor, context| {
                may_run = gyre_lcssa::prepare(editor, form, context);
            })?;
        } else {
            editor.keep(form);
        }
        if is_unchanged && may_run {
            *start = editor.revision();
        }
        Ok(may_run)
    }

    fn run_on_loops(
        &mut self,
        editor: &mut Editor,
        passes: &[Box<dyn LoopPass>],
    ) -> Result<(), Fault> {
        let mut queue = LoopQueue::default();
        while let Some(id) = queue.next(editor.loops()) {
            for pass in passes {
                if editor.loops().exists(id) {
                    self.watch(pass.name(), Subject::Loop(id), editor, |editor, context| {
                        pass.run(editor, id, context)
                    })?;
                }
            }
        }
        Ok(())
    }

    /// Runs one pass once, with whatever the settings want before and after it.
    fn watch<'m>(
        &mut self,
        pass: &'static str,
        subject: Subject<'_, 'm>,
        editor: &mut Editor<'m>,
        run: impl FnOnce(&mut Editor<'m>, &mut Context),
    ) -> Result<(), Fault> {
        let (id, callees) = match subject {
            Subject::Function => (None, None),
            Subject::Loop(id) => (Some(id), None),
            Subject::Caller(callees) => (None, Some(callees)),
        };
        self.pass = pass;
        self.dump("Before", &self.settings.dump_before, editor.function());
        let original = self.rerun.as_ref().map(|_| editor.function().clone());
        if let Some(observer) = &mut self.observer {
            observer.before_pass(editor, id);
        }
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
            let calls = self.context.call_remarks.replace(Vec::new()).unwrap_or_default();
            observer.after_calls(editor.function(), calls, &mut self.log);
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
            (Some(original), Some(Rerun { input: Some(input) }), Some(budget)) => validate_change(
                &original,
                editor.function(),
                &Earlier::new(&original, callees),
                input,
                &budget,
            ),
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

/// What a pass is given.
#[derive(Clone, Copy)]
enum Subject<'a, 'm> {
    Function,
    Loop(Loop),
    Caller(&'a Callees<'m>),
}

fn is_indirect_call(function: &Function, inst: Inst) -> bool {
    function.op(inst).call_site().is_some()
        && function.as_constant(function.operands(inst)[0]).is_none()
}
