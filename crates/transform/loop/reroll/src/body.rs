//! A loop of one block, and the scan that dismisses most loops.

use std::mem::{Discriminant, discriminant};
use std::ops::Deref;

use gyre_ir::hash::Map;
use gyre_ir::{Effects, Function, Inst, Op, Type, Value};
use gyre_loopinfo::{CanonicalLoop, LoopView};

const GREATEST_FACTOR: usize = 32;

pub(crate) struct Body {
    canonical: CanonicalLoop,
    /// In order, without the branch.
    pub(crate) insts: Vec<Inst>,
    /// The values that are used after the loop.
    pub(crate) results: Vec<Value>,
    /// The numbers of copies that it may be, greatest first.
    pub(crate) factors: Vec<usize>,
    /// Whether it reads or writes memory, or has a call that may.
    pub(crate) has_accesses: bool,
    positions: Map<Value, usize>,
}

/// What like instructions have in common at a glance.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Kind(Discriminant<Op>, Type);

impl Kind {
    pub(crate) fn of(function: &Function, inst: Inst) -> Self {
        let op = function.op(inst);
        let typed =
            if matches!(op, Op::Store(_)) { function.operands(inst)[0] } else { inst.value() };
        Self(discriminant(&op), function.ty(typed))
    }
}

impl Deref for Body {
    type Target = CanonicalLoop;

    fn deref(&self) -> &CanonicalLoop {
        &self.canonical
    }
}

impl Body {
    /// `None` for a loop that cannot be like copies.
    pub(crate) fn of(view: LoopView) -> Option<Self> {
        let (function, block) = (view.function, view.header());
        let canonical = view.canonical()?;
        let branch = function.terminator(block);
        if canonical.latch != block || function.op(branch) != Op::Branch || !view.is_exiting(block)
        {
            return None;
        }
        let insts = function.insts(block).filter(|&inst| inst != branch);
        let counts = count_accesses(function, insts.clone())?;
        let divides_all = |factor: &usize| counts.values().all(|count| count % factor == 0);
        let factors: Vec<usize> = (2..=GREATEST_FACTOR).rev().filter(divides_all).collect();
        factors.first()?;
        let insts: Vec<Inst> = insts.collect();
        let values = insts.iter().map(|inst| inst.value());
        let is_result =
            |&value: &Value| function.users(value).any(|it| function.block_of(it) != block);
        let (results, positions) =
            (values.clone().filter(is_result).collect(), values.zip(1..).collect());
        let has_accesses = !counts.is_empty();
        Some(Self { canonical, insts, results, factors, has_accesses, positions })
    }

    /// Its place in the block, from one. Values from outside the loop come first.
    pub(crate) fn position(&self, value: Value) -> usize {
        self.positions.get(&value).copied().unwrap_or(0)
    }

    /// Whether it can be left other than by its branch.
    pub(crate) fn may_stop(&self, function: &Function) -> bool {
        self.insts.iter().any(|&it| function.effects(it).intersects(Effects::INTERRUPT))
    }

    pub(crate) fn contains(&self, value: Value) -> bool {
        self.positions.contains_key(&value)
    }

    /// If `value` is a phi of the loop, what it is on the next iteration.
    pub(crate) fn next(&self, function: &Function, value: Value) -> Option<Value> {
        let phi =
            function.as_inst(value).filter(|&it| function.is_phi(it) && self.contains(value))?;
        Some(function.phi_input(phi, self.back_edge))
    }
}

/// How many there are of each kind of effect and needed load. `None` if one may not be repeated.
fn count_accesses(
    function: &Function,
    insts: impl Iterator<Item = Inst>,
) -> Option<Map<Kind, usize>> {
    let mut counts = Map::default();
    for inst in insts {
        let effects = function.effects(inst);
        if effects.intersects(Effects::CONVERGENT | Effects::NO_DUPLICATE)
            || matches!(function.op(inst), Op::Alloca { .. })
        {
            return None;
        }
        let is_read = effects.contains(Effects::READ) && !function.is_unused(inst.value());
        if is_read || effects.intersects(Effects::OBSERVABLE) {
            *counts.entry(Kind::of(function, inst)).or_insert(0) += 1;
        }
    }
    Some(counts)
}
