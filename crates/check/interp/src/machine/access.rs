//! Loads, stores, atomic operations and the stack.

use gyre_ir::{Access, Align, BinaryOp, Flags, Intrinsic, Op, RmwOp, Type};

use super::Machine;
use crate::eval::Operation;
use crate::event::{Expected, Request};
use crate::world::{
    Byte, Bytes, CHUNK, Exposure, Fill, Object, Origin, Place, Wish, decode, derive_key, encode,
};
use crate::{Action, Datum, End, Pointer, Undefined, Unsupported};

impl Machine<'_> {
    pub(super) fn alloca(
        &mut self,
        ty: Type,
        align: Option<Align>,
        count: Option<&Datum>,
    ) -> Result<Datum, End> {
        let count = count.map_or(Ok(1), size_operand)?;
        let size = self.layout.alloc_size(ty).ok_or(Unsupported::Type)?.saturating_mul(count);
        let pointer = self.allocate(size, align.map_or(1, Align::bytes))?;
        self.check_addressable(pointer, self.operation(ty).ty)?;
        Ok(Datum::Pointer(pointer))
    }

    /// A new object in the current frame. The n-th of each size is the same on both sides.
    pub(super) fn allocate(&mut self, size: u64, align: u64) -> Result<Pointer, Unsupported> {
        let count = self.stack_counts.entry(size).or_default();
        *count += 1;
        let key = derive_key(size, (*count, align));
        let pointer =
            self.world.place(Object::new(Origin::Stack, key, size, Exposure::Hidden), align)?;
        self.frame.stack.extend(pointer.object);
        pointer.object.into_iter().for_each(|id| self.memory.refill(id, Fill::Undef));
        Ok(pointer)
    }

    /// Where `size` bytes at `address` are, if they may be accessed.
    pub(super) fn locate(
        &self,
        address: &Datum,
        size: u64,
        align: u64,
    ) -> Result<Place, Undefined> {
        let pointer = address.as_pointer().ok_or(Undefined::Address)?;
        let id = self.world.target(pointer).ok_or(Undefined::OutOfBounds)?;
        let object = self.world.object(id);
        let offset = pointer.address.wrapping_sub(object.base);
        if offset.checked_add(size).is_none_or(|end| end > object.size) {
            return Err(Undefined::OutOfBounds);
        }
        if pointer.address & (align - 1) != 0 {
            return Err(Undefined::Misaligned);
        }
        Ok(Place { object: id, offset })
    }

    /// The size and alignment of an access.
    fn extent(&self, ty: Type, access: Access) -> Result<(u64, u64), Unsupported> {
        if self.module.types().compound(ty).is_some() {
            crate::datum::member_count(self.module, ty)?;
        }
        let align = access.align.or_else(|| self.layout.align(ty)).map(Align::bytes);
        self.layout.store_size(ty).zip(align).ok_or(Unsupported::Type)
    }

    /// The bytes at `place`. Those that the world has not invented yet stay unread.
    pub(crate) fn read(&mut self, place: Place, size: u64) -> Result<Bytes, End> {
        let mut bytes = Bytes::with_capacity(size as usize);
        let mut chunk = [None; CHUNK];
        for offset in place.offset..place.offset + size {
            let index = offset as usize % CHUNK;
            if index == 0 || offset == place.offset {
                chunk = self.memory.chunk(place.object, offset / CHUNK as u64);
            }
            let byte = match chunk[index] {
                Some(byte) => byte,
                None => self.unwritten(Place { offset, ..place })?,
            };
            bytes.push(self.world.peek(byte));
        }
        Ok(bytes)
    }

    /// What `place` would hold if this machine had not written it.
    pub(super) fn unwritten(&mut self, place: Place) -> Result<Byte, End> {
        let unread = |fill| Byte::Unread { fill, offset: place.offset as u32 };
        Ok(match self.memory.fill(place.object) {
            Fill::Original => match self.initializer(place.object) {
                Some(initializer) => self.constant_byte(initializer, place.offset)?,
                None => unread(self.world.object(place.object).key),
            },
            Fill::Rewritten(key) => unread(key),
            Fill::Undef => Byte::UNDEF,
            Fill::Dead => Byte::Poison,
        })
    }

    pub(super) fn write(&mut self, place: Place, bytes: &[Byte]) -> Result<(), Undefined> {
        if self.world.object(place.object).is_constant
            || self.memory.fill(place.object) == Fill::Dead
        {
            return Err(Undefined::NotWritable);
        }
        self.memory.write(place, bytes);
        Ok(())
    }

    pub(super) fn load(&mut self, ty: Type, access: Access, address: &Datum) -> Result<Datum, End> {
        let (size, align) = self.extent(ty, access)?;
        let mut bytes = self.read(self.locate(address, size, align)?, size)?;
        let unread = bytes.iter().find(|byte| matches!(byte, Byte::Unread { .. })).copied();
        if let Some(first) = unread {
            let wish = Wish { is_unique: false, ..self.load_wish() };
            let invented = self.world.invent(
                self.module,
                ty,
                derive_key(0, first),
                &wish,
                Exposure::Shared,
            )?;
            for (byte, proposal) in bytes.iter_mut().zip(encode(self.module, ty, &invented)?) {
                *byte = self.world.settle(*byte, proposal);
            }
        }
        if let (false, Some(&Byte::Address { pointer, .. })) = (ty.is_pointer(), bytes.first()) {
            self.show(pointer);
        }
        let datum = decode(self.module, ty, &bytes)?;
        if let (Some(_), Some(pointer)) = (unread, address.as_pointer()) {
            self.world.note(pointer, &datum);
        }
        Ok(datum)
    }

    fn store(
        &mut self,
        ty: Type,
        access: Access,
        value: &Datum,
        address: &Datum,
    ) -> Result<(), End> {
        let (size, align) = self.extent(ty, access)?;
        Ok(self.write(self.locate(address, size, align)?, &encode(self.module, ty, value)?)?)
    }

    pub(super) fn load_inst(&mut self, access: Access, address: &Datum) -> Result<(), End> {
        let ty = self.operation(Type::PTR).ty;
        if access.ordering.is_some() && !access.is_unordered() {
            self.watch.synchronize();
        }
        if access.volatile && !self.world.is_stack(address.as_pointer().ok_or(Undefined::Address)?)
        {
            let result = Expected::Any(ty, self.load_wish());
            return self.ask(Request::new(Action::VolatileLoad, vec![address.clone()], result));
        }
        let loaded = self.load(ty, access, address)?;
        if access.volatile {
            let result = Expected::Known(loaded);
            return self.ask(Request::new(Action::VolatileLoad, vec![address.clone()], result));
        }
        let loaded = self.keep_metadata(loaded)?;
        self.finish(loaded)
    }

    pub(super) fn store_inst(
        &mut self,
        access: Access,
        value: &Datum,
        address: &Datum,
    ) -> Result<(), End> {
        let (function, inst) = self.position();
        if access.ordering.is_some() && !access.is_unordered() {
            self.watch.synchronize();
        }
        let is_device = address.as_pointer().is_some_and(|it| self.world.target(it).is_none());
        if !(access.volatile && is_device) {
            self.store(function.ty(function.operands(inst)[0]), access, value, address)?;
        }
        if access.volatile {
            let (operands, result) =
                (vec![value.clone(), address.clone()], Expected::Known(Datum::Poison));
            return self.ask(Request::new(Action::VolatileStore, operands, result));
        }
        self.finish(Datum::Poison)
    }

    /// `fence`, `cmpxchg` or `atomicrmw`, as one thread alone sees it.
    pub(super) fn atomic(&mut self, op: Op, operands: &[Datum]) -> Result<Datum, End> {
        self.watch.synchronize();
        let (Op::CmpXchg { access, .. } | Op::AtomicRmw(_, access)) = op else {
            return Ok(Datum::Poison);
        };
        let (function, inst) = self.position();
        let ty = function.ty(function.operands(inst)[1]);
        let old = self.load(ty, access, &operands[0])?;
        let operation = Operation { ty, flags: Flags::empty(), ..self.operation(ty) };
        if let Op::AtomicRmw(op, _) = op {
            let new = update(operation, op, &old, &operands[1])?;
            return self.store(ty, access, &new, &operands[0]).map(|()| old);
        }
        let is_equal =
            operation.compute(Op::ICmp(gyre_ir::IntPredicate::Eq), &[&old, &operands[1]])?;
        if is_equal.as_int().ok_or(Undefined::Branch)?.is_one() {
            self.store(ty, access, &operands[2], &operands[0])?;
        }
        Ok(Datum::Members([old, is_equal].into()))
    }
}

/// What `atomicrmw` stores.
fn update(operation: Operation, op: RmwOp, old: &Datum, value: &Datum) -> Result<Datum, End> {
    let binary = |op| operation.compute(Op::Binary(op), &[old, value]);
    let intrinsic = |which| operation.intrinsic(which, &[old, value]);
    match op {
        RmwOp::Xchg => Ok(value.clone()),
        RmwOp::Add => binary(BinaryOp::Add),
        RmwOp::Sub => binary(BinaryOp::Sub),
        RmwOp::And => binary(BinaryOp::And),
        RmwOp::Or => binary(BinaryOp::Or),
        RmwOp::Xor => binary(BinaryOp::Xor),
        RmwOp::FAdd => binary(BinaryOp::FAdd),
        RmwOp::FSub => binary(BinaryOp::FSub),
        RmwOp::Max => intrinsic(Intrinsic::SMax),
        RmwOp::Min => intrinsic(Intrinsic::SMin),
        RmwOp::UMax => intrinsic(Intrinsic::UMax),
        RmwOp::UMin => intrinsic(Intrinsic::UMin),
        RmwOp::FMax => intrinsic(Intrinsic::MaxNum),
        RmwOp::FMin => intrinsic(Intrinsic::MinNum),
        RmwOp::FMaximum => intrinsic(Intrinsic::Maximum),
        RmwOp::FMinimum => intrinsic(Intrinsic::Minimum),
        RmwOp::USubSat => intrinsic(Intrinsic::USubSat),
        RmwOp::Nand | RmwOp::UIncWrap | RmwOp::UDecWrap | RmwOp::USubCond => {
            Err(Unsupported::Operation(op.keyword()).into())
        }
    }
}

/// A number of bytes or elements. One that does not fit is as good as the largest.
pub(super) fn size_operand(size: &Datum) -> Result<u64, Undefined> {
    Ok(size.as_int().ok_or(Undefined::Size)?.to_u64().unwrap_or(u64::MAX))
}
