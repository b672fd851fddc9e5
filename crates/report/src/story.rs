//! All that happened to the loops of one function.

use gyre_ir::GlobalId;

use crate::html::Comparison;
use crate::{Kind, Origin, Position, Record, Symbol, Trips};

/// What became of one function's loops. It displays as `--explain` prints it.
#[derive(Clone, Debug)]
pub struct FunctionStory {
    /// The function.
    pub id: GlobalId,
    /// Its name.
    pub symbol: Symbol,
    /// Whether it is `optnone`, so that no pass ran.
    pub is_skipped: bool,
    /// How many of its cycles have several entries, and so are no loops.
    pub irreducible_cycles: usize,
    /// Its loops, each before those inside it.
    pub loops: Vec<LoopStory>,
    /// Every remark, in the order in which they were made.
    pub records: Vec<Record>,
}

/// What became of one loop. Its copies and its remainder count as the same loop.
#[derive(Clone, Debug)]
pub struct LoopStory {
    /// The header that it had when it was first seen, such as `%for.cond`.
    pub header: String,
    /// Where it was written.
    pub origin: Origin,
    /// One for an outermost loop.
    pub depth: u32,
    /// How often it runs.
    pub trips: Trips,
    /// The pass whose change made that exactly known, if it was not before.
    pub counted_after: Option<&'static str>,
    /// What each pass did, and each refusal that still held when its pass last looked.
    pub events: Vec<Event>,
    /// How many loops are left of it.
    pub survivors: usize,
    pub(crate) comparison: Option<Comparison>,
}

/// Something that a pass said of a loop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    /// The pass.
    pub pass: &'static str,
    /// Whether it is a change, a refusal, or that there was nothing to do.
    pub kind: Kind,
    /// Its sentence.
    pub message: String,
    /// How often the change was made, to the loop or to its copies.
    pub times: usize,
}

impl LoopStory {
    /// Its source position if there is one, and else its header.
    pub fn place(&self) -> String {
        let Self { header, origin: Origin { position, call }, .. } = self;
        match (position, call) {
            (Some(position), Some(call)) => {
                format!("at {call} (inlined from {})", position.brief())
            }
            (Some(position), None) | (None, Some(position)) => format!("at {position}"),
            (None, None) => header.clone(),
        }
    }

    /// The shortest form of [`Self::place`].
    pub(crate) fn brief_place(&self) -> String {
        let position = self.origin.call.as_ref().or(self.origin.position.as_ref());
        position.map_or_else(|| self.header.clone(), Position::brief)
    }

    /// A sentence on its trip count.
    pub fn count(&self) -> String {
        let since = self.counted_after.map(|pass| format!(" (known after {pass})"));
        format!("{}{}", self.trips, since.unwrap_or_default())
    }

    /// What is left of it, unless that is one loop.
    pub fn fate(&self) -> Option<String> {
        match self.survivors {
            0 => Some("no loop is left".to_owned()),
            1 => None,
            count => Some(format!("{count} loops are left")),
        }
    }
}

impl Event {
    /// Its sentence, with how often the change was made.
    pub fn sentence(&self) -> String {
        match self.times {
            1 => self.message.clone(),
            times => format!("{} ({times} times)", self.message),
        }
    }
}
