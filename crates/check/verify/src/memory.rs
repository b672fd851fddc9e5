//! Instructions that allocate, address and access memory.

use gyre_ir::Ordering::{self, AcqRel, Acquire, Monotonic, Release, Unordered};
use gyre_ir::{Access, ConstantKind, RmwOp, Type, Value};

use crate::Problem;
use crate::error::{Check, require};
use crate::sizes::TargetType;
use crate::typing::no_result;
use crate::walk::Checker;

impl Checker<'_> {
    #[inline(always)]
    pub(crate) fn load(&mut self, access: Access, ty: Type, address: Type) -> Check {
        require(address.is_pointer(), Problem::Operand(0, "a pointer"))?;
        self.plain_access(access, ty, Release)
    }

    #[inline(always)]
    pub(crate) fn store(&mut self, access: Access, ty: Type, value: Type, address: Type) -> Check {
        require(address.is_pointer(), Problem::Operand(1, "a pointer"))?;
        self.plain_access(access, value, Acquire)?;
        no_result(ty)
    }

    #[inline(always)]
    fn plain_access(&mut self, access: Access, ty: Type, forbidden: Ordering) -> Check {
        require(self.is_sized(ty), Problem::Unsized)?;
        access.ordering.map_or(Ok(()), |ordering| self.atomic_access(ordering, ty, forbidden))
    }

    #[inline(never)]
    fn atomic_access(&self, ordering: Ordering, ty: Type, forbidden: Ordering) -> Check {
        require(ordering != forbidden && ordering != AcqRel, Problem::Ordering)?;
        self.atomic_type(ty, self.has_ints(ty) || self.has_floats(ty) || self.has_pointers(ty))
    }

    fn atomic_type(&self, ty: Type, is_allowed: bool) -> Check {
        let bits = self.function.module().layout().and_then(|layout| layout.size_in_bits(ty));
        let bits = bits.or(ty.int_width().map(u64::from));
        require(
            is_allowed && bits.is_none_or(|it| it >= 8 && it.is_power_of_two()),
            Problem::AtomicType,
        )
    }

    pub(crate) fn fence(&self, access: Access, ty: Type) -> Check {
        require(!matches!(access.ordering, None | Some(Unordered | Monotonic)), Problem::Ordering)?;
        no_result(ty)
    }

    pub(crate) fn cmpxchg(
        &self,
        access: Access,
        failure: Ordering,
        ty: Type,
        [address, expected, new]: [Type; 3],
    ) -> Check {
        require(address.is_pointer(), Problem::Operand(0, "a pointer"))?;
        require(expected == new, Problem::Operand(2, "of the second operand's type"))?;
        require(!matches!(access.ordering, None | Some(Unordered)), Problem::Ordering)?;
        require(!matches!(failure, Unordered | Release | AcqRel), Problem::Ordering)?;
        self.atomic_type(new, new.is_int() || new.is_pointer())?;
        require(self.as_pair(ty) == Some([new, Type::I1]), Problem::Result("the value and an `i1`"))
    }

    pub(crate) fn atomic_rmw(
        &self,
        op: RmwOp,
        access: Access,
        ty: Type,
        address: Type,
        value: Type,
    ) -> Check {
        use RmwOp::*;
        require(address.is_pointer(), Problem::Operand(0, "a pointer"))?;
        require(!matches!(access.ordering, None | Some(Unordered)), Problem::Ordering)?;
        let is_allowed = match op {
            Xchg => value.is_int() || value.is_float() || value.is_pointer(),
            FAdd | FSub | FMax | FMin | FMaximum | FMinimum => self.has_floats(value),
            _ => value.is_int(),
        };
        self.atomic_type(value, is_allowed)?;
        require(ty == value, Problem::Result("of the second operand's type"))
    }

    pub(crate) fn alloca(&mut self, element: Type, ty: Type, count: &[Value]) -> Check {
        require(self.is_sized(element), Problem::Unsized)?;
        let is_shared = self.target_type(element) == Some(TargetType::Shared);
        require(element != Type::X86_AMX && !is_shared, Problem::NotLocal)?;
        require(
            count.iter().all(|&it| self.function.ty(it).is_int()),
            Problem::Operand(0, "an integer"),
        )?;
        require(ty.is_pointer(), Problem::Result("a pointer"))
    }

    pub(crate) fn gep(&mut self, source: Type, ty: Type, base: Type, indices: &[Value]) -> Check {
        require(self.has_pointers(base), Problem::Operand(0, "a pointer or a vector of them"))?;
        require(self.is_sized(source), Problem::Unsized)?;
        let first_field = self.types.as_struct(source).and_then(|it| it.fields.first());
        require(!first_field.is_some_and(|&it| self.is_scalable(it)), Problem::ScalableStruct)?;
        let (mut lanes, mut current) = (self.lanes(base), source);
        for (position, &index) in (1..).zip(indices) {
            let index_type = self.function.ty(index);
            let fits = index_type.is_int() || {
                let own = self.lanes(index_type);
                lanes = lanes.or(own);
                self.has_ints(index_type) && own == lanes
            };
            require(fits, Problem::Operand(position, "an integer, or one for each lane"))?;
            if position > 1 {
                current = self.indexed(current, index).ok_or(Problem::Indices)?;
            }
        }
        let matches = self.types.scalar(ty) == self.types.scalar(base) && self.lanes(ty) == lanes;
        require(matches, Problem::Result("a pointer like the base, or one for each lane"))
    }

    fn indexed(&self, container: Type, index: Value) -> Option<Type> {
        if self.types.as_struct(container).is_none() {
            return self.types.member(container, 0);
        }
        let index = self.function.as_constant(index)?;
        let field = match &index.kind {
            _ if self.types.scalar(index.ty) != Type::I32 => return None,
            ConstantKind::Zero => 0,
            ConstantKind::Splat(lane) => lane.as_int()?.to_u64()?,
            ConstantKind::Aggregate(lanes) => lanes
                .first()
                .filter(|&first| lanes.iter().all(|it| it == first))?
                .as_int()?
                .to_u64()?,
            _ => index.as_int()?.to_u64()?,
        };
        self.types.member(container, field)
    }
}
