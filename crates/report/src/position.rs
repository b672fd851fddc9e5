//! Where in the source something is, by the debug information.

use std::fmt;
use std::path::{Path, PathBuf};

use gyre_ir::{Function, Md, MdKind, MdOperand};
use gyre_loopinfo::LoopView;
use serde::{Deserialize, Serialize};

use crate::symbol::{printable, without_arguments};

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
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
    /// If it was inlined from a library, the function that the user called, and the loop itself.
    pub in_library: Option<(String, Position)>,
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
        Some(Self {
            line: location.line,
            column: location.column,
            ..file_of(function, location.scope)?
        })
    }
}

impl Origin {
    /// The origin of a loop that was written at `location`.
    pub(crate) fn of(function: &Function, location: Md) -> Self {
        let frames = frames(function, location).into_iter();
        let mut positions: Vec<_> = frames.filter_map(|it| Position::of(function, it)).collect();
        let own = positions.iter().position(|it| !it.is_in_library()).unwrap_or(0);
        let in_library = library_function(function, location).zip(positions.drain(..own).next());
        let mut rest = positions.into_iter();
        Self { position: rest.next(), call: rest.next_back(), in_library }
    }
}

/// Where a loop was written: by the range in its metadata, or else by its branches.
pub(crate) fn location_of(view: LoopView) -> Option<Md> {
    let function = view.function;
    // The loop with which rustc fills an array has no lines, but the jump into it has.
    let entry = || function.location(function.terminator(view.entering_edges().next()?.from));
    let entry = || entry().filter(|&it| Position::of(function, it).is_some());
    start_of_range(view).or_else(|| common_frames(view).first().copied()).or_else(entry)
}

/// The start of the file that a debug node is in.
pub(crate) fn file_of(function: &Function, node: Md) -> Option<Position> {
    let file = link(function, node, "file")?;
    let directory = field(function, file, "directory").unwrap_or_default();
    Some(Position { file: field(function, file, "filename")?, line: 1, column: 0, directory })
}

/// If a location was inlined from a library, the function that the user called to get there.
pub(crate) fn library_function(function: &Function, location: Md) -> Option<String> {
    let frames = frames(function, location);
    let is_users = |&it: &Md| Position::of(function, it).is_some_and(|it| !it.is_in_library());
    let called = frames[frames.iter().position(is_users)?.checked_sub(1)?];
    let scope = function.debug_location(called)?.scope;
    // A lexical block has no name, so the first that is found is the function's.
    let scopes = std::iter::successors(Some(scope), |&it| link(function, it, "scope"));
    let name = scopes.take(DEEPEST_INLINING).find_map(|it| field(function, it, "name"))?;
    Some(printable(without_arguments(&name)))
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
pub(crate) fn frames(function: &Function, location: Md) -> Vec<Md> {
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

pub(crate) fn link(function: &Function, node: Md, label: &str) -> Option<Md> {
    function.node(node)?.field(label)?.as_node()
}
