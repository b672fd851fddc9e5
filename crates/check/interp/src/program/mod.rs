//! The code of one side, and what is worked out from it once for all its runs.

mod decoded;
mod identity;
mod scopes;
mod tbaa;

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use gyre_ir::hash::Map;
use gyre_ir::{Bodies, Function, GlobalId, Int, Md, MdOperand, Module, Signature};

pub(crate) use decoded::{Decoded, Operand, Shortcut, Step};
pub(crate) use identity::Identity;
pub(crate) use scopes::{ScopeSet, Scopes};
pub(crate) use tbaa::{AccessTag, AccessTags, TypedRange};

use crate::machine::Builtin;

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

/// A function that is ready to run.
#[derive(Clone, Copy)]
pub(crate) struct Routine<'a> {
    pub(crate) function: &'a Function<'a>,
    pub(crate) decoded: &'a Decoded,
}

/// What is known of a callee apart from its body.
#[derive(Clone, Copy)]
pub(crate) struct Declaration<'a> {
    pub(crate) builtin: Option<Builtin>,
    /// The signature of the other side's function of the same name and type.
    pub(crate) twin: Option<&'a Signature>,
}

/// A [`Side`] with its caches. The trait hides the module's lifetime from the machine.
pub(crate) trait Code {
    /// The function that was asked for.
    fn top(&self) -> Routine<'_>;
    /// The other side's function, or its own if there is no other side.
    fn peer(&self) -> &Function<'_>;
    fn body(&self, global: GlobalId) -> Option<Routine<'_>>;
    fn declaration(&self, callee: GlobalId) -> Declaration<'_>;
    fn identity(&self, global: GlobalId) -> Identity;
    /// Whether the other side has a global of the same name and type.
    fn has_twin(&self, global: GlobalId) -> bool;
    /// The integers in a node of `function`, such as the bounds of a `!range`.
    fn integers(&self, function: &Function, node: Md) -> Arc<[Int]>;
    /// Whether `!tbaa` says that accesses with these tags never overlap.
    fn are_apart(&self, first: AccessTag, second: AccessTag) -> bool;
}

type Integers = Arc<[Int]>;
type BodyCell<'m> = OnceCell<Option<Box<(Function<'m>, Decoded)>>>;

pub(crate) struct Program<'a, 'm> {
    side: Side<'a, 'm>,
    peer: &'a Function<'a>,
    decoded: Decoded,
    bodies: OnceCell<Vec<BodyCell<'m>>>,
    declarations: RefCell<Map<GlobalId, Declaration<'a>>>,
    identities: RefCell<Map<GlobalId, Identity>>,
    integers: RefCell<Map<(GlobalId, Md), Integers>>,
    tags: RefCell<AccessTags>,
}

impl<'a, 'm> Program<'a, 'm> {
    pub(crate) fn new(side: Side<'a, 'm>, peer: &'a Function<'a>) -> Self {
        let mut tags = AccessTags::default();
        let decoded = Decoded::new(side.function, &mut tags);
        let (bodies, declarations, identities, integers) = Default::default();
        Self {
            side,
            peer,
            decoded,
            bodies,
            declarations,
            identities,
            integers,
            tags: RefCell::new(tags),
        }
    }

    fn twin(&self, id: GlobalId) -> Option<GlobalId> {
        let (module, peer) = (self.side.function.module(), self.peer.module());
        if module.shares_ids_with(peer) {
            return Some(id);
        }
        let ty = |module: &'a Module, id| module.types().spelling(module.global(id).value_type);
        peer.find_global(module.global(id).name()).filter(|&twin| ty(peer, twin) == ty(module, id))
    }
}

impl Code for Program<'_, '_> {
    fn top(&self) -> Routine<'_> {
        Routine { function: self.side.function, decoded: &self.decoded }
    }

    fn peer(&self) -> &Function<'_> {
        self.peer
    }

    fn body(&self, global: GlobalId) -> Option<Routine<'_>> {
        use gyre_ir::entity::Entity;
        let module = self.side.function.module();
        if !module.global(global).is_definition {
            return None;
        }
        let empty = || module.global_ids().map(|_| OnceCell::new()).collect();
        let read = || {
            let function = self.side.bodies.body(global)?;
            let decoded = Decoded::new(&function, &mut self.tags.borrow_mut());
            Some(Box::new((function, decoded)))
        };
        let cell = self.bodies.get_or_init(empty).get(global.index())?;
        let (function, decoded) = cell.get_or_init(read).as_deref()?;
        Some(if global == self.side.function.id() {
            self.top()
        } else {
            Routine { function, decoded }
        })
    }

    fn declaration(&self, callee: GlobalId) -> Declaration<'_> {
        let find = || Declaration {
            builtin: Builtin::of(self.side.function.module().global(callee)),
            twin: self.twin(callee).and_then(|twin| self.peer.module().global(twin).signature()),
        };
        *self.declarations.borrow_mut().entry(callee).or_insert_with(find)
    }

    fn identity(&self, global: GlobalId) -> Identity {
        let find = || Identity::of(self.side.function.module(), global, self.peer.module());
        *self.identities.borrow_mut().entry(global).or_insert_with(find)
    }

    fn has_twin(&self, global: GlobalId) -> bool {
        self.twin(global).is_some()
    }

    fn integers(&self, function: &Function, node: Md) -> Arc<[Int]> {
        let decode = || {
            let node = function.node(node);
            let operands = node.iter().flat_map(|node| node.operands());
            operands.filter_map(MdOperand::as_int).cloned().collect()
        };
        self.integers.borrow_mut().entry((function.id(), node)).or_insert_with(decode).clone()
    }

    fn are_apart(&self, first: AccessTag, second: AccessTag) -> bool {
        self.tags.borrow().are_apart(first, second)
    }
}
