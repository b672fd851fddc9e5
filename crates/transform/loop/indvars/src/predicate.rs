//! Exit predication. In a loop without effects, only which exit is taken matters, and the counts tell that up front.
//!
//! Each exit's test becomes "my count is the loop's count". The exit that would have been taken is
//! then taken on the first iteration, so it must not use any value of the loop.

use gyre_cleanup::{Assignment, mark_unknown};
use gyre_edit::{Edit, Editor, Expander, Part, Recipe};
use gyre_ir::{Effects, IntPredicate, Op, Position, Type, Use};
use gyre_loopinfo::CanonicalLoop;
use gyre_scev::{ExitCount, Scev};

use crate::exits::ExitTest;

/// The whole loop is saved, so this only keeps the output in proportion.
const BUDGET: u32 = 64;

/// Returns how many exits were decided.
pub(crate) fn run(editor: &mut Editor, canonical: CanonicalLoop) -> usize {
    let Some((tests, recipe, parts)) = plan(&mut editor.scev(), canonical) else { return 0 };
    end_variables(editor, canonical, &tests);
    let conditions = editor.expand_all(&recipe, &parts);
    let old: Vec<_> =
        tests.iter().zip(conditions).map(|(test, condition)| test.set(editor, condition)).collect();
    for condition in old {
        editor.erase_if_dead(condition);
    }
    tests.len()
}

/// The loop will be left early, so what it has assigned by then is not what the source would have.
fn end_variables(editor: &mut Editor, canonical: CanonicalLoop, tests: &[ExitTest]) {
    let (function, view) = (editor.function(), editor.view(canonical.id));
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

fn plan(scev: &mut Scev, canonical: CanonicalLoop) -> Option<(Vec<ExitTest>, Recipe, Vec<Part>)> {
    if scev.may_have(canonical.id, Effects::OBSERVABLE | Effects::CONVERGENT) {
        return None;
    }
    let (function, view, counts) =
        (scev.function, scev.view(canonical.id), scev.counts(canonical.id));
    let total = counts.total.exact()?;
    // An exit that is left as it is must still get its turn, so none after it may change.
    let possible = counts.exits.iter().filter(|exit| exit.1 != ExitCount::Never);
    let exits: Vec<_> = possible
        .map_while(|&(block, count)| ExitTest::of(view, block).zip(count.exact()))
        .take_while(|(test, _)| {
            function
                .phis(test.exit)
                .all(|phi| function.operands(phi).iter().all(|&it| view.is_invariant(it)))
        })
        .collect();
    let is_worthwhile = exits.iter().any(|(test, _)| !view.is_invariant(test.condition));
    if !is_worthwhile
        || !scev.is_finite(canonical.id)
        || !view.insts().all(|inst| function.ty(inst.value()) != Type::TOKEN)
    {
        return None;
    }
    let mut expander =
        Expander::new(scev, Position::Before(function.terminator(canonical.preheader)), BUDGET);
    expander.rely_on(exits[0].0.branch);
    let mut parts = Vec::new();
    for &(test, count) in &exits {
        let (mut count, mut total) = expander.scev.widen_pair(count, total);
        if count == total {
            count = expander.scev.constant_like(count, 0);
            total = count;
        }
        let operands = [expander.integer(count).ok()?, expander.integer(total).ok()?];
        let predicate = if test.stays_if { IntPredicate::Ne } else { IntPredicate::Eq };
        parts.push(expander.operation(Op::ICmp(predicate), Type::I1, &operands).ok()?);
    }
    Some((exits.into_iter().map(|exit| exit.0).collect(), expander.finish(), parts))
}
