//! The intrinsics and library functions that are known by their names.

use gyre_ir::{BinaryOp, Global, Intrinsic};

/// A function whose meaning the interpreter knows, beyond the intrinsics of [`Intrinsic`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Builtin {
    /// Returns its first argument.
    Identity,
    /// Does nothing, and returns null or nothing.
    Marker,
    IsConstant,
    TypeId,
    LoadRelative,
    SetPattern,
    /// Adds or subtracts with a carry, as x86 does.
    Carrying(BinaryOp),
    /// Does what this intrinsic does.
    Like(Intrinsic),
    /// An intrinsic of one target, which no optimizer is taken to understand.
    Target,
    Masked(Masked),
    Vector(VectorIntrinsic),
    Library(Library),
    SetJump,
    LongJump,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Masked {
    Load,
    Store,
    Gather,
    Scatter,
    ExpandLoad,
    CompressStore,
}

pub(crate) use crate::eval::VectorIntrinsic;

/// A function of the C library, or an allocator of C++ or Rust.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Library {
    /// The first argument is the size, and a second one is the alignment.
    Allocate,
    AllocateZeroed,
    AlignedAlloc,
    Calloc,
    Realloc,
    Free,
    /// The empty function that Rust calls before each allocation.
    AllocatorMarker,
    /// `memcpy`, `memmove` or `memset`.
    Transfer(Intrinsic),
    MemCmp,
    MemChr,
    StrLen,
    StrNLen,
    StrCmp,
    StrNCmp,
    StrChr,
    StrRChr,
    StrStr,
    StrSpn,
    StrCSpn,
    StrPBrk,
    StrCat,
    StrCpy,
    StpCpy,
    StrNCpy,
    Abs,
    /// Computes what this intrinsic does.
    Math(Intrinsic),
    Print(Printer),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Printer {
    Printf,
    Puts,
    PutChar,
    FPrintf,
    FPuts,
    FPutC,
    FWrite,
}

impl Builtin {
    pub(crate) fn of(callee: &Global) -> Option<Self> {
        let name = str::from_utf8(callee.name().as_bytes()?).ok()?;
        match name.strip_prefix("llvm.") {
            Some(name) => intrinsic(name),
            None if callee.is_definition => None,
            None => match name {
                "setjmp" | "_setjmp" | "sigsetjmp" | "__sigsetjmp" => Some(Self::SetJump),
                "longjmp" | "_longjmp" | "siglongjmp" | "__longjmp_chk" => Some(Self::LongJump),
                _ => library(name)
                    .or_else(|| allocator(name))
                    .or_else(|| math(name))
                    .map(Self::Library),
            },
        }
    }
}

/// `name` still has its type suffix, so the longest stem that it starts with decides.
fn intrinsic(mut name: &str) -> Option<Builtin> {
    use Builtin::*;
    use VectorIntrinsic::*;
    loop {
        return Some(match name {
            "threadlocal.address"
            | "launder.invariant.group"
            | "strip.invariant.group"
            | "ssa.copy" => Identity,
            "prefetch" | "dbg" | "invariant.start" | "invariant.end" | "fake.use" => Marker,
            "is.constant" => IsConstant,
            "eh.typeid.for" => TypeId,
            "load.relative" => LoadRelative,
            "experimental.memset.pattern" => SetPattern,
            "memcpy.inline" => Like(Intrinsic::MemCpy),
            "memset.inline" => Like(Intrinsic::MemSet),
            "minimumnum" => Like(Intrinsic::MinNum),
            "maximumnum" => Like(Intrinsic::MaxNum),
            "x86.addcarry" => Carrying(BinaryOp::Add),
            "x86.subborrow" => Carrying(BinaryOp::Sub),
            "x86" | "aarch64" | "arm" | "riscv" | "ppc" | "amdgcn" | "nvvm" => Target,
            "masked.load" => Masked(self::Masked::Load),
            "masked.store" => Masked(self::Masked::Store),
            "masked.gather" => Masked(self::Masked::Gather),
            "masked.scatter" => Masked(self::Masked::Scatter),
            "masked.expandload" => Masked(self::Masked::ExpandLoad),
            "masked.compressstore" => Masked(self::Masked::CompressStore),
            "vector.reduce.fmax" => Vector(Reduce(Intrinsic::MaxNum)),
            "vector.reduce.fmin" => Vector(Reduce(Intrinsic::MinNum)),
            "vector.reduce.fmaximum" => Vector(Reduce(Intrinsic::Maximum)),
            "vector.reduce.fminimum" => Vector(Reduce(Intrinsic::Minimum)),
            "vector.reverse" => Vector(Reverse),
            "vector.splice" => Vector(Splice),
            "vector.splice.left" => Vector(SpliceLeft),
            "vector.splice.right" => Vector(SpliceRight),
            "vector.extract" => Vector(Extract),
            "vector.insert" => Vector(Insert),
            "stepvector" => Vector(Step),
            "get.active.lane.mask" => Vector(ActiveLaneMask),
            "experimental.cttz.elts" => Vector(FirstActive),
            "experimental.vector.extract.last.active" => Vector(LastActive),
            _ if name.starts_with("vector.interleave") => Vector(Interleave),
            _ if name.starts_with("vector.deinterleave") => Vector(Deinterleave),
            _ => {
                name = name.rsplit_once('.')?.0;
                continue;
            }
        });
    }
}

fn library(name: &str) -> Option<Library> {
    use Library::*;
    Some(match name {
        "memcpy" => Transfer(Intrinsic::MemCpy),
        "memmove" => Transfer(Intrinsic::MemMove),
        "memset" => Transfer(Intrinsic::MemSet),
        "memcmp" | "bcmp" => MemCmp,
        "memchr" => MemChr,
        "strlen" => StrLen,
        "strnlen" => StrNLen,
        "strcmp" => StrCmp,
        "strncmp" => StrNCmp,
        "strchr" => StrChr,
        "strrchr" => StrRChr,
        "strstr" => StrStr,
        "strspn" => StrSpn,
        "strcspn" => StrCSpn,
        "strpbrk" => StrPBrk,
        "strcat" => StrCat,
        "strcpy" => StrCpy,
        "stpcpy" => StpCpy,
        "strncpy" => StrNCpy,
        "abs" | "labs" | "llabs" => Abs,
        "printf" => Print(Printer::Printf),
        "puts" => Print(Printer::Puts),
        "putchar" => Print(Printer::PutChar),
        "fprintf" => Print(Printer::FPrintf),
        "fputs" => Print(Printer::FPuts),
        "fputc" | "putc" => Print(Printer::FPutC),
        "fwrite" => Print(Printer::FWrite),
        _ => return None,
    })
}

fn allocator(name: &str) -> Option<Library> {
    use Library::*;
    Some(match name {
        "malloc" | "_Znwm" | "_Znam" | "_ZnwmSt11align_val_t" | "_ZnamSt11align_val_t" => Allocate,
        "aligned_alloc" => AlignedAlloc,
        "calloc" => Calloc,
        "realloc" => Realloc,
        "free" => Free,
        _ if name.starts_with("_ZdlPv") || name.starts_with("_ZdaPv") => Free,
        // Rust mangles these names with a prefix that depends on the compiler's version.
        _ if name.ends_with("__rust_no_alloc_shim_is_unstable_v2") => AllocatorMarker,
        _ if name.ends_with("__rust_alloc") => Allocate,
        _ if name.ends_with("__rust_alloc_zeroed") => AllocateZeroed,
        _ if name.ends_with("__rust_realloc") => Realloc,
        _ if name.ends_with("__rust_dealloc") => Free,
        _ => return None,
    })
}

fn math(name: &str) -> Option<Library> {
    use Intrinsic::*;
    Some(Library::Math(match name.strip_suffix('f').unwrap_or(name) {
        "fabs" => FAbs,
        "copysign" => CopySign,
        "sqrt" => Sqrt,
        "floor" => Floor,
        "ceil" => Ceil,
        "trunc" => Trunc,
        "rint" => Rint,
        "nearbyint" => NearbyInt,
        "round" => Round,
        "fmin" => MinNum,
        "fmax" => MaxNum,
        "sin" => Sin,
        "cos" => Cos,
        "pow" => Pow,
        "exp" => Exp,
        "exp2" => Exp2,
        "log" => Log,
        "log2" => Log2,
        "log10" => Log10,
        _ => return None,
    }))
}
