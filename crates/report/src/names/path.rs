//! Spells a part of a variable by the types in the debug information: `m->width`, `values.len()`.

use gyre_ir::{Function, Md, MdOperand};

use crate::position::{field, link};
use crate::symbol::printable;

/// How many typedefs, members or namespaces deep a type is followed, since it may be a cycle.
const DEEPEST: usize = 16;
/// The tags of types that only qualify or rename another.
const ALIASES: [&str; 4] =
    ["DW_TAG_typedef", "DW_TAG_const_type", "DW_TAG_volatile_type", "DW_TAG_restrict_type"];
/// The namespaces of the standard libraries, whose fields no user has seen.
const STANDARD: [&str; 4] = ["core", "alloc", "std", "__gnu_cxx"];
/// How the names of their sequences start, the field that holds the length, and how a user gets that.
const LENGTHS: [(&str, &str, &str); 6] = [
    ("&", "length", "len()"),
    ("Vec<", "len", "len()"),
    ("String", "len", "len()"),
    ("basic_string_view<", "_M_len", "size()"),
    ("basic_string<", "_M_string_length", "size()"),
    ("span<", "_M_extent_value", "size()"),
];

/// An expression of the source.
pub(super) struct Path {
    pub(super) text: String,
    ty: Option<Md>,
    /// Whether it is the very thing that was asked for, and not just something that holds it.
    pub(super) is_exact: bool,
}

/// A field or base class, and an offset in bits from its start.
struct Member {
    name: Option<String>,
    ty: Md,
    offset: u64,
}

impl Path {
    /// A `DILocalVariable` or a `DIGlobalVariable`.
    pub(super) fn of_variable(function: &Function, variable: Md) -> Option<Self> {
        let text = printable(&field(function, variable, "name")?);
        Some(Self { text, ty: link(function, variable, "type"), is_exact: true })
    }

    /// The scalar that starts `offset` bits into it.
    pub(super) fn part(self, function: &Function, offset: u64) -> Self {
        self.descend(function, offset, ".")
    }

    /// The scalar that starts `offset` bits into what it points to.
    pub(super) fn pointee(self, function: &Function, offset: u64) -> Self {
        let pointer = self.ty.filter(|_| self.is_exact).map(|it| unqualified(function, it));
        let Some((pointer, ty)) =
            pointer.zip(pointer.and_then(|it| link(function, it, "baseType")))
        else {
            return Self { is_exact: false, ..self };
        };
        let is_reference = tag(function, pointer) != "DW_TAG_pointer_type";
        // Rust names its pointer types, and reaches their fields with a dot.
        let has_dot = is_reference || field(function, pointer, "name").is_some();
        let is_scalar = link(function, unqualified(function, ty), "elements").is_none();
        let (text, joint) = match &*self.text {
            text if is_scalar && !is_reference => (format!("*{text}"), ""),
            "this" => (String::new(), ""),
            _ => (self.text, if has_dot { "." } else { "->" }),
        };
        Self { text, ty: Some(ty), is_exact: true }.descend(function, offset, joint)
    }

    fn descend(mut self, function: &Function, mut offset: u64, mut joint: &str) -> Self {
        for _ in 0..DEEPEST {
            let Some(ty) = self.ty.map(|it| unqualified(function, it)) else { break };
            let is_scalar = link(function, ty, "elements").is_none()
                || tag(function, ty) == "DW_TAG_enumeration_type";
            if is_scalar {
                return Self { is_exact: offset == 0, ..self };
            } else if is_standard(function, ty) {
                let Some(length) = length_at(function, ty, offset) else { break };
                return Self { text: self.text + joint + length, ty: None, is_exact: true };
            }
            let Some(member) = member_at(function, ty, offset) else { break };
            if let Some(name) = member.name {
                // Rust calls the fields of a tuple `__0`, `__1` and so on.
                let number = name.strip_prefix("__").filter(|it| it.parse::<u32>().is_ok());
                self.text = self.text + joint + &printable(number.unwrap_or(&name));
                joint = ".";
            }
            (self.ty, offset) = (Some(member.ty), member.offset);
        }
        Self { is_exact: false, ..self }
    }
}

fn tag(function: &Function, node: Md) -> String {
    field(function, node, "tag").unwrap_or_default()
}

fn number(function: &Function, node: Md, label: &str) -> Option<u64> {
    field(function, node, label)?.parse().ok()
}

fn unqualified(function: &Function, ty: Md) -> Md {
    let inner = |&ty: &Md| {
        link(function, ty, "baseType").filter(|_| ALIASES.contains(&&*tag(function, ty)))
    };
    std::iter::successors(Some(ty), inner).take(DEEPEST).last().unwrap_or(ty)
}

/// Whether a composite type is a slice of Rust's, or one of a standard library's.
fn is_standard(function: &Function, ty: Md) -> bool {
    let scopes = std::iter::successors(Some(ty), |&it| link(function, it, "scope"));
    let outermost = scopes.take(DEEPEST).last().and_then(|it| field(function, it, "name"));
    outermost.is_some_and(|name| name.starts_with(['&', '*']) || STANDARD.contains(&&*name))
}

/// The method that gives what a standard type holds at `offset`, if that is its length.
fn length_at(function: &Function, ty: Md, offset: u64) -> Option<&'static str> {
    let name = field(function, ty, "name")?;
    let &(_, length, method) = LENGTHS.iter().find(|it| name.starts_with(it.0))?;
    let inner = |it: &Member| member_at(function, unqualified(function, it.ty), it.offset);
    let leaf =
        std::iter::successors(member_at(function, ty, offset), inner).take(DEEPEST).last()?;
    (leaf.offset == 0 && leaf.name? == length).then_some(method)
}

/// Of members that overlap, such as an empty base class and the first field, the last is taken.
fn member_at(function: &Function, ty: Md, offset: u64) -> Option<Member> {
    if !matches!(&*tag(function, ty), "DW_TAG_structure_type" | "DW_TAG_class_type") {
        return None;
    }
    let elements = function.node(link(function, ty, "elements")?)?;
    elements.operands().iter().rev().filter_map(MdOperand::as_node).find_map(|member| {
        let ty = link(function, member, "baseType")?;
        let size = match &*tag(function, member) {
            "DW_TAG_member" => number(function, member, "size")?,
            "DW_TAG_inheritance" => number(function, unqualified(function, ty), "size")?,
            _ => return None,
        };
        let offset = offset.checked_sub(number(function, member, "offset").unwrap_or(0))?;
        (offset < size).then(|| Member { name: field(function, member, "name"), ty, offset })
    })
}
