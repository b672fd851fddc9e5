//! Chooses the greatest factor that is legal, and plans what the new loop needs before it starts.

use gyre_edit::{Expander, Part, Recipe};
use gyre_ir::Signedness::Unsigned;
use gyre_ir::hash::Set;
use gyre_ir::{Int, Op, Position, Value};
use gyre_loopinfo::Loop;
use gyre_scev::{Expr, MinMax, Scev};

use crate::body::Body;
use crate::rows::{self, Guess, Match, RowDefinition};
use crate::seeds::Layout;
use crate::{Refusal, order};

/// How many simple instructions may go before the loop, for its count and for each induction variable.
const BUDGET_EACH: usize = 16;
/// The new loop's own phi, increment and test.
const OVERHEAD: usize = 3;
/// A loop with more phis is not searched, since each costs a scan of the body.
const MOST_PHIS: usize = 64;

pub(crate) struct Plan {
    pub(crate) body: Body,
    pub(crate) factor: usize,
    pub(crate) found: Match,
    pub(crate) recipe: Recipe,
    /// The start and the step of each induction variable in turn, and then the number of new
    /// iterations.
    pub(crate) parts: Vec<Part>,
}

pub(crate) fn plan(scev: &mut Scev, id: Loop, must_shrink: bool) -> Result<Plan, Refusal> {
    let body = Body::of(scev.view(id)).ok_or(Refusal::NoCopies)?;
    if scev.function.phis(body.header).count() > MOST_PHIS {
        return Err(Refusal::NoCopies);
    }
    let mut near_match = None;
    for guess in guesses(&body) {
        let Some(found) = rows::find(scev, &body, guess) else { continue };
        match check(scev, &body, &found, guess.factor, must_shrink) {
            Ok((recipe, parts)) => {
                return Ok(Plan { body, factor: guess.factor, found, recipe, parts });
            }
            Err(refusal) => _ = near_match.get_or_insert(refusal),
        }
    }
    let unlike =
        if body.has_accesses { Refusal::Unlike(body.factors[0]) } else { Refusal::NoCopies };
    Err(near_match.unwrap_or(unlike))
}

fn guesses(body: &Body) -> Vec<Guess> {
    let ways =
        [false, true].into_iter().filter(|&reassociates| !reassociates || !body.results.is_empty());
    let ways = ways.flat_map(|reassociates| {
        [Layout::ByCopy, Layout::ByRow].map(|layout| (layout, reassociates))
    });
    let factors = body.factors.iter().filter(|&&factor| factor < body.insts.len());
    factors
        .flat_map(|&factor| {
            ways.clone().map(move |(layout, reassociates)| Guess { factor, layout, reassociates })
        })
        .collect()
}

fn check(
    scev: &mut Scev,
    body: &Body,
    found: &Match,
    factor: usize,
    must_shrink: bool,
) -> Result<(Recipe, Vec<Part>), Refusal> {
    let function = scev.function;
    let sums = found.reductions.iter().map(|it| function.phi_input(it.phi, body.back_edge));
    let last_values: Set<Value> =
        found.inst_rows().map(|row| row[factor - 1]).chain(sums).collect();
    if !body.results.iter().all(|result| last_values.contains(result)) {
        return Err(Refusal::UsedAfterwards(factor));
    }
    if !order::is_legal(scev, body, found, factor) {
        return Err(Refusal::Interleaved(factor));
    }
    let trips = new_trips(scev, body, found, factor)?;
    let (recipe, parts) = expand(scev, body, found, trips).map_err(Refusal::NotExpanded)?;
    let kept = found.sources.iter().filter(|it| !matches!(it, RowDefinition::Invariant)).count();
    let combined: usize = found.reductions.iter().map(|it| 1 + it.terms.len()).sum();
    if must_shrink && kept + combined + OVERHEAD + recipe.cost() as usize >= body.insts.len() {
        return Err(Refusal::NoGain(factor));
    }
    Ok((recipe, parts))
}

/// How often the new body runs, as wide as every induction variable. Zero stands for two to the
/// power of that width.
fn new_trips(scev: &mut Scev, body: &Body, found: &Match, factor: usize) -> Result<Expr, Refusal> {
    let count = scev.counts(body.id).total.exact().ok_or(Refusal::Uncounted(factor))?;
    let ivs = found.sources.iter().filter_map(|source| match source {
        RowDefinition::InductionVariable(iv) => Some(scev.width(iv.step)),
        _ => None,
    });
    let least = ivs.max().unwrap_or(scev.width(count));
    let most = scev.constant_max(body.id, count);
    let wide = |value: usize| Int::new(most.width() + 8, value as u64);
    let last_index =
        most.resize(most.width() + 8, Unsigned).mul(&wide(factor)).add(&wide(factor - 1));
    let needed = last_index.width() - last_index.leading_zeros();
    let needed = address_bits(scev, body, found).map_or(needed, |bits| bits.min(needed));
    let width = [least, 32, 64].into_iter().find(|&width| width >= least.max(needed));
    let count = scev.resize(count, width.ok_or(Refusal::CountOverflows(factor))?, Unsigned);
    let (trips, copies) = (scev.offset(count, 1), scev.constant_like(count, factor as i64));
    let trips = scev.mul(trips, copies);
    // A loop that stops before its first test may have a poison count, which could wrap to too few.
    let may_fall_short = body.may_stop(scev.function) && !factor.is_power_of_two();
    if !may_fall_short {
        return Ok(trips);
    }
    let at_least_once = scev.min_max(MinMax::Max(Unsigned), trips, copies);
    if at_least_once == trips {
        // Only what is known of its values shows that the count is large enough.
        scev.forbid_freezing(trips);
    }
    Ok(at_least_once)
}

/// The width of an address that the new body accesses and advances, which bounds its iterations:
/// they all stay within one object. That needs a loop that can leave only by its branch.
fn address_bits(scev: &Scev, body: &Body, found: &Match) -> Option<u32> {
    let function = scev.function;
    if body.may_stop(function) {
        return None;
    }
    found.iter().find_map(|(row, source)| {
        let (Op::Load(access) | Op::Store(access), RowDefinition::Inst(operands)) =
            (function.as_op(row[0])?.0, source)
        else {
            return None;
        };
        let RowDefinition::InductionVariable(address) = found.sources[operands.last()?.0] else {
            return None;
        };
        let step =
            scev.as_constant(address.step).filter(|step| !step.is_zero() && !access.volatile)?;
        // A step of half the address space or so could come round without leaving the object.
        (step.abs().leading_zeros() > step.width() / 2).then_some(step.width())
    })
}

fn expand(
    scev: &mut Scev,
    body: &Body,
    found: &Match,
    trips: Expr,
) -> Result<(Recipe, Vec<Part>), gyre_edit::Unexpandable> {
    let function = scev.function;
    let before = Position::Before(function.terminator(body.preheader));
    let mut expander = Expander::new(scev, before, (BUDGET_EACH * (found.rows.len() + 1)) as u32);
    let mut parts = Vec::new();
    for (row, source) in found.iter() {
        if let RowDefinition::InductionVariable(iv) = source {
            parts.push(expander.replacement(row[0], iv.start, body.id)?);
            parts.push(expander.integer(iv.step)?);
        }
    }
    if !body.may_stop(function) {
        expander.rely_on(function.terminator(body.header));
    }
    parts.push(expander.integer(trips)?);
    Ok((expander.finish(), parts))
}
