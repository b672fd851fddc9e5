//! Keeps an invariant location in a register while the loop runs, and stores it at the exits.

use gyre_alias::{Location, Object};
use gyre_cleanup::simplify_insts;
use gyre_edit::{Edit, Editor, SsaUpdater};
use gyre_ir::hash::Map;
use gyre_ir::{Access, Align, Constant, Effects, Flags, Function, Inst, Op, Position, Type, Value};

use crate::footprint::Footprint;
use crate::lifetime::is_alive_after;
use crate::rewrite::is_read_only_as;
use crate::safety::LoopSafety;

/// How many locations are tried in one loop, since each costs a walk over its blocks.
const MOST_LOCATIONS: usize = 32;

/// The loads and stores of one type at one invariant address.
struct Group {
    location: Location,
    pointer: Value,
    ty: Type,
    /// In reverse postorder.
    members: Vec<Inst>,
}

pub(crate) fn run(editor: &mut Editor, safety: &LoopSafety, footprint: &mut Footprint) -> usize {
    let (function, view) = (editor.function(), editor.view(safety.canonical.id));
    let is_candidate = |&it: &Inst| {
        is_store(function, it)
            && view.is_invariant(function.operands(it)[1])
            && (safety.precedes_exits(editor, it)
                || Object::accessed_by(function, it).is_some_and(|it| it.slot(function).is_some()))
    };
    if !footprint.writes().iter().any(is_candidate) {
        return 0;
    }
    let is_written =
        |group: &Group| group.members.iter().any(|&it| is_store(editor.function(), it));
    let groups: Vec<Group> = groups(editor, safety, footprint)
        .into_iter()
        .filter(is_written)
        .take(MOST_LOCATIONS)
        .collect();
    let (mut count, mut phis) = (0, Vec::new());
    for group in groups {
        if let Some(plan) = plan(editor, safety, footprint, &group) {
            phis.extend(promote(editor, safety, &group, &plan));
            footprint.forget_addresses();
            count += 1;
        }
    }
    simplify_insts(editor, phis);
    count
}

fn is_store(function: &Function, inst: Inst) -> bool {
    matches!(function.op(inst), Op::Store(_))
}

fn groups(editor: &Editor, safety: &LoopSafety, footprint: &mut Footprint) -> Vec<Group> {
    let (function, view) = (editor.function(), editor.view(safety.canonical.id));
    let (mut indices, mut groups) = (Map::default(), Vec::<Group>::new());
    for inst in safety.blocks.iter().flat_map(|&block| function.insts(block)) {
        let (value, pointer) = match (function.op(inst), function.operands(inst)) {
            (Op::Load(access), &[pointer]) if access.is_simple() => (inst.value(), pointer),
            (Op::Store(access), &[value, pointer]) if access.is_simple() => (value, pointer),
            _ => continue,
        };
        let Some(location) =
            view.is_invariant(pointer).then(|| footprint.location(function, inst)).flatten()
        else {
            continue;
        };
        let ty = function.ty(value);
        let index = *indices.entry((location.base, location.offset, ty)).or_insert(groups.len());
        match groups.get_mut(index) {
            Some(group) => {
                group.location = group.location.shared_with(&location);
                group.members.push(inst);
            }
            None => groups.push(Group { location, pointer, ty, members: vec![inst] }),
        }
    }
    groups
}

/// How a group is promoted.
struct Plan {
    /// The alignment of the new accesses.
    align: Align,
    /// Whether the loop may read, or leave in place, what the location held before it.
    needs_initial: bool,
    /// Whether the loop is sure to use the group's own pointer, which is then not poison.
    is_certain: bool,
}

fn plan(
    editor: &Editor,
    safety: &LoopSafety,
    footprint: &mut Footprint,
    group: &Group,
) -> Option<Plan> {
    let (function, members) = (editor.function(), &group.members);
    if safety.exits.is_empty()
        || !safety.exits.iter().all(|&exit| function.insertion_point(exit).is_some())
    {
        return None;
    }
    // The loop may also be left by unwinding or by ending the program, where no store can be put.
    let object = group.location.object;
    let unseen = object.slot(function).filter(|_| footprint.aliases.is_private(function, object));
    if unseen.is_none() && footprint.effects.intersects(Effects::INTERRUPT) {
        return None;
    }
    // No other thread can tell if a private slot is given what it holds already.
    let is_always_stored =
        members.iter().any(|&it| is_store(function, it) && safety.precedes_exits(editor, it));
    if !is_always_stored
        && !unseen.is_some_and(|slot| is_alive_after(function, slot, safety.canonical.preheader))
    {
        return None;
    }
    let mut own = members.clone();
    own.sort_unstable();
    if !footprint.is_exclusive(function, &group.location, &own) {
        return None;
    }
    // Another member's address may be poison where this one's is not.
    let has_own_pointer = |&it: &Inst| function.operands(it).last() == Some(&group.pointer);
    let is_uniform = members.iter().all(has_own_pointer);
    let is_certain = members.iter().any(|it| has_own_pointer(it) && safety.is_certain(editor, *it));
    let needs_initial = !is_always_stored || members.iter().any(|&it| !is_store(function, it));
    let mut align = members.iter().filter_map(|&it| function.alignment(it)).min()?;
    if !is_certain && (needs_initial || !is_uniform) {
        align = align.min(safety.readable(function, &group.location)?);
    }
    let place = (&group.location, group.ty, align);
    if !is_always_stored && !is_read_only_as(function, &mut footprint.aliases, unseen?, place) {
        return None;
    }
    Some(Plan { align, needs_initial, is_certain })
}

/// Returns the new phis, many of which are needless.
fn promote(editor: &mut Editor, safety: &LoopSafety, group: &Group, plan: &Plan) -> Vec<Inst> {
    let access = Access { align: Some(plan.align), ..Access::default() };
    let poison = editor.constant(Constant::poison(group.ty));
    let mut initial = poison;
    if !plan.is_certain {
        editor.drop_address_flags(group.pointer);
    }
    if plan.needs_initial {
        let at = Position::Before(editor.function().terminator(safety.canonical.preheader));
        initial =
            editor.insert(at, Op::Load(access), Flags::empty(), group.ty, &[group.pointer]).value();
    }
    let (function, mut content) = (editor.function(), SsaUpdater::new(group.ty, None));
    content.define(safety.canonical.preheader, initial);
    // Each load, with the store before it in its block.
    let mut loads = Vec::new();
    for members in group.members.chunk_by(|&a, &b| function.block_of(a) == function.block_of(b)) {
        let mut stored = None;
        for &member in members {
            if is_store(function, member) {
                stored = Some(member);
                content.define(function.block_of(member), function.operands(member)[0]);
            } else {
                loads.push((member, stored));
            }
        }
    }
    for &exit in &safety.exits {
        let operands = [content.at_start(editor, exit), group.pointer];
        let at = editor.function().insertion_point(exit).expect("there is room");
        editor.insert(at, Op::Store(access), Flags::empty(), Type::VOID, &operands);
    }
    let mut reaching = |(load, stored): (Inst, Option<Inst>)| match stored {
        Some(store) => (load, editor.function().operands(store)[0]),
        None => (load, content.at_start(editor, editor.function().block_of(load))),
    };
    let loads: Vec<(Inst, Value)> = loads.into_iter().map(&mut reaching).collect();
    // What was stored may be an earlier one of the loads.
    let mut replaced = Map::default();
    for (load, value) in loads {
        let value = replaced.get(&value).copied().unwrap_or(value);
        editor.replace(load, value);
        replaced.insert(load.value(), value);
    }
    for &member in &group.members {
        if editor.function().has_inst(member) {
            editor.erase(member);
        }
    }
    editor.erase_if_dead(initial);
    content.into_phis()
}
