//! The new orders that a nest can be given.

use std::fmt;

/// How the iterations in lockstep are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::AsRefStr)]
pub(crate) enum Schedule {
    /// A strip of the outer loop becomes the innermost loop.
    Interchanged,
    /// This many iterations of the outer loop, as copies of each block.
    Jammed(u32),
    /// Iterations of one loop in vectors, and perhaps of another in copies of those.
    Blocked(Block),
    /// The inner iterations that some of the outer loop's have in common, ahead and in vectors.
    HeadStart(Block),
}

/// A register block of `rows` times `vectors` vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Block {
    /// Which of the plan's dimensions runs along the vectors. Any other gives the rows.
    pub(crate) along: usize,
    pub(crate) rows: u32,
    pub(crate) vectors: u32,
    pub(crate) lanes: u32,
}

impl Block {
    pub(crate) fn columns(self) -> u32 {
        self.vectors * self.lanes
    }

    /// How many iterations it takes of the outer loop, and of the inner.
    pub(crate) fn widths(self) -> [u32; 2] {
        if self.along == 0 { [self.columns(), self.rows] } else { [self.rows, self.columns()] }
    }
}

impl Schedule {
    /// Whether one iteration gets through a whole basic block before the next begins it. If not,
    /// all get through one instruction before any begins the next.
    pub(crate) fn keeps_blocks_whole(self) -> bool {
        !matches!(self, Self::Blocked(_) | Self::HeadStart(_))
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Interchanged => {
                write!(f, "interchanged: it now runs inside the loops that it held")
            }
            Self::Jammed(count) => write!(f, "unrolled by {count} and jammed"),
            Self::HeadStart(block @ Block { lanes, .. }) => write!(
                f,
                "{} of its iterations run the common part of their inner loop at once, in vectors of {lanes}",
                block.columns()
            ),
            Self::Blocked(block @ Block { rows: 1, lanes, .. }) => {
                write!(
                    f,
                    "vectorized as an outer loop: {} iterations at once, in vectors of {lanes}",
                    block.columns()
                )
            }
            Self::Blocked(block @ Block { lanes, .. }) => {
                let [outer, inner] = block.widths();
                write!(
                    f,
                    "blocked in registers: {outer} of its iterations by {inner} of the next loop's, in vectors of {lanes}"
                )
            }
        }
    }
}
