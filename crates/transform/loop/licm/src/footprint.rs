//! The accesses of a loop, indexed by the object that they touch.

use gyre_alias::{Aliases, Location, ModRefInfo, Object};
use gyre_ir::hash::Map;
use gyre_ir::{Effects, Function, Inst, Intrinsic, Op};
use smallvec::SmallVec;

use crate::Refusal;

/// With how many accesses one location is compared.
pub(crate) const MOST_ACCESSES: usize = 128;

/// Most accesses are never compared with anything, so they are looked into only on demand.
#[derive(Default)]
struct Accesses {
    all: Vec<Inst>,
    mod_refs: Map<Inst, ModRefInfo>,
    /// The loads and stores of each identified object, and under `None` everything else.
    by_object: Map<Option<Object>, SmallVec<[Inst; 4]>>,
}

impl Accesses {
    /// Offers `visit` each that could touch `object`, until it has an answer.
    fn find_near<T>(
        &mut self,
        function: &Function,
        object: Object,
        mut visit: impl FnMut(Inst, &ModRefInfo) -> Option<T>,
    ) -> Option<T> {
        let mut visit = |&inst: &Inst| {
            visit(inst, self.mod_refs.entry(inst).or_insert_with(|| ModRefInfo::of(function, inst)))
        };
        if !object.is_identified() {
            return self.all.iter().find_map(visit);
        }
        if self.by_object.is_empty() {
            for &inst in &self.all {
                let object = Object::accessed_by(function, inst).filter(|it| it.is_identified());
                self.by_object.entry(object).or_default().push(inst);
            }
        }
        let mut lists = [Some(object), None].into_iter().filter_map(|key| self.by_object.get(&key));
        lists.find_map(|list| list.iter().find_map(&mut visit))
    }
}

#[derive(Default)]
pub(crate) struct Footprint {
    pub(crate) aliases: Aliases,
    /// All that the loop's instructions may do.
    pub(crate) effects: Effects,
    writes: Accesses,
    reads: Accesses,
    /// A scope that is declared in the loop says nothing across iterations.
    declares_scopes: bool,
}

impl Footprint {
    pub(crate) fn with_room(accesses: usize) -> Self {
        let list = || Accesses { all: Vec::with_capacity(accesses), ..Accesses::default() };
        Self { writes: list(), reads: list(), ..Self::default() }
    }

    #[inline]
    pub(crate) fn add(&mut self, function: &Function, inst: Inst) {
        let effects = function.effects(inst);
        self.effects |= effects;
        if effects.intersects(Effects::CLOBBER) {
            self.declares_scopes |= function.intrinsic(inst) == Some(Intrinsic::NoAliasScopeDecl);
            self.writes.all.push(inst);
        } else if effects.contains(Effects::READ) {
            self.reads.all.push(inst);
        }
    }

    /// The instructions that may write or synchronize, in reverse postorder.
    pub(crate) fn writes(&self) -> &[Inst] {
        &self.writes.all
    }

    /// Call it once a value has been replaced, since an address may have come from it.
    pub(crate) fn forget_addresses(&mut self) {
        self.writes.mod_refs.clear();
        self.reads.mod_refs.clear();
    }

    pub(crate) fn declares_scopes(&self) -> bool {
        self.declares_scopes
    }

    /// What a load or store touches, as far as that holds across iterations.
    pub(crate) fn location(&self, function: &Function, inst: Inst) -> Option<Location> {
        let location = Location::of(function, inst)?;
        Some(if self.declares_scopes { location.without_scopes() } else { location })
    }

    /// Checks that nothing in the loop changes `location`.
    pub(crate) fn check_unchanged(
        &mut self,
        function: &Function,
        location: &Location,
    ) -> Result<(), Refusal> {
        let mut count = 0;
        let refusal = self.writes.find_near(function, location.object, |inst, info| {
            count += 1;
            if count > MOST_ACCESSES {
                return Some(Refusal::TooManyWrites);
            }
            self.aliases.may_write(function, info, location).then(|| match function.op(inst) {
                Op::Store(access) if access.is_unordered() => Refusal::Stored(inst),
                op if op.call_site().is_some() => Refusal::Called(inst),
                _ => Refusal::Ordered(inst),
            })
        });
        refusal.map_or(Ok(()), Err)
    }

    /// Whether nothing in the loop touches `location`, but for `own`, which is sorted.
    pub(crate) fn is_exclusive(
        &mut self,
        function: &Function,
        location: &Location,
        own: &[Inst],
    ) -> bool {
        let mut count = 0;
        let mut conflicts = |inst, info: &ModRefInfo| {
            own.binary_search(&inst).err()?;
            count += 1;
            (count > MOST_ACCESSES || self.aliases.may_touch(function, info, location))
                .then_some(())
        };
        [&mut self.writes, &mut self.reads]
            .into_iter()
            .all(|list| list.find_near(function, location.object, &mut conflicts).is_none())
    }
}
