//! The editor: a function, its analyses, and the form in which its loops are kept.

use gyre_domtree::DomTree;
use gyre_ir::{Block, Function, Op, Use, Value};
use gyre_loopinfo::{Loop, LoopForest, LoopView};
use gyre_scev::{Cache, Scev};

use crate::Edit;
use crate::body::{Body, Owner};
use crate::commit::Extent;

/// What the editor promises about every loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LoopForm {
    /// Nothing.
    #[default]
    Any,
    /// It has a preheader, one latch and dedicated exits, except where an edge cannot be split
    /// (see [`can_split`](crate::can_split)). A function with a loop has no unreachable code.
    Simplified,
    /// LCSSA: its values, tokens apart, are used outside it only by phis in its exit blocks.
    Lcssa,
    /// Both simplified and in LCSSA form. Loop passes get this.
    Canonical,
}

impl LoopForm {
    /// Whether it includes [`Self::Simplified`].
    pub fn is_simplified(self) -> bool {
        matches!(self, Self::Simplified | Self::Canonical)
    }

    /// Whether it includes [`Self::Lcssa`].
    pub fn is_lcssa(self) -> bool {
        matches!(self, Self::Lcssa | Self::Canonical)
    }
}

/// A moment in an editor's life. Two are equal only if the function did not change between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Revision(u64);

/// Owns a function, and keeps its analyses and loop form current through every edit.
pub struct Editor<'m> {
    pub(crate) body: Body<'m>,
    pub(crate) dominators: DomTree,
    pub(crate) loops: LoopForest,
    scev: Cache,
    pub(crate) form: LoopForm,
    /// Whether the function may still have the unreachable blocks that it came with.
    pub(crate) may_have_unreachable: bool,
    pub(crate) extent: Extent,
}

impl<'m> Editor<'m> {
    /// Takes over a function. One without blocks is only good for [`Self::load`].
    pub fn new(function: Function<'m>) -> Self {
        let mut editor = Self {
            body: Body::new(function),
            dominators: DomTree::default(),
            loops: LoopForest::default(),
            scev: Cache::default(),
            form: LoopForm::Any,
            may_have_unreachable: true,
            extent: Extent::default(),
        };
        if editor.function().blocks().next().is_some() {
            editor.analyze();
        }
        editor
    }

    /// Lets `read` replace the function with another, so that one editor's buffers serve many.
    ///
    /// After an error, the editor is only good for another `load`.
    pub fn load<E>(
        &mut self,
        read: impl FnOnce(&mut Function<'m>) -> Result<(), E>,
    ) -> Result<(), E> {
        read(self.body.change())?;
        self.analyze();
        Ok(())
    }

    fn analyze(&mut self) {
        self.dominators.recompute(&self.body.function);
        self.loops.recompute(&self.body.function, &self.dominators);
        self.scev.reset();
        self.form = LoopForm::Any;
        self.may_have_unreachable = true;
    }

    /// Gives the function back.
    pub fn into_function(self) -> Function<'m> {
        self.body.function
    }

    /// The dominator tree.
    #[inline]
    pub fn dominators(&self) -> &DomTree {
        &self.dominators
    }

    /// The reachable blocks, each before its successors except along an edge that closes a cycle.
    pub fn reverse_postorder(&self) -> Vec<Block> {
        self.dominators.reverse_postorder(&self.body.function).into_owned()
    }

    /// The loop forest.
    #[inline]
    pub fn loops(&self) -> &LoopForest {
        &self.loops
    }

    /// Scalar evolution. It remembers its answers until an edit could make one false.
    ///
    /// An expression stays valid for as long as the values and loops in it do.
    pub fn scev(&mut self) -> Scev<'_> {
        if std::mem::take(&mut self.body.outdates_scev) {
            self.scev.forget();
        }
        Scev::new(&self.body.function, &self.dominators, &self.loops, &mut self.scev)
    }

    /// One loop, for questions about it.
    #[inline]
    pub fn view(&self, id: Loop) -> LoopView<'_> {
        self.loops.view(&self.body.function, id)
    }

    /// The present moment, for telling later whether anything has changed.
    pub fn revision(&self) -> Revision {
        Revision(self.body.revision)
    }

    /// Each block that was copied since the last call, as the copy and its original.
    ///
    /// Nothing is recorded before the first call.
    pub fn take_copied_blocks(&mut self) -> Vec<(Block, Block)> {
        self.body.copied_blocks.replace(Vec::new()).unwrap_or_default()
    }

    /// The form that is being kept.
    pub fn form(&self) -> LoopForm {
        self.form
    }

    /// Brings every loop into `form` and keeps it there, instead of the form kept so far.
    ///
    /// This is how a pass begins, so it also makes the dominator tree [exact](DomTree::is_exact).
    pub fn keep(&mut self, form: LoopForm) {
        if !self.dominators.is_exact() {
            self.dominators.recompute(&self.body.function);
        }
        let old = std::mem::replace(&mut self.form, form);
        let simplifies = form.is_simplified() && !old.is_simplified();
        let closes = form.is_lcssa() && !old.is_lcssa();
        if self.loops.is_empty() || !(simplifies || closes) {
            return;
        }
        if simplifies {
            self.remove_unreachable_blocks();
        }
        let in_loops = |editor: &Self| -> Vec<Block> {
            editor
                .function()
                .blocks()
                .filter(|&block| editor.loops.loop_of(block).is_some())
                .collect()
        };
        if simplifies {
            self.simplify_loops(&in_loops(self));
        }
        if closes {
            self.form_lcssa_for_blocks(&in_loops(self));
        }
    }

    /// Deletes the unreachable blocks that the function came with. Pinned ones are emptied.
    pub fn remove_unreachable_blocks(&mut self) {
        if std::mem::take(&mut self.may_have_unreachable) {
            self.delete_unreachable(self.function().blocks().collect());
        }
    }

    /// Deletes the unreachable ones among `blocks`, which only each other may enter.
    pub(crate) fn delete_unreachable(&mut self, mut blocks: Vec<Block>) {
        let function = &self.body.function;
        let is_emptied = |block| {
            let first = function.first_inst(block).map(|inst| function.op(inst));
            function.is_address_taken(block) && first == Some(Op::Unreachable)
        };
        blocks.retain(|&it| {
            !self.dominators.is_reachable(it) && function.has_block(it) && !is_emptied(it)
        });
        blocks.sort_unstable();
        blocks.dedup();
        self.body.delete_blocks(&blocks);
        self.body.changed_edges.clear();
    }
}

impl<'m> Owner<'m> for Editor<'m> {
    #[inline]
    fn body(&self) -> &Body<'m> {
        &self.body
    }

    #[inline]
    fn body_mut(&mut self) -> &mut Body<'m> {
        &mut self.body
    }

    #[inline]
    fn settle_value(&mut self, value: Value) {
        if self.form.is_lcssa() {
            self.form_lcssa(vec![value]);
        }
    }

    #[inline]
    fn settle_use(&mut self, site: Use) {
        if self.form.is_lcssa() && self.escapes(site) {
            self.form_lcssa(vec![self.function().used_value(site)]);
        }
    }
}

impl<'m> Edit<'m> for Editor<'m> {}
