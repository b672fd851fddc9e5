//! The lexical level: a position in the text, which always rests at the start of a token.
//!
//! There are no token objects. The grammar looks at the next byte and asks for what it expects.

use std::borrow::Cow;
use std::ops::Range;

use gyre_ir::{Ident, is_name_byte};

use crate::error::{ErrorKind, Fault, Parsed, excerpt};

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
            | (matches!(byte, b'%' | b'@' | b'!' | b'$' | b'#' | b'^') as u8 * Class::Sigil as u8);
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
        while let Some(window) = text.get(at..at + 16) {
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

/// A name as it is written, without its sigil and quotes.
#[derive(Clone, Copy)]
pub(crate) enum RawName<'a> {
    Number(u32),
    Plain(&'a [u8]),
    /// It may hold escapes.
    Quoted(&'a [u8]),
}

impl RawName<'_> {
    pub(crate) fn to_ident(self) -> Ident {
        match self {
            Self::Number(number) => Ident::Numbered(number),
            Self::Plain(text) => Ident::Named(text.into()),
            Self::Quoted(text) => Ident::Named(unescape(text).into()),
        }
    }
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
pub(crate) fn comment_end(text: &[u8], at: usize) -> Option<usize> {
    match text.get(at..)? {
        [b';', rest @ ..] => {
            Some(at + 1 + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()))
        }
        [b'/', b'*', rest @ ..] => Some(at + 4 + memchr::memmem::find(rest, b"*/")?),
        _ => None,
    }
}

/// Where the string whose opening quote is at `at` ends, if it is closed.
#[inline]
pub(crate) fn string_end(text: &[u8], at: usize) -> Option<usize> {
    Some(at + 2 + memchr::memchr(b'"', text.get(at + 1..)?)?)
}

/// The value and the end of the digits at `at`; `None` if there are none, or they overflow.
#[inline(always)]
pub(crate) fn digits(text: &[u8], mut at: usize) -> Option<(u64, usize)> {
    let digit = |at: usize| text.get(at).map(|byte| byte.wrapping_sub(b'0')).filter(|&it| it < 10);
    let mut value = u64::from(digit(at)?);
    at += 1;
    while let Some(next) = digit(at) {
        value = value.checked_mul(10)?.checked_add(next.into())?;
        at += 1;
    }
    Some((value, at))
}

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub(crate) text: &'a [u8],
    /// The start of the next token.
    pub(crate) at: usize,
    /// The end of the last token.
    pub(crate) passed: usize,
}

/// Moving.
impl<'a> Cursor<'a> {
    pub(crate) fn new(text: &'a [u8], at: usize) -> Self {
        let mut cursor = Self { text, at, passed: at };
        cursor.seek(at);
        cursor
    }

    /// Continues after a token that ends at `end`.
    #[inline(always)]
    pub(crate) fn seek(&mut self, end: usize) {
        self.passed = end;
        self.at = end + usize::from(self.byte(end) == b' ');
        if Class::Gap.has(self.peek()) {
            self.skip_gap();
        }
    }

    #[inline(never)]
    fn skip_gap(&mut self) {
        let mut at = self.at;
        loop {
            let byte = self.byte(at);
            if !Class::Gap.has(byte) {
                break;
            } else if byte <= b' ' {
                at += 1;
            } else if let Some(end) = comment_end(self.text, at) {
                at = end;
            } else {
                break;
            }
        }
        self.at = at;
    }

    /// The byte at `at`, or zero past the end.
    #[inline(always)]
    pub(crate) fn byte(&self, at: usize) -> u8 {
        self.text.get(at).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub(crate) fn peek(&self) -> u8 {
        self.byte(self.at)
    }

    /// Whether `sigil` and a digit come next.
    #[inline(always)]
    pub(crate) fn at_numbered(&self, sigil: u8) -> bool {
        self.peek() == sigil && self.byte(self.at + 1).is_ascii_digit()
    }

    pub(crate) fn is_done(&self) -> bool {
        self.at >= self.text.len()
    }

    #[inline(always)]
    pub(crate) fn skip(&mut self, length: usize) {
        self.seek(self.at + length);
    }

    /// The text from `start` to the end of the last token.
    #[inline]
    pub(crate) fn since(&self, start: usize) -> &'a [u8] {
        &self.text[start..self.passed.max(start)]
    }
}

/// Punctuation and keywords.
impl<'a> Cursor<'a> {
    #[inline(always)]
    pub(crate) fn eat(&mut self, byte: u8) -> bool {
        let is_there = self.peek() == byte;
        if is_there {
            self.skip(1);
        }
        is_there
    }

    #[inline(always)]
    pub(crate) fn expect(&mut self, byte: u8) -> Parsed<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.missing(&[byte])) }
    }

    /// Passes a comma, unless a metadata attachment follows it.
    #[inline(always)]
    pub(crate) fn eat_operand_comma(&mut self) -> bool {
        let (at, passed) = (self.at, self.passed);
        if self.eat(b',') && self.peek() != b'!' {
            return true;
        }
        (self.at, self.passed) = (at, passed);
        false
    }

    /// The keyword that comes next, which is not passed. It is empty if none does.
    #[inline]
    pub(crate) fn word(&self) -> &'a [u8] {
        &self.text[self.at..Class::Word.run_end(self.text, self.at)]
    }

    #[inline(always)]
    pub(crate) fn eat_word(&mut self, word: &str) -> bool {
        let end = self.at + word.len();
        let is_there = self.text.get(self.at..end) == Some(word.as_bytes())
            && !Class::Word.has(self.byte(end));
        if is_there {
            self.seek(end);
        }
        is_there
    }

    #[inline(always)]
    pub(crate) fn expect_word(&mut self, word: &str) -> Parsed<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.missing(word.as_bytes())) }
    }

    /// Passes the next keyword if `recognize` knows it.
    #[inline]
    pub(crate) fn eat_keyword<T>(
        &mut self,
        recognize: impl FnOnce(&[u8]) -> Option<T>,
    ) -> Option<T> {
        let word = self.word();
        let meaning = recognize(word)?;
        self.skip(word.len());
        Some(meaning)
    }

    #[inline]
    pub(crate) fn keyword<T>(
        &mut self,
        what: &str,
        recognize: impl FnOnce(&[u8]) -> Option<T>,
    ) -> Parsed<T> {
        self.eat_keyword(recognize).ok_or_else(|| self.unexpected(what))
    }

    /// Passes the next keyword if it is one of `words`.
    pub(crate) fn eat_any(&mut self, words: &[&str]) -> bool {
        self.eat_keyword(|word| words.iter().find(|it| it.as_bytes() == word)).is_some()
    }

    /// Steps through a list whose opening bracket is passed. Returns whether an element comes next.
    #[inline(always)]
    pub(crate) fn list_continues(&mut self, is_first: bool, close: u8) -> Parsed<bool> {
        if self.eat(close) {
            Ok(false)
        } else if is_first || self.eat(b',') {
            Ok(true)
        } else {
            Err(self.missing_in_list(close))
        }
    }
}

/// Numbers, strings and names.
impl<'a> Cursor<'a> {
    #[inline]
    pub(crate) fn number<T: TryFrom<u64>>(&mut self) -> Parsed<T> {
        self.number_at(self.at)
    }

    #[inline(always)]
    pub(crate) fn number_at<T: TryFrom<u64>>(&mut self, at: usize) -> Parsed<T> {
        if let Some((value, end)) = digits(self.text, at)
            && let Ok(value) = T::try_from(value)
        {
            self.seek(end);
            return Ok(value);
        }
        Err(self.bad_number(at))
    }

    /// The inside of a string, with its escapes.
    pub(crate) fn string(&mut self) -> Parsed<&'a [u8]> {
        self.string_at(self.at)
    }

    fn string_at(&mut self, at: usize) -> Parsed<&'a [u8]> {
        if self.byte(at) != b'"' {
            return Err(self.unexpected("a string"));
        }
        let end = string_end(self.text, at).ok_or_else(|| self.unclosed_string(at))?;
        self.seek(end);
        Ok(&self.text[at + 1..end - 1])
    }

    /// A name that starts with `sigil`.
    #[inline(always)]
    pub(crate) fn name(&mut self, sigil: u8) -> Parsed<RawName<'a>> {
        if self.peek() != sigil {
            return Err(self.missing(&[sigil]));
        }
        let start = self.at + 1;
        match self.byte(start) {
            b'0'..=b'9' => self.number_at(start).map(RawName::Number),
            b'"' => self.string_at(start).map(RawName::Quoted),
            _ => self.plain_name(start).map(RawName::Plain),
        }
    }

    #[inline]
    fn plain_name(&mut self, start: usize) -> Parsed<&'a [u8]> {
        let end = Class::Name.run_end(self.text, start);
        if end == start {
            return Err(self.unexpected("a name"));
        }
        self.seek(end);
        Ok(&self.text[start..end])
    }

    /// `name:`, if that comes next.
    #[inline]
    pub(crate) fn eat_label(&mut self) -> Parsed<Option<RawName<'a>>> {
        let (start, is_quoted) = (self.at, self.peek() == b'"');
        let end = match is_quoted {
            true => string_end(self.text, start).unwrap_or(start),
            false => Class::Name.run_end(self.text, start),
        };
        if self.byte(end) != b':' || end == start {
            return Ok(None);
        }
        let name = match &self.text[start..end] {
            _ if is_quoted => RawName::Quoted(&self.text[start + 1..end - 1]),
            text if text.iter().all(u8::is_ascii_digit) => RawName::Number(self.number()?),
            text => RawName::Plain(text),
        };
        self.seek(end + 1);
        Ok(Some(name))
    }

    /// Passes any token, and returns its text. That is empty only at the end.
    #[inline]
    pub(crate) fn token(&mut self) -> &'a [u8] {
        let span = self.token_span(self.at);
        self.seek(span.end);
        &self.text[span]
    }

    #[inline]
    pub(crate) fn token_span(&self, at: usize) -> Range<usize> {
        let rest = at + usize::from(Class::Sigil.has(self.byte(at)));
        let end = match self.byte(rest) {
            b'"' => string_end(self.text, rest).unwrap_or(self.text.len()),
            _ => Class::Token.run_end(self.text, rest).max(at + 1).min(self.text.len()),
        };
        at..end
    }

    /// Passes a `(` and everything up to its `)`.
    pub(crate) fn skip_parentheses(&mut self) -> Parsed<()> {
        let open = self.at;
        self.expect(b'(')?;
        let mut depth = 1usize;
        while depth > 0 {
            match self.token() {
                b"(" => depth += 1,
                b")" => depth -= 1,
                b"" => return Err(self.invalid_at(open, "this parenthesis is never closed")),
                _ => {}
            }
        }
        Ok(())
    }
}

/// Faults.
impl Cursor<'_> {
    /// A fault in the token at `at`.
    #[cold]
    pub(crate) fn fault_at(&self, at: usize, kind: ErrorKind) -> Box<Fault> {
        Box::new(Fault { kind, span: self.token_span(at) })
    }

    /// A fault in everything that was passed since `start`.
    #[cold]
    pub(crate) fn fault_since(&self, start: usize, kind: ErrorKind) -> Box<Fault> {
        Box::new(Fault { kind, span: start..self.passed.max(start) })
    }

    #[cold]
    pub(crate) fn invalid_at(&self, at: usize, rule: &'static str) -> Box<Fault> {
        self.fault_at(at, ErrorKind::Invalid(rule))
    }

    #[cold]
    pub(crate) fn invalid_since(&self, start: usize, rule: &'static str) -> Box<Fault> {
        self.fault_since(start, ErrorKind::Invalid(rule))
    }

    #[cold]
    pub(crate) fn undefined(&self, at: usize) -> Box<Fault> {
        self.fault_at(at, ErrorKind::Undefined(excerpt(&self.text[self.token_span(at)])))
    }

    #[cold]
    pub(crate) fn redefined(&self, at: usize) -> Box<Fault> {
        self.fault_at(at, ErrorKind::Redefined(excerpt(&self.text[self.token_span(at)])))
    }

    #[cold]
    pub(crate) fn unexpected(&self, expected: &str) -> Box<Fault> {
        let found = match &self.text[self.token_span(self.at)] {
            [] => "the end of the input".to_owned(),
            b"/" if self.byte(self.at + 1) == b'*' => "a comment that is never closed".to_owned(),
            token => format!("`{}`", excerpt(token)),
        };
        self.fault_at(self.at, ErrorKind::Unexpected { expected: expected.to_owned(), found })
    }

    #[cold]
    pub(crate) fn unclosed_string(&self, at: usize) -> Box<Fault> {
        Box::new(Fault {
            kind: ErrorKind::Invalid("this string is never closed"),
            span: at..at + 1,
        })
    }

    #[cold]
    fn missing(&self, token: &[u8]) -> Box<Fault> {
        self.unexpected(&format!("`{}`", excerpt(token)))
    }

    #[cold]
    fn missing_in_list(&self, close: u8) -> Box<Fault> {
        self.unexpected(&format!("`,` or `{}`", char::from(close)))
    }

    #[cold]
    fn bad_number(&self, at: usize) -> Box<Fault> {
        match self.byte(at) {
            b'0'..=b'9' => self.invalid_at(self.at, "this number is too large"),
            _ => self.unexpected("a number"),
        }
    }
}
