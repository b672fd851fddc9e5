//! A function with a record of what has been done to it. Every edit ends up here.

use gyre_ir::{Block, Edge, Function, Inst, Name, Op, Position, Type, Use, Value};

use crate::cloner;

/// Other crates can name this only as a bound of [`Edit`](crate::Edit), and get nothing from it.
pub trait Owner<'m> {
    fn body(&self) -> &Body<'m>;
    fn body_mut(&mut self) -> &mut Body<'m>;
    /// Called once `value` has gained uses, or has moved.
    fn settle_value(&mut self, value: Value);
    /// Called once `site` holds a new value, or its user has moved.
    fn settle_use(&mut self, site: Use);
}

pub struct Body<'m> {
    pub(crate) function: Function<'m>,
    /// Counts changes.
    pub(crate) revision: u64,
    /// Whether something that scalar evolution remembers may have become false.
    pub(crate) outdates_scev: bool,
    /// The source and target of each edge added or removed since the analyses were updated.
    pub(crate) changed_edges: Vec<(Block, Block)>,
    /// Values that a reshape has given new uses, which may be outside their loops.
    pub(crate) unsettled: Vec<Value>,
    pub(crate) cloner_buffers: cloner::Buffers,
    /// Each block that the cloner made, with its original, if someone has asked for them.
    pub(crate) copied_blocks: Option<Vec<(Block, Block)>>,
}

impl<'m> Body<'m> {
    pub(crate) fn new(function: Function<'m>) -> Self {
        Self {
            function,
            revision: 0,
            outdates_scev: false,
            changed_edges: Vec::new(),
            unsettled: Vec::new(),
            cloner_buffers: cloner::Buffers::default(),
            copied_blocks: None,
        }
    }

    /// The function, for any change.
    pub(crate) fn change(&mut self) -> &mut Function<'m> {
        self.outdates_scev = true;
        self.extend()
    }

    /// The function, for a change after which all that was known of it is still true.
    pub(crate) fn extend(&mut self) -> &mut Function<'m> {
        self.revision += 1;
        &mut self.function
    }

    pub(crate) fn insert(&mut self, at: Position, op: Op, ty: Type, operands: &[Value]) -> Inst {
        let inst = self.extend().create_inst(op, ty, operands);
        self.function.insert(inst, at);
        self.outdates_scev = self.outdates_scev || !self.function.is_removable(inst);
        inst
    }

    /// Adds a phi after those that `block` has. `inputs` follow the edges into it.
    pub(crate) fn insert_phi(&mut self, block: Block, ty: Type, inputs: &[Value]) -> Inst {
        debug_assert_eq!(inputs.len(), self.function.edges_into(block).len());
        // Finding the last phi costs them all, so in a crowded block the new one goes first.
        let last = self.function.phis(block).take(16).last();
        self.insert(last.map_or(Position::Start(block), Position::After), Op::Phi, ty, inputs)
    }

    pub(crate) fn set_use(&mut self, site: Use, value: Value) {
        self.change().set_use(site, value);
    }

    pub(crate) fn replace_all_uses(&mut self, old: Value, new: Value) {
        debug_assert_eq!(self.function.ty(old), self.function.ty(new));
        self.change().replace_all_uses(old, new);
    }

    pub(crate) fn erase(&mut self, inst: Inst) {
        self.change().erase(inst);
    }

    /// Erases instructions that nothing but each other and unreachable code uses.
    pub(crate) fn erase_all(&mut self, insts: &[Inst]) {
        for &inst in insts {
            self.function.clear_operands(inst);
        }
        for &inst in insts {
            self.function.replace_with_poison(inst.value());
            self.erase(inst);
        }
    }

    pub(crate) fn drop_lifetime_markers(&mut self, slot: Value) {
        let function = &self.function;
        if matches!(function.as_op(slot), Some((Op::Alloca { .. }, _))) {
            let markers = function.users(slot).filter(|&user| function.is_lifetime_marker(user));
            for marker in markers.collect::<Vec<_>>() {
                self.erase(marker);
            }
        }
    }

    pub(crate) fn name_after(&mut self, value: Value, base: Option<Name>, suffix: &str) {
        let name = self.function.derived_name(base, suffix);
        self.function.set_name(value, name);
    }

    /// Places an empty block before `next`, or last.
    pub(crate) fn new_block(&mut self, next: Option<Block>, like: Block, suffix: &str) -> Block {
        let block = self.change().create_block();
        let name = self.function.derived_name(self.function.block_name(like), suffix);
        self.function.set_block_name(block, name);
        self.function.place_block(block, next);
        block
    }

    pub(crate) fn add_edge(
        &mut self,
        from: Block,
        to: Block,
        input: impl FnMut(&Function<'m>, Inst) -> Value,
    ) -> Edge {
        self.changed_edges.push((from, to));
        self.change().add_edge(from, to, input)
    }

    pub(crate) fn redirect(
        &mut self,
        edge: Edge,
        to: Block,
        input: impl FnMut(&Function<'m>, Inst) -> Value,
    ) {
        self.changed_edges.extend([(edge.from, self.function.target(edge)), (edge.from, to)]);
        self.change().redirect(edge, to, input);
    }

    pub(crate) fn swap_remove_edge(&mut self, edge: Edge) {
        self.changed_edges.push((edge.from, self.function.target(edge)));
        self.change().swap_remove_edge(edge);
    }

    pub(crate) fn clear_edges(&mut self, block: Block) {
        for edge in self.function.edges_from(block).rev() {
            self.swap_remove_edge(edge);
        }
    }

    pub(crate) fn move_edges(&mut self, from: Block, to: Block) {
        let targets = self.function.successors(from).iter();
        self.changed_edges.extend(targets.flat_map(|&target| [(from, target), (to, target)]));
        self.change().move_edges(from, to);
    }

    /// Deletes blocks that are entered only from each other. A pinned one is emptied instead.
    pub(crate) fn delete_blocks(&mut self, blocks: &[Block]) {
        for &block in blocks {
            self.clear_edges(block);
        }
        let insts = blocks.iter().flat_map(|&block| self.function.insts_and_records(block));
        self.erase_all(&insts.collect::<Vec<_>>());
        for &block in blocks {
            if self.function.is_address_taken(block) {
                self.insert(Position::End(block), Op::Unreachable, Type::VOID, &[]);
            } else {
                self.change().remove_block(block);
            }
        }
    }
}
