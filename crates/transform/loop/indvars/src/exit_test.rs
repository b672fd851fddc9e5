//! Linear function test replacement (LFTR): a counted exit's test becomes `iv != limit`, which later
//! passes and back ends like best.
//!
//! Only an induction variable that the old test depended on is used. Any other might be poison.

use gyre_edit::{Edit, Editor, Expander, Part, Recipe, Unexpandable, poison_sources};
use gyre_ir::hash::roomy_set;
use gyre_ir::{Flags, Function, IdSet, Inst, IntPredicate, Op, Position, Type, Value};
use gyre_loopinfo::{CanonicalLoop, LoopView};
use gyre_scev::{Expr, Scev};

use crate::exits::ExitTest;
use crate::{Change, Log, Refusal};

pub(crate) fn replace(editor: &mut Editor, canonical: CanonicalLoop, budget: u32, log: &mut Log) {
    let scev = &mut editor.scev();
    let view = scev.view(canonical.id);
    let mut plans = Vec::new();
    let tests =
        view.forest.own_blocks(canonical.id).iter().filter(|&&block| view.is_exiting(block));
    let carried = carried_values(view.function, canonical);
    let tests = tests.filter_map(|&it| ExitTest::of(view, it));
    for test in tests.filter(|&it| !is_plain(view, &carried, it)) {
        let block = view.function.block_of(test.branch);
        let Some(count) = scev.exit_count(canonical.id, block).exact() else { continue };
        let Some((iv, limit)) = choose_iv(scev, canonical, test, count) else { continue };
        match plan_limit(scev, canonical, test, limit, budget) {
            Ok((recipe, part)) => plans.push((test, iv, recipe, part)),
            Err(reason) => log.refused(Refusal::LimitNotExpanded(reason)),
        }
    }
    log.done(Change::ExitTest, plans.len());
    let mut old = Vec::new();
    for (test, iv, recipe, part) in plans {
        let [limit] = editor.expand(&recipe, [&part]);
        let op = Op::ICmp(if test.stays_if { IntPredicate::Ne } else { IntPredicate::Eq });
        let condition = editor
            .insert(Position::Before(test.branch), op, Flags::empty(), Type::I1, &[iv, limit])
            .value();
        editor.name_after(condition, editor.function().name(test.condition), "");
        old.push(test.set(editor, condition));
    }
    for condition in old {
        editor.erase_if_dead(condition);
    }
}

/// The header phis and their next values.
fn carried_values(function: &Function, canonical: CanonicalLoop) -> IdSet<Value> {
    let with_next = |phi: Inst| [phi.value(), function.phi_input(phi, canonical.back_edge)];
    function.phis(canonical.header).flat_map(with_next).collect()
}

/// Whether the test has the wanted form already.
fn is_plain(view: LoopView, carried: &IdSet<Value>, test: ExitTest) -> bool {
    match view.function.as_op(test.condition) {
        Some((Op::ICmp(IntPredicate::Eq | IntPredicate::Ne), &[left, right])) => {
            view.is_invariant(left) && (view.is_invariant(right) || carried.contains(right))
                || view.is_invariant(right) && carried.contains(left)
        }
        _ => false,
    }
}

/// An induction variable, or its next value, that reaches the returned limit on iteration `count`
/// and not before.
fn choose_iv(
    scev: &mut Scev,
    canonical: CanonicalLoop,
    test: ExitTest,
    count: Expr,
) -> Option<(Value, Expr)> {
    let function = scev.function;
    let mut tested = roomy_set();
    poison_sources(scev, test.condition, &mut tested);
    let candidates = function
        .phis(canonical.header)
        .filter(|phi| function.ty(phi.value()).is_int() && tested.contains(&phi.value()));
    let phi = candidates
        .collect::<Vec<_>>()
        .into_iter()
        .find(|&phi| counts_far_enough(scev, canonical, phi, count))?;
    let next = function.phi_input(phi, canonical.back_edge);
    let is_affine = |scev: &mut Scev, value| {
        scev.expr(value).is_some_and(|expr| scev.as_affine(expr, canonical.id).is_some())
    };
    let iv = if tested.contains(&next) && is_affine(scev, next) { next } else { phi.value() };
    let expr = scev.expr(iv)?;
    Some((iv, scev.at_iteration(expr, canonical.id, count)?))
}

/// Whether `phi` steps by one, and cannot come round to the same value within `count` iterations.
fn counts_far_enough(scev: &mut Scev, canonical: CanonicalLoop, phi: Inst, count: Expr) -> bool {
    let Some(iv) = scev.induction_variable(phi) else { return false };
    let width = scev.width(iv.recurrence);
    scev.as_constant(iv.step).is_some_and(|step| step.abs().is_one())
        && (scev.width(count) <= width
            || scev.constant_max(canonical.id, count).leading_zeros() >= scev.width(count) - width)
}

fn plan_limit(
    scev: &mut Scev,
    canonical: CanonicalLoop,
    test: ExitTest,
    limit: Expr,
    budget: u32,
) -> Result<(Recipe, Part), Unexpandable> {
    let before = Position::Before(scev.function.terminator(canonical.preheader));
    let mut expander = Expander::new(scev, before, budget);
    expander.rely_on(test.branch);
    let part = expander.limit(limit)?;
    Ok((expander.finish(), part))
}
