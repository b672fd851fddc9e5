//! `lcssa`: a value of a loop is used outside it only by phis in its exit blocks.
//!
//! ```text
//!   loop:  x = ...              loop:  x = ...
//!   exit:  use x          =>    exit:  x.lcssa = phi [x, loop]
//!                                      use x.lcssa
//! ```
//!
//! The editor makes this form and keeps it, so all that the pass does is ask for it.

use gyre_edit::{Editor, LoopForm};
use gyre_pass::{Context, FunctionPass};

/// The pass.
pub struct Lcssa;

impl FunctionPass for Lcssa {
    fn name(&self) -> &'static str {
        "lcssa"
    }

    fn run(&self, editor: &mut Editor, _: &mut Context) {
        editor.keep(LoopForm::Lcssa);
    }
}
