//! `slp-vectorizer`: does like operations of one block side by side.
//!
//! ```text
//!   a[0] = b[0] * k + c[0]
//!   a[1] = b[1] * k + c[1]      =>      a[0..2] = b[0..2] * splat(k) + c[0..2]
//! ```
//!
//! A seed is a run of adjacent stores, the terms of a reduction, or like accumulators. From it, a tree
//! of *bundles* grows towards the operands for as long as the lanes are alike, and is emitted if it costs less.
//!
//! - Each vector instruction stands where the last of its lanes stood, so nothing runs earlier than
//!   it did, and its operands are ready.
//! - An access is delayed only past instructions that cannot touch its bytes. A store is never
//!   delayed past one that may not return.
//! - A scalar that something else uses stays, and the tree gets no credit for it. It must be
//!   deterministic, or it could disagree with its lane.

mod emit;
mod order;
mod phis;
mod place;
mod reductions;
mod stores;
mod tree;

use gyre_alias::Aliases;
use gyre_edit::{Edit, Editor};
use gyre_ir::{Block, Inst, Op};
use gyre_loop_vectorize::machine::Machine;
use gyre_options::options;
use gyre_pass::{Context, FunctionPass, Statistic};
use gyre_target::Target;

const NAME: &str = "slp-vectorizer";
static STORES: Statistic = Statistic { pass: NAME, description: "Runs of stores vectorized" };
static ACCUMULATORS: Statistic =
    Statistic { pass: NAME, description: "Groups of accumulators vectorized" };
static REDUCTIONS: Statistic = Statistic { pass: NAME, description: "Reductions vectorized" };

options! {
    /// The pass, with its options.
    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct SlpVectorizer in "Vectorizing" {
        /// Vectorize straight-line code.
        pub is_enabled: bool = true => flag("vectorize-slp"),
        /// Vectorize straight-line code only where that saves more than this.
        pub threshold: i32 = 0 => flag("slp-threshold"),
        /// The target, instead of the one that the module's triple names.
        pub target: Option<Target> = None,
    }
}

/// What vectorizing one function needs.
struct Vectorizer<'v, 'm> {
    editor: &'v mut Editor<'m>,
    machine: Machine<'v>,
    aliases: &'v mut Aliases,
    threshold: i64,
}

impl FunctionPass for SlpVectorizer {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        if !self.is_enabled {
            return;
        }
        let Seeds { runs, roots, accumulators } = seeds(editor);
        if runs.is_empty() && roots.is_empty() && accumulators.is_empty() {
            return;
        }
        let machine = Machine::of(editor.function(), self.target.as_ref());
        if machine.unit.is_none() {
            return;
        }
        let aliases = context.buffers::<Aliases>();
        aliases.reset();
        let mut vectorizer =
            Vectorizer { editor, machine, aliases, threshold: self.threshold.into() };
        let stores = runs.iter().map(|run| vectorizer.vectorize_stores(run)).sum();
        let groups = accumulators.iter().map(|it| vectorizer.vectorize_accumulators(it)).sum();
        let reductions =
            roots.into_iter().filter(|&root| vectorizer.vectorize_reduction(root)).count();
        context.count(&STORES, stores);
        context.count(&ACCUMULATORS, groups);
        context.count(&REDUCTIONS, reductions);
    }
}

impl Vectorizer<'_, '_> {
    /// Tries the widest piece at each place in a row of seeds, and returns how many were vectorized.
    fn in_pieces(
        &mut self,
        mut row: &[Inst],
        bits: u32,
        attempt: fn(&mut Self, &[Inst]) -> bool,
    ) -> usize {
        // Narrower pieces than a quarter of the smallest register gain nothing.
        let (most, fewest) =
            ((self.machine.register_bits() / bits) as usize, (32 / bits).max(2) as usize);
        let mut count = 0;
        while row.len() >= fewest {
            let mut widths =
                (fewest.ilog2()..=row.len().min(most).max(1).ilog2()).rev().map(|it| 1 << it);
            let done = widths.find(|&width| attempt(self, &row[..width]));
            count += usize::from(done.is_some());
            row = &row[done.unwrap_or(1)..];
        }
        count
    }
}

struct Seeds {
    /// Adjacent stores.
    runs: Vec<Vec<Inst>>,
    /// The instructions that end long reductions.
    roots: Vec<Inst>,
    accumulators: Vec<Vec<Inst>>,
}

fn seeds(editor: &Editor) -> Seeds {
    let function = editor.function();
    let (mut runs, mut roots, mut accumulators, mut stores) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let is_worthwhile = |&block: &Block| editor.dominators().is_reachable(block);
    for block in function.blocks().filter(is_worthwhile) {
        phis::find_accumulators(function, block, &mut accumulators);
        stores.clear();
        for inst in function.insts(block) {
            match function.op(inst) {
                Op::Store(access) if access.is_simple() => stores.push(inst),
                Op::Binary(_) | Op::Call(_) if reductions::is_root(function, inst) => {
                    roots.push(inst)
                }
                _ => {}
            }
        }
        if stores.len() > 1 {
            stores::find_runs(function, &stores, &mut runs);
        }
    }
    Seeds { runs, roots, accumulators }
}
