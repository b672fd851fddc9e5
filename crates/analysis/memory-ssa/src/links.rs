//! The links between the accesses of one block, found on demand.

use gyre_ir::entity::SideTable;
use gyre_ir::{Effects, Function, Inst};

/// What a search from one instruction found, and when.
#[derive(Clone, Copy, Default)]
struct Link {
    to: Option<Inst>,
    /// The link holds only while this equals [`Chain::epoch`].
    epoch: u32,
}

/// For each instruction, the nearest one of some kind in one direction.
struct Chain {
    links: SideTable<Inst, Link>,
    epoch: u32,
}

impl Default for Chain {
    fn default() -> Self {
        Self { links: SideTable::default(), epoch: 1 }
    }
}

impl Chain {
    /// The first instruction that `is_wanted`, from `first` on by `step`.
    #[inline]
    fn nearest(
        &mut self,
        function: &Function,
        first: Option<Inst>,
        step: impl Fn(Inst) -> Option<Inst>,
        is_wanted: impl Fn(Inst) -> bool,
    ) -> Option<Inst> {
        let mut at = first;
        let to = loop {
            let Some(inst) = at else { break None };
            let link = self.links[inst];
            if link.epoch == self.epoch && link.to.is_none_or(|it| function.has_inst(it)) {
                break link.to;
            }
            at = step(inst);
            if is_wanted(inst) {
                break Some(inst);
            }
        };
        let mut passed = first;
        while let Some(inst) = passed.filter(|_| passed != at) {
            self.links[inst] = Link { to, epoch: self.epoch };
            passed = step(inst);
        }
        to
    }

    fn forget(&mut self) {
        self.epoch = self.epoch.checked_add(1).unwrap_or_else(|| {
            self.links.reset(0);
            1
        });
    }
}

#[derive(Default)]
pub(crate) struct Links {
    defs: Chain,
    accesses: Chain,
}

impl Links {
    pub(crate) fn reset(&mut self) {
        self.defs.forget();
        self.accesses.forget();
    }

    /// A link up from below `next_def` ends there at the latest, so it passes no def that is put above `first`.
    pub(crate) fn note_insertion(&mut self, function: &Function, first: Inst, next_def: Inst) {
        let rest = std::iter::successors(Some(first), |&it| function.next_inst(it));
        for inst in rest.take_while(|&it| it != next_def) {
            self.defs.links[inst] = Link::default();
        }
        self.accesses.forget();
    }

    /// Saves a later search from working out again that `def` is one.
    #[inline]
    pub(crate) fn note_def(&mut self, def: Inst) {
        self.defs.links[def] = Link { to: Some(def), epoch: self.defs.epoch };
    }

    /// The last def in its block that is `last` or precedes it.
    #[inline]
    pub(crate) fn def_until(&mut self, function: &Function, last: Option<Inst>) -> Option<Inst> {
        let is_def = |inst| function.effects(inst).intersects(Effects::CLOBBER);
        self.defs.nearest(function, last, |it| function.previous_inst(it), is_def)
    }

    /// The first instruction from `first` on in its block that may touch memory or stop the function.
    #[inline]
    pub(crate) fn access_from(&mut self, function: &Function, first: Option<Inst>) -> Option<Inst> {
        let kinds = Effects::READ | Effects::CLOBBER | Effects::INTERRUPT;
        let is_access = |inst| function.effects(inst).intersects(kinds);
        self.accesses.nearest(function, first, |it| function.next_inst(it), is_access)
    }
}
