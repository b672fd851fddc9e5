//! `early-cse`: removes repeated pure instructions and loads, and forwards stores.
//!
//! ```text
//!   store x, p                 store x, p
//!   a = load p          =>     b = x + 1
//!   b = a + 1                  use b, b
//!   c = x + 1
//!   use b, c
//! ```
//!
//! Blocks are visited in a preorder of the dominator tree, so whatever stops dominating the present
//! block never will again, and can be forgotten when it is next met. `gvn` takes the same [`Walk`],
//! and looks further for the loads that it leaves.

mod accesses;
mod computed;

use gyre_alias::Location;
use gyre_edit::{Edit, Editor};
use gyre_fold::Simplifier;
use gyre_ir::{Block, Effects, Inst, MdKind, Op, Value};
use gyre_memory_ssa::{Clobber, MemorySsa};
use gyre_pass::{Context, FunctionPass, Statistic};
use smallvec::SmallVec;

pub use accesses::{AccessKey, Accesses, content};
use computed::Computed;

const NAME: &str = "early-cse";
static REMOVED: Statistic = Statistic { pass: NAME, description: "Instructions removed" };

/// The pass.
pub struct EarlyCse;

impl FunctionPass for EarlyCse {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        let removed = context.buffers::<Walk>().run(editor, &mut |_, _, _, _| Found::Nothing);
        context.count(&REMOVED, removed);
    }
}

/// Finds the value of a simple load that no earlier access of its place and type gives.
///
/// It is told the load's clobber, if that was found on the way. It may add loads and pure instructions.
pub type FindValue<'a> =
    dyn FnMut(&mut Editor, &mut MemorySsa, Inst, Option<Clobber>) -> Found + 'a;

/// What [`FindValue`] makes of a load.
pub enum Found {
    /// It gives this value.
    Value(Value),
    /// It now reads the same bytes from another place.
    Moved,
    /// It stays as it is.
    Nothing,
}

/// One walk down the dominator tree, and what it has learned.
#[derive(Default)]
pub struct Walk {
    /// The function's memory SSA.
    pub memory: MemorySsa,
    /// The loads and stores that stay.
    pub accesses: Accesses,
    computed: Computed,
}

impl Walk {
    /// Walks a function, and returns how many instructions it removed.
    pub fn run(&mut self, editor: &mut Editor, find_value: &mut FindValue) -> usize {
        let function = editor.function();
        let mut blocks = SmallVec::<[Block; 32]>::with_capacity(function.block_capacity());
        for block in editor.dominators().preorder(function.entry()) {
            blocks.push(block);
        }
        self.memory.reset();
        self.computed.reset(function.value_capacity());
        self.accesses.reset(function.value_capacity());
        let mut removed = 0;
        for &block in &blocks {
            let mut next = editor.function().first_inst(block);
            while let Some(inst) = next {
                next = editor.function().next_inst(inst);
                if self.visit(editor, inst, find_value) {
                    self.memory.note_replacement();
                    removed += 1;
                }
            }
        }
        removed
    }

    /// Returns whether `inst` was removed.
    fn visit(&mut self, editor: &mut Editor, inst: Inst, find_value: &mut FindValue) -> bool {
        let function = editor.function();
        let op = function.op(inst);
        if matches!(op, Op::Debug(_) | Op::Jump | Op::Branch | Op::Ret) {
            return false;
        }
        let effects = function.effects(inst);
        if function.is_unused(inst.value()) && function.is_removable(inst) {
            editor.erase(inst);
            return true;
        } else if effects.intersects(Effects::CLOBBER) {
            self.memory.settle(inst);
        } else if !function.is_settled(inst)
            && let Some(simplified) =
                Simplifier::new(function, Some(editor.dominators())).by_shape().inst(inst)
        {
            let value = editor.materialize(simplified);
            editor.replace(inst, value);
            return true;
        }
        match op {
            Op::Load(access) if access.is_simple() => self.visit_load(editor, inst, find_value),
            Op::Store(access) if access.is_simple() => self.visit_store(editor, inst),
            _ if (effects - Effects::TRAP).is_empty() => {
                let earlier = self.computed.earlier(editor, inst);
                earlier.inspect(|&earlier| editor.merge_into(inst, earlier)).is_some()
            }
            _ => false,
        }
    }

    fn visit_load(&mut self, editor: &mut Editor, load: Inst, find_value: &mut FindValue) -> bool {
        let key = AccessKey::of(editor.function(), load);
        let earlier = self.accesses.dominating(editor, key, load);
        let clobber = earlier.map(|earlier| self.clobber_between(editor, earlier, load));
        if let (Some(earlier), Some(Clobber::None)) = (earlier, clobber) {
            match content(editor.function(), earlier) {
                value if value == earlier.value() => editor.merge_into(load, earlier),
                stored => editor.replace(load, stored),
            }
            return true;
        }
        match find_value(editor, &mut self.memory, load, clobber) {
            Found::Value(value) => editor.replace(load, value),
            Found::Moved => {
                self.memory.note_replacement();
                return self.visit(editor, load, find_value);
            }
            Found::Nothing => {
                self.accesses.add(key, load);
                return false;
            }
        }
        true
    }

    /// Removes a store of what its place holds already.
    fn visit_store(&mut self, editor: &mut Editor, store: Inst) -> bool {
        let function = editor.function();
        let key = AccessKey::of(function, store);
        let is_idle = self.accesses.dominating(editor, key, store).is_some_and(|earlier| {
            // A store also gives its place a type, on which later accesses may rely.
            content(function, earlier) == content(function, store)
                && function.attachment(earlier, MdKind::Tbaa)
                    == function.attachment(store, MdKind::Tbaa)
                && self.clobber_between(editor, earlier, store) == Clobber::None
        });
        if is_idle {
            editor.erase(store);
        } else {
            self.accesses.add(key, store);
        }
        is_idle
    }

    fn clobber_between(&mut self, editor: &Editor, earlier: Inst, later: Inst) -> Clobber {
        let function = editor.function();
        let location = match function.op(later) {
            Op::Load(_) => Location::of(function, later),
            // What a store promises of its own type says nothing of the writes that it undoes.
            _ => Location::of(function, later).map(Location::without_promises),
        };
        location.map_or(Clobber::Unknown, |it| {
            self.memory.clobber_between(function, editor.dominators(), earlier, later, &it)
        })
    }
}

#[inline]
fn dominates(editor: &Editor, earlier: Inst, later: Inst) -> bool {
    let function = editor.function();
    editor.dominators().dominates(function.block_of(earlier), function.block_of(later))
}
