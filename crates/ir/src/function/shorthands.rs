//! The [`Builder`]'s method for each common instruction.

use smallvec::SmallVec;

use super::{Block, Builder, Inst, Value};
use crate::{
    Access, BinaryOp, Bundle, CallSite, CastOp, Constant, Flags, GlobalId, Int, IntPredicate,
    Intrinsic, Op, Type,
};

impl Builder<'_, '_> {
    /// An integer constant.
    pub fn int(&mut self, width: u32, value: i64) -> Value {
        self.constant(Constant::int(Int::from_i64(width, value)))
    }

    /// Appends a binary operation.
    pub fn binary(&mut self, op: BinaryOp, flags: Flags, left: Value, right: Value) -> Value {
        let inst = self.append(Op::Binary(op), self.ty(left), &[left, right]);
        self.set_flags(inst, flags);
        inst.value()
    }

    /// Appends an integer comparison.
    pub fn icmp(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        let ty = self.types().with_scalar(self.ty(left), Type::I1);
        self.append(Op::ICmp(predicate), ty, &[left, right]).value()
    }

    /// Appends an unconditional branch.
    pub fn jump(&mut self, target: Block) -> Inst {
        self.terminate(Op::Jump, Type::VOID, &[], &[target])
    }

    /// Appends a conditional branch.
    pub fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) -> Inst {
        self.terminate(Op::Branch, Type::VOID, &[condition], &[if_true, if_false])
    }

    /// Appends a return.
    pub fn ret(&mut self, result: Option<Value>) -> Inst {
        self.append(Op::Ret, Type::VOID, result.as_slice())
    }

    /// Appends a conversion.
    pub fn cast(&mut self, op: CastOp, value: Value, to: Type) -> Value {
        self.append(Op::Cast(op), to, &[value]).value()
    }

    /// Appends a `select`.
    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.append(Op::Select, self.ty(if_true), &[condition, if_true, if_false]).value()
    }

    /// Appends a stack slot for one value.
    pub fn alloca(&mut self, ty: Type) -> Value {
        let space = self.module().data_layout().map(|layout| layout.alloca_space());
        let op = Op::Alloca { ty, align: None, inalloca: false, swifterror: false };
        self.append(op, Type::pointer(space.unwrap_or_default()), &[]).value()
    }

    /// Appends a `getelementptr` over elements of type `element`. The indices are scalars.
    pub fn address(
        &mut self,
        flags: Flags,
        element: Type,
        base: Value,
        indices: &[Value],
    ) -> Value {
        let operands: SmallVec<[Value; 4]> = [base].iter().chain(indices).copied().collect();
        let inst = self.append(Op::GetElementPtr(element), self.ty(base), &operands);
        self.set_flags(inst, flags);
        inst.value()
    }

    /// Appends a load, with the alignment of its type.
    pub fn load(&mut self, ty: Type, address: Value) -> Value {
        self.append(Op::Load(Access::default()), ty, &[address]).value()
    }

    /// Appends a store, with the alignment of its value's type.
    pub fn store(&mut self, value: Value, address: Value) -> Inst {
        self.append(Op::Store(Access::default()), Type::VOID, &[value, address])
    }

    /// Appends a call. Panics unless `callee` is a function.
    pub fn call(&mut self, callee: GlobalId, arguments: &[Value]) -> Inst {
        let (module, global) = (self.module(), self.module().global(callee));
        let signature = global.signature().expect("the callee is a function");
        let site = CallSite {
            convention: signature.convention,
            ..CallSite::plain(global.value_type, arguments.len())
        };
        let result =
            module.types().as_function(global.value_type).map_or(Type::VOID, |it| it.result);
        let callee = self.constant(module.address_of(callee));
        let operands: SmallVec<[Value; 8]> = [callee].iter().chain(arguments).copied().collect();
        self.append(Op::Call(module.intern_call_site(&site)), result, &operands)
    }

    /// Appends a call of an intrinsic, which is declared if need be.
    ///
    /// `overloads` are the types that its name mentions. Panics if [`Intrinsic::name`] has none for them.
    pub fn call_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        overloads: &[Type],
        result: Type,
        arguments: &[Value],
    ) -> Inst {
        let call = self.intrinsic_call(intrinsic, overloads, result, arguments);
        let (op, operands) = call.expect("the intrinsic has a name");
        self.append(op, result, &operands)
    }

    /// Appends an `llvm.experimental.guard`, which deoptimizes with `state` unless `condition` holds.
    pub fn guard(&mut self, condition: Value, state: &[Value]) -> Inst {
        let call = self.call_intrinsic(Intrinsic::Guard, &[], Type::VOID, &[condition]);
        self.add_state(call, state);
        call
    }

    /// Ends the block by handing `state` to the runtime, and returning what that gives.
    ///
    /// Panics if the function returns an aggregate.
    pub fn deoptimize(&mut self, state: &[Value]) -> Inst {
        let result = self.function_type().result;
        let call = self.call_intrinsic(Intrinsic::Deoptimize, &[result], result, &[]);
        self.add_state(call, state);
        self.ret((result != Type::VOID).then_some(call.value()))
    }

    /// Gives a call a `deopt` bundle.
    fn add_state(&mut self, call: Inst, state: &[Value]) {
        let (module, mut site) =
            (self.module(), self.as_call(call).expect("it is a call").site.clone());
        site.bundles.push(Bundle { tag: module.symbol(b"deopt"), len: state.len() as u32 });
        self.set_op(call, Op::Call(module.intern_call_site(&site)));
        for &value in state {
            self.push_operand(call, value);
        }
    }
}
