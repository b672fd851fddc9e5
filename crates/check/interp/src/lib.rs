//! Runs LLVM IR by the language reference, and tests whether one function refines another.
//!
//! ```
//! use gyre_interp::{Budget, Side, Verdict, check};
//! use gyre_ir_text::Document;
//!
//! let text = |flags| format!("define i8 @f(i8 %x) {{ %y = add {flags} i8 %x, 1 ret i8 %y }}");
//! let (plain, flagged) = (Document::parse(text(""))?, Document::parse(text("nsw"))?);
//! let (plain, flagged) = (&plain.functions()?[0], &flagged.functions()?[0]);
//!
//! let dropped = check(Side::alone(flagged), Side::alone(plain), &Budget::QUICK);
//! assert!(matches!(dropped, Verdict::NoDifference(_)));
//! let added = check(Side::alone(plain), Side::alone(flagged), &Budget::QUICK);
//! assert!(matches!(added, Verdict::Differs(_)));
//! # Ok::<(), gyre_ir_text::ParseError>(())
//! ```
//!
//! A *machine* runs one function until it ends or does something that the outside can see, an
//! [`Event`]. The *world* is that outside: it invents memory, and the replies of unknown functions,
//! from an [`Input`]'s seed. [`run`] puts one machine in a world. [`check`] puts two in the same
//! world and compares them at each event. [`check_module`] does that for every function of a module.
//!
//! Every function must have passed the verifier. Nothing here shares arithmetic with `gyre-fold`.

mod check;
mod datum;
mod end;
mod eval;
mod event;
mod input;
mod machine;
mod program;
mod run;
mod world;

pub use check::{
    Comparison, Difference, DifferenceKind, Evidence, ModuleSide, NotChecked, Reach, Verdict,
    check, check_definition, check_module, explore, replay,
};
pub use datum::{Datum, Partial, Pointer};
pub use end::{Claim, End, Undefined, Unsupported};
pub use event::{Action, Event};
pub use input::{Argument, Budget, Input, inputs};
pub use program::Side;
pub use run::{Observer, Outcome, run};
