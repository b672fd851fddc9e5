//! The switches of the generator.

bitflags::bitflags! {
    /// What a program may contain. With none, it is one counted loop of narrow arithmetic.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Features: u32 {
        /// Loops inside loops.
        const NESTS = 1 << 0;
        /// Loops in a row, which may start or end where the last one did.
        const SEQUENCES = 1 << 1;
        /// `break` and `return` from any depth, exits that join, bounds checks, and loops with no
        /// test of their own.
        const EXITS = 1 << 2;
        /// `continue`, to the one latch or through another.
        const LATCHES = 1 << 3;
        /// Exits that end in `llvm.experimental.deoptimize`.
        const DEOPTIMIZE = 1 << 4;
        /// `if` and `else`.
        const BRANCHES = 1 << 5;
        /// `switch`, in bodies and as a loop's test.
        const SWITCHES = 1 << 6;
        /// Jumps into the middle of a loop.
        const IRREDUCIBLE = 1 << 7;
        /// i16, i32 and i64, beside i4 and i8.
        const WIDE = 1 << 8;
        /// Counters that are pointers.
        const POINTER_COUNTERS = 1 << 9;
        /// Counters that are doubles.
        const FLOAT_COUNTERS = 1 << 10;
        /// Run-time steps, huge steps, shifts and products, and tests that do not suit the step.
        const ODD_STEPS = 1 << 11;
        /// Steps by the `with.overflow` intrinsics.
        const CHECKED_STEPS = 1 << 12;
        /// Conditions joined by `and`, `or` and `select`.
        const COMPOUND_CONDITIONS = 1 << 13;
        /// `nsw`, `nuw`, `exact`, `disjoint`, `nneg`, `samesign` and `inbounds`, true or not.
        const FLAGS = 1 << 14;
        /// Divisions and remainders, perhaps by zero.
        const DIVISIONS = 1 << 15;
        /// Loads from an argument, a global and a constant table.
        const LOADS = 1 << 16;
        /// Stores to an argument and a global.
        const STORES = 1 << 17;
        /// Calls to unknown functions, some `noduplicate` or `convergent`.
        const CALLS = 1 << 18;
        /// `llvm.assume`.
        const ASSUMES = 1 << 19;
        /// `mustprogress`, on the function and on loops.
        const MUST_PROGRESS = 1 << 20;
        /// Branch weights and unrolling pragmas.
        const HINTS = 1 << 21;
        /// `poison` operands, and `freeze`.
        const POISON = 1 << 22;
        /// Variables in `alloca`s instead of phis.
        const ALLOCAS = 1 << 23;
    }
}

impl Features {
    /// What makes a loop do more than compute values.
    pub const EFFECTS: Self =
        Self::STORES.union(Self::CALLS).union(Self::ASSUMES).union(Self::DEOPTIMIZE);

    /// What takes a loop away from the shape of a `for` statement.
    pub const ODD_CONTROL: Self = Self::EXITS
        .union(Self::LATCHES)
        .union(Self::DEOPTIMIZE)
        .union(Self::SWITCHES)
        .union(Self::IRREDUCIBLE);
}
