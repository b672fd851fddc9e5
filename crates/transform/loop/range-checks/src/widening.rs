//! `guard-widening`: a guard takes over the test of a later one.
//!
//! ```text
//!   guard(a); ...; guard(b)    =>    guard(a && freeze(b)); ...
//! ```
//!
//! The later guard must be one that runs whenever the earlier has passed, or one in a loop below it.

use gyre_edit::{Edit, Editor};
use gyre_fold::is_never_undef_or_poison;
use gyre_ir::{Block, Constant, Flags, Inst, Int, Op, Position, Type, Value};
use gyre_loopinfo::reverse_postorder;
use gyre_pass::{Context, FunctionPass, Statistic};

use crate::check::{Check, Part};

const NAME: &str = "guard-widening";
static MERGED: Statistic = Statistic { pass: NAME, description: "Guards merged into earlier ones" };

/// How many of the guards before one are tried.
const NEAREST_GUARDS: usize = 16;
/// How many blocks may lie between two guards that always run together.
const LONGEST_PATH: usize = 32;
/// How many instructions may move for one condition.
const MOST_MOVED: usize = 12;

/// The pass.
#[derive(Clone, Copy, Debug)]
pub struct GuardWidening;

impl FunctionPass for GuardWidening {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        let function = editor.function();
        let guards: Vec<Check> = reverse_postorder(function)
            .into_iter()
            .flat_map(|it| Check::widenable_in(function, it))
            .collect();
        let mut kept: Vec<Check> = Vec::new();
        for guard in guards {
            let nearest = &kept[kept.len().saturating_sub(NEAREST_GUARDS)..];
            if nearest.iter().any(|&earlier| {
                is_worth_merging(editor, earlier, guard) && merge(editor, earlier, guard)
            }) {
                context.count(&MERGED, 1);
            } else if guard.may_widen(editor.function(), editor.loops()) {
                kept.push(guard);
            }
        }
    }
}

/// Whether `later` runs only after `earlier` has passed, and no less often.
fn is_worth_merging(editor: &Editor, earlier: Check, later: Check) -> bool {
    let (function, loops) = (editor.function(), editor.loops());
    let (from, to) = (earlier.block(function), later.block(function));
    let passed = match earlier {
        Check::Guard(_) => from,
        Check::Branch(edge) if function.edges_into(function.target(edge)).len() == 1 => {
            function.target(edge)
        }
        Check::Branch(_) => return false,
    };
    let is_deeper = loops.loop_of(to).is_some_and(|it| !loops.contains(it, from))
        && loops.loop_of(from).is_none_or(|it| loops.contains(it, to));
    let next = |&block: &Block| {
        let goes_on = function.op(function.terminator(block)) == Op::Jump
            || Check::widenable_branch(function, block).is_some();
        goes_on.then(|| function.successors(block)[0])
    };
    editor.dominators().dominates(passed, to)
        && (is_deeper
            || std::iter::successors(Some(passed), next).take(LONGEST_PATH).any(|it| it == to))
}

fn merge(editor: &mut Editor, earlier: Check, later: Check) -> bool {
    let function = editor.function();
    let (widenable, tested): (Vec<Part>, Vec<Part>) =
        later.parts(function).into_iter().partition(|it| it.is_widenable(function));
    let (at, mut moved) = (earlier.inst(function), Vec::new());
    if tested.is_empty()
        || !tested.iter().all(|it| can_compute(editor, it.condition, at, &mut moved))
    {
        return false;
    }
    let mut parts = earlier.parts(function).to_vec();
    for inst in moved {
        editor.speculate(inst, Position::Before(at));
    }
    for part in tested {
        parts.push(Part { condition: frozen(editor, part.condition, at), ..part });
    }
    let yes = editor.constant(Constant::int(Int::from_bool(true)));
    earlier.replace_condition(editor, yes, &parts);
    later.replace_condition(editor, yes, &widenable);
    if let Check::Guard(call) = later {
        editor.erase(call);
    }
    true
}

/// Whether `value` can be had before `at`. Adds the instructions that must move, operands first.
fn can_compute(editor: &Editor, value: Value, at: Inst, moved: &mut Vec<Inst>) -> bool {
    let function = editor.function();
    if editor.dominators().is_available_at(function, value, Position::Before(at)) {
        return true;
    }
    let Some(inst) = function.as_inst(value) else { return false };
    if moved.contains(&inst) {
        return true;
    }
    let is_movable =
        matches!(function.op(inst), Op::Binary(_) | Op::ICmp(_) | Op::Cast(_) | Op::Select)
            && function.effects(inst).is_empty()
            && moved.len() < MOST_MOVED;
    // Its place is taken first, which bounds the depth of the search.
    moved.push(inst);
    let is_computable =
        is_movable && function.operands(inst).iter().all(|&it| can_compute(editor, it, at, moved));
    moved.retain(|&it| it != inst);
    moved.push(inst);
    is_computable
}

fn frozen(editor: &mut Editor, condition: Value, at: Inst) -> Value {
    if is_never_undef_or_poison(editor.function(), condition) {
        return condition;
    }
    editor.insert(Position::Before(at), Op::Freeze, Flags::empty(), Type::I1, &[condition]).value()
}
