//! Alias analysis: which accesses may touch the same memory.
//!
//! Two [`Location`]s are apart if they are at disjoint offsets from one pointer, constant or not, in distinct
//! objects, in scopes that exclude each other, or of types that `!tbaa` keeps apart. A call touches
//! what its `memory(...)` attribute allows, and no object whose address has not escaped. One that
//! may synchronize counts as changing all that has escaped, since another thread may have.
//!
//! Every walk is bounded or remembered, so a query takes constant time on average.

mod allocation;
mod escape;
mod indices;
mod location;
mod mod_ref;
mod object;
mod readable;
mod scopes;
mod tbaa;
mod transfer;

use gyre_ir::hash::Map;
use gyre_ir::{Function, Inst, MdKind, ModRef, Value};

pub use allocation::{Contents, freed_pointer, initial_contents};
pub use escape::{escapes_other_than_by_return, visit_captures};
pub use location::{Basis, Location, has_offset, place_in_global};
pub use mod_ref::ModRefInfo;
pub use object::Object;
pub use readable::{readable, readable_location};
pub use transfer::{Transfer, TransferSource};

/// Answers for one function. It stays good through edits that let no new pointer escape.
#[derive(Default)]
pub struct Aliases {
    escapes: Map<Value, bool>,
    /// The entry of `escapes` that was last asked for. A query asks for the same one at every call.
    last: Option<(Value, bool)>,
    /// The object that [`Self::before_escape`] is asking about.
    unescaped: Option<Value>,
    types: tbaa::Types,
}

impl Aliases {
    /// Starts on another function of the same module, or on one that has changed in any way.
    pub fn reset(&mut self) {
        self.escapes.clear();
        self.escapes.shrink_to(256);
        self.last = None;
        self.types.forget_function();
    }

    /// Whether two locations may share a byte. A value that both use has one meaning for both,
    /// so compare [`Location::in_any_iteration`] where it may have changed between them.
    #[inline]
    pub fn may_overlap(&mut self, function: &Function, a: &Location, b: &Location) -> bool {
        if a.base == b.base {
            // What the addresses prove goes before what metadata promises.
            return !a.is_beside(b);
        }
        !(self.are_distinct(function, a.object, b.object)
            || self.is_kept_apart(function, a, b)
            || indices::are_apart(function, a, b))
    }

    /// Asks a question of a moment at which the address of `root` has not escaped yet.
    pub fn before_escape<T>(&mut self, root: Value, ask: impl FnOnce(&mut Self) -> T) -> T {
        self.unescaped = Some(root);
        let answer = ask(self);
        self.unescaped = None;
        answer
    }

    /// Whether an instruction may change `location`.
    #[inline]
    pub fn may_write(
        &mut self,
        function: &Function,
        info: &ModRefInfo,
        location: &Location,
    ) -> bool {
        self.may(function, info, ModRef::WRITE, location) && !location.is_constant(function)
    }

    /// Whether `inst` plainly does what is `wanted` to slots only, and `location` is in none of them.
    ///
    /// Most accesses that a front end emits are such, and this is cheaper than making their [`ModRefInfo`].
    #[inline]
    pub fn is_in_other_slot(
        &mut self,
        function: &Function,
        inst: Inst,
        wanted: ModRef,
        location: &Location,
    ) -> bool {
        mod_ref::only_slots(function, inst, wanted).is_some_and(|[first, second]| {
            let mut is_other =
                |slot| self.are_distinct(function, Object::Local(slot), location.object);
            is_other(first) && (second == first || is_other(second))
        })
    }

    /// Whether an instruction may read or change `location`.
    pub fn may_touch(
        &mut self,
        function: &Function,
        info: &ModRefInfo,
        location: &Location,
    ) -> bool {
        let wanted = if location.is_constant(function) { ModRef::READ } else { ModRef::all() };
        self.may(function, info, wanted, location)
    }

    /// Whether an instruction may read `location`.
    #[inline]
    pub fn may_read(
        &mut self,
        function: &Function,
        info: &ModRefInfo,
        location: &Location,
    ) -> bool {
        self.may(function, info, ModRef::READ, location)
    }

    #[inline]
    fn may(
        &mut self,
        function: &Function,
        info: &ModRefInfo,
        wanted: ModRef,
        at: &Location,
    ) -> bool {
        let reaches = info.escaped.intersects(wanted) && !self.is_private(function, at.object)
            || info.pointers.iter().any(|(own, access)| {
                access.intersects(wanted) && self.may_overlap(function, own, at)
            });
        reaches && !info.scopes.exclude(function, at.scopes) || info.everywhere.intersects(wanted)
    }

    /// Whether only this function can reach `object`, and only by pointers that visibly come from it.
    #[inline]
    pub fn is_private(&mut self, function: &Function, object: Object) -> bool {
        let Some(root) = object.root() else { return false };
        match self.last {
            _ if self.unescaped == Some(root) => true,
            Some((last, escapes)) if last == root => !escapes,
            _ => !self.escapes(function, root),
        }
    }

    fn escapes(&mut self, function: &Function, root: Value) -> bool {
        let escapes = *self.escapes.entry(root).or_insert_with(|| escape::escapes(function, root));
        self.last = Some((root, escapes));
        escapes
    }

    #[inline]
    fn are_distinct(&mut self, function: &Function, a: Object, b: Object) -> bool {
        use Object::*;
        match (a, b) {
            (Mixed, _) | (_, Mixed) => false,
            _ if a.is_identified() && b.is_identified() => a != b,
            (Local(_) | Allocation(_), Argument) | (Argument, Local(_) | Allocation(_)) => true,
            (Local(_), Foreign | NonLocal) | (Allocation(_), Foreign) => {
                self.is_private(function, a)
            }
            (Foreign | NonLocal, Local(_)) | (Foreign, Allocation(_)) => {
                self.is_private(function, b)
            }
            _ => false,
        }
    }

    fn is_kept_apart(&mut self, function: &Function, a: &Location, b: &Location) -> bool {
        a.scopes.exclude(function, b.scopes)
            || a.tag.zip(b.tag).is_some_and(|(a, b)| self.types.are_apart(function, a, b))
    }
}

/// The metadata that says something of aliasing. It holds only where the access stands.
pub const SCOPE_KINDS: [MdKind; 2] = [MdKind::AliasScope, MdKind::NoAlias];
