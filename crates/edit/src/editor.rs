//! The editor: a function and its analyses.

use gyre_domtree::DomTree;
use gyre_ir::{Block, Function, Op, Use, Value};
use gyre_loopinfo::{Loop, LoopForest, LoopView};
use gyre_scev::{Cache, Scev};

use crate::body::{Body, Owner};
use crate::commit::Extent;
use crate::{Edit, LoopForm, Oversize};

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
    /// Why [`Self::try_keep`] has given up on the function.
    pub(crate) oversize: Option<Oversize>,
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
            oversize: None,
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
        (self.form, self.oversize) = (LoopForm::Any, None);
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
