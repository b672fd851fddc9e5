//! Constants and globals.

use gyre_ir::{Constant, ConstantKind, GlobalId, GlobalKind, Int};

use super::{Callees, Machine};
use crate::datum::{member_count, scalar_width};
use crate::eval::Operation;
use crate::program::Identity;
use crate::world::{
    Alignment, Byte, Exposure, Object, ObjectId, Origin, derive_key, encode, member_offset,
};
use crate::{Datum, End, Partial, Pointer, Unsupported};

/// The size that is assumed of a variable that is declared without one, such as `extern int a[]`.
const UNKNOWN_SIZE: u64 = 1 << 16;
/// The longest chain of aliases. Only a cycle, which is invalid, is longer.
const LONGEST_ALIAS_CHAIN: usize = 64;

impl<'a> Machine<'a> {
    pub(super) fn constant(&mut self, constant: &Constant) -> Result<Datum, End> {
        let (module, ty) = (self.module, constant.ty);
        Ok(match &constant.kind {
            ConstantKind::Int(bits) | ConstantKind::Float(bits) => Datum::Bits(bits.clone()),
            ConstantKind::Poison => Datum::poison(module, ty)?,
            ConstantKind::Undef => {
                Datum::build(module, ty, &mut |_, width| Ok(Datum::undef(width)))?
            }
            ConstantKind::Zero | ConstantKind::Metadata(_) => {
                Datum::build(module, ty, &mut |ty, width| {
                    Ok(Datum::from_bits(ty, Partial::exactly(Int::zero(width))))
                })?
            }
            &(ConstantKind::Global(id)
            | ConstantKind::DsoLocalEquivalent(id)
            | ConstantKind::NoCfi(id)) => Datum::Pointer(self.global(id)?),
            ConstantKind::Aggregate(_) | ConstantKind::Bytes(_) | ConstantKind::Splat(_) => {
                let members = (0..member_count(module, ty)?).map(|index| {
                    self.constant(&constant.member(module.types(), index).ok_or(Unsupported::Type)?)
                });
                Datum::Members(members.collect::<Result<_, _>>()?)
            }
            ConstantKind::Expr(expr) => {
                let operands = expr.operands.iter().map(|operand| self.constant(operand));
                let operands = operands.collect::<Result<smallvec::SmallVec<[_; 3]>, _>>()?;
                let (flags, operand_ty) = (expr.flags, expr.operands[0].ty);
                let operation = Operation {
                    module,
                    flags,
                    ty,
                    operand_ty,
                    is_nondeterministic: &self.is_nondeterministic,
                };
                self.compute(expr.op, operation, &operands.iter().collect::<Vec<_>>())?
            }
            ConstantKind::BlockAddress(function, label) => {
                let key = derive_key(0, (module.global(*function).name(), label));
                let label = Object::new(Origin::Label((**label).clone()), key, 0, Exposure::Shared);
                Datum::Pointer(self.world.place(label, Alignment::AtLeast(1))?)
            }
            ConstantKind::PtrAuth(_) => return Err(Unsupported::Operation("ptrauth").into()),
            ConstantKind::InlineAsm(_) => return Err(Unsupported::Operation("asm").into()),
        })
    }

    fn global(&mut self, id: GlobalId) -> Result<Pointer, End> {
        if let Some(&pointer) = self.globals.get(&id) {
            return Ok(pointer);
        }
        let global = self.module.global(id);
        self.check_matched(id)?;
        let pointer = match global.kind {
            GlobalKind::Alias => self.aliasee(id)?,
            GlobalKind::Variable(variable) => {
                let size = self.layout.alloc_size(global.value_type);
                let size =
                    size.filter(|&size| size > 0 || global.is_definition).unwrap_or(UNKNOWN_SIZE);
                let object = Object {
                    is_constant: variable.is_constant || self.is_constant_in_peer(id),
                    ..self.global_object(id, size)
                };
                let pointer = self
                    .world
                    .place(object, Alignment::AtLeast(variable.align.map_or(1, |it| it.bytes())))?;
                self.variables.extend(pointer.object.map(|object| (object, id)));
                pointer
            }
            _ => self.world.place(
                Object { is_constant: true, ..self.global_object(id, 0) },
                Alignment::AtLeast(1),
            )?,
        };
        self.check_addressable(pointer, gyre_ir::Type::pointer(global.address_space))?;
        self.globals.insert(id, pointer);
        Ok(pointer)
    }

    /// The initializer that `object` starts with, if it is a variable that starts with one.
    pub(super) fn initializer(&self, object: ObjectId) -> Option<&'a Constant> {
        let Origin::Global(name) = &self.world.object(object).origin else { return None };
        // Only the other side may have named it so far.
        let id = self.variables.get(&object).copied().or_else(|| self.module.find_global(name))?;
        let global = self.module.global(id);
        let GlobalKind::Variable(_) = global.kind else { return None };
        // An optimizer that sees every body may know what an internal variable can hold.
        let is_known = global.linkage.is_local() && self.world.rules.callees == Callees::Followed;
        let is_fresh =
            self.world.object(object).is_constant || is_known || self.world.style().is_startup;
        if is_fresh { self.module.initializer(id) } else { None }
    }

    /// An optimizer may have found that nothing writes a variable. Then unknown code does not either.
    fn is_constant_in_peer(&self, id: GlobalId) -> bool {
        let peer = self.code.peer().module();
        let twin =
            peer.find_global(self.module.global(id).name()).map(|twin| &peer.global(twin).kind);
        matches!(twin, Some(GlobalKind::Variable(variable)) if variable.is_constant)
    }

    /// Whether `object` is a variable that this module lets be written.
    pub(super) fn is_variable(&self, object: ObjectId) -> bool {
        let kind = self.variables.get(&object).map(|&id| &self.module.global(id).kind);
        matches!(kind, Some(GlobalKind::Variable(variable)) if !variable.is_constant)
    }

    /// Whether there is only one module.
    pub(super) fn is_own_peer(&self) -> bool {
        self.module.shares_ids_with(self.code.peer().module())
    }

    /// Refuses an unnamed global whose number evidently means something else on the other side.
    pub(super) fn check_matched(&self, id: GlobalId) -> Result<(), Unsupported> {
        let is_named = self.module.global(id).name().as_bytes().is_some();
        if is_named || self.code.has_twin(id) { Ok(()) } else { Err(Unsupported::Renumbered) }
    }

    fn global_object(&self, id: GlobalId, size: u64) -> Object {
        let (global, Identity { key, contents }) = (self.module.global(id), self.code.identity(id));
        // An optimizer that sees every use of a local variable may split, shrink or remove it.
        let is_reshaped = self.world.rules.callees == Callees::Followed
            && global.linkage.is_local()
            && contents.is_none()
            && global.signature().is_none()
            && !self.code.has_twin(id);
        let exposure = if is_reshaped { Exposure::Hidden } else { Exposure::Shared };
        Object {
            contents,
            ..Object::new(Origin::Global(global.name().clone()), key, size, exposure)
        }
    }

    fn aliasee(&mut self, alias: GlobalId) -> Result<Pointer, End> {
        let module = self.module;
        let is_alias = |id: &GlobalId| matches!(module.global(*id).kind, GlobalKind::Alias);
        let next = |id: &GlobalId| base_global(module.initializer(*id)?).filter(is_alias);
        let is_cycle = std::iter::successors(Some(alias), next).nth(LONGEST_ALIAS_CHAIN).is_some();
        let target = module.initializer(alias).filter(|it| !is_cycle && base_global(it).is_some());
        let unsupported = Unsupported::Operation("alias");
        Ok(self.constant(target.ok_or(unsupported)?)?.as_pointer().ok_or(unsupported)?)
    }

    /// Refuses an object that lies beyond what a pointer of type `ty` can hold.
    pub(super) fn check_addressable(
        &self,
        pointer: Pointer,
        ty: gyre_ir::Type,
    ) -> Result<(), Unsupported> {
        let Some(object) = pointer.object.map(|id| self.world.object(id)) else { return Ok(()) };
        let beyond = (object.base + object.size).checked_shr(scalar_width(self.layout, ty));
        if beyond.unwrap_or(0) == 0 { Ok(()) } else { Err(Unsupported::AddressSpace) }
    }

    /// One byte of an initializer. Only the member that holds it is evaluated.
    pub(super) fn constant_byte(&mut self, constant: &Constant, offset: u64) -> Result<Byte, End> {
        let (types, ty) = (self.module.types(), constant.ty);
        if self.layout.store_size(ty).is_none_or(|size| offset >= size) {
            return Ok(Byte::UNDEF);
        }
        let index = match (&constant.kind, self.layout.field_offsets(ty)) {
            (ConstantKind::Zero, _) => return Ok(Byte::exactly(0)),
            (ConstantKind::Bytes(bytes), _) => return Ok(Byte::exactly(bytes[offset as usize])),
            (_, Some(offsets)) => {
                Some(offsets.partition_point(|&start| start <= offset) as u64 - 1)
            }
            _ => member_offset(self.module, ty, 1).map(|stride| offset / stride),
        };
        match index
            .and_then(|it| constant.member(types, it).zip(member_offset(self.module, ty, it)))
        {
            Some((member, start)) => self.constant_byte(&member, offset - start),
            None => Ok(encode(self.module, ty, &self.constant(constant)?)?[offset as usize]),
        }
    }
}

/// The global that a constant address is computed from.
fn base_global(constant: &Constant) -> Option<GlobalId> {
    match &constant.kind {
        ConstantKind::Global(id) => Some(*id),
        ConstantKind::Expr(expr) => base_global(&expr.operands[0]),
        _ => None,
    }
}
