//! What a pass is given, and what it reports.
//!
//! A pass holds its options and nothing else, so one instance serves every thread. It gets an
//! [`Editor`], which knows whether anything changed, and a [`Context`] for its decisions.

mod context;
mod queue;
mod remark;
mod statistics;

use gyre_edit::{Editor, LoopForm};
use gyre_loopinfo::Loop;

pub use context::{Context, SizeGoal};
pub use queue::LoopQueue;
pub use remark::{Culprit, Decision, Remark, Site, Verdict};
pub use statistics::{Statistic, Statistics};

/// A pass over one function.
pub trait FunctionPass: Send + Sync {
    /// Its name in a pipeline, such as `mem2reg`.
    fn name(&self) -> &'static str;

    /// The form that the editor is to keep while it runs.
    fn loop_form(&self) -> LoopForm {
        LoopForm::Any
    }

    /// Runs it.
    fn run(&self, editor: &mut Editor, context: &mut Context);
}

/// A pass over one loop. Loops come innermost first, in [`LoopForm::Canonical`].
pub trait LoopPass: Send + Sync {
    /// Its name in a pipeline, such as `loop-rotate`.
    fn name(&self) -> &'static str;

    /// Runs it. It may remove the loop, and may make others, which are then visited too.
    fn run(&self, editor: &mut Editor, id: Loop, context: &mut Context);
}
