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
use gyre_pass::{Context, FunctionPass, Site};

const NAME: &str = "lcssa";

/// The pass.
pub struct Lcssa;

impl FunctionPass for Lcssa {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, _: &mut Context) {
        editor.keep(LoopForm::Lcssa);
    }
}

/// Brings the loops into `form` for a loop pass. Returns false, and says why, if none may run.
pub fn prepare(editor: &mut Editor, form: LoopForm, context: &mut Context) -> bool {
    let Err(oversize) = editor.try_keep(form) else { return true };
    for id in editor.loops().iter() {
        context.refused(NAME, Site::of(editor.view(id)), &oversize);
    }
    false
}
