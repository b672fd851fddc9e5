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
//! block never will again, and can be forgotten when it is next met.

mod computed;
mod mod_refs;
mod writes;

use gyre_alias::{Location, has_offset};
use gyre_edit::{Edit, Editor};
use gyre_fold::{Simplifier, strip_offsets};
use gyre_ir::entity::Entity;
use gyre_ir::hash::Map;
use gyre_ir::{Block, Effects, Function, Inst, Op, Type, Value};
use gyre_pass::{Context, FunctionPass, Statistic};
use smallvec::SmallVec;

use computed::Computed;
use writes::{Moment, Writes};

const NAME: &str = "early-cse";
static REMOVED: Statistic = Statistic { pass: NAME, description: "Instructions removed" };

/// The pass.
pub struct EarlyCse;

impl FunctionPass for EarlyCse {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        let function = editor.function();
        let mut blocks = SmallVec::<[Block; 32]>::with_capacity(function.block_capacity());
        for block in editor.dominators().preorder(function.entry()) {
            blocks.push(block);
        }
        let (walk, mut removed) = (context.buffers::<Walk>(), 0);
        walk.reset(function);
        for &block in &blocks {
            walk.writes.enter(editor, block);
            let mut next = editor.function().first_inst(block);
            while let Some(inst) = next {
                next = editor.function().next_inst(inst);
                removed += usize::from(walk.visit(editor, inst));
            }
        }
        context.count(&REMOVED, removed);
    }
}

/// A pointer, an offset from it, and the type there.
#[derive(PartialEq, Eq, Hash)]
struct AccessKey(Value, i32, Type);

gyre_ir::entity! {
    /// A place in [`Walk::accesses`].
    struct AccessId;
}

/// A load or store that the walk has kept.
struct Access {
    inst: Inst,
    after: Moment,
    /// The one of the same place that dominates it.
    previous: Option<AccessId>,
}

#[derive(Default)]
struct Walk {
    writes: Writes,
    computed: Computed,
    accesses: Vec<Access>,
    /// The latest access to each place.
    latest: Map<AccessKey, Option<AccessId>>,
}

impl Walk {
    fn reset(&mut self, function: &Function) {
        self.writes.reset();
        self.computed.reset(function.value_capacity());
        self.accesses.clear();
        // Clearing a hash table costs its capacity, which one huge function must not set for all.
        self.latest.clear();
        self.latest.shrink_to(2 * function.value_capacity() + 64);
    }

    /// Returns whether `inst` was removed.
    fn visit(&mut self, editor: &mut Editor, inst: Inst) -> bool {
        let function = editor.function();
        let op = function.op(inst);
        if matches!(op, Op::Debug(_) | Op::Jump | Op::Branch | Op::Ret) {
            return false;
        }
        let effects = function.effects(inst);
        let is_removable =
            || !effects.intersects(Effects::OBSERVABLE) && function.is_removable(inst);
        if function.is_unused(inst.value()) && is_removable() {
            editor.erase(inst);
            return true;
        } else if effects.intersects(Effects::CLOBBER) {
            self.writes.add(inst);
        } else if let Some(simplified) =
            Simplifier::new(function, Some(editor.dominators())).by_shape().inst(inst)
        {
            let value = editor.materialize(simplified);
            editor.replace(inst, value);
            return true;
        }
        let earlier = match op {
            Op::Load(access) | Op::Store(access) if access.is_simple() => {
                self.earlier_access(editor, inst)
            }
            _ if (effects - Effects::TRAP).is_empty() => self.computed.earlier(editor, inst),
            _ => None,
        };
        earlier.inspect(|&earlier| replace(editor, inst, earlier)).is_some()
    }

    /// The load or store that has the value of this load. Otherwise, remembers this access.
    fn earlier_access(&mut self, editor: &Editor, inst: Inst) -> Option<Inst> {
        let function = editor.function();
        let &pointer = function.operands(inst).last()?;
        // Most addresses have no offset to strip, and most accesses are compared with no write.
        let stripped =
            has_offset(function, pointer).then(|| strip_offsets(function, pointer)).flatten();
        let small = stripped.and_then(|it| Some((it.base, it.offset.to_i64()?.try_into().ok()?)));
        let (base, offset) = small.unwrap_or((pointer, 0));
        let key = AccessKey(base, offset, function.ty(content(function, inst)));
        let latest = self.latest.entry(key).or_default();
        let access = |id: Option<AccessId>| id.map(|id| &self.accesses[id.index()]);
        while let Some(gone) = access(*latest).filter(|it| !dominates(editor, it.inst, inst)) {
            *latest = gone.previous;
        }
        if let (Op::Load(_), Some(earlier)) = (function.op(inst), access(*latest))
            && (earlier.after == self.writes.now() || {
                let location = Location::of(function, inst)?;
                self.writes.spare(editor, &location, earlier.after)
            })
        {
            return Some(earlier.inst);
        }
        let previous = latest.replace(AccessId::from_index(self.accesses.len()));
        self.accesses.push(Access { inst, after: self.writes.now(), previous });
        None
    }
}

#[inline]
fn dominates(editor: &Editor, earlier: Inst, later: Inst) -> bool {
    let function = editor.function();
    editor.dominators().dominates(function.block_of(earlier), function.block_of(later))
}

/// What a store writes, or the result of anything else.
fn content(function: &Function, inst: Inst) -> Value {
    if matches!(function.op(inst), Op::Store(_)) {
        function.operands(inst)[0]
    } else {
        inst.value()
    }
}

/// Replaces `later` by the result of `earlier`, or by what that stores.
fn replace(editor: &mut Editor, later: Inst, earlier: Inst) {
    match content(editor.function(), earlier) {
        value if value == earlier.value() => editor.merge_into(later, earlier),
        stored => editor.replace(later, stored),
    }
}
