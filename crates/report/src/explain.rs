//! The text of `--explain`.
//!
//! ```text
//! @sum
//!   loop at sum.c:3:3: runs n times
//!     unrolled by a factor of 8, with an epilogue; not vectorized
//!     in the way: reordering changes floating-point results; -ffast-math would allow it for total
//!       4 | total += values[i];
//!         |       ^
//! ```
//!
//! `--explain=all` adds all that each pass said.

use std::collections::HashSet;
use std::fmt::{self, Write};

use crate::{Event, FunctionStory, Kind, LoopStory, Position};

/// The most refusals of one pass that are shown for one loop.
const MOST_REFUSALS: usize = 3;
/// Deeper loops are indented no further.
const DEEPEST: u32 = 8;

/// Writes nothing for a function without cycles.
impl fmt::Display for FunctionStory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, |story, text| {
            write_outcome(story, text)?;
            write_events(story, text)
        })
    }
}

impl FunctionStory {
    /// The outcome of each loop alone, as `--explain` prints it. A library's own functions are left out.
    pub fn outcomes(&self) -> impl fmt::Display {
        let is_foreign =
            |it: &LoopStory| it.origin.position.as_ref().is_some_and(Position::is_in_library);
        let is_library = !self.loops.is_empty() && self.loops.iter().all(is_foreign);
        fmt::from_fn(move |f| if is_library { Ok(()) } else { self.write(f, write_outcome) })
    }

    /// A loop that was inlined several times is told once, unless its copies differ.
    fn write(
        &self,
        f: &mut fmt::Formatter<'_>,
        tell: fn(&LoopStory, &mut String) -> fmt::Result,
    ) -> fmt::Result {
        if self.loops.is_empty() && self.irreducible_cycles == 0 {
            return Ok(());
        }
        writeln!(f, "{}", self.symbol.readable())?;
        let mut told = HashSet::new();
        for (index, story) in self.loops.iter().enumerate() {
            let (indent, mut text) =
                ("  ".repeat(story.depth.min(DEEPEST) as usize), String::new());
            if self.is_skipped {
                writeln!(
                    f,
                    "{indent}loop {}: skipped, since the function is optnone",
                    story.place()
                )?;
                continue;
            }
            tell(story, &mut text)?;
            let holds_loops =
                self.loops.get(index + 1).is_some_and(|next| next.depth > story.depth);
            let is_inlined = story.origin.call.is_some() || story.origin.in_library.is_some();
            let key = (story.origin.position.as_ref().map(ToString::to_string), text);
            if told.contains(&key) && is_inlined && !holds_loops {
                continue;
            }
            writeln!(f, "{indent}loop {}: {}", story.place(), story.count())?;
            key.1.lines().try_for_each(|line| writeln!(f, "{indent}{line}"))?;
            told.insert(key);
        }
        if let count @ 1.. = self.irreducible_cycles {
            writeln!(f, "  cycles with several entries, which no loop pass touches: {count}")?;
        }
        writeln!(f)
    }
}

fn write_outcome(story: &LoopStory, f: &mut String) -> fmt::Result {
    let summary = story.summary();
    if !summary.is_empty() {
        writeln!(f, "  {summary}")?;
    }
    if let Some(obstacle) = &story.outcome.obstacle {
        writeln!(f, "  in the way: {}", obstacle.message)?;
    }
    story.blamed_line.iter().flatten().try_for_each(|line| writeln!(f, "    {line}"))
}

fn write_events(story: &LoopStory, f: &mut String) -> fmt::Result {
    let mut idle = Vec::new();
    for (pass, events) in by_pass(&story.events) {
        let of_kind =
            |kind| events.iter().filter(move |it| it.kind == kind).map(|it| it.sentence());
        let (changes, refusals): (Vec<_>, Vec<_>) =
            (of_kind(Kind::Passed).collect(), of_kind(Kind::Missed).collect());
        if !changes.is_empty() {
            writeln!(f, "  + {pass}: {}", changes.join("; "))?;
        }
        for refusal in refusals.iter().take(MOST_REFUSALS) {
            writeln!(f, "  - {pass}: {refusal}")?;
        }
        if let more @ 1.. = refusals.len().saturating_sub(MOST_REFUSALS) {
            writeln!(f, "  - {pass}: and {more} more, which -pass-remarks-missed={pass} lists")?;
        }
        idle.extend((changes.is_empty() && refusals.is_empty()).then_some(pass));
    }
    if !idle.is_empty() {
        writeln!(f, "  = nothing to do for {}", idle.join(", "))?;
    }
    story.fate().map_or(Ok(()), |fate| writeln!(f, "  = {fate}"))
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
