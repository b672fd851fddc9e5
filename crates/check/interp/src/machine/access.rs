//! Loads, stores, atomic operations and the stack.

use gyre_ir::{Access, Align, BinaryOp, Flags, Intrinsic, MdKind, Op, Ordering, RmwOp, Type};

use super::{Machine, Role};
use crate::eval::Operation;
use crate::event::{Expected, Request};
use crate::world::{
    Alignment, Byte, Bytes, CHUNK, Constraints, Exposure, Fill, Location, Object, Origin, decode,
    derive_key, encode, pieces,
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
        let fill = if self.frame.step.starts_dead { Fill::Dead } else { Fill::Undef };
        let pointer = self.allocate(Origin::Stack, size, self.slot_alignment(ty, align), fill)?;
        self.check_addressable(pointer, self.result_type())?;
        Ok(Datum::Pointer(pointer))
    }

    /// A slot that states no alignment gets a generous one, as LLVM may give it.
    pub(super) fn slot_alignment(&self, ty: Type, stated: Option<Align>) -> u64 {
        stated.map_or_else(|| self.layout.align(ty).map_or(1, Align::bytes).max(16), Align::bytes)
    }

    /// A new object on the heap or in the current frame. The n-th of each size is the same on both sides.
    pub(super) fn allocate(
        &mut self,
        origin: Origin,
        size: u64,
        align: u64,
        fill: Fill,
    ) -> Result<Pointer, Unsupported> {
        let (count, is_stack) =
            (self.allocation_counts.entry(size).or_default(), origin == Origin::Stack);
        *count += 1;
        let object = Object::new(
            origin,
            derive_key(size, (*count, align, is_stack)),
            size,
            Exposure::Hidden,
        );
        let pointer = self.world.place(object, Alignment::Exactly(align))?;
        let id = pointer.object.expect("it was placed");
        if is_stack {
            self.frame.stack.push(id);
        }
        self.memory.refill(id, fill);
        self.memory.set_birth(id, self.steps + 1);
        Ok(pointer)
    }

    /// Where `size` bytes at `address` are, if they may be accessed.
    #[inline]
    pub(crate) fn locate(
        &self,
        address: &Datum,
        size: u64,
        align: u64,
    ) -> Result<Location, Undefined> {
        let pointer = address.as_pointer().ok_or(Undefined::Address)?;
        let id = self.world.target(pointer).ok_or(Undefined::OutOfBounds)?;
        let object = self.world.object(id);
        let offset = pointer.address.wrapping_sub(object.base);
        let end = offset
            .checked_add(size)
            .filter(|&end| end <= object.size)
            .ok_or(Undefined::OutOfBounds)?;
        if pointer.address & (align - 1) != 0 {
            return Err(Undefined::Misaligned);
        }
        if self.role != Role::Candidate {
            let (least, greatest) = object.needed.get().unwrap_or((offset, end));
            object.needed.set(Some((least.min(offset), greatest.max(end))));
        }
        Ok(Location { object: id, offset })
    }

    fn access_size(&self, ty: Type) -> Result<u64, Unsupported> {
        if self.module.types().compound(ty).is_some() {
            crate::datum::member_count(self.module, ty)?;
        }
        self.layout.store_size(ty).ok_or(Unsupported::Type)
    }

    fn access_alignment(&self, ty: Type, access: Access) -> Result<u64, Unsupported> {
        access.align.or_else(|| self.layout.align(ty)).map(Align::bytes).ok_or(Unsupported::Type)
    }

    /// The bytes at `location`. Those that the world has not invented yet stay unread.
    pub(crate) fn read(&mut self, location: Location, size: u64) -> Result<Bytes, End> {
        let mut bytes = self.background(location, size)?;
        let mut rest = &mut bytes[..];
        for (index, range) in pieces(location.offset, size) {
            let part;
            (part, rest) = rest.split_at_mut(range.len());
            for (byte, written) in
                part.iter_mut().zip(&self.memory.chunk(location.object, index)[range])
            {
                *byte = written.unwrap_or(*byte);
            }
        }
        self.world.resolve(&mut bytes);
        Ok(bytes)
    }

    /// What `location` would hold if this machine had not written it.
    pub(super) fn background(&mut self, location: Location, size: u64) -> Result<Bytes, End> {
        let offsets = location.offset..location.offset + size;
        let fill = match self.memory.fill(location.object) {
            Fill::Original => match self.initializer(location.object) {
                Some(initializer) => {
                    return offsets.map(|it| self.constant_byte(initializer, it)).collect();
                }
                None => self.world.object(location.object).key,
            },
            Fill::Rewritten(key) => key,
            Fill::Undef => return Ok(Bytes::from_elem(Byte::UNDEF, size as usize)),
            Fill::Zero => return Ok(Bytes::from_elem(Byte::exactly(0), size as usize)),
            Fill::Dead => return Ok(Bytes::from_elem(Byte::Poison, size as usize)),
        };
        Ok(offsets.map(|offset| Byte::Unread { fill, offset: offset as u32 }).collect())
    }

    /// Reads bytes for the current instruction, without giving them a type.
    pub(super) fn read_through(&mut self, address: &Datum, size: u64) -> Result<Bytes, End> {
        let location = self.locate(address, size, 1)?;
        // A load that an optimizer adds may rest on `dereferenceable`, which outlasts a `free`.
        if self.role != Role::Candidate
            && self.memory.fill(location.object) == Fill::Dead
            && self.world.object(location.object).origin != Origin::Stack
        {
            return Err(Undefined::OutOfBounds.into());
        }
        let mut bytes = self.read(location, size)?;
        if let Some(pointer) = address.as_pointer().filter(|&it| self.is_claimed(it)) {
            self.claim_read(pointer, location, &mut bytes)?;
        }
        Ok(bytes)
    }

    /// Writes bytes for the current instruction.
    #[inline]
    pub(super) fn write_through(
        &mut self,
        address: &Datum,
        align: u64,
        bytes: &[Byte],
    ) -> Result<(), Undefined> {
        let location = self.locate(address, bytes.len() as u64, align)?;
        let is_constant =
            self.world.object(location.object).is_constant && !self.is_variable(location.object);
        if is_constant || self.memory.fill(location.object) == Fill::Dead {
            return Err(Undefined::NotWritable);
        }
        if let Some(pointer) = address.as_pointer().filter(|&it| self.is_claimed(it)) {
            self.claim_write(pointer, location, bytes)?;
        }
        self.memory.write(location, bytes);
        Ok(())
    }

    pub(super) fn load(&mut self, ty: Type, align: u64, address: &Datum) -> Result<Datum, End> {
        let size = self.access_size(ty)?;
        self.locate(address, size, align)?;
        self.spend(size / (8 * CHUNK as u64))?;
        let mut bytes = self.read_through(address, size)?;
        let unread = bytes.iter().find(|byte| matches!(byte, Byte::Unread { .. })).copied();
        if let Some(first) = unread {
            let constraints = Constraints { is_unique: false, ..self.metadata_constraints() };
            let invented = self.world.invent(
                self.module,
                ty,
                derive_key(0, first),
                &constraints,
                Exposure::Shared,
            )?;
            self.world.settle_all(&mut bytes, &encode(self.module, ty, &invented)?);
        }
        if let Some(&Byte::Address { pointer, .. }) = bytes.first().filter(|_| !ty.is_pointer()) {
            self.expose_address(pointer);
        }
        let datum = decode(self.module, ty, &bytes)?;
        if let (Some(_), Some(pointer)) = (unread, address.as_pointer()) {
            self.world.note(pointer, &datum);
        }
        Ok(datum)
    }

    pub(super) fn store(
        &mut self,
        ty: Type,
        align: u64,
        value: &Datum,
        address: &Datum,
    ) -> Result<(), End> {
        self.spend(self.access_size(ty)? / (8 * CHUNK as u64))?;
        Ok(self.write_through(address, align, &encode(self.module, ty, value)?)?)
    }

    pub(super) fn load_inst(&mut self, access: Access, address: &Datum) -> Result<(), End> {
        let ((function, inst), ty) = (self.position(), self.result_type());
        let pointer = address.as_pointer().ok_or(Undefined::Address)?;
        self.synchronize(access)?;
        if access.volatile && !self.world.is_stack(pointer) {
            let result = Expected::Any(ty, self.metadata_constraints());
            return self.ask(Request::new(Action::VolatileLoad, vec![address.clone()], result));
        }
        let loaded = self.load(ty, self.access_alignment(ty, access)?, address)?;
        if access.volatile {
            let result = Expected::Known(loaded);
            return self.ask(Request::new(Action::VolatileLoad, vec![address.clone()], result));
        }
        if function.attachment(inst, MdKind::InvariantLoad).is_some()
            && !self.world.is_allocated(pointer)
        {
            let id = self.world.target(pointer).filter(|id| !self.invariant_objects.contains(id));
            self.invariant_objects.extend(id);
        }
        self.finish_load(loaded)
    }

    #[inline]
    pub(super) fn finish_load(&mut self, mut loaded: Datum) -> Result<(), End> {
        if self.frame.step.has_value_claims {
            loaded = self.apply_metadata(loaded)?;
        }
        self.finish(loaded)
    }

    pub(super) fn store_inst(
        &mut self,
        access: Access,
        value: &Datum,
        address: &Datum,
    ) -> Result<(), End> {
        let (function, inst) = self.position();
        let (ty, pointer) = (
            function.ty(function.operands(inst)[0]),
            address.as_pointer().ok_or(Undefined::Address)?,
        );
        self.synchronize(access)?;
        // A volatile store may go to a device, outside any object.
        if !access.volatile || self.world.target(pointer).is_some() {
            self.store(ty, self.access_alignment(ty, access)?, value, address)?;
        }
        if !access.volatile {
            return self.finish(Datum::Poison);
        }
        if self.world.is_stack(pointer) {
            self.volatile_slots
                .extend(pointer.object.filter(|id| !self.volatile_slots.contains(id)));
        }
        let (operands, result) =
            (vec![value.clone(), address.clone()], Expected::Known(Datum::Poison));
        self.ask(Request::new(Action::VolatileStore, operands, result))
    }

    /// Takes note of an access that is atomic.
    fn synchronize(&mut self, access: Access) -> Result<(), Undefined> {
        match access.ordering {
            None | Some(Ordering::Unordered) => return Ok(()),
            Some(_) => self.cycles.synchronize(),
        }
        // An operation with a scope of its own may be confined to one thread.
        if access.ordering == Some(Ordering::Monotonic) || access.scope.is_some() {
            Ok(())
        } else {
            self.claim_sync()
        }
    }

    /// `fence`, `cmpxchg` or `atomicrmw`, as one thread alone sees it.
    pub(super) fn atomic(&mut self, op: Op, operands: &[Datum]) -> Result<Datum, End> {
        let (Op::CmpXchg { access, .. } | Op::AtomicRmw(_, access) | Op::Fence(access)) = op else {
            unreachable!("`{}` is not atomic", op.keyword());
        };
        self.synchronize(access)?;
        let (function, inst) = self.position();
        let Some(ty) = function.operands(inst).get(1).map(|&it| function.ty(it)) else {
            return Ok(Datum::Poison);
        };
        let align = self.access_alignment(ty, access)?;
        let old = self.load(ty, align, &operands[0])?;
        let operation = Operation { ty, flags: Flags::empty(), ..self.operation(ty) };
        if let Op::AtomicRmw(op, _) = op {
            let new = update(operation, op, &old, &operands[1])?;
            return self.store(ty, align, &new, &operands[0]).map(|()| old);
        }
        let is_equal =
            operation.compute(Op::ICmp(gyre_ir::IntPredicate::Eq), &[&old, &operands[1]])?;
        if is_equal.as_int().ok_or(Undefined::Branch)?.is_one() {
            self.store(ty, align, &operands[2], &operands[0])?;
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
