//! `loop-predication`: a guard tests, on its first iteration, what it would on all of them.
//!
//! ```text
//!   for i in 0..n { guard(i < len); ... }    =>    for i in 0..n { guard(n - 1 < len); ... }
//! ```
//!
//! A guard or a widenable branch may fail when it need not, so no copy of the loop is kept.

use gyre_edit::{Edit, Editor, RuntimeTest};
use gyre_ir::{BinaryOp, Constant, Flags, Int, Op, Position, Type, Value};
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
    replace_condition(editor, guard, test, &kept);
    Ok(parts.len() - kept.len())
}

/// Makes a guard pass if `first` holds, and then each of `rest`.
pub(crate) fn replace_condition(editor: &mut Editor, guard: Check, first: Value, rest: &[Part]) {
    let function = editor.function();
    let (inst, old) = (guard.inst(function), guard.condition(function).condition);
    let (widenable, plain): (Vec<Part>, Vec<Part>) =
        rest.iter().partition(|it| it.is_widenable(function));
    let [no, yes] = [false, true].map(|it| editor.constant(Constant::int(Int::from_bool(it))));
    let mut add = |op, operands: &[Value]| {
        editor.insert(Position::Before(inst), op, Flags::empty(), Type::I1, operands).value()
    };
    let mut all = first;
    for Part { condition, outcome } in plain {
        let holds =
            if outcome { condition } else { add(Op::Binary(BinaryOp::Xor), &[condition, yes]) };
        // A later part may be poison where an earlier one fails.
        all = if all == yes { holds } else { add(Op::Select, &[all, holds, no]) };
    }
    for part in widenable {
        all = add(Op::Binary(BinaryOp::And), &[all, part.condition]);
    }
    editor.set_operand(inst, guard.operand(), all);
    editor.erase_if_dead(old);
}
