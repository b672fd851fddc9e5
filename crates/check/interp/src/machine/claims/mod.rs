//! What attributes and metadata claim about memory, and what follows when a run breaks a claim.
//!
//! On entry to a function, each pointer argument of which something is claimed gets a new [`Tag`].
//! Pointers that are computed from it keep the tag, also through memory, so the tag and its
//! ancestors say which arguments an access is *based on*.
//!
//! A forbidden write is undefined behaviour. A forbidden read gives poison, since an optimizer may
//! add loads whose results go unused.

mod accesses;
mod calls;
mod footprint;
mod values;

use gyre_ir::entity::Table;
use gyre_ir::hash::Map;
use gyre_ir::{Captures, Md, MemoryEffects, ModRef};

pub(super) use self::calls::argument_access;
use self::footprint::Footprint;
use crate::Pointer;
use crate::program::{AccessTag, ScopeSet};
use crate::world::{Location, ObjectId};

gyre_ir::entity! {
    /// One pointer argument of one call.
    pub(crate) struct Tag;
}

#[derive(Default)]
pub(super) struct Claims {
    arguments: Table<Tag, ArgumentClaims>,
    /// The calls that have not returned and that claim something, outermost first.
    calls: Vec<CallClaims>,
    types: Footprint<AccessTag>,
}

struct ArgumentClaims {
    /// The tag that the pointer came with.
    parent: Option<Tag>,
    /// The depth of the call, until it ends.
    depth: Option<usize>,
    /// From `readonly`, `writeonly` and `readnone`.
    access: ModRef,
    captures: Captures,
    may_free: bool,
    /// From `initializes`: the start and size of each range.
    initializes: Vec<(Location, u64)>,
}

#[derive(Default)]
struct CallClaims {
    /// How many calls are around it.
    depth: usize,
    /// When it began. Objects that were made later are its own.
    start: u64,
    memory: MemoryEffects,
    is_nofree: bool,
    is_nosync: bool,
    tags: Vec<Tag>,
    noalias: Vec<NoAlias>,
    /// What it has written, if a claim lets it read only that.
    written: Option<Written>,
    /// Where it has stored pointers that it must not capture.
    stored: Vec<Location>,
    scoped: Footprint<ScopeSet>,
    /// When the current instance of each scope began.
    instances: Map<Md, u64>,
}

struct NoAlias {
    tag: Tag,
    object: ObjectId,
    /// The class of an access is whether it is based on the argument.
    accesses: Footprint<bool>,
}

#[derive(Default)]
struct Written {
    bytes: Footprint<()>,
    /// The objects that unknown code was given to write.
    objects: Vec<ObjectId>,
    /// Whether unknown code may have written any memory that it can find.
    is_everything: bool,
}

impl Written {
    fn contains(&self, location: Location) -> bool {
        self.is_everything
            || self.objects.contains(&location.object)
            || self.bytes.contains(location)
    }
}

/// The arguments that `pointer` is based on, latest first.
fn ancestry(
    arguments: &Table<Tag, ArgumentClaims>,
    pointer: Pointer,
) -> impl Iterator<Item = (Tag, &ArgumentClaims)> + Clone {
    std::iter::successors(pointer.tag, |&tag| arguments[tag].parent)
        .map(|tag| (tag, &arguments[tag]))
}

impl ArgumentClaims {
    /// What may be done through the pointer once the call has ended.
    fn later_access(&self) -> ModRef {
        use gyre_ir::Captured;
        let captured = self.captures.result | self.captures.other;
        let mut access = ModRef::empty();
        access.set(ModRef::READ, captured.contains(Captured::READ_PROVENANCE));
        access.set(ModRef::WRITE, captured.contains(Captured::PROVENANCE));
        access
    }
}

impl CallClaims {
    /// What the call may do through `pointer` to an object that was made at the time `birth`.
    fn allowed(
        &self,
        arguments: &Table<Tag, ArgumentClaims>,
        pointer: Pointer,
        birth: u64,
    ) -> ModRef {
        match self.argument(arguments, pointer) {
            _ if birth > self.start => ModRef::all(),
            Some(argument) => argument.access & self.memory.arguments,
            None => self.memory.other,
        }
    }

    /// The call's argument that `pointer` is based on.
    fn argument<'a>(
        &self,
        arguments: &'a Table<Tag, ArgumentClaims>,
        pointer: Pointer,
    ) -> Option<&'a ArgumentClaims> {
        ancestry(arguments, pointer).map(|it| it.1).find(|it| it.depth == Some(self.depth))
    }
}
