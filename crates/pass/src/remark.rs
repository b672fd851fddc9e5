//! Remarks: what a pass did to a loop, or why it did not.

use std::fmt::Display;

use gyre_ir::{Block, Md, MdKind, Value};
use gyre_loopinfo::LoopView;

/// A typed outcome. It displays as a sentence for the user, and `as_ref` is its stable name.
pub trait Decision: Display + AsRef<str> {}

impl<T: Display + AsRef<str>> Decision for T {}

/// Whether a remark tells of a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The pass made a change.
    Done,
    /// The pass left something alone.
    Refused,
}

/// The loop that a remark is about. Take it before changing the loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    /// The header at that time.
    pub header: Block,
    /// The loop's `!llvm.loop` node, which may hold its source range.
    pub metadata: Option<Md>,
    /// The location of the header's terminator, for when it does not.
    pub location: Option<Md>,
    /// What stood in the way, if the remark's sentence is to end with its name.
    pub culprit: Option<Culprit>,
}

/// A store, call or other access that a remark blames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Culprit {
    /// Its address or its callee.
    pub target: Option<Value>,
    /// Its block.
    pub block: Block,
    /// Its `!dbg` location.
    pub location: Option<Md>,
}

impl Site {
    /// The site of a loop.
    pub fn of(view: LoopView) -> Self {
        let (function, header) = (view.function, view.header());
        let latch = view.back_edges().next().map(|edge| function.terminator(edge.from));
        let metadata = latch.and_then(|latch| function.attachment(latch, MdKind::Loop));
        Self {
            header,
            metadata,
            location: function.location(function.terminator(header)),
            culprit: None,
        }
    }
}

/// One decision of one pass.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// The pass's name.
    pub pass: &'static str,
    /// Which loop.
    pub site: Site,
    /// Whether anything was done.
    pub verdict: Verdict,
    /// The name of the [`Decision`], such as `HeaderTooLarge`.
    pub name: String,
    /// Its sentence.
    pub message: String,
}
