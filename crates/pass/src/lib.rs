//! What a pass is given, and what it reports.
//!
//! A pass holds its options and nothing else, so one instance serves every thread. It gets an
//! [`Editor`], which knows whether anything changed, and a [`Context`] for its decisions.

mod callees;
mod context;
mod queue;
mod remark;
mod statistics;

use gyre_edit::{Editor, LoopForm};
use gyre_ir::{GlobalId, Module, PackedFunction};
use gyre_loopinfo::Loop;

pub use callees::{Callee, Callees, Published, SharedCallee};
pub use context::{Buffers, Context, SizeGoal};
pub use queue::LoopQueue;
pub use remark::{CallRemark, Culprit, Decision, Remark, Site, Verdict};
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

/// A pass over one function that may look into those that it calls. Functions come callees first.
///
/// It is also given `optnone` functions.
pub trait CallGraphPass: Send + Sync {
    /// Its name in a pipeline, such as `inline`.
    fn name(&self) -> &'static str;

    /// Runs it.
    fn run<'m>(&self, editor: &mut Editor<'m>, callees: &Callees<'m>, context: &mut Context);
}

/// A pass that changes or removes globals. It changes no body.
pub trait ModulePass: Send + Sync {
    /// Its name in a pipeline, such as `globaldce`.
    fn name(&self) -> &'static str;

    /// Whether it looks at bodies. If not, it may be given none.
    fn reads_bodies(&self) -> bool {
        true
    }

    /// Runs it.
    fn run(&self, module: &mut Module, definitions: &dyn Definitions, context: &mut Context);
}

/// What the globals of a module hold.
pub trait Definitions {
    /// The body of a function.
    fn body(&self, id: GlobalId) -> Option<&PackedFunction>;

    /// Calls `visit` for each global that the body, header or initializer of `id` names.
    fn visit_mentions(&self, id: GlobalId, visit: &mut dyn FnMut(GlobalId));
}
