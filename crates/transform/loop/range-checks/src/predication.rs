//! `loop-predication`: a guard tests, on its first iteration, what it would on all of them.
//!
//! ```text
//!   for i in 0..n { guard(i < len); ... }    =>    for i in 0..n { guard(n - 1 < len); ... }
//! ```
//!
//! A guard or a widenable branch may fail when it need not, so no copy of the loop is kept.

use gyre_edit::{Edit, Editor, RuntimeTest};
use gyre_loopinfo::Loop;
use gyre_pass::{Context, LoopPass, Site, Statistic};

use crate::bound::add_sufficient;
use crate::check::{Check, Part};
use crate::lift::Iterations;

const NAME: &str = "loop-predication";
static WIDENED: Statistic = Statistic { pass: NAME, description: "Checks made invariant" };
const BUDGET: u32 = 200;

/// The pass.
#[derive(Clone, Copy, Debug)]
pub struct LoopPredication;

#[derive(Debug, thiserror::Error, strum::AsRefStr)]
enum Outcome {
    #[error("checks made invariant: {0}")]
    Predicated(usize),
    #[error("a guard stays: how often the loop runs is not known when it starts")]
    Uncounted,
    #[error("a guard stays: it tests no index that changes by a fixed step")]
    Irregular,
}

impl LoopPass for LoopPredication {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, id: Loop, context: &mut Context) {
        let (function, view) = (editor.function(), editor.view(id));
        let own = view.blocks().filter(|&it| view.forest.loop_of(it) == Some(id));
        let guards = own.flat_map(|it| Check::widenable_in(function, it));
        let (site, guards) =
            (Site::of(view), Vec::from_iter(guards.filter(|it| it.may_widen_in(view))));
        for guard in guards {
            match predicate(editor, id, guard) {
                Ok(0) => {}
                Ok(count) => {
                    context.count(&WIDENED, count);
                    context.done(NAME, site, &Outcome::Predicated(count));
                }
                Err(refusal) => context.refused(NAME, site, &refusal),
            }
        }
    }
}

/// Returns how many parts of the guard's condition became invariant.
fn predicate(editor: &mut Editor, id: Loop, guard: Check) -> Result<usize, Outcome> {
    let mut scev = editor.scev();
    let (function, view) = (scev.function, scev.view(id));
    let (block, parts) = (guard.block(function), guard.parts(function));
    let varies = |part: &Part| !view.is_invariant(part.condition) && !part.is_widenable(function);
    if !parts.iter().any(varies) {
        return Ok(0);
    }
    let iterations = Iterations::reaching(&mut scev, id, block).ok_or(Outcome::Uncounted)?;
    let (mut conditions, mut kept) = (Vec::new(), Vec::new());
    for &part in &parts {
        let mut bounds = Vec::new();
        let is_bounded =
            varies(&part) && add_sufficient(&mut scev, id, block, part, &mut bounds).is_some();
        match is_bounded.then(|| iterations.lift(&mut scev, &bounds)).flatten() {
            Some(lifted) => conditions.extend(lifted.iter().map(|it| it.condition())),
            None => kept.push(part),
        }
    }
    let test = RuntimeTest::plan(&mut scev, id, &conditions, BUDGET)
        .ok()
        .filter(|_| kept.len() < parts.len());
    let test = test.ok_or(Outcome::Irregular)?.emit(editor);
    guard.replace_condition(editor, test, &kept);
    Ok(parts.len() - kept.len())
}
