//! What each write touches, remembered for as long as no replacement can have changed that.

use gyre_alias::{Aliases, Basis, Location, ModRefInfo};
use gyre_edit::{Edit, Editor, Revision};
use gyre_ir::Inst;
use gyre_ir::entity::{Entity, SideTable};

#[derive(Default)]
pub(crate) struct ModRefCache {
    aliases: Aliases,
    /// Each with the only revision for which it holds, unless it holds for good.
    known: Vec<(ModRefInfo, Option<Revision>)>,
    places: SideTable<Inst, Option<Known>>,
}

gyre_ir::entity! {
    /// A place in [`ModRefCache::known`].
    struct Known;
}

impl ModRefCache {
    /// Starts on another function.
    pub(crate) fn reset(&mut self) {
        self.aliases.reset();
        self.known.clear();
        self.places.reset(0);
    }

    /// Whether `write` may change `location`. `is_passed` says whether the walk has come by it.
    #[inline]
    pub(crate) fn may_write(
        &mut self,
        editor: &Editor,
        write: Inst,
        is_passed: impl FnOnce() -> bool,
        location: &Location,
    ) -> bool {
        if self.aliases.is_in_other_slot(editor.function(), write, location) {
            return false;
        }
        let holds =
            |place: &Known| self.known[place.index()].1.is_none_or(|it| it == editor.revision());
        let place = match self.places[write].filter(holds) {
            Some(place) => place,
            // A call that turned out to be pure may have been removed since a join listed it.
            None if !editor.function().has_inst(write) => return false,
            None => self.describe(editor, write, is_passed()),
        };
        self.aliases.may_write(editor.function(), &self.known[place.index()].0, location)
    }

    /// The walk replaces only what it comes to, and so nothing that dominates what it has passed.
    fn describe(&mut self, editor: &Editor, write: Inst, is_passed: bool) -> Known {
        if self.known.is_empty() {
            self.places.reset(editor.function().value_capacity());
            self.known.reserve(editor.function().value_capacity() / 8);
        }
        let info = ModRefInfo::of(editor.function(), write);
        let settled = if is_passed { Basis::Dominators } else { Basis::Nothing };
        let revision = (info.basis > settled).then(|| editor.revision());
        let place = *self.places[write].get_or_insert(Known::from_index(self.known.len()));
        match self.known.get_mut(place.index()) {
            Some(known) => *known = (info, revision),
            None => self.known.push((info, revision)),
        }
        place
    }
}
