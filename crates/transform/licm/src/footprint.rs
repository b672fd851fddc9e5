//! The accesses of a loop, indexed by the object that they touch.

use gyre_alias::{Aliases, Location, Object};
use gyre_ir::hash::Map;
use gyre_ir::{Block, Effects, Function, Inst, Intrinsic, ModRef, Op};

use crate::Refusal;

/// With how many accesses one location is compared.
pub(crate) const MOST_ACCESSES: usize = 128;

#[derive(Default)]
struct Accesses {
    all: Vec<Inst>,
    /// The loads and stores of each identified object, and under `None` everything else.
    by_object: Map<Option<Object>, Vec<Inst>>,
}

impl Accesses {
    fn add(&mut self, inst: Inst, object: Option<Object>) {
        self.all.push(inst);
        self.by_object.entry(object).or_default().push(inst);
    }

    /// Those that could touch `object`.
    fn near(&self, object: Object) -> impl Iterator<Item = Inst> {
        let list = |key| self.by_object.get(&key).map_or(&[][..], Vec::as_slice);
        let lists = if object.is_identified() {
            [list(Some(object)), list(None)]
        } else {
            [&self.all, &[][..]]
        };
        lists.into_iter().flatten().copied()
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
    pub(crate) fn of(function: &Function, blocks: &[Block]) -> Self {
        let mut this = Self::default();
        for inst in blocks.iter().flat_map(|&block| function.insts(block)) {
            let effects = function.effects(inst);
            this.effects |= effects;
            if effects.intersects(Effects::READ | Effects::WRITE) {
                this.declares_scopes |=
                    function.intrinsic(inst) == Some(Intrinsic::NoAliasScopeDecl);
                let object = Location::of(function, inst)
                    .map(|it| it.object)
                    .filter(|it| it.is_identified());
                if effects.contains(Effects::WRITE) { &mut this.writes } else { &mut this.reads }
                    .add(inst, object);
            }
        }
        this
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
        for (count, inst) in self.writes.near(location.object).enumerate() {
            if count == MOST_ACCESSES {
                return Err(Refusal::TooManyWrites);
            } else if self.aliases.access(function, inst, location).contains(ModRef::WRITE) {
                return Err(match function.op(inst) {
                    Op::Store(access) if access.is_unordered() => Refusal::Stored(inst),
                    op if op.call_site().is_some() => Refusal::Called(inst),
                    _ => Refusal::Ordered(inst),
                });
            }
        }
        Ok(())
    }

    /// Whether nothing in the loop touches `location`, but for `own`, which is sorted.
    pub(crate) fn is_exclusive(
        &mut self,
        function: &Function,
        location: &Location,
        own: &[Inst],
    ) -> bool {
        let all = self.writes.near(location.object).chain(self.reads.near(location.object));
        all.filter(|inst| own.binary_search(inst).is_err()).enumerate().all(|(count, inst)| {
            count < MOST_ACCESSES
                && (!function.has_inst(inst)
                    || self.aliases.access(function, inst, location).is_empty())
        })
    }
}
