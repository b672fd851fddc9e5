//! The loads and stores so far, found by their place and type.

use gyre_alias::{has_offset, place_in_global};
use gyre_edit::Editor;
use gyre_fold::base_and_offset;
use gyre_ir::entity::Table;
use gyre_ir::hash::Map;
use gyre_ir::{Function, GlobalId, Inst, Op, Type, Value};

use crate::dominates;

/// A pointer, an offset from it, and the type there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AccessKey(Base, i32, Type);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Base {
    Value(Value),
    /// A constant offset into a global can be spelled in many ways.
    Global(GlobalId),
}

impl AccessKey {
    /// The key of a `ty` at `offset` from `base`, which is no constant offset from an instruction.
    #[inline]
    pub fn new(function: &Function, base: Value, offset: i32, ty: Type) -> Self {
        let in_global = place_in_global(function, base)
            .and_then(|(id, own)| Some((id, own.checked_add(offset)?)));
        match in_global {
            Some((id, offset)) => Self(Base::Global(id), offset, ty),
            None => Self(Base::Value(base), offset, ty),
        }
    }

    /// Its pointer, unless that is a global.
    pub fn base(self) -> Option<Value> {
        if let Base::Value(base) = self.0 { Some(base) } else { None }
    }

    /// The key of a load or store.
    #[inline]
    pub fn of(function: &Function, inst: Inst) -> Self {
        let &pointer = function.operands(inst).last().expect("an access has an address");
        // Most addresses have no offset to strip.
        let stripped =
            has_offset(function, pointer).then(|| base_and_offset(function, pointer)).flatten();
        let small = stripped.and_then(|it| Some((it.0, it.1.try_into().ok()?)));
        let (base, offset) = small.unwrap_or((pointer, 0));
        Self::new(function, base, offset, function.ty(content(function, inst)))
    }
}

gyre_ir::entity! {
    struct AccessId;
}

/// Two lists of the accesses that have one key, each from the latest back.
#[derive(Clone, Copy, Default)]
struct Lists {
    /// Each of these dominates those that came after it.
    dominating: Option<AccessId>,
    all: Option<AccessId>,
}

/// The simple loads and stores that a walk has kept.
#[derive(Default)]
pub struct Accesses {
    entries: Table<AccessId, (Inst, Lists)>,
    latest: Map<AccessKey, Lists>,
}

impl Accesses {
    /// Starts on a function with this many values.
    pub(crate) fn reset(&mut self, values: usize) {
        self.entries.clear();
        // Clearing a hash table costs its capacity, which one huge function must not set for all.
        self.latest.clear();
        self.latest.shrink_to(16 * values + 256);
    }

    /// The nearest access with this key that dominates `inst`, where the walk is.
    #[inline]
    pub(crate) fn dominating(
        &mut self,
        editor: &Editor,
        key: AccessKey,
        inst: Inst,
    ) -> Option<Inst> {
        let latest = self.latest.get_mut(&key)?;
        loop {
            let (earlier, before) = self.entries[latest.dominating?];
            if dominates(editor, earlier, inst) {
                return Some(earlier);
            }
            latest.dominating = before.dominating;
        }
    }

    #[inline]
    pub(crate) fn add(&mut self, key: AccessKey, inst: Inst) {
        let latest = self.latest.entry(key).or_default();
        let id = Some(self.entries.push((inst, *latest)));
        *latest = Lists { dominating: id, all: id };
    }

    /// Every access with this key, in the reverse of a preorder of the dominator tree.
    pub fn with_key(&self, key: AccessKey) -> impl Iterator<Item = Inst> {
        let latest = self.latest.get(&key).and_then(|it| it.all);
        std::iter::successors(latest, |&id| self.entries[id].1.all).map(|id| self.entries[id].0)
    }
}

/// What a store writes, or the result of anything else.
#[inline]
pub fn content(function: &Function, inst: Inst) -> Value {
    if matches!(function.op(inst), Op::Store(_)) {
        function.operands(inst)[0]
    } else {
        inst.value()
    }
}
