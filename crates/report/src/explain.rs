//! The text of `--explain`.
//!
//! ```text
//! @sum
//!   loop at sum.c:3:3: runs n times
//!     + loop-rotate: rotated, because the latch did not test for the exit
//!     - loop-deletion: a value of the loop is used after it
//!     = nothing to do for licm
//! ```

use std::fmt;

use crate::{Event, FunctionStory, Kind, LoopStory};

/// The most refusals of one pass that are shown for one loop.
const MOST_REFUSALS: usize = 3;
/// Deeper loops are indented no further.
const DEEPEST: u32 = 8;

/// Writes nothing for a function without cycles.
impl fmt::Display for FunctionStory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.loops.is_empty() && self.irreducible_cycles == 0 {
            return Ok(());
        }
        writeln!(f, "{}", self.symbol.readable())?;
        for story in &self.loops {
            let indent = "  ".repeat(story.depth.min(DEEPEST) as usize);
            match self.is_skipped {
                true => writeln!(
                    f,
                    "{indent}loop {}: skipped, since the function is optnone",
                    story.place()
                )?,
                false => write_loop(story, &indent, f)?,
            }
        }
        if let count @ 1.. = self.irreducible_cycles {
            writeln!(f, "  cycles with several entries, which no loop pass touches: {count}")?;
        }
        writeln!(f)
    }
}

fn write_loop(story: &LoopStory, indent: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    writeln!(f, "{indent}loop {}: {}", story.place(), story.count())?;
    let mut idle = Vec::new();
    for (pass, events) in by_pass(&story.events) {
        let of_kind =
            |kind| events.iter().filter(move |it| it.kind == kind).map(|it| it.sentence());
        let (changes, refusals): (Vec<_>, Vec<_>) =
            (of_kind(Kind::Passed).collect(), of_kind(Kind::Missed).collect());
        if !changes.is_empty() {
            writeln!(f, "{indent}  + {pass}: {}", changes.join("; "))?;
        }
        for refusal in refusals.iter().take(MOST_REFUSALS) {
            writeln!(f, "{indent}  - {pass}: {refusal}")?;
        }
        if let more @ 1.. = refusals.len().saturating_sub(MOST_REFUSALS) {
            writeln!(
                f,
                "{indent}  - {pass}: and {more} more, which -pass-remarks-missed={pass} lists"
            )?;
        }
        idle.extend((changes.is_empty() && refusals.is_empty()).then_some(pass));
    }
    if !idle.is_empty() {
        writeln!(f, "{indent}  = nothing to do for {}", idle.join(", "))?;
    }
    story.fate().map_or(Ok(()), |fate| writeln!(f, "{indent}  = {fate}"))
}

/// The passes in the order in which they first spoke, each with all that it said.
fn by_pass(events: &[Event]) -> Vec<(&'static str, Vec<&Event>)> {
    let mut groups: Vec<(_, Vec<_>)> = Vec::new();
    for event in events {
        match groups.iter_mut().find(|group| group.0 == event.pass) {
            Some(group) => group.1.push(event),
            None => groups.push((event.pass, vec![event])),
        }
    }
    groups
}
