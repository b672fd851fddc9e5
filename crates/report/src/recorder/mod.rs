//! Follows the loops of one function through a pipeline.
//!
//! It has a scalar evolution of its own. Asking the editor's would change what that remembers, and
//! so might change what a pass can prove within its budget.

mod dossier;
mod families;
mod lineage;

use gyre_edit::{Edit, Editor, Revision};
use gyre_ir::entity::{Entity, Table};
use gyre_ir::hash::Set;
use gyre_ir::{Attribute, MdKind};
use gyre_loopinfo::{Loop, irreducible_cycles};
use gyre_pass::{Remark, Site, Verdict};
use gyre_scev::{Cache, Scev};

use crate::advice;
use crate::camera::{Camera, Snapshot};
use crate::names::{InputNames, Scope};
use crate::outcome::is_reordered;
use crate::position::file_of;
use crate::story::{Removal, tally};
use crate::trips::Count;
use crate::{Event, FunctionStory, Kind, LoopStory, Outcome, Position, Record, Sources, Symbol};
use dossier::Dossier;
use lineage::{Family, Lineage};

/// How much a [`Recorder`] finds out, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Interest {
    /// What passes say.
    Remarks,
    /// Trip counts too.
    Counts,
    /// Each loop's IR and graph too, which [`html_page`](crate::html_page) shows.
    Pictures,
}

/// Follows the loops of one function through a pipeline.
pub struct Recorder {
    interest: Interest,
    symbol: Symbol,
    names: InputNames,
    lineage: Lineage,
    dossiers: Table<Family, Dossier>,
    records: Vec<Record>,
    /// The loops with smaller indices have a family.
    known_loops: usize,
    /// How many times a pass has run.
    runs: usize,
    scev: Cache,
    /// The function's state when the loops were last counted.
    counted: Revision,
    visit: Visit,
}

/// The run of a pass that is under way.
struct Visit {
    /// The function's state before it.
    before: Revision,
    /// The loop of a loop pass.
    site: Option<Site>,
    /// That loop, or else every loop, each with its family.
    loops: Vec<(Loop, Family)>,
    /// Those of them that are [aside](Recorder::is_aside).
    asides: Set<Loop>,
}

impl Recorder {
    /// Starts with a function that no pass has touched.
    pub fn new(editor: &mut Editor, interest: Interest) -> Self {
        editor.take_copied_blocks();
        let function = editor.function();
        let mut recorder = Self {
            interest,
            symbol: Symbol::of(function),
            names: InputNames::new(function),
            lineage: Lineage::default(),
            dossiers: Table::default(),
            records: Vec::new(),
            known_loops: 0,
            runs: 0,
            scev: Cache::default(),
            counted: editor.revision(),
            visit: Visit {
                before: editor.revision(),
                site: None,
                loops: Vec::new(),
                asides: Set::default(),
            },
        };
        recorder.meet_new_loops(editor);
        if interest == Interest::Pictures && !editor.loops().is_empty() {
            let camera = Camera::new(function, editor.loops(), &recorder.names.names);
            for family in recorder.dossiers.keys() {
                let dossier = &mut recorder.dossiers[family];
                dossier.before = Some(camera.of_loop(dossier.members[0]));
            }
        }
        recorder
    }

    /// Call this before a pass runs, with its loop if it is a loop pass.
    pub fn before_pass(&mut self, editor: &Editor, id: Option<Loop>) {
        let look_at = |id| (id, self.look_at(editor, id));
        let loops: Vec<_> = match id {
            Some(id) => [id].map(look_at).into(),
            None => editor.loops().iter().map(look_at).collect(),
        };
        let site = id.map(|id| Site::of(editor.view(id)));
        let asides =
            loops.iter().filter(|it| self.is_aside(editor, it.0, it.1)).map(|it| it.0).collect();
        self.visit = Visit { before: editor.revision(), site, loops, asides };
    }

    /// Call this after that pass, with its remarks. Returns them as records.
    pub fn after_pass(
        &mut self,
        editor: &mut Editor,
        pass: &'static str,
        mut remarks: Vec<Remark>,
    ) -> &[Record] {
        self.runs += 1;
        self.lineage.add_copies(editor.take_copied_blocks());
        self.adopt_emitted_loops(editor, &remarks);
        self.meet_new_loops(editor);
        self.note_removals(editor, pass, &remarks);
        if let Visit { before, site: Some(site), .. } = self.visit
            && remarks.is_empty()
        {
            remarks.push(unspoken(pass, site, editor.revision() != before));
        }
        let first = self.records.len();
        let ends = ends_of_new_values(&remarks, editor.function().value_capacity());
        for (remark, end) in remarks.into_iter().zip(ends) {
            self.add(editor, remark, end);
        }
        &self.records[first..]
    }

    /// How debug logs introduce a loop: by its header and its position in the input.
    pub fn describe(&self, editor: &Editor, id: Loop) -> String {
        let (view, family) = (editor.view(id), self.lineage.find(id, editor.loops().header(id)));
        let dossier =
            &self.dossiers[family.expect("every loop is met after the pass that made it")];
        let relation = if dossier.members[0] == id { "is" } else { "is a copy of" };
        let (site, place, blocks) = (Site::of(view), dossier.story.place(), view.blocks().count());
        format!(
            "{site} {relation} the loop {place}: depth={} blocks={blocks}",
            editor.loops().depth(id)
        )
    }

    /// Ends the story. Its last records are the trip counts, one for each loop.
    pub fn finish(mut self, editor: &Editor, sources: &Sources) -> FunctionStory {
        let (function, forest) = (editor.function(), editor.loops());
        let mut survivors = vec![Vec::new(); self.dossiers.len()];
        for id in forest.iter() {
            survivors[self.look_at(editor, id).index()].push(id);
        }
        let order = self.nesting_order();
        self.take_last_pictures(editor, &survivors);
        let mut reordered = Set::default();
        let close = |family: Family| {
            let is_moved = self.dossiers[family].parent.is_some_and(|it| reordered.contains(&it));
            let mut story = self.close(editor, family, &survivors[family.index()], is_moved);
            reordered.extend((is_moved || is_reordered(&story.events)).then_some(family));
            story.quote(sources, self.interest);
            story
        };
        let loops: Vec<_> = order.into_iter().map(close).collect();
        self.records.extend(loops.iter().map(|story| {
            let said = (Kind::Analysis, "scalar-evolution", story.trips.as_ref());
            record(&self.symbol, story, said, story.count())
        }));
        let file = function.global().attachment(MdKind::Dbg).and_then(|it| file_of(function, it));
        FunctionStory {
            id: function.id(),
            title: Symbol::title(function),
            is_in_library: file.is_some_and(|it| it.is_in_library()),
            symbol: self.symbol,
            is_skipped: function.has(Attribute::OptNone),
            irreducible_cycles: match forest.may_be_irreducible() {
                true => irreducible_cycles(function, editor.dominators()).len(),
                false => 0,
            },
            loops,
            records: self.records,
        }
    }

    /// The story of a family. `is_moved` says whether a loop around it was reordered.
    fn close(
        &mut self,
        editor: &Editor,
        family: Family,
        survivors: &[Loop],
        is_moved: bool,
    ) -> LoopStory {
        let (asides, main): (Vec<_>, Vec<_>) = (survivors.iter().map(|&id| editor.view(id)))
            .partition(|it| self.is_aside(editor, it.id, family));
        let dossier = &mut self.dossiers[family];
        let mut story = dossier.close(survivors.len());
        story.outcome =
            Outcome::of(&story.events, if main.is_empty() { &asides } else { &main }, is_moved);
        if let Some((obstacle, count)) = story.outcome.obstacle.as_mut().zip(dossier.count)
            && let Some(advice) = advice::for_count(obstacle, count)
        {
            obstacle.advice = Some(advice.to_owned());
        }
        if story.origin.in_library.is_some() {
            story.outcome.excuse_library();
        }
        story
    }

    /// Notes a loop's present header, and counts it again if that may tell more.
    fn look_at(&mut self, editor: &Editor, id: Loop) -> Family {
        let family = self.family(editor, id, editor.loops().header(id));
        let is_in_reshaped_nest = self.dossiers[family].count.is_some()
            && std::iter::successors(self.dossiers[family].parent, |&it| self.dossiers[it].parent)
                .any(|it| self.dossiers[it].is_reshaped);
        let dossier = &mut self.dossiers[family];
        let is_due = dossier.members[0] == id && dossier.wants_count() && !is_in_reshaped_nest;
        if self.interest >= Interest::Counts && is_due {
            if std::mem::replace(&mut self.counted, editor.revision()) != editor.revision() {
                self.scev.forget();
            }
            let mut scev =
                Scev::new(editor.function(), editor.dominators(), editor.loops(), &mut self.scev);
            let (count, location) = (Count::of(&mut scev, id), dossier.location);
            dossier.offer_count(count, editor.view(id).tests_at_end(), || {
                let scope = Scope::new(editor.function(), editor.dominators(), location);
                count.in_words(&mut scev, &scope, &self.names)
            });
        }
        family
    }

    /// Notes how each loop went that the pass was given and that is gone.
    fn note_removals(&mut self, editor: &Editor, pass: &'static str, remarks: &[Remark]) {
        let is_sentence =
            |it: &&Remark| it.verdict == Verdict::Done && tally(&it.message).is_none();
        let told: Set<Loop> = remarks.iter().filter(is_sentence).map(|it| it.site.id).collect();
        for &(id, family) in self.visit.loops.iter().filter(|it| !editor.loops().exists(it.0)) {
            self.dossiers[family].story.removal = match self.visit.site {
                _ if told.contains(&id) => Removal::Told(pass),
                Some(_) => Removal::NeverRepeats(pass),
                None => Removal::CutOff(pass),
            };
        }
    }

    /// The values that were made on the remark's loop have indices below `end`.
    fn add(&mut self, editor: &Editor, remark: Remark, end: usize) {
        let (site, kind) = (remark.site, Kind::from(remark.verdict));
        let family = self.family(editor, site.id, site.header);
        let event = self.event(editor, family, remark);
        let dossier = &mut self.dossiers[family];
        let said = (kind, event.pass, &*event.name);
        self.records.push(record(&self.symbol, &dossier.story, said, event.sentence()));
        dossier.add(site.id, self.runs, event);
        let made = site.first_new_value..end;
        if kind == Kind::Passed && dossier.made.last() != Some(&made) {
            dossier.made.push(made);
        }
    }

    /// What follows `; ` in a refusal is advice. The name of its culprit goes before that.
    fn event(&self, editor: &Editor, family: Family, remark: Remark) -> Event {
        let (function, Remark { pass, site, verdict, name, message }) = (editor.function(), remark);
        let (reason, advice) = match message.split_once("; ") {
            _ if verdict != Verdict::Refused => (&*message, None),
            Some((reason, advice)) => (reason, Some(advice)),
            None => (&*message, advice::for_refusal(function, (pass, &name), site.culprit)),
        };
        let blame = |culprit| {
            let scope = Scope::new(function, editor.dominators(), self.dossiers[family].location);
            self.names.culprit(&scope, culprit)
        };
        let location = site.culprit.and_then(|it| it.location);
        let written_at = location.and_then(|it| Position::of(function, it));
        Event {
            pass,
            kind: verdict.into(),
            message: reason.to_owned() + &site.culprit.map(blame).unwrap_or_default(),
            advice: advice.map(str::to_owned),
            name,
            position: location.and_then(|it| Position::of_user(function, it)),
            times: 1,
            is_aside: self.visit.asides.contains(&site.id),
            blames_library: written_at.is_some_and(|it| it.is_in_library()),
        }
    }

    fn take_last_pictures(&mut self, editor: &Editor, survivors: &[Vec<Loop>]) {
        if self.dossiers.keys().all(|it| self.dossiers[it].before.is_none()) {
            return;
        }
        let names = gyre_ir_text::Names::new(editor.function());
        let camera = Camera::new(editor.function(), editor.loops(), &names);
        for (family, survivors) in self.dossiers.keys().zip(survivors) {
            let dossier = &mut self.dossiers[family];
            let before: Snapshot = dossier.before.take().unwrap_or_default();
            dossier.story.comparison = Some(camera.compare(before, survivors, &dossier.made));
        }
    }
}

/// For each remark, the index at which the values end that were made on its loop: where those of
/// the next loop start, or else `end`.
fn ends_of_new_values(remarks: &[Remark], mut end: usize) -> Vec<usize> {
    let mut ends = vec![0; remarks.len()];
    for (index, remark) in remarks.iter().enumerate().rev() {
        let next = remarks.get(index + 1).filter(|next| next.site.id != remark.site.id);
        end = next.map_or(end, |next| next.site.first_new_value);
        ends[index] = end;
    }
    ends
}

/// The remark for a loop pass that made none.
fn unspoken(pass: &'static str, site: Site, has_changed: bool) -> Remark {
    let (verdict, name, message) = match has_changed {
        true => (Verdict::Done, "Changed", "changed the loop"),
        false => (Verdict::Idle, "NothingToDo", "found nothing to do"),
    };
    Remark { pass, site, verdict, name: name.to_owned(), message: message.to_owned() }
}

fn record(
    symbol: &Symbol,
    story: &LoopStory,
    (kind, pass, name): (Kind, &str, &str),
    message: String,
) -> Record {
    Record {
        kind,
        pass: pass.to_owned(),
        name: name.to_owned(),
        function: symbol.raw(),
        header: story.header.clone(),
        position: story.origin.position.clone(),
        message,
    }
}
