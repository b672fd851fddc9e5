//! The environment variables through which the parts of `cargo gyre` speak to each other.

/// A hash of this program and its flags. Cargo rebuilds every optimized crate when it changes.
pub(crate) const STAMP: &str = "GYRE_CARGO_STAMP";

/// Gyre's flags for the workspace's own crates, which cargo rebuilds when they change.
pub(crate) const OWN_FLAGS: &str = "GYRE_CARGO_OWN_FLAGS";

/// Where the user ran the command, which the paths in Gyre's flags start from.
pub(crate) const FOLDER: &str = "GYRE_CARGO_FOLDER";

/// The user's own wrapper of rustc, such as `sccache`.
pub(crate) const INNER_WRAPPER: &str = "GYRE_CARGO_INNER_WRAPPER";

/// The `rust-lld` of rustc's toolchain, if it has one that reads LLVM 22's bitcode.
pub(crate) const LLD: &str = "GYRE_CARGO_LLD";

/// Set if rustc's LLVM takes the flags that dump a module, and no wrapper may run rustc elsewhere.
pub(crate) const MAY_DUMP: &str = "GYRE_CARGO_MAY_DUMP";

/// The arguments that cargo gave rustc, in JSON, for the wrapper of the linker.
pub(crate) const INVOCATION: &str = "GYRE_CARGO_INVOCATION";
