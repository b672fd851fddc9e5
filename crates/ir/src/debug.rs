//! Debug records. The older `llvm.dbg.*` calls are read as records too.
//!
//! A record stands in its block like an instruction, as [`Op::Debug`](crate::Op::Debug), so it
//! stays put when its neighbours move. It keeps no value alive: when a value that it names is
//! erased, the record names `poison` instead. Its `DILocation` is its
//! [`location`](crate::Function::location).

use crate::Md;
use crate::keyword::keywords;

crate::entity! {
    /// A [`DebugRecord`] of one function. See [`Function::record`](crate::Function::record).
    pub struct RecordId;
}

keywords! {
    /// The word after the `#`.
    pub enum DebugKind {
        Value = "dbg_value",
        Declare = "dbg_declare",
        DeclareValue = "dbg_declare_value",
        Assign = "dbg_assign",
        Label = "dbg_label",
    }
}

/// Where a record says that a variable is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DebugPlace {
    /// In one operand.
    Operand,
    /// In a `!DIArgList` of all the operands but an assignment's address.
    List,
    /// Nowhere: this node, usually `!{}`, stands instead of an operand.
    Node(Md),
}

/// Everything about a debug record but its operands and location.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DebugRecord {
    /// Which record it is.
    pub kind: DebugKind,
    /// The `DILocalVariable` or `DILabel`.
    pub subject: Md,
    /// The place and its `DIExpression`. Only a label has none.
    pub place: Option<(DebugPlace, Md)>,
    /// The rest of a `#dbg_assign`.
    pub assign: Option<DebugAssign>,
}

/// The fields that only `#dbg_assign` has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DebugAssign {
    /// The `DIAssignID`.
    pub id: Md,
    /// The address; as an operand, it is the last.
    pub address: DebugPlace,
    /// The address's `DIExpression`.
    pub expression: Md,
}

/// A `DILocation`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DebugLocation {
    /// The line, from one. Zero is unknown.
    pub line: u32,
    /// The column, from one. Zero is unknown.
    pub column: u32,
    /// The subprogram or lexical block.
    pub scope: Md,
    /// The location of the call that was inlined to bring this one here.
    pub inlined_at: Option<Md>,
    /// Whether it differs from every other location. That of an inlined call does.
    pub is_distinct: bool,
    /// From `isImplicitCode`.
    pub is_implicit: bool,
    /// From `atomGroup`, which joins the instructions of one step in a debugger. Zero is none.
    pub atom_group: u64,
    /// From `atomRank`.
    pub atom_rank: u8,
}

impl DebugLocation {
    /// No particular line in a scope.
    pub fn in_scope(scope: Md) -> Self {
        Self {
            line: 0,
            column: 0,
            scope,
            inlined_at: None,
            is_distinct: false,
            is_implicit: false,
            atom_group: 0,
            atom_rank: 0,
        }
    }
}
