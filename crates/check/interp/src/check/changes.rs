//! Whether a function changed between two modules, which number metadata and attributes apart.

use gyre_ir::hash::Map;
use gyre_ir::{Attribute, AttributeArgument, Function, Inst, Int, MdKind, MdOperand};
use gyre_ir_text::function_text;
use gyre_loopinfo::loop_property;

use super::insts;

/// Whether the two differ in anything that could change what they do.
pub(super) fn differ(old: &Function, new: &Function) -> bool {
    let meanings = |function| insts(function).map(move |inst| Meaning::of(function, inst));
    !without_numbers(&function_text(old)).eq(without_numbers(&function_text(new)))
        || !old.attributes().states_same(new.attributes())
        || old.module().shares_ids_with(new.module()) && old.signature() != new.signature()
        || !meanings(old).eq(meanings(new))
        || alias_pattern(old) != alias_pattern(new)
}

/// The alias scopes and `!tbaa` tags of each instruction, numbered in the order of their first uses.
fn alias_pattern(function: &Function) -> Vec<Vec<usize>> {
    let (mut numbers, mut pattern) = (Map::default(), Vec::new());
    for attachment in insts(function).flat_map(|inst| function.attachments(inst)) {
        let nodes = match (attachment.kind, function.node(attachment.node)) {
            (MdKind::Tbaa, _) => vec![attachment.node],
            (MdKind::AliasScope | MdKind::NoAlias, Some(list)) => {
                list.operands().iter().filter_map(MdOperand::as_node).collect()
            }
            _ => continue,
        };
        let mut number = |node| {
            let next = numbers.len();
            *numbers.entry(node).or_insert(next)
        };
        pattern.push(nodes.into_iter().map(&mut number).collect());
    }
    pattern
}

/// The text, with `!7` as `!` and `#7` as `#`.
fn without_numbers(text: &str) -> impl Iterator<Item = u8> {
    let (mut is_quoted, mut is_reference) = (false, false);
    text.bytes().filter(move |&byte| {
        let is_number = is_reference && byte.is_ascii_digit();
        is_quoted ^= byte == b'"';
        is_reference = is_number || !is_quoted && matches!(byte, b'!' | b'#');
        !is_number
    })
}

/// What the numbers in an instruction's text stand for, as far as the interpreter reads it.
#[derive(PartialEq)]
struct Meaning {
    attributes: Option<Vec<(Attribute, AttributeArgument)>>,
    integers: Vec<Int>,
    must_progress: bool,
}

impl Meaning {
    fn of(function: &Function, inst: Inst) -> Self {
        use MdKind::*;
        let mut integers = Vec::new();
        for kind in [Range, Align, Dereferenceable, DereferenceableOrNull] {
            if let Some(node) = function.attachment(inst, kind).and_then(|it| function.node(it)) {
                integers.extend(node.operands().iter().filter_map(MdOperand::as_int).cloned());
            }
        }
        let progress = |id| loop_property(function, id, "llvm.loop.mustprogress");
        Self {
            attributes: function
                .as_call(inst)
                .map(|call| call.function_attributes()[0].keywords().to_vec()),
            integers,
            must_progress: function.attachment(inst, Loop).and_then(progress).is_some(),
        }
    }
}
