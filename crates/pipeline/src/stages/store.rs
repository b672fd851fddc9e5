//! The module as it is between stages: its globals, and each body as text or as IR.

use std::sync::{Mutex, MutexGuard};

use gyre_callgraph::Mentions;
use gyre_ir::entity::Entity;
use gyre_ir::{Forks, Function, GlobalId, GlobalKind, Mention, Module, PackedFunction};
use gyre_ir_text::Document;
use gyre_pass::Definitions;

/// About how much text a value of a function stands for.
const BYTES_PER_VALUE: usize = 48;

/// Where the body of one global is.
#[derive(Default)]
pub(super) enum StoredBody<'m> {
    /// It has none, or a worker has it.
    #[default]
    Absent,
    /// In the document.
    Unread,
    /// The library's user has built it, and nothing has checked it.
    Unchecked(Box<Function<'m>>),
    /// It was valid when it was read, and passes may have changed it since.
    Held(Box<PackedFunction>),
}

impl StoredBody<'_> {
    fn held(&self) -> Option<&PackedFunction> {
        match self {
            Self::Held(packed) => Some(packed),
            _ => None,
        }
    }
}

pub(crate) struct Store<'m> {
    pub(crate) module: &'m Module,
    pub(super) document: Option<&'m Document>,
    /// One for each global. A worker locks one only to take or leave it.
    bodies: Vec<Mutex<StoredBody<'m>>>,
}

impl<'m> Store<'m> {
    pub(crate) fn of_document(document: &'m Document) -> Self {
        let store = Self::empty(document.module(), Some(document));
        for id in document.definitions() {
            store.put(id, StoredBody::Unread);
        }
        store
    }

    /// A function that has a body is a definition, whether or not its global said so.
    pub(crate) fn of_functions(
        module: &Module,
        functions: Vec<Function<'m>>,
        forks: &'m Forks,
    ) -> Self {
        let mut fork = module.fork();
        for function in &functions {
            fork.complete_global(function.id()).is_definition = true;
        }
        let store = Self::empty(forks.keep(fork), None);
        for function in functions {
            store.put(function.id(), StoredBody::Unchecked(Box::new(function)));
        }
        store
    }

    fn empty(module: &'m Module, document: Option<&'m Document>) -> Self {
        Self { module, document, bodies: module.global_ids().map(|_| Mutex::default()).collect() }
    }

    pub(crate) fn into_functions(self) -> Vec<Function<'m>> {
        let held = |id| match self.take(id) {
            StoredBody::Held(packed) => Some(Function::unpacked(self.module, &packed)),
            _ => None,
        };
        self.module.global_ids().filter_map(held).collect()
    }

    fn lock(&self, id: GlobalId) -> MutexGuard<'_, StoredBody<'m>> {
        self.bodies[id.index()].lock().expect("nothing panics while holding it")
    }

    pub(super) fn take(&self, id: GlobalId) -> StoredBody<'m> {
        std::mem::take(&mut self.lock(id))
    }

    pub(super) fn put(&self, id: GlobalId, body: StoredBody<'m>) {
        *self.lock(id) = body;
    }

    /// The functions that have bodies, in input order.
    pub(super) fn functions(&self) -> Vec<GlobalId> {
        self.module
            .global_ids()
            .filter(|&id| !matches!(*self.lock(id), StoredBody::Absent))
            .collect()
    }

    pub(super) fn has_unchecked(&self) -> bool {
        self.module
            .global_ids()
            .any(|id| matches!(*self.lock(id), StoredBody::Unread | StoredBody::Unchecked(_)))
    }

    /// About how many bytes of text a body is, for sharing out work.
    pub(super) fn size(&self, id: GlobalId) -> usize {
        match &*self.lock(id) {
            StoredBody::Held(packed) => packed.inst_count() * BYTES_PER_VALUE,
            StoredBody::Unchecked(function) => function.value_capacity() * BYTES_PER_VALUE,
            _ => self.document.map_or(0, |it| it.span(id).len()),
        }
    }

    /// A fork of the module, whose functions take over the signatures that their bodies have come to have.
    pub(super) fn fork(&self) -> Module {
        let mut fork = self.module.fork();
        for id in self.module.global_ids() {
            if let StoredBody::Held(packed) = &mut *self.lock(id)
                && let Some(signature) = packed.take_own_signature()
            {
                fork.global_mut(id).kind = GlobalKind::Function(signature);
            }
        }
        fork
    }

    /// Goes on with a [`Self::fork`], and drops the bodies that it no longer defines.
    pub(super) fn move_to(&mut self, module: &'m Module) {
        for (id, body) in module.global_ids().zip(&mut self.bodies) {
            if !module.global(id).is_definition {
                *body = Mutex::default();
            }
        }
        self.module = module;
    }

    /// What each global refers to. No body is read for this.
    pub(super) fn mentions(&self) -> Vec<Mentions> {
        let mut list = Vec::new();
        let list = |id| {
            list.clear();
            self.visit_mentions(id, self.lock(id).held(), &mut |id, how| list.push((id, how)));
            list[..].into()
        };
        self.module.global_ids().map(list).collect()
    }

    fn visit_mentions(
        &self,
        id: GlobalId,
        body: Option<&PackedFunction>,
        visit: &mut dyn FnMut(GlobalId, Mention),
    ) {
        let global = self.module.global(id);
        if global.is_removed() {
            return;
        }
        // Its text is quicker to search than its body is to read, or its initializer to decode.
        let is_unread = body.is_none() && global.is_definition && id.index() < self.bodies.len();
        if let Some(document) = self.document.filter(|_| is_unread) {
            return document.visit_mentions(id, visit);
        }
        let header = global.signature().into_iter().flat_map(|it| it.constants());
        for constant in header.chain(self.module.initializer(id)) {
            constant.visit_globals(&mut |id| visit(id, Mention::Address));
        }
        if let Some(body) = body {
            body.visit_mentions(|id, how| match self.module.is_added_by_pass(id) {
                true => self.module.visit_through_tables(id, &mut |id| visit(id, Mention::Address)),
                false => visit(id, how),
            });
        }
    }

    /// The view that a module pass gets.
    pub(super) fn definitions(&self) -> impl Definitions {
        Locked { store: self, bodies: self.module.global_ids().map(|id| self.lock(id)).collect() }
    }
}

struct Locked<'a, 'm> {
    store: &'a Store<'m>,
    bodies: Vec<MutexGuard<'a, StoredBody<'m>>>,
}

impl Definitions for Locked<'_, '_> {
    fn body(&self, id: GlobalId) -> Option<&PackedFunction> {
        self.bodies.get(id.index())?.held()
    }

    fn visit_mentions(&self, id: GlobalId, visit: &mut dyn FnMut(GlobalId)) {
        self.store.visit_mentions(id, self.body(id), &mut |id, _| visit(id));
    }
}
