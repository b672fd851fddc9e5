//! The names of globals, struct types and address-taken blocks, and how any name is quoted.

use std::fmt;

/// A name without its sigil.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ident {
    /// `@main` or `@"any bytes"`, with escapes decoded.
    Named(Box<[u8]>),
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
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_')
}

/// Appends `name`, in quotes where LLVM would use them. It reads a bare `$` but never writes one.
#[inline]
pub fn write_name(name: &[u8], out: &mut Vec<u8>) {
    let starts_well = name.first().is_some_and(|first| !first.is_ascii_digit());
    if starts_well
        && name.iter().fold(true, |plain, &byte| plain & is_name_byte(byte) & (byte != b'$'))
    {
        out.extend_from_slice(name);
    } else {
        write_quoted(name, out);
    }
}

/// Appends `bytes` as a string literal, which is ASCII whatever they are.
pub fn write_quoted(bytes: &[u8], out: &mut Vec<u8>) {
    const HEX: &[u8; 16] = b"0123456789ABCDEF";
    out.push(b'"');
    for &byte in bytes {
        if matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\' {
            out.push(byte);
        } else {
            out.extend([b'\\', HEX[usize::from(byte >> 4)], HEX[usize::from(byte & 15)]]);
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
