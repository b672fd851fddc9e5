//! Globals: variables, functions, aliases and ifuncs.

use std::sync::{Arc, OnceLock};

use crate::keyword::keywords;
use crate::{
    AddressSpace, Align, Attachment, Attributes, Constant, Ident, Intrinsic, Md, MdKind, Symbol,
    Type,
};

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
    /// Whether no other module can name the global.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Private | Self::Internal)
    }

    /// Whether a definition may be dropped when nothing in its module refers to it.
    pub fn is_discardable(self) -> bool {
        self.is_local()
            || matches!(self, Self::LinkOnce | Self::LinkOnceOdr | Self::AvailableExternally)
    }
}

keywords! {
    /// A visibility other than the default.
    pub enum Visibility {
        Hidden = "hidden",
        Protected = "protected",
    }
}

keywords! {
    /// How a global crosses the boundary of a DLL.
    pub enum DllStorage {
        Import = "dllimport",
        Export = "dllexport",
    }
}

keywords! {
    /// To whom the address of a global means nothing, so that it may be shared.
    pub enum UnnamedAddr {
        Local = "local_unnamed_addr",
        Global = "unnamed_addr",
    }
}

keywords! {
    /// A model of thread-local storage. The first is spelled as a bare `thread_local`.
    pub enum ThreadLocal {
        GeneralDynamic = "generaldynamic",
        LocalDynamic = "localdynamic",
        InitialExec = "initialexec",
        LocalExec = "localexec",
    }
}

/// Where the linker puts a global.
#[derive(Clone, Debug, Default)]
pub struct Placement {
    /// From `section "name"`.
    pub section: Option<Symbol>,
    /// From `partition "name"`.
    pub partition: Option<Symbol>,
    /// From `code_model "name"`.
    pub code_model: Option<Symbol>,
    /// The comdat, whose members the linker keeps or drops together.
    pub comdat: Option<Ident>,
    /// The alignment of a function, where it is not among the function's attributes.
    pub code_align: Option<Align>,
    /// Words such as `no_sanitize_address`.
    pub sanitizer_marks: Vec<&'static str>,
}

/// Something with a name that starts with `@`.
#[derive(Clone, Debug)]
pub struct Global {
    name: Ident,
    intrinsic: Option<Intrinsic>,
    pub(crate) initializer: OnceLock<Option<Box<Constant>>>,
    /// Whether the module lets the dynamic linker replace what is not `dso_local`.
    pub(crate) has_semantic_interposition: bool,
    pub(crate) state: State,
    /// The type of what it holds; a function type for a function.
    pub value_type: Type,
    /// What it is.
    pub kind: GlobalKind,
    /// How it is linked.
    pub linkage: Linkage,
    /// Whether it is marked `dso_local`.
    pub is_dso_local: bool,
    /// Its visibility, unless that is the default.
    pub visibility: Option<Visibility>,
    /// Its DLL storage class.
    pub dll_storage: Option<DllStorage>,
    /// Its model, if each thread has its own.
    pub thread_local: Option<ThreadLocal>,
    /// The address space of its address.
    pub address_space: AddressSpace,
    /// Whether it may share its address.
    pub unnamed_addr: Option<UnnamedAddr>,
    /// Where the linker puts it.
    pub placement: Placement,
    /// Its metadata, `!dbg` included.
    pub attachments: Vec<Attachment>,
    /// Whether this module has its body or initializer.
    pub is_definition: bool,
}

/// How one global refers to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mention {
    /// As the callee of a call.
    Call,
    /// In any other way.
    Address,
}

/// What has become of a global since it was added to its module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    AsAdded,
    Changed,
    Removed,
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
    /// Whether something outside may change it before the program starts.
    pub is_externally_initialized: bool,
    /// The stated alignment.
    pub align: Option<Align>,
    /// Its attributes, if it has any.
    pub attributes: Option<Attributes>,
}

/// The attributes of a function, and what else its header says of how it runs.
#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    /// Those of the function itself.
    pub function: Attributes,
    /// Those of its result.
    pub result: Attributes,
    /// Those of each parameter. Parameters past the end have none.
    pub params: Vec<Attributes>,
    /// The calling convention as it is spelled, such as `fastcc` or `cc 10`.
    pub convention: Option<Symbol>,
    /// The strategy in `gc "name"`.
    pub gc: Option<Symbol>,
    /// The function that decides what its landing pads catch.
    pub personality: Option<Arc<Constant>>,
    /// Data that stands before its entry.
    pub prefix: Option<Arc<Constant>>,
    /// Code that stands at its entry.
    pub prologue: Option<Arc<Constant>>,
}

impl Default for Signature {
    fn default() -> Self {
        Self {
            function: Attributes::NONE,
            result: Attributes::NONE,
            params: Vec::new(),
            convention: None,
            gc: None,
            personality: None,
            prefix: None,
            prologue: None,
        }
    }
}

impl Signature {
    /// The attributes of one parameter.
    #[inline]
    pub fn param(&self, index: usize) -> Attributes {
        self.params.get(index).copied().unwrap_or(Attributes::NONE)
    }

    /// Replaces the attributes of one parameter.
    pub fn set_param(&mut self, index: usize, attributes: Attributes) {
        self.params.resize(self.params.len().max(index + 1), Attributes::NONE);
        self.params[index] = attributes;
    }

    /// The personality, prefix and prologue, as far as it has them.
    pub fn constants(&self) -> impl Iterator<Item = &Constant> {
        [&self.personality, &self.prefix, &self.prologue].into_iter().filter_map(Option::as_deref)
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
            has_semantic_interposition: false,
            state: State::AsAdded,
            value_type,
            kind,
            linkage: Linkage::External,
            is_dso_local: false,
            visibility: None,
            dll_storage: None,
            thread_local: None,
            address_space: AddressSpace(0),
            unnamed_addr: None,
            placement: Placement::default(),
            attachments: Vec::new(),
            is_definition: false,
        }
    }

    /// Makes it a definition with this initializer.
    pub fn with_initializer(self, initializer: Constant) -> Self {
        Self { initializer: Some(Box::new(initializer)).into(), is_definition: true, ..self }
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

    /// The metadata of one kind on it.
    pub fn attachment(&self, kind: MdKind) -> Option<Md> {
        self.attachments.iter().find(|it| it.kind == kind).map(|it| it.node)
    }

    /// Whether a linker may choose another definition, which behaves differently.
    pub fn is_interposable(&self) -> bool {
        use Linkage::*;
        let is_bound_here =
            self.is_dso_local || self.linkage.is_local() || self.visibility.is_some();
        matches!(self.linkage, LinkOnce | Weak | Common | ExternWeak)
            || self.has_semantic_interposition && !is_bound_here
    }

    /// Whether this module's definition is the very one that will run.
    ///
    /// An `_odr` definition may be replaced by another compilation of the same source. That one may
    /// do what optimization has removed from this one, so nothing may be inferred from this one.
    pub fn has_exact_definition(&self) -> bool {
        use Linkage::*;
        self.is_definition
            && !self.is_interposable()
            && !matches!(self.linkage, LinkOnceOdr | WeakOdr | AvailableExternally)
    }

    /// Whether it has changed since it was added to its module.
    pub fn is_changed(&self) -> bool {
        self.state != State::AsAdded
    }

    /// Whether it has been removed from its module. Its id stays taken, and nothing else is left of it.
    pub fn is_removed(&self) -> bool {
        self.state == State::Removed
    }

    /// Drops its body or initializer, which another module has.
    pub fn make_declaration(&mut self) {
        (self.is_definition, self.linkage) = (false, Linkage::External);
        self.initializer = None.into();
        self.placement.comdat = None;
        if let GlobalKind::Function(signature) = &mut self.kind {
            self.attachments.clear();
            (signature.personality, signature.prefix, signature.prologue) = (None, None, None);
        }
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
