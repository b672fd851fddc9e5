//! Output that may still lack some numbers.

use std::ops::Range;

use gyre_ir::{Ident, Module, Type, write_name, write_quoted};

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

    #[inline]
    pub(super) fn number(&mut self, number: impl Into<u64>) {
        match number.into() {
            digit @ 0..10 => self.bytes.push(b'0' + digit as u8),
            number => self.put(itoa::Buffer::new().format(number)),
        }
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

    pub(super) fn ty(&mut self, module: &Module, ty: Type) {
        match ty {
            Type::PTR => self.put("ptr"),
            Type::I32 => self.put("i32"),
            Type::I64 => self.put("i64"),
            Type::I8 => self.put("i8"),
            Type::I1 => self.put("i1"),
            Type::VOID => self.put("void"),
            _ => self.put(&*module.types().spelling(ty)),
        }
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
