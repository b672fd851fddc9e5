//! The code of one side, and what is worked out from it once for all its runs.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use gyre_ir::entity::Entity;
use gyre_ir::hash::Map;
use gyre_ir::{Bodies, Function, Global, GlobalId, Int, Linkage, Md, MdOperand, Module};

/// A function, and where the bodies of its callees come from.
#[derive(Clone, Copy)]
pub struct Side<'a, 'm> {
    /// The function.
    pub function: &'a Function<'m>,
    /// The other bodies of its module. A callee without a body is an unknown function.
    pub bodies: &'a dyn Bodies<'m>,
}

impl<'a, 'm> Side<'a, 'm> {
    /// A function whose callees are known by their attributes alone, as a function pass knows them.
    pub fn alone(function: &'a Function<'m>) -> Self {
        Self { function, bodies: &NoBodies }
    }
}

struct NoBodies;

impl<'m> Bodies<'m> for NoBodies {
    fn body(&self, _: GlobalId) -> Option<Function<'m>> {
        None
    }
}

/// A [`Side`] with its caches. The trait hides the module's lifetime from the machine.
pub(crate) trait Code {
    fn top(&self) -> &Function<'_>;
    /// The module of the other side, or its own if there is none.
    fn peer(&self) -> &Module;
    fn body(&self, global: GlobalId) -> Option<&Function<'_>>;
    /// The integers in a node of `function`, such as the bounds of a `!range`.
    fn integers(&self, function: &Function, node: Md) -> Arc<[Int]>;
}

type Integers = Arc<[Int]>;
type BodyCell<'m> = OnceCell<Option<Box<Function<'m>>>>;

pub(crate) struct Program<'a, 'm> {
    side: Side<'a, 'm>,
    peer: &'a Module,
    bodies: OnceCell<Vec<BodyCell<'m>>>,
    integers: RefCell<Map<(GlobalId, Md), Integers>>,
}

impl<'a, 'm> Program<'a, 'm> {
    pub(crate) fn new(side: Side<'a, 'm>, peer: &'a Module) -> Self {
        Self { side, peer, bodies: OnceCell::new(), integers: RefCell::default() }
    }
}

impl Code for Program<'_, '_> {
    fn top(&self) -> &Function<'_> {
        self.side.function
    }

    fn peer(&self) -> &Module {
        self.peer
    }

    fn body(&self, global: GlobalId) -> Option<&Function<'_>> {
        let module = self.side.function.module();
        if !module.global(global).is_definition {
            return None;
        }
        let cells = self.bodies.get_or_init(|| vec![OnceCell::new(); module.global_ids().len()]);
        let read = || self.side.bodies.body(global).map(Box::new);
        let body = cells.get(global.index())?.get_or_init(read).as_deref()?;
        Some(if global == self.side.function.id() { self.side.function } else { body })
    }

    fn integers(&self, function: &Function, node: Md) -> Arc<[Int]> {
        let decode = || {
            let node = function.node(node);
            let operands = node.iter().flat_map(|node| node.operands());
            operands.filter_map(MdOperand::as_int).cloned().collect()
        };
        self.integers.borrow_mut().entry((function.id(), node)).or_insert_with(decode).clone()
    }
}

/// Whether every use of `global` is in its module.
pub(crate) fn is_internal(global: &Global) -> bool {
    matches!(global.linkage, Linkage::Internal | Linkage::Private)
}
