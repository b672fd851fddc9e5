//! The operand and result types of each operation, and the rules of those that only compute.

use gyre_ir::{
    Constant, ConstantKind, DebugPlace, Function, Indices, Inst, Op, RecordId, Type, Value,
};

use crate::Problem;
use crate::error::{Check, require};
use crate::walk::Checker;

const INTS: &str = "an integer or a vector of them";
const FLOATS: &str = "a float or a vector of them";
const LIKE_FIRST: &str = "of the first operand's type";

impl Checker<'_> {
    #[inline(always)]
    pub(crate) fn typing(
        &mut self,
        function: &Function,
        inst: Inst,
        op: Op,
        ty: Type,
        operands: &[Value],
    ) -> Check {
        let of = |value| function.ty(value);
        match (op, operands) {
            (Op::Load(access), &[address]) => self.load(access, ty, of(address)),
            (Op::Store(access), &[value, address]) => {
                self.store(access, ty, of(value), of(address))
            }
            (Op::GetElementPtr(source), [base, indices @ ..]) => {
                self.gep(source, ty, of(*base), indices)
            }
            (Op::Alloca { ty: element, .. }, [] | [_]) => self.alloca(element, ty, operands),
            (Op::Fence(access), []) => self.fence(access, ty),
            (Op::CmpXchg { access, failure, .. }, &[address, expected, new]) => {
                self.cmpxchg(access, failure, ty, [address, expected, new].map(of))
            }
            (Op::AtomicRmw(op, access), &[address, value]) => {
                self.atomic_rmw(op, access, ty, of(address), of(value))
            }
            (Op::Call(site) | Op::Invoke(site) | Op::CallBr(site), _) => self.call(inst, site),
            (Op::Binary(op), &[left, right]) => {
                self.arithmetic(op.is_float(), ty, of(left))?;
                require(of(right) == ty, Problem::Operand(1, LIKE_FIRST))
            }
            (Op::FNeg, &[value]) => self.arithmetic(true, ty, of(value)),
            (Op::Cast(op), &[value]) => {
                require(self.can_cast(op, of(value), ty), Problem::Cast(op.keyword()))
            }
            (Op::ICmp(_) | Op::FCmp(_), &[left, right]) => {
                self.comparison(op, ty, of(left), of(right))
            }
            (Op::Select, &[condition, if_true, if_false]) => {
                self.select(ty, [condition, if_true, if_false].map(of))
            }
            (Op::Freeze, &[value]) => require(of(value) == ty, Problem::Result(LIKE_FIRST)),
            (Op::ExtractElement, &[vector, index]) => {
                require(of(index).is_int(), Problem::Operand(1, "an integer"))?;
                require(self.lane_of(of(vector))? == ty, Problem::Result("of the lane's type"))
            }
            (Op::InsertElement, &[vector, lane, index]) => {
                require(
                    self.lane_of(of(vector))? == of(lane),
                    Problem::Operand(1, "of the lane's type"),
                )?;
                require(of(index).is_int(), Problem::Operand(2, "an integer"))?;
                require(of(vector) == ty, Problem::Result(LIKE_FIRST))
            }
            (Op::ShuffleVector, &[left, right, mask]) => {
                self.shuffle(ty, of(left), of(right), mask)
            }
            (Op::ExtractValue(path), &[whole]) => require(
                self.member_at(of(whole), path)? == ty,
                Problem::Result("of the member's type"),
            ),
            (Op::InsertValue(path), &[whole, member]) => {
                let is_member = self.member_at(of(whole), path)? == of(member);
                require(is_member, Problem::Operand(1, "of the member's type"))?;
                require(of(whole) == ty, Problem::Result(LIKE_FIRST))
            }
            (Op::VaArg, [_]) => require(ty != Type::VOID, Problem::Result("a value")),
            (Op::Debug(record), _) => self.record(record, ty, operands.len()),
            _ => self.control(op, ty, operands),
        }
    }

    #[inline]
    fn arithmetic(&self, is_float: bool, ty: Type, first: Type) -> Check {
        match is_float {
            true => require(self.has_floats(first), Problem::Operand(0, FLOATS))?,
            false => require(self.has_ints(first), Problem::Operand(0, INTS))?,
        }
        require(first == ty, Problem::Result(LIKE_FIRST))
    }

    fn comparison(&self, op: Op, ty: Type, left: Type, right: Type) -> Check {
        if matches!(op, Op::FCmp(_)) {
            require(self.has_floats(left), Problem::Operand(0, FLOATS))?;
        } else {
            let is_comparable = self.has_ints(left) || self.has_pointers(left);
            require(
                is_comparable,
                Problem::Operand(0, "an integer, a pointer or a vector of them"),
            )?;
        }
        require(left == right, Problem::Operand(1, LIKE_FIRST))?;
        require(self.is_mask_of(ty, left), Problem::Result("one `i1` for each lane"))
    }

    fn select(&self, ty: Type, [condition, if_true, if_false]: [Type; 3]) -> Check {
        let is_condition = condition == Type::I1 || self.is_mask_of(condition, if_true);
        require(is_condition, Problem::Operand(0, "an `i1`, or one for each lane"))?;
        require(if_true == if_false, Problem::Operand(2, "of the second operand's type"))?;
        require(
            ty == if_true && self.is_data(ty),
            Problem::Result("of the choices' type, and no token"),
        )
    }

    fn lane_of(&self, vector: Type) -> Result<Type, Problem> {
        self.lanes(vector).map(|_| self.types.scalar(vector)).ok_or(Problem::Operand(0, "a vector"))
    }

    fn shuffle(&self, ty: Type, left: Type, right: Type, mask: Value) -> Check {
        let (lane, mask_type) = (self.lane_of(left)?, self.function.ty(mask));
        require(left == right, Problem::Operand(1, LIKE_FIRST))?;
        let is_mask =
            self.lanes(left).zip(self.lanes(mask_type)).is_some_and(|(source, chosen)| {
                source.1 == chosen.1
                    && self.types.scalar(mask_type) == Type::I32
                    && self
                        .function
                        .as_constant(mask)
                        .is_some_and(|it| picks_below(it, 2 * u64::from(source.0)))
            });
        require(is_mask, Problem::Operand(2, "a constant vector of `i32` lane numbers"))?;
        let matches = self.types.scalar(ty) == lane && self.lanes(ty) == self.lanes(mask_type);
        require(matches, Problem::Result("a vector as long as the mask"))
    }

    fn member_at(&self, whole: Type, path: Indices) -> Result<Type, Problem> {
        let path = self.function.module().indices(path);
        let step = |ty, &index: &u32| {
            let exists =
                !self.types.is_vector(ty) && Some(index.into()) < self.types.member_count(ty);
            self.types.member(ty, index.into()).filter(|_| exists)
        };
        path.iter().try_fold(whole, step).filter(|_| !path.is_empty()).ok_or(Problem::Indices)
    }

    fn record(&self, id: RecordId, ty: Type, count: usize) -> Check {
        let record = self.function.record(id);
        let places = [record.place.map(|it| it.0), record.assign.map(|it| it.address)];
        let single = places.iter().filter(|&&it| it == Some(DebugPlace::Operand)).count();
        let has_list = places.contains(&Some(DebugPlace::List));
        require(count == single || has_list && count > single, Problem::OperandCount)?;
        no_result(ty)
    }
}

#[inline]
pub(crate) fn no_result(ty: Type) -> Check {
    require(ty == Type::VOID, Problem::Result("`void`"))
}

fn picks_below(mask: &Constant, limit: u64) -> bool {
    match &mask.kind {
        ConstantKind::Int(lane) => lane.to_u64().is_some_and(|lane| lane < limit),
        ConstantKind::Splat(lane) => picks_below(lane, limit),
        ConstantKind::Aggregate(lanes) => lanes.iter().all(|lane| picks_below(lane, limit)),
        _ => true,
    }
}
