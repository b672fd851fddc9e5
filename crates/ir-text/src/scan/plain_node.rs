//! A quick check of metadata that is written exactly as LLVM prints it, as nearly all of it is.
//!
//! Such a line can be copied to the output as it stands. This accepts a subset of the grammar in
//! `parse::metadata`, which gets every other line and reports every fault.

use crate::cursor::{Class, digits, find, window};
use crate::indexed_text::NodeState;
use crate::limits::MAX_METADATA_NUMBER;
use crate::parse::is_node_name;
use crate::tables::NumberMap;

pub(super) struct PlainNode {
    pub(super) number: u32,
    /// The offset after ` = `.
    pub(super) body: usize,
    pub(super) end: usize,
}

/// Checks the definition whose `!` is at `start`, and notes the nodes that it uses.
#[inline(always)]
pub(super) fn check(
    text: &[u8],
    start: usize,
    nodes: &mut NumberMap<NodeState>,
) -> Option<PlainNode> {
    let mut line = Line { text, at: start + 1, nodes };
    let number = line.node_number()?;
    line.pass(b" = ")?;
    let body = line.at;
    line.pass(b"distinct ");
    let name = line.at;
    if line.pass(b"!{").is_some() {
        line.list(b"}", Line::operand)?;
    } else if line.usual_location().is_none() {
        line.at = name;
        line.pass(b"!")?;
        line.word().filter(|&name| {
            is_node_name(name) && !matches!(name, b"DIExpression" | b"DIArgList")
        })?;
        line.pass(b"(")?;
        line.list(b")", Line::field)?;
    }
    Some(PlainNode { number, body, end: line.at })
}

struct Line<'a, 'n> {
    text: &'a [u8],
    at: usize,
    nodes: &'n mut NumberMap<NodeState>,
}

impl<'a> Line<'a, '_> {
    #[inline(always)]
    fn pass<const N: usize>(&mut self, expected: &[u8; N]) -> Option<()> {
        (window(self.text, self.at)? == expected).then(|| self.at += N)
    }

    #[inline(always)]
    fn list(&mut self, close: &[u8; 1], element: impl Fn(&mut Self) -> Option<()>) -> Option<()> {
        if self.pass(close).is_some() {
            return Some(());
        }
        loop {
            element(self)?;
            if self.pass(b", ").is_none() {
                return self.pass(close);
            }
        }
    }

    #[inline(always)]
    fn word(&mut self) -> Option<&'a [u8]> {
        let start = self.at;
        self.at = Class::Word.run_end(self.text, start);
        self.text.get(start..self.at).filter(|word| !word.is_empty())
    }

    #[inline(always)]
    fn node_number(&mut self) -> Option<u32> {
        let number;
        (number, self.at) = digits(self.text, self.at)?;
        (number <= MAX_METADATA_NUMBER.into()).then_some(number as u32)
    }

    /// The rest of `!7`.
    #[inline(always)]
    fn reference(&mut self) -> Option<()> {
        let (start, number) = (self.at - 1, self.node_number()?);
        self.nodes.entry(number).note_use(start);
        Some(())
    }

    #[inline(always)]
    fn string(&mut self) -> Option<()> {
        self.at += 1 + find(self.text.get(self.at + 1..)?, |byte| byte == b'"');
        self.pass(b"\"")
    }

    /// Passes a short number. Its length is predictable, so a loop is quicker than [`digits`].
    #[inline(always)]
    fn number(&mut self) -> Option<()> {
        let length =
            window::<12>(self.text, self.at)?.iter().position(|it| !it.is_ascii_digit())?;
        (length > 0).then(|| self.at += length)
    }

    /// Most lines of debug information are like this.
    #[inline(always)]
    fn usual_location(&mut self) -> Option<()> {
        self.pass(b"!DILocation(line: ")?;
        self.number()?;
        if self.pass(b", column: ").is_some() {
            self.number()?;
        }
        self.pass(b", scope: !")?;
        self.reference()?;
        if self.pass(b", inlinedAt: !").is_some() {
            self.reference()?;
        }
        if self.pass(b", atomGroup: ").is_some() {
            self.number()?;
            self.pass(b", atomRank: ")?;
            self.number()?;
        }
        self.pass(b")")
    }

    #[inline(always)]
    fn operand(&mut self) -> Option<()> {
        if self.pass(b"!").is_some() {
            return if self.text.get(self.at) == Some(&b'"') {
                self.string()
            } else {
                self.reference()
            };
        } else if self.pass(b"null").is_some() {
            return Some(());
        }
        self.pass(b"i64 ").or_else(|| self.pass(b"i32 "))?;
        self.pass(b"-");
        digits(self.text, self.at).map(|(_, end)| self.at = end)
    }

    #[inline(always)]
    fn field(&mut self) -> Option<()> {
        self.word()?;
        self.pass(b": ")?;
        match *self.text.get(self.at)? {
            b'!' => self.pass(b"!").and_then(|()| self.reference()),
            b'"' => self.string(),
            b'0'..=b'9' => self.word().map(drop),
            // Unlike `i32` or `ptr`, no word that starts with a capital is a type.
            b'A'..=b'Z' => loop {
                self.word()?;
                if self.pass(b" | ").is_none() {
                    break Some(());
                }
            },
            _ => self.word().filter(|&word| matches!(word, b"true" | b"false" | b"null")).map(drop),
        }
    }
}
