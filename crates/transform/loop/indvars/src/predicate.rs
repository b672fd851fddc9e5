//! In a loop without effects, only which exit is taken matters, and the counts tell that up front.
//!
//! Each exit's test becomes "my count is the loop's count". The exit that would have been taken is
//! then taken on the first iteration, so it must not use any value of the loop.

use gyre_cleanup::{Assignment, mark_unknown};
use gyre_edit::{Edit, Editor, Expander, Part, Recipe};
use gyre_ir::{Effects, IntPredicate, Op, Position, Type, Use};
use gyre_scev::{ExitCount, Scev};

use crate::Shape;
use crate::exits::Test;

/// The whole loop is saved, so this only keeps the output in proportion.
const BUDGET: u32 = 64;

/// Returns how many exits were decided.
pub(crate) fn run(editor: &mut Editor, shape: Shape) -> usize {
    let Some((tests, recipe, parts)) = plan(&mut editor.scev(), shape) else { return 0 };
    end_variables(editor, shape, &tests);
    let conditions = editor.follow_all(&recipe, &parts);
    let old: Vec<_> =
        tests.iter().zip(conditions).map(|(test, condition)| test.set(editor, condition)).collect();
    old.into_iter().for_each(|condition| editor.erase_if_dead(condition));
    tests.len()
}

/// The loop will be left early, so what it has assigned by then is not what the source would have.
fn end_variables(editor: &mut Editor, shape: Shape, tests: &[Test]) {
    let (function, view) = (editor.function(), editor.view(shape.id));
    let assignments = Assignment::all_in(function, view.blocks());
    let described = view.insts().flat_map(|inst| function.debug_uses(inst.value()));
    let stale: Vec<Use> =
        described.filter(|&site| !view.contains(function.use_block(site))).collect();
    for site in stale {
        editor.end_debug_use(site);
    }
    for test in tests {
        mark_unknown(editor, &assignments, test.exit);
    }
}

fn plan(scev: &mut Scev, shape: Shape) -> Option<(Vec<Test>, Recipe, Vec<Part>)> {
    (!scev.may_have(shape.id, Effects::OBSERVABLE | Effects::CONVERGENT)).then_some(())?;
    let (function, view, counts) = (scev.function, scev.view(shape.id), scev.counts(shape.id));
    let total = counts.total.exact()?;
    // An exit that is left as it is must still get its turn, so none after it may change.
    let possible = counts.exits.iter().filter(|exit| exit.1 != ExitCount::Never);
    let exits: Vec<_> = possible
        .map_while(|&(block, count)| Test::of(view, block).zip(count.exact()))
        .take_while(|(test, _)| {
            function
                .phis(test.exit)
                .all(|phi| function.operands(phi).iter().all(|&it| view.is_invariant(it)))
        })
        .collect();
    let is_worthwhile = exits.iter().any(|(test, _)| !view.is_invariant(test.condition));
    (is_worthwhile
        && scev.is_finite(shape.id)
        && view.insts().all(|inst| function.ty(inst.value()) != Type::TOKEN))
    .then_some(())?;
    let mut expander =
        Expander::new(scev, Position::Before(function.terminator(shape.preheader)), BUDGET);
    expander.rely_on(exits[0].0.branch);
    let mut parts = Vec::new();
    for &(test, count) in &exits {
        let (mut count, mut total) = expander.scev.widen_pair(count, total);
        if count == total {
            count = expander.scev.small(count, 0);
            total = count;
        }
        let operands = [expander.integer(count).ok()?, expander.integer(total).ok()?];
        let predicate = if test.stays_if { IntPredicate::Ne } else { IntPredicate::Eq };
        parts.push(expander.operation(Op::ICmp(predicate), Type::I1, &operands).ok()?);
    }
    Some((exits.into_iter().map(|exit| exit.0).collect(), expander.finish(), parts))
}
