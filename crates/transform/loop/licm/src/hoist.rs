//! Moves invariant instructions and loads to the preheader.

use gyre_alias::{Location, SCOPE_KINDS, readable_location};
use gyre_cleanup::insert_offset;
use gyre_edit::{Edit, Editor};
use gyre_ir::{Access, Align, Effects, Function, Inst, MdKind, Op, Position, Type};
use gyre_loopinfo::Loop;

use crate::Refusal;
use crate::footprint::Footprint;
use crate::safety::LoopSafety;

/// How large an enclosing loop may be for a speculated load to leave it at once.
const MOST_OUTER_INSTS: usize = 512;

/// Why an instruction may run in the preheader.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Licence {
    /// The loop was sure to run it.
    Certain,
    /// It cannot trap. A load then has only this alignment.
    Harmless(Option<Align>),
}

/// Returns how many instructions moved, and why each invariant load did not.
pub(crate) fn run(
    editor: &mut Editor,
    safety: &LoopSafety,
    footprint: &mut Footprint,
) -> (usize, Vec<(Inst, Refusal)>) {
    let (mut count, mut refusals) = (0, Vec::new());
    for &inst in &safety.own {
        let (function, view) = (editor.function(), editor.view(safety.canonical.id));
        if !function.operands(inst).iter().all(|&it| view.is_invariant(it))
            || !function.has_inst(inst)
            || !is_movable(function, inst)
        {
            continue;
        }
        match licence(editor, safety, footprint, inst) {
            Ok(licence) => {
                hoist(editor, safety, footprint, inst, licence);
                count += 1;
            }
            Err(refusal) => refusals.extend(refusal.map(|refusal| (inst, refusal))),
        }
    }
    (count, refusals)
}

/// Whether `inst` does no more than compute a value, perhaps from memory.
pub(crate) fn is_movable(function: &Function, inst: Inst) -> bool {
    let is_fixed = match function.op(inst) {
        Op::Phi | Op::Alloca { .. } => true,
        Op::Load(access) => !access.is_simple(),
        _ => false,
    };
    !is_fixed
        && !matches!(function.ty(inst.value()), Type::VOID | Type::TOKEN)
        && function.is_removable(inst)
        && (Effects::READ | Effects::TRAP).contains(function.effects(inst))
}

fn licence(
    editor: &Editor,
    safety: &LoopSafety,
    footprint: &mut Footprint,
    inst: Inst,
) -> Result<Licence, Option<Refusal>> {
    let function = editor.function();
    let (effects, is_certain) = (function.effects(inst), || safety.is_certain(editor, inst));
    if let Some(location) = footprint.location(function, inst) {
        footprint.check_unchanged(function, &location)?;
        let harmless =
            || safety.readable(function, &location).map(|it| Licence::Harmless(Some(it)));
        return is_certain()
            .then_some(Licence::Certain)
            .or_else(harmless)
            .ok_or(Some(Refusal::Conditional));
    }
    match () {
        _ if effects.contains(Effects::READ) && footprint.effects.intersects(Effects::CLOBBER) => {
            Err(None)
        }
        _ if is_certain() => Ok(Licence::Certain),
        _ if effects.is_empty() && safety.speculates => Ok(Licence::Harmless(None)),
        _ => Err(None),
    }
}

fn hoist(
    editor: &mut Editor,
    safety: &LoopSafety,
    footprint: &Footprint,
    inst: Inst,
    licence: Licence,
) {
    let function = editor.function();
    let (op, mut end) = (function.op(inst), function.terminator(safety.canonical.preheader));
    if let (Op::Load(access), Licence::Harmless(known)) = (op, licence) {
        let align = function.alignment(inst).min(known);
        editor.set_op(inst, Op::Load(Access { align, ..access }));
        editor.drop_address_flags(editor.function().operands(inst)[0]);
        if let Some((outer, location)) = outermost_place(editor, safety.canonical.id, inst) {
            end = outer;
            let at = Position::Before(end);
            let pointer = insert_offset(editor, at, location.base, location.offset.into());
            editor.set_operand(inst, 0, pointer);
        }
    }
    if licence == Licence::Certain {
        editor.retain_attachments(inst, |kind| {
            !(gyre_loopinfo::marks_parallel_access(kind)
                || footprint.declares_scopes() && SCOPE_KINDS.contains(&kind))
        });
        editor.move_inst(inst, Position::Before(end));
    } else {
        editor.speculate(inst, Position::Before(end));
    }
    // A debugger would seem to enter the loop early. A call must keep some location.
    if op.call_site().is_none() {
        editor.set_location(inst, None);
    }
}

/// The end of the outermost preheader, beyond that of loop `id`, where a tagged load can be speculated.
///
/// It is about to lose its `!tbaa`, which may be all that lets it leave the loops around this one.
fn outermost_place(editor: &Editor, id: Loop, load: Inst) -> Option<(Inst, Location)> {
    let (function, loops) = (editor.function(), editor.loops());
    function.attachment(load, MdKind::Tbaa)?;
    let location = Location::of(function, load)?.without_scopes();
    let place_before = |outer| {
        let view = editor.view(outer);
        if view.insts().nth(MOST_OUTER_INSTS).is_some() || !view.is_invariant(location.base) {
            return None;
        }
        let end = function.terminator(view.preheader()?);
        readable_location(function, &location, end)?;
        let mut footprint = Footprint::default();
        for inst in view.insts() {
            footprint.add(function, inst);
        }
        footprint.check_unchanged(function, &location).ok().map(|()| (end, location))
    };
    loops.ancestors(loops.parent(id)).map_while(place_before).last()
}
