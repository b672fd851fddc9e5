//! Globals: variables, functions, aliases and ifuncs, as far as passes need to know them.

use std::sync::OnceLock;

use crate::keyword::keywords;
use crate::{AddressSpace, Align, Attributes, Constant, Ident, Intrinsic, Type};

crate::entity! {
    /// A [`Global`] of a module. See [`Module::global`](crate::Module::global).
    pub struct GlobalId;
}

keywords! {
    /// How a global is linked.
    pub enum Linkage {
        External = "external",
        Private = "private",
        Internal = "internal",
        AvailableExternally = "available_externally",
        LinkOnce = "linkonce",
        LinkOnceOdr = "linkonce_odr",
        Weak = "weak",
        WeakOdr = "weak_odr",
        Common = "common",
        Appending = "appending",
        ExternWeak = "extern_weak",
    }
}

impl Linkage {
    /// Whether the linker may choose another definition that behaves differently.
    pub fn is_interposable(self) -> bool {
        matches!(self, Self::LinkOnce | Self::Weak | Self::Common | Self::ExternWeak)
    }
}

/// Something with a name that starts with `@`.
#[derive(Clone, Debug)]
pub struct Global {
    name: Ident,
    intrinsic: Option<Intrinsic>,
    pub(crate) initializer: OnceLock<Option<Constant>>,
    /// The type of what it holds; a function type for a function.
    pub value_type: Type,
    /// What it is.
    pub kind: GlobalKind,
    /// How it is linked.
    pub linkage: Linkage,
    /// The address space of its address.
    pub address_space: AddressSpace,
    /// Whether it is `unnamed_addr` or `local_unnamed_addr`, and so may share its address.
    pub unnamed_addr: bool,
    /// Whether this module has its body or initializer.
    pub is_definition: bool,
    /// Whether it is a function whose definition has `!prof`, so that its weights were measured.
    pub has_profile: bool,
}

/// The kinds of [`Global`].
#[derive(Clone, Debug)]
pub enum GlobalKind {
    /// `global` or `constant`
    Variable(Variable),
    /// `define` or `declare`
    Function(Signature),
    /// `alias`. Its initializer is the aliasee.
    Alias,
    /// `ifunc`
    IFunc,
}

/// What is particular to a global variable.
#[derive(Clone, Copy, Debug, Default)]
pub struct Variable {
    /// Whether it is never written.
    pub is_constant: bool,
    /// Whether each thread has its own.
    pub is_thread_local: bool,
    /// Whether something outside may change it before the program starts.
    pub is_externally_initialized: bool,
    /// The stated alignment.
    pub align: Option<Align>,
}

/// The attributes of a function.
#[derive(Clone, Debug)]
pub struct Signature {
    /// Those of the function itself.
    pub function: Attributes,
    /// Those of its result.
    pub result: Attributes,
    /// Those of each parameter. Parameters past the end have none.
    pub params: Vec<Attributes>,
}

impl Default for Signature {
    fn default() -> Self {
        Self { function: Attributes::NONE, result: Attributes::NONE, params: Vec::new() }
    }
}

impl Global {
    /// An external declaration in address space 0.
    pub fn new(name: Ident, value_type: Type, kind: GlobalKind) -> Self {
        let is_function = matches!(kind, GlobalKind::Function(_));
        Self {
            intrinsic: name.as_bytes().filter(|_| is_function).and_then(Intrinsic::from_name),
            name,
            initializer: OnceLock::new(),
            value_type,
            kind,
            linkage: Linkage::External,
            address_space: AddressSpace(0),
            unnamed_addr: false,
            is_definition: false,
            has_profile: false,
        }
    }

    /// Makes it a definition with this initializer.
    pub fn with_initializer(self, initializer: Constant) -> Self {
        Self { initializer: Some(initializer).into(), is_definition: true, ..self }
    }

    /// Its name.
    #[inline]
    pub fn name(&self) -> &Ident {
        &self.name
    }

    /// The intrinsic that it is.
    #[inline]
    pub fn intrinsic(&self) -> Option<Intrinsic> {
        self.intrinsic
    }

    /// Its attributes, if it is a function.
    #[inline]
    pub fn signature(&self) -> Option<&Signature> {
        match &self.kind {
            GlobalKind::Function(signature) => Some(signature),
            _ => None,
        }
    }
}
