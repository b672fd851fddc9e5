//! Follows the loops of one function through a pipeline.
//!
//! It has a scalar evolution of its own. Asking the editor's would change what that remembers, and
//! so might change what a pass can prove within its budget.

mod dossier;
mod lineage;

use gyre_edit::{Edit, Editor, Revision};
use gyre_ir::Attribute;
use gyre_ir::entity::{Entity, Table};
use gyre_ir::hash::Set;
use gyre_loopinfo::{Loop, irreducible_cycles};
use gyre_pass::{Remark, Site, Verdict};
use gyre_scev::{Cache, Scev};

use crate::camera::{Camera, Snapshot};
use crate::names::InputNames;
use crate::outcome::is_reordered;
use crate::story::{Removal, tally};
use crate::{
    Event, FunctionStory, Kind, LoopStory, Origin, Outcome, Position, Record, Sources, Symbol,
    Trips,
};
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
            visit: Visit { before: editor.revision(), site: None, loops: Vec::new() },
        };
        recorder.meet_new_loops(editor);
        if interest == Interest::Pictures && !editor.loops().is_empty() {
            let camera = Camera::new(function, editor.loops(), &recorder.names.names);
            for family in recorder.dossiers.keys() {
                let dossier = &mut recorder.dossiers[family];
                dossier.before = Some(camera.of_loop(dossier.first));
            }
        }
        recorder
    }

    /// Call this before a pass runs, with its loop if it is a loop pass.
    pub fn before_pass(&mut self, editor: &Editor, id: Option<Loop>) {
        let look_at = |id| (id, self.look_at(editor, id));
        let loops = match id {
            Some(id) => [id].map(look_at).into(),
            None => editor.loops().iter().map(look_at).collect(),
        };
        let site = id.map(|id| Site::of(editor.view(id)));
        self.visit = Visit { before: editor.revision(), site, loops };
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
        let relation = if dossier.first == id { "is" } else { "is a copy of" };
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
            let (dossier, survivors) = (&mut self.dossiers[family], &survivors[family.index()]);
            let mut story = dossier.close(survivors.len());
            let is_moved = dossier.parent.is_some_and(|it| reordered.contains(&it));
            reordered.extend((is_moved || is_reordered(&story.events)).then_some(family));
            let views = Vec::from_iter(survivors.iter().map(|&id| editor.view(id)));
            story.outcome = Outcome::of(&story.events, &views, is_moved);
            story.quote(sources, self.interest);
            story
        };
        let loops: Vec<_> = order.into_iter().map(close).collect();
        self.records.extend(loops.iter().map(|story| {
            let said = (Kind::Analysis, "scalar-evolution", story.trips.as_ref());
            record(&self.symbol, story, said, story.count())
        }));
        FunctionStory {
            id: function.id(),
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

    /// A new loop that is no copy belongs to the loop that a pass was changing when it was made.
    fn adopt_emitted_loops(&mut self, editor: &Editor, remarks: &[Remark]) {
        let (function, forest) = (editor.function(), editor.loops());
        let changes: Vec<Site> =
            remarks.iter().filter(|it| it.verdict == Verdict::Done).map(|it| it.site).collect();
        for id in (self.known_loops..forest.capacity())
            .map(Loop::from_index)
            .filter(|&id| forest.exists(id))
        {
            let (header, made) =
                (forest.header(id), function.terminator(forest.header(id)).index());
            let earlier = &changes[..changes.partition_point(|it| it.first_new_value <= made)];
            if let (None, Some(site)) = (self.lineage.find(id, header), earlier.last()) {
                let family = self.family(editor, site.id, site.header);
                self.lineage.insert(id, header, family);
            }
        }
    }

    fn meet_new_loops(&mut self, editor: &Editor) {
        let forest = editor.loops();
        let new = std::mem::replace(&mut self.known_loops, forest.capacity())..forest.capacity();
        let mut new: Vec<_> = new.map(Loop::from_index).filter(|&id| forest.exists(id)).collect();
        new.sort_by_key(|&id| forest.depth(id));
        for id in new {
            self.family(editor, id, forest.header(id));
        }
    }

    /// The family of a loop that has or had `header`. One that is no copy starts its own.
    fn family(&mut self, editor: &Editor, id: Loop, header: gyre_ir::Block) -> Family {
        let family = self.lineage.find(id, header).unwrap_or_else(|| {
            let (forest, exists) = (editor.loops(), editor.loops().exists(id));
            let parent = forest.parent(id).filter(|_| exists);
            let parent = parent.and_then(|it| self.lineage.find(it, forest.header(it)));
            let story = LoopStory {
                header: self.names.header(editor.function(), header),
                origin: if exists { Origin::of(editor.view(id)) } else { Origin::default() },
                depth: parent.map_or(0, |parent| self.dossiers[parent].story.depth) + 1,
                trips: Trips::Unknown("the loop was never counted".to_owned()),
                counted_after: None,
                events: Vec::new(),
                survivors: 0,
                outcome: Outcome::default(),
                blamed_line: None,
                source: None,
                removal: Removal::default(),
                comparison: None,
            };
            self.dossiers.push(Dossier::new(story, parent, id, header))
        });
        self.lineage.insert(id, header, family);
        family
    }

    /// Notes a loop's present header, and counts it again if that may tell more.
    fn look_at(&mut self, editor: &Editor, id: Loop) -> Family {
        let family = self.family(editor, id, editor.loops().header(id));
        let dossier = &mut self.dossiers[family];
        if self.interest >= Interest::Counts && dossier.first == id && dossier.wants_count() {
            if std::mem::replace(&mut self.counted, editor.revision()) != editor.revision() {
                self.scev.forget();
            }
            let mut scev =
                Scev::new(editor.function(), editor.dominators(), editor.loops(), &mut self.scev);
            dossier
                .offer_count(Trips::of(&mut scev, id, &self.names), editor.view(id).tests_at_end());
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
        let Remark { pass, site, verdict, name, mut message } = remark;
        let (family, kind) = (self.family(editor, site.id, site.header), Kind::from(verdict));
        message.extend(site.culprit.map(|it| self.names.culprit(editor.function(), it)));
        let dossier = &mut self.dossiers[family];
        self.records.push(record(
            &self.symbol,
            &dossier.story,
            (kind, pass, &name),
            message.clone(),
        ));
        let position =
            site.culprit.and_then(|it| Position::of_user(editor.function(), it.location?));
        dossier.add(site.id, self.runs, Event { pass, kind, name, message, position, times: 1 });
        let made = site.first_new_value..end;
        if kind == Kind::Passed && dossier.made.last() != Some(&made) {
            dossier.made.push(made);
        }
    }

    /// Every family, each before those inside it, and siblings as their headers stood in the input.
    fn nesting_order(&self) -> Vec<Family> {
        let mut children = vec![Vec::new(); self.dossiers.len()];
        let mut families: Vec<_> = self.dossiers.keys().collect();
        families.sort_by_key(|&it| std::cmp::Reverse(self.dossiers[it].header));
        let (mut pending, mut order) = (Vec::new(), Vec::new());
        for family in families {
            let parent = self.dossiers[family].parent;
            parent.map_or(&mut pending, |it| &mut children[it.index()]).push(family);
        }
        while let Some(family) = pending.pop() {
            order.push(family);
            pending.append(&mut children[family.index()]);
        }
        order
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
