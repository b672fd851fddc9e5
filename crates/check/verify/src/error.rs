//! What the verifier reports.

use gyre_ir::{Block, Inst};

/// A broken rule. It displays as its [`Problem`]; the caller knows how to show the place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{problem}")]
pub struct VerifyError {
    /// Where it is.
    pub place: ErrorSite,
    /// What is wrong.
    pub problem: Problem,
}

impl VerifyError {
    /// The instruction at fault. Only an empty block or body has none.
    pub fn inst(&self) -> Option<Inst> {
        match self.place {
            ErrorSite::Inst(inst) => Some(inst),
            ErrorSite::Block(_) | ErrorSite::Body => None,
        }
    }
}

/// Where a rule is broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorSite {
    /// At an instruction or debug record.
    Inst(Inst),
    /// In a block that has no instructions.
    Block(Block),
    /// In a body that has no blocks.
    Body,
}

/// The ways in which a body can be malformed. An operand is given by its index, and displayed
/// counting from one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message describes its variant")]
pub enum Problem {
    #[error("a function body needs at least one block")]
    NoBlocks,
    #[error("a block must end with a terminator")]
    MissingTerminator,
    #[error("a terminator must be the last instruction of its block")]
    EarlyTerminator,
    #[error("the terminator has the wrong number of successors")]
    SuccessorCount,
    #[error("the terminator leads to a block that is not in the function")]
    MissingSuccessor,
    #[error("a block that is not in the function leads here")]
    MissingPredecessor,
    #[error("no branch may lead to the entry block")]
    EdgeIntoEntry,
    #[error("phis must come first in their block")]
    LatePhi,
    #[error("a phi must have one entry for each edge into its block")]
    PhiInputCount,
    #[error("a phi must have the same value for every edge from one block")]
    PhiInputsDiffer,
    #[error("a pad must directly follow the phis of a block other than the entry")]
    MisplacedPad,
    #[error("only an unwind edge of the matching kind may lead to a pad")]
    EdgeIntoPad,
    #[error("an unwind edge or handler must lead to a pad")]
    UnwindWithoutPad,
    #[error("a `landingpad` needs a clause or `cleanup`")]
    EmptyLandingPad,
    #[error("the instruction has the wrong number of operands")]
    OperandCount,
    #[error("operand {} must be {}", .0 + 1, .1)]
    Operand(usize, &'static str),
    #[error("the result must be {0}")]
    Result(&'static str),
    #[error("`{0}` cannot convert between these types")]
    Cast(&'static str),
    #[error("the indices do not lead to a member of the type")]
    Indices,
    #[error("the type has no size")]
    Unsized,
    #[error("`getelementptr` cannot index a struct of scalable vectors")]
    ScalableStruct,
    #[error("no `alloca` can hold this type")]
    NotLocal,
    #[error("the elements of a vector must be integers, floats or pointers")]
    VectorElement,
    #[error("the instruction cannot have this ordering")]
    Ordering,
    #[error("this atomic access cannot have this type")]
    AtomicType,
    #[error("the instruction cannot have these flags")]
    Flags,
    #[error("the returned value must have the function's result type")]
    ReturnType,
    #[error("case {0} of the `switch` repeats an earlier one")]
    DuplicateCase(usize),
    #[error("the call does not have the number of arguments that its type needs")]
    ArgumentCount,
    #[error("argument {} does not have its parameter's type", .0 + 1)]
    ArgumentType(usize),
    #[error("`llvm.{0}` cannot be called with this type")]
    IntrinsicType(&'static str),
    #[error("`llvm.{0}` is called with another type than it is declared with")]
    IntrinsicDeclaration(&'static str),
    #[error("`llvm.{0}` needs exactly one \"deopt\" bundle")]
    DeoptBundle(&'static str),
    #[error("`llvm.{0}` can only be used on an `alloca` or `poison`")]
    LifetimeOperand(&'static str),
    #[error("the options of `llvm.{0}` must be constants in range")]
    IntrinsicOption(&'static str),
    #[error("`llvm.{0}` can only be used by `call`")]
    IntrinsicInvoked(&'static str),
    #[error("a `musttail` call or a deoptimization must be followed by the return of its result")]
    MissingReturn,
    #[error("operand {} is not defined in the function", .0 + 1)]
    Undefined(usize),
    #[error("the definition of operand {} does not dominate this use", .0 + 1)]
    NotDominated(usize),
}

pub(crate) type Check = Result<(), Problem>;

#[inline]
pub(crate) fn require(holds: bool, problem: Problem) -> Check {
    if holds { Ok(()) } else { Err(problem) }
}
