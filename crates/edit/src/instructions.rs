//! Edits that leave the control-flow graph as it is.

use std::mem;

use gyre_fold::Simplified;
use gyre_ir::{
    Block, Constant, DebugRecord, Edge, Flags, Function, Inst, Intrinsic, Md, MdKind, MdNode, Name,
    Op, Position, Signature, Type, Use, Value,
};
use smallvec::SmallVec;

use crate::body::Owner;
use crate::{BranchWeights, promises};

/// Changes instructions, through an [`Editor`](crate::Editor) or a [`Reshape`](crate::Reshape).
///
/// Where LCSSA form is kept, a value that is used outside its loop gets its phis without asking.
/// So an operand may read back as such a phi, and not as the value that was given.
pub trait Edit<'m>: Owner<'m> {
    /// The function as it is now.
    #[inline]
    fn function(&self) -> &Function<'m> {
        &self.body().function
    }

    /// The value that stands for a constant. This is no change to the function.
    fn constant(&mut self, constant: Constant) -> Value {
        self.body_mut().function.constant(constant)
    }

    /// The value that stands for a simplifier's answer.
    fn materialize(&mut self, simplified: Simplified) -> Value {
        match simplified {
            Simplified::Value(value) => value,
            Simplified::Constant(constant) => self.constant(constant),
        }
    }

    /// Adds an instruction that is no phi or terminator. It takes the location of its neighbour.
    fn insert(&mut self, at: Position, op: Op, flags: Flags, ty: Type, operands: &[Value]) -> Inst {
        assert!(!op.is_terminator() && op != Op::Phi);
        let body = self.body_mut();
        let inst = body.insert(at, op, ty, operands);
        body.function.set_flags(inst, flags);
        if let Position::Before(neighbour) | Position::After(neighbour) = at {
            body.function.set_location(inst, body.function.location(neighbour));
        }
        settle_operands(self, inst);
        inst
    }

    /// Adds a phi to `block`. `input` says what each edge brings.
    fn insert_phi(&mut self, block: Block, ty: Type, input: impl FnMut(Edge) -> Value) -> Inst {
        let edges = self.function().edges_into(block).iter().copied();
        let inputs: SmallVec<[Value; 4]> = edges.map(input).collect();
        let phi = self.body_mut().insert_phi(block, ty, &inputs);
        settle_operands(self, phi);
        phi
    }

    /// Adds a debug record.
    fn insert_record(
        &mut self,
        at: Position,
        record: DebugRecord,
        operands: &[Value],
        location: Option<Md>,
    ) -> Inst {
        let body = self.body_mut();
        let op = body.function.add_record(record);
        let inst = body.insert(at, op, Type::VOID, operands);
        body.function.set_location(inst, location);
        inst
    }

    /// Moves an instruction or debug record that is no phi or terminator.
    fn move_inst(&mut self, inst: Inst, to: Position) {
        assert!(!self.function().op(inst).is_terminator() && !self.function().is_phi(inst));
        self.body_mut().change().insert(inst, to);
        settle_operands(self, inst);
        self.settle_value(inst.value());
    }

    /// Changes one operand.
    fn set_use(&mut self, site: Use, value: Value) {
        self.body_mut().set_use(site, value);
        self.settle_use(site);
    }

    /// Changes operand `index` of `inst`.
    fn set_operand(&mut self, inst: Inst, index: usize, value: Value) {
        self.set_use(self.function().operand_use(inst, index), value);
    }

    /// Gives a `landingpad`, a `switch` or a call one more operand.
    fn push_operand(&mut self, inst: Inst, value: Value) {
        assert!(!self.function().is_phi(inst));
        self.body_mut().change().push_operand(inst, value);
        settle_operands(self, inst);
    }

    /// Adds a copy of `inst`, which is no phi or terminator, with its flags, location and metadata.
    fn insert_copy(&mut self, at: Position, inst: Inst, operands: &[Value]) -> Inst {
        assert!(!self.function().op(inst).is_terminator() && !self.function().is_phi(inst));
        let function = self.body_mut().change();
        let copy = function.copy_inst(inst, operands);
        function.insert(copy, at);
        settle_operands(self, copy);
        copy
    }

    /// Adds a call to an intrinsic. `overloads` are the types that its name mentions.
    ///
    /// `None` if one of those is no integer, float, pointer or vector of them.
    fn insert_intrinsic(
        &mut self,
        at: Position,
        intrinsic: Intrinsic,
        overloads: &[Type],
        result: Type,
        arguments: &[Value],
    ) -> Option<Inst> {
        let function = &mut self.body_mut().function;
        let (op, operands) = function.intrinsic_call(intrinsic, overloads, result, arguments)?;
        Some(self.insert(at, op, Flags::empty(), result, &operands))
    }

    /// Changes an operation to another with the same operands and type, such as another predicate.
    fn set_op(&mut self, inst: Inst, op: Op) {
        let is_same_kind = mem::discriminant(&op) == mem::discriminant(&self.function().op(inst));
        assert!(is_same_kind || !op.is_terminator() && op != Op::Phi);
        self.body_mut().change().set_op(inst, op);
    }

    /// Replaces the flags of `inst`.
    fn set_flags(&mut self, inst: Inst, flags: Flags) {
        match self.function().flags(inst) {
            old if old == flags => {}
            old if flags.contains(old) => self.body_mut().extend().set_flags(inst, flags),
            _ => self.body_mut().change().set_flags(inst, flags),
        }
    }

    /// Makes every use of `old`, debug uses too, a use of `new`.
    fn replace_all_uses(&mut self, old: Value, new: Value) {
        self.body_mut().replace_all_uses(old, new);
        self.settle_value(new);
    }

    /// Replaces every use of `inst` by `value`, and erases it.
    fn replace(&mut self, inst: Inst, mut value: Value) {
        // Only unreachable code can define a value by itself.
        if value == inst.value() {
            value = self.constant(Constant::poison(self.function().ty(value)));
        }
        self.body_mut().replace_all_uses(inst.value(), value);
        self.erase(inst);
        self.settle_value(value);
    }

    /// Erases an unused instruction that is no terminator, or a debug record.
    fn erase(&mut self, inst: Inst) {
        assert!(!self.function().op(inst).is_terminator());
        self.body_mut().erase(inst);
    }

    /// Erases instructions that nothing but each other and unreachable code uses.
    fn erase_all(&mut self, insts: &[Inst]) {
        assert!(insts.iter().all(|&inst| !self.function().op(inst).is_terminator()));
        self.body_mut().erase_all(insts);
    }

    /// Erases `value` if it is an unused instruction without effects, then likewise its operands.
    fn erase_if_dead(&mut self, value: Value) {
        let mut pending = SmallVec::<[Value; 8]>::from_slice(&[value]);
        while let Some(value) = pending.pop() {
            let function = self.function();
            let Some(inst) = function.as_inst(value) else { continue };
            if function.has_inst(inst) && function.is_unused(value) && function.is_removable(inst) {
                pending.extend_from_slice(function.operands(inst));
                self.erase(inst);
            }
        }
    }

    /// Makes a debug record say that it no longer knows this operand.
    fn end_debug_use(&mut self, site: Use) {
        let ty = self.function().ty(self.function().used_value(site));
        let poison = self.constant(Constant::poison(ty));
        self.body_mut().extend().set_use(site, poison);
    }

    /// Names `value` as `base` followed by `suffix`, or leaves it unnamed if `base` is.
    fn name_after(&mut self, value: Value, base: Option<Name>, suffix: &str) {
        self.body_mut().name_after(value, base, suffix);
    }

    /// Notes that no peephole rule applies to `inst`. This is no change to the function.
    #[inline]
    fn mark_settled(&mut self, inst: Inst) {
        self.body_mut().function.mark_settled(inst);
    }

    /// Names `value`. A number is added on output if the name is taken.
    fn set_name(&mut self, value: Value, name: &str) {
        let function = &mut self.body_mut().function;
        let name = function.loose_name(name);
        function.set_name(value, Some(name));
    }

    /// Sets the `!dbg` location.
    fn set_location(&mut self, inst: Inst, location: Option<Md>) {
        self.body_mut().extend().set_location(inst, location);
    }

    /// Sets or removes the metadata of one kind.
    fn set_attachment(&mut self, inst: Inst, kind: MdKind, node: Option<Md>) {
        if self.function().attachment(inst, kind) != node {
            self.body_mut().change().set_attachment(inst, kind, node);
        }
    }

    /// Removes the metadata of each kind for which `keeps` is false.
    fn retain_attachments(&mut self, inst: Inst, keeps: impl Fn(MdKind) -> bool) {
        let kinds = self.function().attachments(inst).iter().map(|it| it.kind);
        for kind in kinds.filter(|&kind| !keeps(kind)).collect::<SmallVec<[_; 4]>>() {
            self.set_attachment(inst, kind, None);
        }
    }

    /// Moves `inst` to where it may run when it did not before, without the promises whose breach
    /// would be undefined behaviour there. It must be one that cannot trap at `to`.
    fn speculate(&mut self, inst: Inst, to: Position) {
        promises::drop_for_speculation(self, inst);
        self.move_inst(inst, to);
    }

    /// Replaces `twin` by `kept`, which computes the same and runs first. That keeps only the
    /// promises that hold for the users of both.
    fn merge_into(&mut self, twin: Inst, kept: Inst) {
        promises::keep_for_more_users(self, kept, twin);
        self.replace(twin, kept.value());
    }

    /// Leaves `kept` with only the flags and metadata that `twin` has too, so that it can stand for
    /// both in a new place. `twin` is not changed.
    fn keep_common_promises(&mut self, kept: Inst, twin: Inst) {
        promises::keep_common(self, kept, twin);
    }

    /// Drops the flags of the offsets in an address, which may have held only where it was used.
    fn drop_address_flags(&mut self, mut pointer: Value) {
        while let Some(inst) = self.function().as_inst(pointer)
            && matches!(self.function().op(inst), Op::GetElementPtr(_) | Op::Cast(_))
        {
            self.set_flags(inst, Flags::empty());
            pointer = self.function().operands(inst)[0];
        }
    }

    /// Erases the lifetime markers of `slot`, which then lives as long as its function runs.
    ///
    /// A marker must name its `alloca` directly, so do this before a phi or select stands for one.
    fn drop_lifetime_markers(&mut self, slot: Value) {
        self.body_mut().drop_lifetime_markers(slot);
    }

    /// Replaces the function's own attributes, personality and the like.
    fn set_signature(&mut self, signature: Signature) {
        if *self.function().signature() != signature {
            self.body_mut().change().set_signature(signature);
        }
    }

    /// Adds a metadata node. `make` is given the node's own reference.
    fn add_node(&mut self, make: impl FnOnce(Md) -> MdNode) -> Md {
        self.body_mut().function.add_node(make)
    }

    /// Exchanges the successors of the `br i1` that ends `block`, with their weights.
    fn swap_successors(&mut self, block: Block) {
        let (branch, profile) =
            (self.function().terminator(block), BranchWeights::of(self.function(), block));
        assert_eq!(self.function().op(branch), Op::Branch);
        self.body_mut().change().swap_successors(block);
        if let Some(mut profile) = profile {
            profile.weights.swap(0, 1);
            self.set_branch_weights(branch, &profile);
        }
    }

    /// Sets the profile of a terminator.
    fn set_branch_weights(&mut self, terminator: Inst, weights: &BranchWeights) {
        let node = self.add_node(|_| weights.to_node());
        self.set_attachment(terminator, MdKind::Prof, Some(node));
    }
}

fn settle_operands<'m>(edit: &mut (impl Edit<'m> + ?Sized), inst: Inst) {
    for index in 0..edit.function().operands(inst).len() {
        edit.settle_use(edit.function().operand_use(inst, index));
    }
}
