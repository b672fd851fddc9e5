//! Names that the user can find again: those of the source, or else those of the input.

mod path;
mod scope;

use gyre_ir::entity::Entity;
use gyre_ir::{Block, Function, GlobalId, Ident, Name, Op, Value};
use gyre_ir_text::Names;
use gyre_pass::Culprit;

pub(crate) use scope::{Held, Scope};

use crate::symbol::ALLOCATOR;
use crate::{Position, Symbol};

/// How many blocks after a nameless header are searched for a name.
const MOST_BLOCKS: usize = 16;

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
        let mut path = std::iter::successors(next(&header), next).take(MOST_BLOCKS);
        let around =
            || path.find_map(|it| self.block(function, it)).map(|it| format!("around {it}"));
        self.block(function, header).or_else(around).unwrap_or("<new>".to_owned())
    }

    /// `None` for a value that a pass made and did not name.
    pub(crate) fn value(&self, function: &Function, value: Value) -> Option<String> {
        if let Some(global) = function.as_global(value) {
            return Some(symbol(function, global).readable());
        }
        match value.index() < self.values || function.as_constant(value).is_some() {
            true => Some(self.names.value(function, value)),
            false => new_name(function, function.name(value)),
        }
    }

    /// The end of a sentence that blames `culprit`, such as ` total at a.c:3:5` or ` %sum in %body`.
    ///
    /// Beside lines of the source, a name from the IR would only puzzle, so none is given there.
    pub(crate) fn culprit(&self, scope: &Scope, culprit: Culprit) -> String {
        let function = scope.function;
        let position = culprit.location.and_then(|it| Position::of_user(function, it));
        let has_source = position.is_some() || scope.has_source();
        let name = |value| {
            let is_address = is_address(function, culprit, value);
            let name = match (has_source, is_address) {
                (true, true) => scope.with(culprit.location).name_of_object(value).map(quoted),
                (true, false) => scope.with(culprit.location).name_of_value(value).map(quoted),
                (false, _) => self.value(function, scope::root(function, value)),
            };
            format!(
                " {}",
                name.as_deref().unwrap_or(if is_address { "the memory" } else { "the value" })
            )
        };
        let place = match has_source {
            true => position.map(|it| format!(" at {}", it.brief())),
            false => self.block(function, culprit.block).map(|it| format!(" in {it}")),
        };
        culprit.target.map(name).into_iter().chain(place).collect()
    }
}

/// Whether a culprit's target is what it accesses or calls, and no pointer that the loop carries.
fn is_address(function: &Function, culprit: Culprit, target: Value) -> bool {
    let is_blamed_access = |inst| {
        matches!(function.op(inst), Op::Load(_) | Op::Store(_))
            && function.location(inst) == culprit.location
    };
    let is_phi = matches!(function.as_op(target), Some((Op::Phi, _)));
    function.ty(target).is_pointer() && (!is_phi || function.users(target).any(is_blamed_access))
}

/// A name of the source in a sentence, where it might read as a word.
pub(crate) fn quoted(name: String) -> String {
    if name == ALLOCATOR { name } else { format!("`{name}`") }
}

pub(crate) fn symbol(function: &Function, global: GlobalId) -> Symbol {
    Symbol(function.module().global(global).name().clone())
}

/// The name of something that a pass made.
fn new_name(function: &Function, name: Option<Name>) -> Option<String> {
    name.map(|name| format!("%{}", Ident::Named(function.name_text(name).into())))
}
