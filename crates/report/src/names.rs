//! Names that the user can find again: those of the source, or else those of the input.

use gyre_ir::entity::Entity;
use gyre_ir::{Block, DebugPlace, Function, Ident, Inst, MdNode, Name, Op, Value};
use gyre_ir_text::Names;
use gyre_pass::Culprit;

use crate::position::field;
use crate::symbol::printable;
use crate::{Position, Symbol};

/// How many records, inputs or offsets are searched for a variable.
const MOST_LOOKS: usize = 16;

/// The names in the input, and how many of each it had. Passes renumber what has no name.
pub(crate) struct InputNames {
    pub(crate) names: Names,
    blocks: usize,
    values: usize,
}

impl InputNames {
    pub(crate) fn new(function: &Function) -> Self {
        let (blocks, values) = (function.block_capacity(), function.value_capacity());
        Self { names: Names::new(function), blocks, values }
    }

    /// `None` for a block that a pass made and did not name.
    fn block(&self, function: &Function, block: Block) -> Option<String> {
        match block.index() < self.blocks {
            true => Some(self.names.block(block)),
            false => new_name(function, function.block_name(block)),
        }
    }

    /// A loop's header. A nameless one that a pass made is told by the block that it leads to.
    pub(crate) fn header(&self, function: &Function, header: Block) -> String {
        let next = |&block: &Block| {
            function.has_block(block).then(|| function.successors(block).first().copied()).flatten()
        };
        let mut path = std::iter::successors(next(&header), next).take(MOST_LOOKS);
        let around =
            || path.find_map(|it| self.block(function, it)).map(|it| format!("around {it}"));
        self.block(function, header).or_else(around).unwrap_or("<new>".to_owned())
    }

    /// `None` for a value that a pass made and did not name.
    pub(crate) fn value(&self, function: &Function, value: Value) -> Option<String> {
        if let Some(global) = function.as_global(value) {
            return Some(Symbol(function.module().global(global).name().clone()).readable());
        }
        let is_input = value.index() < self.values || function.as_constant(value).is_some();
        let own = match is_input {
            true => Some(self.names.value(function, value)),
            false => new_name(function, function.name(value)),
        };
        let variable = variable(function, value).or_else(|| merged_variable(function, value));
        // An argument is better known by its own name than by what some callee calls it.
        let is_argument = value.index() < function.arguments().len();
        variable.filter(|it| !(it.is_inlined && is_argument)).map(|it| it.name).or(own)
    }

    /// ` at a.c:3:5`, or else ` in %block`, or else nothing.
    pub(crate) fn place(&self, function: &Function, inst: Inst) -> String {
        let (block, location) = (function.block_of(inst), function.location(inst));
        self.culprit(function, Culprit { target: None, block, location })
    }

    /// The end of a sentence that blames `culprit`.
    pub(crate) fn culprit(&self, function: &Function, culprit: Culprit) -> String {
        let position = culprit.location.and_then(|it| Position::of_user(function, it));
        let name = |value| {
            let source =
                base_variable(function, value).or_else(|| merged_variable(function, value));
            let source = source.filter(|it| !it.is_in_library).map(|it| it.name);
            // Beside a line of the source, a name from the IR would only puzzle.
            let own = || {
                self.value(function, base_of(function, value))
                    .filter(|it| position.is_none() || !it.starts_with('%'))
            };
            let kind = if function.ty(value).is_pointer() { "the address" } else { "the value" };
            source.or_else(own).unwrap_or(kind.to_owned())
        };
        let target = culprit.target.map(|it| format!(" {}", name(it))).unwrap_or_default();
        match position {
            Some(position) => format!("{target} at {}", position.brief()),
            None => {
                target
                    + &self
                        .block(function, culprit.block)
                        .map(|it| format!(" in {it}"))
                        .unwrap_or_default()
            }
        }
    }
}

/// The name of something that a pass made.
fn new_name(function: &Function, name: Option<Name>) -> Option<String> {
    name.map(|name| format!("%{}", Ident::Named(function.name_text(name).into())))
}

/// A variable of the source. The least is the best name for a value.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SourceVariable {
    /// Whether it is one of a library's functions, which the user has never seen.
    is_in_library: bool,
    /// Whether it is one of an inlined function.
    is_inlined: bool,
    record: Inst,
    name: String,
}

/// The variable that holds all of `value`, or that lives at that address.
fn variable(function: &Function, value: Value) -> Option<SourceVariable> {
    if function.as_constant(value).is_some() {
        return None;
    }
    let described = |inst: Inst| {
        let Op::Debug(record) = function.op(inst) else { return None };
        let record = function.record(record);
        let (place, expression) = record.place?;
        let expression = function.node(expression)?;
        let is_whole =
            matches!(&*expression, MdNode::Specialized { fields, .. } if fields.is_empty());
        if !is_whole || place != DebugPlace::Operand {
            return None;
        }
        let is_inlined = function.debug_location(function.location(inst)?)?.inlined_at.is_some();
        let position = Position::of(function, function.location(inst)?);
        Some(SourceVariable {
            is_in_library: is_inlined && position.is_none_or(|it| it.is_in_library()),
            is_inlined,
            record: inst,
            name: printable(&field(function, record.subject, "name")?),
        })
    };
    function
        .debug_uses(value)
        .take(MOST_LOOKS)
        .filter_map(|site| described(function.user(site)))
        .min()
}

/// The variable of a phi's inputs, for when the phi has lost its own.
fn merged_variable(function: &Function, value: Value) -> Option<SourceVariable> {
    let (_, inputs) = function.as_op(value).filter(|it| it.0 == Op::Phi)?;
    inputs.iter().take(MOST_LOOKS).rev().find_map(|&input| variable(function, input))
}

/// The global that an address is an offset from, or else that address.
fn base_of(function: &Function, address: Value) -> Value {
    bases(function, address).find(|&it| function.as_global(it).is_some()).unwrap_or(address)
}

/// The variable that an address is an offset from.
fn base_variable(function: &Function, address: Value) -> Option<SourceVariable> {
    bases(function, address).find_map(|it| variable(function, it).filter(|it| !it.is_in_library))
}

/// An address, and each that it is an offset from.
fn bases(function: &Function, address: Value) -> impl Iterator<Item = Value> {
    let base = |&value: &Value| match function.as_op(value)? {
        (Op::GetElementPtr(_), operands) => Some(operands[0]),
        _ => None,
    };
    std::iter::successors(Some(address), base).take(MOST_LOOKS)
}
