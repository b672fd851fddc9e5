//! What the functions of one module share.

use std::borrow::{Borrow, Cow};
use std::num::NonZeroU8;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use hashbrown::HashTable;

use crate::decoded::Decoded;
use crate::entity::Entity;
use crate::global::State;
use crate::hash::{Set, hash_bytes, hash_of};
use crate::intern::Interner;
use crate::{
    AttributeSet, Attributes, CallSite, CallSiteId, Constant, ConstantKind, DataLayout, Function,
    Global, GlobalId, GlobalKind, Ident, Indices, Intrinsic, Layout, Linkage, Md, MdNode,
    Signature, SyncScope, Type, Types, UnnamedAddr, Variable,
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
    /// One more than the greatest number of an attribute group; zero if there is none.
    fn first_free_group(&self) -> u32 {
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

/// An intrinsic that the input does not declare, or a table that a pass has made.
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
    tables: Arc<Tables>,
    /// A fork shares each of these until it changes it.
    globals: Vec<Arc<Global>>,
    globals_by_name: Arc<HashTable<GlobalId>>,
    /// For each global, its place in a bottom-up run; empty outside one.
    ranks: Vec<Ranked>,
    /// What stands for every global that has been removed.
    removed: Option<Arc<Global>>,
    triple: String,
    data_layout: Option<DataLayout>,
    decoder: Option<Arc<dyn Decoder>>,
    forks: Forks,
}

struct Ranked {
    rank: u32,
    /// The final signature, where that is not the declared one.
    published: OnceLock<Option<Box<Signature>>>,
}

/// Keeps [forks](Module::fork) alive for the bodies that belong to them.
#[derive(Default)]
pub struct Forks(Box<boxcar::Vec<Module>>);

impl Forks {
    /// Takes over a module for as long as it lives itself.
    pub fn keep(&self, fork: Module) -> &Module {
        &self.0[self.0.push(fork)]
    }
}

/// What only grows, and so is common to a module and its forks.
struct Tables {
    types: Types,
    symbols: Interner<Box<[u8]>>,
    attributes: Interner<AttributeSet>,
    call_sites: Interner<CallSite>,
    indices: Interner<Box<[u32]>>,
    sync_scopes: Interner<Symbol>,
    decoded: Decoded,
    late_globals: Interner<LateGlobal>,
    /// For each [`Intrinsic`], whether some global is one.
    intrinsics: [AtomicBool; Intrinsic::Unknown as usize + 1],
    named_by_metadata: Mutex<Set<GlobalId>>,
}

impl Default for Module {
    fn default() -> Self {
        let tables = Tables {
            types: Types::default(),
            symbols: Interner::default(),
            attributes: Interner::default(),
            call_sites: Interner::default(),
            indices: Interner::default(),
            sync_scopes: Interner::default(),
            decoded: Decoded::default(),
            late_globals: Interner::default(),
            intrinsics: std::array::from_fn(|_| AtomicBool::new(false)),
            named_by_metadata: Mutex::default(),
        };
        let module = Self {
            tables: Arc::new(tables),
            globals: Vec::new(),
            globals_by_name: Arc::default(),
            ranks: Vec::new(),
            removed: None,
            triple: String::new(),
            data_layout: Some(DataLayout::default()),
            decoder: None,
            forks: Forks::default(),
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
        self.decoder = Some(decoder.into());
    }

    /// Lets the dynamic linker replace each global so far that is not `dso_local`, as the module
    /// flag `SemanticInterposition` does.
    pub fn allow_interposition(&mut self) {
        for global in &mut self.globals {
            Arc::make_mut(global).has_semantic_interposition = true;
        }
    }

    /// A global, for filling in what could not be known when it was added.
    pub fn complete_global(&mut self, id: GlobalId) -> &mut Global {
        Arc::make_mut(&mut self.globals[id.index()])
    }

    /// Adds an external function with no attributes, unless its name is taken.
    pub fn add_function(&mut self, name: &str, result: Type, params: &[Type]) -> Option<GlobalId> {
        let ty = self.types().function(result, params);
        self.add_global(Global::new(name.into(), ty, GlobalKind::Function(Signature::default())))
    }

    /// Adds a global, unless its name is taken. Panics once an undeclared intrinsic has an id.
    pub fn add_global(&mut self, global: Global) -> Option<GlobalId> {
        assert!(
            self.tables.late_globals.iter().next().is_none(),
            "globals are added before bodies"
        );
        if self.find_global(global.name()).is_some() {
            return None;
        }
        let id = GlobalId::from_index(self.globals.len());
        self.note_intrinsic(&global);
        self.globals.push(Arc::new(global));
        let hash = |id: &GlobalId| hash_ident(self.globals[id.index()].name());
        Arc::make_mut(&mut self.globals_by_name).insert_unique(hash(&id), id, hash);
        Some(id)
    }
}

/// Changing globals while bodies exist.
impl Module {
    /// A module whose globals can change without changing this one's. Every id means the same in
    /// both, so a body can [move](Function::move_to) from one to the other.
    pub fn fork(&self) -> Self {
        Self {
            tables: Arc::clone(&self.tables),
            globals: self.globals.clone(),
            ranks: Vec::new(),
            removed: None,
            globals_by_name: self.globals_by_name.clone(),
            triple: self.triple.clone(),
            data_layout: self.data_layout.clone(),
            decoder: self.decoder.clone(),
            forks: Forks::default(),
        }
    }

    /// A place for forks that are to live as long as this module.
    pub fn forks(&self) -> &Forks {
        &self.forks
    }

    /// Whether one of the two is a [fork](Self::fork) of the other, or both are of a third.
    pub fn shares_ids_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.tables, &other.tables)
    }

    /// A global that was added with [`Self::add_global`], to change.
    pub fn global_mut(&mut self, id: GlobalId) -> &mut Global {
        let global = self.complete_global(id);
        global.state = State::Changed;
        global
    }

    /// Removes a global, to which nothing that stays may refer.
    pub fn remove_global(&mut self, id: GlobalId) {
        let removed = self.removed.get_or_insert_with(|| {
            let mut global = Global::new(Ident::Numbered(u32::MAX), Type::VOID, GlobalKind::Alias);
            global.state = State::Removed;
            Arc::new(global)
        });
        self.globals[id.index()] = Arc::clone(removed);
    }

    /// Starts a bottom-up run over the functions of `order`.
    ///
    /// A body sees the [published](Self::publish) signature of each function that is earlier, and
    /// waits for it if need be. Of any other it sees the declared one. So what a body sees never
    /// depends on which thread was faster.
    pub fn rank(&mut self, order: &[GlobalId]) {
        let unranked = |_| Ranked { rank: u32::MAX, published: OnceLock::new() };
        self.ranks = self.global_ids().map(unranked).collect();
        for (rank, id) in (0..).zip(order) {
            self.ranks[id.index()].rank = rank;
        }
    }

    /// States the final signature of a ranked function, or that it is the declared one.
    pub fn publish(&self, id: GlobalId, signature: Option<Signature>) {
        _ = self.ranks[id.index()].published.set(signature.map(Box::new));
    }

    /// The place of a function in the bottom-up run, if there is one.
    #[inline]
    pub(crate) fn rank_of(&self, id: GlobalId) -> Option<u32> {
        self.ranks.get(id.index()).map(|it| it.rank).filter(|&rank| rank != u32::MAX)
    }

    /// The signature of a function, for a body of this rank.
    #[inline]
    pub(crate) fn signature_seen_from(&self, rank: u32, id: GlobalId) -> Option<&Signature> {
        let earlier = self.ranks.get(id.index()).filter(|it| it.rank < rank);
        earlier
            .and_then(|it| it.published.wait().as_deref())
            .or_else(|| self.global(id).signature())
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
        Some(Layout { data: self.data_layout.as_ref()?, types: &self.tables.types })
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
            None => &self.tables.late_globals.get(id.index() - self.globals.len()).global,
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
        self.late_intrinsic(name, function_type, None)
    }

    fn late_intrinsic(
        &self,
        name: &Ident,
        function_type: Type,
        convention: Option<Symbol>,
    ) -> GlobalId {
        let index = self.tables.late_globals.intern(name, || {
            let kind = GlobalKind::Function(Signature { convention, ..Signature::default() });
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
        self.declare_intrinsic_with(name, function_type, None)
    }

    /// [`Self::declare_intrinsic`] with a calling convention.
    pub fn declare_intrinsic_with(
        &self,
        name: &str,
        function_type: Type,
        convention: Option<Symbol>,
    ) -> GlobalId {
        self.find_named(name.as_bytes()).unwrap_or_else(|| {
            let id = self.late_intrinsic(&name.into(), function_type, convention);
            let late = self.tables.late_globals.get(id.index() - self.globals.len());
            late.needs_declaration.store(true, Ordering::Relaxed);
            id
        })
    }

    /// A private constant that holds `contents`, for a pass to read from.
    ///
    /// Its name comes from its contents, so that it is the same whichever thread asks first. `None`
    /// if that name is taken, or `contents` has anything but numbers and the addresses of globals.
    pub fn add_table(&self, stem: &str, contents: &Constant) -> Option<GlobalId> {
        let name = Ident::from(&*format!("{stem}.{:016x}", contents.stable_hash(self)?));
        if self.find_global(&name).is_some() {
            return None;
        }
        let index = self.tables.late_globals.intern(&name, || {
            let align = self.layout().and_then(|layout| layout.align(contents.ty));
            let kind =
                GlobalKind::Variable(Variable { is_constant: true, align, ..Variable::default() });
            let mut global =
                Global::new(name.clone(), contents.ty, kind).with_initializer(contents.clone());
            (global.linkage, global.unnamed_addr) = (Linkage::Private, Some(UnnamedAddr::Global));
            global.address_space =
                self.data_layout().map(DataLayout::globals_space).unwrap_or_default();
            LateGlobal { global, needs_declaration: AtomicBool::new(true) }
        });
        let id = GlobalId::from_index(self.globals.len() + index);
        (self.initializer(id) == Some(contents)).then_some(id)
    }

    /// Whether [`Self::declare_intrinsic`] or [`Self::add_table`] made this global.
    #[inline]
    pub fn is_added_by_pass(&self, id: GlobalId) -> bool {
        let late = id.index().checked_sub(self.globals.len());
        late.is_some_and(|it| {
            self.tables.late_globals.get(it).needs_declaration.load(Ordering::Relaxed)
        })
    }

    /// Records that a metadata node names a global, which therefore must not be removed.
    pub fn note_named_by_metadata(&self, id: GlobalId) {
        self.tables.named_by_metadata.lock().expect("nothing panics while holding it").insert(id);
    }

    /// Whether metadata names a global, in the module or in a body that has been read.
    pub fn is_named_by_metadata(&self, id: GlobalId) -> bool {
        self.tables.named_by_metadata.lock().expect("nothing panics while holding it").contains(&id)
    }

    /// Calls `visit` for `id`, or for what it holds if it is a [table](Self::add_table).
    pub fn visit_through_tables(&self, id: GlobalId, visit: &mut impl FnMut(GlobalId)) {
        match (id.index() >= self.globals.len()).then(|| self.initializer(id)).flatten() {
            Some(contents) => contents.visit_globals(visit),
            None => visit(id),
        }
    }

    /// False if no function that has been read so far can call `intrinsic`. Use it only to skip a search.
    pub fn may_call(&self, intrinsic: Intrinsic) -> bool {
        self.tables.intrinsics[intrinsic as usize].load(Ordering::Relaxed)
    }

    fn note_intrinsic(&self, global: &Global) {
        if let Some(intrinsic) = global.intrinsic() {
            self.tables.intrinsics[intrinsic as usize].store(true, Ordering::Relaxed);
        }
    }

    /// The initializer of a variable or the target of an alias, decoded on first use.
    pub fn initializer(&self, id: GlobalId) -> Option<&Constant> {
        let decode = || self.decoder.as_ref()?.initializer(self, id).map(Box::new);
        self.global(id).initializer.get_or_init(decode).as_deref()
    }

    /// What a variable holds throughout every run, if that is certain.
    pub fn constant_contents(&self, id: GlobalId) -> Option<&Constant> {
        let global = self.global(id);
        let GlobalKind::Variable(variable) = global.kind else { return None };
        let may_differ = variable.is_externally_initialized || global.is_interposable();
        (variable.is_constant && !may_differ).then(|| self.initializer(id))?
    }

    /// Decodes a numbered or inline node. Nothing is cached.
    pub fn node(&self, md: Md) -> Option<MdNode> {
        self.decoder.as_ref()?.node(self, md)
    }

    /// [`Self::node`], for one that is likely to be asked for again.
    pub(crate) fn kept_node(&self, md: Md) -> Option<Cow<'_, MdNode>> {
        self.tables.decoded.node(self, md)
    }

    /// The number from which fresh nodes are counted on output.
    pub fn first_free_node(&self) -> u32 {
        self.decoder.as_ref().map_or(0, |decoder| decoder.first_free_node())
    }

    /// The number from which new attribute groups are counted on output.
    pub fn first_free_group(&self) -> u32 {
        self.decoder.as_ref().map_or(0, |decoder| decoder.first_free_group())
    }
}

/// Interning.
impl Module {
    /// The compound types.
    #[inline]
    pub fn types(&self) -> &Types {
        &self.tables.types
    }

    /// Interns a string.
    #[inline]
    pub fn symbol(&self, text: &[u8]) -> Symbol {
        Symbol::from_index(self.tables.symbols.intern(text, || text.into()))
    }

    /// The string behind a symbol.
    #[inline]
    pub fn symbol_text(&self, symbol: Symbol) -> &[u8] {
        self.tables.symbols.get(symbol.index())
    }

    /// Interns the name in `syncscope("name")`, unless there are [too many](SyncScope::MAX_COUNT).
    pub fn sync_scope(&self, name: &[u8]) -> Option<SyncScope> {
        let name = self.symbol(name);
        let number = self.tables.sync_scopes.intern(&name, || name) + 1;
        NonZeroU8::new(number.try_into().ok()?).map(SyncScope)
    }

    /// The name behind a scope.
    pub fn sync_scope_name(&self, scope: SyncScope) -> &[u8] {
        self.symbol_text(*self.tables.sync_scopes.get(usize::from(scope.0.get()) - 1))
    }

    /// Interns a set of attributes.
    pub fn intern_attributes(&self, set: &AttributeSet) -> Attributes {
        Attributes::from_index(self.tables.attributes.intern(set, || set.clone()))
    }

    /// Interns what `change` makes of a set.
    pub fn change_attributes(
        &self,
        id: Attributes,
        change: impl FnOnce(&mut AttributeSet),
    ) -> Attributes {
        let mut set = self.attributes(id).clone();
        change(&mut set);
        if set.is_empty() { Attributes::NONE } else { self.intern_attributes(&set) }
    }

    /// The set behind an id.
    #[inline]
    pub fn attributes(&self, id: Attributes) -> &AttributeSet {
        self.tables.attributes.get(id.index())
    }

    /// Interns a call site.
    #[inline]
    pub fn intern_call_site(&self, site: &CallSite) -> CallSiteId {
        CallSiteId::from_index(self.tables.call_sites.intern(site, || site.clone()))
    }

    /// The call site behind an id.
    #[inline]
    pub fn call_site(&self, id: CallSiteId) -> &CallSite {
        self.tables.call_sites.get(id.index())
    }

    /// Interns the path of an `extractvalue` or `insertvalue`.
    pub fn intern_indices(&self, path: &[u32]) -> Indices {
        Indices::from_index(self.tables.indices.intern(path, || path.into()))
    }

    /// The path behind an id.
    #[inline]
    pub fn indices(&self, id: Indices) -> &[u32] {
        self.tables.indices.get(id.index())
    }
}

fn hash_ident(name: &Ident) -> u64 {
    match name {
        Ident::Named(name) => hash_bytes(name),
        Ident::Numbered(number) => hash_of(number),
    }
}
