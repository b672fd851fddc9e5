//! Where in the source something is, by the debug information.

use std::fmt;
use std::path::{Path, PathBuf};

use gyre_ir::{Function, Md, MdKind, MdOperand};
use gyre_loopinfo::LoopView;
use serde::{Deserialize, Serialize};

use crate::symbol::printable;

/// How many of a loop's branches are asked which function they were written in.
const MOST_BRANCHES: usize = 16;
/// A longer chain of `inlinedAt` is cut, since it may be a cycle.
const DEEPEST_INLINING: usize = 256;

/// Parts of the paths of code that the user did not write.
const LIBRARY_FOLDERS: [&str; 7] = [
    "/usr/include/",
    "/include/c++/",
    "/lib/clang/",
    "/rustc/",
    "/rustlib/src/",
    "/rust/deps/",
    "/.cargo/registry/",
];

/// A place in a source file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    /// The file, as the compiler named it.
    pub file: String,
    /// The line, from one.
    pub line: u32,
    /// The column, from one. Zero is unknown.
    pub column: u32,
    /// The folder that `file` is relative to.
    #[serde(skip)]
    directory: String,
}

/// Where a loop was written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// The loop itself, or the user's line that leads to it if it was inlined from a library.
    pub position: Option<Position>,
    /// If that was inlined in turn, the call in the function that now holds it.
    pub call: Option<Position>,
    /// The loop itself, if it was inlined from a library.
    pub in_library: Option<Position>,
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
        Self { file, directory: String::new(), ..*self }.to_string()
    }

    pub(crate) fn path(&self) -> PathBuf {
        Path::new(&self.directory).join(&self.file)
    }

    /// Whether it is in a system header, Rust's standard library or a crate from a registry.
    pub(crate) fn is_in_library(&self) -> bool {
        let path = self.path().to_string_lossy().replace('\\', "/");
        LIBRARY_FOLDERS.iter().any(|folder| path.contains(folder))
    }

    /// The innermost of a location and the calls that it was inlined through which is the user's own.
    pub(crate) fn of_user(function: &Function, location: Md) -> Option<Self> {
        let mut positions =
            frames(function, location).into_iter().filter_map(|it| Self::of(function, it));
        let innermost = positions.next()?;
        Some(if innermost.is_in_library() {
            positions.find(|it| !it.is_in_library()).unwrap_or(innermost)
        } else {
            innermost
        })
    }

    /// What a `DILocation` says, unless that is line zero.
    pub(crate) fn of(function: &Function, location: Md) -> Option<Self> {
        let location = function.debug_location(location).filter(|it| it.line > 0)?;
        let file = link(function, location.scope, "file")?;
        Some(Self {
            file: field(function, file, "filename")?,
            line: location.line,
            column: location.column,
            directory: field(function, file, "directory").unwrap_or_default(),
        })
    }
}

impl Origin {
    /// From the range in the loop's metadata, or else from its branches.
    pub(crate) fn of(view: LoopView) -> Self {
        let function = view.function;
        let frames =
            start_of_range(view).map_or_else(|| common_frames(view), |it| frames(function, it));
        let mut positions: Vec<_> =
            frames.into_iter().filter_map(|it| Position::of(function, it)).collect();
        let own = positions.iter().position(|it| !it.is_in_library()).unwrap_or(0);
        let in_library = positions.drain(..own).next();
        let mut rest = positions.into_iter();
        Self { position: rest.next(), call: rest.next_back(), in_library }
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
