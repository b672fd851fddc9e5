//! Guesses which values belong in one row. A wrong guess costs only the match.

use gyre_ir::hash::Map;
use gyre_ir::{Function, Op, Value};
use gyre_scev::Scev;

use crate::body::{Body, Kind};
use crate::rows::Row;

/// How the copies of several like values are mixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    /// `a0 b0 a1 b1`
    ByCopy,
    /// `a0 a1 b0 b1`
    ByRow,
}

/// What the values of a row have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Class {
    Invariant(Value),
    /// With the callee, or the pointer that its address comes from.
    Inst(Kind, Option<Value>),
}

/// Deals `values`, which are in program order, into rows of `factor`.
pub(crate) fn deal(
    scev: &mut Scev,
    body: &Body,
    values: &[Value],
    factor: usize,
    layout: Layout,
) -> Option<Vec<Row>> {
    let (mut indices, mut classes) = (Map::default(), Vec::<Vec<Value>>::new());
    for &value in values {
        let index = *indices.entry(class(scev, body, value)).or_insert(classes.len());
        classes.resize_with(classes.len().max(index + 1), Vec::new);
        classes[index].push(value);
    }
    let mut rows = Vec::new();
    for class in classes {
        let each = Some(class.len() / factor).filter(|each| each * factor == class.len())?;
        rows.extend((0..each).map(|row| match layout {
            Layout::ByCopy => class[row..].iter().step_by(each).copied().collect(),
            Layout::ByRow => Row::from_slice(&class[row * factor..][..factor]),
        }));
    }
    Some(rows)
}

fn class(scev: &mut Scev, body: &Body, value: Value) -> Class {
    let function = scev.function;
    let Some(inst) = function.as_inst(value).filter(|_| body.contains(value)) else {
        return Class::Invariant(value);
    };
    let anchor = match (function.op(inst), function.operands(inst)) {
        (Op::Load(_), &[pointer]) | (Op::Store(_), &[_, pointer]) => {
            scev.pointer_base(pointer, body.id)
        }
        (Op::Call(_), &[callee, ..]) => Some(callee).filter(|&it| !body.contains(it)),
        _ => None,
    };
    Class::Inst(Kind::of(function, inst), anchor)
}

/// The values that `phi` would have had in each copy, evenly spaced on the longest path to its next value.
pub(crate) fn carried_row(
    function: &Function,
    body: &Body,
    phi: Value,
    factor: usize,
) -> Option<Row> {
    let next = body.next(function, phi)?;
    // For each value that depends on the phi, its distance and the operand before it.
    let mut paths: Map<Value, (usize, Value)> = [(phi, (0, phi))].into_iter().collect();
    for &inst in body.insts[..body.position(next)].iter().filter(|&&it| !function.is_phi(it)) {
        let ways =
            function.operands(inst).iter().filter_map(|it| Some((paths.get(it)?.0 + 1, *it)));
        if let Some(longest) = ways.max_by_key(|it| it.0) {
            paths.insert(inst.value(), longest);
        }
    }
    let length = paths.get(&next)?.0;
    let each = Some(length / factor).filter(|&each| each > 0 && each * factor == length)?;
    let path = std::iter::successors(Some(next), |value| Some(paths[value].1));
    let mut row: Row = path.step_by(each).skip(1).take(factor).collect();
    row.reverse();
    Some(row)
}
