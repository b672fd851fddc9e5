//! `simplifycfg`: leaves a function with fewer blocks and fewer branches.
//!
//! ```text
//!   head: br c, a, b
//!   a:    x = n + 1;  br join             head: x = n + 1
//!   b:    br join                   =>          y = select c, x, 0
//!   join: y = phi [x, a], [0, b]
//! ```
//!
//! It is one reshape. A first sweep visits every block, and later ones only those next to a change.
//! What needs no extra work at run time, such as merging blocks and threading edges, comes in the
//! first sweep. What speculates waits for the second, since a select hides a constant from threading.
//!
//! # Invariants
//!
//! - A loop's header is never copied, so no loop becomes irreducible.
//! - With `keep-loops`, no header gains an edge.
//! - A block that loses its last way in is emptied at once, so that no rule sees dead code.
//! - Debug records change no decision.

mod branch;
mod bypass;
mod common_code;
mod debug;
mod emit;
mod merge_conditions;
mod selects;
mod speculation;
mod sweep;
mod switch;
mod thread;
mod unreachable;
mod unwind;
mod values;
mod worklist;

use gyre_edit::{Editor, Scope};
use gyre_options::options;
use gyre_pass::{Context, FunctionPass};

use sweep::Sweeper;
use worklist::Worklist;

const NAME: &str = "simplifycfg";

options! {
    /// The pass, with its options.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct SimplifyCfg in "Branches" {
        /// How many instructions, besides the condition, may be speculated to merge two branches.
        pub bonus_threshold: u32 = 1 => parameter("bonus-inst-threshold"),
        /// Move what both sides of a branch begin with above it.
        pub hoists: bool = false => parameter("hoist-common-insts"),
        /// Keep preheaders, and give no loop's header more edges.
        pub keeps_loops: bool = true => parameter("keep-loops"),
        /// Move what all ways into a block end with into it.
        pub sinks: bool = false => parameter("sink-common-insts"),
        /// Turn branches into selects, and merge conditions.
        pub speculates: bool = true => parameter("speculate-blocks"),
        /// Turn a switch over one range of values into a comparison.
        pub compares_ranges: bool = false => parameter("switch-range-to-icmp"),
        /// Turn a switch that chooses constants into arithmetic, a bit mask or a table.
        pub builds_lookups: bool = false => parameter("switch-to-lookup"),
    }
}

impl FunctionPass for SimplifyCfg {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        editor.remove_unreachable_blocks();
        let (before, is_irreducible) = (editor.revision(), editor.loops().may_be_irreducible());
        self.simplify(editor, context);
        // An irreducible cycle is only seen to be dead at the end of the reshape.
        if is_irreducible && editor.revision() != before {
            self.simplify(editor, context);
        }
    }
}

impl SimplifyCfg {
    fn simplify(self, editor: &mut Editor, context: &mut Context) {
        let work = Worklist::new(editor);
        editor
            .reshape(Scope::Function, |edit| Sweeper { edit, work, options: self, context }.run());
    }
}
