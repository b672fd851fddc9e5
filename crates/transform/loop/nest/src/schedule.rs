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
}

impl Schedule {
    /// Whether one iteration gets through a whole basic block before the next begins it. If not,
    /// all get through one instruction before any begins the next.
    pub(crate) fn keeps_blocks_whole(self) -> bool {
        !matches!(self, Self::Blocked(_))
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Interchanged => {
                write!(f, "interchanged: it now runs inside the loops that it held")
            }
            Self::Jammed(count) => write!(f, "unrolled by {count} and jammed"),
            Self::Blocked(block @ Block { rows: 1, lanes, .. }) => {
                write!(
                    f,
                    "vectorized as an outer loop: {} iterations at once, in vectors of {lanes}",
                    block.columns()
                )
            }
            Self::Blocked(block @ Block { along, rows, lanes, .. }) => {
                let [outer, inner] =
                    if along == 0 { [block.columns(), rows] } else { [rows, block.columns()] };
                write!(
                    f,
                    "blocked in registers: {outer} of its iterations by {inner} of the next loop's, in vectors of {lanes}"
                )
            }
        }
    }
}
