//! What the functions of a bottom-up run publish for those that come after them.

use std::sync::OnceLock;

use gyre_callgraph::CallGraph;
use gyre_cost::CalleeSummary;
use gyre_edit::{Edit, Editor};
use gyre_ir::entity::Entity;
use gyre_ir::{Block, Function, GlobalId, Module};
use gyre_loopinfo::reverse_postorder;

/// A function that has been through every pass of a bottom-up run.
pub struct Callee<'m> {
    /// Its body.
    pub body: Function<'m>,
    /// Whether it has a natural loop.
    pub has_loops: bool,
    /// Whether it is sure to have no other cycle.
    pub is_reducible: bool,
    survey: OnceLock<(Vec<Block>, CalleeSummary)>,
}

impl<'m> Callee<'m> {
    /// A compact copy of an editor's function.
    pub fn of(editor: &Editor<'m>) -> Self {
        Self {
            body: editor.function().compact(),
            has_loops: !editor.loops().is_empty(),
            is_reducible: !editor.loops().may_be_irreducible(),
            survey: OnceLock::new(),
        }
    }

    /// Its reachable blocks, in reverse postorder.
    pub fn blocks(&self) -> &[Block] {
        &self.survey().0
    }

    /// Its size and notable contents.
    pub fn summary(&self) -> &CalleeSummary {
        &self.survey().1
    }

    fn survey(&self) -> &(Vec<Block>, CalleeSummary) {
        self.survey.get_or_init(|| {
            let blocks = reverse_postorder(&self.body);
            let summary = CalleeSummary::of(&self.body, &blocks);
            (blocks, summary)
        })
    }
}

/// The call graph of a bottom-up run, and the functions that are done.
pub struct Callees<'m> {
    module: &'m Module,
    graph: CallGraph,
    done: Vec<OnceLock<Option<Box<Callee<'m>>>>>,
}

impl<'m> Callees<'m> {
    /// Starts a run on a module whose functions are [ranked](Module::rank) in the order of `graph`.
    pub fn new(module: &'m Module, graph: CallGraph) -> Self {
        Self { module, graph, done: module.global_ids().map(|_| OnceLock::new()).collect() }
    }

    /// The call graph, as it was when the run began.
    pub fn graph(&self) -> &CallGraph {
        &self.graph
    }

    /// The function `id`, if it comes before `caller` in the run. This waits until it is done.
    pub fn get(&self, caller: &Function, id: GlobalId) -> Option<&Callee<'m>> {
        let is_earlier = caller.follows(self.module.global(id));
        is_earlier.then(|| self.done[id.index()].wait().as_deref())?
    }

    /// Ends the work on a function, which failed if there is no `callee`.
    pub fn publish(&self, id: GlobalId, callee: Option<Callee<'m>>) {
        let declared = || self.module.global(id).signature().expect("it is a function");
        self.module
            .publish(id, callee.as_ref().map_or_else(declared, |it| it.body.signature()).clone());
        _ = self.done[id.index()].set(callee.map(Box::new));
    }

    /// The bodies that were published.
    pub fn into_bodies(self) -> impl Iterator<Item = Function<'m>> {
        self.done.into_iter().filter_map(|slot| Some(slot.into_inner()??.body))
    }
}
