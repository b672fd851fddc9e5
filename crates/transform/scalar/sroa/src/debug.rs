//! Declares each part of a slot as a fragment of the source variables that lived in it.

use std::ops::Range;

use gyre_edit::{Edit, Editor};
use gyre_ir::{
    DebugKind, DebugPlace, DebugRecord, Function, Inst, Md, MdNode, MdOperand, Op, Position,
};

use crate::rewrite::Home;

const FRAGMENT: &str = "DW_OP_LLVM_fragment";
/// How many typedefs and qualifiers are followed to find a variable's size.
const MOST_LINKS: usize = 16;

pub(crate) fn describe(editor: &mut Editor, slot: Inst, homes: &[Home]) {
    let function = editor.function();
    let records: Vec<Inst> =
        function.debug_uses(slot.value()).map(|it| function.user(it)).collect();
    for inst in records {
        let Some((record, size, held)) = declaration(editor.function(), inst) else { continue };
        let location = editor.function().location(inst);
        for &(part, home) in homes.iter().flatten() {
            let bits = held.start + 8 * part.bytes.start..held.start + 8 * part.bytes.end;
            if bits.end <= held.end {
                let expression = editor.add_node(|_| expression(bits, size));
                let record =
                    DebugRecord { place: Some((DebugPlace::Operand, expression)), ..record };
                editor.insert_record(Position::Before(inst), record, &[home], location);
            }
        }
        editor.erase(inst);
    }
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
