//! Tests of the crate through its public interface.

mod decoding;
mod errors;
mod output;
mod reprinting;
mod shortcuts;

use gyre_ir_text::{Document, ParseError};

/// Modules that are spelled as Gyre prints them, and together use the whole grammar.
const MODULES: [&str; 3] = [
    include_str!("modules/globals.ll"),
    include_str!("modules/instructions.ll"),
    include_str!("modules/debug.ll"),
];

fn reprint(text: impl Into<Vec<u8>>) -> Result<String, ParseError> {
    let document = Document::parse(text)?;
    Ok(document.to_text(&document.functions()?))
}
