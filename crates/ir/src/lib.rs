//! Gyre's representation of LLVM IR.
//!
//! A [`Module`] holds what functions share: types, globals, attributes and metadata. It is
//! read-only while functions are worked on, apart from its interning tables, which any thread
//! may add to. A [`Function`] holds one body, in flat tables indexed by [`Value`], [`Inst`] and
//! [`Block`]. A [`Builder`] makes a body; passes change one only through `gyre-edit`.

mod attributes;
mod call;
mod constant;
mod data_layout;
mod debug;
mod decoded;
mod effects;
pub mod entity;
mod function;
mod global;
mod graph;
pub mod hash;
mod id_set;
mod ident;
mod int;
mod intern;
mod intrinsic;
mod keyword;
mod layout;
mod metadata;
mod module;
mod op;
mod predicate;
mod types;

pub use attributes::{
    Attribute, AttributeArgument, AttributeSet, Attributes, Captured, Captures, MemoryEffects,
    ModRef,
};
pub use call::{Bundle, Call, CallSite, CallSiteId, TailKind};
pub use constant::{Constant, ConstantExpr, ConstantKind, InlineAsm};
pub use data_layout::{DataLayout, DataLayoutError};
pub use debug::{DebugAssign, DebugKind, DebugLocation, DebugPlace, DebugRecord, RecordId};
pub use effects::Effects;
pub use function::{
    Block, BuildError, Builder, Def, Edge, Function, Inst, Name, PackedFunction, Packer,
    PhiMismatch, Position, Use, Value,
};
pub use global::{
    DllStorage, Global, GlobalId, GlobalKind, Linkage, Mention, Placement, Signature, ThreadLocal,
    UnnamedAddr, Variable, Visibility,
};
pub use graph::Cfg;
pub use id_set::IdSet;
pub use ident::{Ident, is_name_byte, write_name, write_quoted};
pub use int::{Int, Signedness};
pub use intrinsic::Intrinsic;
pub use layout::Layout;
pub use metadata::{Attachment, Md, MdKind, MdNode, MdOperand, MdOrigin};
pub use module::{Bodies, Decoder, Forks, Module, Symbol};
pub use op::{Access, Align, BinaryOp, CastOp, Flags, Indices, Op, Ordering, RmwOp, SyncScope};
pub use predicate::{FloatPredicate, IntPredicate};
pub use types::{AddressSpace, Compound, FloatKind, FunctionType, StructType, Type, Types};
