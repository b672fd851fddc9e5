//! Finds the end of a body without reading it: only braces, strings and comments matter.

use memchr::{memchr, memchr3, memrchr3};

use crate::cursor::{Cursor, comment_end, string_end};
use crate::error::Parsed;

/// One search takes at most three bytes, so two run side by side, each over every byte once.
/// Nearly every label has a `;` after it, so one is looked for only before what the searches find.
pub(super) struct Skipper<'a> {
    text: &'a [u8],
    /// The first `/` from some earlier offset on, or the end of the text.
    next_slash: usize,
}

impl<'a> Skipper<'a> {
    pub(super) fn new(text: &'a [u8]) -> Self {
        Self { text, next_slash: 0 }
    }

    /// The end of the body whose `{` is at `open`.
    pub(super) fn end(&mut self, open: usize) -> Parsed<usize> {
        let text = self.text;
        let cursor = || Cursor::new(text, open);
        let (mut at, mut next_mark, mut depth) = (open, open, 0usize);
        loop {
            let from_here = |found: Option<usize>| found.map_or(text.len(), |offset| at + offset);
            if next_mark < at {
                next_mark = from_here(memchr3(b'{', b'}', b'"', &text[at..]));
            }
            if self.next_slash < at {
                self.next_slash = from_here(memchr(b'/', &text[at..]));
            }
            let mut next = next_mark.min(self.next_slash);
            if let Some(offset) = memrchr3(b';', b'\n', b'\r', &text[at..next])
                && text[at + offset] == b';'
            {
                next = at + offset;
            }
            at = next + 1;
            match text.get(next) {
                Some(b'{') => depth += 1,
                Some(b'}') if depth == 1 => return Ok(at),
                Some(b'}') => depth -= 1,
                Some(b'"') => {
                    at = string_end(text, next).ok_or_else(|| cursor().unclosed_string(next))?
                }
                Some(_) => {
                    let stray =
                        || Cursor::new(text, next).unexpected("an instruction or a comment");
                    at = comment_end(text, next).ok_or_else(stray)?;
                }
                None => return Err(cursor().invalid_at(open, "this body is never closed")),
            }
        }
    }
}
