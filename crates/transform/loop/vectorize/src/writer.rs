//! Shorthands for emitting vector instructions. `slp-vectorizer` shares them.

use gyre_edit::Edit;
use gyre_fold::{Simplifier, splat};
use gyre_ir::{
    Access, Align, Attribute, AttributeArgument, BinaryOp, CallSite, CastOp, Compound, Constant,
    ConstantKind, Flags, Inst, Int, IntPredicate, Intrinsic, Md, Op, Position, Type, Value,
};
use smallvec::SmallVec;

use crate::lanewise::{Combine, overloads};

/// Inserts instructions at one place. Those on scalars or constants are simplified.
pub struct Writer<'w, E> {
    /// What it edits through.
    pub edit: &'w mut E,
    /// Where it inserts. It must stay good as instructions are added.
    pub at: Position,
    /// The source location of what it inserts.
    pub location: Option<Md>,
}

impl<'m, E: Edit<'m>> Writer<'_, E> {
    /// The type of a value.
    pub fn ty(&self, value: Value) -> Type {
        self.edit.function().ty(value)
    }

    /// The type of some lanes. A single lane is a scalar.
    pub fn vector_type(&self, element: Type, lanes: u32) -> Type {
        let vector = Compound::Vector { element, len: lanes, scalable: false };
        if lanes == 1 { element } else { self.edit.function().types().intern(&vector) }
    }

    /// How many lanes a value has.
    pub fn lanes(&self, value: Value) -> u32 {
        self.edit.function().types().member_count(self.ty(value)).map_or(1, |it| it as u32)
    }

    /// The type of one lane of a value.
    pub fn lane_type(&self, value: Value) -> Type {
        self.edit.function().types().scalar(self.ty(value))
    }

    /// Inserts an instruction as it is.
    pub fn inst(&mut self, op: Op, flags: Flags, ty: Type, operands: &[Value]) -> Inst {
        let inst = self.edit.insert(self.at, op, flags, ty, operands);
        self.edit.set_location(inst, self.location);
        inst
    }

    /// The result of an operation.
    pub fn op(&mut self, op: Op, flags: Flags, ty: Type, operands: &[Value]) -> Value {
        let function = self.edit.function();
        let is_constant = |&it: &Value| function.as_constant(it).is_some();
        let may_simplify = !function.types().is_vector(ty) || operands.iter().all(is_constant);
        let simplifier = may_simplify.then(|| Simplifier::mid_edit(function).by_shape());
        match simplifier.and_then(|it| it.op(op, flags, ty, operands)) {
            Some(simplified) => self.edit.materialize(simplified),
            None => self.inst(op, flags, ty, operands).value(),
        }
    }

    /// An integer, in every lane of `ty`.
    pub fn int(&mut self, ty: Type, value: i64) -> Value {
        let bits = self.edit.function().types().scalar(ty).int_width().expect("it is of integers");
        self.edit.constant(splat(ty, Constant::int(Int::from_i64(bits, value))))
    }

    /// A vector of constants.
    pub fn constants(&mut self, element: Type, lanes: Vec<Constant>) -> Value {
        match &lanes[..] {
            [only] => self.edit.constant(only.clone()),
            _ => {
                let ty = self.vector_type(element, lanes.len() as u32);
                self.edit.constant(Constant { ty, kind: ConstantKind::Aggregate(lanes.into()) })
            }
        }
    }

    /// A binary operation without flags.
    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.op(Op::Binary(op), Flags::empty(), self.ty(left), &[left, right])
    }

    /// A binary operation with a constant on the right.
    pub fn binary_with(&mut self, op: BinaryOp, left: Value, right: i64) -> Value {
        let right = self.int(self.ty(left), right);
        self.binary(op, left, right)
    }

    /// An `icmp` or `fcmp`.
    pub fn compare(&mut self, op: Op, left: Value, right: Value) -> Value {
        let ty = self.vector_type(Type::I1, self.lanes(left));
        self.op(op, Flags::empty(), ty, &[left, right])
    }

    /// An integer comparison with a constant.
    pub fn compare_with(&mut self, predicate: IntPredicate, left: Value, right: i64) -> Value {
        let right = self.int(self.ty(left), right);
        self.compare(Op::ICmp(predicate), left, right)
    }

    /// A `select`.
    pub fn select(&mut self, mask: Value, yes: Value, no: Value) -> Value {
        self.op(Op::Select, Flags::empty(), self.ty(yes), &[mask, yes, no])
    }

    /// A `freeze`.
    pub fn freeze(&mut self, value: Value) -> Value {
        self.op(Op::Freeze, Flags::empty(), self.ty(value), &[value])
    }

    /// A conversion, unless `value` has that type.
    pub fn cast(&mut self, op: CastOp, value: Value, to: Type) -> Value {
        if self.ty(value) == to {
            value
        } else {
            self.op(Op::Cast(op), Flags::empty(), to, &[value])
        }
    }

    /// An integer scalar, truncated or zero-extended.
    pub fn resize(&mut self, value: Value, to: Type) -> Value {
        let is_wider = self.ty(value).int_width() > to.int_width();
        self.cast(if is_wider { CastOp::Trunc } else { CastOp::ZExt }, value, to)
    }

    /// A pointer plus some bytes, with no flags.
    pub fn offset(&mut self, pointer: Value, bytes: Value) -> Value {
        let ty =
            self.vector_type(self.lane_type(pointer), self.lanes(pointer).max(self.lanes(bytes)));
        self.op(Op::GetElementPtr(Type::I8), Flags::empty(), ty, &[pointer, bytes])
    }

    /// A call of an intrinsic, with the types that its name mentions.
    pub fn call(
        &mut self,
        intrinsic: Intrinsic,
        named: &[Type],
        flags: Flags,
        ty: Type,
        arguments: &[Value],
    ) -> Value {
        let call = self.edit.insert_intrinsic(self.at, intrinsic, named, ty, arguments);
        let call = call.expect("lanes have names");
        self.edit.set_location(call, self.location);
        if self.lane_type(call.value()).is_float() {
            self.edit.set_flags(call, flags);
        }
        call.value()
    }

    /// A call of an intrinsic that works lane by lane.
    pub fn lanewise(
        &mut self,
        intrinsic: Intrinsic,
        flags: Flags,
        ty: Type,
        arguments: &[Value],
    ) -> Value {
        self.call(intrinsic, &overloads(intrinsic, ty, self.ty(arguments[0])), flags, ty, arguments)
    }

    /// One lane of a vector.
    pub fn extract(&mut self, vector: Value, lane: u32) -> Value {
        let (ty, lane) = (self.lane_type(vector), self.int(Type::I64, lane.into()));
        if self.lanes(vector) == 1 {
            vector
        } else {
            self.op(Op::ExtractElement, Flags::empty(), ty, &[vector, lane])
        }
    }

    /// A vector with one lane replaced.
    pub fn insert(&mut self, vector: Value, scalar: Value, lane: u32) -> Value {
        let (ty, lane) = (self.ty(vector), self.int(Type::I64, lane.into()));
        if self.lanes(vector) == 1 {
            scalar
        } else {
            self.op(Op::InsertElement, Flags::empty(), ty, &[vector, scalar, lane])
        }
    }

    /// `poison` in some lanes.
    pub fn poison(&mut self, element: Type, lanes: u32) -> Value {
        self.edit.constant(Constant::poison(self.vector_type(element, lanes)))
    }

    /// Chosen lanes of `first`, followed by those of `second` if there is one.
    pub fn shuffle(
        &mut self,
        first: Value,
        second: Option<Value>,
        lanes: impl Iterator<Item = u32>,
    ) -> Value {
        let mask: Vec<Constant> = lanes.map(|it| Constant::int(Int::new(32, it.into()))).collect();
        let ty = self.vector_type(self.lane_type(first), mask.len() as u32);
        let second = second.unwrap_or_else(|| self.edit.constant(Constant::poison(self.ty(first))));
        let mask = match mask.iter().all(|it| *it == mask[0]) {
            true => self
                .edit
                .constant(splat(self.vector_type(Type::I32, mask.len() as u32), mask[0].clone())),
            false => self.constants(Type::I32, mask),
        };
        self.op(Op::ShuffleVector, Flags::empty(), ty, &[first, second, mask])
    }

    /// The lanes of some vectors of one type, one after the other. Poison pads them to a power of two.
    pub fn concatenate(&mut self, vectors: &[Value]) -> Value {
        let mut level: SmallVec<[Value; 8]> = vectors.into();
        while level.len() > 1 {
            let lanes = 2 * self.lanes(level[0]);
            level = level
                .chunks(2)
                .map(|it| self.shuffle(it[0], it.get(1).copied(), 0..lanes))
                .collect();
        }
        level[0]
    }

    /// The first lane of each of some vectors, then the second of each, and so on.
    pub fn zip(&mut self, vectors: &[Value]) -> Value {
        let (fields, lanes) = (vectors.len() as u32, self.lanes(vectors[0]));
        if lanes == 1 {
            let empty = self.poison(self.ty(vectors[0]), fields);
            return (0..)
                .zip(vectors)
                .fold(empty, |record, (field, &it)| self.insert(record, it, field));
        }
        let all = self.concatenate(vectors);
        self.shuffle(all, None, (0..lanes * fields).map(|it| it % fields * lanes + it / fields))
    }

    /// A scalar in every lane.
    pub fn splat(&mut self, scalar: Value, lanes: u32) -> Value {
        if let Some(constant) = self.edit.function().as_constant(scalar).cloned() {
            return self.edit.constant(splat(self.vector_type(constant.ty, lanes), constant));
        } else if lanes == 1 {
            return scalar;
        }
        let empty = self.poison(self.ty(scalar), lanes);
        let first = self.insert(empty, scalar, 0);
        self.shuffle(first, None, (0..lanes).map(|_| 0))
    }

    /// Two scalars or vectors, combined lane by lane.
    pub fn combine(&mut self, combine: Combine, flags: Flags, left: Value, right: Value) -> Value {
        match combine {
            Combine::Binary(op) => self.op(Op::Binary(op), flags, self.ty(left), &[left, right]),
            Combine::Extremum(it) => self.lanewise(it, flags, self.ty(left), &[left, right]),
        }
    }

    /// All lanes of some vectors of one type, combined.
    pub fn reduce(&mut self, combine: Combine, flags: Flags, parts: &[Value]) -> Value {
        use Combine::{Binary, Extremum};
        let all =
            parts[1..].iter().fold(parts[0], |all, &it| self.combine(combine, flags, all, it));
        let intrinsic = match combine {
            _ if self.lanes(all) == 1 => return all,
            Binary(BinaryOp::Add) => Intrinsic::ReduceAdd,
            Binary(BinaryOp::Mul) => Intrinsic::ReduceMul,
            Binary(BinaryOp::And) => Intrinsic::ReduceAnd,
            Binary(BinaryOp::Or) => Intrinsic::ReduceOr,
            Binary(BinaryOp::Xor) => Intrinsic::ReduceXor,
            Binary(BinaryOp::FAdd) => Intrinsic::ReduceFAdd,
            Binary(BinaryOp::FMul) => Intrinsic::ReduceFMul,
            Extremum(Intrinsic::SMin) => Intrinsic::ReduceSMin,
            Extremum(Intrinsic::SMax) => Intrinsic::ReduceSMax,
            Extremum(Intrinsic::UMin) => Intrinsic::ReduceUMin,
            Extremum(Intrinsic::UMax) => Intrinsic::ReduceUMax,
            Extremum(Intrinsic::MinNum) => Intrinsic::ReduceFMin,
            Extremum(Intrinsic::MaxNum) => Intrinsic::ReduceFMax,
            Extremum(Intrinsic::Minimum) => Intrinsic::ReduceFMinimum,
            Extremum(Intrinsic::Maximum) => Intrinsic::ReduceFMaximum,
            _ => unreachable!("{combine:?} is not associative"),
        };
        let lane = self.lane_type(all);
        let start = combine.identity(lane, flags).filter(|_| lane.is_float());
        let arguments: SmallVec<[Value; 2]> =
            start.map(|it| self.edit.constant(it)).into_iter().chain([all]).collect();
        self.call(intrinsic, &[self.ty(all)], flags, lane, &arguments)
    }

    /// A plain load.
    pub fn load(&mut self, ty: Type, pointer: Value, align: Align) -> Inst {
        self.inst(
            Op::Load(Access { align: Some(align), ..Access::default() }),
            Flags::empty(),
            ty,
            &[pointer],
        )
    }

    /// A plain store.
    pub fn store(&mut self, value: Value, pointer: Value, align: Align) -> Inst {
        let op = Op::Store(Access { align: Some(align), ..Access::default() });
        self.inst(op, Flags::empty(), Type::VOID, &[value, pointer])
    }

    /// A load of the lanes in `mask`. The others are poison.
    pub fn masked_load(&mut self, ty: Type, pointer: Value, mask: Value) -> Inst {
        let others = self.edit.constant(Constant::poison(ty));
        self.masked("load", ty, ty, [pointer, mask, others])
    }

    /// A store of the lanes in `mask`.
    pub fn masked_store(&mut self, value: Value, pointer: Value, mask: Value) -> Inst {
        self.masked("store", self.ty(value), Type::VOID, [value, pointer, mask])
    }

    fn masked(&mut self, verb: &str, data: Type, result: Type, arguments: [Value; 3]) -> Inst {
        let (module, params) = (self.edit.function().module(), arguments.map(|it| self.ty(it)));
        let at = usize::from(result == Type::VOID);
        let stand_in =
            Intrinsic::Abs.name(module.types(), &[data, params[at]]).expect("lanes have names");
        let (ty, stem) = (module.types().function(result, &params), format!("llvm.masked.{verb}"));
        let mut id = module.declare_intrinsic(&stand_in.replacen("llvm.abs", &stem, 1), ty);
        if module.global(id).value_type != ty {
            // The input has the older form under that name. LLVM completes a name that has no suffix.
            id = module.implied_intrinsic(&stem.as_str().into(), ty);
        }
        let mut site = CallSite::plain(ty, arguments.len());
        let unaligned = AttributeArgument::Align(Align::ONE);
        site.arguments[at] =
            module.change_attributes(site.arguments[at], |it| it.set(Attribute::Align, unaligned));
        let callee = self.edit.constant(module.address_of(id));
        let [a, b, c] = arguments;
        self.inst(
            Op::Call(module.intern_call_site(&site)),
            Flags::empty(),
            result,
            &[callee, a, b, c],
        )
    }
}
