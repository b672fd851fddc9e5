//! Computes after the loop the values that are used there, each exit by its own count.

use gyre_edit::{Edit, Editor, Expander, Part, Recipe, Unexpandable};
use gyre_fold::is_deterministic;
use gyre_ir::hash::{Map, Set};
use gyre_ir::{Block, Edge, Effects, Inst, IntPredicate, Op, Position, Value};
use gyre_loopinfo::CanonicalLoop;
use gyre_scev::{Claim, Scev};

use crate::{Change, IndVars, Log, Refusal};

/// How many pure instructions deep a value may be above those with closed forms.
const DEEPEST: u32 = 4;
/// The budget where cost is no concern. It only keeps the output in proportion.
const AMPLE: u32 = 256;

/// Which values are rewritten. Short of `Always`, one that the loop must compute anyway is
/// rewritten only to a constant or to a value that exists.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::AsRefStr, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum ExitValues {
    /// None.
    Never,
    /// Those within the budget, or all if that leaves the loop with nothing to do.
    Cheap,
    /// All, whatever they cost.
    NoHardUse,
    /// As for `Cheap`, but only induction variables that the loop uses for nothing else.
    UnusedIndVarInLoop,
    /// All, even if the loop must compute them anyway.
    Always,
}

impl gyre_options::Choice for ExitValues {}

struct Plan {
    phi: Inst,
    /// The edge whose input is replaced, unless the whole phi is.
    edge: Option<Edge>,
    recipe: Recipe,
    part: Part,
}

pub(crate) fn rewrite(
    editor: &mut Editor,
    canonical: CanonicalLoop,
    options: &IndVars,
    log: &mut Log,
) {
    if options.exit_values == ExitValues::Never {
        return;
    }
    let mut planner = Planner {
        scev: editor.scev(),
        canonical,
        mode: options.exit_values,
        needed: Map::default(),
    };
    let (mut plans, mut refusals) = planner.plan_all();
    let is_limited =
        matches!(options.exit_values, ExitValues::Cheap | ExitValues::UnusedIndVarInLoop);
    let is_costly = |plan: &Plan| plan.recipe.cost() > options.budget;
    if is_limited
        && plans.iter().any(is_costly)
        && !(refusals.is_empty() && planner.would_be_idle())
    {
        plans.retain(|plan| !is_costly(plan));
        refusals.push(Refusal::ExitValueNotExpanded(Unexpandable::TooCostly(options.budget)));
    }
    refusals.dedup();
    for refusal in refusals {
        log.refused(refusal);
    }
    log.done(Change::ExitValue, plans.len());
    apply(editor, plans);
}

fn apply(editor: &mut Editor, plans: Vec<Plan>) {
    let mut old = Vec::new();
    for Plan { phi, edge, recipe, part } in plans {
        let [value] = editor.expand(&recipe, [&part]);
        let function = editor.function();
        if function.as_inst(value).is_some()
            && function.name(value).is_none()
            && function.name(phi.value()).is_some()
        {
            editor.set_name(value, "final");
        }
        match edge {
            Some(edge) => {
                old.push(editor.function().phi_input(phi, edge));
                editor.set_operand(phi, editor.function().slot(edge), value);
            }
            None => {
                old.push(phi.value());
                editor.replace_all_uses(phi.value(), value);
            }
        }
    }
    for value in old {
        editor.erase_if_dead(value);
    }
}

struct Planner<'a> {
    scev: Scev<'a>,
    canonical: CanonicalLoop,
    mode: ExitValues,
    /// Whether an effect in the loop depends on an instruction.
    needed: Map<Inst, bool>,
}

impl Planner<'_> {
    fn plan_all(&mut self) -> (Vec<Plan>, Vec<Refusal>) {
        let (function, view) = (self.scev.function, self.scev.view(self.canonical.id));
        let (mut plans, mut refusals) = (Vec::new(), Vec::new());
        for exit in view.exit_blocks() {
            // A lone edge has the exit block to itself. Others compute in the preheader.
            let own_place =
                function.insertion_point(exit).filter(|_| function.edges_into(exit).len() == 1);
            for phi in function.phis(exit).filter(|phi| !function.is_unused(phi.value())) {
                let is_leaving = |&(edge, input): &(Edge, Value)| {
                    view.contains(edge.from) && !view.is_invariant(input)
                };
                for (edge, input) in function.phi_inputs(phi).filter(is_leaving) {
                    match self.plan(input, edge, own_place) {
                        Ok((recipe, part)) => plans.push(Plan {
                            phi,
                            edge: own_place.is_none().then_some(edge),
                            recipe,
                            part,
                        }),
                        Err(refusal) => refusals.push(refusal),
                    }
                }
            }
        }
        (plans, refusals)
    }

    fn plan(
        &mut self,
        value: Value,
        edge: Edge,
        own_place: Option<Position>,
    ) -> Result<(Recipe, Part), Refusal> {
        let (function, canonical) = (self.scev.function, self.canonical);
        let is_at_first = self.leaves_only_at_first(edge.from);
        // Two edges from one `switch` must bring the same value.
        let is_lone =
            own_place.is_some() || function.op(function.terminator(edge.from)) == Op::Branch;
        if !is_lone
            || !is_at_first && self.scev.exit_count(canonical.id, edge.from).exact().is_none()
        {
            return Err(Refusal::ExitValueUnknown);
        }
        let position =
            own_place.unwrap_or(Position::Before(function.terminator(canonical.preheader)));
        let mut expander = Expander::new(&mut self.scev, position, AMPLE);
        expander.rely_on(function.terminator(edge.from));
        let part = Last { canonical, edge, is_at_first }.plan(&mut expander, value, 0)?;
        let recipe = expander.finish();
        let inst = function.as_inst(value).expect("it varies in the loop");
        let is_wasteful = match self.mode {
            ExitValues::Always => false,
            ExitValues::UnusedIndVarInLoop => !self.is_unused_iv(inst),
            _ => !recipe.is_empty() && self.is_needed(inst),
        };
        if is_wasteful { Err(Refusal::ExitValueNeeded) } else { Ok((recipe, part)) }
    }

    /// An invariant test that every iteration makes can only fail the first time.
    fn leaves_only_at_first(&self, block: Block) -> bool {
        let (function, terminator) = (self.scev.function, self.scev.function.terminator(block));
        matches!(function.op(terminator), Op::Branch | Op::Switch)
            && self.scev.view(self.canonical.id).is_invariant(function.operands(terminator)[0])
            && self.scev.dominators.dominates(block, self.canonical.latch)
    }

    fn is_needed(&mut self, root: Inst) -> bool {
        const MOST_USERS: usize = 256;
        let (function, view) = (self.scev.function, self.scev.view(self.canonical.id));
        *self.needed.entry(root).or_insert_with(|| {
            let (mut seen, mut pending) = (Set::from_iter([root]), vec![root]);
            while let Some(inst) = pending.pop() {
                if function.effects(inst).intersects(Effects::OBSERVABLE) || seen.len() > MOST_USERS
                {
                    return true;
                }
                pending.extend(
                    function
                        .users(inst.value())
                        .filter(|&it| view.contains(function.block_of(it)) && seen.insert(it)),
                );
            }
            false
        })
    }

    /// Whether `inst` is an induction variable or its next value, and the loop uses those only for
    /// each other.
    fn is_unused_iv(&self, inst: Inst) -> bool {
        let (function, view) = (self.scev.function, self.scev.view(self.canonical.id));
        let partner = |of: Inst| {
            let mut inside =
                function.users(of.value()).filter(|&it| view.contains(function.block_of(it)));
            inside.next().filter(|_| inside.next().is_none())
        };
        partner(inst).is_some_and(|other| partner(other) == Some(inst))
    }

    /// Whether `loop-deletion` could remove the loop once none of its values is used.
    fn would_be_idle(&mut self) -> bool {
        let effects = self.scev.loop_effects(self.canonical.id);
        effects.has_one_exit && !effects.all.intersects(Effects::OBSERVABLE)
    }
}

/// The iteration on which an edge leaves the loop.
#[derive(Clone, Copy)]
struct Last {
    canonical: CanonicalLoop,
    edge: Edge,
    is_at_first: bool,
}

impl Last {
    /// The invariant that a header phi takes from the back edge, if the loop is sure to have repeated.
    fn settled_input(self, scev: &mut Scev, phi: Inst) -> Option<Value> {
        let (function, id) = (scev.function, self.canonical.id);
        if !function.is_phi(phi) || function.block_of(phi) != self.canonical.header {
            return None;
        }
        let input = Some(function.phi_input(phi, self.canonical.back_edge))
            .filter(|&it| scev.view(id).is_invariant(it))?;
        let count = scev.exit_count(id, self.edge.from).exact()?;
        let zero = scev.constant_like(count, 0);
        scev.proves(Claim::exprs(IntPredicate::Ugt, count, zero), scev.entry_of(id))
            .then_some(input)
    }

    fn plan(self, expander: &mut Expander, value: Value, depth: u32) -> Result<Part, Refusal> {
        let (function, id) = (expander.scev.function, self.canonical.id);
        let view = expander.scev.view(id);
        let Some(inst) = function.as_inst(value).filter(|_| !view.is_invariant(value)) else {
            return Ok(value.into());
        };
        if self.is_at_first
            && function.is_phi(inst)
            && function.block_of(inst) == self.canonical.header
        {
            return Ok(function.phi_input(inst, self.canonical.entering).into());
        }
        if !self.is_at_first
            && let Some(expr) = expander.scev.value_at_exit(id, value, self.edge)
        {
            return expander.replacement(value, expr, id).map_err(Refusal::ExitValueNotExpanded);
        }
        if let Some(input) = self.settled_input(expander.scev, inst) {
            return Ok(input.into());
        }
        if depth == DEEPEST
            || !function.effects(inst).is_empty()
            || !is_deterministic(function, inst)
        {
            return Err(Refusal::ExitValueUnknown);
        }
        let operands =
            function.operands(inst).iter().map(|&operand| self.plan(expander, operand, depth + 1));
        let operands: Vec<Part> = operands.collect::<Result<_, _>>()?;
        expander.copy(inst, &operands).map_err(Refusal::ExitValueNotExpanded)
    }
}
