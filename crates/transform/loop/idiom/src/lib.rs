//! `loop-idiom`: turns loops into fills, copies and bit counts.
//!
//! ```text
//!   for i in 0..n:  a[i] = 0            =>   memset a, 0, 4*n
//!   for i in 0..n:  a[i] = b[i]         =>   memcpy a, b, 4*n
//!   for i in 0..n:  a[i] = a[i + 1]     =>   memmove a, a + 4, 4*n
//!   while x != 0:  x &= x - 1; k += 1   =>   for _ in 0..ctpop(x):  x &= x - 1; k += 1
//! ```
//!
//! It changes no edge, and leaves what remains of the loop to `indvars` and `loop-deletion`. A
//! write moves ahead of its loop only if every iteration makes it, the loop cannot stop early, and
//! nothing else in the loop touches its bytes. No function is made to call itself.

mod bit_count;
mod runs;
mod transfer;

use std::fmt;

use gyre_edit::{Editor, Unexpandable};
use gyre_loopinfo::Loop;
use gyre_pass::{Context, LoopPass, Site, Statistic};

const NAME: &str = "loop-idiom";
static TRANSFERS: Statistic = Statistic { pass: NAME, description: "Fills and copies formed" };
static COUNTS: Statistic = Statistic { pass: NAME, description: "Bit counts formed" };

/// The pass.
pub struct LoopIdiom;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::AsRefStr)]
enum Idiom {
    Memset,
    Memcpy,
    Memmove,
    Ctpop,
    Ctlz,
    Cttz,
}

impl Idiom {
    /// Its name after `llvm.`, which for a fill or copy is also that of the C function.
    fn name(self) -> String {
        self.as_ref().to_ascii_lowercase()
    }
}

impl fmt::Display for Idiom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Memset => f.write_str("a fill became one memset"),
            Self::Memcpy | Self::Memmove => write!(f, "a copy became one {}", self.name()),
            _ => write!(f, "counted the loop's iterations with llvm.{}", self.name()),
        }
    }
}

/// Why writes that fill or copy a run of memory stay in their loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::AsRefStr)]
enum Refusal {
    #[error("a fill or copy stays a loop: its trip count is not known")]
    NotCounted,
    #[error("a fill or copy stays a loop: a call in it may unwind or not return")]
    MayStop,
    #[error("a fill or copy stays a loop: something else in it may touch the same memory")]
    Touched,
    #[error("a copy stays a loop: it may read what an earlier iteration wrote")]
    Overlaps,
    #[error(
        "a fill or copy stays a loop: the function may be part of the C library's own, or forbids builtins"
    )]
    NoBuiltin,
    #[error("a fill or copy stays a loop: the C library cannot reach its address space")]
    AddressSpace,
    #[error("a fill or copy stays a loop: its bounds cannot be computed before it, since {0}")]
    Unexpandable(#[from] Unexpandable),
}

impl LoopPass for LoopIdiom {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, id: Loop, context: &mut Context) {
        let (view, site) = (editor.view(id), Site::of(editor.view(id)));
        // An inner cycle might never end, and an exit above the latch would skip some writes.
        let is_plain = view.is_innermost() && !editor.loops().may_be_irreducible();
        let Some(canonical) =
            view.canonical().filter(|it| is_plain && view.exiting_blocks().eq([it.latch]))
        else {
            return;
        };
        if let Some(plan) = bit_count::plan(view, canonical) {
            bit_count::apply(editor, canonical, &plan);
            context.count(&COUNTS, 1);
            return context.done(NAME, site, &plan.idiom);
        }
        for run in runs::find(editor, canonical) {
            match transfer::plan(editor, canonical, &run, context.buffers()) {
                Ok(plan) => {
                    transfer::apply(editor, canonical, &run, &plan);
                    context.count(&TRANSFERS, 1);
                    context.done(NAME, site, &plan.idiom);
                }
                Err(refusal) => context.refused(NAME, site, &refusal),
            }
        }
    }
}
