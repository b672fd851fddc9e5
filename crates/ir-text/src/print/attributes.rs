//! Attributes. A set that has not changed is printed as the input spelled it.

use gyre_ir::{
    Attribute, AttributeArgument, AttributeSet, Attributes, Captured, Captures, MemoryEffects,
    ModRef, Module, Type,
};

use super::text::{Filler, Text};
use crate::parse::{ACCESSES, CAPTURED, FLOAT_CLASSES};

/// Where a set is printed, which decides how an alignment is spelled.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Setting {
    InPlace,
    Group,
}

impl Text {
    /// Appends a space and the attributes of a result or parameter, unless there are none.
    #[inline]
    pub(super) fn attributes(&mut self, module: &Module, attributes: Attributes) {
        if attributes != Attributes::NONE {
            let set = module.attributes(attributes);
            match set.spelling() {
                Some(spelling) => self.put_spaced(spelling),
                None => self.entries(module, set, Setting::InPlace),
            }
        }
    }

    /// [`Self::attributes`] for those of a function or call, where a new set becomes a group.
    #[inline]
    pub(super) fn function_attributes(&mut self, module: &Module, attributes: Attributes) {
        if attributes != Attributes::NONE {
            match module.attributes(attributes).spelling() {
                Some(spelling) => self.put_spaced(spelling),
                None => {
                    self.put(" #");
                    self.hole_since(self.bytes.len(), Filler::Group(attributes));
                }
            }
        }
    }

    /// `attributes #0 = { ... }`
    pub(super) fn attribute_group(&mut self, module: &Module, number: u64, set: Attributes) {
        self.number_after("attributes #", number);
        self.put(" = {");
        self.entries(module, module.attributes(set), Setting::Group);
        self.put(" }\n");
    }

    fn entries(&mut self, module: &Module, set: &AttributeSet, setting: Setting) {
        for (attribute, argument) in set.keywords() {
            self.put_spaced(attribute.keyword().as_bytes());
            match argument {
                AttributeArgument::None => {}
                AttributeArgument::Text(text) => self.put(text),
                AttributeArgument::Align(align) if setting == Setting::Group => {
                    self.number_after("=", align.bytes())
                }
                AttributeArgument::Align(align) if *attribute == Attribute::Align => {
                    self.number_after(" ", align.bytes())
                }
                _ => self.attribute_argument(module, argument),
            }
        }
        for (key, value) in set.strings() {
            self.put(" ");
            self.quoted(key);
            if !value.is_empty() {
                self.put("=");
                self.quoted(value);
            }
        }
    }

    fn attribute_argument(&mut self, module: &Module, argument: &AttributeArgument) {
        self.put("(");
        match argument {
            AttributeArgument::None | AttributeArgument::Text(_) => {}
            AttributeArgument::Align(align) => self.number(align.bytes()),
            AttributeArgument::Bytes(bytes) => self.number(*bytes),
            AttributeArgument::Type(ty) => self.ty(module, *ty),
            AttributeArgument::Memory(memory) => self.put(memory_text(*memory)),
            AttributeArgument::Captures(captures) => self.put(captures_text(*captures)),
            AttributeArgument::Range(start, end) => {
                self.ty(module, Type::int(start.width()));
                // The bounds are numbers even for `i1`.
                let [start, end] = [start, end].map(|it| it.to_big(gyre_ir::Signedness::Signed));
                self.put(format!(" {start}, {end}"));
            }
            AttributeArgument::FloatClasses(classes) => {
                self.put(names_of(*classes, FLOAT_CLASSES).join(" "));
            }
            AttributeArgument::ByteRanges(ranges) => {
                self.list(ranges, |out, (start, end)| out.put(format!("({start}, {end})")));
            }
        }
        self.put(")");
    }
}

/// The first rows of `table` that together have exactly these bits.
fn names_of(
    mut bits: u16,
    table: impl IntoIterator<Item = (&'static str, u16)>,
) -> Vec<&'static str> {
    let mut names = Vec::new();
    for (name, row) in table {
        if bits & row == row {
            bits &= !row;
            names.push(name);
        }
    }
    names
}

fn captures_text(captures: Captures) -> String {
    let words = |captured: Captured| match captured.bits() {
        0 => "none".to_owned(),
        bits => names_of(bits.into(), CAPTURED.map(|row| (row.0, row.1.bits().into()))).join(", "),
    };
    match (captures.other, captures.result) {
        (other, result) if other == result => words(other),
        (other, result) if other.is_empty() => format!("ret: {}", words(result)),
        (other, result) => format!("{}, ret: {}", words(other), words(result)),
    }
}

fn memory_text(memory: MemoryEffects) -> String {
    let word = |access: ModRef| ACCESSES.iter().find(|row| row.1 == access).map_or("", |row| row.0);
    let mut parts = Vec::new();
    if !memory.other.is_empty() || memory.overall().is_empty() {
        parts.push(word(memory.other).to_owned());
    }
    // A target's own state counts as inaccessible memory.
    let target = memory.other | memory.inaccessible;
    for (place, access) in [
        ("argmem", memory.arguments),
        ("inaccessiblemem", memory.inaccessible),
        ("target_mem0", target),
        ("target_mem1", target),
    ] {
        if access != memory.other {
            parts.push(format!("{place}: {}", word(access)));
        }
    }
    parts.join(", ")
}
