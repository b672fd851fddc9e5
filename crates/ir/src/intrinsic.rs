//! The intrinsics that Gyre knows, and what each may do. LLVM too takes this from the name alone.

use crate::{Compound, Effects, FloatKind, MemoryEffects, ModRef, Type, Types};

/// What a known intrinsic may do, whatever its declaration says.
#[derive(Clone, Copy)]
pub(crate) struct Behaviour {
    pub(crate) memory: MemoryEffects,
    /// The effects other than reading and writing.
    pub(crate) control: Effects,
}

const PURE: Behaviour = Behaviour { memory: MemoryEffects::NONE, control: Effects::empty() };
/// Stays where it is and is never removed, but touches no memory that the module can see.
const MARKER: Behaviour = Behaviour {
    memory: MemoryEffects { inaccessible: ModRef::all(), ..MemoryEffects::NONE },
    control: Effects::TRAP,
};
const ARGUMENTS: Behaviour = Behaviour {
    memory: MemoryEffects { arguments: ModRef::all(), ..MemoryEffects::NONE },
    control: Effects::TRAP,
};
const ANY_MEMORY: Behaviour =
    Behaviour { memory: MemoryEffects::everywhere(ModRef::all()), control: Effects::TRAP };
const STOPS: Behaviour = Behaviour { control: Effects::TRAP.union(Effects::NOT_RETURN), ..MARKER };
const LEAVES: Behaviour = Behaviour { control: STOPS.control.union(Effects::UNWIND), ..ANY_MEMORY };

macro_rules! intrinsics {
    ($($behaviour:ident { $($variant:ident = $name:literal,)* })*) => {
        /// A function whose name starts with `llvm.`, without its type suffix.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Intrinsic {
            $($(#[doc = concat!("`llvm.", $name, "`")] $variant,)*)*
            /// Any other. It is assumed to do whatever its declaration does not rule out.
            Unknown,
        }

        impl Intrinsic {
            fn from_stem(stem: &str) -> Option<Self> {
                match stem {
                    $($($name => Some(Self::$variant),)*)*
                    _ => None,
                }
            }

            /// The name between `llvm.` and the type suffix.
            pub fn stem(self) -> Option<&'static str> {
                match self {
                    $($(Self::$variant => Some($name),)*)*
                    Self::Unknown => None,
                }
            }

            #[inline]
            pub(crate) fn behaviour(self) -> Option<Behaviour> {
                match self {
                    $($(Self::$variant)|* => Some($behaviour),)*
                    Self::Unknown => None,
                }
            }
        }
    };
}

intrinsics! {
    PURE {
        Abs = "abs", SMax = "smax", SMin = "smin", UMax = "umax", UMin = "umin",
        SCmp = "scmp", UCmp = "ucmp",
        BitReverse = "bitreverse", BSwap = "bswap", CtPop = "ctpop", Ctlz = "ctlz", Cttz = "cttz",
        FShl = "fshl", FShr = "fshr",
        SAddWithOverflow = "sadd.with.overflow", UAddWithOverflow = "uadd.with.overflow",
        SSubWithOverflow = "ssub.with.overflow", USubWithOverflow = "usub.with.overflow",
        SMulWithOverflow = "smul.with.overflow", UMulWithOverflow = "umul.with.overflow",
        SAddSat = "sadd.sat", UAddSat = "uadd.sat", SSubSat = "ssub.sat", USubSat = "usub.sat",
        SShlSat = "sshl.sat", UShlSat = "ushl.sat",
        FAbs = "fabs", CopySign = "copysign", Sqrt = "sqrt", Fma = "fma", FMulAdd = "fmuladd",
        Floor = "floor", Ceil = "ceil", Trunc = "trunc", Rint = "rint", NearbyInt = "nearbyint",
        Round = "round", RoundEven = "roundeven",
        MinNum = "minnum", MaxNum = "maxnum", Minimum = "minimum", Maximum = "maximum",
        Sin = "sin", Cos = "cos", Pow = "pow", PowI = "powi", Exp = "exp", Exp2 = "exp2",
        Log = "log", Log2 = "log2", Log10 = "log10",
        FpToSiSat = "fptosi.sat", FpToUiSat = "fptoui.sat", IsFpClass = "is.fpclass",
        ReduceAdd = "vector.reduce.add", ReduceMul = "vector.reduce.mul",
        ReduceAnd = "vector.reduce.and", ReduceOr = "vector.reduce.or",
        ReduceXor = "vector.reduce.xor",
        ReduceSMax = "vector.reduce.smax", ReduceSMin = "vector.reduce.smin",
        ReduceUMax = "vector.reduce.umax", ReduceUMin = "vector.reduce.umin",
        ReduceFAdd = "vector.reduce.fadd", ReduceFMul = "vector.reduce.fmul",
        ReduceFMax = "vector.reduce.fmax", ReduceFMin = "vector.reduce.fmin",
        ReduceFMaximum = "vector.reduce.fmaximum", ReduceFMinimum = "vector.reduce.fminimum",
        Expect = "expect", ExpectWithProbability = "expect.with.probability",
        PtrMask = "ptrmask", VScale = "vscale", ObjectSize = "objectsize", DoNothing = "donothing",
        IsConstant = "is.constant",
    }
    MARKER {
        Assume = "assume", SideEffect = "sideeffect", PseudoProbe = "pseudoprobe",
        NoAliasScopeDecl = "experimental.noalias.scope.decl",
        WidenableCondition = "experimental.widenable.condition",
    }
    ARGUMENTS {
        MemCpy = "memcpy", MemMove = "memmove", MemSet = "memset",
        LifetimeStart = "lifetime.start", LifetimeEnd = "lifetime.end",
    }
    ANY_MEMORY {
        StackSave = "stacksave", StackRestore = "stackrestore",
        VaStart = "va_start", VaEnd = "va_end", VaCopy = "va_copy",
    }
    STOPS {
        Trap = "trap", UbsanTrap = "ubsantrap",
    }
    LEAVES {
        Deoptimize = "experimental.deoptimize", Guard = "experimental.guard",
    }
}

impl Intrinsic {
    /// Its full name, such as `llvm.umax.i32`, given the types on which it is overloaded.
    ///
    /// `None` if one is not `void`, an integer, a float, a pointer or a vector of those.
    pub fn name(self, types: &Types, overloads: &[Type]) -> Option<String> {
        let mut name = format!("llvm.{}", self.stem()?);
        for &ty in overloads {
            name.push('.');
            if let Some(Compound::Vector { len, scalable, .. }) = types.compound(ty) {
                name += &format!("{}v{len}", if *scalable { "nx" } else { "" });
            }
            let scalar = types.scalar(ty);
            name += &match (scalar.int_width(), scalar.address_space(), scalar.float_kind()) {
                (Some(width), ..) => format!("i{width}"),
                (_, Some(space), _) => format!("p{}", space.0),
                (.., Some(FloatKind::BFloat)) => "bf16".to_owned(),
                (.., Some(FloatKind::PpcFp128)) => "ppcf128".to_owned(),
                (.., Some(kind)) => format!("f{}", kind.width()),
                _ if scalar == Type::VOID => "isVoid".to_owned(),
                _ => return None,
            };
        }
        Some(name)
    }

    /// The intrinsic that a function of this name is, if the name is reserved for one.
    pub fn from_name(name: &[u8]) -> Option<Self> {
        let name = String::from_utf8_lossy(name.strip_prefix(b"llvm.")?);
        let mut stem = &*name;
        while let Some((shorter, _)) = stem.rsplit_once('.').filter(|split| is_type(split.1)) {
            stem = shorter;
        }
        Some(Self::from_stem(stem).unwrap_or(Self::Unknown))
    }
}

/// Whether this part of a name is a mangled type such as `i32`, `p0` or `v4f32`.
///
/// Any other part may make a different intrinsic: `llvm.memset.pattern` is no `llvm.memset`.
fn is_type(part: &str) -> bool {
    let sized = |prefix| {
        part.strip_prefix(prefix)
            .is_some_and(|rest: &str| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    ["i", "f", "p", "v", "a", "bf", "nxv", "ppcf"].into_iter().any(sized)
        || part == "isVoid"
        || part.starts_with("sl_")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_type_suffixes_are_ignored() {
        let of = |name: &str| Intrinsic::from_name(name.as_bytes());
        assert_eq!(of("llvm.memset.p0.i64"), Some(Intrinsic::MemSet));
        assert_eq!(of("llvm.umax"), Some(Intrinsic::UMax));
        assert_eq!(of("llvm.log2.v4f32"), Some(Intrinsic::Log2));
        assert_eq!(of("llvm.experimental.deoptimize.isVoid"), Some(Intrinsic::Deoptimize));
        assert_eq!(of("llvm.memset.element.unordered.atomic.p0.i32"), Some(Intrinsic::Unknown));
        assert_eq!(of("memset"), None);
    }
}
