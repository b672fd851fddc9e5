//! Declares each part of a slot as a fragment of the source variables that lived in it.

use std::ops::Range;

use gyre_edit::{Edit, Editor};
use gyre_ir::{
    DebugKind, DebugPlace, DebugRecord, Function, Inst, Md, MdNode, MdOperand, Op, Position,
};

use crate::rewrite::Home;
use crate::slices::{Kind, Slice, Uses};

const FRAGMENT: &str = "DW_OP_LLVM_fragment";
/// How many typedefs and qualifiers are followed to find a variable's size.
const MOST_LINKS: usize = 16;

pub(crate) fn describe(editor: &mut Editor, slot: Inst, uses: &Uses, homes: &[Home]) {
    let function = editor.function();
    let records: Vec<Inst> =
        function.debug_uses(slot.value()).map(|it| function.user(it)).collect();
    for inst in records {
        let Some((record, size, held)) = declaration(editor.function(), inst) else { continue };
        let location = editor.function().location(inst);
        let declared =
            homes.iter().flatten().map(|it| (&it.0.bytes, DebugKind::Declare, inst, it.1));
        let stored = |it: &Slice| editor.function().operands(it.inst)[0];
        let spilled =
            spills(uses).iter().map(|it| (&it.bytes, DebugKind::Value, it.inst, stored(it)));
        for (bytes, kind, before, operand) in Vec::from_iter(declared.chain(spilled)) {
            let bits = held.start + 8 * bytes.start..held.start + 8 * bytes.end;
            if bits.end <= held.end {
                let expression = editor.add_node(|_| expression(bits, size));
                let record =
                    DebugRecord { kind, place: Some((DebugPlace::Operand, expression)), ..record };
                editor.insert_record(Position::Before(before), record, &[operand], location);
            }
        }
        editor.erase(inst);
    }
}

/// The stores to a slot that is only there for a debugger, as rustc makes one for each slice.
fn spills(uses: &Uses) -> &[Slice] {
    let is_plain_store = |it: &Slice| matches!(&it.kind, Kind::Store(scalars) if matches!(&scalars[..], [only] if only.path.is_empty()));
    if uses.slices.iter().all(is_plain_store) { &uses.slices } else { &[] }
}

/// A plain declaration, with the size of its variable and which of those bits the slot holds.
fn declaration(function: &Function, inst: Inst) -> Option<(DebugRecord, u64, Range<u64>)> {
    let Op::Debug(id) = function.op(inst) else { return None };
    let record = *function.record(id);
    let (DebugKind::Declare, Some((DebugPlace::Operand, expression))) = (record.kind, record.place)
    else {
        return None;
    };
    let (size, node) = (size_in_bits(function, record.subject)?, function.node(expression)?);
    let MdNode::Specialized { fields, .. } = &*node else { return None };
    let held = match &fields[..] {
        [] => 0..size,
        [(_, MdOperand::Literal(op)), start, length] if **op == *FRAGMENT => {
            let start = number(&start.1)?;
            start..start.checked_add(number(&length.1)?)?
        }
        _ => return None,
    };
    Some((record, size, held))
}

fn size_in_bits(function: &Function, variable: Md) -> Option<u64> {
    let link = |node: Md, label| function.node(node)?.field(label)?.as_node();
    let types = std::iter::successors(link(variable, "type"), |&ty| link(ty, "baseType"));
    types.take(MOST_LINKS).find_map(|ty| number(function.node(ty)?.field("size")?))
}

fn number(operand: &MdOperand) -> Option<u64> {
    let MdOperand::Literal(text) = operand else { return None };
    text.parse().ok()
}

fn expression(bits: Range<u64>, size: u64) -> MdNode {
    let words = [FRAGMENT.to_owned(), bits.start.to_string(), (bits.end - bits.start).to_string()];
    // A fragment must not be the whole variable.
    let words = words.into_iter().filter(|_| bits != (0..size));
    let fields = words.map(|word| ("".into(), MdOperand::Literal(word.into()))).collect();
    MdNode::Specialized { distinct: false, name: "DIExpression".into(), fields }
}
