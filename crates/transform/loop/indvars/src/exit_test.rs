//! Replaces a counted exit's test by `counter != limit`, which later passes and back ends like best.
//!
//! Only a counter that the old test depended on is used. Any other might be poison.

use gyre_edit::{Edit, Editor, Expander, Part, Recipe, Unexpandable, poison_sources};
use gyre_ir::hash::roomy_set;
use gyre_ir::{Flags, Inst, IntPredicate, Op, Position, Type, Value};
use gyre_loopinfo::LoopView;
use gyre_scev::{Expr, Scev};

use crate::exits::Test;
use crate::{Change, Log, Refusal, Shape};

pub(crate) fn replace(editor: &mut Editor, shape: Shape, budget: u32, log: &mut Log) {
    let scev = &mut editor.scev();
    let view = scev.view(shape.id);
    let mut plans = Vec::new();
    let tests = view.forest.own_blocks(shape.id).iter().filter(|&&block| view.is_exiting(block));
    for test in tests.filter_map(|&it| Test::of(view, it)).filter(|&it| !is_plain(view, shape, it))
    {
        let block = view.function.block_of(test.branch);
        let Some(count) = scev.exit_count(shape.id, block).exact() else { continue };
        let Some((counter, limit)) = choose_counter(scev, shape, test, count) else { continue };
        match plan_limit(scev, shape, test, limit, budget) {
            Ok((recipe, part)) => plans.push((test, counter, recipe, part)),
            Err(reason) => log.refused(Refusal::LimitNotExpanded(reason)),
        }
    }
    log.done(Change::ExitTest, plans.len());
    let mut old = Vec::new();
    for (test, counter, recipe, part) in plans {
        let [limit] = editor.follow(&recipe, [&part]);
        let op = Op::ICmp(if test.stays_if { IntPredicate::Ne } else { IntPredicate::Eq });
        let condition = editor
            .insert(Position::Before(test.branch), op, Flags::empty(), Type::I1, &[counter, limit])
            .value();
        editor.name_after(condition, editor.function().name(test.condition), "");
        old.push(test.set(editor, condition));
    }
    old.into_iter().for_each(|condition| editor.erase_if_dead(condition));
}

/// Whether the test has the wanted form already.
fn is_plain(view: LoopView, shape: Shape, test: Test) -> bool {
    let function = view.function;
    let is_counter = |operand: Value| {
        let mut phis = function.phis(shape.header);
        phis.any(|phi| [phi.value(), function.phi_input(phi, shape.back_edge)].contains(&operand))
    };
    match function.as_op(test.condition) {
        Some((Op::ICmp(IntPredicate::Eq | IntPredicate::Ne), &[left, right])) => {
            view.is_invariant(left) && (view.is_invariant(right) || is_counter(right))
                || view.is_invariant(right) && is_counter(left)
        }
        _ => false,
    }
}

/// A counter, or its next value, that reaches the returned limit on iteration `count` and not before.
fn choose_counter(scev: &mut Scev, shape: Shape, test: Test, count: Expr) -> Option<(Value, Expr)> {
    let function = scev.function;
    let mut tested = roomy_set();
    poison_sources(scev, test.condition, &mut tested);
    let candidates = function
        .phis(shape.header)
        .filter(|phi| function.ty(phi.value()).is_int() && tested.contains(&phi.value()));
    let phi = candidates
        .collect::<Vec<_>>()
        .into_iter()
        .find(|&phi| counts_far_enough(scev, shape, phi, count))?;
    let next = function.phi_input(phi, shape.back_edge);
    let is_affine = |scev: &mut Scev, value| {
        scev.expr(value).is_some_and(|expr| scev.as_affine(expr, shape.id).is_some())
    };
    let counter = if tested.contains(&next) && is_affine(scev, next) { next } else { phi.value() };
    let expr = scev.expr(counter)?;
    Some((counter, scev.at_iteration(expr, shape.id, count)?))
}

/// Whether `phi` steps by one, and cannot come round to the same value within `count` iterations.
fn counts_far_enough(scev: &mut Scev, shape: Shape, phi: Inst, count: Expr) -> bool {
    let Some(counter) = scev.counter(phi) else { return false };
    let width = scev.width(counter.recurrence);
    scev.as_constant(counter.step).is_some_and(|step| step.abs().is_one())
        && (scev.width(count) <= width
            || scev.constant_max(shape.id, count).leading_zeros() >= scev.width(count) - width)
}

fn plan_limit(
    scev: &mut Scev,
    shape: Shape,
    test: Test,
    limit: Expr,
    budget: u32,
) -> Result<(Recipe, Part), Unexpandable> {
    let before = Position::Before(scev.function.terminator(shape.preheader));
    let mut expander = Expander::new(scev, before, budget);
    expander.rely_on(test.branch);
    let part = expander.integer(limit)?;
    Ok((expander.finish(), part))
}
