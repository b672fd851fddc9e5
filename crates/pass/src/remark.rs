//! Remarks: what a pass did to a loop, or why it did not.

use std::fmt::{self, Display};

use gyre_ir::entity::Entity;
use gyre_ir::{Block, GlobalId, Md, Value};
use gyre_loopinfo::{Loop, LoopView};

/// A typed outcome. It displays as a sentence for the user, and `as_ref` is its stable name.
///
/// A change whose sentence ends as `instructions hoisted: 3` does is a tally, and reports add those up.
pub trait Decision: Display + AsRef<str> {}

impl<T: Display + AsRef<str>> Decision for T {}

/// Whether a remark tells of a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The pass made a change.
    Done,
    /// The pass left something alone.
    Refused,
    /// The pass found nothing to do.
    Idle,
}

/// The loop that a remark is about. Take it before changing the loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    /// The loop.
    pub id: Loop,
    /// Its header at that time.
    pub header: Block,
    /// The index of the first value that was made after that time.
    pub first_new_value: usize,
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
    #[inline]
    pub fn of(view: LoopView) -> Self {
        let first_new_value = view.function.value_capacity();
        Self { id: view.id, header: view.header(), first_new_value, culprit: None }
    }
}

/// Writes `loop #3`, which is how debug logs name a loop.
impl Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "loop #{}", self.id.index())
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

/// One decision of one pass about a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallRemark {
    /// The pass's name.
    pub pass: &'static str,
    /// The function that is called.
    pub callee: GlobalId,
    /// The `!dbg` location of the call.
    pub location: Option<Md>,
    /// Whether anything was done.
    pub verdict: Verdict,
    /// The name of the [`Decision`], such as `TooCostly`.
    pub name: String,
    /// Its sentence.
    pub message: String,
}
