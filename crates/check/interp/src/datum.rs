//! The values that a run computes.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use gyre_ir::{Int, Layout, Module, Type};

use crate::Unsupported;
use crate::machine::Tag;
use crate::world::ObjectId;

/// The largest vector or aggregate that is held as one value, in bytes and in members.
const LARGEST_VALUE: u64 = 1 << 14;

/// A value at run time. It does not know its type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Datum {
    /// A scalar that is poison.
    Poison,
    /// An integer, or the bits of a float.
    Bits(Int),
    /// A scalar with at least one `undef` bit.
    Undef(Arc<Partial>),
    /// A pointer.
    Pointer(Pointer),
    /// The lanes of a vector, or the members of an aggregate.
    Members(Arc<[Datum]>),
}

/// Bits of which some may be `undef`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Partial {
    /// The bits that are certainly set.
    pub ones: Int,
    /// The bits that are `undef`. None of them is in `ones`.
    pub open: Int,
}

/// An address, with the object that it may reach.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Pointer {
    /// What `ptrtoint` gives.
    pub address: u64,
    /// `None` for one that was made from an integer, and so reaches whatever is at its address.
    pub(crate) object: Option<ObjectId>,
    /// The latest argument with claims that it is based on. Equality ignores this.
    pub(crate) tag: Option<Tag>,
}

impl PartialEq for Pointer {
    fn eq(&self, other: &Self) -> bool {
        (self.address, self.object) == (other.address, other.object)
    }
}

impl Hash for Pointer {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.address, self.object).hash(state);
    }
}

impl Pointer {
    /// `null`
    pub(crate) const NULL: Self = Self::at(0);

    pub(crate) const fn at(address: u64) -> Self {
        Self { address, object: None, tag: None }
    }

    pub(crate) fn in_object(object: ObjectId, address: u64) -> Self {
        Self { address, object: Some(object), tag: None }
    }

    pub(crate) fn plus(self, offset: u64) -> Self {
        Self { address: self.address.wrapping_add(offset), ..self }
    }
}

impl Datum {
    /// The bits of an integer or float that is fully defined.
    pub fn as_int(&self) -> Option<&Int> {
        match self {
            Self::Bits(bits) => Some(bits),
            _ => None,
        }
    }

    /// A pointer that is fully defined.
    pub(crate) fn as_pointer(&self) -> Option<Pointer> {
        match self {
            Self::Pointer(pointer) => Some(*pointer),
            _ => None,
        }
    }

    /// Whether no part of it is poison or `undef`.
    pub(crate) fn is_defined(&self) -> bool {
        match self {
            Self::Poison | Self::Undef(_) => false,
            Self::Bits(_) | Self::Pointer(_) => true,
            Self::Members(members) => members.iter().all(Self::is_defined),
        }
    }

    pub(crate) fn bool(value: bool) -> Self {
        Self::Bits(Int::from_bool(value))
    }

    pub(crate) fn undef(width: u32) -> Self {
        Partial { ones: Int::zero(width), open: Int::all_ones(width) }.into()
    }

    /// The members of a vector or aggregate; a scalar is its own only member.
    pub(crate) fn members(&self) -> &[Self] {
        match self {
            Self::Members(members) => members,
            scalar => std::slice::from_ref(scalar),
        }
    }

    /// The bits of a scalar that is not poison. A pointer's are its address, in `width` bits.
    pub(crate) fn partial(&self, width: u32) -> Option<Partial> {
        match self {
            Self::Bits(bits) => Some(Partial::exactly(bits.clone())),
            Self::Pointer(pointer) => Some(Partial::exactly(Int::new(width, pointer.address))),
            Self::Undef(partial) => Some(Partial::clone(partial)),
            Self::Poison | Self::Members(_) => None,
        }
    }

    /// The scalar of type `ty` that has these bits.
    pub(crate) fn from_bits(ty: Type, bits: Partial) -> Self {
        match Self::from(bits) {
            Self::Bits(bits) if ty.is_pointer() => Self::Pointer(Pointer::at(low_word(&bits))),
            other => other,
        }
    }

    /// A value of type `ty`. `scalar` is given the type and width of each scalar in turn.
    pub(crate) fn build(
        module: &Module,
        ty: Type,
        scalar: &mut dyn FnMut(Type, u32) -> Result<Self, Unsupported>,
    ) -> Result<Self, Unsupported> {
        let (types, layout) = (module.types(), layout_of(module)?);
        if types.compound(ty).is_none() {
            return scalar(ty, scalar_width(layout, ty));
        }
        let members = (0..member_count(module, ty)?).map(|index| {
            Self::build(module, types.member(ty, index).ok_or(Unsupported::Type)?, scalar)
        });
        members.collect::<Result<_, _>>().map(Self::Members)
    }

    pub(crate) fn poison(module: &Module, ty: Type) -> Result<Self, Unsupported> {
        Self::build(module, ty, &mut |_, _| Ok(Self::Poison))
    }
}

impl Partial {
    pub(crate) fn exactly(ones: Int) -> Self {
        Self { open: Int::zero(ones.width()), ones }
    }

    /// Moves or drops bits.
    pub(crate) fn map(&self, change: impl Fn(&Int) -> Int) -> Self {
        Self { ones: change(&self.ones), open: change(&self.open) }
    }

    /// Whether every value of `other` is one of its own.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        self.ones.width() == other.ones.width()
            && self.ones.xor(&other.ones).or(&other.open).and(&self.open.not()).is_zero()
    }
}

impl From<Partial> for Datum {
    fn from(bits: Partial) -> Self {
        if bits.open.is_zero() { Self::Bits(bits.ones) } else { Self::Undef(Arc::new(bits)) }
    }
}

impl From<Option<Int>> for Datum {
    /// No integer is poison.
    fn from(bits: Option<Int>) -> Self {
        bits.map_or(Self::Poison, Self::Bits)
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Poison => f.write_str("poison"),
            Self::Bits(bits) => bits.fmt(f),
            Self::Undef(bits) if bits.open.is_all_ones() => f.write_str("undef"),
            Self::Undef(bits) => write!(f, "{} with the bits of {} undef", bits.ones, bits.open),
            Self::Pointer(Pointer { address: 0, .. }) => f.write_str("null"),
            Self::Pointer(pointer) => write!(f, "{:#x}", pointer.address),
            Self::Members(members) => {
                let members: Vec<String> = members.iter().map(Self::to_string).collect();
                write!(f, "{{{}}}", members.join(", "))
            }
        }
    }
}

pub(crate) fn layout_of(module: &Module) -> Result<Layout<'_>, Unsupported> {
    module.layout().ok_or(Unsupported::Layout)
}

/// The bits in a scalar. A token or metadata, which holds nothing, counts as one.
pub(crate) fn scalar_width(layout: Layout, ty: Type) -> u32 {
    layout.size_in_bits(ty).map_or(1, |bits| bits as u32)
}

/// How many members a vector or aggregate has, unless it is too large or of no fixed size.
pub(crate) fn member_count(module: &Module, ty: Type) -> Result<u64, Unsupported> {
    let size = layout_of(module)?.store_size(ty).ok_or(Unsupported::Type)?;
    let count = module.types().member_count(ty);
    count.filter(|&count| count.max(size) <= LARGEST_VALUE).ok_or(Unsupported::Type)
}

/// The lowest 64 bits.
pub(crate) fn low_word(bits: &Int) -> u64 {
    bits.to_u64().unwrap_or_else(|| low_word(&bits.resize(64, gyre_ir::Signedness::Unsigned)))
}
