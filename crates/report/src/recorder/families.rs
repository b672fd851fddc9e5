//! Sorts the loops that passes make into families, and the families into nests.

use gyre_edit::{Edit, Editor};
use gyre_ir::Block;
use gyre_ir::entity::Entity;
use gyre_loopinfo::Loop;
use gyre_pass::{Remark, Site, Verdict};

use super::{Dossier, Family, Recorder};
use crate::position::location_of;
use crate::story::Removal;
use crate::{LoopStory, Origin, Outcome, Trips};

impl Recorder {
    /// A new loop that is no copy belongs to the loop that a pass was changing when it was made.
    pub(super) fn adopt_emitted_loops(&mut self, editor: &Editor, remarks: &[Remark]) {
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
                self.join(id, header, family);
            }
        }
    }

    pub(super) fn meet_new_loops(&mut self, editor: &Editor) {
        let forest = editor.loops();
        let new = std::mem::replace(&mut self.known_loops, forest.capacity())..forest.capacity();
        let mut new: Vec<_> = new.map(Loop::from_index).filter(|&id| forest.exists(id)).collect();
        new.sort_by_key(|&id| forest.depth(id));
        for id in new {
            self.family(editor, id, forest.header(id));
        }
    }

    /// The family of a loop that has or had `header`. One that is no copy starts its own.
    pub(super) fn family(&mut self, editor: &Editor, id: Loop, header: Block) -> Family {
        let family = self.lineage.find(id, header).unwrap_or_else(|| {
            let (forest, exists) = (editor.loops(), editor.loops().exists(id));
            let parent = forest.parent(id).filter(|_| exists);
            let parent = parent.and_then(|it| self.lineage.find(it, forest.header(it)));
            let location = exists.then(|| location_of(editor.view(id))).flatten();
            if let Some(parent) = parent {
                self.dossiers[parent].is_nest = true;
            }
            let story = LoopStory {
                header: self.names.header(editor.function(), header),
                origin: location.map(|it| Origin::of(editor.function(), it)).unwrap_or_default(),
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
            self.dossiers.push(Dossier::new(story, parent, header, location))
        });
        self.join(id, header, family);
        family
    }

    fn join(&mut self, id: Loop, header: Block, family: Family) {
        if self.lineage.insert(id, header, family) {
            self.dossiers[family].members.push(id);
        }
    }

    /// Whether a loop is a slow path, or is a nest's copy for when its inner loops do not run.
    pub(super) fn is_aside(&self, editor: &Editor, id: Loop, family: Family) -> bool {
        let (forest, dossier) = (editor.loops(), &self.dossiers[family]);
        let is_whole_nest = |&other: &Loop| {
            forest.exists(other)
                && !editor.view(other).is_innermost()
                && !editor.view(other).is_slow_path()
        };
        let is_in_own_nest = || {
            let mut around = std::iter::successors(forest.parent(id), |&it| forest.parent(it));
            around.any(|it| dossier.members.contains(&it))
        };
        editor.view(id).is_slow_path()
            || dossier.is_nest
                && editor.view(id).is_innermost()
                && dossier.members.iter().any(is_whole_nest)
                && !is_in_own_nest()
    }

    /// Every family, each before those inside it, and siblings as their headers stood in the input.
    pub(super) fn nesting_order(&self) -> Vec<Family> {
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
}
