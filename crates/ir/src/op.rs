//! What an instruction does: its opcode, with everything that is not an operand.

use std::num::NonZeroU8;

use crate::keyword::keywords;
use crate::{CallSiteId, FloatPredicate, IntPredicate, RecordId, Type};

/// An instruction's operation. Each variant lists its operands, and a terminator its successors.
///
/// Two instructions of one module with equal operations, flags, types and operands compute the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// Operands: left, right.
    Binary(BinaryOp),
    /// Operand: the value.
    FNeg,
    /// Operand: the value. The instruction's type is the target.
    Cast(CastOp),
    /// Operands: left, right.
    ICmp(IntPredicate),
    /// Operands: left, right.
    FCmp(FloatPredicate),
    /// Operands: condition, if true, if false.
    Select,
    /// Operand: the value.
    Freeze,
    /// One operand for each of [`Function::edges_into`](crate::Function::edges_into), in that order.
    Phi,
    /// Holds the source element type. Operands: base, indices.
    GetElementPtr(Type),
    /// Operand: the element count, unless it was left out.
    Alloca {
        /// The type of each element.
        ty: Type,
        /// The stated alignment.
        align: Option<Align>,
        /// Whether it is marked `inalloca`.
        inalloca: bool,
        /// Whether it is marked `swifterror`.
        swifterror: bool,
    },
    /// Operand: address.
    Load(Access),
    /// Operands: value, address.
    Store(Access),
    /// No operands. Only the ordering and the scope matter.
    Fence(Access),
    /// Operands: address, expected, new.
    CmpXchg {
        /// The access, with the ordering on success.
        access: Access,
        /// The ordering on failure.
        failure: Ordering,
        /// Whether it may fail spuriously.
        weak: bool,
    },
    /// Operands: address, value.
    AtomicRmw(RmwOp, Access),
    /// Operands: vector, index.
    ExtractElement,
    /// Operands: vector, element, index.
    InsertElement,
    /// Operands: left, right, mask.
    ShuffleVector,
    /// Operand: aggregate.
    ExtractValue(Indices),
    /// Operands: aggregate, member.
    InsertValue(Indices),
    /// Operand: the argument list.
    VaArg,
    /// Operands: callee, arguments, the inputs of each bundle.
    Call(CallSiteId),
    /// Operands: clauses. One of array type is a `filter`; any other is a `catch`.
    LandingPad {
        /// Whether it is marked `cleanup`.
        cleanup: bool,
    },
    /// Operands: the `catchswitch`, arguments.
    CatchPad,
    /// Operands: the parent pad or `none`, arguments.
    CleanupPad,
    /// A debug record. Its operands are debug uses, and most walks over a block skip it.
    Debug(RecordId),
    /// Operand: the result, unless the function returns `void`.
    Ret,
    /// `br label`. One successor.
    Jump,
    /// `br i1`. Operand: condition. Successors: if true, if false.
    Branch,
    /// Operands: condition, case values. Successors: default, cases. Operand `i` selects successor `i`.
    Switch,
    /// Operand: address. Successors: the possible targets.
    IndirectBr,
    /// Operands as for a call. Successors: normal, unwind.
    Invoke(CallSiteId),
    /// Operands as for a call. Successors: fallthrough, indirect targets.
    CallBr(CallSiteId),
    /// Operand: the exception.
    Resume,
    /// Operand: the parent pad or `none`. Successors: handlers, then any unwind target.
    CatchSwitch {
        /// Whether it has no unwind target.
        unwinds_to_caller: bool,
    },
    /// Operand: the `catchpad`. One successor.
    CatchRet,
    /// Operand: the `cleanuppad`. Successor: the unwind target, unless it unwinds to the caller.
    CleanupRet,
    /// No operands and no successors.
    Unreachable,
}

impl Op {
    /// The flags that it can have. A phi, a select or a call has them only on floats.
    #[inline]
    pub fn allowed_flags(self) -> Flags {
        use BinaryOp::*;
        match self {
            Self::Binary(Add | Sub | Mul | Shl) | Self::Cast(CastOp::Trunc) => {
                Flags::NUW | Flags::NSW
            }
            Self::Binary(UDiv | SDiv | LShr | AShr) => Flags::EXACT,
            Self::Binary(Or) => Flags::DISJOINT,
            Self::Cast(CastOp::ZExt | CastOp::UiToFp) => Flags::NNEG,
            Self::ICmp(_) => Flags::SAMESIGN,
            Self::GetElementPtr(_) => Flags::INBOUNDS | Flags::NUW,
            Self::Binary(FAdd | FSub | FMul | FDiv | FRem)
            | Self::Cast(CastOp::FpTrunc | CastOp::FpExt)
            | Self::FNeg
            | Self::FCmp(_)
            | Self::Select
            | Self::Phi
            | Self::Call(_) => Flags::FAST,
            _ => Flags::empty(),
        }
    }

    /// Whether it ends a block.
    #[inline]
    pub fn is_terminator(self) -> bool {
        use Op::*;
        matches!(
            self,
            Ret | Jump
                | Branch
                | Switch
                | IndirectBr
                | Invoke(_)
                | CallBr(_)
                | Resume
                | CatchSwitch { .. }
                | CatchRet
                | CleanupRet
                | Unreachable
        )
    }

    /// Whether it receives exceptions, and so must follow its block's phis directly.
    #[inline]
    pub fn is_pad(self) -> bool {
        use Op::*;
        matches!(self, LandingPad { .. } | CatchPad | CleanupPad | CatchSwitch { .. })
    }

    /// Whether it is a debug record.
    #[inline]
    pub fn is_debug(self) -> bool {
        matches!(self, Self::Debug(_))
    }

    /// The call site of a `call`, `invoke` or `callbr`.
    #[inline]
    pub fn call_site(self) -> Option<CallSiteId> {
        match self {
            Self::Call(site) | Self::Invoke(site) | Self::CallBr(site) => Some(site),
            _ => None,
        }
    }

    /// How LLVM spells the opcode.
    #[inline(always)]
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Binary(op) => op.keyword(),
            Self::FNeg => "fneg",
            Self::Cast(op) => op.keyword(),
            Self::ICmp(_) => "icmp",
            Self::FCmp(_) => "fcmp",
            Self::Select => "select",
            Self::Freeze => "freeze",
            Self::Phi => "phi",
            Self::GetElementPtr(_) => "getelementptr",
            Self::Alloca { .. } => "alloca",
            Self::Load(_) => "load",
            Self::Store(_) => "store",
            Self::Fence(_) => "fence",
            Self::CmpXchg { .. } => "cmpxchg",
            Self::AtomicRmw(..) => "atomicrmw",
            Self::ExtractElement => "extractelement",
            Self::InsertElement => "insertelement",
            Self::ShuffleVector => "shufflevector",
            Self::ExtractValue(_) => "extractvalue",
            Self::InsertValue(_) => "insertvalue",
            Self::VaArg => "va_arg",
            Self::Call(_) => "call",
            Self::LandingPad { .. } => "landingpad",
            Self::CatchPad => "catchpad",
            Self::CleanupPad => "cleanuppad",
            Self::Debug(_) => "#dbg",
            Self::Ret => "ret",
            Self::Jump | Self::Branch => "br",
            Self::Switch => "switch",
            Self::IndirectBr => "indirectbr",
            Self::Invoke(_) => "invoke",
            Self::CallBr(_) => "callbr",
            Self::Resume => "resume",
            Self::CatchSwitch { .. } => "catchswitch",
            Self::CatchRet => "catchret",
            Self::CleanupRet => "cleanupret",
            Self::Unreachable => "unreachable",
        }
    }
}

keywords! {
    /// An operation on two values of one type.
    pub enum BinaryOp {
        Add = "add",
        Sub = "sub",
        Mul = "mul",
        UDiv = "udiv",
        SDiv = "sdiv",
        URem = "urem",
        SRem = "srem",
        Shl = "shl",
        LShr = "lshr",
        AShr = "ashr",
        And = "and",
        Or = "or",
        Xor = "xor",
        FAdd = "fadd",
        FSub = "fsub",
        FMul = "fmul",
        FDiv = "fdiv",
        FRem = "frem",
    }
}

impl BinaryOp {
    /// Whether its operands are floating-point.
    pub fn is_float(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMul | Self::FDiv | Self::FRem)
    }

    /// Whether it is an integer division or remainder, which can trap.
    pub fn is_division(self) -> bool {
        matches!(self, Self::UDiv | Self::SDiv | Self::URem | Self::SRem)
    }

    /// Whether its operands may be exchanged.
    pub fn is_commutative(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Mul | And | Or | Xor | FAdd | FMul)
    }
}

keywords! {
    /// A conversion.
    pub enum CastOp {
        Trunc = "trunc",
        ZExt = "zext",
        SExt = "sext",
        FpTrunc = "fptrunc",
        FpExt = "fpext",
        FpToUi = "fptoui",
        FpToSi = "fptosi",
        UiToFp = "uitofp",
        SiToFp = "sitofp",
        PtrToInt = "ptrtoint",
        PtrToAddr = "ptrtoaddr",
        IntToPtr = "inttoptr",
        BitCast = "bitcast",
        AddrSpaceCast = "addrspacecast",
    }
}

keywords! {
    /// What `atomicrmw` computes.
    pub enum RmwOp {
        Xchg = "xchg",
        Add = "add",
        Sub = "sub",
        And = "and",
        Nand = "nand",
        Or = "or",
        Xor = "xor",
        Max = "max",
        Min = "min",
        UMax = "umax",
        UMin = "umin",
        FAdd = "fadd",
        FSub = "fsub",
        FMax = "fmax",
        FMin = "fmin",
        FMaximum = "fmaximum",
        FMinimum = "fminimum",
        UIncWrap = "uinc_wrap",
        UDecWrap = "udec_wrap",
        USubCond = "usub_cond",
        USubSat = "usub_sat",
    }
}

keywords! {
    /// The ordering of an atomic operation.
    pub enum Ordering {
        Unordered = "unordered",
        Monotonic = "monotonic",
        Acquire = "acquire",
        Release = "release",
        AcqRel = "acq_rel",
        SeqCst = "seq_cst",
    }
}

/// An alignment: a power of two, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Align(NonZeroU8);

impl Align {
    /// No alignment.
    pub const ONE: Self = Self(NonZeroU8::MIN);

    /// `None` unless `bytes` is a power of two.
    #[inline]
    pub fn from_bytes(bytes: u64) -> Option<Self> {
        let exponent = bytes.is_power_of_two().then(|| bytes.trailing_zeros() as u8)?;
        Some(Self(NonZeroU8::MIN.saturating_add(exponent)))
    }

    /// The alignment in bytes.
    #[inline]
    pub fn bytes(self) -> u64 {
        1 << (self.0.get() - 1)
    }

    /// The alignment of an address that is `offset` bytes past one with this alignment.
    pub fn at(self, offset: u64) -> Self {
        Self::from_bytes(offset & offset.wrapping_neg()).map_or(self, |own| own.min(self))
    }
}

/// The threads that an atomic access is ordered with. See [`Module::sync_scope`](crate::Module::sync_scope).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SyncScope(pub(crate) NonZeroU8);

impl SyncScope {
    /// How many a module may name. LLVM has no room for more either.
    pub const MAX_COUNT: usize = u8::MAX as usize;
}

/// How an instruction touches memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Access {
    /// The stated alignment. Without one, the type's ABI alignment holds.
    pub align: Option<Align>,
    /// Whether it is `volatile`.
    pub volatile: bool,
    /// The ordering, if it is atomic.
    pub ordering: Option<Ordering>,
    /// The name in `syncscope("name")`.
    pub scope: Option<SyncScope>,
}

impl Access {
    /// Whether it is neither volatile nor atomic.
    #[inline]
    pub fn is_simple(self) -> bool {
        !self.volatile && self.ordering.is_none()
    }

    /// Whether it is not volatile and orders no other access.
    #[inline]
    pub fn is_unordered(self) -> bool {
        !self.volatile && matches!(self.ordering, None | Some(Ordering::Unordered))
    }
}

crate::entity! {
    /// The path of an `extractvalue` or `insertvalue`. See [`Module::indices`](crate::Module::indices).
    pub struct Indices;
}

bitflags::bitflags! {
    /// The optional promises and permissions of an instruction. Dropping any is always correct.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        /// `nuw`
        const NUW = 1 << 0;
        /// `nsw`
        const NSW = 1 << 1;
        /// `exact`
        const EXACT = 1 << 2;
        /// `disjoint`
        const DISJOINT = 1 << 3;
        /// `nneg`
        const NNEG = 1 << 4;
        /// `samesign`
        const SAMESIGN = 1 << 5;
        /// `nusw`
        const NUSW = 1 << 6;
        /// `inbounds`, which implies `nusw`.
        const INBOUNDS = 1 << 7 | Self::NUSW.bits();
        /// `reassoc`
        const REASSOC = 1 << 8;
        /// `nnan`
        const NNAN = 1 << 9;
        /// `ninf`
        const NINF = 1 << 10;
        /// `nsz`
        const NSZ = 1 << 11;
        /// `arcp`
        const ARCP = 1 << 12;
        /// `contract`
        const CONTRACT = 1 << 13;
        /// `afn`
        const AFN = 1 << 14;
        /// `fast`: every floating-point flag.
        const FAST = 0x7F << 8;
        /// The flags whose broken promise gives poison.
        const POISONING = 0xFF | Self::NNAN.bits() | Self::NINF.bits();
    }
}
