//! Attributes: their text, which is carried along whole, and the facts that passes read from it.

use crate::keyword::keywords;
use crate::{Align, Int, Type};

crate::entity! {
    /// An interned [`AttributeSet`]. See [`Module::attributes`](crate::Module::attributes).
    pub struct Attributes;
}

impl Attributes {
    /// The empty set, which every module interns first.
    pub const NONE: Self = Self(std::num::NonZeroU32::MIN);
}

keywords! {
    /// An attribute whose presence some part of Gyre asks about.
    pub enum Attribute {
        AlwaysInline = "alwaysinline",
        ByVal = "byval",
        Cold = "cold",
        Convergent = "convergent",
        DeadOnUnwind = "dead_on_unwind",
        ImmArg = "immarg",
        InAlloca = "inalloca",
        MinSize = "minsize",
        MustProgress = "mustprogress",
        Naked = "naked",
        NoAlias = "noalias",
        NoBuiltin = "nobuiltin",
        NoCapture = "nocapture",
        NoDuplicate = "noduplicate",
        NoFpClass = "nofpclass",
        NoFree = "nofree",
        NoInline = "noinline",
        NoMerge = "nomerge",
        NonNull = "nonnull",
        NoReturn = "noreturn",
        NoSync = "nosync",
        NoUndef = "noundef",
        NoUnwind = "nounwind",
        NullPointerIsValid = "null_pointer_is_valid",
        OptNone = "optnone",
        OptSize = "optsize",
        Preallocated = "preallocated",
        PresplitCoroutine = "presplitcoroutine",
        ReadNone = "readnone",
        ReadOnly = "readonly",
        Returned = "returned",
        ReturnsTwice = "returns_twice",
        Speculatable = "speculatable",
        StrictFp = "strictfp",
        StructRet = "sret",
        SwiftError = "swifterror",
        WillReturn = "willreturn",
        Writable = "writable",
        WriteOnly = "writeonly",
    }
}

/// The attributes of a function, a result or one parameter, with groups (`#0`) resolved.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct AttributeSet {
    /// The set as it is printed, such as `noundef align 8` or `#3`.
    pub text: Box<[u8]>,
    /// One bit for each [`Attribute`].
    present: u64,
    /// What a function may touch, from `memory(...)` and the older keywords.
    pub memory: MemoryEffects,
    /// From `align N`.
    pub align: Option<Align>,
    /// From `dereferenceable(N)`.
    pub dereferenceable: u64,
    /// From `dereferenceable_or_null(N)`.
    pub dereferenceable_or_null: u64,
    /// From `range(iN start, end)`: half-open, and it may wrap.
    pub range: Option<(Int, Int)>,
    /// The type in `byval(T)`, `sret(T)` and their like.
    pub pointee: Option<Type>,
    /// Whether a `"denormal-fp-math"` attribute asks for anything but IEEE's treatment.
    pub flushes_denormals: bool,
}

impl AttributeSet {
    /// A set of attributes that take no argument, with its text.
    pub fn of(attributes: &[Attribute]) -> Self {
        let words: Vec<&str> = attributes.iter().map(|attribute| attribute.keyword()).collect();
        let mut set = Self { text: words.join(" ").into_bytes().into(), ..Self::default() };
        attributes.iter().for_each(|&attribute| set.note(attribute));
        set
    }

    /// Whether `attribute` is present. `captures(none)` counts as [`Attribute::NoCapture`].
    #[inline]
    pub fn has(&self, attribute: Attribute) -> bool {
        self.present >> attribute as u32 & 1 == 1
    }

    /// Records that the text holds `attribute`.
    pub fn note(&mut self, attribute: Attribute) {
        self.present |= 1 << attribute as u32;
    }
}

bitflags::bitflags! {
    /// The ways in which some memory may be accessed.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct ModRef: u8 {
        /// It may be read.
        const READ = 1;
        /// It may be written.
        const WRITE = 2;
    }
}

/// What a call may do to each kind of memory. The default allows everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemoryEffects {
    /// Memory reached through pointer arguments.
    pub arguments: ModRef,
    /// Memory that the module cannot name, target state included.
    pub inaccessible: ModRef,
    /// Everything else, `errno` included.
    pub other: ModRef,
}

impl Default for MemoryEffects {
    fn default() -> Self {
        Self::everywhere(ModRef::all())
    }
}

impl MemoryEffects {
    /// `memory(none)`
    pub const NONE: Self = Self::everywhere(ModRef::empty());

    /// The same access to every kind of memory.
    pub const fn everywhere(access: ModRef) -> Self {
        Self { arguments: access, inaccessible: access, other: access }
    }

    /// What may be done to any memory at all.
    #[inline]
    pub fn overall(self) -> ModRef {
        self.arguments | self.inaccessible | self.other
    }

    /// What both allow.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        self.zip(other, ModRef::intersection)
    }

    /// What either allows.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        self.zip(other, ModRef::union)
    }

    #[inline]
    fn zip(self, other: Self, combine: impl Fn(ModRef, ModRef) -> ModRef) -> Self {
        Self {
            arguments: combine(self.arguments, other.arguments),
            inaccessible: combine(self.inaccessible, other.inaccessible),
            other: combine(self.other, other.other),
        }
    }
}
