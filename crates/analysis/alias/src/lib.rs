//! Alias analysis: which accesses may touch the same memory.
//!
//! Two [`Location`]s are apart if they are at disjoint offsets from one pointer, in distinct
//! objects, in scopes that exclude each other, or of types that `!tbaa` keeps apart. A call touches
//! what its `memory(...)` attribute allows, and no object whose address has not escaped.
//!
//! Every walk is bounded or remembered, so a query takes constant time on average.

mod escape;
mod location;
mod object;
mod scopes;
mod tbaa;

use gyre_ir::hash::Map;
use gyre_ir::{
    Attribute, Call, Effects, Function, GlobalKind, Inst, Intrinsic, MdKind, ModRef, Op, Value,
};

pub use location::Location;
pub use object::Object;

/// Answers for one function. It stays good through edits that let no new pointer escape.
#[derive(Default)]
pub struct Aliases {
    escapes: Map<Value, bool>,
    types: tbaa::Types,
}

impl Aliases {
    /// Whether two locations may share a byte. A value that both use has one meaning for both.
    pub fn may_overlap(&mut self, function: &Function, a: &Location, b: &Location) -> bool {
        !(a.is_beside(b)
            || self.are_distinct(function, a.object, b.object)
            || self.is_kept_apart(function, a, b))
    }

    /// What `inst` may do to `location`. One that orders other accesses counts as doing anything.
    pub fn access(&mut self, function: &Function, inst: Inst, location: &Location) -> ModRef {
        let access = match (Location::of(function, inst), function.as_call(inst)) {
            (Some(own), _) if !self.may_overlap(function, &own, location) => ModRef::empty(),
            (Some(_), _) if matches!(function.op(inst), Op::Load(_)) => ModRef::READ,
            (Some(_), _) => ModRef::WRITE,
            (_, Some(call)) => self.call_access(function, inst, call, location),
            _ if function.effects(inst).intersects(Effects::READ | Effects::WRITE) => ModRef::all(),
            _ => ModRef::empty(),
        };
        if is_constant(function, location) { access - ModRef::WRITE } else { access }
    }

    /// Whether only this function can reach `object`, and only by pointers that visibly come from it.
    pub fn is_private(&mut self, function: &Function, object: Object) -> bool {
        let Object::Local(root) = object else { return false };
        !*self.escapes.entry(root).or_insert_with(|| escape::escapes(function, root))
    }

    fn are_distinct(&mut self, function: &Function, a: Object, b: Object) -> bool {
        use Object::*;
        match (a, b) {
            (Mixed, _) | (_, Mixed) => false,
            (Local(_) | Global(_), Local(_) | Global(_)) => a != b,
            (Local(_), Argument) | (Argument, Local(_)) => true,
            (Local(_), Foreign) => self.is_private(function, a),
            (Foreign, Local(_)) => self.is_private(function, b),
            _ => false,
        }
    }

    fn is_kept_apart(&mut self, function: &Function, a: &Location, b: &Location) -> bool {
        a.scopes.exclude(function, b.scopes)
            || a.tag.zip(b.tag).is_some_and(|(a, b)| self.types.are_apart(function, a, b))
    }

    fn call_access(
        &mut self,
        function: &Function,
        inst: Inst,
        call: Call,
        at: &Location,
    ) -> ModRef {
        let memory = call.memory();

        let is_hidden = memory.other.is_empty() || self.is_private(function, at.object);
        let mut access = if is_hidden { ModRef::empty() } else { memory.other };
        if call.intrinsic() == Some(Intrinsic::StackRestore) || call.has(Attribute::ReturnsTwice) {
            return ModRef::all();
        }
        for (index, &argument) in call.arguments().iter().enumerate() {
            let through = memory.arguments & argument_access(call, index);
            if !access.contains(through)
                && function.types().scalar(function.ty(argument)).is_pointer()
            {
                let own = Location::at(function, argument, length(function, call));
                if self.may_overlap(function, &own, at) {
                    access |= through;
                }
            }
        }
        let is_excluded =
            !access.is_empty() && scopes::Scopes::of(function, inst).exclude(function, at.scopes);
        if is_excluded { ModRef::empty() } else { access }
    }
}

fn is_constant(function: &Function, location: &Location) -> bool {
    let is_constant_global = |id| matches!(&function.module().global(id).kind, GlobalKind::Variable(it) if it.is_constant);
    location.is_invariant || matches!(location.object, Object::Global(id) if is_constant_global(id))
}

fn argument_access(call: Call, index: usize) -> ModRef {
    let has = |attribute| call.argument_attributes(index).iter().any(|set| set.has(attribute));
    let is_source =
        index == 1 && matches!(call.intrinsic(), Some(Intrinsic::MemCpy | Intrinsic::MemMove));
    if is_source || has(Attribute::ByVal) || has(Attribute::ReadOnly) {
        ModRef::READ
    } else {
        ModRef::all()
    }
}

/// How many bytes a call touches from each of its pointers on, if that is known.
fn length(function: &Function, call: Call) -> Option<u64> {
    use Intrinsic::*;
    matches!(call.intrinsic()?, MemCpy | MemMove | MemSet).then_some(())?;
    function.as_int(call.arguments()[2])?.to_u64()
}

/// The metadata that says something of aliasing. It holds only where the access stands.
pub const SCOPE_KINDS: [MdKind; 2] = [MdKind::AliasScope, MdKind::NoAlias];
