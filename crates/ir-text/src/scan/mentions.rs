//! Finds the globals that some text names, without reading it: only `@`, strings and comments matter.

use std::ops::Range;

use gyre_ir::{GlobalId, Mention, Module};
use memchr::{memchr3, memrchr};

use crate::cursor::{Cursor, comment_end, string_end};

pub(crate) fn visit(
    text: &[u8],
    span: Range<usize>,
    module: &Module,
    mut visit: impl FnMut(GlobalId, Mention),
) {
    let (mut at, mut is_own_name) = (span.start, true);
    while let Some(offset) = text.get(at..span.end).and_then(|it| memchr3(b'@', b'"', b'/', it)) {
        let next = at + offset;
        // Nearly every label has a `;` after it, so one is looked for only on the line that matters.
        let line = memchr::memrchr2(b'\n', b'\r', &text[at..next]).map_or(at, |it| at + it);
        let mark = memrchr(b';', &text[line..next]).map_or(next, |it| line + it);
        at = match text[mark] {
            b'"' => string_end(text, mark).unwrap_or(span.end),
            b'@' => {
                let mut cursor = Cursor::new(text, mark);
                let name = cursor.name(b'@').ok().filter(|_| !std::mem::take(&mut is_own_name));
                if let Some(id) = name.and_then(|name| name.find_in(module)) {
                    let is_called = cursor.peek() == b'(';
                    visit(id, if is_called { Mention::Call } else { Mention::Address });
                }
                cursor.at
            }
            _ => comment_end(text, mark).unwrap_or(mark),
        }
        .max(mark + 1);
    }
}
