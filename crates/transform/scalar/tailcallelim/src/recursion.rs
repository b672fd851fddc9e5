//! Chooses the recursive tail calls that can become back edges, and makes the loop.

use gyre_edit::{Edit, Editor, Reshape, Scope};
use gyre_ir::{
    Attribute, BinaryOp, Block, Constant, Flags, Function, Inst, Int, Intrinsic, MdKind, Op,
    Position, Type, Value,
};
use gyre_pass::{Context, Verdict};
use smallvec::SmallVec;

use crate::frame::IN_FRAME;
use crate::site::TailCall;
use crate::{NAME, Refusal};

type Calls = SmallVec<[TailCall; 4]>;

#[derive(strum::AsRefStr, strum::Display)]
enum Change {
    #[strum(to_string = "made the recursive call a loop")]
    Looped,
}

/// Parts the calls that become back edges from the rest.
pub(crate) fn choose(function: &Function, calls: Calls, context: &mut Context) -> (Calls, Calls) {
    let op = calls
        .iter()
        .filter(|it| is_recursive(function, it.call))
        .find_map(|it| it.accumulator)
        .map(|it| it.1);
    let is_blocked = op.is_some() && has_must_tail(function);
    calls.into_iter().partition(|it| {
        if !is_recursive(function, it.call) {
            return false;
        }
        let verdict = check(function, it).and_then(|()| {
            let fits = !is_blocked && it.accumulator.is_none_or(|own| Some(own.1) == op);
            if fits { Ok(()) } else { Err(Refusal::OtherAccumulator) }
        });
        match &verdict {
            Ok(()) => context.decided_call(NAME, function, it.call, Verdict::Done, &Change::Looped),
            Err(refusal) => {
                context.decided_call(NAME, function, it.call, Verdict::Refused, refusal)
            }
        }
        verdict.is_ok()
    })
}

/// Says of each recursive one among `calls` why it stays.
pub(crate) fn report(
    function: &Function,
    calls: &[TailCall],
    refusal: &Refusal,
    context: &mut Context,
) {
    for site in calls.iter().filter(|it| is_recursive(function, it.call)) {
        context.decided_call(NAME, function, site.call, Verdict::Refused, refusal);
    }
}

fn is_recursive(function: &Function, call: Inst) -> bool {
    function.as_call(call).is_some_and(|call| {
        call.direct_callee() == Some(function.id())
            && call.site.function_type == function.global().value_type
    })
}

fn check(function: &Function, site: &TailCall) -> Result<(), Refusal> {
    let call = function.as_call(site.call).expect("it is a call");
    let is_in_frame = |index| IN_FRAME.iter().any(|&it| call.argument_has(index, it));
    if function.function_type().variadic || (0..call.arguments().len()).any(is_in_frame) {
        Err(Refusal::Parameters)
    } else if function.global().is_interposable() {
        Err(Refusal::Interposable)
    } else if call.has(Attribute::Convergent) {
        Err(Refusal::Convergent)
    } else {
        Ok(())
    }
}

/// Nothing may come between a `musttail` or deoptimizing call and its return.
fn has_must_tail(function: &Function) -> bool {
    function
        .blocks()
        .flat_map(|block| function.insts(block))
        .filter_map(|it| function.as_call(it))
        .any(|call| {
            call.site.tail == Some(gyre_ir::TailKind::MustTail)
                || call.intrinsic() == Some(gyre_ir::Intrinsic::Deoptimize)
        })
}

pub(crate) fn make_loop(editor: &mut Editor, calls: &[TailCall]) {
    editor.reshape(Scope::Function, |edit| {
        let header = split_entry(edit);
        restart_slots(edit, header);
        drop_scopes(edit);
        let mut states = SmallVec::<[(Inst, usize); 8]>::new();
        for (index, argument) in edit.function().arguments().enumerate() {
            let passes_on =
                |it: &TailCall| edit.function().operands(it.call)[index + 1] == argument;
            if !calls.iter().all(passes_on) {
                states.push((carry(edit, header, argument), index));
            }
        }
        let op = calls.iter().find_map(|it| it.accumulator).map(|it| it.1);
        let total = op.map(|op| start_total(edit, header, op));
        for site in calls {
            repeat(edit, site, header, &states, total);
        }
        if let Some((op, total)) = op.zip(total) {
            combine_results(edit, op, total.value());
        }
    });
}

/// Moves all but the stack slots of the entry block to a new block, which it returns.
fn split_entry(edit: &mut Reshape) -> Block {
    let (function, entry) = (edit.function(), edit.function().entry());
    let is_slot = |&inst: &Inst| matches!(function.op(inst), Op::Alloca { .. });
    let first =
        function.insts_and_records(entry).find(|it| !is_slot(it)).expect("a terminator is no slot");
    let slots = function.insts_and_records(entry).skip_while(is_slot).filter(is_slot);
    for slot in slots.collect::<Vec<_>>() {
        edit.move_inst(slot, Position::Before(first));
    }
    edit.split_block(first, ".recurse")
}

/// Makes each slot `undef` on every iteration, as it was in every call.
fn restart_slots(edit: &mut Reshape, header: Block) {
    let function = edit.function();
    let starts = |it| function.intrinsic(it) == Some(Intrinsic::LifetimeStart);
    let unmarked = function.insts(function.entry()).filter(|&it| {
        matches!(function.op(it), Op::Alloca { swifterror: false, .. })
            && !function.users(it.value()).any(starts)
    });
    for slot in unmarked.map(Inst::value).collect::<Vec<_>>() {
        let (at, ty) = (Position::Start(header), edit.function().ty(slot));
        edit.insert_intrinsic(at, Intrinsic::LifetimeStart, &[ty], Type::VOID, &[slot]);
    }
}

/// A `noalias` scope that nothing declares held for one call, and would now hold for all.
fn drop_scopes(edit: &mut Reshape) {
    let function = edit.function();
    let insts = function.blocks().flat_map(|block| function.insts(block));
    let scoped = insts.filter(|&it| function.attachment(it, MdKind::AliasScope).is_some());
    for inst in scoped.collect::<Vec<_>>() {
        edit.set_attachment(inst, MdKind::AliasScope, None);
    }
}

/// Puts a phi in the place of `argument`.
fn carry(edit: &mut Reshape, header: Block, argument: Value) -> Inst {
    let ty = edit.function().ty(argument);
    let poison = edit.constant(Constant::poison(ty));
    let phi = edit.insert_phi(header, ty, |_| poison);
    edit.name_after(phi.value(), edit.function().name(argument), ".tr");
    edit.replace_all_uses(argument, phi.value());
    edit.set_operand(phi, 0, argument);
    phi
}

fn start_total(edit: &mut Reshape, header: Block, op: BinaryOp) -> Inst {
    let ty = edit.function().function_type().result;
    let identity = match op {
        BinaryOp::Mul => 1,
        BinaryOp::And => -1,
        _ => 0,
    };
    let width = ty.int_width().expect("only integers are accumulated");
    let identity = edit.constant(Constant::int(Int::from_i64(width, identity)));
    let phi = edit.insert_phi(header, ty, |_| identity);
    edit.set_name(phi.value(), "accumulator");
    phi
}

/// Replaces a call, and the return after it, by an edge to `header`.
fn repeat(
    edit: &mut Reshape,
    site: &TailCall,
    header: Block,
    states: &[(Inst, usize)],
    total: Option<Inst>,
) {
    let (call, block) = (site.call, edit.function().block_of(site.call));
    let mut next_total = total.map(Inst::value);
    if let Some(((combine, _), total)) = site.accumulator.zip(total) {
        edit.set_flags(combine, Flags::empty());
        let index = usize::from(edit.function().operands(combine)[1] == call.value());
        edit.set_operand(combine, index, total.value());
        next_total = Some(combine.value());
    }
    edit.terminate(block, Op::Jump, &[]);
    edit.add_edge(block, header, |function, phi| match states.iter().find(|it| it.0 == phi) {
        Some(&(_, index)) => function.operands(call)[index + 1],
        None => next_total.expect("the only other phi is the total"),
    });
    edit.erase_all(&[call]);
}

fn combine_results(edit: &mut Reshape, op: BinaryOp, total: Value) {
    let function = edit.function();
    let terminators = function.blocks().map(|block| function.terminator(block));
    for ret in terminators.filter(|&it| function.op(it) == Op::Ret).collect::<Vec<_>>() {
        let (result, ty) = (edit.function().operands(ret)[0], edit.function().ty(total));
        let combined = edit.insert(
            Position::Before(ret),
            Op::Binary(op),
            Flags::empty(),
            ty,
            &[total, result],
        );
        edit.set_operand(ret, 0, combined.value());
    }
}
