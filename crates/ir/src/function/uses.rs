//! Operands, and the lists that lead back from a value to its uses.
//!
//! Uses by debug records are in a list of their own, so that `-g` never changes a decision.
//! Uses of constants are in no list.

use std::iter;

use super::{Function, Inst, Kind, Value};
use crate::entity::Entity;

crate::entity! {
    /// One operand of one instruction. It is stale once that instruction gains or loses an operand.
    pub struct Use;
}

#[derive(Clone, Copy)]
pub(super) struct Link {
    /// Also set in the spare slots after an instruction's operands, to reserve them.
    user: Inst,
    previous: Option<Use>,
    next: Option<Use>,
}

impl Function<'_> {
    /// The operands of `inst`, in the order that its [`Op`](crate::Op) documents.
    #[inline]
    pub fn operands(&self, inst: Inst) -> &[Value] {
        let data = &self.values[inst.value()];
        self.operands.run(data.first_operand, data.operand_count)
    }

    /// The use that is operand `index` of `inst`.
    #[inline]
    pub fn operand_use(&self, inst: Inst, index: usize) -> Use {
        let data = &self.values[inst.value()];
        assert!(index < data.operand_count as usize, "no such operand");
        Use::from_index(data.first_operand as usize + index)
    }

    /// The value that is used.
    #[inline]
    pub fn used_value(&self, site: Use) -> Value {
        self.operands[site]
    }

    /// The instruction that has this operand.
    #[inline]
    pub fn user(&self, site: Use) -> Inst {
        self.links[site].user
    }

    /// Which of its user's operands this is.
    #[inline]
    pub fn operand_index(&self, site: Use) -> usize {
        site.index() - self.values[self.user(site).value()].first_operand as usize
    }

    /// The uses of an instruction or argument, newest first, without those by debug records.
    #[inline]
    pub fn uses(&self, value: Value) -> impl Iterator<Item = Use> + Clone {
        self.uses_from(self.values[value].first_use)
    }

    /// The uses of an instruction or argument by debug records.
    #[inline]
    pub fn debug_uses(&self, value: Value) -> impl Iterator<Item = Use> + Clone {
        self.uses_from(self.values[value].first_debug_use)
    }

    /// The user of each of [`Self::uses`].
    #[inline]
    pub fn users(&self, value: Value) -> impl Iterator<Item = Inst> + Clone {
        self.uses(value).map(|site| self.user(site))
    }

    /// Whether nothing but debug records uses this instruction or argument.
    #[inline]
    pub fn is_unused(&self, value: Value) -> bool {
        self.values[value].first_use.is_none()
    }

    /// Whether `value` has exactly one use.
    #[inline]
    pub fn has_one_use(&self, value: Value) -> bool {
        self.uses(value).take(2).count() == 1
    }

    #[inline]
    fn uses_from(&self, first: Option<Use>) -> impl Iterator<Item = Use> + Clone {
        iter::successors(first, |&site| self.links[site].next)
    }

    /// Changes one operand.
    #[inline]
    pub fn set_use(&mut self, site: Use, value: Value) {
        self.unlink(site);
        self.operands[site] = value;
        self.link(site);
        self.unsettle(self.user(site));
    }

    /// Changes operand `index` of `inst`.
    #[inline]
    pub fn set_operand(&mut self, inst: Inst, index: usize, value: Value) {
        self.set_use(self.operand_use(inst, index), value);
    }

    /// Makes every use of `old`, debug uses too, a use of `new`.
    pub fn replace_all_uses(&mut self, old: Value, new: Value) {
        if old == new {
            return;
        }
        let data = &mut self.values[old];
        let (uses, debug_uses) = (data.first_use.take(), data.first_debug_use.take());
        self.hand_over(uses, new, false);
        self.hand_over(debug_uses, new, true);
    }

    /// Makes uses of `new` of a list that has lost its head.
    #[inline(always)]
    fn hand_over(&mut self, mut next: Option<Use>, new: Value, is_debug: bool) {
        while let Some(site) = next {
            let link = self.links[site];
            next = link.next;
            self.operands[site] = new;
            self.link_to(site, new, is_debug);
            self.unsettle(link.user);
        }
    }

    /// Removes every operand of `inst`.
    pub fn clear_operands(&mut self, inst: Inst) {
        let is_debug = self.op(inst).is_debug();
        let data = &mut self.values[inst.value()];
        let (first, count) = (data.first_operand, std::mem::take(&mut data.operand_count));
        for index in first..first + count {
            self.unlink_from(Use::from_index(index as usize), is_debug);
        }
    }

    /// Adds an operand at the end, in amortized constant time.
    pub fn push_operand(&mut self, inst: Inst, value: Value) {
        let data = &self.values[inst.value()];
        let count = data.operand_count as usize;
        let end = data.first_operand as usize + count;
        if self.links.get(Use::from_index(end)).is_none_or(|link| link.user != inst) {
            let operands = smallvec::SmallVec::<[Value; 8]>::from_slice(self.operands(inst));
            self.clear_operands(inst);
            self.allocate_operands(inst, &operands);
            let reserved = self.operands.len() + count + 2;
            self.operands.fill_to(reserved, value);
            self.links.fill_to(reserved, Link { user: inst, previous: None, next: None });
        }
        self.values[inst.value()].operand_count += 1;
        let site = self.operand_use(inst, count);
        self.operands[site] = value;
        self.link(site);
        self.unsettle(inst);
    }

    /// Removes operand `index`, and moves the last operand into its place.
    pub fn swap_remove_operand(&mut self, inst: Inst, index: usize) {
        let last = self.operand_use(inst, self.operands(inst).len() - 1);
        self.set_operand(inst, index, self.used_value(last));
        self.unlink(last);
        self.values[inst.value()].operand_count -= 1;
    }

    fn allocate_operands(&mut self, inst: Inst, operands: &[Value]) {
        let data = &mut self.values[inst.value()];
        data.first_operand = self.operands.len() as u32;
        data.operand_count = operands.len() as u32;
        self.pool_operands(inst, self.op(inst).is_debug(), operands);
    }

    /// Adds operands to the end of the pool, and to their use lists. `inst` need have no row yet.
    #[inline(always)]
    pub(super) fn pool_operands(&mut self, inst: Inst, is_debug: bool, operands: &[Value]) {
        for &value in operands {
            let site = Use::from_index(self.operands.len());
            let next = self.list_head(value, is_debug).and_then(|head| head.replace(site));
            self.operands.push(value);
            self.links.push(Link { user: inst, previous: None, next });
            if let Some(next) = next {
                self.links[next].previous = Some(site);
            }
        }
    }

    #[inline]
    fn list_head(&mut self, value: Value, is_debug: bool) -> Option<&mut Option<Use>> {
        let data = &mut self.values[value];
        match data.kind {
            Kind::Constant(..) => None,
            _ if is_debug => Some(&mut data.first_debug_use),
            _ => Some(&mut data.first_use),
        }
    }

    #[inline]
    fn link(&mut self, site: Use) {
        self.link_to(site, self.used_value(site), self.op(self.user(site)).is_debug());
    }

    #[inline(always)]
    fn link_to(&mut self, site: Use, value: Value, is_debug: bool) {
        let next = self.list_head(value, is_debug).and_then(|head| head.replace(site));
        let link = &mut self.links[site];
        (link.previous, link.next) = (None, next);
        if let Some(next) = next {
            self.links[next].previous = Some(site);
        }
    }

    #[inline]
    fn unlink(&mut self, site: Use) {
        self.unlink_from(site, self.op(self.user(site)).is_debug());
    }

    #[inline(always)]
    fn unlink_from(&mut self, site: Use, is_debug: bool) {
        let Link { previous, next, .. } = self.links[site];
        if let Some(next) = next {
            self.links[next].previous = previous;
        }
        if let Some(previous) = previous {
            self.links[previous].next = next;
        } else if let Some(head) = self.list_head(self.used_value(site), is_debug) {
            *head = next;
        }
    }

    /// Fills the empty pool with the operands of the instructions from `first` on, and threads them.
    ///
    /// Those rows say where their operands are. The values after them are constants.
    pub(super) fn fill_pool(&mut self, first: usize, operands: &[Value]) {
        let blank = Link { user: Inst::from_index(0), previous: None, next: None };
        self.operands.extend(operands.iter().copied());
        self.links.fill_to(operands.len(), blank);
        let (rows, links) = (self.values.as_mut_slice(), self.links.as_mut_slice());
        for index in first..rows.len() {
            let (user, row) = (Inst::from_index(index), &rows[index]);
            let is_debug = matches!(row.kind, Kind::Inst(op) if op.is_debug());
            for site in row.first_operand..row.first_operand + row.operand_count {
                let (site, mut next) = (site as usize, None);
                if let Some(used) = rows.get_mut(operands[site].index()) {
                    let head =
                        if is_debug { &mut used.first_debug_use } else { &mut used.first_use };
                    next = head.replace(Use::from_index(site));
                }
                links[site] = Link { user, previous: None, next };
                if let Some(next) = next {
                    links[next.index()].previous = Some(Use::from_index(site));
                }
            }
        }
    }
}
