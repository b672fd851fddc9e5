//! Runs a function and its rewritten form on the same inputs.

use gyre_fold::Folder;
use gyre_interp::{Argument, Budget, Datum, End, Input, NotChecked, Side, Verdict, check, run};
use gyre_ir::hash::{Map, Set};
use gyre_ir::{Constant, ConstantKind, Function, Int, Op, Value};

/// The most bits that the arguments may have in all, to be tried in every combination.
const MAX_BITS: u32 = 10;

/// `Err` says how `after` does what `before` does not allow.
pub(crate) fn refines(before: &Function, after: &Function) -> Result<(), String> {
    let widths: Option<Vec<u32>> = before.arguments().map(|it| before.ty(it).int_width()).collect();
    let mut insts = before.blocks().flat_map(|block| before.insts(block));
    let is_closed = before.function_type().result.is_int()
        && !insts.any(|inst| before.operands(inst).iter().any(|&it| is_memory(before, it)));
    let Some(widths) = widths.filter(|it| is_closed && it.iter().sum::<u32>() <= MAX_BITS) else {
        return match check(Side::alone(before), Side::alone(after), &Budget::new(96, 1_000)) {
            Verdict::Differs(difference) => Err(difference.to_string()),
            Verdict::NoDifference(_) | Verdict::NotChecked(NotChecked::AlwaysUndefined) => Ok(()),
            Verdict::NotChecked(why) => Err(why.to_string()),
        };
    };
    let choices: Vec<Vec<Constant>> = widths.into_iter().map(every_argument).collect();
    for arguments in combinations(&choices) {
        let verdict = match arguments.iter().any(|it| it.kind == ConstantKind::Undef) {
            true => with_undef(before, after, &arguments),
            false => interpreted(before, after, &arguments),
        };
        verdict.map_err(|why| format!("{arguments:?}: {why}"))?;
    }
    Ok(())
}

fn is_memory(function: &Function, value: Value) -> bool {
    let is_intrinsic = |id| function.module().global(id).intrinsic().is_some();
    function.ty(value).is_pointer() && !function.as_global(value).is_some_and(is_intrinsic)
}

fn every_number(width: u32) -> Vec<Constant> {
    (0..1 << width).map(|value| Constant::int(Int::new(width, value))).collect()
}

fn every_argument(width: u32) -> Vec<Constant> {
    let mut all = every_number(width);
    all.extend([Constant::poison(all[0].ty), Constant::undef(all[0].ty)]);
    all
}

/// Every way to take one from each list.
fn combinations(lists: &[Vec<Constant>]) -> impl Iterator<Item = Vec<&Constant>> {
    (0..lists.iter().map(Vec::len).product()).map(move |mut index: usize| {
        let mut picked = Vec::new();
        for list in lists {
            picked.push(&list[index % list.len()]);
            index /= list.len();
        }
        picked
    })
}

fn interpreted(before: &Function, after: &Function, arguments: &[&Constant]) -> Result<(), String> {
    let datum = |it: &Constant| it.as_int().cloned().map_or(Datum::Poison, Datum::Bits);
    let input = Input::of(arguments.iter().map(|it| Argument::Given(datum(it))));
    let end = |function| run(Side::alone(function), &input, 1_000, &mut ()).end;
    match (end(before), end(after)) {
        (End::Undefined(_), _) | (End::Returned(Some(Datum::Poison)), End::Returned(_)) => Ok(()),
        (End::Returned(Some(Datum::Undef(open))), End::Returned(Some(found)))
            if open.open.is_all_ones() && found != Datum::Poison =>
        {
            Ok(())
        }
        (allowed, found) if allowed == found && allowed.is_decisive() => Ok(()),
        (allowed, found) => Err(format!("{found:?} for {allowed:?}")),
    }
}

/// The interpreter tracks `undef` bit by bit, which is not exact. So straight code is run on sets.
fn with_undef(before: &Function, after: &Function, arguments: &[&Constant]) -> Result<(), String> {
    let allowed = Some(before).filter(|it| it.blocks().count() == 1);
    let Some(allowed) = allowed.and_then(|it| results(it, arguments)) else { return Ok(()) };
    let found = results(after, arguments).ok_or("the behaviour became undefined")?;
    let allows_all = allowed.iter().any(|it| it.kind == ConstantKind::Poison);
    match allows_all || found.iter().all(|it| allowed.contains(it)) {
        true => Ok(()),
        false => Err(format!("{found:?} for {allowed:?}")),
    }
}

/// All that the function can return if each use of a value chooses anew. `None` if it can trap.
fn results(function: &Function, arguments: &[&Constant]) -> Option<Vec<Constant>> {
    let spread = |constant: &Constant| match (&constant.kind, constant.ty.int_width()) {
        (ConstantKind::Undef, Some(width)) => every_number(width),
        _ => vec![constant.clone()],
    };
    let mut sets: Map<Value, Vec<Constant>> =
        function.arguments().zip(arguments.iter().map(|it| spread(it))).collect();
    for inst in function.insts(function.entry()) {
        let set_of =
            |&it: &Value| function.as_constant(it).map_or_else(|| sets[&it].clone(), spread);
        let mut operands: Vec<_> = function.operands(inst).iter().map(set_of).collect();
        let (op, flags, ty) = (function.op(inst), function.flags(inst), function.ty(inst.value()));
        if op == Op::Ret {
            return operands.pop();
        }
        let fold =
            |picked: Vec<&Constant>| Folder::for_function(function).fold(op, flags, ty, &picked);
        let all: Set<Constant> = combinations(&operands).map(fold).collect::<Option<_>>()?;
        sets.insert(inst.value(), all.iter().flat_map(spread).collect());
    }
    unreachable!("a case ends in `ret`")
}
