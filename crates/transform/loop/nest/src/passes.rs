//! `loop-nest`, `loop-interchange` and `loop-unroll-and-jam`: which schedule each tries, and where.

use gyre_edit::{Edit, Editor, LoopForm};
use gyre_loop_copy::integer_property;
use gyre_loop_vectorize::machine::Machine;
use gyre_loopinfo::{Loop, LoopView};
use gyre_options::options;
use gyre_pass::{Context, FunctionPass, LoopPass, Site, SizeGoal, Statistic};
use gyre_scev::Scev;
use gyre_target::Target;

use crate::cost::CostModel;
use crate::demand::Demand;
use crate::head_start::HeadStart;
use crate::marks::KEEPS_ORDER;
use crate::model::{Dimension, Model};
use crate::plan::Plan;
use crate::refusal::Refusal;
use crate::schedule::Schedule;

static REORDERED: Statistic = Statistic { pass: "loop-nest", description: "Nests reordered" };

/// Only this many levels above an innermost loop are looked at.
const MOST_LEVELS: u32 = 5;
const USUAL_JAM_COUNT: u32 = 4;
const MOST_JAMMED: u32 = 64;

options! {
    /// What `loop-nest` and `loop-interchange` go by.
    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct NestOptions in "Nests" {
        /// The most that a new order may cost, in percent of the old one.
        pub max_cost: u32 = 70 => parameter("max-cost"),
        /// The target, in place of that of the module's triple.
        pub target: Option<Target> = None,
    }
}

options! {
    /// How `loop-nest` packs the operands of a tile.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct PackOptions in "Nests" {
        /// The most bytes of the stack that packed copies take while a nest runs.
        pub max_bytes: u32 = 65536 => parameter("max-pack"),
    }
}

options! {
    /// `loop-unroll-and-jam`, with its options.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct UnrollAndJam in "Nests" {
        /// Unroll and jam loops that have no pragma for it.
        pub is_allowed: bool = false => flag("allow-unroll-and-jam"),
        /// Unroll and jam by this count, of at most 64, whatever a pragma says.
        pub count: Option<u32> = None => flag("unroll-and-jam-count"),
    }
}

/// `loop-nest`: gives each nest the best of interchange, outer vectors and register blocks.
#[derive(Clone, Debug)]
pub struct LoopNest(pub NestOptions, pub PackOptions);

/// `loop-interchange`: moves a loop inside those that it holds, where that pays.
#[derive(Clone, Debug)]
pub struct LoopInterchange(pub NestOptions);

/// A plan, and the time that it saves.
struct Choice {
    plan: AnyPlan,
    gain: f32,
}

enum AnyPlan {
    Lockstep(Box<Plan>),
    HeadStart(Box<HeadStart>),
}

/// Which schedules are tried.
#[derive(Clone, Copy, PartialEq)]
enum Repertoire {
    Interchange,
    All(PackOptions),
}

impl FunctionPass for LoopNest {
    fn name(&self) -> &'static str {
        "loop-nest"
    }

    fn loop_form(&self) -> LoopForm {
        LoopForm::Canonical
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        let mut pending = editor.loops().children(None).to_vec();
        while let Some(id) = pending.pop() {
            if !is_shallow(editor.view(id), MOST_LEVELS) {
                pending.extend(editor.loops().children(Some(id)));
                continue;
            }
            let (goal, mut refusals) = (context.size_goal_of(editor.function()), Vec::new());
            let choices = self.choose(&mut editor.scev(), id, goal, &mut refusals);
            for (id, refusal) in refusals {
                refuse(editor, context, self.name(), id, refusal);
            }
            for choice in choices {
                apply(editor, context, self.name(), &choice.plan);
            }
        }
    }
}

impl LoopNest {
    /// The plan for this loop, or those for loops in it if they save more.
    fn choose(
        &self,
        scev: &mut Scev,
        id: Loop,
        goal: SizeGoal,
        refusals: &mut Vec<(Loop, Refusal)>,
    ) -> Vec<Choice> {
        let (children, earlier) = (scev.loops.children(Some(id)), refusals.len());
        if children.is_empty() {
            return Vec::new();
        }
        let inner: Vec<Choice> =
            children.iter().flat_map(|&it| self.choose(scev, it, goal, refusals)).collect();
        let to_beat = (!inner.is_empty()).then(|| inner.iter().map(|it| it.gain).sum());
        match self.0.choose(scev, id, goal, Repertoire::All(self.1), to_beat) {
            Ok(choice) => {
                refusals.truncate(earlier);
                vec![choice]
            }
            Err(refusal) => {
                refusals.extend(inner.is_empty().then_some((id, refusal)));
                inner
            }
        }
    }
}

impl NestOptions {
    /// The legal schedule for loop `id` that saves most, if it saves more than `to_beat`.
    fn choose(
        &self,
        scev: &mut Scev,
        id: Loop,
        goal: SizeGoal,
        repertoire: Repertoire,
        to_beat: Option<f32>,
    ) -> Result<Choice, Refusal> {
        if goal > SizeGoal::Speed {
            return Err(Refusal::ForSize);
        }
        let (function, machine) = (scev.function, Machine::of(scev.function, self.target.as_ref()));
        let (model, outer) = outer_dimension(scev, id, keeps_order(scev.view(id)))?;
        let pays = |old: f32, new: f32| {
            new * 100.0 <= old * self.max_cost as f32 && to_beat.is_none_or(|gain| old - new > gain)
        };
        match outer.check_lockstep(scev, &model) {
            Err(Refusal::Divergent) if repertoire != Repertoire::Interchange => {
                let (plan, gain) = HeadStart::of(scev, machine, &model, outer, pays)?;
                return Ok(Choice { plan: AnyPlan::HeadStart(Box::new(plan)), gain });
            }
            other => other?,
        }
        let mut all = vec![outer];
        if let (&[only], Repertoire::All(_)) = (scev.loops.children(Some(id)), repertoire)
            && !scev.view(only).is_innermost()
            && !keeps_order(scev.view(only))
        {
            all.extend(lockstep_dimension(scev, &model, only));
        }
        let costs = CostModel::new(scev, machine, &model);
        let (original, mut candidates) =
            (costs.original(), vec![(1, Schedule::Interchanged, costs.interchanged(&all[0]))]);
        for depth in (1..=all.len()).filter(|_| repertoire != Repertoire::Interchange) {
            let demand = Demand::of(function, &model, &all[..depth]);
            let blocks = (0..depth)
                .filter_map(|along| costs.best_block(&all[..depth], along, &demand, u32::MAX));
            candidates.extend(blocks.map(|(block, time)| (depth, Schedule::Blocked(block), time)));
        }
        candidates.retain(|it| pays(original, it.2));
        candidates.sort_by(|a, b| a.2.total_cmp(&b.2));
        let max_pack = if let Repertoire::All(packs) = repertoire { packs.max_bytes } else { 0 };
        let mut refusal = Refusal::NoGain;
        for (depth, schedule, time) in candidates {
            match Plan::of(scev, &machine, &model, all[..depth].to_vec(), schedule, max_pack) {
                Ok(plan) => {
                    return Ok(Choice {
                        plan: AnyPlan::Lockstep(Box::new(plan)),
                        gain: original - time,
                    });
                }
                Err(why) => refusal = why,
            }
        }
        Err(refusal)
    }
}

impl LoopPass for LoopInterchange {
    fn name(&self) -> &'static str {
        "loop-interchange"
    }

    fn run(&self, editor: &mut Editor, id: Loop, context: &mut Context) {
        if editor.view(id).is_innermost() {
            return;
        }
        let goal = context.size_goal_of(editor.function());
        match self.0.choose(&mut editor.scev(), id, goal, Repertoire::Interchange, None) {
            Ok(choice) => apply(editor, context, self.name(), &choice.plan),
            Err(refusal) => refuse(editor, context, self.name(), id, refusal),
        }
    }
}

impl LoopPass for UnrollAndJam {
    fn name(&self) -> &'static str {
        "loop-unroll-and-jam"
    }

    fn run(&self, editor: &mut Editor, id: Loop, context: &mut Context) {
        if editor.view(id).is_innermost() {
            return;
        }
        match self.plan(&mut editor.scev(), id) {
            Ok(plan) => apply(editor, context, self.name(), &AnyPlan::Lockstep(Box::new(plan))),
            Err(refusal) => refuse(editor, context, self.name(), id, refusal),
        }
    }
}

impl UnrollAndJam {
    fn plan(self, scev: &mut Scev, id: Loop) -> Result<Plan, Refusal> {
        let view = scev.view(id);
        let (asked, is_asked) =
            (integer_property(view, "llvm.loop.unroll_and_jam.count"), asks_to_jam(view));
        // Without a pragma, only the loop around an innermost one is taken, as in LLVM.
        if !(is_asked || self.is_allowed && is_shallow(view, 1)) {
            return Err(Refusal::NotAllowed);
        }
        let count = self
            .count
            .map(u64::from)
            .or(asked)
            .map_or(USUAL_JAM_COUNT, |it| it.min(MOST_JAMMED.into()) as u32);
        let is_disabled =
            count < 2 || view.property(KEEPS_ORDER).is_some() || view.is_slow_path() && !is_asked;
        let (model, outer) = outer_dimension(scev, id, is_disabled)?;
        outer.check_lockstep(scev, &model)?;
        let machine = Machine::of(scev.function, None);
        Plan::of(scev, &machine, &model, vec![outer], Schedule::Jammed(count), 0)
    }
}

fn asks_to_jam(view: LoopView) -> bool {
    ["llvm.loop.unroll_and_jam.enable", "llvm.loop.unroll_and_jam.count"]
        .iter()
        .any(|it| view.property(it).is_some())
}

/// Whether a loop is left to its pragmas, or has been reordered already.
fn keeps_order(view: LoopView) -> bool {
    let forbids_vectors = integer_property(view, "llvm.loop.vectorize.width") == Some(1);
    view.is_slow_path()
        || view.property(KEEPS_ORDER).is_some()
        || asks_to_jam(view)
        || forbids_vectors
}

/// Whether no more than `levels` levels of loops lie inside a loop.
fn is_shallow(view: LoopView, levels: u32) -> bool {
    let children = view.forest.children(Some(view.id));
    children.iter().all(|&id| levels > 0 && is_shallow(LoopView { id, ..view }, levels - 1))
}

fn outer_dimension(
    scev: &mut Scev,
    id: Loop,
    is_disabled: bool,
) -> Result<(Model, Dimension), Refusal> {
    if is_disabled {
        return Err(Refusal::Disabled);
    }
    let model = Model::of(scev, id)?;
    let dimension = Dimension::of(scev, &model, id)?;
    Ok((model, dimension))
}

fn lockstep_dimension(scev: &mut Scev, model: &Model, id: Loop) -> Result<Dimension, Refusal> {
    let dimension = Dimension::of(scev, model, id)?;
    dimension.check_lockstep(scev, model)?;
    Ok(dimension)
}

fn apply(editor: &mut Editor, context: &mut Context, pass: &'static str, plan: &AnyPlan) {
    let blueprint = match plan {
        AnyPlan::Lockstep(plan) => &plan.blueprint,
        AnyPlan::HeadStart(plan) => &plan.blueprint,
    };
    let site = Site::of(editor.view(blueprint.dimensions[0].id()));
    context.done(pass, site, &blueprint.schedule);
    if let Some(packing) = &blueprint.packing {
        context.done(pass, site, packing);
    }
    context.count(&REORDERED, 1);
    match plan {
        AnyPlan::Lockstep(plan) => plan.apply(editor),
        AnyPlan::HeadStart(plan) => plan.apply(editor),
    }
}

fn refuse(editor: &Editor, context: &mut Context, pass: &'static str, id: Loop, refusal: Refusal) {
    let site = Site { culprit: refusal.culprit(editor.function()), ..Site::of(editor.view(id)) };
    match refusal {
        Refusal::NoGain | Refusal::NotAllowed | Refusal::Disabled => {
            context.idle(pass, site, &refusal)
        }
        _ => context.refused(pass, site, &refusal),
    }
}
