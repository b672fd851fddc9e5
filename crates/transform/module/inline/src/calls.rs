//! What the calls inside a callee inherit from the call that is inlined: its tail marker and its
//! deoptimization state.

use gyre_edit::{Edit, Imported, Reshape};
use gyre_ir::{
    Attributes, Block, CallSite, CastOp, Function, Inst, Intrinsic, Op, Position, TailKind, Type,
    Value,
};
use smallvec::SmallVec;

/// The call that is being inlined.
pub(crate) struct OuterCall {
    pub(crate) inst: Inst,
    tail: Option<TailKind>,
    /// The inputs of its `deopt` bundle, which describe the frames outside the callee.
    state: Vec<Value>,
}

impl OuterCall {
    pub(crate) fn of(function: &Function, inst: Inst) -> Self {
        let call = function.as_call(inst).expect("a candidate is a call");
        let state = call.bundles().flat_map(|(_, inputs)| inputs).copied().collect();
        Self { inst, tail: call.site.tail, state }
    }

    pub(crate) fn arguments<'f>(&self, function: &'f Function) -> &'f [Value] {
        function.as_call(self.inst).expect("it is still a call").arguments()
    }

    /// `has_copies` says whether the caller has gained slots for `byval` arguments.
    pub(crate) fn adapt_calls(
        &self,
        reshape: &mut Reshape,
        imported: &mut Imported,
        has_copies: bool,
    ) {
        for (_, inst) in &mut imported.insts {
            let function = reshape.function();
            let Some(site) = function.op(*inst).call_site().filter(|_| function.has_inst(*inst))
            else {
                continue;
            };
            let site = function.module().call_site(site);
            let tail = self.inner_tail(site.tail, has_copies);
            if tail != site.tail {
                set_site(reshape, *inst, &CallSite { tail, ..site.clone() });
            }
            if !site.bundles.is_empty() {
                self.prepend_state(reshape, *inst);
                *inst = retype_deoptimization(reshape, *inst);
            }
        }
    }

    /// `tail` promises to touch no slot of the caller, so it holds only if the outer call promised that too.
    fn inner_tail(&self, inner: Option<TailKind>, has_copies: bool) -> Option<TailKind> {
        use TailKind::*;
        match (self.tail, inner) {
            (_, None | Some(NoTail)) => inner,
            (Some(MustTail), Some(MustTail)) => inner,
            (Some(Tail | MustTail), _) if !has_copies => Some(Tail),
            _ => None,
        }
    }

    fn prepend_state(&self, reshape: &mut Reshape, inst: Inst) {
        let (function, module) = (reshape.function(), reshape.function().module());
        let mut site = function.as_call(inst).expect("it is a call").site.clone();
        let is_state = |tag| module.symbol_text(tag) == b"deopt";
        let Some(bundle) = site.bundles.iter().position(|it| is_state(it.tag)) else { return };
        let before: u32 = site.bundles[..bundle].iter().map(|it| it.len).sum();
        let start = 1 + site.arguments.len() + before as usize;
        let rest: Vec<Value> =
            self.state.iter().chain(&function.operands(inst)[start..]).copied().collect();
        site.bundles[bundle].len += self.state.len() as u32;
        for &value in &self.state {
            reshape.push_operand(inst, value);
        }
        for (index, value) in (start..).zip(rest) {
            reshape.set_operand(inst, index, value);
        }
        set_site(reshape, inst, &site);
    }
}

fn set_site(reshape: &mut Reshape, inst: Inst, site: &CallSite) {
    let site = reshape.function().module().intern_call_site(site);
    let op = match reshape.function().op(inst) {
        Op::Call(_) => Op::Call(site),
        Op::Invoke(_) => Op::Invoke(site),
        _ => Op::CallBr(site),
    };
    reshape.set_op(inst, op);
}

/// Makes a call of `llvm.experimental.deoptimize` give what the caller returns.
fn retype_deoptimization(reshape: &mut Reshape, inst: Inst) -> Inst {
    let (function, module) = (reshape.function(), reshape.function().module());
    let result = function.function_type().result;
    if function.intrinsic(inst) != Some(Intrinsic::Deoptimize)
        || function.ty(inst.value()) == result
    {
        return inst;
    }
    let call = function.as_call(inst).expect("it is a call");
    let function_type = module.types().variadic_function(result, &[]);
    let site = CallSite { function_type, result: Attributes::NONE, ..call.site.clone() };
    let name = Intrinsic::Deoptimize.name(module.types(), &[result]).expect("the type was checked");
    let convention = call.direct_callee().and_then(|it| module.global(it).signature()?.convention);
    let callee = module.declare_intrinsic_with(&name, function_type, convention);
    let mut operands = SmallVec::<[Value; 8]>::from_slice(function.operands(inst));
    operands[0] = reshape.constant(module.address_of(callee));
    let op = Op::Call(module.intern_call_site(&site));
    let new = reshape.insert(Position::Before(inst), op, Default::default(), result, &operands);
    reshape.erase_all(&[inst]);
    new
}

/// Ends `block` with a `ret`, if its last instruction is a call that one must follow.
pub(crate) fn return_directly(reshape: &mut Reshape, block: Block) -> bool {
    let function = reshape.function();
    let mut insts =
        std::iter::successors(function.last_inst(block), |&it| function.previous_inst(it))
            .filter(|&it| !function.op(it).is_debug());
    let Some(last) = insts.next() else { return false };
    // A `bitcast` of its result may follow the call.
    let is_cast = function.op(last) == Op::Cast(CastOp::BitCast);
    let call = if is_cast { insts.next() } else { Some(last) };
    let leaves = call.and_then(|it| function.as_call(it)).is_some_and(|call| {
        call.site.tail == Some(TailKind::MustTail)
            || call.intrinsic() == Some(Intrinsic::Deoptimize)
    });
    if leaves {
        let result = Some(last.value()).filter(|&it| function.ty(it) != Type::VOID);
        reshape.terminate(block, Op::Ret, result.as_slice());
    }
    leaves
}
