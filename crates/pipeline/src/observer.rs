//! Sends what becomes of loops where the settings want it: remarks, explanations and debug logs.

use std::fmt::Write;
use std::io;

use gyre_edit::{Edit, Editor, LoopForm};
use gyre_ir::{Function, GlobalId};
use gyre_loopinfo::Loop;
use gyre_pass::{CallRemark, Remark};
use gyre_report::{Depth, FunctionStory, Interest, Kind, Record, Recorder, Symbol, explanation};
use tracing::dispatcher::DefaultGuard;

use crate::debug::DebugLog;
use crate::{Report, Settings, Stories};

pub(crate) struct Observer<'a> {
    settings: &'a Settings,
    debug: Option<DebugLog>,
    /// For the present function, unless nothing is wanted of it.
    recorder: Option<Recorder>,
    /// Whether `-filter-print-funcs` includes that function.
    is_watched: bool,
    pub(crate) stories: Vec<FunctionStory>,
    pub(crate) calls: Vec<(GlobalId, Record)>,
}

impl<'a> Observer<'a> {
    /// `None` if nothing is wanted.
    pub(crate) fn new(settings: &'a Settings) -> Option<Self> {
        let debug = (!settings.debug.is_empty()).then(DebugLog::new);
        let is_wanted = wants_remarks(settings) || settings.explains || debug.is_some();
        is_wanted.then_some(Self {
            settings,
            debug,
            recorder: None,
            is_watched: false,
            stories: Vec::new(),
            calls: Vec::new(),
        })
    }

    /// Keep the result until the function is done.
    pub(crate) fn start(&mut self, editor: &mut Editor, tells_story: bool) -> Option<DefaultGuard> {
        self.is_watched = self.settings.watches(&Symbol::of(editor.function()));
        self.recorder =
            self.interest().filter(|_| tells_story).map(|interest| Recorder::new(editor, interest));
        self.debug.as_ref().map(DebugLog::listen)
    }

    fn interest(&self) -> Option<Interest> {
        let Self { settings, is_watched, .. } = *self;
        let keeps_counts = settings.stories != Stories::None || settings.remarks_analysis.is_some();
        if is_watched && settings.stories == Stories::Illustrated {
            Some(Interest::Pictures)
        } else if keeps_counts || is_watched && settings.explains {
            Some(Interest::Counts)
        } else {
            (is_watched || wants_remarks(settings)).then_some(Interest::Remarks)
        }
    }

    /// `id` is the loop of a loop pass.
    pub(crate) fn before_pass(&mut self, editor: &Editor, id: Option<Loop>) {
        let Some(recorder) = &mut self.recorder else { return };
        recorder.before_pass(editor, id);
        let introduce = |id| tracing::debug!("{}", recorder.describe(editor, id));
        match id {
            Some(id) => introduce(id),
            None if editor.form() == LoopForm::Canonical => {
                for id in editor.loops().iter() {
                    introduce(id);
                }
            }
            None => {}
        }
    }

    pub(crate) fn after_pass(
        &mut self,
        editor: &mut Editor,
        pass: &'static str,
        remarks: Vec<Remark>,
        log: &mut String,
    ) {
        self.log_events(editor, pass, log);
        if let Some(recorder) = &mut self.recorder {
            log_remarks(self.settings, recorder.after_pass(editor, pass, remarks), log);
        }
    }

    pub(crate) fn after_calls(
        &mut self,
        function: &Function,
        remarks: Vec<CallRemark>,
        log: &mut String,
    ) {
        let records: Vec<Record> =
            remarks.into_iter().map(|it| Record::of_call(function, it)).collect();
        log_remarks(self.settings, &records, log);
        if self.settings.stories != Stories::None {
            self.calls.extend(records.into_iter().map(|record| (function.id(), record)));
        }
    }

    /// Moves the debug events of a pass to the log, if they are wanted.
    pub(crate) fn log_events(&self, editor: &Editor, pass: &str, log: &mut String) {
        let events = self.debug.as_ref().map(DebugLog::take).unwrap_or_default();
        if self.is_watched && self.settings.debug.includes(pass) {
            let name = editor.function().global().name();
            for line in events.lines() {
                _ = writeln!(log, "{pass}: @{name}: {line}");
            }
        }
    }

    pub(crate) fn finish(&mut self, editor: &Editor, log: &mut String) {
        let Some(story) =
            self.recorder.take().map(|recorder| recorder.finish(editor, &self.settings.sources))
        else {
            return;
        };
        log_remarks(self.settings, &story.records[story.records.len() - story.loops.len()..], log);
        let is_explained = self.settings.explains && self.is_watched;
        if is_explained && story.irreducible_cycles > 0
            || (is_explained || self.settings.stories != Stories::None) && !story.loops.is_empty()
        {
            self.stories.push(story);
        }
    }
}

/// Writes the explanation, once all functions are done, and keeps only the stories that are asked for.
pub(crate) fn explain(settings: &Settings, report: &mut Report, log: &mut dyn io::Write) {
    if settings.explains {
        let depth = if settings.explains_all { Depth::All } else { Depth::Outcomes };
        let watched = report.stories.iter().filter(|it| settings.watches(&it.symbol));
        let mut text = explanation(watched.clone(), depth).to_string();
        if text.is_empty() && watched.count() > 0 {
            text += "note: only libraries' loops are left; --explain=all tells of them\n";
        }
        _ = log.write_all(text.as_bytes());
        report.stories.retain(|it| settings.stories != Stories::None && !it.loops.is_empty());
    }
}

/// Whether the remarks of every function are wanted.
fn wants_remarks(settings: &Settings) -> bool {
    let filters = [&settings.remarks_done, &settings.remarks_refused, &settings.remarks_analysis];
    settings.stories != Stories::None || filters.into_iter().any(Option::is_some)
}

fn log_remarks(settings: &Settings, records: &[Record], log: &mut String) {
    for record in records {
        let filter = match record.kind {
            Kind::Passed => &settings.remarks_done,
            Kind::Missed => &settings.remarks_refused,
            Kind::Analysis => &settings.remarks_analysis,
        };
        if filter.as_ref().is_some_and(|filter| filter.is_match(&record.pass)) {
            _ = writeln!(log, "{record}");
        }
    }
}
