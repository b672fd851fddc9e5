//! The one cloner. Rotation copies a header, peeling and unrolling an iteration, a remainder a
//! whole loop, and the inliner the body of another function.
//!
//! It simplifies as it goes and follows only the edges that can be taken, so no dead copy is built.
//! An edge to a block that is not copied leads to the original, and brings copied values to its
//! phis; in LCSSA form that is all the repair that values used afterwards need.

use std::mem;

use gyre_fold::{Simplified, Simplifier};
use gyre_ir::entity::Entity;
use gyre_ir::hash::Map;
use gyre_ir::{Attachment, Block, Edge, Function, Inst, MdKind, Op, Position, Type, Use, Value};
use smallvec::SmallVec;

use crate::id_map::IdMap;
use crate::import::Importer;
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

/// The body of another function, to be copied before a call.
#[derive(Clone, Copy)]
pub struct ImportPlan<'a, 'm> {
    /// The function. No block of it may have its address taken.
    pub source: &'a Function<'m>,
    /// Its reachable blocks, in reverse postorder.
    pub blocks: &'a [Block],
    /// Whether it has no irreducible cycle. Only then are branches folded on the way.
    pub is_reducible: bool,
    /// Whether its debug records are copied.
    pub has_records: bool,
    /// What stands for each of its arguments.
    pub arguments: &'a [Value],
    /// The call. It is the last instruction of a block that has no terminator, unless the source
    /// is one block that returns.
    pub call: Inst,
}

/// A body that has been copied from another function.
pub struct Imported {
    /// Each instruction of the source that was not simplified away, with its copy, in order.
    pub insts: Vec<(Inst, Inst)>,
    /// Each block in which the source returns, and its result. None has a terminator yet.
    pub returns: SmallVec<[(Block, Option<Value>); 2]>,
}

/// What stands for each original in one copy.
pub struct Copies {
    first: Block,
    values: IdMap<Value, Value>,
    blocks: IdMap<Block, Block>,
    /// The original of each copied phi.
    phi_origins: Map<Inst, Inst>,
    /// Each original instruction that was not simplified away, with its copy.
    made: Vec<(Inst, Inst)>,
}

impl Copies {
    /// The copy of the first block.
    pub fn entry(&self) -> Block {
        self.block(self.first).expect("the first block is always copied")
    }

    /// The copy of a block, unless it was left out or cannot be reached.
    pub fn block(&self, original: Block) -> Option<Block> {
        self.blocks.get(original)
    }

    /// What a value is in the copy. One that was not copied is itself.
    pub fn value(&self, original: Value) -> Value {
        self.values.get(original).unwrap_or(original)
    }

    /// The copy of an instruction, unless it was simplified away. This costs the whole copy.
    pub fn inst(&self, original: Inst) -> Option<Inst> {
        self.made.iter().find(|made| made.0 == original).map(|made| made.1)
    }
}

impl<'m> Reshape<'_, 'm> {
    /// Copies blocks. Nothing leads to the copy until [`Self::enter_copy`].
    pub fn copy_blocks(&mut self, plan: CopyPlan) -> Copies {
        let renewal = Renewal::of_scopes_declared_in(self, plan.blocks);
        let mut cloner = Cloner::new(self, plan, Origin::Own(renewal));
        cloner.copy_all();
        let copies = cloner.copies;
        self.end_debug_uses_outside(plan.blocks);
        copies
    }

    /// Copies the body of another function. Its entry block's instructions go before the call.
    pub fn import_body(&mut self, import: ImportPlan<'_, 'm>) -> Imported {
        let (source, block) = (import.source, self.function().block_of(import.call));
        let plan = CopyPlan {
            blocks: import.blocks,
            entry: CopyEntry::Loop,
            known_edge: &|_| None,
            suffix: "",
            before: self.function().next_block(block),
        };
        let importer = Importer::new(source, self.body.change(), import.call);
        let mut cloner = Cloner::new(self, plan, Origin::Import(importer, import));
        cloner.copies.blocks.insert(source.entry(), block);
        for (parameter, &argument) in source.arguments().zip(import.arguments) {
            cloner.copies.values.insert(parameter, argument);
        }
        cloner.copy_all();
        let Cloner { copies: Copies { values, blocks, made, .. }, order, returns, .. } = cloner;
        let buffers = &mut self.body.cloner_buffers;
        (buffers.values, buffers.blocks, buffers.order) = (values, blocks, order);
        Imported { insts: made, returns }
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
        for site in sites.filter(is_stale).collect::<Vec<_>>() {
            self.end_debug_use(site);
        }
    }
}

/// What one import leaves for the next. Most callees are so small that allocating would cost more than copying.
#[derive(Default)]
pub(crate) struct Buffers {
    values: IdMap<Value, Value>,
    blocks: IdMap<Block, Block>,
    order: IdMap<Block, u32>,
    operands: Vec<Value>,
}

/// Where the originals are.
enum Origin<'a, 'm> {
    Own(Renewal),
    Import(Importer<'a, 'm>, ImportPlan<'a, 'm>),
}

struct Cloner<'a, 'e, 'm> {
    reshape: &'a mut Reshape<'e, 'm>,
    plan: CopyPlan<'a>,
    origin: Origin<'a, 'm>,
    /// The position of each original block in the plan.
    order: IdMap<Block, u32>,
    /// The index of the first value that this copy makes.
    first_new_value: usize,
    copies: Copies,
    /// What [`Self::map_operands`] last made.
    operands: Vec<Value>,
    returns: SmallVec<[(Block, Option<Value>); 2]>,
}

impl<'a, 'e, 'm> Cloner<'a, 'e, 'm> {
    fn new(reshape: &'a mut Reshape<'e, 'm>, plan: CopyPlan<'a>, origin: Origin<'a, 'm>) -> Self {
        let old = &mut reshape.body.cloner_buffers;
        let (values, blocks, mut order, room) = match &origin {
            Origin::Own(_) => (IdMap::sparse(), IdMap::sparse(), IdMap::sparse(), 32),
            Origin::Import(_, ImportPlan { source, .. }) => {
                let (values, blocks) = (source.value_capacity(), source.block_capacity());
                let (room, order) = (values, IdMap::dense(blocks, &mut old.order));
                (
                    IdMap::dense(values, &mut old.values),
                    IdMap::dense(blocks, &mut old.blocks),
                    order,
                    room,
                )
            }
        };
        for (position, &block) in (0..).zip(plan.blocks) {
            order.insert(block, position);
        }
        let (phi_origins, made) = (Map::default(), Vec::with_capacity(room));
        let copies = Copies { first: plan.blocks[0], values, blocks, phi_origins, made };
        let first_new_value = reshape.function().value_capacity();
        let (operands, returns) =
            (mem::take(&mut reshape.body.cloner_buffers.operands), SmallVec::new());
        Self { reshape, plan, origin, order, first_new_value, copies, operands, returns }
    }

    /// The function that holds the originals.
    #[inline]
    fn source(&self) -> &Function<'m> {
        match &self.origin {
            Origin::Own(_) => self.reshape.function(),
            Origin::Import(_, import) => import.source,
        }
    }

    fn import(&self) -> Option<&ImportPlan<'a, 'm>> {
        match &self.origin {
            Origin::Own(_) => None,
            Origin::Import(_, import) => Some(import),
        }
    }

    fn copy_all(&mut self) {
        for &block in self.plan.blocks {
            self.copy_block(block);
        }
        self.reshape.body.cloner_buffers.operands = mem::take(&mut self.operands);
    }

    fn copy_block(&mut self, original: Block) {
        let is_first = original == self.copies.first;
        let is_reentered =
            self.source().predecessors(original).any(|source| self.closes_cycle(source, original));
        // An irreducible cycle may be entered further on, but not in an import, which then folds nothing.
        let may_be_entered = is_reentered && self.import().is_none();
        if !(is_first || may_be_entered || self.copies.block(original).is_some()) {
            return;
        }
        let block = self.block_for(original);
        let mut at = Position::End(block);
        match self.import().filter(|_| is_first) {
            Some(import) => at = Position::Before(import.call),
            None => self.reshape.body.function.place_block(block, self.plan.before),
        }
        let mut next = self.source().first_inst(original);
        while let Some(inst) = next {
            next = self.source().next_inst(inst);
            match (self.source().op(inst), self.plan.entry) {
                (Op::Phi, CopyEntry::Along(edge)) if is_first => {
                    self.copies.values.insert(inst.value(), self.source().phi_input(inst, edge));
                }
                (Op::Phi, _) if is_first || is_reentered => {}
                (Op::Phi, _) => self.fold_phi(inst),
                (Op::Debug(_), _) if !self.keeps_records() => {}
                (Op::Ret, _) if self.import().is_some() => {
                    self.map_operands(inst);
                    self.returns.push((block, self.operands.first().copied()));
                }
                (op, _) if op.is_terminator() => self.copy_terminator(original, block),
                _ => self.copy_inst(inst, at),
            }
        }
    }

    fn keeps_records(&self) -> bool {
        match &self.origin {
            Origin::Own(_) => true,
            Origin::Import(importer, import) => import.has_records && importer.keeps_records(),
        }
    }

    /// What an operand of `user` is in the copy.
    #[inline]
    fn operand(&mut self, value: Value, user: Inst) -> Value {
        let (values, into) = (&mut self.copies.values, &mut self.reshape.body.function);
        values.get(value).unwrap_or_else(|| match &mut self.origin {
            Origin::Own(_) => value,
            Origin::Import(importer, _) => importer.constant(into, values, value, user),
        })
    }

    /// Puts the operands for the copy of `inst` into the buffer, and returns whether that copy may
    /// be simpler. An import's is not, unless an operand comes from the caller or has turned constant.
    #[inline]
    fn map_operands(&mut self, inst: Inst) -> bool {
        let (values, into) = (&mut self.copies.values, &mut self.reshape.body.function);
        self.operands.clear();
        let Origin::Import(importer, ImportPlan { source, .. }) = &mut self.origin else {
            self.operands
                .extend(into.operands(inst).iter().map(|&it| values.get(it).unwrap_or(it)));
            return true;
        };
        let mut has_news = false;
        self.operands.extend(source.operands(inst).iter().map(|&old| {
            let new = values.get(old).unwrap_or_else(|| importer.constant(into, values, old, inst));
            has_news |= (new.index() < self.first_new_value || into.as_inst(new).is_none())
                && source.as_constant(old).is_none();
            new
        }));
        has_news
    }

    /// Whether the copy of an edge between these originals leads back to an earlier copy.
    fn closes_cycle(&self, from: Block, to: Block) -> bool {
        self.is_followed(to) && self.order.get(from) >= self.order.get(to)
    }

    /// Whether copied edges to `target` lead to its copy.
    fn is_followed(&self, target: Block) -> bool {
        let is_next_iteration =
            target == self.copies.first && matches!(self.plan.entry, CopyEntry::Along(_));
        !is_next_iteration && self.order.get(target).is_some()
    }

    /// The copy of a block. It starts out with its phis, which have no inputs yet.
    fn block_for(&mut self, original: Block) -> Block {
        if let Some(block) = self.copies.block(original) {
            return block;
        }
        let block = self.new_block(original);
        self.copies.blocks.insert(original, block);
        if self.is_followed(original) {
            let mut next = self.source().first_inst(original);
            while let Some(phi) = next.filter(|&it| self.source().is_phi(it)) {
                next = self.source().next_inst(phi);
                self.operands.clear();
                let copy = self.insert(phi, Position::End(block));
                self.copies.phi_origins.insert(copy, phi);
            }
        }
        block
    }

    fn new_block(&mut self, original: Block) -> Block {
        let Some(&ImportPlan { source, .. }) = self.import() else {
            let block = self.reshape.new_block(self.plan.before, original, self.plan.suffix);
            if let Some(log) = &mut self.reshape.body.copied_blocks {
                log.push((block, original));
            }
            return block;
        };
        let function = self.reshape.body.change();
        let (block, name) =
            (function.create_block(), function.imported_name(source, source.block_name(original)));
        function.set_block_name(block, name);
        function.place_block(block, self.plan.before);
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

    fn copy_inst(&mut self, inst: Inst, at: Position) {
        let (may_be_simpler, source) = (self.map_operands(inst), self.source());
        let is_settled = !may_be_simpler && source.is_settled(inst);
        match may_be_simpler.then(|| self.simplify(inst)).flatten() {
            Some(simplified) => {
                let value = self.reshape.materialize(simplified);
                self.copies.values.insert(inst.value(), value);
            }
            None => {
                let copy = self.insert(inst, at);
                if is_settled {
                    self.reshape.mark_settled(copy);
                }
            }
        }
    }

    /// What can replace a copy of `inst` with the operands in the buffer.
    #[inline]
    fn simplify(&self, inst: Inst) -> Option<Simplified> {
        let (source, simplifier) = (self.source(), Simplifier::mid_edit(self.reshape.function()));
        let simplifier = if self.import().is_some() { simplifier.by_shape() } else { simplifier };
        let (op, flags, ty) = (source.op(inst), source.flags(inst), source.ty(inst.value()));
        simplifier.op(op, flags, ty, &self.operands).filter(|_| source.is_removable(inst))
    }

    /// The only edge that the copy of `original` can take, given the operands of its terminator.
    fn known_edge(&self, original: Block, operands: &[Value]) -> Option<Edge> {
        if self.import().is_some_and(|import| !import.is_reducible) {
            return None;
        }
        (self.plan.known_edge)(original).or_else(|| {
            let op = self.source().op(self.source().terminator(original));
            let (&condition, cases) = operands.split_first()?;
            Some(Edge::new(original, self.reshape.function().successor_for(op, condition, cases)?))
        })
    }

    fn copy_terminator(&mut self, original: Block, block: Block) {
        let terminator = self.source().terminator(original);
        self.map_operands(terminator);
        let (known, source) = (self.known_edge(original, &self.operands), self.source());
        let edges = source.edges_from(original).filter(|&edge| known.is_none_or(|it| it == edge));
        let is_latch = edges.clone().any(|edge| self.closes_cycle(original, source.target(edge)));
        let mut metadata = source.attachment(terminator, MdKind::Loop).filter(|_| is_latch);
        let mut location = source.location(terminator);
        if let Origin::Import(importer, _) = &mut self.origin {
            let into = &mut self.reshape.body.function;
            let imported =
                |node| importer.attachment(into, Attachment { kind: MdKind::Loop, node });
            metadata = metadata.and_then(imported).map(|it| it.node);
            location = importer.location_of(into, terminator);
        }
        let copy = match known {
            Some(_) => self.reshape.body.insert(Position::End(block), Op::Jump, Type::VOID, &[]),
            None => self.insert(terminator, Position::End(block)),
        };
        self.reshape.set_location(copy, location);
        self.reshape.set_attachment(copy, MdKind::Loop, metadata);
        for edge in edges {
            self.copy_edge(edge, block);
        }
    }

    fn copy_edge(&mut self, edge: Edge, from: Block) {
        let mut target = self.source().target(edge);
        if self.is_followed(target) {
            target = self.block_for(target);
        }
        self.operands.clear();
        let mut next = self.reshape.function().first_inst(target);
        while let Some(phi) = next.filter(|&it| self.reshape.function().is_phi(it)) {
            next = self.reshape.function().next_inst(phi);
            let original = self.copies.phi_origins.get(&phi).copied().unwrap_or(phi);
            let input = self.operand(self.source().phi_input(original, edge), original);
            self.operands.push(input);
        }
        let mut inputs = self.operands.iter().copied();
        self.reshape.add_edge(from, target, |_, _| inputs.next().expect("one for each phi"));
    }

    /// Adds a copy of `inst` with the operands in the buffer.
    fn insert(&mut self, inst: Inst, at: Position) -> Inst {
        let (body, operands) = (&mut *self.reshape.body, &self.operands);
        let copy = match &mut self.origin {
            Origin::Own(_) => body.change().copy_inst(inst, operands),
            Origin::Import(importer, _) => importer.inst(body.change(), inst, operands),
        };
        body.function.insert(copy, at);
        if let Origin::Own(renewal) = &mut self.origin {
            body.name_after(copy.value(), body.function.name(inst.value()), self.plan.suffix);
            renewal.apply(self.reshape, copy);
        }
        self.copies.values.insert(inst.value(), copy.value());
        self.copies.made.push((inst, copy));
        copy
    }
}
