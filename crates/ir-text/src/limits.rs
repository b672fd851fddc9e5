//! What is refused as too large. Below these limits, time and memory grow linearly with the input.

/// The size of a module's text, in bytes.
pub const MAX_INPUT_BYTES: usize = (1 << 31) - 1;

/// The size of one function's body, in bytes. It keeps a body below 2^27 instructions.
pub const MAX_BODY_BYTES: usize = 1 << 29;

/// The depth of types, constants and inline metadata, and of a chain of named structs.
pub const MAX_NESTING: usize = 256;

/// The spelled-out size of a named type that is no struct, since each use expands it.
pub const MAX_TYPE_ALIAS_BYTES: usize = 1024;

/// The number of metadata attachments on one instruction.
pub const MAX_ATTACHMENTS: usize = 256;

/// The number of different names in `syncscope("name")`.
pub const MAX_SYNC_SCOPES: usize = gyre_ir::SyncScope::MAX_COUNT;

/// The greatest `N` in `!N`.
pub const MAX_METADATA_NUMBER: u32 = gyre_ir::Md::MAX_NUMBER;

/// The bits that an integer constant needs. A negative one needs its type's whole width.
pub const MAX_CONSTANT_BITS: u32 = 1 << 17;
