//! Where in the source something is, by the debug information.

use std::fmt;

use gyre_ir::{Function, Md, MdKind, MdOperand};
use gyre_loopinfo::LoopView;
use serde::{Deserialize, Serialize};

use crate::symbol::printable;

/// How many of a loop's branches are asked which function they were written in.
const MOST_BRANCHES: usize = 16;
/// A longer chain of `inlinedAt` is cut, since it may be a cycle.
const DEEPEST_INLINING: usize = 256;

/// A place in a source file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    /// The file, as the compiler named it.
    pub file: String,
    /// The line, from one.
    pub line: u32,
    /// The column, from one. Zero is unknown.
    pub column: u32,
}

/// Where a loop was written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// The loop itself.
    pub position: Option<Position>,
    /// If it came from an inlined function, the call in the function that now holds it.
    pub call: Option<Position>,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", printable(&self.file), self.line, self.column)
    }
}

impl Position {
    /// Without the file's folder, for where a whole path would crowd a sentence.
    pub(crate) fn brief(&self) -> String {
        let file = self.file.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        Self { file, ..*self }.to_string()
    }

    /// What a `DILocation` says, unless that is line zero.
    pub(crate) fn of(function: &Function, location: Md) -> Option<Self> {
        let location = function.debug_location(location).filter(|it| it.line > 0)?;
        let file = link(function, location.scope, "file")?;
        Some(Self {
            file: field(function, file, "filename")?,
            line: location.line,
            column: location.column,
        })
    }
}

impl Origin {
    /// From the range in the loop's metadata, or else from its branches.
    pub(crate) fn of(view: LoopView) -> Self {
        let function = view.function;
        let frames =
            start_of_range(view).map_or_else(|| common_frames(view), |it| frames(function, it));
        let position = |location: Option<&Md>| Position::of(function, *location?);
        Self {
            position: position(frames.first()),
            call: position(frames.iter().skip(1).next_back()),
        }
    }
}

fn start_of_range(view: LoopView) -> Option<Md> {
    let function = view.function;
    let latch = function.terminator(view.back_edges().next()?.from);
    let metadata = function.node(function.attachment(latch, MdKind::Loop)?)?;
    let mut listed = metadata.operands().iter().skip(1).filter_map(MdOperand::as_node);
    listed.find(|&node| Position::of(function, node).is_some())
}

/// The header's place in the innermost function that holds all of the loop, then the calls of that.
///
/// A `for` in Rust has its test in an inlined `next`, which is not where the loop was written.
fn common_frames(view: LoopView) -> Vec<Md> {
    let function = view.function;
    let latches = view.back_edges().map(|edge| edge.from);
    let blocks = [view.header()].into_iter().chain(latches).chain(view.blocks());
    let locations =
        blocks.take(MOST_BRANCHES).filter_map(|it| function.location(function.terminator(it)));
    let mut chains =
        locations.filter(|&it| Position::of(function, it).is_some()).map(|it| frames(function, it));
    let Some(mut first) = chains.next() else { return Vec::new() };
    let shared_calls = |other: Vec<Md>| {
        first[1..].iter().rev().zip(other[1..].iter().rev()).take_while(|it| it.0 == it.1).count()
    };
    let calls = chains.map(shared_calls).min().unwrap_or(first.len() - 1);
    first.split_off(first.len() - 1 - calls)
}

/// A location, and each call that it was inlined through.
fn frames(function: &Function, location: Md) -> Vec<Md> {
    let caller = |&location: &Md| function.debug_location(location)?.inlined_at;
    std::iter::successors(Some(location), caller).take(DEEPEST_INLINING).collect()
}

/// The text of a field of a debug node.
pub(crate) fn field(function: &Function, node: Md, label: &str) -> Option<String> {
    match function.node(node)?.field(label)? {
        MdOperand::Literal(text) => Some(text.to_string()),
        MdOperand::String(text) => Some(String::from_utf8_lossy(text).into_owned()),
        _ => None,
    }
}

fn link(function: &Function, node: Md, label: &str) -> Option<Md> {
    function.node(node)?.field(label)?.as_node()
}
