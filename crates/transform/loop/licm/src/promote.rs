//! Keeps an invariant location in a register while the loop runs, and stores it at the exits.

use gyre_alias::{Location, Object};
use gyre_cleanup::simplify_insts;
use gyre_edit::{Edit, Editor};
use gyre_ir::hash::Map;
use gyre_ir::{
    Access, Align, Block, Constant, Effects, Flags, Function, Inst, Op, Position, Type, Value,
};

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
    let mut at_end: Map<Block, Value> =
        [(safety.canonical.preheader, initial)].into_iter().collect();
    let (mut phis, mut members) = (Vec::new(), group.members.iter().copied().peekable());
    for &block in safety.blocks.iter().chain(&safety.exits) {
        let mut content = match editor.function().edges_into(block) {
            [only] => at_end[&only.from],
            _ => phis.push_mut(editor.insert_phi(block, group.ty, |_| poison)).value(),
        };
        while let Some(member) = members.next_if(|&it| editor.function().block_of(it) == block) {
            if is_store(editor.function(), member) {
                content = editor.function().operands(member)[0];
                editor.erase(member);
            } else {
                editor.replace(member, content);
            }
        }
        at_end.insert(block, content);
    }
    for &phi in &phis {
        let edges = editor.function().edges_into(editor.function().block_of(phi)).to_vec();
        for (index, edge) in edges.into_iter().enumerate() {
            editor.set_operand(phi, index, at_end.get(&edge.from).copied().unwrap_or(poison));
        }
    }
    for &exit in &safety.exits {
        let at = editor.function().insertion_point(exit).expect("there is room");
        editor.insert(
            at,
            Op::Store(access),
            Flags::empty(),
            Type::VOID,
            &[at_end[&exit], group.pointer],
        );
    }
    phis
}
