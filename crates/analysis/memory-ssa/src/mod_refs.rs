//! What each access touches, remembered for as long as no edit can have changed that.

use gyre_alias::{Aliases, Basis, Location, ModRefInfo, Object};
use gyre_ir::entity::{Entity, SideTable};
use gyre_ir::{Function, Inst, ModRef};

use crate::MemorySsa;
use crate::captures::Captures;

gyre_ir::entity! {
    /// A place in [`ModRefCache::known`].
    struct Known;
}

struct Description {
    inst: Inst,
    info: ModRefInfo,
    /// The only count of replacements for which it holds, unless it holds for any.
    epoch: Option<u32>,
}

#[derive(Clone, Copy, Default)]
struct Place {
    /// It may be stale. If so, what it names is missing or is about another instruction.
    known: Option<Known>,
    /// The instruction is settled if this equals [`ModRefCache::run`].
    settled: u32,
}

#[derive(Default)]
pub(crate) struct ModRefCache {
    aliases: Aliases,
    captures: Captures,
    known: Vec<Description>,
    places: SideTable<Inst, Place>,
    replacements: u32,
    /// Counts the functions.
    run: u32,
}

impl ModRefCache {
    pub(crate) fn reset(&mut self) {
        self.known.clear();
        self.aliases.reset();
        self.captures.reset();
        self.replacements = 0;
        self.run = self.run.checked_add(1).unwrap_or_else(|| {
            self.places.reset(0);
            1
        });
    }

    pub(crate) fn forget(&mut self, inst: Inst) {
        self.places[inst].known = None;
    }

    #[inline]
    pub(crate) fn note_replacement(&mut self) {
        self.replacements += 1;
    }

    #[inline]
    pub(crate) fn settle(&mut self, inst: Inst) {
        self.places[inst].settled = self.run;
    }

    #[inline]
    fn describe(&mut self, function: &Function, inst: Inst) -> usize {
        let place = self.places[inst];
        let index = place.known.map(Known::index);
        let index = index.filter(|&it| self.known.get(it).is_some_and(|it| it.inst == inst));
        if let Some(index) = index
            && self.known[index].epoch.is_none_or(|it| it == self.replacements)
        {
            return index;
        }
        let info = ModRefInfo::of(function, inst);
        let fixed = if place.settled == self.run { Basis::Dominators } else { Basis::Nothing };
        let epoch = (info.basis > fixed).then_some(self.replacements);
        let (description, index) =
            (Description { inst, info, epoch }, index.unwrap_or(self.known.len()));
        match self.known.get_mut(index) {
            Some(known) => *known = description,
            None => self.known.push(description),
        }
        self.places[inst].known = Some(Known::from_index(index));
        index
    }
}

impl MemorySsa {
    /// Whether `inst` may access `location` in one of the `wanted` ways.
    ///
    /// `user` is an instruction before which the address of `location` has been computed.
    #[inline]
    pub fn may_access(
        &mut self,
        function: &Function,
        inst: Inst,
        wanted: ModRef,
        location: &Location,
        user: Inst,
    ) -> bool {
        let cache = &mut self.mod_refs;
        if cache.aliases.is_in_other_slot(function, inst, wanted, location) {
            return false;
        }
        let index = cache.describe(function, inst);
        let info = &cache.known[index].info;
        let ask = |aliases: &mut Aliases| {
            wanted.contains(ModRef::WRITE) && aliases.may_write(function, info, location)
                || wanted.contains(ModRef::READ) && aliases.may_read(function, info, location)
        };
        if !ask(&mut cache.aliases) {
            return false;
        }
        // One side may reach the other's object only by an address that has not escaped by then.
        let (object, moment) = match location.object {
            Object::Foreign => (info.only_object(), user),
            object => (info.may_use_escaped().then_some(object), inst),
        };
        let Some(root) = object.and_then(Object::root) else { return true };
        cache.aliases.before_escape(root, ask) || cache.captures.may_precede(function, root, moment)
    }

    /// Whether the address of `object` never escapes.
    pub fn is_private(&mut self, function: &Function, object: Object) -> bool {
        self.mod_refs.aliases.is_private(function, object)
    }

    /// Whether two locations may share a byte.
    pub fn may_overlap(&mut self, function: &Function, a: &Location, b: &Location) -> bool {
        self.mod_refs.aliases.may_overlap(function, a, b)
    }

    /// Whether `inst` plainly touches slots only, and `location` is in none of them.
    #[inline]
    pub fn is_in_other_slot(
        &mut self,
        function: &Function,
        inst: Inst,
        location: &Location,
    ) -> bool {
        self.mod_refs.aliases.is_in_other_slot(function, inst, ModRef::all(), location)
    }

    /// Whether the function has a call that may return twice, as `setjmp` does.
    pub fn has_hidden_edges(&mut self, function: &Function) -> bool {
        self.mod_refs.captures.has_hidden_edges(function)
    }
}
