//! Selections: phis that keep a value from the one iteration that wins.
//!
//! ```text
//!   if (a[i] == key) last = i;                        the last iteration that matches
//!   if (a[i] < least) { least = a[i]; at = i; }       the first that has the least key
//! ```
//!
//! Each lane notes *when* it last selected. Afterwards, the lanes with the best key are compared by
//! that number, which gives the very iteration that the scalar loop would have kept. So a minimum
//! of floats needs no fast-math flags: even the sign of a zero comes out the same.

use gyre_ir::Signedness::{Signed, Unsigned};
use gyre_ir::{Constant, Flags, FloatPredicate, Intrinsic, Op, Type, Value};

use super::carried::bit;
use super::graph::{CarriedSet, NodeId, Recipe};
use super::{Carried, CarriedId, LineId, Planner, Role};
use crate::Refusal;
use crate::lanewise::Combine;

/// How many selects deep an update may be.
const DEEPEST: u32 = 6;

#[derive(Clone, Debug)]
pub(crate) struct Selection {
    /// The lanes that select on an iteration, unless it notes only whether any has.
    mask: Option<NodeId>,
    pub(crate) when: CarriedId,
    /// The accumulator whose extremum wins. Without one, every lane that has selected is in the running.
    pub(crate) key: Option<(CarriedId, Intrinsic)>,
    /// Whether the last of several equal candidates wins.
    pub(crate) takes_last: bool,
}

/// Where the value of the winning iteration comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Choice {
    /// Each lane keeps what it last selected.
    Lanes,
    /// It is computed from the iteration's number.
    Line(LineId),
    /// It is the same on every iteration.
    Invariant(Value),
}

/// `next = mask ? value : phi`. The value is `None` if the mask is never set.
type Update = (NodeId, Option<NodeId>);

impl Planner<'_, '_, '_> {
    pub(super) fn plan_selections(
        &mut self,
        phis: &[CarriedId],
        cyclic: CarriedSet,
    ) -> Result<(), Refusal> {
        for &id in phis {
            self.plan.graph.origin = Some(self.phi_of(id));
            self.plan_selected(id, cyclic).ok_or(Refusal::Recurrence(self.phi_of(id)))?;
        }
        Ok(())
    }

    fn plan_selected(&mut self, id: CarriedId, cyclic: CarriedSet) -> Option<()> {
        let (mask, value) = self.update_of(id)?;
        let Some(value) = value else {
            // The phi never changes.
            let start = self.node(self.plan.carried[id].start?);
            self.plan.carried[id].next = Some(start);
            return Some(());
        };
        if self.plan.graph[value].carried & cyclic != 0 {
            return None;
        }
        let mut choice = self.choice(value);
        let is_any_of =
            matches!(choice, Choice::Invariant(_)) && self.plan.graph[mask].carried & cyclic == 0;
        let known = self.plan.selections.iter().position(|it| it.mask == Some(mask));
        let selection = match known {
            None if is_any_of => self.add_any_of(mask),
            _ => known.or_else(|| self.add_selection(mask, cyclic))?,
        };
        if self.plan.selections[selection].key.is_some_and(|it| it.0 == id) {
            choice = Choice::Lanes;
        }
        if choice == Choice::Lanes && self.plan.carried[id].ty.is_pointer() {
            return None;
        }
        let (mask, kept) = (self.defined_mask(mask, cyclic), self.accumulator(id));
        let next = (choice == Choice::Lanes).then(|| self.plan.graph.select(mask, value, kept));
        let carried = &mut self.plan.carried[id];
        (carried.next, carried.role) = (next, Role::Chosen(selection, choice));
        Some(())
    }

    /// Without a key, a later match makes up for a condition that was poison, so the mask is frozen.
    fn defined_mask(&mut self, mask: NodeId, cyclic: CarriedSet) -> NodeId {
        if self.plan.graph[mask].carried & cyclic == 0 {
            self.plan.graph.freeze(mask)
        } else {
            mask
        }
    }

    fn choice(&mut self, value: NodeId) -> Choice {
        let node = &self.plan.graph[value];
        let invariant = match &node.recipe {
            &Recipe::Counter(line) => return Choice::Line(line),
            &Recipe::Invariant(value) => Some(value),
            Recipe::Constant(constant) => self.function.find_constant(constant),
            _ => None,
        };
        let scalar =
            node.origin.map(|it| it.value()).filter(|it| self.nodes.get(it) == Some(&value));
        match (invariant, scalar.and_then(|it| self.line_of(it))) {
            (Some(value), _) => Choice::Invariant(value),
            (_, Some(line)) => Choice::Line(self.add_line(line)),
            _ => Choice::Lanes,
        }
    }

    fn update_of(&mut self, id: CarriedId) -> Option<Update> {
        let next = self.node(self.function.phi_input(self.phi_of(id), self.body.back_edge));
        self.update(id, next, DEEPEST)
    }

    fn update(&mut self, id: CarriedId, node: NodeId, depth: u32) -> Option<Update> {
        if node == self.accumulator(id) {
            return Some((self.plan.graph.bool(false), None));
        } else if self.plan.graph[node].carried & bit(id) == 0 {
            return Some((self.plan.graph.bool(true), Some(node)));
        }
        let (Op::Select, &[mask, yes, no]) = self.plan.graph.as_op(node)? else { return None };
        let depth = depth.checked_sub(1)?;
        let (yes, no) = (self.update(id, yes, depth)?, self.update(id, no, depth)?);
        let value = match (yes.1, no.1) {
            (Some(yes), Some(no)) => Some(self.plan.graph.select(mask, yes, no)),
            (yes, no) => yes.or(no),
        };
        Some((self.plan.graph.select(mask, yes.0, no.0), value))
    }

    fn add_selection(&mut self, mask: NodeId, cyclic: CarriedSet) -> Option<usize> {
        let (key, takes_last) = match self.plan.graph[mask].carried & cyclic {
            0 => (None, true),
            _ => self
                .key(mask, cyclic)
                .map(|(id, extremum, takes_last)| (Some((id, extremum)), takes_last))?,
        };
        let now = self.iteration_numbers(self.compared_bits(mask).clamp(32, 64));
        let defined = self.defined_mask(mask, cyclic);
        let when = self.add_when(defined, now);
        self.plan.selections.push(Selection { mask: Some(mask), when, key, takes_last });
        Some(self.plan.selections.len() - 1)
    }

    /// A selection for which all iterations are alike, so that each may count as the first.
    fn add_any_of(&mut self, mask: NodeId) -> usize {
        let zero = Constant::zero(Type::int(self.compared_bits(mask)));
        let (defined, now) = (self.plan.graph.freeze(mask), self.plan.graph.constant(zero));
        let when = self.add_when(defined, now);
        self.plan.selections.push(Selection { mask: None, when, key: None, takes_last: true });
        self.plan.selections.len() - 1
    }

    /// The width of the lanes that a mask fits.
    fn compared_bits(&self, mask: NodeId) -> u32 {
        let compared = self.plan.graph.as_comparison(mask).map(|it| self.plan.graph[it.2[0]].ty);
        compared.map_or(32, |ty| self.request.machine.bits(ty).next_power_of_two().clamp(8, 64))
    }

    fn add_when(&mut self, mask: NodeId, now: NodeId) -> CarriedId {
        let ty = self.plan.graph[now].ty;
        let when = self.plan.carried.push(Carried {
            phi: None,
            start: None,
            ty,
            next: None,
            role: Role::When,
        });
        let before = self.accumulator(when);
        self.plan.carried[when].next = Some(self.plan.graph.select(mask, now, before));
        when
    }

    /// For a mask that says that a candidate beats a running extremum: that phi, its kind, and
    /// whether a tie beats it too.
    fn key(&mut self, mask: NodeId, cyclic: CarriedSet) -> Option<(CarriedId, Intrinsic, bool)> {
        use {FloatPredicate::*, Intrinsic::*, std::cmp::Ordering};
        let graph = &self.plan.graph;
        let (op, flags, [left, right]) = graph.as_comparison(mask)?;
        let is_swapped = graph[left].carried & cyclic != 0;
        let (candidate, best) = if is_swapped { (right, left) } else { (left, right) };
        let Recipe::Accumulator(id) = graph[best].recipe else { return None };
        let (is_less, takes_ties, [least, greatest]) = match op {
            _ if graph[candidate].carried & cyclic != 0 || graph[best].ty.is_pointer() => {
                return None;
            }
            Op::ICmp(it) => {
                let extrema = match it.signedness()? {
                    Signed => [SMin, SMax],
                    Unsigned => [UMin, UMax],
                };
                (it.accepts(Ordering::Less), it.accepts(Ordering::Equal), extrema)
            }
            // A NaN must never win.
            Op::FCmp(Ult | Ule | Ugt | Uge) if !flags.contains(Flags::NNAN) => return None,
            Op::FCmp(it @ (Olt | Ole | Ogt | Oge | Ult | Ule | Ugt | Uge)) => {
                let accepts = |ordering| it.accepts(Some(ordering));
                (accepts(Ordering::Less), accepts(Ordering::Equal), [MinNum, MaxNum])
            }
            _ => return None,
        };
        let extremum = if is_less != is_swapped { least } else { greatest };
        let carried = &self.plan.carried[id];
        let is_followed = match carried.role {
            Role::Reduction(combine, _) => {
                let is_plain = graph[carried.next?].operands[..] == [best, candidate];
                let is_exact = !carried.ty.is_float() || flags.contains(Flags::NNAN);
                combine == Combine::Extremum(extremum) && is_plain && is_exact
            }
            _ => self.update_of(id)? == (mask, Some(candidate)),
        };
        is_followed.then_some((id, extremum, takes_ties))
    }
}
