//! Calls that differ from an earlier one only in the values of their arguments, as most do.
//!
//! Types, attributes and the callee are most of a call's text. Comparing that text with an earlier
//! call's is much cheaper than reading it, and the same text has the same meaning in every body.

use gyre_ir::entity::Entity;
use gyre_ir::hash::{Map, hash_bytes};
use gyre_ir::{CallSiteId, GlobalId, TailKind, Type, Value};

use super::line::Line;
use super::{BodyReader, Visit};
use crate::cursor::find;

/// How many patterns may share a head, which bounds the cost of a call that matches none.
const MOST_VARIANTS: u8 = 6;
/// How far the end of a head is looked for.
const LONGEST_HEAD: usize = 1024;

#[derive(Default)]
pub(super) struct Repeats {
    /// The position of the newest pattern with each head.
    newest: Map<Head, u32>,
    patterns: Vec<Pattern>,
    /// Those of all patterns, and then those of the call that is being read.
    arguments: Vec<Argument>,
    kept_arguments: usize,
}

/// The hash of a call's text from its calling convention to its callee.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Head(u64);

/// A direct call that has been read. Offsets are into the text.
#[derive(Clone, Copy)]
struct Pattern {
    start: u32,
    end: u32,
    first_argument: u32,
    end_of_arguments: u32,
    call: Direct,
    /// The callee's address, in the last body that needed it.
    address: (Visit, Value),
    /// The previous pattern with the same head, and how many there are.
    older: Option<u32>,
    older_count: u8,
}

/// What a direct call is, apart from its arguments.
#[derive(Clone, Copy)]
pub(super) struct Direct {
    pub(super) tail: Option<TailKind>,
    pub(super) callee: GlobalId,
    pub(super) site: CallSiteId,
    pub(super) result: Type,
}

/// Where the value of an argument stands, and its type.
#[derive(Clone, Copy)]
struct Argument {
    start: u32,
    end: u32,
    ty: Type,
}

/// Remembering.
impl BodyReader<'_, '_> {
    /// Starts on the call that comes next. It has no head unless it may be direct.
    pub(super) fn call_head(&mut self) -> Option<Head> {
        let repeats = &mut self.buffers.repeats;
        repeats.arguments.truncate(repeats.kept_arguments);
        let rest = self.p.text.get(self.p.at..)?;
        let rest = &rest[..rest.len().min(LONGEST_HEAD)];
        let callee = find(rest, |byte| (byte == b'@') | (byte == b'\n'));
        let name = rest[callee..].strip_prefix(b"@")?;
        Some(Head(hash_bytes(&rest[..=callee + find(name, |byte| byte == b'(')])))
    }

    /// Notes that the value of an argument has been passed since `start`.
    #[inline]
    pub(super) fn note_argument(&mut self, start: usize, ty: Type) {
        let argument = Argument { start: start as u32, end: self.p.passed as u32, ty };
        self.buffers.repeats.arguments.push(argument);
    }

    /// Keeps the call that has been passed since `start`, whose operands are in the buffer.
    pub(super) fn remember_call(&mut self, head: Head, start: usize, call: Direct) {
        let (text, repeats) = (self.p.text, &mut self.buffers.repeats);
        let older = repeats.newest.get(&head).copied();
        let older_count = older.map_or(0, |it| repeats.patterns[it as usize].older_count + 1);
        let stands_alone = |it: &Argument| {
            let start = it.start as usize;
            text[start - 1] == b' ' && (it.ty == Type::METADATA) == (text[start] == b'!')
        };
        // What a `musttail` call may look like depends on the function that it is in.
        if older_count == MOST_VARIANTS
            || call.tail == Some(TailKind::MustTail)
            || !repeats.arguments[repeats.kept_arguments..].iter().all(stands_alone)
        {
            return;
        }
        repeats.newest.insert(head, repeats.patterns.len() as u32);
        repeats.patterns.push(Pattern {
            start: start as u32,
            end: self.p.passed as u32,
            first_argument: repeats.kept_arguments as u32,
            end_of_arguments: repeats.arguments.len() as u32,
            call,
            address: (self.buffers.visit, self.buffers.operands[0]),
            older,
            older_count,
        });
        repeats.kept_arguments = repeats.arguments.len();
    }
}

/// Recognizing.
impl BodyReader<'_, '_> {
    /// Reads the operands of the next call into the buffer, if it repeats an earlier one.
    pub(super) fn repeated_call(&mut self, head: Head, tail: Option<TailKind>) -> Option<Direct> {
        let mut position = *self.buffers.repeats.newest.get(&head)? as usize;
        loop {
            let pattern = self.buffers.repeats.patterns[position];
            if pattern.call.tail == tail && self.plainly(|line| line.repeat(&pattern)).is_some() {
                self.buffers.operands[0] = self.callee_address(position);
                return Some(pattern.call);
            }
            self.buffers.operands.clear();
            position = pattern.older? as usize;
        }
    }

    fn callee_address(&mut self, position: usize) -> Value {
        let Pattern { call, address, .. } = &mut self.buffers.repeats.patterns[position];
        if address.0 != self.buffers.visit {
            *address = (self.buffers.visit, self.b.constant(self.p.module.address_of(call.callee)));
        }
        address.1
    }
}

impl Line<'_, '_, '_> {
    /// Leaves room for the callee in the buffer.
    #[inline(always)]
    fn repeat(&mut self, pattern: &Pattern) -> Option<()> {
        self.body.buffers.operands.push(Value::from_index(0));
        let mut compared = pattern.start;
        for position in pattern.first_argument..pattern.end_of_arguments {
            let Argument { start, end, ty } =
                self.body.buffers.repeats.arguments[position as usize];
            self.pass_copy(compared, start)?;
            let value = self.argument(ty)?;
            self.body.buffers.operands.push(value);
            compared = end;
        }
        self.pass_copy(compared, pattern.end)?;
        self.end_of_call()
    }

    #[inline(always)]
    fn pass_copy(&mut self, start: u32, end: u32) -> Option<()> {
        let original = &self.body.p.text[start as usize..end as usize];
        self.rest.strip_prefix(original).map(|rest| self.rest = rest)
    }

    #[inline(always)]
    fn argument(&mut self, ty: Type) -> Option<Value> {
        match self.rest.first_chunk::<4>()? {
            [b'!', ..] if ty == Type::METADATA => self.generally(BodyReader::metadata_argument),
            _ if ty == Type::METADATA => None,
            // Any other word is most likely one more attribute.
            word @ [b'a'..=b'z', ..]
                if !matches!(word, b"null" | b"true" | b"fals" | b"unde" | b"pois") =>
            {
                None
            }
            _ => self.generally(|body| body.value(ty)),
        }
    }

    /// Leaves, unless the last attribute goes on, or another one or a bundle follows.
    #[inline(always)]
    fn end_of_call(&mut self) -> Option<()> {
        self.rest.first().filter(|next| matches!(next, b'\n' | b'\r' | b',' | b' '))?;
        self.leave();
        if let Some(b"call" | b"stor" | b"br l" | b"br i" | b"#dbg") = self.body.p.window() {
            return Some(());
        }
        let (next, p) = (self.body.p.at, &mut self.body.p);
        p.skip_attributes().ok()?;
        (p.at == next && !matches!(p.peek(), b'[' | b'(' | b'=')).then_some(())
    }
}
