//! Reads and writes LLVM assembly.
//!
//! [`Document::parse`] scans a module once and builds its [`Module`](gyre_ir::Module). Bodies are
//! read on demand, and everything else stays text that is copied to the output.
//!
//! ```
//! use gyre_ir_text::Document;
//!
//! let document = Document::parse("define i32 @id(i32) { ret i32 %0 } ; a comment")?;
//! let functions = document.functions()?;
//! assert_eq!(document.to_text(&functions), "define i32 @id(i32 %0) {\n  ret i32 %0\n}\n");
//! # Ok::<(), gyre_ir_text::ParseError>(())
//! ```
//!
//! To work on many threads, give each a [`Reader`] and a [`Printer`], and hand what they print to
//! one [`Writer`] in input order. `examples/reprint.rs` shows those steps on one thread.

mod cursor;
mod decimal;
mod document;
mod error;
mod flags;
mod float;
mod indexed_text;
pub mod limits;
mod parse;
mod print;
mod read;
mod scan;
mod tables;
mod target;

pub use document::{Document, Options};
pub use error::{ErrorKind, Limit, LineColumn, ParseError};
pub use print::{Names, Print, Printed, Printer, Writer, function_text, inst_text, module_text};
pub use read::Reader;
