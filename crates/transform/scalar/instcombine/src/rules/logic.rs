//! What is left of nested branches once `simplifycfg` has made them selects and junctions.

use gyre_ir::BinaryOp::*;
use gyre_ir::IntPredicate::*;
use gyre_ir::{Int, Intrinsic, Op};
use smallvec::SmallVec;

use super::junction::{Junction, tested_range};
use super::selects::extremum;
use crate::expr::{Expr, call, select};
use crate::pattern::Node;

/// How many definitions below its root a formula is read.
const MAX_DEPTH: u32 = 3;

/// A boolean on the 27 rows in which each of three conditions is false, true or poison.
#[derive(Clone, Copy)]
struct Table {
    /// A row that is in neither mask is poison.
    yes: u32,
    no: u32,
}

const ALL_ROWS: u32 = (1 << 27) - 1;
const CONDITIONS: [Table; 3] = [
    Table { yes: 0o222_222_222, no: 0o111_111_111 },
    Table { yes: 0o070_070_070, no: 0o007_007_007 },
    Table { yes: 0o000_777_000, no: 0o000_000_777 },
];

impl Table {
    fn defined(self) -> u32 {
        self.yes | self.no
    }

    fn inverse(self) -> Self {
        Self { yes: self.no, no: self.yes }
    }

    fn refines(self, other: Self) -> bool {
        other.yes & !self.yes == 0 && other.no & !self.no == 0
    }
}

/// What has been read of a boolean formula.
#[derive(Default)]
struct Formula<'f> {
    conditions: SmallVec<[(Node<'f>, Table); 6]>,
    /// How many of those are not the inverse of another.
    independent: usize,
}

impl<'f> Formula<'f> {
    fn table(&mut self, node: Node<'f>, depth: u32) -> Option<Table> {
        if let Some(constant) = node.int() {
            let always = Table { yes: ALL_ROWS, no: 0 };
            return Some(if constant.is_one() { always } else { always.inverse() });
        } else if depth > 0 && is_connective(node) {
            return self.connective(node, depth - 1);
        } else if let Some(known) = self.conditions.iter().find(|it| it.0 == node) {
            return Some(known.1);
        }
        let table = self.condition(node)?;
        self.conditions.push((node, table));
        Some(table)
    }

    fn connective(&mut self, node: Node<'f>, depth: u32) -> Option<Table> {
        let (x, y) = (self.table(node.operand(0), depth)?, self.table(node.operand(1), depth)?);
        let defined = x.defined() & y.defined();
        let yes = match node.op()? {
            Op::Binary(And) => x.yes & y.yes,
            Op::Binary(Or) => x.yes | y.yes,
            Op::Binary(Xor) => x.yes ^ y.yes,
            _ => {
                let z = self.table(node.operand(2), depth)?;
                let choose = |first, second| x.yes & first | x.no & second;
                return Some(Table { yes: choose(y.yes, z.yes), no: choose(y.no, z.no) });
            }
        };
        Some(Table { yes: yes & defined, no: !yes & defined })
    }

    /// A new condition, unless it is the inverse of an earlier comparison.
    fn condition(&mut self, node: Node<'f>) -> Option<Table> {
        if let Some((predicate, x, y)) = node.icmp() {
            let inverses = [(predicate.inverse(), x, y), (predicate.inverse().swapped(), y, x)];
            let is_inverse = |other: Node| {
                other.flags() == node.flags()
                    && other.icmp().is_some_and(|it| inverses.contains(&it))
            };
            if let Some(known) = self.conditions.iter().find(|it| is_inverse(it.0)) {
                return Some(known.1.inverse());
            }
        }
        self.independent += 1;
        CONDITIONS.get(self.independent - 1).copied()
    }
}

/// Whether a boolean is made of other booleans, and is only poison through them.
fn is_connective(node: Node) -> bool {
    matches!(node.op(), Some(Op::Binary(And | Or | Xor) | Op::Select)) && node.flags().is_empty()
}

/// A formula over three conditions that equals one of them, as `(a && b | !a) & !(a && b)` does.
///
/// That one is the test of an `Ordering` which a binary search's closure has chosen by ranges.
/// No larger part may stand for the whole, since it could read an `undef` twice.
pub(super) fn one_condition(root: Node) -> Option<Expr> {
    if !is_connective(root) || !root.operands().any(is_connective) {
        return None;
    }
    let mut formula = Formula::default();
    let whole = formula.connective(root, MAX_DEPTH)?;
    formula.conditions.iter().find(|it| it.1.refines(whole)).map(|it| it.0.into())
}

/// `c || d ? (c ? x : y) : z` is `c ? x : (d ? y : z)`. Likewise for `&&`, and for `!c`.
pub(super) fn retested(root: Node) -> Option<Expr> {
    let (condition, if_true, if_false) = root.select()?;
    let Junction { is_and, left, right: d, .. } = Junction::of(condition.once()?)?;
    let (inner, z) = if is_and { (if_false, if_true) } else { (if_true, if_false) };
    let (c, x, y) = inner.once()?.select()?;
    let is_inverted = left.not() == Some(c);
    if left != c && !is_inverted {
        return None;
    }
    let rest = |arm| if is_and { select(d, z, arm) } else { select(d, arm, z) };
    // `d` matters where `left` does not decide the junction.
    Some(if is_and == is_inverted { select(c, x, rest(y)) } else { select(c, rest(x), y) })
}

/// `x` outside `C1..=C2` `? (x < C1 ? C1 : C2) : x` is `min(max(x, C1), C2)`.
///
/// It is what becomes of `x < low ? low : x > high ? high : x` once its limits are constants.
pub(super) fn clamp_by_range(root: Node) -> Option<Expr> {
    let (condition, outside, x) = root.select()?;
    let (side, low, high) = outside.select()?;
    let (low, high) = (low.int()?, high.int()?);
    let (below @ (Slt | Ult), compared, bound) = side.icmp_int()? else { return None };
    let (tested, range) = tested_range(condition.icmp()?)?;
    let (inside, signedness) = (range.inverse()?, below.signedness()?);
    let has_limits = bound == low && (inside.first(), inside.last()) == (low, high);
    (tested == x && compared == x && has_limits && low.compare(high, signedness).is_le()).then(
        || {
            let raised = call(extremum(false, signedness), [x.into(), low.into()]);
            call(extremum(true, signedness), [raised, high.into()])
        },
    )
}

/// `x >u C ? (x < 0 ? 0 : C) : x` is `min(max(x, 0), C)`, as codecs clamp a sample.
pub(super) fn clamp_by_sign(root: Node) -> Option<Expr> {
    let (condition, outside, x) = root.select()?;
    let (sign, zero, limit) = outside.select()?;
    let (Ugt, tested, bound) = condition.icmp_int()? else { return None };
    let (Slt, signed, origin) = sign.icmp_int()? else { return None };
    let has_sign_of_x = signed == x || x.shift(AShr).is_some_and(|it| it.0 == signed);
    let has_limits = zero.is(Int::is_zero) && limit.int() == Some(bound) && !bound.is_negative();
    (tested == x && has_sign_of_x && origin.is_zero() && has_limits).then(|| {
        call(Intrinsic::SMin, [call(Intrinsic::SMax, [x.into(), zero.into()]), limit.into()])
    })
}
