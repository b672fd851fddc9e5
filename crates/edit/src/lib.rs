//! The only way to change a function.
//!
//! An [`Editor`] owns a function with its dominator tree, loop forest and scalar evolution, and
//! keeps them current, along with the [`LoopForm`] that it was asked to keep. A transform plans with shared borrows,
//! then applies its plan:
//!
//! - Instructions change through the [`Edit`] trait.
//! - Edges change inside [`Editor::reshape`], where no analysis can be seen. When the closure
//!   returns, the editor works out what happened to dominators and loops from the edges alone,
//!   deletes what became unreachable, and restores the loop form.
//!
//! No transform names a dominator edge or a loop's blocks, so none can get them wrong.

mod body;
mod cloner;
mod commit;
mod editor;
mod expand;
mod form;
mod id_map;
mod import;
mod instructions;
mod invokes;
mod join;
mod lcssa;
mod promises;
mod reshape;
mod scopes;
mod simplify;
mod split;
mod ssa;
mod version;
mod weights;

pub use cloner::{Copies, CopyEntry, CopyPlan, ImportPlan, Imported};
pub use editor::{Editor, Revision};
pub use expand::{Expander, Part, Recipe, Unexpandable, poison_sources};
pub use form::{LoopForm, Oversize};
pub use gyre_dependence::{Condition, Span};
pub use instructions::Edit;
pub use lcssa::EscapingValue;
pub use reshape::{Reshape, Scope};
pub use scopes::declared_scopes;
pub use split::can_split;
pub use ssa::SsaUpdater;
pub use version::{Fallback, RuntimeTest, Versions};
pub use weights::BranchWeights;
