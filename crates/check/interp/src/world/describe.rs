//! Values and memory as a report shows them.

use gyre_ir::entity::Entity;

use super::{Origin, World};
use crate::{Datum, Pointer};

/// How many invented values are remembered for a report.
const NOTES: usize = 12;

impl World<'_> {
    /// Remembers that `datum` was invented for the memory at `pointer`.
    pub(crate) fn note(&self, pointer: Pointer, datum: &Datum) {
        let mut notes = self.notes.borrow_mut();
        if notes.len() < NOTES {
            notes.push((pointer, datum.clone()));
        }
    }

    /// The first values that were invented for memory, for a person to read.
    pub(crate) fn describe_memory(&self) -> Vec<String> {
        let describe = |(pointer, datum): &(Pointer, Datum)| {
            format!("[{}] = {}", self.describe(&Datum::Pointer(*pointer)), self.describe(datum))
        };
        self.notes.borrow().iter().map(describe).collect()
    }

    /// A value, with each pointer as the name of an object and an offset.
    pub(crate) fn describe(&self, datum: &Datum) -> String {
        if let Datum::Members(members) = datum {
            let members: Vec<String> = members.iter().map(|it| self.describe(it)).collect();
            return format!("{{{}}}", members.join(", "));
        }
        let target = datum.as_pointer().and_then(|it| Some((it.address, self.target(it)?)));
        let Some((address, id)) = target else { return datum.to_string() };
        let object = self.object(id);
        let name = match &object.origin {
            Origin::Global(name) => format!("@{name}"),
            Origin::Label(name) => format!("label %{name}"),
            Origin::Stack => format!("stack{}", id.index()),
            Origin::Heap => format!("heap{}", id.index()),
            Origin::Invented => format!("object{}", id.index()),
        };
        match address.wrapping_sub(object.base + object.anchor) as i64 {
            0 => name,
            offset => format!("{name}{offset:+}"),
        }
    }
}
