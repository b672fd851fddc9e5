//! Classes of bytes, and the extent and value of runs of them.

use std::borrow::Cow;

use gyre_ir::is_name_byte;

use crate::decimal;

/// A set of bytes, as a bit of [`CLASSES`].
#[derive(Clone, Copy)]
#[repr(u8)]
pub(crate) enum Class {
    /// White space, and what may start a comment.
    Gap = 1,
    /// What a keyword is made of.
    Word = 2,
    /// What a name without quotes is made of.
    Name = 4,
    /// The rest of any token that is no string or punctuation: names, numbers and escapes.
    Token = 8,
    /// What introduces a name.
    Sigil = 16,
    /// What may follow a type, and cannot continue it as `*`, `(` or `addrspace` would.
    Operand = 32,
}

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut index = 0;
    while index < classes.len() {
        let byte = index as u8;
        let is_gap = matches!(byte, b' ' | b'\t' | b'\r' | b'\n' | b';' | b'/');
        classes[index] = (is_gap as u8 * Class::Gap as u8)
            | ((byte.is_ascii_alphanumeric() || byte == b'_') as u8 * Class::Word as u8)
            | (is_name_byte(byte) as u8 * Class::Name as u8)
            | ((is_name_byte(byte) || matches!(byte, b'+' | b'\\')) as u8 * Class::Token as u8)
            | (matches!(byte, b'%' | b'@' | b'!' | b'$' | b'#' | b'^') as u8 * Class::Sigil as u8)
            | ((!is_gap && !matches!(byte, b'*' | b'(' | b'a')) as u8 * Class::Operand as u8);
        index += 1;
    }
    classes
};

impl Class {
    #[inline(always)]
    pub(crate) fn has(self, byte: u8) -> bool {
        CLASSES[usize::from(byte)] & self as u8 != 0
    }

    /// Where the run of such bytes that starts at `at` ends.
    #[inline(always)]
    pub(crate) fn run_end(self, text: &[u8], mut at: usize) -> usize {
        // A fixed window needs one bounds check, and its loop is unrolled.
        while let Some(window) = window::<16>(text, at) {
            for (length, &byte) in window.iter().enumerate() {
                if !self.has(byte) {
                    return at + length;
                }
            }
            at += 16;
        }
        self.run_end_near_limit(text, at)
    }

    #[cold]
    fn run_end_near_limit(self, text: &[u8], at: usize) -> usize {
        at + text.iter().skip(at).take_while(|&&byte| self.has(byte)).count()
    }
}

/// The position of the first byte that `is_wanted`, or else the length of `text`.
///
/// This is for short searches. Sixteen bytes are tested at once, if the test has no branches.
#[inline(always)]
pub(crate) fn find(text: &[u8], is_wanted: impl Fn(u8) -> bool) -> usize {
    let mut rest = text;
    while let Some((chunk, after)) = rest.split_first_chunk::<16>() {
        let mut marks = [0; 16];
        for (mark, &byte) in marks.iter_mut().zip(chunk) {
            *mark = if is_wanted(byte) { u8::MAX } else { 0 };
        }
        let marks = u128::from_le_bytes(marks);
        if marks != 0 {
            return text.len() - rest.len() + marks.trailing_zeros() as usize / 8;
        }
        rest = after;
    }
    text.len() - rest.len() + rest.iter().take_while(|&&byte| !is_wanted(byte)).count()
}

/// How many of the first bytes of `text` may stand in a name without quotes.
#[inline(always)]
pub(crate) fn name_length(text: &[u8]) -> usize {
    find(text, |byte| !is_name_byte(byte))
}

/// How many bytes of `text` precede the end of the line.
#[inline(always)]
pub(crate) fn line_length(text: &[u8]) -> usize {
    find(text, |byte| (byte == b'\n') | (byte == b'\r'))
}

/// The bytes that the inside of a string stands for. A stray backslash stands for itself.
pub(crate) fn unescape(text: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr(b'\\', text).is_none() {
        return Cow::Borrowed(text);
    }
    let digit = |byte: u8| char::from(byte).to_digit(16).map_or(0, |digit| digit as u8);
    let (mut bytes, mut rest) = (Vec::with_capacity(text.len()), text);
    loop {
        let (byte, length) = match *rest {
            [b'\\', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                (digit(high) << 4 | digit(low), 3)
            }
            [b'\\', b'\\', ..] => (b'\\', 2),
            [byte, ..] => (byte, 1),
            [] => return Cow::Owned(bytes),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// Where the comment that starts at `at` ends; `None` if none starts there, or it is never closed.
#[inline]
pub(crate) fn comment_end(text: &[u8], at: usize) -> Option<usize> {
    match text.get(at..)? {
        [b';', rest @ ..] => Some(at + 1 + line_length(rest)),
        [b'/', b'*', rest @ ..] => Some(at + 4 + memchr::memmem::find(rest, b"*/")?),
        _ => None,
    }
}

/// Where the string whose opening quote is at `at` ends, if it is closed.
#[inline]
pub(crate) fn string_end(text: &[u8], at: usize) -> Option<usize> {
    Some(at + 2 + memchr::memchr(b'"', text.get(at + 1..)?)?)
}

/// The `N` bytes at `at`.
#[inline(always)]
pub(crate) fn window<const N: usize>(text: &[u8], at: usize) -> Option<&[u8; N]> {
    // Every offset fits in 32 bits. Saying so saves a check for overflow.
    let at = at as u32 as usize;
    text.get(at..at + N)?.try_into().ok()
}

/// The value and the end of the digits at `at`; `None` if there are none, or they overflow.
#[inline(always)]
pub(crate) fn digits(text: &[u8], at: usize) -> Option<(u64, usize)> {
    match window(text, at).and_then(|&bytes| decimal::read(bytes)) {
        Some((value, length)) => Some((value.into(), at + length)),
        None => many_digits(text, at),
    }
}

#[cold]
fn many_digits(text: &[u8], mut at: usize) -> Option<(u64, usize)> {
    let digit = |at: usize| text.get(at).map(|byte| byte.wrapping_sub(b'0')).filter(|&it| it < 10);
    let mut value = u64::from(digit(at)?);
    at += 1;
    while let Some(next) = digit(at) {
        value = value.checked_mul(10)?.checked_add(next.into())?;
        at += 1;
    }
    Some((value, at))
}
