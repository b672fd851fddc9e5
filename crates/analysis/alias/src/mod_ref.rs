//! What one instruction may do to memory, worked out once for any number of queries.

use gyre_ir::{Attribute, Call, Effects, Function, Inst, Intrinsic, ModRef, Op, Value};
use smallvec::SmallVec;

use crate::scopes::Scopes;
use crate::{Basis, Location, Object, Transfer, TransferSource};

/// The memory that an instruction reads and writes. [`Aliases`](crate::Aliases) compares it.
pub struct ModRefInfo {
    /// What it does through each of its pointers.
    pub(crate) pointers: SmallVec<[(Location, ModRef); 1]>,
    /// What it does to whatever has escaped.
    pub(crate) escaped: ModRef,
    /// What it does to everything, whatever is promised.
    pub(crate) everywhere: ModRef,
    /// The scopes of a call. Those of a load or store are in its location.
    pub(crate) scopes: Scopes,
    /// Which replacements would make it untrue.
    pub basis: Basis,
}

impl ModRefInfo {
    /// An instruction that orders other accesses counts as doing anything, and an erased one nothing.
    pub fn of(function: &Function, inst: Inst) -> Self {
        if !function.has_inst(inst) {
            return Self::everywhere(ModRef::empty());
        } else if let Some(call) = function.as_call(inst) {
            return Self::of_call(function, inst, call);
        }
        let Some(location) = Location::of(function, inst) else {
            let touches = function.effects(inst).intersects(Effects::READ | Effects::WRITE);
            return Self::everywhere(if touches { ModRef::all() } else { ModRef::empty() });
        };
        let access =
            if matches!(function.op(inst), Op::Store(_)) { ModRef::WRITE } else { ModRef::READ };
        Self {
            pointers: SmallVec::from_buf([(location, access)]),
            escaped: ModRef::empty(),
            everywhere: ModRef::empty(),
            scopes: Scopes::default(),
            basis: location.basis,
        }
    }

    /// Whether it may reach an object by an address that has escaped.
    #[inline]
    pub fn may_use_escaped(&self) -> bool {
        !self.escaped.is_empty() || self.pointers.iter().any(|it| it.0.object == Object::Foreign)
    }

    /// The one object that it touches.
    #[inline]
    pub fn only_object(&self) -> Option<Object> {
        let [(only, _)] = &self.pointers[..] else { return None };
        (self.escaped | self.everywhere).is_empty().then_some(only.object)
    }

    #[inline]
    fn everywhere(access: ModRef) -> Self {
        Self {
            pointers: SmallVec::new(),
            escaped: ModRef::empty(),
            everywhere: access,
            scopes: Scopes::default(),
            basis: Basis::Nothing,
        }
    }

    fn of_call(function: &Function, inst: Inst, call: Call) -> Self {
        use Intrinsic::*;
        let intrinsic = call.intrinsic();
        if intrinsic == Some(StackRestore) || call.has(Attribute::ReturnsTwice) {
            return Self::everywhere(ModRef::all());
        }
        let (memory, mut info) = (call.memory(), Self::everywhere(ModRef::empty()));
        (info.escaped, info.scopes) = (memory.other, Scopes::of(function, inst));
        if function.effects(inst).contains(Effects::SYNC) {
            info.escaped = ModRef::all();
        }
        let length =
            matches!(intrinsic, Some(MemCpy | MemMove | MemSet)).then(|| call.arguments()[2]);
        let is_computed = |value| function.as_inst(value).is_some();
        if is_computed(call.callee()) || length.is_some_and(is_computed) {
            info.basis = Basis::Dominators;
        }
        if memory.arguments.is_empty() {
            return info;
        }
        let size = length.and_then(|it| function.as_int(it)?.to_u64());
        for (index, &argument) in call.arguments().iter().enumerate() {
            if function.types().scalar(function.ty(argument)).is_pointer() {
                let access = memory.arguments & call.access_through(index);
                let location = match length {
                    Some(_) => Location::starting_at(function, argument, size),
                    None => Location::at(function, argument, None),
                };
                info.basis = info.basis.max(location.basis);
                info.pointers.push((location, access));
            }
        }
        info
    }
}

/// The slots through which alone `inst` does what is `wanted`, if that is plain to see. One may be named twice.
#[inline]
pub(crate) fn only_slots(function: &Function, inst: Inst, wanted: ModRef) -> Option<[Value; 2]> {
    let slot = |pointer| {
        let base = match function.as_op(pointer)? {
            (Op::GetElementPtr(_), operands) => operands[0],
            _ => pointer,
        };
        matches!(function.op(function.as_inst(base)?), Op::Alloca { .. }).then_some(base)
    };
    let pointer = match (function.op(inst), function.operands(inst)) {
        (Op::Load(access) | Op::Store(access), &[.., pointer]) if access.is_unordered() => pointer,
        (Op::Call(_), &[_, pointer]) if function.is_lifetime_marker(inst) => pointer,
        (Op::Call(_), [_, _, _, _, _]) => {
            let transfer = Transfer::of(function, inst)?;
            match transfer.source {
                TransferSource::Memory(source) if wanted == ModRef::READ => source,
                TransferSource::Memory(source) if wanted == ModRef::all() => {
                    return Some([slot(source)?, slot(transfer.target)?]);
                }
                _ => transfer.target,
            }
        }
        _ => return None,
    };
    Some([slot(pointer)?; 2])
}
