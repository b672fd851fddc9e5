//! Constants, which belong to no function.

use std::sync::Arc;

use crate::hash::hash_of;
use crate::{Flags, GlobalId, Ident, Int, Md, Module, Op, Type, Types};

/// A constant with its type. Cloning one is cheap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    /// Its type.
    pub ty: Type,
    /// Its value.
    pub kind: ConstantKind,
}

/// The value of a [`Constant`]. A scalar has one form only; a vector or aggregate may have several.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstantKind {
    /// An integer.
    Int(Int),
    /// A float, as the integer that a `bitcast` would give.
    Float(Int),
    /// `null`, `none`, or the `zeroinitializer` of a type that is no integer or float.
    Zero,
    /// `undef`
    Undef,
    /// `poison`
    Poison,
    /// The address of a global.
    Global(GlobalId),
    /// The members of a struct, array or fixed vector.
    Aggregate(Arc<[Constant]>),
    /// `c"text"`: an array of `i8`.
    Bytes(Arc<[u8]>),
    /// `splat (i32 1)`
    Splat(Arc<Constant>),
    /// An operation on constants, such as `getelementptr` or `ptrtoint`.
    Expr(Arc<ConstantExpr>),
    /// `blockaddress(@f, %label)`. See [`Function::block_with_label`](crate::Function::block_with_label).
    BlockAddress(GlobalId, Arc<Ident>),
    /// `dso_local_equivalent @f`
    DsoLocalEquivalent(GlobalId),
    /// `no_cfi @f`
    NoCfi(GlobalId),
    /// `ptrauth (...)`, with its operands.
    PtrAuth(Arc<[Constant]>),
    /// The callee of a call to inline assembly.
    InlineAsm(Arc<InlineAsm>),
    /// An argument of type `metadata` that wraps no value.
    Metadata(Md),
}

/// A constant expression.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConstantExpr {
    /// The operation, as an instruction would have it.
    pub op: Op,
    /// Its flags.
    pub flags: Flags,
    /// Its operands.
    pub operands: Box<[Constant]>,
    /// The bounds in `inrange(start, end)`.
    pub in_range: Option<(i64, i64)>,
}

/// A piece of inline assembly.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InlineAsm {
    /// Everything from the keyword `asm` to the end of the constraints.
    pub text: Box<[u8]>,
    /// Whether it is marked `sideeffect`.
    pub has_side_effects: bool,
}

impl Constant {
    /// A hash that takes a few instructions for the commonest kinds.
    #[inline]
    pub(crate) fn quick_hash(&self) -> u64 {
        match &self.kind {
            ConstantKind::Int(it) => {
                hash_of(&(it.to_u64().unwrap_or_else(|| hash_of(it)), self.ty))
            }
            ConstantKind::Global(id) => hash_of(id),
            ConstantKind::Zero => hash_of(&self.ty),
            _ => hash_of(self),
        }
    }

    /// A hash that depends on no id. `None` for anything but numbers, addresses and aggregates of them.
    pub(crate) fn stable_hash(&self, module: &Module) -> Option<u64> {
        let contents = match &self.kind {
            ConstantKind::Int(bits) | ConstantKind::Float(bits) => hash_of(bits),
            ConstantKind::Zero => 0,
            ConstantKind::Undef => 1,
            ConstantKind::Poison => 2,
            ConstantKind::Global(id) => hash_of(module.global(*id).name()),
            ConstantKind::Bytes(bytes) => hash_of(bytes),
            ConstantKind::Aggregate(members) => members
                .iter()
                .try_fold(0, |hash, member| Some(hash_of(&(hash, member.stable_hash(module)?))))?,
            _ => return None,
        };
        Some(hash_of(&(contents, module.types().spelling(self.ty))))
    }

    /// Calls `visit` for each mention of a global.
    pub fn visit_globals(&self, visit: &mut impl FnMut(GlobalId)) {
        use ConstantKind::*;
        let members = match &self.kind {
            Global(id) | BlockAddress(id, _) | DsoLocalEquivalent(id) | NoCfi(id) => {
                return visit(*id);
            }
            Aggregate(members) | PtrAuth(members) => &members[..],
            Expr(expr) => &expr.operands,
            Splat(lane) => std::slice::from_ref(&**lane),
            _ => return,
        };
        for member in members {
            member.visit_globals(visit);
        }
    }

    /// An integer constant of the value's own width.
    #[inline]
    pub fn int(value: Int) -> Self {
        Self { ty: Type::int(value.width()), kind: ConstantKind::Int(value) }
    }

    /// `true` or `false`.
    pub fn bool(value: bool) -> Self {
        Self::int(Int::from_bool(value))
    }

    /// The value of `ty` whose bits are all zero.
    pub fn zero(ty: Type) -> Self {
        let kind = match (ty.int_width(), ty.float_kind()) {
            (Some(width), _) => ConstantKind::Int(Int::zero(width)),
            (_, Some(kind)) => ConstantKind::Float(Int::zero(kind.width())),
            _ => ConstantKind::Zero,
        };
        Self { ty, kind }
    }

    /// `undef`
    pub fn undef(ty: Type) -> Self {
        Self { ty, kind: ConstantKind::Undef }
    }

    /// `poison`
    pub fn poison(ty: Type) -> Self {
        Self { ty, kind: ConstantKind::Poison }
    }

    /// The value of a scalar integer.
    #[inline]
    pub fn as_int(&self) -> Option<&Int> {
        match &self.kind {
            ConstantKind::Int(value) => Some(value),
            _ => None,
        }
    }

    /// Whether it is `undef` or `poison` as a whole.
    #[inline]
    pub fn is_undefined(&self) -> bool {
        matches!(self.kind, ConstantKind::Undef | ConstantKind::Poison)
    }

    /// A field, element or lane. `None` if there is no such member, or this is an expression.
    pub fn member(&self, types: &Types, index: u64) -> Option<Self> {
        let ty =
            types.member(self.ty, index).filter(|_| Some(index) < types.member_count(self.ty))?;
        match &self.kind {
            ConstantKind::Zero => Some(Self::zero(ty)),
            ConstantKind::Undef | ConstantKind::Poison => {
                Some(Self { ty, kind: self.kind.clone() })
            }
            ConstantKind::Aggregate(members) => members.get(index as usize).cloned(),
            ConstantKind::Bytes(bytes) => {
                Some(Self::int(Int::new(8, bytes[index as usize].into())))
            }
            ConstantKind::Splat(lane) => Some(Self::clone(lane)),
            _ => None,
        }
    }
}
