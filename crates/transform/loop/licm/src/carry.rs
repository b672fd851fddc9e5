//! Keeps the best element so far in a register, where the loop keeps only its address or index.
//!
//! ```text
//!   loop:  k = phi 0, next                        first = load a[0]
//!          x = load a[i]                   loop:  k = phi 0, next;  best = phi first, better
//!          c = x < load a[k]        =>            x = load a[i];    c = x < best
//!          next = c ? i : k                       next = c ? i : k;  better = c ? x : best
//! ```
//!
//! That is `std::min_element`, and Rust's `min` of references. The loop writes nothing, so `a[k]`
//! still holds what was loaded when `k` was chosen. The two selects agree even if `c` is `undef` or
//! poison, since the original's next load would then be undefined.

use gyre_alias::Object;
use gyre_edit::{Edit, Editor};
use gyre_ir::{CastOp, Flags, Function, Inst, MdKind, Op, Position, Value};
use gyre_loopinfo::{LoopView, marks_parallel_access};
use smallvec::SmallVec;

use crate::footprint::Footprint;
use crate::safety::LoopSafety;

/// How many instructions may lead from an index to its load, with that load.
const MOST_STEPS: usize = 4;
/// How many users of each are looked at.
const MOST_USERS: usize = 8;
const SMALL_SLOT_BYTES: u64 = 64;

/// The casts and offsets from an index or address to a load, each with the one before as its only
/// varying operand, and then the load.
type Path = SmallVec<[Inst; MOST_STEPS]>;

struct Plan {
    phi: Inst,
    /// The select or phi that chooses between the phi and a candidate, which the back edge brings.
    choice: Inst,
    reload: Path,
    /// The load of the candidate.
    load: Inst,
}

/// Returns how many loads have gone.
pub(crate) fn run(editor: &mut Editor, safety: &LoopSafety, footprint: &Footprint) -> usize {
    let function = editor.function();
    if !footprint.writes().iter().all(|&it| function.is_hint(it)) {
        return 0;
    }
    let phis: SmallVec<[Inst; 8]> = function.phis(safety.canonical.header).collect();
    let mut count = 0;
    for phi in phis {
        if let Some(plan) = plan(editor, safety, phi) {
            apply(editor, safety, &plan);
            count += 1;
        }
    }
    count
}

fn plan(editor: &Editor, safety: &LoopSafety, phi: Inst) -> Option<Plan> {
    let (function, view) = (editor.function(), editor.view(safety.canonical.id));
    let next = function.phi_input(phi, safety.canonical.back_edge);
    let ((Op::Select, &[_, yes, no]) | (Op::Phi, &[yes, no])) = function.as_op(next)? else {
        return None;
    };
    let candidate =
        if no == phi.value() { yes } else { Some(no).filter(|_| yes == phi.value())? };
    let choice =
        function.as_inst(next).filter(|&it| is_own(view, it) && !view.is_invariant(candidate))?;
    // A phi of the header would choose the candidate of an earlier iteration.
    if function.is_phi(choice) && function.block_of(choice) == safety.canonical.header {
        return None;
    }
    let [reloads, loads] = [phi.value(), candidate].map(|from| {
        let mut paths = Vec::new();
        find_loads(view, from, &mut Path::new(), &mut paths);
        paths
    });
    let last = |path: &Path| path[path.len() - 1];
    // The block at whose end the loaded candidate is wanted.
    let wanted = match function.op(choice) {
        Op::Phi => function.phi_inputs(choice).find(|it| it.1 == candidate)?.0.from,
        _ => safety.canonical.latch,
    };
    let is_in_time =
        |path: &&Path| editor.dominators().dominates(function.block_of(last(path)), wanted);
    reloads.into_iter().filter(|it| safety.is_certain(editor, last(it))).find_map(|reload| {
        let is_twin = |path: &&Path| is_alike(view, [(candidate, path), (phi.value(), &reload)]);
        let load = last(loads.iter().filter(is_in_time).find(is_twin)?);
        (load != last(&reload) && !reads_small_slot(function, load)).then_some(Plan {
            phi,
            choice,
            reload,
            load,
        })
    })
}

/// Such a loop, as in `std::min({a, b, c})`, is soon unrolled. `sroa` then needs the load of each choice.
fn reads_small_slot(function: &Function, load: Inst) -> bool {
    let slot = Object::accessed_by(function, load).and_then(|it| it.slot(function));
    slot.and_then(|it| function.fixed_slot_size(it)).is_some_and(|bytes| bytes <= SMALL_SLOT_BYTES)
}

/// Whether `inst` is in the loop, and in no inner one.
fn is_own(view: LoopView, inst: Inst) -> bool {
    view.forest.loop_of(view.function.block_of(inst)) == Some(view.id)
}

/// Adds to `found` each way in which `path`, whose value is `from`, goes on to a load.
fn find_loads(view: LoopView, from: Value, path: &mut Path, found: &mut Vec<Path>) {
    let function = view.function;
    for user in function.users(from).take(MOST_USERS).filter(|&it| is_own(view, it)) {
        let varies_with_from =
            || function.operands(user).iter().all(|&it| it == from || view.is_invariant(it));
        path.push(user);
        match function.op(user) {
            Op::Load(access) if access.is_simple() => found.push(path.clone()),
            Op::GetElementPtr(_) | Op::Cast(CastOp::SExt | CastOp::ZExt)
                if path.len() < MOST_STEPS && varies_with_from() =>
            {
                find_loads(view, user.value(), path, found);
            }
            _ => {}
        }
        path.pop();
    }
}

/// Whether the second path, given what the first starts from, would load what that does.
fn is_alike(view: LoopView, paths: [(Value, &Path); 2]) -> bool {
    let (function, [(mut x, first), (mut y, second)]) = (view.function, paths);
    first.len() == second.len()
        && first.iter().zip(second).all(|(&a, &b)| {
            let (left, right) = (function.operands(a), function.operands(b));
            let is_same = |(&p, &q): (&Value, &Value)| if q == y { p == x } else { p == q };
            let is_alike = is_same_step(function, a, b)
                && left.len() == right.len()
                && left.iter().zip(right).all(is_same);
            (x, y) = (a.value(), b.value());
            is_alike
        })
}

/// Whether `second` computes what `first` does, wherever neither is poison.
fn is_same_step(function: &Function, first: Inst, second: Inst) -> bool {
    function.ty(first.value()) == function.ty(second.value())
        && match (function.op(first), function.op(second)) {
            (Op::Load(_), Op::Load(_)) => true,
            (Op::Cast(CastOp::ZExt), Op::Cast(CastOp::SExt)) => {
                function.flags(first).contains(Flags::NNEG)
            }
            (a, b) => a == b,
        }
}

fn apply(editor: &mut Editor, safety: &LoopSafety, plan: &Plan) {
    let canonical = &safety.canonical;
    let first = copy_to_preheader(editor, safety, plan);
    let ty = editor.function().ty(first);
    let best = editor.insert_phi(canonical.header, ty, |_| first);
    let better = choose_alike(editor, safety, plan, best.value());
    let input = editor
        .function()
        .edges_into(canonical.header)
        .iter()
        .position(|&it| it == canonical.back_edge);
    editor.set_operand(best, input.expect("the back edge enters the header"), better);
    // A broken promise about the loaded value would give its new users poison.
    editor.retain_attachments(plan.load, |kind| {
        matches!(kind, MdKind::Tbaa | MdKind::AliasScope | MdKind::NoAlias | MdKind::NoUndef)
            || marks_parallel_access(kind)
    });
    let reload = plan.reload[plan.reload.len() - 1];
    let address = editor.function().operands(reload)[0];
    editor.replace(reload, best.value());
    editor.erase_if_dead(address);
}

/// Chooses between `best` and the loaded candidate, as the loop chooses between their places.
fn choose_alike(editor: &mut Editor, safety: &LoopSafety, plan: &Plan, best: Value) -> Value {
    let (function, ty) = (editor.function(), editor.function().ty(best));
    let element = |place| if place == plan.phi.value() { best } else { plan.load.value() };
    if let (Op::Select, &[condition, yes, no]) =
        (function.op(plan.choice), function.operands(plan.choice))
    {
        let end = Position::Before(function.terminator(safety.canonical.latch));
        let operands = [condition, element(yes), element(no)];
        return editor.insert(end, Op::Select, Flags::empty(), ty, &operands).value();
    }
    let (edge, place) = function.phi_inputs(plan.choice).next().expect("it has two inputs");
    let (join, other) = (function.block_of(plan.choice), function.operands(plan.choice)[1]);
    editor.insert_phi(join, ty, |it| element(if it == edge { place } else { other })).value()
}

/// Makes the load of the first iteration before the loop.
fn copy_to_preheader(editor: &mut Editor, safety: &LoopSafety, plan: &Plan) -> Value {
    let end = Position::Before(editor.function().terminator(safety.canonical.preheader));
    let mut old = plan.phi.value();
    let mut new = editor.function().phi_input(plan.phi, safety.canonical.entering);
    for &step in &plan.reload {
        let function = editor.function();
        let operands: SmallVec<[Value; 4]> =
            function.operands(step).iter().map(|&it| if it == old { new } else { it }).collect();
        let (op, flags, ty) = (function.op(step), function.flags(step), function.ty(step.value()));
        (old, new) = (step.value(), editor.insert(end, op, flags, ty, &operands).value());
    }
    new
}
