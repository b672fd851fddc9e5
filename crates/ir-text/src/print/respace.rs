//! Copies checked text token by token, spaced as LLVM spaces it.
//!
//! So the output depends on the input's tokens alone. On the way, comments are dropped, typed
//! pointers become `ptr`, and the number in a `blockaddress` becomes a hole.

use gyre_ir::{BinaryOp, CastOp, FloatKind};
use smallvec::SmallVec;

use super::text::{Filler, Text};
use crate::cursor::{Cursor, RawName};
use crate::scan::block_address_operands;

/// `source` with LLVM's spacing.
pub(crate) fn respaced(source: &[u8]) -> Vec<u8> {
    let mut text = Text::default();
    text.respace(source);
    text.bytes
}

/// What is known inside one pair of brackets. Offsets are into the output.
#[derive(Clone, Copy, Default)]
struct Level {
    /// Whether the brackets are those of `!{...}`, which have no space inside.
    is_tuple: bool,
    /// Where the type starts that a `*` would point to.
    pointee: usize,
    /// Where an `addrspace(N)` after that type starts.
    address_space: Option<usize>,
}

impl Text {
    pub(super) fn respace(&mut self, source: &[u8]) {
        let mut cursor = Cursor::new(source, 0);
        let (mut level, mut outer) = (Level::default(), SmallVec::<[Level; 8]>::new());
        let (mut previous, mut is_tight, mut label): (&[u8], _, _) = (b"", true, None);
        while !cursor.is_done() {
            let (at, token) = (cursor.at, cursor.token());
            if !is_tight && !hugs_previous(previous, token, level) {
                self.put(" ");
            }
            let start = self.bytes.len();
            self.put(token);
            is_tight = false;
            match token {
                b"(" | b"[" | b"<" | b"{" => {
                    if token != b"(" {
                        level.pointee = start;
                    }
                    level.address_space.take_if(|_| previous != b"addrspace");
                    outer.push(level);
                    level = Level { is_tuple: previous == b"!", ..Level::default() };
                    is_tight = token != b"{" || level.is_tuple;
                }
                b")" | b"]" | b">" | b"}" => level = outer.pop().unwrap_or_default(),
                b"*" => self.make_opaque(&mut level),
                b"!" => is_tight = true,
                b"=" => is_tight = is_attribute_key(previous),
                b"addrspace" => level.address_space = Some(start),
                b"blockaddress" => label = block_address_operands(cursor),
                _ => (level.pointee, level.address_space) = (start, None),
            }
            if let Some(address) = label.take_if(|address| address.label_at == at)
                && let RawName::Number(number) = address.label
            {
                self.hole_since(start, Filler::Label(address.function.to_ident(), number));
            }
            previous = token;
        }
    }

    /// Replaces the typed pointer that the output ends with.
    fn make_opaque(&mut self, level: &mut Level) {
        self.bytes.pop();
        let (end, opaque) = match level.address_space.take() {
            Some(address_space) => (address_space, "ptr "),
            None => (self.bytes.len(), "ptr"),
        };

        self.bytes.splice(level.pointee..end, opaque.bytes());
    }
}

#[inline]
fn hugs_previous(previous: &[u8], token: &[u8], level: Level) -> bool {
    match token[0] {
        b',' | b')' | b']' | b'>' | b':' | b'*' => true,
        b'}' => level.is_tuple || previous == b"{",
        b'(' => takes_arguments(previous),
        b'"' => previous == b"c",
        b'=' => is_attribute_key(previous),
        _ => false,
    }
}

fn is_attribute_key(token: &[u8]) -> bool {
    matches!(token, [b'"', ..] | b"align" | b"alignstack")
}

/// Whether a `(` follows `token` directly. After a type or an operation, it does not.
fn takes_arguments(token: &[u8]) -> bool {
    match token {
        [b'@' | b'!', ..] => true,
        [b'i', b'0'..=b'9', ..] | b"void" | b"ptr" | b"token" | b"x86_amx" => false,
        b"getelementptr" | b"inbounds" | b"nusw" | b"nuw" | b"nsw" | b"splat" | b"ptrauth" => false,
        b"extractelement" | b"insertelement" | b"shufflevector" => false,
        [b'a'..=b'z', ..] => {
            CastOp::from_keyword(token).is_none()
                && BinaryOp::from_keyword(token).is_none()
                && FloatKind::from_keyword(token).is_none()
        }
        _ => false,
    }
}
