//! Output that may still lack some numbers.

use std::ops::Range;

use gyre_ir::{Attributes, Ident, Module, Type, write_name, write_quoted};

use super::keyword::Keyword;
use crate::decimal;

#[derive(Default)]
pub(crate) struct Text {
    pub(super) bytes: Vec<u8>,
    /// In the order of their spans.
    pub(super) holes: Vec<Hole>,
}

/// Bytes that are replaced once it is known what precedes them in the output.
#[derive(Clone)]
pub(super) struct Hole {
    pub(super) span: Range<usize>,
    pub(super) filler: Filler,
}

#[derive(Clone)]
pub(super) enum Filler {
    /// The number of one of a function's fresh nodes.
    Node(usize),
    /// The present name of the block that a function had under this number in the input.
    Label(Ident, u32),
    /// The number of the group that holds these attributes.
    Group(Attributes),
}

impl Text {
    pub(super) fn clear(&mut self) {
        self.bytes.clear();
        self.holes.clear();
    }

    #[inline(always)]
    pub(super) fn put(&mut self, text: impl AsRef<[u8]>) {
        self.bytes.extend_from_slice(text.as_ref());
    }

    #[inline(always)]
    pub(super) fn put_if(&mut self, condition: bool, text: &str) {
        if condition {
            self.put(text);
        }
    }

    /// Appends a space and `text`, unless that is empty.
    #[inline]
    pub(super) fn put_spaced(&mut self, text: &[u8]) {
        if !text.is_empty() {
            self.put(" ");
            self.put(text);
        }
    }

    #[inline(always)]
    pub(super) fn number(&mut self, number: impl Into<u64>) {
        self.number_after("", number);
    }

    /// Appends a short constant `prefix` and a number.
    #[inline(always)]
    pub(super) fn number_after(&mut self, prefix: &str, number: impl Into<u64>) {
        let number = number.into();
        let Some((digits, count)) = decimal::write(number) else {
            return self.long_number(prefix, number);
        };
        let mut both = [0; 24];
        both[..prefix.len()].copy_from_slice(prefix.as_bytes());
        both[prefix.len()..][..digits.len()].copy_from_slice(&digits);
        self.put_padded(&both, prefix.len() + count);
    }

    #[cold]
    fn long_number(&mut self, prefix: &str, number: u64) {
        self.put(format!("{prefix}{number}"));
    }

    /// Appends the first `len` of `bytes`. A move of fixed size is much cheaper than a call.
    #[inline(always)]
    pub(super) fn put_padded<const N: usize>(&mut self, bytes: &[u8; N], len: usize) {
        let end = self.bytes.len() + len;
        self.put(bytes);
        self.bytes.truncate(end);
    }

    #[inline(always)]
    pub(super) fn keyword(&mut self, keyword: &Keyword) {
        self.put_padded(&keyword.bytes, keyword.len.into());
    }

    #[inline]
    pub(super) fn signed(&mut self, number: i64) {
        self.put_if(number < 0, "-");
        self.number(number.unsigned_abs());
    }

    pub(super) fn quoted(&mut self, bytes: &[u8]) {
        write_quoted(bytes, &mut self.bytes);
    }

    pub(super) fn ident(&mut self, sigil: u8, name: &Ident) {
        self.bytes.push(sigil);
        match name {
            Ident::Named(name) => write_name(name, &mut self.bytes),
            Ident::Numbered(number) => self.number(*number),
        }
    }

    #[inline(always)]
    pub(super) fn ty(&mut self, module: &Module, ty: Type) {
        match common_type(ty) {
            Some((spelling, len)) => self.put_padded(spelling, len),
            None => self.rarer_type(module, ty),
        }
    }

    #[inline(never)]
    fn rarer_type(&mut self, module: &Module, ty: Type) {
        match ty {
            Type::VOID => self.put("void"),
            _ => self.put(&*module.types().spelling(ty)),
        }
    }

    /// Appends `ty` and a space if it is one of the most frequent, and returns their length.
    #[inline(always)]
    pub(super) fn common_type_and_space(&mut self, ty: Type) -> usize {
        let Some((spelling, len)) = common_type(ty) else { return 0 };
        self.put_padded(spelling, len + 1);
        len + 1
    }

    /// Appends each item, with commas between them.
    #[inline]
    pub(super) fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut put: impl FnMut(&mut Self, T),
    ) {
        for (position, item) in items.into_iter().enumerate() {
            self.put_if(position > 0, ", ");
            put(self, item);
        }
    }

    /// Makes a hole of everything from `start` on.
    pub(super) fn hole_since(&mut self, start: usize, filler: Filler) {
        self.holes.push(Hole { span: start..self.bytes.len(), filler });
    }

    /// The bytes as a string. Any that are not UTF-8 are inside quotes, where an escape means the same.
    pub(crate) fn string(bytes: Vec<u8>) -> String {
        String::from_utf8(bytes).unwrap_or_else(|error| {
            let mut text = String::new();
            for chunk in error.as_bytes().utf8_chunks() {
                text.push_str(chunk.valid());
                text.extend(chunk.invalid().iter().map(|byte| format!("\\{byte:02X}")));
            }
            text
        })
    }
}

/// The spelling of `ptr` or of an integer of up to 64 bits, padded with spaces, and its length.
#[inline(always)]
fn common_type(ty: Type) -> Option<(&'static [u8; 4], usize)> {
    // A table has no branch to mispredict. A pointer takes the place of the width zero.
    static BY_WIDTH: [([u8; 4], u8); 65] = {
        let (mut table, mut width) = ([(*b"ptr ", 3); 65], 1);
        while width < table.len() {
            let [tens, ones] = [b'0' + width as u8 / 10, b'0' + width as u8 % 10];
            table[width] = if width < 10 {
                ([b'i', ones, b' ', b' '], 2)
            } else {
                ([b'i', tens, ones, b' '], 3)
            };
            width += 1;
        }
        table
    };
    let width = if ty == Type::PTR { 0 } else { ty.int_width().unwrap_or(u32::MAX) };
    BY_WIDTH.get(width as usize).map(|(spelling, len)| (spelling, usize::from(*len)))
}
