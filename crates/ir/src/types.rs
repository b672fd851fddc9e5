//! Types. Scalars are encoded in their four-byte id; the rest are interned in [`Types`].

use std::borrow::{Borrow, Cow};
use std::num::NonZeroU32;
use std::sync::OnceLock;

use smallvec::SmallVec;

use crate::intern::Interner;
use crate::keyword::keywords;
use crate::layout::Shape;
use crate::{Ident, write_quoted};

/// A type. Two types of one module are the same exactly when they are `==`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(NonZeroU32);

/// The number in `addrspace(N)`, which is below 2^24.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct AddressSpace(pub u32);

keywords! {
    /// A floating-point format.
    pub enum FloatKind {
        Half = "half",
        BFloat = "bfloat",
        Float = "float",
        Double = "double",
        X86Fp80 = "x86_fp80",
        Fp128 = "fp128",
        PpcFp128 = "ppc_fp128",
    }
}

impl FloatKind {
    /// The number of bits in a value.
    pub const fn width(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::X86Fp80 => 80,
            Self::Fp128 | Self::PpcFp128 => 128,
        }
    }
}

// An integer type's id is its width. Each other family has a range of its own.
const POINTERS: u32 = 1 << 24;
const FLOATS: u32 = 2 << 24;
const UNITS: u32 = 3 << 24;
const COMPOUNDS: u32 = 4 << 24;
const UNIT_NAMES: [&str; 5] = ["void", "label", "metadata", "token", "x86_amx"];

impl Type {
    /// `void`
    pub const VOID: Self = Self::from_id(UNITS);
    /// `label`
    pub const LABEL: Self = Self::from_id(UNITS + 1);
    /// `metadata`
    pub const METADATA: Self = Self::from_id(UNITS + 2);
    /// `token`
    pub const TOKEN: Self = Self::from_id(UNITS + 3);
    /// `x86_amx`
    pub const X86_AMX: Self = Self::from_id(UNITS + 4);
    /// `i1`
    pub const I1: Self = Self::int(1);
    /// `i8`
    pub const I8: Self = Self::int(8);
    /// `i32`
    pub const I32: Self = Self::int(32);
    /// `i64`
    pub const I64: Self = Self::int(64);
    /// `ptr`
    pub const PTR: Self = Self::pointer(AddressSpace(0));
    /// The widest integer type that LLVM has.
    pub const MAX_INT_WIDTH: u32 = 1 << 23;

    #[inline]
    const fn from_id(id: u32) -> Self {
        Self(NonZeroU32::new(id).expect("an integer type has at least one bit"))
    }

    /// `iN`. Panics unless `width` is from 1 to [`Self::MAX_INT_WIDTH`].
    #[inline]
    pub const fn int(width: u32) -> Self {
        assert!(width <= Self::MAX_INT_WIDTH);
        Self::from_id(width)
    }

    /// `ptr addrspace(N)`
    #[inline]
    pub const fn pointer(space: AddressSpace) -> Self {
        assert!(space.0 < FLOATS - POINTERS);
        Self::from_id(POINTERS + space.0)
    }

    /// A floating-point type.
    #[inline]
    pub const fn float(kind: FloatKind) -> Self {
        Self::from_id(FLOATS + kind as u32)
    }

    /// The width, for an integer type.
    #[inline]
    pub fn int_width(self) -> Option<u32> {
        self.is_int().then_some(self.0.get())
    }

    /// The address space, for a pointer type.
    #[inline]
    pub fn address_space(self) -> Option<AddressSpace> {
        self.is_pointer().then(|| AddressSpace(self.0.get() - POINTERS))
    }

    /// The format, for a floating-point type.
    #[inline]
    pub fn float_kind(self) -> Option<FloatKind> {
        FloatKind::ALL.get(self.0.get().wrapping_sub(FLOATS) as usize).copied()
    }

    /// Whether this is an integer type, and not a vector of them.
    #[inline]
    pub fn is_int(self) -> bool {
        self.0.get() < POINTERS
    }

    /// Whether this is a pointer type, and not a vector of them.
    #[inline]
    pub fn is_pointer(self) -> bool {
        (POINTERS..FLOATS).contains(&self.0.get())
    }

    /// Whether this is a floating-point type, and not a vector of them.
    #[inline]
    pub fn is_float(self) -> bool {
        self.float_kind().is_some()
    }
}

/// A type that is made of other types, or has a name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Compound {
    /// `<4 x i32>` or `<vscale x 4 x i32>`
    Vector {
        /// The type of each lane.
        element: Type,
        /// The number of lanes, before scaling.
        len: u32,
        /// Whether `len` is multiplied by `vscale`.
        scalable: bool,
    },
    /// `[4 x i32]`
    Array {
        /// The type of each element.
        element: Type,
        /// The number of elements.
        len: u64,
    },
    /// `{ i32, ptr }`
    Struct(StructType),
    /// `%struct.node`, whose fields are given by [`Types::define_struct`].
    Named(Ident),
    /// `i32 (ptr, ...)`
    Function(FunctionType),
    /// `target("name", i32, 1)`
    Target {
        /// The name, with escapes decoded.
        name: Box<[u8]>,
        /// The type parameters.
        types: Box<[Type]>,
        /// The integer parameters.
        ints: Box<[u32]>,
    },
}

/// The body of a struct type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StructType {
    /// The fields, in order.
    pub fields: SmallVec<[Type; 6]>,
    /// Whether the fields have no padding between them.
    pub packed: bool,
}

/// The type of a function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionType {
    /// What it returns.
    pub result: Type,
    /// Its fixed parameters.
    pub params: SmallVec<[Type; 8]>,
    /// Whether more arguments may follow.
    pub variadic: bool,
}

pub(crate) struct Entry {
    compound: Compound,
    body: OnceLock<StructType>,
    spelling: OnceLock<Box<str>>,
    pub(crate) shape: OnceLock<Option<Shape>>,
}

impl Borrow<Compound> for Entry {
    fn borrow(&self) -> &Compound {
        &self.compound
    }
}

/// The compound types of a module. Any thread may add to it.
///
/// Queries recurse into nested types, so whoever defines them bounds their depth and rules out
/// a struct that contains itself.
#[derive(Default)]
pub struct Types {
    entries: Interner<Entry>,
}

impl Types {
    /// The id of a compound type.
    #[inline]
    pub fn intern(&self, compound: &Compound) -> Type {
        let index = self.entries.intern(compound, || Entry {
            compound: compound.clone(),
            body: OnceLock::new(),
            spelling: OnceLock::new(),
            shape: OnceLock::new(),
        });
        Type::from_id(COMPOUNDS + index as u32)
    }

    /// The unpacked literal struct of these fields.
    pub fn tuple(&self, fields: &[Type]) -> Type {
        self.intern(&Compound::Struct(StructType { fields: fields.into(), packed: false }))
    }

    /// The type of a function that is not variadic.
    pub fn function(&self, result: Type, params: &[Type]) -> Type {
        let params = params.into();
        self.intern(&Compound::Function(FunctionType { result, params, variadic: false }))
    }

    /// The type of a function that takes any arguments after `params`.
    pub fn variadic_function(&self, result: Type, params: &[Type]) -> Type {
        let params = params.into();
        self.intern(&Compound::Function(FunctionType { result, params, variadic: true }))
    }

    /// Gives a named struct its fields, and returns whether it had none before.
    pub fn define_struct(&self, name: Ident, body: StructType) -> bool {
        let ty = self.intern(&Compound::Named(name));
        self.entry(ty).is_some_and(|entry| entry.body.set(body).is_ok())
    }

    /// Each named struct, sorted by name, with its body as a literal struct unless it is opaque.
    pub fn named_structs(&self) -> Vec<(&Ident, Option<Type>)> {
        let named = self.entries.iter().filter_map(|(_, entry)| match &entry.compound {
            Compound::Named(name) => Some((name, entry.body.get().cloned().map(Compound::Struct))),
            _ => None,
        });
        let mut structs: Vec<_> = named.collect();
        structs.sort_by_key(|entry| entry.0);
        structs.into_iter().map(|(name, body)| (name, body.map(|it| self.intern(&it)))).collect()
    }

    #[inline]
    pub(crate) fn entry(&self, ty: Type) -> Option<&Entry> {
        ty.0.get().checked_sub(COMPOUNDS).map(|index| self.entries.get(index as usize))
    }

    /// What `ty` is made of, unless it is a scalar.
    #[inline]
    pub fn compound(&self, ty: Type) -> Option<&Compound> {
        self.entry(ty).map(|entry| &entry.compound)
    }

    /// The body of a literal struct, or of a named one that is not opaque.
    #[inline]
    pub fn as_struct(&self, ty: Type) -> Option<&StructType> {
        let entry = self.entry(ty)?;
        match &entry.compound {
            Compound::Struct(body) => Some(body),
            _ => entry.body.get(),
        }
    }

    /// The parts of a function type.
    #[inline]
    pub fn as_function(&self, ty: Type) -> Option<&FunctionType> {
        match self.compound(ty)? {
            Compound::Function(function) => Some(function),
            _ => None,
        }
    }

    /// Whether `ty` is a vector, scalable or not.
    #[inline]
    pub fn is_vector(&self, ty: Type) -> bool {
        matches!(self.compound(ty), Some(Compound::Vector { .. }))
    }

    /// The element of a vector type; any other type itself.
    #[inline]
    pub fn scalar(&self, ty: Type) -> Type {
        match self.compound(ty) {
            Some(Compound::Vector { element, .. }) => *element,
            _ => ty,
        }
    }

    /// `scalar`, or a vector of it with the lanes of `shape` if that is a vector.
    #[inline]
    pub fn with_scalar(&self, shape: Type, scalar: Type) -> Type {
        match self.compound(shape) {
            Some(&Compound::Vector { len, scalable, .. }) => {
                self.intern(&Compound::Vector { element: scalar, len, scalable })
            }
            _ => scalar,
        }
    }

    /// How many members a struct, an array or a fixed vector has.
    pub fn member_count(&self, ty: Type) -> Option<u64> {
        match self.compound(ty)? {
            Compound::Vector { len, scalable: false, .. } => Some(u64::from(*len)),
            Compound::Array { len, .. } => Some(*len),
            _ => self.as_struct(ty).map(|body| body.fields.len() as u64),
        }
    }

    /// The type of a struct's field, or of any element of an array or vector.
    #[inline]
    pub fn member(&self, ty: Type, index: u64) -> Option<Type> {
        match self.compound(ty)? {
            Compound::Vector { element, .. } | Compound::Array { element, .. } => Some(*element),
            _ => self.as_struct(ty)?.fields.get(usize::try_from(index).ok()?).copied(),
        }
    }

    /// How assembly spells `ty`. Only an unusual integer or pointer type allocates each time.
    #[inline]
    pub fn spelling(&self, ty: Type) -> Cow<'_, str> {
        Cow::Borrowed(match ty {
            Type::PTR => "ptr",
            Type::I32 => "i32",
            Type::I64 => "i64",
            Type::I8 => "i8",
            Type::I1 => "i1",
            _ => return self.rare_spelling(ty),
        })
    }

    fn rare_spelling(&self, ty: Type) -> Cow<'_, str> {
        if let Some(entry) = self.entry(ty) {
            return Cow::Borrowed(
                entry.spelling.get_or_init(|| self.spell(&entry.compound).into()),
            );
        }
        match (ty.int_width(), ty.address_space(), ty.float_kind()) {
            (Some(16), ..) => "i16".into(),
            (Some(128), ..) => "i128".into(),
            (Some(width), ..) => format!("i{width}").into(),
            (_, Some(space), _) => format!("ptr addrspace({})", space.0).into(),
            (.., Some(kind)) => kind.keyword().into(),
            _ => UNIT_NAMES[(ty.0.get() - UNITS) as usize].into(),
        }
    }

    fn spell(&self, compound: &Compound) -> String {
        let list = |types: &[Type]| types.iter().map(|&ty| self.spelling(ty)).collect::<Vec<_>>();
        match compound {
            Compound::Vector { element, len, scalable } => {
                let scale = if *scalable { "vscale x " } else { "" };
                format!("<{scale}{len} x {}>", self.spelling(*element))
            }
            Compound::Array { element, len } => format!("[{len} x {}]", self.spelling(*element)),
            Compound::Struct(StructType { fields, packed }) => {
                let (open, close) = if *packed { ("<{", "}>") } else { ("{", "}") };
                let space = if fields.is_empty() { "" } else { " " };
                format!("{open}{space}{}{space}{close}", list(fields).join(", "))
            }
            Compound::Named(name) => format!("%{name}"),
            Compound::Function(FunctionType { result, params, variadic }) => {
                let mut params = list(params);
                params.extend(variadic.then_some("...".into()));
                format!("{} ({})", self.spelling(*result), params.join(", "))
            }
            Compound::Target { name, types, ints } => {
                let mut quoted = Vec::new();
                write_quoted(name, &mut quoted);
                let mut parts = vec![String::from_utf8_lossy(&quoted)];
                parts.extend(list(types));
                parts.extend(ints.iter().map(|int| int.to_string().into()));
                format!("target({})", parts.join(", "))
            }
        }
    }
}
