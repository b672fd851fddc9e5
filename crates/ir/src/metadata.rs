//! Metadata. Nodes from the input stay text until a pass asks for one.

use std::num::NonZeroU32;

use crate::entity::Entity;
use crate::{Constant, DebugLocation, Int, Symbol};

/// A reference to metadata. Read the node with [`Function::node`](crate::Function::node).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Md(NonZeroU32);

/// Where the metadata behind an [`Md`] is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MdOrigin {
    /// In the module, as `!N`.
    Numbered(u32),
    /// Written in place, such as `!DIExpression()` or `!"text"`. The symbol is all of that text.
    Inline(Symbol),
    /// In one function's [`fresh_nodes`](crate::Function::fresh_nodes). It is numbered on output.
    Fresh(usize),
}

impl Md {
    /// The greatest `N` in `!N`.
    pub const MAX_NUMBER: u32 = (1 << 30) - 1;

    /// Packs a reference. Panics if its number is above [`Self::MAX_NUMBER`].
    #[inline]
    pub fn new(origin: MdOrigin) -> Self {
        let (index, tag) = match origin {
            MdOrigin::Numbered(number) => (number as usize, 1),
            MdOrigin::Inline(symbol) => (symbol.index(), 2),
            MdOrigin::Fresh(index) => (index, 3),
        };
        assert!(index <= Self::MAX_NUMBER as usize);
        Self(NonZeroU32::new((index as u32) << 2 | tag).expect("the tag is not zero"))
    }

    /// Where the metadata is kept.
    #[inline]
    pub fn origin(self) -> MdOrigin {
        let index = self.0.get() >> 2;
        match self.0.get() & 3 {
            1 => MdOrigin::Numbered(index),
            2 => MdOrigin::Inline(Symbol::from_index(index as usize)),
            _ => MdOrigin::Fresh(index as usize),
        }
    }
}

/// A decoded node.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MdNode {
    /// `!{...}`
    Tuple {
        /// Whether it differs from every other node, whatever its operands.
        distinct: bool,
        /// Its operands.
        operands: Vec<MdOperand>,
    },
    /// `!DILocation(line: 3, scope: !4)`
    Location(DebugLocation),
    /// `!DIFile(filename: "a.c")` and its like.
    Specialized {
        /// Whether it differs from every other node, whatever its fields.
        distinct: bool,
        /// The name after the `!`.
        name: Box<str>,
        /// Each field's label and value. The label is empty where there is none.
        fields: Vec<(Box<str>, MdOperand)>,
    },
}

impl MdNode {
    /// The operands of a tuple; nothing for a specialized node.
    pub fn operands(&self) -> &[MdOperand] {
        match self {
            Self::Tuple { operands, .. } => operands,
            Self::Location(_) | Self::Specialized { .. } => &[],
        }
    }

    /// The string that a tuple starts with, such as `branch_weights`.
    pub fn tag(&self) -> Option<&[u8]> {
        match self.operands().first()? {
            MdOperand::String(tag) => Some(tag),
            _ => None,
        }
    }

    /// What it says, if it is a `DILocation`.
    pub fn as_location(&self) -> Option<DebugLocation> {
        match self {
            Self::Location(location) => Some(*location),
            _ => None,
        }
    }

    /// A field of a specialized node.
    pub fn field(&self, label: &str) -> Option<&MdOperand> {
        let Self::Specialized { fields, .. } = self else { return None };
        fields.iter().find(|field| *field.0 == *label).map(|field| &field.1)
    }
}

/// An operand or field of a node.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MdOperand {
    /// `null`
    Null,
    /// Another node.
    Node(Md),
    /// `!"text"` in a tuple, or `"text"` in a field.
    String(Box<[u8]>),
    /// `i32 1`
    Constant(Constant),
    /// The text of any other field: a number, a keyword, or flags joined by `|`.
    Literal(Box<str>),
}

impl MdOperand {
    /// The node that it refers to.
    pub fn as_node(&self) -> Option<Md> {
        match self {
            Self::Node(node) => Some(*node),
            _ => None,
        }
    }

    /// The value of an integer constant.
    pub fn as_int(&self) -> Option<&Int> {
        match self {
            Self::Constant(constant) => constant.as_int(),
            _ => None,
        }
    }
}

/// Metadata on an instruction, other than its `!dbg` location.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attachment {
    /// The name after the `!`.
    pub kind: MdKind,
    /// The node.
    pub node: Md,
}

macro_rules! kinds {
    ($($variant:ident = $name:literal,)*) => {
        /// The kind of an [`Attachment`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum MdKind {
            $(#[doc = concat!("`!", $name, "`")] $variant,)*
            /// Any other kind, as it is spelled.
            Other(Symbol),
        }

        impl crate::Module {
            /// The kind of attachment that has this name.
            #[inline]
            pub fn md_kind(&self, name: &[u8]) -> MdKind {
                $(if name == $name.as_bytes() { return MdKind::$variant; })*
                MdKind::Other(self.symbol(name))
            }

            /// The name of a kind of attachment.
            #[inline]
            pub fn md_kind_name(&self, kind: MdKind) -> &[u8] {
                match kind {
                    $(MdKind::$variant => $name.as_bytes(),)*
                    MdKind::Other(symbol) => self.symbol_text(symbol),
                }
            }
        }
    };
}

kinds! {
    Tbaa = "tbaa",
    Dbg = "dbg",
    Loop = "llvm.loop",
    Prof = "prof",
    Range = "range",
    NonNull = "nonnull",
    NoUndef = "noundef",
    Align = "align",
    AliasScope = "alias.scope",
    NoAlias = "noalias",
    InvariantLoad = "invariant.load",
    Dereferenceable = "dereferenceable",
    DereferenceableOrNull = "dereferenceable_or_null",
    AccessGroup = "llvm.access.group",
    ParallelLoopAccess = "llvm.mem.parallel_loop_access",
    AssignId = "DIAssignID",
    TbaaStruct = "tbaa.struct",
    Unpredictable = "unpredictable",
    FpMath = "fpmath",
    AbsoluteSymbol = "absolute_symbol",
}
