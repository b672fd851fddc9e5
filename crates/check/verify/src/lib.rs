//! Checks that a function is well formed, so that analyses and passes need not.
//!
//! [`Verifier::verify`] makes one pass over a body, and enforces these rules:
//!
//! - **Blocks.** There is one, and no edge enters the first. Each ends with its only terminator,
//!   which has the right number of successors, all of them in the body.
//! - **Phis** come first, are no tokens, and have one input of their type for each edge. Edges from
//!   the same block bring the same value.
//! - **Pads** follow the phis directly. Unwind edges lead to pads, and no other edges do.
//! - **Operands** have the number and types that their [`Op`](gyre_ir::Op) needs, and so has the
//!   result. What is loaded, stored, allocated or indexed has a size. Atomic accesses have a fitting
//!   type and ordering. The cases of a `switch` are distinct constants.
//! - **Flags** are those that the operation can have.
//! - **Calls** match their function type, and a known [`Intrinsic`](gyre_ir::Intrinsic) has its own.
//!   A `musttail` call or a deoptimization is followed by the return of its result. A guard and a
//!   deoptimization have one `"deopt"` bundle. A lifetime marker is on an `alloca` or `poison`.
//! - **Definitions** are in the body and dominate their uses; the result of an `invoke` exists
//!   only along its normal edge. Unreachable code, debug records and arguments that are wrapped as
//!   `metadata` need no dominance.
//!
//! Whatever LLVM accepts is accepted. That includes the older forms of a few intrinsics: `ctlz` and
//! `cttz` without their flag, `objectsize` with fewer flags, `memcpy`, `memmove` and `memset` with
//! an alignment before their last argument, and lifetime markers with a size before their pointer,
//! which may be any pointer.
//! Attributes, metadata, the nesting of funclets and the insides of constants are not checked.
//!
//! [`check_links`] is slower, and looks for faults in Gyre itself.

mod calls;
mod casts;
mod control;
mod error;
mod flags;
mod intrinsics;
mod links;
mod memory;
mod shapes;
mod sizes;
mod typing;
mod walk;

pub use error::{ErrorSite, Problem, VerifyError};
pub use links::{LinkError, check_links};
pub use walk::Verifier;
