//! Run-time unrolling: splits a loop so that one half runs a multiple of the factor.
//!
//! ```text
//!   epilogue:  [ N - N % F, unrolled ] -> [ the rest ]
//!   prologue:  [ N % F ] -> [ the rest, unrolled ]
//! ```
//!
//! `N` is the number of iterations that get as far as the latch. If the counted exit is the latch
//! that is all of them, and nothing may be left for the second half. If it is an earlier block, the
//! second half always has the final test to do, which is as good as rotating that test to the latch.
//!
//! `N` may be one more than its type can hold. It is only used modulo that, and the comparisons use
//! the count of back edges, which fits.

use std::fmt;

use gyre_edit::{Edit, Editor, Expander, Part, Recipe};
use gyre_ir::IntPredicate::{self, Eq, Ne, Uge};
use gyre_ir::{
    BinaryOp, Constant, Edge, Effects, Flags, Inst, Int, Op, Position, Signedness, Type, Value,
};
use gyre_loop_copy::{
    CopyableLoop, Exit, ExitPeriod, ExitWeights, Exits, Guard, Rest, Split, TripCounter,
    peel_iterations, split,
};
use gyre_loop_rotate::leaves_only_to_deoptimize;
use gyre_loopinfo::{Loop, LoopView};
use gyre_scev::{Expr, Scev};

use crate::{Refusal, UnrollOptions};

/// A search loop too large for this factor spends too little on its count to gain.
const SEARCH_FACTOR: u32 = 4;

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub(crate) options: &'a UnrollOptions,
    pub(crate) copyable: &'a CopyableLoop,
    pub(crate) exits: &'a Exits,
    /// From two, and less than the most trips.
    pub(crate) factor: u32,
    /// What computing the count may cost.
    pub(crate) budget: u32,
    /// Whether the target wants search loops unrolled.
    pub(crate) takes_searches: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Remainder {
    is_epilogue: bool,
    recipe: Recipe,
    /// `N`, the number of iterations that get as far as the latch.
    iterations: Part,
    trip_counter: TripCounter,
    /// The counted exit's edge into the loop.
    stay: Edge,
    /// The counted exit's edge out of the loop, if that exit is the latch.
    latch_leaves: Option<Edge>,
}

/// The loops after the split.
pub(crate) struct Parts {
    /// The loop to unroll, with the period of its counted exit.
    pub(crate) main: Option<(Loop, ExitPeriod)>,
    pub(crate) remainder: Option<Loop>,
}

impl fmt::Display for Remainder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_epilogue { "an epilogue" } else { "a prologue" })
    }
}

impl Remainder {
    pub(crate) fn plan(scev: &mut Scev, request: Request) -> Result<Self, Refusal> {
        let Request { options, copyable, exits, factor, budget, .. } = request;
        let usable = |exit: &Exit| {
            let count = exit.count.exact().filter(|&count| factor.ilog2() < scev.width(count))?;
            Some((*exit, count, exit.stay?))
        };
        // The latest in the body leaves the least to do after it.
        let is_earlier = |a: &Exit, b: &Exit| scev.dominators.dominates(a.block, b.block);
        let latest = exits
            .possible()
            .filter_map(usable)
            .reduce(|a, b| if is_earlier(&a.0, &b.0) { b } else { a });
        let (exit, count, stay) = latest.ok_or(Refusal::Uncounted)?;
        if !allows_other_exits(scev, request, &exit) {
            return Err(Refusal::SeveralExits);
        }
        let latch_leaves = exit.leave.filter(|_| exit.block == copyable.latch);
        let iterations = scev.offset(count, latch_leaves.is_some().into());
        let is_epilogue = options.epilogue.unwrap_or_else(|| {
            exits.possible().nth(1).is_some()
                || starts_from_constant(scev.view(copyable.id), copyable)
        });
        let shared = is_epilogue.then(|| shared_trip_counter(scev, copyable, count)).flatten();
        let position = Position::Before(scev.function.terminator(copyable.preheader));
        let mut expander = Expander::new(scev, position, budget);
        let iterations = expander.integer(iterations)?;
        Ok(Self {
            is_epilogue,
            recipe: expander.finish(),
            iterations,
            trip_counter: shared.unwrap_or(TripCounter::Down),
            stay,
            latch_leaves,
        })
    }

    pub(crate) fn apply(
        &self,
        editor: &mut Editor,
        copyable: &CopyableLoop,
        factor: u32,
        unrolls_it: bool,
    ) -> Parts {
        let at = self.place(editor, copyable, factor);
        let halves = split(editor, copyable, at, |_, _| {});
        let front = halves.front.and_then(|id| Some((id, editor.view(id).latch_edge()?)));
        let back = halves.back.map(|id| (id, self.stay));
        let (main, remainder) = if self.is_epilogue { (front, back) } else { (back, front) };
        // Only the second half can end with a part of an iteration.
        let has_final_test = self.latch_leaves.is_none();
        let phase = if has_final_test && !self.is_epilogue { 0 } else { factor - 1 };
        let most_trips = factor - u32::from(!(has_final_test && self.is_epilogue));
        if let Some((id, stay)) = remainder {
            shorten(editor, id, stay, most_trips, unrolls_it || most_trips == 1);
        }
        let exists = |&(id, _): &(Loop, Edge)| editor.loops().exists(id);
        let exit_period = |stay| ExitPeriod { stay, period: factor, phase: Some(phase) };
        Parts {
            main: main.filter(exists).map(|(id, stay)| (id, exit_period(stay))),
            remainder: remainder.filter(exists).map(|it| it.0),
        }
    }

    /// Computes, in the preheader, where the loop is split.
    fn place(&self, editor: &mut Editor, copyable: &CopyableLoop, factor: u32) -> Split<'static> {
        let [iterations] = editor.expand(&self.recipe, [&self.iterations]);
        let (before, ty) =
            (editor.function().terminator(copyable.preheader), editor.function().ty(iterations));
        let mut math = Math { editor, before, ty };
        // There is a whole group if `count` is at least `enough`.
        let (count, enough) = match self.latch_leaves {
            Some(_) => (math.binary(BinaryOp::Add, iterations, -1), factor - 1),
            None => (iterations, factor),
        };
        let extra = match self.latch_leaves {
            _ if factor.is_power_of_two() => {
                math.binary(BinaryOp::And, iterations, (factor - 1).into())
            }
            Some(_) => {
                let short = math.binary(BinaryOp::URem, count, factor.into());
                let whole = math.binary(BinaryOp::Add, short, 1);
                math.binary(BinaryOp::URem, whole, factor.into())
            }
            None => math.binary(BinaryOp::URem, iterations, factor.into()),
        };
        let weights = ExitWeights::of(math.editor.function(), self.stay);
        let has_group = (Uge, count, enough, weights.map(|it| it.of_reaching(factor)));
        let has_extra = (Ne, extra, 0, weights.map(|it| it.of_missing_one_in(factor)));
        let (length, enters, continues, suffix) = match self.is_epilogue {
            true => (
                math.compute(Op::Binary(BinaryOp::Sub), ty, [iterations, extra]),
                has_group,
                has_extra,
                ".unr",
            ),
            false => (extra, has_extra, has_group, ".prol"),
        };
        let mut guard = |(predicate, left, right, weights)| Guard {
            condition: math.compare(predicate, left, right),
            weights,
        };
        let enters = guard(enters);
        let continues = self.latch_leaves.map(|leave| (guard(continues), leave));
        Split {
            stay: self.stay,
            enters,
            length,
            trip_counter: self.trip_counter,
            continues,
            suffix,
        }
    }
}

/// Whether the exits other than `counted` leave a gain, though each copy keeps their tests.
fn allows_other_exits(scev: &mut Scev, request: Request, counted: &Exit) -> bool {
    let view = scev.view(request.copyable.id);
    let mut others = request.exits.possible().filter(|exit| exit.block != counted.block);
    let Some(other) = others.next() else { return true };
    request.options.multi_exit.unwrap_or_else(|| {
        others.next().is_none()
            && (leaves_only_to_deoptimize(view, other.block)
                || request.takes_searches
                    && request.factor >= SEARCH_FACTOR
                    && is_search(scev, request.copyable, other))
    })
}

/// Whether the loop does little but look at memory until `other` finds an equal value there.
///
/// Equality is rare, so such a loop runs long. One that leaves on a difference often stops at once.
fn is_search(scev: &mut Scev, copyable: &CopyableLoop, other: &Exit) -> bool {
    let (function, effects) = (scev.function, scev.loop_effects(copyable.id).all);
    let condition = function.operands(function.terminator(other.block)).first();
    let test = condition.and_then(|&it| function.as_op(it)).map(|it| it.0);
    let way_out = other.leave.map(|edge| edge.index);
    matches!(test.zip(way_out), Some((Op::ICmp(Eq), 0) | (Op::ICmp(Ne), 1)))
        && scev.view(copyable.id).blocks().nth(2).is_none()
        && other.count.exact().is_none()
        && effects.contains(Effects::READ)
        && !effects.intersects(Effects::OBSERVABLE)
}

/// Whether a header phi starts at a constant, which it would no longer do after a prologue.
fn starts_from_constant(view: LoopView, copyable: &CopyableLoop) -> bool {
    let function = view.function;
    let mut starts =
        function.phis(copyable.header).map(|phi| function.phi_input(phi, copyable.entering));
    starts.any(|start| function.as_int(start).is_some())
}

/// A trip counter that equals an induction variable of the loop, if that starts above zero.
///
/// The back end merges the two. It would derive a count-down from such an induction variable too,
/// but with two more instructions in each group.
fn shared_trip_counter(
    scev: &mut Scev,
    copyable: &CopyableLoop,
    count: Expr,
) -> Option<TripCounter> {
    let function = scev.function;
    function.phis(copyable.header).find_map(|phi| {
        let start = function.as_int(function.phi_input(phi, copyable.entering))?;
        let small = u32::try_from(start.to_u64()?).ok().filter(|&it| it > 0)?;
        if start.width() != scev.width(count) {
            return None;
        }
        let step = scev.induction_variable(phi)?.step;
        scev.as_constant(step).filter(|step| step.is_one())?;
        let last =
            start.checked_add(&scev.constant_max(copyable.id, count), Signedness::Unsigned)?;
        (!last.is_all_ones()).then_some(TripCounter::UpFrom(small))
    })
}

/// Tells the remainder that the exit with edge `stay` ends it within `most_trips`.
fn shorten(editor: &mut Editor, id: Loop, stay: Edge, most_trips: u32, unrolls_it: bool) {
    if let Some(weights) = ExitWeights::of(editor.function(), stay) {
        weights.at_most(most_trips).apply(editor, stay);
    }
    if let Some(Ok(copyable)) = unrolls_it.then(|| CopyableLoop::of(editor.view(id))) {
        let exits = Exits::bounded_by(editor.view(id), stay.from, (most_trips - 1).into());
        peel_iterations(editor, &copyable, &exits, most_trips.into(), Rest::Unreachable);
    }
}

/// Arithmetic in one type, at one place.
struct Math<'a, 'm> {
    editor: &'a mut Editor<'m>,
    before: Inst,
    ty: Type,
}

impl Math<'_, '_> {
    fn binary(&mut self, op: BinaryOp, left: Value, right: i64) -> Value {
        let right = self.constant(right);
        self.compute(Op::Binary(op), self.ty, [left, right])
    }

    fn compare(&mut self, predicate: IntPredicate, left: Value, right: u32) -> Value {
        let right = self.constant(right.into());
        self.compute(Op::ICmp(predicate), Type::I1, [left, right])
    }

    fn constant(&mut self, value: i64) -> Value {
        let width = self.ty.int_width().expect("a count is an integer");
        self.editor.constant(Constant::int(Int::from_i64(width, value)))
    }

    fn compute(&mut self, op: Op, ty: Type, operands: [Value; 2]) -> Value {
        self.editor.compute(self.before, op, Flags::empty(), ty, &operands)
    }
}
