//! `loop-distribute`: frees statements from a recurrence, so that they can be vectorized.
//!
//! ```text
//!   for i:  sum[i + 1] = sum[i] + a[i]          for i:  ratio[i] = a[i] / b[i]
//!           ratio[i] = a[i] / b[i]        =>    for i:  sum[i + 1] = sum[i] + a[i]
//! ```
//!
//! A *slice* is some stores with all that they and the loop's branches need. The vectorizer's
//! refusal says which stores to leave out of the free slice, until it has a plan for the rest.
//!
//! - Each store ends up in one loop. Loads and arithmetic may be in both, if they are deterministic.
//! - Every dependence between the slices leads from the first loop to the second.
//! - The loop has one counted exit, so neither half can keep the other from running.

use std::fmt;

use gyre_alias::Aliases;
use gyre_dependence::{Access, Assumptions, Direction, Nest};
use gyre_edit::{CopyEntry, CopyPlan, Edit, Editor, Fallback, LoopForm, RuntimeTest, Scope};
use gyre_fold::is_deterministic;
use gyre_ir::hash::Set;
use gyre_ir::{Function, Inst, Intrinsic, Op, Value};
use gyre_loop_copy::{CopyableLoop, Properties, integer_property};
use gyre_loopinfo::{Loop, LoopView};
use gyre_pass::{Context, FunctionPass, Site, Statistic};
use gyre_scev::Scev;

use crate::body::Body;
use crate::hints::Hints;
use crate::machine::Machine;
use crate::plan::{self, Request};
use crate::{LoopVectorize, Refusal};

const NAME: &str = "loop-distribute";
const PRAGMA: &str = "llvm.loop.distribute.enable";
static DISTRIBUTED: Statistic = Statistic { pass: NAME, description: "Loops distributed" };

/// A recurrence hides this much other work in its latency, so freeing less gains nothing.
const LEAST_SAVING: u32 = 8;
/// How many operations it takes to count a loop. [`LEAST_SAVING`] allows for doing those twice.
const COUNTING_WORK: usize = 2;
const MOST_ROUNDS: usize = 6;
const MOST_ACCESSES: usize = 32;
const TEST_BUDGET: u32 = 200;

/// The pass. It has the options of the vectorizer, whose plans it asks for.
pub struct LoopDistribute(pub LoopVectorize);

/// Why a loop stays whole.
#[derive(Clone, Debug, thiserror::Error, strum::AsRefStr)]
enum Whole {
    #[error("the loop can be vectorized as it is")]
    Unneeded,
    #[error("distribution is turned off, or would grow a function that is to be small")]
    Disabled,
    #[error("the loop has several exits, no known trip count, or too many accesses")]
    Uncounted,
    #[error("every store is tied to the recurrence")]
    NothingFree,
    #[error("vectorizing the free statements would save only {0} on each iteration")]
    TooLittle(u32),
    #[error("no part of the loop could then be vectorized")]
    NotVectorized,
}

#[derive(Debug, strum::AsRefStr)]
enum Change {
    Distributed { stores: usize },
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Distributed { stores } = self;
        write!(f, "moved {stores} of the stores to a loop that has no recurrence")
    }
}

struct Split {
    /// The slice of the first loop and of the second.
    slices: [Set<Inst>; 2],
    is_free_first: bool,
    free_stores: usize,
    test: Option<RuntimeTest>,
}

impl FunctionPass for LoopDistribute {
    fn name(&self) -> &'static str {
        NAME
    }

    fn loop_form(&self) -> LoopForm {
        LoopForm::Canonical
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        let machine = Machine::of(editor.function(), self.0.target.as_ref());
        for id in editor.loops().iter().collect::<Vec<Loop>>() {
            let (view, site) = (editor.view(id), Site::of(editor.view(id)));
            let body = Some(view)
                .filter(|it| it.is_innermost() && !it.is_slow_path())
                .and_then(|it| Body::of(it).ok());
            let Some(body) = body else {
                context.idle(NAME, site, &Whole::NotVectorized);
                continue;
            };
            let hints =
                Hints::forcing(self.0.width.is_some() || integer_property(view, PRAGMA) > Some(0));
            let request =
                self.0.request(&body, &hints, machine, context.size_goal_of(editor.function()));
            let aliases = context.buffers::<Aliases>();
            aliases.reset();
            match plan::plan(&mut editor.scev(), aliases, request) {
                Ok(_) => context.idle(NAME, site, &Whole::Unneeded),
                Err(why) if blamed(&why).is_empty() => {
                    context.idle(NAME, site, &Whole::NotVectorized)
                }
                Err(why) => _ = try_to_free(editor, request, &why, context),
            }
        }
    }
}

/// Splits a loop that the vectorizer has refused, if that helps, and returns its halves.
pub(crate) fn try_to_free(
    editor: &mut Editor,
    request: Request,
    why: &Refusal,
    context: &mut Context,
) -> Option<Vec<Loop>> {
    let blamed = Some(blamed(why)).filter(|it| !it.is_empty())?;
    let site = Site::of(editor.view(request.body.id));
    match plan_split(&mut editor.scev(), context.buffers(), request, blamed) {
        Ok(split) => {
            let halves = apply(editor, request.body.id, &split);
            context.count(&DISTRIBUTED, 1);
            context.done(NAME, site, &Change::Distributed { stores: split.free_stores });
            Some(halves)
        }
        Err(why) => {
            context.refused(NAME, site, &why);
            None
        }
    }
}

/// The instructions that a refusal says must stay scalar.
fn blamed(why: &Refusal) -> Vec<Inst> {
    use Refusal::*;
    match *why {
        Recurrence(inst)
        | StrictReduction(inst)
        | PartialResult(inst)
        | ConditionalAccess(inst) => vec![inst],
        _ => why.dependent_pair().map(Vec::from).unwrap_or_default(),
    }
}

/// `roots`, the loop's terminators, and all in the loop that those need.
fn slice(view: LoopView, roots: impl Iterator<Item = Inst>) -> Set<Inst> {
    let function = view.function;
    let mut pending: Vec<Inst> =
        roots.chain(view.blocks().map(|it| function.terminator(it))).collect();
    let mut slice = Set::default();
    while let Some(inst) = pending.pop() {
        if slice.insert(inst) {
            let operands = function.operands(inst).iter().filter(|&&it| !view.is_invariant(it));
            pending.extend(operands.filter_map(|&it| function.as_inst(it)));
        }
    }
    slice
}

fn plan_split(
    scev: &mut Scev,
    aliases: &mut Aliases,
    request: Request,
    mut blamed: Vec<Inst>,
) -> Result<Split, Whole> {
    let (function, body, view) = (scev.function, request.body, scev.view(request.body.id));
    let pragma = integer_property(view, PRAGMA);
    if pragma == Some(0)
        || pragma.is_none() && (!request.options.distributes || request.must_not_grow)
    {
        return Err(Whole::Disabled);
    }
    let stores: Vec<Inst> =
        view.insts().filter(|&it| matches!(function.op(it), Op::Store(_))).collect();
    let mut free: Vec<(Inst, Set<Inst>)> =
        stores.iter().take(MOST_ACCESSES).map(|&it| (it, slice(view, [it].into_iter()))).collect();
    let is_used_outside =
        |&it: &Inst| function.users(it.value()).any(|user| !view.contains(function.block_of(user)));
    for _ in 0..MOST_ROUNDS {
        free.retain(|it| !blamed.iter().any(|inst| it.1.contains(inst)));
        if free.is_empty() {
            return Err(Whole::NothingFree);
        } else if !view.exiting_blocks().eq([body.latch])
            || scev.counts(body.id).total.exact().is_none()
            || CopyableLoop::of(view).is_err()
        {
            return Err(Whole::Uncounted);
        }
        let freed = slice(view, free.iter().map(|it| it.0));
        let saving = match plan::plan(scev, aliases, Request { slice: Some(&freed), ..request }) {
            Ok((plan, _)) => plan.saving,
            Err(why) => {
                blamed = Some(self::blamed(&why))
                    .filter(|it| !it.is_empty())
                    .ok_or(Whole::NotVectorized)?;
                continue;
            }
        };
        let tied = stores.iter().copied().filter(|it| !freed.contains(it));
        let tied = slice(view, tied.chain(view.insts().filter(is_used_outside)));
        // What is in both slices runs twice, and its two results must agree.
        blamed = freed.intersection(&tied).copied().collect();
        let saving = net_saving(function, saving, &freed, &blamed);
        if saving < LEAST_SAVING && pragma.is_none() && !request.hints.is_forced {
            return Err(Whole::TooLittle(saving));
        }
        blamed.retain(|&it| !is_deterministic(function, it));
        if !blamed.is_empty() {
            continue;
        }
        let nest = Nest::new(scev, body.id).ok().filter(|it| it.accesses.len() <= MOST_ACCESSES);
        match order(scev, aliases, &nest.ok_or(Whole::Uncounted)?, [&freed, &tied]) {
            Ok((is_free_first, assumptions)) => {
                let test = (!assumptions.is_empty())
                    .then(|| RuntimeTest::plan(scev, body.id, assumptions.as_slice(), TEST_BUDGET));
                let test = test.transpose().map_err(|_| Whole::NotVectorized)?;
                let slices = if is_free_first { [freed, tied] } else { [tied, freed] };
                return Ok(Split { slices, is_free_first, free_stores: free.len(), test });
            }
            Err(access) => blamed = vec![access],
        }
    }
    Err(Whole::NothingFree)
}

/// Whether the free slice goes first, and what that rests on. Else an access that ties it down.
fn order(
    scev: &mut Scev,
    aliases: &mut Aliases,
    nest: &Nest,
    [free, tied]: [&Set<Inst>; 2],
) -> Result<(bool, Assumptions), Inst> {
    let (mut assumptions, mut may_go_first, mut may_go_last) = (Assumptions::default(), true, true);
    let within = |slice: &Set<Inst>| -> Vec<(usize, &Access)> {
        nest.accesses.iter().enumerate().filter(|it| slice.contains(&it.1.inst)).collect()
    };
    let others = within(tied);
    for (at, own) in within(free) {
        for &(other_at, other) in others.iter().filter(|it| own.is_write || it.1.is_write) {
            let dependence = nest.dependence(scev, aliases, own, other).ok_or(own.inst)?;
            for direction in dependence.vectors.iter().map(|it| it[0].direction) {
                let is_earlier =
                    direction == Direction::Less || direction == Direction::Equal && at < other_at;
                may_go_first &= is_earlier;
                may_go_last &= !is_earlier;
            }
            if !may_go_first && !may_go_last {
                return Err(own.inst);
            }
            assumptions.merge(&dependence.assumptions);
        }
    }
    Ok((may_go_first, assumptions))
}

/// What of a loop is not in `slice`. Scope declarations stay, since the accesses name them.
fn outside(function: &Function, insts: &[Inst], slice: &Set<Inst>) -> Vec<Inst> {
    let goes = |it: &Inst| {
        !slice.contains(it) && function.intrinsic(*it) != Some(Intrinsic::NoAliasScopeDecl)
    };
    insts.iter().copied().filter(goes).collect()
}

fn apply(editor: &mut Editor, id: Loop, split: &Split) -> Vec<Loop> {
    if let Some(test) = &split.test {
        let passes = test.emit(editor);
        editor.version_loop(id, passes, Fallback::SlowPath);
    }
    let (function, view) = (editor.function(), editor.view(id));
    let (blocks, insts): (_, Vec<Inst>) = (view.ordered_blocks(), view.insts().collect());
    let canonical = view.canonical().expect("the loop has been examined");
    let exit = view.exit_edges().next().expect("the loop is counted");
    let [first_gone, second_gone] = [0, 1].map(|it| outside(function, &insts, &split.slices[it]));
    let (results, properties): (Vec<Inst>, _) =
        (function.phis(function.target(exit)).collect(), Properties::of(view));
    let first = editor.reshape(Scope::Loop(id), |reshape| {
        let before = Some(canonical.header);
        let plan = CopyPlan {
            blocks: &blocks,
            entry: CopyEntry::Loop,
            known_edge: &|_| None,
            suffix: ".first",
            before,
        };
        let copies = reshape.copy_blocks(plan);
        let starts: Vec<(Inst, Value)> = reshape
            .function()
            .phis(canonical.header)
            .map(|it| (it, reshape.function().phi_input(it, canonical.entering)))
            .collect();
        let latch = copies.block(canonical.latch).expect("the latch is reached");
        let target = reshape.function().target(exit);
        let leaves = reshape
            .function()
            .edges_from(latch)
            .filter(|&it| reshape.function().target(it) == target);
        for edge in leaves.collect::<Vec<_>>() {
            let start_of = |_: &Function, phi| {
                starts.iter().find(|it| it.0 == phi).expect("it is the header's").1
            };
            reshape.redirect(edge, canonical.header, start_of);
        }
        reshape.enter_copy(canonical.entering, &copies);
        for &phi in results.iter().filter(|_| !split.is_free_first) {
            for (slot, input) in reshape.function().operands(phi).to_vec().into_iter().enumerate() {
                reshape.set_operand(phi, slot, copies.value(input));
            }
        }
        // The cloner may have let one copy stand for several originals, so only effects are erased by name.
        let has_effect = |&it: &Inst| !reshape.function().is_removable(it);
        let effects: Vec<Inst> =
            first_gone.iter().filter_map(|&it| copies.inst(it)).filter(has_effect).collect();
        reshape.erase_all(&effects);
        reshape.erase_all(&second_gone);
        copies.entry()
    });
    let halves: Vec<Loop> = editor.loops().headed_by(first).into_iter().chain([id]).collect();
    for &half in &halves {
        sweep(editor, half);
        properties.clone().with(editor, PRAGMA, Some(0)).attach(editor, half);
    }
    halves
}

/// Erases what no store, branch or later code needs, cycles of phis included.
fn sweep(editor: &mut Editor, id: Loop) {
    let (function, view) = (editor.function(), editor.view(id));
    let is_needed = |&it: &Inst| {
        let leaves =
            |user| !view.contains(function.block_of(user)) && !function.is_unused(user.value());
        matches!(function.op(it), Op::Store(_)) || function.users(it.value()).any(leaves)
    };
    let insts: Vec<Inst> = view.insts().collect();
    let mut gone = outside(function, &insts, &slice(view, view.insts().filter(is_needed)));
    let users = gone.iter().flat_map(|it| function.users(it.value()));
    let unused_phis: Set<Inst> =
        users.filter(|&it| !view.contains(function.block_of(it))).collect();
    gone.extend(unused_phis);
    gone.sort_unstable();
    editor.erase_all(&gone);
}

/// What is left of the `saving` on the `freed` instructions if the scalar loop still runs the `repeated` ones.
fn net_saving(function: &Function, saving: u32, freed: &Set<Inst>, repeated: &[Inst]) -> u32 {
    use Op::*;
    let is_work =
        |it: &&Inst| matches!(function.op(**it), Binary(_) | ICmp(_) | FCmp(_) | Select | Call(_));
    let all = freed.iter().filter(is_work).count().max(1);
    let twice = repeated.iter().filter(is_work).count().saturating_sub(COUNTING_WORK);
    // Vectors do not make work free, so a scalar instruction costs about half more than it would have saved.
    (saving as usize * all.saturating_sub(twice + twice / 2) / all) as u32
}
