//! Decides whether to rotate a loop once, without changing anything.

use gyre_cost::{Obstacle, Summary};
use gyre_ir::{Attribute, Block, Call, Edge, Inst, Op, Use};
use gyre_loopinfo::{CanonicalLoop, LoopView};
use smallvec::{SmallVec, smallvec};

use crate::LoopRotate;
use crate::deoptimize::{has_normal_exit, leaves_only_to_deoptimize};

/// Past how many tests a loop is rotated to remove a phi that only those use.
const MOST_OPENING_TESTS: usize = 3;

/// Why a loop is rotated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Motive {
    /// The latch does not exit. After one rotation it always does.
    #[strum(to_string = "the latch did not test for the exit")]
    Untested,
    /// The latch exits only to deoptimize, and there is a normal exit. Each rotation brings that
    /// one block closer to the latch, so there is at most one for each exit.
    #[strum(to_string = "the latch's exit only deoptimized")]
    Deoptimizing,
    /// Some phis only carry a value to the header's exit, and afterwards fewer will.
    #[strum(to_string = "a phi only carried a value to the header's exit")]
    ExitOnlyPhi,
    /// A phi only tells the opening tests that the iteration is the first. Each rotation leaves one
    /// test fewer that uses it.
    #[strum(to_string = "an opening test was different on the first iteration")]
    FirstIterationPhi,
    /// Another pass asked for it.
    #[strum(to_string = "another pass asked for it")]
    Forced,
}

/// Why a loop is not rotated.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, strum::AsRefStr)]
pub enum Refusal {
    /// There is no [`Motive`].
    #[error("the loop already tests at its end")]
    AlreadyRotated,
    /// An `indirectbr` or a funclet keeps the loop from its canonical form.
    #[error("the loop cannot be given a preheader and a single latch")]
    NotCanonical,
    /// There is no test to move.
    #[error("the header does not end in a branch or switch that can leave the loop")]
    HeaderDoesNotExit,
    /// No one block could become the header.
    #[error("the header has more than one successor in the loop")]
    SeveralSuccessors,
    /// Headers are not to be copied.
    #[error("header duplication is off, by -Oz, minsize or loop-rotate<no-header-duplication>")]
    DuplicationOff,
    /// The header is over the size limit.
    #[error("header size {size} is over -rotation-max-header-size={limit}")]
    HeaderTooLarge {
        /// The header's size.
        size: u32,
        /// The limit.
        limit: u32,
    },
    /// The header must not be copied.
    #[error("the header cannot be copied: {0}")]
    NotCopyable(Obstacle),
    /// A copy would split the threads that meet in the header.
    #[error("the header has a convergent call")]
    Convergent,
    /// Inlining could make the copy large.
    #[error(
        "the header has a call that may be inlined, and -rotation-prepare-for-lto or <prepare-for-lto> is on"
    )]
    MayInline,
}

pub(crate) struct Plan {
    pub(crate) motive: Motive,
    pub(crate) entering: Edge,
    /// The header, then any blocks in a straight line after it that are to be merged into it.
    pub(crate) head: SmallVec<[Block; 2]>,
    /// The block that becomes the header.
    pub(crate) body: Block,
    pub(crate) latch: Block,
}

pub(crate) fn plan(
    view: LoopView,
    options: &LoopRotate,
    given: Option<Motive>,
) -> Result<Plan, Refusal> {
    let CanonicalLoop { entering, latch, .. } = view.canonical().ok_or(Refusal::NotCanonical)?;
    if latch == view.header() {
        return Err(if view.is_exiting(latch) {
            Refusal::AlreadyRotated
        } else {
            Refusal::HeaderDoesNotExit
        });
    }
    let motive = motive(view, latch, given).ok_or(Refusal::AlreadyRotated)?;
    let head = match motive {
        Motive::Deoptimizing | Motive::Forced => straight_line(view, latch),
        _ => smallvec![view.header()],
    };
    let body = next_header(view, head[head.len() - 1])?;
    check_copy(view, &head, options)?;
    Ok(Plan { motive, entering, head, body, latch })
}

fn motive(view: LoopView, latch: Block, given: Option<Motive>) -> Option<Motive> {
    if given == Some(Motive::Forced) {
        return given;
    }
    if !view.is_exiting(latch) {
        return Some(Motive::Untested);
    }
    let latch_deoptimizes = leaves_only_to_deoptimize(view, latch);
    if latch_deoptimizes && has_normal_exit(view) {
        return Some(Motive::Deoptimizing);
    }
    let header = view.header();
    if next_header(view, header).is_err() {
        return None;
    }
    let motive = given
        .or_else(|| sheds_exit_only_phi(view).then_some(Motive::ExitOnlyPhi))
        .or_else(|| sheds_first_iteration_phi(view, latch).then_some(Motive::FirstIterationPhi));
    motive.filter(|_| latch_deoptimizes || !leaves_only_to_deoptimize(view, header))
}

/// The header and the blocks that always run directly after it, short of the latch.
fn straight_line(view: LoopView, latch: Block) -> SmallVec<[Block; 2]> {
    let function = view.function;
    let next = |&block: &Block| match (
        function.op(function.terminator(block)),
        function.successors(block),
    ) {
        (Op::Jump, &[next]) if next != latch && function.edges_into(next).len() == 1 => Some(next),
        _ => None,
    };
    std::iter::successors(Some(view.header()), next).collect()
}

/// The one successor of `test` in the loop.
fn next_header(view: LoopView, test: Block) -> Result<Block, Refusal> {
    let function = view.function;
    let is_test = matches!(function.op(function.terminator(test)), Op::Branch | Op::Switch);
    if !is_test || !view.is_exiting(test) {
        return Err(Refusal::HeaderDoesNotExit);
    }
    let mut inside = function.successors(test).iter().copied().filter(|&it| view.contains(it));
    let body = inside.next().filter(|&first| inside.all(|other| other == first));
    // Any other edge into it would be the back edge of an inner loop that has no preheader.
    let body = body.ok_or(Refusal::SeveralSuccessors)?;
    function.predecessors(body).all(|it| it == test).then_some(body).ok_or(Refusal::NotCanonical)
}

/// Whether fewer phis will serve only the header's exit after a rotation than now.
fn sheds_exit_only_phi(view: LoopView) -> bool {
    let (function, header) = (view.function, view.header());
    let Ok(body) = next_header(view, header) else { return false };
    let leaves_from = |site: Use, block: Block| {
        function.use_block(site) == block && !view.contains(function.block_of(function.user(site)))
    };
    let is_exit_only = |&phi: &Inst| {
        !function.is_unused(phi.value())
            && function.uses(phi.value()).all(|it| leaves_from(it, header))
    };
    let will_be_exit_only = |&inst: &Inst| {
        let mut later = function.uses(inst.value()).filter(|&it| function.use_block(it) != header);
        later.clone().next().is_some() && later.all(|site| leaves_from(site, body))
    };
    let now = function.phis(header).filter(is_exit_only).count();
    now > 0 && function.insts(header).filter(will_be_exit_only).count() < now
}

/// Whether the loop opens with tests that leave where its latch does, and only those use some phi
/// that is invariant after the first iteration. That is how Rust steps `(a..=b).step_by(s)`.
fn sheds_first_iteration_phi(view: LoopView, latch: Block) -> bool {
    let (function, header) = (view.function, view.header());
    let is_shared =
        |exit: &Block| !view.contains(*exit) && function.successors(latch).contains(exit);
    let tests: SmallVec<[Block; MOST_OPENING_TESTS]> =
        std::iter::successors(Some(header), |&it| next_header(view, it).ok())
            .take_while(|&it| it != latch && function.successors(it).iter().any(is_shared))
            .take(MOST_OPENING_TESTS)
            .collect();
    let is_in_test = |it: Inst| !function.is_phi(it) && tests.contains(&function.block_of(it));
    let is_shed = |phi: Inst| {
        view.back_edges().all(|edge| view.is_invariant(function.phi_input(phi, edge)))
            && !function.is_unused(phi.value())
            && function.users(phi.value()).all(is_in_test)
    };
    !tests.is_empty() && function.phis(header).any(is_shed)
}

fn check_copy(view: LoopView, head: &[Block], options: &LoopRotate) -> Result<(), Refusal> {
    let function = view.function;
    if !options.duplicates_headers {
        return Err(Refusal::DuplicationOff);
    }
    let summary = Summary::of(function, head.iter().copied());
    if let Some(obstacle) = summary.obstacle() {
        return Err(Refusal::NotCopyable(obstacle));
    }
    if summary.is_convergent() {
        return Err(Refusal::Convergent);
    }
    let (size, limit) = (summary.size().0, options.max_header_size);
    tracing::debug!(blocks = head.len(), size, limit, "the header to copy:");
    if size > limit {
        return Err(Refusal::HeaderTooLarge { size, limit });
    }
    let mut calls =
        head.iter().flat_map(|&block| function.insts(block)).filter_map(|it| function.as_call(it));
    let may_inline = |call: Call| {
        call.direct_callee().is_some()
            && call.intrinsic().is_none()
            && !call.has(Attribute::NoInline)
    };
    if options.prepares_for_lto && calls.any(may_inline) { Err(Refusal::MayInline) } else { Ok(()) }
}
