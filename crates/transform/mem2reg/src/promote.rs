//! Promotes one slot at a time.

use gyre_edit::{Edit, Editor};
use gyre_fold::Simplifier;
use gyre_ir::entity::Scratch;
use gyre_ir::{Block, Constant, Function, Inst, Op, Position, Type, Value};

use crate::debug::Variables;
use crate::dominance::Dominance;

/// Where the slot's content comes from.
#[derive(Clone, Copy)]
enum Source {
    Uninitialized,
    Store(Inst),
    /// A phi in this block, which is made when something reads it.
    Join(Block),
}

pub(crate) struct Promoter {
    dominance: Dominance,
    phis: Vec<Inst>,
    // The rest describes the current slot.
    /// Its loads and stores in reachable blocks, in dominator-tree order.
    accesses: Vec<Inst>,
    /// The blocks that may need a phi, with that phi once it is made.
    joins: Scratch<Block, Option<Value>>,
    /// The blocks that change the content, with what they leave in it.
    writers: Scratch<Block, Source>,
    /// From each preorder number up to the next one listed, what blocks leave in the slot.
    stretches: Vec<(u32, Source)>,
}

/// The slot that is being promoted.
#[derive(Clone, Copy)]
struct Slot {
    alloca: Inst,
    ty: Type,
}

impl Promoter {
    pub(crate) fn new(editor: &Editor) -> Self {
        let dominance = Dominance::new(editor.function(), editor.dominators());
        let (phis, accesses, joins, writers, stretches) = Default::default();
        Self { dominance, phis, accesses, joins, writers, stretches }
    }

    pub(crate) fn promote(&mut self, editor: &mut Editor, alloca: Inst, ty: Type) {
        let (slot, first_phi) = (Slot { alloca, ty }, self.phis.len());
        self.collect_accesses(editor.function(), alloca);
        self.find_writers(editor.function());
        self.lay_out_stretches();
        self.replace_loads(editor, slot);
        let mut next = first_phi;
        while let Some(&phi) = self.phis.get(next) {
            self.fill_phi(editor, slot, phi);
            next += 1;
        }
        self.describe_variables(editor, slot, first_phi);
        // What is left are stores, markers, and loads in unreachable code.
        let mut rest = std::mem::take(&mut self.accesses);
        rest.clear();
        rest.extend(editor.function().users(alloca.value()).chain([alloca]));
        editor.erase_all(&rest);
        self.accesses = rest;
    }

    fn collect_accesses(&mut self, function: &Function, alloca: Inst) {
        let span = |inst| self.dominance.span(function.block_of(inst));
        let is_access =
            |&inst: &Inst| !matches!(function.op(inst), Op::Call(_)) && !span(inst).is_empty();
        self.accesses.clear();
        self.accesses.extend(function.users(alloca.value()).filter(is_access));
        self.accesses.sort_unstable_by(|&a, &b| {
            let within_block = || function.precedes(b, a).cmp(&function.precedes(a, b));
            span(a).start.cmp(&span(b).start).then_with(within_block)
        });
    }

    /// Finds the blocks with stores, and their iterated dominance frontier.
    fn find_writers(&mut self, function: &Function) {
        self.writers.clear();
        self.joins.clear();
        for &inst in self.accesses.iter().filter(|&&it| matches!(function.op(it), Op::Store(_))) {
            self.writers.set(function.block_of(inst), Source::Store(inst));
        }
        // If every block stores before it loads, no phi would be read.
        let mut by_block =
            self.accesses.chunk_by(|&a, &b| function.block_of(a) == function.block_of(b));
        if by_block.all(|accesses| matches!(function.op(accesses[0]), Op::Store(_))) {
            return;
        }
        let mut next = 0;
        while let Some(&writer) = self.writers.keys().get(next) {
            for join in self.dominance.frontier(writer) {
                if self.joins.set(join, None) && !self.writers.contains(join) {
                    self.writers.set(join, Source::Join(join));
                }
            }
            next += 1;
        }
    }

    /// The spans of the writers nest, and the innermost one decides.
    fn lay_out_stretches(&mut self) {
        let mut writers = self.writers.keys().to_vec();
        writers.sort_unstable_by_key(|&block| self.dominance.span(block).start);
        self.stretches.clear();
        self.stretches.push((0, Source::Uninitialized));
        let mut open: Vec<(u32, Source)> = Vec::new();
        for writer in writers.into_iter().map(Some).chain([None]) {
            let span = writer.map_or(u32::MAX..u32::MAX, |block| self.dominance.span(block));
            while let Some((end, outer)) = open.pop_if(|it| it.0 <= span.start) {
                self.stretches.push((end, outer));
            }
            if let Some(source) = writer.and_then(|block| self.writers.get(block)) {
                open.push((span.end, self.stretches[self.stretches.len() - 1].1));
                self.stretches.push((span.start, source));
            }
        }
    }

    fn source_after(&self, block: Block) -> Source {
        let number = self.dominance.span(block).start;
        self.stretches[self.stretches.partition_point(|it| it.0 <= number) - 1].1
    }

    fn source_before(&self, editor: &Editor, block: Block) -> Source {
        match editor.dominators().idom(block) {
            _ if self.joins.contains(block) => Source::Join(block),
            Some(above) => self.source_after(above),
            None => Source::Uninitialized,
        }
    }

    fn replace_loads(&mut self, editor: &mut Editor, slot: Slot) {
        let mut latest: Option<(Block, Source)> = None;
        for position in 0..self.accesses.len() {
            let inst = self.accesses[position];
            let block = editor.function().block_of(inst);
            if matches!(editor.function().op(inst), Op::Store(_)) {
                latest = Some((block, Source::Store(inst)));
                continue;
            }
            let known = latest.filter(|it| it.0 == block).map(|it| it.1);
            let source = known.unwrap_or_else(|| self.source_before(editor, block));
            let value = self.value_of(editor, slot, source);
            editor.replace(inst, value);
            latest = Some((block, source));
        }
    }

    fn value_of(&mut self, editor: &mut Editor, slot: Slot, source: Source) -> Value {
        match source {
            Source::Uninitialized => editor.constant(Constant::undef(slot.ty)),
            Source::Store(store) => editor.function().operands(store)[0],
            Source::Join(block) => self.joins.get(block).flatten().unwrap_or_else(|| {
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
                let value = self.value_of(editor, slot, self.source_after(source));
                editor.set_operand(phi, index, value);
            }
        }
    }

    fn describe_variables(&self, editor: &mut Editor, slot: Slot, first_phi: usize) {
        let Some(variables) = Variables::take(editor, slot.alloca, slot.ty) else { return };
        for &store in self.accesses.iter() {
            if editor.function().has_inst(store) {
                variables.note_store(
                    editor,
                    Position::Before(store),
                    editor.function().operands(store)[0],
                );
            }
        }
        for &phi in &self.phis[first_phi..] {
            if let Some(at) = editor.function().insertion_point(editor.function().block_of(phi)) {
                variables.note_phi(editor, at, phi.value());
            }
        }
    }

    /// Replaces the new phis that have turned out to merge one value only.
    pub(crate) fn remove_needless_phis(mut self, editor: &mut Editor) {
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
