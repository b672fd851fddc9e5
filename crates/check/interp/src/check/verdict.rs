//! What a check finds.

use std::fmt;

use crate::{Input, Undefined, Unsupported};

/// The result of [`check`](crate::check).
#[derive(Clone, Debug)]
pub enum Verdict {
    /// At least one run was decisive, and none showed a difference.
    NoDifference(Evidence),
    /// The new function does something that the original does not allow.
    Differs(Box<Difference>),
    /// No run was decisive.
    NotChecked(NotChecked),
}

/// How much [`Verdict::NoDifference`] rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Evidence {
    /// The inputs that were tried.
    pub runs: u32,
    /// Those on which a difference would have been reported.
    pub decisive_runs: u32,
    /// The original's blocks, without those that end in `unreachable`.
    pub blocks: usize,
    /// Those that a decisive run entered.
    pub reached_blocks: usize,
}

/// Why no run was decisive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum NotChecked {
    #[strum(to_string = "its type changed")]
    SignatureChanged,
    #[strum(to_string = "the data layouts differ")]
    LayoutChanged,
    #[strum(to_string = "the original is undefined on every input tried")]
    AlwaysUndefined,
    #[strum(to_string = "it runs out of fuel wherever the original is defined")]
    OutOfFuel,
    #[strum(to_string = "the original allows too many results")]
    ManyBehaviours,
    #[strum(to_string = "the interpreter does not support {0}")]
    Unsupported(Unsupported),
}

impl NotChecked {
    /// The reason that says more, of two that different runs gave.
    pub(super) fn or_weightier(self, other: Self) -> Self {
        let weight = |reason| match reason {
            Self::AlwaysUndefined => 0,
            Self::OutOfFuel => 1,
            Self::ManyBehaviours => 2,
            _ => 3,
        };
        if weight(other) > weight(self) { other } else { self }
    }
}

/// An input on which two functions part, and how. It displays as a few lines, without a last newline.
#[derive(Clone, Debug)]
pub struct Difference {
    /// What differs first.
    pub kind: DifferenceKind,
    /// The input.
    pub input: Input,
    /// Each argument, as `%name = value`.
    pub arguments: Vec<String>,
    /// The first values that were invented for memory, as `[address] = value`.
    pub memory: Vec<String>,
    /// How many events the two had in common.
    pub common_events: u64,
    /// What the original does.
    pub before: String,
    /// What the new function does instead.
    pub after: String,
}

/// The kinds of [`Difference`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum DifferenceKind {
    #[strum(to_string = "the result differs")]
    Result,
    #[strum(to_string = "memory differs")]
    Memory,
    #[strum(to_string = "the events differ")]
    Events,
    #[strum(to_string = "only one of them ends")]
    Termination,
    #[strum(to_string = "there is new undefined behaviour")]
    Undefined(Undefined),
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind.fmt(f)?;
        match self.common_events {
            0 => {}
            1 => f.write_str(", after 1 equal event")?,
            count => write!(f, ", after {count} equal events")?,
        }
        for (label, items) in [("inputs", &self.arguments), ("memory", &self.memory)] {
            if !items.is_empty() {
                write!(f, "\n  {label}: {}", items.join(", "))?;
            }
        }
        write!(f, "\n  before: {}\n  after:  {}", self.before, self.after)
    }
}
