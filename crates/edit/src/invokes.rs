//! Turning a `call` into an `invoke`, and back.

use gyre_ir::{Block, CallSite, Edge, Flags, Function, Inst, MdKind, Op, Position, Type, Value};

use crate::{Edit, Reshape};

impl<'m> Reshape<'_, 'm> {
    /// Makes the `invoke` that ends `block` a `call`, followed by a jump to its normal successor.
    pub fn invoke_to_call(&mut self, block: Block) {
        let invoke = self.function().terminator(block);
        let Op::Invoke(site) = self.function().op(invoke) else {
            panic!("no `invoke` ends the block")
        };
        self.body.swap_remove_edge(Edge::new(block, 1));
        let jump = self.body.insert(Position::End(block), Op::Jump, Type::VOID, &[]);
        let function = self.body.change();
        function.set_op(invoke, Op::Call(site));
        function.set_location(jump, function.location(invoke));
        function.set_attachment(jump, MdKind::Loop, function.attachment(invoke, MdKind::Loop));
        function.set_attachment(invoke, MdKind::Loop, None);
        function.set_attachment(invoke, MdKind::Prof, None);
    }

    /// Makes `call` an `invoke` that unwinds to `pad`. `input` says what that brings to each phi there.
    ///
    /// What follows the call moves to a new block, which costs its length.
    pub fn call_to_invoke(
        &mut self,
        call: Inst,
        pad: Block,
        input: impl FnMut(&Function<'m>, Inst) -> Value,
    ) {
        let (function, block) = (self.function(), self.function().block_of(call));
        let Op::Call(site) = function.op(call) else { panic!("the instruction is no `call`") };
        let module = function.module();
        let site = CallSite { tail: None, ..module.call_site(site).clone() };
        let rest = self.cut_after(call, ".cont");
        let function = self.body.change();
        function.set_op(call, Op::Invoke(module.intern_call_site(&site)));
        // An `invoke` takes no fast-math flags and no access tag.
        function.set_flags(call, Flags::empty());
        function.set_attachment(call, MdKind::Tbaa, None);
        self.add_edge(block, rest, |_, _| unreachable!("the new block has no phis"));
        self.add_edge(block, pad, input);
    }
}
