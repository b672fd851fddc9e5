//! The description of a program. Any value of these types renders to valid IR.
//!
//! References are relative and wrap around, so deleting one part never leaves another dangling.

use std::fmt;

use strum::{Display, VariantArray};

/// A module whose first function is `@f`. Both `Display` and `Debug` give its LLVM assembly.
#[derive(Clone)]
pub struct Program {
    pub(crate) target: Target,
    /// The type of the variables, the memory cells, the third argument and the result.
    pub(crate) width: Width,
    pub(crate) has_debug_info: bool,
    /// `@f`, and then the functions that it may call.
    pub(crate) functions: Vec<Definition>,
}

#[derive(Clone, Debug)]
pub(crate) struct Definition {
    pub(crate) linkage: Linkage,
    pub(crate) passing: Passing,
    pub(crate) inlining: Option<Inlining>,
    pub(crate) form: Form,
    pub(crate) must_progress: bool,
    pub(crate) body: Vec<Statement>,
    /// Values that are mixed into the result.
    pub(crate) results: Vec<Operand>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Linkage {
    External,
    Internal,
    Private,
    LinkonceOdr,
    WeakOdr,
    AvailableExternally,
    Linkonce,
    Weak,
}

/// How a function takes its pointer, `%p`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passing {
    Plain,
    NoAlias,
    ByVal,
    /// `sret`. The function returns `void`, and stores its result there.
    StructReturn,
}

#[derive(Clone, Copy, Debug, Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Inlining {
    AlwaysInline,
    InlineHint,
    NoInline,
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&crate::lower::module(self))
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    /// 64-bit pointers and the usual native widths.
    Native64,
    /// The same, with the triple of x86-64.
    X86_64,
    Native32,
    Unstated,
}

/// How variables are spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// A phi only where different values meet.
    Minimal,
    /// A phi wherever edges meet.
    Redundant,
    Allocas,
}

/// An integer type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Width(pub(crate) u32);

impl Width {
    /// The signed value that `number` has in this type.
    pub(crate) fn wrap(self, number: i64) -> i64 {
        let unused = 64_u32.saturating_sub(self.0);
        number << unused >> unused
    }
}

impl fmt::Display for Width {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "i{}", self.0)
    }
}

/// A constant of whatever type its place needs.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Number {
    Small(i8),
    /// An offset from the least signed value, so -1 is the greatest.
    Extreme(i8),
}

impl Number {
    /// Its signed value in a type of at most 128 bits.
    pub(crate) fn at(self, width: Width) -> i128 {
        let number = match self {
            Self::Small(number) => number.into(),
            Self::Extreme(offset) => (1_i128 << (width.0 - 1)).wrapping_add(offset.into()),
        };
        number << (128 - width.0) >> (128 - width.0)
    }
}

/// One of the function's variables.
#[derive(Clone, Copy, Debug, VariantArray)]
pub(crate) enum Slot {
    X,
    Y,
    Z,
}

/// One of the function's integer arguments, narrowest first.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Argument {
    A,
    B,
    C,
}

/// How many loops or functions to pass over. Zero is the nearest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Distance(pub(crate) usize);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Leaf {
    Number(Number),
    Argument(Argument),
    Variable(Slot),
    /// The counter of a loop around this place.
    Induction(Distance),
    /// What a loop that has ended left in its counter.
    Finished(Distance),
    Poison,
}

/// How a value reaches a wider or a narrower type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Conversion {
    pub(crate) sign: Sign,
    /// Whether to claim that the value survives.
    pub(crate) is_flagged: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Operand(pub(crate) Leaf, pub(crate) Conversion);

#[derive(Clone, Copy, Debug, Display, VariantArray)]
pub(crate) enum Sign {
    #[strum(to_string = "u")]
    Unsigned,
    #[strum(to_string = "s")]
    Signed,
}

/// The flags of an operation. Where it has no wrap flags, any but `None` asks for what it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WrapFlags {
    None,
    Signed,
    Unsigned,
    Both,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Operator {
    Add,
    Sub,
    Mul,
    And,
    Or,
    Xor,
    Shl,
    LShr,
    AShr,
    UDiv,
    SDiv,
    URem,
    SRem,
    UMin,
    UMax,
    SMin,
    SMax,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Predicate {
    Eq,
    Ne,
    Ult,
    Ule,
    Ugt,
    Uge,
    Slt,
    Sle,
    Sgt,
    Sge,
}

#[derive(Clone, Debug)]
pub(crate) struct Comparison {
    pub(crate) predicate: Predicate,
    pub(crate) left: Operand,
    pub(crate) right: Operand,
    /// The type to compare in, if not that of `left`.
    pub(crate) width: Option<Width>,
    pub(crate) is_same_sign: bool,
}

#[derive(Clone, Copy, Debug, VariantArray)]
pub(crate) enum Connective {
    And,
    Or,
    SelectAnd,
    SelectOr,
}

#[derive(Clone, Debug)]
pub(crate) struct Condition {
    pub(crate) first: Comparison,
    pub(crate) second: Option<(Connective, Comparison)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Array {
    Global,
    Argument,
    /// Sixteen constants.
    Table,
    /// One of the function's stack slots of sixteen cells.
    Stack(u8),
}

/// A `memset`, `memcpy` or `memmove` of whole cells.
#[derive(Clone, Debug)]
pub(crate) struct Transfer {
    /// An array, and the first cell that is written.
    pub(crate) to: (Array, u8),
    pub(crate) from: Filling,
    /// The number of cells, modulo eight. `None` for the whole of a stack slot, from cell zero.
    pub(crate) length: Option<Operand>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Filling {
    Byte(Operand),
    /// An array, and the first cell that is read.
    Cells(Array, u8),
}

/// A call to a function of the module.
///
/// A call that goes back to an earlier function, or to its own, is made only while `%a` is not zero,
/// and halves it. So all recursion ends.
#[derive(Clone, Debug)]
pub(crate) struct InternalCall {
    pub(crate) direction: Direction,
    pub(crate) arguments: [Operand; 2],
    pub(crate) pointer: Array,
    pub(crate) result: Slot,
    /// Makes it an `invoke`.
    pub(crate) handler: Option<Handler>,
    /// Whether the callee's address goes through a stack slot first.
    pub(crate) is_indirect: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Direction {
    /// To a later function. The last function makes no such call.
    Forward(Distance),
    /// To an earlier function; at distance zero, to the caller itself.
    Backward(Distance),
}

/// What a landing pad does.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Handler {
    /// Takes this as the call's result.
    Catch(Operand),
    /// Passes this to an unknown function, and resumes.
    Cleanup(Operand),
}

/// A memory cell. A pointer counter as the index stands for the cell that it points to.
#[derive(Clone, Debug)]
pub(crate) struct Element {
    pub(crate) array: Array,
    pub(crate) index: Operand,
    /// Added to the index in the index's own type, before it is extended.
    pub(crate) offset: Option<(i8, WrapFlags)>,
    pub(crate) is_masked: bool,
    pub(crate) is_inbounds: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Expression {
    Copy(Operand),
    /// The assigned variable itself is the left operand.
    Update(Operator, WrapFlags, Operand),
    Binary(Operator, WrapFlags, Operand, Operand),
    /// Adds one to the assigned variable if the condition holds, with no branch.
    Count(Condition, WrapFlags),
    Select(Condition, Operand, Operand),
    Freeze(Operand),
    Load(Element),
    Input,
}

#[derive(Clone, Copy, Debug, Display)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Callee {
    Observe,
    ObserveOnce,
    ObserveTogether,
}

/// Where a conditional jump goes. Outside any loop, those that name one go to the end.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Jump {
    Break(Distance),
    /// To the loop's latch.
    Continue(Distance),
    /// To a latch of its own.
    Repeat(Distance),
    /// To the end of the function, where exits join.
    End,
    Return(Operand),
    /// To the one block that all failed checks share.
    Trap,
    Unreachable,
    Deoptimize(Operand),
}

#[derive(Clone, Debug)]
pub(crate) enum Arm {
    Jump(Jump),
    Run(Vec<Statement>),
}

#[derive(Clone, Debug)]
pub(crate) enum Statement {
    Assign(Slot, Expression),
    Store(Element, Operand),
    Transfer(Transfer),
    Call(Callee, Operand),
    InternalCall(InternalCall),
    Assume(Condition),
    JumpIf(Condition, Jump),
    JumpUnless(Condition, Jump),
    If(Condition, Vec<Statement>, Vec<Statement>),
    Switch(Operand, Vec<(Number, Arm)>),
    Loop(Box<Loop>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InductionType {
    Integer(Width),
    Pointer,
    Float,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    /// Pointers and floats only add and subtract.
    pub(crate) operator: Operator,
    pub(crate) amount: Operand,
    pub(crate) wrap_flags: WrapFlags,
    /// Adds or subtracts by an intrinsic, and jumps on overflow.
    pub(crate) check: Option<(Sign, Jump)>,
}

/// Where a loop tests its counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Top,
    /// Halfway through the body, so that the header has work of its own.
    Middle,
    /// After the step.
    Bottom,
    /// After the step, and once before the loop.
    Guarded,
    /// In the latch, but on the value before the step.
    BottomBeforeStep,
    /// At the end of the body, with the step in a latch that does not exit.
    BeforeLatch,
    /// Only its body can leave it.
    Untested,
}

/// The relation of counter to bound under which a loop goes on.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Relation {
    /// Short of the bound, in the direction of the step.
    Before(Sign),
    UpTo(Sign),
    Exactly(Predicate),
    /// Unequal, tested by a `switch`.
    Switch,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Bound {
    /// The start, plus this many steps.
    Steps(u8),
    /// The start, moved by this much in the direction of the step.
    Span(Operand),
    Fixed(Operand),
    /// Read again at each test.
    Moving(Operand),
}

#[derive(Clone, Debug)]
pub(crate) struct Test {
    pub(crate) relation: Relation,
    pub(crate) bound: Bound,
    /// Added to an integer counter before it is compared.
    pub(crate) offset: Option<(i8, WrapFlags)>,
    /// Whether the bound is the comparison's left operand.
    pub(crate) is_swapped: bool,
    /// Whether the branch leaves when the comparison is true.
    pub(crate) is_inverted: bool,
    pub(crate) second: Option<(Connective, Comparison)>,
    /// The weights of going on and of leaving.
    pub(crate) weights: Option<(u8, u8)>,
}

/// An `llvm.loop.unroll` pragma.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Unrolling {
    Count(u8),
    Full,
    Enable,
    Disable,
}

#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub(crate) counter: InductionType,
    pub(crate) start: Operand,
    pub(crate) step: Step,
    pub(crate) shape: Shape,
    pub(crate) test: Test,
    pub(crate) body: Vec<Statement>,
    /// When to enter halfway through the body.
    pub(crate) side_entry: Option<Comparison>,
    pub(crate) must_progress: bool,
    pub(crate) pragma: Option<Unrolling>,
}
