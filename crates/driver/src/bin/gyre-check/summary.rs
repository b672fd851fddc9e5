//! What `gyre-check` says of each function, and of the whole module.

use std::fmt;

use gyre::Comparison;
use gyre_interp::{Evidence, Verdict};
use gyre_ir::Global;

#[derive(Default)]
pub(crate) struct Summary {
    is_verbose: bool,
    unchanged: usize,
    removed: usize,
    agreeing: usize,
    differing: usize,
    not_checked: usize,
    /// Of the functions that agree.
    blocks: usize,
    reached_blocks: usize,
}

impl Summary {
    pub(crate) fn new(is_verbose: bool) -> Self {
        Self { is_verbose, ..Self::default() }
    }

    pub(crate) fn has_difference(&self) -> bool {
        self.differing > 0
    }

    /// Counts a function, and returns the lines to print for it.
    pub(crate) fn add(&mut self, function: &Global, comparison: &Comparison) -> String {
        let (count, is_news, text) = match comparison {
            Comparison::Unchanged => (&mut self.unchanged, false, "unchanged".into()),
            Comparison::Removed => {
                let is_news = !function.linkage.is_discardable();
                (&mut self.removed, is_news, "not checked: it was removed".into())
            }
            Comparison::Changed(Verdict::Differs(it)) => {
                (&mut self.differing, true, it.to_string())
            }
            Comparison::Changed(Verdict::NotChecked(reason)) => {
                (&mut self.not_checked, true, format!("not checked: {reason}"))
            }
            Comparison::Changed(Verdict::NoDifference(evidence)) => {
                let Evidence { runs, decisive_runs, blocks, reached_blocks } = evidence;
                self.blocks += blocks;
                self.reached_blocks += reached_blocks;
                let text = format!(
                    "no difference in {decisive_runs} decisive runs of {runs}, \
                     which reached {reached_blocks} of {blocks} blocks"
                );
                (&mut self.agreeing, false, text)
            }
        };
        *count += 1;
        let name = function.name();
        if is_news || self.is_verbose { format!("@{name}: {text}\n") } else { String::new() }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { unchanged, removed, differing, .. } = self;
        let checked = self.agreeing + differing;
        writeln!(
            f,
            "checked {checked} of {} changed functions: {differing} with a difference \
             ({unchanged} unchanged, {removed} removed)",
            checked + self.not_checked
        )?;
        match (100 * self.reached_blocks).checked_div(self.blocks) {
            Some(share) => {
                writeln!(f, "the runs reached {share}% of the blocks of those without one")
            }
            None => Ok(()),
        }
    }
}
