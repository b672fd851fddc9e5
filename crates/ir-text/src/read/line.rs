//! A cursor for text that is spaced exactly as LLVM prints it, as nearly all of it is.
//!
//! It lives in registers, never looks for a gap, and reports no fault. It hands any rare part to
//! the general grammar, and answers `None` when it meets something else than it expects. The
//! general grammar then reads the same text from its start. That is sound because looking up a
//! name or a constant twice is the same as looking it up once.

use gyre_ir::{Md, MdOrigin};

use super::BodyReader;
use super::locals::Key;
use crate::cursor::{Class, name_length};
use crate::decimal;
use crate::error::Parsed;

pub(super) struct Line<'b, 'r, 'd> {
    pub(super) body: &'b mut BodyReader<'r, 'd>,
    /// The text from the cursor on.
    pub(super) rest: &'d [u8],
}

impl<'r, 'd> BodyReader<'r, 'd> {
    /// Runs `read` from the next token on. The cursor stays where it is if that gives nothing.
    #[inline(always)]
    pub(super) fn plainly<T>(
        &mut self,
        read: impl FnOnce(&mut Line<'_, 'r, 'd>) -> Option<T>,
    ) -> Option<T> {
        let at = self.p.at;
        let result = read(&mut Line { rest: self.p.text.get(at..)?, body: self });
        if result.is_none() {
            (self.p.at, self.p.passed) = (at, at);
        }
        result
    }

    #[inline(never)]
    fn read_at<T>(&mut self, at: usize, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Option<T> {
        self.p.seek(at);
        read(self).ok()
    }
}

/// Moving.
impl<'r, 'd> Line<'_, 'r, 'd> {
    #[inline(always)]
    pub(super) fn at(&self) -> usize {
        self.body.p.text.len() - self.rest.len()
    }

    #[inline(always)]
    pub(super) fn pass<const N: usize>(&mut self, spelling: &[u8; N]) -> Option<()> {
        let (first, rest) = self.rest.split_first_chunk()?;
        (first == spelling).then(|| self.rest = rest)
    }

    #[inline(always)]
    pub(super) fn skip(&mut self, length: usize) -> Option<()> {
        self.rest.get(length..).map(|rest| self.rest = rest)
    }

    /// Lets the general grammar read the next part.
    #[inline(always)]
    pub(super) fn generally<T>(
        &mut self,
        read: impl FnOnce(&mut BodyReader<'r, 'd>) -> Parsed<T>,
    ) -> Option<T> {
        let result = self.body.read_at(self.at(), read)?;
        self.rest = self.body.p.text.get(self.body.p.passed..)?;
        Some(result)
    }

    /// Moves the general cursor to the token after this one's last.
    #[inline(always)]
    pub(super) fn leave(&mut self) {
        let end = self.at();
        match self.rest.first_chunk() {
            Some(&[b'\n', b' ', b' ', next]) if !Class::Gap.has(next) => {
                (self.body.p.passed, self.body.p.at) = (end, end + 3)
            }
            Some(&[b'\n', b'\n', next, _]) if !Class::Gap.has(next) => {
                (self.body.p.passed, self.body.p.at) = (end, end + 2)
            }
            _ => self.body.p.seek(end),
        }
    }
}

/// Tokens.
impl Line<'_, '_, '_> {
    #[inline(always)]
    pub(super) fn number(&mut self) -> Option<u32> {
        let (number, length) = decimal::read(*self.rest.first_chunk()?)?;
        self.skip(length).map(|()| number)
    }

    /// A name without its sigil, and without quotes.
    #[inline(always)]
    pub(super) fn bare_name(&mut self) -> Option<Key> {
        if self.rest.first()?.is_ascii_digit() {
            return self.number().map(Key::Number);
        }
        let (position, length) = self.body.bare_name(self.rest)?;
        self.skip(length as usize).map(|()| Key::Named(position))
    }

    /// The digits of a reference to a node.
    #[inline(always)]
    pub(super) fn node_number(&mut self) -> Option<Md> {
        let number = self.number()?;
        self.body.p.index.has_node(number).then(|| Md::new(MdOrigin::Numbered(number)))
    }
}

impl BodyReader<'_, '_> {
    /// The position and the length of the name that `text` starts with.
    #[inline(never)]
    fn bare_name(&mut self, text: &[u8]) -> Option<(u32, u32)> {
        let length = name_length(text);
        (length > 0).then(|| (self.position_of_name(text, length), length as u32))
    }
}
