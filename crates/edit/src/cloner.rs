//! The one cloner. Rotation copies a header, peeling and unrolling an iteration, and a remainder
//! a whole loop.
//!
//! It simplifies as it goes and follows only the edges that can be taken, so no dead copy is built.
//! An edge to a block that is not copied leads to the original, and brings copied values to its
//! phis; in a closed loop that is all the repair that values used afterwards need.

use gyre_fold::Simplifier;
use gyre_ir::hash::{Map, roomy_map};
use gyre_ir::{Block, Edge, Function, Inst, MdKind, Op, Position, Type, Use, Value};
use smallvec::SmallVec;

use crate::scopes::Renewal;
use crate::{Edit, Reshape};

/// How control comes into a copy.
#[derive(Clone, Copy, Debug)]
pub enum CopyEntry {
    /// As it does along this edge into the first block, whose phis become what the edge brings.
    /// Edges back to the first block lead to the original: the copy is part of one iteration.
    Along(Edge),
    /// Through copies of the first block's phis. Edges back to it lead to the copy: it is a loop.
    Loop,
}

/// What to copy. The blocks must be free of `gyre-cost`'s obstacles, and in the reshape's scope.
#[derive(Clone, Copy)]
pub struct CopyPlan<'a> {
    /// The blocks, in reverse postorder. The first dominates the rest.
    pub blocks: &'a [Block],
    /// How the first is entered.
    pub entry: CopyEntry,
    /// For an original block, the edge that its copy is known to take.
    pub known_edge: &'a dyn Fn(Block) -> Option<Edge>,
    /// Added to the names of copies.
    pub suffix: &'a str,
    /// The block before which the copies are printed.
    pub before: Option<Block>,
}

/// What stands for each original in one copy.
pub struct Copies {
    first: Block,
    values: Map<Value, Value>,
    blocks: Map<Block, Block>,
    /// The original of each copied phi.
    phi_origins: Map<Inst, Inst>,
    /// Each original instruction that was not simplified away, with its copy.
    made: Vec<(Inst, Inst)>,
}

impl Copies {
    /// The copy of the first block.
    pub fn entry(&self) -> Block {
        self.blocks[&self.first]
    }

    /// The copy of a block, unless it was left out or cannot be reached.
    pub fn block(&self, original: Block) -> Option<Block> {
        self.blocks.get(&original).copied()
    }

    /// What a value is in the copy. One that was not copied is itself.
    pub fn value(&self, original: Value) -> Value {
        self.values.get(&original).copied().unwrap_or(original)
    }

    /// The copy of an instruction, unless it was simplified away. This costs the whole copy.
    pub fn inst(&self, original: Inst) -> Option<Inst> {
        self.made.iter().find(|made| made.0 == original).map(|made| made.1)
    }

    fn operands(&self, function: &Function, inst: Inst) -> SmallVec<[Value; 8]> {
        function.operands(inst).iter().map(|&operand| self.value(operand)).collect()
    }
}

impl Reshape<'_, '_> {
    /// Copies blocks. Nothing leads to the copy until [`Self::enter_copy`].
    pub fn copy_blocks(&mut self, plan: CopyPlan) -> Copies {
        let (blocks, phi_origins) = Default::default();
        let (values, made) = (roomy_map(), Vec::with_capacity(32));
        let copies = Copies { first: plan.blocks[0], values, blocks, phi_origins, made };
        let order = plan.blocks.iter().copied().zip(0..).collect();
        let renewal = Renewal::of_scopes_declared_in(self, plan.blocks);
        let mut cloner = Cloner { reshape: self, plan, order, copies, renewal };
        plan.blocks.iter().for_each(|&block| cloner.copy_block(block));
        let copies = cloner.copies;
        self.end_debug_uses_outside(plan.blocks);
        copies
    }

    /// Makes `edge`, which leads to the first of the original blocks, lead to the copy instead.
    pub fn enter_copy(&mut self, edge: Edge, copies: &Copies) {
        debug_assert_eq!(self.function().target(edge), copies.first);
        self.redirect(edge, copies.entry(), |it, phi| it.phi_input(copies.phi_origins[&phi], edge));
    }

    /// Erases the copied instructions that have turned out to be dead.
    pub fn sweep(&mut self, copies: Copies) {
        for (_, inst) in copies.made.into_iter().rev() {
            let function = self.function();
            if function.has_inst(inst)
                && function.is_unused(inst.value())
                && function.is_removable(inst)
            {
                self.erase(inst);
            }
        }
    }

    /// A debug record after the loop cannot tell which copy ran last, so it loses its value.
    fn end_debug_uses_outside(&mut self, blocks: &[Block]) {
        let function = self.function();
        let insts = blocks.iter().flat_map(|&block| function.insts(block));
        let sites = insts.flat_map(|inst| function.debug_uses(inst.value()));
        let is_stale = |&site: &Use| !self.is_in_scope(function.use_block(site));
        sites
            .filter(is_stale)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|site| self.end_debug_use(site));
    }
}

struct Cloner<'a, 'e, 'm> {
    reshape: &'a mut Reshape<'e, 'm>,
    plan: CopyPlan<'a>,
    /// The position of each original block in the plan.
    order: Map<Block, usize>,
    copies: Copies,
    renewal: Renewal,
}

impl Cloner<'_, '_, '_> {
    fn copy_block(&mut self, original: Block) {
        let is_first = original == self.copies.first;
        let mut sources = self.reshape.function().predecessors(original);
        let is_reentered = sources.any(|source| self.closes_cycle(source, original));
        drop(sources);
        if !(is_first || is_reentered || self.copies.blocks.contains_key(&original)) {
            return;
        }
        let block = self.block_for(original);
        self.reshape.body.function.place_block(block, self.plan.before);
        let function = self.reshape.function();
        let insts: SmallVec<[Inst; 32]> = function.insts_and_records(original).collect();
        for inst in insts {
            let function = self.reshape.function();
            match (function.op(inst), self.plan.entry) {
                (Op::Phi, CopyEntry::Along(edge)) if is_first => {
                    self.copies.values.insert(inst.value(), function.phi_input(inst, edge));
                }
                (Op::Phi, _) if is_first || is_reentered => {}
                (Op::Phi, _) => self.fold_phi(inst),
                (op, _) if op.is_terminator() => self.copy_terminator(original, block),
                _ => self.copy_inst(inst, block),
            }
        }
    }

    /// Whether the copy of an edge between these originals leads back to an earlier copy.
    fn closes_cycle(&self, from: Block, to: Block) -> bool {
        self.is_followed(to) && self.order.get(&from).is_some_and(|from| *from >= self.order[&to])
    }

    /// Whether copied edges to `target` lead to its copy.
    fn is_followed(&self, target: Block) -> bool {
        let is_next_iteration =
            target == self.copies.first && matches!(self.plan.entry, CopyEntry::Along(_));
        !is_next_iteration && self.order.contains_key(&target)
    }

    /// The copy of a block. It starts out with its phis, which have no inputs yet.
    fn block_for(&mut self, original: Block) -> Block {
        if let Some(block) = self.copies.block(original) {
            return block;
        }
        let block = self.reshape.new_block(self.plan.before, original, self.plan.suffix);
        self.copies.blocks.insert(original, block);
        self.reshape.body.copied_blocks.iter_mut().for_each(|log| log.push((block, original)));
        if self.is_followed(original) {
            for phi in self.reshape.function().phis(original).collect::<SmallVec<[_; 8]>>() {
                let copy = self.append(phi, &[], block);
                self.copies.phi_origins.insert(copy, phi);
            }
        }
        block
    }

    /// Drops a complete phi whose inputs are all the same.
    fn fold_phi(&mut self, original: Inst) {
        let copy = self.copies.value(original.value());
        let phi = self.reshape.function().as_inst(copy).expect("a phi is copied with its block");
        let inputs = self.reshape.function().operands(phi);
        if let Some(&input) = inputs.first().filter(|&first| inputs.iter().all(|it| it == first)) {
            self.copies.values.insert(original.value(), input);
            self.reshape.erase(phi);
        }
    }

    fn copy_inst(&mut self, inst: Inst, block: Block) {
        let function = self.reshape.function();
        let operands = self.copies.operands(function, inst);
        let is_removable = function.is_removable(inst);
        let simplify = || Simplifier::mid_edit(function).with_operands(inst, &operands);
        match is_removable.then(simplify).flatten() {
            Some(simplified) => {
                let value = self.reshape.materialize(simplified);
                self.copies.values.insert(inst.value(), value);
            }
            None => _ = self.append(inst, &operands, block),
        }
    }

    fn copy_terminator(&mut self, original: Block, block: Block) {
        let function = self.reshape.function();
        let terminator = function.terminator(original);
        let operands = self.copies.operands(function, terminator);
        let decided = || function.edge_for(original, *operands.first()?);
        let known = (self.plan.known_edge)(original).or_else(decided);
        let edges = function.edges_from(original).filter(|&edge| known.is_none_or(|it| it == edge));
        let is_latch = edges.clone().any(|edge| self.closes_cycle(original, function.target(edge)));
        let metadata = function.attachment(terminator, MdKind::Loop).filter(|_| is_latch);
        let copy = match known {
            Some(_) => self.reshape.body.insert(Position::End(block), Op::Jump, Type::VOID, &[]),
            None => self.append(terminator, &operands, block),
        };
        self.reshape.set_location(copy, self.reshape.function().location(terminator));
        self.reshape.set_attachment(copy, MdKind::Loop, metadata);
        for edge in edges {
            let mut target = self.reshape.function().target(edge);
            if self.is_followed(target) {
                target = self.block_for(target);
            }
            let copies = &self.copies;
            self.reshape.add_edge(block, target, |function, phi| {
                let original_phi = copies.phi_origins.get(&phi).copied().unwrap_or(phi);
                copies.value(function.phi_input(original_phi, edge))
            });
        }
    }

    fn append(&mut self, inst: Inst, operands: &[Value], block: Block) -> Inst {
        let body = &mut *self.reshape.body;
        let copy = body.change().copy_inst(inst, operands);
        body.function.insert(copy, Position::End(block));
        body.name_after(copy.value(), body.function.name(inst.value()), self.plan.suffix);
        self.renewal.apply(self.reshape, copy);
        self.copies.values.insert(inst.value(), copy.value());
        self.copies.made.push((inst, copy));
        copy
    }
}
