//! The lexical level: a position in the text, which always rests at the start of a token.
//!
//! There are no token objects. The grammar looks at the next byte and asks for what it expects.

mod bytes;
mod faults;

use std::ops::Range;

use gyre_ir::Ident;

pub(crate) use self::bytes::{
    Class, comment_end, digits, find, line_length, name_length, string_end, unescape, window,
};
use crate::error::Parsed;

/// A name as it is written, without its sigil and quotes.
#[derive(Clone, Copy)]
pub(crate) enum RawName<'a> {
    Number(u32),
    Plain(&'a [u8]),
    /// It may hold escapes.
    Quoted(&'a [u8]),
}

impl RawName<'_> {
    /// The global of this name.
    #[inline]
    pub(crate) fn find_in(self, module: &gyre_ir::Module) -> Option<gyre_ir::GlobalId> {
        match self {
            Self::Plain(name) => module.find_named(name),
            Self::Quoted(name) => module.find_named(&unescape(name)),
            Self::Number(_) => module.find_global(&self.to_ident()),
        }
    }

    pub(crate) fn to_ident(self) -> Ident {
        match self {
            Self::Number(number) => Ident::Numbered(number),
            Self::Plain(text) => Ident::Named(text.into()),
            Self::Quoted(text) => Ident::Named(unescape(text).into()),
        }
    }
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
        (self.passed, self.at) = (end, end);
        match self.window() {
            Some(&[b' ', next]) if !Class::Gap.has(next) => self.at += 1,
            Some(&[next, _]) if !Class::Gap.has(next) => {}
            _ => self.skip_gap(),
        }
    }

    /// The next bytes, for matching a usual spelling at once. `None` near the end of the text.
    #[inline(always)]
    pub(crate) fn window<const N: usize>(&self) -> Option<&'a [u8; N]> {
        window(self.text, self.at)
    }

    #[inline(never)]
    fn skip_gap(&mut self) {
        match self.window::<6>() {
            // What LLVM puts before an instruction, a label and a debug record.
            Some(&[b'\n', b' ', b' ', next, ..]) if !Class::Gap.has(next) => self.at += 3,
            Some(&[b'\n', b'\n', next, ..]) if !Class::Gap.has(next) => self.at += 2,
            Some(b"\n    #") => self.at += 5,
            _ => self.skip_any_gap(),
        }
    }

    #[inline(never)]
    fn skip_any_gap(&mut self) {
        let mut at = self.at;
        loop {
            let byte = self.byte(at);
            if !Class::Gap.has(byte) {
                break;
            } else if byte == b' ' {
                at += find(&self.text[at..], |byte| byte != b' ');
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

    /// Whether `iN`, `ptr` or `void` comes next, so that no flag, attribute or convention does.
    #[inline(always)]
    pub(crate) fn at_plain_type(&self) -> bool {
        matches!(self.window(), Some([b'i', b'0'..=b'9', _] | b"ptr" | b"voi"))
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
        if let Some(b", !") = self.window() {
            return false;
        }
        let (at, passed) = (self.at, self.passed);
        if self.eat(b',') && self.peek() != b'!' {
            return true;
        }
        (self.at, self.passed) = (at, passed);
        false
    }

    /// The keyword that comes next, which is not passed. It is empty if none does.
    #[inline(always)]
    pub(crate) fn word(&self) -> &'a [u8] {
        &self.text[self.at..Class::Word.run_end(self.text, self.at)]
    }

    #[inline(always)]
    pub(crate) fn eat_word(&mut self, word: &str) -> bool {
        let at = self.at as u32 as usize;
        let end = at + word.len();
        let is_there =
            self.text.get(at..end) == Some(word.as_bytes()) && !Class::Word.has(self.byte(end));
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
    #[inline(always)]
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

    #[inline(always)]
    fn plain_name(&mut self, start: usize) -> Parsed<&'a [u8]> {
        let end = start + name_length(&self.text[start..]);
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
        // A `/` here opens a comment that is never closed, and each would be searched to the end.
        self.skip_parentheses_of(|first| first != b'/')
    }

    /// Passes parentheses that hold lists of words, numbers and strings, but no types or values.
    pub(crate) fn skip_plain_parentheses(&mut self) -> Parsed<()> {
        self.skip_parentheses_of(|first| Class::Word.has(first) || b"-^\",:".contains(&first))
    }

    fn skip_parentheses_of(&mut self, may_start_token: impl Fn(u8) -> bool) -> Parsed<()> {
        let open = self.at;
        self.expect(b'(')?;
        let mut depth = 1usize;
        while depth > 0 {
            match self.peek() {
                b'(' => depth += 1,
                b')' => depth -= 1,
                _ if self.is_done() => {
                    return Err(self.invalid_at(open, "this parenthesis is never closed"));
                }
                first if may_start_token(first) => {}
                _ => return Err(self.unexpected("a word, a number or a string")),
            }
            self.token();
        }
        Ok(())
    }
}
