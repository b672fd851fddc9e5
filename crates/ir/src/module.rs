//! What the functions of one module share.

use std::borrow::Borrow;
use std::sync::atomic::{AtomicBool, Ordering};

use hashbrown::HashTable;

use crate::entity::Entity;
use crate::hash::{hash_bytes, hash_of};
use crate::intern::Interner;
use crate::{
    AttributeSet, Attributes, CallSite, CallSiteId, Constant, ConstantKind, DataLayout, Function,
    Global, GlobalId, GlobalKind, Ident, Indices, Intrinsic, Layout, Md, MdNode, Signature, Type,
    Types,
};

crate::entity! {
    /// An interned string. See [`Module::symbol_text`].
    pub struct Symbol;
}

/// Decodes the parts of a module that were left as text.
pub trait Decoder: Send + Sync {
    /// The numbered or inline node behind `md`; `None` if that is no node.
    fn node(&self, module: &Module, md: Md) -> Option<MdNode>;
    /// The initializer of a variable, or the target of an alias.
    fn initializer(&self, module: &Module, global: GlobalId) -> Option<Constant>;
    /// One more than the greatest number of a node; zero if there is none.
    fn first_free_node(&self) -> u32 {
        0
    }
}

/// Gives out the bodies of a module's functions, which the [`Module`] itself does not hold.
pub trait Bodies<'m> {
    /// The body of `global`, if it has a valid one.
    fn body(&self, global: GlobalId) -> Option<Function<'m>>;
}

impl<'m> Bodies<'m> for Vec<Function<'m>> {
    fn body(&self, global: GlobalId) -> Option<Function<'m>> {
        self.iter().find(|function| function.id() == global).cloned()
    }
}

/// An intrinsic that the input does not declare.
struct LateGlobal {
    global: Global,
    needs_declaration: AtomicBool,
}

impl Borrow<Ident> for LateGlobal {
    fn borrow(&self) -> &Ident {
        self.global.name()
    }
}

/// A module without its function bodies.
///
/// It is set up through `&mut` methods, and then shared by every thread. The ids that `&self`
/// methods intern depend on how threads interleave: never order output by one.
pub struct Module {
    types: Types,
    symbols: Interner<Box<[u8]>>,
    attributes: Interner<AttributeSet>,
    call_sites: Interner<CallSite>,
    indices: Interner<Box<[u32]>>,
    globals: Vec<Global>,
    globals_by_name: HashTable<GlobalId>,
    late_globals: Interner<LateGlobal>,
    /// For each [`Intrinsic`], whether some global is one.
    intrinsics: [AtomicBool; Intrinsic::Unknown as usize + 1],
    triple: String,
    data_layout: Option<DataLayout>,
    decoder: Option<Box<dyn Decoder>>,
}

impl Default for Module {
    fn default() -> Self {
        let module = Self {
            types: Types::default(),
            symbols: Interner::default(),
            attributes: Interner::default(),
            call_sites: Interner::default(),
            indices: Interner::default(),
            globals: Vec::new(),
            globals_by_name: HashTable::new(),
            late_globals: Interner::default(),
            intrinsics: std::array::from_fn(|_| AtomicBool::new(false)),
            triple: String::new(),
            data_layout: Some(DataLayout::default()),
            decoder: None,
        };
        module.intern_attributes(&AttributeSet::default());
        module
    }
}

/// Setting up.
impl Module {
    /// Sets the target, before any layout is asked for. Without `layout`, the triple implies one.
    pub fn set_target(&mut self, triple: &str, layout: Option<DataLayout>) {
        self.data_layout = layout.or_else(|| DataLayout::of_triple(triple));
        triple.clone_into(&mut self.triple);
    }

    /// Sets who decodes metadata and initializers.
    pub fn set_decoder(&mut self, decoder: Box<dyn Decoder>) {
        self.decoder = Some(decoder);
    }

    /// Adds a global, unless its name is taken. Panics once an undeclared intrinsic has an id.
    pub fn add_global(&mut self, global: Global) -> Option<GlobalId> {
        assert!(self.late_globals.iter().next().is_none(), "globals are added before bodies");
        if self.find_global(global.name()).is_some() {
            return None;
        }
        let id = GlobalId::from_index(self.globals.len());
        self.note_intrinsic(&global);
        self.globals.push(global);
        let hash = |id: &GlobalId| hash_ident(self.globals[id.index()].name());
        self.globals_by_name.insert_unique(hash(&id), id, hash);
        Some(id)
    }
}

/// The target.
impl Module {
    /// The target triple; empty if there is none.
    pub fn triple(&self) -> &str {
        &self.triple
    }

    /// The data layout, unless the module states none and its triple is unknown.
    pub fn data_layout(&self) -> Option<&DataLayout> {
        self.data_layout.as_ref()
    }

    /// Sizes and offsets. Where this is `None`, whatever needs them must be refused.
    #[inline]
    pub fn layout(&self) -> Option<Layout<'_>> {
        Some(Layout { data: self.data_layout.as_ref()?, types: &self.types })
    }
}

/// Globals and metadata.
impl Module {
    /// The globals that were added with [`Self::add_global`], in that order.
    pub fn global_ids(&self) -> impl ExactSizeIterator<Item = GlobalId> + use<> {
        (0..self.globals.len()).map(GlobalId::from_index)
    }

    /// The global behind an id.
    #[inline]
    pub fn global(&self, id: GlobalId) -> &Global {
        match self.globals.get(id.index()) {
            Some(global) => global,
            None => &self.late_globals.get(id.index() - self.globals.len()).global,
        }
    }

    /// The global that was added under this name or number.
    pub fn find_global(&self, name: &Ident) -> Option<GlobalId> {
        self.globals_by_name.find(hash_ident(name), |&id| self.global(id).name() == name).copied()
    }

    /// The global that was added under this name.
    #[inline]
    pub fn find_named(&self, name: &[u8]) -> Option<GlobalId> {
        let has_name = |&id: &GlobalId| self.global(id).name().as_bytes() == Some(name);
        self.globals_by_name.find(hash_bytes(name), has_name).copied()
    }

    /// The address of a global, as a constant.
    #[inline]
    pub fn address_of(&self, id: GlobalId) -> Constant {
        Constant {
            ty: Type::pointer(self.global(id).address_space),
            kind: ConstantKind::Global(id),
        }
    }

    /// An id for an intrinsic that the input calls without declaring it, as LLVM allows.
    ///
    /// A name without its type suffix may be called with several types, so trust the call's type
    /// and not the global's.
    pub fn implied_intrinsic(&self, name: &Ident, function_type: Type) -> GlobalId {
        let index = self.late_globals.intern(name, || {
            let kind = GlobalKind::Function(Signature::default());
            let mut global = Global::new(name.clone(), function_type, kind);
            global.address_space =
                self.data_layout().map(DataLayout::program_space).unwrap_or_default();
            self.note_intrinsic(&global);
            LateGlobal { global, needs_declaration: AtomicBool::new(false) }
        });
        GlobalId::from_index(self.globals.len() + index)
    }

    /// The intrinsic of this full name, for a pass to call. The output declares it if the input does not.
    pub fn declare_intrinsic(&self, name: &str, function_type: Type) -> GlobalId {
        self.find_named(name.as_bytes()).unwrap_or_else(|| {
            let id = self.implied_intrinsic(&name.into(), function_type);
            let late = self.late_globals.get(id.index() - self.globals.len());
            late.needs_declaration.store(true, Ordering::Relaxed);
            id
        })
    }

    /// False if no function that has been read so far can call `intrinsic`. Use it only to skip a search.
    pub fn may_call(&self, intrinsic: Intrinsic) -> bool {
        self.intrinsics[intrinsic as usize].load(Ordering::Relaxed)
    }

    fn note_intrinsic(&self, global: &Global) {
        if let Some(intrinsic) = global.intrinsic() {
            self.intrinsics[intrinsic as usize].store(true, Ordering::Relaxed);
        }
    }

    /// The declarations that [`Self::declare_intrinsic`] has added, sorted by name.
    pub fn added_declarations(&self) -> Vec<&Global> {
        let late = self.late_globals.iter().map(|(_, late)| late);
        let needed = late.filter(|late| late.needs_declaration.load(Ordering::Relaxed));
        let mut globals: Vec<&Global> = needed.map(|late| &late.global).collect();
        globals.sort_by_key(|global| global.name());
        globals
    }

    /// The initializer of a variable or the target of an alias, decoded on first use.
    pub fn initializer(&self, id: GlobalId) -> Option<&Constant> {
        let decode = || self.decoder.as_ref()?.initializer(self, id);
        self.global(id).initializer.get_or_init(decode).as_ref()
    }

    /// What a variable holds throughout every run, if that is certain.
    pub fn constant_contents(&self, id: GlobalId) -> Option<&Constant> {
        let global = self.global(id);
        let GlobalKind::Variable(variable) = global.kind else { return None };
        let may_differ = variable.is_externally_initialized || global.linkage.is_interposable();
        (variable.is_constant && !may_differ).then(|| self.initializer(id))?
    }

    /// Decodes a numbered or inline node. Nothing is cached.
    pub fn node(&self, md: Md) -> Option<MdNode> {
        self.decoder.as_ref()?.node(self, md)
    }

    /// The number from which fresh nodes are counted on output.
    pub fn first_free_node(&self) -> u32 {
        self.decoder.as_ref().map_or(0, |decoder| decoder.first_free_node())
    }
}

/// Interning.
impl Module {
    /// The compound types.
    #[inline]
    pub fn types(&self) -> &Types {
        &self.types
    }

    /// Interns a string.
    #[inline]
    pub fn symbol(&self, text: &[u8]) -> Symbol {
        Symbol::from_index(self.symbols.intern(text, || text.into()))
    }

    /// The string behind a symbol.
    #[inline]
    pub fn symbol_text(&self, symbol: Symbol) -> &[u8] {
        self.symbols.get(symbol.index())
    }

    /// Interns a set of attributes.
    pub fn intern_attributes(&self, set: &AttributeSet) -> Attributes {
        Attributes::from_index(self.attributes.intern(set, || set.clone()))
    }

    /// The set behind an id.
    #[inline]
    pub fn attributes(&self, id: Attributes) -> &AttributeSet {
        self.attributes.get(id.index())
    }

    /// Interns a call site.
    #[inline]
    pub fn intern_call_site(&self, site: &CallSite) -> CallSiteId {
        CallSiteId::from_index(self.call_sites.intern(site, || site.clone()))
    }

    /// The call site behind an id.
    #[inline]
    pub fn call_site(&self, id: CallSiteId) -> &CallSite {
        self.call_sites.get(id.index())
    }

    /// Interns the path of an `extractvalue` or `insertvalue`.
    pub fn intern_indices(&self, path: &[u32]) -> Indices {
        Indices::from_index(self.indices.intern(path, || path.into()))
    }

    /// The path behind an id.
    #[inline]
    pub fn indices(&self, id: Indices) -> &[u32] {
        self.indices.get(id.index())
    }
}

fn hash_ident(name: &Ident) -> u64 {
    match name {
        Ident::Named(name) => hash_bytes(name),
        Ident::Numbered(number) => hash_of(number),
    }
}
