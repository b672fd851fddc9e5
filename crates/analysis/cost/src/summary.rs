//! The size of a set of blocks, and whether they may be copied.

use gyre_ir::hash::Set;
use gyre_ir::{Block, Call, Effects, Function, Inst, Intrinsic, Op, Type};
use smallvec::SmallVec;

use crate::assumed::only_assumed;
use crate::size::callee_name;
use crate::{Cost, is_real_call, size};

/// Why some blocks cannot be copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    /// A call that is, or may be, `noduplicate`.
    #[error("it has a call that must not be duplicated")]
    NoDuplicate(Inst),
    /// A token that is used elsewhere. No phi could merge it with its copy.
    #[error("it defines a token that is used outside it")]
    EscapingToken(Inst),
    /// An `alloca` with a lifetime marker elsewhere. A marker must name the `alloca` itself, not a phi.
    #[error("it has an `alloca` whose lifetime is marked outside it")]
    EscapingLifetime(Inst),
    /// An `indirectbr`, whose addresses would still name the original blocks.
    #[error("it has an `indirectbr`")]
    IndirectBr(Inst),
    /// A `callbr`.
    #[error("it has a `callbr`")]
    CallBr(Inst),
    /// A block that a `blockaddress` names.
    #[error("it has a block whose address is taken")]
    AddressTaken(Block),
    /// A pad of funclet exception handling, or the return from one.
    #[error("it has part of an exception-handling funclet")]
    Funclet(Inst),
    /// A call of an `llvm.coro.*` intrinsic.
    #[error("it has a coroutine intrinsic")]
    Coroutine(Inst),
    /// A call of `llvm.experimental.convergence.loop`, which counts the trips of its own cycle.
    #[error("it has the heart of a convergent loop")]
    ConvergenceHeart(Inst),
}

/// What a transform must know before it copies some blocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    size: Cost,
    calls: u32,
    is_convergent: bool,
    obstacle: Option<Obstacle>,
}

impl Summary {
    /// Summarizes `blocks`, each of which occurs once, in time linear in their size.
    pub fn of(function: &Function<'_>, blocks: impl IntoIterator<Item = Block>) -> Self {
        let blocks: SmallVec<[Block; 16]> = blocks.into_iter().collect();
        let mut summary = Self::default();
        let mut assumes = SmallVec::<[Inst; 8]>::new();
        let (mut tokens, mut allocas) = (Vec::new(), Vec::new());
        for &block in &blocks {
            summary.note(function.is_address_taken(block).then_some(Obstacle::AddressTaken(block)));
            for inst in function.insts(block) {
                summary.add(function, inst);
                if function.ty(inst.value()) == Type::TOKEN {
                    tokens.push(inst);
                } else if matches!(function.op(inst), Op::Alloca { .. }) {
                    allocas.push(inst);
                } else if function.intrinsic(inst) == Some(Intrinsic::Assume) {
                    assumes.push(inst);
                }
            }
        }
        if assumes.is_empty() && tokens.is_empty() && allocas.is_empty() {
            return summary;
        }
        let inside: Set<Block> = blocks.into_iter().collect();
        let is_outside = |user| !inside.contains(&function.block_of(user));
        let escapes = |token: &Inst| function.users(token.value()).any(is_outside);
        summary.note(tokens.into_iter().find(escapes).map(Obstacle::EscapingToken));
        let is_marked_outside = |alloca: &Inst| {
            function
                .users(alloca.value())
                .any(|user| function.is_lifetime_marker(user) && is_outside(user))
        };
        summary.note(allocas.into_iter().find(is_marked_outside).map(Obstacle::EscapingLifetime));
        let assumed = only_assumed(function, &inside, &assumes);
        let unpaid: Cost = assumed.into_iter().map(|inst| size(function, inst)).sum();
        summary.size = Cost(summary.size.0 - unpaid.0);
        summary
    }

    /// The total [`size`], without the instructions that only feed `llvm.assume`.
    pub fn size(&self) -> Cost {
        self.size
    }

    /// How many instructions are [real calls](is_real_call).
    pub fn calls(&self) -> u32 {
        self.calls
    }

    /// Whether some call is, or may be, `convergent`.
    ///
    /// That is no obstacle, but a copy must not come under a condition that the original was not
    /// under. It rules out a remainder loop, for one.
    pub fn is_convergent(&self) -> bool {
        self.is_convergent
    }

    /// A reason why the blocks cannot be copied, if there is any.
    pub fn obstacle(&self) -> Option<Obstacle> {
        self.obstacle
    }

    fn note(&mut self, obstacle: Option<Obstacle>) {
        if self.obstacle.is_none() {
            self.obstacle = obstacle;
        }
    }

    #[inline]
    fn add(&mut self, function: &Function<'_>, inst: Inst) {
        self.size += size(function, inst);
        self.note(match function.op(inst) {
            Op::IndirectBr => Some(Obstacle::IndirectBr(inst)),
            Op::CallBr(_) => Some(Obstacle::CallBr(inst)),
            Op::CatchPad
            | Op::CleanupPad
            | Op::CatchSwitch { .. }
            | Op::CatchRet
            | Op::CleanupRet => Some(Obstacle::Funclet(inst)),
            _ => None,
        });
        if let Some(call) = function.as_call(inst) {
            self.add_call(function, inst, call);
        }
    }

    fn add_call(&mut self, function: &Function<'_>, inst: Inst, call: Call<'_>) {
        self.calls += u32::from(is_real_call(function, inst));
        let effects = function.effects(inst);
        self.is_convergent |= effects.contains(Effects::CONVERGENT);
        let name = callee_name(function, call).unwrap_or_default();
        if name.starts_with(b"llvm.coro.") {
            self.note(Some(Obstacle::Coroutine(inst)));
        } else if function.is_convergence_heart(inst) {
            self.note(Some(Obstacle::ConvergenceHeart(inst)));
        } else if effects.contains(Effects::NO_DUPLICATE) {
            self.note(Some(Obstacle::NoDuplicate(inst)));
        }
    }
}
