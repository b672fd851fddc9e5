//! The names of globals, struct types and address-taken blocks, and how any name is quoted.

use std::fmt;
use std::sync::Arc;

/// A name without its sigil.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ident {
    /// `@main` or `@"any bytes"`, with escapes decoded.
    Named(Arc<[u8]>),
    /// `@7`, which is not `@"7"`.
    Numbered(u32),
}

impl Ident {
    /// The name's bytes, unless it is a number.
    #[inline]
    pub fn as_bytes(&self) -> Option<&[u8]> {
        match self {
            Self::Named(name) => Some(name),
            Self::Numbered(_) => None,
        }
    }
}

impl From<&str> for Ident {
    fn from(name: &str) -> Self {
        Self::Named(name.as_bytes().into())
    }
}

/// Writes the name as assembly does, quoted if need be.
impl fmt::Display for Ident {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(name) => {
                let mut text = Vec::new();
                write_name(name, &mut text);
                f.write_str(&String::from_utf8_lossy(&text))
            }
            Self::Numbered(number) => write!(f, "{number}"),
        }
    }
}

/// Whether `byte` may stand in a name without quotes.
#[inline]
pub const fn is_name_byte(byte: u8) -> bool {
    // With no branch, a loop can test many bytes at once.
    let (is_letter, is_digit) = ((byte | 32).wrapping_sub(b'a') < 26, byte.wrapping_sub(b'0') < 10);
    is_letter | is_digit | (byte == b'-') | (byte == b'.') | (byte == b'$') | (byte == b'_')
}

/// Appends `name`, in quotes where LLVM would use them. It reads a bare `$` but never writes one.
#[inline]
pub fn write_name(name: &[u8], out: &mut Vec<u8>) {
    let starts_well = name.first().is_some_and(|first| !first.is_ascii_digit());
    if starts_well && has_only_bare_bytes(name) {
        out.extend_from_slice(name);
    } else {
        write_quoted(name, out);
    }
}

#[inline]
fn has_only_bare_bytes(name: &[u8]) -> bool {
    const fn is_bare(byte: u8) -> bool {
        is_name_byte(byte) & (byte != b'$')
    }
    static IS_BARE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0);
        while byte < table.len() {
            table[byte] = is_bare(byte as u8);
            byte += 1;
        }
        table
    };
    // A long name is tested sixteen bytes at a time. The last chunk may overlap the one before.
    let all_bare = |chunk: &[u8; 16]| chunk.iter().fold(true, |all, &byte| all & is_bare(byte));
    match name.last_chunk() {
        Some(last) => all_bare(last) && name.as_chunks().0.iter().all(all_bare),
        None => name.iter().all(|&byte| IS_BARE[usize::from(byte)]),
    }
}

/// Appends `bytes` as a string literal, which is ASCII whatever they are.
pub fn write_quoted(bytes: &[u8], out: &mut Vec<u8>) {
    const HEX: &[u8; 16] = b"0123456789ABCDEF";
    out.push(b'"');
    let is_itself = |byte: u8| matches!(byte, b' '..=b'~') & (byte != b'"') & (byte != b'\\');
    if bytes.iter().fold(true, |all, &byte| all & is_itself(byte)) {
        out.extend_from_slice(bytes);
    } else {
        for &byte in bytes {
            if is_itself(byte) {
                out.push(byte);
            } else {
                out.extend([b'\\', HEX[usize::from(byte >> 4)], HEX[usize::from(byte & 15)]]);
            }
        }
    }
    out.push(b'"');
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_only_what_needs_it() {
        assert_eq!(Ident::from("for.body").to_string(), "for.body");
        assert_eq!(Ident::from("a$b").to_string(), "\"a$b\"");
        assert_eq!(Ident::Numbered(7).to_string(), "7");
        assert_eq!(Ident::from("7").to_string(), "\"7\"");
        assert_eq!(Ident::from("a \"é").to_string(), "\"a \\22\\C3\\A9\"");
    }
}
