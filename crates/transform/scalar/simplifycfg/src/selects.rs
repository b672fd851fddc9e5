//! Turns a triangle or a diamond whose arms are cheap into selects.
//!
//! ```text
//!   head: br c, arm, join                   head: x = n + 1
//!   arm:  x = n + 1;  br join         =>          y = select c, x, n
//!   join: y = phi [x, arm], [n, head]
//! ```
//!
//! Two arms that return meet in the caller, and are treated alike. An arm may end with a store if
//! the head has just stored there, since storing the same again harms nothing.

use gyre_cost::Cost;
use gyre_edit::{BranchWeights, Edit};
use gyre_ir::{Block, Edge, Effects, Function, Inst, MdKind, Op, Position, Value};
use gyre_pass::Statistic;
use smallvec::SmallVec;

use crate::NAME;
use crate::emit::{Destination, loop_id};
use crate::speculation::{cost, is_arm, is_likely};
use crate::sweep::Sweeper;

static SELECTED: Statistic = Statistic { pass: NAME, description: "Branches turned into selects" };

/// What the arms may cost, and how many selects they may need, if their join goes with them.
const MOST_WORK: Cost = Cost(4);
const MOST_SELECTS: usize = 3;
/// What arms and selects together may cost if the join has other ways in, and so stays.
const MOST_WORK_AT_CROWDED_JOIN: Cost = Cost(2);
/// How many instructions are searched for an earlier store.
const STORE_DISTANCE: usize = 10;

/// A branch whose two sides meet again at once.
struct Diamond {
    head: Block,
    /// The block on each side. A triangle lacks one.
    arms: [Option<Block>; 2],
    /// The edge by which each side enters the join, unless both return.
    exits: Option<[Edge; 2]>,
}

/// A store at the end of an arm, and the one before the branch that it overwrites.
#[derive(Clone, Copy)]
struct Overwrite {
    store: Inst,
    earlier: Inst,
}

impl Diamond {
    fn at(function: &Function, head: Block) -> Option<Self> {
        let &[yes, no] = function.successors(head) else { return None };
        let ending =
            |block| is_arm(function, block).then(|| function.op(function.terminator(block)));
        let next = |block| function.successors(block)[0];
        let (own, onward) = (|side| Edge::new(head, side), |block| Edge::new(block, 0));
        let (arms, exits) = match (ending(yes), ending(no)) {
            (Some(Op::Ret), Some(Op::Ret)) => ([Some(yes), Some(no)], None),
            (Some(Op::Jump), Some(Op::Jump)) if next(yes) == next(no) => {
                ([Some(yes), Some(no)], Some([onward(yes), onward(no)]))
            }
            (Some(Op::Jump), _) if next(yes) == no => {
                ([Some(yes), None], Some([onward(yes), own(1)]))
            }
            (_, Some(Op::Jump)) if next(no) == yes => {
                ([None, Some(no)], Some([own(0), onward(no)]))
            }
            _ => return None,
        };
        let ids_agree =
            exits.is_none_or(|[a, b]| loop_id(function, a.from) == loop_id(function, b.from));
        ids_agree.then_some(Self { head, arms, exits })
    }

    /// What the two sides bring to each phi of the join, or return.
    fn choices(&self, function: &Function) -> SmallVec<[[Value; 2]; 4]> {
        if let Some(exits) = self.exits {
            let phis = function.phis(function.target(exits[0]));
            return phis.map(|phi| exits.map(|edge| function.phi_input(phi, edge))).collect();
        }
        let results =
            self.arms.iter().flatten().flat_map(|&it| function.operands(function.terminator(it)));
        let results: SmallVec<[Value; 2]> = results.copied().collect();
        results.as_chunks().0.into()
    }

    fn overwrite(&self, function: &Function) -> Option<Overwrite> {
        let ([Some(arm), None] | [None, Some(arm)]) = self.arms else { return None };
        let store = insts_before(function, function.terminator(arm)).next()?;
        let stored = |inst| match (function.op(inst), function.operands(inst)) {
            (Op::Store(access), &[value, address]) if access.is_simple() => {
                Some((function.ty(value), address))
            }
            _ => None,
        };
        let place = stored(store)?;
        let mut above = insts_before(function, function.terminator(self.head)).take(STORE_DISTANCE);
        let earlier = above.find(|&it| function.effects(it).intersects(Effects::CLOBBER))?;
        let is_same = stored(earlier) == Some(place)
            && function.alignment(earlier) >= function.alignment(store);
        is_same.then_some(Overwrite { store, earlier })
    }

    fn is_cheap(&self, function: &Function, overwrite: Option<Overwrite>) -> bool {
        let mut work = Cost::FREE;
        for &arm in self.arms.iter().flatten() {
            let end = overwrite.map_or(function.terminator(arm), |it| it.store);
            let Some(more) = cost(function, arm, end, self.head, MOST_WORK) else { return false };
            work += more;
        }
        let selects = self.choices(function).iter().filter(|[yes, no]| yes != no).count()
            + usize::from(overwrite.is_some());
        let total = work + Cost::BASIC.times(selects as u64);
        let is_crowded =
            self.exits.is_some_and(|it| function.edges_into(function.target(it[0])).len() > 2);
        let is_predictable = || {
            BranchWeights::of(function, self.head)
                .is_some_and(|it| is_likely(&it, 0) || is_likely(&it, 1))
        };
        let fits = match is_crowded {
            true => total <= MOST_WORK_AT_CROWDED_JOIN,
            false => work <= MOST_WORK && selects <= MOST_SELECTS,
        };
        fits && (total == Cost::FREE || !is_predictable())
    }
}

/// The instructions before `inst` in its block, nearest first and without debug records.
pub(crate) fn insts_before<'f>(
    function: &'f Function,
    inst: Inst,
) -> impl Iterator<Item = Inst> + 'f {
    let all = std::iter::successors(function.previous_inst(inst), |&it| function.previous_inst(it));
    all.filter(|&it| !function.op(it).is_debug())
}

impl Sweeper<'_, '_, '_> {
    pub(crate) fn branch_to_selects(&mut self, head: Block) -> bool {
        let function = self.edit.function();
        let Some(diamond) = Diamond::at(function, head) else { return false };
        let overwrite = diamond.overwrite(function);
        if !diamond.is_cheap(function, overwrite) || self.work.postpones(head) {
            return false;
        }
        for &arm in diamond.arms.iter().flatten() {
            let end = overwrite.map_or(self.edit.function().terminator(arm), |it| it.store);
            self.speculate(arm, end, head);
        }
        if let Some(overwrite) = overwrite {
            self.store_always(&diamond, overwrite);
        }
        let choices = diamond.choices(self.edit.function());
        let inputs: SmallVec<[Value; 4]> =
            choices.into_iter().map(|it| self.emit_select(head, it)).collect();
        if let Some([exit, _]) = diamond.exits {
            let function = self.edit.function();
            let (block, id) = (function.target(exit), loop_id(function, exit.from));
            let jump = self.terminate(head, Op::Jump, &[], &[Destination { block, inputs }]);
            self.edit.set_attachment(jump, MdKind::Loop, id);
        } else {
            self.terminate(head, Op::Ret, &inputs, &[]);
        }
        self.context.count(&SELECTED, 1);
        true
    }

    fn store_always(&mut self, diamond: &Diamond, Overwrite { store, earlier }: Overwrite) {
        let function = self.edit.function();
        let (new, old) = (function.operands(store)[0], function.operands(earlier)[0]);
        let value = self.emit_select(
            diamond.head,
            if diamond.arms[0].is_some() { [new, old] } else { [old, new] },
        );
        self.edit.speculate(store, Position::Before(self.edit.function().terminator(diamond.head)));
        self.edit.set_operand(store, 0, value);
        self.edit.set_location(store, None);
    }
}
