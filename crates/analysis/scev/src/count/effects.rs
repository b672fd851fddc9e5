//! What a loop may do besides going round.

use gyre_ir::{Attribute, Effects, Function, Inst, Intrinsic, Op};
use gyre_loopinfo::Loop;

use crate::Scev;
use crate::budget;

/// What a loop may do besides going round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoopEffects {
    /// The effects of its instructions, terminators included and mere hints left out.
    pub all: Effects,
    /// Whether running forever would be undefined behaviour.
    pub must_end: bool,
    /// Whether one block has every edge that can be taken out of it.
    pub has_one_exit: bool,
}

const ANYTHING: LoopEffects =
    LoopEffects { all: Effects::all(), must_end: false, has_one_exit: false };

fn effects_of(function: &Function, inst: Inst) -> Effects {
    match function.intrinsic(inst) {
        Some(Intrinsic::Assume | Intrinsic::NoAliasScopeDecl) => Effects::TRAP,
        _ => function.effects(inst),
    }
}

impl Scev<'_> {
    /// What a loop may do.
    pub fn loop_effects(&mut self, id: Loop) -> LoopEffects {
        self.remember(|cache| &mut cache.loop_effects, id, |scev| scev.find_loop_effects(id))
            .unwrap_or(ANYTHING)
    }

    /// Whether a loop may have one of these effects. That it does is usually seen at once.
    pub fn may_have(&mut self, id: Loop, effects: Effects) -> bool {
        let function = self.function;
        self.view(id)
            .insts()
            .take(budget::LOOP_INSTS)
            .any(|it| effects_of(function, it).intersects(effects))
            || self.loop_effects(id).all.intersects(effects)
    }

    fn find_loop_effects(&self, id: Loop) -> LoopEffects {
        let (function, view) = (self.function, self.view(id));
        let (mut effects, mut makes_progress) = (Effects::empty(), false);
        for (count, inst) in view.insts().enumerate() {
            if count == budget::LOOP_INSTS || function.operands(inst).len() > budget::LOOP_INSTS {
                return ANYTHING;
            }
            let own = effects_of(function, inst);
            effects |= own;
            // Progress is input, output or synchronization. A plain store is none of these.
            makes_progress |= match function.op(inst) {
                Op::Load(access) | Op::Store(access) => !access.is_simple(),
                _ => own.intersects(Effects::CLOBBER | Effects::UNWIND),
            };
        }
        let must_progress = || {
            function.has(Attribute::MustProgress)
                || view.property("llvm.loop.mustprogress").is_some()
        };
        let mut exiting =
            view.exit_edges().filter(|&edge| !self.is_never_taken(edge)).map(|edge| edge.from);
        let has_one_exit = exiting.next().is_some_and(|first| exiting.all(|other| other == first));
        let must_end = function.has(Attribute::WillReturn) || !makes_progress && must_progress();
        LoopEffects { all: effects, must_end, has_one_exit }
    }
}
