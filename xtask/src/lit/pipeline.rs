//! Finds the pipes in a shell command.
//!
//! A shell gives a pipeline the status of its last command, and not every `sh` has `pipefail`.
//! Without more, a `gyre-opt` that crashed after printing would pass its test.

use std::ops::Range;

/// Rewrites `A | B` as `{ A || pipe_failed; } | B`. The function is defined in `prelude.sh`.
pub(super) fn guard(command: &str) -> String {
    let mut insertions: Vec<(usize, &str)> = producers(command)
        .into_iter()
        .flat_map(|producer| [(producer.start, " { "), (producer.end, " || pipe_failed; } ")])
        .collect();
    insertions.sort();
    let mut guarded = command.to_owned();
    for (position, text) in insertions.into_iter().rev() {
        guarded.insert_str(position, text);
    }
    guarded
}

/// Splits a command at its last pipe.
pub(super) fn split_last(command: &str) -> Option<(&str, &str)> {
    let pipe = producers(command).pop()?.end;
    Some((command[..pipe].trim(), command[pipe + 1..].trim()))
}

/// The commands that write to a pipe, in the order of the pipes. Each ends just before its `|`.
fn producers(command: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut start = 0;
    let mut outer_starts = Vec::new();
    let mut quote = None;
    let mut bytes = command.bytes().enumerate().peekable();
    while let Some((position, byte)) = bytes.next() {
        match byte {
            b'\\' if quote != Some(b'\'') => _ = bytes.next(),
            _ if quote == Some(byte) => quote = None,
            _ if quote.is_some() => {}
            b'\'' | b'"' => quote = Some(byte),
            b'|' | b'&' if bytes.next_if(|&(_, next)| next == byte).is_some() => {
                start = position + 2;
            }
            b'|' => found.push(std::mem::replace(&mut start, position + 1)..position),
            b';' => start = position + 1,
            b'(' => outer_starts.push(std::mem::replace(&mut start, position + 1)),
            b')' => start = outer_starts.pop().unwrap_or(start),
            _ => {}
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_what_writes_to_each_pipe() {
        for (command, expected) in [
            ("a 2>&1 | b | c", &["a 2>&1", "b"][..]),
            ("a && b | c || d; e|f", &["b", "e"]),
            (r#"a '|' "\"|" \| '\' | b"#, &[r#"a '|' "\"|" \| '\'"#]),
            ("(a; b | c) | d", &["b", "(a; b | c)"]),
            ("a || b", &[]),
        ] {
            let found: Vec<_> =
                producers(command).into_iter().map(|at| command[at].trim()).collect();
            assert_eq!(found, expected);
        }
    }
}
