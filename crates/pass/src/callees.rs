//! What the functions of a bottom-up run publish for those that come after them.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use gyre_callgraph::{CallGraph, Holds};
use gyre_cost::CalleeSummary;
use gyre_edit::{Edit, Editor};
use gyre_ir::entity::Entity;
use gyre_ir::{Block, Function, GlobalId, Module, PackedFunction, Packer};
use gyre_loopinfo::reverse_postorder;

/// How many instructions of callees stay unpacked, in case they are asked for again.
const UNPACKED_INSTS: usize = 4000;

/// A function that has been through every pass of a bottom-up run.
pub struct Published<'m> {
    /// Its size and notable contents.
    pub summary: CalleeSummary,
    forms: Mutex<Forms<'m>>,
}

/// The two forms of a published body.
struct Forms<'m> {
    /// It is gone once nothing names the function.
    packed: Option<Box<PackedFunction>>,
    unpacked: Weak<Box<Callee<'m>>>,
}

/// A published function, ready to be read.
pub struct Callee<'m> {
    /// Its body.
    pub body: Function<'m>,
    /// Its reachable blocks, in reverse postorder.
    pub blocks: Vec<Block>,
    /// Its size and notable contents.
    pub summary: CalleeSummary,
}

/// A callee in use. It is boxed, so that a weak reference keeps next to no memory.
pub type SharedCallee<'m> = Arc<Box<Callee<'m>>>;

/// The call graph of a bottom-up run, and the functions that are done.
pub struct Callees<'m> {
    module: &'m Module,
    graph: CallGraph,
    holds: Holds,
    done: Vec<OnceLock<Option<Box<Published<'m>>>>>,
    /// The latest callees to be unpacked, and how many instructions they have.
    recent: Mutex<(VecDeque<SharedCallee<'m>>, usize)>,
}

impl<'m> Callees<'m> {
    /// Starts a run on a module whose functions are [ranked](Module::rank) in the order of `graph`.
    pub fn new(module: &'m Module, graph: CallGraph, holds: Holds) -> Self {
        let done = module.global_ids().map(|_| OnceLock::new()).collect();
        Self { module, graph, holds, done, recent: Mutex::default() }
    }

    /// The call graph, as it was when the run began.
    pub fn graph(&self) -> &CallGraph {
        &self.graph
    }

    /// The function `id`, if it comes before `caller` in the run. This waits until it is done.
    pub fn get(&self, caller: &Function, id: GlobalId) -> Option<&Published<'m>> {
        caller.follows(id).then(|| self.done[id.index()].wait().as_deref())?
    }

    /// The body of a published function. It costs its size, unless it was asked for lately.
    pub fn unpack(&self, published: &Published<'m>) -> SharedCallee<'m> {
        let Forms { packed, unpacked } =
            &mut *published.forms.lock().expect("unpacking does not panic");
        unpacked.upgrade().unwrap_or_else(|| {
            let packed = packed.as_ref().expect("the caller names it");
            let body = Function::unpacked(self.module, packed);
            let summary = published.summary.clone();
            let blocks =
                if summary.is_straight { vec![body.entry()] } else { reverse_postorder(&body) };
            let callee = Arc::new(Box::new(Callee { body, blocks, summary }));
            *unpacked = Arc::downgrade(&callee);
            self.keep(&callee);
            callee
        })
    }

    fn keep(&self, callee: &SharedCallee<'m>) {
        // An empty function takes the room of several instructions.
        let weight = |callee: &Callee| callee.body.value_capacity() + 16;
        if !self.graph.is_only_called_once(callee.body.id()) {
            let (recent, total) =
                &mut *self.recent.lock().expect("nothing panics while holding it");
            while let Some(oldest) = recent.pop_front_if(|_| *total > UNPACKED_INSTS) {
                *total -= weight(&oldest);
            }
            *total += weight(callee);
            recent.push_back(Arc::clone(callee));
        }
    }

    /// Ends the work on an editor's function, and frees those that nothing names any more.
    pub fn publish(&self, editor: &Editor<'m>, packer: &mut Packer) {
        let (function, loops) = (editor.function(), editor.loops());
        // Nothing can ask for the summary of a function that nothing names.
        let blocks = function.blocks().filter(|&it| editor.dominators().is_reachable(it));
        let mut summary = match self.graph.is_mentioned(function.id()) {
            true => CalleeSummary::of(function, blocks),
            false => CalleeSummary::default(),
        };
        (summary.has_loops, summary.is_reducible) =
            (!loops.is_empty(), !loops.may_be_irreducible());
        let packed = packer.pack(function);
        self.module.publish(function.id(), packed.own_signature().cloned());
        self.visit_named(&packed, |id| self.holds.add(id));
        let forms = Mutex::new(Forms { packed: Some(Box::new(packed)), unpacked: Weak::new() });
        let published = Published { summary, forms };
        _ = self.done[function.id().index()].set(Some(Box::new(published)));
        self.release(self.holds.of_unfinished(function.id()));
    }

    fn release(&self, mut first: impl Iterator<Item = GlobalId>) {
        let mut ids = Vec::new();
        while let Some(id) = ids.pop().or_else(|| first.next()) {
            if self.holds.release(id)
                && !self.module.is_named_by_metadata(id)
                && let Some(Some(published)) = self.done[id.index()].get()
                && let Some(packed) =
                    published.forms.lock().expect("unpacking does not panic").packed.take()
            {
                self.visit_named(&packed, |id| ids.push(id));
            }
        }
    }

    fn visit_named(&self, packed: &PackedFunction, mut visit: impl FnMut(GlobalId)) {
        let signature = packed.own_signature().or(self.module.global(packed.id()).signature());
        for constant in
            signature.into_iter().flat_map(|it| it.constants()).chain(packed.constants())
        {
            constant.visit_globals(&mut |id| self.module.visit_through_tables(id, &mut visit));
        }
    }

    /// Ends the work on a function that could not be published, so that nothing waits for it.
    pub fn abandon(&self, id: GlobalId) {
        self.module.publish(id, None);
        _ = self.done[id.index()].set(None);
    }

    /// Each function of the run, with its body unless that has been freed.
    pub fn into_bodies(mut self) -> impl Iterator<Item = (GlobalId, Option<Box<PackedFunction>>)> {
        let ids = self.graph.bottom_up().to_vec();
        ids.into_iter().map(move |id| {
            let published = self.done[id.index()].take().flatten();
            (id, published.and_then(|it| it.forms.into_inner().ok()?.packed))
        })
    }
}
