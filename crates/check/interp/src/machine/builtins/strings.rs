//! The functions of `string.h` that search, compare and copy.

use gyre_ir::{Intrinsic, Op, Type};

use super::names::Library;
use crate::datum::low_word;
use crate::machine::Machine;
use crate::machine::access::size_operand;
use crate::{Datum, End, Pointer, Undefined};

impl Machine<'_> {
    /// `None` if the call does not have the function's usual type.
    pub(super) fn string_function(
        &mut self,
        which: Library,
        arguments: &[Datum],
    ) -> Result<Option<Datum>, End> {
        use Library::*;
        let ty = self.result_type();
        let Some((&Datum::Pointer(start), rest)) = arguments.split_first() else { return Ok(None) };
        let found = |position: Option<usize>| {
            Datum::Pointer(position.map_or(Pointer::NULL, |it| start.plus(it as u64)))
        };
        Ok(Some(match (which, rest) {
            (StrLen, []) | (StrNLen, [_]) if ty.is_int() => {
                let limit = rest.first().map_or(Ok(u64::MAX), size_operand)?;
                let length = self.bytes_before(start, 0, limit)?.len();
                self.integer_result(length as i64)?
            }
            (StrCmp, &[Datum::Pointer(other)]) if ty.is_int() => {
                self.compare(start, other, u64::MAX, true)?
            }
            (StrNCmp | MemCmp, [Datum::Pointer(other), size]) if ty.is_int() => {
                self.compare(start, *other, size_operand(size)?, which == StrNCmp)?
            }
            (StrSpn | StrCSpn, &[Datum::Pointer(set)]) if ty.is_int() => {
                let (text, set) = (self.string(start)?, self.string(set)?);
                let span = text.iter().take_while(|byte| set.contains(byte) == (which == StrSpn));
                self.integer_result(span.count() as i64)?
            }
            _ if !ty.is_pointer() => return Ok(None),
            (StrPBrk, &[Datum::Pointer(set)]) => {
                let (text, set) = (self.string(start)?, self.string(set)?);
                found(text.iter().position(|byte| set.contains(byte)))
            }
            (StrStr, &[Datum::Pointer(part)]) => {
                let (text, part) = (self.string(start)?, self.string(part)?);
                found((0..=text.len()).find(|&position| text[position..].starts_with(&part)))
            }
            (StrCat, [from @ Datum::Pointer(source)]) => {
                let (end, length) = (self.string(start)?.len(), self.string(*source)?.len());
                self.transfer(Intrinsic::MemCpy, &found(Some(end)), from, length as u64 + 1)?;
                found(Some(0))
            }
            (MemChr, [Datum::Bits(byte), size]) => {
                let size = size_operand(size)?;
                let position = self.bytes_before(start, low_word(byte) as u8, size)?.len();
                found(Some(position).filter(|&it| (it as u64) < size))
            }
            (StrChr | StrRChr, [Datum::Bits(byte)]) => {
                let (text, byte) = (self.string(start)?, low_word(byte) as u8);
                let mut positions = text.iter().chain(&[0]).enumerate().filter(|it| *it.1 == byte);
                found(
                    if which == StrChr { positions.next() } else { positions.last() }
                        .map(|it| it.0),
                )
            }
            (StrCpy | StpCpy, [from @ Datum::Pointer(source)]) => {
                let length = self.string(*source)?.len();
                self.transfer(Intrinsic::MemCpy, &arguments[0], from, length as u64 + 1)?;
                found(Some(if which == StpCpy { length } else { 0 }))
            }
            (StrNCpy, [from @ Datum::Pointer(source), size]) => {
                let size = size_operand(size)?;
                let length = self.bytes_before(*source, 0, size)?.len();
                self.transfer(Intrinsic::MemCpy, &arguments[0], from, length as u64)?;
                let zero = Datum::Bits(gyre_ir::Int::zero(8));
                self.transfer(
                    Intrinsic::MemSet,
                    &found(Some(length)),
                    &zero,
                    size - length as u64,
                )?;
                found(Some(0))
            }
            _ => return Ok(None),
        }))
    }

    /// The C string at `start`, without its terminator.
    pub(super) fn string(&mut self, start: Pointer) -> Result<Vec<u8>, End> {
        self.bytes_before(start, 0, u64::MAX)
    }

    /// The bytes at `start` before the first `end`, but at most `limit`.
    fn bytes_before(&mut self, start: Pointer, end: u8, limit: u64) -> Result<Vec<u8>, End> {
        let mut bytes = Vec::new();
        for offset in 0..limit {
            match self.byte(start.plus(offset))? {
                byte if byte == end => break,
                byte => bytes.push(byte),
            }
        }
        Ok(bytes)
    }

    pub(super) fn byte(&mut self, address: Pointer) -> Result<u8, End> {
        self.spend(1)?;
        let byte = self.load(Type::I8, 1, &Datum::Pointer(address))?;
        Ok(low_word(byte.as_int().ok_or(Undefined::Branch)?) as u8)
    }

    /// `memcmp` must be able to read every byte, and `strncmp` only those up to a terminator.
    fn compare(
        &mut self,
        left: Pointer,
        right: Pointer,
        limit: u64,
        are_strings: bool,
    ) -> Result<Datum, End> {
        let mut order = std::cmp::Ordering::Equal;
        for offset in 0..limit {
            let (left, right) = (self.byte(left.plus(offset))?, self.byte(right.plus(offset))?);
            order = order.then(left.cmp(&right));
            if are_strings && (order.is_ne() || left == 0) {
                break;
            }
        }
        // Only the sign is specified, so the result is the one right one only where it is compared.
        let (function, inst) = self.position();
        if order.is_ne()
            && !function.users(inst.value()).all(|it| matches!(function.op(it), Op::ICmp(_)))
        {
            self.is_nondeterministic.set(true);
        }
        Ok(self.integer_result(order as i64)?)
    }
}
