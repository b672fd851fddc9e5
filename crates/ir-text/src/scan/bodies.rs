//! Finds the end of a body without reading it: only braces, strings and comments matter.

use memchr::{memchr, memchr3, memrchr3};

use crate::cursor::{Cursor, comment_end, string_end};
use crate::error::Parsed;

/// The end of the body whose `{` is at `open`.
pub(super) fn end(text: &[u8], open: usize) -> Parsed<usize> {
    let cursor = || Cursor::new(text, open);
    let (mut at, mut next_mark, mut depth) = (open, open, 0usize);
    loop {
        if next_mark < at {
            next_mark = memchr3(b'{', b'}', b'"', &text[at..]).map_or(text.len(), |it| at + it);
        }
        let next = at + comment_to_pass(&text[at..next_mark]).unwrap_or(next_mark - at);
        at = next + 1;
        match text.get(next) {
            Some(b'{') => depth += 1,
            Some(b'}') if depth == 1 => return Ok(at),
            Some(b'}') => depth -= 1,
            Some(b'"') => {
                at = string_end(text, next).ok_or_else(|| cursor().unclosed_string(next))?
            }
            Some(_) => {
                let stray = || Cursor::new(text, next).unexpected("an instruction or a comment");
                at = comment_end(text, next).ok_or_else(stray)?;
            }
            None => return Err(cursor().invalid_at(open, "this body is never closed")),
        }
    }
}

/// The start of a comment that may hide what follows `text`.
///
/// Nearly every label has a `;` after it, so one is looked for only on the line that matters.
fn comment_to_pass(text: &[u8]) -> Option<usize> {
    let slash = memchr(b'/', text);
    let line = memrchr3(b';', b'\n', b'\r', &text[..slash.unwrap_or(text.len())]);
    line.filter(|&it| text[it] == b';').or(slash)
}
