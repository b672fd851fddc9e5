//! Whether a function changed between two modules, which number metadata and attributes apart.

use gyre_ir::{Attribute, AttributeArgument, Function, Inst, Int, MdKind, MdOperand};
use gyre_ir_text::function_text;
use gyre_loopinfo::loop_property;

/// Whether the two differ in anything that could change what they do.
pub(super) fn differ(old: &Function, new: &Function) -> bool {
    let meanings = |function| insts(function).map(move |inst| Meaning::of(function, inst));
    !without_numbers(&function_text(old)).eq(without_numbers(&function_text(new)))
        || !old.attributes().states_same(new.attributes())
        || !meanings(old).eq(meanings(new))
}

fn insts<'f>(function: &'f Function<'f>) -> impl Iterator<Item = Inst> {
    function.blocks().flat_map(|block| function.insts(block))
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
