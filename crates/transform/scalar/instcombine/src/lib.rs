//! `instcombine`: rewrites small groups of instructions into fewer, cheaper or canonical ones.
//!
//! ```text
//!   worklist --inst--> unused? --> gyre-fold --> the rules of its opcode --Rewrite--> emit
//!      ^                                                                                |
//!      +------------- new instructions, users, and operands that lost a use ------------+
//! ```
//!
//! A rule reads the function through the matchers of `pattern`, and answers with an expression of
//! `expr`. It changes nothing itself. Every rule keeps these invariants:
//!
//! - The result *refines* the original. A new instruction has no flag unless the rule gives it one.
//! - No value gains a use on one path unless it is never `undef`, since each use may see another value.
//! - What a `select` may ignore stays behind a `select`, unless its being poison changes nothing.
//! - No edge is added or removed, and no debug record is looked at.
//! - No rule undoes another. The worklist has a budget of steps besides.

mod emit;
mod expr;
mod pattern;
mod queue;
mod rules;
mod scopes;
mod sink;
mod slots;
mod worklist;

use gyre_edit::Editor;
use gyre_options::options;
use gyre_pass::{Context, FunctionPass, Statistic};

pub use rules::rule_names;
pub use worklist::{Combiner, Outcome};

const NAME: &str = "instcombine";
static COMBINED: Statistic = Statistic { pass: NAME, description: "Instructions combined" };
static SUNK: Statistic = Statistic { pass: NAME, description: "Instructions sunk" };
static EXHAUSTED: Statistic =
    Statistic { pass: NAME, description: "Functions left when the budget of steps ran out" };

options! {
    /// The pass, with its options.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct InstCombine in "Combining" {
        /// The most sweeps over a function. One that changes nothing is the last.
        pub max_iterations: u32 = 1 => parameter("max-iterations"),
    }
}

impl FunctionPass for InstCombine {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        for _ in 0..self.max_iterations {
            let before = editor.revision();
            let outcome =
                context.buffers::<Combiner>().sweep(editor, &mut |rule| tracing::debug!("{rule}"));
            context.count(&COMBINED, outcome.combined);
            context.count(&SUNK, outcome.sunk);
            context.count(&EXHAUSTED, outcome.is_exhausted.into());
            if editor.revision() == before {
                break;
            }
        }
    }
}
