//! Makes the planned phis and loads.

use gyre_alias::Location;
use gyre_cleanup::{insert_offset, simplify_insts};
use gyre_edit::{Edit, Editor, Scope};
use gyre_fold::Simplifier;
use gyre_ir::hash::Map;
use gyre_ir::{Access, Block, Constant, Edge, Inst, MdKind, Op, Position, Value};
use smallvec::SmallVec;

use super::translate::{Origin, Translator};
use super::{Input, Licence, Plan, promises};
use crate::forward::is_about_value;

pub(super) fn apply(editor: &mut Editor, plans: &[Plan]) {
    promises::weaken_shared_loads(editor, plans);
    let split = split_edges(editor, plans);
    let mut phis = Vec::new();
    let firsts: Vec<Inst> =
        plans.iter().map(|plan| make_phis(editor, plan, &split, &mut phis)).collect();
    for (plan, phi) in plans.iter().zip(firsts) {
        editor.replace(plan.load, phi.value());
    }
    simplify_insts(editor, phis);
}

/// Gives a block to each edge that is to have a load and does not leave by a jump.
fn split_edges(editor: &mut Editor, plans: &[Plan]) -> Map<Edge, Block> {
    let function = editor.function();
    let inputs = plans.iter().flat_map(|it| &it.phis).flat_map(|it| &it.inputs);
    let reloading = inputs.filter(|it| matches!(it.1, Input::Reload(_))).map(|it| it.0);
    let edges: Vec<Edge> =
        reloading.filter(|it| function.op(function.terminator(it.from)) != Op::Jump).collect();
    let mut split = Map::default();
    if !edges.is_empty() {
        editor.reshape(Scope::Function, |reshape| {
            for edge in edges {
                split.entry(edge).or_insert_with(|| reshape.split_edges(&[edge], ".reload"));
            }
        });
    }
    split
}

/// Adds the plan's phis to `all`, and returns the first.
fn make_phis(
    editor: &mut Editor,
    plan: &Plan,
    split: &Map<Edge, Block>,
    all: &mut Vec<Inst>,
) -> Inst {
    let (ty, name) =
        (editor.function().ty(plan.load.value()), editor.function().name(plan.load.value()));
    let (poison, first) = (editor.constant(Constant::poison(ty)), all.len());
    for planned in &plan.phis {
        let phi = *all.push_mut(editor.insert_phi(planned.block, ty, |_| poison));
        editor.name_after(phi.value(), name, "");
    }
    for (planned, &phi) in plan.phis.iter().zip(&all[first..]) {
        for (edge, input) in &planned.inputs {
            let edge = split.get(edge).map_or(*edge, |&block| Edge::new(block, 0));
            let value = match input {
                Input::Stored(value) => *value,
                Input::Loaded(other) => other.value(),
                Input::Constant(constant) => editor.constant(constant.clone()),
                Input::Phi(index) => all[first + index].value(),
                Input::Reload(licence) => reload(editor, plan.load, edge, *licence),
            };
            // Splitting edges deletes the blocks that were unreachable.
            if editor.function().edges_into(planned.block).contains(&edge) {
                editor.set_operand(phi, editor.function().slot(edge), value);
            }
        }
    }
    all[first]
}

fn reload(editor: &mut Editor, load: Inst, edge: Edge, licence: Licence) -> Value {
    let function = editor.function();
    let location = Location::of(function, load).expect("it is a simple load");
    let (at, name) =
        (Position::Before(function.terminator(edge.from)), function.name(load.value()));
    let base = repeat(editor, location.base, edge);
    let pointer = insert_offset(editor, at, base, location.offset.into());
    let copy = editor.insert_copy(at, load, &[pointer]);
    editor.name_after(copy.value(), name, ".pre");
    match licence {
        Licence::Anticipated => {
            editor.retain_attachments(copy, |kind| kind == MdKind::Tbaa || is_about_value(kind))
        }
        Licence::Readable(align) => {
            let align = editor.function().alignment(load).min(Some(align));
            editor.set_op(copy, Op::Load(Access { align, ..Access::default() }));
            editor.retain_attachments(copy, |_| false);
        }
    }
    copy.value()
}

/// Computes `value` at the end of the block that `edge` leaves.
fn repeat(editor: &mut Editor, value: Value, edge: Edge) -> Value {
    let function = editor.function();
    let inst = match (Translator { function, tree: editor.dominators(), edge }).origin(value) {
        Origin::Value(value) => return value,
        Origin::Operation(inst) => inst,
        Origin::Opaque => unreachable!("the plan checked the address"),
    };
    let (at, mut operands) = (
        Position::Before(function.terminator(edge.from)),
        SmallVec::<[Value; 4]>::from_slice(function.operands(inst)),
    );
    for operand in &mut operands {
        *operand = repeat(editor, *operand, edge);
    }
    match Simplifier::new(editor.function(), None).by_shape().with_operands(inst, &operands) {
        Some(simplified) => editor.materialize(simplified),
        None => editor.insert_copy(at, inst, &operands).value(),
    }
}
