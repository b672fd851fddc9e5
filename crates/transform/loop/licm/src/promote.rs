//! Keeps an invariant location in a register while the loop runs, and stores it at the exits.

use gyre_alias::{Location, Object};
use gyre_cleanup::simplify_insts;
use gyre_edit::{Edit, Editor, SsaUpdater};
use gyre_ir::hash::Map;
use gyre_ir::{Access, Align, Constant, Effects, Flags, Function, Inst, Op, Position, Type, Value};

use crate::footprint::Footprint;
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
            && safety.precedes_exits(editor, it)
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
        if let Some(align) = check(editor, safety, footprint, &group) {
            phis.extend(promote(
                editor,
                safety,
                &group,
                Access { align: Some(align), ..Access::default() },
            ));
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

/// The alignment of the new accesses, if the group may be promoted.
fn check(
    editor: &Editor,
    safety: &LoopSafety,
    footprint: &mut Footprint,
    group: &Group,
) -> Option<Align> {
    let (function, members) = (editor.function(), &group.members);
    let is_always_run = |&it: &Inst| is_store(function, it) && safety.precedes_exits(editor, it);
    if !members.iter().any(is_always_run) {
        return None;
    }
    if !safety.exits.iter().all(|&exit| function.insertion_point(exit).is_some()) {
        return None;
    }
    // The loop may also be left by unwinding or by ending the program, where no store can be put.
    let object = group.location.object;
    let is_slot = matches!(object, Object::Local(root) if function.as_inst(root).is_some());
    let is_unseen = is_slot && footprint.aliases.is_private(function, object);
    if !is_unseen && footprint.effects.intersects(Effects::INTERRUPT) {
        return None;
    }
    let mut own = members.clone();
    own.sort_unstable();
    if !footprint.is_exclusive(function, &group.location, &own) {
        return None;
    }
    // Another member's address may be poison where this one's is not.
    let is_same_address =
        members.iter().all(|&it| function.operands(it).last() == Some(&group.pointer));
    let align = members
        .iter()
        .filter_map(|&it| function.alignment(it))
        .min()
        .filter(|_| is_same_address)?;
    let is_certain = members.iter().any(|&it| safety.is_certain(editor, it));
    if is_certain || members.iter().all(|&it| is_store(function, it)) {
        return Some(align);
    }
    Some(safety.readable(function, &group.location)?.min(align))
}

/// Returns the new phis, many of which are needless.
fn promote(editor: &mut Editor, safety: &LoopSafety, group: &Group, access: Access) -> Vec<Inst> {
    let poison = editor.constant(Constant::poison(group.ty));
    let mut initial = poison;
    if group.members.iter().any(|&it| !is_store(editor.function(), it)) {
        if !group.members.iter().any(|&it| safety.is_certain(editor, it)) {
            editor.drop_address_flags(group.pointer);
        }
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
