//! The forms in which the editor keeps loops, and the functions for which that would cost too much.

use gyre_ir::Block;

use crate::{Edit, Editor};

/// A loop costs each pass all that is inside it, so a nest costs its size times its depth.
const MOST_DEPTH: u32 = 128;
/// LCSSA form may take this many phi inputs, and this many more for each instruction of the function.
const MOST_EXIT_INPUTS: (usize, usize) = (1 << 16, 8);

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

/// Why loop passes would take more than linear time on a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::AsRefStr)]
pub enum Oversize {
    /// Its loops are nested too deeply.
    #[error("no loop pass runs: the function has a nest more than {MOST_DEPTH} loops deep")]
    DeepNest,
    /// LCSSA form takes a phi input for each pair of an exit and a value that is used after it.
    #[error("no loop pass runs: too many values of the function's loops leave by too many exits")]
    ManyExitValues,
}

impl Editor<'_> {
    /// The form that is being kept.
    pub fn form(&self) -> LoopForm {
        self.form
    }

    /// Brings every loop into `form` and keeps it there, instead of the form kept so far.
    ///
    /// This is how a pass begins, so it also makes the dominator tree [exact](gyre_domtree::DomTree::is_exact).
    pub fn keep(&mut self, form: LoopForm) {
        self.keep_within(form, usize::MAX);
    }

    /// Whether its loops are nested too deeply for loop passes.
    pub fn has_deep_nest(&self) -> bool {
        self.loops.iter().any(|id| self.loops.depth(id) > MOST_DEPTH)
    }

    /// [`Self::keep`] for a loop pass, unless the function is too much for one. It then keeps no
    /// form, and gives the same answer until another function is loaded.
    pub fn try_keep(&mut self, form: LoopForm) -> Result<(), Oversize> {
        if self.oversize.is_none() {
            let (base, each) = MOST_EXIT_INPUTS;
            if self.has_deep_nest() {
                self.oversize = Some(Oversize::DeepNest);
            } else if !self.keep_within(form, base + each * self.function().insts_made()) {
                self.oversize = Some(Oversize::ManyExitValues);
            }
        }
        let Some(oversize) = self.oversize else { return Ok(()) };
        self.keep(LoopForm::Any);
        Err(oversize)
    }

    /// Returns false if LCSSA form is left unfinished, having taken more than `most_inputs` of phis.
    fn keep_within(&mut self, form: LoopForm, most_inputs: usize) -> bool {
        if !self.dominators.is_exact() {
            self.dominators.recompute(&self.body.function);
        }
        let old = std::mem::replace(&mut self.form, form);
        if self.loops.is_empty() {
            return true;
        }
        if form.is_simplified() && !old.is_simplified() {
            self.remove_unreachable_blocks();
            self.simplify_loops(&self.blocks_in_loops());
        }
        !form.is_lcssa()
            || old.is_lcssa()
            || self.form_lcssa_within(self.escaping_values(&self.blocks_in_loops()), most_inputs)
    }

    fn blocks_in_loops(&self) -> Vec<Block> {
        self.function().blocks().filter(|&block| self.loops.loop_of(block).is_some()).collect()
    }
}
