//! `loop-fusion`: loops in a row that run equally often over the same data become one.
//!
//! ```text
//!   for i { for j { t[i][j] = ... } }          for i { for j { t[i][j] = ... }
//!   for i { for j { ... = t[i][j] } }    =>            for j { ... = t[i][j] } }
//! ```
//!
//! What the first wrote is then still in a cache when the second reads it. No iteration of a later
//! loop may touch what a later iteration of an earlier loop does, if either writes it.

use gyre_alias::Aliases;
use gyre_conditions::{Split, find_in_parts, split};
use gyre_dependence::{Access, AffineForm, Assumptions, Condition, Direction};
use gyre_edit::{Edit, Editor, LoopForm};
use gyre_ir::hash::Map;
use gyre_ir::{Block, Inst, Op, Position, Value};
use gyre_loopinfo::Loop;
use gyre_pass::{Context, FunctionPass, Site, SizeGoal, Statistic};
use gyre_scev::Scev;

use crate::blueprint::Blueprint;
use crate::demand::Demand;
use crate::emit::Emitter;
use crate::model::{Dimension, Model, exit_of};
use crate::schedule::Schedule;
use crate::setup::Setup;

const NAME: &str = "loop-fusion";
static FUSED: Statistic = Statistic { pass: NAME, description: "Loops fused into the one before" };

const MOST_LOOPS: usize = 6;
const MOST_ACCESSES: usize = 16;
const MOST_BLOCKS_BETWEEN: usize = 6;
/// How many blocks above a guard are searched for the same test.
const MOST_DOMINATORS: usize = 48;
/// A plain loop with fewer iterations finds its data in the first cache anyway.
const FEWEST_TRIPS: u32 = 2048;

/// The pass.
#[derive(Clone, Copy, Debug)]
pub struct LoopFusion;

#[derive(Debug, thiserror::Error, strum::AsRefStr)]
enum Outcome {
    #[error("fused with the loop before it")]
    Fused,
    #[error("it is not fused with the loop before it: it would overtake a later iteration of that")]
    Dependence,
    #[error(
        "it is not fused with the loop before it: its iterations could then not share a vector"
    )]
    Recurrence,
}

struct Member {
    model: Model,
    dimension: Dimension,
}

impl FunctionPass for LoopFusion {
    fn name(&self) -> &'static str {
        NAME
    }

    fn loop_form(&self) -> LoopForm {
        LoopForm::Canonical
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        if editor.loops().capacity() < 2
            || context.size_goal_of(editor.function()) > SizeGoal::Speed
        {
            return;
        }
        let function = editor.function();
        let in_order = gyre_loopinfo::reverse_postorder(function).into_iter();
        let mut fused = Vec::new();
        for id in Vec::from_iter(in_order.filter_map(|it| editor.loops().headed_by(it))) {
            if editor.loops().exists(id) && !fused.contains(&id) && !editor.view(id).is_slow_path()
            {
                fused = fuse_from(editor, id, context).unwrap_or(fused);
            }
        }
    }
}

/// The loop that always starts when `id` ends, if `first` has been entered, and the harmless
/// instructions between them. Each comes with a place above `first` to which it can move.
fn next_loop(editor: &Editor, first: Loop, id: Loop) -> Option<(Loop, Vec<(Inst, Position)>)> {
    let (function, dominators) = (editor.function(), editor.dominators());
    let (mut between, mut top) = (Vec::<(Inst, Position)>::new(), editor.view(first).preheader()?);
    let (entered, mut block) = (top, function.target(exit_of(editor.view(id))?));
    for _ in 0..MOST_BLOCKS_BETWEEN {
        // The way round an earlier loop's guard may join here. If that way leaves yet another loop,
        // `top` is in that one, and nothing may move there.
        top = dominators.common_dominator(top, block);
        if [block, top].iter().any(|&it| editor.loops().loop_of(it) != editor.loops().parent(id)) {
            return None;
        }
        let (end, place) = (function.terminator(block), Position::Before(function.terminator(top)));
        for inst in function.insts(block).filter(|&it| it != end) {
            let is_there = |&value: &Value| {
                dominators.is_available_at(function, value, place)
                    || between.iter().any(|it| (it.0.value(), it.1) == (value, place))
            };
            let is_harmless = function.effects(inst).is_empty() && !function.is_phi(inst);
            if !is_harmless || !function.operands(inst).iter().all(is_there) {
                return None;
            }
            between.push((inst, place));
        }
        block = certain_successor(editor, entered, block)?;
        if let Some(next) = editor.loops().headed_by(block) {
            let is_sibling = next != id && editor.loops().parent(next) == editor.loops().parent(id);
            return (is_sibling && !editor.view(next).is_slow_path()).then_some((next, between));
        }
    }
    None
}

/// Where `block` jumps, or where it branches if it repeats the guards that have led to `entered`.
fn certain_successor(editor: &Editor, entered: Block, block: Block) -> Option<Block> {
    let function = editor.function();
    let (condition, successors) = match function.as_op(function.terminator(block).value())? {
        (Op::Jump, _) => return Some(function.successors(block)[0]),
        (Op::Branch, &[condition]) => (condition, function.successors(block)),
        _ => return None,
    };
    let was = |wanted: Value, outcome: bool| {
        editor.dominators().ancestors(entered).take(MOST_DOMINATORS).any(|above| {
            let &[edge] = function.edges_into(above) else { return false };
            let Some((Op::Branch, &[guard])) =
                function.as_op(function.terminator(edge.from).value())
            else {
                return false;
            };
            let is_wanted = |part, known| ((part, known) == (wanted, outcome)).then_some(());
            find_in_parts(function, guard, edge.index == 0, 2, &is_wanted).is_some()
        })
    };
    let is = |outcome| match split(function, condition, outcome) {
        Some(Split::Both(a, b)) => was(condition, outcome) || was(a, outcome) && was(b, outcome),
        _ => was(condition, outcome),
    };
    [true, false].into_iter().position(is).map(|index| successors[index])
}

/// Returns the originals of what it has fused.
fn fuse_from(editor: &mut Editor, first: Loop, context: &mut Context) -> Option<Vec<Loop>> {
    let (mut group, mut assumptions) = (Vec::new(), Assumptions::default());
    let mut last = first;
    while let Some((next, between)) =
        next_loop(editor, first, last).filter(|_| group.len() < MOST_LOOPS)
    {
        let mut scev = editor.scev();
        if group.is_empty() {
            group.extend(Member::of(&mut scev, first));
        }
        let member = Member::of(&mut scev, next).filter(|it| it.gains_from(&mut scev, &group));
        let Some(member) = member else { break };
        // Its addresses and counters must be known before the first loop.
        for (inst, place) in between {
            editor.speculate(inst, place);
        }
        match member.check_after(&mut editor.scev(), &group) {
            Ok(more) => assumptions.merge(&more),
            Err(why) => {
                context.refused(NAME, Site::of(editor.view(next)), &why);
                break;
            }
        }
        group.push(member);
        last = next;
    }
    (group.len() > 1).then(|| {
        fuse(editor, &group, assumptions, context);
        group.iter().flat_map(|it| it.model.loops.iter().copied()).collect()
    })
}

impl Member {
    fn of(scev: &mut Scev, id: Loop) -> Option<Self> {
        let model =
            Model::of(scev, id).ok().filter(|it| it.nest.accesses.len() <= MOST_ACCESSES)?;
        let dimension = Dimension::of(scev, &model, id).ok()?;
        let is_chain = model.loops.iter().all(|&it| scev.loops.children(Some(it)).len() <= 1);
        is_chain.then_some(Self { model, dimension })
    }

    /// Whether it has the same counts as the loops before it, and walks some array as one of them does.
    fn gains_from(&self, scev: &mut Scev, group: &[Self]) -> bool {
        let mut counts = |it: &Self| {
            Vec::from_iter(it.model.loops.iter().map(|&id| scev.counts(id).total.exact()))
        };
        let own = counts(self);
        let is_alike = group
            .first()
            .is_some_and(|first| own.iter().all(Option::is_some) && counts(first) == own);
        let shares_array = |earlier: &Self| {
            let mut forms =
                self.model.nest.accesses.iter().filter_map(|it| self.address_in(it, earlier));
            forms.any(|form| {
                form.stride(earlier.model.root()).is_some()
                    && earlier
                        .model
                        .nest
                        .accesses
                        .iter()
                        .any(|it| it.address.as_ref() == Some(&form))
            })
        };
        is_alike && group.iter().any(shares_array)
    }

    /// The address of one of its accesses, as if that stood in the matching loop of `other`.
    ///
    /// This is only for judging a gain: what is known of a loop need not hold of its match.
    fn address_in(&self, access: &Access, other: &Self) -> Option<AffineForm> {
        let twins: Map<Loop, Loop> =
            self.model.loops.iter().copied().zip(other.model.loops.iter().copied()).collect();
        let mut address = access.address.clone()?;
        for stride in &mut address.strides {
            stride.0 = twins[&stride.0];
        }
        Some(address)
    }

    /// What must hold for each of its iterations to follow the same one of the loops before it.
    fn check_after(&self, scev: &mut Scev, group: &[Self]) -> Result<Assumptions, Outcome> {
        let (mut assumptions, mut aliases) = (Assumptions::default(), Aliases::default());
        for earlier in group {
            let nest = &earlier.model.nest;
            let declares_scopes = nest.declares_scopes || self.model.nest.declares_scopes;
            for (first, own) in nest
                .accesses
                .iter()
                .flat_map(|it| self.model.nest.accesses.iter().map(move |own| (it, own)))
            {
                if !first.is_write && !own.is_write {
                    continue;
                }
                let dependence =
                    nest.dependence_across(scev, &mut aliases, first, &self.model.nest, own);
                let dependence =
                    dependence.filter(|_| !declares_scopes).ok_or(Outcome::Dependence)?;
                let has =
                    |direction| dependence.vectors.iter().any(|it| it[0].direction == direction);
                if has(Direction::Greater) {
                    return Err(Outcome::Dependence);
                } else if has(Direction::Less) && self.model.loops.len() == 1 {
                    return Err(Outcome::Recurrence);
                }
                assumptions.merge(&dependence.assumptions);
            }
        }
        Ok(assumptions)
    }
}

fn fuse(editor: &mut Editor, group: &[Member], assumptions: Assumptions, context: &mut Context) {
    let fewest = if group[0].model.loops.len() == 1 { FEWEST_TRIPS } else { 1 };
    let counted: Vec<_> = group.iter().map(|it| (&it.dimension, fewest)).collect();
    // Arrays may overlap in a working program. Nests that fail any other test are rare.
    let is_sure = fewest == 1
        && !assumptions.as_slice().iter().any(|it| matches!(it, Condition::NoOverlap(..)));
    let Ok(setup) = Setup::plan(&mut editor.scev(), &counted, assumptions, Vec::new()) else {
        return;
    };
    for member in &group[1..] {
        context.done(NAME, Site::of(editor.view(member.model.root())), &Outcome::Fused);
    }
    context.count(&FUSED, group.len() - 1);
    let blueprint = Blueprint {
        schedule: Schedule::Jammed(1),
        demand: Demand::everything(group.iter().flat_map(|it| it.model.insts.iter().copied())),
        declares_scopes: group.iter().any(|it| it.model.nest.declares_scopes),
        dimensions: group.iter().map(|it| it.dimension.clone()).collect(),
        strides: Map::default(),
        accumulators: Vec::new(),
        tile: None,
        packing: None,
    };
    let (test, invariants) = setup.emit(editor);
    let exit = group[group.len() - 1].dimension.exit;
    editor.bypass_loops(group[0].model.root(), exit, test, |reshape, start| {
        let mut emitter = Emitter::new(reshape, &blueprint, &invariants, start);
        let ([start, end], one) = (emitter.whole_range(0), emitter.at.index(1));
        emitter.counted(start, end, one, |emitter, number| {
            for index in 0..group.len() {
                emitter.start_iteration(index, number);
                emitter.body(index);
            }
        });
        emitter.at.block
    });
    for &id in group.iter().flat_map(|it| &it.model.loops).filter(|_| is_sure) {
        if editor.loops().exists(id) {
            editor.mark_slow_path(id);
        }
    }
}
