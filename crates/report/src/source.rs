//! The user's own lines, to show beside what is said of them.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde::Serialize;

use crate::Position;
use crate::symbol::printable;

const LONGEST_LINE: usize = 160;
/// The most lines that are shown of one loop.
const MOST_LINES: usize = 24;

type Lines = Option<Arc<[String]>>;
type Read = dyn Fn(&Path) -> Option<String> + Send + Sync;

/// The files that debug information names. The default has none.
#[derive(Clone, Default)]
pub struct Sources(Option<Arc<Files>>);

struct Files {
    read: Box<Read>,
    known: Mutex<HashMap<PathBuf, Lines>>,
}

impl fmt::Debug for Sources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sources").finish_non_exhaustive()
    }
}

/// Some lines of a file in a row.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Excerpt {
    /// The number of the first.
    first: u32,
    lines: Vec<String>,
}

impl Sources {
    /// Sources that `read` is asked for, once for each file.
    pub fn new(read: impl Fn(&Path) -> Option<String> + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(Files { read: Box::new(read), known: Mutex::default() })))
    }

    fn lines(&self, position: &Position) -> Lines {
        let Files { read, known } = &**self.0.as_ref()?;
        let mut known = known.lock().expect("reading does not panic");
        let split =
            |text: String| text.trim_start_matches('\u{feff}').lines().map(str::to_owned).collect();
        known.entry(position.path()).or_insert_with_key(|path| read(path).map(split)).clone()
    }

    /// The line at a position with its number, and under it marks for the expression that starts there.
    pub(crate) fn underlined(&self, position: &Position) -> Option<[String; 2]> {
        let lines = self.lines(position)?;
        let line = lines.get(position.line as usize - 1).filter(|it| it.len() <= LONGEST_LINE)?;
        let (before, rest) = line.split_at_checked((position.column as usize).checked_sub(1)?)?;
        let (before, marked) = (shown(before.trim_start()), shown(&rest[..expression_len(rest)]));
        let number = position.line.to_string();
        Some([
            format!("{number} | {before}{}", shown(rest)),
            format!(
                "{} | {}{}",
                " ".repeat(number.len()),
                " ".repeat(before.chars().count()),
                "^".repeat(marked.chars().count().max(1))
            ),
        ])
    }

    /// The line at a position, and those after it that are indented further.
    pub(crate) fn block(&self, position: &Position) -> Option<Excerpt> {
        let lines = self.lines(position)?;
        let (first, rest) = lines.get(position.line as usize - 1..)?.split_first()?;
        let indent = |line: &str| line.len() - line.trim_start().len();
        let inside =
            rest.iter().take_while(|it| it.trim().is_empty() || indent(it) > indent(first)).count();
        let is_closed = rest.get(inside).is_some_and(|it| it.trim_start().starts_with('}'));
        let all =
            [first].into_iter().chain(&rest[..inside + usize::from(is_closed)]).take(MOST_LINES);
        let cut = |line: &String| shown(&line[..line.floor_char_boundary(LONGEST_LINE)]);
        Some(Excerpt { first: position.line, lines: all.map(cut).collect() })
    }
}

fn shown(text: &str) -> String {
    printable(&text.replace('\t', "    "))
}

/// The bytes of the name that `text` starts with, with its fields, subscripts and arguments.
fn expression_len(text: &str) -> usize {
    let mut depth = 0;
    let ends = |character: char| {
        match character {
            '(' | '[' => depth += 1,
            ')' | ']' if depth > 0 => depth -= 1,
            _ => return depth == 0 && !(character.is_alphanumeric() || "_.:".contains(character)),
        }
        false
    };
    text.find(ends).unwrap_or(text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_expression_ends_outside_its_brackets() {
        let marked = |text: &'static str| &text[..expression_len(text)];
        assert_eq!(marked("self.rows[y + 1][x] += 2;"), "self.rows[y + 1][x]");
        assert_eq!(marked("sqrt(a * (b + c)));"), "sqrt(a * (b + c))");
        assert_eq!(marked("+= 1"), "");
    }
}
