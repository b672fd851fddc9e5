//! Calls, against their function type and what must follow them.

use std::iter;

use gyre_ir::{CallSiteId, CastOp, Constant, Inst, Intrinsic, Op, TailKind, Type};

use crate::Problem;
use crate::error::{Check, require};
use crate::walk::Checker;

impl Checker<'_> {
    pub(crate) fn call(&self, inst: Inst, site: CallSiteId) -> Check {
        let function = self.function;
        let (site, operands) = (function.module().call_site(site), function.operands(inst));
        let bundled: usize = site.bundles.iter().map(|bundle| bundle.len as usize).sum();
        require(operands.len() == 1 + site.arguments.len() + bundled, Problem::OperandCount)?;
        let (callee, arguments) = (operands[0], &operands[1..=site.arguments.len()]);
        let ty =
            self.types.as_function(site.function_type).filter(|_| function.ty(callee).is_pointer());
        let ty = ty.ok_or(Problem::Operand(0, "a pointer that is called as a function"))?;
        let has_extra = ty.variadic && arguments.len() > ty.params.len();
        require(arguments.len() == ty.params.len() || has_extra, Problem::ArgumentCount)?;
        for (index, (&argument, &param)) in arguments.iter().zip(&ty.params).enumerate() {
            let fits = function.ty(argument) == param || param == Type::METADATA;
            require(fits, Problem::ArgumentType(index))?;
        }
        require(
            function.ty(inst.value()) == ty.result,
            Problem::Result("of the callee's result type"),
        )?;

        let global = function.as_global(callee).map(|it| function.module().global(it));
        let intrinsic = global.and_then(|it| it.intrinsic());
        if let Some((global, intrinsic)) = global.zip(intrinsic)
            && let Some(name) = intrinsic.stem()
        {
            self.intrinsic(inst, intrinsic, name, ty, arguments)?;
            require(global.value_type == site.function_type, Problem::IntrinsicDeclaration(name))?;
        }
        if site.tail == Some(TailKind::MustTail) || intrinsic == Some(Intrinsic::Deoptimize) {
            require(self.is_returned(inst), Problem::MissingReturn)?;
        }
        Ok(())
    }

    /// Whether the next instruction, after at most a `bitcast`, returns what `call` gave.
    fn is_returned(&self, call: Inst) -> bool {
        let function = self.function;
        let rest = iter::successors(function.next_inst(call), |&inst| function.next_inst(inst));
        let mut result = call.value();
        for inst in rest {
            match (function.op(inst), function.operands(inst)) {
                (Op::Debug(_), _) => {}
                (Op::Cast(CastOp::BitCast), &[source])
                    if source == call.value() && result == source =>
                {
                    result = inst.value();
                }
                (Op::Ret, returned) => {
                    let is_undefined =
                        |it| function.as_constant(it).is_some_and(Constant::is_undefined);
                    return returned.iter().all(|&it| it == result || is_undefined(it));
                }
                _ => break,
            }
        }
        false
    }
}
