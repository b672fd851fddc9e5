//! Bounds an index by the loop's exit test, where its iterations cannot be counted.
//!
//! ```text
//!   while j < n {                    if n <= len { the loop without its check }
//!       check(j < len)       =>      else { the loop as it was }
//!       j += step
//!   }
//! ```
//!
//! The step may be zero, wrap or depend on data. The bound is not tight, since the cursor may jump
//! from below `len` to beyond `n`. Such a run takes the slow path, and is right there too.

use std::cmp::Ordering;

use gyre_conditions::{Comparison, Split, split};
use gyre_ir::Signedness::{Signed, Unsigned};
use gyre_ir::{BinaryOp, Block, Edge, Inst, Int, IntPredicate, Op, Position, Value};
use gyre_loopinfo::{Loop, LoopView};
use gyre_scev::{Affine, Claim, Expr, Node, ProgramPoint, Scev};

use crate::bound::Bound;
use crate::check::Check;
use crate::closing::Closing;

/// How many blocks above the latch are searched for exit tests.
const MOST_BLOCKS: usize = 32;

/// An exit test that keeps a cursor below something.
#[derive(Clone, Copy)]
pub(crate) enum Ceiling {
    Fixed(FixedEnd),
    Closing(Closing),
}

impl Ceiling {
    /// The ceilings of the exits that each iteration passes, and that are no checks.
    pub(crate) fn all_in(scev: &mut Scev, id: Loop) -> Vec<Self> {
        let (view, mut found) = (scev.view(id), Vec::new());
        let above = view.latch().into_iter().flat_map(|it| scev.dominators.ancestors(it));
        for block in above.take_while(|&it| view.contains(it)).take(MOST_BLOCKS) {
            let Some(stays) = staying_edge(view, block) else { continue };
            for part in Check::Branch(stays).parts(view.function) {
                if let Some(Split::Compare(it)) = split(view.function, part.condition, part.outcome)
                {
                    found.extend(FixedEnd::of(scev, id, block, it).map(Self::Fixed));
                    found.extend(Closing::of(scev, id, it).map(Self::Closing));
                }
            }
        }
        found
    }

    /// Invariant bounds that are enough for `wanted` to hold at `check`.
    pub(crate) fn lift(
        self,
        scev: &mut Scev,
        id: Loop,
        check: Inst,
        wanted: Bound,
    ) -> Option<Vec<Bound>> {
        let has_length = wanted.signedness == Unsigned && scev.is_invariant(wanted.high, id);
        let mut bounds = match (self, has_length) {
            (Self::Fixed(end), true) => end.lift(scev, id, check, wanted)?,
            (Self::Fixed(end), false) => end.lift_overflow(scev, id, check, wanted)?,
            (Self::Closing(cursors), true) => cursors.lift(scev, check, wanted)?,
            (Self::Closing(_), false) => return None,
        };
        bounds.retain(|it| it.outcome(scev) != Some(true));
        bounds.iter().all(|it| it.outcome(scev).is_none()).then_some(bounds)
    }
}

/// An exit test that lets the loop go on only while a cursor is below an invariant end.
#[derive(Clone, Copy)]
pub(crate) struct FixedEnd {
    /// `cursor + offset < end`, or `<=`.
    bound: Bound,
    since: Since,
}

/// Where the bound of a [`FixedEnd`] is known to hold.
#[derive(Clone, Copy)]
enum Since {
    /// After this block, which tests the cursor.
    Block(Block),
    /// From the second iteration on, since the next value is tested. On the first, its low side is
    /// this.
    SecondIteration(Expr),
}

impl FixedEnd {
    fn of(scev: &mut Scev, id: Loop, block: Block, comparison: Comparison) -> Option<Self> {
        let (function, view) = (scev.function, scev.view(id));
        let Comparison { predicate, left, right } = [comparison, comparison.swapped()]
            .into_iter()
            .find(|it| it.predicate.accepts(Ordering::Less) && view.is_invariant(it.right))?;
        let signedness = predicate.signedness().filter(|_| function.ty(left).is_int())?;
        let (back_edge, base) = (view.latch_edge()?, without_offset(view, left));
        let (cursor, compared) = function.phis(view.header()).find_map(|phi| {
            let values = [function.phi_input(phi, back_edge), phi.value()];
            Some((phi, values.into_iter().find(|&it| it == left || it == base)?))
        })?;
        let header = view.header();
        let [tested, own, cursor_now, high, start] =
            [left, compared, cursor.value(), right, scev.start_of(cursor)?]
                .map(|it| scev.expr_in(it, header));
        let offset = scev.sub(tested?, own?);
        scev.as_constant(offset)?;
        let since = match compared == cursor.value() {
            true => Since::Block(block),
            false => Since::SecondIteration(scev.add(start?, offset)),
        };
        let (low, is_strict) = (scev.add(cursor_now?, offset), !predicate.accepts(Ordering::Equal));
        Some(Self { bound: Bound { low, high: high?, signedness, is_strict }, since })
    }

    fn lift(self, scev: &mut Scev, id: Loop, check: Inst, wanted: Bound) -> Option<Vec<Bound>> {
        let Bound { low: tested, signedness, .. } = self.bound;
        let index = match *scev.node(wanted.low) {
            // These keep the order of the values that the bounds allow.
            Node::Extend(kind, inner)
                if scev.width(inner) == scev.width(tested)
                    && (kind == Unsigned || signedness == Signed) =>
            {
                inner
            }
            _ => wanted.low,
        };
        if scev.width(index) != scev.width(tested) {
            return None;
        }
        let point = ProgramPoint::At(Position::Before(check));
        let (last, mut bounds) = self.last_at(scev, check)?;
        if signedness == Signed {
            bounds.extend((index == tested).then(|| not_negative(scev, id, index, last, point))??);
        } else if !is_behind(scev, index, tested, point) {
            return None;
        }
        bounds.push(Bound { low: scev.resize(last, scev.width(wanted.low), signedness), ..wanted });
        Some(bounds)
    }

    /// Invariant bounds that are enough for `tested <= tested + step`, the overflow check of an unsigned step.
    fn lift_overflow(
        self,
        scev: &mut Scev,
        id: Loop,
        check: Inst,
        wanted: Bound,
    ) -> Option<Vec<Bound>> {
        let is_tested = wanted.low == self.bound.low
            && [wanted.signedness, self.bound.signedness] == [Unsigned; 2];
        let step = is_tested.then(|| scev.sub(wanted.high, wanted.low));
        let step = step.filter(|&it| scev.is_invariant(it, id))?;
        let (last, mut bounds) = self.last_at(scev, check)?;
        bounds.push(Bound { low: last, high: scev.add(last, step), ..wanted });
        Some(bounds)
    }

    /// The greatest that what is tested can be at `check`, with the bounds that this rests on.
    fn last_at(self, scev: &mut Scev, check: Inst) -> Option<(Expr, Vec<Bound>)> {
        let block = scev.function.block_of(check);
        let bounds = match self.since {
            Since::Block(test) if test != block && scev.dominators.dominates(test, block) => vec![],
            Since::Block(_) => return None,
            Since::SecondIteration(low) => vec![Bound { low, ..self.bound }],
        };
        Some((scev.offset(self.bound.high, -i64::from(self.bound.is_strict)), bounds))
    }
}

/// Whether `index` is `tested` less a constant, with no wrapping. A test for an index further ahead
/// would fail wherever the end is the length.
fn is_behind(scev: &mut Scev, index: Expr, tested: Expr, point: ProgramPoint) -> bool {
    let lead = scev.sub(tested, index);
    let Some(lead) = scev.as_constant(lead).filter(|it| !it.is_negative()).cloned() else {
        return false;
    };
    let most = scev.constant(Int::all_ones(lead.width()).sub(&lead));
    lead.is_zero() || scev.proves(Claim::exprs(IntPredicate::Ule, index, most), point)
}

/// Bounds under which a signed `index` is never negative, if it goes on only while it is at most `last`.
fn not_negative(
    scev: &mut Scev,
    id: Loop,
    index: Expr,
    last: Expr,
    point: ProgramPoint,
) -> Option<Vec<Bound>> {
    let zero = scev.constant_like(index, 0);
    let Some(Affine { start, step }) = scev.as_affine(index, id) else {
        return scev.proves(Claim::exprs(IntPredicate::Sle, zero, index), point).then(Vec::new);
    };
    let pairs = [(zero, start), (zero, step), (last, scev.add(last, step))];
    Some(pairs.map(|(low, high)| Bound::at_most(Signed, low, high)).into())
}

/// The edge on which a branch that may leave the loop, and is no check, stays in it.
fn staying_edge(view: LoopView, block: Block) -> Option<Edge> {
    let function = view.function;
    let is_test = function.op(function.terminator(block)) == Op::Branch
        && view.is_exiting(block)
        && Check::ending(view, block).is_none();
    function.edges_from(block).find(|&it| is_test && view.contains(function.target(it)))
}

fn without_offset(view: LoopView, value: Value) -> Value {
    match view.function.as_op(value) {
        Some((Op::Binary(BinaryOp::Add), &[base, offset]))
            if view.function.as_int(offset).is_some() =>
        {
            base
        }
        _ => value,
    }
}
