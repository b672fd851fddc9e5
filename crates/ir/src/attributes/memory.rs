//! What a call may do to memory, and to the pointers that it is given.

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

bitflags::bitflags! {
    /// What of a pointer may outlive a call.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Captured: u8 {
        /// `address_is_null`
        const ADDRESS_IS_NULL = 1;
        /// `address`
        const ADDRESS = 2 | Self::ADDRESS_IS_NULL.bits();
        /// `read_provenance`
        const READ_PROVENANCE = 4;
        /// `provenance`
        const PROVENANCE = 8 | Self::READ_PROVENANCE.bits();
    }
}

/// The argument of `captures(...)`. The default allows everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Captures {
    /// What the result may hold.
    pub result: Captured,
    /// What may be kept in any other way.
    pub other: Captured,
}

impl Default for Captures {
    fn default() -> Self {
        Self { result: Captured::all(), other: Captured::all() }
    }
}

impl Captures {
    /// `captures(none)`
    pub const NONE: Self = Self { result: Captured::empty(), other: Captured::empty() };

    /// What both allow.
    pub fn intersection(self, other: Self) -> Self {
        Self { result: self.result & other.result, other: self.other & other.other }
    }

    /// Whether memory may be accessed through a copy of the pointer once the call has returned.
    pub fn keeps_provenance(self) -> bool {
        (self.result | self.other).intersects(Captured::PROVENANCE)
    }
}
