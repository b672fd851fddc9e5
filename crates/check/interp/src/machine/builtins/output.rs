//! The functions of `stdio.h` that optimizers turn into each other, as one kind of event.

use super::Handled;
use super::names::Printer;
use crate::datum::low_word;
use crate::event::{Expected, Request};
use crate::machine::Machine;
use crate::machine::access::size_operand;
use crate::{Action, Datum, End};

impl Machine<'_> {
    /// The functions return different things, so one whose result is used stays unknown.
    pub(super) fn print(&mut self, printer: Printer, arguments: &[Datum]) -> Result<Handled, End> {
        use Datum::{Bits, Pointer};
        use Printer::*;
        let (function, inst) = self.position();
        let (text, stream) = match (printer, arguments) {
            _ if !function.is_unused(inst.value()) => return Ok(Handled::No),
            (Printf, [Pointer(format), rest @ ..]) => (self.format(*format, rest)?, None),
            (FPrintf, [stream, Pointer(format), rest @ ..]) => {
                (self.format(*format, rest)?, Some(stream))
            }
            (Puts, [Pointer(text)]) => (Some([self.string(*text)?, vec![b'\n']].concat()), None),
            (FPuts, [Pointer(text), stream]) => (Some(self.string(*text)?), Some(stream)),
            (PutChar, [Bits(byte)]) => (Some(vec![low_word(byte) as u8]), None),
            (FPutC, [Bits(byte), stream]) => (Some(vec![low_word(byte) as u8]), Some(stream)),
            (FWrite, [Pointer(start), size, count, stream]) => {
                let offsets = 0..size_operand(size)?.saturating_mul(size_operand(count)?);
                let bytes = offsets.map(|offset| self.byte(start.plus(offset)));
                (Some(bytes.collect::<Result<_, _>>()?), Some(stream))
            }
            _ => return Ok(Handled::No),
        };
        match text {
            None => Ok(Handled::No),
            Some(text) if text.is_empty() => Ok(Handled::Result(self.integer_result(0)?)),
            Some(text) => {
                let (action, operands) =
                    (Action::Print(text.into()), stream.into_iter().cloned().collect());
                self.ask(Request::new(action, operands, Expected::Known(self.integer_result(0)?)))?;
                Ok(Handled::Waiting)
            }
        }
    }

    /// What `printf` prints, if the format has no conversions but `%s`, `%c` and `%%`.
    fn format(
        &mut self,
        format: crate::Pointer,
        arguments: &[Datum],
    ) -> Result<Option<Vec<u8>>, End> {
        let (mut format, mut arguments) = (self.string(format)?.into_iter(), arguments.iter());
        let mut text = Vec::new();
        while let Some(byte) = format.next() {
            if byte != b'%' {
                text.push(byte);
                continue;
            }
            match format.next() {
                Some(b'%') => text.push(b'%'),
                conversion => match (conversion, arguments.next()) {
                    (Some(b's'), Some(Datum::Pointer(string))) => {
                        text.extend(self.string(*string)?)
                    }
                    (Some(b'c'), Some(Datum::Bits(byte))) => text.push(low_word(byte) as u8),
                    _ => return Ok(None),
                },
            }
        }
        Ok(Some(text))
    }
}
