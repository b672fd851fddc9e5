//! The text of `--explain`.
//!
//! ```text
//! sum
//!   loop at sum.c:3:3: runs n times
//!     unrolled by a factor of 8, with an epilogue; not vectorized
//!     in the way: another order of the floating-point operations would change `total` at sum.c:4:11
//!       4 | total += values[i];
//!         |       ^
//!     try: if rounding may differ, compile with -ffast-math
//! ```
//!
//! `--explain=all` adds all that each pass said.

use std::fmt::{self, Write};

use crate::listing::{Entry, entries};
use crate::{Event, FunctionStory, Kind, LoopStory};

/// The most refusals of one pass that are shown for one loop.
const MOST_REFUSALS: usize = 3;
/// Deeper loops are indented no further.
const DEEPEST: u32 = 8;

/// How much an explanation tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// The outcome of each of the user's loops, as `--explain` prints it.
    Outcomes,
    /// Also the libraries' loops and all that each pass said, as `--explain=all` prints it.
    All,
}

/// Tells of the loops of some functions. Copies of a loop that end alike are told once.
pub fn explanation<'a>(
    functions: impl IntoIterator<Item = &'a FunctionStory>,
    depth: Depth,
) -> impl fmt::Display {
    let functions: Vec<_> = functions.into_iter().collect();
    fmt::from_fn(move |f| {
        let mut listed = functions.iter().zip(entries(&functions, depth));
        listed.try_for_each(|(function, entries)| write_function(function, &entries, depth, f))
    })
}

/// Writes nothing for a function without cycles.
impl fmt::Display for FunctionStory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        explanation([self], Depth::All).fmt(f)
    }
}

fn write_function(
    function: &FunctionStory,
    entries: &[Entry],
    depth: Depth,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    let has_cycles =
        function.irreducible_cycles > 0 && (depth == Depth::All || !function.is_in_library);
    if entries.is_empty() && !has_cycles {
        return Ok(());
    }
    writeln!(f, "{}", function.title)?;
    for &Entry { story, copies } in entries {
        let (indent, place) = ("  ".repeat(story.depth.min(DEEPEST) as usize), story.place());
        if function.is_skipped {
            writeln!(f, "{indent}loop {place}: skipped, since the function is optnone")?;
            continue;
        }
        let mut text = match depth {
            Depth::Outcomes => format!("loop {place}: {}\n", story.trips),
            Depth::All => format!("loop {place}: {}\n", story.count()),
        };
        write_outcome(story, &mut text)?;
        if depth == Depth::All {
            write_events(story, &mut text)?;
        }
        match copies {
            0 => {}
            1 => writeln!(text, "  1 more copy of this loop ends the same way")?,
            _ => writeln!(text, "  {copies} more copies of this loop end the same way")?,
        }
        text.lines().try_for_each(|line| writeln!(f, "{indent}{line}"))?;
    }
    if has_cycles {
        let count = function.irreducible_cycles;
        writeln!(f, "  cycles with several entries, which no loop pass touches: {count}")?;
    }
    writeln!(f)
}

fn write_outcome(story: &LoopStory, f: &mut String) -> fmt::Result {
    let (summary, obstacle) = (story.summary(), story.outcome.obstacle.as_ref());
    if !summary.is_empty() {
        writeln!(f, "  {summary}")?;
    }
    if let Some(obstacle) = obstacle {
        writeln!(f, "  in the way: {}", obstacle.message)?;
    }
    story.blamed_line.iter().flatten().try_for_each(|line| writeln!(f, "    {line}"))?;
    let advice = obstacle.and_then(|it| it.advice.as_ref());
    advice.map_or(Ok(()), |advice| writeln!(f, "  try: {advice}"))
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
