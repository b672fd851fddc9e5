//! What each write touches, remembered for as long as no replacement can have changed that.

use gyre_alias::{Aliases, Basis, Location, Touch};
use gyre_edit::{Edit, Editor, Revision};
use gyre_ir::Inst;
use gyre_ir::entity::SideTable;

#[derive(Default)]
pub(crate) struct Touches {
    aliases: Aliases,
    /// Each with the only revision for which it holds, unless it holds for good.
    known: Vec<(Touch, Option<Revision>)>,
    places: SideTable<Inst, Option<u32>>,
}

impl Touches {
    /// Whether `write` may change `location`. `is_passed` says whether the walk has come by it.
    #[inline]
    pub(crate) fn may_write(
        &mut self,
        editor: &Editor,
        write: Inst,
        is_passed: impl FnOnce() -> bool,
        location: &Location,
    ) -> bool {
        let holds =
            |&place: &u32| self.known[place as usize].1.is_none_or(|it| it == editor.revision());
        let place = match self.places[write].filter(holds) {
            Some(place) => place,
            // A call that turned out to be pure may have been removed since a join listed it.
            None if !editor.function().has_inst(write) => return false,
            None => self.describe(editor, write, is_passed()),
        };
        self.aliases.may_write(editor.function(), &self.known[place as usize].0, location)
    }

    /// The walk replaces only what it comes to, and so nothing that dominates what it has passed.
    fn describe(&mut self, editor: &Editor, write: Inst, is_passed: bool) -> u32 {
        if self.known.is_empty() {
            self.places.reset(editor.function().value_capacity());
            self.known.reserve(editor.function().value_capacity() / 4);
        }
        let touch = Touch::of(editor.function(), write);
        let settled = if is_passed { Basis::Dominators } else { Basis::Nothing };
        let revision = (touch.basis > settled).then(|| editor.revision());
        let place = *self.places[write].get_or_insert(self.known.len() as u32);
        match self.known.get_mut(place as usize) {
            Some(known) => *known = (touch, revision),
            None => self.known.push((touch, revision)),
        }
        place
    }
}
