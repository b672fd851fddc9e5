//! The checks that look for faults in Gyre itself, and what they find.

use std::panic::{AssertUnwindSafe, catch_unwind};

use gyre_domtree::DomTree;
use gyre_edit::{Edit, Editor, EscapingValue};
use gyre_interp::Difference;
use gyre_ir::Function;
use gyre_ir_text::inst_text;
use gyre_verify::{LinkError, Verifier, VerifyError, check_links};

use crate::Checks;

/// Something that a pass or the editor got wrong.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    /// The function is no longer well formed.
    #[error("{error}{}", inst.as_ref().map(|text| format!(", at `{text}`")).unwrap_or_default())]
    Invalid {
        /// The broken rule.
        error: VerifyError,
        /// The text of the instruction that breaks it.
        inst: Option<String>,
    },
    /// The function's use lists or edges are inconsistent.
    #[error(transparent)]
    Links(#[from] LinkError),
    /// The dominator tree differs from a fresh one.
    #[error(transparent)]
    Dominators(#[from] gyre_domtree::Mismatch),
    /// The loop forest differs from a fresh one.
    #[error(transparent)]
    Loops(#[from] gyre_loopinfo::Mismatch),
    /// Scalar evolution remembers something false.
    #[error(transparent)]
    Evolution(#[from] gyre_scev::Mismatch),
    /// A loop is not in LCSSA form.
    #[error(transparent)]
    Lcssa(#[from] EscapingValue),
    /// The function no longer does what it did.
    #[error("{0}")]
    Miscompiled(Box<Difference>),
    /// An assertion failed.
    #[error("{0}")]
    Panic(String),
}

/// Runs `work`, and turns a panic into a fault.
pub fn catching<T>(work: impl FnOnce() -> T) -> Result<T, Fault> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|cause| {
        let text = cause.downcast_ref::<String>().map(String::as_str);
        Fault::Panic(text.or(cause.downcast_ref::<&str>().copied()).unwrap_or("a panic").to_owned())
    })
}

/// Verifies functions and their analyses, and keeps its buffers between them.
#[derive(Default)]
pub(crate) struct Auditor {
    pub(crate) verifier: Verifier,
    /// Changed functions are verified against a fresh tree, so that a stale one hides nothing.
    fresh: DomTree,
}

impl Auditor {
    pub(crate) fn verify(&mut self, function: &Function) -> Result<(), Fault> {
        self.fresh.recompute(function);
        self.verifier.verify(function, &self.fresh).map_err(|error| {
            let inst = error.inst().map(|inst| inst_text(function, inst).trim().to_owned());
            Fault::Invalid { error, inst }
        })
    }

    pub(crate) fn after_change(
        &mut self,
        editor: &mut Editor,
        checks: Checks,
    ) -> Result<(), Fault> {
        let function = editor.function();
        if checks.each_pass {
            check_links(function)?;
            self.verify(function)?;
        }
        if checks.dominators {
            editor.dominators().check(function)?;
        }
        if checks.loops {
            editor.loops().check(function)?;
        }
        if checks.lcssa && editor.form().is_lcssa() {
            editor.check_lcssa()?;
        }
        if checks.evolution {
            editor.scev().check()?;
        }
        Ok(())
    }
}
