//! The branches, assumptions and guards that lead to a place.
//!
//! Most of them have nothing to do with a given question. So each is first given a cheap mask of
//! what it mentions, and is turned into inequalities only if a search touches that.

use std::rc::Rc;

use gyre_ir::entity::Entity;
use gyre_ir::{Block, Edge, Inst, Intrinsic, Op, Position, Type, Value};
use gyre_loopinfo::Loop;
use smallvec::SmallVec;

use super::{Atom, Place, Source};
use crate::Scev;

/// How many dominators of a place are looked at, and how many sources are kept of them.
const FARTHEST: usize = 48;
/// How many instructions of one block are searched for assumptions.
const LONGEST: usize = 512;

/// One bit for each of some values and loops. Several share each bit.
pub(crate) type Mask = u128;

/// A source, with what its facts may mention.
pub(crate) type Marked = (Mask, Source);

#[inline]
pub(crate) fn value_bit(value: Value) -> Mask {
    1 << (value.index() % 109)
}

#[inline]
pub(crate) fn loop_bit(id: Loop) -> Mask {
    1 << (112 + id.index() % 16)
}

impl Scev<'_> {
    /// What holds at `place` but not at the start of its block, nearest last.
    pub(crate) fn sources_within(&self, place: Place) -> SmallVec<[Marked; 4]> {
        let (block, mut sources) = (place.block(self.function), SmallVec::new());
        let last = match place {
            Place::At(Position::Start(_)) => None,
            Place::At(Position::Before(inst)) => self.function.previous_inst(inst),
            Place::At(Position::After(inst)) => Some(inst),
            Place::At(Position::End(_)) | Place::Along(_) => self.function.last_inst(block),
        };
        self.add_assumptions(last, |marked| sources.push(marked));
        if let Place::Along(edge) = place {
            sources.extend(self.mark_edge(edge));
        }
        sources
    }

    /// What holds at the start of `block`, nearest first.
    pub(crate) fn sources_above(&mut self, block: Block) -> Rc<[Marked]> {
        self.remember(|cache| &mut cache.sources, block, |scev| scev.find_sources(block))
            .unwrap_or_default()
    }

    /// All the blocks of a loop share what is above its header.
    fn find_sources(&mut self, block: Block) -> Rc<[Marked]> {
        let (learner, dominators) = (self.learner(), self.dominators);
        let header = self.loops.loop_of(block).map(|id| self.loops.header(id));
        let mut sources = SmallVec::<[Marked; FARTHEST]>::new();
        for below in dominators.ancestors(block).take(FARTHEST) {
            let is_shared = Some(below) == header && header != Some(block);
            if is_shared || self.cache.sources.answer(below).is_some() {
                let above = self.sources_above(below);
                let room = FARTHEST.saturating_sub(sources.len());
                sources.extend_from_slice(&above[..above.len().min(room)]);
                break;
            }
            if let Some(marked) = learner.only_way_in(below).and_then(|it| self.mark_edge(it)) {
                sources.push(marked);
            }
            let last = dominators.idom(below).and_then(|it| self.function.last_inst(it));
            self.add_assumptions(last, |marked| sources.push(marked));
        }
        Rc::from(&sources[..])
    }

    /// Adds the conditions that are assumed or guarded at `last` or before it in its block.
    fn add_assumptions(&self, last: Option<Inst>, mut add: impl FnMut(Marked)) {
        const KINDS: [Intrinsic; 2] = [Intrinsic::Assume, Intrinsic::Guard];
        let function = self.function;
        if !KINDS.iter().any(|&kind| function.module().may_call(kind)) {
            return;
        }
        let backward = std::iter::successors(last, |&inst| function.previous_inst(inst));
        let insts = backward.filter(|&inst| !function.op(inst).is_debug()).take(LONGEST);
        let takes_condition = |&inst: &Inst| {
            matches!(function.op(inst), Op::Call(_))
                && function.operands(inst).get(1).is_some_and(|&it| function.ty(it) == Type::I1)
        };
        for inst in insts.filter(takes_condition) {
            if function.intrinsic(inst).is_some_and(|it| KINDS.contains(&it)) {
                add(self.mark(function.operands(inst)[1], true));
            }
        }
    }

    pub(crate) fn mark(&self, condition: Value, outcome: bool) -> Marked {
        (self.mask_of_value(condition, 6), Source::Condition(condition, outcome))
    }

    pub(crate) fn mark_edge(&self, edge: Edge) -> Option<Marked> {
        let terminator = self.function.terminator(edge.from);
        let is_conditional = matches!(self.function.op(terminator), Op::Branch | Op::Switch);
        is_conditional.then(|| {
            (self.mask_of_value(self.function.operands(terminator)[0], 6), Source::Edge(edge))
        })
    }

    fn mask_of_value(&self, value: Value, depth: u32) -> Mask {
        let function = self.function;
        let Some(inst) = function.as_inst(value).filter(|_| depth > 0) else {
            return if function.as_int(value).is_some() { 0 } else { value_bit(value) };
        };
        if let Op::Load(_) = function.op(inst) {
            return value_bit(value);
        }
        let inner = |operands: &[Value]| {
            operands.iter().take(4).fold(0, |mask, &it| mask | self.mask_of_value(it, depth - 1))
        };
        let operands = function.operands(inst);
        let headed =
            function.is_phi(inst).then(|| self.loops.headed_by(function.block_of(inst))).flatten();
        let has_constant = || operands.iter().take(8).any(|&it| function.as_int(it).is_some());
        value_bit(value)
            | match (function.op(inst), headed) {
                (Op::Phi, Some(id)) => loop_bit(id) | inner(self.start_of(inst).as_slice()),
                // A test of a flag brings in the conditions under which it was set.
                (Op::Phi, None) if depth > 3 && has_constant() => Mask::MAX,
                (Op::Phi, None) if operands.len() == 1 => inner(operands),
                (Op::Phi, _) => 0,
                (Op::Call(_), _) if function.intrinsic(inst).is_none() => 0,
                _ => inner(operands),
            }
    }

    pub(crate) fn mask_of_atom(&self, atom: Atom) -> Mask {
        match atom {
            Atom::Iteration(id) => loop_bit(id),
            Atom::Value(expr, _) => self.mask(expr),
        }
    }
}
