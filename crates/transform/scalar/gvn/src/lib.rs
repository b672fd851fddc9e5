//! `gvn`: all that `early-cse` does, and loads whose values come from other writes or by several ways.
//!
//! ```text
//!   store i64 x, p;  a = load i32, p       =>   a = trunc x
//!   memset p, 0, 16;  a = load p + 8       =>   a = 0
//!   memcpy p, q, 16;  a = load p + 8       =>   a = load q + 8
//!
//!   loop:  a = load p                                  a0 = load p
//!          store a + 1, p                  =>   loop:  a = phi [a0], [a + 1]
//!          br loop                                     store a + 1, p
//! ```
//!
//! It takes the one walk of `early-cse`, and asks memory SSA about each load that stays. A load
//! whose clobber gives its value is settled on the spot. Any other waits until the walk has
//! seen every block, and then becomes a phi if at most one way in lacks its value.
//!
//! No path runs more loads than before, but for one load ahead of a loop that cannot trap. No
//! pointer is made from an integer, and no value from a wider load, whose other bytes may be poison.

mod forward;
mod pre;

use gyre_alias::Location;
use gyre_early_cse::{Found, Walk};
use gyre_edit::{Edit, Editor};
use gyre_ir::Inst;
use gyre_memory_ssa::{Clobber, MemorySsa};
use gyre_pass::{Context, FunctionPass, Statistic};

const NAME: &str = "gvn";
static REMOVED: Statistic = Statistic { pass: NAME, description: "Instructions removed" };
static MERGED: Statistic = Statistic { pass: NAME, description: "Loads turned into phis" };

/// The pass.
pub struct Gvn;

impl FunctionPass for Gvn {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        let (walk, mut waiting) = (context.buffers::<Walk>(), Vec::new());
        let removed = walk.run(editor, &mut |editor, memory, load, clobber| {
            find_value(editor, memory, load, clobber, &mut waiting)
        });
        let merged = pre::run(editor, walk, &waiting);
        context.count(&REMOVED, removed);
        context.count(&MERGED, merged);
    }
}

fn find_value(
    editor: &mut Editor,
    memory: &mut MemorySsa,
    load: Inst,
    clobber: Option<Clobber>,
    waiting: &mut Vec<pre::Candidate>,
) -> Found {
    let function = editor.function();
    // Nothing clobbers a constant, not even what first gave it its value.
    let Some(location) = Location::of(function, load).filter(|it| !it.is_constant(function)) else {
        return Found::Nothing;
    };
    let clobber = clobber
        .unwrap_or_else(|| memory.clobber_before(function, editor.dominators(), load, &location));
    if let Some(known) =
        forward::known(editor, memory, clobber, &location, function.ty(load.value()))
    {
        return Found::Value(known.emit(editor, load));
    }
    match clobber {
        Clobber::Def(def)
            if forward::read_original(editor, memory, load, &location, def).is_some() =>
        {
            Found::Moved
        }
        _ => {
            waiting.push(pre::Candidate { load, clobber });
            Found::Nothing
        }
    }
}
