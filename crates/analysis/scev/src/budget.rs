//! The budgets of scalar evolution. Past one, the answer is unknown; none depends on time.

use crate::Effort;

// Open questions

/// How many questions may be open at once.
pub(crate) const OPEN_QUESTIONS: u32 = 96;
/// How many provisional answers one outermost question may throw away. After that they are kept.
pub(crate) const RETRIES: u32 = 64;
/// How many searches for a proof may be open at once.
pub(crate) const OPEN_SEARCHES: u32 = 4;
/// How many steps all searches may take for one outermost question.
pub(crate) const SEARCH_STEPS: u32 = 768;

// Expressions

/// Recurrences with more nodes are not multiplied out.
pub(crate) const FACTOR_SIZE: u32 = 16;
/// Recurrences of a higher degree are not evaluated.
pub(crate) const DEGREE: u32 = 8;
/// A value whose expression would have more nodes is left unknown.
pub(crate) const EXPR_SIZE: u32 = 128;
/// Wider integers have no expression, so that there is always room to extend.
pub(crate) const EXPR_WIDTH: u32 = 1 << 12;
/// How many of the latest values are searched for one with a given expression.
pub(crate) const RECENT_VALUES: usize = 512;
/// How many instructions deep no-wrap flags are followed.
pub(crate) const FLAG_DEPTH: u32 = 6;
/// How many instructions are looked at for the increments of one phi.
pub(crate) const INCREMENT_INSTS: u32 = 48;
/// How many levels of selects and phis are resolved inside an expression.
pub(crate) const CHOICE_DEPTH: u32 = 4;
/// A phi with more inputs is left unknown, even if they all have one expression.
pub(crate) const PHI_INPUTS: usize = 8;

// Proofs

/// Ranges and proofs work in 128-bit arithmetic, so they know nothing of wider types than this.
pub(crate) const PROOF_WIDTH: u32 = 100;
/// A phi with more inputs is not split into cases.
pub(crate) const PHI_CASES: usize = 4;
/// Nothing is proven edge by edge of a loop with more back edges.
pub(crate) const BACK_EDGES: usize = 4;
/// How many users of a phi are searched for a branch on it.
pub(crate) const BRANCH_USERS: usize = 16;
/// How many users of a value are searched for one that reads it as signed.
pub(crate) const SIGNED_USERS: usize = 8;
/// How many dominators of a program point are looked at, and how many conditions are kept of them.
pub(crate) const DOMINATORS: usize = 48;
/// How many instructions of one block are searched for assumptions.
pub(crate) const ASSUME_INSTS: usize = 512;
/// How many failed goals are remembered.
pub(crate) const FAILED_GOALS: usize = 256;
/// How many loops around a program point are searched for one to do induction over.
pub(crate) const INDUCTION_LOOPS: usize = 4;
/// How many blocks above an input of a phi give conditions for its case.
pub(crate) const CASE_BLOCKS: usize = 4;
/// How many phis of a join are equated with their inputs, once its incoming edge is known.
pub(crate) const JOIN_PHIS: usize = 8;
/// How many instructions deep the mask of a condition looks.
pub(crate) const MASK_DEPTH: u32 = 6;

// Counts

/// How many dominators of the latch are asked for a bound on the iteration.
pub(crate) const BOUNDING_BLOCKS: usize = 12;
/// Once the minimum of a loop's exit counts has this many nodes, no more join it.
pub(crate) const COUNT_SIZE: u32 = 256;
/// A loop with more instructions is taken to have every effect.
pub(crate) const LOOP_INSTS: usize = 4096;
/// How many iterations are simulated.
pub(crate) const SIMULATED_ITERATIONS: usize = 100;
/// How many instructions a simulated test and its phis may be made of.
pub(crate) const SIMULATED_INSTS: usize = 48;
/// A block with more successors is not asked for a bound on the iteration.
pub(crate) const EXIT_SUCCESSORS: usize = 64;

/// The depth and the steps of each round of a search. Short proofs are tried first, so that a long
/// dead end cannot use up the budget for them.
pub(crate) fn rounds(effort: Effort) -> &'static [(u32, u32)] {
    match effort {
        Effort::Minimal => &[(2, 4)],
        Effort::Quick => &[(1, 6), (4, 12)],
        Effort::Full => &[(1, 10), (3, 16), (6, 32)],
    }
}
