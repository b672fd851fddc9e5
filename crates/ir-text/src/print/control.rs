//! Terminators and pads.

use gyre_ir::{Block, Compound, Inst, Op, Type, Value};

use super::body::BodyPrinter;

/// Where LLVM breaks the line of an `invoke` or a `landingpad`.
const CONTINUATION: &str = "\n          ";

impl<'a> BodyPrinter<'a> {
    /// What follows `br`.
    #[inline(always)]
    pub(super) fn branch(&mut self, inst: Inst, op: Op, operands: &[Value]) {
        let successors = self.successors(inst);
        match op {
            Op::Jump => self.labels(" ", successors),
            _ => self.operands(operands).labels(", ", successors),
        }
    }

    /// What follows any other opcode.
    #[inline(never)]
    pub(super) fn control(&mut self, inst: Inst, op: Op, ty: Type) {
        let operands = self.function.operands(inst);
        let successors = self.successors(inst);
        let (first, rest) = successors.split_at(successors.len().min(1));
        match op {
            Op::Ret if operands.is_empty() => self.out.put(" void"),
            Op::Ret | Op::Resume => _ = self.operands(operands),
            Op::Switch => self.switch(operands, successors),
            Op::IndirectBr => {
                self.operands(operands).labels(", [", successors);
                self.out.put("]");
            }
            Op::Invoke(site) | Op::CallBr(site) => {
                let is_invoke = matches!(op, Op::Invoke(_));
                self.call(self.module.call_site(site), operands);
                self.out.put(CONTINUATION);
                self.labels("to ", first);
                self.labels(if is_invoke { " unwind " } else { " [" }, rest);
                self.out.put_if(!is_invoke, "]");
            }
            Op::LandingPad { cleanup } => self.landing_pad(ty, cleanup, operands),
            Op::CatchPad | Op::CleanupPad => {
                self.parent(" within ", operands).out.put(" [");
                self.typed_values(operands.get(1..).unwrap_or_default());
                self.out.put("]");
            }
            Op::CatchSwitch { unwinds_to_caller } => {
                let handler_count =
                    successors.len().saturating_sub(usize::from(!unwinds_to_caller));
                let (handlers, target) = successors.split_at(handler_count);
                self.parent(" within ", operands).labels(" [", handlers);
                self.out.put("]");
                self.unwind(target);
            }
            Op::CatchRet => self.parent(" from ", operands).labels(" to ", successors),
            Op::CleanupRet => self.parent(" from ", operands).unwind(successors),
            Op::Unreachable => {}
            _ => unreachable!("`{}` is no terminator or pad", op.keyword()),
        }
    }

    #[inline(always)]
    fn successors(&self, terminator: Inst) -> &'a [Block] {
        let function = self.function;
        function.defining_block(terminator.value()).map_or(&[], |block| function.successors(block))
    }

    #[inline(always)]
    fn labels(&mut self, prefix: &str, blocks: &[Block]) {
        self.out.put(prefix);
        for (position, &block) in blocks.iter().enumerate() {
            self.out.put_if(position > 0, ", ");
            self.out.put("label ");
            self.block(block);
        }
    }

    fn switch(&mut self, operands: &[Value], successors: &[Block]) {
        for (position, (&value, &target)) in operands.iter().zip(successors).enumerate() {
            self.out.put_if(position > 0, "   ");
            self.operands(&[value]).labels(", ", &[target]);
            self.out.put_if(position == 0, " [");
            self.out.put("\n");
        }
        self.out.put("  ]");
    }

    fn landing_pad(&mut self, ty: Type, cleanup: bool, clauses: &[Value]) {
        self.spaced_type(ty);
        self.out.put_if(cleanup, CONTINUATION);
        self.out.put_if(cleanup, "cleanup");
        for &clause in clauses {
            let compound = self.module.types().compound(self.function.ty(clause));
            self.out.put(CONTINUATION);
            self.out.put(if let Some(Compound::Array { .. }) = compound {
                "filter "
            } else {
                "catch "
            });
            self.typed_value(clause);
        }
    }

    fn parent(&mut self, prefix: &str, operands: &[Value]) -> &mut Self {
        self.out.put(prefix);
        if let Some(&pad) = operands.first() {
            self.value(pad);
        }
        self
    }

    fn unwind(&mut self, target: &[Block]) {
        self.labels(if target.is_empty() { " unwind to caller" } else { " unwind " }, target);
    }
}
