//! The branches, assumptions and guards that lead to a program point.
//!
//! Most of them have nothing to do with a given question. So each is first given a cheap mask of
//! what it mentions, and is turned into inequalities only if a search touches that.

use std::rc::Rc;

use gyre_ir::{Block, Edge, Inst, Intrinsic, Op, Position, Type, Value};
use smallvec::SmallVec;

use super::{Atom, ConditionSource, ProgramPoint};
use crate::Scev;
use crate::budget;
use crate::expr::{Mask, loop_bit};

/// A source, with what its facts may mention.
pub(crate) type MaskedSource = (Mask, ConditionSource);

impl Scev<'_> {
    /// What holds at `place` but not at the start of its block, nearest last.
    pub(crate) fn sources_within(&self, point: ProgramPoint) -> SmallVec<[MaskedSource; 4]> {
        let (block, mut sources) = (point.block(self.function), SmallVec::new());
        let last = match point {
            ProgramPoint::At(Position::Start(_)) => None,
            ProgramPoint::At(Position::Before(inst)) => self.function.previous_inst(inst),
            ProgramPoint::At(Position::After(inst)) => Some(inst),
            ProgramPoint::At(Position::End(_)) | ProgramPoint::Along(_) => {
                self.function.last_inst(block)
            }
        };
        self.add_assumptions(last, |masked| sources.push(masked));
        if let ProgramPoint::Along(edge) = point {
            sources.extend(self.masked_edge(edge));
        }
        sources
    }

    /// What holds at the start of `block`, nearest first.
    pub(crate) fn sources_above(&mut self, block: Block) -> Rc<[MaskedSource]> {
        self.remember(|cache| &mut cache.sources, block, |scev| scev.find_sources(block))
            .unwrap_or_default()
    }

    /// All the blocks of a loop share what is above its header.
    fn find_sources(&mut self, block: Block) -> Rc<[MaskedSource]> {
        let (collector, dominators) = (self.collector(), self.dominators);
        let header = self.loops.loop_of(block).map(|id| self.loops.header(id));
        let mut sources = SmallVec::<[MaskedSource; budget::DOMINATORS]>::new();
        for below in dominators.ancestors(block).take(budget::DOMINATORS) {
            let is_shared = Some(below) == header && header != Some(block);
            if is_shared || self.cache.sources.answer(below).is_some() {
                let above = self.sources_above(below);
                let room = budget::DOMINATORS.saturating_sub(sources.len());
                sources.extend_from_slice(&above[..above.len().min(room)]);
                break;
            }
            if let Some(masked) =
                collector.only_forward_edge(below).and_then(|it| self.masked_edge(it))
            {
                sources.push(masked);
            }
            let last = dominators.idom(below).and_then(|it| self.function.last_inst(it));
            self.add_assumptions(last, |masked| sources.push(masked));
        }
        Rc::from(&sources[..])
    }

    /// Adds the conditions that are assumed or guarded at `last` or before it in its block.
    fn add_assumptions(&self, last: Option<Inst>, mut add: impl FnMut(MaskedSource)) {
        const KINDS: [Intrinsic; 2] = [Intrinsic::Assume, Intrinsic::Guard];
        let function = self.function;
        if !KINDS.iter().any(|&kind| function.module().may_call(kind)) {
            return;
        }
        let backward = std::iter::successors(last, |&inst| function.previous_inst(inst));
        let insts =
            backward.filter(|&inst| !function.op(inst).is_debug()).take(budget::ASSUME_INSTS);
        let takes_condition = |&inst: &Inst| {
            matches!(function.op(inst), Op::Call(_))
                && function.operands(inst).get(1).is_some_and(|&it| function.ty(it) == Type::I1)
        };
        for inst in insts.filter(takes_condition) {
            if function.intrinsic(inst).is_some_and(|it| KINDS.contains(&it)) {
                add(self.masked_condition(function.operands(inst)[1], true));
            }
        }
    }

    pub(crate) fn masked_condition(&self, condition: Value, outcome: bool) -> MaskedSource {
        (
            self.mask_of_value(condition, budget::MASK_DEPTH),
            ConditionSource::Condition(condition, outcome),
        )
    }

    pub(crate) fn masked_edge(&self, edge: Edge) -> Option<MaskedSource> {
        let terminator = self.function.terminator(edge.from);
        let is_conditional = matches!(self.function.op(terminator), Op::Branch | Op::Switch);
        is_conditional.then(|| {
            (
                self.mask_of_value(self.function.operands(terminator)[0], budget::MASK_DEPTH),
                ConditionSource::Edge(edge),
            )
        })
    }

    fn mask_of_value(&self, value: Value, depth: u32) -> Mask {
        let function = self.function;
        let Some(inst) = function.as_inst(value).filter(|_| depth > 0) else {
            return if function.as_int(value).is_some() { 0 } else { self.value_bit(value) };
        };
        if let Op::Load(_) = function.op(inst) {
            return self.value_bit(value);
        }
        let inner = |operands: &[Value]| {
            operands.iter().take(4).fold(0, |mask, &it| mask | self.mask_of_value(it, depth - 1))
        };
        let operands = function.operands(inst);
        let headed =
            function.is_phi(inst).then(|| self.loops.headed_by(function.block_of(inst))).flatten();
        let has_constant = || operands.iter().take(8).any(|&it| function.as_int(it).is_some());
        self.value_bit(value)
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
