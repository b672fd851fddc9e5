//! Why a nest keeps its order.

use gyre_edit::Unexpandable;
use gyre_ir::{Function, Inst, Op};
use gyre_pass::Culprit;

/// A sentence that holds an instruction ends with its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::AsRefStr)]
pub(crate) enum Refusal {
    #[error("its order stays: it has more than {0} instructions")]
    TooLarge(usize),
    #[error("its order stays: a loop in it can be left before the end of its body")]
    EarlyExit,
    #[error("its order stays: it has a `switch`, or a cycle that is no loop")]
    Tangled,
    #[error("its order stays: only plain loads, stores and arithmetic can be moved, and it has")]
    Opaque(Inst),
    #[error("its order stays: a head start might get a second result for")]
    Unrepeatable(Inst),
    #[error("its order stays: how often it runs is not known when it starts")]
    Uncounted,
    #[error("its order stays: a loop in it may never end")]
    Endless,
    #[error("its order stays: each iteration needs a value from the one before")]
    Carried,
    #[error("its order stays: a value that it computes is used after it")]
    UsedAfter,
    #[error(
        "its order stays: the loops or branches inside it differ from one iteration to the next"
    )]
    Divergent,
    #[error("its order stays: there is no fixed step to the address")]
    Irregular(Inst),
    #[error("its order stays: every iteration writes")]
    SameAddress(Inst),
    #[error("its order stays: no vector holds")]
    NoVector(Inst),
    #[error("its order stays: it is not known which iterations depend on the store to")]
    UnknownDependence(Inst),
    #[error("its order stays: a later iteration would overtake an earlier one at the store to")]
    Dependence(Inst),
    #[error("its order stays: the test before it cannot be made, since {0}")]
    Unexpandable(#[from] Unexpandable),
    #[error("its order is good as it is")]
    NoGain,
    #[error("its order stays, as a pragma or an earlier pass asks")]
    Disabled,
    #[error("its order stays: the function is optimized for size")]
    ForSize,
    #[error("it is not unrolled and jammed without -allow-unroll-and-jam or a pragma")]
    NotAllowed,
}

impl Refusal {
    pub(crate) fn culprit(self, function: &Function) -> Option<Culprit> {
        let (Self::Opaque(inst)
        | Self::Unrepeatable(inst)
        | Self::Irregular(inst)
        | Self::SameAddress(inst)
        | Self::NoVector(inst)
        | Self::UnknownDependence(inst)
        | Self::Dependence(inst)) = self
        else {
            return None;
        };
        let target = match function.op(inst) {
            Op::Store(_) => function.operands(inst)[1],
            Op::Load(_) | Op::Call(_) | Op::Invoke(_) => function.operands(inst)[0],
            _ => inst.value(),
        };
        Some(Culprit {
            target: Some(target),
            block: function.block_of(inst),
            location: function.location(inst),
        })
    }
}
