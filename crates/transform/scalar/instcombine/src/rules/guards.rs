//! What a branch or an `llvm.assume` says about the code that it dominates.
//!
//! Guards are found through the users of a value, so a value that nothing else tests costs nothing.
//! A guard on `undef` or poison is undefined behaviour, so what it says holds for every later use.

use gyre_conditions::{Split, find_in_parts, predicate_implies, split};
use gyre_fold::ConstantRange;
use gyre_ir::Signedness::Signed;
use gyre_ir::{Edge, Effects, IntPredicate, Intrinsic, Op, Use};
use smallvec::{SmallVec, smallvec};

use super::intrinsics::unchecked;
use crate::expr::{Expr, Rewrite};
use crate::pattern::Node;

/// How many uses of one value are looked at.
const MAX_USES: usize = 12;
/// How many parts a condition is split into.
const MAX_PARTS: usize = 6;
/// How many instructions may lie between checked arithmetic and the promise that it does not overflow.
const MAX_DISTANCE: usize = 8;

/// Whether `edge` is the last way out of its block that control took before `site`.
fn dominates(node: Node, edge: Edge, site: Use) -> bool {
    let function = node.function();
    let (target, user) = (function.target(edge), function.user(site));
    let is_along = function.is_phi(user)
        && function.edges_into(function.block_of(user))[function.operand_index(site)] == edge;
    let block = function.use_block(site);
    is_along || function.edges_into(target).len() == 1 && node.dominates(target, block)
}

/// `br ~c, a, b` is `br c, b, a`.
pub(super) fn negated_branch(root: Node) -> Option<Rewrite> {
    root.operand(0).not().map(|condition| Rewrite::SwapSuccessors(condition.value))
}

/// Beyond a branch its condition is known, and so is each `select` or cast of that condition.
///
/// Rust's iterators leave `next = c ? i + 1 : i` before the branch on `c`, which hides the counter.
pub(super) fn decided_uses(root: Node) -> Option<Rewrite> {
    let (function, condition) = (root.function(), root.operand(0));
    if condition.has_one_use() && matches!(condition.op(), Some(Op::ICmp(_) | Op::FCmp(_))) {
        return None;
    }
    // A phi must get one value along both edges.
    if matches!(function.successors(root.block()?), [a, b] if a == b) {
        return None;
    }
    let mut changes = Vec::new();
    for edge in function.edges_from(root.block()?) {
        let mut decide = |node: Node, value: &dyn Fn() -> Expr| {
            let sites = function.uses(node.value).take(MAX_USES);
            changes.extend(sites.filter(|&it| dominates(root, edge, it)).map(|it| (it, value())));
        };
        for (part, outcome) in parts(condition, edge.index == 0) {
            decide(part, &|| outcome.into());
            for user in part.users().take(MAX_USES) {
                if let Some((_, x, y)) = user.select().filter(|it| it.0 == part) {
                    decide(user, &|| if outcome { x.into() } else { y.into() });
                } else if let Some((signedness, _)) = user.extension() {
                    let set = if signedness == Signed { -1 } else { 1 };
                    decide(user, &|| user.small(if outcome { set } else { 0 }).into());
                } else if user.not().is_some() {
                    decide(user, &|| (!outcome).into());
                }
            }
        }
    }
    (!changes.is_empty()).then_some(Rewrite::Uses(changes))
}

/// The booleans whose outcome follows from that of `condition`, itself first. None is a constant.
fn parts(condition: Node, outcome: bool) -> SmallVec<[(Node, bool); MAX_PARTS]> {
    let mut parts: SmallVec<[_; MAX_PARTS]> = smallvec![(condition, outcome)];
    let mut next = 0;
    while let Some(&(part, outcome)) = parts.get(next).filter(|_| parts.len() + 2 <= MAX_PARTS) {
        match split(part.function(), part.value, outcome) {
            Some(Split::Both(a, b)) => parts.extend([a, b].map(|it| (part.at(it), outcome))),
            Some(Split::Not(inner)) => parts.push((part.at(inner), !outcome)),
            _ => {}
        }
        next += 1;
    }
    parts.retain(|it| !it.0.is_constant());
    parts
}

/// The outcome that a guard gives `condition` at the instruction `at`.
fn outcome_at(condition: Node, at: Node) -> Option<bool> {
    let (function, inst) = (at.function(), at.inst()?);
    let block = function.block_of(inst);
    condition.users().take(MAX_USES).find_map(|guard| {
        let home = guard.block()?;
        if guard.op()? == Op::Branch {
            let leads_here = |&edge: &Edge| {
                let target = function.target(edge);
                function.edges_into(target).len() == 1 && at.dominates(target, block)
            };
            return function.edges_from(home).find(leads_here).map(|edge| edge.index == 0);
        }
        let (Intrinsic::Assume, [_]) = guard.intrinsic()? else { return None };
        let is_before = if home == block {
            function.precedes(guard.inst()?, inst)
        } else {
            at.dominates(home, block)
        };
        is_before.then_some(true)
    })
}

/// Each `predicate` and `y` for which a guard says that `x predicate y` holds at `at`.
fn facts<'f>(x: Node<'f>, at: Node<'f>) -> impl Iterator<Item = (IntPredicate, Node<'f>)> {
    x.users().take(MAX_USES).filter(move |&test| test != at).filter_map(move |test| {
        let (predicate, a, b) = test.icmp()?;
        let (predicate, y) = if a == x { (predicate, b) } else { (predicate.swapped(), a) };
        Some((if outcome_at(test, at)? { predicate } else { predicate.inverse() }, y))
    })
}

/// Whether `x` is not negative at `at`, by how it is computed or by a guard.
pub(super) fn is_non_negative_at(x: Node, at: Node) -> bool {
    let excludes_negative = |(predicate, y): (IntPredicate, Node)| {
        let range = y.int().and_then(|bound| ConstantRange::satisfying(predicate, bound));
        range.is_some_and(|range| !range.min(Signed).is_negative())
    };
    x.is_non_negative() || facts(x, at).any(excludes_negative)
}

/// A comparison that a guard on its first operand decides.
pub(super) fn decided_comparison(root: Node) -> Option<Expr> {
    let (question, x, y) = root.icmp().filter(|it| !it.1.has_one_use())?;
    let decide = |(known, other): (IntPredicate, Node)| match other == y {
        true => predicate_implies(known, question),
        false => {
            let bound = ConstantRange::single(y.int()?.clone());
            ConstantRange::satisfying(known, other.int()?)?.compare(question, &bound)
        }
    };
    facts(x, root).find_map(decide).map(Expr::from)
}

/// Checked arithmetic that is at once assumed not to overflow, as in Rust's signed ranges.
pub(super) fn assumed_no_overflow(root: Node) -> Option<Rewrite> {
    let (Intrinsic::Assume, [claim]) = root.intrinsic()? else { return None };
    let function = root.function();
    let pair = find_in_parts(function, claim.value, true, 2, &|part, outcome| {
        let Split::NoOverflow(pair) = split(function, part, outcome)? else { return None };
        Some(root.at(pair.value()))
    })?;
    let always_reaches = |node: Node| {
        node.inst().is_some_and(|inst| !function.effects(inst).intersects(Effects::INTERRUPT))
    };
    root.earlier()
        .take(MAX_DISTANCE)
        .take_while(|&it| always_reaches(it))
        .find(|&it| it == pair)?;
    Some(Rewrite::Other(pair.inst()?, unchecked(pair)?))
}
