//! `loop-deletion`: removes loops that have no effect, are never entered, or never repeat.
//!
//! ```text
//!   preheader -> [loop] -> exit      =>      preheader -> exit
//! ```
//!
//! Running forever is an effect. A loop goes only if it, and every cycle in it, is counted or
//! promises to end.

use std::fmt;

use gyre_cleanup::{Assignment, mark_unknown};
use gyre_edit::{Editor, Scope};
use gyre_ir::Signedness::Unsigned;
use gyre_ir::{Block, Edge, Effects, Op, Type};
use gyre_loopinfo::{Loop, LoopView};
use gyre_pass::{Context, LoopPass, Site, Statistic};
use gyre_scev::Scev;

const NAME: &str = "loop-deletion";
static DELETED: Statistic = Statistic { pass: NAME, description: "Loops removed" };

/// The pass.
pub struct LoopDeletion;

/// Why a loop is removed.
#[derive(Clone, Debug, PartialEq, Eq, strum::AsRefStr)]
enum Plan {
    /// Only constant branches lead to this preheader, and all go another way.
    NeverEntered(Block),
    /// The preheader's edge can lead straight to where this exit edge does, if any can be taken.
    NoEffect(Edge, Option<Edge>),
    NeverRepeats,
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NeverEntered(_) => write!(f, "removed the loop, which is never entered"),
            Self::NoEffect(..) => write!(f, "removed the loop, which has no effect"),
            Self::NeverRepeats => write!(f, "removed the back edge, which is never taken"),
        }
    }
}

/// Why a loop stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::AsRefStr)]
enum Refusal {
    /// An `indirectbr` or a funclet keeps the loop from its canonical form.
    #[error("the loop cannot be given a preheader")]
    NotCanonical,
    /// Which exit is taken depends on the loop.
    #[error("the loop can leave to more than one block")]
    SeveralExits,
    /// Something that it computes is needed.
    #[error("a value of the loop is used after it")]
    UsedAfterwards,
    /// It does something that can be seen.
    #[error("the loop writes memory, or has a call that may not return")]
    HasEffects,
    /// Running forever can be seen too.
    #[error("the loop may run forever: it has no known trip count and is not mustprogress")]
    MayNotEnd,
}

impl LoopPass for LoopDeletion {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, id: Loop, context: &mut Context) {
        let site = Site::of(editor.view(id));
        match plan(&mut editor.scev(), id) {
            Ok(plan) => {
                apply(editor, id, &plan);
                context.count(&DELETED, 1);
                context.done(NAME, site, &plan);
            }
            Err(refusal) => context.refused(NAME, site, &refusal),
        }
    }
}

fn plan(scev: &mut Scev, id: Loop) -> Result<Plan, Refusal> {
    if let Some(preheader) = bypassed_preheader(scev.view(id)) {
        return Ok(Plan::NeverEntered(preheader));
    }
    plan_removal(scev, id).or_else(|refusal| {
        let most = scev.counts(id).total.max();
        // A count that only a guard shows to be zero takes a search, which is left to `indvars`.
        let never_repeats = most.is_some_and(|most| {
            scev.is_zero(most) || scev.range(most, Unsigned).is_some_and(|range| range.high == 0)
        });
        let can_cut = |edge: Edge| {
            matches!(
                scev.function.op(scev.function.terminator(edge.from)),
                Op::Jump | Op::Branch | Op::Switch
            )
        };
        (never_repeats && scev.view(id).back_edges().all(can_cut))
            .then_some(Plan::NeverRepeats)
            .ok_or(refusal)
    })
}

/// The preheader, if only constant branches lead to it and all go another way.
fn bypassed_preheader(view: LoopView) -> Option<Block> {
    let (function, preheader) = (view.function, view.preheader()?);
    let goes_past = |source| {
        function.constant_edge(source).is_some_and(|edge| function.target(edge) != preheader)
    };
    (preheader != function.entry() && function.predecessors(preheader).all(goes_past))
        .then_some(preheader)
}

fn plan_removal(scev: &mut Scev, id: Loop) -> Result<Plan, Refusal> {
    let (function, view) = (scev.function, scev.view(id));
    let entering = view.preheader_edge().ok_or(Refusal::NotCanonical)?;
    if scev.may_have(id, Effects::OBSERVABLE) {
        return Err(Refusal::HasEffects);
    }
    // An `invoke` that cannot unwind has an exit that is never taken.
    let unwinds = |edge: Edge| function.op(function.first_non_phi(function.target(edge))).is_pad();
    let exits: Vec<Edge> =
        view.exit_edges().filter(|&edge| !scev.is_never_taken(edge) && !unwinds(edge)).collect();
    if let Some(&first) = exits.first() {
        let exit = function.target(first);
        if !exits.iter().all(|&edge| function.target(edge) == exit) {
            return Err(Refusal::SeveralExits);
        }
        let is_settled = |phi| {
            let input = function.phi_input(phi, first);
            view.is_invariant(input)
                && exits.iter().all(|&edge| function.phi_input(phi, edge) == input)
        };
        if !function.phis(exit).all(is_settled) {
            return Err(Refusal::UsedAfterwards);
        }
    }
    let mut tokens = view.insts().filter(|inst| function.ty(inst.value()) == Type::TOKEN);
    if tokens.any(|token| {
        function.users(token.value()).any(|user| !view.contains(function.block_of(user)))
    }) {
        return Err(Refusal::UsedAfterwards);
    }
    scev.is_finite(id)
        .then(|| Plan::NoEffect(entering, exits.first().copied()))
        .ok_or(Refusal::MayNotEnd)
}

fn apply(editor: &mut Editor, id: Loop, plan: &Plan) {
    let view = editor.view(id);
    let (header, back_edges): (_, Vec<Edge>) = (view.header(), view.back_edges().collect());
    match *plan {
        // Folding the branches above would be an edit outside the loop, which costs the whole function.
        Plan::NeverEntered(preheader) => editor.reshape(Scope::Loop(id), |reshape| {
            reshape.terminate(preheader, Op::Unreachable, &[]);
        }),
        Plan::NoEffect(entering, Some(exit)) => {
            let target = view.function.target(exit);
            let assignments = Assignment::all_in(view.function, view.blocks());
            mark_unknown(editor, &assignments, target);
            editor.reshape(Scope::Loop(id), |reshape| {
                reshape.redirect(entering, target, |function, phi| function.phi_input(phi, exit));
            });
        }
        Plan::NoEffect(entering, None) => editor.reshape(Scope::Loop(id), |reshape| {
            reshape.terminate(entering.from, Op::Unreachable, &[]);
        }),
        Plan::NeverRepeats => editor.reshape(Scope::Loop(id), |reshape| {
            for &edge in back_edges.iter() {
                reshape.cut_edges(edge.from, header);
            }
            reshape.fold_phis(header);
        }),
    }
}
