//! Promotes one slot at a time.

use gyre_edit::{Edit, Editor};
use gyre_fold::Simplifier;
use gyre_ir::entity::Scratch;
use gyre_ir::{Block, Constant, Flags, Inst, Intrinsic, Op, Position, Type, Value};
use smallvec::SmallVec;

use crate::debug::Variables;
use crate::dominance::Dominance;

/// How many uses a load may hand on to another load, which may have to hand them on again.
const MOST_USES: usize = 64;

/// Where the slot's content comes from.
#[derive(Clone, Copy)]
enum ReachingDef {
    Uninitialized,
    Store(Inst),
    /// A phi in this block, which is made when something reads it.
    Join(Block),
}

#[derive(Default)]
pub(crate) struct Promoter {
    dominance: Dominance,
    phis: Vec<Inst>,
    /// Instructions that hold the many uses of a load until all slots are promoted. Each stands for its operand.
    placeholders: Vec<Inst>,
    // The rest describes the current slot.
    /// Its loads, stores and lifetime starts in reachable blocks, in dominator-tree order.
    accesses: SmallVec<[Access; 16]>,
    /// The blocks that may need a phi, with that phi once it is made.
    joins: Scratch<Block, Option<Value>>,
    /// The blocks that change the content, with what they leave in it.
    writers: Scratch<Block, ReachingDef>,
    /// From each preorder number up to the next one listed, what blocks leave in the slot.
    stretches: SmallVec<[(u32, ReachingDef); 16]>,
}

#[derive(Clone, Copy)]
struct Access {
    inst: Inst,
    block: Block,
    /// The preorder number of the block.
    number: u32,
    /// What it leaves in the slot, unless it is a load.
    written: Option<ReachingDef>,
}

/// The slot that is being promoted.
#[derive(Clone, Copy)]
struct Slot {
    alloca: Inst,
    ty: Type,
}

impl Promoter {
    pub(crate) fn promote(&mut self, editor: &mut Editor, alloca: Inst, ty: Type) {
        let (slot, first_phi) = (Slot { alloca, ty }, self.phis.len());
        self.collect_accesses(editor, alloca);
        // If every block writes before it loads, no load looks beyond its block.
        if self.accesses.chunk_by(|a, b| a.block == b.block).any(|it| it[0].written.is_none()) {
            self.find_writers(editor);
            self.lay_out_stretches();
        }
        self.replace_loads(editor, slot);
        let mut next = first_phi;
        while let Some(&phi) = self.phis.get(next) {
            self.fill_phi(editor, slot, phi);
            next += 1;
        }
        self.describe_variables(editor, slot, first_phi);
        // What is left are stores, markers, and loads in unreachable code.
        let first_user = |editor: &Editor| editor.function().users(alloca.value()).next();
        while let Some(user) = first_user(editor) {
            match editor.function().is_unused(user.value()) {
                true => editor.erase(user),
                false => editor.erase_all(&[user]),
            }
        }
        editor.erase(alloca);
    }

    fn collect_accesses(&mut self, editor: &Editor, alloca: Inst) {
        let function = editor.function();
        self.accesses.clear();
        for inst in function.users(alloca.value()) {
            let written = match function.op(inst) {
                Op::Load(_) => None,
                Op::Store(_) => Some(ReachingDef::Store(inst)),
                _ if function.intrinsic(inst) == Some(Intrinsic::LifetimeStart) => {
                    Some(ReachingDef::Uninitialized)
                }
                _ => continue,
            };
            let block = function.block_of(inst);
            if editor.dominators().is_reachable(block) {
                let is_first = block == function.entry();
                let number = if is_first { 0 } else { self.dominance.of(editor).span(block).start };
                self.accesses.push(Access { inst, block, number, written });
            }
        }
        // Users come newest first, so this leaves them nearly sorted.
        self.accesses.reverse();
        self.accesses.sort_unstable_by(|a, b| {
            a.number.cmp(&b.number).then_with(|| function.order_in_block(a.inst, b.inst))
        });
    }

    /// Finds the blocks that write, and their iterated dominance frontier.
    ///
    /// If one write dominates all accesses, as for a variable of an inner scope, no load sees a join
    /// outside the blocks that it dominates. Those may be as many as the scopes around it.
    fn find_writers(&mut self, editor: &Editor) {
        self.writers.clear();
        self.joins.clear();
        for access in &self.accesses {
            if let Some(written) = access.written {
                self.writers.set(access.block, written);
            }
        }
        let (dominance, mut next) = (self.dominance.of(editor), 0);
        let (first, last) = (self.accesses[0], self.accesses[self.accesses.len() - 1]);
        let scope = Some(dominance.span(first.block))
            .filter(|span| first.written.is_some() && span.contains(&last.number))
            .unwrap_or(0..u32::MAX);
        while let Some(&writer) = self.writers.keys().get(next) {
            let is_seen = |&join: &Block| scope.contains(&dominance.span(join).start);
            for join in dominance.frontier(writer).filter(is_seen) {
                if self.joins.set(join, None) && !self.writers.contains(join) {
                    self.writers.set(join, ReachingDef::Join(join));
                }
            }
            next += 1;
        }
    }

    /// The spans of the writers nest, and the innermost one decides.
    fn lay_out_stretches(&mut self) {
        let mut writers = SmallVec::<[Block; 32]>::from_slice(self.writers.keys());
        writers.sort_unstable_by_key(|&block| self.dominance.span(block).start);
        self.stretches.clear();
        self.stretches.push((0, ReachingDef::Uninitialized));
        let mut open = SmallVec::<[(u32, ReachingDef); 16]>::new();
        for writer in writers.iter().copied().map(Some).chain([None]) {
            let span = writer.map_or(u32::MAX..u32::MAX, |block| self.dominance.span(block));
            while let Some(&closed) = open.last().filter(|it| it.0 <= span.start) {
                self.stretches.push(closed);
                open.pop();
            }
            if let Some(source) = writer.and_then(|block| self.writers.get(block)) {
                open.push((span.end, self.stretches[self.stretches.len() - 1].1));
                self.stretches.push((span.start, source));
            }
        }
    }

    fn def_after(&self, block: Block) -> ReachingDef {
        let number = self.dominance.span(block).start;
        self.stretches[self.stretches.partition_point(|it| it.0 <= number) - 1].1
    }

    fn def_before(&self, editor: &Editor, block: Block) -> ReachingDef {
        match editor.dominators().idom(block) {
            _ if self.joins.contains(block) => ReachingDef::Join(block),
            Some(above) => self.def_after(above),
            None => ReachingDef::Uninitialized,
        }
    }

    fn replace_loads(&mut self, editor: &mut Editor, slot: Slot) {
        let mut latest: Option<(Block, ReachingDef)> = None;
        for position in 0..self.accesses.len() {
            let Access { inst, block, written, .. } = self.accesses[position];
            if let Some(written) = written {
                latest = Some((block, written));
                continue;
            }
            let known = latest.filter(|it| it.0 == block).map(|it| it.1);
            let source = known.unwrap_or_else(|| self.def_before(editor, block));
            let value = self.value_of(editor, slot, source);
            self.replace_load(editor, inst, value);
            latest = Some((block, source));
        }
    }

    /// Along a chain of copies from slot to slot, uses would otherwise pile up and move at every link.
    #[inline]
    fn replace_load(&mut self, editor: &mut Editor, load: Inst, mut value: Value) {
        let function = editor.function();
        if matches!(function.as_op(value), Some((Op::Load(_), _)))
            && function.uses(load.value()).nth(MOST_USES).is_some()
        {
            let (at, ty) = (Position::Before(load), function.ty(value));
            let placeholder = editor.insert(at, Op::Freeze, Flags::empty(), ty, &[value]);
            self.placeholders.push(placeholder);
            value = placeholder.value();
        }
        editor.replace(load, value);
    }

    /// The newest is nearest to the start of its chain, so each use moves once.
    pub(crate) fn remove_placeholders(&mut self, editor: &mut Editor) {
        while let Some(placeholder) = self.placeholders.pop() {
            editor.replace(placeholder, editor.function().operands(placeholder)[0]);
        }
    }

    #[inline]
    fn value_of(&mut self, editor: &mut Editor, slot: Slot, source: ReachingDef) -> Value {
        match source {
            ReachingDef::Uninitialized => editor.constant(Constant::undef(slot.ty)),
            ReachingDef::Store(store) => editor.function().operands(store)[0],
            ReachingDef::Join(block) => self.joins.get(block).flatten().unwrap_or_else(|| {
                let poison = editor.constant(Constant::poison(slot.ty));
                let phi = editor.insert_phi(block, slot.ty, |_| poison);
                editor.name_after(phi.value(), editor.function().name(slot.alloca.value()), "");
                self.joins.set(block, Some(phi.value()));
                self.phis.push(phi);
                phi.value()
            }),
        }
    }

    fn fill_phi(&mut self, editor: &mut Editor, slot: Slot, phi: Inst) {
        let block = editor.function().block_of(phi);
        for index in 0..editor.function().edges_into(block).len() {
            let source = editor.function().edges_into(block)[index].from;
            if editor.dominators().is_reachable(source) {
                let value = self.value_of(editor, slot, self.def_after(source));
                editor.set_operand(phi, index, value);
            }
        }
    }

    fn describe_variables(&self, editor: &mut Editor, slot: Slot, first_phi: usize) {
        let Some(variables) = Variables::take(editor, slot.alloca, slot.ty) else { return };
        for access in &self.accesses {
            let Some(ReachingDef::Store(inst)) = access.written else { continue };
            variables.note_store(
                editor,
                Position::Before(inst),
                editor.function().operands(inst)[0],
            );
        }
        for &phi in &self.phis[first_phi..] {
            if let Some(at) = editor.function().insertion_point(editor.function().block_of(phi)) {
                variables.note_phi(editor, at, phi.value());
            }
        }
    }

    /// Replaces the new phis that have turned out to merge one value only.
    pub(crate) fn remove_needless_phis(&mut self, editor: &mut Editor) {
        while let Some(phi) = self.phis.pop() {
            let function = editor.function();
            let simplify = || Simplifier::new(function, Some(editor.dominators())).inst(phi);
            if let Some(simplified) = function.has_inst(phi).then(simplify).flatten() {
                self.phis.extend(function.users(phi.value()).filter(|&user| function.is_phi(user)));
                let value = editor.materialize(simplified);
                editor.replace(phi, value);
            }
        }
    }
}
