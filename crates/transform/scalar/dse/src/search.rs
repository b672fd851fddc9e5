//! Follows every path from one write, until it is read or can no longer be.

use std::ops::Range;

use gyre_alias::{Location, Object, Transfer, freed_pointer};
use gyre_edit::{Edit, Editor};
use gyre_ir::{Attribute, Block, Def, Effects, Function, Inst, Intrinsic, ModRef, Op};
use gyre_memory_ssa::{MemorySsa, Step, Visit};

use crate::overwritten::Remainder;

pub(crate) enum Fate {
    Dead,
    /// It may be read. If it has a constant size, only these of its bytes may.
    Needed(Option<Range<u64>>),
}

/// When the caller can no longer read an object.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    /// However the function ends.
    Function,
    Caller {
        is_dead_on_return: bool,
        is_dead_on_unwind: bool,
    },
}

struct Search<'a, 'm> {
    editor: &'a Editor<'m>,
    write: Inst,
    /// The bytes that it wrote.
    whole: Location,
    /// Those that have not been overwritten in its own block.
    location: Location,
    remainder: Option<Remainder>,
    has_left_block: bool,
    /// A vaguer location with which the search could go further.
    retry: Option<Location>,
}

pub(crate) fn fate(editor: &Editor, memory: &mut MemorySsa, write: Inst) -> Fate {
    let function = editor.function();
    let Some(mut whole) = written(function, write) else { return Fate::Needed(None) };
    let mut needed = None;
    loop {
        let remainder = whole.size.map(Remainder::new);
        let mut search = Search {
            editor,
            write,
            whole,
            location: whole,
            remainder,
            has_left_block: false,
            retry: None,
        };
        if memory.all_paths(function, write, |memory, step| search.visit(memory, step)) {
            return Fate::Dead;
        }
        needed = search.remainder.map(|it| it.bytes()).or(needed);
        let Some(vaguer) = search.retry else { return Fate::Needed(needed) };
        whole = vaguer;
    }
}

/// The bytes that a plain store, a fill or a copy writes.
fn written(function: &Function, inst: Inst) -> Option<Location> {
    match function.op(inst) {
        Op::Store(access) if access.is_simple() => Location::of(function, inst),
        Op::Call(_) => Transfer::of(function, inst).map(|it| it.written(function)),
        _ => None,
    }
}

impl Search<'_, '_> {
    fn visit(&mut self, memory: &mut MemorySsa, step: Step) -> Visit {
        let function = self.editor.function();
        match step {
            Step::Access(inst) => self.access(memory, inst),
            Step::Edge(from, to) => self.edge(memory, from, to),
            Step::End(end) => match (function.op(end), self.owner(memory)) {
                (Op::Ret, Owner::Caller { is_dead_on_return: false, .. }) => Visit::Fail,
                // What unwinds has been seen as an access.
                _ => Visit::Done,
            },
        }
    }

    fn access(&mut self, memory: &mut MemorySsa, inst: Inst) -> Visit {
        let function = self.editor.function();
        match function.op(inst) {
            _ if memory.is_in_other_slot(function, inst, &self.location) => return Visit::Continue,
            Op::Store(access) if access.is_unordered() => return self.overwrite(inst),
            Op::Call(_) => match function.intrinsic(inst) {
                Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd) => {
                    let is_own = |root| function.operands(inst)[1..] == [root];
                    let is_ended = self.location.object.root().is_some_and(is_own);
                    return if is_ended { Visit::Done } else { Visit::Continue };
                }
                Some(Intrinsic::NoAliasScopeDecl)
                    if self.location.is_rescoped_by(function, inst) =>
                {
                    self.retry = Some(self.whole.without_scopes());
                    return Visit::Fail;
                }
                None if self.is_freed_by(inst) => return Visit::Done,
                _ => {}
            },
            _ => {}
        }
        if memory.may_access(function, inst, ModRef::READ, &self.location, self.write)
            || self.is_exposed_by(memory, inst)
        {
            return Visit::Fail;
        }
        self.overwrite(inst)
    }

    fn is_freed_by(&self, call: Inst) -> bool {
        let Location { base, offset, size, object, .. } = self.location;
        // Telling a deallocator costs more than seeing that the call has no such argument.
        let is_start = |&it: &_| {
            object == Object::Allocation(it) || it == base && size.is_some() && offset >= 0
        };
        let function = self.editor.function();
        function.operands(call)[1..].iter().any(is_start)
            && freed_pointer(function, call).as_ref().is_some_and(is_start)
    }

    /// Whether `inst` may leave the function in a way that lets others see the location.
    fn is_exposed_by(&self, memory: &mut MemorySsa, inst: Inst) -> bool {
        let Owner::Caller { is_dead_on_unwind, .. } = self.owner(memory) else { return false };
        let effects = self.editor.function().effects(inst) & Effects::INTERRUPT;
        !(effects.is_empty() || is_dead_on_unwind && effects == Effects::UNWIND)
    }

    /// Takes account of what `inst` surely writes.
    fn overwrite(&mut self, inst: Inst) -> Visit {
        let function = self.editor.function();
        if self.remainder.is_none() {
            return if self.is_repeated_by(inst) { Visit::Done } else { Visit::Continue };
        }
        let later = written(function, inst).filter(|it| it.object == self.whole.object);
        let Some((later, remainder)) = later.zip(self.remainder.as_mut()) else {
            return Visit::Continue;
        };
        if self.location.offset_in(function, &later).is_some() {
            return Visit::Done;
        }
        // Further on, what is left would depend on the path.
        if let (false, true, Some(size)) =
            (self.has_left_block, later.base == self.whole.base, later.size)
        {
            let start = i64::from(later.offset) - i64::from(self.whole.offset);
            remainder.cover(start.max(0) as u64..(start + size as i64).max(0) as u64);
            let left = remainder.bytes();
            if left.is_empty() {
                return Visit::Done;
            }
            self.location =
                self.whole.part(left.start as i32, left.end - left.start).unwrap_or(self.whole);
        }
        Visit::Continue
    }

    /// Whether both write the same unknown number of bytes at one address, in one block.
    fn is_repeated_by(&self, inst: Inst) -> bool {
        let extent =
            |inst| Transfer::of(self.editor.function(), inst).map(|it| (it.target, it.length));
        !self.has_left_block && extent(inst).is_some_and(|it| Some(it) == extent(self.write))
    }

    fn edge(&mut self, memory: &mut MemorySsa, from: Block, to: Block) -> Visit {
        let (function, tree) = (self.editor.function(), self.editor.dominators());
        self.has_left_block = true;
        let may_repeat = tree.dominates(to, from) || self.editor.loops().may_be_irreducible();
        if may_repeat && self.owner(memory) != Owner::Function {
            return Visit::Fail;
        }
        // Once the address is computed again, the same values name another place.
        let home =
            function.defining_block(self.whole.base).filter(|_| self.whole.extent().is_some());
        if home.is_some_and(|home| tree.dominates(to, home)) {
            self.retry = Some(self.whole.in_any_iteration());
            return Visit::Fail;
        }
        // The object of an earlier iteration can still be reached by a pointer that was kept.
        let birth = self.whole.object.root().and_then(|root| function.defining_block(root));
        if birth == Some(to) { Visit::Fail } else { Visit::Continue }
    }

    fn owner(&self, memory: &mut MemorySsa) -> Owner {
        let (function, object) = (self.editor.function(), self.whole.object);
        let argument = match function.def(object.root().unwrap_or(self.whole.base)) {
            Def::Argument(index) => Some(function.argument_attributes(index)),
            _ => None,
        };
        let has = |attribute| argument.is_some_and(|it| it.has(attribute));
        match object {
            Object::Local(_) if argument.is_none() || has(Attribute::ByVal) => Owner::Function,
            // Any call may come back through `setjmp`, to code that reads the heap.
            Object::Allocation(_)
                if memory.is_private(function, object) && !memory.has_hidden_edges(function) =>
            {
                Owner::Function
            }
            _ => Owner::Caller {
                is_dead_on_return: has(Attribute::DeadOnReturn),
                is_dead_on_unwind: has(Attribute::DeadOnUnwind),
            },
        }
    }
}
