//! `memcpyopt`: removes the copies by which a front end moves values from slot to slot.
//!
//! ```text
//!   memcpy t, a;  memcpy b, t       =>   memcpy t, a;  memcpy b, a       forward
//!   call make(t);  memcpy b, t      =>   call make(b)                    in_place
//!   ... t ...  memcpy u, t  ... u   =>   ... t ...  ... t                merge
//!   memcpy t, a;  call read(t)      =>   call read(a)                    arguments
//! ```
//!
//! It changes no edge, and leaves to `dse` the copies that nothing reads any more. No memory is
//! written earlier than before unless nothing can tell, and no address loses alignment.

mod arguments;
mod forward;
mod in_place;
mod merge;
mod slot;
mod undefined;

use gyre_alias::{Transfer, TransferSource};
use gyre_edit::{Edit, Editor};
use gyre_ir::{Attribute, Inst, Intrinsic};
use gyre_memory_ssa::MemorySsa;
use gyre_pass::{Context, FunctionPass, Statistic, Statistics};

const NAME: &str = "memcpyopt";
static FORWARDED: Statistic =
    Statistic { pass: NAME, description: "Copies given an earlier source" };
static IN_PLACE: Statistic = Statistic { pass: NAME, description: "Slots written in place" };
static MERGED: Statistic = Statistic { pass: NAME, description: "Slots merged" };
static ARGUMENTS: Statistic = Statistic { pass: NAME, description: "Arguments passed uncopied" };

/// How often one copy is given an earlier source.
const MOST_ROUNDS: usize = 4;

/// The pass.
pub struct MemCpyOpt;

impl FunctionPass for MemCpyOpt {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        let function = editor.function();
        let may_copy = [Intrinsic::MemCpy, Intrinsic::MemMove]
            .iter()
            .any(|&it| function.module().may_call(it));
        if !may_copy || function.has(Attribute::PresplitCoroutine) {
            return;
        }
        let is_copy = |&inst: &Inst| {
            Transfer::of(function, inst)
                .is_some_and(|it| matches!(it.source, TransferSource::Memory(_)))
        };
        let blocks = editor.dominators().preorder(function.entry());
        let copies: Vec<Inst> =
            blocks.flat_map(|block| function.insts(block)).filter(is_copy).collect();
        if copies.is_empty() {
            return;
        }
        let mut run = Run { memory: context.buffers(), statistics: Statistics::default() };
        run.memory.reset();
        for copy in copies {
            // Merging two slots erases every copy between them.
            if editor.function().has_inst(copy) {
                run.improve(editor, copy);
            }
        }
        let statistics = run.statistics;
        context.statistics.merge(&statistics);
    }
}

/// The work on one function.
struct Run<'a> {
    memory: &'a mut MemorySsa,
    statistics: Statistics,
}

impl Run<'_> {
    fn improve(&mut self, editor: &mut Editor, mut inst: Inst) {
        for _ in 0..MOST_ROUNDS {
            let Some(copy) = Transfer::of(editor.function(), inst) else { return };
            let Some(plan) = forward::plan(editor, self.memory, &copy) else {
                return self.remove_slot(editor, &copy);
            };
            let replacement = forward::apply(editor, &copy, plan);
            self.memory.note_new_def();
            self.statistics.add(&FORWARDED, 1);
            let Some(replacement) = replacement else { return };
            inst = replacement;
        }
    }

    fn remove_slot(&mut self, editor: &mut Editor, copy: &Transfer) {
        let function = editor.function();
        let TransferSource::Memory(source) = copy.source else { return };
        let [target, source] =
            [copy.target, source].map(|it| slot::Slot::copied_whole(function, it, copy));
        let done = if let Some(source) = &source
            && let Some(plan) = in_place::plan(editor, self.memory, copy, source)
            && self.is_graph_complete(editor)
        {
            in_place::apply(editor, self.memory, copy, source, &plan);
            &IN_PLACE
        } else if let Some((target, source)) = target.as_ref().zip(source.as_ref())
            && let Some(plan) = merge::plan(editor, target, source)
            && self.is_graph_complete(editor)
        {
            merge::apply(editor, target, source, copy.length, &plan);
            self.memory.note_new_def();
            &MERGED
        } else if let Some(target) = &target
            && arguments::can_forward(editor, self.memory, copy, target)
            && self.is_graph_complete(editor)
        {
            arguments::apply(editor, copy, target);
            &ARGUMENTS
        } else {
            return;
        };
        for &(access, _) in target.iter().chain(&source).flat_map(|it| &it.accesses) {
            self.memory.note_change(access);
        }
        self.statistics.add(done, 1);
    }

    /// After a second return from `setjmp`, one slot could hold what was meant for another.
    fn is_graph_complete(&mut self, editor: &Editor) -> bool {
        !self.memory.has_hidden_edges(editor.function())
    }
}
